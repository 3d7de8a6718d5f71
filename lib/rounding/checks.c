/* A constant that is rounded in place cannot follow the macros, typedefs, named constants and
 * sizes that went into it, so the output checks that they are still the same. */
#include "facts/conversions.h"
#include "rounding/constants.h"
#include "rounding/formula.h"
#include "rounding/write.h"
#include "syntax/macro.h"
#include <math.h>

/* A static initializer is computed whatever the pragmas and flags say, and one that divides by zero
 * is an error. */
static void add_check(GString *checks, const FoItem *item, const char *name, const char *expression,
                      const char *value) {
  bool is_cxx = item->source->unit->is_cxx;
  g_autofree char *test =
      !is_cxx && fo_round_is_portable(item->source)
          ? g_strdup_printf("FENV_EQUAL(%s, %s)", expression, value)
          : g_strdup_printf("%s(double)(%s) == (double)(%s)%s", is_cxx ? "" : "(", expression,
                            value, is_cxx ? "" : ")");
  FoArena *arena = item->source->unit->arena;
  if (strstr(checks->str, test))
    return;
  if (is_cxx) {
    g_string_append_printf(
        checks, "static_assert(%s, \"FENV_ROUND was applied with another %s\");\n", test, name);
    return;
  }
  const char *ending = name;
  for (unsigned i = 2; strstr(checks->str, fo_arena_printf(arena, "_with_this_%s ", ending)); i++)
    ending = fo_arena_printf(arena, "%s_%u", name, i);
  g_string_append_printf(checks,
                         "static const int %s_was_rounded_with_this_%s %s = 1 / %s; /* It was "
                         "rounded with another %s. */\n",
                         fo_decl_name(item->decl), ending, fo_round_unused(item->source), test,
                         name);
}

static bool is_defined_in(const FoItem *item, const char *name) {
  FO_FOR_DIRECTIVES (directive, item->source, item->span)
    if (directive->kind == FO_DEFINE &&
        fo_token_is(&item->source->tokens[directive->first + 2], name))
      return true;
  return false;
}

/*   #define SCALE(x) ((x) * 0.3)   is checked by   SCALE(3.5) == (3.5) * 0.3 */
static bool check_macro(GString *checks, const FoItem *item, const FoMacro *macro) {
  g_autoptr(GString) value = g_string_new(NULL);
  g_autoptr(GString) call = g_string_new(macro->name);
  if (macro->earlier || is_defined_in(item, macro->name) ||
      !fo_formula_append(value, item->source->unit, macro))
    return false;
  if (item->source->unit->is_cxx && !fo_formula_is_finite(value->str))
    return false;
  for (unsigned i = 0; i < macro->parameters->len; i++)
    g_string_append_printf(call, "%s%u.5", i ? ", " : "(", i + 3);
  if (macro->is_function_like)
    g_string_append(call, macro->parameters->len ? ")" : "()");
  add_check(checks, item, macro->name, call->str, g_strchomp(value->str));
  return true;
}

/* The user's macro whose call is the whole text of the node, or NULL. */
static const FoMacro *macro_of(FoNode *node) {
  FoSource *source = node->tree->source;
  if (!fo_kind_is_expression(node->kind) || !fo_node_is_placed(node))
    return NULL;
  const FoMacroCall *call = source->tokens[fo_node_first_token(node)].call;
  bool is_whole =
      call && call->first == fo_node_first_token(node) && call->last == fo_node_last_token(node);
  const FoMacro *macro = is_whole ? fo_macro_called(source->unit, call) : NULL;
  return fo_formula_is_users(macro) ? macro : NULL;
}

/* Whether an #if asks if it is defined, so that a build may define it first. Any other macro can be
 * written out, as it would be for a switch. */
static bool can_be_overridden(FoUnit *unit, const FoMacro *macro) {
  g_autofree char *pattern = g_strdup_printf("(ifn?def|defined)\\W+\\Q%s\\E\\b", macro->name);
  return fo_round_sources_match(unit, false, pattern);
}

/* Whether another target may give the integer another value, as it may LONG_MAX. */
static bool rests_on_target(FoNode *integer) {
  const FoToken *tokens = integer->tree->source->tokens;
  FO_FOR_SUBTREE (part, integer) {
    bool is_long = part->type->kind == FO_TYPE_LONG || part->type->kind == FO_TYPE_ULONG;
    bool is_plain = part->kind == FO_INTEGER_LITERAL
                        ? fo_node_is_placed(part) && !tokens[fo_node_first_token(part)].call
                        : part->op != FO_OP_COMPLEMENT && part->kind != FO_C_CAST_EXPR;
    if (part->kind == FO_SIZEOF_EXPR || (is_long && !is_plain))
      return true;
  }
  return false;
}

static bool names_users_constant(const FoNode *node) {
  return (node->kind == FO_NAME_EXPR || node->kind == FO_MEMBER_EXPR) && node->decl &&
         !fo_kind_is_function(node->decl->kind) && !fo_decl_is(node->decl, FO_IS_SYSTEM);
}

/* Whether the text means the same before the item, and is a constant expression there. */
static bool can_be_repeated(const FoItem *item, FoNode *value) {
  if (value->tree->root->decl != item->decl || !fo_node_is_placed(value) || fo_node_obstacle(value))
    return false;
  FO_FOR_SUBTREE (part, value) {
    const FoDecl *scope = fo_decl_parent(part->decl);
    scope = fo_decl_kind(scope) == FO_ENUM_DECL ? fo_decl_parent(scope) : scope;
    bool is_variable = fo_decl_kind(part->decl) == FO_VAR_DECL && !part->is_unevaluated;
    if ((scope && scope->kind != FO_NAMESPACE_DECL) ||
        (part->decl && fo_tree_find(part->tree, part->decl)) ||
        (is_variable && !fo_decl_is(part->decl, FO_IS_CONSTEXPR) &&
         !(item->source->unit->is_cxx && fo_type_is_integer(part->type))))
      return false;
  }
  FO_FOR_TOKENS (token, item->source, fo_node_span(value))
    if (token->in_directive ||
        is_defined_in(item, fo_arena_copy(value->tree->arena, token->text, token->length)))
      return false;
  return !strchr(fo_round_text(value), '\n');
}

static const char *last_name_in(FoNode *value) {
  const char *name = "size";
  FO_FOR_TOKENS (token, value->tree->source, fo_node_span(value))
    if (token->is_word && !fo_token_is_one_of(token, "sizeof long"))
      name = fo_arena_copy(value->tree->arena, token->text, token->length);
  return name;
}

/* False if the value cannot be tested before the item. */
static bool check_value(GString *checks, const FoItem *item, FoNode *value) {
  FoFolded folded = fo_node_fold(value);
  if (!can_be_repeated(item, value) || !folded.kind || !isfinite(folded.value))
    return false;
  const char *text = fo_round_text(value);
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  g_ascii_dtostr(number, sizeof number, (double)folded.value);
  add_check(checks, item, last_name_in(value), text,
            fo_arena_printf(value->tree->arena, "%s%s", number, strpbrk(number, ".e") ? "" : ".0"));
  return true;
}

bool fo_constant_needs_float_h(const FoConstant *constant) {
  FO_FOR_SUBTREE (part, constant->node)
    if (part->type->kind == FO_TYPE_LONG_DOUBLE && part->tree->config->in_place)
      return constant->is_replaced || constant->value != (double)constant->value;
  return false;
}

typedef struct {
  GString *checks;
  const FoItem *item;
  const FoConstant *constant;
  GHashTable *followed; /* The FoDecl of each name whose definition has been checked. */
} Checker;

static FoReason check_macros(const Checker *checker, FoNode *node) {
  FoUnit *unit = checker->item->source->unit;
  const FoConstant *constant = checker->constant;
  FO_FOR_SUBTREE (part, node) {
    const FoMacro *macro = macro_of(part);
    const char *type = constant->type || !fo_kind_is_expression(part->kind)
                           ? NULL
                           : fo_conversions_written_type(part);
    if (type && node == constant->node &&
        !fo_tree_find(part->tree, fo_type_declaration(part->type)))
      add_check(checker->checks, checker->item, type,
                fo_arena_printf(unit->arena, "sizeof(%s)", type),
                fo_arena_printf(unit->arena, "%lld", fo_type_size(part->type)));
    if (macro && !unit->config->in_place) {
      const char *use = fo_arena_printf(
          unit->arena, "#ifdef %s /* For -Wunused-macros. */\n#endif\n", macro->name);
      if (constant->is_replaced && !strstr(checker->checks->str, use))
        g_string_append(checker->checks, use);
    } else if (macro && (fo_macro_may_differ(unit, macro) ||
                         (!check_macro(checker->checks, checker->item, macro) &&
                          constant->is_replaced && can_be_overridden(unit, macro)))) {
      return fo_reason(
          "round-unsupported", constant->node,
          "the macro '%s' gives a constant that takes the direction, and the rewritten "
          "source could not follow it to another value; write the constant out, or use -o",
          macro->name);
    }
  }
  return (FoReason){0};
}

static FoReason check_inputs(const Checker *checker, FoNode *node);

/* A name that cannot be tested is checked by what its definition is made of. */
static FoReason check_definition(const Checker *checker, const FoNode *name) {
  FoDecl *decl = fo_decl_definition(name->decl) ?: name->decl;
  decl = fo_decl_kind(fo_decl_parent(decl)) == FO_ENUM_DECL ? fo_decl_parent(decl) : decl;
  FoSource *source = fo_decl_locate(decl, &(unsigned){0});
  if (!source || !g_hash_table_add(checker->followed, decl))
    return (FoReason){0};
  fo_source_scan(source);
  FoNode *definition =
      fo_tree_find(checker->constant->node->tree, decl)
          ?: fo_tree_new_in(checker->constant->node->tree->arena, decl, source)->root;
  FoSpan span = fo_node_span(definition);
  const FoDirective *arm = fo_source_arm_at(source, span.begin);
  bool varies = arm && arm->opener->next_arm->kind != FO_ENDIF;
  FO_FOR_DIRECTIVES (directive, source, span)
    varies |= fo_directive_is_conditional(directive);
  if (varies)
    return fo_reason(
        "round-unsupported", checker->constant->node,
        "an #if chooses '%s', which goes into a constant that takes the direction, and the "
        "rewritten source could not follow it; compute it at run time, or use -o",
        fo_node_name(name));
  FoReason problem = check_macros(checker, definition);
  return problem.rule ? problem : check_inputs(checker, definition);
}

/* Checks the named constants and the sizes that go into the node. */
static FoReason check_inputs(const Checker *checker, FoNode *node) {
  const FoMacro *size = fo_macro_named(node->tree->unit, "__SIZEOF_LONG__");
  FoReason problem = {0};
  const FoNode *judged = node; /* The end of the last integer that rests on the target. */
  FO_FOR_SUBTREE (part, node) {
    bool is_size = part >= judged && fo_kind_is_expression(part->kind) &&
                   fo_type_is_integer(part->type) && rests_on_target(part);
    bool is_name = names_users_constant(part);
    if ((is_size || (is_name && !part->is_unevaluated)) &&
        check_value(checker->checks, checker->item, part)) {
      part = fo_node_skip(part);
      continue;
    }
    if (is_size && size) {
      add_check(checker->checks, checker->item, "size_of_long", "sizeof(long)",
                size->body->pdata[0]);
      judged = fo_node_end(part);
    }
    if (is_name && !problem.rule)
      problem = check_definition(checker, part);
  }
  return problem;
}

/* Whether it has been rounded, or might be if it were made of other numbers. */
static bool may_be_rounded(const FoConstant *constant) {
  FO_FOR_SUBTREE (part, constant->node)
    if (fo_operation_of(part) == FO_ARITHMETIC || fo_operation_of(part) == FO_CONVERSION)
      return true;
  return constant->is_replaced;
}

FoReason fo_round_check(GString *checks, const FoItem *item, const FoConstant *constant) {
  FoUnit *unit = item->source->unit;
  g_autoptr(GHashTable) followed = g_hash_table_new(NULL, NULL);
  Checker checker = {checks, item, constant, followed};
  if (fo_constant_needs_float_h(constant))
    add_check(checks, item, "long_double", "LDBL_MANT_DIG",
              fo_arena_printf(unit->arena, "%d", fo_format_of(unit, FO_TYPE_LONG_DOUBLE).digits));
  FoReason problem = check_macros(&checker, constant->node);
  return problem.rule || !unit->config->in_place || !may_be_rounded(constant)
             ? problem
             : check_inputs(&checker, constant->node);
}

/* Whether another definition that the source has gives a floating number. */
static bool may_become_floating(FoNode *call) {
  FoSource *source = call->tree->source;
  const FoExpansions *all =
      fo_macro_expansions(source->unit, &source->tokens[fo_node_first_token(call)]);
  g_autoptr(GList) words = all->vary ? g_hash_table_get_keys(all->words) : NULL;
  for (const GList *word = words; word; word = word->next)
    if (fo_word_is_floating_literal(word->data))
      return true;
  return false;
}

void fo_round_check_integer(GString *checks, const FoItem *item, FoNode *node) {
  FoUnit *unit = item->source->unit;
  bool converts = fo_node_is_implicit(node) && fo_type_is_floating(node->type) &&
                  fo_type_is_integer(node[1].type);
  if (!unit->config->in_place || !(converts || fo_type_is_integer(node->type)))
    return;
  const FoMacro *macro = macro_of(node);
  g_autoptr(GString) formula = g_string_new(NULL);
  if (macro && !macro->is_function_like && !fo_node_obstacle(node) &&
      (converts || may_become_floating(node)) && !is_defined_in(item, macro->name) &&
      fo_formula_append(formula, unit, macro))
    add_check(checks, item, fo_arena_printf(unit->arena, "type_of_%s", macro->name),
              fo_arena_printf(unit->arena, "((%s) * 0 + 1) / 2", macro->name), "0");
}

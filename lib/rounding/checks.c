/* A constant that is rounded in place cannot follow the macros, typedefs and sizes of types that
 * went into it, so the output checks that they are still the same. */
#include "facts/conversions.h"
#include "rounding/constants.h"
#include "rounding/write.h"
#include "syntax/macro.h"
#include <math.h>

enum { MAX_MACRO_DEPTH = 16 };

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
  g_autofree char *line =
      is_cxx
          ? g_strdup_printf("static_assert(%s, \"FENV_ROUND was applied with another %s\");\n",
                            test, name)
          : g_strdup_printf("static const int %s_was_rounded_with_this_%s %s = 1 / %s; /* It was "
                            "rounded with another %s. */\n",
                            fo_decl_name(item->decl), name, fo_round_unused(item->source), test,
                            name);
  if (!strstr(checks->str, line))
    g_string_append(checks, line);
}

static bool is_users(const FoMacro *macro) {
  return macro && !macro->is_system && !g_str_has_prefix(macro->name, "__");
}

/* Appends what the macro stands for, with numbers for its parameters. False if it is no formula. */
static bool append_formula(GString *text, FoUnit *unit, const FoMacro *macro, unsigned depth) {
  FO_FOR_EACH (const char, word, macro->body) {
    const FoMacro *inner = fo_macro_named(unit, word);
    unsigned index;
    if (g_ptr_array_find_with_equal_func(macro->parameters, word, g_str_equal, &index))
      g_string_append_printf(text, "%u.5 ", index + 3);
    else if (g_ascii_isdigit(word[word[0] == '.']) ||
             (inner && !is_users(inner) && !inner->is_function_like) ||
             fo_is_one_of(word, "( ) + - * / << ? : < > int long float double"))
      g_string_append_printf(text, "%s ", word);
    else if (!inner || inner->is_function_like || inner->earlier || depth == MAX_MACRO_DEPTH ||
             text->len > 1000 || !append_formula(text, unit, inner, depth + 1))
      return false;
  }
  return true;
}

static double read_sum(const char **text, bool *is_finite);

static double read_operand(const char **text, bool *is_finite) {
  char first = **text;
  double value = g_ascii_isdigit(first) || first == '.' ? g_ascii_strtod(*text, NULL) : 1;
  *text += strcspn(*text, " ");
  *text += **text == ' ';
  if (first == '(') {
    value = read_sum(text, is_finite);
    *text += **text == ')' ? 2 : 0;
  } else if (first == '-' || first == '+') {
    value = (first == '-' ? -1 : 1) * read_operand(text, is_finite);
  }
  return value;
}

static double read_product(const char **text, bool *is_finite) {
  double value = read_operand(text, is_finite);
  for (char sign; (sign = **text) == '*' || sign == '/';) {
    *text += 2;
    double operand = read_operand(text, is_finite);
    value = sign == '*' ? value * operand : value / operand;
    *is_finite &= isfinite(value) != 0;
  }
  return value;
}

/* A division by zero or an overflow is no constant in C++. This reads a formula, with a space after
 * each word, only far enough to find one; a name counts as 1. */
static double read_sum(const char **text, bool *is_finite) {
  double value = read_product(text, is_finite);
  while (**text && **text != ')')
    value += read_product(text, is_finite);
  return value;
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
      !append_formula(value, item->source->unit, macro, 0))
    return false;
  bool is_finite = true;
  read_sum(&(const char *){value->str}, &is_finite);
  if (!is_finite && item->source->unit->is_cxx)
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
  return is_users(macro) ? macro : NULL;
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
    if (part->kind == FO_SIZEOF_EXPR || (is_long && fo_node_is_unary(part, FO_OP_COMPLEMENT)) ||
        (is_long && !fo_node_is_implicit(part) && part->size > 1 && fo_node_is_cast(part)) ||
        (is_long && part->size == 1 &&
         (part->decl || !fo_node_is_placed(part) || tokens[fo_node_first_token(part)].call)))
      return true;
  }
  return false;
}

/* Whether the text means the same before the item. */
static bool can_be_repeated(const FoItem *item, FoNode *value) {
  if (!fo_node_is_placed(value) || fo_node_obstacle(value))
    return false;
  FO_FOR_SUBTREE (part, value)
    if (part->decl && (fo_decl_parent(part->decl) || fo_tree_find(part->tree, part->decl)))
      return false;
  FO_FOR_TOKENS (token, item->source, fo_node_span(value))
    if (token->in_directive ||
        is_defined_in(item, fo_arena_copy(value->tree->arena, token->text, token->length)))
      return false;
  return !strpbrk(fo_round_text(value), "\n\"");
}

static void check_integer_value(GString *checks, const FoItem *item, FoNode *integer) {
  FoArena *arena = integer->tree->arena;
  long long value;
  if (!can_be_repeated(item, integer) || !fo_node_integer(integer, &value)) {
    const FoMacro *size = fo_macro_named(item->source->unit, "__SIZEOF_LONG__");
    if (size)
      add_check(checks, item, "size_of_long", "sizeof(long)", size->body->pdata[0]);
    return;
  }
  const char *text = fo_round_text(integer);
  const char *name = text;
  if (fo_node_first_token(integer) != fo_node_last_token(integer))
    name = fo_arena_printf(arena, "size_%x", g_str_hash(text));
  bool is_unsigned =
      integer->type->kind >= FO_TYPE_UCHAR && integer->type->kind <= FO_TYPE_ULONGLONG;
  add_check(checks, item, name, text,
            is_unsigned ? fo_arena_printf(arena, "%llu.0", (unsigned long long)value)
                        : fo_arena_printf(arena, "%lld.0", value));
}

bool fo_constant_needs_float_h(const FoConstant *constant) {
  FO_FOR_SUBTREE (part, constant->node)
    if (part->type->kind == FO_TYPE_LONG_DOUBLE && part->tree->config->in_place)
      return constant->is_replaced || constant->value != (double)constant->value;
  return false;
}

static void check_target(GString *checks, const FoItem *item, const FoConstant *constant) {
  FoUnit *unit = item->source->unit;
  if (fo_constant_needs_float_h(constant))
    add_check(checks, item, "long_double", "LDBL_MANT_DIG",
              fo_arena_printf(unit->arena, "%d", fo_format_of(unit, FO_TYPE_LONG_DOUBLE).digits));
  FO_FOR_SUBTREE (part, constant->node) {
    if (!fo_kind_is_expression(part->kind) || !fo_type_is_integer(part->type))
      continue;
    if (constant->is_replaced && rests_on_target(part))
      check_integer_value(checks, item, part);
    part = fo_node_skip(part);
  }
}

FoReason fo_round_check(GString *checks, const FoItem *item, const FoConstant *constant) {
  FoUnit *unit = item->source->unit;
  if (unit->config->in_place)
    check_target(checks, item, constant);
  FO_FOR_SUBTREE (part, constant->node) {
    const FoMacro *macro = macro_of(part);
    const char *type = constant->type || !fo_kind_is_expression(part->kind)
                           ? NULL
                           : fo_conversions_written_type(part);
    if (type && !fo_tree_find(part->tree, fo_type_declaration(part->type)))
      add_check(checks, item, type, fo_arena_printf(unit->arena, "sizeof(%s)", type),
                fo_arena_printf(unit->arena, "%lld", fo_type_size(part->type)));
    if (macro && !unit->config->in_place) {
      const char *use = fo_arena_printf(
          unit->arena, "#ifdef %s /* For -Wunused-macros. */\n#endif\n", macro->name);
      if (constant->is_replaced && !strstr(checks->str, use))
        g_string_append(checks, use);
    } else if (macro && (fo_macro_may_differ(unit, macro) ||
                         (!check_macro(checks, item, macro) && constant->is_replaced &&
                          can_be_overridden(unit, macro)))) {
      return fo_reason(
          "round-unsupported", part,
          "the macro '%s' gives a constant that takes the direction, and the rewritten "
          "source could not follow it to another value; write the constant out, or use -o",
          macro->name);
    }
  }
  return (FoReason){0};
}

void fo_round_check_integer(GString *checks, const FoItem *item, FoNode *conversion) {
  FoUnit *unit = item->source->unit;
  if (!unit->config->in_place || !fo_node_is_implicit(conversion) ||
      !fo_type_is_floating(conversion->type) || !fo_type_is_integer(conversion[1].type))
    return;
  const FoMacro *macro = macro_of(conversion);
  g_autoptr(GString) formula = g_string_new(NULL);
  if (macro && !macro->is_function_like && !fo_node_obstacle(conversion) &&
      !is_defined_in(item, macro->name) && append_formula(formula, unit, macro, 0))
    add_check(checks, item, fo_arena_printf(unit->arena, "type_of_%s", macro->name),
              fo_arena_printf(unit->arena, "((%s) * 0 + 1) / 2", macro->name), "0");
}

/* Spells a rounded constant so that every compiler reads the same value. In place, the output
 * checks that the macros and typedefs that went into it have not changed since. */
#include "facts/conversions.h"
#include "rounding/constants.h"
#include "rounding/write.h"
#include "syntax/macro.h"
#include <locale.h>
#include <math.h>

enum { MAX_QUOTED = 40 };

static bool has_hexadecimal(FoUnit *unit) {
  return fo_macro_named(unit, unit->is_cxx ? "__cpp_hex_float" : "__STDC_VERSION__") != NULL;
}

static void append_hexadecimal(GString *text, FoWide size) {
  int exponent = 1;
  FoWide rest = size == 0 ? 0 : 2 * FO_WIDE(frexp)(size, &exponent);
  g_string_append(text, "0x");
  for (int i = 0; i == 0 || rest > 0; i++) {
    g_string_append_printf(text, "%s%x", i == 1 ? "." : "", (unsigned)rest);
    rest = 16 * (rest - FO_WIDE(floor)(rest));
  }
  g_string_append_printf(text, "p%+d", exponent - 1);
}

/* These many digits name one value of the type. */
static void append_decimal(GString *text, FoWide size, int precision) {
  locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
  locale_t before = uselocale(plain);
  char digits[64];
  g_autofree char *format =
      g_strdup_printf("%%.%de", precision > 53 ? 35 : (precision * 3 / 10) + 1);
  FO_WIDE(strfrom)(digits, sizeof digits, format, size);
  g_string_append(text, digits);
  uselocale(before);
  freelocale(plain);
}

static const char *literal(FoUnit *unit, FoWide value, const char *suffix, int precision) {
  GString *text = fo_arena_string(unit->arena);
  FoWide size = FO_WIDE(fabs)(value);
  g_autofree char *lower = g_ascii_strdown(suffix, -1);
  if (isinf(size))
    g_string_append_printf(text, "__builtin_inf%s()", g_str_equal(lower, "q") ? "f128" : lower);
  else if (has_hexadecimal(unit))
    append_hexadecimal(text, size);
  else
    append_decimal(text, size, precision);
  return fo_arena_printf(unit->arena, signbit(value) ? "(-%s%s)" : "%s%s", text->str,
                         isinf(size) ? "" : suffix);
}

static void replace(FoEditor *editor, const FoConstant *constant) {
  FoNode *node = constant->node;
  FoUnit *unit = node->tree->unit;
  const char *type = constant->type;
  const char *value =
      literal(unit, constant->value, constant->suffix, type ? 53 : fo_type_precision(node->type));
  if (type)
    value = fo_arena_printf(unit->arena, "(%s)(sizeof(%s) < sizeof(double) ? %s : %s)", type, type,
                            literal(unit, constant->narrow, "", 53), value);
  FoText *text = fo_text_of(editor, "%s", fo_round_apart(node, value));
  const char *original = fo_round_text(node);
  if (strlen(original) <= MAX_QUOTED && !strpbrk(original, "\r\n") && !strstr(original, "*/") &&
      !strstr(original, "/*"))
    fo_text_add(text, " /* %s */", original);
  fo_edit_node(editor, node, FO_LAYER_NAME, text);
}

typedef struct {
  FoEditor *editor;
  const FoItem *item;
  GHashTable *checked;
  GString *text;
} Checks;

/* A static initializer is computed whatever the pragmas and flags say, and one that divides by zero
 * is an error. */
static void add_check(Checks *checks, const char *name, const char *expression, const char *value) {
  FoUnit *unit = checks->editor->source->unit;
  if (!g_hash_table_add(checks->checked, (char *)expression))
    return;
  const char *condition =
      fo_arena_printf(unit->arena, "(double)(%s) == (double)(%s)", expression, value);
  if (unit->is_cxx)
    g_string_append_printf(checks->text,
                           "static_assert(%s, \"FENV_ROUND was applied with another %s\");\n",
                           condition, name);
  else
    g_string_append_printf(
        checks->text,
        "static const int %s_was_rounded_with_this_%s_%u __attribute__((__unused__)) = 1 / (%s);\n",
        fo_decl_name(checks->item->decl), name, g_hash_table_size(checks->checked), condition);
}

static bool is_defined_in(const FoItem *item, const char *name) {
  FO_FOR_DIRECTIVES (directive, item->source, item->span)
    if (directive->kind == FO_DEFINE &&
        fo_token_is(&item->source->tokens[directive->first + 2], name))
      return true;
  return false;
}

/* The user's macro whose call is the whole text of the node, or NULL. */
static const FoMacro *macro_of(FoNode *node) {
  FoSource *source = node->tree->source;
  unsigned first = fo_node_first_token(node);
  const FoMacroCall *call = fo_node_is_placed(node) ? source->tokens[first].call : NULL;
  const FoMacro *macro = call && call->first == first && call->last == fo_node_last_token(node)
                             ? fo_macro_called(source->unit, call)
                             : NULL;
  return macro && !macro->is_system && !g_str_has_prefix(macro->name, "__") ? macro : NULL;
}

/* A macro that is a formula in its parameters is checked at one point. Returns its value there, and
 * the call in `call`; or NULL. */
static const char *sample_formula(FoArena *arena, const FoMacro *macro, const char **call) {
  GString *value = fo_arena_string(arena);
  GString *text = g_string_append(fo_arena_string(arena), macro->name);
  for (unsigned i = 0; i < macro->parameters->len; i++)
    g_string_append_printf(text, "%s%u.5", i ? ", " : "(", i + 3);
  *call = g_string_append_c(text, ')')->str;
  FO_FOR_EACH (const char, word, macro->body) {
    unsigned index;
    if (g_ptr_array_find_with_equal_func(macro->parameters, word, g_str_equal, &index))
      g_string_append_printf(value, "%u.5 ", index + 3);
    else if (g_ascii_isdigit(word[word[0] == '.']) ||
             fo_is_one_of(word, "( ) + - * / ? : < > float double"))
      g_string_append_printf(value, "%s ", word);
    else
      return NULL;
  }
  return macro->parameters->len > 0 ? value->str : NULL;
}

/* The check also keeps a macro in use that has been replaced, for -Wunused-macros. */
static FoReason check_macro(Checks *checks, FoNode *node, const FoMacro *macro, bool is_replaced) {
  FoUnit *unit = node->tree->unit;
  const char *call = fo_round_text(node);
  FoSpan span = fo_node_span(node);
  while (fo_kind_is_expression(node->parent->kind) &&
         fo_span_compare(fo_node_span(node->parent), span) == 0)
    node = node->parent;
  while (fo_node_is_implicit(node))
    node++;
  FoFolded folded = fo_node_fold(node);
  bool is_number = folded.kind && !isnan(folded.value) && !fo_node_obstacle(node);
  FO_FOR_SUBTREE (part, node)
    is_number &= !part->target;
  const char *value =
      is_number ? literal(unit, folded.value, "", 53) : sample_formula(unit->arena, macro, &call);
  value = is_defined_in(checks->item, macro->name) ? NULL : value;
  if (unit->config->in_place && (fo_macro_may_differ(unit, macro) || (is_replaced && !value)))
    return fo_reason(
        "round-unsupported", node,
        "the macro '%s' gives a constant that takes the direction, and the rewritten "
        "source could not follow it to another value; write the constant out, or use -o",
        macro->name);
  if (value)
    add_check(checks, macro->name, call, value);
  return (FoReason){0};
}

static Checks start_checks(FoEditor *editor, const FoCode *code) {
  FoArena *arena = code->tree->arena;
  return (Checks){editor, code->item, fo_arena_table(arena, g_str_hash, g_str_equal),
                  fo_arena_string(arena)};
}

static void finish_checks(const Checks *checks) {
  unsigned offset = fo_layout_before(checks->item, false);
  if (checks->text->len > 0)
    fo_edit_span(checks->editor, (FoSpan){offset, offset}, FO_LAYER_MOVE,
                 fo_text_of(checks->editor, "%s", checks->text->str));
}

FoReason fo_emit_macro_checks(FoEditor *editor, const FoCode *code, const GPtrArray *constants) {
  Checks checks = start_checks(editor, code);
  FO_FOR_EACH (FoConstant, constant, constants)
    FO_FOR_SUBTREE (part, constant->node) {
      bool matters = (constant->is_replaced || code->tree->config->in_place) &&
                     fo_kind_is_expression(part->kind);
      const FoMacro *macro = matters ? macro_of(part) : NULL;
      FoReason problem =
          macro ? check_macro(&checks, part, macro, constant->is_replaced) : (FoReason){0};
      if (problem.rule)
        return problem;
      part = macro ? fo_node_skip(part) : part;
    }
  finish_checks(&checks);
  return (FoReason){0};
}

void fo_emit_constants(FoEditor *editor, const FoCode *code, const GPtrArray *constants) {
  Checks checks = start_checks(editor, code);
  FoArena *arena = code->tree->arena;
  FO_FOR_EACH (FoConstant, constant, constants) {
    FO_FOR_SUBTREE (part, constant->node) {
      const char *type = constant->type || !fo_kind_is_expression(part->kind)
                             ? NULL
                             : fo_conversions_written_type(part);
      if (type && !fo_tree_find(part->tree, fo_type_declaration(part->type)))
        add_check(&checks, type, fo_arena_printf(arena, "sizeof(%s)", type),
                  fo_arena_printf(arena, "%lld", fo_type_size(part->type)));
    }
    if (constant->is_replaced)
      replace(editor, constant);
  }
  finish_checks(&checks);
}

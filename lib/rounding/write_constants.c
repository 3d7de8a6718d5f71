/* Spells a rounded constant so that every compiler reads the same value. */
#include "facts/conversions.h"
#include "rounding/constants.h"
#include "rounding/write.h"
#include "syntax/macro.h"
#include <locale.h>
#include <math.h>

enum { MAX_QUOTED = 40 };

/* GCC defines __cpp_hex_float also in the dialects where it cannot read 0x1p+0. Source that is
 * rewritten in place may be read in any dialect of C++. */
static bool has_hexadecimal(const FoSource *source) {
  FoUnit *unit = source->unit;
  if (unit->is_cxx)
    return !source->config->in_place && fo_unit_cxx_year(unit) >= 2017;
  return !fo_source_is_shared(source) && !fo_unit_is_c89(unit);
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

/* tcc misreads a hexadecimal literal of more than 64 bits. */
static const char *literal(const FoSource *source, FoWide value, const char *suffix,
                           int precision) {
  FoUnit *unit = source->unit;
  GString *text = fo_arena_string(unit->arena);
  FoWide size = FO_WIDE(fabs)(value);
  g_autofree char *lower = g_ascii_strdown(suffix, -1);
  if (isinf(size) && fo_round_is_portable(source) &&
      (!*lower || (fo_is_one_of(lower, "f l") && !fo_unit_is_c89(unit))))
    g_string_append_printf(text, "HUGE_VAL%.1s", (char[]){g_ascii_toupper(*lower)});
  else if (isinf(size))
    g_string_append_printf(text, "__builtin_inf%s()", g_str_equal(lower, "q") ? "f128" : lower);
  else if (has_hexadecimal(source) && !(precision > 53 && fo_round_is_portable(source)))
    append_hexadecimal(text, size);
  else
    append_decimal(text, size, precision);
  return fo_arena_printf(unit->arena, signbit(value) ? "(-%s%s)" : "%s%s", text->str,
                         isinf(size) ? "" : suffix);
}

/* Clang reads GCC's 0.1f64 with another suffix, and the type must stay what it was. */
static const char *suffix_of(const FoConstant *constant) {
  const char *text = fo_round_text(constant->node);
  if (constant->node->kind == FO_FLOATING_LITERAL && !isinf(constant->value) &&
      (g_ascii_isdigit(*text) || *text == '.'))
    for (const char *at = text; (at = strpbrk(at, "fF")); at++)
      if (fo_is_one_of(at + 1, "32 32x 64 64x 128"))
        return at;
  return constant->suffix;
}

/*   T(0.7)   becomes   (__is_same(const T, const float) ? static_cast<T>(0x1.666668p-1f) : T(0.7))
 */
static void add_alternatives(FoEditor *editor, const FoConstant *constant) {
  GString *before = g_string_append(fo_arena_string(editor->arena), "(");
  for (unsigned i = 0; i < constant->alternative_count; i++) {
    FoAlternative one = constant->alternatives[i];
    g_string_append_printf(
        before, "%s(const %s, const %s) ? static_cast<%s>(%s) : ",
        fo_round_is_portable(editor->source) ? "FENV_IS_SAME" : "__is_same", constant->type,
        one.type, constant->type,
        literal(editor->source, one.value, one.format.suffix, one.format.digits));
  }
  fo_edit_node(editor, constant->node, FO_LAYER_NAME, fo_text_wrap(editor, before->str, ")"));
}

void fo_emit_constant(FoEditor *editor, const FoConstant *constant) {
  FoNode *node = constant->node;
  if (fo_conversions_is_dependent(node)) {
    add_alternatives(editor, constant);
    return;
  }
  FoUnit *unit = node->tree->unit;
  const char *type = constant->type;
  const char *value = literal(editor->source, constant->value, suffix_of(constant),
                              type ? 53 : fo_type_precision(node->type));
  if (type)
    value =
        fo_arena_printf(unit->arena, "(%s)(sizeof(%s) < sizeof(double) ? %s : %s)", type, type,
                        literal(editor->source, constant->alternatives[0].value, "", 53), value);
  FoText *text = fo_text_of(editor, "%s", fo_round_apart(node, value));
  const char *original = fo_round_text(node);
  if (strlen(original) <= MAX_QUOTED && !strpbrk(original, "\r\n") && !strstr(original, "*/") &&
      !strstr(original, "/*"))
    fo_text_add(text, " /* %s */", original);
  fo_edit_node(editor, node, FO_LAYER_NAME, text);
}

bool fo_constant_needs_math(const FoConstant *constant) {
  bool is_infinite = isinf(constant->value);
  for (unsigned i = 0; i < constant->alternative_count; i++)
    is_infinite |= isinf(constant->alternatives[i].value) != 0;
  return is_infinite && fo_round_is_portable(constant->node->tree->source);
}

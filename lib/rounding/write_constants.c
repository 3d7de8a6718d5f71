/* Spells a rounded constant so that every compiler reads the same value. */
#include "rounding/write.h"
#include "syntax/macro.h"
#include <locale.h>
#include <math.h>

enum { MAX_QUOTED = 40 };

static bool has_hexadecimal(FoUnit *unit) {
  return fo_macro_named(unit, unit->is_cxx ? "__cpp_hex_float" : "__STDC_VERSION__") != NULL;
}

static void append_hexadecimal(GString *text, long double size) {
  int exponent = 1;
  long double rest = size == 0 ? 0 : 2 * frexpl(size, &exponent);
  g_string_append(text, "0x");
  for (int i = 0; i == 0 || rest > 0; i++) {
    g_string_append_printf(text, "%s%x", i == 1 ? "." : "", (unsigned)rest);
    rest = 16 * (rest - floorl(rest));
  }
  g_string_append_printf(text, "p%+d", exponent - 1);
}

/* These many digits name one value of the type. */
static void append_decimal(GString *text, long double size, int precision) {
  locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
  locale_t before = uselocale(plain);
  g_string_append_printf(text, "%.*Le", precision > 53 ? 35 : (precision * 3 / 10) + 1, size);
  uselocale(before);
  freelocale(plain);
}

/* What the user wrote, if that makes a short comment. */
static void append_original(GString *text, FoNode *node) {
  FoSpan span = fo_node_span(node);
  g_autofree char *original =
      g_strndup(node->tree->source->text + span.begin, span.end - span.begin);
  if (strlen(original) <= MAX_QUOTED && !strpbrk(original, "\r\n") && !strstr(original, "*/") &&
      !strstr(original, "/*"))
    g_string_append_printf(text, " /* %s */", original);
}

void fo_emit_constant(FoEditor *editor, const FoConstant *constant) {
  FoNode *node = constant->node;
  long double size = fabsl(constant->value);
  const FoSource *source = editor->source;
  g_autoptr(GString) text = g_string_new(NULL);
  unsigned begin = fo_node_span(node).begin;
  if (begin > 0 && fo_is_word_byte(source->text[begin - 1]))
    g_string_append_c(text, ' ');
  g_string_append(text, signbit(constant->value) ? "(-" : "");
  if (isinf(size))
    g_string_append(text, "__builtin_inf");
  else if (has_hexadecimal(source->unit))
    append_hexadecimal(text, size);
  else
    append_decimal(text, size, fo_type_precision(node->type));
  g_autofree char *lower = g_ascii_strdown(constant->suffix, -1);
  g_string_append_printf(text, "%s%s%s", isinf(size) ? lower : constant->suffix,
                         isinf(size) ? "()" : "", signbit(constant->value) ? ")" : "");
  append_original(text, node);
  fo_edit_node(editor, node, FO_LAYER_NAME, fo_text_of(editor, "%s", text->str));
}

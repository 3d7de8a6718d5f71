/* Respells the literals of GCC's interchange types (C23 H.5), which Clang cannot read, as those of
 * the same format. Zeros keep the length, so that every offset in the text stays true:
 *
 *     1.5f32  0x1p3F128
 *     001.5f  0x0001p3Q
 */
#include "base/base.h"
#include "fenv-outline/command.h"

/* The start of the number that ends at `end`. */
static char *number_start(const char *text, char *end) {
  char *at = end;
  while (at > text &&
         (fo_is_word_byte(at[-1]) || at[-1] == '.' || at[-1] == '\'' ||
          ((at[-1] == '+' || at[-1] == '-') && at - 1 > text && strchr("eEpP", at[-2]))))
    at--;
  /* In `size-1.5f32`, the sign belongs to no exponent. */
  for (char *sign = at; !g_ascii_isdigit(*at) && *at != '.' && sign < end; sign++)
    if (*sign == '+' || *sign == '-')
      at = sign + 1;
  return at;
}

static bool respell(const char *text, char *suffix, const char *end, const char *replacement) {
  char *start = number_start(text, suffix);
  bool is_hex = start[0] == '0' && g_ascii_tolower(start[1]) == 'x';
  g_autofree char *number = g_strndup(start, suffix - start);
  if (!g_ascii_isdigit(start[*start == '.']) || !strpbrk(number, is_hex ? "pP" : ".eE"))
    return false;
  size_t base = is_hex ? 2 : 0;
  size_t zeros = (end - suffix) - strlen(replacement);
  g_autofree char *rest = g_strconcat(number + base, replacement, NULL);
  memset(start + base, '0', zeros);
  for (size_t i = 0; rest[i]; i++)
    start[base + zeros + i] = rest[i];
  return true;
}

bool fo_compiler_respell_literals(const FoCompiler *compiler, char *text) {
  const char *const suffixes[][2] = {
      {"32", "f"}, {"64", ""}, {"32x", ""}, {"64x", "L"}, {"128", compiler->quad_suffix}};
  bool any = false;
  for (char *at = text; (at = strpbrk(at, "fF")); at++) {
    if (at == text || (!g_ascii_isdigit(at[-1]) && at[-1] != '.'))
      continue;
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
      const char *end = at + 1 + strlen(suffixes[i][0]);
      if (strncmp(at + 1, suffixes[i][0], strlen(suffixes[i][0])) == 0 && !fo_is_word_byte(*end))
        any |= respell(text, at, end, suffixes[i][1]);
    }
  }
  return any;
}

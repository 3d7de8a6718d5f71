/* Respells the literals that only GCC reads, chiefly of the interchange types (C23 H.5), as
 * those of the same format. Zeros keep the length, so that every offset in the text stays true:
 *
 *     1.5f32  0x1p3F128
 *     001.5f  0x0001p3Q
 */
#include "base/base.h"
#include "fenv-outline/command.h"

enum { MAX_LINE = 200 };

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

/* As in "%5.2d". A long line is taken for a table of numbers. */
static bool is_quoted(const char *text, const char *at) {
  bool is_open = false;
  const char *c = at;
  for (; c > text && c[-1] != '\n' && at - c < MAX_LINE; c--)
    is_open ^= c[-1] == '"' && (c - 1 == text || !strchr("\\'", c[-2]));
  return is_open && at - c < MAX_LINE;
}

static bool respell(const char *text, char *suffix, const char *end, const char *replacement) {
  char *start = number_start(text, suffix);
  bool is_hex = start[0] == '0' && g_ascii_tolower(start[1]) == 'x';
  g_autofree char *number = g_strndup(start, suffix - start);
  if (is_quoted(text, start) || !g_ascii_isdigit(start[*start == '.']) ||
      !strpbrk(number, is_hex ? "pP" : ".eE"))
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
      {"f32", "f"}, {"f64", ""}, {"f32x", ""}, {"f64x", "L"}, {"f128", compiler->quad_suffix},
      {"d", ""},    {"w", "L"}};
  bool any = false;
  for (char *at = text; (at = strpbrk(at, "fFdDwW")); at++) {
    if (at == text || (!g_ascii_isdigit(at[-1]) && at[-1] != '.'))
      continue;
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
      size_t length = strlen(suffixes[i][0]);
      if (g_ascii_strncasecmp(at, suffixes[i][0], length) == 0 && !fo_is_word_byte(at[length]) &&
          at[length] != '.')
        any |= respell(text, at, at + length, suffixes[i][1]);
    }
  }
  return any;
}

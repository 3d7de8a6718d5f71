/* Finds the initializers that GCC gets wrong under rounding-math, which the fallback turns on.
 * GCC 12 puts half of a double's bytes in `const float a[] = {0.3}`. In C++, a local static may be
 * initialized at run time, in the mode of the first call. The code may have no tree, so this goes
 * by its tokens, and a type that does not say `double` may be float. */
#include "driver/driver.h"

typedef struct {
  bool is_fixed, is_static, says_float, says_double, is_in_list;
} Declaration;

/* A number is one token, with its point and its exponent (C17 6.4.8). */
static const char *token_end(const char *token, const char *end) {
  const char *at = token + (*token == '.');
  if (at == end || !g_ascii_isdigit(*at))
    return fo_token_end(token, end);
  while (at < end && (fo_is_word_byte(*at) || *at == '.' || *at == '\'' ||
                      ((*at == '+' || *at == '-') && strchr("eEpP", at[-1]))))
    at++;
  return at;
}

static bool is_floating_literal(const char *token, size_t length) {
  bool is_hex = length > 1 && g_ascii_tolower(token[1]) == 'x';
  bool is_floating = false;
  for (size_t i = 0; i < length; i++)
    is_floating |= token[i] == '.' || g_ascii_tolower(token[i]) == (is_hex ? 'p' : 'e');
  return is_floating && g_ascii_isdigit(token[*token == '.' && length > 1]);
}

/* A name may be a macro for a double. */
static bool may_be_narrowed(Declaration declaration, const char *token, size_t length) {
  if (!declaration.is_in_list || !declaration.is_fixed || declaration.says_double)
    return false;
  return is_floating_literal(token, length) ? g_ascii_tolower(token[length - 1]) != 'f'
                                            : declaration.says_float && g_ascii_isupper(*token);
}

static void read_specifier(Declaration *declaration, const char *token, size_t length) {
  declaration->is_fixed |= fo_words_hold("const constexpr static", token, length);
  declaration->is_static |= fo_words_hold("static thread_local", token, length);
  declaration->says_float |= fo_words_hold("float", token, length);
  declaration->says_double |= fo_words_hold("double", token, length);
}

bool fo_initializers_need_default_rounding(const FoConfig *config, bool is_cxx_function,
                                           const char *text, size_t size) {
  Declaration declaration = {0};
  const char *end = text + size;
  bool has_call = false;
  char last = 0;
  for (const char *at = config->gcc && !config->rounding_math ? text : end; at < end;) {
    const char *token = at;
    size_t length = (at = token_end(token, end)) - token;
    if (g_ascii_isspace(*token) || (*token == '/' && length > 1))
      continue;
    bool is_plain = declaration.says_double && last == '=' && at < end && *at == ';';
    if (may_be_narrowed(declaration, token, length) ||
        (is_cxx_function && declaration.is_static && is_floating_literal(token, length) &&
         !is_plain))
      return true;
    if (!declaration.is_in_list)
      read_specifier(&declaration, token, length);
    has_call |= *token == '(';
    declaration.is_in_list |= *token == '{' && (last == '=' || (!has_call && declaration.is_fixed));
    if (*token == ';' || ((*token == '{' || *token == '}') && !declaration.is_in_list)) {
      declaration = (Declaration){0};
      has_call = false;
    }
    last = *token;
  }
  return false;
}

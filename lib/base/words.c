/* Words and tokens in plain text, where no parse is at hand. */
#include "base/base.h"

bool fo_words_hold(const char *words, const char *word, size_t length) {
  while (*words) {
    const char *end = words;
    while (*end && *end != ' ')
      end++;
    if ((size_t)(end - words) == length && memcmp(words, word, length) == 0)
      return true;
    words = *end ? end + 1 : end;
  }
  return false;
}

const char *fo_next_word(const char *text, const char *end, char *quote, size_t *length) {
  while (text < end && !fo_is_word_byte(*text)) {
    char c = *text++;
    if (!*quote && c == '/' && text < end && (*text == '*' || *text == '/')) {
      const char *closer = *text == '*' ? "*/" : "\n";
      const char *found = memmem(text + 1, end - text - 1, closer, strlen(closer));
      text = found ? found + strlen(closer) : end;
    } else if (*quote && c == '\\') {
      text += text < end && !fo_is_word_byte(*text);
    } else if (c == *quote || c == '\n') {
      *quote = 0;
    } else if (!*quote && (c == '"' || c == '\'')) {
      *quote = c;
    }
  }
  for (*length = 0; text + *length < end && fo_is_word_byte(text[*length]);)
    ++*length;
  return text < end ? text : NULL;
}

static const char *after(const char *at, const char *end, const char *closer) {
  const char *found = memmem(at, end - at, closer, strlen(closer));
  return found ? found + strlen(closer) : end;
}

static const char *word_end(const char *at, const char *end) {
  const char *start = at;
  while (at < end && (fo_is_word_byte(*at) || (*at == '\'' && g_ascii_isdigit(*start))))
    at++;
  if (at == end || *at != '"' || at[-1] != 'R' || at - start > 3)
    return at;
  g_autofree char *closer = g_strdup_printf(")%.*s\"", (int)strcspn(at + 1, "(\n"), at + 1);
  return after(at, end, closer);
}

const char *fo_token_end(const char *at, const char *end) {
  if (fo_is_word_byte(*at))
    return word_end(at, end);
  if (at[0] == '/' && at[1] == '*')
    return after(at + 2, end, "*/");
  if (*at == '\\')
    return MIN(end, at + 2 + (at[1] == '\r'));
  if (*at != '"' && *at != '\'' && !(at[0] == '/' && at[1] == '/'))
    return at + 1;
  const char *next = at + 1;
  while (next < end && *next != '\n' && (*next != *at || *at == '/'))
    next = *next == '\\' ? fo_token_end(next, end) : next + 1;
  return next + (next < end && *next != '\n');
}

bool fo_word_is_floating_literal(const char *word) {
  bool is_hexadecimal = g_ascii_strncasecmp(word, "0x", 2) == 0;
  const char *after_digits = word + strspn(word, "0123456789'");
  if (is_hexadecimal)
    return strpbrk(word, "pP");
  return g_ascii_isdigit(word[*word == '.']) && *after_digits && strchr(".eE", *after_digits);
}

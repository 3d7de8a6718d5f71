/* Expands response files. Their quoting is not the shell's: a backslash escapes everywhere, also in
 * single quotes, and there are no comments. */
#include "fenv-outline/command.h"

enum { MAX_DEPTH = 32 };

/* Reads the word at `*text`, which is not a space, and steps past it. */
static char *read_word(const char **text) {
  GString *word = g_string_new(NULL);
  char quote = '\0';
  const char *at = *text;
  for (; *at && (quote || !g_ascii_isspace(*at)); at++) {
    if (*at == '\\' && at[1])
      g_string_append_c(word, *++at);
    else if (*at == quote)
      quote = '\0';
    else if (!quote && (*at == '\'' || *at == '"'))
      quote = *at;
    else
      g_string_append_c(word, *at);
  }
  *text = at;
  return g_string_free(word, FALSE);
}

static bool expand_word(GStrvBuilder *to, const char *word, const char *directory, unsigned depth,
                        GError **error) {
  if (word[0] != '@') {
    g_strv_builder_add(to, word);
    return true;
  }
  if (depth == MAX_DEPTH) {
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_LOOP,
                "response files nest more than %d deep at '%s'; does it name itself?", MAX_DEPTH,
                word + 1);
    return false;
  }
  g_autofree char *path = fo_command_path(directory, word + 1);
  g_autofree char *contents = NULL;
  if (!g_file_get_contents(path, &contents, NULL, error))
    return false;
  const char *text = contents + (g_str_has_prefix(contents, "\xEF\xBB\xBF") ? 3 : 0);
  while (*text) {
    if (g_ascii_isspace(*text)) {
      text++;
      continue;
    }
    g_autofree char *inner = read_word(&text);
    if (!expand_word(to, inner, directory, depth + 1, error))
      return false;
  }
  return true;
}

GStrv fo_command_expand(const char *const *words, const char *directory, GError **error) {
  g_autoptr(GStrvBuilder) expanded = g_strv_builder_new();
  for (; words && *words; words++)
    if (!expand_word(expanded, *words, directory, 0, error))
      return NULL;
  return g_strv_builder_end(expanded);
}

/* Corrects -MJ's entries as text, string by string: Clang escapes as YAML does, which a reader of
 * JSON may reject. Each entry is a line, and they are in the order of the sources. */
#include "launch/fragment.h"

#include "files.h"

#include <string.h>

#define TEXT "(?:[^\"\\\\]|\\\\.)*"

static char *replace(char *entry, const char *pattern, const char *replacement) {
  g_autofree char *old = entry;
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  return g_regex_replace_literal(regex, old, -1, 0, replacement, 0, NULL);
}

static char *quoted(const char *path) {
  GString *text = g_string_new(" \"");
  for (; *path; path++)
    if (g_ascii_iscntrl(*path) || *path == '"' || *path == '\\')
      g_string_append_printf(text, "\\u%04x", *path);
    else
      g_string_append_c(text, *path);
  return g_string_free(g_string_append_c(text, '"'), FALSE);
}

static char *restore_entry(char *entry, const Source *source) {
  entry = replace(entry, ", \"-f[a-z]+-prefix-map=" TEXT "fenv-outline[^\"/=]*/" TEXT "\"", "");
  const char *start = strstr(entry, "\"file\":") + strlen("\"file\":");
  g_autofree char *copy =
      g_regex_escape_string(start, (int)(strstr(start, ", \"output\"") - start));
  g_autofree char *original = quoted(source->path);
  return replace(entry, copy, original);
}

bool fragment_restore(const Line *line, GError **error) {
  if (!line->fragment || !g_file_test(line->fragment, G_FILE_TEST_IS_REGULAR))
    return true;
  g_autoptr(GBytes) old = file_read(line->fragment, error);
  if (!old)
    return false;
  g_auto(GStrv) entries = g_strsplit(g_bytes_get_data(old, NULL), "\n", -1);
  for (unsigned i = 0; i < line->sources->len && entries[i]; i++)
    if (LINE_SOURCE(line, i)->copy &&
        g_pattern_match_simple("*\"file\":*, \"output\"*", entries[i]))
      entries[i] = restore_entry(entries[i], LINE_SOURCE(line, i));
  char *text = g_strjoinv("\n", entries);
  g_autoptr(GBytes) restored = g_bytes_new_take(text, strlen(text));
  return file_replace(line->fragment, restored, false, error);
}

/* The text of the headers in runtime/, which the build embeds. */
#include "base/runtime.h"
#include "base/target.h"
#include "fenv-outline/rewrite.h"

extern const char fo_runtime_text[], fo_runtime_frame[];

GStrv fo_runtime_parts(void) {
  g_autoptr(GString) all = g_string_new(fo_runtime_text);
  g_autofree char *is_strict = fo_target_strict_condition();
  g_string_replace(all, "FENV_CLANG_IS_STRICT", is_strict, 0);
  g_auto(GStrv) paragraphs = g_strsplit(all->str, "\n\n", 0);
  g_autoptr(GStrvBuilder) parts = g_strv_builder_new();
  for (char **paragraph = paragraphs; *paragraph; paragraph++)
    if (g_str_has_prefix(*paragraph, "#if"))
      g_strv_builder_add(parts, *paragraph);
  return g_strv_builder_end(parts);
}

bool fo_runtime_is_guard(const char *name, size_t length) {
  g_autofree char *opening = g_strdup_printf("\n\n#ifndef %.*s ", (int)length, name);
  return strstr(fo_runtime_text, opening) != NULL;
}

char *fo_runtime_header(void) {
  g_auto(GStrv) parts = fo_runtime_parts();
  g_autofree char *joined = g_strjoinv("\n\n", parts);
  GString *header = g_string_new(fo_runtime_frame);
  g_string_replace(header, "FENV_PARTS", joined, 1);
  return g_string_free(header, FALSE);
}

static bool has_code(const char *at, const char *end) {
  return memchr(at, '#', end - at) || memchr(at, ';', end - at);
}

/* A library that is joined into one file may start with the header, and is still the user's. */
bool fo_text_is_runtime(const char *text, size_t size) {
  static const char LAST[] = "endif /* FENV_OUTLINE_RUNTIME_H */";
  if (!g_strstr_len(text, (gssize)MIN(size, strlen(fo_runtime_frame)),
                    "#define FENV_OUTLINE_RUNTIME_H"))
    return false;
  const char *last = g_strstr_len(text, (gssize)size, LAST);
  return !last || !has_code(last, text + size);
}

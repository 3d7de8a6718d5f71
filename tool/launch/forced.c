/* Keeps regions from hiding in forced and precompiled headers. */
#include "launch/forced.h"

#include "files.h"
#include "launch/scan.h"

#include <stdio.h>
#include <string.h>

#define SOURCE_START "\n#line 1 "

/* Steps past an argument, and past the next if they belong together. `header` is the file that
 * they force, or "" if they load a precompiled one, or else NULL. */
static bool next_argument(const char *const **rest, FoArgument *argument, const char **header) {
  if (!fo_argument_next(rest, argument))
    return false;
  bool front_end = strcmp(argument->name, "-Xclang") == 0;
  const char *name = front_end ? argument->value : argument->name;
  bool is_text = strcmp(name, "-include") == 0;
  *header = NULL;
  FoArgument file = *argument;
  if ((is_text || strcmp(name, "-include-pch") == 0) &&
      (!front_end || fo_argument_next(rest, &file)))
    *header = is_text ? file.value : "";
  return true;
}

static bool is_gch(const char *folder, const char *header) {
  g_autofree char *path = fo_command_path(folder, header);
  g_autofree char *gch = g_strconcat(path, ".gch", NULL);
  FILE *file = fopen(gch, "rbe");
  if (!file)
    return false;
  char magic[4] = {0};
  bool is_gccs = fread(magic, sizeof magic, 1, file) == 1 && memcmp(magic, "gpch", 4) == 0;
  fclose(file);
  return is_gccs || g_file_test(gch, G_FILE_TEST_IS_DIR);
}

/* Only the first header can be a precompiled one. */
static char *first_header(const Line *line, const Source *source) {
  const char *const *rest = (const char *const *)line->arguments;
  const char *header = NULL;
  for (FoArgument argument; next_argument(&rest, &argument, &header);)
    if (header)
      return g_strdup(header);
  g_autoptr(GBytes) text = file_read(source->path, NULL);
  for (const char *at = text ? g_bytes_get_data(text, NULL) : ""; (at = strchr(at, '#'));) {
    at += 1 + strspn(at + 1, " \t");
    if (g_str_has_prefix(at, "include")) {
      at += strlen("include");
      at += strspn(at, " \t\"<");
      return g_strndup(at, strcspn(at, "\">\n"));
    }
  }
  return NULL;
}

char *forced_find_gch(const Line *line, const Source *source) {
  g_autofree char *header = first_header(line, source);
  if (!header)
    return NULL;
  g_autofree char *home = g_path_get_dirname(source->path);
  bool found = is_gch(NULL, header) || is_gch(home, header);
  const char *const *rest = (const char *const *)line->arguments;
  for (FoArgument argument; !found && fo_argument_next(&rest, &argument);)
    if (strcmp(argument.name, "-I") == 0 || g_str_has_prefix(argument.name, "-i"))
      found = is_gch(argument.value, header);
  return found ? g_steal_pointer(&header) : NULL;
}

static void append_include(GString *text, const char *header) {
  g_autofree char *name = g_path_get_basename(header);
  g_autoptr(GBytes) list = g_str_has_prefix(name, "cmake_pch.") ? file_read(header, NULL) : NULL;
  if (list) {
    /* CMake's list of headers passes them off as the system's, which are never rewritten. */
    g_string_append(text, g_bytes_get_data(list, NULL));
    g_string_replace(text, "#pragma GCC system_header", "", 0);
    g_string_replace(text, "#pragma clang system_header", "", 0);
    return;
  }
  g_autofree char *path =
      g_file_test(header, G_FILE_TEST_EXISTS) ? path_resolve(NULL, header) : NULL;
  g_string_append_printf(text, "#include \"%s\"\n", path ? path : header);
}

static bool forced_headers_hold_pragma(const Line *line, const Source *source) {
  bool is_cxx_driver = fo_command_is_cxx_driver(line->compiler);
  bool is_cxx =
      fo_command_language(source->path, source->x, is_cxx_driver, false) == FO_LANGUAGE_CXX;
  return scan_preprocessed(line, &(Source){.path = "/dev/null", .x = is_cxx ? "c++" : "c"});
}

GBytes *forced_move_into_source(const Line *line, const Source *source, bool is_strict,
                                char ***arguments) {
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(GPtrArray) others = g_ptr_array_new();
  const char *const *rest = (const char *const *)line->arguments;
  const char *header = NULL;
  for (FoArgument argument; next_argument(&rest, &argument, &header);) {
    if (header && *header)
      append_include(text, header);
    for (unsigned i = 0; !header && i < argument.count; i++)
      g_ptr_array_add(others, (char *)argument.words[i]);
  }
  if (text->len == 0 || line->sources->len > 1 ||
      !(is_strict || forced_headers_hold_pragma(line, source)))
    return NULL;
  g_autoptr(GBytes) own = file_read(source->path, NULL);
  if (!own)
    return NULL;
  const char *bytes = g_bytes_get_data(own, NULL);
  size_t mark = g_str_has_prefix(bytes, "\xEF\xBB\xBF") ? 3 : 0;
  g_autofree char *name = g_strescape(source->path, NULL);
  g_string_append_printf(text, SOURCE_START "\"%s\"\n", name);
  g_string_append_len(text, bytes + mark, (gssize)(g_bytes_get_size(own) - mark));
  g_ptr_array_add(others, NULL);
  *arguments = (char **)g_ptr_array_free(g_steal_pointer(&others), FALSE);
  return g_string_free_to_bytes(g_steal_pointer(&text));
}

void forced_correct_lines(GBytes *text, const Source *source, GPtrArray *diagnostics) {
  const char *at = g_bytes_get_data(text, NULL);
  unsigned added = 2;
  for (const char *end = strstr(at, SOURCE_START); at < end; at++)
    added += *at == '\n';
  for (unsigned i = 0; i < diagnostics->len; i++) {
    FoDiagnostic *diagnostic = diagnostics->pdata[i];
    if (diagnostic->line > added && g_strcmp0(diagnostic->path, source->path) == 0)
      diagnostic->line -= added;
  }
}

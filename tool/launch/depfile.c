/* Reads, corrects and writes depfiles, in the syntax that GCC, Clang, Make and Ninja share. */
#include "launch/depfile.h"

#include "files.h"

#include <string.h>

static const char *skip_blanks(const char *at) {
  for (;; at += 2) {
    at += strspn(at, " \t");
    if (at[0] != '\\' || at[1] != '\n')
      return at;
  }
}

/* Before a blank, backslashes are doubled, and one more keeps the blank in the name. */
static char *read_path(const char **text) {
  GString *path = g_string_new(NULL);
  const char *at = *text;
  for (; *at && !strchr(" \t\n", *at) && !(at[0] == '\\' && at[1] == '\n'); at++) {
    size_t slashes = strspn(at, "\\");
    if (slashes % 2 == 1 && (at[slashes] == ' ' || at[slashes] == '\t')) {
      g_string_append_len(path, at, (gssize)(slashes / 2));
      at += slashes;
    } else if ((at[0] == '\\' && (at[1] == '#' || at[1] == ':')) ||
               (at[0] == '$' && at[1] == '$')) {
      at++;
    }
    g_string_append_c(path, *at);
  }
  *text = at;
  return g_string_free(path, FALSE);
}

Depfile *depfile_parse(const char *text) {
  const char *colon = strchr(text, ':');
  while (colon && colon[1] && !g_ascii_isspace(colon[1]))
    colon = strchr(colon + 1, ':');
  if (!colon)
    return NULL;
  Depfile *depfile = g_new(Depfile, 1);
  depfile->targets = g_strndup(text, (size_t)(colon - text));
  depfile->paths = g_ptr_array_new_with_free_func(g_free);
  const char *at = skip_blanks(colon + 1);
  for (; *at && *at != '\n'; at = skip_blanks(at))
    g_ptr_array_add(depfile->paths, read_path(&at));
  depfile->rest = g_strdup(at + (*at == '\n'));
  return depfile;
}

static GBytes *read_regular(const char *path) {
  return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? file_read(path, NULL) : NULL;
}

Depfile *depfile_read(const char *path) {
  g_autoptr(GBytes) text = read_regular(path);
  return text ? depfile_parse(g_bytes_get_data(text, NULL)) : NULL;
}

void depfile_free(Depfile *depfile) {
  g_free(depfile->targets);
  g_ptr_array_unref(depfile->paths);
  g_free(depfile->rest);
  g_free(depfile);
}

/* Where toolchains keep their headers. Asking the compiler would cost a run of it. */
static const char *const system_patterns[] = {
    "/usr/include/*",           "/usr/local/include/*",      "/usr/*-*-*/include/*",
    "/*/sysroot/usr/include/*", "/*/lib*/gcc*/*/include*/*", "/*/lib*/clang/*/include/*",
    "/*/include/c++/*",
};

/* The deepest folder on the command line that holds the header decides. */
static bool is_system_header(const char *path, const Line *line, const Source *source) {
  g_autofree char *home = g_path_get_dirname(source->path);
  size_t deepest = path_below(home, path) ? strlen(home) : 0;
  bool is_system = false;
  const char *const *rest = (const char *const *)line->arguments;
  for (FoArgument argument; fo_argument_next(&rest, &argument);) {
    bool system = !strcmp(argument.name, "-isystem") || !strcmp(argument.name, "-idirafter");
    bool user = !strcmp(argument.name, "-I") || !strcmp(argument.name, "-iquote");
    if ((system || user) && strlen(argument.value) > deepest && path_below(argument.value, path)) {
      deepest = strlen(argument.value);
      is_system = system;
    }
  }
  for (size_t i = 0; !deepest && i < G_N_ELEMENTS(system_patterns); i++)
    if (g_pattern_match_simple(system_patterns[i], path))
      return true;
  return is_system;
}

void depfile_drop_system_headers(Depfile *depfile, const Line *line, const Source *source) {
  for (unsigned i = depfile->paths->len; i-- > 0;) {
    const char *path = depfile->paths->pdata[i];
    if (strcmp(path, source->path) != 0 && is_system_header(path, line, source))
      g_ptr_array_remove_index(depfile->paths, i);
  }
}

/* Clang writes each backslash in a name as a slash. */
static bool is_with_slashes(const char *listed, const char *path) {
  g_autofree char *changed = g_strdelimit(g_strdup(path), "\\", '/');
  return strcmp(listed, changed) == 0;
}

/* False if the depfile is not about the source's copy. */
static bool name_original(Depfile *depfile, const Line *line, const Source *source,
                          const GPtrArray *read) {
  g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *copy = path_resolve(NULL, source->copy);
  bool found = false;
  for (unsigned i = depfile->paths->len; i-- > 0;) {
    char *resolved = path_resolve(NULL, depfile->paths->pdata[i]);
    if (strcmp(resolved, copy) == 0 || is_with_slashes(depfile->paths->pdata[i], source->copy)) {
      found = true;
      g_ptr_array_remove_index(depfile->paths, i);
    }
    g_hash_table_add(listed, resolved);
  }
  if (strcmp(source->path, "-") != 0)
    g_ptr_array_insert(depfile->paths, 0, g_strdup(source->path));
  for (unsigned i = 1; i < read->len; i++) {
    const char *path = read->pdata[i];
    bool is_wanted = line->depfile_kind == DEPFILE_ALL_HEADERS
                         ? !g_str_has_prefix(path, FO_CLANG_RESOURCE_DIR)
                         : !is_system_header(path, line, source);
    if (is_wanted && g_file_test(path, G_FILE_TEST_EXISTS) &&
        g_hash_table_add(listed, path_resolve(NULL, path)))
      g_ptr_array_add(depfile->paths, g_strdup(path + (g_str_has_prefix(path, "./") ? 2 : 0)));
  }
  return found;
}

static void append_path(GString *text, const char *path) {
  for (; *path; path++) {
    if (*path == '\\' && g_ascii_isspace(path[strspn(path, "\\")]))
      g_string_append_c(text, '\\');
    if (strchr(" \t#$", *path))
      g_string_append_c(text, *path == '$' ? '$' : '\\');
    g_string_append_c(text, *path);
  }
}

static void append_rules(GString *text, const Depfile *depfile, const Line *line,
                         const GPtrArray *extra) {
  g_string_append(text, depfile->targets);
  g_autoptr(GString) phony = g_string_new(NULL);
  g_string_append_c(text, ':');
  unsigned own = depfile->paths->len;
  for (unsigned i = 0; i < own + extra->len; i++) {
    const char *name = i < own ? depfile->paths->pdata[i] : extra->pdata[i - own];
    append_path(g_string_append(text, i == 0 ? " " : " \\\n "), name);
    if (i > 0) {
      append_path(phony, name);
      g_string_append(phony, ":\n");
    }
  }
  g_string_append_c(text, '\n');
  /* With modules, GCC adds rules of other kinds. */
  bool only_phony = line->phony_targets && !strstr(depfile->rest, "++");
  g_string_append(text, only_phony ? phony->str : depfile->rest);
}

bool depfile_write(const Depfile *depfile, const Line *line, const GPtrArray *extra,
                   const char *path, GError **error) {
  GString *text = g_string_new(NULL);
  append_rules(text, depfile, line, extra);
  g_autoptr(GBytes) bytes = g_string_free_to_bytes(text);
  return file_replace(path, bytes, false, error);
}

/* The start of the first rule that names `copy`. Those of other compiles may stand before it. */
static const char *find_rule(const char *text, const char *copy) {
  g_autoptr(GString) name = g_string_new(NULL);
  append_path(name, g_str_has_prefix(copy, "./") ? copy + 2 : copy);
  const char *at = strstr(text, name->str);
  while (at && at > text && (at[-1] != '\n' || (at - 1 > text && at[-2] == '\\')))
    at--;
  return at ? at : text;
}

bool depfile_restore(const Line *line, const Source *source, const GPtrArray *read,
                     const GPtrArray *extra, Run *run, GError **error) {
  g_autofree char *path = line_depfile(line, source);
  bool is_printed = g_strcmp0(path, "-") == 0 || g_strcmp0(path, "/dev/stdout") == 0;
  g_autoptr(GBytes) old = is_printed ? g_bytes_ref(run->out) : path ? read_regular(path) : NULL;
  if (!old)
    return true;
  const char *start = g_bytes_get_data(old, NULL);
  const char *rule = find_rule(start, source->copy);
  g_autoptr(Depfile) depfile = depfile_parse(rule);
  if (!depfile || !name_original(depfile, line, source, read))
    return true;
  GString *text = g_string_new_len(start, rule - start);
  append_rules(text, depfile, line, extra);
  g_autoptr(GBytes) bytes = g_string_free_to_bytes(text);
  if (!is_printed)
    return file_replace(path, bytes, false, error);
  g_bytes_unref(run->out);
  run->out = g_steal_pointer(&bytes);
  return true;
}

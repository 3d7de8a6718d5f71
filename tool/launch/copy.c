/* Puts a rewritten source where the compiler can read it. The copy has the original's name, in a
 * folder named after the output: a path that is the same in each build gives reproducible objects
 * and hits in a compiler cache. */
#include "launch/copy.h"

#include "crash.h"
#include "files.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char *temporary_path(void) {
  g_autofree char *unique = g_uuid_string_random();
  return g_strdup_printf("%s/fenv-outline-%s", g_get_tmp_dir(), unique);
}

/* NULL if nothing can be put beside the output. */
static char *path_beside_output(const Line *line, const Source *source) {
  g_autofree char *output = line_output(line, source);
  g_autofree char *folder = g_path_get_dirname(output);
  if (strcmp(output, "-") == 0 || g_str_has_prefix(output, "/dev/") || access(folder, W_OK) != 0)
    return NULL;
  unsigned index = (unsigned)(source - LINE_SOURCE(line, 0));
  g_autofree char *number = index && !line->suffix ? g_strdup_printf("-%u", index) : NULL;
  return g_strconcat(output[0] == '-' ? "./" : "", output, ".fenv-outline", number, NULL);
}

char *copy_scratch_path(const Line *line, const Source *source) {
  g_autofree char *path = path_beside_output(line, source);
  /* A prefix map cannot name a path with '=' in it. */
  return path && !strchr(path, '=') ? g_steal_pointer(&path) : temporary_path();
}

/* Takes `folder`, which may be NULL. */
static char *copy_in(char *folder, const Source *source) {
  g_autofree char *taken = folder;
  g_autofree char *name = g_path_get_basename(source->path);
  return taken ? g_build_filename(taken, name, NULL) : NULL;
}

static bool some_header_quotes(const GPtrArray *read, const char *name) {
  g_autofree char *quoted = g_strdup_printf("\"%s\"", name);
  for (unsigned i = 1; i < read->len; i++) {
    g_autoptr(GBytes) text = file_read(read->pdata[i], NULL);
    if (text && strstr(g_bytes_get_data(text, NULL), quoted))
      return true;
  }
  return false;
}

/* True if a header from elsewhere asks __has_include for a name that exists in `folder`. */
static bool would_reveal(const char *folder, const char *header) {
  g_autoptr(GBytes) bytes = file_read(header, NULL);
  g_autofree char *home = g_path_get_dirname(header);
  const char *at = bytes && !file_same(home, folder) ? g_bytes_get_data(bytes, NULL) : "";
  while ((at = strstr(at, "__has_include"))) {
    at += strlen("__has_include") + strspn(at + strlen("__has_include"), " \t(");
    g_autofree char *name = *at == '"' ? g_strndup(at + 1, strcspn(at + 1, "\"\n")) : NULL;
    g_autofree char *rival = name ? g_build_filename(folder, name, NULL) : NULL;
    if (rival && g_file_test(rival, G_FILE_TEST_IS_REGULAR))
      return true;
  }
  return false;
}

/* -iquote serves the headers' #include lines too. True if it could then give one of them a file
 * beside the source in place of the one that it finds now. */
static bool would_shadow(const char *folder, const GPtrArray *read) {
  for (unsigned i = 1; i < read->len; i++) {
    const char *header = read->pdata[i];
    if (would_reveal(folder, header))
      return true;
    for (const char *name = header; name; name = strchr(name, '/')) {
      name += strspn(name, "/");
      g_autofree char *rival = g_build_filename(folder, name, NULL);
      if (g_file_test(rival, G_FILE_TEST_IS_REGULAR) && !file_same(rival, header) &&
          some_header_quotes(read, name))
        return true;
    }
  }
  return false;
}

static gboolean pin_include(const GMatchInfo *match, GString *text, void *folder) {
  g_autofree char *start = g_match_info_fetch(match, 1);
  g_autofree char *name = g_match_info_fetch(match, 2);
  g_autofree char *path = fo_command_path(folder, name);
  g_string_append(g_string_append(text, start),
                  g_file_test(path, G_FILE_TEST_IS_REGULAR) ? path : name);
  return FALSE;
}

/* `text`, with the full path of each quoted header that is found from `folder`. */
static GBytes *pin_includes(GBytes *text, const char *folder) {
  g_autoptr(GRegex) include = g_regex_new(
      "((?:#[ \t]*(?:include|import)|GCC[ \t]+dependency|__has_include[ \t]*\\()[ \t]*\")"
      "([^\"\n]+)(?=\")",
      G_REGEX_RAW, 0, NULL);
  g_autofree char *absolute = path_resolve(NULL, folder);
  char *pinned =
      g_regex_replace_eval(include, g_bytes_get_data(text, NULL), (gssize)g_bytes_get_size(text), 0,
                           0, pin_include, absolute, NULL);
  return g_bytes_new_take(pinned, strlen(pinned));
}

/* `path` as the user's own prefix maps of one kind would record it. The last match counts. */
static char *mapped_path(const Line *line, const char *kind, const char *path) {
  char *mapped = g_strdup(path);
  for (char **word = line->arguments; *word; word++) {
    if (!g_str_has_prefix(*word, kind) && !g_str_has_prefix(*word, "-ffile-prefix-map="))
      continue;
    g_auto(GStrv) parts = g_strsplit(*word, "=", 3);
    if (parts[2] && g_str_has_prefix(path, parts[1])) {
      g_free(mapped);
      mapped = g_strconcat(parts[2], path + strlen(parts[1]), NULL);
    }
  }
  return mapped;
}

static void add_map(const Line *line, const char *kind, const char *from, const char *to,
                    GStrvBuilder *flags) {
  g_autofree char *mapped = mapped_path(line, kind, to);
  g_autofree char *flag = g_strconcat(kind, from, "=", mapped, NULL);
  g_strv_builder_add(flags, flag);
}

/* Beside a source named "a.c", GCC calls a quoted header "x.h"; through -iquote, "./x.h". */
static void map_neighbours(const Line *line, const GPtrArray *read, GStrvBuilder *flags) {
  g_autoptr(GString) texts = g_string_new(NULL);
  for (unsigned i = 0; i < read->len; i++) {
    const char *path = read->pdata[i];
    g_autoptr(GBytes) text = g_path_is_absolute(path) ? NULL : file_read(path, NULL);
    if (text)
      g_string_append(texts, g_bytes_get_data(text, NULL));
  }
  for (unsigned i = 1; i < read->len; i++) {
    const char *path = read->pdata[i];
    if (!g_str_has_prefix(path, "./"))
      continue;
    g_autofree char *quoted = g_strconcat(strrchr(path, '/') + 1, "\"", NULL);
    if (strstr(texts->str, quoted))
      add_map(line, "-fmacro-prefix-map=", path, path + 2, flags);
  }
}

/* #line does not reach the name of the compilation unit, nor GCC's __BASE_FILE__. */
static void map_to_original(const Line *line, const Source *source, const Task *task,
                            GStrvBuilder *flags) {
  const char *path = strcmp(source->path, "-") == 0 ? "<stdin>" : source->path;
  add_map(line, "-fdebug-prefix-map=", source->copy, path, flags);
  if (task->compiler->kind != FO_COMPILER_GCC)
    return;
  if (!strchr(path, '/'))
    map_neighbours(line, task->result->dependencies, flags);
  add_map(line, "-fmacro-prefix-map=", source->copy, path, flags);
}

/* For __TIMESTAMP__. */
static void copy_times(const Source *source) {
  struct stat original;
  if (stat(source->path, &original) == 0)
    utimensat(AT_FDCWD, source->copy, (struct timespec[]){original.st_atim, original.st_mtim}, 0);
}

bool copy_write(const Line *line, Source *source, const Task *task, GStrvBuilder *before,
                GStrvBuilder *after, GError **error) {
  g_autofree char *folder = g_path_get_dirname(source->path);
  source->copy = copy_in(copy_scratch_path(line, source), source);
  g_autofree char *scratch = g_path_get_dirname(source->copy);
  crash_removes(scratch);
  crash_removes(source->copy);
  map_to_original(line, source, task, after);
  /* It is compiled as ordinary source, in which line markers are an extension. */
  if (source_is_preprocessed(source))
    g_strv_builder_add(after, "-Wno-pedantic");

  const FoFile *file = task->result->files->pdata[0];
  bool pin = line->sources->len > 1 || would_shadow(folder, task->result->dependencies);
  g_autoptr(GBytes) text = pin ? pin_includes(file->after, folder) : g_bytes_ref(file->after);
  /* The last resort is for an #include of a macro, which cannot be pinned. */
  if (!pin ||
      g_regex_match_simple("#[ \t]*include[ \t]+\\w", g_bytes_get_data(text, NULL), G_REGEX_RAW, 0))
    g_strv_builder_add_many(pin ? after : before, pin ? "-idirafter" : "-iquote", folder, NULL);
  /* A compiled module refers to its source, which will be gone. */
  if (task->compiler->kind == FO_COMPILER_CLANG && fo_command_is_module(source->path, source->x))
    g_strv_builder_add_many(after, "-Xclang", "-fmodules-embed-all-files", NULL);
  if (!file_make_parents(source->copy, error) || !file_replace(source->copy, text, false, error))
    return false;
  copy_times(source);
  return true;
}

static void remove_with_folder(const char *path) {
  g_autofree char *folder = g_path_get_dirname(path);
  unlink(path);
  rmdir(folder);
}

bool copy_move_module(const Source *source, GError **error) {
  g_autofree char *made = path_with_suffix(source->copy, ".pcm");
  g_autofree char *wanted = path_with_suffix(source->path, ".pcm");
  g_autoptr(GBytes) module = file_read(made, NULL);
  unlink(made);
  return !module || file_replace(wanted, module, false, error);
}

bool copy_finish(const Line *line, Source *source, bool keep, GError **error) {
  g_autofree char *copy = g_steal_pointer(&source->copy);
  g_autofree char *kept = keep ? copy_in(path_beside_output(line, source), source) : NULL;
  const char *stale = copy ? copy : kept; /* One from an earlier build would mislead. */
  if (!stale || g_strcmp0(copy, kept) == 0)
    return true;
  g_autoptr(GBytes) text = copy && kept ? file_read(copy, NULL) : NULL;
  remove_with_folder(stale);
  return !text || (file_make_parents(kept, error) && file_replace(kept, text, false, error));
}

/* Searches text for the words of floating-point pragmas. */
#include "launch/scan.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The end of the comment or literal that starts at `at`, or else the next character. */
static const char *token_end(const char *at) {
  if (at[0] == '/' && at[1] == '*') {
    const char *end = strstr(at + 2, "*/");
    return end ? end + 2 : at + strlen(at);
  }
  if (at[0] == '/' && at[1] == '/')
    return at + strcspn(at, "\r\n");
  char quote = *at++;
  if (quote != '"' && quote != '\'')
    return at;
  for (; *at && *at != quote && *at != '\n'; at++)
    at += at[0] == '\\' && at[1];
  return at + (*at == quote);
}

/* A raw string, a NUL or a spliced comment end would mislead token_end. */
static bool has_plain_comments(const char *text, size_t size) {
  return strlen(text) == size && !strstr(text, "R\"") && !strstr(text, "*\\\n") &&
         !strstr(text, "*\\\r");
}

static bool may_be_strict(const Scan *scan, const char *text, size_t size) {
  for (const char *const *word = scan->flag_words; word && *word; word++)
    if (memmem(text, size, *word, strlen(*word)))
      return true;
  return scan->strict == FO_STRICT_ALL || fo_text_may_hold_pragma(text, size) ||
         (scan->strict == FO_STRICT_USED && fo_text_may_use_environment(text, size));
}

/* Many headers only discuss the pragmas. */
static bool code_may_be_strict(const Scan *scan, const char *text, size_t size) {
  if (!may_be_strict(scan, text, size))
    return false;
  if (!has_plain_comments(text, size))
    return true;
  g_autoptr(GString) code = g_string_sized_new(size);
  for (const char *at = text, *end; *at; at = end) {
    end = token_end(at);
    if (*at == '/' && end > at + 1)
      g_string_append_c(code, ' ');
    else
      g_string_append_len(code, at, end - at);
  }
  return may_be_strict(scan, code->str, code->len);
}

/* This runs for every header of every compile, so it makes the fewest calls and reuses `buffer`. */
static bool read_whole(const char *path, GString *buffer) {
  int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (fd < 0)
    return false;
  struct stat file;
  bool whole = fstat(fd, &file) == 0 && !S_ISFIFO(file.st_mode) && file.st_size < INT_MAX;
  if (whole) {
    g_string_set_size(buffer, (size_t)file.st_size);
    whole = read(fd, buffer->str, buffer->len) == file.st_size;
  }
  close(fd);
  return whole;
}

/* A source that turns out to have regions only after it has been compiled costs two compiles. So
 * the nearest headers are searched beforehand, with no regard for #if or macros. A wrong guess
 * costs only time. */
enum { MAX_GUESSES = 3000 };

typedef struct {
  GPtrArray *folders, *queue; /* The queue holds paths at which a file exists. */
  GHashTable *names;
  unsigned guesses;
} Guess;

static bool try_path(Guess *guess, const char *folder, const char *name) {
  g_autofree char *path = fo_command_path(strcmp(folder, ".") ? folder : NULL, name);
  if (guess->guesses++ >= MAX_GUESSES || access(path, F_OK) != 0)
    return false;
  g_ptr_array_add(guess->queue, g_steal_pointer(&path));
  return true;
}

static void queue_includes(Guess *guess, const char *path, const char *text) {
  g_autofree char *home = g_path_get_dirname(path);
  for (const char *at = text; guess->guesses < MAX_GUESSES && (at = strchr(at, '#'));) {
    at += 1 + strspn(at + 1, " \t");
    if (!g_str_has_prefix(at, "include"))
      continue;
    at += strlen("include") + strspn(at + strlen("include"), " \t");
    if (*at != '"' && *at != '<')
      continue;
    char *name = g_strndup(at + 1, strcspn(at + 1, "\">\n"));
    bool found =
        !g_hash_table_add(guess->names, name) || (*at == '"' && try_path(guess, home, name));
    for (unsigned i = 0; !found && i < guess->folders->len; i++)
      found = try_path(guess, guess->folders->pdata[i], name);
    /* Of the installed headers, only those of a C++ library are likely to have regions. */
    if (!found && g_str_has_suffix(name, ".hpp") && !try_path(guess, "/usr/local/include", name))
      try_path(guess, "/usr/include", name);
  }
}

static GPtrArray *include_folders(const Line *line) {
  static const char *const flags[] = {"-I", "-iquote", "-isystem", "-idirafter", NULL};
  GPtrArray *folders = g_ptr_array_new();
  const char *const *rest = (const char *const *)line->arguments;
  for (FoArgument argument; fo_argument_next(&rest, &argument);)
    if (g_strv_contains(flags, argument.name))
      g_ptr_array_add(folders, (char *)argument.value);
  return folders;
}

static bool near_header_may_hold_pragma(const Line *line, const char *path, GString *text,
                                        Scan *scan) {
  g_autoptr(GPtrArray) folders = include_folders(line);
  g_autoptr(GPtrArray) queue = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Guess guess = {folders, queue, names, 0};
  queue_includes(&guess, path, text->str);
  for (unsigned i = 0; i < queue->len; i++) {
    path = queue->pdata[i];
    if (!read_whole(path, text))
      continue;
    if (code_may_be_strict(scan, text->str, text->len))
      return true;
    g_hash_table_add(scan->clean, g_strdup(path));
    queue_includes(&guess, path, text->str);
  }
  return false;
}

static bool own_text_may_hold_pragma(const Line *line, const Source *source, GString *text,
                                     const Scan *scan) {
  g_autofree char *flags = g_strjoinv(" ", line->arguments);
  if (strcmp(source->path, "-") == 0)
    g_string_append_len(text, g_bytes_get_data(line->input, NULL),
                        (gssize)g_bytes_get_size(line->input));
  else if (!read_whole(source->path, text))
    return true;
  return fo_text_may_hold_pragma(flags, strlen(flags)) ||
         code_may_be_strict(scan, text->str, text->len);
}

/* `text` is that of the file in which the search has stopped. */
static bool conclude(Scan *scan, bool found, const GString *text) {
  scan->is_doubtful =
      found && ((strstr(text->str, "define") &&
                 g_regex_match_simple("_Pragma.{0,20}(FENV_|float_control|clang fp)", text->str,
                                      G_REGEX_RAW, 0)) ||
                (strstr(text->str, "_MSC_") && !strstr(text->str, "STDC F") &&
                 fo_text_may_hold_pragma(text->str, text->len)));
  return found;
}

/* These count as a pragma at the top of the file. */
static bool has_strict_flag(const Line *line) {
  static const char *const flags[] = {"-frounding-math", "-ffp-model=strict",
                                      "-ffp-exception-behavior=strict",
                                      "-ffp-exception-behavior=maytrap", NULL};
  for (char **word = line->arguments; *word; word++)
    if (g_strv_contains(flags, *word))
      return true;
  return false;
}

bool scan_source(const Line *line, const Source *source, Scan *scan) {
  g_autoptr(GString) text = g_string_new(NULL);
  /* With no optimiser the flags keep their promise, unless the source turns it on itself. */
  static const char *const types[] = {"float", "double", NULL}, *const request[] = {"optimize",
                                                                                    NULL};
  if (has_strict_flag(line))
    scan->flag_words = line_optimises(line) ? types : request;
  bool found = own_text_may_hold_pragma(line, source, text, scan);
  if (!found)
    g_hash_table_add(scan->clean, g_strdup(source->path));
  return conclude(scan, found || near_header_may_hold_pragma(line, source->path, text, scan), text);
}

bool scan_dependencies(const Depfile *depfile, Scan *scan) {
  g_autoptr(GString) text = g_string_new(NULL);
  bool found = false;
  scan->flag_words = NULL; /* The system's headers name those types for every source. */
  for (unsigned i = 0; !found && i < depfile->paths->len; i++) {
    const char *path = depfile->paths->pdata[i];
    found = !g_hash_table_contains(scan->clean, path) &&
            (!read_whole(path, text) || code_may_be_strict(scan, text->str, text->len));
  }
  return conclude(scan, found, text);
}

Depfile *scan_list_dependencies(const Line *line, const Source *source) {
  if (source_is_preprocessed(source))
    return depfile_parse("none:");
  g_autoptr(Run) run = line_query(line, source, (const char *const[]){"-M", NULL});
  return run && run->status == 0 ? depfile_parse(g_bytes_get_data(run->out, NULL)) : NULL;
}

bool scan_preprocessed(const Line *line, const Source *source) {
  g_autoptr(GString) text = g_string_new(NULL);
  if (source_is_preprocessed(source))
    return own_text_may_hold_pragma(line, source, text, &(Scan){0});
  g_auto(GStrv) flags = line_flags(line, source);
  GBytes *input = strcmp(source->path, "-") == 0 ? line->input : NULL;
  return fo_command_find_pragmas(
      &(FoCompile){line->compiler, (const char *const *)flags, NULL, source->path, input});
}

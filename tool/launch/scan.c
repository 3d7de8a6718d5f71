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

/* Many headers only discuss the pragmas. */
static bool code_may_hold_pragma(const char *text, size_t size) {
  if (!fo_text_may_hold_pragma(text, size))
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
  return fo_text_may_hold_pragma(code->str, code->len);
}

/* This runs for every header of every compile, so it makes the fewest calls and reuses `buffer`. */
static bool file_may_hold_pragma(const char *path, GString *buffer) {
  int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (fd < 0)
    return true;
  struct stat file;
  bool whole = fstat(fd, &file) == 0 && !S_ISFIFO(file.st_mode) && file.st_size < INT_MAX;
  if (whole) {
    g_string_set_size(buffer, (size_t)file.st_size);
    whole = read(fd, buffer->str, buffer->len) == file.st_size;
  }
  close(fd);
  return !whole || code_may_hold_pragma(buffer->str, buffer->len);
}

bool scan_source(const Line *line, const Source *source) {
  g_autofree char *flags = g_strjoinv(" ", line->arguments);
  if (fo_text_may_hold_pragma(flags, strlen(flags)))
    return true;
  if (strcmp(source->path, "-") == 0)
    return code_may_hold_pragma(g_bytes_get_data(line->input, NULL), g_bytes_get_size(line->input));
  g_autoptr(GString) buffer = g_string_new(NULL);
  return file_may_hold_pragma(source->path, buffer);
}

bool scan_dependencies(const Depfile *depfile) {
  g_autoptr(GString) buffer = g_string_new(NULL);
  for (unsigned i = 0; i < depfile->paths->len; i++) {
    const char *path = depfile->paths->pdata[i];
    if (strcmp(path, "-") != 0 && file_may_hold_pragma(path, buffer))
      return true;
  }
  return false;
}

Depfile *scan_list_dependencies(const Line *line, const Source *source) {
  if (source_is_preprocessed(source))
    return depfile_parse("none:");
  g_autoptr(Run) run = line_query(line, source, (const char *const[]){"-M", NULL});
  return run && run->status == 0 ? depfile_parse(g_bytes_get_data(run->out, NULL)) : NULL;
}

static bool has_pragma_line(const Run *run) {
  const char *text = g_bytes_get_data(run->out, NULL);
  for (const char *at = text; (at = strstr(at, "#pragma")); at++)
    if (fo_text_may_hold_pragma(at, strcspn(at, "\n")))
      return true;
  return false;
}

bool scan_preprocessed(const Line *line, const Source *source) {
  if (source_is_preprocessed(source))
    return scan_source(line, source);
  g_autoptr(Run) plain = line_query(line, source, (const char *const[]){"-E", NULL});
  if (!plain || plain->status != 0 || has_pragma_line(plain))
    return true;
  /* A pragma under #ifdef __clang__ counts for GCC too. Headers may object to the pretence. */
  g_autoptr(Run) as_clang =
      line_query(line, source, (const char *const[]){"-E", "-D__clang__=1", NULL});
  return !as_clang || has_pragma_line(as_clang);
}

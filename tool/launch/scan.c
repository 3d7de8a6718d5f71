/* Searches text for the words of floating-point pragmas. */
#include "launch/scan.h"

#include <string.h>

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
         fo_text_may_hold_stored_loop(text, size) ||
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

/* A source that turns out to have regions only after it has been compiled costs two compiles. So
 * its headers are guessed at and searched beforehand. A wrong guess costs only time. */
static bool header_may_be_strict(const char *path, const GString *text, void *data) {
  Scan *scan = data;
  if (code_may_be_strict(scan, text->str, text->len))
    return true;
  g_hash_table_add(scan->clean, g_strdup(path));
  return false;
}

static bool own_text_may_hold_pragma(const Line *line, const Source *source, GString *text,
                                     const Scan *scan) {
  g_autofree char *flags = g_strjoinv(" ", line->arguments);
  if (strcmp(source->path, "-") == 0)
    g_string_append_len(text, g_bytes_get_data(line->input, NULL),
                        (gssize)g_bytes_get_size(line->input));
  else if (!fo_file_read_into(source->path, text))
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
  FoCompile compile = {.flags = (const char *const *)line->arguments, .path = source->path};
  found = found || fo_command_guess_headers(&compile, text, header_may_be_strict, scan);
  return conclude(scan, found, text);
}

bool scan_dependencies(const Depfile *depfile, Scan *scan) {
  g_autoptr(GString) text = g_string_new(NULL);
  bool found = false;
  scan->flag_words = NULL; /* The system's headers name those types for every source. */
  for (unsigned i = 0; !found && i < depfile->paths->len; i++) {
    const char *path = depfile->paths->pdata[i];
    found = !g_hash_table_contains(scan->clean, path) &&
            (!fo_file_read_into(path, text) || code_may_be_strict(scan, text->str, text->len));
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

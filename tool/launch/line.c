/* Reads a compiler's command line, and runs variations of it. */
#include "launch/line.h"

#include "console.h"
#include "driver.h"
#include "files.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A longer command goes into a response file. Linux allows 2 MiB by default. */
enum { MAX_COMMAND_BYTES = 1 << 19 };

bool source_is_preprocessed(const Source *source) {
  return fo_command_unpreprocessed(source->path, source->x);
}

static void read_dependency_flag(Line *line, const FoArgument *argument) {
  const char *name = argument->name;
  if (strstr(name, "-MMD"))
    line->depfile_kind = DEPFILE_USER_HEADERS;
  else if (strstr(name, "-MD"))
    line->depfile_kind = DEPFILE_ALL_HEADERS;
  if (strstr(name, "-MF") || g_str_has_suffix(name, "MD,"))
    line->depfile = argument->value;
  line->phony_targets |= g_str_has_suffix(name, "-MP");
}

static void read_stage(Line *line, const FoArgument *argument) {
  bool assembly = strcmp(argument->name, "-S") == 0;
  bool ir = g_strv_contains((const char *const *)line->arguments, "-emit-llvm");
  if (assembly)
    line->suffix = ir ? ".ll" : ".s";
  else if (strcmp(argument->name, "--precompile") == 0)
    line->suffix = ".pcm";
  else if (!line->suffix)
    line->suffix = ir ? ".bc" : ".o";
}

/* False if the command generates no code. */
static bool read_arguments(Line *line) {
  const char *x = NULL;
  const char *const *rest = (const char *const *)line->arguments;
  for (FoArgument argument; fo_argument_next(&rest, &argument);) {
    if (argument.kind == FO_ARGUMENT_NO_CODE)
      return false;
    if (argument.kind == FO_ARGUMENT_OUTPUT)
      line->output = argument.value;
    else if (argument.kind == FO_ARGUMENT_STAGE)
      read_stage(line, &argument);
    else if (argument.kind == FO_ARGUMENT_DEPENDENCY)
      read_dependency_flag(line, &argument);
    else if (strcmp(argument.name, "-MJ") == 0)
      line->fragment = argument.value;
    else if (strcmp(argument.name, "-x") == 0)
      x = strcmp(argument.value, "none") == 0 ? NULL : argument.value;
    else if (argument.kind == FO_ARGUMENT_INPUT &&
             fo_command_language(argument.value, x, false, false) != FO_LANGUAGE_OTHER)
      g_array_append_val(line->sources, ((Source){argument.value, x, NULL}));
  }
  return line->sources->len > 0;
}

/* The descriptor that a path such as /dev/fd/63 stands for, or -1. */
static int descriptor_of(const char *path) {
  if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0)
    return STDIN_FILENO;
  bool numbered = g_str_has_prefix(path, "/dev/fd/") || g_str_has_prefix(path, "/proc/self/fd/");
  return numbered ? (int)strtol(strrchr(path, '/') + 1, NULL, 10) : -1;
}

/* A source is read more than once, so a file takes the place of a pipe. */
static bool keep_input(Line *line) {
  for (unsigned i = 0; i < line->sources->len; i++) {
    const char *path = LINE_SOURCE(line, i)->path;
    int given = descriptor_of(path);
    if (given < 0)
      continue;
    g_autoptr(GBytes) text = file_read_fd(given, path, NULL);
    if (!text)
      return false;
    int fd = file_in_memory(text);
    dup2(fd, given);
    close(fd);
    if (strcmp(path, "-") == 0 && !line->input)
      line->input = g_steal_pointer(&text);
  }
  return true;
}

Line *line_read(const Options *options) {
  size_t driver = driver_find(options->command, options->compiler);
  g_autoptr(Line) line = g_new0(Line, 1);
  line->prefix = g_new0(char *, driver + 2);
  for (size_t i = 0; i <= driver; i++)
    line->prefix[i] = g_strdup(options->command[i]);
  line->compiler = line->prefix[driver];
  line->sources = g_array_new(FALSE, FALSE, sizeof(Source));
  line->arguments = fo_command_expand(options->command + driver + 1, NULL, NULL);
  const char *asked = g_getenv("DEPENDENCIES_OUTPUT") ?: g_getenv("SUNPRO_DEPENDENCIES");
  line->shared_depfile = asked ? g_strndup(asked, strcspn(asked, " ")) : NULL;
  return read_arguments(line) && keep_input(line) ? g_steal_pointer(&line) : NULL;
}

void line_free(Line *line) {
  for (unsigned i = 0; i < line->sources->len; i++)
    g_free(LINE_SOURCE(line, i)->copy);
  g_array_unref(line->sources);
  g_strfreev(line->prefix);
  g_strfreev(line->arguments);
  g_bytes_unref(line->input);
  g_free(line->shared_depfile);
  g_free(line);
}

char *line_output(const Line *line, const Source *source) {
  if (line->output || !line->suffix)
    return g_strdup(line->output ? line->output : "a.out");
  g_autofree char *name = g_path_get_basename(source->path);
  return path_with_suffix(name, line->suffix);
}

char *line_output_file(const Line *line, const Source *source) {
  g_autofree char *output = line_output(line, source);
  bool is_special =
      strcmp(output, "-") == 0 || g_str_has_prefix(output, "/dev/") ||
      file_same(output, source->path) ||
      (g_file_test(output, G_FILE_TEST_EXISTS) && !g_file_test(output, G_FILE_TEST_IS_REGULAR));
  return is_special ? NULL : g_steal_pointer(&output);
}

void line_remove_outputs(const Line *line) {
  for (unsigned i = 0; i < line->sources->len; i++) {
    g_autofree char *output = line_output_file(line, LINE_SOURCE(line, i));
    if (output)
      unlink(output);
  }
}

char *line_depfile(const Line *line, const Source *source) {
  if (line->depfile_kind == DEPFILE_NONE)
    return g_strdup(line->shared_depfile);
  if (line->depfile)
    return g_strdup(line->depfile);
  g_autofree char *name = g_path_get_basename(source->path);
  g_autofree char *plain = path_with_suffix(line->output ? line->output : name, ".d");
  /* When GCC links a.out, it names side files after that too. */
  g_autofree char *linked = g_strconcat("a-", plain, NULL);
  bool is_linked = !line->output && !line->suffix && g_file_test(linked, G_FILE_TEST_EXISTS);
  return is_linked ? g_steal_pointer(&linked) : g_steal_pointer(&plain);
}

static bool is_separator(const FoArgument *argument) {
  return strcmp(argument->words[0], "--") == 0;
}

GStrv line_flags(const Line *line, const Source *source) {
  g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
  const char *const *rest = (const char *const *)line->arguments;
  for (FoArgument argument; fo_argument_next(&rest, &argument);) {
    if (fo_argument_bears_on_source(&argument) && strcmp(argument.name, "-x") != 0)
      fo_argument_copy(&argument, flags);
  }
  if (source->x)
    g_strv_builder_add_many(flags, "-x", source->x, NULL);
  return g_strv_builder_end(flags);
}

static void add_words(GStrvBuilder *to, const char *const *words) {
  if (words)
    g_strv_builder_addv(to, (const char **)words);
}

static GBytes *response_file(GStrv arguments) {
  GString *text = g_string_new(NULL);
  for (; *arguments; arguments++) {
    g_autoptr(GString) word = g_string_new(*arguments);
    g_string_replace(word, "\\", "\\\\", 0);
    g_string_replace(word, "\"", "\\\"", 0);
    g_string_append_printf(text, "\"%s\"\n", word->str);
  }
  return g_string_free_to_bytes(text);
}

static Run *run_compiler(const Line *line, const char *const *prefix, GStrvBuilder *builder,
                         GError **error) {
  g_auto(GStrv) arguments = g_strv_builder_end(builder);
  size_t size = 0;
  for (char **word = arguments; *word; word++)
    size += strlen(*word) + 1 + sizeof *word;
  g_autoptr(GBytes) response = size > MAX_COMMAND_BYTES ? response_file(arguments) : NULL;
  int fd = response ? file_in_memory(response) : -1;
  g_autofree char *reference = g_strdup_printf("@/dev/fd/%d", fd);
  const char *const short_form[] = {reference, NULL};

  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  add_words(command, prefix);
  add_words(command, response ? short_form : (const char *const *)arguments);
  g_auto(GStrv) argv = g_strv_builder_end(command);
  if (line->input)
    lseek(STDIN_FILENO, 0, SEEK_SET);
  Run *run = process_run((const char *const *)argv, &fd, response ? 1 : 0, error);
  if (response)
    close(fd);
  return run;
}

/* The copy of a preprocessed source has directives and macros again. Returns the value of -x that
 * the next input then needs back, or NULL. */
static const char *add_input(GStrvBuilder *to, const Line *line, const char *word) {
  for (unsigned i = 0; i < line->sources->len; i++) {
    const Source *source = LINE_SOURCE(line, i);
    if (source->path != word || !source->copy)
      continue;
    const char *language = fo_command_unpreprocessed(word, source->x);
    g_strv_builder_add_many(to, language ? "-x" : NULL, language, NULL);
    g_strv_builder_add(to, source->copy);
    return language ? source->x ?: "none" : NULL;
  }
  g_strv_builder_add(to, word);
  return NULL;
}

Run *line_compile(const Line *line, const char *const *before, const char *const *after,
                  bool all_headers, GError **error) {
  g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
  /* The compiler cannot see the terminal, because we hold back what it prints. */
  if (console_wants_colour())
    g_strv_builder_add(arguments, "-fdiagnostics-color=always");
  add_words(arguments, before);
  const char *x = NULL;
  const char *const *rest = (const char *const *)line->arguments;
  for (FoArgument argument; fo_argument_next(&rest, &argument);) {
    x = strcmp(argument.name, "-x") == 0 ? NULL : x;
    if (argument.kind == FO_ARGUMENT_INPUT) {
      g_strv_builder_add_many(arguments, x ? "-x" : NULL, x, NULL);
      x = add_input(arguments, line, argument.value);
    } else if (all_headers && strstr(argument.name, "-MMD")) {
      g_autoptr(GString) flag = g_string_new(argument.words[0]);
      g_string_replace(flag, "-MMD", "-MD", 1);
      g_strv_builder_add(arguments, flag->str);
    } else if (!is_separator(&argument)) {
      fo_argument_copy(&argument, arguments);
    }
  }
  add_words(arguments, after);
  return run_compiler(line, (const char *const *)line->prefix, arguments, error);
}

Run *line_query(const Line *line, const Source *source, const char *const *flags) {
  g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
  g_auto(GStrv) own = line_flags(line, source);
  add_words(arguments, (const char *const *)own);
  add_words(arguments, flags);
  g_strv_builder_add(arguments, "-w");
  add_input(arguments, line, source->path);
  return run_compiler(line, (const char *const[]){line->compiler, NULL}, arguments, NULL);
}

bool line_optimises(const Line *line) {
  bool on = false;
  const char *const *rest = (const char *const *)line->arguments;
  for (FoArgument argument; fo_argument_next(&rest, &argument);)
    if (strcmp(argument.name, "-O") == 0)
      on = strcmp(argument.value, "0") != 0;
  return on;
}

/* Asks a compiler what it is. One run of `CC -E -dM -v` on an empty file shows its predefined
 * macros, its target and its include path. */
#include "fenv-outline/command.h"

#include <stdlib.h>
#include <string.h>

#define BUILTIN_HEADERS FO_CLANG_RESOURCE_DIR "/include"

/* Any flag may change a predefined macro. Those that are known not to are left out, so that most
 * files of a project share one probe. */
static bool may_change_answer(const FoArgument *argument) {
  const char *word = argument->words[0];
  if (argument->kind == FO_ARGUMENT_LANGUAGE && strchr("DUIix", word[1]))
    return false;
  return fo_argument_bears_on_source(argument) && word[1] != 'W' && !strstr(word, "prefix-map=") &&
         !g_str_has_prefix(word, "-fmodule-") && !g_str_has_prefix(word, "-Xclang") &&
         strcmp(word, "-fpreprocessed") != 0;
}

/* The probe's command line. */
static GStrv probe_command(const char *program, const char *const *flags, const char *directory,
                           const char *source, GError **error) {
  g_auto(GStrv) expanded = fo_command_expand(flags, directory, error);
  if (!expanded)
    return NULL;
  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  g_autofree char *path = fo_command_path(strchr(program, '/') ? directory : NULL, program);
  g_strv_builder_add(command, path);
  const char *x = NULL;
  FoArgument argument;
  for (const char *const *rest = (const char *const *)expanded;
       fo_argument_next(&rest, &argument);) {
    if (may_change_answer(&argument))
      fo_argument_copy(&argument, command);
    else if (strcmp(argument.name, "-x") == 0)
      x = argument.value;
  }
  bool is_cxx_driver = fo_command_is_cxx_driver(program);
  FoLanguage language = fo_command_language(source ? source : "", x, is_cxx_driver, true);
  bool is_cxx = language == FO_LANGUAGE_OTHER ? is_cxx_driver : language == FO_LANGUAGE_CXX;
  g_strv_builder_add_many(command, "-E", "-dM", "-v", "-x", is_cxx ? "c++" : "c", "/dev/null",
                          NULL);
  return g_strv_builder_end(command);
}

/* True for the Clang that libclang belongs to, of which a probe could tell nothing new. A name
 * with a prefix, such as aarch64-linux-gnu-clang, selects another target. */
static bool is_own_clang(GStrv command) {
  /* The parse defines _OPENMP itself, and knows only the default. */
  for (char **flag = command; *flag; flag++)
    if (g_str_has_prefix(*flag, "-fopenmp-version"))
      return false;
  const char *program = command[0];
  g_autofree char *name = g_path_get_basename(program);
  g_autofree char *found = g_find_program_in_path(program);
  g_autofree char *real = found ? realpath(found, NULL) : NULL;
  g_autofree char *own = realpath(FO_CLANG_BIN_DIR "/clang", NULL);
  return g_str_has_prefix(name, "clang") && real && g_strcmp0(real, own) == 0;
}

/* The rest of the first line of `text` that starts with `prefix`, or NULL. */
static char *line_after(const char *text, const char *prefix) {
  for (const char *at = text; (at = strstr(at, prefix)); at++)
    if (at == text || at[-1] == '\n')
      return g_strndup(at + strlen(prefix), strcspn(at + strlen(prefix), "\r\n"));
  return NULL;
}

static char *standard_flag(const char *macros) {
  static const struct {
    long since;
    const char *c, *cxx;
  } standards[] = {
      {202312, "2y", "++2c"}, {202100, "23", "++23"}, {201711, "23", "++20"},
      {201700, "17", "++17"}, {201400, "11", "++14"}, {201100, "11", "++11"},
      {199900, "99", "++98"}, {0, "89", "++98"},
  };
  g_autofree char *cxx = line_after(macros, "#define __cplusplus ");
  g_autofree char *c = line_after(macros, "#define __STDC_VERSION__ ");
  const char *date = cxx ? cxx : c;
  long version = date ? strtol(date, NULL, 10) : 0;
  size_t i = 0;
  while (i + 1 < G_N_ELEMENTS(standards) && version < standards[i].since)
    i++;
  return g_strconcat(strstr(macros, "#define __STRICT_ANSI__ ") ? "-std=c" : "-std=gnu",
                     cxx ? standards[i].cxx : standards[i].c, NULL);
}

static bool has_file(const char *folder, const char *name) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* A compiler's own headers use its own built-in functions, so libclang's stand in for them. Those
 * that libclang lacks, such as quadmath.h, are lent one by one: with the whole folder on the path,
 * Clang's stdatomic.h would hand over to GCC's, which it cannot parse. So are those that hold
 * facts about the compiler or its runtime. */
static void add_builtin_headers(GStrvBuilder *to, const char *folder) {
  g_strv_builder_add_many(to, "-isystem", BUILTIN_HEADERS, NULL);
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  for (const char *name; listing && (name = g_dir_read_name(listing));) {
    bool holds_facts = strcmp(name, "float.h") == 0 || strcmp(name, "omp.h") == 0;
    if (!g_str_has_suffix(name, ".h") || strstr(name, "intrin") ||
        (has_file(BUILTIN_HEADERS, name) && !holds_facts))
      continue;
    g_autofree char *pair = g_strdup_printf(BUILTIN_HEADERS "/%s;%s/%s", name, folder, name);
    g_strv_builder_add_many(to, "-Xclang", "-remap-file", "-Xclang", pair, NULL);
  }
}

static void add_include_path(GStrvBuilder *to, const char *log) {
  const char *start = strstr(log, "#include <...> search starts here:");
  if (!start)
    return;
  g_strv_builder_add(to, "-nostdinc");
  g_auto(GStrv) lines = g_strsplit(start, "\n", -1);
  for (char **line = lines + 1; *line && **line == ' '; line++) {
    const char *folder = *line + 1;
    if (has_file(folder, "varargs.h") && has_file(folder, "stddef.h"))
      add_builtin_headers(to, folder);
    else if (!g_str_has_suffix(folder, "/include-fixed"))
      g_strv_builder_add_many(to, "-isystem", folder, NULL);
  }
}

static FoCompiler *compiler_new(FoCompilerKind kind, const char *program, GStrv parse_flags) {
  FoCompiler *compiler = g_new(FoCompiler, 1);
  *compiler = (FoCompiler){kind, g_strdup(program), fo_command_is_cxx_driver(program), parse_flags,
                           .quad_suffix = "Q"};
  return compiler;
}

/* The headers in gcc/ are installed beside the module. */
static void add_gcc_headers(GStrvBuilder *to) {
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *folder = g_canonicalize_filename("../.." FO_GCC_HEADERS, program);
  g_autofree char *header = g_build_filename(folder, "fenv-outline-gcc.h", NULL);
  g_strv_builder_add_many(to, "-isystem", folder, "-include", header, NULL);
}

static GStrv identity_flags(const FoCompiler *compiler, const char *macros) {
  g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
  g_strv_builder_add(flags, "-undef");
  g_auto(GStrv) lines = g_strsplit(macros, "\n", -1);
  for (char **line = lines; *line; line++) {
    /* An old GCC lists __has_include as a macro. */
    if (!g_str_has_prefix(*line, "#define ") || g_str_has_prefix(*line, "#define __has_"))
      continue;
    char *name = *line + strlen("#define ");
    char *body = name + strcspn(name, " ");
    fo_compiler_respell_literals(compiler, body);
    g_autofree char *flag = g_strdup_printf("-D%.*s=%s", (int)(body - name), name, body);
    g_strv_builder_add(flags, flag);
  }
  if (compiler->kind == FO_COMPILER_GCC)
    add_gcc_headers(flags);
  return g_strv_builder_end(flags);
}

static FoCompiler *read_answer(const char *program, const char *macros, const char *log,
                               GError **error) {
  bool is_clang = strstr(macros, "#define __clang__ ");
  g_autofree char *target = line_after(log, "Target: ");
  if (!target || (!is_clang && !strstr(macros, "#define __GNUC__ "))) {
    g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "'%s' is neither Clang nor GCC",
                program);
    return NULL;
  }
  g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
  g_autofree char *target_flag = g_strconcat("--target=", target, NULL);
  g_autofree char *standard = standard_flag(macros);
  g_strv_builder_add_many(flags, target_flag, standard, NULL);
  add_include_path(flags, log);
  if (!is_clang) /* GCC's omp.h gives this attribute an argument. */
    g_strv_builder_add(flags, "-D__malloc__(...)=__malloc__");
  FoCompiler *compiler = compiler_new(is_clang ? FO_COMPILER_CLANG : FO_COMPILER_GCC, program,
                                      g_strv_builder_end(flags));
  if (strstr(macros, "#define __LDBL_MANT_DIG__ 113"))
    compiler->quad_suffix = "L";
  g_autofree char *major = line_after(macros, "#define __GNUC__ ");
  compiler->is_for_cxx = strstr(macros, "#define __cplusplus ");
  compiler->has_interchange_types =
      !is_clang && strtol(major, NULL, 10) >= (compiler->is_for_cxx ? 13 : 7);
  compiler->hides_pragma_macros =
      !is_clang && !compiler->is_for_cxx && strtol(major, NULL, 10) < 14;
  /* A wrapper or a specs file may add the flags. */
  compiler->relaxes_math = g_regex_match_simple(
      "#define __((FAST|ASSOCIATIVE|RECIPROCAL)_MATH|NO_SIGNED_ZEROS|FINITE_MATH_ONLY)__ 1", macros,
      G_REGEX_RAW, 0);
  compiler->identity_flags = identity_flags(compiler, macros);
  return compiler;
}

static void set_failure(GError **error, const char *program, const char *log) {
  const char *cause = strstr(log, "error: ");
  if (cause)
    g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "the compiler '%s' reports an %.*s",
                program, (int)strcspn(cause, "\n"), cause);
  else
    g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED,
                "'%s' is neither Clang nor GCC: it cannot preprocess an empty file", program);
}

static FoCompiler *run_probe(GStrv command, const char *directory, GError **error) {
  if (is_own_clang(command))
    return compiler_new(FO_COMPILER_CLANG, command[0], g_new0(char *, 1));
  /* The log must be in English. libclang reads CPATH itself, as folders of the user's. */
  g_auto(GStrv) environment = g_environ_setenv(fo_command_environment(), "LC_ALL", "C", TRUE);
  environment = g_environ_unsetenv(environment, "CPATH");
  g_autofree char *macros = NULL;
  g_autofree char *log = NULL;
  g_autoptr(GError) cause = NULL;
  int status = 0;
  if (!g_spawn_sync(directory, command, environment,
                    G_SPAWN_SEARCH_PATH | G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL, NULL, &macros, &log,
                    &status, &cause)) {
    const char *reason = strrchr(cause->message, '(');
    g_set_error(error, cause->domain, cause->code, "cannot run the compiler '%s' %s", command[0],
                reason ? reason : cause->message);
    return NULL;
  }
  if (status != 0) {
    set_failure(error, command[0], log);
    return NULL;
  }
  return read_answer(command[0], macros, log, error);
}

static void compiler_free(FoCompiler *compiler) {
  g_strfreev(compiler->identity_flags);
  g_free(compiler->program);
  g_strfreev(compiler->parse_flags);
  g_free(compiler);
}

struct FoCompilers {
  GHashTable *by_command;
};

FoCompilers *fo_compilers_new(void) {
  FoCompilers *compilers = g_new0(FoCompilers, 1);
  compilers->by_command =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)compiler_free);
  return compilers;
}

void fo_compilers_free(FoCompilers *compilers) {
  g_hash_table_unref(compilers->by_command);
  g_free(compilers);
}

/* True if the probe's flags may name a file by a relative path. */
static bool depends_on_directory(GStrv command) {
  FoArgument argument;
  for (const char *const *rest = (const char *const *)command + 1;
       fo_argument_next(&rest, &argument);)
    if ((argument.kind == FO_ARGUMENT_TOOLCHAIN || strstr(argument.name, "sysroot")) &&
        *argument.value && !g_path_is_absolute(argument.value))
      return true;
  return false;
}

const FoCompiler *fo_compilers_get(FoCompilers *compilers, const char *program,
                                   const char *const *flags, const char *directory,
                                   const char *source, GError **error) {
  g_auto(GStrv) command = probe_command(program, flags, directory, source, error);
  if (!command)
    return NULL;
  g_autofree char *words = g_strjoinv("\n", command);
  g_autofree char *key =
      g_strconcat(words, "\n", depends_on_directory(command) ? directory : NULL, NULL);
  FoCompiler *compiler = g_hash_table_lookup(compilers->by_command, key);
  if (!compiler && (compiler = run_probe(command, directory, error)))
    g_hash_table_insert(compilers->by_command, g_steal_pointer(&key), compiler);
  return compiler;
}

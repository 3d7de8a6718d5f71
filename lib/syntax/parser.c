/* Calls libclang with the user's flags, adjusted to the purpose of the parse. */
#include "base/runtime.h"
#include "syntax/libclang.h"
#include "syntax/macro.h"

/* libclang cannot stop after preprocessing, but it can skip a function's body, and this file puts
 * the whole unit in one. */
static const char OPENING_PATH[] = FO_GCC_HEADERS "/opening.h";
static const char OPENING[] = "#pragma GCC system_header\nvoid __fenv_skipped(void) {\n";
enum {
  ONLY_PREPROCESSES = CXTranslationUnit_SkipFunctionBodies | CXTranslationUnit_Incomplete |
                      CXTranslationUnit_KeepGoing
};

static bool only_preprocesses(FoParseMode mode) {
  return mode == FO_PARSE_PREPROCESS || mode == FO_PARSE_SKIM;
}

FoParser *fo_parser_new(const FoRequest *request, GPtrArray *diagnostics) {
  g_autoptr(GError) error = NULL;
  g_autofree char **arguments =
      fo_command_parse_arguments(request->compiler, request->flags, request->directory, &error);
  if (!arguments) {
    fo_diagnostics_add(diagnostics, FO_ERROR, "usage", request->path, "%s", error->message);
    return NULL;
  }
  FoParser *parser = g_new0(FoParser, 1);
  parser->request = request;
  parser->index = clang_createIndex(0, 0);
  parser->arguments = g_ptr_array_new_with_free_func(g_free);
  for (char **argument = arguments; *argument; argument++)
    g_ptr_array_add(parser->arguments, *argument);
  if (request->contents && !strchr(request->path, '.') && !fo_flags_find(parser->arguments, "-x"))
    g_ptr_array_add(parser->arguments, g_strdup("-xc"));
  const char *language = fo_command_unpreprocessed(
      request->path, fo_flags_find(parser->arguments, "c++-cpp-output")
                         ?: fo_flags_find(parser->arguments, "cpp-output"));
  if (language)
    g_ptr_array_add(parser->arguments, g_strconcat("-x", language, NULL));
  parser->config = fo_config_resolve(request, parser->arguments);
  parser->imitates = request->compiler && request->compiler->identity_flags;
  parser->reads_new_code = true;
  parser->skims = request->skims_first;
  parser->intrinsics = fo_intrinsics_abridge();
  parser->parsed = g_hash_table_new(NULL, NULL);
  parser->tolerated = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  parser->built_in = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  parser->adopted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  parser->settled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  parser->examined = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  return parser;
}

bool fo_parser_is_overruled(FoParser *parser) {
  if (!parser->imitates || parser->request->is_compiled_next)
    return parser->imitates;
  if (parser->verdict == FO_NOT_ASKED) {
    FoCompile compile = fo_request_compile(parser->request);
    parser->verdict = fo_command_is_valid(&compile) ? FO_ACCEPTED : FO_REJECTED;
  }
  return parser->verdict == FO_ACCEPTED;
}

void fo_parser_free(FoParser *parser) {
  clang_disposeIndex(parser->index);
  g_ptr_array_unref(parser->arguments);
  g_free(parser->intrinsics);
  g_hash_table_unref(parser->parsed);
  g_hash_table_unref(parser->tolerated);
  g_hash_table_unref(parser->built_in);
  g_hash_table_unref(parser->settled);
  g_hash_table_unref(parser->examined);
  g_hash_table_unref(parser->adopted);
  g_free(parser);
}

static void add(GPtrArray *list, const char *argument) {
  g_ptr_array_add(list, (char *)argument);
}

static bool allows_narrowing(const FoParser *parser) {
  FO_FOR_EACH (const char, flag, parser->arguments)
    if (g_pattern_match_simple("-Wno-*narrowing", flag))
      return true;
  return false;
}

static GPtrArray *command_line(const FoParser *parser, FoParseMode mode) {
  GPtrArray *line = g_ptr_array_new();
  if (only_preprocesses(mode)) {
    add(line, "-include");
    add(line, OPENING_PATH);
  }
  const FoCompiler *compiler = parser->request->compiler;
  char **identity = compiler ? compiler->identity_flags : NULL;
  for (char **flag = identity; flag && *flag; flag++)
    add(line, *flag);
  bool has_openmp = false;
  FO_FOR_EACH (const char, flag, parser->arguments) {
    /* libclang does not visit the body of an OpenMP construct. */
    if (mode != FO_PARSE_CHECK && g_str_has_prefix(flag, "-fopenmp"))
      has_openmp |= !g_str_equal(flag, "-fopenmp-simd");
    else if (!g_str_equal(flag, "-w"))
      add(line, flag);
  }
  /* GCC takes the pragmas under fast-math; Clang would reject them. */
  if (!parser->config.clang && parser->config.fast_math)
    add(line, "-fno-fast-math");
  if (has_openmp && !identity)
    add(line, "-D_OPENMP=202011");
  bool is_gcc = !parser->config.clang;
  if (mode != FO_PARSE_CHECK)
    for (size_t i = 0; fo_own_macro_flag(i, is_gcc); i++)
      add(line, fo_own_macro_flag(i, is_gcc));
  /* A later build may optimise, and then compiles the fast paths. */
  if (mode == FO_PARSE_CHECK)
    add(line, "-DFENV_AT_ANY_LEVEL");
  if (mode != FO_PARSE_ANALYSE || parser->imitates)
    add(line, "-ferror-limit=0");
  /* Warnings are the compiler's job, and their flow analysis is costly. */
  add(line, parser->imitates || mode == FO_PARSE_NARROWING ? "-Wno-everything" : "-w");
  if (mode == FO_PARSE_NARROWING)
    add(line, "-Wimplicit-float-conversion");
  /* The compiler may know the function, and its type, as a built-in. */
  if (parser->imitates) {
    add(line, "-Werror=implicit-function-declaration");
    add(line, "-Wsystem-headers");
  }
  /* A pragma that the tool adds may make `float f{1.0 / 3}` narrow, which only Clang rejects. */
  if (parser->imitates && parser->config.clang && !allows_narrowing(parser))
    add(line, "-Werror=c++11-narrowing");
  add(line, "-fno-spell-checking");
  add(line, "-Wno-fatal-errors");
  /* The stand-in for FENV_IN_DIRECTION calls fesetround itself. */
  if (mode != FO_PARSE_CHECK)
    add(line, "-Wno-invalid-constexpr");
  if (parser->request->directory) {
    add(line, "-working-directory");
    add(line, parser->request->directory);
  }
  return line;
}

static bool is_overridden(const GArray *overrides, const char *path) {
  for (unsigned i = 0; overrides && i < overrides->len; i++)
    if (g_str_equal(g_array_index(overrides, struct CXUnsavedFile, i).Filename, path))
      return true;
  return false;
}

/* Only GCC ties operands of different types, as in asm("" : "=x"(vector) : "0"(number)). The tie
 * makes no difference to the tree. */
static bool untie_operands(char *text) {
  bool any = false;
  for (char *at = text; (at = strstr(at, "\"0\"")); at++)
    if (at[3 + strspn(at + 3, " ")] == '(') {
      at[1] = 'X';
      any = true;
    }
  return any;
}

/* The pragma becomes one that Clang does not know. */
static bool hide_round(char *text) {
  bool any = false;
  for (char *at = text; (at = strstr(at, "STDC")); at++)
    if (g_str_has_prefix(at + 4 + strspn(at + 4, " \t"), "FENV_ROUND")) {
      *at = '_';
      any = true;
    }
  return any;
}

/* Gives text that Clang cannot take another spelling of the same length. Returns the texts that the
 * files now point to. */
static GPtrArray *respell(const FoParser *parser, GArray *files) {
  GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
  for (unsigned i = 0; i < files->len && (!parser->config.clang || parser->hides_round); i++) {
    struct CXUnsavedFile *file = &g_array_index(files, struct CXUnsavedFile, i);
    char *text = g_strndup(file->Contents, file->Length);
    bool differs = text && parser->hides_round && hide_round(text);
    if (text && !parser->config.clang) {
      differs |= fo_compiler_respell_literals(parser->request->compiler, text);
      differs |= untie_operands(text);
    }
    file->Contents = differs ? text : file->Contents;
    g_ptr_array_add(texts, text);
  }
  return texts;
}

static void add_file(GArray *files, const char *path, const char *text) {
  g_array_append_val(files, ((struct CXUnsavedFile){path, text, strlen(text)}));
}

CXTranslationUnit fo_parser_run(const FoParser *parser, FoParseMode mode, const FoDraft *draft,
                                const GArray *overrides) {
  static const unsigned OPTIONS[] = {
      [FO_PARSE_ANALYSE] = CXTranslationUnit_DetailedPreprocessingRecord,
      [FO_PARSE_PREPROCESS] = ONLY_PREPROCESSES,
      [FO_PARSE_SKIM] = ONLY_PREPROCESSES | CXTranslationUnit_DetailedPreprocessingRecord,
      [FO_PARSE_CHECK] = CXTranslationUnit_None,
      [FO_PARSE_NARROWING] = CXTranslationUnit_None,
  };
  g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(struct CXUnsavedFile));
  FO_FOR_EACH (FoDraftFile, file, fo_draft_files(draft)) {
    struct CXUnsavedFile unsaved = {file->path, g_bytes_get_data(file->text, NULL),
                                    g_bytes_get_size(file->text)};
    if (!is_overridden(overrides, file->path))
      g_array_append_val(files, unsaved);
  }
  if (overrides)
    g_array_append_vals(files, overrides->data, overrides->len);
  /* The preprocessor's text may be written out, so there the spelling stays. */
  g_autoptr(GPtrArray) texts = mode != FO_PARSE_PREPROCESS ? respell(parser, files) : NULL;
  if (only_preprocesses(mode))
    add_file(files, OPENING_PATH, OPENING);
  g_autofree char *runtime = parser->config.runtime ? fo_runtime_header() : NULL;
  if (runtime)
    add_file(files, FO_RUNTIME_PATH, runtime);
  if (parser->intrinsics)
    add_file(files, fo_intrinsics_path, parser->intrinsics);
  g_autoptr(GPtrArray) line = command_line(parser, mode);
  const FoDraftFile *main_file = fo_draft_files(draft)->pdata[0];
  CXTranslationUnit tu = NULL;
  clang_parseTranslationUnit2(parser->index, main_file->path, (const char *const *)line->pdata,
                              (int)line->len, (struct CXUnsavedFile *)files->data, files->len,
                              OPTIONS[mode] | (parser->imitates ? CXTranslationUnit_KeepGoing : 0),
                              &tu);
  return tu;
}

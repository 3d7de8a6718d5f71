/* Runs Clang with the user's flags. Each source is parsed once: the optimiser is then run on the
 * front end's bitcode. */
#include "compile.h"

#include <glib/gstdio.h>
#include <string.h>

#define OWN_CLANG FO_CLANG_BIN_DIR "/clang"
#define OWN_RESOURCES "-resource-dir=" FO_CLANG_RESOURCE_DIR
#define ASSUMED_LEVEL "-O2"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* Shows what the target and the flags do with the pragma and without it. */
static const char PROBE[] = "#ifdef __cplusplus\n"
                            "extern \"C\" {\n"
                            "#endif\n"
                            "float fo_plain(float fo_x) { return fo_x * fo_x; }\n"
                            "#pragma float_control(precise, on)\n"
                            "#pragma STDC FENV_ACCESS ON\n"
                            "float fo_strict(float fo_x) { return fo_x * fo_x; }\n"
                            "#ifdef __cplusplus\n"
                            "}\n"
                            "#endif\n";

/* These follow the user's flags. With link-time optimisation, loops would be vectorised too late to
 * be counted. */
static const char *const IR_FLAGS[] = {"-c",
                                       "-emit-llvm",
                                       "-fno-lto",
                                       "-gline-tables-only",
                                       "-gcolumn-info",
                                       "-fdebug-compilation-dir=.",
                                       "-w",
                                       "-Qunused-arguments",
                                       "-fno-color-diagnostics",
                                       "-fno-caret-diagnostics",
                                       "-fno-crash-diagnostics",
                                       NULL};

/* The line tables must name files as the rewriter does. */
static bool renames_files(const char *flag) {
  return g_str_has_prefix(flag, "-fdebug-prefix-map=") ||
         g_str_has_prefix(flag, "-ffile-prefix-map=");
}

static void read_flags(FoClang *clang, const char *const *flags, GStrvBuilder *kept) {
  const FoRequest *request = clang->request;
  const char *language = NULL;
  const char *level = "-O0";
  for (FoArgument argument; fo_argument_next(&flags, &argument);) {
    const char *flag = argument.words[0];
    if (g_str_equal(argument.name, "-O"))
      level = flag;
    if (g_str_equal(argument.name, "-x"))
      language = argument.value;
    else if (g_str_equal(flag, "-O0"))
      g_strv_builder_add(kept, ASSUMED_LEVEL);
    else if (!renames_files(flag) && !g_str_equal(flag, OWN_RESOURCES))
      fo_argument_copy(&argument, kept);
  }
  bool is_cxx_driver = request->compiler && request->compiler->is_cxx_driver;
  bool is_cxx =
      fo_command_language(request->path, language, is_cxx_driver, true) == FO_LANGUAGE_CXX;
  clang->language = is_cxx ? "c++" : "c";
  clang->level_assumed = g_str_equal(level, "-O0");
  g_free(clang->level);
  clang->level = g_strdup(clang->level_assumed ? ASSUMED_LEVEL : level);
}

/* `imitated` lends its target and headers to `program`, or is NULL if they are one compiler. */
static bool configure(FoClang *clang, const char *program, const FoCompiler *imitated,
                      GError **error) {
  const FoRequest *request = clang->request;
  g_auto(GStrv) flags =
      fo_command_parse_arguments(imitated, request->flags, request->directory, error);
  if (!flags)
    return false;
  g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
  g_autofree char *folder = g_path_get_dirname(request->path);
  /* The level comes first, for it can undo an earlier flag such as -fno-vectorize. */
  g_strv_builder_add_many(kept, ASSUMED_LEVEL, "-iquote", folder, NULL);
  if (request->runtime)
    g_strv_builder_add_many(kept, "-iquote", request->output_folder, NULL);
  read_flags(clang, (const char *const *)flags, kept);
  /* The preprocessor must take the arms that it took for the rewrite. */
  if (clang->level_assumed)
    g_strv_builder_add_many(kept, "-U__OPTIMIZE__", "-D__NO_INLINE__", NULL);
  /* Fences part a product from its sum, and Clang's way of fusing them is not GCC's anyway. */
  if (imitated && imitated->kind == FO_COMPILER_GCC)
    g_strv_builder_add(kept, "-ffp-contract=off");
  /* The operations of a fast path could hide the loss of those that it stands for. */
  g_strv_builder_add(kept, "-DFENV_FAST_PATHS=0");
  g_strv_builder_addv(kept, (const char **)IR_FLAGS);
  g_strfreev(clang->flags);
  clang->flags = g_strv_builder_end(kept);
  clang->program = program;
  return true;
}

/* The first line of Clang's output that holds an error, without the scratch folder's random name.
 */
static void set_compile_error(const FoClang *clang, const char *log, GError **error) {
  const char *start = strstr(log, "error: ");
  start = start ? start : log;
  while (start > log && start[-1] != '\n')
    start--;
  if (g_str_has_prefix(start, clang->scratch))
    start += strlen(clang->scratch) + 1;
  g_autofree char *line = g_strndup(start, strcspn(start, "\n"));
  g_set_error_literal(error, G_SPAWN_EXIT_ERROR, 1, *line ? line : "Clang failed without a word");
}

/* `words` name the input. */
static FoIr *run(FoClang *clang, const char **words, GError **error) {
  g_autofree char *bitcode = g_strdup_printf("%s/%u.bc", clang->scratch, ++clang->runs);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add_many(builder, clang->program, "-o", bitcode, NULL);
  g_strv_builder_addv(builder, (const char **)clang->flags);
  g_strv_builder_addv(builder, words);
  g_auto(GStrv) command = g_strv_builder_end(builder);
  g_autofree char *log = NULL;
  int status = 0;
  if (!g_spawn_sync(clang->directory, command, NULL,
                    G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, &log,
                    &status, error))
    return NULL;
  if (status != 0) {
    set_compile_error(clang, log, error);
    return NULL;
  }
  return fo_ir_read(bitcode, clang->directory, error);
}

static FoIr *compile_file(FoClang *clang, const char *path, GError **error) {
  const char *words[] = {"-Xclang", "-disable-llvm-passes", "-x", clang->language, path, NULL};
  return run(clang, words, error);
}

static FoIr *compile_text(FoClang *clang, const char *path, const char *text, size_t size,
                          GError **error) {
  if (!g_file_set_contents_full(path, text, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, error))
    return NULL;
  return compile_file(clang, path, error);
}

static bool is_constrained(const FoIr *ir, const char *symbol) {
  const FoIrFunction *function = g_hash_table_lookup(ir->by_symbol, symbol);
  return function && function->strictfp;
}

static bool try_program(FoClang *clang, const char *program, const FoCompiler *imitated,
                        GError **error) {
  if (!configure(clang, program, imitated, error))
    return false;
  g_autofree char *path = g_build_filename(clang->scratch, "<probe>", NULL);
  g_autoptr(FoIr) ir = compile_text(clang, path, PROBE, strlen(PROBE), error);
  if (!ir)
    return false;
  clang->always_strict = is_constrained(ir, "fo_plain");
  clang->honours_pragma = is_constrained(ir, "fo_strict");
  return true;
}

FoClang *fo_clang_new(const FoRequest *request, GError **error) {
  g_autoptr(FoClang) clang = g_new0(FoClang, 1);
  clang->request = request;
  clang->directory = g_canonicalize_filename(request->directory ? request->directory : ".", NULL);
  g_autofree char *scratch = g_dir_make_tmp("fenv-outline-XXXXXX", error);
  if (!scratch)
    return NULL;
  clang->scratch = g_canonicalize_filename(scratch, NULL);
  clang->output = g_build_filename(clang->scratch, "<output>", NULL);
  const FoCompiler *compiler = request->compiler;
  if (compiler && compiler->kind == FO_COMPILER_CLANG) {
    if (try_program(clang, compiler->program, NULL, NULL))
      return g_steal_pointer(&clang);
    clang->stands_in = true;
  }
  return try_program(clang, OWN_CLANG, compiler, error) ? g_steal_pointer(&clang) : NULL;
}

static void remove_folder(const char *folder) {
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  for (const char *name; listing && (name = g_dir_read_name(listing));) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_unlink(path);
  }
  g_rmdir(folder);
}

void fo_clang_free(FoClang *clang) {
  if (!clang)
    return;
  if (clang->scratch)
    remove_folder(clang->scratch);
  g_free(clang->directory);
  g_free(clang->scratch);
  g_free(clang->output);
  g_free(clang->level);
  g_strfreev(clang->flags);
  g_free(clang);
}

/* Text that has no file gets its name from a #line. */
static FoIr *compile_contents(FoClang *clang, GError **error) {
  g_autoptr(GString) text = g_string_new(clang->request->path);
  g_string_replace(text, "\\", "\\\\", 0);
  g_string_replace(text, "\"", "\\\"", 0);
  g_string_replace(text, "\n", "\\n", 0);
  g_string_append(g_string_prepend(text, "#line 1 \""), "\"\n");
  size_t size = 0;
  const char *bytes = g_bytes_get_data(clang->request->contents, &size);
  size_t mark = strlen(BYTE_ORDER_MARK);
  size_t skipped = size >= mark && memcmp(bytes, BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
  if (size > 0)
    g_string_append_len(text, bytes + skipped, (gssize)(size - skipped));
  g_autofree char *path = g_build_filename(clang->scratch, "<original>", NULL);
  return compile_text(clang, path, text->str, text->len, error);
}

FoIr *fo_clang_compile_original(FoClang *clang, GError **error) {
  const char *path = clang->request->path;
  if (clang->request->contents)
    return compile_contents(clang, error);
  g_autofree char *input = g_strconcat(*path == '-' || *path == '@' ? "./" : "", path, NULL);
  return compile_file(clang, input, error);
}

FoIr *fo_clang_compile_output(FoClang *clang, GBytes *text, GError **error) {
  size_t size = 0;
  const char *bytes = g_bytes_get_data(text, &size);
  return compile_text(clang, clang->output, bytes ? bytes : "", size, error);
}

/* The bitcode goes back untouched, since an older Clang could not read what our LLVM writes. */
FoIr *fo_clang_optimise(FoClang *clang, const FoIr *ir, const GPtrArray *apart, GError **error) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (unsigned i = 0; i < apart->len; i++) {
    const FoIrFunction *function = apart->pdata[i];
    g_autofree char *option = g_strdup_printf("-force-attribute=%s:noinline", function->symbol);
    if (!function->always_inline && !function->noinline)
      g_strv_builder_add_many(builder, "-mllvm", option, NULL);
  }
  g_strv_builder_add_many(builder, "-x", "ir", ir->bitcode, NULL);
  g_auto(GStrv) words = g_strv_builder_end(builder);
  return run(clang, (const char **)words, error);
}

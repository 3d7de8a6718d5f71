/* --verify: compiles both versions of a file, pairs their functions and operations, optimises both,
 * and checks. It trusts the rewriter only for where the regions lay and which hosts were freed. */
#include "comparison.h"

#include <string.h>

static void clear_comparison(FoComparison *comparison) {
  fo_ir_free(comparison->before);
  fo_ir_free(comparison->after);
  fo_ir_free(comparison->before_optimised);
  fo_ir_free(comparison->after_optimised);
  g_clear_pointer(&comparison->unseen_regions, g_ptr_array_unref);
  g_clear_pointer(&comparison->instances, g_hash_table_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FoComparison, clear_comparison)

/* The file's lines, or none if its own #line directives would make them the wrong ones. */
static GStrv read_lines(const FoRequest *request, const char *path) {
  g_autofree char *full = fo_command_path(request->directory, path);
  g_autofree char *text = NULL;
  if (request->contents && g_str_equal(path, request->path))
    text =
        g_strndup(g_bytes_get_data(request->contents, NULL), g_bytes_get_size(request->contents));
  else if (g_file_test(full, G_FILE_TEST_IS_REGULAR))
    g_file_get_contents(full, &text, NULL, NULL);
  GRegexCompileFlags flags = G_REGEX_MULTILINE | G_REGEX_RAW;
  if (!text || g_regex_match_simple("^\\h*#\\h*(line|\\d)", text, flags, 0))
    return g_new0(char *, 1);
  return g_strsplit(text, "\n", -1);
}

static void add_source_lines(const FoRequest *request, const GPtrArray *diagnostics) {
  g_auto(GStrv) lines = NULL;
  const char *path = NULL;
  unsigned count = 0;
  for (unsigned i = 0; i < diagnostics->len; i++) {
    FoDiagnostic *diagnostic = diagnostics->pdata[i];
    if (diagnostic->line > 0 && g_strcmp0(diagnostic->path, path) != 0) {
      path = diagnostic->path;
      g_strfreev(lines);
      lines = read_lines(request, path);
      count = g_strv_length(lines);
    }
    if (diagnostic->line > 0 && diagnostic->line <= count) {
      const char *line = lines[diagnostic->line - 1];
      diagnostic->source_line = g_strndup(line, strcspn(line, "\r"));
    }
  }
}

static int compare_places(const void *left, const void *right) {
  const FoDiagnostic *first = *(FoDiagnostic *const *)left;
  const FoDiagnostic *second = *(FoDiagnostic *const *)right;
  int order = g_strcmp0(first->path, second->path);
  if (order == 0)
    order = (first->line > second->line) - (first->line < second->line);
  return order ? order : (first->column > second->column) - (first->column < second->column);
}

static FoVerifyStatus judge(const FoComparison *comparison, FoVerdict *verdict) {
  fo_check_comparison(comparison, verdict->diagnostics);
  g_ptr_array_sort(verdict->diagnostics, compare_places);
  add_source_lines(comparison->clang->request, verdict->diagnostics);
  verdict->table = fo_table_new(comparison);
  for (unsigned i = 0; i < verdict->diagnostics->len; i++)
    if (((FoDiagnostic *)verdict->diagnostics->pdata[i])->severity == FO_ERROR)
      return FO_VERIFY_VIOLATED;
  return FO_VERIFY_PASSED;
}

static FoIr *optimise(FoClang *clang, const FoIr *ir, GError **error) {
  g_autoptr(GPtrArray) listed = fo_table_shared_functions(ir);
  return fo_clang_optimise(clang, ir, listed, error);
}

/* Sets `error` if the checks could not be made. */
static FoVerifyStatus verify(const FoRequest *request, const FoResult *result, GBytes *output,
                             FoVerdict *verdict, GError **error) {
  g_autoptr(FoClang) clang = fo_clang_new(request, error);
  g_auto(FoComparison)
      comparison = {.clang = clang,
                    .regions = result->outlined,
                    .for_gcc = request->compiler && request->compiler->kind == FO_COMPILER_GCC};
  if (!clang || !(comparison.before = fo_clang_compile_original(clang, error))) {
    g_prefix_error(error, "Clang cannot compile the original: ");
    return FO_VERIFY_FAILED;
  }
  if (!(comparison.after = fo_clang_compile_output(clang, output, error))) {
    g_prefix_error(error, "Clang cannot compile the output: ");
    bool is_at_fault = (*error)->domain == G_SPAWN_EXIT_ERROR && !comparison.for_gcc;
    return is_at_fault ? FO_VERIFY_VIOLATED : FO_VERIFY_FAILED;
  }
  fo_pair_functions(&comparison);
  fo_pair_operations(&comparison);
  if (!(comparison.before_optimised = optimise(clang, comparison.before, error)) ||
      !(comparison.after_optimised = optimise(clang, comparison.after, error))) {
    g_prefix_error(error, "Clang cannot optimise the IR: ");
    return FO_VERIFY_FAILED;
  }
  return judge(&comparison, verdict);
}

FoVerdict *fo_verify_output(const FoRequest *request, const FoResult *result, GBytes *output) {
  g_assert(!result->failed && !request->in_place);
  FoVerdict *verdict = g_new0(FoVerdict, 1);
  verdict->diagnostics = fo_diagnostics_new();
  const FoFile *file = result->files->pdata[0];
  if (g_bytes_equal(file->before, file->after) && g_bytes_equal(file->before, output)) {
    fo_diagnostics_add(verdict->diagnostics, FO_REMARK, "verify-skipped", request->path,
                       "the output is the same as the original, so there is nothing to verify");
    return verdict;
  }
  g_autoptr(GError) error = NULL;
  verdict->status = verify(request, result, output, verdict, &error);
  if (error)
    fo_diagnostics_add(verdict->diagnostics, FO_ERROR, "verify-skipped", request->path, "%s",
                       error->message);
  return verdict;
}

void fo_verdict_free(FoVerdict *verdict) {
  if (!verdict)
    return;
  g_ptr_array_unref(verdict->diagnostics);
  fo_table_free(verdict->table);
  g_free(verdict);
}

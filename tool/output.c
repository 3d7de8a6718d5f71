/* Carries out the run's action on each changed file, and keeps the count for the summary. */
#include "output.h"

#include "console.h"
#include "diff.h"
#include "files.h"
#include "headers.h"

#include <string.h>

/* The findings of one job that are reported at the end. */
typedef struct {
  const Job *job;
  GPtrArray *diagnostics;
} Postponed;

struct Output {
  GQueue postponed;
  const Options *options;
  FoReport *report;
  Headers *headers;
  Status status;
  unsigned files, changed, changed_headers, failed, warnings;
};

/* A file and the text that it should have. */
typedef struct {
  const char *path;       /* Resolved. */
  GBytes *before, *after; /* `before` is NULL if the file does not exist. */
} Change;

Output *output_new(const Options *options) {
  Output *output = g_new0(Output, 1);
  output->options = options;
  output->report = fo_report_new(options->format, console_wants_colour(), FO_VERSION);
  output->headers = headers_new();
  return output;
}

static void print_bytes(GBytes *bytes) {
  console_out(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

static bool edit_in_place(const Change *change, GError **error) {
  g_autofree char *name = path_for_user(change->path);
  g_autoptr(GBytes) now = file_read(name, error);
  if (now && !g_bytes_equal(now, change->before)) {
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_AGAIN,
                "'%s' changed during the run, so it is left as it is; run again", name);
    return false;
  }
  return now && file_replace(name, change->after, true, error);
}

static bool print_diff(const Change *change, GError **error) {
  g_autoptr(GBytes) diff = diff_make(change->path, change->before, change->after, error);
  if (diff)
    print_bytes(diff);
  return diff != NULL;
}

static unsigned first_different_line(GBytes *before, GBytes *after) {
  size_t old_size = 0, new_size = 0;
  const char *old = g_bytes_get_data(before, &old_size);
  const char *new = g_bytes_get_data(after, &new_size);
  unsigned line = 1;
  for (size_t i = 0; i < old_size && i < new_size && old[i] == new[i]; i++)
    line += old[i] == '\n';
  return line;
}

static void name_difference(const Options *options, const Change *change, GPtrArray *diagnostics) {
  if (options->format == FO_FORMAT_TEXT) {
    g_autofree char *name = path_for_user(change->path);
    g_autofree char *line = g_strconcat(name, "\n", NULL);
    console_out(line, strlen(line));
    return;
  }
  const char *message = options_edit_sources(options)
                            ? "a rewrite would change this file; run again "
                              "with -i in place of --check"
                        : change->before ? "this output is out of date; run again without --check"
                                         : "this output is missing; run again without --check";
  FoDiagnostic *diagnostic =
      fo_diagnostics_add(diagnostics, FO_ERROR, "out-of-date", change->path, "%s", message);
  if (change->before) {
    diagnostic->line = first_different_line(change->before, change->after);
    diagnostic->column = 1;
  }
}

/* Applies or shows a change, for -i, --diff and --check. */
static bool settle(Output *output, const Change *change, GPtrArray *diagnostics, GError **error) {
  if (output->options->action == ACTION_IN_PLACE)
    return edit_in_place(change, error);
  output->status = MAX(output->status, STATUS_FINDING);
  if (output->options->action == ACTION_DIFF)
    return print_diff(change, error);
  name_difference(output->options, change, diagnostics);
  return true;
}

static bool write_output(const Task *task, GBytes *text, GError **error) {
  const Job *job = task->job;
  const GPtrArray *inputs = task->result->dependencies;
  bool exists = g_file_test(job->output, G_FILE_TEST_IS_REGULAR);
  for (unsigned i = 0; exists && i < inputs->len; i++) {
    g_autofree char *input = fo_command_path(job->directory, inputs->pdata[i]);
    if (file_same(input, job->output)) {
      g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_EXIST,
                  "the output '%s' is also an input; use -i to rewrite in place", job->output);
      return false;
    }
  }
  if (task->workshop->options->out_dir && !file_make_parents(job->output, error))
    return false;
  return file_replace(job->output, text, false, error);
}

/* Sets `changed` if the file differs from its input or, when comparing with one, its output. */
static bool deliver(Output *output, Task *task, bool *changed, GError **error) {
  const Job *job = task->job;
  const FoFile *file = task->result->files->pdata[0];
  *changed = !g_bytes_equal(file->before, file->after);
  switch (output->options->action) {
  case ACTION_REPORT:
    return true;
  case ACTION_PRINT:
    print_bytes(file->after);
    return true;
  case ACTION_WRITE:
    return write_output(task, file->after, error);
  default:
    break;
  }
  g_autofree char *path =
      job->output ? path_resolve(NULL, job->output) : path_resolve(job->directory, file->path);
  const Change change = {path, job->output ? task->stored : file->before, file->after};
  *changed = !change.before || !g_bytes_equal(change.before, change.after);
  if (*changed && !settle(output, &change, task->diagnostics, error))
    return false;
  if (!job->output)
    headers_add(output->headers, task);
  return true;
}

/* A checkout may have given the stored header other line ends. */
static bool is_same_text(GBytes *stored, GBytes *text) {
  g_autoptr(GString) plain =
      g_string_new_len(g_bytes_get_data(stored, NULL), (gssize)g_bytes_get_size(stored));
  g_string_replace(plain, "\r\n", "\n", 0);
  return g_str_equal(plain->str, g_bytes_get_data(text, NULL));
}

/* The header comes before the sources, which may include it already. */
bool output_runtime(Output *output, GError **error) {
  const Options *options = output->options;
  g_autofree char *path = path_resolve_folder(options->runtime);
  char *text = fo_runtime_header();
  g_autoptr(GBytes) after = g_bytes_new_take(text, strlen(text));
  bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
  g_autoptr(GBytes) before = exists ? file_read(options->runtime, error) : NULL;
  const char *problem = strpbrk(path, "\"\r\n") ? "no #include can name it" : NULL;
  if (before && g_bytes_get_size(before) > 0 &&
      !fo_text_is_runtime(g_bytes_get_data(before, NULL), g_bytes_get_size(before)))
    problem = "it holds something else, which would be lost";
  g_autofree char *written = options->output ? path_resolve_folder(options->output) : NULL;
  if (g_strcmp0(written, path) == 0)
    problem = "it is also the output";
  if (problem)
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_EXIST, "cannot use '%s' for --runtime: %s",
                options->runtime, problem);
  if (problem || (exists && !before))
    return false;
  if (options->action == ACTION_REPORT || (before && is_same_text(before, after)))
    return true;
  if (options->action != ACTION_DIFF && options->action != ACTION_CHECK)
    return file_make_parents(path, error) && file_replace(options->runtime, after, false, error);
  g_autoptr(GPtrArray) diagnostics = fo_diagnostics_new();
  bool ok = settle(output, &(Change){path, before, after}, diagnostics, error);
  console_report(options->format, fo_report_add(output->report, NULL, diagnostics, NULL));
  return ok;
}

/* Each goes with its notes. */
static void postpone_findings(Output *output, Task *task) {
  Postponed *later = g_new(Postponed, 1);
  *later = (Postponed){task->job, fo_diagnostics_new()};
  gsize count = 0;
  g_autofree FoDiagnostic **all = (FoDiagnostic **)g_ptr_array_steal(task->diagnostics, &count);
  bool waits = false;
  for (gsize i = 0; i < count; i++) {
    waits = all[i]->severity == FO_NOTE ? waits : all[i]->can_wait;
    g_ptr_array_add(waits ? later->diagnostics : task->diagnostics, all[i]);
  }
  g_queue_push_tail(&output->postponed, later);
}

static void report_postponed(Output *output) {
  for (Postponed *later; (later = g_queue_pop_head(&output->postponed)); g_free(later)) {
    console_report(output->options->format,
                   fo_report_add(output->report, later->job->directory, later->diagnostics, NULL));
    g_ptr_array_unref(later->diagnostics);
  }
}

void output_add(Output *output, Task *task) {
  g_autoptr(GError) error = NULL;
  bool changed = false;
  if (task->usable && !deliver(output, task, &changed, &error))
    task_fail(task, "output", NULL, error);
  headers_drop_repeats(output->headers, task);
  output->status = MAX(output->status, task->status);
  output->files++;
  output->changed += task->usable && changed;
  output->failed += !task->usable;
  for (unsigned i = 0; i < task->diagnostics->len; i++)
    output->warnings += ((const FoDiagnostic *)task->diagnostics->pdata[i])->severity == FO_WARNING;
  if (output->options->lint && task->workshop->has_several_jobs)
    postpone_findings(output, task);
  task_report(task, output->report);
}

static void settle_headers(Output *output) {
  g_autoptr(GPtrArray) edits = headers_edits(output->headers);
  g_autoptr(GPtrArray) diagnostics = fo_diagnostics_new();
  for (unsigned i = 0; i < edits->len; i++) {
    const HeaderEdit *edit = edits->pdata[i];
    g_autoptr(GError) error = NULL;
    if (edit->dissenter)
      error = g_error_new(G_FILE_ERROR, G_FILE_ERROR_FAILED,
                          "'%s' and '%s' need different rewrites of this header, so it is left as "
                          "it is; rewrite one file at a time, or use --out-dir or --launch, which "
                          "give each its own",
                          edit->editor, edit->dissenter);
    else if (settle(output, &(Change){edit->path, edit->before, edit->after}, diagnostics, &error))
      output->changed_headers++;
    if (error) {
      g_autofree char *name = path_for_user(edit->path);
      fo_diagnostics_add(diagnostics, FO_ERROR, "output", name, "%s", error->message);
      output->status = STATUS_ERROR;
      output->failed++;
    }
  }
  console_report(output->options->format, fo_report_add(output->report, NULL, diagnostics, NULL));
}

static void append_count(GString *text, unsigned count, const char *noun) {
  g_string_append_printf(text, "%u %s%s", count, noun, count == 1 ? "" : "s");
}

static void print_summary(const Output *output) {
  Action action = output->options->action;
  bool done = action == ACTION_PRINT || action == ACTION_WRITE || action == ACTION_IN_PLACE;
  g_autoptr(GString) text = g_string_new("fenv-outline: ");
  append_count(text, output->files, "file");
  g_string_append_printf(text, ", %u", output->changed);
  if (output->changed_headers)
    append_count(g_string_append(text, " and "), output->changed_headers, "header");
  if (output->options->lint)
    g_string_append(text, done ? " fixed" : " to fix");
  else
    g_string_append(text, done ? " rewritten" : " to rewrite");
  g_string_append_printf(text, ", %u failed, ", output->failed);
  append_count(text, output->warnings, "warning");
  g_string_append_c(text, '\n');
  console_err(text->str, text->len);
}

Status output_finish(Output *output) {
  report_postponed(output);
  settle_headers(output);
  console_report(output->options->format, fo_report_finish(output->report));
  if (output->files > 1 || (output->options->database && !output->options->files->len))
    print_summary(output);
  Status status = output->status;
  fo_report_free(output->report);
  headers_free(output->headers);
  g_free(output);
  return status;
}

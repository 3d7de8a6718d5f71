/* Turns a job into a request, and the library's answers into diagnostics and a status. */
#include "task.h"

#include "answer.h"
#include "console.h"
#include "crash.h"
#include "files.h"
#include "process.h"

#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

Workshop *workshop_new(const Options *options, GError **error) {
  const Module *module = module_load(error);
  if (!module)
    return NULL;
  Workshop *workshop = g_new(Workshop, 1);
  *workshop = (Workshop){options, module, fo_compilers_new(), false};
  return workshop;
}

void workshop_free(Workshop *workshop) {
  fo_compilers_free(workshop->compilers);
  g_free(workshop);
}

void task_fail(Task *task, const char *rule, const char *path, const GError *error) {
  fo_diagnostics_add(task->diagnostics, FO_ERROR, rule, path, "%s", error->message);
  task->status = STATUS_ERROR;
  task->usable = false;
}

/* Moves `from` to the task's list. A note goes the way of the diagnostic that it adds to. */
static void take_diagnostics(Task *task, GPtrArray *from, bool remarks) {
  size_t count = 0;
  g_autofree FoDiagnostic **all = (FoDiagnostic **)g_ptr_array_steal(from, &count);
  bool shown = true;
  for (size_t i = 0; i < count; i++) {
    if (all[i]->severity != FO_NOTE)
      shown = remarks || all[i]->severity != FO_REMARK;
    g_ptr_array_add(shown ? task->diagnostics : from, all[i]);
  }
}

static bool has_warning(const GPtrArray *diagnostics) {
  for (unsigned i = 0; i < diagnostics->len; i++)
    if (((const FoDiagnostic *)diagnostics->pdata[i])->severity == FO_WARNING)
      return true;
  return false;
}

/* An output that is not there yet differs, but it cannot be verified. */
static bool read_stored(Task *task, GError **error) {
  const Options *options = task->workshop->options;
  const char *path = task->job->output;
  bool compares = options->action == ACTION_DIFF || options->action == ACTION_CHECK;
  bool wanted =
      path && (options->verify_stored || (compares && g_file_test(path, G_FILE_TEST_EXISTS)));
  return !wanted || (task->stored = file_read(path, error));
}

static bool prepare(Task *task, FoRequest *request, GError **error) {
  const Job *job = task->job;
  if (strcmp(job->path, "-") == 0) {
    request->path = "<stdin>";
    if (!(request->contents = file_read_fd(STDIN_FILENO, "standard input", error)))
      return false;
  }
  if (job->compiler) {
    request->compiler = task->compiler = fo_compilers_get(
        task->workshop->compilers, job->compiler, request->flags, job->directory, job->path, error);
    if (!task->compiler)
      return false;
  }
  return read_stored(task, error);
}

/* Only a whole translation unit can be compiled, so an edit in place is verified by a twin that
 * stands alone. So is output whose header may not be written yet. */
static FoVerdict *verify(Task *task, FoRequest request) {
  FoVerdict *verdict = NULL;
  const Module *module = task->workshop->module;
  bool needs_twin = request.in_place || (request.runtime && !task->stored);
  request.in_place = false;
  request.runtime = needs_twin ? NULL : request.runtime;
  FoResult *whole = needs_twin ? module->rewrite(&request) : task->result;
  if (whole->failed) {
    take_diagnostics(task, whole->diagnostics, false);
    task->status = STATUS_ERROR;
  } else {
    const FoFile *file = whole->files->pdata[0];
    verdict = module->verify_output(&request, whole, task->stored ? task->stored : file->after);
    task->verified = true;
    task->table = verdict->table;
    take_diagnostics(task, verdict->diagnostics, true);
    if (verdict->status != FO_VERIFY_PASSED)
      task->status = verdict->status == FO_VERIFY_VIOLATED ? STATUS_FINDING : STATUS_ERROR;
  }
  task->usable = task->status == STATUS_OK;
  if (needs_twin)
    module->result_free(whole);
  return verdict;
}

static GBytes *call_library(Task *task, const FoRequest *request, bool lint) {
  const Options *options = task->workshop->options;
  const Module *module = task->workshop->module;
  FoVerdict *verdict = NULL;
  task->result = lint ? module->lint(request) : module->rewrite(request);
  take_diagnostics(task, task->result->diagnostics, options->explain);
  task->usable = !task->result->failed;
  if (task->result->failed)
    task->status = STATUS_ERROR;
  else if (lint)
    task->status = has_warning(task->diagnostics) ? STATUS_FINDING : STATUS_OK;
  else if (options->verify)
    verdict = verify(task, *request);
  GBytes *answer = answer_pack(task);
  module->verdict_free(verdict);
  module->result_free(task->result);
  return answer;
}

G_NORETURN static void work(Task *task, const FoRequest *request, bool lint, int pipe) {
  crash_release();
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  /* Clang's heap only grows. By default it does so a page at a time, with a system call for each.
   */
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, 16 << 20);
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  task->answer = call_library(task, request, lint);
  size_t size = 0;
  const void *answer = g_bytes_get_data(task->answer, &size);
  process_end(file_write_fd(pipe, answer, size) ? EXIT_SUCCESS : EXIT_FAILURE);
}

static bool start_worker(Task *task, const FoRequest *request, bool lint, GError **error) {
  int ends[2] = {-1, -1};
  pid_t worker = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
  if (worker == 0)
    work(task, request, lint, ends[1]);
  if (worker < 0) {
    file_error(error, "start a process for", request->path);
    close(ends[0]);
  }
  close(ends[1]);
  task->answer_pipe = ends[0];
  task->worker = MAX(worker, 0);
  return worker > 0;
}

Task *task_start(const Workshop *workshop, const Job *job, bool lint) {
  crash_working_on(job->path);
  Task *task = g_new(Task, 1);
  *task = (Task){.workshop = workshop, .job = job, .diagnostics = fo_diagnostics_new()};
  const char *runtime = workshop->options->runtime;
  g_autofree char *header = runtime ? path_resolve_folder(runtime) : NULL;
  g_autofree char *place = runtime ? path_resolve_folder(job->output ? job->output : "-") : NULL;
  g_autofree char *folder = runtime ? g_path_get_dirname(place) : NULL;
  FoRequest request = {
      .runtime = header,
      .output_folder = folder,
      .path = job->path,
      .contents = job->contents ? g_bytes_ref(job->contents) : NULL,
      .directory = job->directory,
      .flags = (const char *const *)job->flags,
      .strict = workshop->options->strict,
      .force = workshop->options->force,
      .shares_headers = workshop->has_several_jobs,
      .no_calls = workshop->options->no_calls,
      .is_compiled_next = job->is_compiled_next,
      .last_resort = job->last_resort,
      .skims_first = job->skims_first,
      .is_last_act = !FO_INSTRUMENTED && !workshop->options->verify,
      .in_place = lint || options_edit_sources(workshop->options),
  };
  g_autoptr(GError) error = NULL;
  if (job->problem || !prepare(task, &request, &error) ||
      !start_worker(task, &request, lint, &error))
    task_fail(task, "input", request.path, error ? error : job->problem);
  g_bytes_unref(request.contents);
  return task;
}

static void report_crash(Task *task, int wait_status) {
  g_autofree char *cause = WIFSIGNALED(wait_status)
                               ? g_strdup(sigdescr_np(WTERMSIG(wait_status)))
                               : g_strdup_printf("exit status %d", WEXITSTATUS(wait_status));
  fo_diagnostics_add(task->diagnostics, FO_ERROR, "crash", task->job->path,
                     "fenv-outline crashed (%s); unless memory ran out, " CRASH_ADVICE, cause);
  task->status = STATUS_ERROR;
  task->crashed = true;
}

void task_finish(Task *task) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GBytes) answer = file_read_fd(task->answer_pipe, "the rewritten text", &error);
  close(task->answer_pipe);
  if (!answer)
    kill(task->worker, SIGKILL);
  int wait_status = 0;
  TEMP_FAILURE_RETRY(waitpid(task->worker, &wait_status, 0));
  task->worker = 0;
  if (!answer)
    task_fail(task, "limit", task->job->path, error);
  else if (wait_status != 0 || g_bytes_get_size(answer) == 0)
    report_crash(task, wait_status);
  else
    answer_unpack(task, g_steal_pointer(&answer));
}

Task *task_run(const Workshop *workshop, const Job *job, bool lint) {
  Task *task = task_start(workshop, job, lint);
  if (task->worker)
    task_finish(task);
  return task;
}

void task_free(Task *task) {
  if (task->answer)
    answer_free(task);
  g_ptr_array_unref(task->diagnostics);
  g_bytes_unref(task->stored);
  g_free(task);
}

void task_report(const Task *task, FoReport *report) {
  console_report(task->workshop->options->format,
                 fo_report_add(report, task->job->directory, task->diagnostics, task->table));
}

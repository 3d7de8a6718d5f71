/* --launch. A source that mentions a pragma, itself or in its nearest headers, is rewritten and
 * then compiled. Any other is compiled as it is, and only if a further header then turns out to
 * mention a pragma is it parsed. So libclang is never loaded for most files. */
#include "launch/launch.h"

#include "console.h"
#include "crash.h"
#include "files.h"
#include "launch/copy.h"
#include "launch/forced.h"
#include "launch/fragment.h"
#include "launch/plain.h"
#include "launch/scan.h"

#include <unistd.h>

typedef struct {
  const Options *options;
  const Line *line;
  Line for_copies;    /* The same, but without forced headers that were moved into the source. */
  Plain *plain;       /* NULL until the sources have been compiled as they are. */
  Workshop *workshop; /* NULL until something is parsed; so is `report`. */
  FoReport *report;
  GPtrArray *jobs;
  Scan scan;
  Task **tasks; /* By source. NULL for one that is compiled as it is. */
} Launch;

static int show(const Run *run) {
  console_out(g_bytes_get_data(run->out, NULL), g_bytes_get_size(run->out));
  console_err(g_bytes_get_data(run->err, NULL), g_bytes_get_size(run->err));
  return run->status;
}

static Task *run_job(const Launch *launch, const Job *job, const Source *source, bool lint) {
  if (launch->line->input)
    lseek(STDIN_FILENO, 0, SEEK_SET);
  Task *task = task_run(launch->workshop, job, lint);
  if (job->contents)
    forced_correct_lines(job->contents, source, task->diagnostics);
  return task;
}

static Task *run_task(Launch *launch, const Source *source, bool lint, GError **error) {
  if (!launch->workshop) {
    if (!(launch->workshop = workshop_new(launch->options, error)))
      return NULL;
    launch->report = fo_report_new(launch->options->format, console_wants_colour(), FO_VERSION);
  }
  Job *job = g_new0(Job, 1);
  job->path = g_strdup(source->path);
  job->compiler = g_strdup(launch->line->compiler);
  if (!lint)
    job->contents = forced_move_into_source(launch->line, source, launch->options->strict,
                                            &launch->for_copies.arguments);
  job->flags = line_flags(&launch->for_copies, source);
  job_apply_options(job, launch->options, NULL);
  job->is_compiled_next = !launch->options->verify;
  job->skims_first = !lint && launch->scan.is_doubtful;
  g_ptr_array_add(launch->jobs, job);
  return run_job(launch, job, source, lint);
}

/* Findings do not fail the build. A file that does not parse is left to the compiler. */
static bool lint(Launch *launch, GError **error) {
  for (unsigned i = 0; i < launch->line->sources->len; i++) {
    g_autoptr(Task) task = run_task(launch, LINE_SOURCE(launch->line, i), true, error);
    if (!task)
      return false;
    if (!task->usable && !task->crashed) {
      g_ptr_array_set_size(task->diagnostics, 0);
      fo_diagnostics_add(task->diagnostics, FO_WARNING, "compile-error", task->job->path,
                         "not linted, because libclang cannot parse it");
    }
    task_report(task, launch->report);
    if (task->crashed) {
      line_remove_outputs(launch->line);
      return false;
    }
  }
  return true;
}

/* Compiles the sources as they are. If they may have regions, the output does not stay. */
static bool try_plain(Launch *launch, bool suspect, GError **error) {
  if (launch->plain)
    return true;
  interrupts_hold();
  Plain *plain = launch->plain = plain_compile(launch->line, error);
  if (plain && (suspect || interrupts_pending()))
    plain_withdraw(plain, launch->line);
  interrupts_release();
  return plain != NULL;
}

/* For a command with one source, this compiles it. */
static bool check_headers(Launch *launch, const Source *source, bool *suspect, GError **error) {
  const Line *line = launch->line;
  interrupts_hold();
  bool ok = line->sources->len > 1 || try_plain(launch, false, error);
  const Depfile *listed =
      launch->plain && launch->plain->complete ? launch->plain->dependencies : NULL;
  g_autoptr(Depfile) asked = ok && !listed ? scan_list_dependencies(line, source) : NULL;
  if (listed || asked)
    *suspect = scan_dependencies(listed ? listed : asked, &launch->scan);
  else
    *suspect = !launch->plain || launch->plain->run->status == 0;
  if (launch->plain && *suspect)
    plain_withdraw(launch->plain, line);
  interrupts_release();
  return ok;
}

static bool rewrite_source(Launch *launch, unsigned index, GError **error) {
  const Source *source = LINE_SOURCE(launch->line, index);
  bool suspect = scan_source(launch->line, source, &launch->scan);
  if (!suspect && !check_headers(launch, source, &suspect, error))
    return false;
  if (!suspect)
    return true;
  g_autoptr(Task) task = run_task(launch, source, false, error);
  if (!task)
    return false;
  /* libclang cannot parse all that GCC can, which is no matter if the file has no region. */
  if (!task->usable && !task->verified && !task->crashed && !launch->options->strict &&
      !scan_preprocessed(launch->line, source))
    return true;
  const FoFile *file = task->usable ? task->result->files->pdata[0] : NULL;
  if (file && g_bytes_equal(file->before, file->after))
    task_report(task, launch->report);
  else
    launch->tasks[index] = g_steal_pointer(&task);
  return true;
}

/* A complaint about the pragmas does not count, as the rewrite hides or replaces them. */
static bool is_wrong_as_written(const Launch *launch) {
  const Run *run = launch->plain->run;
  return run->status != 0 &&
         !g_regex_match_simple("-Werror(=|,-W)unknown-pragmas", g_bytes_get_data(run->err, NULL),
                               G_REGEX_RAW, 0);
}

/* If the source is simply wrong, the compiler says so best. Otherwise the build must stop, because
 * an object made from the source as it is could be silently wrong. */
static int refuse(Launch *launch, const Task *task, GError **error) {
  line_remove_outputs(launch->line);
  if (task->crashed) {
    task_report(task, launch->report);
    return task->status;
  }
  if (!try_plain(launch, true, error))
    return STATUS_ERROR;
  if (is_wrong_as_written(launch) && !task->verified)
    return show(launch->plain->run);
  fo_diagnostics_add(task->diagnostics, FO_ERROR, "compile-error", task->job->path,
                     "it has floating-point pragmas but could not be rewritten, so it is not "
                     "compiled; mend the above, or build this file without fenv-outline");
  task_report(task, launch->report);
  return task->status;
}

static bool restore_names(const Launch *launch, Run *run, GError **error) {
  const Line *line = launch->line;
  const GPtrArray *extra = launch->options->extra_deps;
  for (unsigned i = 0; i < line->sources->len; i++) {
    const Source *source = LINE_SOURCE(line, i);
    if (source->copy && !copy_move_module(source, error))
      return false;
    if (source->copy ? !depfile_restore(line, source, launch->tasks[i]->result->dependencies, extra,
                                        run, error)
                     : !plain_extend_depfile(line, source, extra, error))
      return false;
  }
  return fragment_restore(line, error);
}

static Run *compile_copies(Launch *launch, GError **error) {
  const Line *line = &launch->for_copies;
  g_autoptr(GStrvBuilder) first = g_strv_builder_new();
  g_autoptr(GStrvBuilder) last = g_strv_builder_new();
  for (unsigned i = 0; i < line->sources->len; i++)
    if (launch->tasks[i] &&
        !copy_write(line, LINE_SOURCE(line, i), launch->tasks[i], first, last, error))
      return NULL;
  g_auto(GStrv) before = g_strv_builder_end(first);
  for (unsigned i = 0; i < line->sources->len && launch->options->no_implicit_float; i++)
    if (launch->tasks[i] &&
        !copy_forbid_implicit_float(line, LINE_SOURCE(line, i), launch->tasks[i],
                                    (const char *const *)before, last, error))
      return NULL;
  g_auto(GStrv) after = g_strv_builder_end(last);
  g_autoptr(Run) run =
      line_compile(line, (const char *const *)before, (const char *const *)after, false, error);
  /* Also after a failure: a depfile that names a removed copy would stop Make. */
  return run && restore_names(launch, run, error) ? g_steal_pointer(&run) : NULL;
}

static bool finish_copies(const Launch *launch, GError **error) {
  const Line *line = launch->line;
  bool ok = true;
  for (unsigned i = 0; i < line->sources->len; i++)
    ok &=
        copy_finish(line, LINE_SOURCE(line, i), launch->options->keep_rewritten, ok ? error : NULL);
  return ok;
}

static Run *try_copies(Launch *launch, GError **error) {
  interrupts_hold();
  g_autoptr(Run) run = compile_copies(launch, error);
  bool ok = finish_copies(launch, run ? error : NULL);
  interrupts_release();
  return ok ? g_steal_pointer(&run) : NULL;
}

static int conclude(Launch *launch, const Run *run) {
  for (unsigned i = 0; i < launch->line->sources->len; i++)
    if (launch->tasks[i])
      task_report(launch->tasks[i], launch->report);
  return show(run);
}

/* Returns a task that has failed, or NULL. */
static const Task *rewrite_again(Launch *launch, bool last_resort) {
  for (unsigned i = 0; i < launch->line->sources->len; i++) {
    if (!launch->tasks[i])
      continue;
    Job *job = (Job *)launch->tasks[i]->job;
    job->is_compiled_next = false;
    job->last_resort = last_resort;
    task_free(launch->tasks[i]);
    launch->tasks[i] = run_job(launch, job, LINE_SOURCE(launch->line, i), false);
    if (!launch->tasks[i]->usable)
      return launch->tasks[i];
  }
  return NULL;
}

/* Some code needs the optimiser, as to find the constant for an operand of `asm`. */
static int refuse_unoptimised(Launch *launch, const Run *run) {
  show(run);
  for (unsigned i = 0; i < launch->line->sources->len; i++) {
    const Task *task = launch->tasks[i];
    if (!task)
      continue;
    g_ptr_array_set_size(task->diagnostics, 0);
    fo_diagnostics_add(task->diagnostics, FO_ERROR, "unoptimised", task->job->path,
                       "the compiler accepts the source as it is, but neither as rewritten nor "
                       "with the optimiser off; move the strict code to a file of its own");
    task_report(task, launch->report);
  }
  return STATUS_ERROR;
}

/* What compiles without the launcher must compile with it. So if the copies do not, they are made
 * again: first with the library's own checks, and then with only the optimiser turned off. */
static int compile_rewritten(Launch *launch, GError **error) {
  g_autoptr(Run) first = try_copies(launch, error);
  if (!first)
    return STATUS_ERROR;
  if (first->status == 0 || first->status > 128)
    return conclude(launch, first);
  if (!try_plain(launch, true, error))
    return STATUS_ERROR;
  if (is_wrong_as_written(launch))
    return show(launch->plain->run);
  for (int round = 0; round < 2; round++) {
    const Task *failed = rewrite_again(launch, round == 1);
    if (failed) {
      show(first);
      return refuse(launch, failed, error);
    }
    g_autoptr(Run) run = try_copies(launch, error);
    if (!run || run->status == 0)
      return run ? conclude(launch, run) : STATUS_ERROR;
  }
  return refuse_unoptimised(launch, first);
}

static int compile_as_written(Launch *launch, GError **error) {
  const Line *line = launch->line;
  if (!finish_copies(launch, error) || !try_plain(launch, false, error) ||
      !plain_accept(launch->plain, line, launch->options->extra_deps, error))
    return STATUS_ERROR;
  return show(launch->plain->run);
}

static int compile(Launch *launch, GError **error) {
  if (launch->options->lint && !lint(launch, error))
    return STATUS_ERROR;
  bool changed = false;
  for (unsigned i = 0; i < launch->line->sources->len; i++) {
    if (!rewrite_source(launch, i, error))
      return STATUS_ERROR;
    if (launch->tasks[i] && !launch->tasks[i]->usable)
      return refuse(launch, launch->tasks[i], error);
    changed |= launch->tasks[i] != NULL;
  }
  return changed ? compile_rewritten(launch, error) : compile_as_written(launch, error);
}

static void launch_clear(Launch *launch) {
  if (launch->report)
    console_report(launch->options->format, fo_report_finish(launch->report));
  for (unsigned i = 0; i < launch->line->sources->len; i++)
    g_clear_pointer(&launch->tasks[i], task_free);
  g_free(launch->tasks);
  if (launch->for_copies.arguments != launch->line->arguments)
    g_free(launch->for_copies.arguments);
  g_ptr_array_unref(launch->jobs);
  g_hash_table_unref(launch->scan.clean);
  g_clear_pointer(&launch->report, fo_report_free);
  g_clear_pointer(&launch->workshop, workshop_free);
  g_clear_pointer(&launch->plain, plain_free);
}

int launch_run(const Options *options) {
  g_autoptr(GError) error = NULL;
  g_autoptr(Line) line = line_read(options);
  if (!line) {
    execvp(options->command[0], (char *const *)options->command);
    file_error(&error, "run", options->command[0]);
    return console_error("input", error);
  }
  Launch launch = {
      .options = options,
      .line = line,
      .for_copies = *line,
      .jobs = g_ptr_array_new_with_free_func((GDestroyNotify)job_free),
      .scan.strict = options->strict,
      .scan.clean = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
      .tasks = g_new0(Task *, line->sources->len),
  };
  crash_working_on(LINE_SOURCE(line, 0)->path);
  for (unsigned i = 0; i < line->sources->len; i++) {
    g_autofree char *output = line_output_file(line, LINE_SOURCE(line, i));
    if (output)
      crash_removes(output);
  }
  int status = compile(&launch, &error);
  crash_working_on(NULL);
  launch_clear(&launch);
  return error ? (int)console_error("input", error) : status;
}

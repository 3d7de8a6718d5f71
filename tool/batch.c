/* Runs the jobs in several workers at once, and hands them to the output in order. The workers run
 * only a bounded way ahead of the output, so memory does not grow with the number of files. */
#include "batch.h"

#include "console.h"
#include "crash.h"
#include "output.h"

#include <poll.h>

enum { JOBS_AHEAD_PER_WORKER = 16 };

typedef struct {
  Workshop *workshop;
  const GPtrArray *jobs;
  Task **tasks; /* By job. */
  unsigned delivered, started, running;
} Pool;

static void start_tasks(Pool *pool) {
  const Options *options = pool->workshop->options;
  unsigned limit = MIN(pool->jobs->len, pool->delivered + (options->jobs * JOBS_AHEAD_PER_WORKER));
  for (; pool->started < limit && pool->running < options->jobs; pool->started++) {
    Task *task = task_start(pool->workshop, pool->jobs->pdata[pool->started], options->lint);
    pool->tasks[pool->started] = task;
    pool->running += task->worker != 0;
  }
}

/* Waits until at least one worker has ended. */
static void finish_tasks(Pool *pool) {
  g_autofree struct pollfd *pipes = g_new(struct pollfd, pool->running);
  g_autofree Task **running = g_new(Task *, pool->running);
  unsigned count = 0;
  for (unsigned i = pool->delivered; i < pool->started; i++)
    if (pool->tasks[i]->worker) {
      running[count] = pool->tasks[i];
      pipes[count++] = (struct pollfd){.fd = pool->tasks[i]->answer_pipe, .events = POLLIN};
    }
  poll(pipes, count, -1);
  for (unsigned i = 0; i < count; i++)
    if (pipes[i].revents) {
      task_finish(running[i]);
      pool->running--;
    }
}

static void run_jobs(Workshop *workshop, const GPtrArray *jobs, Output *output) {
  workshop->has_several_jobs = jobs->len > 1;
  g_autofree Task **tasks = g_new0(Task *, jobs->len);
  for (Pool pool = {.workshop = workshop, .jobs = jobs, .tasks = tasks}; pool.delivered < jobs->len;
       pool.delivered++) {
    const Job *job = jobs->pdata[pool.delivered];
    if (jobs->len > 1)
      console_progress(pool.delivered + 1, jobs->len, job->path);
    for (start_tasks(&pool); tasks[pool.delivered]->worker; start_tasks(&pool))
      finish_tasks(&pool);
    g_autoptr(Task) task = tasks[pool.delivered];
    crash_working_on(job->path);
    output_add(output, task);
  }
}

Status batch_run(const Options *options) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GPtrArray) jobs = jobs_list(options, &error);
  g_autoptr(Workshop) workshop = jobs && jobs->len > 0 ? workshop_new(options, &error) : NULL;
  if (error)
    return console_error(error->domain == G_OPTION_ERROR ? "usage" : "input", error);
  Output *output = output_new(options);
  if ((!options->runtime || output_runtime(output, &error)) && workshop)
    run_jobs(workshop, jobs, output);
  Status status = output_finish(output);
  crash_working_on(NULL);
  return error ? console_error("output", error) : status;
}

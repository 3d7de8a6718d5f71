/* Runs the jobs on a pool of threads, and hands them to the output in order. The pool runs only a
 * bounded way ahead of the output, so memory does not grow with the number of files. */
#include "batch.h"

#include "console.h"
#include "output.h"

enum { JOBS_AHEAD_PER_THREAD = 16 };

typedef struct {
  const Job *job;
  Task *task; /* NULL until it is done. */
} Slot;

typedef struct {
  const Workshop *workshop;
  GMutex lock; /* Guards the slots. */
  GCond done;
} Pool;

static void work(void *data, void *shared) {
  Slot *slot = data;
  Pool *pool = shared;
  g_mutex_lock(&pool->lock);
  const Job *job = slot->job;
  g_mutex_unlock(&pool->lock);
  Task *task = task_run(pool->workshop, job, pool->workshop->options->lint);
  g_mutex_lock(&pool->lock);
  slot->task = task;
  g_cond_signal(&pool->done);
  g_mutex_unlock(&pool->lock);
}

static Task *wait_for(Pool *pool, const Slot *slot) {
  g_mutex_lock(&pool->lock);
  while (!slot->task)
    g_cond_wait(&pool->done, &pool->lock);
  Task *task = slot->task;
  g_mutex_unlock(&pool->lock);
  return task;
}

static void run_jobs(const Workshop *workshop, const GPtrArray *jobs, Output *output) {
  unsigned threads = MIN(workshop->options->jobs, jobs->len);
  g_autofree Slot *slots = g_new0(Slot, jobs->len);
  Pool pool = {.workshop = workshop};
  g_mutex_init(&pool.lock);
  g_cond_init(&pool.done);
  GThreadPool *workers = g_thread_pool_new(work, &pool, (int)threads, TRUE, NULL);
  for (unsigned next = 0, started = 0; next < jobs->len; next++) {
    for (; started < MIN(jobs->len, next + threads * JOBS_AHEAD_PER_THREAD); started++) {
      slots[started].job = jobs->pdata[started];
      g_thread_pool_push(workers, &slots[started], NULL);
    }
    if (jobs->len > 1)
      console_progress(next + 1, jobs->len, slots[next].job->path);
    g_autoptr(Task) task = wait_for(&pool, &slots[next]);
    output_add(output, task);
  }
  g_thread_pool_free(workers, FALSE, TRUE);
  g_cond_clear(&pool.done);
  g_mutex_clear(&pool.lock);
}

Status batch_run(const Options *options) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GPtrArray) jobs = jobs_list(options, &error);
  g_autoptr(Workshop) workshop = jobs ? workshop_new(options, &error) : NULL;
  if (!workshop)
    return console_error(error->domain == G_OPTION_ERROR ? "usage" : "input", error);
  Output *output = output_new(options);
  run_jobs(workshop, jobs, output);
  return output_finish(output);
}

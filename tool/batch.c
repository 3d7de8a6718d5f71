/* Runs the jobs on a pool of threads, and hands them to the output in order. The pool runs only a
 * bounded way ahead of the output, so memory does not grow with the number of files. */
#include "batch.h"

#include "console.h"
#include "output.h"

#include <pthread.h>

enum { JOBS_AHEAD_PER_THREAD = 16 };

/* These are POSIX's threads and locks because ThreadSanitizer cannot see GLib's. */
typedef struct {
  const Workshop *workshop;
  const GPtrArray *jobs;
  pthread_mutex_t lock; /* Guards what follows. */
  pthread_cond_t task_done, room_made;
  Task **tasks; /* By job. NULL until it is done. */
  unsigned started, limit;
} Pool;

static void *work(void *shared) {
  Pool *pool = shared;
  pthread_mutex_lock(&pool->lock);
  while (pool->started < pool->jobs->len) {
    if (pool->started >= pool->limit) {
      pthread_cond_wait(&pool->room_made, &pool->lock);
      continue;
    }
    unsigned index = pool->started++;
    pthread_mutex_unlock(&pool->lock);
    Task *task = task_run(pool->workshop, pool->jobs->pdata[index], pool->workshop->options->lint);
    pthread_mutex_lock(&pool->lock);
    pool->tasks[index] = task;
    pthread_cond_signal(&pool->task_done);
  }
  pthread_mutex_unlock(&pool->lock);
  return NULL;
}

static Task *take(Pool *pool, unsigned index) {
  pthread_mutex_lock(&pool->lock);
  while (!pool->tasks[index])
    pthread_cond_wait(&pool->task_done, &pool->lock);
  Task *task = pool->tasks[index];
  pool->limit++;
  pthread_cond_broadcast(&pool->room_made);
  pthread_mutex_unlock(&pool->lock);
  return task;
}

static void run_jobs(const Workshop *workshop, const GPtrArray *jobs, Output *output) {
  unsigned wanted = MIN(workshop->options->jobs, jobs->len);
  g_autofree pthread_t *threads = g_new(pthread_t, wanted);
  g_autofree Task **tasks = g_new0(Task *, jobs->len);
  Pool pool = {.workshop = workshop,
               .jobs = jobs,
               .lock = PTHREAD_MUTEX_INITIALIZER,
               .task_done = PTHREAD_COND_INITIALIZER,
               .room_made = PTHREAD_COND_INITIALIZER,
               .tasks = tasks,
               .limit = wanted * JOBS_AHEAD_PER_THREAD};
  unsigned running = 0;
  while (wanted > 1 && running < wanted &&
         pthread_create(&threads[running], NULL, work, &pool) == 0)
    running++;
  for (unsigned i = 0; i < jobs->len; i++) {
    const Job *job = jobs->pdata[i];
    if (jobs->len > 1)
      console_progress(i + 1, jobs->len, job->path);
    g_autoptr(Task) task =
        running ? take(&pool, i) : task_run(workshop, job, workshop->options->lint);
    output_add(output, task);
  }
  while (running)
    pthread_join(threads[--running], NULL);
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

/* Does one job in the library. That runs in a process of its own, the worker, so that a crash or a
 * lack of memory there fails one file and spoils nothing else. */
#ifndef FO_TOOL_TASK_H
#define FO_TOOL_TASK_H

#include "jobs.h"
#include "module.h"

#include <sys/types.h>

/* What the tasks of a run share. */
typedef struct {
  const Options *options;
  const Module *module;
  FoCompilers *compilers;
  bool has_several_jobs;
} Workshop;

/* Returns NULL, with the cause, if the module cannot be loaded. */
Workshop *workshop_new(const Options *options, GError **error);
void workshop_free(Workshop *workshop);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workshop, workshop_free)

typedef struct {
  const Workshop *workshop;
  const Job *job;
  const FoCompiler *compiler; /* NULL if none is named. */
  Status status;
  bool usable;            /* The result has files, and --verify has nothing against them. */
  GPtrArray *diagnostics; /* Those to show. */
  FoResult *result;       /* NULL if the library was not reached. */
  bool verified;          /* --verify has given its verdict. */
  FoTable *table;         /* What it found; may be NULL. */
  bool crashed;
  pid_t worker;    /* 0 once the task is done. */
  int answer_pipe; /* Readable once the worker is about to end. */
  GBytes *answer;
  GBytes *stored; /* The output to compare with. NULL if there is none. */
} Task;

/* Starts to rewrite the job's file or, with `lint`, to lint it. If the task then has a worker,
 * task_finish waits for its answer. task_run does both. */
Task *task_start(const Workshop *workshop, const Job *job, bool lint);
void task_finish(Task *task);
Task *task_run(const Workshop *workshop, const Job *job, bool lint);
void task_free(Task *task);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Task, task_free)

/* Records an error about `path`, which may be NULL. */
void task_fail(Task *task, const char *rule, const char *path, const GError *error);

/* Prints the task's diagnostics and table as a piece of `report`. */
void task_report(const Task *task, FoReport *report);

#endif

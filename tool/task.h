/* Does one job in the library. It prints and writes nothing, so it may run on any thread. */
#ifndef FO_TOOL_TASK_H
#define FO_TOOL_TASK_H

#include "jobs.h"
#include "module.h"

/* What the tasks of a run share. */
typedef struct {
  const Options *options;
  const Module *module;
  FoCompilers *compilers;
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
  FoVerdict *verdict;     /* NULL without --verify. */
  GBytes *stored;         /* The output to compare with. NULL if there is none. */
} Task;

/* Rewrites the job's file or, with `lint`, lints it. */
Task *task_run(const Workshop *workshop, const Job *job, bool lint);
void task_free(Task *task);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Task, task_free)

/* Records an error about `path`, which may be NULL. */
void task_fail(Task *task, const char *rule, const char *path, const GError *error);

/* Prints the task's diagnostics and table as a piece of `report`. */
void task_report(const Task *task, FoReport *report);

#endif

/* The list of files to work on, from the command line or from a compilation database. */
#ifndef FO_TOOL_JOBS_H
#define FO_TOOL_JOBS_H

#include "fenv-outline/command.h"
#include "options.h"

typedef struct {
  char *path;       /* As the compiler is given it. "-" is standard input. */
  GBytes *contents; /* Stands for the file, or NULL. */
  char *directory;  /* NULL: the current one. */
  char *compiler;   /* NULL: none is named. */
  GStrv flags;
  char *output;                                    /* Where its output is stored, or NULL. */
  GError *problem;                                 /* Why it cannot be done, or NULL. */
  bool is_compiled_next, last_resort, skims_first; /* As in FoRequest. */
} Job;

void job_free(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)

/* Adds the user's --compiler and --extra-arg to a job, and then `more`. */
void job_apply_options(Job *job, const Options *options, const char *const *more);

/* Job, in order. Returns NULL, with the cause, if no list can be made. */
GPtrArray *jobs_list(const Options *options, GError **error);

/* A job for each C and C++ file in the compile_commands.json at `path`, by its first entry. */
GPtrArray *database_read(const char *path, GError **error);

#endif

/* The command line, read and checked. */
#ifndef FO_TOOL_OPTIONS_H
#define FO_TOOL_OPTIONS_H

#include "fenv-outline/report.h"
#include "fenv-outline/rewrite.h"

/* Exit statuses, in order of gravity. */
typedef enum { STATUS_OK, STATUS_FINDING, STATUS_ERROR } Status;

/* What becomes of the rewritten text. */
typedef enum {
  ACTION_PRINT,
  ACTION_WRITE,    /* -o or --out-dir */
  ACTION_IN_PLACE, /* -i */
  ACTION_DIFF,
  ACTION_CHECK,
  ACTION_REPORT, /* Nothing: only the report is wanted. */
  ACTION_LAUNCH,
  ACTION_HELP,
  ACTION_VERSION,
} Action;

/* Strings belong to argv. */
typedef struct {
  Action action;
  const char *output, *out_dir, *database, *compiler, *runtime;
  bool force, no_calls, no_implicit_float, keep_rewritten;
  bool explain, verify, verify_stored, lint;
  FoStrictness strict;
  FoFormat format;
  unsigned jobs;
  GPtrArray *files, *extra_args, *extra_deps;
  const char *const *command; /* The words after "--" or "--launch". Never NULL. */
} Options;

/* Returns NULL, with the cause, if the command line is wrong. */
Options *options_parse(int argc, char **argv, GError **error);
void options_free(Options *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Options, options_free)

/* True if the text is to stand in for the source files themselves, and so has no #line. */
bool options_edit_sources(const Options *options);

extern const char options_help[];

#endif

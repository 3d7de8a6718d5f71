/* The compile of the sources as they are, which is all that most files need. */
#ifndef FO_TOOL_LAUNCH_PLAIN_H
#define FO_TOOL_LAUNCH_PLAIN_H

#include "launch/depfile.h"

typedef struct {
  Run *run;
  Depfile *dependencies; /* With system headers. NULL unless one source compiled without error. */
  bool complete;         /* They include every header. */
  GBytes *withdrawn;     /* The output, while it is off the disk. */
  unsigned mode;         /* Its permissions. */
} Plain;

/* Compiles, but shows nothing yet. Returns NULL, with the cause, if the compiler cannot be run. */
Plain *plain_compile(const Line *line, GError **error);
void plain_free(Plain *plain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plain, plain_free)

/* Takes the output off the disk, so that no build mistakes it for the real one if we are stopped.
 */
void plain_withdraw(Plain *plain, const Line *line);

/* Makes this the real compile: puts the output back, and finishes the depfiles. */
bool plain_accept(Plain *plain, const Line *line, const GPtrArray *extra_deps, GError **error);

/* Adds `extra_deps` to the depfile of a source that was not rewritten. */
bool plain_extend_depfile(const Line *line, const Source *source, const GPtrArray *extra_deps,
                          GError **error);

#endif

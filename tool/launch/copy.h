/* Rewritten copies of sources, and the flags that make the compiler treat them as the originals. */
#ifndef FO_TOOL_LAUNCH_COPY_H
#define FO_TOOL_LAUNCH_COPY_H

#include "launch/line.h"
#include "task.h"

/* A path for temporary files of this command, to which a suffix may be added. */
char *copy_scratch_path(const Line *line, const Source *source);

/* Writes the task's text, sets the source's `copy`, and adds flags for line_compile. */
bool copy_write(const Line *line, Source *source, const Task *task, GStrvBuilder *before,
                GStrvBuilder *after, GError **error);

/* Removes the source's copy or, with `keep`, leaves it beside the output in place of any old one.
 */
bool copy_finish(const Line *line, Source *source, bool keep, GError **error);

/* Adds flags that give the functions outlined in the copy LLVM's noimplicitfloat attribute.
 * `before` holds the flags from copy_write. */
bool copy_forbid_implicit_float(const Line *line, const Source *source, const Task *task,
                                const char *const *before, GStrvBuilder *after, GError **error);

/* With -fmodule-output and no -o, Clang writes the compiled module beside its input. This moves one
 * from beside the copy to beside the original. */
bool copy_move_module(const Source *source, GError **error);

#endif

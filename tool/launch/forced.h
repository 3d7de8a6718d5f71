/* Headers that reach the compiler by another way than the source's text: -include, and precompiled
 * headers. */
#ifndef FO_TOOL_LAUNCH_FORCED_H
#define FO_TOOL_LAUNCH_FORCED_H

#include "launch/line.h"

/* The name of a header that GCC may load in precompiled form for `source`, or NULL. */
char *forced_find_gch(const Line *line, const Source *source);

/* A rewrite can replace a header only at an #include line. So if the forced headers hold pragmas,
 * or --strict may give them some, this returns the source's text with such lines before it, and
 * sets `arguments` to the line's own words without the flags for those headers; free only the
 * array. Otherwise it returns NULL. */
GBytes *forced_move_into_source(const Line *line, const Source *source, bool is_strict,
                                char ***arguments);

/* Gives diagnostics about such a text the lines of the source itself. */
void forced_correct_lines(GBytes *text, const Source *source, GPtrArray *diagnostics);

#endif

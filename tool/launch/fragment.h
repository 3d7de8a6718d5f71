/* The entries for a compilation database that Clang's -MJ writes. */
#ifndef FO_TOOL_LAUNCH_FRAGMENT_H
#define FO_TOOL_LAUNCH_FRAGMENT_H

#include "launch/line.h"

/* Makes them name the sources in place of their copies, if there are any. */
bool fragment_restore(const Line *line, GError **error);

#endif

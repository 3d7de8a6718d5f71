#ifndef FO_TOOL_LAUNCH_LAUNCH_H
#define FO_TOOL_LAUNCH_LAUNCH_H

#include "options.h"

/* Runs the compiler command in the options on rewritten sources, and returns the exit status. */
int launch_run(const Options *options);

#endif

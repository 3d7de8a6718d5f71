#ifndef FO_TOOL_BATCH_H
#define FO_TOOL_BATCH_H

#include "options.h"

/* Works through the files that the options name. */
Status batch_run(const Options *options);

#endif

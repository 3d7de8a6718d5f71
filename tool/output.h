/* Prints, writes or compares what the tasks made, and reports on them. */
#ifndef FO_TOOL_OUTPUT_H
#define FO_TOOL_OUTPUT_H

#include "task.h"

typedef struct Output Output;

Output *output_new(const Options *options);

/* Writes or compares the header of --runtime. */
bool output_runtime(Output *output, GError **error);

/* Takes the tasks in order. */
void output_add(Output *output, Task *task);

/* Settles the headers, ends the report, frees `output` and returns the run's status. */
Status output_finish(Output *output);

#endif

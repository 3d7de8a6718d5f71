/* What a worker learns from the library, and how that crosses to the main process. */
#ifndef FO_TOOL_ANSWER_H
#define FO_TOOL_ANSWER_H

#include "task.h"

/* The task's status, diagnostics, result and table. */
GBytes *answer_pack(Task *task);

/* Fills the task in, and takes `packed`, to which the result's strings then point. */
void answer_unpack(Task *task, GBytes *packed);

/* Frees what answer_unpack made. */
void answer_free(Task *task);

#endif

/* Edits to headers, which wait until every file that includes them has been parsed. */
#ifndef FO_TOOL_HEADERS_H
#define FO_TOOL_HEADERS_H

#include "task.h"

typedef struct {
  char *path; /* Resolved. */
  GBytes *before, *after;
  char *editor;    /* The first source whose rewrite edits it. */
  char *dissenter; /* A source whose rewrite needs another text, or NULL. */
} HeaderEdit;

typedef struct Headers Headers;

Headers *headers_new(void);
void headers_free(Headers *headers);

/* Records what a task that edits sources would do to headers. */
void headers_add(Headers *headers, const Task *task);

/* Removes the task's diagnostics on headers that an earlier task has given already. */
void headers_drop_repeats(Headers *headers, Task *task);

/* HeaderEdit, in the order first seen, less the files that were edited as sources. The edits stay
 * with `headers`. */
GPtrArray *headers_edits(const Headers *headers);

#endif

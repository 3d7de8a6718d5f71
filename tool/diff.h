#ifndef FO_TOOL_DIFF_H
#define FO_TOOL_DIFF_H

#include <glib.h>

/* A unified diff that `git apply` and `patch -p1` accept, for the file at a resolved path. `before`
 * is NULL if the file does not exist yet. */
GBytes *diff_make(const char *resolved, GBytes *before, GBytes *after, GError **error);

#endif

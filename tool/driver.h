/* Finds the compiler in a command that may start with wrappers, such as "ccache distcc gcc". */
#ifndef FO_TOOL_DRIVER_H
#define FO_TOOL_DRIVER_H

#include <stddef.h>

/* The compiler's index in `words`, which is NULL-terminated and not empty. `named` is the compiler
 * that the user named, or NULL. */
size_t driver_find(const char *const *words, const char *named);

#endif

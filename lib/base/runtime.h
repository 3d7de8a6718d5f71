/* The support code that output relies on. */
#ifndef FO_BASE_RUNTIME_H
#define FO_BASE_RUNTIME_H

#include "base/base.h"
#include "fenv-outline/command.h"

/* Stands for the header of --runtime in text that is parsed, since that may not be written yet. */
#define FO_RUNTIME_PATH FO_GCC_HEADERS "/runtime.h"

/* A part is one paragraph of a header in runtime/. It has a guard of its own, since a header and
 * its user may both have it. Each follows those whose types and functions it uses. */
GStrv fo_runtime_parts(void);

/* Whether a part opens with `#ifndef` of this name. */
bool fo_runtime_is_guard(const char *name, size_t length);

#endif

/* What the user is told, and what is cleared away, when the tool itself fails. */
#ifndef FO_TOOL_CRASH_H
#define FO_TOOL_CRASH_H

#include <stdbool.h>

/* Follows the cause in the message about a crash. */
#define CRASH_ADVICE                                                                               \
  "please report this, with the file, the command and the output of 'fenv-outline --version'"

/* From now on, a crash of this process gives a message and exit status 2. */
void crash_catch(void);

/* Restores the default, for a process whose end another one reports. */
void crash_release(void);

/* Names the file that the message is to name. `path` must last until the next call. */
void crash_working_on(const char *path);

/* A crash removes the file or empty folder at `path`. crash_keep takes the last one back. */
void crash_removes(const char *path);
void crash_keep(void);

#endif

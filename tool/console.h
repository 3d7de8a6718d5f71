/* Everything that the program prints. */
#ifndef FO_TOOL_CONSOLE_H
#define FO_TOOL_CONSOLE_H

#include "options.h"

/* True if diagnostics should be in colour. */
bool console_wants_colour(void);

/* Prints an error that belongs to no report. Returns STATUS_ERROR. */
Status console_error(const char *rule, const GError *error);

void console_out(const void *text, size_t size);
void console_err(const void *text, size_t size);

/* Prints and frees a piece of a report, on the stream that its format belongs on. */
void console_report(FoFormat format, char *piece);

/* On a terminal, shows a line that the next output replaces. */
void console_progress(unsigned done, unsigned total, const char *name);

/* `status`, or an error if standard output could not be written. */
int console_finish(int status);

#endif

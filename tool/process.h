/* Child processes and signals. */
#ifndef FO_TOOL_PROCESS_H
#define FO_TOOL_PROCESS_H

#include <glib.h>
#include <stdbool.h>

/* A program that has ended. */
typedef struct {
  int status;        /* As a shell gives it: 128 plus the number of a fatal signal. */
  GBytes *out, *err; /* What it printed. */
} Run;

/* Runs a program to its end with `fds` open in it, and keeps what it prints. Returns NULL, with the
 * cause, if it cannot be started. */
Run *process_run(const char *const *argv, const int *fds, size_t fd_count, GError **error);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

/* Ends the running child, if there is one, and waits for that. Safe in a signal handler. */
void process_stop_child(void);

/* Between these, a signal that would end the program goes to the running child, and takes effect
 * only after the outermost release. That leaves time to remove temporary files. */
void interrupts_hold(void);
void interrupts_release(void);
bool interrupts_pending(void);

/* Ends this process without the cost of LLVM's destructors, unless a sanitizer or gcov has to
 * report. */
G_NORETURN void process_end(int status);

#endif

/* Handles a crash of the main process. The library runs in workers, whose crashes task.c reports.
 * The handler may find the heap broken, so it only reads what was prepared for it. */
#include "crash.h"

#include "files.h"
#include "options.h"
#include "process.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* GLib raises SIGTRAP when it runs out of memory. */
static const int crash_signals[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};
static const char *current_file = "fenv-outline";
static GSList *doomed;

static void say(const char *text) {
  file_write_fd(STDERR_FILENO, text, strlen(text));
}

static void on_crash(int number) {
  process_stop_child();
  for (const GSList *path = doomed; path; path = path->next)
    if (unlink(path->data) != 0)
      rmdir(path->data);
  say(current_file);
  say(": error: fenv-outline crashed (");
  say(sigdescr_np(number));
  say("); " CRASH_ADVICE " [crash]\n");
  _exit(STATUS_ERROR);
}

static void set_handler(void (*handler)(int)) {
  const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_ONSTACK};
  for (size_t i = 0; i < G_N_ELEMENTS(crash_signals); i++)
    sigaction(crash_signals[i], &action, NULL);
}

void crash_catch(void) {
  static char stack[1 << 16]; /* The ordinary one may have overflowed. */
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  set_handler(on_crash);
}

void crash_release(void) {
  set_handler(SIG_DFL);
}

void crash_working_on(const char *path) {
  current_file = path ? path : "fenv-outline";
}

void crash_removes(const char *path) {
  doomed = g_slist_prepend(doomed, g_strdup(path));
}

void crash_keep(void) {
  GSList *newest = doomed;
  doomed = newest->next;
  g_free(newest->data);
  g_slist_free_1(newest);
}

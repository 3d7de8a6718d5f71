/* Runs child processes, and defers fatal signals. */
#include "process.h"

#include "files.h"

#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const int fatal_signals[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};
static struct sigaction old_actions[G_N_ELEMENTS(fatal_signals)];
static unsigned holds;
static atomic_int pending_signal, running_child;

static void on_signal(int number) {
  pending_signal = number;
  pid_t child = running_child;
  if (child)
    kill(child, number);
}

void interrupts_hold(void) {
  if (holds++)
    return;
  const struct sigaction defer = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
  for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++) {
    sigaction(fatal_signals[i], NULL, &old_actions[i]);
    if (old_actions[i].sa_handler != SIG_IGN)
      sigaction(fatal_signals[i], &defer, NULL);
  }
}

void interrupts_release(void) {
  if (--holds)
    return;
  for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++)
    sigaction(fatal_signals[i], &old_actions[i], NULL);
  if (pending_signal)
    raise(pending_signal);
}

bool interrupts_pending(void) {
  return pending_signal != 0;
}

void process_stop_child(void) {
  pid_t child = running_child;
  if (child && kill(child, SIGTERM) == 0)
    waitpid(child, NULL, 0);
}

static int wait_for(pid_t child) {
  running_child = child;
  if (pending_signal)
    kill(child, pending_signal);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  running_child = 0;
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

static GBytes *take_output(int fd, GError **error) {
  lseek(fd, 0, SEEK_SET);
  GBytes *text = file_read_fd(fd, "the program's output", error && !*error ? error : NULL);
  close(fd);
  return text;
}

/* posix_spawn does not copy our address space, and leaves a jobserver's descriptors open. */
Run *process_run(const char *const *argv, const int *fds, size_t fd_count, GError **error) {
  int out = file_in_memory(NULL), err = file_in_memory(NULL);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);
  for (size_t i = 0; i < fd_count; i++)
    posix_spawn_file_actions_adddup2(&actions, fds[i], fds[i]);
  pid_t child = 0;
  int failure = posix_spawnp(&child, argv[0], &actions, NULL, (char *const *)argv, environ);
  posix_spawn_file_actions_destroy(&actions);
  g_autoptr(Run) run = g_new0(Run, 1);
  if (failure) {
    errno = failure;
    file_error(error, "run", argv[0]);
  } else {
    run->status = wait_for(child);
  }
  run->out = take_output(out, error);
  run->err = take_output(err, error);
  return !failure && run->out && run->err ? g_steal_pointer(&run) : NULL;
}

void process_end(int status) {
  if (FO_INSTRUMENTED)
    exit(status);
  _exit(status);
}

void run_free(Run *run) {
  g_bytes_unref(run->out);
  g_bytes_unref(run->err);
  g_free(run);
}

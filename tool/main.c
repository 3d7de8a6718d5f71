/* The program's entry: reads the options, and starts a batch of files or the launcher. */
#include "batch.h"
#include "console.h"
#include "crash.h"
#include "launch/launch.h"
#include "process.h"

#include <signal.h>
#include <string.h>

static int print(const char *text) {
  console_out(text, strlen(text));
  return STATUS_OK;
}

static int run(const Options *options) {
  switch (options->action) {
  case ACTION_HELP:
    return print(options_help);
  case ACTION_VERSION:
    return print("fenv-outline " FO_VERSION " (libclang " FO_CLANG_VERSION ")\n");
  case ACTION_LAUNCH:
    return launch_run(options);
  default:
    return batch_run(options);
  }
}

static int read_and_run(int argc, char **argv) {
  g_autoptr(GError) error = NULL;
  g_autoptr(Options) options = options_parse(argc, argv, &error);
  return options ? console_finish(run(options)) : (int)console_error("usage", error);
}

int main(int argc, char **argv) {
  crash_catch();
  signal(SIGCHLD, SIG_DFL); /* If it were ignored, no child's status could be read. */
  process_end(read_and_run(argc, argv));
}

/* Prints without buffering, so that the two streams keep their order. */
#include "console.h"

#include "files.h"

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const char erase_line[] = "\r\033[K";
static bool progress_shown;
static GError *out_error;

static bool is_terminal(void) {
  const char *terminal = g_getenv("TERM");
  return isatty(STDERR_FILENO) && g_strcmp0(terminal, "dumb") != 0;
}

bool console_wants_colour(void) {
  const char *no_colour = g_getenv("NO_COLOR");
  return (!no_colour || !*no_colour) && is_terminal();
}

static void erase_progress(void) {
  if (progress_shown)
    file_write_fd(STDERR_FILENO, erase_line, strlen(erase_line));
  progress_shown = false;
}

void console_out(const void *text, size_t size) {
  if (size == 0 || out_error)
    return;
  erase_progress();
  if (!file_write_fd(STDOUT_FILENO, text, size))
    file_error(&out_error, "write", "standard output");
}

void console_err(const void *text, size_t size) {
  if (size == 0)
    return;
  erase_progress();
  file_write_fd(STDERR_FILENO, text, size);
}

Status console_error(const char *rule, const GError *error) {
  const FoDiagnostic diagnostic = {.severity = FO_ERROR, .rule = rule, .message = error->message};
  console_report(FO_FORMAT_TEXT, fo_diagnostic_to_text(&diagnostic, console_wants_colour()));
  return STATUS_ERROR;
}

void console_report(FoFormat format, char *piece) {
  (format == FO_FORMAT_TEXT ? console_err : console_out)(piece, strlen(piece));
  g_free(piece);
}

void console_progress(unsigned done, unsigned total, const char *name) {
  if (!is_terminal())
    return;
  struct winsize window = {0};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  g_autofree char *valid = g_utf8_make_valid(name, -1);
  g_autofree char *line = g_strdup_printf("[%u/%u] %s", done, total, valid);
  for (char *at = line; *at; at++)
    if (g_ascii_iscntrl(*at))
      *at = '?';
  /* A line that wrapped could not be erased. */
  long width = MIN(g_utf8_strlen(line, -1), window.ws_col ? window.ws_col - 1 : 79);
  console_err(line, (size_t)(g_utf8_offset_to_pointer(line, width) - line));
  progress_shown = true;
}

int console_finish(int status) {
  erase_progress();
  return out_error ? (int)console_error("output", out_error) : status;
}

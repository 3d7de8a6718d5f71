/* Makes diffs with diff(1), and names the files in them as Git does. */
#include "diff.h"

#include "files.h"
#include "process.h"

#include <string.h>
#include <unistd.h>

/* From the current directory if the file is below it, else from the top of its Git checkout. */
static char *name_in_diff(const char *resolved) {
  g_autofree char *name = path_for_user(resolved);
  if (!g_path_is_absolute(name))
    return g_steal_pointer(&name);
  for (char *slash; (slash = strrchr(name, '/'));) {
    *slash = '\0';
    g_autofree char *marker = g_strconcat(name, "/.git", NULL);
    if (g_file_test(marker, G_FILE_TEST_EXISTS))
      return g_strdup(resolved + strlen(name) + 1);
  }
  return g_strdup(resolved + 1);
}

static char *label(const char *side, const char *name) {
  g_autofree char *escaped = g_strescape(name, NULL);
  if (strcmp(escaped, name) != 0)
    return g_strdup_printf("\"%s/%s\"", side, escaped);
  /* A tab shows where a name with spaces ends. */
  return g_strdup_printf("%s/%s%s", side, name, strchr(name, ' ') ? "\t" : "");
}

GBytes *diff_make(const char *resolved, GBytes *before, GBytes *after, GError **error) {
  g_autofree char *name = name_in_diff(resolved);
  g_autofree char *old_label = before ? label("a", name) : g_strdup("/dev/null");
  g_autofree char *new_label = label("b", name);
  const int fds[] = {file_in_memory(before), file_in_memory(after)};
  g_autofree char *old_file = g_strdup_printf("/dev/fd/%d", fds[0]);
  g_autofree char *new_file = g_strdup_printf("/dev/fd/%d", fds[1]);
  const char *const argv[] = {"diff",    "-au",    "--label", old_label, "--label",
                              new_label, old_file, new_file,  NULL};
  g_autoptr(Run) run = process_run(argv, fds, G_N_ELEMENTS(fds), error);
  close(fds[0]);
  close(fds[1]);
  if (run && run->status > 1) {
    const char *said = g_bytes_get_data(run->err, NULL);
    g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "diff failed: %.*s",
                (int)strcspn(said, "\n"), said);
    return NULL;
  }
  return run ? g_bytes_ref(run->out) : NULL;
}

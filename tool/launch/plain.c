/* Compiles first and asks questions later: the compiler lists the headers that it read at almost no
 * cost, whereas preprocessing beforehand would add a third to the time. */
#include "launch/plain.h"

#include "crash.h"
#include "files.h"
#include "launch/copy.h"
#include "launch/forced.h"

#include <sys/stat.h>
#include <unistd.h>

static bool lists(const Depfile *depfile, const char *header) {
  g_autofree char *name = g_path_get_basename(header);
  for (unsigned i = 0; i < depfile->paths->len; i++)
    if (g_str_has_suffix(depfile->paths->pdata[i], name))
      return true;
  return false;
}

static void compile_and_list(Plain *plain, const Line *line, GError **error) {
  const Source *source = LINE_SOURCE(line, 0);
  bool own =
      line->depfile_kind == DEPFILE_NONE && !line->depfile && !source_is_preprocessed(source);
  g_autofree char *scratch = own ? copy_scratch_path(line, source) : NULL;
  g_autofree char *temporary = own ? g_strconcat(scratch, ".d", NULL) : NULL;
  /* GCC lists what went into a precompiled header only if asked, and only if it recorded that. */
  g_autofree char *precompiled = forced_find_gch(line, source);
  const char *const flags[] = {"-fpch-deps", own ? "-MD" : NULL, "-MF", temporary, NULL};
  if (own)
    crash_removes(temporary);
  plain->run = line_compile(line, NULL, precompiled ? flags : flags + 1, true, error);
  g_autofree char *users = line_depfile(line, source);
  if (plain->run && plain->run->status == 0 && (own || users))
    plain->dependencies = depfile_read(own ? temporary : users);
  plain->complete =
      plain->dependencies && (!precompiled || lists(plain->dependencies, precompiled));
  if (own)
    unlink(temporary);
}

Plain *plain_compile(const Line *line, GError **error) {
  g_autoptr(Plain) plain = g_new0(Plain, 1);
  /* Such a list is not ours to read and change; the headers are then asked for on the side. */
  bool is_out_of_reach = line->shared_depfile || g_strcmp0(line->depfile, "-") == 0 ||
                         (line->depfile && g_str_has_prefix(line->depfile, "/dev/"));
  if (line->sources->len == 1 && !is_out_of_reach)
    compile_and_list(plain, line, error);
  else
    plain->run = line_compile(line, NULL, NULL, false, error);
  return plain->run ? g_steal_pointer(&plain) : NULL;
}

void plain_free(Plain *plain) {
  g_clear_pointer(&plain->run, run_free);
  g_clear_pointer(&plain->dependencies, depfile_free);
  g_bytes_unref(plain->withdrawn);
  g_free(plain);
}

void plain_withdraw(Plain *plain, const Line *line) {
  g_autofree char *output = line_output_file(line, LINE_SOURCE(line, 0));
  struct stat file;
  if (line->sources->len == 1 && output && stat(output, &file) == 0) {
    plain->withdrawn = file_read(output, NULL);
    plain->mode = file.st_mode & 0777;
  }
  line_remove_outputs(line);
}

bool plain_extend_depfile(const Line *line, const Source *source, const GPtrArray *extra_deps,
                          GError **error) {
  g_autofree char *path =
      extra_deps->len && !line->shared_depfile ? line_depfile(line, source) : NULL;
  g_autoptr(Depfile) depfile = path ? depfile_read(path) : NULL;
  return !depfile || depfile_write(depfile, line, extra_deps, path, error);
}

bool plain_accept(Plain *plain, const Line *line, const GPtrArray *extra_deps, GError **error) {
  const Source *first = LINE_SOURCE(line, 0);
  if (plain->run->status != 0)
    return true;
  if (plain->withdrawn) {
    g_autofree char *output = line_output(line, first);
    if (!file_replace(output, plain->withdrawn, false, error))
      return false;
    chmod(output, plain->mode);
  }
  if (plain->dependencies && line->depfile_kind == DEPFILE_USER_HEADERS) {
    g_autofree char *path = line_depfile(line, first);
    depfile_drop_system_headers(plain->dependencies, line, first);
    return depfile_write(plain->dependencies, line, extra_deps, path, error);
  }
  for (unsigned i = 0; i < line->sources->len; i++)
    if (!plain_extend_depfile(line, LINE_SOURCE(line, i), extra_deps, error))
      return false;
  return true;
}

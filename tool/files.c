/* Reads files, and writes them so that no interrupt or full disk leaves half of one.
 * g_file_set_contents will not do: it replaces symbolic links and resets the mode. */
#include "files.h"

#include "crash.h"
#include "fenv-outline/command.h"
#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_READ_MIB = 512, MAX_LINKS = 40 };

bool file_error(GError **error, const char *verb, const char *path) {
  int code = errno;
  g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(code), "cannot %s '%s': %s", verb, path,
              g_strerror(code));
  return false;
}

GBytes *file_read_fd(int fd, const char *name, GError **error) {
  g_autoptr(GString) text = g_string_new(NULL);
  char block[1 << 16];
  for (ssize_t size; (size = TEMP_FAILURE_RETRY(read(fd, block, sizeof block))) != 0;) {
    if (size < 0) {
      file_error(error, "read", name);
      return NULL;
    }
    if (text->len >> 20 >= MAX_READ_MIB) {
      g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOMEM,
                  "cannot read '%s': it is larger than %d MiB", name, MAX_READ_MIB);
      return NULL;
    }
    g_string_append_len(text, block, size);
  }
  return g_string_free_to_bytes(g_steal_pointer(&text));
}

GBytes *file_read(const char *path, GError **error) {
  int fd = open(path, O_RDONLY | O_CLOEXEC);
  if (fd < 0) {
    file_error(error, "read", path);
    return NULL;
  }
  GBytes *contents = file_read_fd(fd, path, error);
  close(fd);
  return contents;
}

bool file_write_fd(int fd, const void *data, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t written = TEMP_FAILURE_RETRY(write(fd, (const char *)data + done, size - done));
    if (written < 0)
      return false;
    done += (size_t)written;
  }
  return true;
}

static bool write_and_close(int fd, GBytes *contents, bool durable) {
  bool ok = file_write_fd(fd, g_bytes_get_data(contents, NULL), g_bytes_get_size(contents)) &&
            (!durable || fsync(fd) == 0);
  return close(fd) == 0 && ok;
}

/* Where a chain of links ends, even if nothing is there yet. */
static char *follow_links(const char *path) {
  char *current = g_strdup(path);
  for (int i = 0; i < MAX_LINKS; i++) {
    g_autofree char *target = g_file_read_link(current, NULL);
    if (!target)
      break;
    g_autofree char *folder = g_path_get_dirname(current);
    g_free(current);
    current = fo_command_path(folder, target);
  }
  return current;
}

static void copy_permissions(int fd, const struct stat *old) {
  /* Only root may give a file away, but its group may still be ours to set. */
  bool owned = fchown(fd, old->st_uid, old->st_gid) == 0 || fchown(fd, (uid_t)-1, old->st_gid) == 0;
  fchmod(fd, old->st_mode & (owned ? 07777 : 0777));
}

static bool write_beside(const char *path, const struct stat *old, GBytes *contents, bool durable,
                         GError **error) {
  g_autofree char *target = follow_links(path);
  g_autofree char *folder = g_path_get_dirname(target);
  g_autofree char *temporary = g_build_filename(folder, ".fenv-outline-XXXXXX", NULL);
  int fd = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, old ? 0600 : 0666);
  if (fd < 0)
    return file_error(error, "write", path);
  crash_removes(temporary);
  if (old)
    copy_permissions(fd, old);
  bool ok = write_and_close(fd, contents, durable) && rename(temporary, target) == 0;
  if (!ok) {
    file_error(error, "write", path);
    unlink(temporary);
  }
  crash_keep();
  return ok;
}

bool file_replace(const char *path, GBytes *contents, bool durable, GError **error) {
  struct stat old;
  bool exists = stat(path, &old) == 0;
  if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
    return file_error(error, "write", path);
  if (exists && (!S_ISREG(old.st_mode) || g_str_has_prefix(path, "/dev/std") ||
                 g_str_has_prefix(path, "/dev/fd/"))) {
    int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    return (fd >= 0 && write_and_close(fd, contents, false)) || file_error(error, "write", path);
  }
  interrupts_hold();
  /* A limit on file size then fails the write, as a full disk does. */
  void (*on_too_large)(int) = signal(SIGXFSZ, SIG_IGN);
  bool ok = write_beside(path, exists ? &old : NULL, contents, durable, error);
  signal(SIGXFSZ, on_too_large);
  interrupts_release();
  return ok;
}

bool file_make_parents(const char *path, GError **error) {
  g_autofree char *folder = g_path_get_dirname(path);
  return g_mkdir_with_parents(folder, 0777) == 0 || file_error(error, "create", folder);
}

int file_in_memory(GBytes *contents) {
  int fd = memfd_create("fenv-outline", MFD_CLOEXEC);
  if (fd < 0 || (contents &&
                 !file_write_fd(fd, g_bytes_get_data(contents, NULL), g_bytes_get_size(contents))))
    g_error("cannot make a file in memory: %s", g_strerror(errno));
  lseek(fd, 0, SEEK_SET);
  return fd;
}

bool file_same(const char *a, const char *b) {
  struct stat first, second;
  return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

char *path_resolve(const char *directory, const char *path) {
  g_autofree char *joined = fo_command_path(directory, path);
  char *real = realpath(joined, NULL);
  return real ? real : g_canonicalize_filename(joined, NULL);
}

char *path_resolve_folder(const char *path) {
  g_autofree char *parent = g_path_get_dirname(path);
  g_autofree char *name = g_path_get_basename(path);
  g_autofree char *folder = g_file_test(parent, G_FILE_TEST_EXISTS) ? path_resolve(NULL, parent)
                                                                    : path_resolve_folder(parent);
  return g_canonicalize_filename(name, folder);
}

const char *path_below(const char *folder, const char *path) {
  if (!g_str_has_prefix(path, folder))
    return NULL;
  const char *rest = path + strlen(folder);
  if (g_str_has_suffix(folder, "/"))
    return rest;
  return *rest == '/' ? rest + 1 : NULL;
}

char *path_for_user(const char *resolved) {
  g_autofree char *here = path_resolve(NULL, ".");
  const char *below = path_below(here, resolved);
  return g_strdup(below ? below : resolved);
}

char *path_with_suffix(const char *path, const char *suffix) {
  const char *dot = strrchr(path, '.');
  size_t stem = dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path);
  return g_strdup_printf("%.*s%s", (int)stem, path, suffix);
}

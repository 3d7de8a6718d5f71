/* Files and paths. */
#ifndef FO_TOOL_FILES_H
#define FO_TOOL_FILES_H

#include <glib.h>
#include <stdbool.h>

/* Sets `error` to "cannot VERB 'PATH': " and the text of errno. Returns false. */
bool file_error(GError **error, const char *verb, const char *path);

/* The bytes are followed by a NUL that is not counted. `name` is for errors. */
GBytes *file_read(const char *path, GError **error);
GBytes *file_read_fd(int fd, const char *name, GError **error);

/* False, with errno set, unless everything was written. */
bool file_write_fd(int fd, const void *data, size_t size);

/* Gives `path` new contents, all at once or not at all. It follows symbolic links and keeps the
 * mode and the owner. With `durable`, it waits for the disk. */
bool file_replace(const char *path, GBytes *contents, bool durable, GError **error);

/* Creates the folders above `path`. */
bool file_make_parents(const char *path, GError **error);

/* A nameless file that holds `contents` (NULL: nothing), open at its start. */
int file_in_memory(GBytes *contents);

bool file_same(const char *a, const char *b);

/* `path`, seen from `directory` (NULL: the current one), made absolute and free of symbolic links.
 * The file need not exist. */
char *path_resolve(const char *directory, const char *path);

/* Likewise from the current directory, but its last name stays even if that is a link. Folders that
 * do not exist yet are taken to be plain ones. */
char *path_resolve_folder(const char *path);

/* The part of `path` below `folder`, or NULL if it is not there. */
const char *path_below(const char *folder, const char *path);

/* A resolved path as the user would type it: relative if it is below the current directory. */
char *path_for_user(const char *resolved);

/* `path` with `suffix` in place of its own. */
char *path_with_suffix(const char *path, const char *suffix);

#endif

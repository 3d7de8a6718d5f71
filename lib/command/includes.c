/* Follows #include lines through the user's folders, with no regard for #if or macros. */
#include "fenv-outline/command.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Of paths that are tried. */
enum { MAX_GUESSES = 3000 };

typedef struct {
  const char *directory;
  GPtrArray *folders, *queue; /* The queue holds paths at which a file exists. */
  GHashTable *names;
  unsigned guesses;
} Guess;

/* This runs for every header of every compile, so it makes the fewest calls. */
bool fo_file_read_into(const char *path, GString *buffer) {
  int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (fd < 0)
    return false;
  struct stat file;
  bool whole = fstat(fd, &file) == 0 && !S_ISFIFO(file.st_mode) && file.st_size < INT_MAX;
  if (whole) {
    g_string_set_size(buffer, (size_t)file.st_size);
    whole = read(fd, buffer->str, buffer->len) == file.st_size;
  }
  close(fd);
  return whole;
}

static bool try_path(Guess *guess, const char *folder, const char *name) {
  g_autofree char *path = fo_command_path(strcmp(folder, ".") ? folder : NULL, name);
  g_autofree char *full = fo_command_path(guess->directory, path);
  if (guess->guesses++ >= MAX_GUESSES || access(full, F_OK) != 0)
    return false;
  g_ptr_array_add(guess->queue, g_steal_pointer(&path));
  return true;
}

static bool starts_line(const char *text, const char *at) {
  while (at > text && (at[-1] == ' ' || at[-1] == '\t'))
    at--;
  return at == text || !g_ascii_isgraph(at[-1]);
}

static void queue_includes(Guess *guess, const char *path, const char *text) {
  g_autofree char *home = g_path_get_dirname(path);
  for (const char *at = text; guess->guesses < MAX_GUESSES && (at = strchr(at, '#'));) {
    bool is_directive = starts_line(text, at);
    at += 1 + strspn(at + 1, " \t");
    if (!is_directive || !g_str_has_prefix(at, "include"))
      continue;
    at += strlen("include") + strspn(at + strlen("include"), " \t");
    if (*at != '"' && *at != '<')
      continue;
    char *name = g_strndup(at + 1, strcspn(at + 1, "\">\n"));
    bool found =
        !g_hash_table_add(guess->names, name) || (*at == '"' && try_path(guess, home, name));
    for (unsigned i = 0; !found && i < guess->folders->len; i++)
      found = try_path(guess, guess->folders->pdata[i], name);
    /* Of the installed headers, only those of a C++ library are likely to have regions. */
    if (!found && g_str_has_suffix(name, ".hpp") && !try_path(guess, "/usr/local/include", name))
      try_path(guess, "/usr/include", name);
  }
}

static GPtrArray *include_folders(const char *const *flags) {
  static const char *const names[] = {"-I", "-iquote", "-isystem", "-idirafter", NULL};
  GPtrArray *folders = g_ptr_array_new();
  for (FoArgument argument; fo_argument_next(&flags, &argument);)
    if (g_strv_contains(names, argument.name))
      g_ptr_array_add(folders, (char *)argument.value);
  return folders;
}

bool fo_command_guess_headers(const FoCompile *compile, GString *text, FoHeaderVisitor visit,
                              void *data) {
  g_autoptr(GPtrArray) folders = include_folders(compile->flags);
  g_autoptr(GPtrArray) queue = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Guess guess = {compile->directory, folders, queue, names, 0};
  queue_includes(&guess, compile->path, text->str);
  for (unsigned i = 0; i < queue->len; i++) {
    g_autofree char *full = fo_command_path(compile->directory, queue->pdata[i]);
    if (!fo_file_read_into(full, text))
      continue;
    if (visit(queue->pdata[i], text, data))
      return true;
    queue_includes(&guess, queue->pdata[i], text->str);
  }
  return false;
}

/* Asks a compiler about a source file, without making code of it. */
#include "fenv-outline/command.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

GStrv fo_command_environment(void) {
  GStrv environment = g_environ_unsetenv(g_get_environ(), "DEPENDENCIES_OUTPUT");
  return g_environ_unsetenv(environment, "SUNPRO_DEPENDENCIES");
}

/* Returns the value of the last -x. */
static const char *add_flags(GStrvBuilder *to, const char *const *flags) {
  const char *x = NULL;
  for (FoArgument argument; fo_argument_next(&flags, &argument);) {
    if (fo_argument_bears_on_source(&argument))
      fo_argument_copy(&argument, to);
    if (strcmp(argument.name, "-x") == 0)
      x = argument.value;
  }
  return x;
}

/* Text that stands for the file is read from a descriptor, which is returned. */
static int add_contents(GStrvBuilder *to, const FoCompile *compile, const char *x) {
  size_t size = 0;
  const void *text = g_bytes_get_data(compile->contents, &size);
  int fd = memfd_create("source", 0);
  if (fd >= 0 && write(fd, text, size) != (ssize_t)size)
    close(g_steal_fd(&fd));
  g_autofree char *path = g_strdup_printf("/dev/fd/%d", fd);
  g_autofree char *folder = g_path_get_dirname(compile->path);
  bool is_cxx = fo_command_language(compile->path, x, fo_command_is_cxx_driver(compile->program),
                                    true) == FO_LANGUAGE_CXX;
  g_strv_builder_add_many(to, "-iquote", folder, "-x", is_cxx ? "c++" : "c", path, NULL);
  return fd;
}

char *fo_command_ask(const FoCompile *compile, const char *const *question) {
  g_auto(GStrv) flags = fo_command_expand(compile->flags, compile->directory, NULL);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add_many(builder, compile->program, "-w", NULL);
  const char *x = add_flags(builder, (const char *const *)flags);
  g_strv_builder_addv(builder, (const char **)question);
  /* Of a preprocessed file, GCC's -E would print nothing. */
  const char *language = fo_command_unpreprocessed(compile->path, x);
  g_strv_builder_add_many(builder, language ? "-x" : NULL, language, NULL);
  int fd = compile->contents ? add_contents(builder, compile, x) : -1;
  if (!compile->contents)
    g_strv_builder_add(builder, compile->path);
  g_auto(GStrv) command = g_strv_builder_end(builder);
  g_auto(GStrv) environment = fo_command_environment();
  g_autofree char *answer = NULL;
  int status = -1;
  g_spawn_sync(compile->directory, command, environment,
               G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL | G_SPAWN_LEAVE_DESCRIPTORS_OPEN,
               NULL, NULL, &answer, NULL, &status, NULL);
  if (fd >= 0)
    close(fd);
  return status == 0 ? g_steal_pointer(&answer) : NULL;
}

bool fo_command_is_valid(const FoCompile *compile) {
  g_autofree char *said = fo_command_ask(compile, (const char *const[]){"-fsyntax-only", NULL});
  return said != NULL;
}

static FoPragmaKinds pragmas_in(const char *text) {
  FoPragmaKinds kinds = 0;
  for (const char *at = text; at && (at = strstr(at, "#pragma")); at++) {
    size_t length = strcspn(at, "\n");
    if (fo_text_may_hold_pragma(at, length))
      kinds |= memmem(at, length, "FENV_ROUND", 10) ? FO_HAS_ROUND_PRAGMA : FO_HAS_OTHER_PRAGMA;
  }
  return kinds;
}

FoPragmaKinds fo_command_find_pragmas(const FoCompile *compile) {
  g_autofree char *plain = fo_command_ask(compile, (const char *const[]){"-E", NULL});
  if (!plain)
    return FO_HAS_ROUND_PRAGMA | FO_HAS_OTHER_PRAGMA;
  /* A pragma under #ifdef __clang__ counts for GCC too. Headers may object to the pretence. */
  g_autofree char *as_clang =
      fo_command_ask(compile, (const char *const[]){"-E", "-D__clang__=1", NULL});
  return pragmas_in(plain) | (as_clang ? pragmas_in(as_clang) : FO_HAS_OTHER_PRAGMA);
}

/* Tells a compiler from the wrappers before it: by its name, or else by its position. */
#include "driver.h"

#include "fenv-outline/command.h"

#include <string.h>

/* True for gcc, clang++-22, arm-none-eabi-gcc and the like. */
static bool has_compiler_name(const char *word) {
  static const char *const names[] = {"cc", "c++", "gcc", "g++", "clang", "clang++", NULL};
  g_autofree char *name = g_path_get_basename(word);
  g_auto(GStrv) parts = g_strsplit(name, "-", -1);
  for (char **part = parts; *part; part++)
    if (g_strv_contains(names, *part) && (!part[1] || g_ascii_isdigit(part[1][0])))
      return !strchr(word, '=');
  return false;
}

static bool is_program(const char *word) {
  g_autofree char *found = g_find_program_in_path(word);
  return found && fo_command_language(word, NULL, false, true) == FO_LANGUAGE_OTHER;
}

/* True if the word at `index` is the value of a compiler's flag, as in "-x c++" or "-o cc". */
static bool is_flag_value(const char *const *words, size_t index) {
  FoArgument previous;
  const char *const *rest = words + index - 1;
  return fo_argument_next(&rest, &previous) && previous.count > 1;
}

size_t driver_find(const char *const *words, const char *named) {
  for (size_t i = 0; named && words[i]; i++)
    if (strcmp(words[i], named) == 0)
      return i;
  for (size_t i = 0; words[i]; i++)
    if (words[i][0] != '-' && has_compiler_name(words[i]) && (i == 0 || !is_flag_value(words, i)))
      return i;
  size_t last = 0;
  for (size_t i = 1; words[i] && words[i][0] != '-'; i++)
    if (is_program(words[i]))
      last = i;
  return last;
}

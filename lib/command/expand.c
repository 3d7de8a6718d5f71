/* Writes a command line out plainly, so that its readers meet each flag in one spelling. */
#include "fenv-outline/command.h"

#include <string.h>

enum { MAX_DEPTH = 32 };

/* Reads the word at `*text` in a response file, and steps past it. The quoting is not the shell's:
 * a backslash escapes everywhere, also in single quotes, and there are no comments. */
static char *read_word(const char **text) {
  GString *word = g_string_new(NULL);
  char quote = '\0';
  const char *at = *text;
  for (; *at && (quote || !g_ascii_isspace(*at)); at++) {
    if (*at == '\\' && at[1])
      g_string_append_c(word, *++at);
    else if (*at == quote)
      quote = '\0';
    else if (!quote && (*at == '\'' || *at == '"'))
      quote = *at;
    else
      g_string_append_c(word, *at);
  }
  *text = at;
  return g_string_free(word, FALSE);
}

static bool expand_word(GStrvBuilder *to, const char *word, const char *directory, unsigned depth,
                        GError **error) {
  if (word[0] != '@') {
    g_strv_builder_add(to, word);
    return true;
  }
  if (depth == MAX_DEPTH) {
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_LOOP,
                "response files nest more than %d deep at '%s'; does it name itself?", MAX_DEPTH,
                word + 1);
    return false;
  }
  g_autofree char *path = fo_command_path(directory, word + 1);
  g_autofree char *contents = NULL;
  if (!g_file_get_contents(path, &contents, NULL, error))
    return false;
  const char *text = contents + (g_str_has_prefix(contents, "\xEF\xBB\xBF") ? 3 : 0);
  while (*text) {
    if (g_ascii_isspace(*text)) {
      text++;
      continue;
    }
    g_autofree char *inner = read_word(&text);
    if (!expand_word(to, inner, directory, depth + 1, error))
      return false;
  }
  return true;
}

/* A flag that ends in '=' has its value joined; any other that takes one has it in the next word.
 */
/* clang-format off */
static const struct {
  const char *name, *flag;
  bool takes_value;
} long_options[] = {
    {"ansi", "-ansi", false},                 {"assemble", "-S", false},
    {"assert", "-A", true},                   {"compile", "-c", false},
    {"define-macro", "-D", true},             {"dependencies", "-M", false},
    {"embed-dir", "--embed-dir=", true},      {"embed-directory", "--embed-dir=", true},
    {"imacros", "-imacros", true},            {"include", "-include", true},
    {"include-barrier", "-I-", false},        {"include-directory", "-I", true},
    {"include-directory-after", "-idirafter", true},
    {"include-prefix", "-iprefix", true},     {"include-with-prefix", "-iwithprefix", true},
    {"include-with-prefix-after", "-iwithprefix", true},
    {"include-with-prefix-before", "-iwithprefixbefore", true},
    {"language", "-x", true},                 {"library-directory", "-L", true},
    {"no-standard-includes", "-nostdinc", false},
    {"optimize", "-O", false},                {"output", "-o", true},
    {"prefix", "-B", true},                   {"preprocess", "-E", false},
    {"std", "-std=", true},                   {"sysroot", "--sysroot=", true},
    {"trigraphs", "-trigraphs", false},       {"undefine-macro", "-U", true},
    {"user-dependencies", "-MM", false},      {"write-dependencies", "-MD", false},
    {"write-user-dependencies", "-MMD", false},
};
/* clang-format on */

/* Adds the short form of the long option at `*words`, if that is one, and steps past it. */
static bool shorten(GStrvBuilder *to, const char *const **words) {
  const char *word = **words;
  size_t length = strcspn(word, "=");
  for (size_t i = 0; g_str_has_prefix(word, "--") && i < G_N_ELEMENTS(long_options); i++) {
    const char *name = long_options[i].name, *flag = long_options[i].flag;
    bool takes_next = long_options[i].takes_value && !word[length];
    if (strlen(name) != length - 2 || !g_str_has_prefix(word + 2, name) ||
        (takes_next && !(*words)[1]))
      continue;
    const char *value = takes_next ? (*words)[1] : word + length + (word[length] == '=');
    g_autofree char *joined = g_strconcat(flag, value, NULL);
    bool is_apart = long_options[i].takes_value && !g_str_has_suffix(flag, "=");
    g_strv_builder_add_many(to, is_apart ? flag : joined, is_apart ? value : NULL, NULL);
    *words += 1 + takes_next;
    return true;
  }
  return false;
}

/* Here -MD takes the depfile's name, and the driver does not name the rule's target. */
static void add_depfile_flag(GStrvBuilder *to, const char *flag, const char *value) {
  g_autofree char *word = g_strconcat("-Wp,", flag, *value ? "," : "", value, NULL);
  if (!strchr(value, ','))
    g_strv_builder_add(to, word);
  else if (g_str_has_suffix(flag, "MD"))
    g_strv_builder_add_many(to, flag, "-MF", value, NULL);
  else
    g_strv_builder_add_many(to, flag, value, NULL);
}

/* The preprocessor gets these after the driver's own flags. */
static void add_preprocessor_flags(GStrvBuilder *to, const char *const *words) {
  for (FoArgument argument; fo_argument_next(&words, &argument);) {
    bool is_shared = (argument.kind == FO_ARGUMENT_LANGUAGE && strchr("DUIiu", argument.name[1])) ||
                     g_str_has_prefix(argument.name, "-nostdinc");
    if (argument.kind == FO_ARGUMENT_DEPENDENCY) {
      bool takes_next = g_str_has_suffix(argument.name, "MD") && *words;
      add_depfile_flag(to, argument.name, takes_next ? *words++ : argument.value);
    } else if (is_shared) {
      fo_argument_copy(&argument, to);
    } else {
      for (unsigned i = 0; i < argument.count; i++)
        g_strv_builder_add_many(to, "-Xpreprocessor", argument.words[i], NULL);
    }
  }
}

static GStrv respell(const char *const *words) {
  g_autoptr(GStrvBuilder) plain = g_strv_builder_new();
  g_autoptr(GStrvBuilder) passed_on = g_strv_builder_new();
  while (*words) {
    FoArgument argument;
    if (shorten(plain, &words) || !fo_argument_next(&words, &argument))
      continue;
    if (g_str_has_prefix(argument.words[0], "-Wp,")) {
      g_auto(GStrv) parts = g_strsplit(argument.words[0], ",", -1);
      g_strv_builder_addv(passed_on, (const char **)parts + 1);
    } else if (strcmp(argument.name, "-Xpreprocessor") == 0) {
      g_strv_builder_add(passed_on, argument.value);
    } else {
      fo_argument_copy(&argument, plain);
    }
  }
  g_auto(GStrv) for_preprocessor = g_strv_builder_end(passed_on);
  add_preprocessor_flags(plain, (const char *const *)for_preprocessor);
  return g_strv_builder_end(plain);
}

GStrv fo_command_expand(const char *const *words, const char *directory, GError **error) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (; words && *words; words++)
    if (!expand_word(builder, *words, directory, 0, error))
      return NULL;
  g_auto(GStrv) expanded = g_strv_builder_end(builder);
  return respell((const char *const *)expanded);
}

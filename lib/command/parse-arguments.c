/* Turns a compiler's flags into libclang's. Clang's flags are kept unless they do harm, so that a
 * mistyped one is reported. GCC's are dropped unless they are of a kind that shapes the parse. */
#include "fenv-outline/command.h"

#include <string.h>

/* Errors in this Clang that are warnings in GCC or in an older Clang, which has the last word. */
static const char *const lenient_flags[] = {
    "-Wno-unknown-warning-option",
    "-Wno-error=implicit-function-declaration",
    "-Wno-error=implicit-int",
    "-Wno-error=incompatible-function-pointer-types",
    "-Wno-error=incompatible-pointer-types",
    "-Wno-error=int-conversion",
    "-Wno-error=invalid-constexpr",
    "-Wno-error=missing-template-arg-list-after-template-kw",
    "-Wno-error=register",
    "-Wno-error=reserved-user-defined-literal",
    "-Wno-error=return-type",
    NULL,
};

static bool targets_x86(const FoCompiler *compiler) {
  return compiler->parse_flags[0] &&
         (g_str_has_prefix(compiler->parse_flags[0], "--target=x86_64") ||
          g_pattern_match_simple("--target=i?86*", compiler->parse_flags[0]));
}

/* GCC's -mNAME may be an instruction set, which defines macros and enables intrinsics, or one of
 * hundreds of tuning switches. Clang's driver rejects a name that it does not know, but its front
 * end ignores such a feature. */
static void add_x86_feature(GStrvBuilder *to, const char *flag) {
  bool off = g_str_has_prefix(flag, "-mno-");
  const char *name = flag + strlen(off ? "-mno-" : "-m");
  g_autofree char *feature = g_strconcat(off ? "-" : "+", name, NULL);
  g_strv_builder_add_many(to, "-Xclang", "-target-feature", "-Xclang", feature, NULL);
}

/* The driver would load this in place of a header named by -include. */
static bool has_precompiled_form(const char *header, const char *directory) {
  g_autofree char *path = fo_command_path(directory, header);
  g_autofree char *gch = g_strconcat(path, ".gch", NULL);
  g_autofree char *pch = g_strconcat(path, ".pch", NULL);
  return g_file_test(gch, G_FILE_TEST_EXISTS) || g_file_test(pch, G_FILE_TEST_EXISTS);
}

/* Steps past the front-end flags that load a precompiled header or a plugin. */
static bool skip_front_end_file(const FoArgument *argument, const char *const **rest) {
  static const char *const flags[] = {"-include-pch", "-load", "-add-plugin", NULL};
  FoArgument file;
  return strcmp(argument->name, "-Xclang") == 0 && g_strv_contains(flags, argument->value) &&
         fo_argument_next(rest, &file);
}

static void add_other(GStrvBuilder *to, const FoArgument *argument, const FoCompiler *compiler) {
  const char *word = argument->words[0];
  /* Headers are read as text: each of Clang's modules would repeat the parse's own macros. */
  if (strcmp(word, "-fmodules") == 0)
    return;
  /* libclang gives up on a compiled module of another version. Without it, only the code that uses
   * the module's names is lost to the parse, as under GCC. */
  if (compiler && compiler->identity_flags &&
      (g_str_has_prefix(word, "-fmodule-file=") ||
       g_str_has_prefix(word, "-fprebuilt-module-path=")))
    return;
  if (!compiler || compiler->kind == FO_COMPILER_CLANG)
    fo_argument_copy(argument, to);
  else if (strcmp(word, "-fsingle-precision-constant") == 0 &&
           !g_strv_contains(argument->words, "-fno-single-precision-constant"))
    g_strv_builder_add_many(to, "-Xclang", "-cl-single-precision-constant", NULL);
  else if (g_str_has_prefix(word, "-m") && !strchr(word, '=') && targets_x86(compiler))
    add_x86_feature(to, word);
}

static void add_flag(GStrvBuilder *to, const FoArgument *argument, const FoCompiler *compiler,
                     const char *directory) {
  switch (argument->kind) {
  case FO_ARGUMENT_TARGET:
  case FO_ARGUMENT_LANGUAGE:
    if (strcmp(argument->name, "-include") == 0 && has_precompiled_form(argument->value, directory))
      g_strv_builder_add_many(to, "-Xclang", "-include", "-Xclang", argument->value, NULL);
    else if (strcmp(argument->name, "-trigraphs") == 0) /* The probe's -std= would undo it. */
      g_strv_builder_add_many(to, "-Xclang", "-ftrigraphs", NULL);
    else
      fo_argument_copy(argument, to);
    break;
  case FO_ARGUMENT_TOOLCHAIN:
  case FO_ARGUMENT_OTHER:
    add_other(to, argument, compiler);
    break;
  default:
    break;
  }
}

static bool check_input(const char *word, const char *directory, GError **error) {
  g_autofree char *path = fo_command_path(directory, word);
  if (g_file_test(path, G_FILE_TEST_EXISTS))
    return true;
  g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_UNKNOWN_OPTION,
              "'%s' among the compiler flags is neither a flag nor a file", word);
  return false;
}

static bool sets_standard(const FoArgument *argument) {
  return strcmp(argument->name, "-std=") == 0 || strcmp(argument->name, "-ansi") == 0;
}

/* These follow the user's flags, as the compiler searches its own folders after the user's. */
static void add_compiler_flags(GStrvBuilder *to, const FoCompiler *compiler, bool has_standard) {
  if (compiler->is_cxx_driver)
    g_strv_builder_add(to, "--driver-mode=g++");
  for (char **flag = compiler->parse_flags; *flag; flag++)
    if (!has_standard || !g_str_has_prefix(*flag, "-std="))
      g_strv_builder_add(to, *flag);
  g_strv_builder_addv(to, (const char **)lenient_flags);
}

GStrv fo_command_parse_arguments(const FoCompiler *compiler, const char *const *flags,
                                 const char *directory, GError **error) {
  g_auto(GStrv) expanded = fo_command_expand(flags, directory, error);
  if (!expanded)
    return NULL;
  g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
  g_strv_builder_add(arguments, "-resource-dir=" FO_CLANG_RESOURCE_DIR);
  bool has_standard = false;
  FoArgument argument;
  for (const char *const *rest = (const char *const *)expanded;
       fo_argument_next(&rest, &argument);) {
    if (argument.kind == FO_ARGUMENT_INPUT && !check_input(argument.value, directory, error))
      return NULL;
    /* The probe has told which standard GCC takes; it passes over one for the other language. */
    if (sets_standard(&argument) && compiler && compiler->kind == FO_COMPILER_GCC)
      continue;
    has_standard |= sets_standard(&argument);
    if (!skip_front_end_file(&argument, &rest))
      add_flag(arguments, &argument, compiler, directory);
  }
  if (compiler)
    add_compiler_flags(arguments, compiler, has_standard);
  return g_strv_builder_end(arguments);
}

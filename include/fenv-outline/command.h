/* Compile commands: what a compiler is, and which of its flags a parse can use.
 * Nothing here loads libclang, so the launcher may call it for every file. */
#ifndef FENV_OUTLINE_COMMAND_H
#define FENV_OUTLINE_COMMAND_H

#include <glib.h>
#include <stdbool.h>

typedef enum { FO_COMPILER_CLANG, FO_COMPILER_GCC } FoCompilerKind;

/* The compiler that will build the output. */
typedef struct {
  FoCompilerKind kind;
  char *program;      /* As it can be run. */
  bool is_cxx_driver; /* Like g++, which compiles a .c file as C++. */
  GStrv parse_flags;  /* Give libclang this compiler's target and include paths. */
} FoCompiler;

/* Asks `program` about itself, as it behaves under `flags` (NULL-terminated) in `directory` (NULL:
 * the current one) for the language of `source`. Returns NULL, with the cause, if it cannot be run
 * or is neither Clang nor GCC. */
FoCompiler *fo_compiler_probe(const char *program, const char *const *flags, const char *directory,
                              const char *source, GError **error);
void fo_compiler_free(FoCompiler *compiler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FoCompiler, fo_compiler_free)

/* The arguments with which libclang parses a file that `compiler` (NULL: any) builds with `flags`.
 * Response files are expanded, the resource directory is added, and flags that would write a file,
 * turn warnings into errors or mean nothing to Clang are left out. */
GStrv fo_command_parse_arguments(const FoCompiler *compiler, const char *const *flags,
                                 const char *directory, GError **error);

/* False if `text` can hold no part of a floating-point pragma. A translation unit has no region
 * unless this holds for one of its files or flags. */
bool fo_text_may_hold_pragma(const char *text, size_t size);

#endif

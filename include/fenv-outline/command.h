/* Compile commands: what a compiler is, and which of its flags a parse can use.
 * Nothing here loads libclang, so the launcher may call it for every file. */
#ifndef FENV_OUTLINE_COMMAND_H
#define FENV_OUTLINE_COMMAND_H

#include <glib.h>
#include <stdbool.h>

/* What an argument of a GCC or Clang command line is for. */
typedef enum {
  FO_ARGUMENT_INPUT,      /* A file to compile or link. */
  FO_ARGUMENT_OUTPUT,     /* -o */
  FO_ARGUMENT_STAGE,      /* Where to stop: -c, -S or --precompile. */
  FO_ARGUMENT_NO_CODE,    /* The compiler will generate no code: -E, -fsyntax-only, --version. */
  FO_ARGUMENT_DEPENDENCY, /* Asks for a depfile, or shapes it. */
  FO_ARGUMENT_SIDE_FILE,  /* Writes or reads a file that a parse has no use for. */
  FO_ARGUMENT_FATAL,      /* Turns warnings into errors. */
  FO_ARGUMENT_LINK,       /* Only for the linker or the assembler. */
  /* The rest bear on how the source is read. */
  FO_ARGUMENT_TOOLCHAIN, /* Chooses system headers, in a way that a probe reveals. */
  FO_ARGUMENT_TARGET,    /* Chooses the target, alike in both compilers. */
  FO_ARGUMENT_LANGUAGE,  /* Changes what the source means, alike in both compilers. */
  FO_ARGUMENT_OTHER,
} FoArgumentKind;

typedef struct {
  FoArgumentKind kind;
  char name[32];            /* The flag without its value. "" for an input or an unlisted flag. */
  const char *value;        /* Joined to the name or in the next word. "" if there is none. */
  const char *const *words; /* Where it stands in the command line... */
  unsigned count;           /* ...and how many words it takes. */
} FoArgument;

/* Reads the argument at `*words`, a NULL-terminated list, and steps past it. False at the end. */
bool fo_argument_next(const char *const **words, FoArgument *argument);
void fo_argument_copy(const FoArgument *argument, GStrvBuilder *to);

/* False for what only names inputs, outputs or a stage, or serves the linker. */
bool fo_argument_bears_on_source(const FoArgument *argument);

/* `words` with each @FILE replaced by the words in it, and each flag in its usual spelling: -DA for
 * --define-macro=A and -Wp,-DA. Relative names start at `directory` (NULL: the current one).
 * Returns NULL, with the cause, if a file cannot be read. */
GStrv fo_command_expand(const char *const *words, const char *directory, GError **error);

typedef enum { FO_LANGUAGE_OTHER, FO_LANGUAGE_C, FO_LANGUAGE_CXX } FoLanguage;

/* The language in which a driver compiles `source`. `x` is the value of the -x in force, or NULL.
 * A header is FO_LANGUAGE_OTHER unless `headers` is set. */
FoLanguage fo_command_language(const char *source, const char *x, bool is_cxx_driver, bool headers);

/* NULL unless the source is preprocessed already. Else the value of -x that has it read as ordinary
 * source, which a rewrite makes of it. */
const char *fo_command_unpreprocessed(const char *source, const char *x);

/* True if Clang takes the source for the interface of a C++20 module. */
bool fo_command_is_module(const char *source, const char *x);

/* True if `program` is named like g++. */
bool fo_command_is_cxx_driver(const char *program);

/* `path` as seen from `directory` (NULL: the current one). */
char *fo_command_path(const char *directory, const char *path);

typedef enum { FO_COMPILER_CLANG, FO_COMPILER_GCC } FoCompilerKind;

/* The folder, in the installed tree, of the headers that give a parse the built-in names of GCC. */
#define FO_GCC_HEADERS "/lib/fenv-outline/gcc"

/* The compiler that will build the output. */
typedef struct {
  FoCompilerKind kind;
  char *program;      /* As it can be run. */
  bool is_cxx_driver; /* Like g++, which compiles a .c file as C++. */
  GStrv parse_flags;  /* Give Clang this compiler's target and include paths. */
  /* Give it this compiler's predefined macros and types in place of its own, before all other
   * flags. NULL for the Clang that libclang belongs to. */
  GStrv identity_flags;
  bool is_for_cxx;            /* It was asked about C++. False for libclang's own Clang. */
  bool has_interchange_types; /* _Float32 and its kin are types of their own, not typedefs. */
  bool relaxes_math;          /* Its macros tell of -ffast-math or a part of it. */
  bool hides_pragma_macros;   /* #pragma GCC target defines macros, but not under -E. */
  const char *quad_suffix;    /* How Clang ends a literal of binary128 on the target. */
} FoCompiler;

/* Gives Clang's spelling, at the same length, to the literals in `text` that only GCC reads.
 * Returns whether there were any. */
bool fo_compiler_respell_literals(const FoCompiler *compiler, char *text);

/* Remembers probes, so that files that share a toolchain share one. */
typedef struct FoCompilers FoCompilers;
FoCompilers *fo_compilers_new(void);
void fo_compilers_free(FoCompilers *compilers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FoCompilers, fo_compilers_free)

/* Asks `program` about itself, as it behaves under `flags` (NULL-terminated) in `directory` (NULL:
 * the current one) for the language of `source`. Returns NULL, with the cause, if it cannot be run
 * or is neither Clang nor GCC. `compilers` owns the result. */
const FoCompiler *fo_compilers_get(FoCompilers *compilers, const char *program,
                                   const char *const *flags, const char *directory,
                                   const char *source, GError **error);

/* The arguments with which libclang parses a file that `compiler` (NULL: any) builds with `flags`.
 * Response files are expanded, the resource directory is added, and flags that would write a file,
 * turn warnings into errors or mean nothing to Clang are left out. */
GStrv fo_command_parse_arguments(const FoCompiler *compiler, const char *const *flags,
                                 const char *directory, GError **error);

/* A source, and how a compiler is to read it. */
typedef struct {
  const char *program;
  const char *const *flags;
  const char *directory, *path;
  GBytes *contents; /* Stands for the file if not NULL. */
} FoCompile;

/* What the compiler prints when given the flags in `question`, such as -E. NULL if it fails. */
char *fo_command_ask(const FoCompile *compile, const char *const *question);

/* Whether the compiler finds no error in the source. */
bool fo_command_is_valid(const FoCompile *compile);

/* Ours, without what would make a compiler write a depfile. */
GStrv fo_command_environment(void);

typedef enum { FO_HAS_ROUND_PRAGMA = 1, FO_HAS_OTHER_PRAGMA = 2 } FoPragmaKinds;

/* The floating-point pragmas that the compiler's preprocessor leaves; in doubt, all. */
FoPragmaKinds fo_command_find_pragmas(const FoCompile *compile);

/* Reads a whole file into `buffer`, which many calls may share. */
bool fo_file_read_into(const char *path, GString *buffer);

/* Visits the headers that the source may read, the nearest first, until `visit` returns true.
 * `text` starts as the source's, and then holds each header's. No compiler is run. */
typedef bool (*FoHeaderVisitor)(const char *path, const GString *text, void *data);
bool fo_command_guess_headers(const FoCompile *compile, GString *text, FoHeaderVisitor visit,
                              void *data);

/* False if `text` can hold no part of a floating-point pragma. A translation unit has no region
 * unless this holds for one of its files or flags. */
bool fo_text_may_hold_pragma(const char *text, size_t size);

/* Likewise for a vector loop that -i has written, which an edit may have outdated. */
bool fo_text_may_hold_stored_loop(const char *text, size_t size);

/* Likewise for a change of the floating-point environment, or a test of its flags. */
bool fo_text_may_use_environment(const char *text, size_t size);

#endif

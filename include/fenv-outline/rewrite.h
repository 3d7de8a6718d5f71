/* Rewrites one translation unit. Calls on different threads share nothing. */
#ifndef FENV_OUTLINE_REWRITE_H
#define FENV_OUTLINE_REWRITE_H

#include "fenv-outline/command.h"
#include "fenv-outline/diagnostic.h"

/* What counts as strict code. */
typedef enum {
  FO_STRICT_PRAGMAS,
  FO_STRICT_USED, /* Also what uses the environment, or can run in a changed one. */
  FO_STRICT_ALL,
} FoStrictness;

typedef struct {
  const char *path;           /* As the compiler would be given it; #line repeats this spelling. */
  GBytes *contents;           /* Stands for the file if not NULL, as standard input does. */
  const char *directory;      /* Relative paths start here. NULL: the current directory. */
  const char *const *flags;   /* NULL-terminated, without the compiler and the source file. */
  const FoCompiler *compiler; /* NULL: the output must be right under both Clang and GCC. */
  bool force;                 /* Outline even where it does not pay. */
  bool no_calls;              /* Fence regions in line, where that is exact, to save the call. */
  bool in_place;              /* Each file is edited on its own, and gets no #line. */
  bool shares_headers;        /* Other requests edit them too, and must come to the same text. */
  /* The compiler gets the output at once, so no time is spent on checking that it compiles. */
  bool is_compiled_next;
  bool last_resort; /* It did not: only keep the compiler from optimising the file. */
  /* The pragma is probably in a macro, or for another compiler. So it pays to preprocess before the
   * parse: that finds the macro's calls, or shows that there is nothing to parse for. */
  bool skims_first;
  bool is_last_act; /* The process ends next, so no time is spent on freeing the tree. */
  FoStrictness strict;
  /* The header that the output includes for its support code, or NULL if it is to stand alone. */
  const char *runtime;
  const char *output_folder; /* Where the output will be, unless in place. Both are resolved. */
} FoRequest;

/* The text of that header. Neither function loads libclang. */
char *fo_runtime_header(void);
bool fo_text_is_runtime(const char *text, size_t size);

/* The request's compiler must be named. */
static inline FoCompile fo_request_compile(const FoRequest *request) {
  return (FoCompile){request->compiler->program, request->flags, request->directory, request->path,
                     request->contents};
}

typedef struct {
  char *path; /* As the compiler found it; relative to the request's directory. */
  GBytes *before, *after;
} FoFile;

/* A region that no longer makes its host strict. */
typedef struct {
  char *host;                     /* The host's unqualified name. */
  char *function;                 /* The new function; NULL for a lambda, or if fenced in line. */
  bool in_line;                   /* It was fenced where it stands. */
  bool host_freed;                /* Nothing else keeps the host strict. */
  char *path;                     /* Where it stood, as debug information names the place. */
  unsigned first_line, last_line; /* Likewise. */
} FoOutlined;

typedef struct {
  bool failed;            /* The diagnostics hold an error, and there are no files. */
  GPtrArray *diagnostics; /* FoDiagnostic, in source order. */
  /* FoFile. The main file comes first, changed or not. In place, each changed header follows.
   * Otherwise the main file is alone, and holds the changed headers' text in place of their
   * #include lines. */
  GPtrArray *files;
  GPtrArray *outlined;     /* FoOutlined. */
  GPtrArray *dependencies; /* The path of every file that the parse read, the main file first. */
} FoResult;

/* Never returns NULL. */
FoResult *fo_rewrite(const FoRequest *request);

/* Reports the lint rules' findings as warnings. The files hold the fixes that the rules offer. */
FoResult *fo_lint(const FoRequest *request);

void fo_result_free(FoResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FoResult, fo_result_free)

#endif

/* The compiler command that the launcher was given, and commands made from it. */
#ifndef FO_TOOL_LAUNCH_LINE_H
#define FO_TOOL_LAUNCH_LINE_H

#include "fenv-outline/command.h"
#include "options.h"
#include "process.h"

/* A C or C++ file that the command compiles. */
typedef struct {
  const char *path; /* "-" is standard input. */
  const char *x;    /* The value of the -x in force, or NULL. */
  char *copy;       /* The rewritten file that is compiled in its place, or NULL. */
} Source;

/* True for the output of -E, which reads no header. */
bool source_is_preprocessed(const Source *source);

typedef enum { DEPFILE_NONE, DEPFILE_USER_HEADERS, DEPFILE_ALL_HEADERS } DepfileKind;

typedef struct {
  GStrv prefix; /* Wrappers, and then the compiler. */
  const char *compiler;
  GStrv arguments;              /* With response files expanded. */
  GArray *sources;              /* Source. */
  GBytes *input;                /* Standard input, if it is a source. */
  const char *output, *depfile; /* As given, or NULL. */
  const char *suffix;           /* Of the output if it is not linked, such as ".o"; else NULL. */
  const char *fragment;         /* The file of -MJ, or NULL. */
  char *shared_depfile;         /* One that the environment asks GCC to append to, or NULL. */
  DepfileKind depfile_kind;
  bool phony_targets; /* -MP */
} Line;

/* NULL if the command generates no code from C or C++, or is too broken to tell. */
Line *line_read(const Options *options);
void line_free(Line *line);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Line, line_free)

bool line_optimises(const Line *line);

#define LINE_SOURCE(line, index) (&g_array_index((line)->sources, Source, index))

/* Where the compiler puts its output for `source`, and its depfile. The latter is NULL if none is
 * asked for; call it after compiling. */
char *line_output(const Line *line, const Source *source);
char *line_depfile(const Line *line, const Source *source);

/* As line_output, but NULL for a device or standard output. */
char *line_output_file(const Line *line, const Source *source);
void line_remove_outputs(const Line *line);

/* The flags that bear on `source`, without those that name inputs, outputs or a stage. */
GStrv line_flags(const Line *line, const Source *source);

/* Runs the command, with each source's copy in its place and flags added `before` and `after` the
 * user's. Either may be NULL. `all_headers` turns -MMD into -MD. */
Run *line_compile(const Line *line, const char *const *before, const char *const *after,
                  bool all_headers, GError **error);

/* Runs the compiler, without wrappers, on `source` or its copy, only to read what `flags` make it
 * print. NULL if that cannot be started. */
Run *line_query(const Line *line, const Source *source, const char *const *flags);

#endif

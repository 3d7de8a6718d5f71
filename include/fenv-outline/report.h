/* Turns diagnostics and --verify's tables into text for people and for CI. docs/reports.md
 * describes the formats. Nothing here loads libclang or LLVM, and every string returned is valid
 * UTF-8. */
#ifndef FENV_OUTLINE_REPORT_H
#define FENV_OUTLINE_REPORT_H

#include "fenv-outline/diagnostic.h"

#include <stdbool.h>

typedef enum { FO_FORMAT_TEXT, FO_FORMAT_JSON, FO_FORMAT_SARIF, FO_FORMAT_GITHUB } FoFormat;

/* False if `name` is none of "text", "json", "sarif" and "github". */
bool fo_format_parse(const char *name, FoFormat *format);

/* One function in one version of a file. */
typedef struct {
  bool exists;
  unsigned constrained;  /* Constrained operations, before optimisation. */
  unsigned vector_loops; /* Loops that compute on vectors, after it. */
} FoCounts;

typedef struct {
  char *function;
  FoCounts before, after;
} FoTableRow;

/* What a rewrite changed in one file's functions. */
typedef struct {
  char *path;
  char *compiler;     /* The Clang that made the IR. */
  char *optimisation; /* The level of the optimised IR, such as "-O2". */
  bool level_assumed; /* The user's flags do not optimise, so the level is not theirs. */
  GArray *rows;       /* FoTableRow. */
} FoTable;

/* One run's report, made piece by piece. Print the pieces in order. One thread at a time. */
typedef struct FoReport FoReport;

/* `colour` applies to text. JSON and SARIF record `tool_version`. */
FoReport *fo_report_new(FoFormat format, bool colour, const char *tool_version);

/* The next piece, which may be empty: all of `diagnostics`, then `table`. Either may be NULL, and
 * neither is kept. Their relative paths start at `directory` (NULL: the current one). */
char *fo_report_add(FoReport *report, const char *directory, const GPtrArray *diagnostics,
                    const FoTable *table);

/* The last piece. JSON and SARIF need it even if nothing was added. */
char *fo_report_finish(FoReport *report);

void fo_report_free(FoReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FoReport, fo_report_free)

/* One diagnostic in the text format, with its final line end. */
char *fo_diagnostic_to_text(const FoDiagnostic *diagnostic, bool colour);

#endif

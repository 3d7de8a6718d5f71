/* What the report formats share. */
#ifndef FENV_OUTLINE_REPORT_FORMAT_H
#define FENV_OUTLINE_REPORT_FORMAT_H

#include "fenv-outline/report.h"

#include <jansson.h>

/* A diagnostic and the notes that follow it, with paths that start at the current directory. */
typedef struct {
  const FoDiagnostic *lead, *notes;
  unsigned note_count;
} FoFinding;

/* Each step appends to the report's `piece`. `begin` and `end` may be NULL. */
typedef struct {
  const char *name;
  void (*begin)(FoReport *report);
  void (*finding)(FoReport *report, const FoFinding *finding);
  void (*table)(FoReport *report, const FoTable *table);
  void (*end)(FoReport *report);
} FoWriter;

extern const FoWriter fo_text_writer, fo_json_writer, fo_sarif_writer, fo_github_writer;

struct FoReport {
  const FoWriter *writer;
  bool colour;
  char *tool_version;
  char *root;       /* The current directory, with a final slash. */
  GString *piece;   /* What the caller has yet to be given. */
  size_t findings;  /* How many were written. */
  GString *tables;  /* JSON and SARIF: the tables, which follow the last finding. */
  GPtrArray *rules; /* SARIF: the ids used so far. */
};

const char *fo_severity_name(FoSeverity severity);

/* Appends the character at `text` so that it is safe to show, and returns the next one. A byte that
 * is not UTF-8 becomes <E9>, and a character that would steer a terminal becomes <U+001B>. */
const char *fo_format_append_character(GString *out, const char *text);

/* Likewise for all of `text`. The result is one line. */
void fo_format_append_printable(GString *out, const char *text);

/* The diagnostic's column in Unicode code points. A byte that is not UTF-8 counts as one. */
unsigned fo_format_character_column(const FoDiagnostic *diagnostic);

/* The offset in the diagnostic's source line at which its text starts, past a byte order mark. */
size_t fo_format_text_start(const FoDiagnostic *diagnostic);

/* The table as the text format shows it, without the file's name. */
void fo_text_append_table(GString *out, const FoTable *table);

/* `text` as a JSON string, or null. A byte that is not UTF-8 becomes U+FFFD. */
json_t *fo_json_text(const char *text);

/* Appends `value`, and releases it. */
void fo_json_append(GString *out, json_t *value);

/* Likewise, as an element of an array that has each on a line of its own. */
void fo_json_append_element(GString *out, bool first, json_t *value);

/* Keeps the table's JSON form in the report's `tables`. */
void fo_json_keep_table(FoReport *report, const FoTable *table);

#endif

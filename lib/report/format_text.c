/* The text format, which follows Clang's: a located line, the source line, and a caret. */
#include "format.h"

#include <string.h>

enum {
  TAB_STOP = 8,
  /* A long line shows this many bytes at most, and at least half of them follow the caret. */
  EXCERPT_BYTES = 160,
};

#define BOLD "\033[1m"
#define CARET_COLOUR "\033[1;32m"
#define RESET "\033[0m"
#define ELLIPSIS "..."

static const char *const SEVERITY_COLOURS[] = {[FO_REMARK] = "\033[1;34m",
                                               [FO_NOTE] = "\033[1;36m",
                                               [FO_WARNING] = "\033[1;35m",
                                               [FO_ERROR] = "\033[1;31m"};

static void append_styled(GString *out, const char *text, const char *style, bool colour) {
  g_string_append(out, colour ? style : "");
  fo_format_append_printable(out, text);
  g_string_append(out, colour ? RESET : "");
}

/* The cells that `text`, which is printable, takes on a terminal. */
static int display_width(const char *text) {
  int width = 0;
  for (; *text; text = g_utf8_next_char(text)) {
    gunichar character = g_utf8_get_char(text);
    if (!g_unichar_iszerowidth(character))
      width += g_unichar_iswide(character) ? 2 : 1;
  }
  return width;
}

/* Where the excerpt starts: at the line's start, unless that would push the caret out of sight. */
static const char *excerpt_start(const char *line, const char *caret) {
  if (strlen(line) <= EXCERPT_BYTES || caret - line <= EXCERPT_BYTES / 2)
    return line;
  const char *start = caret - (EXCERPT_BYTES / 2);
  while (start < caret && (*start & 0xC0) == 0x80)
    start++;
  return start;
}

/* Appends the part of `line` around `caret`, and returns the cells before the caret. */
static int append_source(GString *out, const char *line, const char *caret) {
  const char *start = excerpt_start(line, caret);
  g_string_append(out, start > line ? ELLIPSIS : "");
  int width = start > line ? display_width(ELLIPSIS) : 0;
  int caret_cell = width;
  const char *next = start;
  while (*next && next - start < EXCERPT_BYTES) {
    size_t before = out->len;
    if (*next == '\t') {
      g_string_append_printf(out, "%*s", TAB_STOP - (width % TAB_STOP), "");
      next++;
    } else {
      next = fo_format_append_character(out, next);
    }
    width += display_width(out->str + before);
    if (next <= caret)
      caret_cell = width;
  }
  g_string_append(out, *next ? ELLIPSIS : "");
  return caret_cell;
}

static void append_excerpt(GString *out, const FoDiagnostic *diagnostic, bool colour) {
  const char *line = diagnostic->source_line;
  size_t start = fo_format_text_start(diagnostic);
  size_t offset = diagnostic->column ? MIN(diagnostic->column - 1, strlen(line)) : 0;
  size_t before = out->len;
  g_string_append_printf(out, "%5u", diagnostic->line);
  int margin = (int)(out->len - before);
  g_string_append(out, " | ");
  int caret_cell = append_source(out, line + start, line + MAX(offset, start));
  g_string_append_c(out, '\n');
  if (diagnostic->column == 0)
    return;
  g_string_append_printf(out, "%*s | %*s", margin, "", caret_cell, "");
  append_styled(out, "^", CARET_COLOUR, colour);
  g_string_append_c(out, '\n');
}

static char *place_of(const FoDiagnostic *diagnostic) {
  if (!diagnostic->path)
    return g_strdup("fenv-outline: ");
  if (diagnostic->line == 0)
    return g_strdup_printf("%s: ", diagnostic->path);
  if (diagnostic->column == 0)
    return g_strdup_printf("%s:%u: ", diagnostic->path, diagnostic->line);
  return g_strdup_printf("%s:%u:%u: ", diagnostic->path, diagnostic->line, diagnostic->column);
}

static void append_diagnostic(GString *out, const FoDiagnostic *diagnostic, bool colour) {
  FoSeverity severity = diagnostic->severity;
  g_autofree char *place = place_of(diagnostic);
  g_autofree char *label = g_strconcat(fo_severity_name(severity), ": ", NULL);
  append_styled(out, place, BOLD, colour);
  append_styled(out, label, SEVERITY_COLOURS[severity], colour);
  append_styled(out, diagnostic->message, BOLD, colour && severity >= FO_WARNING);
  if (diagnostic->rule && severity != FO_NOTE)
    g_string_append_printf(out, " [%s]", diagnostic->rule);
  g_string_append_c(out, '\n');
  if (diagnostic->source_line && diagnostic->line && severity != FO_REMARK)
    append_excerpt(out, diagnostic, colour);
}

char *fo_diagnostic_to_text(const FoDiagnostic *diagnostic, bool colour) {
  GString *out = g_string_new(NULL);
  append_diagnostic(out, diagnostic, colour);
  return g_string_free(out, false);
}

static void append_count(GString *out, bool exists, unsigned count) {
  if (exists)
    g_string_append_printf(out, "%8u", count);
  else
    g_string_append_printf(out, "%8s", "-");
}

/* The name comes last, so that a long one leaves the numbers in line. */
void fo_text_append_table(GString *out, const FoTable *table) {
  g_string_append(out, "IR from ");
  fo_format_append_printable(out, table->compiler);
  g_string_append_c(out, ' ');
  fo_format_append_printable(out, table->optimisation);
  g_string_append(out, table->level_assumed ? ", since the flags do not optimise\n" : "\n");
  g_string_append(out, " constrained ops    vector loops\n"
                       "  before   after  before   after  function\n");
  for (unsigned i = 0; i < table->rows->len; i++) {
    const FoTableRow *row = &g_array_index(table->rows, FoTableRow, i);
    append_count(out, row->before.exists, row->before.constrained);
    append_count(out, row->after.exists, row->after.constrained);
    append_count(out, row->before.exists, row->before.vector_loops);
    append_count(out, row->after.exists, row->after.vector_loops);
    g_string_append(out, "  ");
    fo_format_append_printable(out, row->function);
    g_string_append_c(out, '\n');
  }
}

static void write_finding(FoReport *report, const FoFinding *finding) {
  append_diagnostic(report->piece, finding->lead, report->colour);
  for (unsigned i = 0; i < finding->note_count; i++)
    append_diagnostic(report->piece, &finding->notes[i], report->colour);
}

static void write_table(FoReport *report, const FoTable *table) {
  g_autofree char *place = g_strconcat(table->path, ": ", NULL);
  append_styled(report->piece, place, BOLD, report->colour);
  fo_text_append_table(report->piece, table);
}

const FoWriter fo_text_writer = {.name = "text", .finding = write_finding, .table = write_table};

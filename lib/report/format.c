/* The part of a report that every format shares: grouping notes, naming files, and making the
 * user's text safe to show. */
#include "format.h"

#include <string.h>

static const FoWriter *const WRITERS[] = {
    [FO_FORMAT_TEXT] = &fo_text_writer,
    [FO_FORMAT_JSON] = &fo_json_writer,
    [FO_FORMAT_SARIF] = &fo_sarif_writer,
    [FO_FORMAT_GITHUB] = &fo_github_writer,
};

bool fo_format_parse(const char *name, FoFormat *format) {
  for (unsigned i = 0; i < G_N_ELEMENTS(WRITERS); i++) {
    if (g_str_equal(name, WRITERS[i]->name)) {
      *format = (FoFormat)i;
      return true;
    }
  }
  return false;
}

const char *fo_severity_name(FoSeverity severity) {
  static const char *const names[] = {
      [FO_REMARK] = "remark", [FO_NOTE] = "note", [FO_WARNING] = "warning", [FO_ERROR] = "error"};
  return names[severity];
}

/* Format characters include the ones that reorder a line of text. */
static bool is_printable(gunichar character) {
  GUnicodeType type = g_unichar_type(character);
  return type != G_UNICODE_CONTROL && type != G_UNICODE_FORMAT &&
         type != G_UNICODE_LINE_SEPARATOR && type != G_UNICODE_PARAGRAPH_SEPARATOR;
}

static bool starts_with_utf8(const char *text) {
  return g_unichar_validate(g_utf8_get_char_validated(text, -1));
}

const char *fo_format_append_character(GString *out, const char *text) {
  if (!starts_with_utf8(text)) {
    g_string_append_printf(out, "<%02X>", (unsigned char)*text);
    return text + 1;
  }
  gunichar character = g_utf8_get_char(text);
  if (is_printable(character))
    g_string_append_unichar(out, character);
  else
    g_string_append_printf(out, "<U+%04X>", character);
  return g_utf8_next_char(text);
}

void fo_format_append_printable(GString *out, const char *text) {
  while (*text)
    text = fo_format_append_character(out, text);
}

unsigned fo_format_character_column(const FoDiagnostic *diagnostic) {
  const char *line = diagnostic->source_line;
  if (!line || diagnostic->column == 0)
    return diagnostic->column;
  size_t offset = fo_format_text_start(diagnostic);
  unsigned column = 1;
  for (; offset + 1 < diagnostic->column && line[offset]; column++)
    offset += starts_with_utf8(line + offset) ? g_utf8_skip[(unsigned char)line[offset]] : 1;
  return column;
}

size_t fo_format_text_start(const FoDiagnostic *diagnostic) {
  static const char mark[] = "\xEF\xBB\xBF";
  return diagnostic->line == 1 && g_str_has_prefix(diagnostic->source_line, mark) ? strlen(mark)
                                                                                  : 0;
}

/* Editors and CI services look for a file from the current directory, and GitHub only finds one
 * whose path is relative and has no dots. Text keeps the user's own spelling where it can. */
static char *shown_path(const FoReport *report, const char *directory, const char *path) {
  bool stands_alone = path && (!directory || g_path_is_absolute(path));
  if (!path || *path == '<' || g_str_equal(path, "-") ||
      (stands_alone && report->writer == &fo_text_writer))
    return g_strdup(path);
  g_autofree char *base = g_canonicalize_filename(directory ? directory : ".", report->root);
  g_autofree char *full = g_canonicalize_filename(path, base);
  return g_strdup(g_str_has_prefix(full, report->root) ? full + strlen(report->root) : full);
}

static void clear_path(void *diagnostic) {
  g_free(((FoDiagnostic *)diagnostic)->path);
}

static void add_diagnostics(FoReport *report, const char *directory, const GPtrArray *diagnostics) {
  g_autoptr(GArray) shown = g_array_sized_new(false, false, sizeof(FoDiagnostic), diagnostics->len);
  g_array_set_clear_func(shown, clear_path);
  for (unsigned i = 0; i < diagnostics->len; i++) {
    FoDiagnostic copy = *(const FoDiagnostic *)diagnostics->pdata[i];
    copy.path = shown_path(report, directory, copy.path);
    g_array_append_val(shown, copy);
  }
  for (unsigned i = 0; i < shown->len;) {
    const FoDiagnostic *lead = &g_array_index(shown, FoDiagnostic, i);
    FoFinding finding = {.lead = lead, .notes = lead + 1};
    while (++i < shown->len && finding.notes[finding.note_count].severity == FO_NOTE)
      finding.note_count++;
    report->writer->finding(report, &finding);
    report->findings++;
  }
}

static char *take_piece(FoReport *report) {
  char *piece = g_string_free(report->piece, false);
  report->piece = g_string_new(NULL);
  return piece;
}

FoReport *fo_report_new(FoFormat format, bool colour, const char *tool_version) {
  g_autofree char *current = g_get_current_dir();
  FoReport *report = g_new(FoReport, 1);
  *report = (FoReport){.writer = WRITERS[format],
                       .colour = colour,
                       .tool_version = g_strdup(tool_version),
                       .root = g_build_filename(current, "/", NULL),
                       .piece = g_string_new(NULL),
                       .tables = g_string_new(NULL),
                       .rules = g_ptr_array_new()};
  if (report->writer->begin)
    report->writer->begin(report);
  return report;
}

char *fo_report_add(FoReport *report, const char *directory, const GPtrArray *diagnostics,
                    const FoTable *table) {
  if (diagnostics)
    add_diagnostics(report, directory, diagnostics);
  if (table) {
    g_autofree char *path = shown_path(report, directory, table->path);
    FoTable shown = *table;
    shown.path = path;
    report->writer->table(report, &shown);
  }
  return take_piece(report);
}

char *fo_report_finish(FoReport *report) {
  if (report->writer->end)
    report->writer->end(report);
  return take_piece(report);
}

void fo_report_free(FoReport *report) {
  if (!report)
    return;
  g_free(report->tool_version);
  g_free(report->root);
  g_string_free(report->piece, true);
  g_string_free(report->tables, true);
  g_ptr_array_unref(report->rules);
  g_free(report);
}

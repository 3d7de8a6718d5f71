/* The JSON format. Jansson writes each diagnostic as it comes, inside a frame that is written here,
 * so a long run does not hold them all. */
#include "format.h"

/* Raise it when a member is removed or changes its meaning. */
enum { FORMAT_VERSION = 1 };

json_t *fo_json_text(const char *text) {
  if (!text)
    return json_null();
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  return json_string(valid);
}

static int append_bytes(const char *bytes, size_t size, void *out) {
  g_string_append_len(out, bytes, (gssize)size);
  return 0;
}

void fo_json_append(GString *out, json_t *value) {
  json_dump_callback(value, append_bytes, out, JSON_ENSURE_ASCII);
  json_decref(value);
}

void fo_json_append_element(GString *out, bool first, json_t *value) {
  g_string_append(out, first ? "\n  " : ",\n  ");
  fo_json_append(out, value);
}

static json_t *number_or_null(unsigned number) {
  return number ? json_integer(number) : json_null();
}

static json_t *describe_place_and_message(const FoDiagnostic *diagnostic) {
  return json_pack("{so so so so so}", "path", fo_json_text(diagnostic->path), "line",
                   number_or_null(diagnostic->line), "column", number_or_null(diagnostic->column),
                   "message", fo_json_text(diagnostic->message), "source",
                   fo_json_text(diagnostic->source_line));
}

static json_t *describe_counts(const FoCounts *counts) {
  if (!counts->exists)
    return json_null();
  return json_pack("{sI sI}", "constrained", (json_int_t)counts->constrained, "vector_loops",
                   (json_int_t)counts->vector_loops);
}

void fo_json_keep_table(FoReport *report, const FoTable *table) {
  json_t *functions = json_array();
  for (unsigned i = 0; i < table->rows->len; i++) {
    const FoTableRow *row = &g_array_index(table->rows, FoTableRow, i);
    json_array_append_new(functions, json_pack("{so so so}", "name", fo_json_text(row->function),
                                               "before", describe_counts(&row->before), "after",
                                               describe_counts(&row->after)));
  }
  fo_json_append_element(report->tables, report->tables->len == 0,
                         json_pack("{so so so sb so}", "path", fo_json_text(table->path),
                                   "compiler", fo_json_text(table->compiler), "optimisation",
                                   fo_json_text(table->optimisation), "level_assumed",
                                   table->level_assumed, "functions", functions));
}

static void begin(FoReport *report) {
  g_string_append_printf(report->piece, "{\"format_version\": %d, \"tool\": ", FORMAT_VERSION);
  fo_json_append(report->piece, json_pack("{ss so}", "name", "fenv-outline", "version",
                                          fo_json_text(report->tool_version)));
  g_string_append(report->piece, ", \"diagnostics\": [");
}

static void write_finding(FoReport *report, const FoFinding *finding) {
  const FoDiagnostic *lead = finding->lead;
  json_t *object = json_pack("{ss so}", "severity", fo_severity_name(lead->severity), "rule",
                             fo_json_text(lead->rule));
  json_object_update_new(object, describe_place_and_message(lead));
  json_t *notes = json_array();
  for (unsigned i = 0; i < finding->note_count; i++)
    json_array_append_new(notes, describe_place_and_message(&finding->notes[i]));
  json_object_set_new(object, "notes", notes);
  fo_json_append_element(report->piece, report->findings == 0, object);
}

static void end(FoReport *report) {
  g_string_append_printf(report->piece, "\n], \"tables\": [%s\n]}\n", report->tables->str);
}

const FoWriter fo_json_writer = {.name = "json",
                                 .begin = begin,
                                 .finding = write_finding,
                                 .table = fo_json_keep_table,
                                 .end = end};

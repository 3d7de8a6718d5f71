/* GitHub Actions' workflow commands, which annotate a pull request. Each is one line, so no text of
 * the user's can start a command of its own. */
#include "format.h"

#include <string.h>

#define SPECIAL_IN_MESSAGE "%\r\n"
#define SPECIAL_IN_PROPERTY SPECIAL_IN_MESSAGE ":,"

static void append_escaped(GString *out, const char *text, const char *special) {
  while (*text) {
    if (strchr(special, *text))
      g_string_append_printf(out, "%%%02X", (unsigned char)*text++);
    else
      text = fo_format_append_character(out, text);
  }
}

static void append_command(GString *out, const FoDiagnostic *place, const char *message) {
  const char *level = place->severity >= FO_WARNING ? fo_severity_name(place->severity) : "notice";
  g_string_append_printf(out, "::%s ", level);
  if (place->path) {
    g_string_append(out, "file=");
    append_escaped(out, place->path, SPECIAL_IN_PROPERTY);
    if (place->line)
      g_string_append_printf(out, ",line=%u", place->line);
    if (place->line && place->column)
      g_string_append_printf(out, ",col=%u", fo_format_character_column(place));
    g_string_append_c(out, ',');
  }
  g_string_append(out, "title=fenv-outline");
  if (place->rule)
    g_string_append_printf(out, " [%s]", place->rule);
  g_string_append(out, "::");
  append_escaped(out, message, SPECIAL_IN_MESSAGE);
  g_string_append_c(out, '\n');
}

/* Notes join the message, since GitHub shows only a few annotations for each step. */
static void write_finding(FoReport *report, const FoFinding *finding) {
  g_autoptr(GString) message = g_string_new(finding->lead->message);
  for (unsigned i = 0; i < finding->note_count; i++) {
    FoDiagnostic note = finding->notes[i];
    note.source_line = NULL;
    g_autofree char *text = fo_diagnostic_to_text(&note, false);
    g_string_append_printf(message, "\n%s", g_strchomp(text));
  }
  append_command(report->piece, finding->lead, message->str);
}

static void write_table(FoReport *report, const FoTable *table) {
  g_autoptr(GString) message = g_string_new(NULL);
  fo_text_append_table(message, table);
  FoDiagnostic place = {.severity = FO_REMARK, .path = table->path};
  append_command(report->piece, &place, g_strchomp(message->str));
}

const FoWriter fo_github_writer = {
    .name = "github", .finding = write_finding, .table = write_table};

/* SARIF 2.1.0, whose sections the comments cite. The results come first, as they are found, and the
 * rules that they used follow. */
#include "format.h"

#define SCHEMA                                                                                     \
  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
#define ROOT_ID "%SRCROOT%"

/* Escaping colons keeps a relative path from reading as a scheme (RFC 3986, 4.2). GLib passes bytes
 * through or escapes them without decoding, so any name survives. */
static json_t *uri_of(const char *path) {
  g_autofree char *escaped = g_uri_escape_string(path, "/", false);
  return json_sprintf("%s%s", g_path_is_absolute(path) ? "file://" : "", escaped);
}

/* Braces are doubled so that they are no placeholder (3.11.5), and brackets are escaped where they
 * would form a link (3.11.6). */
static json_t *describe_message(const char *text) {
  g_autoptr(GString) escaped = g_string_new(text);
  g_string_replace(escaped, "{", "{{", 0);
  g_string_replace(escaped, "}", "}}", 0);
  g_string_replace(escaped, "](", "\\](", 0);
  return json_pack("{so}", "text", fo_json_text(escaped->str));
}

static json_t *describe_region(const FoDiagnostic *diagnostic) {
  if (diagnostic->line == 0)
    return NULL;
  json_t *region = json_pack("{sI}", "startLine", (json_int_t)diagnostic->line);
  if (diagnostic->column)
    json_object_set_new(region, "startColumn",
                        json_integer(fo_format_character_column(diagnostic)));
  return region;
}

static json_t *describe_location(const FoDiagnostic *diagnostic) {
  const char *path = diagnostic->path;
  if (!path)
    return json_object();
  return json_pack("{s{s{so ss*} so*}}", "physicalLocation", "artifactLocation", "uri",
                   uri_of(path), "uriBaseId", g_path_is_absolute(path) ? NULL : ROOT_ID, "region",
                   describe_region(diagnostic));
}

/* The ids keep equal notes apart, as the schema demands. */
static json_t *describe_notes(const FoFinding *finding) {
  json_t *notes = json_array();
  for (unsigned i = 0; i < finding->note_count; i++) {
    json_t *location = describe_location(&finding->notes[i]);
    json_object_set_new(location, "id", json_integer(i));
    json_object_set_new(location, "message", describe_message(finding->notes[i].message));
    json_array_append_new(notes, location);
  }
  return notes;
}

static unsigned index_of_rule(FoReport *report, const char *rule) {
  unsigned index = report->rules->len;
  if (!g_ptr_array_find_with_equal_func(report->rules, rule, g_str_equal, &index))
    g_ptr_array_add(report->rules, (void *)rule);
  return index;
}

static json_t *describe_rule(const char *rule) {
  const char *summary = fo_rule_summary(rule);
  return json_pack("{ss so* s{so}}", "id", rule, "shortDescription",
                   summary ? describe_message(summary) : NULL, "help", "text",
                   json_sprintf("See docs/rules.md#%s in the fenv-outline manual.", rule));
}

static void begin(FoReport *report) {
  g_string_append(report->piece,
                  "{\"version\": \"2.1.0\", \"$schema\": \"" SCHEMA "\", \"runs\": [{\n"
                  "\"columnKind\": \"unicodeCodePoints\", \"originalUriBaseIds\": ");
  fo_json_append(report->piece, json_pack("{s{so}}", ROOT_ID, "uri", uri_of(report->root)));
  g_string_append(report->piece, ", \"results\": [");
}

static void write_finding(FoReport *report, const FoFinding *finding) {
  const FoDiagnostic *lead = finding->lead;
  const char *level = fo_severity_name(MAX(lead->severity, FO_NOTE));
  json_t *result = json_pack("{ss* ss so}", "ruleId", lead->rule, "level", level, "message",
                             describe_message(lead->message));
  if (lead->rule)
    json_object_set_new(result, "ruleIndex", json_integer(index_of_rule(report, lead->rule)));
  if (lead->path)
    json_object_set_new(result, "locations", json_pack("[o]", describe_location(lead)));
  if (finding->note_count)
    json_object_set_new(result, "relatedLocations", describe_notes(finding));
  fo_json_append_element(report->piece, report->findings == 0, result);
}

static void end(FoReport *report) {
  json_t *rules = json_array();
  for (unsigned i = 0; i < report->rules->len; i++)
    json_array_append_new(rules, describe_rule(report->rules->pdata[i]));
  g_string_append(report->piece, "\n], \"tool\": ");
  fo_json_append(report->piece,
                 json_pack("{s{ss so so}}", "driver", "name", "fenv-outline", "version",
                           fo_json_text(report->tool_version), "rules", rules));
  g_string_append_printf(report->piece, ",\n\"properties\": {\"tables\": [%s\n]}}]}\n",
                         report->tables->str);
}

const FoWriter fo_sarif_writer = {.name = "sarif",
                                  .begin = begin,
                                  .finding = write_finding,
                                  .table = fo_json_keep_table,
                                  .end = end};

/* Which expressions an instance of a template, or a list in braces, converts to a floating type
 * that may not hold them. The tree has no node for that, but Clang can warn of each. */
#include "syntax/libclang.h"

bool fo_unit_shows_all_instances(const FoUnit *unit) {
  bool is_source =
      g_regex_match_simple("\\.(cc|cp|cpp|CPP|cxx|c\\+\\+|C)$", unit->main->path, G_REGEX_RAW, 0);
  return is_source && !unit->config->in_place && !unit->has_exports && unit->errors->len == 0;
}

static char *key_at(FoUnit *unit, FoSpan span, CXFile file) {
  return fo_arena_printf(unit->arena, "%u %u %s", span.begin, span.end,
                         fo_string(unit->arena, clang_getFileName(file)));
}

static char *key_of(FoUnit *unit, CXSourceRange range) {
  CXFile file = NULL;
  clang_getFileLocation(clang_getRangeStart(range), &file, NULL, NULL, NULL);
  return key_at(unit, fo_range_span(range), file);
}

/* Copies of the files that have `#pragma GCC diagnostic ignored`, with `warning` in its place. */
static GArray *unsilenced(FoUnit *unit) {
  GArray *files = fo_arena_array(unit->arena, sizeof(struct CXUnsavedFile));
  g_autoptr(GRegex) silencer = g_regex_new("diagnostic\\s+\\Kignored", G_REGEX_RAW, 0, NULL);
  FO_FOR_EACH (FoSource, source, unit->sources) {
    if (!source->text || !memmem(source->text, source->size, "ignored", strlen("ignored")))
      continue;
    char *text =
        g_regex_replace_literal(silencer, source->text, source->size, 0, "warning", 0, NULL);
    struct CXUnsavedFile file = {source->path, fo_arena_own(unit->arena, text, g_free),
                                 strlen(text)};
    g_array_append_val(files, file);
  }
  return files;
}

static GHashTable *find_narrowed(FoUnit *unit) {
  GHashTable *narrowed = fo_arena_table(unit->arena, g_str_hash, g_str_equal);
  CXTranslationUnit tu =
      fo_parser_run(unit->parser, FO_PARSE_NARROWING, unit->draft, unsilenced(unit));
  g_assert(tu); /* It has been parsed before. */
  for (unsigned i = 0, count = clang_getNumDiagnostics(tu); i < count; i++) {
    CXDiagnostic warning = clang_getDiagnostic(tu, i);
    const char *option = fo_string(unit->arena, clang_getDiagnosticOption(warning, NULL));
    if (g_str_has_prefix(option, "-Wimplicit-") && g_str_has_suffix(option, "float-conversion"))
      g_hash_table_add(narrowed, key_of(unit, clang_getDiagnosticRange(warning, 0)));
    clang_disposeDiagnostic(warning);
  }
  clang_disposeTranslationUnit(tu);
  return narrowed;
}

bool fo_node_is_narrowed(const FoNode *value) {
  FoUnit *unit = value->tree->unit;
  unit->narrowed = unit->narrowed ?: find_narrowed(unit);
  if (value->kind == FO_VAR_DECL) { /* Clang puts the element of a range-based for at its colon. */
    FoSource *source = value->tree->source;
    const FoToken *colon = &source->tokens[fo_node_name_token(value) + 1];
    return g_hash_table_contains(unit->narrowed, key_at(unit, colon->span, source->file));
  }
  value = fo_node_strip(value);
  /* Clang looks at each branch apart. */
  if (value->kind == FO_CONDITIONAL_OPERATOR && (fo_node_is_narrowed(fo_node_child(value, 1)) ||
                                                 fo_node_is_narrowed(fo_node_last_child(value))))
    return true;
  if (value->kind == FO_PACK_EXPANSION_EXPR)
    return fo_node_is_narrowed(value + 1);
  FoSpan span;
  const FoSource *source = fo_node_locate(value, &span);
  return source && g_hash_table_contains(unit->narrowed, key_at(unit, span, source->file));
}

/* Makes one output file of a main file and its changed headers. Each such header, and each header
 * on the way to it, is written out in place of the #include that first reads it. */
#include "edit/output.h"
#include "syntax/macro.h"

static FoDirective *once_pragma(FoSource *source) {
  if (!memmem(source->text, source->size, "once", 4))
    return NULL;
  fo_source_scan(source);
  FO_FOR_DIRECTIVES (directive, source, ((FoSpan){0, source->size}))
    if (directive->kind == FO_PRAGMA && !directive->dead && g_str_equal(directive->words, "once"))
      return directive;
  return NULL;
}

static bool is_import(const FoInclude *include) {
  const char *line = include->from->text + include->offset;
  return g_str_has_prefix(line + strspn(line, "# \t"), "import");
}

/* An include guard stops later readings of a header that was written out. `#pragma once` and
 * #import do not, so those lines must go. */
static bool must_change(const FoInclude *include) {
  return include->enters || !include->from || is_import(include) || once_pragma(include->to);
}

static const char *find_problem(const FoSource *source, GHashTable *seen) {
  if (source == source->unit->main || !g_hash_table_add(seen, (FoSource *)source))
    return NULL;
  FO_FOR_EACH (FoInclude, include, source->unit->includes) {
    if (include->to != source || !must_change(include))
      continue;
    if (!include->from)
      return "the flag -include reads this header, so the output cannot hold it; rewrite it with "
             "-i, or #include it";
    if (include->from->entries > 1 && include->from != source->unit->main)
      return "a header that is included more than once includes this one, so the output cannot "
             "hold it";
    const char *problem = find_problem(include->from, seen);
    if (problem)
      return problem;
  }
  return NULL;
}

const char *fo_headers_problem(const FoSource *source) {
  if (source->entries > 1 && source != source->unit->main)
    return "this file is included more than once, and may mean something else each time; write the "
           "output with -o";
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  return source->config->in_place ? NULL : find_problem(source, seen);
}

bool fo_headers_separate(const FoSource *source) {
  bool is_asked = false;
  FO_FOR_EACH (FoInclude, include, source->unit->includes)
    if (include->to == source && include->enters && include->from && include->from != source &&
        !source->config->in_place)
      is_asked |=
          source->entries > 1 ? fo_expand_include(include) : fo_headers_separate(include->from);
  return is_asked;
}

static bool is_installed(const FoSource *source) {
  return source->is_system || fo_unit_has_adopted(source);
}

/* A line marker keeps a system header's warnings off. With -pedantic GCC warns of the marker
 * itself, so then they are turned off one by one. */
static FoText *installed_out(FoEditor *editor, const FoInclude *include) {
  static const char *const WARNINGS[] = {"pragmas",
                                         "pedantic",
                                         "absolute-value",
                                         "maybe-uninitialized",
                                         "implicit-fallthrough",
                                         "missing-field-initializers",
                                         "unused-but-set-variable",
                                         "strict-aliasing",
                                         "misleading-indentation",
                                         "deprecated-copy",
                                         "old-style-cast",
                                         "conversion",
                                         "sign-conversion",
                                         "float-conversion",
                                         "double-promotion",
                                         "shadow",
                                         "cast-qual",
                                         "cast-align",
                                         "undef",
                                         "unused-macros",
                                         "unused-function",
                                         "unused-parameter",
                                         "unused-variable",
                                         "unknown-pragmas",
                                         "float-equal",
                                         "sign-compare",
                                         "parentheses",
                                         "type-limits",
                                         "long-long",
                                         "unused-local-typedefs",
                                         "deprecated-declarations"};
  const FoConfig *config = editor->source->config;
  FoText *text = fo_text_of(editor, "#pragma GCC diagnostic push\n#ifdef __clang__\n"
                                    "#pragma clang diagnostic ignored \"-Weverything\"\n#endif\n");
  bool has_marker = !config->gcc || !config->pedantic;
  for (size_t i = 0; !has_marker && i < G_N_ELEMENTS(WARNINGS); i++)
    fo_text_add(text, "#pragma GCC diagnostic ignored \"-W%s\"\n", WARNINGS[i]);
  fo_text_add(text, "%s", has_marker ? "# 1 \"<system header>\" 3\n" : "");
  fo_text_include(text, include->to);
  fo_text_fresh_line(text);
  fo_text_add(text, "%s#pragma GCC diagnostic pop", has_marker ? "# 1 \"<user's file>\"\n" : "");
  return text;
}

/* Compilers warn of unused static definitions only in the main file. */
static FoText *written_out(FoEditor *editor, const FoInclude *include) {
  if (is_installed(include->to) && !is_installed(include->from))
    return installed_out(editor, include);
  FoText *text = fo_text_new(editor);
  bool is_outermost = include->from == include->from->unit->main;
  if (is_outermost)
    fo_text_add(text,
                "#pragma GCC diagnostic push\n"
                "#pragma GCC diagnostic ignored \"-Wunused-macros\"\n"
                "#pragma GCC diagnostic ignored \"-Wunused-function\"\n%s",
                include->from->unit->is_cxx
                    ? "#pragma GCC diagnostic ignored \"-Wunused-variable\"\n#ifdef __clang__\n"
                      "#pragma GCC diagnostic ignored \"-Wunused-const-variable\"\n#endif\n"
                    : "#pragma GCC diagnostic ignored \"-Wunused-const-variable\"\n");
  fo_text_include(text, include->to);
  fo_text_fresh_line(text);
  fo_text_add(text, "%s", is_outermost ? "#pragma GCC diagnostic pop" : "");
  return text;
}

static void edit_directives(FoEditor *editor, GHashTable *merged) {
  FoSource *source = editor->source;
  g_autoptr(GHashTable) replaced = g_hash_table_new(NULL, NULL);
  FO_FOR_EACH (FoInclude, include, source->includes) {
    if (!g_hash_table_contains(merged, include->to) || !must_change(include))
      continue;
    FoDirective *directive = fo_source_directive_at(source, include->offset);
    g_hash_table_add(replaced, directive);
    fo_edit_span(editor, directive->span, FO_LAYER_MOVE,
                 include->enters ? written_out(editor, include) : fo_text_of(editor, "%s", ""));
  }
  const GArray *changes = fo_source_relocate(source, source->unit->main);
  for (unsigned i = 0; i < changes->len; i++) {
    FoRelocation change = g_array_index(changes, FoRelocation, i);
    if (!g_hash_table_contains(replaced, fo_source_directive_at(source, change.span.begin) - 1))
      fo_edit_span(editor, change.span, FO_LAYER_NAME, fo_text_of(editor, "%s", change.text));
  }
}

/* Once a header is named by its path, its own #include_next would start from the top again. */
static bool continues_chain(const FoInclude *include) {
  const FoSource *to = include->to;
  const FoDirective *directive = fo_source_directive_at(include->from, include->offset);
  return include->enters && to->entries == 1 && !to->is_system &&
         fo_token_is(&include->from->tokens[directive->first + 1], "include_next") &&
         memmem(to->text, to->size, "include_next", 12);
}

void fo_headers_merge(FoEmitter *emitter) {
  FoUnit *unit = emitter->unit;
  g_autoptr(GHashTable) merged = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) sources = g_ptr_array_new();
  FO_FOR_EACH (FoSource, source, unit->sources)
    if (fo_edits_change(emitter->edits, source) && g_hash_table_add(merged, source))
      g_ptr_array_add(sources, source);
  FO_FOR_EACH (FoSource, source, sources)
    FO_FOR_EACH (FoInclude, include, unit->includes)
      if (include->to == source && include->from && must_change(include) &&
          g_hash_table_add(merged, include->from))
        g_ptr_array_add(sources, include->from);
  g_hash_table_remove(merged, unit->main);
  FO_FOR_EACH (FoSource, source, sources) {
    fo_source_scan(source);
    FoEditor editor = fo_editor_new(emitter->edits, source);
    FO_FOR_EACH (FoInclude, include, source->includes)
      if (source != unit->main && continues_chain(include) && g_hash_table_add(merged, include->to))
        g_ptr_array_add(sources, include->to);
    edit_directives(&editor, merged);
    if (source != unit->main && once_pragma(source))
      fo_edit_span(&editor, once_pragma(source)->span, FO_LAYER_MOVE,
                   fo_text_of(&editor, "%s", ""));
    fo_editor_finish(&editor);
  }
}

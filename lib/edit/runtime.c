/* Gives each file the support code that its new code uses: a copy of those parts of runtime/, or an
 * #include of the header that has them all. */
#include "base/runtime.h"
#include "edit/output.h"
#include <stdlib.h>

#define INCLUDE_LINE "#include \"" FO_RUNTIME_PATH "\""

typedef struct {
  const FoItem *first, *last;
  GHashTable *macros;
} Use;

typedef struct {
  const char *text;
  GPtrArray *macros; /* Those that it defines. */
  bool is_taken;
} Part;

typedef struct {
  GPtrArray *parts;
  GHashTable *defined; /* The macros that the file has from an earlier rewrite. */
  GString *text, *names;
} Writer;

static Use *use_for(FoEmitter *emitter, const FoItem *item) {
  FoArena *arena = emitter->unit->arena;
  item = fo_item_at_file_scope(item);
  Use *use = g_hash_table_lookup(emitter->uses, item->source);
  if (!use) {
    use = FO_NEW(arena, Use);
    *use = (Use){item, item, fo_arena_table(arena, g_str_hash, g_str_equal)};
    g_hash_table_insert(emitter->uses, item->source, use);
    fo_source_scan(item->source);
  }
  use->first = item->span.begin < use->first->span.begin ? item : use->first;
  use->last = item->span.end > use->last->span.end ? item : use->last;
  return use;
}

const char *fo_runtime_use_in(FoEmitter *emitter, const FoItem *item, const char *macro) {
  FoArena *arena = emitter->unit->arena;
  Use *use = use_for(emitter, item);
  if (!g_hash_table_contains(use->macros, macro))
    g_hash_table_add(use->macros, fo_arena_copy(arena, macro, strlen(macro)));
  return macro;
}

const char *fo_runtime_use(FoOutput *output, const char *macro) {
  return fo_runtime_use_in(output->emitter, output->function->code->item, macro);
}

static const char *word_at(FoArena *arena, const char *text) {
  size_t length = 0;
  while (fo_is_word_byte(text[length]))
    length++;
  return fo_arena_copy(arena, text, length);
}

static bool defines(const Part *part, const char *macro) {
  return g_ptr_array_find_with_equal_func(part->macros, macro, g_str_equal, NULL);
}

static GPtrArray *parts_for(const FoSource *source) {
  FoArena *arena = source->unit->arena;

  const char *foreign =
      source->unit->is_cxx ? "#if !defined __cplusplus" : "#if defined __cplusplus";
  GPtrArray *parts = fo_arena_list(arena);
  char **paragraphs = fo_arena_own(arena, fo_runtime_parts(), (GDestroyNotify)g_strfreev);
  for (; *paragraphs; paragraphs++) {
    if (!fo_source_is_shared(source) && g_str_has_prefix(*paragraphs, foreign))
      continue;
    Part *part = FO_NEW(arena, Part);
    *part = (Part){*paragraphs, fo_arena_list(arena), false};
    for (const char *line = part->text; (line = strstr(line, "\n#define "));) {
      const char *macro = word_at(arena, line += strlen("\n#define "));
      if (!defines(part, macro))
        g_ptr_array_add(part->macros, (char *)macro);
    }
    g_ptr_array_add(parts, part);
  }
  return parts;
}

/* A module can include nothing after its first lines, and would not export what is in those. */
bool fo_runtime_may_include(const FoSource *source) {
  return source->config->runtime && !fo_module_is_unit(source);
}

static bool includes_before(const FoSource *source, unsigned offset) {
  FO_FOR_EACH (FoInclude, include, source->includes)
    if (include->to->is_runtime && include->offset < offset) {
      const FoDirective *arm = fo_source_arm_at(source, include->offset);
      if (!arm || offset <= arm->next_arm->span.begin)
        return true;
    }
  return false;
}

bool fo_runtime_is_whole(const FoSource *source) {
  source = source->enclosure ? source->enclosure->source : source;
  FO_FOR_EACH (FoInclude, include, source->includes)
    if (include->to->is_runtime)
      return true;
  return fo_runtime_may_include(source);
}

const char *fo_runtime_spell(FoOutput *output, const char *macro, const char *extension) {
  return fo_runtime_is_whole(output->source) ? fo_runtime_use(output, macro) : extension;
}

const char *fo_runtime_part(const FoSource *source, const char *macro) {
  if (fo_runtime_may_include(source))
    return INCLUDE_LINE;
  FO_FOR_EACH (Part, part, parts_for(source))
    if (defines(part, macro))
      return part->text;
  g_assert_not_reached();
}

/* A test of a macro counts as a use of it, for -Wunused-macros. */
static void add_name(GString *names, const char *macro) {
  const char *line = strrchr(names->str, '\n');
  if (names->len > 0)
    g_string_append(names, strlen(line ? line : names->str) + strlen(macro) + 20 > FO_LINE_WIDTH
                               ? " + \\\n    "
                               : " + ");
  g_string_append_printf(names, "defined %s", macro);
}

/* Writes the part, after those that it mentions. */
static void take(Writer *writer, FoArena *arena, Part *part) {
  const char *guard = word_at(arena, strstr(part->text, "FENV_"));
  if (part->is_taken || g_hash_table_contains(writer->defined, guard))
    return;
  part->is_taken = true;
  for (const char *at = part->text; (at = strstr(at, "FENV_")); at++) {
    const char *macro = word_at(arena, at);
    FO_FOR_EACH (Part, other, writer->parts)
      if (defines(other, macro) && !defines(part, macro))
        take(writer, arena, other);
  }
  g_string_append_printf(writer->text, "%s\n", part->text);
  FO_FOR_EACH (const char, macro, part->macros)
    add_name(writer->names, macro);
}

/* Before the first item that needs them, and outside any #if that the last is not in. */
static unsigned place_for(FoSource *source, const FoItem *first, const FoItem *last) {
  unsigned offset = fo_layout_before(first, true);
  for (const FoDirective *arm = fo_source_arm_at(source, offset);
       arm && arm->next_arm->span.begin < last->span.end; arm = arm->arm)
    offset = fo_source_line_start(source, arm->opener->span.begin);
  return offset;
}

/* The line goes with those that open the file, if it can. */
void fo_runtime_include(FoEdits *edits, const FoItem *first, const FoItem *last) {
  first = fo_item_at_file_scope(first);
  last = fo_item_at_file_scope(last);
  FoSource *source = first->source;
  fo_source_scan(source);
  if (includes_before(source, first->span.begin))
    return;
  unsigned offset = place_for(source, first, last);
  const FoDirective *arm = fo_source_arm_at(source, offset);
  unsigned code = source->tokens[fo_source_live_token(source, 0, 1)].span.begin;
  unsigned after_includes = 0;
  int packs = 0; /* The header's own includes must keep their layout. */
  FO_FOR_DIRECTIVES (directive, source, ((FoSpan){0, MIN(offset, code)})) {
    if (directive->kind == FO_PRAGMA && g_str_has_prefix(directive->words, "pack"))
      packs = strstr(directive->words, "pop") || g_str_has_suffix(directive->words, "()")
                  ? MAX(packs - 1, 0)
                  : packs + 1;
    if (directive->kind == FO_INCLUDE && directive->arm == arm && packs == 0)
      after_includes = fo_source_whole_lines(source, directive->span).end;
  }
  offset = after_includes ? after_includes : offset;
  if (fo_edits_insert(edits, source, offset, INCLUDE_LINE))
    return;
  FoEditor editor = fo_editor_new(edits, source);
  bool starts_line =
      fo_source_line_start(source, offset) == offset || offset == fo_source_start(source);
  FoText *text = fo_text_of(&editor, "%s" INCLUDE_LINE "\n%s", starts_line ? "" : "\n",
                            after_includes ? "" : "\n");
  fo_edit_span(&editor, (FoSpan){offset, offset}, FO_LAYER_MOVE, text);
  fo_editor_finish(&editor);
}

/* MSVC takes its pragma from the header, so even a file that uses no macro gets it. */
void fo_runtime_note_changes(FoEmitter *emitter, FoSource *source) {
  if (!fo_runtime_may_include(source) || !fo_edits_change(emitter->edits, source))
    return;
  FoSpan changed = fo_edits_extent(emitter->edits, source);
  bool has_one = false;
  FO_FOR_EACH (FoItem, item, source->items)
    if (item->span.end >= changed.begin && (!has_one || item->outer_begin <= changed.end)) {
      use_for(emitter, item);
      has_one = true;
    }
}

/* Both are resolved. */
static char *path_between(const char *folder, const char *file) {
  GString *path = g_string_new(NULL);
  g_autofree char *above = g_strconcat(folder, g_str_equal(folder, "/") ? "" : "/", NULL);
  for (; !g_str_has_prefix(file, above); g_string_append(path, "../")) {
    above[strlen(above) - 1] = '\0';
    strrchr(above, '/')[1] = '\0';
  }
  return g_string_free(g_string_append(path, file + strlen(above)), FALSE);
}

void fo_runtime_name_header(const FoSource *source, GString *text) {
  const FoConfig *config = source->config;
  if (!config->runtime)
    return;
  g_autofree char *path = fo_command_path(config->directory, source->path);
  g_autofree char *parent = g_path_get_dirname(path);
  g_autofree char *real = config->in_place ? realpath(parent, NULL) : NULL;
  g_autofree char *name = path_between(real ? real : config->output_folder, config->runtime);
  g_string_replace(text, FO_RUNTIME_PATH, name, 0);
}

void fo_runtime_emit(FoEmitter *emitter, FoSource *source) {
  const Use *use = g_hash_table_lookup(emitter->uses, source);
  if (use && fo_runtime_may_include(source))
    fo_runtime_include(emitter->edits, use->first, use->last);
  if (!use || fo_runtime_may_include(source) || includes_before(source, use->first->span.begin))
    return;
  FoArena *arena = emitter->unit->arena;
  unsigned offset = place_for(source, use->first, use->last);
  Writer writer = {parts_for(source), fo_arena_table(arena, g_str_hash, g_str_equal),
                   fo_arena_string(arena), fo_arena_string(arena)};
  FO_FOR_DIRECTIVES (directive, source, ((FoSpan){0, offset}))
    if (directive->kind == FO_DEFINE)
      g_hash_table_add(writer.defined,
                       (char *)word_at(arena, source->tokens[directive->first + 2].text));
  FO_FOR_EACH (Part, part, writer.parts)
    FO_FOR_EACH (const char, macro, part->macros)
      if (g_hash_table_contains(use->macros, macro))
        take(&writer, arena, part);
  if (writer.text->len == 0)
    return;

  fo_module_export_runtime(source, writer.text);
  /* -Weffc++ objects to any overloaded comma. */
  if (strstr(writer.text->str, "operator,")) {
    g_string_prepend(writer.text, "#pragma GCC diagnostic push\n#ifdef __cplusplus\n"
                                  "#pragma GCC diagnostic ignored \"-Weffc++\"\n#endif\n");
    g_string_append(writer.text, "#pragma GCC diagnostic pop\n");
  }
  FoEditor editor = fo_editor_new(emitter->edits, source);
  FoText *text = fo_text_new(&editor);
  fo_text_fresh_line(text);
  fo_text_add(
      text,
      "/* Added by fenv-outline, to keep operations in order with the floating-point "
      "environment. */\n%s#if %s\n#endif /* That counts as a use, for -Wunused-macros. */\n\n",
      writer.text->str, writer.names->str);
  fo_edit_span(&editor, (FoSpan){offset, offset}, FO_LAYER_MOVE, text);
  fo_editor_finish(&editor);
}

/* Copies into each file the parts of the headers in runtime/ that its new code uses. A part is one
 * paragraph with a guard of its own, since a header and its user may both have it. */
#include "edit/output.h"

/* All the headers, one after the other. The build makes it. */
extern const char fo_runtime_text[];

enum { LINE_WIDTH = 100 };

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

const char *fo_runtime_use_in(FoEmitter *emitter, const FoItem *item, const char *macro) {
  FoArena *arena = emitter->unit->arena;
  Use *use = g_hash_table_lookup(emitter->uses, item->source);
  if (!use) {
    use = FO_NEW(arena, Use);
    *use = (Use){item, item, fo_arena_table(arena, g_str_hash, g_str_equal)};
    g_hash_table_insert(emitter->uses, item->source, use);
  }
  use->last = item;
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

/* A header that is edited in place may be included from either language. */
static GPtrArray *parts_for(const FoSource *source) {
  FoArena *arena = source->unit->arena;
  bool is_shared = source->config->in_place && g_str_has_suffix(source->path, ".h");
  const char *foreign =
      source->unit->is_cxx ? "#if !defined __cplusplus" : "#if defined __cplusplus";
  GPtrArray *parts = fo_arena_list(arena);
  char **paragraphs =
      fo_arena_own(arena, g_strsplit(fo_runtime_text, "\n\n", 0), (GDestroyNotify)g_strfreev);
  for (; *paragraphs; paragraphs++) {
    if (!g_str_has_prefix(*paragraphs, "#if") ||
        (!is_shared && g_str_has_prefix(*paragraphs, foreign)))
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

const char *fo_runtime_part(const FoSource *source, const char *macro) {
  FO_FOR_EACH (Part, part, parts_for(source))
    if (defines(part, macro))
      return part->text;
  g_assert_not_reached();
}

/* A test of a macro counts as a use of it, for -Wunused-macros. */
static void add_name(GString *names, const char *macro) {
  const char *line = strrchr(names->str, '\n');
  if (names->len > 0)
    g_string_append(names, strlen(line ? line : names->str) + strlen(macro) + 20 > LINE_WIDTH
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
static unsigned place_for(FoSource *source, const Use *use) {
  unsigned offset = fo_layout_before(use->first, true);
  for (const FoDirective *arm = fo_source_arm_at(source, offset);
       arm && arm->next_arm->span.begin < use->last->span.end; arm = arm->arm)
    offset = fo_source_line_start(source, arm->opener->span.begin);
  return offset;
}

void fo_runtime_emit(FoEmitter *emitter, FoSource *source) {
  const Use *use = g_hash_table_lookup(emitter->uses, source);
  if (!use)
    return;
  FoArena *arena = emitter->unit->arena;
  unsigned offset = place_for(source, use);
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
  g_autofree char *is_strict = fo_target_strict_condition();
  g_string_replace(writer.text, "FENV_CLANG_IS_STRICT", is_strict, 0);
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

/* Starts the output of a unit and of a function, and adds what belongs to whole files. */
#include "edit/output.h"
#include "syntax/macro.h"

FoEmitter *fo_emitter_new(FoUnit *unit) {
  FoArena *arena = unit->arena;
  FoEmitter *emitter = FO_NEW(arena, FoEmitter);
  *emitter = (FoEmitter){unit,
                         unit->config,
                         fo_edits_new(unit),
                         .names = fo_arena_table(arena, g_str_hash, g_str_equal),
                         .tags = fo_arena_table(arena, NULL, NULL),
                         .removed = fo_arena_table(arena, NULL, NULL),
                         .uses = fo_arena_table(arena, NULL, NULL),
                         .visible_words = fo_arena_table(arena, NULL, NULL)};
  return emitter;
}

FoOutput *fo_output_new(FoEmitter *emitter, FoEditor *editor, const FoPlan *plan) {
  FoTree *tree = plan->function->code->tree;
  FoOutput *output = FO_NEW(tree->arena, FoOutput);
  *output = (FoOutput){.emitter = emitter,
                       .editor = editor,
                       .config = emitter->config,
                       .plan = plan,
                       .function = plan->function,
                       .tree = tree,
                       .source = tree->source,
                       .arena = tree->arena,
                       .hoisted = fo_arena_table(tree->arena, NULL, NULL)};
  return output;
}

static void reach_written_out(FoSource *source, GHashTable *reached) {
  FoArena *arena = source->unit->arena;
  for (unsigned i = 0; source->draft && i < source->draft->patches->len; i++) {
    const char *text = g_array_index(source->draft->patches, FoPatch, i).before;
    const char *end = text + strlen(text);
    char quote = 0;
    for (size_t length = 0; (text = fo_next_word(text + length, end, &quote, &length));)
      fo_macro_reach(source->unit, fo_arena_copy(arena, text, length), reached);
  }
}

/* The names of the macros that the calls which have been written out may have used. */
static GHashTable *find_written_out(FoUnit *unit) {
  g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
  FO_FOR_EACH (FoSource, source, unit->sources)
    reach_written_out(source, reached);
  FO_FOR_EACH (FoSource, source, unit->sources)
    for (unsigned i = 0; source->calls && g_hash_table_size(reached) > 0 && i < source->calls->len;
         i++)
      g_hash_table_remove(reached,
                          fo_macro_called(unit, &g_array_index(source->calls, FoMacroCall, i)));
  GHashTable *names = fo_arena_table(unit->arena, g_str_hash, g_str_equal);
  GHashTableIter macros;
  g_hash_table_iter_init(&macros, reached);
  for (void *macro; g_hash_table_iter_next(&macros, &macro, NULL);)
    g_hash_table_add(names, (char *)((FoMacro *)macro)->name);
  return names;
}

const char *fo_emit_mention(FoSource *source, const FoDirective *definition) {
  const FoToken *name = &source->tokens[definition->first + 2];
  if (definition->kind != FO_DEFINE || !fo_token_is(name - 1, "define"))
    return "";
  return fo_arena_printf(source->unit->arena, "\n#ifdef %.*s /* For -Wunused-macros. */\n#endif",
                         (int)name->length, name->text);
}

/* -Wunused-macros looks only at the main file, which will also hold the headers that change. */
static void mention_written_out(FoEmitter *emitter, FoSource *source, GHashTable *names) {
  if ((source != emitter->unit->main && emitter->config->in_place) ||
      g_hash_table_size(names) == 0 || !fo_edits_change(emitter->edits, source))
    return;

  FoEditor editor = fo_editor_new(emitter->edits, source);
  FO_FOR_DIRECTIVES (directive, source, ((FoSpan){0, source->size})) {
    const FoToken *name = &source->tokens[MIN(directive->first + 2, directive->last)];
    g_autofree char *word = g_strndup(name->text, name->length);
    const char *mention =
        g_hash_table_contains(names, word) ? fo_emit_mention(source, directive) : "";
    bool has_one = directive[1].kind == FO_IF && directive[1].first == directive->last + 1 &&
                   fo_token_is(&source->tokens[directive[1].last], word);
    if (*mention && !directive->dead && !has_one)
      fo_edit_span(&editor, directive->span, FO_LAYER_GUARD, fo_text_wrap(&editor, "", mention));
  }
  fo_editor_finish(&editor);
}

/* Those that are marked `is_system` keep their names inside another macro's call. */
static bool writes_out_system_macro(FoUnit *unit, const FoPatch *patch) {
  g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
  const char *end = patch->before + strlen(patch->before);
  const FoMacro *called = NULL;
  size_t length = 0;
  char quote = 0;
  for (const char *word = patch->before;
       (word = fo_next_word(word + length, end, &quote, &length));) {
    const char *name = fo_arena_copy(unit->arena, word, length);
    called = word == patch->before ? fo_macro_named(unit, name) : called;
    if (called)
      fo_macro_reach(unit, name, reached);
  }
  g_autoptr(GList) macros = g_hash_table_get_keys(reached);
  for (const GList *link = macros; link; link = link->next) {
    const FoMacro *macro = link->data;
    if (macro->is_in_system_header && macro->is_function_like && !fo_macro_is_own(macro->name) &&
        (macro == called || !macro->is_system))
      return true;
  }
  return false;
}

static void add_lines(FoEditor *editor, unsigned offset, FoLayer layer, const char *lines) {
  FoText *text = fo_text_new(editor);
  fo_text_fresh_line(text);
  fo_text_add(text, "%s", lines);
  fo_edit_span(editor, (FoSpan){offset, offset}, layer, text);
}

/* Compilers do not warn of a conversion in a system's macro, until that is written out. */
static void excuse_written_out(FoEmitter *emitter, FoSource *source) {
  if (!source->draft || !fo_edits_change(emitter->edits, source))
    return;
  FoEditor editor = fo_editor_new(emitter->edits, source);
  unsigned done = 0;
  for (unsigned i = 0; i < source->draft->patches->len; i++) {
    const FoPatch *patch = &g_array_index(source->draft->patches, FoPatch, i);
    const FoItem *item = fo_source_item_at(source, patch->span.begin);
    if (!item || item->span.begin < done || !writes_out_system_macro(source->unit, patch))
      continue;
    FoSpan span = fo_layout_item(item);
    add_lines(&editor, span.begin, FO_LAYER_JUMP,
              "#pragma GCC diagnostic push /* A system's macro is written out below. */\n"
              "#pragma GCC diagnostic ignored \"-Wconversion\"\n"
              "#pragma GCC diagnostic ignored \"-Wfloat-conversion\"\n");
    add_lines(&editor, span.end, FO_LAYER_GUARD, "#pragma GCC diagnostic pop\n");
    done = span.end;
  }
  fo_editor_finish(&editor);
}

static bool is_editable(const FoSource *source) {
  return source->tokens && !source->is_system && !fo_headers_problem(source);
}

void fo_emit_files(FoEmitter *emitter) {
  GHashTable *written_out = find_written_out(emitter->unit);
  FO_FOR_EACH (FoSource, source, emitter->unit->sources)
    if (is_editable(source))
      fo_runtime_note_changes(emitter, source);
  FO_FOR_EACH (FoSource, source, emitter->unit->sources) {
    if (!is_editable(source))
      continue;
    fo_runtime_emit(emitter, source);
    fo_emit_pragma_guards(emitter, source);
    fo_emit_loop_hint_excuse(emitter, source);
    mention_written_out(emitter, source, written_out);
    excuse_written_out(emitter, source);
  }
  fo_module_rename_runtime(emitter);
}

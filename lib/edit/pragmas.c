/* Moves, removes and guards floating-point pragmas. GCC knows none of them, and warns. */
#include "edit/output.h"

/* Some other compilers honour the pragmas, and get no fences. */
const char *fo_emit_unless_gcc(const FoSource *source) {
  return fo_runtime_is_whole(source) ? "#if defined __clang__ || !defined __GNUC__\n"
                                     : "#ifdef __clang__\n";
}

static void add_pragma(FoOutput *output, FoText *text, const FoDirective *pragma) {
  const char *line = fo_layout_text(output, pragma->span);
  const char *quote = strchr(line, '"');
  if (pragma->is_operator)
    fo_text_add(text, "#pragma %.*s\n", (int)(strrchr(line, '"') - quote - 1), quote + 1);
  else
    fo_text_add(text, "%s\n", line);
}

/* The blocks of a loop that moves need no FENV_ACCESS of their own, if nothing in it says more. */
static void remove_inner_pragmas(FoOutput *output, FoNode *loop) {
  FoSpan span = fo_node_span(loop);
  FO_FOR_DIRECTIVES (pragma, output->source, span)
    if (!fo_pragma_is_floating(pragma) || pragma->is_operator ||
        !g_str_equal(pragma->words, "STDC FENV_ACCESS ON") ||
        output->source->tokens[pragma->first].call ||
        fo_source_is_added(output->source, pragma->span))
      return;
  FO_FOR_DIRECTIVES (pragma, output->source, span)
    fo_emit_remove_pragma(output, pragma, "");
}

void fo_emit_opening_pragmas(FoOutput *output, FoText *text, const FoRegion *region) {
  bool is_guarded = output->config->gcc;
  fo_text_add(text, "%s", is_guarded ? fo_emit_unless_gcc(output->source) : "");
  FO_FOR_EACH (FoDirective, pragma, region->inherited)
    add_pragma(output, text, pragma);
  FO_FOR_EACH (FoDirective, pragma, region->own) {
    add_pragma(output, text, pragma);
    fo_emit_remove_pragma(output, pragma, "");
  }
  if (region->own->len == 0)
    fo_text_add(text, "#pragma STDC FENV_ACCESS ON\n");
  if (region->own->len == 0 && output->config->in_place)
    remove_inner_pragmas(output, region->node);
  fo_text_add(text, "%s", is_guarded ? "#endif\n" : "");
}

/* An #if group that holds nothing but the pragma goes with it. */
void fo_emit_remove_pragma(FoOutput *output, FoDirective *pragma, const char *replacement) {
  FoSpan span = pragma->span;
  const FoDirective *arm = pragma->arm;
  if (arm && arm->kind == FO_IF && arm->last + 1 == pragma->first &&
      arm->closer->first == pragma->last + 1)
    span = (FoSpan){arm->span.begin, arm->closer->span.end};
  FoSpan lines = fo_source_whole_lines(output->source, span);
  bool is_alone = lines.end != span.end;
  const char *indent = fo_layout_indent(
      output,
      output->source->tokens[fo_source_live_token(output->source, pragma->last, 1)].span.begin);
  fo_edit_span(output->editor, lines, FO_LAYER_JUMP,
               *replacement && is_alone ? fo_text_of(output->editor, "%s%s\n", indent, replacement)
                                        : fo_text_of(output->editor, "%s", replacement));
  g_hash_table_add(output->emitter->removed, pragma);
}

static bool may_be_hidden_from_gcc(const FoSource *source, const FoDirective *pragma) {
  return (fo_arm_questions(source, pragma->arm) & FO_ASKS_IDENTITY) &&
         (!fo_source_is_added(source, pragma->span) || pragma->arm->last + 1 == pragma->first) &&
         (source->config->clang || pragma->arm->dead);
}

static bool needs_guard(const FoEmitter *emitter, FoSource *source, FoDirective *directive) {
  return fo_pragma_is_floating(directive) && !g_hash_table_contains(emitter->removed, directive) &&
         !source->tokens[directive->first].call &&
         !(source->config->in_place && source->tokens[directive->first].stands_for_call) &&
         !may_be_hidden_from_gcc(source, directive);
}

void fo_emit_pragma_guards(FoEmitter *emitter, FoSource *source) {
  if (!emitter->config->gcc)
    return;
  FoEditor editor = fo_editor_new(emitter->edits, source);
  FO_FOR_DIRECTIVES (directive, source, ((FoSpan){0, source->size})) {
    if (!needs_guard(emitter, source, directive))
      continue;
    FoSpan span = directive->span;
    for (; directive[1].first == directive->last + 1 && needs_guard(emitter, source, directive + 1);
         directive++)
      span.end = directive[1].span.end;
    FoSpan lines = fo_source_whole_lines(source, span);
    FoText *text = fo_text_new(&editor);
    fo_text_fresh_line(text);
    fo_text_add(text, "%s", fo_emit_unless_gcc(source));
    fo_text_quote(text, lines, 0);
    fo_text_fresh_line(text);
    fo_text_add(text, "#endif\n");
    fo_edit_span(&editor, lines, FO_LAYER_GUARD, text);
  }
  fo_editor_finish(&editor);
}

static bool asks_for_vectors(FoSource *source) {
  FO_FOR_DIRECTIVES (directive, source, ((FoSpan){0, source->size}))
    if (directive->words && !directive->dead &&
        (g_str_has_prefix(directive->words, "clang loop") ||
         (g_str_has_prefix(directive->words, "omp ") && fo_is_one_of("simd", directive->words))))
      return true;
  return false;
}

void fo_emit_loop_hint_excuse(FoEmitter *emitter, FoSource *source) {
  static const char EXCUSE[] = "#pragma clang diagnostic ignored \"-Wpass-failed\"";
  if (!emitter->config->clang || !source->draft || source->draft->patches->len == 0 ||
      source->items->len == 0 || !asks_for_vectors(source) ||
      memmem(source->text, source->size, EXCUSE, strlen(EXCUSE)))
    return;
  FoEditor editor = fo_editor_new(emitter->edits, source);
  unsigned start = fo_layout_before(source->items->pdata[0], true);
  FoText *text = fo_text_new(&editor);
  fo_text_fresh_line(text);
  fo_text_add(text, "#ifdef __clang__ /* It cannot vectorise a strict loop. */\n%s\n#endif\n",
              EXCUSE);
  fo_edit_span(&editor, (FoSpan){start, start}, FO_LAYER_MOVE, text);
  fo_editor_finish(&editor);
}

/* The order in which a function's plan becomes edits. */
#include "edit/output.h"

FoEmitter *fo_emitter_new(FoUnit *unit, FoTarget target) {
  FoArena *arena = unit->arena;
  FoEmitter *emitter = FO_NEW(arena, FoEmitter);
  *emitter = (FoEmitter){unit,
                         target,
                         fo_edits_new(unit),
                         fo_arena_table(arena, g_str_hash, g_str_equal),
                         fo_arena_table(arena, fo_cursor_hash, fo_cursor_equal),
                         fo_arena_table(arena, NULL, NULL),
                         fo_arena_table(arena, NULL, NULL)};
  return emitter;
}

static const char UNOPTIMISED[] = "GCC optimize ( \"O0\" , \"rounding-math\" , \"no-fast-math\" )";

/* The pragmas hold for the whole item, which includes any functions that are made for it. */
static void turn_optimiser_off(FoOutput *output, FoText *before) {
  const FoItem *item = output->plan->function->code->item;
  FO_FOR_DIRECTIVES (directive, output->source, ((FoSpan){0, item->span.begin}))
    if (directive->words && g_str_equal(directive->words, UNOPTIMISED) &&
        fo_source_item_at(
            output->source,
            output->source->tokens[fo_source_live_token(output->source, directive->last, 1)]
                .span.begin) == item)
      return;
  fo_text_fresh_line(before);
  fo_text_add(before,
              "#ifndef __clang__\n#pragma GCC push_options\n"
              "#pragma GCC optimize(\"O0\", \"rounding-math\", \"no-fast-math\")\n#endif\n");
  FoText *after = fo_text_new(output->editor);
  fo_text_fresh_line(after);
  fo_text_add(after, "#ifndef __clang__\n#pragma GCC pop_options\n#endif\n");
  unsigned last = fo_node_last_token(output->tree->root);
  unsigned end =
      output->source->tokens[last + fo_token_is(&output->source->tokens[last + 1], ";")].span.end;
  fo_edit_span(output->editor, (FoSpan){end, end}, FO_LAYER_GUARD, after);
}

FoOutput *fo_emit_plan(FoEmitter *emitter, FoEditor *editor, const FoPlan *plan) {
  FoTree *tree = plan->function->code->tree;
  FoOutput *output = FO_NEW(tree->arena, FoOutput);
  *output = (FoOutput){.emitter = emitter,
                       .editor = editor,
                       .plan = plan,
                       .tree = tree,
                       .source = tree->source,
                       .arena = tree->arena,
                       .removed = fo_arena_list(tree->arena),
                       .hoisted = fo_arena_table(tree->arena, NULL, NULL),
                       .functions = fo_arena_table(tree->arena, NULL, NULL)};
  bool is_unoptimised = plan->fallback.rule && emitter->target.gcc;
  if (is_unoptimised || plan->outlines->len > 0) {
    FoText *before = fo_text_new(editor);
    if (is_unoptimised)
      turn_optimiser_off(output, before);
    if (emitter->unit->is_cxx) {
      fo_emit_lambdas(output);
    } else if (plan->outlines->len > 0) {
      fo_emit_hoists(output, before);
      fo_emit_outlines(output, before);
    }
    unsigned offset = fo_layout_before(plan->function->code->item, false);
    if (!fo_text_is_empty(before))
      fo_edit_span(editor, (FoSpan){offset, offset}, FO_LAYER_JUMP, before);
  }
  fo_emit_loops(output);
  fo_emit_fences(output);
  return output;
}

void fo_emit_accept(const FoOutput *output) {
  fo_prelude_note(output->emitter, output->plan->function->code->item, output->needs);
  FO_FOR_EACH (FoDirective, pragma, output->removed)
    g_hash_table_add(output->emitter->removed, pragma);
}

void fo_emit_files(FoEmitter *emitter) {
  FO_FOR_EACH (FoSource, source, emitter->unit->sources) {
    if (!source->tokens || source->is_system || fo_headers_problem(source))
      continue;
    fo_prelude_emit(emitter, source);
    fo_emit_pragma_guards(emitter, source);
  }
}

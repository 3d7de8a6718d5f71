/* Starts the output of a unit and of a function, and adds what belongs to whole files. */
#include "edit/output.h"

FoEmitter *fo_emitter_new(FoUnit *unit) {
  FoArena *arena = unit->arena;
  FoEmitter *emitter = FO_NEW(arena, FoEmitter);
  *emitter = (FoEmitter){unit,
                         unit->config,
                         fo_edits_new(unit),
                         fo_arena_table(arena, g_str_hash, g_str_equal),
                         fo_arena_table(arena, NULL, NULL),
                         fo_arena_table(arena, NULL, NULL),
                         fo_arena_table(arena, NULL, NULL),
                         fo_arena_table(arena, NULL, NULL)};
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

void fo_emit_files(FoEmitter *emitter) {
  FO_FOR_EACH (FoSource, source, emitter->unit->sources) {
    if (!source->tokens || source->is_system || fo_headers_problem(source))
      continue;
    fo_prelude_emit(emitter, source);
    fo_runtime_emit(emitter, source);
    fo_emit_pragma_guards(emitter, source);
  }
}

/* Keeps a function that the tool has made `noinline` from ending in a jump to fesetround. On some
 * processors that takes several times as long as a call. */
#include "edit/output.h"
#include "facts/openmp.h"

FoEnding fo_tail_ending(FoSummaries *summaries, FoNode *block) {
  FO_FOR_CHILDREN (statement, block) {
    const FoSummary *cleanup = statement->kind == FO_DECL_STMT && statement[1].kind == FO_VAR_DECL
                                   ? fo_summaries_of_cleanup(summaries, statement[1].decl)
                                   : NULL;
    if (cleanup && (cleanup->effects & FO_TOUCHES))
      return FO_ENDS_WITH_GUARD;
  }
  FoNode *last = block->size > 1 ? fo_node_strip(fo_node_last_child(block)) : block;
  const FoSummary *callee =
      last->kind == FO_CALL_EXPR ? fo_summaries_of_call(summaries, last) : NULL;
  return callee && (callee->effects & FO_TOUCHES) ? FO_ENDS_WITH_CALL : FO_ENDS_PLAINLY;
}

const char *fo_tail_barrier(FoOutput *output) {
  const char *macro = fo_runtime_spell(output, "FENV_NO_TAIL_CALL", NULL);
  return macro ? "FENV_NO_TAIL_CALL;"
               : "__asm__ __volatile__(\"\"); /* A tail call would be slow. */";
}

/* A guard's destructor comes after the last statement, but before that of an earlier variable. */
static void start_block(FoOutput *output, FoNode *block) {
  if (fo_openmp_constructs(output->function)->len == 0)
    fo_opening_insert(output, block, FO_LAYER_JUMP,
                      fo_arena_printf(output->arena, "%s;\n",
                                      fo_runtime_use(output, "FENV_NO_TAIL_CALL_AT_END")));
}

void fo_tail_prevent(FoOutput *output, FoNode *block, FoEnding ending) {
  if (fo_function_says(output->function->node, "constexpr consteval"))
    return;
  if (ending == FO_ENDS_WITH_CALL)
    fo_layout_end_block(output, block, fo_tail_barrier(output));
  else if (ending == FO_ENDS_WITH_GUARD && output->tree->unit->is_cxx)
    start_block(output, block);
}

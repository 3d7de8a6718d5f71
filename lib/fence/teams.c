/* Gives the threads of an OpenMP construct in strict code the mode of the thread that reaches it.
 * LLVM's runtime does that by itself; GCC's does not. */
#include "fence/marks.h"
#include "syntax/macro.h"

static bool is_strict_team(const FoOutput *output, const GPtrArray *constructs,
                           const FoConstruct *construct) {
  FoNode *statement = construct->statement;
  return statement && fo_openmp_says(construct, "parallel") &&
         !fo_openmp_says(construct, "target") && !fo_openmp_around(constructs, statement->parent) &&
         fo_node_function(statement) == output->function->node &&
         fo_state_is_strict(fo_regions_state(output->function->code, statement->parent));
}

typedef struct {
  FoOutput *output;
  const FoConstruct *construct;
  GString *fences;
} Lanes;

static void add_fence(const FoToken *name, const FoToken *clause, void *data) {
  Lanes *lanes = data;
  const FoNode *use = fo_token_is_one_of(clause, "reduction lastprivate")
                          ? fo_openmp_use_of(lanes->construct, name)
                          : NULL;
  if (use && fo_type_is_floating(use->type))
    g_string_append_printf(lanes->fences, " %s = %s(%s);", fo_node_name(use),
                           fo_fence_macro(lanes->output, FO_FENCE), fo_node_name(use));
}

/* GCC adds up the lanes of `omp simd reduction` wherever the sum is next used, in whatever mode. */
static void hold_lanes(FoOutput *output, const FoConstruct *construct) {
  FoNode *loop = construct->statement;
  if (!loop || construct->forks || !fo_openmp_says(construct, "simd") ||
      loop->parent->kind != FO_COMPOUND_STMT || fo_node_function(loop) != output->function->node ||
      !fo_state_is_strict(fo_regions_state(output->function->code, loop)))
    return;
  const FoToken *last = &output->source->tokens[fo_statement_last_token(loop)];
  if (last->call || (fo_node_next(loop) && fo_token_is(last + 3, "FENV_FENCE")))
    return;
  Lanes lanes = {output, construct, fo_arena_string(output->arena)};
  fo_openmp_visit_names(construct, add_fence, &lanes);
  const char *indent = fo_layout_indent(output, fo_node_span(loop).begin);
  if (lanes.fences->len > 0)
    fo_edit_span(
        output->editor, fo_statement_span(loop), FO_LAYER_JUMP,
        fo_text_wrap(output->editor, "",
                     fo_arena_printf(output->arena, "\n%s%s", indent, lanes.fences->str + 1)));
}

void fo_teams_write(FoOutput *output) {
  FoSource *source = output->source;
  if (!output->config->gcc || !fo_macro_named(source->unit, "FE_UPWARD"))
    return;
  const GPtrArray *constructs = fo_openmp_constructs(output->function);
  FO_FOR_EACH (FoConstruct, construct, constructs) {
    hold_lanes(output, construct);
    if (!is_strict_team(output, constructs, construct))
      continue;
    FoSpan span = fo_statement_span(construct->statement);
    const FoDirective *first = construct->pragma;
    if (first->arm != fo_source_arm_at(source, span.begin))
      first = first->arm ? first->arm->opener : NULL;
    const FoToken *last = &source->tokens[fo_statement_last_token(construct->statement)];
    if (!first || source->tokens[first->first].call ||
        first->arm != fo_source_arm_at(source, span.end - 1) || last->call ||
        !fo_token_is_one_of(last, "; }") || fo_token_is(last + 1, "FENV_RESET_WORKERS"))
      continue;
    fo_runtime_use(output, "FENV_SET_WORKERS");
    const char *indent = fo_layout_indent(output, span.begin);
    FoSpan margin = fo_source_indent(source, first->span.begin);
    bool is_listed = construct->statement->parent->kind == FO_COMPOUND_STMT &&
                     !fo_statement_may_be_body(construct->statement);
    fo_edit_span(
        output->editor,
        (FoSpan){margin.end == first->span.begin ? margin.begin : first->span.begin, span.end},
        FO_LAYER_JUMP,
        fo_text_wrap(output->editor,
                     fo_arena_printf(output->arena, "%s%sFENV_SET_WORKERS;\n", indent,
                                     is_listed ? "" : "{ "),
                     fo_arena_printf(output->arena, "\n%sFENV_RESET_WORKERS;%s", indent,
                                     is_listed ? "" : " }")));
  }
}

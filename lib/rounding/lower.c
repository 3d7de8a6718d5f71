/* Lowers FENV_ROUND to FENV_ACCESS code, in the steps of FoLowered. What cannot be lowered is an
 * error, as no compiler would do it instead. */
#include "rounding/constants.h"
#include "rounding/reductions.h"
#include "rounding/write.h"
#include "syntax/macro.h"

/* A macro may be written out for the next parse, so its check is noted at once. It is written last,
 * when no direction is left to apply to it. */
static GString *checks_of(const FoRoundStep *step, const FoItem *item) {
  FoLowering *state = step->state;
  state->checks = state->checks ?: fo_arena_table(state->arena, g_str_hash, g_str_equal);
  char *place =
      fo_arena_printf(state->arena, "%u %s %s", fo_source_origin(item->source, item->span.begin),
                      fo_decl_name(item->decl), item->source->path);
  if (!g_hash_table_contains(state->checks, place))
    g_hash_table_insert(state->checks, place, fo_arena_string(state->arena));
  return g_hash_table_lookup(state->checks, place);
}

static GPtrArray *find_constants(FoRoundStep *step, const FoCode *code, const FoDemand *demands) {
  GPtrArray *constants = fo_arena_list(code->tree->arena);
  GString *checks = checks_of(step, code->item);
  fo_round_fail(step, code->item->source,
                fo_round_constants(step->facts, code, demands, constants));
  FO_FOR_EACH (FoConstant, constant, constants)
    fo_round_fail(step, code->item->source, fo_round_check(checks, code->item, constant));
  FO_FOR_SUBTREE (node, code->tree->root)
    if (demands[node - code->tree->root].scope > FO_TO_NEAREST)
      fo_round_check_integer(checks, code->item, node);
  return constants;
}

static void lower_constants(FoRoundStep *step, FoEditor *editor, const FoCode *code,
                            FoDemand *demands) {
  FoNode *first = NULL;
  unsigned count = 0;
  const GPtrArray *constants = find_constants(step, code, demands);
  FO_FOR_EACH (FoConstant, constant, constants) {
    memset(&demands[constant->node - code->tree->root], 0, constant->node->size * sizeof *demands);
    if (fo_constant_needs_float_h(constant))
      fo_emit_round_include(editor, code->item, "float.h", step->given);
    if (constant->is_replaced) {
      fo_emit_constant(editor, constant);
      if (fo_constant_needs_math(constant))
        fo_emit_round_include(editor, code->item, "math.h", step->given);
      first = count++ ? first : constant->node;
    }
  }
  if (first)
    fo_explain_at(step->remarks, FO_REMARK, "round-lowered", editor->source,
                  fo_node_span(first).begin,
                  "FENV_ROUND: %u constant%s in '%s' rounded during translation", count,
                  count == 1 ? "" : "s", fo_node_name(code->tree->root));
  if (code->tree->unit->is_cxx)
    fo_emit_round_lambdas(editor, code, demands);
}

static void explain_scope(FoRoundStep *step, FoSource *source, const FoRoundScope *scope) {
  unsigned count = 0;
  for (unsigned i = 0; i < scope->switches->len; i++) {
    FoSwitchKind kind = g_array_index(scope->switches, FoSwitch, i).kind;
    count += kind == FO_SWITCH_AROUND || kind >= FO_SWITCH_EFFECT ? 2 : 1;
  }
  FoSpan span = fo_node_span(scope->node);
  const FoDirective *pragma = fo_round_first_pragma(source, span);
  fo_explain_at(step->remarks, FO_REMARK, "round-lowered", source,
                pragma ? pragma->span.begin : span.begin,
                "FENV_ROUND became FENV_ACCESS code that sets the mode in %u place%s%s", count,
                count == 1 ? "" : "s",
                fo_node_is_loop(scope->node) ? ", taking in the loop around the block" : "");
}

static void lower_operations(FoRoundStep *step, FoEditor *editor, const FoCode *code,
                             const FoDemand *demands) {
  FoRoundPlan plan = fo_round_plan(code, demands);
  if (plan.problem.rule) {
    fo_round_fail(step, editor->source, plan.problem);
    return;
  }
  FO_FOR_EACH (FoRoundScope, scope, plan.scopes) {
    fo_emit_round_support(editor, code->item, scope, step->given);
    fo_emit_round_scope(editor, code, scope, step->replaced);
    if (step->config->in_place)
      fo_round_drop_braces(editor, scope, step->replaced);
    explain_scope(step, editor->source, scope);
  }
}

static void make_room(FoEditor *editor, const FoCode *code, const FoDemand *demands) {
  const GPtrArray *scopes = fo_round_plan(code, demands).scopes;
  FO_FOR_EACH (FoRoundScope, scope, scopes)
    fo_round_make_room(editor, scope);
}

static void lower_item(FoRoundStep *step, FoEditor *editor, const FoCode *code) {
  FoDemand *demands = fo_modes_find(step->facts->summaries, code);
  switch (step->state->lowered) {
  case FO_LOWERED_NOTHING:
    fo_round_check_blocks(step, code);
    find_constants(step, code, demands);
    fo_round_fail(step, editor->source, fo_emit_round_forms(editor, code, demands));
    fo_emit_round_reductions(step, editor, code, demands);
    if (step->config->in_place)
      make_room(editor, code, demands);
    break;
  case FO_LOWERED_FORMS:
    fo_emit_round_reductions(step, editor, code, demands);
    lower_constants(step, editor, code, demands);
    break;
  default:
    lower_operations(step, editor, code, demands);
    fo_round_insert_lines(editor, fo_layout_before(code->item, false),
                          checks_of(step, code->item)->str);
  }
}

static void lower_source(FoRoundStep *step, FoSource *source) {
  step->given = fo_arena_table(source->unit->arena, g_str_hash, g_str_equal);
  FO_FOR_EACH (FoItem, item, source->items) {
    if (!fo_round_first_pragma(source, item->span) &&
        !fo_round_is_directed_at(step, source, item->span.begin))
      continue;
    FoCode *code = fo_regions_find(step->facts->pragmas, item);
    g_autoptr(FoTree) tree = code->tree;
    if (tree->is_too_deep) {
      fo_explain_too_deep(step->diagnostics, item);
      step->has_failed = true;
      return;
    }
    if (step->state->lowered == FO_LOWERED_NOTHING && fo_runtime_may_include(source) &&
        g_hash_table_add(step->given, "runtime"))
      fo_runtime_include(step->edits, item, source->items->pdata[source->items->len - 1]);
    FoEditor editor = fo_editor_new(step->edits, source);
    lower_item(step, &editor, code);
    if (editor.owners)
      fo_round_check_header(step, item);
    if (!fo_editor_finish(&editor))
      fo_round_refuse(
          step, source, editor.stuck_at,
          "an edit must go inside this macro call, which cannot be written out; expand it by "
          "hand");
  }
}

static void remove_pragmas(FoRoundStep *step, FoSource *source) {
  FoEditor editor = fo_editor_new(step->edits, source);
  FO_FOR_DIRECTIVES (pragma, source, fo_round_whole(source))
    if (fo_round_direction(pragma) && !g_hash_table_contains(step->replaced, pragma))
      fo_emit_round_comment(&editor, pragma, step->config->in_place);
  fo_editor_finish(&editor);
}

/* Takes the next step. Returns whether this parse is of no more use. */
static bool lower_step(FoRoundStep *step) {
  FoLowering *state = step->state;
  FoUnit *unit = step->facts->unit;
  step->edits = fo_edits_new(unit);
  FO_FOR_EACH (FoSource, source, unit->sources) {
    if (!step->has_failed && !source->is_system)
      lower_source(step, source);
    if (source->tokens && state->lowered == FO_LOWERED_NOTHING)
      fo_round_close_arms(step, source);
    if (source->tokens && state->lowered == FO_LOWERED_CONSTANTS)
      remove_pragmas(step, source);
  }
  if (step->has_failed || fo_expand_is_pending(unit))
    return true;
  state->lowered++;
  while (step->remarks->len > 0)
    g_ptr_array_add(state->remarks, g_ptr_array_steal_index(step->remarks, 0));
  return state->is_untried = fo_edits_commit(step->edits);
}

static bool names_direction(const FoUnit *unit) {
  FO_FOR_EACH (FoSource, source, unit->sources)
    if (source->tokens)
      FO_FOR_DIRECTIVES (pragma, source, fo_round_whole(source))
        if (fo_round_direction(pragma) &&
            fo_rounding_named(fo_round_direction(pragma)) != FO_DYNAMIC)
          return true;
  return false;
}

FoOutcome fo_rounding_lower(FoLowering *state, const FoFacts *facts, GPtrArray *diagnostics) {
  FoUnit *unit = facts->unit;
  if (!names_direction(unit))
    return FO_DONE;
  g_autoptr(GPtrArray) remarks = fo_diagnostics_new();
  FoRoundStep step = {state,
                      facts->config,
                      diagnostics,
                      facts,
                      .unseen = fo_arena_table(unit->arena, NULL, NULL),
                      .replaced = fo_arena_table(unit->arena, NULL, NULL),
                      .remarks = remarks};
  FO_FOR_EACH (FoSource, source, unit->sources) {
    fo_round_check_pragmas(&step, source);
    if (source->tokens && !source->is_system)
      fo_round_check_unseen(&step, source, fo_round_whole(source), true);
  }
  while (state->lowered < FO_LOWERED_ALL)
    if (lower_step(&step))
      return step.has_failed ? FO_FAILED : FO_PARSE_AGAIN;
  return step.has_failed ? FO_FAILED : FO_DONE;
}

void fo_rounding_blame(GPtrArray *diagnostics) {
  FO_FOR_EACH (FoDiagnostic, error, diagnostics)
    if (error->severity == FO_ERROR) {
      g_autofree char *cause = error->message;
      error->rule = "round-unsupported";
      error->message = g_strdup_printf(
          "cannot apply FENV_ROUND: code that switches the mode would not compile here (%s)",
          cause);
    }
}

/* Decides what happens to each region of a function: first whether freeing the host is safe, then
 * what would pay, then what is possible. */
#include "outline/closure.h"
#include "outline/outline.h"

static FoReason describe(const FoHazard *hazard, const char *host) {
  const char *what = hazard->what ? hazard->what : "this call";
  const char *quote = hazard->what ? "'" : "";
  if (hazard->kind == FO_STRICT_DEFAULT)
    return fo_reason("host-uses-environment", hazard->node,
                     "a default argument of '%s' is written under the pragma, and is strict only "
                     "while '%s' is; pass that argument explicitly",
                     what, host);
  if (hazard->kind == FO_USED_OUTSIDE)
    return fo_reason("host-uses-environment", hazard->node,
                     "%s%s%s uses the floating-point environment outside the block, so '%s' must "
                     "stay strict; move that into the block",
                     quote, what, quote, host);
  if (hazard->kind == FO_FLAGS_UNCLEARED)
    return fo_reason(
        "flags-not-cleared", hazard->node,
        "%s%s%s may see flags that '%s' raised before the block; clear them in the block first",
        quote, what, quote, host);
  FoReason reason = fo_reason("mode-outlives-region", hazard->node,
                              "the block can be left here with the mode changed, so '%s' must stay "
                              "strict; restore the mode first",
                              host);
  if (hazard->node == hazard->region->node)
    reason.offset = fo_node_span(hazard->node).end - 1;
  return reason;
}

static FoReason find_hazard(const FoFacts *facts, const FoFunction *function) {
  const GArray *hazards = fo_interpreter_hazards(facts->interpreter, function);
  bool computes = hazards->len > 0 && fo_interpreter_host_computes(facts->summaries, function);
  for (unsigned i = 0; i < hazards->len; i++) {
    const FoHazard *hazard = &g_array_index(hazards, FoHazard, i);
    if (hazard->kind != FO_FLAGS_UNCLEARED || computes)
      return describe(hazard, function->name);
  }
  return (FoReason){0};
}

/* GCC assumes that any operation may trap, so only Clang would speculate one. */
static FoReason find_traps(const FoFacts *facts, const FoFunction *function) {
  const char *source = facts->config->clang && facts->unit->target.clang_is_strict
                           ? fo_traps_source(facts->interpreter, function)
                           : NULL;
  if (!source || !fo_interpreter_host_computes(facts->summaries, function))
    return (FoReason){0};
  return fo_reason("traps-enabled", ((FoRegion *)function->regions->pdata[0])->node,
                   "'%s' enables traps, and once freed '%s' could set one off with an operation "
                   "that it guards; move the block to a function of its own",
                   source, function->name);
}

static void refuse(FoRegionPlan *region, FoReason reason) {
  region->action = FO_LEAVE;
  region->reason = reason;
  region->is_refusal = true;
  region->outline = NULL;
}

/* A lambda that goes on to the end of its host takes in the other regions there. */
static void share_tail(FoPlan *plan) {
  const FoRegionPlan *tail = NULL;
  FO_FOR_EACH (FoRegionPlan, region, plan->regions)
    if (!tail && region->outline && !region->outline->barrier.rule &&
        region->outline->closure->takes_tail)
      tail = region;
  FO_FOR_EACH (FoRegionPlan, region, plan->regions)
    if (tail && region->region->node >= tail->outline->closure->first)
      *region = (FoRegionPlan){region->region, region->pragma, FO_OUTLINE,
                               tail->reason,   false,          tail->outline};
}

static void analyse_outlines(const FoFacts *facts, FoPlan *plan) {
  GPtrArray *regions = fo_arena_list(plan->function->code->tree->arena);
  FO_FOR_EACH (FoRegionPlan, region, plan->regions)
    if (region->action == FO_OUTLINE &&
        (regions->len == 0 || regions->pdata[regions->len - 1] != region->region))
      g_ptr_array_add(regions, region->region);
  if (regions->len == 0)
    return;
  plan->host = fo_host_new(plan->function, facts->summaries, regions, facts->config->gcc);
  FoOutline *outline = NULL;
  FO_FOR_EACH (FoRegionPlan, region, plan->regions) {
    if (region->action != FO_OUTLINE)
      continue;
    if (!outline || outline->region != region->region)
      outline = (facts->unit->is_cxx ? fo_closure_analyse : fo_outline_analyse)(plan->host,
                                                                                region->region);
    region->outline = outline;
  }
  if (facts->unit->is_cxx)
    share_tail(plan);
}

bool fo_plan_frees_host(const FoPlan *plan) {
  FO_FOR_EACH (FoRegionPlan, region, plan->regions)
    if (region->action == FO_LEAVE)
      return false;
  return !plan->function->is_strict;
}

/* One region that stays keeps the host strict, and then moving the others gains nothing. */
static void drop_pointless(const FoFacts *facts, FoPlan *plan) {
  if (fo_plan_frees_host(plan) || facts->config->force)
    return;
  FO_FOR_EACH (FoRegionPlan, region, plan->regions) {
    if (region->action == FO_LEAVE || g_str_equal(region->reason.rule, "openmp-outlined"))
      continue;
    region->action = FO_LEAVE;
    region->outline = NULL;
    region->reason = fo_reason("no-gain", region->region->node, "another block keeps '%s' strict",
                               plan->function->name);
  }
}

static void collect_outlines(const FoFacts *facts, FoPlan *plan) {
  do {
    FO_FOR_EACH (FoRegionPlan, region, plan->regions)
      if (region->outline && region->outline->barrier.rule)
        refuse(region, region->outline->barrier);
    drop_pointless(facts, plan);
    GPtrArray *outlines = plan->outlines;
    g_ptr_array_set_size(outlines, 0);
    FO_FOR_EACH (FoRegionPlan, region, plan->regions)
      if (region->outline &&
          (outlines->len == 0 || outlines->pdata[outlines->len - 1] != region->outline))
        g_ptr_array_add(outlines, region->outline);
    if (outlines->len == 0 || facts->unit->is_cxx)
      return;
    plan->hoists = fo_hoists_find(outlines);
  } while (!plan->hoists);
  fo_captures_settle(plan->host, plan->outlines);
}

static void plan_regions(const FoFacts *facts, FoPlan *plan, const FoVetoes *vetoes) {
  if (fo_closure_is_tail(facts->summaries, plan->function)) {
    FO_FOR_EACH (FoRegionPlan, region, plan->regions)
      region->reason = fo_reason("no-gain", region->region->node, "it has a lambda of its own");
    plan->is_settled = true;
    return;
  }
  FoReason obstacle = find_hazard(facts, plan->function);
  plan->has_hazard = obstacle.rule != NULL;
  if (!obstacle.rule)
    obstacle = find_traps(facts, plan->function);
  if (!obstacle.rule)
    obstacle = vetoes->of[FO_FEATURE_OUTLINES];
  if (obstacle.rule) {
    FO_FOR_EACH (FoRegionPlan, region, plan->regions)
      refuse(region, obstacle);
    return;
  }
  fo_cost_choose(facts, plan, vetoes);
  analyse_outlines(facts, plan);
  collect_outlines(facts, plan);
}

FoPlan *fo_outline_plan(const FoFacts *facts, FoFunction *function, const FoVetoes *vetoes) {
  FoArena *arena = function->code->tree->arena;
  FoPlan *plan = FO_NEW(arena, FoPlan);
  *plan = (FoPlan){.function = function,
                   .vetoes = vetoes,
                   .regions = fo_arena_list(arena),
                   .outlines = fo_arena_list(arena)};
  FO_FOR_EACH (FoRegion, region, function->regions) {
    FoRegionPlan *region_plan = FO_NEW(arena, FoRegionPlan);
    *region_plan = (FoRegionPlan){.region = region, .pragma = region->pragma};
    g_ptr_array_add(plan->regions, region_plan);
  }
  if (plan->regions->len > 0)
    plan_regions(facts, plan, vetoes);
  return plan;
}

void fo_outline_write(FoOutput *output) {
  if (output->plan->outlines->len == 0)
    return;
  if (output->tree->unit->is_cxx) {
    fo_emit_lambdas(output);
    return;
  }
  FoText *before = fo_text_new(output->editor);
  fo_emit_hoists(output, before);
  fo_emit_outlines(output, before);
  unsigned offset = fo_layout_before(output->function->code->item, false);
  fo_edit_span(output->editor, (FoSpan){offset, offset}, FO_LAYER_JUMP, before);
}

/* Decides what happens to each region of a function: first whether freeing the host is safe, then
 * what would pay, then what is possible. */
#include "outline/plan.h"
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

/* Whether the token uses the environment in another configuration. */
static bool is_unseen_access(FoSource *source, const FoToken *token) {
  if (token->dead && token->is_word && !token->in_directive) {
    const char *word = fo_arena_copy(source->unit->arena, token->text, token->length);
    if (fo_role_uses_environment(fo_library_role(word)))
      return true;
  } else if (!token->is_word || !fo_macro_varies(source, token, NULL)) {
    return false;
  }
  GHashTableIter words;
  g_hash_table_iter_init(&words, fo_macro_expansions(source->unit, token)->words);
  for (void *word; g_hash_table_iter_next(&words, &word, NULL);)
    if (fo_role_uses_environment(fo_library_role(word)))
      return true;
  return false;
}

/* Source that is edited in place is also compiled with the #if arms that are now off. */
static FoReason find_unseen_hazard(const FoFunction *function) {
  FoSource *source = function->code->tree->source;
  unsigned next = 0;
  FO_FOR_TOKENS (token, source, fo_node_span(function->body)) {
    const FoRegion *region = next < function->regions->len ? function->regions->pdata[next] : NULL;
    if (region && token->span.begin >= fo_node_span(region->node).begin) {
      token = MAX(token, &source->tokens[fo_node_last_token(region->node)]);
      next++;
    } else if (is_unseen_access(source, token)) {
      return (FoReason){"unseen-code", token->span.begin,
                        "in another configuration this uses the floating-point environment outside "
                        "the block; move it into the block, or write the output with -o"};
    }
  }
  return (FoReason){0};
}

/* As in `#ifndef NDEBUG`, which often stands around such a call. */
static bool has_unseen_traps(FoUnit *unit) {
  static const char NAME[] = "feenableexcept";
  FO_FOR_EACH (FoSource, source, unit->sources)
    if (unit->config->in_place && !source->is_system &&
        memmem(source->text, source->size, NAME, strlen(NAME))) {
      fo_source_scan(source);
      FO_FOR_DIRECTIVES (arm, source, ((FoSpan){0, source->size}))
        if (fo_arm_is_unseen(source, arm))
          FO_FOR_TOKENS (token, source, fo_arm_span(arm))
            if (fo_token_is(token, NAME))
              return true;
    }
  return false;
}

static bool has_attribute(const FoSummary *function, const char *name) {
  return fo_decl_attribute(function->definition, name) || fo_decl_attribute(function->decl, name);
}

/* Whether a call brings a use of the environment into the caller's own code. Compilers keep a
 * strict function out of an ordinary one, unless they are told to inline it. */
static bool brings_access(const FoSummary *callee, bool flattens, GHashTable *seen) {
  if (!callee->has_body || callee->role || !(callee->effects & FO_TOUCHES) ||
      !g_hash_table_add(seen, (FoSummary *)callee) || has_attribute(callee, "noinline"))
    return false;
  bool is_forced = flattens || has_attribute(callee, "always_inline");
  if (is_forced || !callee->is_strict)
    FO_FOR_EACH (FoSummary, part, callee->callees)
      if ((is_forced && fo_role_uses_environment(part->role)) ||
          brings_access(part, flattens, seen))
        return true;
  return is_forced && callee->asm_sets_mode;
}

static FoReason find_inlined_access(const FoFacts *facts, const FoFunction *function) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  const FoDecl *host = function->node->decl;
  bool flattens = fo_decl_is(host, FO_HAS_ATTRIBUTES) && fo_decl_attribute(host, "flatten");
  const FoNode *from = function->node;
  for (unsigned i = 0; i <= function->regions->len; i++) {
    const FoRegion *region = i < function->regions->len ? function->regions->pdata[i] : NULL;
    const FoNode *to = region ? region->node : fo_node_end(function->node);
    FO_FOR_EACH (FoSummary, callee, fo_summaries_callees(facts->summaries, from, to))
      if (brings_access(fo_summaries_get(facts->summaries, callee->decl), flattens, seen))
        return fo_reason(
            "host-uses-environment", function->body,
            "'%s' uses the floating-point environment and is forced inline, so '%s' must "
            "stay strict; let it be a call",
            callee->name, function->name);
    from = region ? MAX(from, fo_node_end(region->node)) : to;
  }
  return (FoReason){0};
}

static FoReason find_hazard(const FoFacts *facts, const FoFunction *function) {
  const GArray *hazards = fo_interpreter_hazards(facts->interpreter, function);
  bool computes = hazards->len > 0 && fo_interpreter_host_computes(facts->summaries, function);
  for (unsigned i = 0; i < hazards->len; i++) {
    const FoHazard *hazard = &g_array_index(hazards, FoHazard, i);
    if (hazard->kind == FO_MODE_LEAKS && fo_instances_are_safe(facts, function))
      break;
    if (hazard->kind != FO_FLAGS_UNCLEARED || computes)
      return describe(hazard, function->name);
  }
  return find_inlined_access(facts, function);
}

/* GCC assumes that any operation may trap, so only Clang would speculate one. */
static FoReason find_traps(const FoFacts *facts, const FoFunction *function) {
  if (!facts->config->clang || !facts->unit->target.clang_is_strict)
    return (FoReason){0};
  const char *source = has_unseen_traps(facts->unit)
                           ? "feenableexcept"
                           : fo_exposure_to_traps(facts->interpreter, function);
  if (!source || !fo_interpreter_host_computes(facts->summaries, function))
    return (FoReason){0};
  return fo_reason("traps-enabled", ((FoRegion *)function->regions->pdata[0])->node,
                   "'%s' enables traps, and once freed '%s' could set one off with an operation "
                   "that it guards; move the block to a function of its own",
                   source, function->name);
}

/* They may change results, or the way in which a vector is passed. */
static FoReason find_own_options(const FoFunction *function) {
  const FoDecl *host = function->code->item->decl;
  const char *name = fo_decl_hides_attribute(host, "optimize") ? "optimize"
                     : fo_decl_hides_attribute(host, "target") ? "target"
                                                               : NULL;
  return name ? fo_reason(
                    "unsupported", function->body,
                    "a new function would not have the '%s' attribute of '%s'; use #pragma GCC %s",
                    name, function->name, name)
              : (FoReason){0};
}

static FoReason find_c_readers(const FoFunction *function) {
  const FoSource *source = function->code->tree->source;
  static const char MARK[] = "extern \"C\"";
  if (!source->unit->is_cxx || !fo_source_is_shared(source) ||
      !memmem(source->text, source->size, MARK, strlen(MARK)) ||
      function->node->kind != FO_FUNCTION_DECL ||
      !memmem(source->text, source->size, "__cplusplus", strlen("__cplusplus")))
    return (FoReason){0};
  return fo_reason("unseen-code", function->body,
                   "C may include this header too, and has no lambdas; rewrite it from a C source");
}

static void refuse(FoChoice *choice, FoReason reason) {
  choice->plan.action = FO_LEAVE;
  choice->plan.reason = reason;
  choice->plan.is_refusal = true;
  choice->boundary = NULL;
}

/* Appends the item unless it is NULL, or the last already. */
static void add_once(GPtrArray *list, void *item) {
  if (item && (list->len == 0 || list->pdata[list->len - 1] != item))
    g_ptr_array_add(list, item);
}

/* A lambda that goes on to the end of its host takes in the other regions there. */
static void share_tail(const FoPlan *plan, FoChoice tail) {
  FO_FOR_EACH (FoChoice, choice, plan->regions)
    if (choice->plan.region->node >= tail.boundary->first) {
      choice->plan.action = FO_OUTLINE;
      choice->plan.reason = tail.plan.reason;
      choice->boundary = tail.boundary;
    }
}

static void read_boundaries(const FoFacts *facts, const FoPlan *plan) {
  g_autoptr(GPtrArray) regions = g_ptr_array_new();
  FO_FOR_EACH (FoRegionPlan, region, plan->regions)
    add_once(regions, region->action == FO_OUTLINE ? region->region : NULL);
  if (regions->len == 0)
    return;
  FoHost *host = fo_host_new(facts, plan->function, regions);
  FoBoundary *boundary = NULL;
  FO_FOR_EACH (FoChoice, choice, plan->regions) {
    if (choice->plan.action != FO_OUTLINE)
      continue;
    if (!boundary || boundary->region != choice->plan.region)
      boundary = fo_boundary_read(host, choice->plan.region);
    choice->boundary = boundary;
    if (host->is_cxx && boundary->lambda->takes_tail && !boundary->barrier.rule) {
      share_tail(plan, *choice);
      return;
    }
  }
}

bool fo_plan_frees_host(const FoPlan *plan) {
  FO_FOR_EACH (FoRegionPlan, region, plan->regions)
    if (region->action == FO_LEAVE)
      return false;
  return !plan->function->is_strict;
}

/* One region that stays keeps the host strict, and then moving the others gains nothing. */
static void drop_pointless(const FoFacts *facts, const FoPlan *plan) {
  if (fo_plan_frees_host(plan) || facts->config->force)
    return;
  FO_FOR_EACH (FoChoice, choice, plan->regions) {
    FoRegionPlan *region = &choice->plan;
    if (region->action == FO_LEAVE || g_str_equal(region->reason.rule, "openmp-outlined"))
      continue;
    choice->boundary = NULL;
    region->action = FO_LEAVE;
    region->reason = fo_reason("no-gain", region->region->node, "another block keeps '%s' strict",
                               plan->function->name);
  }
}

static void collect_boundaries(const FoFacts *facts, FoOutlining *outlining) {
  const FoPlan *plan = &outlining->plan;
  GPtrArray *boundaries = outlining->boundaries;
  do {
    FO_FOR_EACH (FoChoice, choice, plan->regions)
      if (choice->boundary && choice->boundary->barrier.rule)
        refuse(choice, choice->boundary->barrier);
    drop_pointless(facts, plan);
    g_ptr_array_set_size(boundaries, 0);
    FO_FOR_EACH (FoChoice, choice, plan->regions)
      add_once(boundaries, choice->boundary);
    if (boundaries->len == 0 || facts->unit->is_cxx)
      return;
    outlining->hoists = fo_hoists_find(boundaries);
  } while (!outlining->hoists);
  fo_passing_settle(((FoBoundary *)boundaries->pdata[0])->host, boundaries);
}

static void plan_regions(const FoFacts *facts, FoOutlining *outlining) {
  FoPlan *plan = &outlining->plan;
  if (fo_lambda_is_tail(facts->summaries, plan->function)) {
    FO_FOR_EACH (FoRegionPlan, region, plan->regions)
      region->reason = fo_reason("no-gain", region->region->node, "it has a lambda of its own");
    plan->is_settled = true;
    return;
  }
  FoReason obstacle = find_hazard(facts, plan->function);
  plan->has_hazard = obstacle.rule != NULL;
  if (!obstacle.rule)
    obstacle = find_traps(facts, plan->function);
  if (!obstacle.rule && facts->config->in_place)
    obstacle = find_unseen_hazard(plan->function);
  if (!obstacle.rule && plan->regions->len > 0)
    obstacle = find_own_options(plan->function);
  if (!obstacle.rule && plan->regions->len > 0)
    obstacle = find_c_readers(plan->function);
  if (!obstacle.rule)
    obstacle = plan->vetoes->of[FO_FEATURE_OUTLINES];
  if (obstacle.rule) {
    FO_FOR_EACH (FoChoice, choice, plan->regions)
      refuse(choice, obstacle);
    return;
  }
  fo_cost_choose(facts, plan);
  read_boundaries(facts, plan);
  collect_boundaries(facts, outlining);
}

FoPlan *fo_outline_plan(const FoFacts *facts, FoFunction *function, const FoVetoes *vetoes) {
  FoArena *arena = function->code->tree->arena;
  FoOutlining *outlining = FO_NEW(arena, FoOutlining);
  *outlining = (FoOutlining){{.facts = facts,
                              .function = function,
                              .vetoes = vetoes,
                              .regions = fo_arena_list(arena),
                              .returns = fo_arena_table(arena, NULL, NULL)},
                             .boundaries = fo_arena_list(arena)};
  FO_FOR_EACH (FoRegion, region, function->regions) {
    FoChoice *choice = FO_NEW(arena, FoChoice);
    choice->plan = (FoRegionPlan){.region = region, .pragma = region->pragma};
    g_ptr_array_add(outlining->plan.regions, choice);
  }
  if (function->regions->len > 0)
    plan_regions(facts, outlining);
  return &outlining->plan;
}

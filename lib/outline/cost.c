/* Chooses what pays. A freed host gains in its loops; a call costs about as much as a few
 * operations, so it must not be made for each iteration of a tight loop. */
#include "fence/fence.h"
#include "outline/outline.h"
#include "outline/plan.h"
#include "vector/vector.h"

/* The host's ordinary arithmetic. */
typedef struct {
  bool exists, is_in_loop;
  GHashTable *around_regions; /* The loops that hold a region. */
  GHashTable *around_work;    /* The loops that hold a loop of ordinary arithmetic alone. */
  bool has_own_loop;          /* There is such a loop. */
} Work;

static FoNode *loop_around(const FoNode *node) {
  for (node = node->parent; node && !fo_kind_is_function(node->kind); node = node->parent)
    if (fo_node_repeats(node))
      return (FoNode *)node;
  return NULL;
}

static bool calls_loop(const FoFacts *facts, const FoNode *node) {
  const FoSummary *callee =
      node->kind == FO_CALL_EXPR ? fo_summaries_of_call(facts->summaries, node) : NULL;
  return callee && (callee->effects & FO_LOOPS);
}

static void add_loops_around(GHashTable *loops, const FoNode *node) {
  FoNode *loop = loop_around(node);
  while (loop && g_hash_table_add(loops, loop))
    loop = loop_around(loop);
}

/* An earlier rewrite has judged what it fenced. */
static bool is_fenced(const FoNode *node) {
  return fo_node_is_implicit(node) ? is_fenced(node + 1) : fo_node_fence(node);
}

static Work find_work(const FoFacts *facts, const FoFunction *function) {
  FoArena *arena = function->code->tree->arena;
  Work work = {.around_regions = fo_arena_table(arena, NULL, NULL),
               .around_work = fo_arena_table(arena, NULL, NULL)};
  FO_FOR_EACH (FoRegion, region, function->regions)
    add_loops_around(work.around_regions, region->node);
  FO_FOR_SUBTREE (node, function->body) {
    if (fo_regions_at(function, node) || fo_kind_is_function(node->kind) || is_fenced(node)) {
      node = fo_node_skip(node);
    } else if (fo_summaries_computes(facts->summaries, node)) {
      const FoNode *loop = calls_loop(facts, node) ? node : loop_around(node);
      work.exists = true;
      work.is_in_loop |= loop != NULL;
      if (loop && !g_hash_table_contains(work.around_regions, loop)) {
        work.has_own_loop = true;
        add_loops_around(work.around_work, loop);
      }
    }
  }
  return work;
}

static bool holds_loop(const FoFacts *facts, const FoNode *code) {
  FO_FOR_SUBTREE (node, (FoNode *)code)
    if (fo_node_repeats(node) || calls_loop(facts, node))
      return true;
  return false;
}

static bool is_conditional(const FoNode *node, const FoNode *loop) {
  for (; node != loop; node = node->parent)
    if (node->kind == FO_IF_STMT || node->kind == FO_SWITCH_STMT)
      return true;
  return false;
}

/* Fast-math code cannot become strict, and a pragma before the loop would be left behind. */
static bool can_move_whole(const FoFacts *facts, FoNode *loop) {
  FoSource *source = loop->tree->source;
  unsigned first = fo_node_first_token(loop);
  return !facts->config->fast_math && loop->kind != FO_DO_STMT &&
         fo_statement_last_token(loop) == fo_node_last_token(loop) &&
         loop->parent->kind != FO_WRAPPER_STMT && !source->tokens[first - 1].in_directive;
}

static void decide(FoRegionPlan *plan, FoAction action, const char *rule, const char *why) {
  plan->action = action;
  plan->reason = fo_reason(rule, plan->region->node, "%s", why);
}

static void move_with_loop(FoRegionPlan *plan, FoNode *loop, const char *why) {
  plan->region = fo_region_grow(plan->region, loop);
  decide(plan, FO_OUTLINE, "outlined", why);
}

static void choose_in_loop(const FoFacts *facts, FoRegionPlan *plan, FoNode *loop, const Work *work,
                           bool fences_suffice) {
  if (fences_suffice) {
    decide(plan, FO_FENCE_IN_LINE, "fenced-in-line",
           "a call in each iteration would cost more than it frees");
  } else if (fo_interpreter_finds_access(facts->interpreter, plan->region->node) &&
             is_conditional(plan->region->node, loop)) {
    decide(plan, FO_OUTLINE, "outlined", "the loop calls it only in some iterations");
  } else if (work->has_own_loop && can_move_whole(facts, loop)) {
    move_with_loop(plan, loop, "with the loop around it, to save a call in each iteration");
  } else {
    decide(plan, FO_LEAVE, "no-gain", "a call in each iteration would cost more than it frees");
  }
}

/* Strict code is never fused across statements, as a host's may be under -ffp-contract=fast. */
static bool runs_as_simd(const FoFacts *facts, FoLoopHost *host, FoNode *loop) {
  return !facts->config->contracts_anywhere && can_move_whole(facts, loop) &&
         fo_vector_would_vectorise(facts, host, loop);
}

static bool calls_outside(FoNode *outer, const FoNode *inner) {
  FO_FOR_SUBTREE (node, outer)
    if (node == inner)
      node = fo_node_skip(node);
    else if (node->kind == FO_CALL_EXPR)
      return true;
  return false;
}

/* The loop may be short, so those around it move too if they have nothing to gain in the host. */
static FoNode *nest_around(const FoFacts *facts, FoNode *loop, const Work *work) {
  for (FoNode *outer; (outer = loop_around(loop)); loop = outer)
    if (g_hash_table_contains(work->around_work, outer) || !can_move_whole(facts, outer) ||
        calls_outside(outer, loop))
      break;
  return loop;
}

static void choose(const FoFacts *facts, FoRegionPlan *plan, const Work *work, FoLoopHost *host,
                   const FoVetoes *vetoes) {
  bool may_fence = !vetoes->of[FO_FEATURE_FENCES].rule;
  const FoConfig *config = facts->config;
  FoNode *node = plan->region->node;
  FoNode *loop = loop_around(node);
  bool is_long = holds_loop(facts, node);
  bool is_hot = loop && !is_long && !g_hash_table_contains(work->around_work, loop);
  bool fences_suffice =
      may_fence && (is_hot || config->no_calls) && fo_fences_suffice(facts, plan->region);
  if (config->no_calls)
    decide(plan, fences_suffice ? FO_FENCE_IN_LINE : FO_LEAVE,
           fences_suffice ? "fenced-in-line" : "no-gain",
           fences_suffice ? "calls are not wanted"
                          : "calls are not wanted, and fences alone would not keep its results");
  else if (config->force)
    decide(plan, FO_OUTLINE, "outlined", "as --force asks");
  else if (is_hot && !vetoes->of[FO_FEATURE_LOOPS].rule && runs_as_simd(facts, host, loop))
    move_with_loop(plan, nest_around(facts, loop, work),
                   "with the loop around it, which then runs as SIMD");
  else if (config->always_strict && !facts->config->gcc)
    decide(plan, FO_LEAVE, "no-gain", "the compiler flags make every function strict");
  else if (!work->exists)
    decide(plan, FO_LEAVE, "no-gain",
           "the function has no other floating-point arithmetic to free");
  else if (is_hot)
    choose_in_loop(facts, plan, loop, work, fences_suffice);
  else if (work->is_in_loop || is_long || fo_interpreter_finds_access(facts->interpreter, node))
    decide(plan, FO_OUTLINE, "outlined", "the function's other arithmetic can be optimised");
  else
    decide(plan, FO_LEAVE, "no-gain",
           "the function has no loop, so a call would cost more than it frees");
}

/* A region that has grown takes in the others in its loop. */
static void merge_grown(GPtrArray *plans) {
  for (unsigned i = 0; i < plans->len; i++) {
    const FoRegionPlan *grown = plans->pdata[i];
    for (int step = -1; step <= 1 && fo_node_is_loop(grown->region->node); step += 2)
      for (unsigned k = i + step; k < plans->len; k += step) {
        FoRegionPlan *other = plans->pdata[k];
        if (other->region == grown->region ||
            !fo_node_holds(grown->region->node, other->region->node))
          break;
        *other = (FoRegionPlan){grown->region, other->pragma, grown->action, grown->reason, false};
      }
  }
}

void fo_outline_keep_pragmas(const FoPlan *plan) {
  FO_FOR_EACH (FoRegionPlan, region, plan->regions)
    if (region->action == FO_FENCE_IN_LINE)
      decide(region, FO_LEAVE, "no-gain", "a call would not pay, and not all of it can be fenced");
}

void fo_cost_choose(const FoFacts *facts, FoPlan *plan) {
  Work work = find_work(facts, plan->function);
  FoLoopHost host = fo_vector_host(plan->function);
  FO_FOR_EACH (FoRegionPlan, region, plan->regions)
    if (fo_openmp_around(host.constructs, region->region->node))
      decide(region, FO_OUTLINE, "openmp-outlined",
             "Clang ignores the pragma inside an OpenMP construct");
    else
      choose(facts, region, &work, &host, plan->vetoes);
  merge_grown(plan->regions);
}

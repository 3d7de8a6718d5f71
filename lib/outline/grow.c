/* Frees a host that uses the environment outside its regions, by growing a region over the
 * statements that need it:
 *
 *     fesetround(FE_UPWARD);              {
 *     {                                   #pragma STDC FENV_ACCESS ON
 *     #pragma STDC FENV_ACCESS ON         fesetround(FE_UPWARD);
 *       y = a / b;                        { ... y = a / b; }
 *     }                                   fesetround(old);
 *     fesetround(old);                    }
 *
 * The new block is a patch of the draft, so after the next parse it is judged like any other. If
 * that does not free the host, the patch is taken back. */
#include "facts/exposure.h"
#include "outline/outline.h"
#include "outline/plan.h"
#include "strict/strict.h"

typedef enum { UNTRIED, ON_TRIAL, KEPT, GIVEN_UP } Stage;

typedef struct {
  Stage stage;
  FoSpan origin; /* Where the new blocks start, in the user's file. */
} Trial;

static void cover(FoStretch *stretch, FoNode *node) {
  stretch->first = stretch->first && stretch->first < node ? stretch->first : node;
  stretch->last = stretch->last > node ? stretch->last : node;
}

/* The statements from the first use of the environment to the last. */
static FoStretch find_uses(const FoFacts *facts, const FoFunction *function) {
  FoStretch nodes = {NULL, NULL};
  const GArray *hazards = fo_interpreter_hazards(facts->interpreter, function);
  for (unsigned i = 0; i < hazards->len; i++) {
    const FoHazard *hazard = &g_array_index(hazards, FoHazard, i);
    cover(&nodes, hazard->region ? hazard->region->node : hazard->node);
  }
  /* A later region may be the one that puts the mode back. */
  FO_FOR_EACH (FoRegion, region, function->regions)
    if (nodes.last && region->node > nodes.last && fo_regions_at(function, nodes.last) &&
        fo_interpreter_finds_access(facts->interpreter, region->node))
      cover(&nodes, region->node);
  if (!nodes.first || (nodes.first == nodes.last && fo_regions_at(function, nodes.first)) ||
      nodes.first <= function->body || function->body->kind != FO_COMPOUND_STMT)
    return (FoStretch){NULL, NULL};
  while (nodes.first->parent->kind != FO_COMPOUND_STMT ||
         !fo_node_holds(nodes.first->parent, nodes.last))
    nodes.first = nodes.first->parent;
  while (nodes.last->parent != nodes.first->parent)
    nodes.last = nodes.last->parent;
  return nodes;
}

/* A stretch with no region in it may be there to set up the host's own arithmetic. */
static bool holds_region(const FoFunction *function, FoStretch stretch) {
  FO_FOR_EACH (FoRegion, region, function->regions)
    if (stretch.first <= region->node && region->node < fo_node_end(stretch.last))
      return true;
  return false;
}

static bool is_whole_body(const FoFunction *function, FoStretch stretch) {
  return stretch.first == function->body + 1 && !fo_node_next(stretch.last);
}

/* FoPoint, by position: all that uses the environment or runs in a changed one, outside the
 * regions. NULL if a region is itself at fault. */
static GArray *find_points(const FoFacts *facts, const FoFunction *function) {
  GArray *points = fo_arena_array(function->code->tree->arena, sizeof(FoPoint));
  const GArray *exposed = fo_exposure_uncovered(facts->interpreter, function);
  const GArray *hazards = fo_interpreter_hazards(facts->interpreter, function);
  g_array_append_vals(points, exposed->data, exposed->len);
  for (unsigned i = 0; i < hazards->len; i++) {
    const FoHazard *hazard = &g_array_index(hazards, FoHazard, i);
    if (hazard->region)
      return NULL;
    g_array_append_val(points, ((FoPoint){.span = fo_node_span(hazard->node)}));
  }
  g_array_sort(points, fo_spans_compare);
  return points;
}

static bool holds_loop(const FoFunction *function, FoStretch stretch) {
  for (const FoNode *node = stretch.first; node < fo_node_end(stretch.last); node++)
    if (fo_node_repeats(node) && !fo_regions_at(function, node))
      return true;
  return false;
}

static void start_trial(FoGrowth *growth, const FoFacts *facts, const FoFunction *function,
                        Trial *trial) {
  FoSource *source = function->code->tree->source;
  FoStretch stretch = find_uses(facts, function);
  trial->stage = GIVEN_UP;
  if (!stretch.first)
    return;
  fo_stretch_close(facts, &stretch, fo_stretch_last_uses(stretch.first->parent), NULL);
  if (!holds_region(function, stretch))
    return;
  if (!growth->edits)
    growth->edits = fo_edits_new(facts->unit);
  FoEditor editor = fo_editor_new(growth->edits, source);
  /* One block would make the host's loops strict, so smaller ones are tried first. */
  const GArray *points = holds_loop(function, stretch) ? find_points(facts, function) : NULL;
  FoSpan span = is_whole_body(function, stretch) ? (FoSpan){0, 0} : fo_stretch_span(stretch);
  if (points && fo_strict_add_blocks(facts, &editor, function, points))
    span = fo_node_span(function->body);
  else if (span.begin < span.end)
    span.end = span.begin = fo_stretch_enclose(&editor, stretch, span, "");
  if (span.end > 0)
    *trial = (Trial){ON_TRIAL,
                     {fo_source_origin(source, span.begin), fo_source_origin(source, span.end)}};
  fo_editor_finish(&editor);
}

static void say_grown(const FoPlan *plan, const Trial *trial) {
  FoSource *source = plan->function->code->tree->source;
  FO_FOR_EACH (FoRegionPlan, region, plan->regions) {
    unsigned origin = fo_source_origin(source, region->pragma->span.begin);
    if (trial->origin.begin <= origin && origin <= trial->origin.end &&
        origin == fo_source_origin(source, region->pragma->span.end))
      region->reason = fo_reason(region->reason.rule, region->region->node,
                                 "with the statements around it that use the environment; %s",
                                 region->reason.message);
  }
}

void fo_growth_consider(FoGrowth *growth, const FoFacts *facts, const FoPlan *plan) {
  const FoFunction *function = plan->function;
  const FoConfig *config = facts->config;
  if (plan->regions->len == 0 || (!plan->has_hazard && !growth->trials))
    return;
  FoSource *source = function->code->tree->source;
  g_autofree char *key = g_strdup_printf(
      "%u %s", fo_source_origin(source, fo_node_span(function->body).begin), source->path);
  if (!growth->trials)
    growth->trials = fo_arena_table(growth->arena, g_str_hash, g_str_equal);
  if (!g_hash_table_contains(growth->trials, key))
    g_hash_table_insert(growth->trials, fo_arena_copy(growth->arena, key, strlen(key)),
                        FO_NEW(growth->arena, Trial));
  Trial *trial = g_hash_table_lookup(growth->trials, key);
  if (trial->stage == ON_TRIAL && !fo_plan_frees_host(plan)) {
    trial->stage = GIVEN_UP;
    growth->has_failed = true;
  } else if (trial->stage == ON_TRIAL || trial->stage == KEPT) {
    say_grown(plan, trial);
  } else if (trial->stage == UNTRIED && plan->has_hazard && !growth->is_on_trial &&
             !config->no_calls && !config->fast_math && fo_openmp_constructs(function)->len == 0) {
    start_trial(growth, facts, function, trial);
  }
}

/* Only the last patches can be taken back, and all of them together. */
bool fo_growth_settle(FoGrowth *growth, FoUnit *unit) {
  bool is_undone = growth->has_failed && fo_draft_undo(unit->draft);
  if (growth->is_on_trial) {
    GHashTableIter trials;
    g_hash_table_iter_init(&trials, growth->trials);
    for (Trial *trial; g_hash_table_iter_next(&trials, NULL, (void **)&trial);)
      if (trial->stage == ON_TRIAL)
        trial->stage = is_undone ? UNTRIED : KEPT;
  }
  growth->is_on_trial = growth->edits && fo_edits_commit(growth->edits);
  growth->edits = NULL;
  growth->has_failed = false;
  if (is_undone || growth->is_on_trial)
    fo_expand_cancel(unit); /* What was asked for refers to the old text. */
  return is_undone || growth->is_on_trial;
}

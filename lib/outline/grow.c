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
#include "outline/outline.h"
#include "outline/plan.h"

static const char PRAGMA[] = "#pragma STDC FENV_ACCESS ON\n";

typedef enum { UNTRIED, ON_TRIAL, KEPT, GIVEN_UP } Stage;

typedef struct {
  Stage stage;
  unsigned origin; /* Of the new block, in the user's file. */
} Trial;

/* Statements of one block. */
typedef struct {
  FoNode *first, *last;
} Stretch;

static void cover(Stretch *stretch, FoNode *node) {
  stretch->first = stretch->first && stretch->first < node ? stretch->first : node;
  stretch->last = stretch->last > node ? stretch->last : node;
}

/* The statements from the first use of the environment to the last. */
static Stretch find_uses(const FoFacts *facts, const FoFunction *function) {
  Stretch nodes = {NULL, NULL};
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
    return (Stretch){NULL, NULL};
  while (nodes.first->parent->kind != FO_COMPOUND_STMT ||
         !fo_node_holds(nodes.first->parent, nodes.last))
    nodes.first = nodes.first->parent;
  while (nodes.last->parent != nodes.first->parent)
    nodes.last = nodes.last->parent;
  return nodes;
}

/* Whether the end of the declaration's scope matters, even where no code names it. */
static bool must_live_on(const FoFacts *facts, const FoNode *declaration) {
  const FoType *type = declaration->type;
  return declaration->kind != FO_VAR_DECL || fo_type_is_reference(type) ||
         !fo_type_is_trivial(type) ||
         fo_summaries_of_cleanup(facts->summaries, declaration->decl) ||
         (fo_variable_uses(declaration) & (FO_ESCAPES | FO_IS_CAPTURED));
}

static bool holds_literal(FoNode *statement) {
  FO_FOR_SUBTREE (node, statement)
    if (node->kind == FO_COMPOUND_LITERAL && !node->tree->unit->is_cxx)
      return true;
  return false;
}

/* Each word of the block, to the offset of its last use. A macro may supply one. */
static GHashTable *find_last_uses(FoNode *block) {
  FoSource *source = block->tree->source;
  GHashTable *uses = fo_arena_table(block->tree->arena, g_str_hash, g_str_equal);
  FO_FOR_TOKENS (token, source, fo_node_span(block))
    if (token->is_word)
      g_hash_table_insert(uses, fo_arena_copy(block->tree->arena, token->text, token->length),
                          GUINT_TO_POINTER(token->span.begin));
  FO_FOR_SUBTREE (node, block) {
    unsigned offset = node->target ? source->tokens[fo_node_name_token(node)].span.begin : 0;
    if (offset && offset > GPOINTER_TO_UINT(g_hash_table_lookup(uses, fo_node_name(node->target))))
      g_hash_table_insert(uses, (char *)fo_node_name(node->target), GUINT_TO_POINTER(offset));
  }
  return uses;
}

/* The new brace must end no scope and no lifetime early, nor come before a declaration in C89. */
static void close_scopes(const FoFacts *facts, Stretch *stretch) {
  FoNode *block = stretch->first->parent;
  GHashTable *last_uses = find_last_uses(block);
  unsigned needed = 0;
  for (FoNode *statement = stretch->first; statement; statement = fo_node_next(statement)) {
    bool declares = statement->kind == FO_DECL_STMT;
    if (statement > stretch->last && fo_node_span(statement).begin > needed &&
        !(declares && stretch->last->kind == FO_DECL_STMT))
      return;
    cover(stretch, statement);
    if (holds_literal(statement))
      needed = G_MAXUINT;
    if (declares)
      FO_FOR_CHILDREN (declaration, statement)
        needed =
            MAX(needed,
                must_live_on(facts, declaration)
                    ? G_MAXUINT
                    : GPOINTER_TO_UINT(g_hash_table_lookup(last_uses, fo_node_name(declaration))));
  }
}

/* A stretch with no region in it may be there to set up the host's own arithmetic. */
static bool is_worth_a_trial(const FoFunction *function, Stretch stretch) {
  FoNode *block = stretch.first->parent;
  bool holds_region = false;
  FO_FOR_EACH (FoRegion, region, function->regions)
    holds_region |= stretch.first <= region->node && region->node < fo_node_end(stretch.last);
  for (FoNode *statement = stretch.first; statement <= stretch.last; statement += statement->size)
    if (statement->kind == FO_LABEL_STMT || statement->kind == FO_CASE_STMT ||
        statement->kind == FO_DEFAULT_STMT)
      return false;
  return holds_region && block->parent->kind != FO_STATEMENT_EXPR &&
         (block != function->body || stretch.first != block + 1 || fo_node_next(stretch.last));
}

/* Empty unless braces can stand there in every configuration, with no directive or macro call that
 * they would part from its statement. */
static FoSpan span_of(Stretch stretch) {
  FoSource *source = stretch.first->tree->source;
  FoNode *block = stretch.first->parent;
  unsigned first = fo_node_first_token(stretch.first);
  if (source->tokens[first].call)
    first = fo_macro_call_outermost(source->tokens[first].call)->first;
  unsigned last = fo_statement_last_token(stretch.last);
  FoSpan span = fo_source_span(source, first, last);
  const FoToken *before = &source->tokens[first - 1];
  const FoDirective *arm = fo_source_arm_at(source, fo_node_span(block).begin);
  bool fits = !before->call && !before->in_directive && fo_token_is_one_of(before, "; { }") &&
              !source->tokens[last].call && fo_token_is_one_of(&source->tokens[last], "; }") &&
              fo_source_arm_at(source, span.begin) == arm &&
              fo_source_arm_at(source, span.end - 1) == arm;
  /* Code that is off may use what the statements declare, or the environment. */
  FO_FOR_TOKENS (token, source, fo_node_span(block))
    fits &= !token->dead || !source->config->in_place;
  return fits ? span : (FoSpan){0, 0};
}

static void start_trial(FoGrowth *growth, const FoFacts *facts, const FoFunction *function,
                        Trial *trial) {
  FoSource *source = function->code->tree->source;
  Stretch stretch = find_uses(facts, function);
  trial->stage = GIVEN_UP;
  if (!stretch.first)
    return;
  close_scopes(facts, &stretch);
  FoSpan span = is_worth_a_trial(function, stretch) ? span_of(stretch) : (FoSpan){0, 0};
  if (span.begin == span.end)
    return;
  if (!growth->edits)
    growth->edits = fo_edits_new(facts->unit);
  FoEditor editor = fo_editor_new(growth->edits, source);
  FoSpan blank = fo_source_indent(source, span.begin);
  const char *indent =
      fo_arena_copy(editor.arena, source->text + blank.begin, blank.end - blank.begin);
  if (stretch.first == stretch.first->parent + 1 && !fo_node_next(stretch.last) &&
      blank.end == span.begin && stretch.first->parent->parent->kind != FO_SWITCH_STMT) {
    span.end = span.begin = blank.begin; /* The block has its braces already. */
    fo_edit_span(&editor, span, FO_LAYER_MOVE, fo_text_of(&editor, "%s", PRAGMA));
  } else {
    fo_edit_span(&editor, span, FO_LAYER_MOVE,
                 fo_text_wrap(&editor, fo_arena_printf(editor.arena, "{\n%s%s", PRAGMA, indent),
                              fo_arena_printf(editor.arena, "\n%s}", indent)));
  }
  *trial = (Trial){ON_TRIAL, fo_source_origin(source, span.begin)};
  fo_editor_finish(&editor);
}

static void say_grown(const FoPlan *plan, const Trial *trial) {
  FoSource *source = plan->function->code->tree->source;
  FO_FOR_EACH (FoRegionPlan, region, plan->regions)
    if (fo_source_origin(source, region->pragma->span.begin) == trial->origin)
      region->reason = fo_reason(region->reason.rule, region->region->node,
                                 "with the statements around it that use the environment; %s",
                                 region->reason.message);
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

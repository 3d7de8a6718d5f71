/* Finds the statements of strict code that get a fast path: a whole loop if it can, and else each
 * stretch of a block from one access of the environment to the last that can be read with it. */
#include "scalar/path.h"
#include "syntax/macro.h"

enum { MAX_STATEMENTS = 64 };

typedef struct {
  const FoFacts *facts;
  const FoPlan *plan;
  FoScalarPlan *scalar;
  FoLoopHost host;
  GPtrArray *trees;       /* FoTree: the function's, or those of its instances. The first leads. */
  GHashTable *vectorised; /* FoNode */
  GHashTable *last_uses; /* Each declaration in the leading tree, to the last node that names it. */
  GHashTable *places;    /* FoTree to a table of its statements by their first tokens. */
  bool uses_x87; /* Then its flags are mostly set, and to test them first would only add time. */
  bool knows_callers, is_joined; /* Private to joins_ordinary_code. */
} Finder;

/* The same statement in another tree of the function; or NULL. */
static FoNode *counterpart(Finder *finder, FoNode *statement, FoTree *tree) {
  if (statement->tree == tree)
    return statement;
  GHashTable *places = g_hash_table_lookup(finder->places, tree);
  if (!places) {
    g_hash_table_insert(finder->places, tree, places = fo_arena_table(tree->arena, NULL, NULL));
    FO_FOR_SUBTREE (node, tree->root)
      if ((fo_node_is_loop(node) || (node->parent && node->parent->kind == FO_COMPOUND_STMT)) &&
          fo_node_is_placed(node))
        g_hash_table_insert(places, GUINT_TO_POINTER(fo_node_first_token(node)), node);
  }
  return g_hash_table_lookup(places, GUINT_TO_POINTER(fo_node_first_token(statement)));
}

static FoNode *as_written(Finder *finder, FoNode *statement) {
  return counterpart(finder, statement, finder->plan->function->code->tree);
}

static bool touches(const Finder *finder, FoNode *statement) {
  FoSummaries *summaries = finder->facts->summaries;
  FO_FOR_SUBTREE (node, statement) {
    const FoSummary *callee =
        node->kind == FO_CALL_EXPR ? fo_summaries_of_call(summaries, node) : NULL;
    if (callee && (callee->effects & FO_TOUCHES))
      return true;
  }
  return false;
}

static bool leads_to_switch(const FoSummary *callee, GHashTable *seen) {
  if (!callee || !(callee->effects & FO_TOUCHES) || !g_hash_table_add(seen, (FoSummary *)callee))
    return false;
  if (callee->callees)
    FO_FOR_EACH (FoSummary, next, callee->callees)
      if (leads_to_switch(next, seen))
        return true;
  return callee->role == FO_SETS_MODE;
}

static bool sets_mode(const Finder *finder, FoNode *first, FoNode *last) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (FoNode *node = first; node < fo_node_end(last); node++)
    if (node->kind == FO_CALL_EXPR &&
        leads_to_switch(fo_summaries_of_call(finder->facts->summaries, node), seen))
      return true;
  return false;
}

/* A directive goes before the first, and a brace after the last. */
static bool has_own_text(FoNode *first, FoNode *last) {
  const FoToken *tokens = first->tree->source->tokens;
  unsigned start = fo_node_first_token(first);
  const FoToken *end = &tokens[fo_statement_last_token(last)];
  const FoMacroCall *call = tokens[start].call;
  FoNode *next = fo_node_next(last);
  FO_FOR_CHILDREN (other, first->parent)
    if (call && other < first && fo_node_last_token(other) >= start)
      return false;
  return !tokens[fo_node_first_token(first->parent)].call &&
         (!call || (!call->parent && call->first == start)) && !end->call &&
         fo_token_is_one_of(end, "; }") &&
         (!next || last->parent->kind != FO_COMPOUND_STMT ||
          tokens + fo_node_first_token(next) > end);
}

/* Whether another build may add an `else`, or more of a block whose end runs destructors or
 * returns. */
static bool may_be_continued(const FoCountedLoop *code, FoNode *last) {
  const FoSource *source = last->tree->source;
  const FoToken *after = fo_source_neighbour(source, fo_statement_last_token(last), 1);
  bool relies_on_end = !fo_node_next(last) && !fo_node_is_loop(last) &&
                       (code->result ? last->kind != FO_RETURN_STMT : source->unit->is_cxx);
  return !source->config->is_for_one_build && (after->dead || after->call) &&
         (relies_on_end || fo_token_is(after, "else"));
}

static bool takes_action(const FoPlan *plan, FoAction action) {
  FO_FOR_EACH (FoRegionPlan, region, plan->regions)
    if (region->action == action)
      return true;
  return false;
}

static void check_place(Finder *finder, FoCountedLoop *code, const FoStretch *stretch) {
  const char *obstacle = fo_vector_obstacle_around(&finder->host, stretch->first, stretch->last);
  if (finder->facts->config->in_place)
    obstacle = "-i writes no fast path, which would be a second copy to keep in step";
  else if (!has_own_text(stretch->first, stretch->last))
    obstacle = "it starts or ends inside a macro";
  else if (fo_statement_may_be_governed(stretch->first) || may_be_continued(code, stretch->last))
    obstacle = "text beside it may belong to it in another build";
  else if (takes_action(finder->plan, FO_FENCE_IN_LINE))
    obstacle = "a region of its function loses its pragma, for fences";
  else if (code->result && takes_action(finder->plan, FO_OUTLINE))
    obstacle = "it returns from a region that is outlined";
  if (obstacle)
    fo_loop_decline(code, stretch->first, obstacle);
}

static FoPath *read_path(Finder *finder, const FoStretch *stretch, FoNode *first, FoNode *last,
                         bool is_loop) {
  const FoFunction *function = finder->plan->function;
  FoState state =
      fo_regions_state(function->code, is_loop ? stretch->first : stretch->first->parent);
  FoNode *body = is_loop ? fo_node_loop(first).body : NULL;
  FoPath *path = FO_NEW(first->tree->arena, FoPath);
  path->code = fo_loop_read_stretch(finder->facts, function, body ?: first, body ?: last, state);
  path->apart = fo_arena_list(first->tree->arena);
  if (first->tree != function->code->tree)
    path->instance = fo_decl_instance_test(function->code->item->decl, first->tree->root->decl);
  return path;
}

static void note_obstacle(Finder *finder, FoReason obstacle) {
  GArray *obstacles = finder->scalar->obstacles;
  for (unsigned i = 0; i < obstacles->len; i++)
    if (g_array_index(obstacles, FoReason, i).offset == obstacle.offset)
      return;
  g_array_append_val(obstacles, obstacle);
}

typedef struct {
  bool is_served;
  FoReason unreadable; /* What stopped the reader, if anything did. */
} Attempt;

static Attempt attempt(Finder *finder, FoNode *first, FoNode *last, bool is_loop) {
  FoArena *arena = finder->plan->function->code->tree->arena;
  FoStretch *stretch = FO_NEW(arena, FoStretch);
  *stretch = (FoStretch){as_written(finder, first), as_written(finder, last), fo_arena_list(arena)};
  FO_FOR_EACH (FoTree, tree, finder->trees) {
    FoNode *own_first = counterpart(finder, first, tree);
    FoNode *own_last = counterpart(finder, last, tree);
    if (!stretch->first || !stretch->last || !own_first || !own_last)
      continue;
    FoPath *path = read_path(finder, stretch, own_first, own_last, is_loop);
    FoReason unreadable = path->code->obstacle;
    if (!unreadable.rule && !fo_path_has_work(path->code)) {
      if (tree == first->tree)
        return (Attempt){0};
      continue;
    }
    if (!unreadable.rule) {
      is_loop ? fo_path_choose_for_loop(path, own_first) : fo_path_choose(path);
      check_place(finder, path->code, stretch);
    }
    if (path->code->obstacle.rule && tree == first->tree) {
      if (path->code->environment.modes->len > 0 || sets_mode(finder, first, last))
        note_obstacle(finder, path->code->obstacle);
      return (Attempt){false, unreadable};
    }
    const FoPath *leader = stretch->paths->len > 0 ? stretch->paths->pdata[0] : path;
    if (!path->code->obstacle.rule && path->method == leader->method)
      g_ptr_array_add(stretch->paths, path);
  }
  if (stretch->paths->len > 0)
    g_ptr_array_add(finder->scalar->stretches, stretch);
  return (Attempt){.is_served = stretch->paths->len > 0};
}

/* Also by text that this parse leaves out. */
static bool may_be_named_after(const FoNode *variable, FoNode *last) {
  FoSource *source = last->tree->source;
  FoSpan rest = {fo_statement_span(last).end, fo_node_span(last->parent).end};
  FO_FOR_TOKENS (token, source, rest)
    if (fo_token_is(token, fo_node_name(variable)))
      return true;
  return false;
}

/* Whether the statement declares something that is still needed after `last`. */
static bool outlasts(const Finder *finder, FoNode *statement, FoNode *last) {
  if (statement->kind == FO_DECL_STMT)
    FO_FOR_CHILDREN (variable, statement)
      if ((FoNode *)g_hash_table_lookup(finder->last_uses, variable) >= fo_node_end(last) ||
          may_be_named_after(variable, last) ||
          (fo_node_next(last) && fo_type_may_have_destructor(variable->type)))
        return true;
  return false;
}

static void plan_statement(Finder *finder, FoNode *statement);
static void plan_statements(Finder *finder, FoNode **start, FoNode **end);

static void plan_around(Finder *finder, FoNode **start, FoNode **cut, FoNode **end) {
  plan_statements(finder, start, cut);
  plan_statement(finder, *cut);
  plan_statements(finder, cut + 1, end);
}

/* Whether no stretch can hold it, though it may hold one. */
static bool divides(FoNode *statement) {
  FO_FOR_SUBTREE (node, statement)
    if (fo_node_repeats(node) || node->kind == FO_CASE_STMT || node->kind == FO_DEFAULT_STMT)
      return true;
  return statement->kind == FO_LABEL_STMT;
}

/* Plans the statements from `start` up to `end`. A stretch ends with its last access, or with its
 * block if it declares what the rest needs, or may return before that does. */
static void plan_statements(Finder *finder, FoNode **start, FoNode **end) {
  while (start < end && !touches(finder, *start))
    start++;
  if (start == end)
    return;
  for (FoNode **at = start; at < end; at++)
    if (divides(*at)) {
      plan_around(finder, start, at, end);
      return;
    }
  FoNode **last = end - 1;
  while (!touches(finder, *last))
    last--;
  FoNode **cut = NULL;
  for (FoNode **at = start; at <= last; at++)
    cut = outlasts(finder, *at, *last) ? at : cut;
  if ((cut || (fo_loop_returns(*start, *last) && end[-1]->kind == FO_RETURN_STMT)) &&
      !fo_node_next(end[-1])) {
    last = end - 1;
    cut = NULL;
  }
  Attempt tried = cut ? (Attempt){0} : attempt(finder, *start, *last, false);
  if (tried.is_served)
    return;
  for (FoNode **at = start; at <= last && tried.unreadable.rule; at++)
    cut = !cut || fo_node_span(*at).begin <= tried.unreadable.offset ? at : cut;
  if (cut) {
    plan_around(finder, start, cut, end);
    return;
  }
  for (; start <= last; start++)
    plan_statement(finder, *start);
}

static bool is_strict(Finder *finder, FoNode *statement) {
  FoNode *written = as_written(finder, statement);
  return written &&
         fo_state_is_strict(fo_regions_state(finder->plan->function->code, written->parent));
}

/* A block with a fast path has been planned by an earlier rewrite. */
static void plan_block(Finder *finder, FoNode *block) {
  g_autoptr(GPtrArray) statements = g_ptr_array_new();
  FO_FOR_CHILDREN (statement, block) {
    if (!fo_node_is_placed(statement))
      break;
    if (fo_vector_follows(statement, "FENV_FAST_PATHS"))
      return;
    g_ptr_array_add(statements, statement);
  }
  FoNode **all = (FoNode **)statements->pdata;
  bool may_serve = statements->len > 0 && is_strict(finder, all[0]);
  for (unsigned i = 0; i < statements->len; i += may_serve ? MAX_STATEMENTS : 1)
    if (may_serve)
      plan_statements(finder, all + i, all + MIN(i + MAX_STATEMENTS, statements->len));
    else
      plan_statement(finder, all[i]);
}

static bool runs_once(const Finder *finder, const FoNode *node) {
  while (node && !fo_node_repeats(node))
    node = node->parent;
  return !node && g_str_equal(finder->plan->function->name, "main");
}

static bool uses_x87(const FoNode *node) {
  return node->type->kind == FO_TYPE_LONG_DOUBLE && (node->op & FO_OPS_ARITHMETIC);
}

/* A region is judged by itself, as it would be once it is outlined. */
static bool is_near_x87(const Finder *finder, FoNode *call) {
  const FoRegion *region = fo_regions_at(finder->plan->function, call);
  if (!region)
    return finder->uses_x87;
  FO_FOR_SUBTREE (node, region->node)
    if (uses_x87(node))
      return true;
  return false;
}

static bool joins_ordinary_code(Finder *finder) {
  if (!finder->knows_callers)
    finder->is_joined = fo_call_may_join_ordinary_code(finder->facts, finder->plan->function);
  finder->knows_callers = true;
  return finder->is_joined;
}

static void plan_call(Finder *finder, FoNode *statement) {
  const FoFunction *function = finder->plan->function;
  FoNode *call = statement->kind == FO_CALL_EXPR && fo_node_is_placed(statement)
                     ? as_written(finder, statement)
                     : NULL;
  if (call && fo_state_is_strict(fo_regions_state(function->code, call)) &&
      !runs_once(finder, call) && !fo_decl_is(function->node->decl, FO_IS_CONSTEXPR) &&
      ((fo_call_clears_slowly(call) && !is_near_x87(finder, call) &&
        !joins_ordinary_code(finder)) ||
       (fo_call_is_unobserved(finder->facts, function, call) &&
        !fo_statement_may_be_governed(call))))
    g_ptr_array_add(finder->scalar->calls, call);
}

/* After a vector loop, only an inner loop has enough work left to repay a second form. */
static void plan_remainder(Finder *finder, FoNode *loop) {
  FO_FOR_SUBTREE (node, loop)
    if (node != loop && fo_node_repeats(node)) {
      if (touches(finder, node))
        attempt(finder, node, node, true);
      node = fo_node_skip(node);
    } else {
      plan_call(finder, node);
    }
}

static void plan_statement(Finder *finder, FoNode *statement) {
  plan_call(finder, statement);
  if (!fo_kind_is_statement(statement->kind) || !fo_node_is_placed(statement) ||
      fo_vector_follows(statement, "FENV_FAST_PATHS") || !touches(finder, statement))
    return;
  if (fo_node_repeats(statement) &&
      g_hash_table_contains(finder->vectorised, as_written(finder, statement))) {
    plan_remainder(finder, statement);
    return;
  }
  if (fo_node_repeats(statement) && is_strict(finder, statement) &&
      attempt(finder, statement, statement, true).is_served)
    return;
  if (statement->kind == FO_COMPOUND_STMT && !runs_once(finder, statement))
    plan_block(finder, statement);
  else
    FO_FOR_CHILDREN (child, statement)
      plan_statement(finder, child);
}

static GHashTable *find_seams(FoArena *arena, const FoScalarPlan *scalar) {
  GHashTable *seams = fo_arena_table(arena, NULL, NULL);
  FO_FOR_EACH (FoStretch, stretch, scalar->stretches) {
    g_hash_table_add(seams, GUINT_TO_POINTER(fo_node_span(stretch->first).begin));
    g_hash_table_add(seams, GUINT_TO_POINTER(fo_node_span(stretch->last).end));
  }
  return seams;
}

FoScalarPlan *fo_scalar_plan(const FoFacts *facts, FoPlan *plan, const GPtrArray *loops) {
  const FoFunction *function = plan->function;
  FoArena *arena = function->code->tree->arena;
  FoScalarPlan *scalar = FO_NEW(arena, FoScalarPlan);
  *scalar = (FoScalarPlan){fo_arena_list(arena), fo_arena_list(arena),
                           fo_arena_array(arena, sizeof(FoReason))};
  FoReason veto = plan->vetoes->of[FO_FEATURE_SWITCHES];
  if (veto.rule)
    g_array_append_val(scalar->obstacles, veto);
  if ((!function->is_strict && plan->regions->len == 0) || veto.rule ||
      !fo_kind_is_function(function->node->kind) || fo_vector_is_gcc_coroutine(function))
    return scalar;
  Finder finder = {facts,
                   plan,
                   scalar,
                   fo_vector_host(function),
                   .trees = fo_arena_list(arena),
                   .vectorised = fo_arena_table(arena, NULL, NULL),
                   .last_uses = fo_arena_table(arena, NULL, NULL),
                   .places = fo_arena_table(arena, NULL, NULL)};
  if (!fo_vector_is_dependent(function->body))
    g_ptr_array_add(finder.trees, function->code->tree);
  else if (function->node == function->code->tree->root)
    finder.trees = fo_vector_instances(facts, function->code);
  const FoTree *leader = finder.trees->len > 0 ? finder.trees->pdata[0] : NULL;
  FoNode *body = !leader                          ? NULL
                 : leader == function->code->tree ? function->body
                                                  : fo_node_body(leader->root);
  /* A template's region may have no need of an instance. */
  bool is_by_region = !body;
  if (is_by_region) {
    g_ptr_array_set_size(finder.trees, 0);
    g_ptr_array_add(finder.trees, function->code->tree);
    body = function->body;
  }
  FO_FOR_EACH (FoLoopPlan, loop, loops)
    if (loop->vectors->len > 0 || fo_vector_follows(loop->node, "FENV_VECTOR_SIZE"))
      g_hash_table_add(finder.vectorised, loop->node);
  FO_FOR_SUBTREE (node, body) {
    finder.uses_x87 |= uses_x87(node);
    if (node->target)
      g_hash_table_insert(finder.last_uses, node->target, node);
  }
  if (!is_by_region)
    plan_statement(&finder, body);
  FO_FOR_EACH (FoRegionPlan, region, plan->regions)
    if (is_by_region && !fo_vector_is_dependent(region->region->node))
      plan_statement(&finder, region->region->node);
  plan->seams = scalar->stretches->len > 0 ? find_seams(arena, scalar) : NULL;
  return scalar;
}

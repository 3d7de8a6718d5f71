/* Runs the analyses of a C++ region, and settles how much of the host goes in its lambda. */
#include "outline/closure.h"

static FoOutline *new_outline(FoRegion *region) {
  FoArena *arena = region->node->tree->arena;
  FoOutline *outline = FO_NEW(arena, FoOutline);
  *outline = (FoOutline){.region = region,
                         .exits = fo_arena_list(arena),
                         .captures = fo_arena_list(arena),
                         .function_names = fo_arena_list(arena),
                         .stale_arms = fo_arena_list(arena),
                         .closure = FO_NEW(arena, FoClosure)};
  *outline->closure = (FoClosure){.first = region->node,
                                  .end = fo_node_end(region->node),
                                  .deferred = fo_arena_list(arena),
                                  .stored = fo_arena_list(arena),
                                  .moved = fo_arena_list(arena),
                                  .copies = fo_arena_list(arena),
                                  .aliases = fo_arena_list(arena),
                                  .statics = fo_arena_list(arena),
                                  .call_sites = fo_arena_array(arena, sizeof(FoCallSite))};
  return outline;
}

static FoSpan span_of(const FoClosure *closure) {
  FoNode *last = closure->takes_tail ? closure->first->parent : closure->first;
  return (FoSpan){fo_node_span(closure->first).begin, fo_node_span(last).end};
}

/* An arm that is off cannot have its jumps turned into codes. */
static void check_arms(FoHost *host, FoOutline *outline) {
  FoSource *source = outline->region->node->tree->source;
  FoSpan span = span_of(outline->closure);
  FO_FOR_DIRECTIVES (arm, source, span) {
    if (arm->kind > FO_ENDIF)
      continue;
    bool is_stale = fo_directive_straddles(arm, span);
    bool is_never_on = arm->last == arm->first + 2 && fo_token_is(&source->tokens[arm->last], "0");
    if (arm->kind != FO_ENDIF && arm->dead && !is_never_on)
      FO_FOR_TOKENS (token, source, ((FoSpan){arm->span.end, arm->next_arm->span.begin}))
        is_stale |= fo_token_is_one_of(
            token, "return break continue goto co_return co_await co_yield __func__");
    if (!is_stale)
      continue;
    if (source->config->in_place ||
        (host->may_be_gcc && fo_directive_depends_on_compiler(source, arm)))
      outline->barrier = (FoReason){"unseen-code", arm->span.begin,
                                    "this #if group has an arm that would be wrong in a lambda; "
                                    "move it out of the block"};
    else if (arm->kind != FO_ENDIF && arm->dead && !(arm->arm && arm->arm->dead))
      g_ptr_array_add(outline->stale_arms, arm);
  }
}

static void check_suspensions(FoOutline *outline) {
  FO_FOR_CLOSURE(node, outline->closure)
  if (fo_kind_is_function(node->kind))
    node = fo_node_skip(node);
  else if (node->kind == FO_AWAIT_EXPR)
    outline->barrier = fo_reason("coroutine", node,
                                 "a called function cannot suspend its caller; end the block "
                                 "before the co_await or co_yield");
}

static bool is_crossed(const FoHost *host, const FoNode *boundary) {
  FO_FOR_SUBTREE (node, host->function->body)
    if (node->kind == FO_GOTO_STMT && (node < boundary) != (fo_cfg_jump_target(node) < boundary))
      return true;
  return false;
}

/* A lambda that is called where it stands has its arithmetic to itself. */
static bool calls_lambda(const FoNode *node) {
  return node->kind == FO_CALL_EXPR && node->size > 1 &&
         fo_node_strip(node + 1)->kind == FO_LAMBDA_EXPR;
}

/* The first operation between `first` and `end` that is in no region. */
static FoNode *find_ordinary(FoSummaries *summaries, const FoFunction *function, FoNode *first,
                             const FoNode *end) {
  for (FoNode *node = first; node < end; node++)
    if (fo_regions_at(function, node) || fo_kind_is_function(node->kind))
      node = fo_node_skip(node);
    else if (fo_summaries_computes(summaries, node) && !calls_lambda(node))
      return node;
  return NULL;
}

/* The first statement after the last region that control reaches only from above. */
static FoNode *find_rest(const FoHost *host) {
  const GPtrArray *regions = host->function->regions;
  const FoRegion *last = regions->pdata[regions->len - 1];
  FO_FOR_CHILDREN (statement, host->function->body) {
    FoNode *start = statement;
    while (start->kind == FO_LABEL_STMT)
      start = fo_node_last_child(start);
    if (start >= fo_node_end(last->node) && !is_crossed(host, start))
      return find_ordinary(host->summaries, host->function, start,
                           fo_node_end(host->function->body))
                 ? start
                 : NULL;
  }
  return NULL;
}

static FoOutline *take_tail(FoHost *host, FoRegion *region, FoReason refusal) {
  FoNode *body = host->function->body;
  FoOutline *outline = new_outline(fo_region_widen(region, body));
  FoClosure *closure = outline->closure;
  fo_barriers_find(host, outline);
  outline->region = region;
  for (closure->first = region->node; closure->first->parent != body;)
    closure->first = closure->first->parent;
  closure->takes_tail = true;
  closure->rest = find_rest(host);
  if (outline->barrier.rule || body->kind != FO_COMPOUND_STMT ||
      body->parent->kind == FO_WRAPPER_STMT || host->constructs->len > 0 ||
      is_crossed(host, closure->first) ||
      find_ordinary(host->summaries, host->function, closure->first,
                    closure->rest ? closure->rest : closure->end) ||
      !fo_closure_find_returns(host, outline))
    outline->barrier = refusal;
  return outline;
}

bool fo_closure_is_tail(FoSummaries *summaries, const FoFunction *function) {
  return function->node->kind == FO_LAMBDA_EXPR &&
         fo_function_says(function->node, "noinline __noinline__") &&
         !find_ordinary(summaries, function, function->body, fo_node_end(function->body));
}

/* Lambdas can be evaluated in constant expressions since C++17 ([expr.prim.lambda.closure]). */
static void check_dialect(const FoHost *host, FoOutline *outline) {
  FoNode *function = host->function->node;
  FoUnit *unit = function->tree->unit;
  if (function->kind == FO_LAMBDA_EXPR || fo_unit_cxx_year(unit) >= 2017)
    return;
  outline->closure->needs_plain_twin = fo_decl_is(function->decl, FO_IS_CONSTEXPR);
}

static FoEnding find_ending(const FoHost *host, FoNode *block) {
  FO_FOR_CHILDREN (statement, block) {
    const FoSummary *cleanup = statement->kind == FO_DECL_STMT && statement[1].kind == FO_VAR_DECL
                                   ? fo_summaries_of_cleanup(host->summaries, statement[1].decl)
                                   : NULL;
    if (cleanup && (cleanup->effects & FO_TOUCHES))
      return FO_ENDS_WITH_GUARD;
  }
  FoNode *last = block->size > 1 ? fo_node_strip(fo_node_last_child(block)) : block;
  const FoSummary *callee =
      last->kind == FO_CALL_EXPR ? fo_summaries_of_call(host->summaries, last) : NULL;
  return callee && (callee->effects & FO_TOUCHES) ? FO_ENDS_WITH_CALL : FO_ENDS_PLAINLY;
}

static FoOutline *take_block(FoHost *host, FoRegion *region) {
  FoOutline *outline = new_outline(region);
  fo_barriers_find(host, outline);
  check_suspensions(outline);
  fo_exits_find(host, outline);
  if (outline->yield)
    outline->barrier = fo_reason("unsupported", outline->yield,
                                 "the block gives a statement expression its value; put the pragma "
                                 "in a block inside it");
  return outline;
}

/* For the results that only a variable can take out of the block. Whether that is right for each
 * instantiation is seen when the output is compiled, which is too late for an edit in place. */
static FoOutline *take_block_on_trust(FoHost *host, FoRegion *region) {
  FoOutline *outline = take_block(host, region);
  outline->closure->assumes_trivial = !region->node->tree->config->in_place;
  fo_closure_find_returns(host, outline);
  return outline;
}

FoOutline *fo_closure_analyse(FoHost *host, FoRegion *region) {
  FoOutline *outline = take_block(host, region);
  if (!outline->barrier.rule && !fo_closure_find_returns(host, outline)) {
    outline = take_tail(host, region, outline->barrier);
    outline = outline->barrier.rule ? take_block_on_trust(host, region) : outline;
  }
  if (outline->barrier.rule)
    return outline;
  check_arms(host, outline);
  check_dialect(host, outline);
  outline->closure->ending = find_ending(host, region->node);
  fo_closure_find_captures(host, outline);
  fo_closure_find_names(host, outline);
  return outline;
}

/* Settles how much of the host goes in the lambda of a C++ region. */
#include "outline/boundary.h"

/* The first node from `node` on that no goto jumps over. */
static const FoNode *uncrossed(const FoHost *host, const FoNode *node) {
  FO_FOR_SUBTREE (start, host->function->body) {
    const GPtrArray *jumps = g_hash_table_lookup(host->entered, start);
    const FoNode *other = jumps ? jumps->pdata[jumps->len - 1] : NULL;
    if (start->kind == FO_GOTO_STMT)
      other = start->target;
    if (start < node && other && other >= node)
      node = other + 1;
  }
  return node;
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
  FoNode *body = host->function->body;
  const FoNode *least = fo_node_end(((FoRegion *)regions->pdata[regions->len - 1])->node);
  FO_FOR_CHILDREN (statement, body) {
    FoNode *start = statement;
    while (start->kind == FO_LABEL_STMT)
      start = fo_node_last_child(start);
    if (start < least)
      continue;
    least = uncrossed(host, start);
    if (least == start)
      return find_ordinary(host->summaries, host->function, start, fo_node_end(body)) ? start
                                                                                      : NULL;
  }
  return NULL;
}

/* NULL if that cannot be done. */
static FoBoundary *take_tail(const FoBoundary *block) {
  FoHost *host = block->host;
  FoNode *body = host->function->body;
  if (body->kind != FO_COMPOUND_STMT || body->parent->kind == FO_WRAPPER_STMT ||
      host->constructs->len > 0)
    return NULL;
  FoBoundary *tail = fo_boundary_new(host, fo_region_grow(block->region, body));
  fo_barriers_find(tail);
  tail->region = block->region;
  tail->ending = block->ending;
  tail->returning = FO_RETURNS_RESULT;
  for (tail->first = block->first; tail->first->parent != body;)
    tail->first = tail->first->parent;
  FoNode *rest = find_rest(host);
  tail->lambda->takes_tail = true;
  tail->lambda->rest = rest;
  bool serves =
      !tail->barrier.rule && uncrossed(host, tail->first) == tail->first &&
      !find_ordinary(host->summaries, host->function, tail->first, rest ? rest : tail->end) &&
      fo_lambda_find_returns(tail);
  return serves ? tail : NULL;
}

bool fo_lambda_is_tail(FoSummaries *summaries, const FoFunction *function) {
  return function->node->kind == FO_LAMBDA_EXPR &&
         fo_function_says(function->node, "noinline __noinline__") &&
         !find_ordinary(summaries, function, function->body, fo_node_end(function->body));
}

/* For the results that only a variable can take out of the block. */
static FoBoundary *take_last_resort(const FoBoundary *block) {
  FoBoundary *again = fo_boundary_new(block->host, block->region);
  fo_exits_find(again);
  again->lambda->is_last_resort = true;
  fo_lambda_find_returns(again);
  return again;
}

/* A local type may have a name that the host's heading uses for another. */
static void check_hiding(FoBoundary *boundary) {
  for (FoNode *node = boundary->host->function->body; node < boundary->first; node++) {
    if ((node->kind != FO_TYPEDEF_DECL && node->kind != FO_TYPE_ALIAS_DECL &&
         !fo_kind_is_tag(node->kind)) ||
        node->parent->kind != FO_DECL_STMT || !*fo_node_name(node) ||
        !fo_node_holds(node->parent->parent, boundary->first) ||
        fo_type_same(node->type, boundary->result))
      continue;
    g_autofree char *name = g_regex_escape_string(fo_node_name(node), -1);
    g_autofree char *pattern = g_strdup_printf("(?<!::)\\b%s\\b", name);
    if (g_regex_match_simple(pattern, fo_type_spelling(boundary->result), 0, 0))
      fo_boundary_refuse(boundary, "local-type", fo_node_span(node).begin,
                         "this hides a name in the type of the function's result; rename it");
  }
}

static void read_result_type(FoBoundary *boundary) {
  FoNode *function = boundary->host->function->node;
  if (!boundary->lambda->is_deduced) {
    check_hiding(boundary);
    fo_in_place_declarator(boundary, function, false);
  } else if (boundary->host->config->in_place && fo_type_is_reference(boundary->result) &&
             !fo_type_is_dependent(boundary->result)) {
    fo_in_place_refuse(boundary, function);
  }
}

FoBoundary *fo_lambda_settle(FoBoundary *block) {
  if (block->yield) {
    block->barrier = fo_reason("unsupported", block->yield,
                               "the block gives a statement expression its value; put the pragma "
                               "in a block inside it");
    return block;
  }
  FoBoundary *boundary = fo_lambda_find_returns(block) ? block : take_tail(block);
  boundary = boundary ? boundary : take_last_resort(block);
  fo_lambda_find_throws(boundary);
  if (boundary->stores_value || boundary->returning != FO_RETURNS_CODE)
    read_result_type(boundary);
  /* Lambdas can be evaluated in constant expressions since C++17 ([expr.prim.lambda.closure]). */
  const FoNode *function = block->host->function->node;
  boundary->lambda->needs_plain_twin = function->kind != FO_LAMBDA_EXPR &&
                                       fo_unit_cxx_year(function->tree->unit) < 2017 &&
                                       fo_decl_is(function->decl, FO_IS_CONSTEXPR);
  return boundary;
}

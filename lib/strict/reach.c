/* Finds which functions strict code runs, and which of those ordinary code runs too. */
#include "strict/helpers.h"

typedef enum { ORDINARY = 1, STRICT = 2 } Way;

struct FoReach {
  const FoFacts *facts;
  FoArena *arena;
  GHashTable *ways;    /* FoSummary to the ways in which it is reached. */
  GHashTable *bodies;  /* The address of its text to a FoBody. */
  GHashTable *covered; /* FoItem to a GArray of FoSpan: what its pragmas cover. */
  GPtrArray *queue, *strict;
};

static const GArray *covered_in(FoReach *reach, const FoItem *item) {
  GArray *spans = g_hash_table_lookup(reach->covered, item);
  if (spans)
    return spans;
  g_hash_table_insert(reach->covered, (FoItem *)item,
                      spans = fo_arena_array(reach->arena, sizeof(FoSpan)));
  if (!fo_pragmas_concern(reach->facts->pragmas, item) || fo_decl_parse_error(item->decl))
    return spans;
  FoCode *code = fo_regions_find(reach->facts->pragmas, item);
  g_autoptr(FoTree) tree = code->tree;
  FO_FOR_EACH (FoFunction, function, code->functions) {
    if (function->is_strict)
      g_array_append_vals(spans, (FoSpan[]){fo_node_span(function->body)}, 1);
    FO_FOR_EACH (FoRegion, region, function->regions)
      g_array_append_vals(spans, (FoSpan[]){fo_node_span(region->node)}, 1);
  }
  g_array_sort(spans, fo_spans_compare);
  return spans;
}

/* No function is listed inside strict code, so the spans do not overlap. */
static bool is_covered(FoReach *reach, const FoItem *item, unsigned offset) {
  const GArray *spans = item ? covered_in(reach, item) : NULL;
  unsigned next = spans ? fo_lower_bound(spans->data, sizeof(FoSpan), spans->len, offset + 1) : 0;
  return next > 0 && offset < g_array_index(spans, FoSpan, next - 1).end;
}

static bool says(const FoBody *body, const char *text) {
  return memmem(body->source->text + body->span.begin, body->span.end - body->span.begin, text,
                strlen(text));
}

FoBody *fo_reach_body(FoReach *reach, const FoSummary *function) {
  FoSource *source = function->source;
  if (!source || function->body.end <= function->body.begin || function->body.end > source->size ||
      fo_decl_is(function->definition, FO_IS_DEFAULTED))
    return NULL;
  const char *key = source->text + function->body.begin;
  FoBody *body = g_hash_table_lookup(reach->bodies, key);
  if (body)
    return body;
  body = FO_NEW(reach->arena, FoBody);
  *body = (FoBody){source, function->body, .item = fo_source_item_at(source, function->body.begin)};
  bool is_nested = body->item && body->item->decl != function->definition;
  body->is_strict =
      function->is_strict || (is_nested && is_covered(reach, body->item, body->span.begin));
  body->is_host = !body->is_strict && fo_summary_is_or_was_host(function);
  body->is_shared = source->config->in_place && source != source->unit->main;
  g_hash_table_insert(reach->bodies, (char *)key, body);
  return body;
}

GPtrArray *fo_reach_regions(FoReach *reach, const FoBody *body, FoTree *tree) {
  GPtrArray *regions = fo_arena_list(tree->arena);
  if (body->is_strict)
    g_ptr_array_add(regions, tree->root);
  else
    FO_FOR_SUBTREE (node, tree->root) {
      FoSpan span;
      if (node->kind != FO_COMPOUND_STMT || fo_node_locate(node, &span) != body->source ||
          !is_covered(reach, body->item, span.begin))
        continue;
      g_ptr_array_add(regions, node);
      node = fo_node_skip(node);
    }
  return regions;
}

static void add(FoReach *reach, FoSummary *function, Way way) {
  Way ways = GPOINTER_TO_UINT(g_hash_table_lookup(reach->ways, function));
  if (!function->has_body || function->role || (ways & way))
    return;
  FoBody *body = fo_reach_body(reach, function);
  if (body && !ways && (body->is_strict || function->has_pragma))
    g_ptr_array_add(reach->strict, function);
  if (body && way == ORDINARY)
    body->is_shared |= (function->effects & FO_COMPUTES) != 0;
  g_hash_table_insert(reach->ways, function, GUINT_TO_POINTER(ways | way));
  g_ptr_array_add(reach->queue, function);
}

static void add_all(FoReach *reach, const GPtrArray *functions, Way way) {
  FO_FOR_EACH (FoSummary, function, functions)
    add(reach, function, way);
}

static void follow_host(FoReach *reach, const FoDecl *host, const FoBody *body) {
  g_autoptr(FoTree) tree = fo_tree_new(host, NULL);
  FoSummaries *summaries = reach->facts->summaries;
  const FoNode *from = tree->root;
  FO_FOR_EACH (FoNode, region, fo_reach_regions(reach, body, tree)) {
    add_all(reach, fo_summaries_callees(summaries, from, region), ORDINARY);
    from = fo_node_end(region);
    add_all(reach, fo_summaries_callees(summaries, region, from), STRICT);
  }
  add_all(reach, fo_summaries_callees(summaries, from, fo_node_end(tree->root)), ORDINARY);
}

/* A conversion function is called by a cast, which then stands inside the fence. So do parentheses
 * around a call that has a comma among its template arguments. */
static bool is_fenced(FoNode *call) {
  const FoNode *user = call->parent;
  while ((fo_call_is_implicit(call) && fo_node_is_cast(user)) ||
         (user->kind == FO_PAREN_EXPR && !fo_node_fence(user)))
    user = user->parent;
  return fo_node_fence(user);
}

/* An earlier rewrite fenced these calls since ordinary code ran the callee too, perhaps by way of
 * this very function, which was not yet strict. */
static void follow_fenced_calls(FoReach *reach, const FoSummary *function, const FoBody *body) {
  fo_source_scan(body->source);
  g_autoptr(FoTree) tree = fo_tree_new(function->definition, body->source);
  FO_FOR_SUBTREE (node, tree->root) {
    FoSummary *callee = node->kind == FO_CALL_EXPR && is_fenced(node)
                            ? fo_summaries_of_call(reach->facts->summaries, node)
                            : NULL;
    if (callee)
      add(reach, callee, ORDINARY);
  }
}

bool fo_reach_is_leaf(const FoSummary *function) {
  FO_FOR_EACH (FoSummary, callee, function->callees)
    if (!callee->role && callee->has_body)
      return false;
  return !function->decl->unit->is_cxx;
}

static void follow(FoReach *reach, FoSummary *function) {
  Way ways = GPOINTER_TO_UINT(g_hash_table_lookup(reach->ways, function));
  if (fo_reach_is_leaf(function))
    return;
  const FoBody *body = fo_reach_body(reach, function);
  if (body && body->is_strict && says(body, "FENV_FENCE"))
    follow_fenced_calls(reach, function, body);
  if (body && body->is_host)
    follow_host(reach, function->definition, body);
  else if ((body && body->is_strict) || (ways & STRICT))
    add_all(reach, function->callees, STRICT);
  if ((ways & ORDINARY) && !(body && (body->is_host || body->is_strict)))
    add_all(reach, function->callees, ORDINARY);
}

/* A lambda in an initializer or a default argument has no function around it to stand for it, and
 * no call names one that becomes a pointer. */
static void add_lambdas(FoReach *reach, const FoItem *item) {
  g_autoptr(FoTree) tree = fo_tree_new(item->decl, NULL);
  FO_FOR_SUBTREE (node, tree->root)
    if (node->kind == FO_LAMBDA_EXPR && node->decl)
      add(reach, fo_summaries_get(reach->facts->summaries, node->decl), ORDINARY);
}

static void add_item(FoReach *reach, const FoItem *item) {
  const FoFacts *facts = reach->facts;
  bool is_concerned = fo_pragmas_concern(facts->pragmas, item);
  bool is_function = fo_kind_is_function(item->decl->kind);
  bool is_root = fo_summaries_is_root(item->decl);
  bool may_hold_lambdas = is_concerned && facts->unit->is_cxx;
  if (is_root || (is_function && is_concerned)) {
    FoSummary *summary = fo_summaries_get(facts->summaries, item->decl);
    if (!is_function && may_hold_lambdas)
      follow_host(reach, item->decl, &(FoBody){.source = item->source, .item = item});
    else
      add(reach, summary, ORDINARY);
    may_hold_lambdas &= !summary->has_pragma;
  }
  if (may_hold_lambdas)
    add_lambdas(reach, item);
}

FoReach *fo_reach_new(const FoFacts *facts) {
  FoArena *arena = facts->unit->arena;
  FoReach *reach = FO_NEW(arena, FoReach);
  *reach = (FoReach){facts,
                     arena,
                     fo_arena_table(arena, NULL, NULL),
                     fo_arena_table(arena, NULL, NULL),
                     fo_arena_table(arena, NULL, NULL),
                     fo_arena_list(arena),
                     fo_arena_list(arena)};
  FO_FOR_EACH (FoSource, source, facts->unit->sources)
    FO_FOR_EACH (FoItem, item, source->items)
      add_item(reach, item);
  FO_FOR_EACH (FoSummary, function, reach->queue)
    follow(reach, function);
  return reach;
}

const GPtrArray *fo_reach_strict(const FoReach *reach) {
  return reach->strict;
}

/* Under -frounding-math any function in another file may change the mode. Fences at each such call
 * would slow most programs down, so they go only where there is a sign of a change, or where a
 * compiler would gain by assuming that there is none. */
#include "facts/suspects.h"
#include "facts/guards.h"
#include "facts/implicit.h"

/* Larger expressions are not compared, so that the time stays linear. */
enum { MAX_COMPARED_NODES = 64, MAX_WRAPPERS = 3 };

/* A function needs fences once its signs add up to SURE. */
typedef enum { NO_SIGN, FAINT, SURE } Sign;

char *fo_suspects_merge_key(FoSource *source, const FoNode *operation) {
  FoSpan span;
  if (operation->size > MAX_COMPARED_NODES || fo_node_is_write(operation) ||
      fo_node_locate(operation, &span) != source)
    return NULL;
  GString *text = g_string_new(NULL);
  g_string_printf(text, "%p %d %d", (void *)operation->type, operation->kind, operation->op);
  FO_FOR_TOKENS (token, source, span)
    g_string_append_len(g_string_append_c(text, ' '), token->text, token->length);
  return g_string_free(text, FALSE);
}

bool fo_suspects_computes(FoSummaries *summaries, const FoNode *node) {
  bool is_indirect =
      node->kind == FO_CALL_EXPR && !node->is_unevaluated && !fo_call_is_dependent(node) &&
      fo_call_argument_count(node) >= 0 &&
      (!fo_summaries_of_call(summaries, node) || fo_decl_is(node->decl, FO_IS_VIRTUAL));
  return is_indirect || fo_summaries_computes(summaries, node);
}

static bool is_users_arithmetic(const FoSummary *function) {
  return function && !function->is_system && (function->effects & FO_COMPUTES);
}

bool fo_suspects_computes_unwritten(FoSummaries *summaries, const FoNode *node) {
  if (node->kind == FO_VAR_DECL && node->parent && node->parent->kind == FO_RANGE_FOR_STMT)
    FO_FOR_SUBTREE (part, (FoNode *)node)
      if (part->kind == FO_CALL_EXPR && is_users_arithmetic(fo_summaries_of_call(summaries, part)))
        return true;
  for (int i = 0; node->kind == FO_CALL_EXPR && i < fo_call_argument_count(node); i++)
    if (fo_call_defaulted(node, i) && fo_summaries_default_computes(fo_call_defaulted(node, i)))
      return true;
  g_autoptr(GPtrArray) callees = g_ptr_array_new();
  fo_implicit_callees(node, callees);
  if (fo_call_constructs(node) && fo_decl_is(node->decl, FO_IS_DEFAULTED))
    g_ptr_array_add(callees, node->decl);
  FO_FOR_EACH (FoDecl, callee, callees)
    if (is_users_arithmetic(fo_summaries_get(summaries, callee)))
      return true;
  return false;
}

/* The function in another file that the callee is, or does no more than call; else NULL. */
static const FoSummary *unseen_function(const FoSummary *callee, unsigned depth) {
  if (callee->is_system || callee->role || callee->traits ||
      fo_decl_is(callee->decl, FO_NEVER_RETURNS))
    return NULL;
  if (!callee->has_body)
    return callee;
  bool is_wrapper = callee->callees->len == 1 && !(callee->effects & (FO_COMPUTES | FO_LOOPS));
  return is_wrapper && depth < MAX_WRAPPERS ? unseen_function(callee->callees->pdata[0], depth + 1)
                                            : NULL;
}

static bool calls_unseen(const FoFacts *facts, const FoNode *node) {
  if (node->kind != FO_CALL_EXPR || node->is_unevaluated || fo_call_is_dependent(node))
    return false;
  const FoSummary *callee = fo_summaries_of_call(facts->summaries, node);
  return !callee || unseen_function(callee, 0);
}

static bool is_named_for_modes(const FoSummary *function) {
  return g_regex_match_simple("(^|_)(fe|set|swap)?(?i:round)|[a-z]Round", function->name,
                              G_REGEX_RAW, 0);
}

static bool is_in_loop(const FoNode *node) {
  while (node && !fo_node_repeats(node))
    node = node->parent;
  return node != NULL;
}

/* A setter has "round" in its name and no floating result; or it takes integers alone and is called
 * for its effect, and then comes in pairs. A guard is a variable that only its destructor uses. */
static Sign sign_of(const FoFacts *facts, const FoNode *node) {
  if (node->kind == FO_VAR_DECL && !node->is_unevaluated) {
    const FoSummary *cleanup = fo_summaries_of_cleanup(facts->summaries, node->decl);
    return cleanup && unseen_function(cleanup, 0) && !fo_guards_is_used(node) ? SURE : NO_SIGN;
  }
  if (!calls_unseen(facts, node))
    return NO_SIGN;
  const FoSummary *callee = fo_summaries_of_call(facts->summaries, node);
  if (callee && !fo_type_is_floating(node->type) && is_named_for_modes(unseen_function(callee, 0)))
    return SURE;
  for (int i = 0; i < fo_call_argument_count(node); i++)
    if (!fo_type_is_integer(fo_call_argument(node, i)->type))
      return NO_SIGN;
  return !fo_node_is_discarded(node) ? NO_SIGN : is_in_loop(node) ? SURE : FAINT;
}

/* Adds the last unseen call before each operation that repeats one from before that call. */
static void add_calls_between_twins(const FoFacts *facts, FoNode *function, GArray *changes) {
  g_autoptr(GHashTable) earlier = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  FoNode *call = NULL;
  FO_FOR_SUBTREE (node, function) {
    call = calls_unseen(facts, node) ? node : call;
    char *key =
        fo_operation_is_real(fo_operation_of(node)) && fo_operation_of(node) != FO_COMPARISON
            ? fo_suspects_merge_key(function->tree->source, node)
            : NULL;
    const FoNode *twin = key ? g_hash_table_lookup(earlier, key) : NULL;
    if (twin && call && fo_node_end(call) > twin && !fo_node_holds(twin, call))
      g_array_append_vals(changes, (FoSpan[]){fo_node_span(call)}, 1);
    if (key)
      g_hash_table_insert(earlier, key, node);
  }
}

GArray *fo_suspects_find(const FoFacts *facts, FoNode *function) {
  GArray *changes = fo_arena_array(function->tree->arena, sizeof(FoSpan));
  add_calls_between_twins(facts, function, changes);
  unsigned weight = changes->len * SURE;
  FO_FOR_SUBTREE (node, function) {
    const GArray *points =
        fo_kind_is_function(node->kind) ? fo_exposure_of(facts->interpreter, node)->points : NULL;
    for (unsigned i = 0; points && i < points->len; i++)
      if (g_array_index(points, FoPoint, i).sets_mode) {
        g_array_append_val(changes, g_array_index(points, FoPoint, i).span);
        weight += SURE;
      }
    Sign sign = sign_of(facts, node);
    if (sign)
      g_array_append_vals(changes, (FoSpan[]){fo_node_span(node)}, 1);
    weight += sign;
  }
  g_array_sort(changes, fo_spans_compare);
  return g_array_set_size(changes, weight < SURE ? 0 : changes->len);
}

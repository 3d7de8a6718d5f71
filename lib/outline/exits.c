/* Finds the ways out of a region, and what it does last. */
#include "outline/boundary.h"

static bool is_jump(const FoNode *node) {
  return node->kind == FO_BREAK_STMT || node->kind == FO_CONTINUE_STMT ||
         node->kind == FO_GOTO_STMT || node->kind == FO_RETURN_STMT ||
         node->kind == FO_CO_RETURN_STMT;
}

/* `exits` maps the target to its exit. A loop is the target of two, so `continue` has its own key.
 */
static void add_exit(FoBoundary *boundary, GHashTable *exits, FoNode *jump, FoNode *target) {
  void *key = jump->kind == FO_CONTINUE_STMT ? (void *)&target->size : target;
  FoExit *exit = g_hash_table_lookup(exits, key);
  if (!exit) {
    exit = FO_NEW(jump->tree->arena, FoExit);
    *exit = (FoExit){jump->kind, target, fo_arena_list(jump->tree->arena), false};
    g_hash_table_insert(exits, key, exit);
    g_ptr_array_add(boundary->exits, exit);
  }
  g_ptr_array_add(exit->jumps, jump);
}

static bool note_end(const FoStep *step, void *boundary) {
  ((FoBoundary *)boundary)->falls_through |= step->kind == FO_STEP_END;
  return true;
}

/* Source that is edited in place is also compiled with other #if arms and macros, which may not
 * jump. */
static bool may_vary(const FoBoundary *boundary) {
  FoHost *host = boundary->host;
  if (host->config->in_place)
    FO_FOR_BOUNDARY (node, boundary) {
      if (!is_jump(node) && node->kind != FO_THROW_EXPR &&
          !(node->kind == FO_CALL_EXPR && fo_decl_is(node->decl, FO_NEVER_RETURNS)))
        continue;
      const FoDirective *arm = fo_source_arm_at(host->source, fo_node_span(node).begin);
      if ((arm && arm->span.begin > fo_node_span(boundary->first).begin) ||
          fo_macro_varies(host->source, &host->source->tokens[fo_node_first_token(node)], NULL))
        return true;
    }
  return false;
}

static void find_last_statement(FoBoundary *boundary) {
  FoNode *block = boundary->region->node;
  FoNode *last = block->kind == FO_COMPOUND_STMT ? fo_node_last_child(block) : NULL;
  while (last && last->kind == FO_LABEL_STMT)
    last = fo_node_last_child(last);
  if (!last)
    return;
  if (block->parent->kind == FO_STATEMENT_EXPR && block->parent->type->kind != FO_TYPE_VOID)
    boundary->yield = last;
  else if (last->kind == FO_WRAPPER_STMT && last->size == 2 && last[1].kind == FO_NULL_STMT)
    boundary->fallthrough = last;
}

void fo_exits_find(FoBoundary *boundary) {
  g_autoptr(GHashTable) exits = g_hash_table_new(NULL, NULL);
  FO_FOR_BOUNDARY (node, boundary) {
    FoNode *target = fo_cfg_jump_target(node);
    if (fo_kind_is_function(node->kind))
      node = fo_node_skip(node);
    else if (is_jump(node) && !(target && fo_boundary_holds(boundary, target)))
      add_exit(boundary, exits, node, target);
  }
  find_last_statement(boundary);
  boundary->ending = fo_tail_ending(boundary->host->summaries, boundary->first);
  fo_cfg_search(boundary->host->cfg, boundary->first, note_end, boundary);
  boundary->falls_through |= boundary->yield || may_vary(boundary);
  FO_FOR_EACH (FoExit, exit, boundary->exits) {
    if (exit->kind != FO_RETURN_STMT)
      continue;
    if (!boundary->falls_through && boundary->exits->len == 1)
      boundary->returning = FO_RETURNS_RESULT;
    else
      boundary->stores_value = boundary->result->kind != FO_TYPE_VOID;
  }
}

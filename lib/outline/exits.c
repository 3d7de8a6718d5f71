/* Finds the ways out of a region. */
#include "outline/boundary.h"
#include "syntax/tree.h"

static bool is_jump(const FoNode *node) {
  return node->kind == FO_BREAK_STMT || node->kind == FO_CONTINUE_STMT ||
         node->kind == FO_GOTO_STMT || node->kind == FO_RETURN_STMT ||
         node->kind == FO_CO_RETURN_STMT;
}

static void add_exit(FoOutline *outline, FoNode *jump, FoNode *target) {
  FO_FOR_EACH (FoExit, exit, outline->exits)
    if (exit->kind == jump->kind && exit->target == target) {
      g_ptr_array_add(exit->jumps, jump);
      return;
    }
  FoExit *exit = FO_NEW(jump->tree->arena, FoExit);
  *exit = (FoExit){jump->kind, target, fo_arena_list(jump->tree->arena)};
  g_ptr_array_add(exit->jumps, jump);
  g_ptr_array_add(outline->exits, exit);
}

static bool note_end(const FoStep *step, void *outline) {
  ((FoOutline *)outline)->falls_through |= step->kind == FO_STEP_END;
  return true;
}

/* Source that is edited in place is also compiled with other #if arms, which may not jump. */
static bool may_vary(const FoRegion *region) {
  FoSource *source = region->node->tree->source;
  if (source->config->in_place)
    FO_FOR_SUBTREE (node, region->node) {
      const FoDirective *arm =
          is_jump(node) ? fo_source_arm_at(source, fo_node_span(node).begin) : NULL;
      if (arm && arm->span.begin > fo_node_span(region->node).begin)
        return true;
    }
  return false;
}

static void find_last_statement(FoOutline *outline) {
  FoNode *block = outline->region->node;
  FoNode *last = block->kind == FO_COMPOUND_STMT ? fo_node_last_child(block) : NULL;
  while (last && last->kind == FO_LABEL_STMT)
    last = fo_node_last_child(last);
  if (!last)
    return;
  if (block->parent->kind == FO_STATEMENT_EXPR && block->parent->type->kind != FO_TYPE_VOID)
    outline->yield = last;
  else if (last->kind == FO_WRAPPER_STMT && last->size == 2 && last[1].kind == FO_NULL_STMT)
    outline->fallthrough = last;
}

void fo_exits_find(FoHost *host, FoOutline *outline) {
  FoNode *region = outline->region->node;
  FO_FOR_SUBTREE (node, region) {
    if (fo_kind_is_function(node->kind))
      node = fo_node_skip(node);
    else if (is_jump(node) &&
             !(fo_cfg_jump_target(node) && fo_node_holds(region, fo_cfg_jump_target(node))))
      add_exit(outline, node, fo_cfg_jump_target(node));
  }
  find_last_statement(outline);
  fo_cfg_search(host->cfg, region, note_end, outline);
  outline->falls_through |= outline->yield || may_vary(outline->region);
  outline->only_returns = !outline->falls_through && outline->exits->len == 1 &&
                          ((FoExit *)outline->exits->pdata[0])->kind == FO_RETURN_STMT;
}

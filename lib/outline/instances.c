/* In a template, a dependent call may be any function of its name, and a dependent variable has no
 * known destructor. So a block with a guard in it seems to leave the mode changed. The instances
 * show whether it does, where the unit has all that there will be. */
#include "edit/output.h"
#include "outline/plan.h"

/* No node need name the instances of a constructor, a destructor or a virtual function. */
static bool has_all_instances(const FoFacts *facts, const FoFunction *function) {
  const FoDecl *decl = function->code->item->decl;
  return facts->unit->is_cxx && facts->config->is_for_one_build &&
         function->node == function->code->tree->root && decl->kind != FO_CONSTRUCTOR_DECL &&
         decl->kind != FO_DESTRUCTOR_DECL && !fo_decl_is(decl, FO_IS_VIRTUAL) &&
         !fo_decl_is(decl, FO_MAY_BE_VIRTUAL) && !fo_module_is_unit(facts->unit->main) &&
         !facts->unit->instantiates_explicitly;
}

/* The template's function and regions, in the tree of an instance. */
static FoFunction *as_instance(const FoFunction *function, FoDecl *decl) {
  FoTree *tree = function->code->tree;
  FoNode *root = fo_tree_new_in(tree->arena, decl, tree->source)->root;
  FoFunction *instance = FO_NEW(tree->arena, FoFunction);
  *instance = (FoFunction){function->code, root, fo_node_body(root), function->name,
                           .regions = fo_arena_list(tree->arena)};
  FO_FOR_SUBTREE (block, root)
    FO_FOR_EACH (FoRegion, region, function->regions)
      if (block->kind == FO_COMPOUND_STMT &&
          fo_span_compare(fo_node_span(block), fo_node_span(region->node)) == 0) {
        FoRegion *own = FO_NEW(tree->arena, FoRegion);
        *own = (FoRegion){instance, block, region->pragma, region->own, region->inherited};
        g_ptr_array_add(instance->regions, own);
      }
  return instance;
}

bool fo_instances_are_safe(const FoFacts *facts, const FoFunction *function) {
  if (!has_all_instances(facts, function))
    return false;
  const GPtrArray *instances = fo_summaries_instances(facts->summaries, function->code->item);
  FO_FOR_EACH (FoDecl, decl, instances) {
    const FoFunction *instance = as_instance(function, decl);
    if (instance->node->tree->is_too_deep || instance->regions->len != function->regions->len ||
        fo_interpreter_hazards(facts->interpreter, instance)->len > 0)
      return false;
  }
  return instances->len > 0;
}

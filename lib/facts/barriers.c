/* Recognises the fences that a program has written for itself, so that none is added to them. */
#include "facts/barriers.h"

/* libclang shows neither the text nor the constraints, so they are read from Clang's printing. */
bool fo_barriers_are_all_asm(const FoTree *tree) {
  unsigned count = 0;
  FO_FOR_SUBTREE (node, tree->root)
    count += node->kind == FO_ASM_STMT;
  if (count == 0)
    return false;
  g_auto(GStrv) around = g_regex_split_simple(
      "\\basm volatile \\(\"\" : \"\\+\\w+\" \\(\\w+\\)\\s*(?:\\)|:\\s*: \"memory\"\\))",
      fo_tree_asm_text(tree), G_REGEX_RAW, 0);
  return g_strv_length(around) == count + 1;
}

bool fo_barriers_is_function(const FoTree *tree) {
  const FoNode *body = fo_kind_is_function(tree->root->kind) ? fo_node_body(tree->root) : NULL;
  const FoNode *first = body && body->kind == FO_COMPOUND_STMT ? fo_node_child(body, 0) : NULL;
  const FoNode *last = first ? fo_node_next(first) : NULL;
  if (!last || last->kind != FO_RETURN_STMT || last->size == 1 || fo_node_next(last) ||
      fo_decl_parameters(tree->root->decl)->len != 1)
    return false;
  const FoNode *result = fo_node_strip(last + 1)->target;
  if (!result || !fo_type_is_floating(result->type) ||
      !fo_type_same(result->type, fo_decl_result(tree->root->decl)))
    return false;
  if (first->kind == FO_ASM_STMT)
    return result->kind == FO_PARAM_DECL && fo_node_skip(first)->target == result &&
           fo_barriers_are_all_asm(tree);
  const FoNode *value = result->kind == FO_VAR_DECL ? fo_node_initializer(result) : NULL;
  const FoNode *parameter = value ? fo_node_strip(value)->target : NULL;
  return parameter && parameter->kind == FO_PARAM_DECL && result == first + 1 &&
         !fo_node_next(result) && fo_type_is_volatile(result->type) &&
         fo_type_same(result->type, parameter->type);
}

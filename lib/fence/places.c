/* Finds the text for a fence to go around, when its node lies in a macro call. */
#include "fence/write.h"
#include "syntax/macro.h"

const FoToken *fo_places_first_token(FoNode *node) {
  return &node->tree->source->tokens[fo_node_first_token(node)];
}

bool fo_places_is_system_call(FoNode *node, const FoMacroCall *call) {
  const FoMacro *macro = call ? fo_macro_called(node->tree->unit, call) : NULL;
  return macro && macro->is_system && !fo_macro_is_own(macro->name);
}

static bool is_comparison_or_operand(const FoNode *node) {
  return fo_operation_of(node) == FO_COMPARISON ||
         fo_operation_of(fo_node_user(node)) == FO_COMPARISON;
}

bool fo_places_is_shut_in(const FoFacts *facts, FoNode *node) {
  const FoMacroCall *obstacle = fo_node_obstacle(node);
  bool may_open =
      facts->config->is_for_one_build || (facts->tests_invalid && !facts->config->in_place);
  return !may_open && fo_places_is_system_call(node, obstacle) &&
         fo_node_first_token(node) > obstacle->first && fo_node_last_token(node) < obstacle->last &&
         is_comparison_or_operand(node);
}

FoNode *fo_places_reach(FoOutput *output, FoNode *node) {
  const FoMacroCall *obstacle = fo_node_obstacle(node);
  FoNode *outer = node;
  while (fo_node_obstacle(outer) &&
         (outer->parent->kind == FO_PAREN_EXPR || fo_node_is_unary(outer->parent, FO_OP_EXTENSION)))
    outer = outer->parent;
  /* In place a macro is not written out, so a result in its body is fenced where it comes out. */
  while (node->tree->config->in_place && fo_operation_of(node) && !fo_node_is_implicit(node) &&
         fo_node_obstacle(outer) && fo_node_user(outer)->kind == FO_CALL_EXPR &&
         fo_type_is_floating(fo_node_user(outer)->type) &&
         fo_library_role(fo_node_name(fo_node_user(outer))) == FO_EXACT_MATH)
    outer = fo_node_user(outer);
  if (!fo_node_obstacle(outer))
    return outer;
  /* An earlier rewrite has done all that can be done in `issignaling(FENV_FENCE(x))`. */
  if (fo_places_is_system_call(node, obstacle->parent) && fo_fence_written(node))
    return NULL;
  if (!fo_places_is_system_call(node, obstacle))
    return fo_editor_reach(output->editor, node) ? node : NULL;
  if (fo_node_first_token(node) > obstacle->first && fo_node_last_token(node) < obstacle->last)
    return !fo_places_is_shut_in(output->plan->facts, node) && fo_editor_reach(output->editor, node)
               ? node
               : NULL;
  outer = outer->parent;
  return fo_node_is_cast(outer) && outer->type->kind != FO_TYPE_VOID &&
                 node->category == FO_PRVALUE && !fo_node_is_implicit(node)
             ? fo_places_reach(output, outer)
             : NULL;
}

bool fo_places_reach_itself(FoOutput *output, FoNode *node) {
  FoNode *place = fo_places_reach(output, node);
  return place == node || (place && !fo_places_is_system_call(node, fo_node_obstacle(node)) &&
                           fo_editor_reach(output->editor, node));
}

/* Whether the node is all of a macro's argument, so that its user is in the macro's body. */
static bool is_whole_argument(FoNode *node, FoNode *user) {
  const FoToken *first = fo_places_first_token(node);
  const FoMacroCall *call = first->call && first->argument < 0 ? first->call->parent : first->call;
  return call &&
         (fo_node_first_token(user) <= call->first || fo_node_last_token(user) >= call->last);
}

void fo_places_edit(FoOutput *output, FoNode *node, FoText *text) {
  FoNode *user = node->parent;
  while (fo_node_is_implicit(user))
    user = user->parent;
  /* A cast would also reach the other uses, as in `sizeof x == 4 ? f(x) : g(x)`. */
  if (fo_node_is_implicit(node) && fo_operation_of(node) && is_whole_argument(node, user) &&
      fo_node_copies(node) > 1) {
    if (!fo_places_is_system_call(node, fo_places_first_token(user)->call))
      fo_edit_node(output->editor, node, FO_LAYER_FENCE, text);
    return;
  }
  bool is_value =
      !fo_node_is_implicit(node) && (fo_operation_of(node) || node->kind == FO_CALL_EXPR);
  if ((is_value && node->category == FO_PRVALUE) ||
      fo_places_is_system_call(node, fo_places_first_token(node)->call) ||
      !fo_fence_is_in_argument(node) || fo_fence_is_in_argument(user))
    fo_edit_any_use(output->editor, fo_node_span(node), FO_LAYER_FENCE, text);
  else
    fo_edit_node(output->editor, node, FO_LAYER_FENCE, text);
}

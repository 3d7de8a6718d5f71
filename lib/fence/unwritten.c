/* Gives text to the operations that have none, so that they can be fenced:
 *
 *     if (x)                if (FENV_FENCE_TEST(FENV_FENCE(x) != 0))
 *     for (float x : v) {   for (auto &&x_element : v) { float x = FENV_FENCE_AS(..., x_element);
 */
#include "facts/conversions.h"
#include "fence/runs.h"
#include "fence/write.h"

/* C has no conversion here, and compares with 0 (C17 6.5.13 to 6.5.15, 6.8.4.1, 6.8.5). */
static bool is_tested(const FoNode *value) {
  const FoNode *user = value->parent;
  if (fo_node_is_cast(user))
    return user->type->kind == FO_TYPE_BOOL;
  if (user->kind == FO_CONDITIONAL_OPERATOR)
    return value == user + 1;
  if (user->kind == FO_IF_STMT || fo_node_is_loop(user))
    return !fo_node_is_discarded(value);
  return fo_node_is_unary(user, FO_OP_NOT) || fo_node_is_binary(user, FO_OP_AND | FO_OP_OR);
}

/* As in `if (double d = f())`, where the test has the declaration's text. */
static bool is_declared_there(const FoNode *value) {
  const FoNode *variable = fo_node_strip(value)->target;
  const FoNode *user = fo_node_user(value);
  return variable && (variable->parent == user || variable->parent->parent == user) &&
         user->kind != FO_FOR_STMT;
}

/* A signalling NaN raises the invalid flag. Another instance may have a class there. */
void fo_unwritten_mark_test(FoMarker *marker, FoNode *value) {
  if (!fo_operands_is_real(value->type) || !is_tested(value) || marker->is_instance ||
      is_declared_there(value) || fo_operation_literal(value, &(double){0}))
    return;
  const FoMacroCall *call = fo_places_first_token(value->parent)->call;
  if ((call && (marker->facts->config->in_place || fo_places_is_system_call(value, call))) ||
      fo_fence_holds_directive(value))
    return;
  FoFence fence = fo_marker_fence_at(marker, value);
  fo_operands_hide(marker, (FoOperand){value, FO_TERM}, fence, true);
  fo_mark(marker, value, FO_FORM_TEST, FO_FENCE);
}

void fo_unwritten_write_test(FoOutput *output, FoNode *value) {
  const FoNode *written = value;
  while (fo_node_is_implicit(written))
    written++;
  bool is_bare = written->kind != FO_CONDITIONAL_OPERATOR && !fo_node_is_write(written) &&
                 !fo_node_is_binary(written, FO_OP_COMMA);
  const char *before =
      fo_arena_printf(output->arena, "%s%s(%s", fo_forms_gap_before(value),
                      fo_runtime_use(output, "FENV_FENCE_TEST"), is_bare ? "" : "(");
  fo_places_edit(output, value,
                 fo_text_wrap(output->editor, before, is_bare ? " != 0)" : ") != 0)"));
}

/* In another instance, a reference would come to be bound to a copy. */
void fo_unwritten_mark_element(FoMarker *marker, FoNode *variable) {
  const FoNode *element = fo_node_initializer(variable);
  bool converts = false;
  for (; element && fo_node_is_implicit(element); element++)
    converts |= fo_operation_written(element) == FO_CONVERSION;
  converts |= marker->is_blind && fo_conversions_has_no_node(variable);
  if (converts && fo_node_is_placed(variable) &&
      !(fo_type_is_reference(variable->type) && (marker->is_instance || !element)))
    fo_mark(marker, variable, FO_FORM_ELEMENT, fo_marker_fence_at(marker, variable));
}

void fo_unwritten_write_element(FoOutput *output, FoNode *variable) {
  FoEditor *editor = output->editor;
  FoNode *body = fo_node_last_child(variable->parent);
  if (!fo_editor_reach(editor, variable->parent) || !fo_editor_reach(editor, body))
    return;
  const FoToken *tokens = output->source->tokens;
  const char *name = fo_node_name(variable);
  const char *element = fo_name_local(output, fo_arena_printf(output->arena, "%s_element", name));
  FoSpan head = {fo_node_span(variable).begin, tokens[fo_node_name_token(variable)].span.end};
  const char *declaration =
      fo_arena_printf(output->arena, "%s = %s(decltype(%s%s), %s);", fo_layout_text(output, head),
                      fo_runtime_use(output, "FENV_FENCE_AS"),
                      fo_type_is_reference(variable->type) ? "+" : "", name, element);
  fo_edit_span(editor, head, FO_LAYER_FENCE, fo_text_of(editor, "auto &&%s", element));
  const FoToken *first = &tokens[fo_node_first_token(body)];
  /* A pragma must stay first in its block. */
  if (fo_token_is(first, "{") && !first[1].in_directive && !first[1].call)
    fo_edit_span(
        editor, first->span, FO_LAYER_FENCE,
        fo_text_of(editor, "{%s%s", fo_layout_gap(output, first[1].span.begin), declaration));
  else
    fo_edit_span(editor, fo_statement_span(body), FO_LAYER_GUARD,
                 fo_text_wrap(editor, fo_arena_printf(output->arena, "{ %s ", declaration), " }"));
}

/* Gives text to the operations that have none, so that they can be fenced:
 *
 *     if (x)                if (FENV_FENCE_TEST(FENV_FENCE(x) != 0))
 *     for (float x : v) {   for (auto &&x_element : v) { float x = FENV_FENCE_AS(..., x_element);
 *     return x;             FENV_FENCE_RESULT(T, x) return x;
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
  if (user->kind == FO_IF_STMT || (fo_node_is_loop(user) && user->kind != FO_RANGE_FOR_STMT))
    return !fo_node_is_discarded(value);
  return fo_node_is_unary(user, FO_OP_NOT) || fo_node_is_binary(user, FO_OP_AND | FO_OP_OR) ||
         fo_is_one_of(fo_dependent_operator(user).sign ?: "", "! && ||");
}

/* As in `if (double d = f())`, where the test has the declaration's text. */
static bool is_declared_there(FoNode *value) {
  FoNode *variable = fo_node_strip(value)->target;
  return variable && fo_node_is_placed(variable) &&
         fo_node_span(value).begin < fo_node_span(variable).end;
}

bool fo_unwritten_tests_number(const FoNode *value) {
  return value->parent && fo_operands_is_real(value->type) && is_tested(value) &&
         !fo_operation_literal(value, &(double){0});
}

/* In a template, the instances tell; where they cannot all be seen, a type such as `T` does. */
static bool may_test_number(const FoMarker *marker, FoNode *value) {
  if (!fo_conversions_is_dependent(value))
    return fo_unwritten_tests_number(value);
  return is_tested(value) && !fo_fence_converts(value) &&
         (g_hash_table_contains(marker->tested, fo_marker_key(value)) ||
          (marker->is_blind && value->type->kind == FO_TYPE_DEPENDENT &&
           fo_conversions_may_be_number(value->type)));
}

/* A macro may do more with its argument than test it, so it has to be written out. */
static bool can_reach_test(const FoConfig *config, FoNode *value) {
  const FoMacroCall *call = fo_places_first_token(value->parent)->call;
  if (!call || (fo_fence_is_in_argument(value->parent) && !fo_node_obstacle(value)))
    return true;
  return !config->in_place && (!fo_places_is_system_call(value, call) ||
                               (config->is_for_one_build && fo_node_obstacle(value)));
}

/* What runs if a variable that is declared in a condition is not zero. */
static FoNode *body_after(FoNode *value) {
  FoNode *statement = fo_node_user(value);
  return fo_node_is_loop(statement) ? fo_node_loop(statement).body
                                    : fo_node_branches(statement).yes;
}

/* The test comes after a fence on the initializer, and decides whether another is reached. */
static void mark_declared_test(FoMarker *marker, FoNode *value) {
  FoNode *variable = fo_node_strip(value)->target;
  FoNode *initializer = fo_node_initializer(variable);
  const FoNode *first = body_after(value) + 1;
  if (fo_type_is_reference(variable->type) || !fo_calls_can_wrap(initializer)) {
    fo_mark_loose_test(marker, value);
    return;
  }
  fo_mark(marker, fo_node_strip(initializer), FO_FORM_WRAP, FO_FENCE);
  if (body_after(value)->size < 3 || first->kind != FO_C_CAST_EXPR || !fo_fence_written(first + 1))
    fo_mark(marker, value, FO_FORM_TEST, FO_FENCE);
}

/* A signalling NaN raises the invalid flag. */
void fo_unwritten_mark_test(FoMarker *marker, FoNode *value) {
  if (marker->is_instance || !may_test_number(marker, value))
    return;
  if (!can_reach_test(marker->facts->config, value) || fo_fence_holds_directive(value)) {
    fo_mark_loose_test(marker, value);
    return;
  }
  if (is_declared_there(value)) {
    mark_declared_test(marker, value);
    return;
  }
  if (!fo_conversions_is_dependent(value))
    fo_operands_hide(marker, (FoOperand){value, FO_TERM}, fo_marker_fence_at(marker, value), true);
  fo_mark(marker, value, FO_FORM_TEST, FO_FENCE);
}

static void start_with(FoOutput *output, FoNode *body, const char *statement) {
  FoEditor *editor = output->editor;
  const FoToken *first = fo_places_first_token(body);
  /* A pragma must stay first in its block. */
  if (fo_token_is(first, "{") && !first[1].in_directive && !first[1].call)
    fo_edit_span(
        editor, first->span, FO_LAYER_FENCE,
        fo_text_of(editor, "{%s%s", fo_layout_gap(output, first[1].span.begin), statement));
  else
    fo_edit_span(editor, fo_statement_span(body), FO_LAYER_GUARD,
                 fo_text_wrap(editor, fo_arena_printf(output->arena, "{ %s ", statement), " }"));
}

void fo_unwritten_write_test(FoOutput *output, FoNode *value) {
  if (is_declared_there(value)) {
    if (fo_editor_reach(output->editor, body_after(value)))
      start_with(output, body_after(value),
                 fo_arena_printf(output->arena, "(void)%s(0);", fo_fence_macro(output, FO_FENCE)));
    return;
  }
  if (fo_conversions_is_dependent(value)) { /* Another instance may have a class there. */
    const char *macro = fo_runtime_use(output, "FENV_FENCE_AS");
    output->editor->needs_check = true;
    fo_places_edit(output, value,
                   fo_text_wrap(output->editor,
                                fo_arena_printf(output->arena, "%s%s(bool, ",
                                                fo_forms_gap_before(value), macro),
                                ")"));
    return;
  }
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

void fo_unwritten_mark_element(FoMarker *marker, FoNode *variable) {
  const FoNode *element = fo_node_initializer(variable);
  bool converts = false;
  for (; element && fo_node_is_implicit(element); element++)
    converts |= fo_operation_written(element) == FO_CONVERSION;
  converts |= marker->is_blind && fo_conversions_has_no_node(variable);
  converts |= marker->is_blind && fo_type_is_reference(variable->type) &&
              fo_type_is_const(fo_type_inner(variable->type)) &&
              fo_conversions_into(variable->decl).type &&
              fo_conversions_may_be_number(fo_type_inner(variable->type));
  if (converts && fo_node_is_placed(variable))
    fo_mark(marker, variable, FO_FORM_ELEMENT, fo_marker_fence_at(marker, variable));
}

/* FENV_FENCE_AS would leave alone an object that has a conversion function. */
static const char *as_number(FoOutput *output, FoNode *variable, const char *element) {
  FoNode *value = fo_node_initializer(variable);
  while (value && fo_node_is_implicit(value))
    value++;
  if (!value || fo_decl_kind(value->decl) != FO_CONVERSION_DECL || variable->tree != output->tree)
    return element;
  return fo_arena_printf(output->arena, "static_cast<%s>(%s)", fo_type_cast(output, value->type),
                         element);
}

void fo_unwritten_write_element(FoOutput *output, FoNode *variable) {
  FoEditor *editor = output->editor;
  FoNode *body = fo_node_last_child(variable->parent);
  if (!fo_editor_reach(editor, variable->parent) || !fo_editor_reach(editor, body))
    return;
  const FoToken *tokens = output->source->tokens;
  const char *name = fo_node_name(variable);
  const char *element = fo_name_local(output, fo_arena_printf(output->arena, "%s_element", name));
  unsigned last = fo_node_name_token(variable);
  while (fo_token_is(&tokens[last + 1], ")"))
    last++;
  FoSpan head = {fo_node_span(variable).begin, tokens[last].span.end};
  const char *declaration = fo_arena_printf(
      output->arena, "%s = %s(decltype(%s), %s);", fo_layout_text(output, head),
      fo_runtime_use(output, "FENV_FENCE_AS"), name, as_number(output, variable, element));
  fo_edit_span(editor, head, FO_LAYER_FENCE, fo_text_of(editor, "auto &&%s", element));
  start_with(output, body, declaration);
}

static FoReturn fate_of(FoOutput *output, FoNode *statement) {
  return GPOINTER_TO_UINT(
      g_hash_table_lookup(output->plan->returns, GUINT_TO_POINTER(fo_node_span(statement).begin)));
}

bool fo_unwritten_is_stored(FoOutput *output, FoNode *value) {
  FoNode *user = fo_node_user(value);
  return user->kind == FO_RETURN_STMT && fate_of(output, user) == FO_RETURN_STORED;
}

/* In C++11, a constexpr function can have no other statement. */
void fo_unwritten_mark_result(FoMarker *marker, FoNode *value) {
  if (fo_unit_cxx_year(value->tree->unit) < 2014 &&
      fo_decl_is(fo_node_function(value)->decl, FO_IS_CONSTEXPR))
    fo_mark_fallback(marker, fo_reason("unoptimised", value,
                                       "this variable may be converted or moved; write the cast"));
  else
    fo_notes(marker, value)->fences[FO_FORM_RESULT] = FO_FENCE;
}

bool fo_unwritten_can_write_result(FoOutput *output, FoNode *statement) {
  const FoToken *first = fo_places_first_token(statement);
  return fate_of(output, statement) != FO_RETURN_DEFERRED && !first->call &&
         !(first[-1].call &&
           fo_token_is(&output->source->tokens[first[-1].call->first], "FENV_FENCE_RESULT"));
}

void fo_unwritten_write_result(FoOutput *output, FoNode *value, FoText *type) {
  FoNode *statement = fo_node_user(value);
  bool is_in_block = statement->parent->kind == FO_COMPOUND_STMT;
  FoText *text = fo_text_of(output->editor, "%s%s(", is_in_block ? "" : "{ ",
                            fo_runtime_use(output, "FENV_FENCE_RESULT"));
  fo_text_append(text, type);
  fo_text_add(text, ", ");
  fo_text_quote(text, fo_node_span(fo_node_strip(value)), FO_LAYER_NAME);
  fo_text_add(text, ") ");
  fo_text_inner(text);
  fo_text_add(text, "%s", is_in_block ? "" : " }");
  fo_edit_span(output->editor, fo_statement_span(statement), FO_LAYER_GUARD, text);
}

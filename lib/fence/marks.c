/* Records the fences that a tree needs, in a form that suits each place. Text that has its fences
 * gets no more, so rewriting the output again changes nothing. */
#include "fence/marks.h"
#include "facts/conversions.h"
#include "syntax/macro.h"

static bool is_wrapper(const FoNode *node) {
  return (node->kind == FO_PAREN_EXPR && !fo_fence_may_compute((FoNode *)node)) ||
         (fo_node_is_implicit(node) && !fo_operation_of(node));
}

FoFence fo_fence_written(const FoNode *node) {
  FoFence fence = FO_NO_FENCE;
  for (const FoNode *inner = node; is_wrapper(inner) || fo_node_is_implicit(inner); inner++)
    fence = MAX(fence, fo_node_fence(inner));
  /* An intrinsic that is a macro has casts between its result and the fence. */
  for (const FoNode *outer = node->parent;
       outer &&
       (is_wrapper(outer) || (fo_call_constructs(outer) && fo_call_is_implicit((FoNode *)outer)) ||
        (fo_node_is_cast(outer) && !fo_operation_of(outer) && outer->type->kind != FO_TYPE_VOID));
       outer = outer->parent)
    fence = MAX(fence, fo_node_fence(outer));
  return fence;
}

bool fo_fence_converts(FoNode *value) {
  for (; value->kind == FO_PAREN_EXPR || fo_node_is_implicit(value); value++)
    if (fo_node_fence(value) &&
        fo_token_is(&value->tree->source->tokens[fo_node_name_token(value)], "FENV_FENCE_AS"))
      return true;
  return false;
}

static FoFence needed(const FoMarker *marker, FoFence fence) {
  return fence == FO_FENCE_ALWAYS && !marker->facts->config->clang ? FO_FENCE : fence;
}

static bool is_lent(const FoMarker *marker, FoNode *node) {
  if (g_hash_table_size(marker->lent) == 0 || !fo_node_is_placed(node))
    return false;
  FoSpan span = fo_node_span(node);
  return g_hash_table_lookup(marker->lent, GUINT_TO_POINTER(span.begin)) ==
         GUINT_TO_POINTER(span.end);
}

/* Whether another definition of the macro that takes the node may want an lvalue. */
static bool may_be_changed(FoNode *node) {
  FoSource *source = node->tree->source;
  const FoToken *first = &source->tokens[fo_node_first_token(node)];
  return first->call && first->argument >= 0 && fo_token_is_one_of(first - 1, "( ,") &&
         fo_token_is_one_of(&source->tokens[fo_node_last_token(node) + 1], ") ,") &&
         (fo_node_first_token(node) == first->call->first + 2 ||
          first[-1].argument != first->argument) &&
         fo_node_has_address(node) && fo_macro_varies(source, first, FO_CHANGING_OPERATORS);
}

/* Why a fence that is written in place would not suit a macro's other definitions; or NULL. */
static const char *macro_hazard(FoNode *node, FoForm form) {
  FoSource *source = node->tree->source;
  unsigned first = fo_node_first_token(node);
  unsigned last = fo_node_last_token(node);
  if (form == FO_FORM_WRAP && may_be_changed(node))
    return "another build's macro may change this argument";
  if (fo_macro_may_regroup(source, first, last))
    return "another build's macro lacks parentheses, and may group this otherwise";
  /* Such a fence repeats the left operand. */
  if (node->kind == FO_COMPOUND_ASSIGNMENT && form != FO_FORM_WRAP)
    for (unsigned i = first, end = fo_node_last_token(node + 1); i <= end; i++)
      if (fo_macro_varies(source, &source->tokens[i], "++ --"))
        return "another build's macro may have a side effect here";
  return NULL;
}

/* Whether an #if arm adds to the expression just after the token, or if `step` is -1 before it. */
static bool meets_arm(const FoSource *source, unsigned token, int step) {
  const FoToken *next = &source->tokens[token + step];
  if (!next->in_directive ||
      fo_source_directive_at(source, next->span.begin)[step > 0 ? 0 : -1].kind !=
          (step > 0 ? FO_IF : FO_ENDIF))
    return false;
  next = fo_source_neighbour(source, token, step);
  return !fo_token_is_one_of(next, "; { }") &&
         fo_source_arm_at(source, next->span.begin) !=
             fo_source_arm_at(source, source->tokens[token].span.begin);
}

/* Another build may then group it otherwise, or convert it to another type. */
static bool may_be_continued(FoNode *node, FoForm form) {
  const FoSource *source = node->tree->source;
  if (form == FO_FORM_BEFORE || (form == FO_FORM_WRAP && node->size == 1))
    return false;
  if (node->parent->kind == FO_PAREN_EXPR && fo_node_is_placed(node->parent) &&
      meets_arm(source, fo_node_first_token(node->parent), -1))
    return true;
  return meets_arm(source, fo_node_last_token(node), 1) ||
         meets_arm(source, fo_node_first_token(node), -1);
}

static bool is_barrier_call(const FoMarker *marker, const FoNode *node) {
  const FoSummary *callee =
      node->kind == FO_CALL_EXPR ? fo_summaries_of_call(marker->facts->summaries, node) : NULL;
  return callee && callee->is_barrier && !fo_decl_is(callee->decl, FO_IS_VIRTUAL);
}

/* Whether the number comes out of a barrier that the program has, or goes straight into one. With
 * -i or in a template, another build or another instance may have none. */
static bool has_own_barrier(const FoMarker *marker, FoNode *node) {
  if (!fo_type_is_floating(node->type) || marker->is_instance || marker->facts->config->in_place)
    return false;
  FoNode *user = node->parent;
  while (is_wrapper(user))
    user = user->parent;
  bool is_stored = user->kind == FO_VAR_DECL || fo_node_is_binary(user, FO_OP_ASSIGN);
  return is_barrier_call(marker, node) || is_barrier_call(marker, user) ||
         (is_stored && fo_type_is_volatile(user[user->kind != FO_VAR_DECL].type) &&
          (user->kind == FO_VAR_DECL || fo_node_is_discarded(user)));
}

static bool is_stored_again(const FoNode *store) {
  const FoNode *comma = fo_node_user(store);
  const FoNode *next = fo_node_is_binary(comma, FO_OP_COMMA) ? fo_node_last_child(comma) : NULL;
  return next && next != store && fo_node_is_binary(next, FO_OP_ASSIGN) &&
         fo_fence_written(fo_node_last_child(next));
}

/* Only the fence for a number has a form that is no macro call. False if that will not do. */
static bool suit_to_directive(FoNode *node, FoForm *form, FoFence *fence) {
  if (*form == FO_FORM_STORE && node->tree->unit->is_cxx && !fo_node_is_discarded(node))
    return false;
  if (*form == FO_FORM_STORE && fo_type_is_dependent(node->type))
    *form = FO_FORM_WRAP;
  if (*fence == FO_FENCE_OPERAND)
    *fence = FO_FENCE;
  return *form != FO_FORM_AS && (*fence == FO_FENCE || *fence == FO_FENCE_ALWAYS);
}

/* A returned variable that may be an object must stay bare, or it would be copied. */
static bool may_be_moved(const FoMarker *marker, FoNode *node) {
  FoNode *user = fo_node_user(node);
  const FoNode *bare = fo_node_strip(node);
  if (!node->tree->unit->is_cxx || !user || user->kind != FO_RETURN_STMT || !bare->target ||
      bare->type->sugar == FO_WRITTEN_OUT || !fo_node_is_placed(user))
    return false;
  return marker->is_instance ? g_hash_table_contains(marker->moved, fo_marker_key(user))
                             : fo_type_is_dependent(bare->type);
}

/* The object whose conversion function gives the value; or NULL. */
static FoNode *converted_object(FoNode *value) {
  FoNode *call = fo_node_strip(value);
  return fo_decl_kind(call->decl) == FO_CONVERSION_DECL && fo_call_is_implicit(call)
             ? fo_call_object(call)
             : NULL;
}

/* A template's fences for numbers leave an object alone. So the object is hidden; what is computed
 * from it has a fence if the template shows an operation, a cast or an assignment. */
static void mark_converted_object(FoMarker *marker, FoNode *value) {
  const FoNode *user = fo_node_user(value);
  if (fo_operation_of(value) == FO_CONVERSION && !fo_node_is_cast(user) &&
      user->kind != FO_BINARY_OPERATOR && user->kind != FO_COMPOUND_ASSIGNMENT)
    fo_mark_fallback(marker, fo_reason("unoptimised", value,
                                       "an instance rounds what a conversion function gives; "
                                       "write the cast"));
  else
    fo_calls_shield(marker, converted_object(value), false);
}

void fo_mark(FoMarker *marker, FoNode *node, FoForm form, FoFence fence) {
  if (marker->is_instance && marker->facts->config->gcc && !fo_type_is_dependent(node->type) &&
      fo_conversions_is_number(node->type) && converted_object(node))
    mark_converted_object(marker, node);
  if ((form == FO_FORM_AS || form == FO_FORM_WRAP) && may_be_moved(marker, node)) {
    if (form == FO_FORM_AS)
      fo_unwritten_mark_result(marker, node);
    return;
  }
  fence = form == FO_FORM_WRAP && is_lent(marker, node) ? MAX(fence, FO_FENCE_OBJECT)
                                                        : needed(marker, fence);
  /* No reference binds to a bit-field, or to a packed member. */
  if (fence != FO_FENCE_ALWAYS && node->kind == FO_MEMBER_EXPR && fo_node_is_placed(node) &&
      g_hash_table_contains(marker->unbound, fo_marker_key(node)))
    fence = FO_FENCE;
  if (fo_call_is_implicit(node) && fo_call_object(node) && fo_fence_converts(fo_call_object(node)))
    return;
  /* A conversion function is called outside any parentheses around its object. */
  if (form == FO_FORM_WRAP && fo_type_is_scalar(node->type) && fo_call_is_implicit(node) &&
      fo_fence_written(node) < fence)
    form = marker->is_instance ? FO_FORM_AS : FO_FORM_CAST;
  bool wraps = form == FO_FORM_WRAP || form == FO_FORM_STORE;
  /* An earlier rewrite had a reason to fence only the number. */
  bool is_for_classes = fence == FO_FENCE_OPERAND || fence == FO_FENCE_CLASS;
  if ((form == FO_FORM_STORE && is_stored_again(node)) ||
      (wraps && fo_fence_written(node) >= (is_for_classes ? FO_FENCE : fence)) ||
      (form == FO_FORM_WRAP && has_own_barrier(marker, node)) ||
      ((wraps || form == FO_FORM_CAST || form == FO_FORM_AS) && !fo_calls_can_wrap(node)))
    return;
  if ((wraps || form == FO_FORM_AS) && fo_fence_holds_directive(node) &&
      !suit_to_directive(node, &form, &fence)) {
    if (fence != FO_FENCE_CLASS)
      fo_mark_fallback(marker, fo_reason("unoptimised", node, "this operand holds a directive"));
    return;
  }
  /* Another configuration could have one end of the fence and not the other. */
  const FoSource *source = node->tree->source;
  FoSpan span = fo_node_span(node);
  if (node->tree->config->in_place &&
      (fo_source_arm_at(source, span.begin) != fo_source_arm_at(source, span.end - 1) ||
       may_be_continued(node, form))) {
    fo_mark_fallback(marker,
                     fo_reason("unoptimised", node, "this operation is only partly in an #if arm"));
    return;
  }
  const char *hazard = node->tree->config->in_place ? macro_hazard(node, form) : NULL;
  if (hazard) {
    fo_mark_fallback(marker, fo_reason("unoptimised", node, "%s", hazard));
    return;
  }
  bool keeps_type =
      form == FO_FORM_WRAP || (form == FO_FORM_CAST && node->tree->config->single_constants);
  if (keeps_type && fo_excess_is_lost(marker->facts, node)) {
    fo_mark_fallback(marker, fo_reason("unoptimised", node,
                                       "a fence would take the x87's extra bits from this value; "
                                       "cast it to long double"));
    return;
  }
  guint8 *slot = &fo_notes(marker, node)->fences[form];
  *slot = MAX(*slot, fence);
}

bool fo_mark_is_plain(FoMark mark) {
  return mark.form != FO_FORM_THIS && mark.form != FO_FORM_ELEMENT && mark.form != FO_FORM_RESULT &&
         mark.form != FO_FORM_AS && mark.form != FO_FORM_STORE && mark.form != FO_FORM_LIBRARY &&
         mark.form != FO_FORM_ORDERED && mark.form != FO_FORM_SIGNAL &&
         (mark.form != FO_FORM_UNFOLD || !mark.node->tree->unit->is_cxx) &&
         (mark.fence == FO_FENCE || mark.fence == FO_FENCE_ALWAYS) &&
         (fo_type_is_floating(mark.node->type) || fo_type_is_integer(mark.node->type));
}

void fo_mark_hidden_conversion(FoMarker *marker, FoNode *operand, FoFence fence) {
  if (fo_notes(marker, operand)->fences[FO_FORM_CAST])
    fo_mark(marker, operand, FO_FORM_CAST, fence);
}

void fo_mark_ordered(FoMarker *marker, FoNode *operand) {
  const FoFacts *facts = marker->facts;
  FoNode *value = fo_node_strip(operand);
  if (!facts->config->clang || facts->unit->target.clang_is_strict || facts->config->fast_math ||
      !fo_conversions_is_number(value->type) || fo_type_is_integer(value->type) ||
      fo_type_is_vector(value->type) || fo_operation_literal(value, &(double){0}) ||
      !fo_calls_can_wrap(value) || fo_fence_holds_directive(value))
    return;
  FO_FOR_TOKENS (token, value->tree->source, fo_node_span(operand))
    if (fo_token_is(token, "FENV_SIGNALLING"))
      return;
  fo_mark(marker, value, FO_FORM_SIGNAL, FO_FENCE);
}

void fo_mark_fallback(FoMarker *marker, FoReason reason) {
  marker->fencing->is_incomplete = true;
  if (!marker->fencing->fallback.rule && marker->facts->config->gcc)
    marker->fencing->fallback = reason;
}

void fo_mark_loose_test(FoMarker *marker, FoNode *test) {
  if (marker->facts->tests_invalid)
    fo_mark_fallback(marker, fo_reason("unoptimised", test,
                                       "this test may raise the invalid flag, and has no room for "
                                       "a fence; give its outcome a variable"));
}

FoFence fo_marker_fence_at(const FoMarker *marker, FoNode *node) {
  for (unsigned i = 0; i < marker->unheld->len && fo_node_is_placed(node); i++) {
    FoSpan span = g_array_index(marker->unheld, FoSpan, i);
    if (span.begin <= fo_node_span(node).begin && fo_node_span(node).begin < span.end)
      return needed(marker, FO_FENCE_ALWAYS);
  }
  return FO_FENCE;
}

bool fo_fence_may_change(FoNode *literal) {
  const FoToken *token = &literal->tree->source->tokens[fo_node_last_token(literal)];
  return fo_token_is_one_of(token, "FLT_ROUNDS FENV_FLT_ROUNDS") ||
         (literal->tree->config->in_place &&
          (token->is_word || (token->call && token->argument < 0)));
}

bool fo_fence_is_constant_integer(const FoNode *node) {
  return fo_type_is_integer(node->type) && !node->has_side_effects && !fo_node_fence(node) &&
         (fo_type_is_const(node->type) || fo_node_fold(node).kind);
}

bool fo_fence_makes_complex(const FoNode *node) {
  return fo_node_is_cast(node) && node->size > 1 && node->type->kind == FO_TYPE_COMPLEX &&
         fo_node_strip(fo_node_last_child(node))->type->kind != FO_TYPE_COMPLEX;
}

FoNode *fo_fence_condition(FoNode *test) {
  FoNode *user = fo_node_user(test);
  bool is_hint = user->kind == FO_CALL_EXPR &&
                 g_str_equal(fo_node_name(user), "__builtin_expect") &&
                 fo_node_holds(fo_call_argument(user, 0), test);
  return is_hint || fo_node_is_unary(user, FO_OP_NOT) ? fo_fence_condition(user) : test;
}

FoNode *fo_fence_statement(FoNode *node) {
  while (node->parent->kind != FO_COMPOUND_STMT)
    node = node->parent;
  return node;
}

bool fo_fence_is_in_argument(FoNode *node) {
  const FoToken *first = &node->tree->source->tokens[fo_node_first_token(node)];
  return first->call && (first->argument >= 0 || first->call->parent);
}

bool fo_fence_holds_directive(FoNode *node) {
  FO_FOR_DIRECTIVES (directive, node->tree->source, fo_node_span(node))
    if (!directive->is_operator)
      return true;
  return false;
}

bool fo_fence_is_read(const FoNode *node) {
  const FoNode *user = node->parent;
  while (user->kind == FO_PAREN_EXPR)
    user = user->parent;
  return fo_node_is_implicit(user) && user->category == FO_PRVALUE;
}

bool fo_fence_may_convert(const FoNode *node) {
  if (fo_node_is_cast(node) && fo_operation_of(node) == FO_EXACT_CONVERSION &&
      fo_conversions_may_become_inexact(node))
    return true;
  if (!node->tree->config->in_place || !fo_node_is_cast(node) || fo_node_is_implicit(node) ||
      node->size == 1 || !fo_type_is_floating(node->type) ||
      !fo_conversions_is_hidden(fo_node_last_child(node)))
    return false;
  /* One in <tgmath.h> follows its operand's type. */
  const FoMacroCall *call =
      fo_node_is_placed((FoNode *)node) ? fo_node_obstacle((FoNode *)node) : NULL;
  const FoMacro *macro = call ? fo_macro_called(node->tree->unit, call) : NULL;
  return !macro || !macro->is_system;
}

bool fo_fence_may_compute(FoNode *node) {
  if (!node->tree->config->in_place || node->kind != FO_PAREN_EXPR ||
      !fo_type_is_floating(node->type) || !fo_node_is_placed(node))
    return false;
  FoSource *source = node->tree->source;
  const FoToken *name = &source->tokens[fo_node_first_token(node)];
  if (!name->call || name->call->first != fo_node_first_token(node) ||
      name->call->last == name->call->first || name->call->last != fo_node_last_token(node) ||
      fo_node_first_token(node + 1) == name->call->first)
    return false;
  const FoExpansions *expansions = fo_macro_expansions(source->unit, name);
  return expansions->vary && fo_expansions_hold(expansions, "+ - * / ? float") &&
         (node->category == FO_PRVALUE || fo_fence_is_read(node));
}

/* A cast in a macro of <tgmath.h> counts as implicit, since no fence can go around it. */
static bool keeps_value(FoNode *cast) {
  const FoNode *operand = fo_node_last_child(cast);
  FoOperation operation = fo_operation_of(cast);
  if (!operand || !fo_kind_is_expression(operand->kind) || fo_operation_is_real(operation) ||
      fo_fence_may_convert(cast))
    return false;
  /* In `double{x}` no fence can go around the braces alone. */
  if (cast->kind == FO_FUNCTIONAL_CAST_EXPR && operand->kind == FO_INIT_LIST_EXPR)
    return false;
  if (operation)
    return (fo_type_is_integer(operand->type) || fo_type_is_vector(cast->type)) &&
           (fo_node_is_implicit(cast) || (fo_node_is_placed(cast) && fo_node_obstacle(cast)));
  if (fo_node_is_implicit(cast))
    return true;
  return cast->category == FO_PRVALUE && fo_type_is_floating(cast->type) &&
         (fo_type_same(cast->type, operand->type) || fo_type_is_vector(operand->type));
}

FoNode *fo_fence_source(FoNode *value) {
  while ((value->kind == FO_PAREN_EXPR && !fo_node_fence(value) && !fo_fence_may_compute(value)) ||
         fo_node_is_unary(value, FO_OP_EXTENSION) || (fo_node_is_cast(value) && keeps_value(value)))
    value = fo_node_last_child(value);
  return value;
}

bool fo_fence_is_passed_on(FoNode *source, FoFence fence) {
  FoNode *value = source;
  while (fo_node_is_binary(value, FO_OP_COMMA | FO_OP_ASSIGN))
    value = fo_fence_source(fo_node_last_child(value));
  return value != source && fo_node_fence(value) >= fence;
}

void fo_mark_variable(FoMarker *marker, FoNode *variable, FoFence fence) {
  FoNode *statement = variable->parent;
  if (variable->kind != FO_VAR_DECL || !statement || statement->kind != FO_DECL_STMT ||
      statement->parent->kind != FO_COMPOUND_STMT || !*fo_node_name(variable) ||
      fo_decl_is(variable->decl, FO_HAS_STATIC_STORAGE) || fo_type_is_scalar(variable->type))
    return;
  for (FoNode *next = fo_node_next(statement);
       next && next->kind == FO_C_CAST_EXPR && fo_fence_written(next + 1);
       next = fo_node_next(next))
    if (fo_node_strip(next + 1)->target == variable && fo_fence_written(next + 1) >= fence)
      return;
  fo_mark(marker, variable, FO_FORM_AFTER, fence);
}

/* If either side had effects, their order could change (C17 6.5.16.2p3). */
bool fo_update_can_repeat(const FoMarker *marker, FoNode *update) {
  FoSpan span = fo_node_span(update + 1);
  return !update[1].has_side_effects && !fo_node_last_child(update)->has_side_effects &&
         !marker->is_instance && !is_stored_again(update) && !fo_fence_written(update) &&
         !(fo_node_is_unary(update, FO_OP_POST_STEP) && !fo_node_is_discarded(update)) &&
         !memchr(update->tree->source->text + span.begin, '\n', span.end - span.begin);
}

/* Whether the text of the store has one of the forms below. */
static bool is_held(const FoNode *store) {
  const FoNode *place = fo_node_strip(store + 1);
  return fo_fence_written(store) || is_stored_again(store) ||
         (fo_node_is_unary(place, FO_OP_DEREF) && fo_fence_written(place + 1));
}

/* What is stored must come out of the fence. If the fence only read it, a compiler could compute it
 * again for the store, as GCC does when it puts two neighbours in one vector. */
static void mark_store(FoMarker *marker, FoNode *store, FoFence fence) {
  FoNode *place = fo_node_strip(store + 1);
  const FoNode *value = fo_node_last_child(store);
  if (fo_type_is_volatile(place->type) || place->type->kind == FO_TYPE_ATOMIC || is_held(store) ||
      fo_notes(marker, place)->fences[FO_FORM_POINTER])
    return;
  bool is_update = !fo_node_is_binary(store, FO_OP_ASSIGN);
  bool is_cxx = store->tree->unit->is_cxx;
  bool is_postfix = fo_node_is_unary(store, FO_OP_POST_STEP);
  if (is_update && fo_update_can_repeat(marker, store) && fo_type_same(place->type, value->type))
    fo_mark(marker, store, FO_FORM_SUM, fence);
  else if (is_cxx ? !is_postfix && (fo_node_has_address(place) || place->kind == FO_CALL_EXPR)
                  : place->kind == FO_NAME_EXPR && (!is_postfix || fo_node_is_discarded(store)))
    fo_mark(marker, store, FO_FORM_STORE, fence);
  else if (fo_node_has_address(place) && !fo_notes(marker, store)->fences[FO_FORM_ASSIGN])
    fo_mark(marker, place, FO_FORM_POINTER, fence);
  else if (!is_cxx || fo_node_is_discarded(store))
    fo_mark(marker, store, FO_FORM_WRAP, fence);
}

/* A cast names the type, which the other instances of a template need not share. */
void fo_mark_result(FoMarker *marker, FoNode *operation, FoFence fence) {
  FoNode *user = fo_node_user(operation);
  bool may_vary =
      marker->is_instance || (marker->facts->config->in_place && operation->tree->unit->is_cxx);
  if (fo_node_is_write(operation))
    mark_store(marker, operation, fence);
  else if (!fo_node_is_implicit(operation))
    fo_mark(marker, operation, FO_FORM_WRAP, fence);
  else if (fo_fence_converts(operation))
    return;
  else if (fo_node_is_binary(user, FO_OP_ASSIGN) && (may_vary || is_held(user)))
    mark_store(marker, user, fence);
  else
    fo_mark(marker, operation,
            marker->is_instance || (may_vary && user->kind == FO_VAR_DECL) ? FO_FORM_AS
                                                                           : FO_FORM_CAST,
            fence);
}

/* Chooses the pins for C++ calls, their arguments and their results.
 *
 * The macros are transparent there: a pinned scalar is a copy, a pinned object is itself with its
 * address given away, and a temporary whose copying could be observed passes through unpinned.
 * That one is pinned in the variable or the call that takes it. */
#include "fence/plan_cxx.h"
#include "facts/operations.h"
#include "syntax/tree.h"

const FoToken *fo_cxx_token_beside(FoNode *node, int step) {
  FoSource *source = node->tree->source;
  unsigned edge = step < 0 ? fo_node_first_token(node) : fo_node_last_token(node);
  return &source->tokens[fo_source_live_token(source, edge + step, step)];
}

bool fo_fences_can_wrap(FoNode *node) {
  FoNode *bare = fo_node_strip(node);
  if (!fo_node_is_placed(node) || !fo_kind_is_expression(bare->kind) ||
      bare->type->kind == FO_TYPE_OVERLOADS || bare->kind == FO_PACK_EXPANSION_EXPR ||
      bare->kind == FO_LAMBDA_EXPR || bare->kind == FO_STRING_LITERAL ||
      bare->kind == FO_THROW_EXPR)
    return false;
  const FoToken *before = fo_cxx_token_beside(node, -1);
  const FoToken *first = &node->tree->source->tokens[fo_node_first_token(node)];
  return !fo_token_is(first, "{") && !fo_node_starts_with(bare, "co_yield co_await") &&
         !(fo_token_is(before, "(") && fo_token_is_one_of(before - 1, "decltype typeid noexcept"));
}

FoNode *fo_cxx_source(FoNode *value) {
  while (fo_node_is_implicit(value) ||
         (value->kind == FO_PAREN_EXPR && !fo_fences_is_written(value)))
    value++;
  if (!fo_call_is_implicit(value))
    return value;
  return fo_cxx_source(fo_call_constructs(value) ? value + 1 : fo_call_object(value));
}

FoNode *fo_cxx_user(FoNode **value) {
  FoNode *user = (*value)->parent;
  for (; fo_node_is_implicit(user) || user->kind == FO_PAREN_EXPR || fo_call_is_implicit(user) ||
         (user->kind == FO_FUNCTIONAL_CAST_EXPR && fo_call_constructs(*value));
       user = user->parent)
    *value = user;
  return user;
}

bool fo_cxx_is_named_constant(const FoNode *node) {
  if (node->kind != FO_NAME_EXPR && node->kind != FO_MEMBER_EXPR)
    return false;
  FoDecl *declaration = node->decl;
  const FoNode *local = node->target;
  if (node->kind == FO_NAME_EXPR && !declaration && fo_node_skip(node)->kind != FO_OVERLOADS_REF)
    return true;
  return fo_decl_kind(declaration) == FO_VAR_DECL && fo_type_is_const(fo_decl_type(declaration)) &&
         (local ? fo_node_function(local) != fo_node_function(node)
                : fo_decl_parent(declaration) &&
                      fo_decl_parent(declaration)->kind != FO_NAMESPACE_DECL);
}

FoNode *fo_cxx_forwarded(FoNode *node) {
  if (node->kind == FO_STATIC_CAST_EXPR)
    return fo_token_is_one_of(fo_cxx_token_beside(fo_node_last_child(node), -1) - 2, "&&")
               ? fo_node_last_child(node)
               : NULL;
  if (node->kind != FO_CALL_EXPR || fo_call_argument_count(node) != 1)
    return NULL;
  const char *name = fo_call_is_dependent(node) ? fo_call_dependent_name(node) : fo_node_name(node);
  return fo_is_one_of(name, "move forward") ? fo_node_last_child(node) : NULL;
}

static bool is_list(FoNode *node) {
  return node->kind == FO_INIT_LIST_EXPR ||
         (fo_call_constructs(node) && fo_node_starts_with(node, "{"));
}

bool fo_cxx_is_exact_literal(const FoNode *node) {
  double value;
  return fo_operation_literal(node, &value) && (double)(float)value == value;
}

bool fo_cxx_is_exact_construction(const FoNode *node) {
  if (node->kind != FO_CALL_EXPR || fo_call_argument_count(node) >= 0)
    return false;
  FO_FOR_CHILDREN (argument, (FoNode *)node)
    if (fo_kind_is_expression(argument->kind) && !fo_cxx_is_exact_literal(argument))
      return false;
  return true;
}

bool fo_cxx_pins_itself(const FoCxxPass *pass, const FoNode *node) {
  if (fo_dependent_may_compute(node))
    return !fo_cxx_is_exact_construction(node);
  return node->kind == FO_CALL_EXPR && fo_summaries_computes(pass->summaries, node);
}

void fo_cxx_mark_passed(const FoCxxPass *pass, FoNode *argument) {
  FoNode *source = fo_cxx_source(argument);
  const FoType *type = source->type->bare;
  if (fo_cxx_forwarded(source) || source->kind == FO_PACK_EXPANSION_EXPR) {
    fo_cxx_mark_passed(pass, fo_node_last_child(source));
  } else if (is_list(source)) {
    FO_FOR_CHILDREN (element, source)
      if (fo_kind_is_expression(element->kind))
        fo_cxx_mark_passed(pass, element);
  } else if (fo_type_is_floating(type) &&
             fo_operation_is_real(fo_operation_of(fo_node_strip(source)))) {
    return; /* A strict operation's result is ordered already. */
  } else if (fo_type_is_floating(type) &&
             (pass->may_copy || fo_operation_literal(source, &(double){0}) ||
              fo_cxx_is_named_constant(source))) {
    fo_fences_mark(pass->marker, source, FO_PIN, FO_FORM_VALUE);
  } else if (type->kind == FO_TYPE_RECORD || type->kind == FO_TYPE_POINTER) {
    if (!fo_cxx_is_named_constant(source) && !fo_cxx_pins_itself(pass, source))
      fo_fences_mark(pass->marker, source, type->kind == FO_TYPE_RECORD ? FO_PIN : FO_PIN_OBJECT,
                     pass->may_copy && type->kind == FO_TYPE_RECORD ? FO_FORM_COPY : FO_FORM_VALUE);
  } else if (fo_type_is_dependent(type) || fo_type_is_floating(type) || fo_type_is_array(type)) {
    if (!fo_cxx_is_named_constant(source) && !fo_node_is_bit_field(source) &&
        !(fo_cxx_pins_itself(pass, source) && !fo_dependent_operator(source).sign))
      fo_fences_mark(pass->marker, source, FO_PIN_OBJECT, FO_FORM_VALUE);
  }
}

bool fo_cxx_mark_variable(const FoCxxPass *pass, FoNode *variable) {
  FoNode *statement = variable->parent;
  if (variable->kind != FO_VAR_DECL || !statement || statement->kind != FO_DECL_STMT ||
      statement->parent->kind != FO_COMPOUND_STMT ||
      fo_decl_is(variable->decl, FO_HAS_STATIC_STORAGE))
    return false;
  for (FoNode *next = fo_node_next(statement);
       next && next->kind == FO_STATIC_CAST_EXPR && fo_fences_is_written(next + 1);
       next = fo_node_next(next))
    if (fo_node_strip(next + 1)->target == variable)
      return true;
  fo_fences_mark(pass->marker, variable, FO_PIN, FO_FORM_AFTER);
  return true;
}

static bool is_assignment(const FoNode *node) {
  const char *sign = fo_dependent_operator(node).sign;
  return sign ? g_str_equal(sign, "=")
              : node->kind == FO_CALL_EXPR && g_str_equal(fo_node_name(node), "operator=");
}

/* A dependent call may give an rvalue reference, which a pin would turn into a copy. */
static bool keeps_reference(const FoNode *user) {
  if (user->kind == FO_VAR_DECL)
    return fo_type_is_reference(user->type);
  if (user->kind != FO_RETURN_STMT)
    return false;
  const FoType *type = fo_decl_result(fo_node_function(user)->decl);
  return fo_type_is_reference(type) || strstr(fo_type_spelling(type), "decltype");
}

void fo_cxx_mark_result(const FoCxxPass *pass, FoNode *node, FoStrength strength) {
  const FoType *type = node->type->bare;
  bool is_dependent = fo_type_is_dependent(type);
  FoNode *value = node;
  FoNode *user = fo_cxx_user(&value);
  if (!is_dependent && type->kind != FO_TYPE_RECORD) {
    if (type->kind != FO_TYPE_VOID)
      fo_fences_mark(pass->marker, node, strength, FO_FORM_VALUE);
    return;
  }
  bool constructs = fo_call_constructs(node);
  bool is_trivial = !is_dependent && fo_type_is_trivial(type);
  if ((constructs || !is_trivial) && fo_cxx_mark_variable(pass, user))
    return;
  if (!is_dependent && !is_trivial && is_assignment(user))
    fo_fences_mark(pass->marker, user, FO_PIN, FO_FORM_VALUE);
  if (constructs && node->parent->kind == FO_FUNCTIONAL_CAST_EXPR)
    node = node->parent;
  else if (constructs && (fo_call_is_implicit(node) || fo_kind_is_declaration(user->kind) ||
                          user->kind == FO_NEW_EXPR))
    return;
  if (is_trivial)
    fo_fences_mark(pass->marker, node, FO_PIN, FO_FORM_VALUE);
  else if (is_dependent && !fo_call_is_dependent(node))
    fo_fences_mark(pass->marker, node, FO_PIN, FO_FORM_OPERAND);
  else if (is_dependent && !keeps_reference(user))
    fo_fences_mark(pass->marker, node, FO_PIN_OBJECT, FO_FORM_VALUE);
}

static bool is_by_value(FoDecl *function, const FoNode *call, unsigned index) {
  int parameter =
      (int)index + (int)fo_decl_parameters(function)->len - fo_call_argument_count(call);
  if (fo_type_is_variadic(fo_decl_type(function)))
    return true;
  const FoType *type = fo_type_parameter(fo_decl_type(function), MAX(parameter, 0));
  return parameter >= 0 && type && (fo_type_is_scalar(type) || fo_type_is_vector(type));
}

/* A call that gives a reference gives no new value. */
static bool gives_value(const FoSummary *callee) {
  return !fo_type_is_reference(fo_decl_result(callee->decl));
}

/* Whether an argument is the result of ordinary code, and could get no pin of its own. */
static bool takes_unpinned(const FoCxxPass *pass, const FoNode *call) {
  for (int i = 0; i < fo_call_argument_count(call); i++) {
    FoNode *argument = fo_call_argument(call, i);
    argument = argument ? fo_call_strip(argument) : NULL;
    if (argument && fo_cxx_pins_itself(pass, argument) && !fo_type_is_trivial(argument->type))
      return true;
  }
  FoNode *object = fo_call_object(call);
  object = object ? fo_call_strip(object) : NULL;
  return object && fo_cxx_pins_itself(pass, object) && !fo_type_is_trivial(object->type);
}

/* Whether the function only reads its arguments, and gives numbers that cannot refer to them. */
static bool is_blind_to_copies(const FoSummary *callee) {
  FoDecl *function = callee->decl;
  if ((callee->effects & FO_TAKES_ADDRESSES) || !fo_type_is_numbers(fo_decl_result(function)) ||
      (fo_decl_kind(function) != FO_FUNCTION_DECL && !fo_decl_is(function, FO_IS_CONST_METHOD) &&
       !fo_decl_is(function, FO_IS_STATIC_METHOD)))
    return false;
  for (int i = 0; i < (int)fo_decl_parameters(function)->len; i++) {
    const FoType *type = fo_type_parameter(fo_decl_type(function), i)->canonical;
    if (!fo_type_is_numbers(fo_type_referent(type)) ||
        (fo_type_is_reference(type) && !fo_type_is_const(fo_type_inner(type))))
      return false;
  }
  /* A copy is an rvalue, and could choose an overload that is meant for those. */
  return fo_decl_kind(function) == FO_FUNCTION_DECL ||
         (fo_type_is_numbers(fo_decl_type(fo_decl_parent(function))) &&
          !fo_decl_is(function, FO_HAS_REF_QUALIFIER));
}

bool fo_cxx_mark_update(const FoCxxPass *pass, FoNode *update, FoNode *place) {
  if (place->kind != FO_NAME_EXPR || !place->target || !fo_node_is_discarded(update) ||
      update->tree->config->fast_math || fo_type_is_volatile(place->type))
    return false;
  FoNode *cast = update->parent;
  while (fo_node_is_implicit(cast))
    cast = cast->parent;
  if (cast->kind != FO_STATIC_CAST_EXPR)
    fo_fences_mark(pass->marker, update, FO_PIN, FO_FORM_UPDATE);
  return true;
}

static void mark_arguments(const FoCxxPass *pass, FoNode *call, const FoSummary *callee) {
  if (fo_call_object(call))
    fo_cxx_mark_passed(pass, fo_call_object(call));
  for (int i = 0; i < fo_call_argument_count(call); i++) {
    FoNode *argument = fo_call_argument(call, i);
    if (!argument || (i == 0 && fo_is_one_of(callee->name, "operator+= operator-= operator*=") &&
                      !fo_call_object(call) && fo_cxx_mark_update(pass, call, argument)))
      continue;
    FoNode *source = fo_cxx_source(argument);
    bool is_value = is_by_value(callee->decl, call, i);
    if (fo_type_is_integer(source->type) && callee->has_body && callee->role &&
        fo_type_is_floating(call->type))
      fo_fences_mark(pass->marker, source, pass->strength, FO_FORM_VALUE); /* std::sqrt(2) */
    else if (is_value && source->type->kind != FO_TYPE_RECORD)
      fo_fences_mark_argument(pass->marker, argument, callee, pass->strength);
    else
      fo_cxx_mark_passed(pass, argument);
  }
}

void fo_cxx_mark_call(const FoCxxPass *pass, FoNode *call) {
  const FoSummary *callee = fo_summaries_of_call(pass->summaries, call);
  if (!callee || fo_node_starts_with(call, "co_yield co_await") ||
      g_str_has_prefix(callee->name, "operator\"\""))
    return;
  if (!(callee->effects & FO_COMPUTES)) {
    if (gives_value(callee) && !fo_call_is_implicit(call) && takes_unpinned(pass, call))
      fo_cxx_mark_result(pass, call, FO_PIN);
    return;
  }
  bool is_builtin = callee->role && callee->role != FO_TARGET_MATH && !callee->has_body;
  FoStrength strength = is_builtin ? pass->strength : FO_PIN;
  int count = fo_call_argument_count(call);
  if (fo_fences_is_expanded_wrongly(pass->marker, callee) && count == 1 &&
      fo_type_is_floating(call->type) && fo_type_is_scalar(call->type) &&
      !g_str_has_prefix(callee->name, "__") && !fo_fences_is_written(fo_cxx_source(call + 1)))
    fo_fences_mark(pass->marker, fo_cxx_source(call + 1), pass->strength, FO_FORM_FUNCTION);
  else if (count == 0 && callee->decl->kind == FO_FUNCTION_DECL && !callee->is_system &&
           fo_summaries_is_unique(pass->summaries, callee))
    fo_fences_mark(pass->marker, fo_cxx_source(call + 1), strength, FO_FORM_VALUE);
  mark_arguments(&(FoCxxPass){pass->marker, pass->summaries, strength, is_blind_to_copies(callee)},
                 call, callee);
  if (gives_value(callee))
    fo_cxx_mark_result(pass, call, strength);
}

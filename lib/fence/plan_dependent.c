/* Chooses the fences for operations whose types a template leaves open. The macros then do what
 * each instantiation needs. */
#include "facts/operations.h"
#include "fence/plan_cxx.h"
#include "syntax/tree.h"

static bool is_plain_integer(FoNode *node) {
  return fo_type_is_integer(fo_cxx_source(node)->type);
}

static bool is_address(FoNode *node) {
  const FoType *type = fo_cxx_source(node)->type->bare;
  return type->kind == FO_TYPE_POINTER || fo_type_is_array(type);
}

/* Knowing that an operand is 0 or 1 lets a compiler drop the operation. */
static bool is_harmless(const FoNode *operand) {
  double value;
  return operand->kind == FO_INTEGER_LITERAL && fo_operation_literal(operand, &value) &&
         value > 1 && !operand->tree->config->fast_math;
}

static void mark_operand(const FoCxxPass *pass, FoNode *operand, FoStrength strength) {
  FoNode *source = fo_cxx_source(operand);
  const FoType *type = source->type;
  if (fo_cxx_forwarded(source))
    fo_cxx_mark_passed(pass, source);
  else if (fo_cxx_is_named_constant(source) && !fo_type_is_scalar(type))
    fo_fences_mark(pass->marker, source, FO_FENCE, FO_FORM_VALUE);
  else if (is_harmless(source) ||
           (fo_dependent_may_compute(source) && fo_cxx_pins_itself(pass, source)))
    return;
  else if (fo_type_is_scalar(type) && strength == FO_PIN)
    fo_fences_mark(pass->marker, source, pass->strength, FO_FORM_VALUE);
  else
    fo_fences_mark(pass->marker, source, strength, pass->may_copy ? FO_FORM_COPY : FO_FORM_OPERAND);
}

/* Whether converting the value to an unknown type may round it. */
static bool may_be_rounded(const FoNode *value) {
  const FoType *type = value->type;
  return fo_type_is_dependent(type) || fo_type_is_floating(type) ||
         (fo_type_is_integer(type) && fo_type_precision(type) > 16 &&
          !fo_cxx_is_exact_literal(value));
}

/* The value may be converted on its way into the variable. */
static void mark_assignment(const FoCxxPass *pass, FoNode *node, FoDependent operation) {
  FoNode *value = fo_node_strip(operation.right);
  const FoType *from = value->type;
  bool is_copy = !fo_dependent_may_compute(value) &&
                 ((from->kind != FO_TYPE_UNKNOWN && fo_type_same(from, operation.left->type)) ||
                  !may_be_rounded(value));
  if (is_copy || is_address(operation.left) || !fo_node_is_discarded(node))
    return;
  mark_operand(pass, operation.right, FO_PIN);
  fo_fences_mark(pass->marker, node, FO_PIN, FO_FORM_COPY);
}

/* Whether the operation is over with its statement, so that no expression template can outlive a
 * copy of an operand. An operator may also look whether its operands are one object. */
static bool is_consumed(FoNode *node, FoDependent operation) {
  if (g_str_equal(fo_node_name(fo_node_skip(operation.left)),
                  fo_node_name(fo_node_skip(operation.right))) ||
      (g_str_equal(operation.sign, "*") && !fo_type_is_scalar(operation.left->type) &&
       !fo_type_is_scalar(operation.right->type)))
    return false;
  FoNode *user = fo_cxx_user(&node);
  while (fo_dependent_operator(user).right &&
         fo_is_one_of(fo_dependent_operator(user).sign, "+ - * /")) {
    node = user;
    user = fo_cxx_user(&node);
  }
  return fo_dependent_operator(user).right == node &&
         fo_is_one_of(fo_dependent_operator(user).sign, "= += -= *= /=");
}

static void mark_operator(const FoCxxPass *pass, FoNode *node, FoDependent operation) {
  if (is_address(operation.left) || (operation.right && is_address(operation.right)))
    return;
  bool steps = fo_is_one_of(operation.sign, "++ --") && node->parent->kind != FO_FOR_STMT &&
               !fo_dependent_operator(node->parent).sign;
  if (fo_is_one_of(operation.sign, "+= -= *= /=") &&
      fo_cxx_mark_update(pass, node, operation.left)) {
    FoNode *source = fo_cxx_source(operation.right);
    if (is_harmless(source))
      fo_fences_mark(pass->marker, source, FO_PIN, FO_FORM_VALUE);
    mark_operand(pass, operation.right, FO_PIN);
  } else if (fo_is_one_of(operation.sign, "+= -= *= /=") || steps) {
    fo_fences_mark(pass->marker, fo_cxx_source(operation.left), FO_PIN, FO_FORM_PLACE);
    if (operation.right)
      mark_operand(pass, operation.right, FO_PIN);
  } else if (g_str_equal(operation.sign, "=")) {
    mark_assignment(pass, node, operation);
  } else if (fo_dependent_may_compute(node)) {
    const FoCxxPass inner = {pass->marker, pass->summaries, pass->strength,
                             is_consumed(node, operation)};
    mark_operand(&inner, operation.left, FO_PIN);
    mark_operand(&inner, operation.right, FO_PIN);
    fo_cxx_mark_result(pass, node, FO_PIN);
  } else if (fo_is_one_of(operation.sign, "< > <= >=") &&
             (!is_plain_integer(operation.left) || operation.left->size == 1) &&
             node->parent->kind != FO_FOR_STMT) {
    mark_operand(pass, operation.left, FO_FENCE);
    mark_operand(pass, operation.right, FO_FENCE);
    fo_fences_mark(pass->marker, node, FO_FENCE, FO_FORM_VALUE);
  }
}

/* `T(x)` has no callee among its children. */
static void mark_dependent_call(const FoCxxPass *pass, FoNode *call) {
  bool constructs = fo_call_argument_count(call) < 0;
  const FoSummary rint = {.name = "rint", .role = FO_INTEGER_MATH};
  if (!constructs && call[1].kind == FO_NAME_EXPR &&
      !fo_token_is(&call->tree->source->tokens[fo_node_first_token(call)], "FENV_RINT") &&
      fo_node_starts_with(call, "std rint") &&
      g_str_equal(fo_call_dependent_name(call), rint.name) &&
      !g_hash_table_contains(call->tree->unit->prototypes, rint.name) &&
      fo_fences_is_expanded_wrongly(pass->marker, &rint))
    fo_fences_mark(pass->marker, call + 1, FO_FENCE, FO_FORM_FUNCTION);
  if (!constructs && fo_call_object(call))
    fo_cxx_mark_passed(pass, fo_call_object(call));
  FO_FOR_CHILDREN (argument, call) {
    if (!fo_kind_is_expression(argument->kind) || (!constructs && argument == call + 1) ||
        (constructs && fo_cxx_is_exact_literal(argument)))
      continue;
    if (constructs && is_plain_integer(argument) && fo_node_strip(argument)->target)
      fo_fences_mark(pass->marker, fo_cxx_source(argument), pass->strength, FO_FORM_VALUE);
    else
      fo_cxx_mark_passed(pass, argument);
  }
  if (!fo_cxx_is_exact_construction(call) && !fo_node_is_discarded(call))
    fo_cxx_mark_result(pass, call, FO_PIN);
}

static bool mark_dependent_cast(const FoCxxPass *pass, FoNode *cast) {
  FoNode *operand = fo_node_last_child(cast);
  const FoType *to = cast->type;
  if (!operand || !fo_kind_is_expression(operand->kind) ||
      (!fo_type_is_dependent(to) && !fo_type_is_dependent(operand->type)))
    return false;
  bool is_to_reference = fo_token_is_one_of(fo_cxx_token_beside(operand, -1) - 1, "& &&") ||
                         fo_token_is_one_of(fo_cxx_token_beside(operand, -1) - 2, "& &&");
  if (!is_to_reference && !fo_cxx_is_exact_literal(operand) && !is_address(operand) &&
      (fo_type_is_dependent(to) || fo_type_is_floating(to) || fo_type_is_integer(to))) {
    mark_operand(pass, operand, FO_PIN);
    fo_cxx_mark_result(pass, cast, pass->strength);
  }
  return true;
}

/* The steps of a fold have no text, but they lie between its operands and its result. */
static void mark_fold(const FoCxxPass *pass, FoNode *fold) {
  FO_FOR_CHILDREN (operand, fold)
    if (fo_node_is_placed(operand) &&
        ((fo_token_is_one_of(fo_cxx_token_beside(operand, 1), "+ - * /") &&
          fo_token_is(fo_cxx_token_beside(operand, 1) + 1, "...")) ||
         (fo_token_is_one_of(fo_cxx_token_beside(operand, -1), "+ - * /") &&
          fo_token_is(fo_cxx_token_beside(operand, -1) - 1, "...")))) {
      mark_operand(pass, operand, FO_PIN);
      fo_fences_mark(pass->marker, fold, FO_PIN, FO_FORM_OPERAND);
    }
}

/* The initializer may be converted to the variable's type. */
static void mark_dependent_variable(const FoCxxPass *pass, FoNode *variable) {
  FoNode *value = fo_node_initializer(variable);
  const FoType *to = variable->type;
  if (!value || value->is_constant || to->sugar == FO_BY_AUTO || fo_type_is_reference(to) ||
      (!fo_type_is_dependent(to) && !fo_type_is_floating(to)))
    return;
  const FoType *from = fo_node_strip(value)->type;
  bool converts = fo_type_is_dependent(from) ||
                  (fo_type_is_dependent(to) && may_be_rounded(fo_node_strip(value)));
  bool is_list = from->kind == FO_TYPE_NONE || fo_node_strip(value)->kind == FO_INIT_LIST_EXPR;
  if (is_list && fo_type_is_dependent(to) && value->size > 1) {
    FO_FOR_CHILDREN (element, fo_node_strip(value))
      if (!fo_cxx_is_exact_literal(element) && !is_plain_integer(element))
        fo_cxx_mark_passed(pass, element);
    fo_cxx_mark_variable(pass, variable);
  } else if (converts && !fo_type_same(from, to) && !fo_cxx_is_exact_literal(value) &&
             fo_cxx_mark_variable(pass, variable)) {
    mark_operand(pass, value, FO_PIN);
  }
}

/* Whether an earlier rewrite wrote the node, to take a returned value out of its lambda. */
static bool passes_result(FoNode *node) {
  const FoToken *first = &node->tree->source->tokens[fo_node_first_token(node)];
  return first->length >= strlen("fenv_value") && g_str_has_prefix(first->text, "fenv_value");
}

bool fo_fences_mark_cxx(FoMarker *marker, FoSummaries *summaries, FoNode *node,
                        FoStrength strength) {
  const FoCxxPass pass = {marker, summaries, strength, false};
  if (node->is_unevaluated || node->is_constant)
    return true;
  FoDependent operation = fo_dependent_operator(node);
  if ((operation.sign || node->kind == FO_CALL_EXPR) && passes_result(node))
    return true;
  if (operation.sign) {
    mark_operator(&pass, node, operation);
    return true;
  }
  switch (node->kind) {
  case FO_CALL_EXPR:
    if (fo_dependent_may_compute(node))
      mark_dependent_call(&pass, node);
    else if (!fo_call_is_dependent(node))
      fo_cxx_mark_call(&pass, node);
    return true;
  case FO_C_CAST_EXPR:
  case FO_STATIC_CAST_EXPR:
  case FO_FUNCTIONAL_CAST_EXPR:
    return mark_dependent_cast(&pass, node);
  case FO_VAR_DECL:
    mark_dependent_variable(&pass, node);
    return true;
  case FO_UNEXPOSED_EXPR:
    if (node->type->kind == FO_TYPE_UNKNOWN)
      mark_fold(&pass, node);
    return false;
  default:
    return false;
  }
}

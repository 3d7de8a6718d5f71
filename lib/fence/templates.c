/* Fences operations whose types a template leaves open, for the instances where they are built in.
 * What a class's operators need is found in the instances themselves. Only where those cannot all
 * be seen is each operand also fenced as an object. */
#include "facts/conversions.h"
#include "fence/marks.h"

static FoFence operand_fence(const FoMarker *marker, FoNode *node) {
  FoFence fence = fo_marker_fence_at(marker, node);
  return marker->is_blind && fence == FO_FENCE && !fo_type_is_scalar(node->type) ? FO_FENCE_OPERAND
                                                                                 : fence;
}

static bool is_address(FoNode *node) {
  const FoType *type = fo_fence_source(node)->type;
  return type->kind == FO_TYPE_POINTER || fo_type_is_array(type);
}

/* `T(0.25)` is exact in every floating type. */
static bool is_exact_literal(const FoNode *node) {
  double value;
  return fo_operation_literal(node, &value) && (double)(float)value == value;
}

/* Whether converting the value to an unknown type may round it. */
static bool may_be_rounded(const FoNode *value) {
  const FoType *type = value->type;
  return fo_type_is_dependent(type) ||
         ((fo_type_is_floating(type) ||
           (fo_type_is_integer(type) && fo_type_precision(type) > 16)) &&
          !is_exact_literal(value));
}

static void hide(FoMarker *marker, FoNode *operand) {
  FoNode *source = fo_fence_source(operand);
  FoNotes *notes = fo_notes(marker, source);
  const FoDecl *named = source->kind == FO_NAME_EXPR ? source->decl : NULL;
  /* A static constant may have no definition to bind a reference to. */
  bool is_local =
      source->kind != FO_NAME_EXPR || source->target || fo_decl_kind(named) == FO_VAR_DECL;
  if (fo_fence_is_passed_on(source, FO_FENCE))
    return;
  if (notes->held_by && !marker->facts->config->fast_math && !fo_node_is_write(source))
    notes->is_owed = false;
  else if (notes->held_by ||
           (fo_type_is_integer(source->type) &&
            (!marker->is_blind || fo_decl_kind(named) == FO_VALUE_TEMPLATE_PARAM_DECL)))
    return; /* Only an instance shows whether an integer is converted. */
  else if (fo_fence_is_constant_integer(source) &&
           fo_is_one_of(fo_dependent_operator(fo_node_user(source)).sign ?: "",
                        "+ - * / += -= *= /="))
    fo_mark(marker, source, FO_FORM_AS, FO_FENCE);
  else if (source->type->kind != FO_TYPE_RECORD || marker->is_blind)
    fo_mark(marker, source, FO_FORM_WRAP, is_local ? operand_fence(marker, source) : FO_FENCE);
}

/* The result is owed, unless the next operation takes it. */
static void owe(FoMarker *marker, FoNode *operation) {
  fo_notes(marker, operation)->held_by = operand_fence(marker, operation);
  fo_notes(marker, operation)->is_owed = true;
  if (marker->is_blind)
    fo_mark_variable(marker, fo_node_user(operation), FO_FENCE_CLASS);
}

/* Knowing that an operand is 0, 1 or negative lets a compiler change the operation. */
static bool is_harmless(const FoMarker *marker, FoNode *operand) {
  const FoFacts *facts = marker->facts;
  double value;
  return is_exact_literal(operand) && fo_operation_literal(operand, &value) && value > 1 &&
         !facts->config->fast_math && !fo_fence_may_change(fo_fence_source(operand)) &&
         facts->unit->target.clang_is_strict;
}

static void mark_store(FoMarker *marker, FoNode *store, FoDependent operation) {
  FoNode *place = fo_node_strip(operation.left);
  bool is_unbound =
      fo_node_is_bit_field(place) || g_hash_table_contains(marker->unbound, fo_marker_key(place));
  bool may_be_object = marker->is_blind && !is_unbound;
  if (may_be_object && !g_str_equal(operation.sign, "="))
    fo_mark(marker, fo_fence_source(operation.left), FO_FORM_WRAP, FO_FENCE_CLASS);
  hide(marker, operation.right);
  if (!is_unbound || fo_node_is_discarded(store))
    fo_mark(marker, store, is_unbound ? FO_FORM_WRAP : FO_FORM_STORE,
            fo_marker_fence_at(marker, store));
  if (may_be_object && g_str_equal(operation.sign, "="))
    fo_mark(marker, store, FO_FORM_WRAP, FO_FENCE_CLASS);
}

static void mark_operator(FoMarker *marker, FoNode *node, FoDependent operation) {
  FoNode *left = operation.left;
  FoNode *right = operation.right;
  if (!right || is_address(left) || is_address(right))
    return;
  if (marker->is_blind && fo_is_one_of(operation.sign, "< > <= >=")) {
    fo_mark_ordered(marker, left);
    fo_mark_ordered(marker, right);
  }
  if (fo_is_one_of(operation.sign, "+= -= *= /=")) {
    mark_store(marker, node, operation);
  } else if (g_str_equal(operation.sign, "=")) {
    const FoNode *value = fo_fence_source(right);
    bool is_copy = value->type->kind != FO_TYPE_UNKNOWN && fo_type_same(value->type, left->type);
    if (!is_copy && may_be_rounded(value) && fo_node_is_discarded(node))
      mark_store(marker, node, operation);
  } else if (fo_is_one_of(operation.sign, "+ - * /")) {
    if (!is_harmless(marker, left))
      hide(marker, left);
    if (!is_harmless(marker, right))
      hide(marker, right);
    owe(marker, node);
  } else if (fo_is_one_of(operation.sign, "< > <= >=") && node->parent->kind != FO_FOR_STMT) {
    fo_mark(marker, fo_fence_source(fo_type_is_dependent(left->type) ? left : right), FO_FORM_WRAP,
            FO_FENCE);
    fo_mark(marker, node, FO_FORM_WRAP, FO_FENCE);
  }
}

/* Whether a copy of the value will do. A dependent call may give a reference. */
static bool is_taken_by_value(FoNode *call) {
  const FoNode *user = fo_node_user(call);
  if (user->kind == FO_VAR_DECL)
    return !fo_type_is_reference(user->type) && !strstr(fo_type_spelling(user->type), "decltype");
  if (user->kind != FO_RETURN_STMT)
    return fo_dependent_operator(user).right && !fo_node_holds(user + 1, call);
  const FoType *type = fo_decl_result(fo_node_function(user)->decl);
  return !fo_type_is_reference(type) && !strstr(fo_type_spelling(type), "decltype");
}

/* For `f(x)`, all of `f(x).low` or `c ? f(x)[0] : y`. */
static FoNode *with_selections(FoNode *value) {
  FoNode *user = fo_node_user(value);
  bool is_first = fo_node_holds(user + 1, value);
  bool selects =
      user->kind == FO_CONDITIONAL_OPERATOR
          ? !is_first
          : is_first && (user->kind == FO_MEMBER_EXPR || user->kind == FO_SUBSCRIPT_EXPR);
  return selects ? with_selections(user) : value;
}

/* An object that is built in a variable must not be copied, so the variable is fenced instead. */
static void mark_result(FoMarker *marker, FoNode *value, FoFence fence) {
  FoNode *user = fo_node_user(value);
  bool is_built_there = marker->is_blind && user->kind == FO_VAR_DECL;
  if (is_built_there)
    fo_mark_variable(marker, user, FO_FENCE_CLASS);
  fo_mark(marker, value, FO_FORM_WRAP, is_built_there ? FO_FENCE : fence);
}

/* It may store the argument in a variable that it has captured. */
static bool is_lambda_that_converts(FoNode *call) {
  const FoNode *variable = fo_node_strip(call + 1)->target;
  FoNode *lambda = variable && variable->kind == FO_VAR_DECL ? fo_node_initializer(variable) : NULL;
  unsigned index = 0;
  if (lambda && (lambda = fo_call_strip(lambda))->kind == FO_LAMBDA_EXPR)
    FO_FOR_CHILDREN (parameter, lambda) {
      const FoNode *argument =
          parameter->kind == FO_PARAM_DECL ? fo_call_argument(call, index++) : NULL;
      const FoType *type = fo_type_referent(parameter->type);
      if (argument && fo_conversions_is_number(type) && !fo_type_is_integer(type) &&
          !strstr(fo_type_spelling(type), "auto") && !fo_type_same(type, argument->type))
        return true;
    }
  return false;
}

/* `T(x)` has no callee among its children. */
static void mark_call(FoMarker *marker, FoNode *call) {
  bool constructs = fo_call_argument_count(call) < 0;
  const char *name = constructs ? "" : fo_call_dependent_name(call);
  bool is_math = fo_role_computes(fo_library_role(name));
  unsigned count = 0;
  FO_FOR_CHILDREN (child, call)
    count += fo_kind_is_expression(child->kind);
  if (!marker->is_blind && !is_math && !(constructs && count == 1))
    return;
  bool is_exact = constructs;
  if (!constructs && fo_call_object(call))
    fo_calls_shield(marker, fo_call_object(call), false);
  else if (!constructs && is_lambda_that_converts(call))
    fo_calls_shield(marker, call + 1, false);
  FO_FOR_CHILDREN (argument, call) {
    if (!fo_kind_is_expression(argument->kind) || (!constructs && argument == call + 1) ||
        (constructs && is_exact_literal(argument)))
      continue;
    is_exact = false;
    if (marker->is_blind && !constructs && !is_math && fo_type_is_dependent(argument->type))
      fo_calls_shield_converted(marker, argument);
    else if (marker->is_blind && (constructs || !fo_type_is_integer(argument->type)))
      fo_calls_shield(marker, argument, false);
    else if (!marker->is_blind && may_be_rounded(argument))
      fo_mark(marker, fo_fence_source(argument), FO_FORM_WRAP, FO_FENCE);
  }

  if (is_exact || fo_node_is_discarded(call))
    return;
  if (constructs) {
    mark_result(marker, call, marker->is_blind ? FO_FENCE_OBJECT : FO_FENCE);
    return;
  }
  FoNode *whole = with_selections(call);
  if (is_math || is_taken_by_value(call))
    fo_mark(marker, call, FO_FORM_WRAP, marker->is_blind ? FO_FENCE_OBJECT : FO_FENCE);
  else if (is_taken_by_value(whole))
    fo_mark(marker, whole, FO_FORM_WRAP, FO_FENCE);
  if (marker->is_blind)
    fo_mark_variable(marker, fo_node_user(whole),
                     is_taken_by_value(whole) ? FO_FENCE_CLASS : FO_FENCE_OBJECT);
  const char *family = fo_library_family(call->tree->arena, name);
  fo_notes(marker, call)->family = family;
  if (marker->is_blind && marker->facts->config->gcc && (fo_library_traits(name) & FO_NEEDS_SSE4) &&
      fo_call_argument_count(call) == 1 && !fo_call_object(call) &&
      !g_hash_table_contains(marker->facts->unit->prototypes, name))
    fo_mark(marker, call, FO_FORM_LIBRARY, FO_FENCE);
}

static const FoToken *token_beside(FoNode *node, int step) {
  FoSource *source = node->tree->source;
  unsigned edge = step < 0 ? fo_node_first_token(node) : fo_node_last_token(node);
  return &source->tokens[fo_source_live_token(source, edge + step, step)];
}

static void mark_cast(FoMarker *marker, FoNode *cast, FoNode *operand) {
  const FoToken *before = token_beside(operand, -1);
  bool is_to_reference =
      fo_token_is_one_of(before - 1, "& &&") || fo_token_is_one_of(before - 2, "& &&");
  if (!is_to_reference && may_be_rounded(operand) && operand->kind != FO_INIT_LIST_EXPR &&
      (fo_type_is_dependent(cast->type) || fo_type_is_floating(cast->type) ||
       fo_type_is_integer(cast->type))) {
    hide(marker, operand);
    mark_result(marker, cast, operand_fence(marker, cast));
  }
}

/* The steps of a fold have no text, but they lie between its operands and its result. */
static void mark_fold(FoMarker *marker, FoNode *fold) {
  FO_FOR_CHILDREN (operand, fold)
    for (int step = -1; step <= 1 && fo_node_is_placed(operand); step += 2)
      if (fo_token_is_one_of(token_beside(operand, step), "+ - * /") &&
          fo_token_is(token_beside(operand, step) + step, "...")) {
        hide(marker, operand);
        fo_mark(marker, fold, FO_FORM_WRAP, operand_fence(marker, fold));
      }
}

/* The initializer may be converted to the variable's type. */
static bool mark_variable(FoMarker *marker, FoNode *variable) {
  FoNode *initializer = fo_node_initializer(variable);
  const FoType *to = variable->type;
  if (!initializer || (!fo_type_is_dependent(to) && !fo_type_is_dependent(initializer->type) &&
                       !(to->kind == FO_TYPE_RECORD && initializer->type->kind <= FO_TYPE_VOID)))
    return false;
  FoNode *value = fo_node_strip(initializer);
  bool is_list = value->type->kind == FO_TYPE_NONE || value->kind == FO_INIT_LIST_EXPR;
  if (!marker->is_blind || value->is_constant || to->kind == FO_TYPE_UNDEDUCED ||
      fo_type_is_reference(to) ||
      (!fo_type_is_dependent(to) && !fo_type_is_floating(to) && to->kind != FO_TYPE_RECORD))
    return true;
  if (is_list && value->size > 1) {
    FO_FOR_CHILDREN (element, value)
      if (may_be_rounded(element) && !fo_type_is_integer(element->type))
        fo_calls_shield(marker, element, false);
    fo_mark_variable(marker, variable, FO_FENCE_CLASS);
  } else if (!is_list && may_be_rounded(value) && !fo_type_same(value->type, to)) {
    if (fo_conversions_is_class(to) && !fo_dependent_operator(value).sign &&
        value->kind != FO_CALL_EXPR) {
      fo_calls_shield(marker, value, false);
      fo_mark_variable(marker, variable, FO_FENCE_CLASS);
    } else {
      fo_mark(marker, initializer, FO_FORM_AS, fo_marker_fence_at(marker, variable));
    }
  }
  return true;
}

/* Whether an earlier rewrite wrote the node, to take a returned value out of its lambda. */
static bool passes_result(FoNode *node) {
  const FoToken *first = &node->tree->source->tokens[fo_node_first_token(node)];
  return first->length >= strlen("fenv_value") && g_str_has_prefix(first->text, "fenv_value");
}

/* As in `template <class T, class U> T half(U x) { return x / 2; }`. */
static bool has_other_type(FoNode *value, const FoType *type) {
  FO_FOR_SUBTREE (part, value)
    if (part->kind == FO_NAME_EXPR && part->type->kind == FO_TYPE_DEPENDENT &&
        fo_conversions_may_be_number(part->type) && !fo_type_same(part->type, type))
      return true;
    else if (part->kind != FO_PAREN_EXPR &&
             !fo_is_one_of(fo_dependent_operator(part).right ? fo_dependent_operator(part).sign
                                                             : "",
                           "+ - * /"))
      part = fo_node_skip(part);
  return false;
}

/* So may a value that is returned. */
static void mark_return(FoMarker *marker, FoNode *statement) {
  const FoType *to = fo_decl_result(fo_node_function(statement)->decl);
  const FoNode *value = fo_node_strip(statement + 1);
  bool may_differ = fo_type_is_dependent(to)
                        ? !fo_type_is_dependent(value->type) || (fo_conversions_may_be_number(to) &&
                                                                 has_other_type(statement + 1, to))
                        : fo_type_is_floating(to) && fo_type_is_dependent(value->type);
  if (may_differ && may_be_rounded(value) && !passes_result(statement + 1))
    fo_mark(marker, statement + 1, FO_FORM_AS, fo_marker_fence_at(marker, statement));
}

bool fo_templates_mark(FoMarker *marker, FoNode *node) {
  if (node->kind == FO_RETURN_STMT && node->size > 1 && marker->is_blind)
    mark_return(marker, node);
  if (node->kind == FO_VAR_DECL)
    return mark_variable(marker, node);
  FoDependent operation = fo_dependent_operator(node);
  FoNode *operand =
      fo_node_is_cast(node) && !fo_node_is_implicit(node) ? fo_node_last_child(node) : NULL;
  bool is_cast = operand && fo_kind_is_expression(operand->kind) &&
                 (fo_type_is_dependent(node->type) || fo_type_is_dependent(operand->type));
  bool is_fold = node->kind == FO_UNEXPOSED_EXPR && node->type->kind == FO_TYPE_UNKNOWN;
  if (!operation.sign && !fo_call_is_dependent(node) && !is_cast && !is_fold)
    return false;
  if (!fo_node_is_placed(node) || passes_result(node))
    return true;
  if (operation.sign)
    mark_operator(marker, node, operation);
  else if (is_cast)
    mark_cast(marker, node, operand);
  else if (is_fold)
    mark_fold(marker, node);
  else if (fo_dependent_may_compute(node))
    mark_call(marker, node);
  return true;
}

/* As in `: Base(x)`, or in `return x;` for a class. */
static bool builds_unnamed(FoNode *call) {
  if (!fo_call_constructs(call))
    return false;
  FoNode *user = fo_node_user(call);
  while (fo_call_is_elided(user) || (fo_call_constructs(user) && fo_call_is_implicit(user)))
    user = fo_node_user(user);
  return user->kind == FO_CONSTRUCTOR_DECL ||
         (user->kind == FO_RETURN_STMT &&
          (fo_call_is_implicit(call) || !fo_type_is_trivial(call->type)));
}

void fo_templates_check_instance(FoMarker marker, FoNode *code) {
  marker.is_instance = true;
  FO_FOR_SUBTREE (node, code)
    if (builds_unnamed(node) && fo_node_is_placed(node) && fo_calls_converts_unnamed(&marker, node))
      fo_mark_fallback(&marker,
                       fo_reason("unoptimised", node,
                                 "an instance rounds this argument for a constructor, to "
                                 "a type that the template does not name; write the cast"));
}

/* Sorts calls into those that take a constant direction, those that see the dynamic mode, and
 * those that cannot tell the difference, which need no switch. */
#include "facts/conversions.h"
#include "facts/modes.h"
#include "facts/operations.h"

static bool has_floating_argument(const FoNode *call) {
  for (const FoNode *argument = fo_call_argument(call, 0); argument;
       argument = fo_node_next(argument))
    if (fo_type_is_floating(argument->type) || fo_type_is_dependent(argument->type))
      return true;
  return false;
}

/* <tgmath.h> and C++ also give the listed names to functions of complex numbers and of classes. */
static bool has_real_arguments(const FoNode *call) {
  for (const FoNode *argument = fo_call_argument(call, 0); argument;
       argument = fo_node_next(argument))
    if (argument->type->kind == FO_TYPE_COMPLEX || fo_conversions_is_class(argument->type))
      return false;
  return true;
}

/* Parentheses around the name suppress the macro that would give it the direction (C23 7.1.4). */
static bool is_by_plain_name(const FoNode *call) {
  const FoNode *name = call + 1;
  while (fo_node_is_implicit(name))
    name++;
  return name->kind == FO_NAME_EXPR && fo_kind_is_function(fo_decl_kind(name->decl));
}

static bool takes_class(const FoDecl *function) {
  FO_FOR_EACH (FoDecl, parameter, fo_decl_parameters(function))
    if (fo_conversions_is_class(fo_decl_type(parameter)))
      return true;
  return false;
}

/* In a template, the name stands for all its overloads. Those of the user's that take a class are
 * out of the question. One that a using-declaration brings is known only by its definition. */
static FoLibraryTraits overload_traits(const FoNode *name) {
  const FoNode *overloads = fo_node_skip(name);
  if (name->kind != FO_NAME_EXPR)
    return 0;
  if (overloads->kind != FO_OVERLOADS_REF)
    return fo_decl_kind(name->decl) == FO_FUNCTION_DECL && fo_decl_is(name->decl, FO_IS_SYSTEM)
               ? fo_library_traits(fo_decl_name(name->decl))
               : 0;
  bool is_library = false;
  FO_FOR_EACH (FoDecl, overload, fo_node_overloads(overloads)) {
    const FoDecl *function =
        fo_kind_is_function(overload->kind) ? overload : fo_decl_definition(overload);
    if (function && !fo_decl_is(function, FO_IS_SYSTEM) && !takes_class(function))
      return 0;
    is_library |= fo_decl_is(function ?: overload, FO_IS_SYSTEM);
  }
  return is_library ? fo_library_traits(fo_node_name(overloads)) : 0;
}

bool fo_modes_is_sequence(const FoType *type) {
  const FoDecl *record = fo_type_declaration(fo_type_referent(type)->bare);
  return fo_decl_is(record, FO_IS_SYSTEM) &&
         fo_is_one_of(fo_decl_name(record), "vector array span initializer_list valarray");
}

static FoRounding dependent_call_mode(const FoNode *call, FoRounding scope) {
  if (fo_call_argument_count(call) < 0) /* T(x) is a cast. */
    return fo_conversions_cast_operand(call) && !fo_conversions_is_class(call->type) ? scope
                                                                                     : FO_DYNAMIC;
  const FoNode *object = fo_call_object(call);
  if (object && fo_modes_is_sequence(object->type) &&
      fo_is_one_of(fo_call_dependent_name(call), "size empty data front back"))
    return FO_ANY_MODE;
  FoLibraryTraits traits = has_real_arguments(call) ? overload_traits(call + 1) : 0;
  if (traits & FO_TAKES_DIRECTION)
    return scope;
  return (traits & FO_IGNORES_MODE) && scope != FO_DYNAMIC ? FO_ANY_MODE : FO_DYNAMIC;
}

static bool range_hides_call(const FoNode *loop) {
  FO_FOR_CHILDREN (range, (FoNode *)loop)
    if (fo_kind_is_expression(range->kind))
      return !fo_type_is_array(range->type) && !fo_modes_is_sequence(range->type);
  return true;
}

/* An element may pass through a constructor or a conversion function, and a member that has no
 * element runs its own initializer. */
static bool list_hides_call(const FoNode *list) {
  long long count = 0;
  FO_FOR_CHILDREN (element, (FoNode *)list) {
    const FoType *slot = fo_list_slot(element).type;
    if (slot ? (fo_conversions_is_class(slot) || fo_conversions_is_class(element->type)) &&
                   !fo_type_same(fo_type_referent(slot), element->type)
             : fo_conversions_is_class(element->type))
      return true;
    count++;
  }
  if (fo_type_is_pod(list->type))
    return false;
  FO_FOR_EACH (FoDecl, field, fo_type_fields(list->type))
    if (!fo_list_element(list, field))
      return true;
  return count < MAX(fo_type_length(list->type), 1);
}

bool fo_modes_hides_call(const FoNode *node) {
  if (fo_conversions_hides_constructor(node))
    return true;
  switch (node->kind) {
  case FO_VAR_DECL:
    return node->parent && (fo_decl_cleanup(node->decl) ||
                            fo_type_may_have_destructor(fo_type_referent(node->type->bare)));
  case FO_RANGE_FOR_STMT:
    return range_hides_call(node);
  case FO_INIT_LIST_EXPR:
    return node->tree->unit->is_cxx && node->type->kind > FO_TYPE_VOID &&
           (fo_type_may_have_destructor(node->type) || list_hides_call(node));
  case FO_UNEXPOSED_EXPR: /* With no children, it may be a default argument. */
    return node->tree->unit->is_cxx && node->size == 1;
  case FO_AWAIT_EXPR:
  case FO_CO_RETURN_STMT:
  case FO_ASM_STMT:
  case FO_TRY_STMT:
  case FO_THROW_EXPR:
  case FO_NEW_EXPR:
  case FO_DELETE_EXPR:
  case FO_DYNAMIC_CAST_EXPR:
  case FO_TYPEID_EXPR:
    return true;
  default:
    return false;
  }
}

/* Whether the call gives plain data, or one of the library's iterators and views. */
static bool has_plain_members(const FoNode *call) {
  const FoType *type = call->type->bare;
  bool is_plain = type->kind == FO_TYPE_RECORD &&
                  (fo_decl_is(call->decl, FO_IS_SYSTEM) || fo_type_is_pod(type));
  FO_FOR_EACH (FoDecl, field, fo_type_fields(type))
    is_plain &= fo_type_is_pod(fo_decl_type(field));
  return is_plain;
}

/* Whether the call may run more than the body of one known function. What a constructor or a
 * defaulted function does to the members is not in its tree. */
static bool runs_unknown_code(const FoNode *call) {
  return !call->decl || fo_type_is_dependent(call->type) || fo_decl_is(call->decl, FO_IS_VIRTUAL) ||
         fo_type_may_have_destructor(call->type) ||
         ((fo_decl_is(call->decl, FO_IS_DEFAULTED) || fo_call_constructs(call)) &&
          !has_plain_members(call));
}

static bool notices_mode(const FoNode *node) {
  if (node->is_unevaluated || node->is_constant)
    return false;
  if (fo_conversions_has_no_node(node))
    return true;
  if (node->kind == FO_CALL_EXPR)
    return runs_unknown_code(node) ||
           (fo_type_is_variadic(fo_decl_type(node->decl)) && has_floating_argument(node) &&
            (fo_library_traits(fo_decl_name(node->decl)) & FO_PRINTS_ARGUMENTS));
  FoOperation operation = fo_operation_of(node);
  /* Ordinary code may convert an integer by a sum, which makes -0 of 0 when rounding down. */
  if (operation == FO_EXACT_CONVERSION)
    return fo_type_is_integer(fo_node_last_child(node)->type) &&
           !fo_operation_literal(node, &(double){0});
  return (operation && operation != FO_COMPARISON) || fo_modes_hides_call(node);
}

bool fo_modes_noticed_in(const FoTree *function) {
  const FoDecl *decl = function->root->decl;
  if (function->is_too_deep || !fo_kind_is_function(decl->kind))
    return function->is_too_deep;
  if (!fo_node_body(function->root))
    return !fo_decl_is(decl, FO_IS_DEFAULTED);
  FO_FOR_SUBTREE (node, function->root)
    if (notices_mode(node))
      return true;
  return fo_decl_is(decl, FO_NEVER_RETURNS);
}

FoRounding fo_modes_of_call(FoSummaries *summaries, const FoNode *call, FoRounding scope) {
  if (fo_type_is_dependent(call->type) || fo_call_argument_count(call) < 0)
    return dependent_call_mode(call, scope);
  if (runs_unknown_code(call))
    return FO_DYNAMIC;
  const FoSummary *callee = fo_summaries_get(summaries, call->decl);
  if ((callee->traits & FO_PRINTS_ARGUMENTS) && !has_floating_argument(call))
    return FO_ANY_MODE;
  if (callee->traits & FO_TAKES_DIRECTION)
    return is_by_plain_name(call) && has_real_arguments(call) ? scope : FO_DYNAMIC;
  bool is_exact = callee->role && (callee->traits & FO_IGNORES_MODE);
  return is_exact || !(callee->effects & FO_NOTICES_MODE) ? FO_ANY_MODE : FO_DYNAMIC;
}

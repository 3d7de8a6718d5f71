/* Finds the conversions in C++ that take a direction, but that the tree does not show. With no cast
 * they would be made in the dynamic mode, as part of a call.
 *
 * Clang can tell of those that a unit's instances make. Where other files may have other instances,
 * as with -i, the others are judged from the template's text. */
#include "rounding/unseen.h"
#include "facts/operations.h"
#include <float.h>

static bool is_written_cast(const FoNode *node) {
  return (fo_node_is_cast(node) && !fo_node_is_implicit(node)) ||
         (node->kind == FO_CALL_EXPR && fo_call_argument_count(node) < 0);
}

/* Whether every floating value in the expression has one dependent type, or may have. */
static bool is_of_one_type(const FoNode *value, const FoType **type) {
  FO_FOR_SUBTREE (part, (FoNode *)value) {
    if (!fo_kind_is_expression(part->kind) || part->type->kind == FO_TYPE_UNKNOWN)
      continue;
    if (fo_type_is_floating(part->type))
      return false;
    if (fo_conversions_may_be_number(part->type)) {
      if (*type && !fo_type_same(*type, part->type))
        return false;
      *type = part->type;
    }
    part = is_written_cast(part) ? fo_node_skip(part) : part;
  }
  return true;
}

/* Whether the call may reach a function with a floating parameter, or one that takes the direction.
 * The other functions of the library have an overload for each type. */
static bool has_fixed_type(const FoLateCall *call) {
  if (!call->callee)
    return call->owner && call->owner->kind == FO_TYPE_RECORD && !fo_type_is_dependent(call->owner);
  FO_FOR_EACH (FoDecl, function, fo_late_call_candidates(call)) {
    if (fo_decl_is(function, FO_IS_SYSTEM) && function->kind != FO_METHOD_DECL) {
      if (call->callee->kind == FO_NAME_EXPR &&
          (fo_library_traits(fo_decl_name(function)) & FO_TAKES_DIRECTION))
        return true;
      continue;
    }
    FO_FOR_EACH (FoDecl, parameter, fo_decl_parameters(function))
      if (fo_type_is_floating(fo_type_referent(fo_decl_type(parameter))))
        return true;
  }
  return false;
}

static bool takes_integer(const FoType *type) {
  return fo_type_is_integer(type) || g_regex_match_simple("\\b(size|difference|key)_type$",
                                                          fo_type_spelling(type), G_REGEX_RAW, 0);
}

/* Whether an argument of a known type is sure not to be rounded. For an integer, an overload that
 * takes one is at least as good as any that takes a floating type (C++20 [over.ics.rank]). */
static bool keeps_number(const FoLateCall *call, const FoNode *argument) {
  bool is_known = false;
  bool may_round = false;
  FO_FOR_EACH (FoDecl, function, fo_late_call_candidates(call)) {
    const FoType *type = fo_late_call_parameter(call, function, argument);
    if (type && takes_integer(type) && fo_type_is_integer(argument->type))
      return true;
    is_known |= type != NULL;
    if (type && !takes_integer(type) && !fo_conversions_is_class(type))
      may_round |= fo_type_is_floating(type)
                       ? fo_conversions_may_round(argument, fo_type_precision(type))
                       : !fo_late_call_deduces(call, function, type);
  }
  if (is_known)
    return !may_round;
  return is_written_cast(fo_node_strip(argument)) ||
         (call->callee && argument == call->first &&
          fo_is_one_of(fo_call_dependent_name(argument->parent), "at resize reserve"));
}

/* An argument of a dependent type is taken not to be converted as long as none has another floating
 * type than the rest, or the user has cast it. */
static bool may_convert_argument(FoNode *argument) {
  FoLateCall call = fo_late_call_of(argument);
  if (call.count == 0)
    return false;
  if (!fo_conversions_may_be_number(argument->type))
    return fo_conversions_may_round(argument, FLT_MANT_DIG) && !keeps_number(&call, argument);
  if (is_written_cast(fo_node_strip(argument)))
    return false;
  const FoType *type = NULL;
  for (FoNode *other = call.first; other && other <= argument; other = fo_node_next(other))
    if (fo_conversions_may_be_number(other->type) && !is_written_cast(fo_node_strip(other)) &&
        !is_of_one_type(other, &type))
      return true;
  return has_fixed_type(&call);
}

/* A number that has not been cast, and may be of another type than a template's parameter. */
static bool is_loose_number(const FoNode *value) {
  value = fo_node_strip(value);
  if (is_written_cast(value))
    return false;
  FoDependent operation = fo_dependent_operator(value);
  return fo_conversions_may_round(value, FLT_MANT_DIG) ||
         (operation.right && !fo_conversions_is_class(operation.left->type) &&
          !fo_conversions_is_class(operation.right->type) &&
          !is_of_one_type(value, &(const FoType *){NULL}));
}

/* Only a constant may be narrowed in braces (C++20 [dcl.init.list]), but any number may be on its
 * way to the constructor of an element. */
static bool may_convert_element(FoNode *element) {
  FoLateCall call = fo_late_call_of(element);
  if (!is_loose_number(element) || (call.is_list && !fo_node_fold(element).kind))
    return false;
  return !call.owner || !fo_conversions_is_class(call.owner) || !keeps_number(&call, element);
}

/* How the tree fails to show what becomes of a value. */
typedef enum {
  SHOWN,
  ARGUMENT, /* Of a call that is resolved later. */
  ELEMENT,  /* Of a list in braces. */
  OPERAND,  /* Of a class's operator; or it initializes a dependent object or a reference. */
  OFFSET,   /* A subscript, or it is given to an iterator or a stream. These seldom round it. */
} Use;

static Use use_of(FoNode *value, FoDemand demand) {
  FoNode *user = value->parent;
  FoDestination to = fo_conversions_destination(value);
  FoDependent operation = fo_dependent_operator(user);
  if (to.type)
    return to.is_reference && fo_type_is_dependent(to.type) && fo_type_is_const(to.type) ? OPERAND
                                                                                         : SHOWN;
  if (operation.sign) {
    const FoNode *other = operation.left == value ? operation.right : operation.left;
    if (!other || demand.own != FO_DYNAMIC)
      return SHOWN;
    return fo_conversions_is_class(other->type) && !fo_is_one_of(operation.sign, ", << >>")
               ? OPERAND
               : OFFSET;
  }
  if (user->kind == FO_SUBSCRIPT_EXPR)
    return demand.own == FO_DYNAMIC ? OFFSET : SHOWN;
  if (user->kind == FO_INIT_LIST_EXPR) {
    const FoType *slot = fo_list_slot(value).type;
    return slot && !fo_conversions_is_class(slot) ? SHOWN : ELEMENT;
  }
  if (user->kind == FO_UNEXPOSED_EXPR && user->type->kind == FO_TYPE_NONE)
    return ARGUMENT;
  if (user->kind == FO_CALL_EXPR) {
    bool is_late = fo_call_is_dependent(user) || is_written_cast(user);
    return is_late && !fo_rounding_is_directed(demand.own) && !fo_conversions_sole_callee(user)
               ? ARGUMENT
               : SHOWN;
  }
  const FoType *made = fo_node_is_implicit(user) ? NULL : fo_late_call_of(value).owner;
  return made && fo_conversions_is_class(made) &&
                 (fo_type_is_dependent(made) || fo_conversions_is_dependent(value))
             ? OPERAND
             : SHOWN;
}

/* Clang is silent if the constant is exact to nearest, which it may not be in a direction. */
static bool may_become_inexact(const FoNode *value) {
  FoFolded folded = fo_node_fold(value);
  if (folded.kind == FO_FOLDED_FLOATING && (float)folded.value == folded.value)
    FO_FOR_SUBTREE (part, (FoNode *)value)
      if (fo_node_is_binary(part, FO_OPS_ARITHMETIC) && fo_type_is_floating(part->type))
        return true;
  return false;
}

/* With -i, as in `std::vector<real> all; all.push_back(x)`, where `real` may change. */
static bool needs_cast_to_follow(FoNode *value) {
  const FoNode *bare = fo_node_strip(value);
  const FoType *type = fo_conversions_destination(value).type;
  if (fo_conversions_may_round(bare, fo_type_precision(type)))
    return true;
  FoDestination to = fo_round_receiver(value);
  return to.name && fo_type_same(to.type, type) && !fo_conversions_always_fits(bare, to.name);
}

bool fo_round_is_never_rounded(const FoNode *value, FoDemand demand) {
  if (!fo_kind_is_expression(value->kind) || value->is_constant ||
      (fo_rounding_is_directed(demand.own) && value->parent->kind != FO_CALL_EXPR) ||
      !(fo_conversions_is_dependent(value) ||
        fo_type_is_dependent(fo_conversions_destination(value).type)))
    return false;
  return (fo_unit_shows_all_instances(value->tree->unit) || fo_conversions_is_class(value->type)) &&
         !may_become_inexact(value) && !fo_node_is_narrowed(value);
}

bool fo_round_is_converted_unseen(FoNode *value, FoDemand user) {
  FoUnit *unit = value->tree->unit;
  if (!unit->is_cxx || value->is_unevaluated || !fo_kind_is_expression(value->kind) ||
      !(fo_conversions_may_be_number(value->type) || value->kind == FO_PACK_EXPANSION_EXPR ||
        fo_conversions_may_round(fo_node_strip(value), FLT_MANT_DIG)))
    return false;
  if (fo_conversions_cannot_follow(value))
    return needs_cast_to_follow(value);
  Use use = use_of(value, user);
  if (use == SHOWN)
    return false;
  if (fo_node_is_narrowed(value))
    return true;
  if (use == OFFSET || (fo_unit_shows_all_instances(unit) && !may_become_inexact(value)))
    return false;
  if (use != ARGUMENT)
    return use == ELEMENT ? may_convert_element(value) : is_loose_number(value);
  /* `std::max` cannot tell the mode, but `std::max<T>` converts its arguments. */
  FoLateCall call = fo_late_call_of(value);
  return (!call.callee || user.own || fo_late_call_names_types(&call)) &&
         may_convert_argument(value);
}

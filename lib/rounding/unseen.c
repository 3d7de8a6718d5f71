/* Finds the conversions in C++ that would take a direction, but whose target the tree does not
 * show, so that no cast can be written for them. They would be made in the dynamic mode. */
#include "facts/conversions.h"
#include "rounding/switches.h"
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

static GPtrArray *functions_named(const FoNode *callee) {
  GPtrArray *functions = fo_arena_list(callee->tree->arena);
  FO_FOR_CHILDREN (name, (FoNode *)callee)
    if (name->kind == FO_OVERLOADS_REF)
      FO_FOR_EACH (FoDecl, found, fo_node_overloads(name))
        g_ptr_array_add(functions, fo_kind_is_function(found->kind) ? found : fo_decl_definition(found) ?: found);
  if (functions->len == 0 && fo_kind_is_function(fo_decl_kind(callee->decl)))
    g_ptr_array_add(functions, callee->decl);
  return functions;
}

/* Whether the call may reach a function with a floating parameter, or one that takes the direction.
 * The other functions of the library have an overload for each type. */
static bool may_round_number(const FoNode *callee) {
  FO_FOR_EACH (FoDecl, function, functions_named(callee)) {
    if (fo_decl_is(function, FO_IS_SYSTEM) && function->kind != FO_METHOD_DECL) {
      if (callee->kind == FO_NAME_EXPR &&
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

/* A call that is resolved later. */
typedef struct {
  FoNode *callee;     /* NULL for a constructor. */
  const FoType *made; /* By that constructor. */
  GPtrArray *arguments;
} Call;

static Call read_call(FoNode *node) {
  bool has_callee = node->kind == FO_CALL_EXPR && fo_call_argument_count(node) >= 0;
  Call call = {has_callee ? node + 1 : NULL, node->type, fo_arena_list(node->tree->arena)};
  FO_FOR_CHILDREN (child, node)
    if (fo_kind_is_expression(child->kind) && child != call.callee)
      g_ptr_array_add(call.arguments, child);
  if (node->kind == FO_CALL_EXPR)
    return call;
  call.made =
      node->parent->kind == FO_NEW_EXPR ? fo_type_inner(node->parent->type) : node->parent->type;
  if (fo_kind_is_function(node->parent->kind)) /* `: member(a, b)` */
    FO_FOR_CHILDREN (member, node->parent)
      call.made = fo_node_end(member) == node ? member->type : call.made;
  return call;
}

/* Empty if only an instantiation can tell. */
static GPtrArray *candidates(const Call *call) {
  FoNode *callee = call->callee;
  if (!callee)
    return fo_type_methods(call->made, NULL);
  GPtrArray *named = functions_named(callee);
  FoNode *lambda = callee->target && callee->target->kind == FO_VAR_DECL
                       ? fo_node_initializer(callee->target)
                       : NULL;
  if (lambda && lambda->kind == FO_LAMBDA_EXPR && lambda->decl)
    g_ptr_array_add(named, lambda->decl);
  if (named->len > 0)
    return named;
  const FoNode *object = callee->decl ? NULL : fo_call_object(callee->parent);
  if (!object)
    return fo_type_methods(callee->type, "operator()");
  return fo_type_methods(object->type->kind == FO_TYPE_POINTER ? fo_type_inner(object->type)
                                                               : object->type,
                         fo_call_dependent_name(callee->parent));
}

static bool has_template_arguments(FoNode *callee) {
  return callee &&
         fo_token_is_one_of(&callee->tree->source->tokens[fo_node_last_token(callee)], "> >>");
}

static bool is_pack(const FoType *type) {
  return g_str_has_suffix(fo_type_spelling(type), "...");
}

/* Whether the parameter gets the type of its argument. */
static bool is_deduced(const Call *call, const FoDecl *function, const FoType *type) {
  const char *name = fo_type_spelling(fo_type_unqualified(type));
  if (is_pack(type) || has_template_arguments(call->callee))
    return is_pack(type);
  FO_FOR_EACH (FoDecl, parameter, fo_decl_type_parameters(function))
    if (g_str_equal(fo_decl_name(parameter), name))
      return true;
  return g_str_equal(name, "auto");
}

static bool takes_integer(const FoType *type) {
  return fo_type_is_integer(type) || g_regex_match_simple("\\b(size|difference|key)_type$",
                                                          fo_type_spelling(type), G_REGEX_RAW, 0);
}

/* The parameter's type, if the function takes so many arguments. A pack takes any. */
static const FoType *parameter_type(const FoDecl *function, unsigned index, unsigned count) {
  const GPtrArray *parameters = fo_decl_parameters(function);
  if (parameters->len == 0)
    return NULL;
  const FoType *last = fo_decl_type(parameters->pdata[parameters->len - 1]);
  if (!is_pack(last) &&
      (parameters->len < count ||
       (parameters->len > count && !fo_decl_default_argument(parameters->pdata[count]))))
    return NULL;
  return index < parameters->len ? fo_type_referent(fo_decl_type(parameters->pdata[index])) : last;
}

/* Whether an argument of a known type is sure not to be rounded. For an integer, an overload that
 * takes one is at least as good as any that takes a floating type (C++20 [over.ics.rank]). */
static bool keeps_number(const Call *call, unsigned index) {
  const FoNode *argument = call->arguments->pdata[index];
  bool is_known = false;
  bool may_round = false;
  FO_FOR_EACH (FoDecl, function, candidates(call)) {
    const FoType *type = parameter_type(function, index, call->arguments->len);
    if (type && takes_integer(type) && fo_type_is_integer(argument->type))
      return true;
    is_known |= type != NULL;
    if (type && !takes_integer(type))
      may_round |= fo_type_is_floating(type)
                       ? fo_conversions_may_round(argument, fo_type_precision(type))
                       : !is_deduced(call, function, type);
  }
  if (is_known)
    return !may_round;
  return is_written_cast(fo_node_strip(argument)) ||
         (call->callee && index == 0 &&
          fo_is_one_of(fo_call_dependent_name(call->callee->parent), "at resize reserve"));
}

/* Arguments of dependent types are taken not to be converted as long as none has another floating
 * type than the rest, or the user has cast it. */
static bool may_convert_arguments(FoNode *node) {
  Call call = read_call(node);
  const FoType *type = NULL;
  bool has_fixed_type = call.callee
                            ? may_round_number(call.callee)
                            : call.made->kind == FO_TYPE_RECORD && !fo_type_is_dependent(call.made);
  for (unsigned i = 0; i < call.arguments->len; i++) {
    FoNode *argument = call.arguments->pdata[i];
    if (fo_conversions_may_round(argument, FLT_MANT_DIG) && !keeps_number(&call, i))
      return true;
    if (fo_conversions_may_be_number(argument->type) && !is_written_cast(fo_node_strip(argument)) &&
        (has_fixed_type || !is_of_one_type(argument, &type)))
      return true;
  }
  return false;
}

/* A number that has not been cast, and may be of another type than a template's parameter. */
static bool is_loose_number(const FoNode *value) {
  value = value ? fo_node_strip(value) : NULL;
  if (!value || is_written_cast(value))
    return false;
  FoDependent operation = fo_dependent_operator(value);
  return fo_conversions_may_round(value, FLT_MANT_DIG) ||
         (operation.right && !fo_conversions_is_class(operation.left->type) &&
          !fo_conversions_is_class(operation.right->type) &&
          !is_of_one_type(value, &(const FoType *){NULL}));
}

/* `Range<T> r = 0.1`, and `r * n`, go through a constructor or an operator that may take a T. */
static bool may_become_member(const FoType *type, const FoNode *value) {
  return fo_type_is_dependent(type) && fo_conversions_is_class(type) && is_loose_number(value);
}

/* `const T &r = n` binds a temporary in some instantiations only, so it cannot be given a cast. */
static bool may_bind_copy(const FoNode *value) {
  FoDestination to = value ? fo_conversions_destination(value) : (FoDestination){0};
  return to.is_reference && fo_type_is_dependent(to.type) && fo_type_is_const(to.type) &&
         is_loose_number(value) && !fo_conversions_is_hidden(value);
}

static bool may_take_float(const FoType *type) {
  FO_FOR_EACH (FoDecl, constructor, fo_type_methods(type, NULL))
    FO_FOR_EACH (FoDecl, parameter, fo_decl_parameters(constructor))
      if (fo_type_referent(fo_decl_type(parameter))->kind == FO_TYPE_FLOAT)
        return true;
  return strstr(fo_type_spelling(type->canonical), "float") != NULL;
}

/* In `{{0.1, 0.2}, {0.3, 0.4}}` the inner lists may be calls of a constructor, of which the tree
 * shows nothing. Only a constant may be narrowed there (C++20 [dcl.init.list]). */
static bool may_convert_element(const FoNode *element) {
  const FoType *slot = fo_list_slot(element).type;
  if (slot && !fo_conversions_is_class(slot)) /* It has been cast by now, if it can be. */
    return fo_conversions_destination(element).type &&
           fo_conversions_may_round(element, fo_type_precision(fo_type_referent(slot)));
  if (!is_loose_number(element) || (!slot && !fo_node_fold(element).kind))
    return false;
  const FoNode *list = element->parent;
  for (; !slot && list->parent->kind == FO_INIT_LIST_EXPR; list = list->parent)
    slot = fo_list_slot(list).type;
  if (!slot && list[-1].kind == FO_MEMBER_REF) /* `.range = {0.1, 0.2}` */
    slot = list[-1].type;
  return !slot || fo_type_is_dependent(slot) || may_take_float(slot);
}

bool fo_round_hides_conversion(FoNode *node, FoDemand demand) {
  if (!node->tree->unit->is_cxx || node->is_unevaluated || !node->parent)
    return false;
  if (node->parent->kind == FO_INIT_LIST_EXPR && may_convert_element(node))
    return true;
  if (node->is_constant)
    return false;
  if (fo_node_is_implicit(node) && fo_conversions_cannot_follow(node))
    return fo_conversions_may_round(fo_node_strip(node), fo_type_precision(node->type));
  FoDependent operation = fo_dependent_operator(node);
  if (operation.right)
    return !fo_is_one_of(operation.sign, ", << >>") &&
           (may_become_member(operation.left->type, operation.right) ||
            may_become_member(operation.right->type, operation.left));
  if (node->kind == FO_VAR_DECL)
    return may_become_member(node->type, fo_node_initializer(node)) ||
           may_bind_copy(fo_node_initializer(node));
  if (node->kind == FO_RETURN_STMT && fo_node_function(node)->decl)
    return may_become_member(fo_decl_result(fo_node_function(node)->decl),
                             fo_node_last_child(node));
  if (fo_node_is_cast(node) && !fo_node_is_implicit(node))
    return may_become_member(node->type, fo_node_last_child(node));
  if (node->kind == FO_UNEXPOSED_EXPR && node->type->kind == FO_TYPE_NONE)
    return !fo_conversions_destination(node).type && may_convert_arguments(node);
  if (node->kind != FO_CALL_EXPR || !(fo_call_is_dependent(node) || is_written_cast(node)))
    return false;
  /* `std::max` cannot tell the mode, but `std::max<T>` converts its arguments. */
  return (demand.own == FO_DYNAMIC ||
          (!demand.own && node->size > 1 && has_template_arguments(node + 1))) &&
         !fo_conversions_sole_callee(node) && may_convert_arguments(node);
}

/* Finds conversions that have no node. A template's instances may have them. So may another build
 * of source that is rewritten in place, where `real` is no longer double. And libclang shows none
 * after a designator, as in `{.narrow = x}`, nor in any list in braces in C++. */
#include "facts/conversions.h"
#include "facts/operations.h"
#include "syntax/macro.h"
#include <float.h>

bool fo_conversions_is_dependent(const FoNode *node) {
  return node->tree->unit->is_cxx && fo_kind_is_expression(node->kind) &&
         node->kind != FO_THIS_EXPR && fo_type_is_dependent(node->type);
}

static bool is_class_declaration(const FoDecl *decl) {
  return fo_decl_kind(decl) == FO_CLASS_TEMPLATE_DECL || fo_kind_is_tag(fo_decl_kind(decl));
}

bool fo_conversions_is_class(const FoType *type) {
  type = fo_type_referent(type);
  return type->kind == FO_TYPE_RECORD ||
         (type->kind == FO_TYPE_DEPENDENT &&
          is_class_declaration(fo_type_declaration(type->canonical)));
}

bool fo_conversions_may_be_number(const FoType *type) {
  return type->unit->is_cxx && fo_type_is_dependent(type) && !fo_conversions_is_class(type);
}

bool fo_conversions_is_number(const FoType *type) {
  return fo_type_is_integer(type) || fo_type_is_floating(type) ||
         fo_conversions_may_be_number(type);
}

bool fo_conversions_hides_constructor(const FoNode *node) {
  return node->tree->unit->is_cxx && fo_node_is_cast(node) && !fo_node_is_implicit(node) &&
         node->type->kind == FO_TYPE_RECORD && node->category != FO_GLVALUE &&
         fo_node_last_child(node)->type->kind != FO_TYPE_RECORD;
}

FoNode *fo_conversions_cast_operand(const FoNode *node) {
  if (node->kind != FO_CALL_EXPR)
    return fo_node_is_cast(node) && !fo_node_is_implicit(node) ? fo_node_last_child(node) : NULL;
  if (fo_call_argument_count(node) >= 0)
    return NULL;
  FO_FOR_CHILDREN (child, (FoNode *)node)
    if (fo_kind_is_expression(child->kind))
      return fo_node_next(child) ? NULL : child;
  return NULL;
}

static bool is_real(const FoType *type) {
  return type->kind >= FO_TYPE_FLOAT && type->kind <= FO_TYPE_IBM128;
}

/* The name that reaches the typedef from any function; NULL for a member of a class. */
static const char *qualified_name(const FoDecl *decl) {
  const char *name = fo_decl_name(decl);
  for (const FoDecl *scope = fo_decl_parent(decl); scope; scope = fo_decl_parent(scope)) {
    if (fo_kind_is_function(scope->kind))
      return name;
    if (is_class_declaration(scope))
      return NULL;
    if (scope->kind == FO_NAMESPACE_DECL && !fo_decl_is(scope, FO_IS_UNNAMED))
      name = fo_arena_printf(decl->unit->arena, "%s::%s", fo_decl_name(scope), name);
  }
  return decl->unit->is_cxx ? fo_arena_printf(decl->unit->arena, "::%s", name) : name;
}

/* A type that is written with `typeof` or `decltype`, as every dialect takes it; else NULL. */
static const char *typeof_name(const FoType *type) {
  const char *spelling = type->sugar == FO_BY_OTHER_SUGAR && type->unit->config->in_place
                             ? fo_type_spelling(fo_type_unqualified(type))
                             : "";
  bool is_typeof = g_str_has_prefix(spelling, "typeof") || g_str_has_prefix(spelling, "decltype");
  return is_typeof && is_real(type) && strchr(spelling, '(')
             ? fo_arena_printf(type->unit->arena, "__typeof__%s", strchr(spelling, '('))
             : NULL;
}

const char *fo_conversions_typedef(const FoType *type) {
  if (!type->unit->config->in_place || !is_real(type))
    return NULL;
  for (; type->sugar == FO_BY_TYPEDEF; type = fo_type_desugar(type)) {
    const char *name = qualified_name(fo_type_declaration(type));
    if (name)
      return name;
  }
  return NULL;
}

/* REAL, if the token calls `#define REAL float`. */
static const char *type_macro_at(FoSource *source, unsigned token) {
  const FoMacroCall *call = source->tokens[token].call;
  const FoMacro *macro = call && call->first == token ? fo_macro_called(source->unit, call) : NULL;
  if (!macro || macro->is_function_like || macro->body->len == 0 || macro->body->len > 2)
    return NULL;
  const char *last = macro->body->pdata[macro->body->len - 1];
  return fo_is_one_of(last, "float double") &&
                 fo_is_one_of(macro->body->pdata[0], "float double long")
             ? macro->name
             : NULL;
}

/* The typedef, or else the macro, that the type of a declaration or of its elements is named by. */
static const char *declared_name(const FoType *type, const FoDecl *decl) {
  unsigned offset;
  FoSource *source = type->unit->config->in_place ? fo_decl_locate(decl, &offset) : NULL;
  if (!source || source->is_system || type->sugar)
    return fo_conversions_typedef(type) ?: source ? typeof_name(type) : NULL;
  fo_source_scan(source);
  for (unsigned i = fo_source_token_at(source, offset); i-- > 0;) {
    if (type_macro_at(source, i))
      return type_macro_at(source, i);
    if (fo_token_is_one_of(&source->tokens[i], "; { } float double"))
      break;
  }
  return NULL;
}

const char *fo_conversions_written_type(const FoNode *node) {
  FoSource *source = node->tree->source;
  if (!is_real(node->type) || !source || !source->config->in_place)
    return fo_conversions_typedef(node->type);
  const FoNode *copied =
      node->kind == FO_NAME_EXPR && node->type->sugar == FO_BY_AUTO && node->target
          ? fo_node_initializer(node->target)
          : NULL;
  if (copied && fo_node_strip(copied)->kind == FO_NAME_EXPR)
    return fo_conversions_written_type(fo_node_strip(copied));
  /* The operand of its typeof may be hidden by now, and `auto` has none. */
  if (node->kind == FO_NAME_EXPR && node->target &&
      (node->type->sugar == FO_BY_AUTO || typeof_name(node->type)))
    return fo_arena_printf(node->tree->arena, "__typeof__(+%s)", fo_node_name(node));
  if (node->type->sugar)
    return fo_conversions_typedef(node->type)
               ?: node->category == FO_GLVALUE ? typeof_name(node->type)
                                               : NULL;
  if (fo_node_is_cast(node) && !fo_node_is_implicit(node)) {
    unsigned first = fo_node_first_token((FoNode *)node);
    return type_macro_at(source, first + (node->kind == FO_C_CAST_EXPR) +
                                     (node->kind == FO_STATIC_CAST_EXPR ? 2 : 0));
  }
  const FoNode *named = fo_node_strip(node);
  while (named->kind == FO_SUBSCRIPT_EXPR || fo_node_is_unary(named, FO_OP_DEREF))
    named = fo_node_strip(named + 1);
  return declared_name(node->type, named->decl);
}

FoDestination fo_conversions_declared(const FoType *type, const FoDecl *decl) {
  bool is_reference = fo_type_is_reference(type);
  type = fo_type_referent(type);
  /* In C++11, a lambda in a template has a result of unknown type until it is deduced. */
  bool is_deduced = type->sugar == FO_BY_AUTO || type->kind == FO_TYPE_UNDEDUCED ||
                    (type->kind == FO_TYPE_UNKNOWN && fo_kind_is_function(fo_decl_kind(decl)));
  if (is_deduced || !(is_real(type) || fo_conversions_may_be_number(type)))
    return (FoDestination){0};
  return (FoDestination){type, declared_name(type, decl), is_reference};
}

FoDestination fo_conversions_into(const FoDecl *decl) {
  return decl ? fo_conversions_declared(fo_decl_type(decl), decl) : (FoDestination){0};
}

static const FoNode *previous_sibling(const FoNode *node) {
  FO_FOR_CHILDREN (child, node->parent)
    if (fo_node_end(child) == node)
      return child;
  return NULL;
}

static const FoType *element_of(const FoType *type) {
  while (fo_type_is_array(type))
    type = fo_type_inner(type);
  return type;
}

/* `designation` is the whole of `.a.b[2] = x`. */
static FoDestination designated(const FoNode *designation) {
  const FoDecl *field = NULL;
  FO_FOR_CHILDREN (part, (FoNode *)designation)
    field = part->kind == FO_MEMBER_REF ? part->decl : field;
  return fo_conversions_declared(
      element_of(field ? fo_decl_type(field) : designation->parent->type), field);
}

const FoDecl *fo_conversions_sole_callee(const FoNode *call) {
  if (!fo_call_is_dependent(call) || fo_call_argument_count(call) < 0 ||
      call[1].kind != FO_NAME_EXPR || fo_node_has_child(call, FO_PACK_EXPANSION_EXPR))
    return NULL;
  const FoNode *name = fo_node_skip(call + 1);
  const GPtrArray *overloads = name->kind == FO_OVERLOADS_REF ? fo_node_overloads(name) : NULL;
  const FoDecl *callee = !overloads            ? call[1].decl
                         : overloads->len == 1 ? overloads->pdata[0]
                                               : NULL;
  return fo_decl_kind(callee) == FO_FUNCTION_DECL ? callee : NULL;
}

static FoDestination passed(const FoNode *value) {
  const FoNode *call = value->parent;
  const FoDecl *sole = fo_conversions_sole_callee(call);
  int index = 0;
  while (index < fo_call_argument_count(call) && fo_call_argument(call, index) != value)
    index++;
  const FoDecl *parameter =
      index < fo_call_argument_count(call) ? fo_call_parameter(call, index) : NULL;
  if (sole && value != call + 1 && index < (int)fo_decl_parameters(sole)->len)
    parameter = fo_decl_parameters(sole)->pdata[index];
  FoDestination to = fo_conversions_into(parameter);
  if (!call->decl && index < fo_call_argument_count(call) &&
      call[1].type->kind == FO_TYPE_POINTER) {
    const FoType *type = fo_type_parameter(fo_type_inner(call[1].type), index);
    to = type ? fo_conversions_declared(type, NULL) : to;
  }
  bool binds_object = to.is_reference && !fo_type_is_const(to.type) &&
                      !(parameter && fo_decl_type(parameter)->kind == FO_TYPE_RVALUE_REFERENCE);
  return binds_object ? (FoDestination){0} : to;
}

/* In a template, what stands in the parentheses of `T x(a)` or of `: member(a)` has a node around.
 */
static bool is_parenthesised_list(const FoNode *node) {
  return node->kind == FO_UNEXPOSED_EXPR && node->type->kind == FO_TYPE_NONE && node->size > 1 &&
         !fo_node_next(node + 1);
}

/* `(typeof(x))y` and `(Row::value_type)y` may change too, unless a fence has seen to that. */
static const char *receiving_type(const FoNode *node) {
  const char *name = fo_conversions_written_type(node);
  if (name || !node->tree->config->in_place || !node->tree->source || !fo_node_is_cast(node) ||
      !node->type->sugar || !is_real(node->type) || fo_node_fence(node->parent))
    return name;
  return typeof_name(node->type) ?: fo_type_spelling(node->type);
}

FoDestination fo_conversions_destination(const FoNode *value) {
  const FoNode *user = value->parent;
  if (!user || !fo_kind_is_expression(value->kind) || fo_node_is_implicit(user) ||
      value->kind == FO_PACK_EXPANSION_EXPR)
    return (FoDestination){0};
  bool is_last = !fo_node_next(value);
  if (is_parenthesised_list(user))
    return fo_conversions_destination(user);
  if (fo_kind_is_function(user->kind)) {
    const FoNode *member = previous_sibling(value);
    return fo_conversions_into(member && member->kind == FO_MEMBER_REF ? member->decl : NULL);
  }
  if (fo_node_is_cast(user) || fo_node_is_binary(user, FO_OP_ASSIGN)) {
    const FoNode *typed = fo_node_is_cast(user) ? user : user + 1;
    const FoType *type = typed->type->sugar == FO_BY_AUTO ? typed->type->canonical : typed->type;
    FoDestination to = is_last ? fo_conversions_declared(type, NULL) : (FoDestination){0};
    return (FoDestination){to.type, to.type ? receiving_type(typed) : NULL, false};
  }
  switch (user->kind) {
  case FO_VAR_DECL:
  case FO_FIELD_DECL:
  case FO_PARAM_DECL:
    return fo_conversions_into(is_last ? user->decl : NULL);
  case FO_RETURN_STMT: {
    const FoDecl *function = fo_node_function(user)->decl;
    return function ? fo_conversions_declared(fo_decl_result(function), function)
                    : (FoDestination){0};
  }
  case FO_CALL_EXPR:
    return passed(value);
  case FO_INIT_LIST_EXPR: {
    FoSlot slot = fo_list_slot(value);
    if (slot.type)
      return fo_conversions_declared(slot.type, slot.decl);
    /* After a designator. In C the element has been converted, so it has its member's type. */
    return user->tree->unit->is_cxx
               ? (FoDestination){0}
               : fo_conversions_declared(fo_type_is_array(user->type) && is_real(value->type)
                                             ? element_of(user->type)
                                             : value->type,
                                         NULL);
  }
  case FO_UNEXPOSED_EXPR:
    return is_last && user->parent->kind == FO_INIT_LIST_EXPR && user->type->kind == FO_TYPE_VOID
               ? designated(user)
               : (FoDestination){0};
  default:
    return (FoDestination){0};
  }
}

static bool always_fits(const FoNode *value, const char *name, bool is_operand) {
  double number;
  value = fo_node_strip(value);
  /* An earlier rewrite has written this cast for an operand's implicit conversion. */
  if (is_operand && value->kind == FO_C_CAST_EXPR && value->type->sugar == FO_BY_OTHER_SUGAR &&
      value->tree->source && fo_node_fence(value->parent))
    return always_fits(fo_node_last_child(value), name, true);
  if (fo_type_is_integer(value->type) && (is_operand || !name))
    return true;
  if (!is_operand && fo_operation_literal(value, &number))
    return !name || (float)number == number;
  if (fo_node_is_unary(value, FO_OP_MINUS))
    return always_fits(value + 1, name, is_operand);
  if (fo_node_is_binary(value, FO_OPS_ARITHMETIC) && is_real(value->type))
    return always_fits(value + 1, name, true) && always_fits(fo_node_last_child(value), name, true);
  return g_strcmp0(fo_conversions_written_type(value), name) == 0;
}

bool fo_conversions_always_fits(const FoNode *value, const char *name) {
  return always_fits(value, name, false);
}

bool fo_conversions_may_round(const FoNode *value, int precision) {
  double number;
  return (is_real(value->type) || fo_type_is_integer(value->type)) &&
         fo_type_precision(value->type) > precision &&
         !(precision >= FLT_MANT_DIG && fo_operation_literal(value, &number) &&
           (precision >= DBL_MANT_DIG || (float)number == number));
}

/* Clang 19 gives such an array the type of its elements without its sugar. */
static bool backs_initializer_list(const FoNode *list) {
  if (list->kind != FO_INIT_LIST_EXPR || !fo_type_is_array(list->type))
    return false;
  while (fo_node_is_implicit(list->parent) && fo_type_is_array(list->type))
    list = list->parent;
  return list->type->kind == FO_TYPE_RECORD;
}

bool fo_conversions_cannot_follow(const FoNode *value) {
  FoDestination to =
      value->tree->config->in_place ? fo_conversions_destination(value) : (FoDestination){0};
  const FoNode *user = value->parent;
  if (!to.type || to.name || fo_type_is_dependent(to.type) ||
      (user->kind != FO_CALL_EXPR && user->kind != FO_INIT_LIST_EXPR))
    return false;
  /* `std::complex<float>` is a specialization, whose parameters are written as `float`. */
  const FoDecl *owner = fo_decl_parent(user->decl);
  return to.type->sugar || backs_initializer_list(user) ||
         (is_class_declaration(owner) && fo_decl_is(owner, FO_IS_SYSTEM) &&
          strchr(fo_type_spelling(fo_decl_type(owner)), '<'));
}

static bool gives_value(FoDependent operation) {
  return operation.right && !fo_is_one_of(operation.sign, "= += -= *= /= ,");
}

bool fo_conversions_is_hidden(const FoNode *value) {
  FoDestination to = fo_conversions_destination(value);
  double number;
  /* A reference is taken to bind the object itself. */
  const FoNode *bare = to.type ? fo_node_strip(value) : NULL;
  if (!bare || value->type->kind == FO_TYPE_NONE ||
      (to.is_reference && bare->category != FO_PRVALUE &&
       !gives_value(fo_dependent_operator(bare))))
    return false;
  if (fo_type_is_dependent(to.type) || fo_conversions_is_dependent(value))
    return value->kind != FO_INIT_LIST_EXPR &&
           (!fo_type_same(to.type, value->type) || to.type->kind == FO_TYPE_UNKNOWN) &&
           !(fo_operation_literal(value, &number) && (float)number == number);
  if (!is_real(value->type) && !fo_type_is_integer(value->type))
    return false;
  const FoNode *user = value->parent;
  if (fo_conversions_cannot_follow(value) && !fo_call_is_dependent(user) &&
      user->kind != FO_UNEXPOSED_EXPR)
    return false;
  return ((user->kind == FO_UNEXPOSED_EXPR || user->kind == FO_INIT_LIST_EXPR ||
           fo_call_is_dependent(user)) &&
          fo_conversions_may_round(value, fo_type_precision(to.type))) ||
         (value->tree->config->in_place && value->kind != FO_INIT_LIST_EXPR &&
          !always_fits(value, to.name, false));
}

bool fo_conversions_may_become_inexact(const FoNode *node) {
  if (!node->tree->config->in_place || fo_operation_written(node) != FO_EXACT_CONVERSION)
    return false;
  const FoNode *integer = fo_node_strip(fo_node_last_child(node));
  return fo_type_is_integer(integer->type) &&
         ((integer->type->sugar == FO_BY_TYPEDEF &&
           !fo_decl_is(fo_type_declaration(integer->type), FO_IS_SYSTEM)) ||
          (fo_conversions_typedef(node->type) && fo_conversions_may_round(integer, FLT_MANT_DIG)));
}

bool fo_conversions_has_no_node(const FoNode *node) {
  const FoNode *user = node->parent;
  if (!user || node->is_unevaluated)
    return false;
  if (node->kind != FO_VAR_DECL || user->kind != FO_RANGE_FOR_STMT)
    return !fo_node_is_cast(user) && !fo_dependent_operator(user).sign &&
           fo_conversions_is_hidden(node);
  const FoNode *element = fo_node_initializer(node);
  FoDestination to = fo_conversions_into(node->decl);
  if (!to.type || !element)
    return to.type && !to.is_reference;
  return fo_conversions_is_hidden(element) ||
         fo_type_precision(fo_node_strip(element)->type) > fo_type_precision(to.type);
}

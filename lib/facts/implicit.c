/* Finds the functions that run where libclang's tree names none. */
#include "facts/implicit.h"
#include "facts/conversions.h"

enum { MAX_HOLDER_DEPTH = 3, MAX_TABLE_DEPTH = 2 };

/* A list in braces shows no constructors, neither for its elements nor for the members that it
 * leaves out. */
static void add_elements(GPtrArray *found, const FoNode *list) {
  if (list->type->kind <= FO_TYPE_VOID || fo_type_is_pod(list->type))
    return;
  fo_building_add(found, list->type, 0);
  FO_FOR_CHILDREN (element, (FoNode *)list) {
    const FoType *slot = fo_list_slot(element).type;
    unsigned count = 0;
    FO_FOR_CHILDREN (argument, element)
      count++;
    if (slot && !fo_type_same(slot, element->type))
      fo_building_add(found, slot, element->kind == FO_INIT_LIST_EXPR ? count : 1);
  }
}

static bool has_base_named(const FoDecl *record, const char *name) {
  if (!fo_decl_is_in_std(record))
    FO_FOR_EACH (FoType, base, fo_type_bases(fo_decl_type(record)))
      if (g_str_equal(fo_decl_name(fo_type_declaration(base->bare)), name))
        return true;
  return false;
}

/* Such a constructor has its base's name, which may be that of its class too. */
static bool is_inherited(const FoNode *call) {
  if (!fo_call_constructs(call))
    return false;
  const char *name = fo_node_name(call);
  const char *owner = fo_decl_name(fo_decl_parent(call->decl));
  return !g_str_has_prefix(name, owner) || fo_is_word_byte(name[strlen(owner)]) ||
         has_base_named(fo_decl_parent(call->decl), owner);
}

/* As in `std::optional` and `std::variant`, whose bases build the value from what follows a tag. */
static bool builds_held(const FoNode *call) {
  return is_inherited(call) && fo_call_argument_count(call) > 1 &&
         fo_decl_is_in_std(fo_decl_parent(call->decl));
}

static void add_inherited(GPtrArray *found, const FoNode *call) {
  const FoType *held;
  if (!builds_held(call))
    fo_building_add_parts(found, call->type, fo_call_argument_count(call), false);
  else
    for (unsigned i = 0; (held = fo_type_argument(call->type->bare, i)); i++)
      fo_building_add(found, held, fo_call_argument_count(call) - 1);
}

/* No node names the instance, so what it does with a number cannot be seen. */
static bool inherits_template(const FoNode *call) {
  g_autoptr(GPtrArray) found = g_ptr_array_new();
  FO_FOR_CHILDREN (argument, (FoNode *)call)
    if (found->len == 0 && fo_kind_is_expression(argument->kind) &&
        fo_conversions_is_number(argument->type))
      add_inherited(found, call);
  FO_FOR_EACH (FoDecl, constructor, found)
    if (constructor->kind == FO_FUNCTION_TEMPLATE_DECL)
      return true;
  return false;
}

bool fo_implicit_converts(const FoNode *node) {
  if (!is_inherited(node))
    return false;
  if (inherits_template(node))
    return true;
  const FoNode *value = builds_held(node) ? fo_call_argument(node, 1) : NULL;
  const FoType *held;
  bool converts = false;
  for (unsigned i = 0; value && (held = fo_type_argument(node->type->bare, i)); i++) {
    if (fo_type_same(held, value->type))
      return false;
    converts |= fo_type_is_floating(held) || fo_type_is_floating(value->type);
  }
  return converts;
}

static void add_methods(GPtrArray *found, const FoType *type, const char *name) {
  if (type->kind == FO_TYPE_RECORD)
    g_ptr_array_extend(found, fo_type_methods(type, name), NULL, NULL);
}

static bool has_dependent_base(const FoType *type) {
  FO_FOR_EACH (FoType, base, fo_type_bases(type))
    if (fo_type_is_dependent(base))
      return true;
  return false;
}

/* The destructor of a standard container or pointer is a template, which names none of this. Nor
 * does a class name a base that is its parameter. */
static void add_held(GPtrArray *found, const FoType *type, unsigned depth) {
  while (fo_type_is_array(type))
    type = fo_type_inner(type);
  const FoDecl *holder = type->kind == FO_TYPE_RECORD ? fo_type_declaration(type->bare) : NULL;
  if (!holder || depth > MAX_HOLDER_DEPTH || fo_type_is_pod(type))
    return;
  bool is_standard = fo_decl_is_in_std(holder);
  if (!is_standard) {
    FO_FOR_EACH (FoType, base, fo_type_bases(type))
      add_held(found, base, depth + 1);
    FO_FOR_EACH (FoDecl, field, fo_type_fields(type))
      add_held(found, fo_decl_type(field), depth + 1);
  }
  const FoType *held;
  if (is_standard || has_dependent_base(type))
    for (unsigned i = 0; (held = fo_type_argument(type->bare, i)); i++) {
      held = held->kind == FO_TYPE_POINTER && !is_standard ? fo_type_inner(held) : held;
      if (held->kind != FO_TYPE_RECORD || fo_decl_is_in_std(fo_type_declaration(held->bare)))
        continue;
      fo_type_destructors(held, found);
      add_held(found, held, depth + 1);
      if (i == 1 && g_str_equal(fo_decl_name(holder), "unique_ptr"))
        add_methods(found, held, "operator()");
    }
}

/* A capture by copy shows as the variable, made const. */
static void add_captures(GPtrArray *found, const FoNode *lambda) {
  FO_FOR_CHILDREN (capture, (FoNode *)lambda)
    if (fo_node_is_implicit(capture))
      fo_building_add(found, capture->type, 1);
}

/* Whoever makes a pointer of a lambda is taken to call it. */
static void add_converted_lambda(GPtrArray *found, const FoDecl *conversion) {
  FoDecl *call = fo_type_call_operator(fo_decl_type(fo_decl_parent(conversion)));
  if (call && g_str_equal(fo_decl_name(call), "operator()"))
    g_ptr_array_add(found, call);
}

static const FoType *iterator_type(FoNode *element) {
  FO_FOR_SUBTREE (node, element)
    if (node->kind == FO_CALL_EXPR && g_str_equal(fo_node_name(node), "operator*") &&
        fo_call_argument(node, 0))
      return fo_call_argument(node, 0)->type;
  return NULL;
}

/* Of all that a range-based for calls, the tree shows only `operator*`. The rest matters if the
 * iterator counts in floating point. */
static void add_iteration(GPtrArray *found, const FoNode *loop) {
  const FoType *iterator = NULL;
  const FoNode *range = NULL;
  FO_FOR_CHILDREN (part, (FoNode *)loop) {
    if (part->kind == FO_VAR_DECL)
      iterator = iterator_type(part);
    else if (fo_node_next(part))
      range = part;
  }
  bool counts = false;
  if (iterator && range)
    FO_FOR_EACH (FoDecl, field, fo_type_fields(iterator))
      counts |= fo_type_is_floating(fo_decl_type(field));
  if (!counts || fo_decl_is_in_std(fo_type_declaration(iterator->bare)))
    return;
  add_methods(found, range->type, "begin");
  add_methods(found, range->type, "end");
  add_methods(found, iterator, "operator++");
  add_methods(found, iterator, "operator!=");
  add_methods(found, iterator, "operator==");
}

void fo_implicit_callees(const FoNode *node, GPtrArray *found) {
  bool makes_temporary = node->type->kind == FO_TYPE_RECORD && node->category != FO_GLVALUE &&
                         (node->kind == FO_CALL_EXPR || node->kind == FO_FUNCTIONAL_CAST_EXPR);
  if (makes_temporary)
    fo_type_destructors(node->type, found);
  if (makes_temporary || node->kind == FO_VAR_DECL)
    add_held(found, node->type, 0);
  if (node->kind == FO_VAR_DECL)
    fo_decl_destructors(node->decl, found);
  else if (node->kind == FO_NEW_EXPR)
    add_methods(found, fo_type_inner(node->type), "operator new");
  else if (node->kind == FO_DELETE_EXPR)
    fo_type_destructors(fo_type_inner(fo_node_last_child(node)->type), found);
  else if (node->kind == FO_CALL_EXPR && fo_decl_kind(node->decl) == FO_CONVERSION_DECL)
    add_converted_lambda(found, node->decl);
  else if (node->kind == FO_RANGE_FOR_STMT)
    add_iteration(found, node);
  else if (node->kind == FO_LAMBDA_EXPR)
    add_captures(found, node);
  else if (node->kind == FO_UNEXPOSED_DECL && *fo_node_name(node) == '[')
    add_methods(found, fo_type_referent(node->type)->bare, "get");
  else if (node->kind == FO_AWAIT_EXPR || node->kind == FO_CO_RETURN_STMT)
    fo_node_coroutine_callees(node, found);
  else if (node->kind == FO_INIT_LIST_EXPR)
    add_elements(found, node);
  else if (is_inherited(node))
    add_inherited(found, node);
  if (node->kind != FO_CONSTRUCTOR_DECL)
    return;
  const FoType *whole = fo_decl_type(fo_decl_parent(node->decl));
  bool has_parameters = fo_type_parameter(node->type, 0);
  if (has_parameters && fo_decl_is(node->decl, FO_IS_DEFAULTED))
    fo_building_add_parts(found, whole, 1, true);
  else if (!has_parameters || fo_node_body(node))
    fo_building_add_parts(found, whole, 0, false);
}

static bool takes_anything(const FoDecl *parameter) {
  return fo_conversions_may_be_number(fo_type_referent(fo_decl_type(parameter)));
}

static bool takes_any_left_operand(const FoItem *item) {
  if (item->decl->kind != FO_FUNCTION_TEMPLATE_DECL || fo_decl_is(item->decl, FO_IS_SYSTEM) ||
      !g_str_equal(fo_decl_name(item->decl), "operator,"))
    return false;
  const GPtrArray *parameters = fo_decl_parameters(item->decl);
  return parameters->len == 2 && takes_anything(parameters->pdata[0]) &&
         /* A library's own tag on the right, as in its type traits, is never fenced. */
         (takes_anything(parameters->pdata[1]) || !fo_decl_parent(item->decl));
}

bool fo_implicit_takes_commas(const FoUnit *unit) {
  FO_FOR_EACH (FoSource, source, unit->sources)
    FO_FOR_EACH (FoItem, item, source->items)
      if (takes_any_left_operand(item))
        return true;
  return false;
}

static bool passes_numbers(const FoType *function) {
  const FoType *type = fo_type_inner(function);
  for (unsigned i = 0; type; type = fo_type_parameter(function, i++))
    if (fo_type_is_floating(type) || fo_type_is_floating(fo_type_inner(type)))
      return true;
  return false;
}

/* A structure counts only for a member that takes or gives floating-point numbers. */
static bool holds_function(const FoType *type, bool is_member, unsigned depth) {
  while (fo_type_is_array(type) ||
         (!is_member && type->kind == FO_TYPE_POINTER && !fo_type_is_function(fo_type_inner(type))))
    type = fo_type_inner(type);
  if (type->kind == FO_TYPE_OTHER) /* A pointer to a member function. */
    return !is_member && strstr(fo_type_spelling(type->bare), "::*)(");
  if ((type->kind == FO_TYPE_POINTER || fo_type_is_reference(type)) &&
      fo_type_is_function(fo_type_inner(type)))
    return !is_member || passes_numbers(fo_type_inner(type));
  if (depth < MAX_TABLE_DEPTH)
    FO_FOR_EACH (FoDecl, field, fo_type_fields(type))
      if (holds_function(fo_decl_type(field), true, depth + 1))
        return true;
  return false;
}

bool fo_implicit_is_table(const FoDecl *variable) {
  return fo_decl_kind(variable) == FO_VAR_DECL && fo_decl_is(variable, FO_HAS_STATIC_STORAGE) &&
         holds_function(fo_decl_type(variable), false, 0);
}

FoDecl *fo_implicit_alias_target(const FoDecl *function) {
  const FoAttribute *alias =
      fo_decl_is(function, FO_HAS_ATTRIBUTES) ? fo_decl_attribute(function, "alias") : NULL;
  if (!alias)
    return NULL;
  g_auto(GStrv) parts = g_strsplit(alias->text, "\"", 3);
  const GPtrArray *named =
      g_strv_length(parts) == 3 ? g_hash_table_lookup(function->unit->prototypes, parts[1]) : NULL;
  return named ? named->pdata[0] : NULL;
}

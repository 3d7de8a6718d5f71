/* Finds the functions that run where libclang's tree names none. */
#include "facts/implicit.h"
#include "facts/conversions.h"
#include "facts/library.h"
#include "facts/operations.h"

enum { MAX_CLASS_DEPTH = 8, MAX_TABLE_DEPTH = 2 };

/* How a part of an object is built. libclang shows an instance with the bases of its template. */
typedef struct {
  GPtrArray *found;
  const FoType *instance; /* The nearest class around the part that depends on no parameter. */
  unsigned count;         /* Of the arguments. */
  unsigned depth;
  GHashTable *seen; /* The classes whose parts have been taken; NULL before the first. */
} Building;

/* Adds the constructors of a base or a member. If it has none that are written, its own parts are
 * built. */
static void build_part(Building building, const FoType *type);

static bool may_be_floating(const FoDecl *field, const FoSource *source, const FoToken *token) {
  g_autofree char *word = g_strndup(token->text, token->length);
  if (!token->is_word)
    return g_regex_match_simple("^(\\d[\\d']*[.eE]|\\.\\d|0[xX].*[pP])", word, 0, 0);
  bool is_floating = fo_role_computes(fo_library_role(word)) || fo_is_one_of(word, "float double");
  FO_FOR_EACH (FoDecl, other, fo_decl_written_fields(fo_decl_parent(field)))
    is_floating |=
        g_str_equal(fo_decl_name(other), word) && fo_type_is_floating(fo_decl_type(other));
  FO_FOR_EACH (FoItem, item, source->items)
    is_floating |=
        g_str_equal(fo_decl_name(item->decl), word) &&
        fo_type_is_floating(fo_kind_is_function(item->decl->kind) ? fo_decl_result(item->decl)
                                                                  : fo_decl_type(item->decl));
  return is_floating;
}

bool fo_implicit_hides_arithmetic(const FoDecl *field) {
  unsigned offset;
  FoSource *source = fo_decl_is(field, FO_IS_BIT_FIELD) ? fo_decl_locate(field, &offset) : NULL;
  if (!source || fo_decl_is_in_std(field))
    return false;
  fo_source_scan(source);
  bool has_begun = false;
  for (const FoToken *token = &source->tokens[fo_source_token_at(source, offset)];
       token->length > 0 && !fo_token_is(token, ";"); token++) {
    if (has_begun && may_be_floating(field, source, token))
      return true;
    has_begun |= fo_token_is_one_of(token, "= {");
  }
  return false;
}

static bool initializer_acts(const FoDecl *field) {
  if (fo_decl_is(field, FO_IS_BIT_FIELD))
    return fo_implicit_hides_arithmetic(field);
  g_autoptr(FoTree) tree = fo_decl_is_in_std(field) ? NULL : fo_tree_new(field, NULL);
  FoNode *value = tree ? fo_node_last_child(tree->root) : NULL;
  if (value && fo_kind_is_expression(value->kind))
    FO_FOR_SUBTREE (node, value)
      if ((node->kind == FO_CALL_EXPR || fo_operation_of(node) == FO_ARITHMETIC ||
           fo_operation_of(node) == FO_COMPARISON || fo_dependent_may_compute(node) ||
           (fo_operation_of(node) == FO_CONVERSION && !fo_node_fold(node).kind) ||
           (node->kind == FO_NAME_EXPR && fo_kind_is_function(fo_decl_kind(node->decl)))) &&
          !node->is_constant && !node->is_unevaluated)
        return true;
  return false;
}

static bool is_class_template(const FoType *type) {
  return fo_type_is_dependent(type) && !fo_type_is_reference(type) &&
         fo_decl_kind(fo_type_declaration(type->bare)) == FO_CLASS_TEMPLATE_DECL;
}

static bool takes(const FoDecl *constructor, unsigned count) {
  const GPtrArray *parameters = fo_decl_parameters(constructor);
  return parameters->len == count ||
         (constructor->kind != FO_CONSTRUCTOR_DECL && count > 1) || /* It may have a pack. */
         (parameters->len > count && fo_decl_default_argument(parameters->pdata[count]));
}

bool fo_implicit_is_constructor_template(const FoDecl *decl) {
  const char *owner = fo_decl_name(fo_decl_parent(decl));
  return decl->kind == FO_FUNCTION_TEMPLATE_DECL && *owner &&
         strcspn(fo_decl_name(decl), "<") == strlen(owner) &&
         g_str_has_prefix(fo_decl_name(decl), owner);
}

static bool builds(const FoDecl *member, unsigned count) {
  if (member->kind == FO_FIELD_DECL)
    return initializer_acts(member);
  return (member->kind == FO_CONSTRUCTOR_DECL || fo_implicit_is_constructor_template(member)) &&
         takes(member, count);
}

/* The part may be any of the user's classes that has the name; or with NULL, any at all. */
static void build_any(Building building, const char *name) {
  if (fo_decl_is(fo_type_declaration(building.instance->bare), FO_IS_SYSTEM))
    return;
  FO_FOR_EACH (FoSource, source, building.instance->unit->sources)
    FO_FOR_EACH (FoItem, item, source->items) {
      if (fo_decl_is(item->decl, FO_IS_SYSTEM))
        break;
      if ((!name || g_str_equal(fo_decl_name(fo_decl_parent(item->decl)), name)) &&
          builds(item->decl, building.count))
        g_ptr_array_add(building.found, item->decl);
    }
}

/* A parameter may be any of the instance's arguments, and `Traits<T>::type` any class. */
static void build_unknown(Building building, const FoType *type) {
  const FoType *argument;
  for (unsigned i = 0; (argument = fo_type_argument(building.instance->bare, i)); i++) {
    const FoType *held = argument->kind == FO_TYPE_POINTER ? fo_type_inner(argument) : argument;
    if (held->kind == FO_TYPE_RECORD)
      build_part(building, held);
  }
  if (strpbrk(fo_type_spelling(type->canonical), ":(<"))
    build_any(building, NULL);
}

/* The tree shows only the initializers that are written. A constructor that is inherited passes its
 * arguments on to the bases, and one that copies to the members too. */
static void build_parts(Building building, const FoType *type, bool copies) {
  if (building.depth++ > MAX_CLASS_DEPTH)
    return;
  if (!building.instance || !fo_type_is_dependent(type))
    building.instance = type;
  g_autoptr(GHashTable) seen =
      building.seen ? NULL : g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  building.seen = building.seen ?: seen;
  if (!g_hash_table_add(building.seen, g_strdup_printf("%p %p %u", (void *)type->bare,
                                                       (void *)building.instance, building.count)))
    return;
  FO_FOR_EACH (FoType, base, fo_type_bases(type))
    build_part(building, base);
  building.count = copies;
  FO_FOR_EACH (FoDecl, field,
               is_class_template(type) ? fo_decl_written_fields(fo_type_declaration(type->bare))
                                       : fo_type_fields(type))
    if (!copies && initializer_acts(field))
      g_ptr_array_add(building.found, field);
    else
      build_part(building, fo_decl_type(field));
}

static void build_held(Building building, const FoType *holder) {
  const FoType *held;
  if (building.depth++ < MAX_CLASS_DEPTH)
    for (unsigned i = 0; (held = fo_type_argument(holder->bare, i)); i++)
      build_part(building, held);
}

static void build_part(Building building, const FoType *type) {
  while (fo_type_is_array(type))
    type = fo_type_inner(type);
  bool is_template = is_class_template(type);
  if (!is_template && type->canonical->kind == FO_TYPE_DEPENDENT && building.instance)
    build_unknown(building, type);
  if (type->kind == FO_TYPE_RECORD ? fo_type_is_pod(type) : !is_template)
    return;
  const FoDecl *record = fo_type_declaration(type->bare);
  if (fo_decl_is_in_std(record)) {
    if (fo_is_one_of(fo_decl_name(record), "array pair tuple"))
      build_held(building, type);
    return;
  }
  bool is_written = false;
  FO_FOR_EACH (FoDecl, constructor, fo_type_methods(type, NULL))
    if (takes(constructor, building.count)) {
      g_ptr_array_add(building.found, constructor);
      is_written |= constructor->kind == FO_CONSTRUCTOR_DECL;
    }
  if (is_template && building.instance)
    build_any(building, fo_decl_name(record)); /* Its specializations. */
  /* A template's constructor does not know the instance, so its parts are taken here. */
  building.count = is_written ? 0 : building.count;
  if (!is_written || is_template)
    build_parts(building, type, false);
}

static void add_part(GPtrArray *found, const FoType *type, unsigned count) {
  build_part((Building){found, .count = count}, type);
}

/* A list in braces shows no constructors, neither for its elements nor for the members that it
 * leaves out. */
static void add_elements(GPtrArray *found, const FoNode *list) {
  if (list->type->kind <= FO_TYPE_VOID || fo_type_is_pod(list->type))
    return;
  add_part(found, list->type, 0);
  FO_FOR_CHILDREN (element, (FoNode *)list) {
    const FoType *slot = fo_list_slot(element).type;
    unsigned count = 0;
    FO_FOR_CHILDREN (argument, element)
      count++;
    if (slot && !fo_type_same(slot, element->type))
      add_part(found, slot, element->kind == FO_INIT_LIST_EXPR ? count : 1);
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
    build_parts((Building){found, .count = fo_call_argument_count(call)}, call->type, false);
  else
    for (unsigned i = 0; (held = fo_type_argument(call->type->bare, i)); i++)
      add_part(found, held, fo_call_argument_count(call) - 1);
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
static void add_held(GPtrArray *found, const FoType *type) {
  const FoDecl *holder = type->kind == FO_TYPE_RECORD ? fo_type_declaration(type->bare) : NULL;
  if (!holder || !(fo_decl_is_in_std(holder) || has_dependent_base(type)))
    return;
  const FoType *held;
  for (unsigned i = 0; (held = fo_type_argument(type->bare, i)); i++)
    if (held->kind == FO_TYPE_RECORD && !fo_decl_is_in_std(fo_type_declaration(held->bare))) {
      fo_type_destructors(held, found);
      add_held(found, held);
      if (i == 1 && g_str_equal(fo_decl_name(holder), "unique_ptr"))
        add_methods(found, held, "operator()");
    }
}

/* A capture by copy shows as the variable, made const. */
static void add_captures(GPtrArray *found, const FoNode *lambda) {
  FO_FOR_CHILDREN (capture, (FoNode *)lambda)
    if (fo_node_is_implicit(capture))
      add_part(found, capture->type, 1);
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
    add_held(found, node->type);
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
    build_parts((Building){found, .count = 1}, whole, true);
  else if (!has_parameters || fo_node_body(node))
    build_parts((Building){.found = found}, whole, false);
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

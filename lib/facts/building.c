/* Finds the constructors and default member initializers that run, unwritten, to build an object.
 */
#include "facts/implicit.h"
#include "facts/library.h"
#include "facts/operations.h"

enum { MAX_CLASS_DEPTH = 8 };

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
    return fo_word_is_floating_literal(word);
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

/* The part may be any of the user's classes that has the name. With NULL it may be any in the main
 * file or beside the instance's template: all of a library's would cost too much. */
static void build_any(Building building, const char *name) {
  const FoDecl *owner = fo_type_declaration(building.instance->bare);
  if (!owner || fo_decl_is(owner, FO_IS_SYSTEM))
    return;
  if (name) {
    FO_FOR_EACH (FoDecl, member, fo_unit_members(owner->unit, name))
      if (builds(member, building.count))
        g_ptr_array_add(building.found, member);
    return;
  }
  const FoSource *home = fo_decl_locate(owner, &(unsigned){0});
  FO_FOR_EACH (FoSource, source, owner->unit->sources)
    if (source == home || source == owner->unit->main)
      FO_FOR_EACH (FoItem, item, source->items)
        if (builds(item->decl, building.count) && !fo_decl_is(item->decl, FO_IS_SYSTEM))
          g_ptr_array_add(building.found, item->decl);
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
  /* A template's constructor does not know the instance, so its parts are taken here: as a copy
   * would build them, and by default. */
  if (is_written && building.count == 1 && fo_type_argument(type->bare, 0))
    build_parts(building, type, true);
  building.count = is_written ? 0 : building.count;
  if (!is_written || is_template)
    build_parts(building, type, false);
}

void fo_building_add(GPtrArray *found, const FoType *type, unsigned count) {
  build_part((Building){found, .count = count}, type);
}

void fo_building_add_parts(GPtrArray *found, const FoType *type, unsigned count, bool copies) {
  build_parts((Building){found, .count = count}, type, copies);
}

/* What each element of a list in braces initializes. libclang shows the list as it is written: in
 * C++, without the conversions and constructors that its elements pass through. */
#include "syntax/tree.h"

static bool is_aggregate(const FoType *type) {
  if (type->kind != FO_TYPE_RECORD)
    return fo_type_is_array(type);
  FO_FOR_EACH (FoDecl, constructor, fo_type_methods(type, NULL))
    if (!fo_decl_is(constructor, FO_IS_DEFAULTED))
      return false;
  return true;
}

static FoNode *fill_parts(FoSlot slot, FoNode *element);

/* Returns the next element; NULL after the last, or where the positions can no longer be told.
 * The braces of an aggregate may be left out (C++20 [dcl.init.aggr]). */
static FoNode *fill(FoSlot slot, FoNode *element) {
  const FoType *type = slot.type;
  bool is_list = element && element->kind == FO_INIT_LIST_EXPR;
  if (!element || (!is_list && element->type->kind == FO_TYPE_VOID) || fo_type_is_dependent(type))
    return NULL;
  bool is_string = fo_node_strip(element)->kind == FO_STRING_LITERAL && fo_type_is_array(type) &&
                   fo_type_is_integer(fo_type_inner(type));
  if (is_list || is_string || fo_type_same(type, element->type) || !is_aggregate(type)) {
    g_hash_table_insert(element->tree->slots, element,
                        memcpy(FO_NEW(element->tree->arena, FoSlot), &slot, sizeof slot));
    return fo_node_next(element);
  }
  /* An object of another class may convert to the whole, or to its first part. */
  bool is_unclear = element->type->kind == FO_TYPE_RECORD && type->kind == FO_TYPE_RECORD;
  return is_unclear ? NULL : fill_parts(slot, element);
}

static FoNode *fill_parts(FoSlot slot, FoNode *element) {
  const FoType *type = slot.type;
  if (fo_type_is_array(type) || fo_type_is_vector(type)) {
    for (long long i = 0; element && i != fo_type_length(type); i++)
      element = fill((FoSlot){fo_type_inner(type), slot.decl}, element);
    return element;
  }
  if (type->kind != FO_TYPE_RECORD)
    return fill(slot, element);
  FO_FOR_EACH (const FoType, base, fo_type_bases(type))
    element = fill((FoSlot){base, NULL}, element);
  FO_FOR_EACH (FoDecl, field, fo_type_fields(type)) {
    if (fo_decl_is(field, FO_IS_BIT_FIELD) && !*fo_decl_name(field))
      continue;
    element = fill((FoSlot){fo_decl_type(field), field}, element);
    if (fo_decl_kind(fo_type_declaration(type->bare)) == FO_UNION_DECL)
      break;
  }
  return element;
}

FoSlot fo_list_slot(const FoNode *element) {
  FoNode *list = element->parent;
  FoTree *tree = list->tree;
  tree->slots = tree->slots ?: fo_arena_table(tree->arena, NULL, NULL);
  if (list->type->kind > FO_TYPE_VOID && !g_hash_table_contains(tree->slots, list + 1)) {
    g_hash_table_insert(tree->slots, list + 1, NULL);
    FoSlot whole = {list->type,
                    list->parent->kind == FO_INIT_LIST_EXPR ? fo_list_slot(list).decl : NULL};
    if (list->parent->kind == FO_VAR_DECL)
      whole.decl = list->parent->decl;
    (fo_type_same(list->type, list[1].type) ? fill : fill_parts)(whole, list + 1);
  }
  const FoSlot *slot = g_hash_table_lookup(tree->slots, element);
  return slot ? *slot : (FoSlot){0};
}

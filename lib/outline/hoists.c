/* Finds the host's local declarations that the new functions need at file scope. A type cannot be
 * declared twice instead, since two definitions in one unit are two types (C17 6.7.2.3p5). */
#include "outline/boundary.h"

typedef struct {
  FoOutline *outline;
  GHashTable *seen;
  GPtrArray *hoists;
} Search;

static void need_type(Search *search, CXType type);

bool fo_hoists_is_repeated(const FoNode *declaration) {
  return declaration->kind == CXCursor_FunctionDecl ||
         clang_Cursor_hasVarDeclExternalStorage(declaration->cursor) == 1 ||
         (declaration->kind == CXCursor_TypedefDecl &&
          fo_type_is_variable(fo_node_type(declaration)));
}

FoNode *fo_hoists_declaration(const FoTree *tree, CXType type) {
  return fo_tree_find(tree, clang_getTypeDeclaration(type));
}

CXType fo_hoists_writable(CXType type) {
  while (type.kind == CXType_Elaborated ||
         (type.kind == CXType_Typedef && fo_type_is_variable(type)))
    type = fo_type_desugar(type);
  return type.kind == CXType_Unexposed || type.kind == CXType_Auto ? clang_getCanonicalType(type)
                                                                   : type;
}

/* What moves with a declaration: the outermost tag around it, or else its statement. */
static FoNode *unit_of(FoNode *declaration) {
  FoNode *outermost = NULL;
  for (FoNode *node = declaration; clang_isDeclaration(node->kind) && node->parent;
       node = node->parent)
    outermost = fo_kind_is_tag(node->kind) ? node : outermost;
  return outermost ? outermost : declaration->parent;
}

static void need_declaration(Search *search, FoNode *declaration) {
  if (!declaration || fo_node_holds(search->outline->region->node, declaration))
    return;
  FoNode *unit = unit_of(declaration);
  if (!g_hash_table_add(search->seen, unit))
    return;
  g_ptr_array_add(search->hoists, unit);
  /* A tag that is declared before it is defined moves in both places. */
  if (fo_kind_is_tag(declaration->kind)) {
    need_declaration(search,
                     fo_tree_find(unit->tree, clang_getCanonicalCursor(declaration->cursor)));
    need_declaration(search,
                     fo_tree_find(unit->tree, clang_getCursorDefinition(declaration->cursor)));
  }
  FO_FOR_SUBTREE (node, unit) {
    FoNode *target = fo_node_target(node);
    if (!target || fo_node_holds(unit, target) || !target->parent)
      continue;
    bool is_object = target->kind == CXCursor_VarDecl || target->kind == CXCursor_ParmDecl;
    if (is_object && node->is_unevaluated)
      need_type(search, fo_node_type(target));
    else if (!is_object || clang_Cursor_hasVarDeclGlobalStorage(target->cursor) == 1 ||
             (target->kind == CXCursor_VarDecl && fo_node_initializer(target) &&
              fo_node_initializer(target)->is_constant))
      need_declaration(search, target);
    else
      search->outline->barrier =
          fo_reason("local-type", node,
                    "the block needs this declaration, which depends on the variable '%s'; "
                    "move the declaration out of the function",
                    fo_node_name(target));
  }
}

/* A tag at file scope that has no name gets one, if it is in the same file. */
static void check_nameable(Search *search, CXType type) {
  FoNode *region = search->outline->region->node;
  CXCursor tag = clang_getTypeDeclaration(type);
  unsigned offset;
  if (clang_Cursor_isAnonymous(tag) &&
      fo_unit_locate(region->tree->unit, clang_getCursorLocation(tag), &offset) !=
          region->tree->source)
    search->outline->barrier =
        fo_reason("local-type", region,
                  "the block uses a type from another file that has no name; give it a tag");
}

static void need_type(Search *search, CXType type) {
  type = fo_hoists_writable(type);
  FoNode *local = fo_hoists_declaration(search->outline->region->node->tree, type);
  if (local) {
    need_declaration(search, local);
  } else if (type.kind == CXType_Record || type.kind == CXType_Enum) {
    check_nameable(search, type);
  } else if (type.kind == CXType_Pointer) {
    need_type(search, clang_getPointeeType(type));
  } else if (type.kind == CXType_Atomic) {
    need_type(search, clang_Type_getValueType(type));
  } else if (type.kind != CXType_Typedef && fo_type_is_array(type)) {
    need_type(search, clang_getArrayElementType(type));
  } else if (type.kind != CXType_Typedef && fo_type_is_function(type)) {
    need_type(search, clang_getResultType(type));
    for (int i = 0; i < clang_getNumArgTypes(type); i++)
      need_type(search, clang_getArgType(type, i));
  }
}

static void need_outline(Search *search) {
  const FoOutline *outline = search->outline;
  FO_FOR_EACH (FoCapture, capture, outline->captures)
    if (capture->passing == FO_HOISTED)
      need_declaration(search, capture->variable->node);
    else
      need_type(search, capture->variable->type);
  FO_FOR_EACH (FoNode, declaration, outline->declarations)
    if (fo_hoists_is_repeated(declaration))
      need_type(search, fo_node_type(declaration));
    else
      need_declaration(search, declaration);
  if (outline->yield)
    need_type(search, fo_node_type(outline->region->node->parent));
  if (outline->calls_host || outline->exits->len > 0)
    need_type(search, clang_getCursorResultType(outline->region->host->node->cursor));
}

static int compare_nodes(const void *left, const void *right) {
  const FoNode *a = *(FoNode *const *)left;
  const FoNode *b = *(FoNode *const *)right;
  return (a > b) - (a < b);
}

GPtrArray *fo_hoists_find(const GPtrArray *outlines) {
  FoArena *arena = ((FoOutline *)outlines->pdata[0])->region->node->tree->arena;
  Search search = {NULL, fo_arena_table(arena, NULL, NULL), fo_arena_list(arena)};
  FO_FOR_EACH (FoOutline, outline, outlines) {
    search.outline = outline;
    need_outline(&search);
    if (outline->barrier.rule)
      return NULL;
  }
  g_ptr_array_sort(search.hoists, compare_nodes);
  GPtrArray *outermost = fo_arena_list(arena);
  FO_FOR_EACH (FoNode, hoist, search.hoists)
    if (outermost->len == 0 || !fo_node_holds(outermost->pdata[outermost->len - 1], hoist))
      g_ptr_array_add(outermost, hoist);
  return outermost;
}

/* Finds the host's local declarations that the new functions need at file scope. A type cannot be
 * declared twice instead, since two definitions in one unit are two types (C17 6.7.2.3p5). */
#include "outline/boundary.h"

typedef struct {
  FoBoundary *boundary;
  GHashTable *seen;
  GPtrArray *hoists;
} Search;

static void need_type(Search *search, const FoType *type);
static void need_type_of(Search *search, FoNode *declaration, const FoType *type, bool drops_bound);

bool fo_hoists_is_repeated(const FoNode *declaration) {
  return declaration->kind == FO_FUNCTION_DECL || fo_decl_is(declaration->decl, FO_SAYS_EXTERN) ||
         (declaration->kind == FO_TYPEDEF_DECL && fo_type_is_variable(declaration->type));
}

/* What moves with a declaration: the outermost tag around it, or else its statement. */
static FoNode *unit_of(FoNode *declaration) {
  FoNode *outermost = NULL;
  for (FoNode *node = declaration; fo_kind_is_declaration(node->kind) && node->parent;
       node = node->parent)
    outermost = fo_kind_is_tag(node->kind) ? node : outermost;
  return outermost ? outermost : declaration->parent;
}

static void need_declaration(Search *search, FoNode *declaration) {
  if (!declaration || fo_node_holds(search->boundary->region->node, declaration))
    return;
  FoNode *unit = unit_of(declaration);
  if (!g_hash_table_add(search->seen, unit))
    return;
  g_ptr_array_add(search->hoists, unit);
  if (fo_in_place_is_conditional(search->boundary, unit))
    fo_in_place_refuse(search->boundary, unit);
  /* A tag that is declared before it is defined moves in both places. */
  if (fo_kind_is_tag(declaration->kind)) {
    need_declaration(search, fo_tree_find(unit->tree, fo_decl_first(declaration->decl)));
    need_declaration(search, fo_tree_find(unit->tree, fo_decl_definition(declaration->decl)));
  }
  FO_FOR_SUBTREE (node, unit) {
    FoNode *target = node->target;
    if (!target || fo_node_holds(unit, target) || !target->parent)
      continue;
    bool is_object = target->kind == FO_VAR_DECL || target->kind == FO_PARAM_DECL;
    if (is_object && node->is_unevaluated)
      need_type_of(search, target, target->type, false);
    else if (!is_object || fo_decl_is(target->decl, FO_HAS_STATIC_STORAGE) ||
             (target->kind == FO_VAR_DECL && fo_node_initializer(target) &&
              fo_node_initializer(target)->is_constant))
      need_declaration(search, target);
    else
      search->boundary->barrier =
          fo_reason("local-type", node,
                    "the block needs this declaration, which depends on the variable '%s'; "
                    "move the declaration out of the function",
                    fo_node_name(target));
  }
}

static void need_type(Search *search, const FoType *type) {
  type = fo_type_writable(type);
  FoBoundary *boundary = search->boundary;
  const FoDecl *declaration = fo_type_declaration(type);
  FoNode *local = fo_tree_find(boundary->first->tree, declaration);
  boundary->has_odd_types |=
      local || fo_type_is_variable(type) || fo_decl_is(declaration, FO_IS_UNNAMED) ||
      (declaration && fo_variables_declare(boundary->host->variables, fo_decl_name(declaration)));
  if (local || type->sugar == FO_BY_TYPEDEF) {
    need_declaration(search, local);
  } else if (type->kind == FO_TYPE_RECORD || type->kind == FO_TYPE_ENUM) {
    /* A tag at file scope that has no name gets one, if it is in the same file. */
    if (fo_decl_is(declaration, FO_IS_UNNAMED) &&
        fo_decl_locate(declaration, &(unsigned){0}) != boundary->host->source)
      boundary->barrier =
          fo_reason("local-type", boundary->first,
                    "the block uses a type from another file that has no name; give it a tag");
  } else if (type->kind == FO_TYPE_POINTER || type->kind == FO_TYPE_ATOMIC ||
             fo_type_is_array(type)) {
    need_type(search, fo_type_inner(type));
  } else if (fo_type_is_function(type)) {
    need_type(search, fo_type_inner(type));
    for (unsigned i = 0; fo_type_parameter(type, i); i++)
      need_type(search, fo_type_parameter(type, i));
  }
}

/* The type of the declaration will be written outside the host. */
static void need_type_of(Search *search, FoNode *declaration, const FoType *type,
                         bool drops_bound) {
  const FoDeclarator *text = fo_in_place_declarator(search->boundary, declaration, drops_bound);
  if (!text)
    need_type(search, type);
  else
    FO_FOR_EACH (FoNode, name, text->names)
      need_declaration(search, name->target);
}

/* A typedef shows no more of its type than its name does. */
static bool must_look_inside(const FoCapture *capture) {
  const FoType *type = capture->variable->type;
  bool is_adjusted = fo_type_is_array(type) || fo_type_is_function(type);
  if (is_adjusted && type->sugar)
    return capture->passing != FO_BY_VALUE && !capture->variable->is_array;
  return (type->qualifiers & ~type->written_qualifiers & FO_RESTRICT) && !is_adjusted &&
         capture->passing != FO_BY_ADDRESS;
}

static void need_boundary(Search *search) {
  FoBoundary *boundary = search->boundary;
  bool in_place = boundary->host->config->in_place;
  FO_FOR_EACH (FoCapture, capture, boundary->captures) {
    const FoVariable *variable = capture->variable;
    if (capture->passing == FO_HOISTED)
      need_declaration(search, variable->node);
    else
      need_type_of(search, variable->node, variable->type,
                   fo_type_is_array(variable->type) &&
                       (capture->passing == FO_AS_ARRAY || !variable->is_array));
    if (in_place && must_look_inside(capture))
      fo_in_place_refuse(boundary, variable->node);
  }
  FO_FOR_EACH (FoNode, declaration, boundary->declarations)
    if (fo_hoists_is_repeated(declaration))
      need_type_of(search, declaration, declaration->type, false);
    else
      need_declaration(search, declaration);
  if (boundary->yield)
    need_type(search, boundary->first->parent->type);
  if (boundary->stores_value || boundary->returning == FO_RETURNS_RESULT)
    need_type_of(search, boundary->host->function->node, boundary->result, false);
  else if (boundary->calls_host)
    need_type(search, boundary->result);
  if (in_place && (boundary->yield || boundary->alignments->len > 0))
    fo_in_place_refuse(boundary,
                       boundary->yield ? boundary->yield : boundary->alignments->pdata[0]);
}

static int compare_nodes(const void *left, const void *right) {
  const FoNode *a = *(FoNode *const *)left;
  const FoNode *b = *(FoNode *const *)right;
  return (a > b) - (a < b);
}

GPtrArray *fo_hoists_find(const GPtrArray *boundaries) {
  FoArena *arena = ((FoBoundary *)boundaries->pdata[0])->host->arena;
  Search search = {NULL, fo_arena_table(arena, NULL, NULL), fo_arena_list(arena)};
  FO_FOR_EACH (FoBoundary, boundary, boundaries) {
    search.boundary = boundary;
    need_boundary(&search);
    if (boundary->barrier.rule)
      return NULL;
  }
  g_ptr_array_sort(search.hoists, compare_nodes);
  GPtrArray *outermost = fo_arena_list(arena);
  FO_FOR_EACH (FoNode, hoist, search.hoists)
    if (outermost->len == 0 || !fo_node_holds(outermost->pdata[outermost->len - 1], hoist))
      g_ptr_array_add(outermost, hoist);
  return outermost;
}

/* Attaches pragmas to the blocks that they open, and picks out the regions. */
#include "facts/regions.h"
#include "facts/operations.h"

typedef struct {
  FoState state;
  GPtrArray *pragmas;
} Scope;

static const Scope *scope_of(const FoCode *code, const FoNode *node) {
  return node->kind == FO_COMPOUND_STMT ? g_hash_table_lookup(code->scopes, node) : NULL;
}

FoState fo_regions_state(const FoCode *code, const FoNode *node) {
  for (; node; node = node->parent)
    if (scope_of(code, node))
      return scope_of(code, node)->state;
  return code->file_state;
}

static void find_scopes(FoCode *code) {
  FoTree *tree = code->tree;
  GPtrArray *found = fo_arena_list(tree->arena);
  FO_FOR_SUBTREE (node, tree->root) {
    if (node->kind != FO_COMPOUND_STMT)
      continue;
    unsigned brace = fo_node_name_token(node);
    fo_pragmas_block_state(tree->source, brace, code->file_state, found);
    if (found->len == 0)
      continue;
    Scope *scope = FO_NEW(tree->arena, Scope);
    *scope = (Scope){
        fo_pragmas_block_state(tree->source, brace, fo_regions_state(code, node), NULL), found};
    g_hash_table_insert(code->scopes, node, scope);
    found = fo_arena_list(tree->arena);
  }
}

GPtrArray *fo_regions_misplaced(const FoCode *code) {
  g_autoptr(GHashTable) placed = g_hash_table_new(NULL, NULL);
  FO_FOR_SUBTREE (node, code->tree->root)
    if (scope_of(code, node))
      FO_FOR_EACH (FoDirective, pragma, scope_of(code, node)->pragmas)
        g_hash_table_add(placed, pragma);
  GPtrArray *misplaced = fo_arena_list(code->tree->arena);
  FoSource *source = code->item->source;
  FO_FOR_DIRECTIVES (pragma, source, code->item->span)
    if (fo_pragma_is_floating(pragma) && !g_hash_table_contains(placed, pragma))
      g_ptr_array_add(misplaced, pragma);
  return misplaced;
}

static void inherit(const FoCode *code, const FoNode *node, GPtrArray *pragmas) {
  if (!node)
    return;
  inherit(code, node->parent, pragmas);
  if (scope_of(code, node))
    g_ptr_array_extend(pragmas, scope_of(code, node)->pragmas, NULL, NULL);
}

static FoRegion *new_region(FoFunction *host, FoNode *node, FoDirective *pragma) {
  FoArena *arena = node->tree->arena;
  const Scope *scope = scope_of(host->code, node);
  FoRegion *region = FO_NEW(arena, FoRegion);
  *region = (FoRegion){host, node, pragma, scope ? scope->pragmas : fo_arena_list(arena),
                       fo_arena_list(arena)};
  inherit(host->code, node->parent, region->inherited);
  return region;
}

FoRegion *fo_region_grow(const FoRegion *region, FoNode *statement) {
  return new_region(region->host, statement, region->pragma);
}

static FoDirective *strict_pragma(const Scope *scope) {
  if (scope && fo_state_is_strict(scope->state))
    FO_FOR_EACH (FoDirective, pragma, scope->pragmas)
      if (fo_state_is_strict(fo_pragma_apply(pragma, (FoState){0})))
        return pragma;
  return NULL;
}

/* The pragma that the body opens with. A function-try-block needs one in each of its blocks. */
static FoDirective *body_pragma(const FoCode *code, FoNode *body) {
  if (body->kind != FO_TRY_STMT)
    return strict_pragma(scope_of(code, body));
  FO_FOR_CHILDREN (part, body)
    if (!strict_pragma(scope_of(code, part == body + 1 ? part : fo_node_last_child(part))))
      return NULL;
  return strict_pragma(scope_of(code, body + 1));
}

static void add_function(FoCode *code, FoNode *node, FoNode *body) {
  FoArena *arena = code->tree->arena;
  FoFunction *function = FO_NEW(arena, FoFunction);
  *function = (FoFunction){code, node, body, .regions = fo_arena_list(arena)};
  function->name = node->kind == FO_LAMBDA_EXPR ? "operator()" : fo_node_name(node);
  function->pragma = body_pragma(code, body);
  function->is_strict = function->pragma || fo_state_is_strict(fo_regions_state(code, node));
  g_ptr_array_add(code->functions, function);
  if (function->is_strict)
    return;
  FO_FOR_SUBTREE (part, body) {
    FoDirective *pragma = strict_pragma(scope_of(code, part));
    if (pragma)
      g_ptr_array_add(function->regions, new_region(function, part, pragma));
    if (pragma || fo_kind_is_function(part->kind))
      part = fo_node_skip(part);
  }
}

static FoCode *find(const FoPragmas *pragmas, const FoItem *item, bool is_strict) {
  FoTree *tree = fo_tree_new(item->decl, item->source);
  FoCode *code = FO_NEW(tree->arena, FoCode);
  *code = (FoCode){item, tree, fo_pragmas_file_state(pragmas, item->source, item->span.begin),
                   fo_arena_list(tree->arena), fo_arena_table(tree->arena, NULL, NULL)};
  code->file_state.access |= is_strict;
  if (tree->is_too_deep)
    return code;
  find_scopes(code);
  FO_FOR_SUBTREE (node, tree->root) {
    FoNode *body = fo_kind_is_function(node->kind) ? fo_node_body(node) : NULL;
    if (body && (!fo_node_function(node) || !fo_state_is_strict(fo_regions_state(code, node))))
      add_function(code, node, body);
  }
  return code;
}

FoCode *fo_regions_find(const FoPragmas *pragmas, const FoItem *item) {
  return find(pragmas, item, false);
}

FoCode *fo_regions_assume_strict(const FoPragmas *pragmas, const FoItem *item) {
  return find(pragmas, item, true);
}

static void add_initializer(FoCode *code, FoNode *declaration) {
  FoNode *initializer = fo_node_last_child(declaration);
  if (initializer && fo_kind_is_expression(initializer->kind) && !initializer->is_constant &&
      !initializer->is_unevaluated && initializer->size > 1)
    add_function(code, declaration, initializer);
}

void fo_regions_add_initializers(FoCode *code) {
  FoNode *root = code->tree->root;
  if (code->functions->len > 0 ||
      !(fo_state_is_strict(code->file_state) || code->file_state.forbids_fusing))
    return;
  if (root->kind == FO_FIELD_DECL ||
      (root->kind == FO_VAR_DECL && !fo_initializer_may_be_constant(root)))
    add_initializer(code, root);
  FO_FOR_CHILDREN (parameter, root)
    if (parameter->kind == FO_PARAM_DECL && fo_kind_is_function(root->kind) &&
        fo_decl_default_argument(parameter->decl))
      add_initializer(code, parameter);
}

FoRegion *fo_regions_at(const FoFunction *function, const FoNode *node) {
  unsigned low = 0;
  for (unsigned high = function->regions->len; low < high;) {
    unsigned middle = (low + high) / 2;
    if (((FoRegion *)function->regions->pdata[middle])->node <= node)
      low = middle + 1;
    else
      high = middle;
  }
  FoRegion *region = low > 0 ? function->regions->pdata[low - 1] : NULL;
  return region && fo_node_holds(region->node, node) ? region : NULL;
}

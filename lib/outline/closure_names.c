/* Finds what means something else inside a lambda: names that cannot be captured, the function's
 * own name, and the symbols of static variables. */
#include "facts/operations.h"
#include "outline/closure.h"

typedef struct {
  unsigned index;
  CXCursor field;
} FieldSearch;

static enum CXVisitorResult count_field(CXCursor field, void *data) {
  FieldSearch *search = data;
  search->field = field;
  return search->index-- == 0 ? CXVisit_Break : CXVisit_Continue;
}

/* The bit-field that a structured binding names, or NULL. */
static const char *bound_bit_field(const FoNode *binding) {
  FieldSearch search = {0, clang_getNullCursor()};
  FO_FOR_CHILDREN (other, binding->parent)
    search.index += other < binding && other->kind == CXCursor_UnexposedDecl;
  CXType whole = fo_type_bare(clang_getNonReferenceType(fo_node_type(binding->parent)));
  if (whole.kind == CXType_Record)
    clang_Type_visitFields(whole, count_field, &search);
  return clang_Cursor_isBitField(search.field) &&
                 fo_type_same(clang_getCursorType(search.field), fo_node_type(binding))
             ? fo_cursor_name(binding->tree->arena, search.field)
             : NULL;
}

static FoAlias *add_alias(FoClosure *closure, FoNode *declaration, FoNode *name) {
  FoAlias *found = NULL;
  FO_FOR_EACH (FoAlias, alias, closure->aliases)
    found = alias->declaration == declaration ? alias : found;
  if (!found) {
    found = FO_NEW(name->tree->arena, FoAlias);
    *found = (FoAlias){declaration, fo_arena_list(name->tree->arena), NULL};
    g_ptr_array_add(closure->aliases, found);
  }
  g_ptr_array_add(found->names, name);
  return found;
}

/* A lambda can capture a structured binding only since C++20, and a bit-field only by copy. */
static void note_binding(FoOutline *outline, FoNode *name) {
  FoNode *binding = fo_node_target(name);
  FoUnit *unit = name->tree->unit;
  if (!binding || binding->kind != CXCursor_UnexposedDecl || binding >= outline->closure->first ||
      name->is_unevaluated || name->is_constant)
    return;
  const char *member = bound_bit_field(binding);
  if (!member && fo_unit_cxx_year(unit) >= 2020 && !unit->parser->openmp &&
      !unit->parser->request->in_place)
    return;
  add_alias(outline->closure, binding, name)->member = member;
  const FoNode *statement = binding->parent->parent;
  if (member &&
      (statement->kind != CXCursor_DeclStmt || statement->parent->kind != CXCursor_CompoundStmt))
    outline->barrier = fo_reason("capture", name,
                                 "no lambda can capture '%s', which is bound to a bit-field; use "
                                 "the member by its own name",
                                 fo_node_name(name));
}

/* The object of an anonymous union has no name ([expr.prim.lambda.capture]). */
static void note_union(FoClosure *closure, FoNode *name) {
  FoNode *definition = fo_tree_find(name->tree, clang_getTypeDeclaration(fo_node_type(name)));
  if (definition && definition < closure->first && definition->kind == CXCursor_UnionDecl &&
      !*fo_node_name(name))
    add_alias(closure, definition, name);
}

static bool is_function_name(const FoNode *node) {
  return node->kind == CXCursor_UnexposedExpr && !node->is_implicit && node->size <= 2 &&
         fo_node_starts_with(node, "__func__ __FUNCTION__ __PRETTY_FUNCTION__ __builtin_FUNCTION");
}

static bool records_caller(FoArena *arena, CXCursor parameter) {
  const char *text = strchr(fo_cursor_print(arena, parameter, true), '=');
  return text && (strstr(text, "__builtin_FUNCTION") || strstr(text, "current()"));
}

static void refuse_call(FoOutline *outline, FoNode *call) {
  outline->barrier = fo_reason("caller-name", call,
                               "a default argument of this call would name the lambda as its "
                               "caller; pass that argument explicitly");
}

static enum CXChildVisitResult find_recorder(CXCursor cursor, CXCursor parent, void *data) {
  (void)parent;
  FoNode **call = data;
  if (cursor.kind != CXCursor_ParmDecl || !records_caller((*call)->tree->arena, cursor))
    return CXChildVisit_Continue;
  *call = NULL;
  return CXChildVisit_Break;
}

/* It is not known which function a dependent call will choose, or with which defaults. */
static void check_overloads(FoOutline *outline, FoNode *name) {
  FoNode *unless_found = name;
  for (unsigned i = 0; unless_found && i < clang_getNumOverloadedDecls(name->cursor); i++)
    clang_visitChildren(clang_getOverloadedDecl(name->cursor, i), find_recorder, &unless_found);
  if (!unless_found)
    refuse_call(outline, name->parent);
}

static void check_candidates(FoHost *host, FoOutline *outline, FoNode *call) {
  const GArray *candidates = fo_summaries_candidates(host->summaries, call);
  FoNode *unless_found = call;
  for (unsigned i = 0; unless_found && candidates && i < candidates->len; i++)
    clang_visitChildren(clang_getCanonicalCursor(g_array_index(candidates, CXCursor, i)),
                        find_recorder, &unless_found);
  if (!unless_found)
    refuse_call(outline, call);
}

static void note_call(FoOutline *outline, FoNode *call) {
  FoArena *arena = call->tree->arena;
  CXCursor owner = clang_getCursorSemanticParent(clang_getCursorReferenced(call->cursor));
  FoCallSite site = {call, clang_getNullCursor()};
  if (g_str_equal(fo_node_name(call), "current") &&
      g_str_equal(fo_cursor_name(arena, owner), "source_location")) {
    g_array_append_val(outline->closure->call_sites, site);
    return;
  }
  bool follows_default = false;
  for (int i = 0; i < clang_Cursor_getNumArguments(call->cursor); i++) {
    site.parameter = fo_call_defaulted(call, i);
    if (clang_Cursor_isNull(site.parameter))
      continue;
    if (records_caller(arena, site.parameter)) {
      const char *text = fo_cursor_print(arena, site.parameter, true);
      const FoToken *last = &call->tree->source->tokens[fo_node_last_token(call)];
      bool is_plain = g_str_has_suffix(text, "= __builtin_FUNCTION()") ||
                      (g_str_has_suffix(text, "::current()") &&
                       strstr(fo_string(arena, clang_getTypeSpelling(clang_getCanonicalType(
                                                   clang_getCursorType(site.parameter)))),
                              "source_location"));
      if (follows_default || !is_plain || fo_call_is_implicit(call) ||
          !fo_token_is_one_of(last, ") }"))
        refuse_call(outline, call);
      g_array_append_val(outline->closure->call_sites, site);
    }
    follows_default = true;
  }
}

static unsigned count_words(const FoNode *function, const char *name) {
  unsigned count = 0;
  FO_FOR_TOKENS (token, function->tree->source, fo_node_span((FoNode *)function))
    count += fo_token_is(token, name);
  return count;
}

/* A static variable of an inline function is one object for the whole program, and its symbol
 * names the function around it. It can move if nothing else in the host has its name. */
static bool should_move(const FoHost *host, FoNode *statement) {
  FoNode *variable = statement + 1;
  FoNode *function = host->function->node;
  if (variable->kind != CXCursor_VarDecl || fo_node_next(variable) ||
      clang_Cursor_getStorageClass(variable->cursor) != CX_SC_Static ||
      function->tree->source == function->tree->unit->main ||
      statement->parent->kind != CXCursor_CompoundStmt || fo_node_obstacle(statement) ||
      !fo_type_is_scalar(fo_node_type(variable)))
    return false;
  const FoNode *value = fo_node_initializer(variable);
  if (variable->size != 1 + (value ? value->size : 0) ||
      (value && !fo_operation_literal(value, &(double){0})))
    return false;
  unsigned uses = 1;
  FO_FOR_SUBTREE (node, statement->parent)
    uses += fo_node_target(node) == variable;
  return uses == count_words(function, fo_node_name(variable));
}

void fo_closure_find_names(FoHost *host, FoOutline *outline) {
  FoClosure *closure = outline->closure;
  FO_FOR_CLOSURE(node, closure) {
    if (node->kind == CXCursor_DeclRefExpr) {
      note_binding(outline, node);
      note_union(closure, node);
    }
    bool is_name = is_function_name(node);
    bool matters = is_name || node->kind == CXCursor_CallExpr || node->kind == CXCursor_DeclStmt ||
                   node->kind == CXCursor_OverloadedDeclRef;
    if (!matters || fo_node_function(node) != host->function->node)
      closure->has_inner_names |= is_name;
    else if (is_name)
      g_ptr_array_add(outline->function_names, node);
    else if (fo_call_is_dependent(node))
      check_candidates(host, outline, node);
    else if (node->kind == CXCursor_CallExpr)
      note_call(outline, node);
    else if (node->kind == CXCursor_OverloadedDeclRef)
      check_overloads(outline, node);
    else if (should_move(host, node))
      g_ptr_array_add(closure->statics, node);
    for (unsigned i = 0; i < closure->deferred->len; i++)
      node = node == closure->deferred->pdata[i] ? fo_node_skip(node) : node;
  }
}

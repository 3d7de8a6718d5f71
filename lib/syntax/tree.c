/* Copies libclang's cursors into a tree that can be walked in any direction, leaving out the
 * repeats that libclang visits and marking what it does not tell. */
#include "syntax/tree.h"

typedef struct {
  GArray *nodes;
  unsigned parent, previous, depth; /* `previous` is 0 before the first child. */
  bool is_cxx, is_too_deep;
} Builder;

static CXSourceLocation start_of(CXCursor cursor) {
  return clang_getRangeStart(clang_getCursorExtent(cursor));
}

static bool starts_with(CXCursor cursor, const char *words) {
  CXTranslationUnit tu = clang_Cursor_getTranslationUnit(cursor);
  CXSourceLocation start = start_of(cursor);
  CXToken *tokens = NULL;
  unsigned count = 0;
  clang_tokenize(tu, clang_getRange(start, start), &tokens, &count);
  bool found = false;
  if (count > 0) {
    CXString spelling = clang_getTokenSpelling(tu, tokens[0]);
    found = fo_is_one_of(clang_getCString(spelling), words);
    clang_disposeString(spelling);
  }
  clang_disposeTokens(tu, tokens, count);
  return found;
}

/* The parts of a coroutine come with the calls that they are compiled into. */
static bool is_lowered(const Builder *builder, CXCursor cursor, CXCursor parent) {
  if (parent.kind != CXCursor_UnexposedStmt)
    return parent.kind == CXCursor_UnexposedExpr && builder->previous &&
           starts_with(parent, "co_await co_yield");
  if (builder->previous)
    return starts_with(parent, "co_return { try");
  return clang_isExpression(cursor.kind) && starts_with(cursor, "co_return");
}

/* A tag's definition comes again under each declarator, and `a` thrice in `a ?: b`. */
static bool is_repeat(const Builder *builder, CXCursor cursor, CXCursor parent) {
  if (fo_kind_is_tag(cursor.kind))
    return builder->depth > 1 &&
           (parent.kind == CXCursor_VarDecl || parent.kind == CXCursor_TypedefDecl ||
            parent.kind == CXCursor_FieldDecl);
  if (parent.kind != CXCursor_UnexposedExpr || !builder->previous)
    return false;
  CXCursor previous = g_array_index(builder->nodes, FoNode, builder->previous).cursor;
  return clang_equalLocations(start_of(previous), start_of(cursor));
}

static enum CXChildVisitResult add_node(CXCursor cursor, CXCursor parent, void *data) {
  Builder *builder = data;
  if (is_repeat(builder, cursor, parent) || is_lowered(builder, cursor, parent))
    return CXChildVisit_Continue;
  if (builder->depth > FO_MAX_DEPTH) {
    builder->is_too_deep = true;
    return CXChildVisit_Break;
  }
  unsigned index = builder->nodes->len;
  /* Until the array stops moving, `first` holds the parent's index. */
  FoNode node = {.cursor = cursor, .kind = cursor.kind, .first = builder->parent};
  g_array_append_val(builder->nodes, node);
  Builder inner = {builder->nodes, index, 0, builder->depth + 1, builder->is_cxx, false};
  bool is_leaf = cursor.kind == CXCursor_IntegerLiteral ||
                 cursor.kind == CXCursor_FloatingLiteral ||
                 (cursor.kind == CXCursor_DeclRefExpr && !builder->is_cxx);
  if (!is_leaf)
    clang_visitChildren(cursor, add_node, &inner);
  g_array_index(builder->nodes, FoNode, index).size = builder->nodes->len - index;
  builder->previous = index;
  builder->is_too_deep = inner.is_too_deep;
  return inner.is_too_deep ? CXChildVisit_Break : CXChildVisit_Continue;
}

static bool is_implicit(const FoNode *node) {
  const FoNode *child = node + 1;
  if (node->kind != CXCursor_UnexposedExpr || node->size != child->size + 1 ||
      !clang_isExpression(child->kind))
    return false;
  /* These are unexposed too: __func__ around its string, and a vector's `.xy`. */
  if (child->kind == CXCursor_StringLiteral)
    return !fo_type_is_array(fo_node_type(node)) ||
           !fo_node_starts_with(node, "__func__ __FUNCTION__ __PRETTY_FUNCTION__");
  if (clang_getCanonicalType(fo_node_type(child)).kind == CXType_ExtVector)
    return clang_equalRanges(clang_getCursorExtent(node->cursor),
                             clang_getCursorExtent(child->cursor));
  return clang_equalLocations(clang_getCursorLocation(node->cursor),
                              clang_getCursorLocation(child->cursor));
}

static bool is_constexpr(const FoNode *variable) {
  return clang_isConstQualifiedType(clang_getCanonicalType(fo_node_type(variable))) &&
         strstr(fo_cursor_print(variable->tree->arena, variable->cursor, false), "constexpr ");
}

/* An expression in a type is a bound, or the operand of typeof. */
static void mark_type_operand(FoNode *node, CXType type) {
  if (fo_type_is_variable(type))
    return;
  node->is_constant = true;
  node->is_unevaluated |=
      node->kind == CXCursor_ParenExpr && !fo_node_integer(node, &(long long){0});
}

/* Expressions of C++ that are not what their place would mean in C. False for the others. */
static bool mark_cxx_context(FoNode *node, bool is_last) {
  const FoNode *parent = node->parent;
  switch (parent->kind) {
  case CXCursor_ParmDecl: /* A default argument or initializer. */
  case CXCursor_FieldDecl:
    return is_last && (node->kind == CXCursor_InitListExpr ||
                       (!fo_type_is_array(fo_node_type(parent)) &&
                        strpbrk(fo_cursor_print(node->tree->arena, parent->cursor, true), "={")));
  case CXCursor_VarDecl: /* The variable of a range-based for is set by code that has no text. */
    node->is_unevaluated |= parent->parent && parent->parent->kind == CXCursor_CXXForRangeStmt;
    return false;
  case CXCursor_CXXStaticCastExpr:
  case CXCursor_CXXFunctionalCastExpr:
    node->is_unevaluated |= !is_last;
    return true;
  case CXCursor_MemberRefExpr: /* A template argument. */
    node->is_constant |= node != parent + 1;
    return true;
  default: /* In a heading, all but a constructor's initializers are in types or conditions. */
    node->is_unevaluated |= fo_kind_is_function(parent->kind) &&
                            parent->kind != CXCursor_LambdaExpr &&
                            parent->kind != CXCursor_Constructor &&
                            clang_getTemplateCursorKind(parent->cursor) != CXCursor_Constructor;
    return false;
  }
}

static void mark_context(FoNode *node) {
  const FoNode *parent = node->parent;
  bool is_last = fo_node_end(node) == fo_node_end(parent);
  if (parent->kind != CXCursor_LambdaExpr) {
    node->is_unevaluated = parent->is_unevaluated;
    node->is_constant = parent->is_constant;
  }
  if (!clang_isExpression(node->kind) ||
      (node->tree->unit->is_cxx && mark_cxx_context(node, is_last)))
    return;
  switch (parent->kind) {
  case CXCursor_UnaryExpr:
    node->is_unevaluated |= parent->tree->unit->is_cxx || fo_node_integer(parent, &(long long){0});
    break;
  case CXCursor_GenericSelectionExpr:
    node->is_unevaluated |= node == parent + 1;
    break;
  case CXCursor_RequiresExpr:
    node->is_unevaluated = true;
    break;
  case CXCursor_VarDecl:
    if (node != fo_node_initializer(parent))
      mark_type_operand(node, fo_node_type(parent));
    else if (clang_Cursor_hasVarDeclGlobalStorage(parent->cursor) == 1)
      node->is_constant |= !parent->tree->unit->is_cxx || is_constexpr(parent);
    else
      node->is_constant |= is_constexpr(parent);
    break;
  case CXCursor_CStyleCastExpr:
  case CXCursor_CompoundLiteralExpr:
    if (!is_last)
      mark_type_operand(node, fo_node_type(parent));
    break;
  case CXCursor_TypedefDecl:
  case CXCursor_TypeAliasDecl:
  case CXCursor_ParmDecl:
  case CXCursor_FieldDecl:
    mark_type_operand(node, fo_node_type(parent));
    break;
  case CXCursor_CaseStmt:
    node->is_constant |= !is_last;
    break;
  case CXCursor_EnumConstantDecl:
  case CXCursor_StaticAssert:
  case CXCursor_DeclRefExpr: /* A template argument. */
    node->is_constant = true;
    break;
  default:
    break;
  }
}

static void finish_node(FoTree *tree, FoNode *node) {
  if (node->kind == CXCursor_BinaryOperator || node->kind == CXCursor_CompoundAssignOperator)
    node->op = clang_getCursorBinaryOperatorKind(node->cursor);
  else if (node->kind == CXCursor_UnaryOperator)
    node->op = clang_getCursorUnaryOperatorKind(node->cursor);
  else if (node->kind == CXCursor_LabelStmt)
    g_hash_table_insert(tree->labels, (void *)node->cursor.data[1], node);
  else if (clang_isDeclaration(node->kind) && !fo_tree_find(tree, node->cursor))
    g_hash_table_insert(tree->declarations, &node->cursor, node);
  node->is_implicit = node->size > 1 && is_implicit(node);
  if (node->parent)
    mark_context(node);
}

static bool has_asm_goto(const FoTree *tree) {
  FO_FOR_SUBTREE (node, tree->root)
    if (node->kind == CXCursor_GCCAsmStmt)
      return strstr(fo_cursor_print(tree->arena, tree->root->cursor, true), " goto (") != NULL;
  return false;
}

FoTree *fo_tree_new(FoUnit *unit, CXCursor declaration, FoSource *source) {
  FoArena *arena = fo_arena_new();
  FoTree *tree = FO_NEW(arena, FoTree);
  Builder builder = {.nodes = fo_arena_array(arena, sizeof(FoNode)), .is_cxx = unit->is_cxx};
  add_node(declaration, clang_getNullCursor(), &builder);
  *tree = (FoTree){.unit = unit,
                   .arena = arena,
                   .source = source,
                   .root = (FoNode *)builder.nodes->data,
                   .is_too_deep = builder.is_too_deep,
                   .labels = fo_arena_table(arena, NULL, NULL),
                   .declarations = fo_arena_table(arena, fo_cursor_hash, fo_cursor_equal)};
  FO_FOR_SUBTREE (node, tree->root) {
    node->tree = tree;
    node->parent = node == tree->root ? NULL : tree->root + node->first;
  }
  if (!tree->is_too_deep)
    FO_FOR_SUBTREE (node, tree->root)
      finish_node(tree, node);
  FO_FOR_SUBTREE (node, tree->root)
    if (node->kind == CXCursor_DeclRefExpr || clang_isReference(node->kind))
      node->target = fo_tree_find(tree, clang_getCursorReferenced(node->cursor));
  tree->has_asm_goto = has_asm_goto(tree);
  if (source)
    fo_source_scan(source);
  return tree;
}

void fo_tree_free(FoTree *tree) {
  fo_arena_free(tree->arena);
}

FoNode *fo_tree_find(const FoTree *tree, CXCursor declaration) {
  return g_hash_table_lookup(tree->declarations, &declaration);
}

FoNode *fo_node_child(const FoNode *node, unsigned index) {
  FO_FOR_CHILDREN (child, (FoNode *)node)
    if (index-- == 0)
      return child;
  return NULL;
}

FoNode *fo_node_last_child(const FoNode *node) {
  FO_FOR_CHILDREN (child, (FoNode *)node)
    if (fo_node_end(child) == fo_node_end(node))
      return child;
  return NULL;
}

FoNode *fo_node_next(const FoNode *node) {
  return node->parent && fo_node_end(node) < fo_node_end(node->parent) ? fo_node_end(node) : NULL;
}

FoNode *fo_node_strip(const FoNode *node) {
  while (node->is_implicit || (node->kind == CXCursor_ParenExpr && node->size > 1) ||
         fo_node_is_unary(node, CXUnaryOperator_Extension))
    node++;
  return (FoNode *)node;
}

FoNode *fo_node_function(const FoNode *node) {
  FoNode *function = node->parent;
  while (function && !fo_kind_is_function(function->kind))
    function = function->parent;
  return function;
}

FoNode *fo_node_body(const FoNode *function) {
  FoNode *body = fo_node_last_child(function);
  /* A coroutine's body has an unexposed statement around it. */
  if (body && body->kind == CXCursor_UnexposedStmt && body->size > 1)
    body++;
  return body && clang_isStatement(body->kind) ? body : NULL;
}

FoNode *fo_node_initializer(const FoNode *variable) {
  if (clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(variable->cursor)))
    return NULL;
  FoNode *last = fo_node_last_child(variable);
  return last && clang_isExpression(last->kind) ? last : NULL;
}

bool fo_node_integer(const FoNode *node, long long *value) {
  CXEvalResult result = clang_isExpression(node->kind) ? clang_Cursor_Evaluate(node->cursor) : NULL;
  if (!result)
    return false;
  bool is_integer = clang_EvalResult_getKind(result) == CXEval_Int;
  if (is_integer)
    *value = clang_EvalResult_getAsLongLong(result);
  clang_EvalResult_dispose(result);
  return is_integer;
}

bool fo_node_starts_with(const FoNode *node, const char *words) {
  return starts_with(node->cursor, words);
}

/* libclang leaves out the clauses that are empty, so the semicolons tell which are there. */
static FoLoop for_loop(const FoNode *node) {
  FoLoop loop = {.body = fo_node_last_child(node), .is_certain = true};
  FoNode *third = fo_node_child(node, 2);
  if (third && fo_node_next(third) == loop.body && fo_node_child(node, 1)->kind != CXCursor_VarDecl)
    return (FoLoop){(FoNode *)node + 1, fo_node_child(node, 1), third, loop.body, true};
  FoSource *source = node->tree->source;
  FO_FOR_CHILDREN (clause, (FoNode *)node) {
    if (clause == loop.body)
      break;
    if (!source || clause->kind == CXCursor_VarDecl || fo_node_obstacle(clause) ||
        source->tokens[fo_node_name_token(node)].call)
      return (FoLoop){.body = loop.body};
    if (fo_token_is(
            &source->tokens[fo_source_live_token(source, fo_node_first_token(clause) - 1, -1)],
            "("))
      loop.init = clause;
    else if (fo_token_is(
                 &source->tokens[fo_source_live_token(source, fo_node_last_token(clause) + 1, 1)],
                 ";"))
      loop.condition = clause;
    else
      loop.step = clause;
  }
  return loop;
}

bool fo_node_repeats(const FoNode *node) {
  long long condition = 1;
  if (node->kind == CXCursor_DoStmt)
    fo_node_integer(fo_node_last_child(node), &condition);
  return fo_node_is_loop(node) && condition != 0;
}

FoLoop fo_node_loop(const FoNode *loop) {
  FoNode *first = (FoNode *)loop + 1;
  FoNode *last = fo_node_last_child(loop);
  if (loop->kind == CXCursor_ForStmt)
    return for_loop(loop);
  if (loop->kind == CXCursor_DoStmt)
    return (FoLoop){.condition = last, .body = first, .is_certain = true};
  if (loop->kind == CXCursor_WhileStmt && fo_node_end(first) == last)
    return (FoLoop){.condition = first, .body = last, .is_certain = true};
  return (FoLoop){.body = last};
}

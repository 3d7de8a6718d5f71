/* Builds the typed tree from libclang's cursors. It leaves out the repeats that libclang visits,
 * and works out what libclang does not tell: which nodes are implicit, unevaluated or constant,
 * their value category, and their side effects. */
#include "syntax/libclang.h"

/* The cursors in preorder, and the size of each one's subtree. */
typedef struct {
  GArray *cursors, *sizes;
  unsigned previous, depth; /* `previous` is 0 before the first child. */
  bool is_cxx, is_too_deep;
  unsigned lambda; /* If the parent is one, the index of its first child. */
} Walk;

static CXSourceLocation start_of(CXCursor cursor) {
  return clang_getRangeStart(clang_getCursorExtent(cursor));
}

/* The parts of a coroutine come with the calls that they are compiled into. */
static bool is_lowered(const Walk *walk, CXCursor cursor, CXCursor parent) {
  if (parent.kind != CXCursor_UnexposedStmt)
    return parent.kind == CXCursor_UnexposedExpr && walk->previous &&
           fo_cursor_starts_with(parent, "co_await co_yield");
  if (walk->previous)
    return fo_cursor_starts_with(parent, "co_return { try");
  return clang_isExpression(cursor.kind) && fo_cursor_starts_with(cursor, "co_return");
}

/* Of `[y = a / b]`, libclang visits the operands and not the division. So the initializer is added
 * after the name. This gives it, or a null cursor. */
static CXCursor capture_initializer(CXCursor name) {
  CXCursor variable = clang_getCursorReferenced(name);
  bool is_declared =
      clang_equalLocations(clang_getCursorLocation(name), clang_getCursorLocation(variable));
  return is_declared ? clang_Cursor_getVarDeclInitializer(variable) : clang_getNullCursor();
}

static bool is_in_capture(const Walk *walk, CXCursor cursor) {
  for (unsigned i = walk->lambda; i < walk->cursors->len; i++) {
    CXCursor earlier = g_array_index(walk->cursors, CXCursor, i);
    if (clang_isExpression(earlier.kind) && earlier.data[1] == cursor.data[1])
      return true;
  }
  return false;
}

/* A tag's definition comes again under each declarator, and `a` thrice in `a ?: b`. */
static bool is_repeat(const Walk *walk, CXCursor cursor, CXCursor parent) {
  if (fo_kind_is_tag(fo_cursor_kind(cursor)))
    return walk->depth > 1 &&
           (parent.kind == CXCursor_VarDecl || parent.kind == CXCursor_TypedefDecl ||
            parent.kind == CXCursor_FieldDecl);
  if (walk->lambda && is_in_capture(walk, cursor))
    return true;
  if (parent.kind != CXCursor_UnexposedExpr || !walk->previous)
    return false;
  return clang_equalLocations(start_of(g_array_index(walk->cursors, CXCursor, walk->previous)),
                              start_of(cursor));
}

static enum CXChildVisitResult add_cursor(CXCursor cursor, CXCursor parent, void *data) {
  Walk *walk = data;
  if (is_repeat(walk, cursor, parent) || is_lowered(walk, cursor, parent))
    return CXChildVisit_Continue;
  if (walk->depth > FO_MAX_DEPTH) {
    walk->is_too_deep = true;
    return CXChildVisit_Break;
  }
  unsigned index = walk->cursors->len;
  g_array_append_val(walk->cursors, cursor);
  g_array_append_val(walk->sizes, index);
  Walk inner = {walk->cursors,
                walk->sizes,
                0,
                walk->depth + 1,
                walk->is_cxx,
                false,
                cursor.kind == CXCursor_LambdaExpr ? index + 1 : 0};
  bool is_leaf = cursor.kind == CXCursor_IntegerLiteral ||
                 cursor.kind == CXCursor_FloatingLiteral ||
                 (cursor.kind == CXCursor_DeclRefExpr && !walk->is_cxx);
  if (!is_leaf)
    clang_visitChildren(cursor, add_cursor, &inner);
  g_array_index(walk->sizes, unsigned, index) = walk->cursors->len - index;
  walk->previous = index;
  walk->is_too_deep = inner.is_too_deep;
  if (cursor.kind == CXCursor_VariableRef && !clang_Cursor_isNull(capture_initializer(cursor)))
    return add_cursor(capture_initializer(cursor), parent, walk);
  return inner.is_too_deep ? CXChildVisit_Break : CXChildVisit_Continue;
}

static bool is_implicit(const FoNode *node) {
  const FoNode *child = node + 1;
  if (node->size == 1 || node->size != child->size + 1 || !fo_kind_is_expression(child->kind))
    return false;
  /* These are unexposed too: __func__ around its string, and a vector's `.xy`. */
  if (child->kind == FO_STRING_LITERAL)
    return !fo_type_is_array(node->type) ||
           !fo_node_starts_with(node, "__func__ __FUNCTION__ __PRETTY_FUNCTION__");
  if (child->type->kind == FO_TYPE_EXT_VECTOR)
    return clang_equalRanges(clang_getCursorExtent(fo_node_cursor(node)),
                             clang_getCursorExtent(fo_node_cursor(child)));
  return clang_equalLocations(clang_getCursorLocation(fo_node_cursor(node)),
                              clang_getCursorLocation(fo_node_cursor(child)));
}

/* libclang shows `co_yield x` as a call of the promise, in a node that looks implicit. */
static bool is_yield(const FoNode *node) {
  const FoNode *call = node + (node->size > 1);
  while (fo_node_is_implicit(call))
    call++;
  const char *name = call->kind == FO_CALL_EXPR ? fo_decl_name(call->decl) : "";
  return fo_is_one_of(name, "yield_value await_transform") &&
         fo_node_starts_with(node, "co_await co_yield");
}

/* Tells apart the nodes that libclang gives one kind. */
static FoKind exposed_kind(const FoNode *node) {
  if (node->kind == FO_WRAPPER_STMT && fo_node_starts_with(node, "co_return"))
    return FO_CO_RETURN_STMT;
  if (node->kind != FO_UNEXPOSED_EXPR)
    return node->kind;
  if (is_implicit(node) && !is_yield(node))
    return FO_IMPLICIT_EXPR;
  const char *word = fo_node_first_word(node);
  if (node->size <= 2 &&
      fo_is_one_of(word, "__func__ __FUNCTION__ __PRETTY_FUNCTION__ __builtin_FUNCTION"))
    return FO_FUNCTION_NAME_EXPR;
  if (fo_type_is_vector(node->type) && g_str_equal(word, "__builtin_convertvector"))
    return FO_CONVERT_VECTOR_EXPR;
  return fo_is_one_of(word, "co_await co_yield") ? FO_AWAIT_EXPR : FO_UNEXPOSED_EXPR;
}

static FoDecl *declaration_of(const FoNode *node) {
  FoUnit *unit = node->tree->unit;
  if (fo_kind_is_declaration(node->kind))
    return fo_decl_of(unit, fo_node_cursor(node));
  if (node->kind == FO_LAMBDA_EXPR)
    return fo_type_call_operator(node->type);
  if (node->kind != FO_NAME_EXPR && node->kind != FO_MEMBER_EXPR && node->kind != FO_CALL_EXPR &&
      !fo_kind_is_reference(node->kind))
    return NULL;
  FoDecl *named = fo_decl_of(unit, clang_getCursorReferenced(fo_node_cursor(node)));
  if (node->kind != FO_CALL_EXPR)
    return named;
  /* libclang would give the pointer for `p(x)`, and `f` for the outer call of `f(x)(y)`. */
  bool calls_result = node->size > 1 && fo_node_strip(node + 1)->kind == FO_CALL_EXPR &&
                      fo_type_is_function(fo_type_inner(node[1].type)) &&
                      fo_node_strip(node + 1)->decl == named;
  return fo_kind_is_function(fo_decl_kind(named)) && !calls_result ? named : NULL;
}

static FoCategory call_category(const FoNode *call) {
  const FoType *function = call->decl ? fo_decl_type(call->decl) : call[call->size > 1].type;
  if (function->kind == FO_TYPE_POINTER)
    function = fo_type_inner(function);
  if (!fo_type_is_function(function))
    return FO_UNKNOWN_CATEGORY;
  return fo_type_is_reference(fo_type_inner(function)) ? FO_GLVALUE : FO_PRVALUE;
}

static FoCategory operator_category(const FoNode *node) {
  bool is_cxx = node->tree->unit->is_cxx;
  if (node->op & (FO_OP_DEREF | FO_OP_MEMBER_POINTER))
    return FO_GLVALUE;
  if ((node->op & (FO_OP_EXTENSION | FO_OP_COMPLEX_PART)) || (is_cxx && node->op == FO_OP_COMMA))
    return fo_node_last_child(node)->category;
  return is_cxx && fo_node_is_write(node) && !(node->op & FO_OP_POST_STEP) ? FO_GLVALUE
                                                                           : FO_PRVALUE;
}

/* C17 6.5 and C++20 [basic.lval]. libclang shows no reference in the type of a cast, and the same
 * node for reading a class or a const scalar as for binding a reference to it. */
static FoCategory category_of(const FoNode *node) {
  bool is_cxx = node->tree->unit->is_cxx;
  if (!fo_kind_is_expression(node->kind))
    return FO_PRVALUE;
  if (is_cxx && fo_type_is_dependent(node->type) && node->kind != FO_NAME_EXPR)
    return FO_UNKNOWN_CATEGORY;
  switch (node->kind) {
  case FO_NAME_EXPR:
  case FO_MEMBER_EXPR:
    if (!node->decl || node->decl->kind == FO_VALUE_TEMPLATE_PARAM_DECL)
      return FO_UNKNOWN_CATEGORY;
    if (!is_cxx && node->kind == FO_MEMBER_EXPR && node[1].type->kind == FO_TYPE_RECORD)
      return node[1].category;
    return node->decl->kind == FO_ENUM_CONSTANT_DECL ? FO_PRVALUE : FO_GLVALUE;
  case FO_SUBSCRIPT_EXPR:
    return fo_type_is_vector(node[1].type) ? node[1].category : FO_GLVALUE;
  case FO_STRING_LITERAL:
  case FO_TYPEID_EXPR:
    return FO_GLVALUE;
  case FO_COMPOUND_LITERAL:
    return is_cxx ? FO_PRVALUE : FO_GLVALUE;
  case FO_CALL_EXPR:
    return is_cxx ? call_category(node) : FO_PRVALUE;
  case FO_PAREN_EXPR:
    return node->size > 1 ? node[1].category : FO_UNKNOWN_CATEGORY;
  case FO_CONDITIONAL_OPERATOR:
    return MAX(fo_node_child(node, 1)->category, fo_node_last_child(node)->category);
  case FO_UNARY_OPERATOR:
  case FO_BINARY_OPERATOR:
  case FO_COMPOUND_ASSIGNMENT:
    return operator_category(node);
  case FO_IMPLICIT_EXPR:
    return is_cxx && (node->type->kind == FO_TYPE_RECORD || node->type->qualifiers)
               ? FO_UNKNOWN_CATEGORY
               : FO_PRVALUE;
  case FO_C_CAST_EXPR:
  case FO_STATIC_CAST_EXPR:
  case FO_FUNCTIONAL_CAST_EXPR:
    return is_cxx && node->size > 1 && fo_node_last_child(node)->category ? FO_UNKNOWN_CATEGORY
                                                                          : FO_PRVALUE;
  case FO_DYNAMIC_CAST_EXPR:
  case FO_FUNCTION_NAME_EXPR:
  case FO_GENERIC_EXPR:
  case FO_AWAIT_EXPR:
  case FO_PACK_EXPANSION_EXPR:
  case FO_UNEXPOSED_EXPR:
  case FO_OTHER_EXPR:
    return FO_UNKNOWN_CATEGORY;
  default:
    return FO_PRVALUE;
  }
}

/* A compound literal is a new object each time that it is written. */
static bool has_own_side_effect(const FoNode *node) {
  switch (node->kind) {
  case FO_CALL_EXPR:
  case FO_STATEMENT_EXPR:
  case FO_COMPOUND_LITERAL:
  case FO_NEW_EXPR:
  case FO_DELETE_EXPR:
  case FO_THROW_EXPR:
  case FO_AWAIT_EXPR:
  case FO_UNEXPOSED_EXPR:
    return true;
  case FO_IMPLICIT_EXPR:
    return fo_type_is_volatile(node[1].type) || node[1].type->kind == FO_TYPE_ATOMIC;
  default:
    return fo_node_is_write(node);
  }
}

/* What follows from the node's children, which have been described. */
static void describe(FoNode *node) {
  CXCursor cursor = fo_node_cursor(node);
  node->type = fo_type_of(node->tree->unit, clang_getCursorType(cursor));
  node->kind = fo_cursor_kind(cursor);
  node->kind = exposed_kind(node);
  node->op = fo_cursor_operator(cursor);
  node->decl = declaration_of(node);
  node->category = category_of(node);
  node->has_side_effects = has_own_side_effect(node);
  FO_FOR_CHILDREN (child, node) {
    child->parent = node;
    node->has_side_effects |= child->has_side_effects;
  }
  if (fo_kind_is_declaration(node->kind))
    g_hash_table_insert(node->tree->declarations, node->decl, node);
  else if (node->kind == FO_LABEL_STMT) /* The cursor's second word is Clang's statement. */
    g_hash_table_insert(node->tree->declarations, (void *)cursor.data[1], node);
}

/* An expression in a type is a bound, or the operand of typeof. */
static void mark_type_operand(FoNode *node, const FoType *type) {
  if (fo_type_is_variable(type))
    return;
  node->is_constant = true;
  node->is_unevaluated |= node->kind == FO_PAREN_EXPR && !fo_node_integer(node, &(long long){0});
}

/* Expressions of C++ that are not what their place would mean in C. False for the others. */
static bool mark_cxx_context(FoNode *node, bool is_last) {
  const FoNode *parent = node->parent;
  switch (parent->kind) {
  case FO_PARAM_DECL: /* A default argument or initializer. */
  case FO_FIELD_DECL:
    return is_last &&
           (node->kind == FO_INIT_LIST_EXPR ||
            (!fo_type_is_array(parent->type) &&
             strpbrk(fo_cursor_print(node->tree->arena, fo_node_cursor(parent), true), "={")));
  case FO_VAR_DECL: /* The variable of a range-based for is set by code that has no text. */
    node->is_unevaluated |= parent->parent && parent->parent->kind == FO_RANGE_FOR_STMT;
    return false;
  case FO_STATIC_CAST_EXPR:
  case FO_FUNCTIONAL_CAST_EXPR:
    node->is_unevaluated |= !is_last;
    return true;
  case FO_MEMBER_EXPR: /* A template argument. */
    node->is_constant |= node != parent + 1;
    return true;
  default: /* In a heading, all but a constructor's initializers are in types or conditions. */
    node->is_unevaluated |=
        fo_kind_is_function(parent->kind) && parent->kind != FO_LAMBDA_EXPR &&
        parent->kind != FO_CONSTRUCTOR_DECL &&
        clang_getTemplateCursorKind(fo_node_cursor(parent)) != CXCursor_Constructor;
    return false;
  }
}

static void mark_context(FoNode *node) {
  const FoNode *parent = node->parent;
  bool is_cxx = node->tree->unit->is_cxx;
  bool is_last = fo_node_end(node) == fo_node_end(parent);
  if (parent->kind != FO_LAMBDA_EXPR) {
    node->is_unevaluated = parent->is_unevaluated;
    node->is_constant = parent->is_constant;
  }
  if (!fo_kind_is_expression(node->kind) || (is_cxx && mark_cxx_context(node, is_last)))
    return;
  switch (parent->kind) {
  case FO_SIZEOF_EXPR:
    node->is_unevaluated |= is_cxx || fo_node_integer(parent, &(long long){0});
    break;
  case FO_GENERIC_EXPR:
    node->is_unevaluated |= node == parent + 1;
    break;
  case FO_REQUIRES_EXPR:
    node->is_unevaluated = true;
    break;
  case FO_VAR_DECL:
    if (node != fo_node_initializer(parent))
      mark_type_operand(node, parent->type);
    else
      node->is_constant |= (!is_cxx && fo_decl_is(parent->decl, FO_HAS_STATIC_STORAGE)) ||
                           fo_decl_is(parent->decl, FO_IS_CONSTEXPR);
    break;
  case FO_C_CAST_EXPR:
  case FO_COMPOUND_LITERAL:
    if (!is_last)
      mark_type_operand(node, parent->type);
    break;
  case FO_TYPEDEF_DECL:
  case FO_TYPE_ALIAS_DECL:
  case FO_PARAM_DECL:
  case FO_FIELD_DECL:
    mark_type_operand(node, parent->type);
    break;
  case FO_CASE_STMT:
    node->is_constant |= !is_last;
    break;
  case FO_ENUM_CONSTANT_DECL:
  case FO_STATIC_ASSERT_DECL:
  case FO_NAME_EXPR: /* A template argument. */
    node->is_constant = true;
    break;
  default:
    break;
  }
}

static FoNode *find_target(const FoNode *node) {
  if (node->kind == FO_GOTO_STMT || node->kind == FO_LABEL_REF)
    return g_hash_table_lookup(node->tree->declarations,
                               clang_getCursorReferenced(fo_node_cursor(node)).data[1]);
  return node->kind == FO_NAME_EXPR || fo_kind_is_reference(node->kind)
             ? fo_tree_find(node->tree, node->decl)
             : NULL;
}

FoTree *fo_tree_new(const FoDecl *declaration, FoSource *source) {
  FoUnit *unit = declaration->unit;
  FoArena *arena = fo_arena_new();
  g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(unsigned));
  Walk walk = {fo_arena_array(arena, sizeof(CXCursor)), sizes, .is_cxx = unit->is_cxx};
  add_cursor(fo_decl_cursor(declaration), clang_getNullCursor(), &walk);
  walk.is_too_deep |= fo_decl_parse_error(declaration) != NULL;
  unsigned size = walk.is_too_deep ? 1 : sizes->len;
  FoTree *tree = FO_NEW(arena, FoTree);
  *tree = (FoTree){.unit = unit,
                   .config = unit->config,
                   .arena = arena,
                   .source = source,
                   .root = fo_arena_alloc(arena, size * sizeof(FoNode)),
                   .is_too_deep = walk.is_too_deep,
                   .cursors = walk.cursors->data,
                   .declarations = fo_arena_table(arena, NULL, NULL)};
  for (unsigned i = size; i-- > 0;) {
    tree->root[i] = (FoNode){.tree = tree, .size = MIN(size, g_array_index(sizes, unsigned, i))};
    describe(&tree->root[i]);
  }
  for (FoNode *node = tree->root + 1; node < fo_node_end(tree->root); node++) {
    mark_context(node);
    node->target = find_target(node);
  }
  tree->has_asm_goto = strstr(fo_tree_asm_text(tree), " goto (") != NULL;
  if (source)
    fo_source_scan(source);
  return tree;
}

void fo_tree_free(FoTree *tree) {
  fo_arena_free(tree->arena);
}

static void free_tree(void *tree) {
  fo_tree_free(tree);
}

FoTree *fo_tree_new_in(FoArena *owner, const FoDecl *declaration, FoSource *source) {
  return fo_arena_own(owner, fo_tree_new(declaration, source), free_tree);
}

FoNode *fo_tree_find(const FoTree *tree, const FoDecl *declaration) {
  return g_hash_table_lookup(tree->declarations, declaration);
}

typedef struct {
  FoUnit *unit;
  GPtrArray *callees;
} CalleeSearch;

static enum CXChildVisitResult add_coroutine_callee(CXCursor cursor, CXCursor parent, void *data) {
  (void)parent;
  CalleeSearch *search = data;
  FoDecl *callee = cursor.kind == CXCursor_CallExpr
                       ? fo_decl_of(search->unit, clang_getCursorReferenced(cursor))
                       : NULL;
  if (fo_is_one_of(fo_decl_name(callee),
                   "await_ready await_suspend await_resume return_value return_void"))
    g_ptr_array_add(search->callees, callee);
  return callee ? CXChildVisit_Continue : CXChildVisit_Recurse;
}

void fo_node_coroutine_callees(const FoNode *node, GPtrArray *callees) {
  clang_visitChildren(fo_node_cursor(node), add_coroutine_callee,
                      &(CalleeSearch){node->tree->unit, callees});
}

/* Moves about in the tree, and answers questions about expressions. */
#include "syntax/libclang.h"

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

bool fo_node_has_child(const FoNode *node, FoKind kind) {
  FO_FOR_CHILDREN (child, (FoNode *)node)
    if (child->kind == kind)
      return true;
  return false;
}

FoNode *fo_node_next(const FoNode *node) {
  return node->parent && fo_node_end(node) < fo_node_end(node->parent) ? fo_node_end(node) : NULL;
}

const char *fo_node_name(const FoNode *node) {
  bool has_plain_name = node->kind == FO_NAME_EXPR || fo_kind_is_declaration(node->kind);
  return has_plain_name && node->decl ? fo_decl_name(node->decl)
                                      : fo_cursor_name(node->tree->arena, fo_node_cursor(node));
}

static bool is_transparent(const FoNode *node) {
  return node->kind == FO_IMPLICIT_EXPR || (node->kind == FO_PAREN_EXPR && node->size > 1) ||
         fo_node_is_unary(node, FO_OP_EXTENSION);
}

FoNode *fo_node_strip(const FoNode *node) {
  while (is_transparent(node))
    node++;
  return (FoNode *)node;
}

FoNode *fo_node_yielded(const FoNode *node) {
  FoNode *value = fo_node_strip(node);
  const FoNode *block = fo_node_strip(value + fo_node_is_unary(value, FO_OP_EXTENSION));
  if (block->kind != FO_STATEMENT_EXPR || block->size <= 2)
    return value;
  const FoNode *variable = fo_node_strip(fo_node_last_child(block + 1))->target;
  if (!variable || variable->kind != FO_VAR_DECL || !fo_node_holds(block, variable) ||
      variable->type->sugar != FO_BY_AUTO || !fo_node_initializer(variable))
    return value;
  value = fo_node_strip(fo_node_initializer(variable));
  return fo_node_yielded(fo_node_is_binary(value, FO_OP_COMMA) ? fo_node_last_child(value) : value);
}

FoNode *fo_node_user(const FoNode *node) {
  FoNode *user = node->parent;
  while (is_transparent(user))
    user = user->parent;
  return user;
}

FoNode *fo_node_function(const FoNode *node) {
  FoNode *function = node->parent;
  while (function && !fo_kind_is_function(function->kind))
    function = function->parent;
  return function;
}

bool fo_node_holds_coroutine(FoNode *node) {
  FO_FOR_SUBTREE (part, node)
    if (part->kind == FO_AWAIT_EXPR || part->kind == FO_CO_RETURN_STMT)
      return true;
  return false;
}

FoNode *fo_node_body(const FoNode *function) {
  FoNode *body = fo_node_last_child(function);
  if (body && body->kind == FO_WRAPPER_STMT && body->size > 1)
    body++;
  return body && fo_kind_is_statement(body->kind) ? body : NULL;
}

FoNode *fo_node_initializer(const FoNode *variable) {
  if (clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(fo_node_cursor(variable))))
    return NULL;
  FoNode *last = fo_node_last_child(variable);
  return last && fo_kind_is_expression(last->kind) ? last : NULL;
}

FoNode *fo_list_element(const FoNode *list, const FoDecl *field) {
  const GPtrArray *fields = fo_type_fields(list->type);
  unsigned index = 0;
  FO_FOR_CHILDREN (element, (FoNode *)list) {
    if (element->size > 1 && element[1].kind == FO_MEMBER_REF) {
      if (element[1].decl == field && fo_node_child(element, 1) == fo_node_last_child(element))
        return fo_node_last_child(element);
      index = fields->len;
    } else if (index >= fields->len ||
               !fo_type_same(element->type, fo_decl_type(fields->pdata[index]))) {
      return NULL;
    } else if (fields->pdata[index++] == field) {
      return element;
    }
  }
  return NULL;
}

bool fo_node_is_discarded(const FoNode *node) {
  const FoNode *parent = node->parent;
  bool is_last = !fo_node_next(node);
  /* In C++ a full expression may have a node around it that ends its temporaries. */
  if (parent->kind == FO_PAREN_EXPR || (parent->tree->unit->is_cxx && fo_node_is_implicit(parent) &&
                                        !fo_kind_is_expression(parent->parent->kind)))
    return fo_node_is_discarded(parent);
  if (fo_node_is_binary(parent, FO_OP_COMMA))
    return !is_last || fo_node_is_discarded(parent);
  if (fo_node_is_loop(parent)) {
    FoLoop loop = fo_node_loop(parent);
    return node == loop.body || node == loop.init || node == loop.step;
  }
  switch (parent->kind) {
  case FO_COMPOUND_STMT:
    return !is_last || parent->parent->kind != FO_STATEMENT_EXPR;
  case FO_IF_STMT:
    return node >= fo_node_branches(parent).yes;
  case FO_CASE_STMT:
  case FO_DEFAULT_STMT:
  case FO_LABEL_STMT:
    return is_last && fo_node_is_discarded(parent);
  default:
    return fo_node_is_cast(parent) && parent->type->kind == FO_TYPE_VOID;
  }
}

bool fo_node_is_bit_field(const FoNode *node) {
  node = fo_node_strip(node);
  return node->kind == FO_MEMBER_EXPR && fo_decl_is(node->decl, FO_IS_BIT_FIELD);
}

/* `packed` and `#pragma pack` both show as a member that is less aligned than its type. */
static bool is_packed(const FoDecl *field) {
  long long alignment = clang_Type_getAlignOf(fo_type_handle(fo_decl_type(field)));
  long long offset = clang_Cursor_getOffsetOfField(fo_decl_cursor(field));
  return alignment <= 0 || offset % (8 * alignment) != 0 ||
         clang_Type_getAlignOf(fo_type_handle(fo_decl_type(fo_decl_parent(field)))) < alignment;
}

bool fo_node_has_address(const FoNode *node) {
  node = fo_node_strip(node);
  if (node->category != FO_GLVALUE)
    return false;
  const FoDecl *decl = node->decl;
  if (fo_decl_kind(decl) == FO_VAR_DECL || fo_decl_kind(decl) == FO_PARAM_DECL)
    return !fo_decl_is(decl, FO_SAYS_REGISTER) &&
           !(node->tree->unit->is_cxx && fo_type_is_const(node->type) &&
             decl->kind == FO_VAR_DECL && !fo_decl_is(decl, FO_SAYS_EXTERN) &&
             !fo_decl_definition(decl));
  if (fo_decl_kind(decl) == FO_FIELD_DECL && (fo_node_is_bit_field(node) || is_packed(decl)))
    return false;
  if (node->kind != FO_MEMBER_EXPR && node->kind != FO_SUBSCRIPT_EXPR)
    return node->kind == FO_CALL_EXPR || node->kind == FO_COMPOUND_LITERAL ||
           fo_node_is_unary(node, FO_OP_DEREF);
  const FoNode *whole = node->size > 1 ? fo_node_strip(node + 1) : NULL;
  return !whole || whole->type->kind == FO_TYPE_POINTER ||
         (!fo_type_is_vector(whole->type) && fo_node_has_address(whole));
}

FoFolded fo_node_fold(const FoNode *node) {
  CXEvalResult result =
      fo_kind_is_expression(node->kind) ? clang_Cursor_Evaluate(fo_node_cursor(node)) : NULL;
  if (!result)
    return (FoFolded){FO_NOT_FOLDED, 0};
  FoFolded folded = {FO_NOT_FOLDED, 0};
  if (clang_EvalResult_getKind(result) == CXEval_Float)
    folded = (FoFolded){FO_FOLDED_FLOATING, clang_EvalResult_getAsDouble(result)};
  else if (clang_EvalResult_getKind(result) == CXEval_Int)
    folded =
        (FoFolded){FO_FOLDED_INTEGER, clang_EvalResult_isUnsignedInt(result)
                                          ? (long double)clang_EvalResult_getAsUnsigned(result)
                                          : (long double)clang_EvalResult_getAsLongLong(result)};
  clang_EvalResult_dispose(result);
  return folded;
}

bool fo_node_integer(const FoNode *node, long long *value) {
  FoFolded folded = fo_node_fold(node);
  if (folded.kind == FO_FOLDED_INTEGER)
    *value =
        folded.value < 0 ? (long long)folded.value : (long long)(unsigned long long)folded.value;
  return folded.kind == FO_FOLDED_INTEGER;
}

const char *fo_node_first_word(const FoNode *node) {
  return fo_string(node->tree->arena, fo_cursor_first_token(fo_node_cursor(node)));
}

bool fo_node_starts_with(const FoNode *node, const char *words) {
  return fo_cursor_starts_with(fo_node_cursor(node), words);
}

bool fo_node_is_predefined(const FoNode *node) {
  CXFile file = NULL;
  clang_getSpellingLocation(clang_getCursorLocation(fo_node_cursor(node)), &file, NULL, NULL, NULL);
  return !file;
}

const char *fo_tree_asm_text(const FoTree *tree) {
  FO_FOR_SUBTREE (node, tree->root)
    if (node->kind == FO_ASM_STMT)
      return fo_cursor_print(tree->arena, fo_node_cursor(tree->root), true);
  return "";
}

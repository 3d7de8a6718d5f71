/* The shapes that libclang gives to C++ calls, operators and statements. */
#include "syntax/cxx.h"

/* Where lookup has found an overloaded operator, a dependent use of it is shown as a call, with the
 * operator's name among the operands in source order. */
static FoDependent operator_call(const FoNode *call) {
  FoNode *first = fo_node_child(call, 0);
  FoNode *second = fo_node_child(call, 1);
  FoNode *third = fo_node_child(call, 2);
  for (int is_prefix = 0; second && is_prefix <= !third; is_prefix++) {
    const FoNode *name = is_prefix ? first : second;
    if (name->kind != CXCursor_DeclRefExpr || name->size != 2 ||
        name[1].kind != CXCursor_OverloadedDeclRef ||
        !g_str_has_prefix(fo_node_name(name + 1), "operator") ||
        fo_node_starts_with(name, "operator"))
      continue;
    const char *sign = fo_node_name(name + 1) + strlen("operator");
    if (!fo_is_word_byte(*sign))
      return (FoDependent){sign, is_prefix ? second : first,
                           fo_is_one_of(sign, "++ --") ? NULL : third};
  }
  return (FoDependent){0};
}

FoDependent fo_dependent_operator(const FoNode *node) {
  bool is_binary =
      node->kind == CXCursor_BinaryOperator || node->kind == CXCursor_CompoundAssignOperator;
  bool is_unary = node->kind == CXCursor_UnaryOperator;
  if ((!is_binary && !is_unary && node->kind != CXCursor_CallExpr) || !node->tree->unit->is_cxx ||
      node->size == 1 || !fo_type_is_dependent(fo_node_type(node)))
    return (FoDependent){0};
  if (is_binary)
    return (FoDependent){
        fo_string(node->tree->arena, clang_getBinaryOperatorKindSpelling(node->op)),
        (FoNode *)node + 1, fo_node_last_child(node)};
  if (is_unary)
    return (FoDependent){fo_string(node->tree->arena, clang_getUnaryOperatorKindSpelling(node->op)),
                         (FoNode *)node + 1, NULL};
  return operator_call(node);
}

bool fo_call_is_dependent(const FoNode *node) {
  return node->kind == CXCursor_CallExpr && node->tree->unit->is_cxx &&
         fo_type_is_dependent(fo_node_type(node)) && !fo_dependent_operator(node).sign;
}

static enum CXChildVisitResult first_child(CXCursor cursor, CXCursor parent, void *found) {
  (void)parent;
  *(CXCursor *)found = cursor;
  return CXChildVisit_Break;
}

/* The identifier that ends at `end`, or before template arguments that end there. */
static const char *name_before(FoUnit *unit, const char *text, unsigned end) {
  for (int depth = 0;
       end > 0 && (depth > 0 || text[end - 1] == '>' || g_ascii_isspace(text[end - 1])); end--)
    depth += (text[end - 1] == '>') - (text[end - 1] == '<');
  unsigned begin = end;
  while (begin > 0 && fo_is_word_byte(text[begin - 1]))
    begin--;
  return fo_arena_copy(unit->arena, text + begin, end - begin);
}

/* A callee that a macro gives is spelled in the macro's definition, up to its arguments. */
static const char *name_in_macro(FoUnit *unit, CXSourceLocation start) {
  CXFile file = NULL;
  unsigned offset;
  size_t size = 0;
  clang_getSpellingLocation(start, &file, NULL, NULL, &offset);
  const char *text = file ? clang_getFileContents(unit->tu, file, &size) : NULL;
  const char *open = text ? memchr(text + offset, '(', size - offset) : NULL;
  return open ? name_before(unit, text, open - text) : "";
}

/* An unresolved name has no spelling, so it is read from the text. */
const char *fo_call_dependent_name(FoUnit *unit, CXCursor call) {
  CXCursor callee = clang_getNullCursor();
  clang_visitChildren(call, first_child, &callee);
  if (callee.kind == CXCursor_TemplateRef)
    return fo_cursor_name(unit->arena, callee);
  if (callee.kind != CXCursor_DeclRefExpr && callee.kind != CXCursor_MemberRefExpr)
    return "";
  CXCursor overloads = clang_getCursorReferenced(callee);
  if (!clang_Cursor_isNull(overloads))
    return fo_cursor_name(unit->arena, overloads);
  CXSourceRange range = clang_getCursorExtent(callee);
  unsigned end;
  const FoSource *source = fo_unit_locate(unit, clang_getRangeEnd(range), &end);
  const char *name = source ? name_before(unit, source->text, end) : "";
  return *name && !g_hash_table_contains(unit->macros, name)
             ? name
             : name_in_macro(unit, clang_getRangeStart(range));
}

bool fo_dependent_may_compute(const FoNode *node) {
  if (node->is_unevaluated || node->is_constant)
    return false;
  FoDependent operation = fo_dependent_operator(node);
  if (operation.sign)
    return operation.right && fo_is_one_of(operation.sign, "+ - * / += -= *= /=");
  if (!fo_call_is_dependent(node))
    return false;
  /* The functions of containers and of <utility> that go by these names only hand values on. */
  return !fo_is_one_of(fo_call_dependent_name(node->tree->unit, node->cursor),
                       "move forward move_if_noexcept as_const get addressof ref cref tie swap "
                       "forward_as_tuple size empty begin end cbegin cend rbegin rend data front "
                       "back at rows cols resize reserve clear");
}

bool fo_call_constructs(const FoNode *node) {
  return node->kind == CXCursor_CallExpr &&
         clang_getCursorReferenced(node->cursor).kind == CXCursor_Constructor;
}

FoNode *fo_call_object(const FoNode *call) {
  const FoNode *callee = call->size > 1 ? fo_node_strip(call + 1) : NULL;
  if (!callee || callee->kind != CXCursor_MemberRefExpr || callee->size == 1 ||
      !clang_isExpression(callee[1].kind) || fo_call_constructs(call) ||
      clang_Cursor_getArgument(call->cursor, 0).data[1] == call[1].cursor.data[1])
    return NULL;
  return (FoNode *)callee + 1;
}

static FoNode *implicit_operand(FoNode *call) {
  if (call->kind != CXCursor_CallExpr || call->size == 1)
    return NULL;
  FoNode *operand = fo_call_constructs(call) ? call + 1 : fo_call_object(call);
  return operand && clang_isExpression(operand->kind) &&
                 clang_equalRanges(clang_getCursorExtent(call->cursor),
                                   clang_getCursorExtent(operand->cursor))
             ? operand
             : NULL;
}

bool fo_call_is_implicit(FoNode *call) {
  return implicit_operand(call) != NULL;
}

FoNode *fo_call_strip(FoNode *node) {
  node = fo_node_strip(node);
  return fo_call_is_implicit(node) ? fo_call_strip(implicit_operand(node)) : node;
}

CXCursor fo_call_defaulted(const FoNode *call, unsigned index) {
  CXCursor argument = clang_Cursor_getArgument(call->cursor, index);
  if (argument.kind != CXCursor_UnexposedExpr ||
      clang_getCursorExtent(argument).begin_int_data != 0)
    return clang_getNullCursor();
  /* The object of an operator is an argument but no parameter. */
  CXCursor function = clang_getCursorReferenced(call->cursor);
  return clang_Cursor_getArgument(function, index + clang_Cursor_getNumArguments(function) -
                                                clang_Cursor_getNumArguments(call->cursor));
}

bool fo_node_is_co_return(const FoNode *node) {
  return node->kind == CXCursor_UnexposedStmt && node->tree->unit->is_cxx &&
         fo_node_starts_with(node, "co_return");
}

/* Of three children, the first two are expressions in `if (a; b) c;` and in `if (a) b; else c;`. */
static bool is_initializer(FoNode *first) {
  const FoNode *second = fo_node_next(first);
  const FoNode *third = fo_node_next(second);
  if (!third || !clang_isExpression(second->kind) || fo_node_next(third))
    return third && fo_node_next(third);
  FoSource *source = first->tree->source;
  return source && !fo_node_obstacle(first) &&
         fo_token_is(
             &source->tokens[fo_source_live_token(source, fo_node_last_token(first) + 1, 1)], ";");
}

FoBranches fo_node_branches(const FoNode *statement) {
  FoNode *first = (FoNode *)statement + 1;
  if (first->kind == CXCursor_CompoundStmt)
    return (FoBranches){NULL, first, fo_node_next(first)};
  FoNode *second = fo_node_next(first);
  if (clang_isExpression(first->kind) && second->kind != CXCursor_VarDecl && !is_initializer(first))
    return (FoBranches){first, second, fo_node_next(second)};
  FoNode *condition = second->kind == CXCursor_VarDecl ? fo_node_next(second) : second;
  FoNode *yes = fo_node_next(condition);
  return (FoBranches){condition, yes, yes ? fo_node_next(yes) : NULL};
}

bool fo_node_negates_consteval(const FoNode *statement) {
  CXTranslationUnit tu = statement->tree->unit->tu;
  CXToken *tokens = NULL;
  unsigned count = 0;
  clang_tokenize(tu,
                 clang_getRange(clang_getCursorLocation(statement->cursor),
                                clang_getCursorLocation(statement[1].cursor)),
                 &tokens, &count);
  bool negates = count > 1 && fo_is_one_of(fo_string(statement->tree->arena,
                                                     clang_getTokenSpelling(tu, tokens[1])),
                                           "! not");
  clang_disposeTokens(tu, tokens, count);
  return negates;
}

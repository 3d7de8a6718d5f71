/* The shapes that libclang gives to C++ calls and operators. */
#include "syntax/libclang.h"

/* Where lookup has found an overloaded operator, a dependent use of it is shown as a call, with the
 * operator's name among the operands in source order. */
static FoDependent operator_call(const FoNode *call) {
  FoNode *first = fo_node_child(call, 0);
  FoNode *second = fo_node_child(call, 1);
  FoNode *third = fo_node_child(call, 2);
  for (int is_prefix = 0; second && is_prefix <= !third; is_prefix++) {
    const FoNode *name = is_prefix ? first : second;
    if (name->kind != FO_NAME_EXPR || name->size != 2 || name[1].kind != FO_OVERLOADS_REF ||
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
  bool is_binary = node->kind == FO_BINARY_OPERATOR || node->kind == FO_COMPOUND_ASSIGNMENT;
  bool is_unary = node->kind == FO_UNARY_OPERATOR;
  if ((!is_binary && !is_unary && node->kind != FO_CALL_EXPR) || !node->tree->unit->is_cxx ||
      node->size == 1 || !fo_type_is_dependent(node->type))
    return (FoDependent){0};
  if (is_binary)
    return (FoDependent){
        fo_string(node->tree->arena, clang_getBinaryOperatorKindSpelling(
                                         clang_getCursorBinaryOperatorKind(fo_node_cursor(node)))),
        (FoNode *)node + 1, fo_node_last_child(node)};
  if (is_unary)
    return (FoDependent){
        fo_string(node->tree->arena, clang_getUnaryOperatorKindSpelling(
                                         clang_getCursorUnaryOperatorKind(fo_node_cursor(node)))),
        (FoNode *)node + 1, NULL};
  return operator_call(node);
}

/* A fold has no kind of its own. One that a macro spells is taken to be a sum. */
const char *fo_fold_operator(const FoNode *node) {
  FoSource *source = node->tree->source;
  if (node->kind != FO_UNEXPOSED_EXPR || node->type->kind != FO_TYPE_UNKNOWN || node->size == 1 ||
      !source || !fo_node_starts_with(node, "("))
    return NULL;
  int depth = 0;
  FO_FOR_TOKENS (token, source, fo_node_span((FoNode *)node)) {
    depth += fo_token_is_one_of(token, "( [ {") - fo_token_is_one_of(token, ") ] }");
    const FoToken *sign = token + (fo_token_is(token - 1, "(") ? 1 : -1);
    if (depth == 1 && fo_token_is(token, "...") && !sign->is_word)
      return fo_arena_copy(node->tree->arena, sign->text, sign->length);
  }
  return "+";
}

bool fo_call_is_dependent(const FoNode *node) {
  return node->kind == FO_CALL_EXPR && node->tree->unit->is_cxx &&
         fo_type_is_dependent(node->type) && !fo_dependent_operator(node).sign;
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
const char *fo_call_dependent_name(const FoNode *call) {
  FoUnit *unit = call->tree->unit;
  const FoNode *callee = call + (call->size > 1);
  if (callee->kind == FO_TEMPLATE_REF)
    return fo_node_name(callee);
  if (callee->kind != FO_NAME_EXPR && callee->kind != FO_MEMBER_EXPR)
    return "";
  CXCursor overloads = clang_getCursorReferenced(fo_node_cursor(callee));
  if (!clang_Cursor_isNull(overloads))
    return fo_cursor_name(call->tree->arena, overloads);
  CXSourceRange range = clang_getCursorExtent(fo_node_cursor(callee));
  unsigned end;
  const FoSource *source = fo_unit_locate(unit, clang_getRangeEnd(range), &end);
  const char *name = source ? name_before(unit, source->text, end) : "";
  return *name && !g_hash_table_contains(unit->macros, name)
             ? name
             : name_in_macro(unit, clang_getRangeStart(range));
}

GPtrArray *fo_node_overloads(const FoNode *name) {
  GPtrArray *overloads = fo_arena_list(name->tree->arena);
  CXCursor cursor = fo_node_cursor(name);
  for (unsigned i = 0; i < clang_getNumOverloadedDecls(cursor); i++)
    g_ptr_array_add(overloads, fo_decl_of(name->tree->unit, clang_getOverloadedDecl(cursor, i)));
  return overloads;
}

int fo_call_argument_count(const FoNode *call) {
  return clang_Cursor_getNumArguments(fo_node_cursor(call));
}

FoNode *fo_call_argument(const FoNode *call, unsigned index) {
  CXCursor argument = clang_Cursor_getArgument(fo_node_cursor(call), index);
  if (!clang_Cursor_isNull(argument))
    FO_FOR_CHILDREN (child, (FoNode *)call)
      /* The cursors differ in the declaration that they are reached from. */
      if (fo_node_cursor(child).data[1] == argument.data[1])
        return child;
  return NULL;
}

FoDecl *fo_call_parameter(const FoNode *call, unsigned index) {
  if (!call->decl)
    return NULL;
  const GPtrArray *parameters = fo_decl_parameters(call->decl);
  bool passes_object = call->decl->kind == FO_METHOD_DECL &&
                       !fo_type_is_variadic(fo_decl_type(call->decl)) &&
                       fo_call_argument_count(call) > (int)parameters->len;
  return index >= passes_object && index - passes_object < parameters->len
             ? parameters->pdata[index - passes_object]
             : NULL;
}

bool fo_call_constructs(const FoNode *node) {
  return node->kind == FO_CALL_EXPR && fo_decl_kind(node->decl) == FO_CONSTRUCTOR_DECL;
}

bool fo_call_is_elided(const FoNode *node) {
  return node->kind == FO_CALL_EXPR && !node->decl && node->type->kind == FO_TYPE_RECORD &&
         node->size > 1 && !fo_node_next(node + 1) && fo_type_same(node->type, node[1].type);
}

FoNode *fo_call_object(const FoNode *call) {
  const FoNode *callee = call->size > 1 ? fo_node_strip(call + 1) : NULL;
  if (!callee || callee->kind != FO_MEMBER_EXPR || callee->size == 1 ||
      !fo_kind_is_expression(callee[1].kind) || fo_call_constructs(call) ||
      fo_call_argument(call, 0) == call + 1)
    return NULL;
  return (FoNode *)callee + 1;
}

static FoNode *implicit_operand(FoNode *call) {
  if (call->kind != FO_CALL_EXPR || call->size == 1)
    return NULL;
  FoNode *operand = fo_call_constructs(call) ? call + 1 : fo_call_object(call);
  return operand && fo_kind_is_expression(operand->kind) &&
                 clang_equalRanges(clang_getCursorExtent(fo_node_cursor(call)),
                                   clang_getCursorExtent(fo_node_cursor(operand)))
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

FoDecl *fo_call_defaulted(const FoNode *call, unsigned index) {
  CXCursor argument = clang_Cursor_getArgument(fo_node_cursor(call), index);
  bool has_no_text = argument.kind == CXCursor_UnexposedExpr &&
                     clang_getCursorExtent(argument).begin_int_data == 0;
  return has_no_text ? fo_call_parameter(call, index) : NULL;
}

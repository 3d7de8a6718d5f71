/* Translates libclang's kinds, operators, strings and places. */
#include "syntax/libclang.h"

static const FoKind KINDS[] = {
    [CXCursor_FunctionDecl] = FO_FUNCTION_DECL,
    [CXCursor_CXXMethod] = FO_METHOD_DECL,
    [CXCursor_Constructor] = FO_CONSTRUCTOR_DECL,
    [CXCursor_Destructor] = FO_DESTRUCTOR_DECL,
    [CXCursor_ConversionFunction] = FO_CONVERSION_DECL,
    [CXCursor_FunctionTemplate] = FO_FUNCTION_TEMPLATE_DECL,
    [CXCursor_VarDecl] = FO_VAR_DECL,
    [CXCursor_ParmDecl] = FO_PARAM_DECL,
    [CXCursor_FieldDecl] = FO_FIELD_DECL,
    [CXCursor_EnumConstantDecl] = FO_ENUM_CONSTANT_DECL,
    [CXCursor_NonTypeTemplateParameter] = FO_VALUE_TEMPLATE_PARAM_DECL,
    [CXCursor_TypedefDecl] = FO_TYPEDEF_DECL,
    [CXCursor_TypeAliasDecl] = FO_TYPE_ALIAS_DECL,
    [CXCursor_StructDecl] = FO_STRUCT_DECL,
    [CXCursor_UnionDecl] = FO_UNION_DECL,
    [CXCursor_ClassDecl] = FO_CLASS_DECL,
    [CXCursor_EnumDecl] = FO_ENUM_DECL,
    [CXCursor_ClassTemplate] = FO_CLASS_TEMPLATE_DECL,
    [CXCursor_Namespace] = FO_NAMESPACE_DECL,
    [CXCursor_UsingDirective] = FO_USING_DECL,
    [CXCursor_UsingDeclaration] = FO_USING_DECL,
    [CXCursor_StaticAssert] = FO_STATIC_ASSERT_DECL,
    [CXCursor_UnexposedDecl] = FO_UNEXPOSED_DECL,
    [CXCursor_IntegerLiteral] = FO_INTEGER_LITERAL,
    [CXCursor_FloatingLiteral] = FO_FLOATING_LITERAL,
    [CXCursor_CharacterLiteral] = FO_CHARACTER_LITERAL,
    [CXCursor_CXXBoolLiteralExpr] = FO_BOOL_LITERAL,
    [CXCursor_StringLiteral] = FO_STRING_LITERAL,
    [CXCursor_CompoundLiteralExpr] = FO_COMPOUND_LITERAL,
    [CXCursor_DeclRefExpr] = FO_NAME_EXPR,
    [CXCursor_MemberRefExpr] = FO_MEMBER_EXPR,
    [CXCursor_ArraySubscriptExpr] = FO_SUBSCRIPT_EXPR,
    [CXCursor_CallExpr] = FO_CALL_EXPR,
    [CXCursor_ParenExpr] = FO_PAREN_EXPR,
    [CXCursor_UnaryOperator] = FO_UNARY_OPERATOR,
    [CXCursor_BinaryOperator] = FO_BINARY_OPERATOR,
    [CXCursor_CompoundAssignOperator] = FO_COMPOUND_ASSIGNMENT,
    [CXCursor_ConditionalOperator] = FO_CONDITIONAL_OPERATOR,
    [CXCursor_CStyleCastExpr] = FO_C_CAST_EXPR,
    [CXCursor_CXXStaticCastExpr] = FO_STATIC_CAST_EXPR,
    [CXCursor_CXXFunctionalCastExpr] = FO_FUNCTIONAL_CAST_EXPR,
    [CXCursor_CXXDynamicCastExpr] = FO_DYNAMIC_CAST_EXPR,
    [CXCursor_InitListExpr] = FO_INIT_LIST_EXPR,
    [CXCursor_UnaryExpr] = FO_SIZEOF_EXPR,
    [CXCursor_CXXTypeidExpr] = FO_TYPEID_EXPR,
    [CXCursor_GenericSelectionExpr] = FO_GENERIC_EXPR,
    [CXCursor_RequiresExpr] = FO_REQUIRES_EXPR,
    [CXCursor_StmtExpr] = FO_STATEMENT_EXPR,
    [CXCursor_AddrLabelExpr] = FO_LABEL_ADDRESS_EXPR,
    [CXCursor_CXXThisExpr] = FO_THIS_EXPR,
    [CXCursor_CXXNewExpr] = FO_NEW_EXPR,
    [CXCursor_CXXDeleteExpr] = FO_DELETE_EXPR,
    [CXCursor_CXXThrowExpr] = FO_THROW_EXPR,
    [CXCursor_LambdaExpr] = FO_LAMBDA_EXPR,
    [CXCursor_BlockExpr] = FO_BLOCK_EXPR,
    [CXCursor_PackExpansionExpr] = FO_PACK_EXPANSION_EXPR,
    [CXCursor_UnexposedExpr] = FO_UNEXPOSED_EXPR,
    [CXCursor_CompoundStmt] = FO_COMPOUND_STMT,
    [CXCursor_DeclStmt] = FO_DECL_STMT,
    [CXCursor_NullStmt] = FO_NULL_STMT,
    [CXCursor_IfStmt] = FO_IF_STMT,
    [CXCursor_SwitchStmt] = FO_SWITCH_STMT,
    [CXCursor_CaseStmt] = FO_CASE_STMT,
    [CXCursor_DefaultStmt] = FO_DEFAULT_STMT,
    [CXCursor_LabelStmt] = FO_LABEL_STMT,
    [CXCursor_ForStmt] = FO_FOR_STMT,
    [CXCursor_CXXForRangeStmt] = FO_RANGE_FOR_STMT,
    [CXCursor_WhileStmt] = FO_WHILE_STMT,
    [CXCursor_DoStmt] = FO_DO_STMT,
    [CXCursor_GotoStmt] = FO_GOTO_STMT,
    [CXCursor_IndirectGotoStmt] = FO_INDIRECT_GOTO_STMT,
    [CXCursor_BreakStmt] = FO_BREAK_STMT,
    [CXCursor_ContinueStmt] = FO_CONTINUE_STMT,
    [CXCursor_ReturnStmt] = FO_RETURN_STMT,
    [CXCursor_CXXTryStmt] = FO_TRY_STMT,
    [CXCursor_GCCAsmStmt] = FO_ASM_STMT,
    [CXCursor_MSAsmStmt] = FO_ASM_STMT,
    [CXCursor_UnexposedStmt] = FO_WRAPPER_STMT,
    [CXCursor_TypeRef] = FO_TYPE_REF,
    [CXCursor_TemplateRef] = FO_TEMPLATE_REF,
    [CXCursor_MemberRef] = FO_MEMBER_REF,
    [CXCursor_LabelRef] = FO_LABEL_REF,
    [CXCursor_OverloadedDeclRef] = FO_OVERLOADS_REF,
    [CXCursor_AlignedAttr] = FO_ALIGNED_ATTR,
    [CXCursor_AsmLabelAttr] = FO_ASM_LABEL_ATTR,
};

/* A compound assignment has the operator of its operation: `+=` has FO_OP_ADD. */
static const FoOperator BINARY_OPERATORS[] = {
    [CXBinaryOperator_PtrMemD] = FO_OP_MEMBER_POINTER,
    [CXBinaryOperator_PtrMemI] = FO_OP_MEMBER_POINTER,
    [CXBinaryOperator_Mul] = FO_OP_MUL,
    [CXBinaryOperator_Div] = FO_OP_DIV,
    [CXBinaryOperator_Rem] = FO_OP_REM,
    [CXBinaryOperator_Add] = FO_OP_ADD,
    [CXBinaryOperator_Sub] = FO_OP_SUB,
    [CXBinaryOperator_Shl] = FO_OP_SHIFT_LEFT,
    [CXBinaryOperator_Shr] = FO_OP_SHIFT_RIGHT,
    [CXBinaryOperator_Cmp] = FO_OP_THREE_WAY,
    [CXBinaryOperator_LT] = FO_OP_LT,
    [CXBinaryOperator_GT] = FO_OP_GT,
    [CXBinaryOperator_LE] = FO_OP_LE,
    [CXBinaryOperator_GE] = FO_OP_GE,
    [CXBinaryOperator_EQ] = FO_OP_EQ,
    [CXBinaryOperator_NE] = FO_OP_NE,
    [CXBinaryOperator_And] = FO_OP_BIT_AND,
    [CXBinaryOperator_Xor] = FO_OP_BIT_XOR,
    [CXBinaryOperator_Or] = FO_OP_BIT_OR,
    [CXBinaryOperator_LAnd] = FO_OP_AND,
    [CXBinaryOperator_LOr] = FO_OP_OR,
    [CXBinaryOperator_Assign] = FO_OP_ASSIGN,
    [CXBinaryOperator_MulAssign] = FO_OP_MUL,
    [CXBinaryOperator_DivAssign] = FO_OP_DIV,
    [CXBinaryOperator_RemAssign] = FO_OP_REM,
    [CXBinaryOperator_AddAssign] = FO_OP_ADD,
    [CXBinaryOperator_SubAssign] = FO_OP_SUB,
    [CXBinaryOperator_ShlAssign] = FO_OP_SHIFT_LEFT,
    [CXBinaryOperator_ShrAssign] = FO_OP_SHIFT_RIGHT,
    [CXBinaryOperator_AndAssign] = FO_OP_BIT_AND,
    [CXBinaryOperator_XorAssign] = FO_OP_BIT_XOR,
    [CXBinaryOperator_OrAssign] = FO_OP_BIT_OR,
    [CXBinaryOperator_Comma] = FO_OP_COMMA,
};

static const FoOperator UNARY_OPERATORS[] = {
    [CXUnaryOperator_PostInc] = FO_OP_POST_STEP | FO_OP_ADD,
    [CXUnaryOperator_PostDec] = FO_OP_POST_STEP | FO_OP_SUB,
    [CXUnaryOperator_PreInc] = FO_OP_PRE_STEP | FO_OP_ADD,
    [CXUnaryOperator_PreDec] = FO_OP_PRE_STEP | FO_OP_SUB,
    [CXUnaryOperator_AddrOf] = FO_OP_ADDRESS,
    [CXUnaryOperator_Deref] = FO_OP_DEREF,
    [CXUnaryOperator_Plus] = FO_OP_PLUS,
    [CXUnaryOperator_Minus] = FO_OP_MINUS,
    [CXUnaryOperator_Not] = FO_OP_COMPLEMENT,
    [CXUnaryOperator_LNot] = FO_OP_NOT,
    [CXUnaryOperator_Real] = FO_OP_COMPLEX_PART,
    [CXUnaryOperator_Imag] = FO_OP_COMPLEX_PART,
    [CXUnaryOperator_Extension] = FO_OP_EXTENSION,
    [CXUnaryOperator_Coawait] = FO_OP_NONE,
};

FoKind fo_cursor_kind(CXCursor cursor) {
  if (cursor.kind < G_N_ELEMENTS(KINDS) && KINDS[cursor.kind])
    return KINDS[cursor.kind];
  if (clang_isDeclaration(cursor.kind))
    return FO_OTHER_DECL;
  if (clang_isExpression(cursor.kind))
    return FO_OTHER_EXPR;
  if (clang_isStatement(cursor.kind))
    return FO_OTHER_STMT;
  if (clang_isReference(cursor.kind))
    return FO_OTHER_REF;
  return clang_isAttribute(cursor.kind) ? FO_OTHER_ATTR : FO_NO_KIND;
}

FoOperator fo_cursor_operator(CXCursor cursor) {
  if (cursor.kind == CXCursor_BinaryOperator || cursor.kind == CXCursor_CompoundAssignOperator)
    return BINARY_OPERATORS[clang_getCursorBinaryOperatorKind(cursor)];
  if (cursor.kind == CXCursor_UnaryOperator)
    return UNARY_OPERATORS[clang_getCursorUnaryOperatorKind(cursor)];
  return FO_OP_NONE;
}

const char *fo_string(FoArena *arena, CXString string) {
  const char *text = clang_getCString(string);
  const char *copy = text && *text ? fo_arena_copy(arena, text, strlen(text)) : "";
  clang_disposeString(string);
  return copy;
}

FoSpan fo_range_span(CXSourceRange range) {
  FoSpan span;
  clang_getFileLocation(clang_getRangeStart(range), NULL, NULL, NULL, &span.begin);
  clang_getFileLocation(clang_getRangeEnd(range), NULL, NULL, NULL, &span.end);
  return span;
}

const char *fo_cursor_print(FoArena *arena, CXCursor cursor, bool with_body) {
  CXPrintingPolicy policy = clang_getCursorPrintingPolicy(cursor);
  clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, !with_body);
  clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressInitializers, !with_body);
  const char *text = fo_string(arena, clang_getCursorPrettyPrinted(cursor, policy));
  clang_PrintingPolicy_dispose(policy);
  return text;
}

CXString fo_cursor_first_token(CXCursor cursor) {
  CXTranslationUnit tu = clang_Cursor_getTranslationUnit(cursor);
  CXSourceLocation start = clang_getRangeStart(clang_getCursorExtent(cursor));
  CXToken *tokens = NULL;
  unsigned count = 0;
  clang_tokenize(tu, clang_getRange(start, start), &tokens, &count);
  CXString spelling = count > 0 ? clang_getTokenSpelling(tu, tokens[0])
                                : clang_getCursorSpelling(clang_getNullCursor());
  clang_disposeTokens(tu, tokens, count);
  return spelling;
}

bool fo_cursor_starts_with(CXCursor cursor, const char *words) {
  CXString spelling = fo_cursor_first_token(cursor);
  bool found = fo_is_one_of(clang_getCString(spelling), words);
  clang_disposeString(spelling);
  return found;
}

bool fo_cursor_is_from_system(CXCursor cursor) {
  CXFile file = NULL;
  unsigned offset = 0;
  clang_getSpellingLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, &offset);
  return file && clang_Location_isInSystemHeader(clang_getLocationForOffset(
                     clang_Cursor_getTranslationUnit(cursor), file, offset));
}

static FoSource *source_of(const FoUnit *unit, CXFile file) {
  FoSource *source = g_hash_table_lookup(unit->by_file, file);
  if (source)
    return source;
  /* A file that is reached by a second name has a second handle. */
  FO_FOR_EACH (FoSource, known, unit->sources)
    if (clang_File_isEqual(known->file, file)) {
      g_hash_table_insert(unit->by_file, file, known);
      return known;
    }
  return NULL;
}

FoSource *fo_unit_locate(const FoUnit *unit, CXSourceLocation location, unsigned *offset) {
  CXFile file = NULL;
  clang_getFileLocation(location, &file, NULL, NULL, offset);
  FoSource *source = file ? source_of(unit, file) : NULL;
  if (source)
    *offset = fo_source_shift(source, *offset);
  return source;
}

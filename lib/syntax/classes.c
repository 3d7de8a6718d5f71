/* Questions about C++ types and functions. libclang shows no members for an implicit instance of a
 * template except its fields, so the rest is read from the template itself. */
#include "syntax/cxx.h"
#include "syntax/macro.h"

enum { MAX_CLASS_DEPTH = 16 };

/* A walk over a class with its bases and members. */
typedef struct {
  GArray *destructors; /* May be NULL. */
  bool is_trivial;
  bool is_known; /* No part has a dependent type. */
  unsigned depth;
} Parts;

static void visit_class(Parts *parts, CXType type);

bool fo_type_is_reference(CXType type) {
  enum CXTypeKind kind = clang_getCanonicalType(type).kind;
  return kind == CXType_LValueReference || kind == CXType_RValueReference;
}

bool fo_type_is_dependent(CXType type) {
  type = clang_getCanonicalType(type);
  if (fo_type_is_reference(type))
    return fo_type_is_dependent(clang_getPointeeType(type));
  if (type.kind == CXType_Record)
    return clang_Type_getSizeOf(type) == CXTypeLayoutError_Dependent;
  if (type.kind != CXType_Unexposed)
    return type.kind == CXType_Dependent || type.kind == CXType_Auto;
  /* Placeholders, as for a bound member function, are spelled in angle brackets. */
  CXString spelling = clang_getTypeSpelling(type);
  bool is_dependent =
      clang_getCString(spelling)[0] != '<' && !strstr(clang_getCString(spelling), "_BitInt");
  clang_disposeString(spelling);
  return is_dependent;
}

bool fo_type_is_scalar(CXType type) {
  return fo_type_is_integer(type) || clang_getCanonicalType(type).kind == CXType_Pointer ||
         (fo_type_is_floating(type) && clang_getCanonicalType(type).kind != CXType_Atomic);
}

static enum CXChildVisitResult note_member(CXCursor cursor, CXCursor parent, void *found) {
  (void)parent;
  *(bool *)found |= clang_isDeclaration(cursor.kind) || cursor.kind == CXCursor_CXXBaseSpecifier;
  return *(bool *)found ? CXChildVisit_Break : CXChildVisit_Continue;
}

CXCursor fo_class_pattern(CXCursor declaration) {
  CXCursor definition = clang_getCursorDefinition(declaration);
  bool has_members = false;
  clang_visitChildren(definition, note_member, &has_members);
  CXCursor pattern = clang_getSpecializedCursorTemplate(declaration);
  return has_members || clang_Cursor_isNull(pattern) ? definition : fo_class_pattern(pattern);
}

static enum CXChildVisitResult visit_member(CXCursor member, CXCursor parent, void *data) {
  (void)parent;
  Parts *parts = data;
  bool is_special = member.kind == CXCursor_Destructor ||
                    clang_CXXConstructor_isCopyConstructor(member) ||
                    clang_CXXConstructor_isMoveConstructor(member);
  bool is_written = is_special && !clang_CXXMethod_isDefaulted(member);
  parts->is_trivial &=
      !is_written && !clang_CXXMethod_isVirtual(member) && !clang_isVirtualBase(member);
  if (is_written && member.kind == CXCursor_Destructor && parts->destructors)
    g_array_append_val(parts->destructors, member);
  if (member.kind == CXCursor_CXXBaseSpecifier)
    visit_class(parts, clang_getCursorType(member));
  return CXChildVisit_Continue;
}

static enum CXVisitorResult visit_field(CXCursor field, void *parts) {
  visit_class(parts, clang_getCursorType(field));
  return CXVisit_Continue;
}

static void visit_class(Parts *parts, CXType type) {
  type = clang_getCanonicalType(type);
  while (fo_type_is_array(type))
    type = clang_getCanonicalType(clang_getArrayElementType(type));
  bool is_dependent = !fo_type_is_reference(type) && fo_type_is_dependent(type);
  if (!is_dependent && (type.kind != CXType_Record || clang_isPODType(type)))
    return;
  parts->is_known &= !is_dependent && parts->depth < MAX_CLASS_DEPTH;
  CXCursor declaration = clang_getTypeDeclaration(type);
  if (parts->depth >= MAX_CLASS_DEPTH || !clang_isDeclaration(declaration.kind))
    return;
  /* A template may derive from itself, so the depth that its bases use up is not given back. */
  parts->depth++;
  clang_visitChildren(fo_class_pattern(declaration), visit_member, parts);
  if (!is_dependent) {
    clang_Type_visitFields(type, visit_field, parts);
    parts->depth--;
  }
}

bool fo_type_is_trivial(CXType type) {
  Parts parts = {NULL, true, true, 0};
  visit_class(&parts, type);
  return parts.is_trivial && parts.is_known;
}

bool fo_type_may_be_trivial(CXType type) {
  Parts parts = {NULL, true, true, 0};
  visit_class(&parts, type);
  return parts.is_trivial;
}

static enum CXVisitorResult check_numbers(CXCursor field, void *holds) {
  *(bool *)holds =
      fo_type_is_numbers(clang_getCursorType(field)) && !clang_CXXField_isMutable(field);
  return *(bool *)holds ? CXVisit_Continue : CXVisit_Break;
}

bool fo_type_is_numbers(CXType type) {
  type = clang_getCanonicalType(type);
  if (fo_type_is_array(type))
    return fo_type_is_numbers(clang_getArrayElementType(type));
  if (type.kind != CXType_Record)
    return fo_type_is_scalar(type) && type.kind != CXType_Pointer;
  bool holds = false; /* With no fields of its own, all that it has is in its bases. */
  clang_Type_visitFields(type, check_numbers, &holds);
  return holds && fo_type_is_trivial(type);
}

/* The expression of a temporary has the kind of a call, and that of a reference result too. */
static enum CXChildVisitResult find_temporary(CXCursor cursor, CXCursor parent, void *found) {
  (void)parent;
  if (cursor.kind == CXCursor_CallExpr)
    *(bool *)found =
        !fo_type_is_reference(clang_getCursorResultType(clang_getCursorReferenced(cursor)));
  bool is_wrapper = cursor.kind == CXCursor_UnexposedExpr || cursor.kind == CXCursor_ParenExpr ||
                    cursor.kind == CXCursor_CXXFunctionalCastExpr;
  *(bool *)found |= cursor.kind == CXCursor_InitListExpr;
  return is_wrapper ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

static enum CXChildVisitResult find_operator(CXCursor member, CXCursor parent, void *found) {
  (void)parent;
  if (member.kind != CXCursor_CXXMethod && member.kind != CXCursor_FunctionTemplate)
    return CXChildVisit_Continue;
  *(CXCursor *)found = member;
  return CXChildVisit_Break;
}

void fo_object_destructors(CXCursor variable, GArray *destructors) {
  CXType type = clang_getCanonicalType(clang_getCursorType(variable));
  if (clang_Cursor_hasVarDeclGlobalStorage(variable) == 1)
    return;
  /* A reference keeps its temporary alive (C++20 [class.temporary]). */
  bool is_object = !fo_type_is_reference(type);
  if (!is_object)
    clang_visitChildren(variable, find_temporary, &is_object);
  unsigned count = destructors->len;
  if (is_object)
    visit_class(&(Parts){destructors, true, true, 0}, clang_getNonReferenceType(type));
  /* A class with a destructor that is made from a lambda is a scope guard, and calls it. */
  for (int i = 0; destructors->len > count && i < clang_Type_getNumTemplateArguments(type); i++) {
    CXCursor closure = clang_getTypeDeclaration(clang_Type_getTemplateArgumentAsType(type, i));
    CXCursor call = clang_getNullCursor();
    if (closure.kind == CXCursor_ClassDecl && clang_Cursor_isAnonymous(closure))
      clang_visitChildren(closure, find_operator, &call);
    if (call.kind == CXCursor_CXXMethod && clang_Cursor_getNumArguments(call) == 0)
      g_array_append_val(destructors, call);
  }
}

CXCursor fo_function_declaration(const FoNode *function) {
  CXCursor declaration = function->cursor;
  if (function->kind == CXCursor_LambdaExpr)
    clang_visitChildren(clang_getTypeDeclaration(fo_node_type(function)), find_operator,
                        &declaration);
  return declaration;
}

bool fo_function_says(FoNode *function, const char *words) {
  FoSpan heading = {fo_node_span(function).begin, fo_node_span(fo_node_body(function)).begin};
  FO_FOR_TOKENS (token, function->tree->source, heading)
    if (fo_token_is_one_of(token, words))
      return true;
  return false;
}

int fo_unit_cxx_year(FoUnit *unit) {
  const FoMacro *macro = fo_macro_named(unit, "__cplusplus");
  return macro && macro->body->len > 0
             ? (int)(g_ascii_strtoll(macro->body->pdata[0], NULL, 10) / 100)
             : 0;
}

/* Questions about types. */
#include "syntax/tree.h"

CXType fo_type_bare(CXType type) {
  return type.kind == CXType_Invalid ? type
                                     : clang_getUnqualifiedType(clang_getCanonicalType(type));
}

bool fo_type_same(CXType left, CXType right) {
  return clang_equalTypes(fo_type_bare(left), fo_type_bare(right));
}

/* Most types are not sugar, and asking libclang takes time. */
static enum CXTypeKind canonical_kind(CXType type) {
  bool is_plain = type.kind >= CXType_FirstBuiltin && type.kind <= CXType_Pointer;
  return is_plain ? type.kind : clang_getCanonicalType(type).kind;
}

/* The type of one value in an atomic, a complex number or a vector. */
static CXType element(CXType type) {
  if (canonical_kind(type) == type.kind && type.kind != CXType_Complex &&
      type.kind <= CXType_Pointer)
    return type;
  type = clang_getCanonicalType(type);
  if (type.kind == CXType_Atomic)
    return element(clang_Type_getValueType(type));
  if (type.kind == CXType_Complex || fo_type_is_vector(type))
    return clang_getCanonicalType(clang_getElementType(type));
  return type;
}

static int significand_bits(CXType type) {
  switch (type.kind) {
  case CXType_BFloat16:
    return 8;
  case CXType_Half:
  case CXType_Float16:
    return 11;
  case CXType_Float:
    return 24;
  case CXType_Double:
    return 53;
  case CXType_LongDouble: /* The least that a wider format has. */
    return clang_Type_getSizeOf(type) > 8 ? 64 : 53;
  case CXType_Ibm128:
    return 106;
  case CXType_Float128:
    return 113;
  default:
    return 0;
  }
}

bool fo_type_is_floating(CXType type) {
  return significand_bits(element(type)) > 0;
}

int fo_type_precision(CXType type) {
  type = element(type);
  return significand_bits(type) ? significand_bits(type) : 8 * (int)clang_Type_getSizeOf(type);
}

bool fo_type_is_integer(CXType type) {
  enum CXTypeKind kind = canonical_kind(type);
  return (kind >= CXType_Bool && kind <= CXType_Int128) || kind == CXType_Enum;
}

bool fo_type_is_array(CXType type) {
  enum CXTypeKind kind = canonical_kind(type);
  return kind == CXType_ConstantArray || kind == CXType_IncompleteArray ||
         kind == CXType_VariableArray || kind == CXType_DependentSizedArray;
}

bool fo_type_is_function(CXType type) {
  enum CXTypeKind kind = canonical_kind(type);
  return kind == CXType_FunctionProto || kind == CXType_FunctionNoProto;
}

bool fo_type_is_vector(CXType type) {
  enum CXTypeKind kind = canonical_kind(type);
  return kind == CXType_Vector || kind == CXType_ExtVector;
}

bool fo_type_is_variable(CXType type) {
  type = clang_getCanonicalType(type);
  if (type.kind == CXType_Pointer)
    return fo_type_is_variable(clang_getPointeeType(type));
  return type.kind == CXType_VariableArray ||
         (fo_type_is_array(type) && fo_type_is_variable(clang_getArrayElementType(type)));
}

static enum CXVisitorResult check_field(CXCursor field, void *assignable) {
  *(bool *)assignable = fo_type_is_assignable(clang_getCursorType(field));
  return *(bool *)assignable ? CXVisit_Continue : CXVisit_Break;
}

bool fo_type_is_assignable(CXType type) {
  type = clang_getCanonicalType(type);
  bool assignable = !clang_isConstQualifiedType(type);
  if (assignable && fo_type_is_array(type))
    return fo_type_is_assignable(clang_getArrayElementType(type));
  if (assignable && type.kind == CXType_Record)
    clang_Type_visitFields(type, check_field, &assignable);
  return assignable;
}

CXType fo_type_desugar(CXType type) {
  if (type.kind == CXType_Elaborated)
    return clang_Type_getNamedType(type);
  if (type.kind == CXType_Typedef)
    return clang_getTypedefDeclUnderlyingType(clang_getTypeDeclaration(type));
  return clang_getCanonicalType(type);
}

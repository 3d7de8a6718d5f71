/* Makes the unit's types from libclang's, and answers questions about them. */
#include "syntax/libclang.h"

typedef struct {
  FoType type;
  CXType handle;
  GPtrArray *fields;
} Type;

static const FoTypeKind KINDS[] = {
    [CXType_Void] = FO_TYPE_VOID,
    [CXType_Bool] = FO_TYPE_BOOL,
    [CXType_Char_U] = FO_TYPE_CHAR,
    [CXType_Char_S] = FO_TYPE_CHAR,
    [CXType_UChar] = FO_TYPE_UCHAR,
    [CXType_UShort] = FO_TYPE_USHORT,
    [CXType_UInt] = FO_TYPE_UINT,
    [CXType_ULong] = FO_TYPE_ULONG,
    [CXType_ULongLong] = FO_TYPE_ULONGLONG,
    [CXType_SChar] = FO_TYPE_SCHAR,
    [CXType_Short] = FO_TYPE_SHORT,
    [CXType_Int] = FO_TYPE_INT,
    [CXType_Long] = FO_TYPE_LONG,
    [CXType_LongLong] = FO_TYPE_LONGLONG,
    [CXType_Char16] = FO_TYPE_OTHER_INTEGER,
    [CXType_Char32] = FO_TYPE_OTHER_INTEGER,
    [CXType_WChar] = FO_TYPE_OTHER_INTEGER,
    [CXType_Int128] = FO_TYPE_OTHER_INTEGER,
    [CXType_UInt128] = FO_TYPE_OTHER_INTEGER,
    [CXType_Enum] = FO_TYPE_ENUM,
    [CXType_Float] = FO_TYPE_FLOAT,
    [CXType_Double] = FO_TYPE_DOUBLE,
    [CXType_LongDouble] = FO_TYPE_LONG_DOUBLE,
    [CXType_Half] = FO_TYPE_HALF,
    [CXType_Float16] = FO_TYPE_FLOAT16,
    [CXType_BFloat16] = FO_TYPE_BFLOAT16,
    [CXType_Float128] = FO_TYPE_FLOAT128,
    [CXType_Ibm128] = FO_TYPE_IBM128,
    [CXType_Complex] = FO_TYPE_COMPLEX,
    [CXType_Vector] = FO_TYPE_VECTOR,
    [CXType_ExtVector] = FO_TYPE_EXT_VECTOR,
    [CXType_Atomic] = FO_TYPE_ATOMIC,
    [CXType_Pointer] = FO_TYPE_POINTER,
    [CXType_NullPtr] = FO_TYPE_NULLPTR,
    [CXType_LValueReference] = FO_TYPE_LVALUE_REFERENCE,
    [CXType_RValueReference] = FO_TYPE_RVALUE_REFERENCE,
    [CXType_Record] = FO_TYPE_RECORD,
    [CXType_ConstantArray] = FO_TYPE_CONSTANT_ARRAY,
    [CXType_VariableArray] = FO_TYPE_VARIABLE_ARRAY,
    [CXType_IncompleteArray] = FO_TYPE_UNSIZED_ARRAY,
    [CXType_DependentSizedArray] = FO_TYPE_UNSIZED_ARRAY,
    [CXType_FunctionProto] = FO_TYPE_FUNCTION,
    [CXType_FunctionNoProto] = FO_TYPE_OLD_FUNCTION,
    [CXType_Overload] = FO_TYPE_OVERLOADS,
    [CXType_Dependent] = FO_TYPE_UNKNOWN,
    [CXType_Auto] = FO_TYPE_UNDEDUCED,
};

static FoTypeKind kind_of(FoUnit *unit, CXType canonical) {
  if (canonical.kind == CXType_Invalid)
    return FO_TYPE_NONE;
  if (canonical.kind < G_N_ELEMENTS(KINDS) && KINDS[canonical.kind])
    return KINDS[canonical.kind];
  if (canonical.kind != CXType_Unexposed)
    return FO_TYPE_OTHER;
  const char *spelling = fo_string(unit->arena, clang_getTypeSpelling(canonical));
  if (g_str_has_suffix(spelling, "__bf16")) /* libclang has a kind for it, but never gives that. */
    return FO_TYPE_BFLOAT16;
  if (strstr(spelling, "__") &&
      g_regex_match_simple("^(const |volatile )*__(SV|clang_sv|rvv_)\\w+$", spelling, G_REGEX_RAW,
                           0))
    return FO_TYPE_SCALABLE;
  /* Placeholders, as for a bound member function, are spelled in angle brackets. */
  return spelling[0] == '<' || strstr(spelling, "_BitInt") ? FO_TYPE_OTHER : FO_TYPE_DEPENDENT;
}

/* `struct s` and `std::size_t` are the types that they name. */
static CXType named(CXType handle) {
  return handle.kind == CXType_Elaborated ? clang_Type_getNamedType(handle) : handle;
}

static FoSugar sugar_of(CXType handle) {
  switch (named(handle).kind) {
  case CXType_Typedef:
    return FO_BY_TYPEDEF;
  case CXType_Auto:
    return FO_BY_AUTO;
  case CXType_Unexposed:
    return FO_BY_OTHER_SUGAR;
  default:
    return FO_WRITTEN_OUT;
  }
}

static FoQualifiers qualifiers_of(CXType handle) {
  return (clang_isConstQualifiedType(handle) ? FO_CONST : 0) |
         (clang_isVolatileQualifiedType(handle) ? FO_VOLATILE : 0) |
         (clang_isRestrictQualifiedType(handle) ? FO_RESTRICT : 0);
}

const FoType *fo_type_of(FoUnit *unit, CXType handle) {
  Type *made = g_hash_table_lookup(unit->types, handle.data[0]);
  if (made)
    return &made->type;
  made = FO_NEW(unit->arena, Type);
  g_hash_table_insert(unit->types, handle.data[0], made);
  CXType canonical = clang_getCanonicalType(handle);
  FoType *type = &made->type;
  made->handle = handle;
  *type = (FoType){.kind = kind_of(unit, canonical),
                   .sugar = sugar_of(handle),
                   .qualifiers = qualifiers_of(canonical),
                   .written_qualifiers = qualifiers_of(handle),
                   .unit = unit};
  type->canonical = fo_type_of(unit, canonical);
  type->bare = type->kind ? fo_type_of(unit, clang_getUnqualifiedType(canonical)) : type;
  return type;
}

CXType fo_type_handle(const FoType *type) {
  return ((const Type *)type)->handle;
}

/* The type of one value in an atomic, a complex number or a vector. */
static const FoType *element(const FoType *type) {
  while (type->kind == FO_TYPE_ATOMIC || type->kind == FO_TYPE_COMPLEX || fo_type_is_vector(type))
    type = fo_type_inner(type->canonical);
  return type;
}

static int significand_bits(const FoType *type) {
  switch (type->kind) {
  case FO_TYPE_BFLOAT16:
    return 8;
  case FO_TYPE_HALF:
  case FO_TYPE_FLOAT16:
    return 11;
  case FO_TYPE_FLOAT:
    return 24;
  case FO_TYPE_DOUBLE:
    return 53;
  case FO_TYPE_LONG_DOUBLE: /* The least that a wider format has. */
    return fo_type_size(type) > 8 ? 64 : 53;
  case FO_TYPE_IBM128:
    return 106;
  case FO_TYPE_FLOAT128:
    return 113;
  default:
    return 0;
  }
}

bool fo_type_is_integer(const FoType *type) {
  return type->kind >= FO_TYPE_BOOL && type->kind <= FO_TYPE_ENUM;
}

bool fo_type_is_floating(const FoType *type) {
  return significand_bits(element(type)) > 0;
}

bool fo_type_is_scalar(const FoType *type) {
  return fo_type_is_integer(type) || type->kind == FO_TYPE_POINTER ||
         (fo_type_is_floating(type) && type->kind != FO_TYPE_ATOMIC);
}

bool fo_type_is_variable(const FoType *type) {
  return type->kind == FO_TYPE_VARIABLE_ARRAY ||
         ((type->kind == FO_TYPE_POINTER || fo_type_is_array(type)) &&
          fo_type_is_variable(fo_type_inner(type->canonical)));
}

bool fo_type_is_assignable(const FoType *type) {
  if (fo_type_is_const(type))
    return false;
  if (fo_type_is_array(type))
    return fo_type_is_assignable(fo_type_inner(type));
  FO_FOR_EACH (FoDecl, field, fo_type_fields(type))
    if (!fo_type_is_assignable(fo_decl_type(field)))
      return false;
  return true;
}

bool fo_type_is_pod(const FoType *type) {
  return clang_isPODType(fo_type_handle(type));
}

bool fo_type_is_variadic(const FoType *function) {
  return clang_isFunctionTypeVariadic(fo_type_handle(function));
}

bool fo_type_is_dependent(const FoType *type) {
  type = fo_type_referent(type->canonical);
  if (type->kind == FO_TYPE_RECORD)
    return fo_type_size(type) == CXTypeLayoutError_Dependent;
  return type->kind == FO_TYPE_UNKNOWN || type->kind == FO_TYPE_DEPENDENT ||
         type->kind == FO_TYPE_UNDEDUCED;
}

int fo_type_precision(const FoType *type) {
  type = element(type);
  return significand_bits(type) ? significand_bits(type) : 8 * (int)fo_type_size(type);
}

long long fo_type_size(const FoType *type) {
  return clang_Type_getSizeOf(fo_type_handle(type->canonical));
}

long long fo_type_length(const FoType *type) {
  return clang_getArraySize(fo_type_handle(type->canonical));
}

const char *fo_type_spelling(const FoType *type) {
  return fo_string(type->unit->arena, clang_getTypeSpelling(fo_type_handle(type)));
}

const FoType *fo_type_inner(const FoType *type) {
  while (type->sugar && type != type->canonical)
    type = fo_type_desugar(type);
  CXType handle = named(fo_type_handle(type));
  if (type->kind == FO_TYPE_POINTER || fo_type_is_reference(type))
    handle = clang_getPointeeType(handle);
  else if (type->kind == FO_TYPE_ATOMIC)
    handle = clang_Type_getValueType(handle);
  else if (type->kind == FO_TYPE_ENUM)
    handle = clang_getEnumDeclIntegerType(clang_getTypeDeclaration(handle));
  else
    handle = fo_type_is_function(type) ? clang_getResultType(handle) : clang_getElementType(handle);
  return fo_type_of(type->unit, handle);
}

const FoType *fo_type_referent(const FoType *type) {
  return fo_type_is_reference(type) ? fo_type_inner(type) : type;
}

const FoType *fo_type_desugar(const FoType *type) {
  if (type->sugar != FO_BY_TYPEDEF)
    return type->canonical;
  CXCursor declaration = clang_getTypeDeclaration(fo_type_handle(type));
  return fo_type_of(type->unit, clang_getTypedefDeclUnderlyingType(declaration));
}

const FoType *fo_type_writable(const FoType *type) {
  while (type->sugar == FO_BY_TYPEDEF && fo_type_is_variable(type))
    type = fo_type_desugar(type);
  return type->sugar && type->sugar != FO_BY_TYPEDEF ? type->canonical : type;
}

FoQualifiers fo_type_index_qualifiers(const FoType *type) {
  const char *at = fo_type_is_array(type) ? strchr(fo_type_spelling(type), '[') : NULL;
  FoQualifiers qualifiers = 0;
  for (size_t length; at && (*at == '[' || *at == ' '); at += length) {
    length = strcspn(++at, " ]");
    qualifiers |= (fo_words_hold("const", at, length) ? FO_CONST : 0) |
                  (fo_words_hold("volatile", at, length) ? FO_VOLATILE : 0) |
                  (fo_words_hold("restrict __restrict", at, length) ? FO_RESTRICT : 0);
    if (!qualifiers)
      break;
  }
  return qualifiers;
}

const FoType *fo_type_unqualified(const FoType *type) {
  return type->kind ? fo_type_of(type->unit, clang_getUnqualifiedType(fo_type_handle(type))) : type;
}

const FoType *fo_type_parameter(const FoType *function, unsigned index) {
  CXType handle = clang_getArgType(fo_type_handle(function), index);
  return handle.kind == CXType_Invalid ? NULL : fo_type_of(function->unit, handle);
}

const FoType *fo_type_argument(const FoType *type, unsigned index) {
  CXType handle = fo_type_handle(type);
  return (int)index < clang_Type_getNumTemplateArguments(handle)
             ? fo_type_of(type->unit, clang_Type_getTemplateArgumentAsType(handle, index))
             : NULL;
}

FoDecl *fo_type_declaration(const FoType *type) {
  return fo_decl_of(type->unit, clang_getTypeDeclaration(fo_type_handle(type)));
}

static enum CXVisitorResult add_field(CXCursor field, void *data) {
  Type *record = data;
  g_ptr_array_add(record->fields, fo_decl_of(record->type.unit, field));
  return CXVisit_Continue;
}

const GPtrArray *fo_type_fields(const FoType *type) {
  Type *record = (Type *)type->bare;
  if (!record->fields) {
    record->fields = fo_arena_list(type->unit->arena);
    if (type->kind == FO_TYPE_RECORD)
      clang_Type_visitFields(record->handle, add_field, record);
  }
  return record->fields;
}

/* The types of a unit. Each is made once, so two are the same if their pointers are. */
#ifndef FO_SYNTAX_TYPE_H
#define FO_SYNTAX_TYPE_H

#include "syntax/unit.h"

typedef enum {
  FO_TYPE_NONE, /* Of a statement, or of a list in braces or parentheses that has no type yet. */
  FO_TYPE_VOID,
  FO_TYPE_BOOL,
  FO_TYPE_CHAR,
  FO_TYPE_UCHAR,
  FO_TYPE_USHORT,
  FO_TYPE_UINT,
  FO_TYPE_ULONG,
  FO_TYPE_ULONGLONG,
  FO_TYPE_SCHAR,
  FO_TYPE_SHORT,
  FO_TYPE_INT,
  FO_TYPE_LONG,
  FO_TYPE_LONGLONG,
  FO_TYPE_OTHER_INTEGER, /* Wide characters and __int128. */
  FO_TYPE_ENUM,
  FO_TYPE_FLOAT,
  FO_TYPE_DOUBLE,
  FO_TYPE_LONG_DOUBLE,
  FO_TYPE_HALF, /* __fp16 */
  FO_TYPE_FLOAT16,
  FO_TYPE_BFLOAT16,
  FO_TYPE_FLOAT128,
  FO_TYPE_IBM128,
  FO_TYPE_COMPLEX,
  FO_TYPE_VECTOR,
  FO_TYPE_EXT_VECTOR,
  FO_TYPE_ATOMIC,
  FO_TYPE_POINTER,
  FO_TYPE_NULLPTR,
  FO_TYPE_LVALUE_REFERENCE,
  FO_TYPE_RVALUE_REFERENCE,
  FO_TYPE_RECORD,
  FO_TYPE_CONSTANT_ARRAY,
  FO_TYPE_VARIABLE_ARRAY,
  FO_TYPE_UNSIZED_ARRAY, /* Its length is not given, or depends on a template's parameters. */
  FO_TYPE_FUNCTION,
  FO_TYPE_OLD_FUNCTION, /* With no prototype. */
  FO_TYPE_OVERLOADS,
  FO_TYPE_UNKNOWN,   /* Of an expression that only an instantiation can give a type. */
  FO_TYPE_DEPENDENT, /* A template's parameter, or a type that is named by way of one. */
  FO_TYPE_UNDEDUCED, /* `auto` in a template. */
  FO_TYPE_SCALABLE,  /* A vector whose length is not known, as in Arm's SVE or RISC-V's V.
                      */
  FO_TYPE_OTHER,
} FoTypeKind;

/* How a type is written, at its outermost level. */
typedef enum {
  FO_WRITTEN_OUT,
  FO_BY_TYPEDEF,
  FO_BY_AUTO,
  FO_BY_OTHER_SUGAR, /* typeof, decltype, a template's parameter and the like. */
} FoSugar;

typedef enum { FO_CONST = 1, FO_VOLATILE = 2, FO_RESTRICT = 4 } FoQualifiers;

/* A parameter that is declared as an array or a function keeps that type, as do its uses. */
struct FoType {
  FoTypeKind kind; /* Of the canonical type. */
  FoSugar sugar;
  FoQualifiers qualifiers;         /* Also those of an array's elements. */
  FoQualifiers written_qualifiers; /* Without those that the sugar brings. */
  const FoType *canonical;
  const FoType *bare; /* Canonical and unqualified. */
  FoUnit *unit;
};

static inline bool fo_type_is_const(const FoType *type) {
  return type->qualifiers & FO_CONST;
}

static inline bool fo_type_is_volatile(const FoType *type) {
  return type->qualifiers & FO_VOLATILE;
}

/* Apart from sugar and qualifiers. */
static inline bool fo_type_same(const FoType *left, const FoType *right) {
  return left->bare == right->bare;
}

static inline bool fo_type_is_array(const FoType *type) {
  return type->kind == FO_TYPE_CONSTANT_ARRAY || type->kind == FO_TYPE_VARIABLE_ARRAY ||
         type->kind == FO_TYPE_UNSIZED_ARRAY;
}

static inline bool fo_type_is_function(const FoType *type) {
  return type->kind == FO_TYPE_FUNCTION || type->kind == FO_TYPE_OLD_FUNCTION;
}

static inline bool fo_type_is_vector(const FoType *type) {
  return type->kind == FO_TYPE_VECTOR || type->kind == FO_TYPE_EXT_VECTOR;
}

static inline bool fo_type_is_reference(const FoType *type) {
  return type->kind == FO_TYPE_LVALUE_REFERENCE || type->kind == FO_TYPE_RVALUE_REFERENCE;
}

/* type.c */

bool fo_type_is_integer(const FoType *type);  /* Also enumerations and _Bool. */
bool fo_type_is_floating(const FoType *type); /* Real, complex, a vector or an atomic of those. */
bool fo_type_is_scalar(const FoType *type);   /* Arithmetic, a vector of it, or a pointer. */
bool fo_type_is_variable(const FoType *type); /* Variably modified (C17 6.7.6). */
bool fo_type_is_assignable(const FoType *type);
bool fo_type_is_pod(const FoType *type);
bool fo_type_is_variadic(const FoType *function);

/* Whether only an instantiation can tell what kind of type it is. That is not so for `T *`. */
bool fo_type_is_dependent(const FoType *type);

/* The bits of precision of a floating type's significand, or of an integer type's value. */
int fo_type_precision(const FoType *type);

long long fo_type_size(const FoType *type);   /* Negative if it is not known. */
long long fo_type_length(const FoType *type); /* Of a constant array; else negative. */
const char *fo_type_spelling(const FoType *type);

/* The type that it is derived from, with its sugar: what a pointer or a reference leads to, an
 * element, a function's result, or an enumeration's integer type. Else of kind FO_TYPE_NONE. */
const FoType *fo_type_inner(const FoType *type);

/* What a reference refers to; else the type itself. */
const FoType *fo_type_referent(const FoType *type);

/* One step of sugar less: what a typedef, typeof or the like stands for. */
const FoType *fo_type_desugar(const FoType *type);

/* The type as it can be written outside its function: without typeof, and without the names of
 * local typedefs for variable-length types. Only the outermost level is changed. */
const FoType *fo_type_writable(const FoType *type);

/* Those in the brackets of a parameter such as `a[restrict 3]` (C17 6.7.6.3p7). */
FoQualifiers fo_type_index_qualifiers(const FoType *type);

/* It keeps as much sugar as it can. */
const FoType *fo_type_unqualified(const FoType *type);

/* Of a function type; NULL past the last. */
const FoType *fo_type_parameter(const FoType *function, unsigned index);

/* A template's argument, with its sugar. NULL past the last; of kind FO_TYPE_NONE for a value. */
const FoType *fo_type_argument(const FoType *type, unsigned index);

/* Of the typedef, tag or template that the type is written with; or NULL. */
FoDecl *fo_type_declaration(const FoType *type);

/* FoDecl, without those of base classes. Empty unless it is a structure, a union or a class. */
const GPtrArray *fo_type_fields(const FoType *type);

/* classes.c */

/* Whether a program surely cannot tell that a value of the type has been copied. */
bool fo_type_is_trivial(const FoType *type);
bool fo_type_may_be_trivial(const FoType *type); /* As far as templates show. */

/* Likewise for a move: the type is made of trivial ones and of strings, vectors and the like. */
bool fo_type_moves_unseen(const FoType *type);

/* Whether the type is arithmetic, or a trivial class of such members with none mutable. */
bool fo_type_is_numbers(const FoType *type);

/* Whether the end of an object's life may run code. */
bool fo_type_may_have_destructor(const FoType *type);

/* FoDecl: the class's own functions of that name, or with NULL its constructors. For an implicit
 * instance these, and the FoType of each base, are its template's. */
GPtrArray *fo_type_methods(const FoType *type, const char *name);
GPtrArray *fo_type_bases(const FoType *type);
GPtrArray *fo_type_template_parameters(const FoType *type); /* FoDecl: those that are types. */

/* Appends the FoDecl of each written destructor that runs at the end of an object's life. */
void fo_type_destructors(const FoType *type, GPtrArray *destructors);

/* Of a lambda's type; else NULL. */
FoDecl *fo_type_call_operator(const FoType *type);

#endif

/* The kinds of node and declaration, and the operators, named as Clang names them. */
#ifndef FO_SYNTAX_KIND_H
#define FO_SYNTAX_KIND_H

#include <stdbool.h>

/* The high byte is the group, which the functions below test. */
typedef enum {
  FO_NO_KIND,

  FO_FUNCTION_DECL = 0x100,
  FO_METHOD_DECL,
  FO_CONSTRUCTOR_DECL,
  FO_DESTRUCTOR_DECL,
  FO_CONVERSION_DECL,
  FO_FUNCTION_TEMPLATE_DECL,
  FO_VAR_DECL,
  FO_PARAM_DECL,
  FO_FIELD_DECL,
  FO_ENUM_CONSTANT_DECL,
  FO_VALUE_TEMPLATE_PARAM_DECL,
  FO_TYPEDEF_DECL,
  FO_TYPE_ALIAS_DECL,
  FO_STRUCT_DECL,
  FO_UNION_DECL,
  FO_CLASS_DECL,
  FO_ENUM_DECL,
  FO_CLASS_TEMPLATE_DECL,
  FO_NAMESPACE_DECL,
  FO_USING_DECL, /* Also a using-directive. */
  FO_STATIC_ASSERT_DECL,
  FO_UNEXPOSED_DECL, /* Such as a structured binding. */
  FO_OTHER_DECL,

  FO_INTEGER_LITERAL = 0x200,
  FO_FLOATING_LITERAL,
  FO_CHARACTER_LITERAL,
  FO_BOOL_LITERAL,
  FO_STRING_LITERAL,
  FO_COMPOUND_LITERAL,
  FO_NAME_EXPR,
  FO_MEMBER_EXPR,
  FO_SUBSCRIPT_EXPR,
  FO_CALL_EXPR, /* Also of an overloaded operator or a constructor. */
  FO_PAREN_EXPR,
  FO_UNARY_OPERATOR,
  FO_BINARY_OPERATOR,
  FO_COMPOUND_ASSIGNMENT,
  FO_CONDITIONAL_OPERATOR,
  FO_IMPLICIT_EXPR, /* An implicit conversion, or another wrapper with no text. */
  FO_C_CAST_EXPR,
  FO_STATIC_CAST_EXPR,
  FO_FUNCTIONAL_CAST_EXPR,
  FO_DYNAMIC_CAST_EXPR,
  FO_CONVERT_VECTOR_EXPR,
  FO_INIT_LIST_EXPR,
  FO_SIZEOF_EXPR, /* Also alignof and noexcept. */
  FO_TYPEID_EXPR,
  FO_GENERIC_EXPR,
  FO_REQUIRES_EXPR,
  FO_STATEMENT_EXPR,
  FO_LABEL_ADDRESS_EXPR,
  FO_FUNCTION_NAME_EXPR, /* __func__ and its kin. Its child, if it has one, is the string. */
  FO_THIS_EXPR,
  FO_NEW_EXPR,
  FO_DELETE_EXPR,
  FO_THROW_EXPR,
  FO_AWAIT_EXPR, /* Also co_yield. */
  FO_LAMBDA_EXPR,
  FO_BLOCK_EXPR, /* ^{ ... } */
  FO_PACK_EXPANSION_EXPR,
  FO_UNEXPOSED_EXPR, /* Nothing is known of it: it may do anything. */
  FO_OTHER_EXPR,

  FO_COMPOUND_STMT = 0x300,
  FO_DECL_STMT,
  FO_NULL_STMT,
  FO_IF_STMT,
  FO_SWITCH_STMT,
  FO_CASE_STMT,
  FO_DEFAULT_STMT,
  FO_LABEL_STMT,
  FO_FOR_STMT,
  FO_RANGE_FOR_STMT,
  FO_WHILE_STMT,
  FO_DO_STMT,
  FO_GOTO_STMT,
  FO_INDIRECT_GOTO_STMT,
  FO_BREAK_STMT,
  FO_CONTINUE_STMT,
  FO_RETURN_STMT,
  FO_CO_RETURN_STMT,
  FO_TRY_STMT,
  FO_ASM_STMT,
  FO_WRAPPER_STMT, /* Its child has attributes, or is the body of a coroutine. */
  FO_OTHER_STMT,

  /* Names that are no expressions. */
  FO_TYPE_REF = 0x400,
  FO_TEMPLATE_REF,
  FO_MEMBER_REF, /* In a designator or a constructor's initializer. */
  FO_LABEL_REF,
  FO_OVERLOADS_REF,
  FO_OTHER_REF,

  FO_ALIGNED_ATTR = 0x500,
  FO_ASM_LABEL_ATTR,
  FO_OTHER_ATTR,
} FoKind;

static inline bool fo_kind_is_declaration(FoKind kind) {
  return kind >> 8 == FO_OTHER_DECL >> 8;
}

static inline bool fo_kind_is_expression(FoKind kind) {
  return kind >> 8 == FO_OTHER_EXPR >> 8;
}

static inline bool fo_kind_is_statement(FoKind kind) {
  return kind >> 8 == FO_OTHER_STMT >> 8;
}

static inline bool fo_kind_is_reference(FoKind kind) {
  return kind >> 8 == FO_OTHER_REF >> 8;
}

static inline bool fo_kind_is_attribute(FoKind kind) {
  return kind >> 8 == FO_OTHER_ATTR >> 8;
}

/* Lambdas too. */
static inline bool fo_kind_is_function(FoKind kind) {
  return kind == FO_FUNCTION_DECL || kind == FO_METHOD_DECL || kind == FO_CONSTRUCTOR_DECL ||
         kind == FO_DESTRUCTOR_DECL || kind == FO_CONVERSION_DECL ||
         kind == FO_FUNCTION_TEMPLATE_DECL || kind == FO_LAMBDA_EXPR;
}

static inline bool fo_kind_is_tag(FoKind kind) {
  return kind == FO_STRUCT_DECL || kind == FO_UNION_DECL || kind == FO_ENUM_DECL ||
         kind == FO_CLASS_DECL;
}

/* Each is one bit, so that they make sets. */
typedef enum {
  FO_OP_NONE = 0,
  FO_OP_MUL = 1 << 0,
  FO_OP_DIV = 1 << 1,
  FO_OP_REM = 1 << 2,
  FO_OP_ADD = 1 << 3,
  FO_OP_SUB = 1 << 4,
  FO_OP_SHIFT_LEFT = 1 << 5,
  FO_OP_BIT_AND = 1 << 6,
  FO_OP_BIT_XOR = 1 << 7,
  FO_OP_BIT_OR = 1 << 8,
  FO_OP_THREE_WAY = 1 << 9,
  FO_OP_LT = 1 << 10,
  FO_OP_GT = 1 << 11,
  FO_OP_LE = 1 << 12,
  FO_OP_GE = 1 << 13,
  FO_OP_EQ = 1 << 14,
  FO_OP_NE = 1 << 15,
  FO_OP_AND = 1 << 16,
  FO_OP_OR = 1 << 17,
  FO_OP_ASSIGN = 1 << 18,
  FO_OP_COMMA = 1 << 19,
  FO_OP_MEMBER_POINTER = 1 << 20, /* .* and ->* */
  FO_OP_PRE_STEP = 1 << 21,       /* With FO_OP_ADD for ++, and FO_OP_SUB for --. */
  FO_OP_POST_STEP = 1 << 22,
  FO_OP_ADDRESS = 1 << 23,
  FO_OP_DEREF = 1 << 24,
  FO_OP_PLUS = 1 << 25,
  FO_OP_MINUS = 1 << 26,
  FO_OP_COMPLEMENT = 1 << 27,
  FO_OP_NOT = 1 << 28,
  FO_OP_COMPLEX_PART = 1 << 29, /* __real__ and __imag__ */
  FO_OP_EXTENSION = 1 << 30,
  FO_OP_SHIFT_RIGHT = 1U << 31,

  FO_OPS_SHIFT = FO_OP_SHIFT_LEFT | FO_OP_SHIFT_RIGHT,
  FO_OPS_ARITHMETIC = FO_OP_MUL | FO_OP_DIV | FO_OP_ADD | FO_OP_SUB,
  FO_OPS_INTEGER = FO_OP_REM | FO_OPS_SHIFT | FO_OP_BIT_AND | FO_OP_BIT_XOR | FO_OP_BIT_OR,
  FO_OPS_COMPARISON =
      FO_OP_THREE_WAY | FO_OP_LT | FO_OP_GT | FO_OP_LE | FO_OP_GE | FO_OP_EQ | FO_OP_NE,
  FO_OPS_STEP = FO_OP_PRE_STEP | FO_OP_POST_STEP,
} FoOperator;

#endif

/* What the typed form knows of the libraries: which calls reach them, and the containers and
 * iterators of C++ whose elements are contiguous. */
#include "loop/loop.h"
#include "syntax/macro.h"

static bool is_standard(const FoDecl *decl, const char *names) {
  return fo_is_one_of(fo_decl_name(decl), names) && fo_decl_is(decl, FO_IS_SYSTEM) &&
         fo_is_one_of(fo_decl_name(fo_decl_parent(decl)), "std __1 __ndk1 __gnu_cxx");
}

/* A name alone does not tell: a namespace or the program may have its own `sqrt`. In C, a name with
 * external linkage is the library's, whoever declares it (C17 7.1.3). */
static bool is_library(const FoDecl *function) {
  if (fo_decl_kind(function) != FO_FUNCTION_DECL)
    return false;
  const FoDecl *definition = fo_decl_definition(function);
  if (fo_decl_is(definition ? definition : fo_decl_first(function), FO_IS_SYSTEM)) {
    const FoDecl *scope = fo_decl_parent(function);
    return fo_decl_kind(scope) != FO_NAMESPACE_DECL ||
           fo_is_one_of(fo_decl_name(scope), "std __1 __ndk1 __math");
  }
  return !definition &&
         (g_str_has_prefix(fo_decl_name(function), "__builtin_") || !function->unit->is_cxx);
}

const char *fo_loop_callee(const FoNode *call) {
  return call->kind == FO_CALL_EXPR && is_library(call->decl)
             ? fo_library_family(call->tree->arena, fo_decl_name(call->decl))
             : "";
}

bool fo_loop_calls_math(const FoNode *call) {
  FoLibraryRole role = fo_library_role(fo_loop_callee(call));
  return role == FO_EXACT_MATH || fo_role_computes(role);
}

bool fo_loop_calls_standard(const FoNode *call, const char *names) {
  return call->kind == FO_CALL_EXPR && is_standard(call->decl, names);
}

bool fo_loop_library_checks(FoUnit *unit) {
  FoMacro *hardening = fo_macro_named(unit, "_LIBCPP_HARDENING_MODE");
  return fo_macro_named(unit, "_GLIBCXX_ASSERTIONS") ||
         (hardening && hardening->body->len > 0 &&
          !g_str_has_suffix(hardening->body->pdata[0], "_DEFAULT") &&
          !g_str_has_suffix(hardening->body->pdata[0], "_NONE"));
}

static bool is_standard_class(const FoType *type, const char *names) {
  return type->kind == FO_TYPE_RECORD && is_standard(fo_type_declaration(type->bare), names);
}

bool fo_loop_is_container(const FoType *type) {
  return is_standard_class(type, "vector array span");
}

const FoType *fo_loop_complex_part(const FoType *type) {
  const FoType *part = type->kind == FO_TYPE_COMPLEX        ? fo_type_inner(type->canonical)
                       : is_standard_class(type, "complex") ? fo_type_argument(type->bare, 0)
                                                            : NULL;
  return part && fo_loop_is_real(part->kind) ? part : NULL;
}

FoNode *fo_loop_container(const FoNode *call) {
  FoDecl *method = call->decl;
  if (call->kind != FO_CALL_EXPR || fo_decl_kind(method) != FO_METHOD_DECL ||
      !is_standard(fo_decl_parent(method), "vector array span valarray"))
    return NULL;
  if (fo_is_one_of(fo_decl_name(method), "size data begin end cbegin cend"))
    return fo_call_object(call);
  bool is_subscript = g_str_equal(fo_decl_name(method), "operator[]") && fo_node_child(call, 2) &&
                      fo_type_is_integer(fo_node_last_child(call)->type);
  /* A vector loop would check the subscript of one lane only. */
  return is_subscript && !fo_loop_library_checks(method->unit) ? (FoNode *)call + 1 : NULL;
}

static bool is_iterator(const FoType *type) {
  return is_standard_class(type, "__normal_iterator __wrap_iter") &&
         fo_type_argument(type->bare, 0)->kind == FO_TYPE_POINTER;
}

/* libclang gives an array parameter the type that it was declared with. */
bool fo_loop_is_address(const FoType *type) {
  return type->kind == FO_TYPE_POINTER || fo_type_is_array(type) || is_iterator(type);
}

const FoType *fo_loop_element(const FoType *type) {
  if (fo_loop_is_container(type))
    return fo_type_argument(type->bare, 0);
  return fo_type_inner(is_iterator(type) ? fo_type_argument(type->bare, 0) : type);
}

static FoOperands iterator_operands(const FoNode *call) {
  static const struct {
    const char *name;
    FoOperator unary, binary;
  } OPERATORS[] = {{"operator++", FO_OP_ADD | FO_OP_PRE_STEP, FO_OP_ADD | FO_OP_POST_STEP},
                   {"operator+", FO_OP_NONE, FO_OP_ADD},
                   {"operator-", FO_OP_NONE, FO_OP_SUB},
                   {"operator==", FO_OP_NONE, FO_OP_EQ},
                   {"operator!=", FO_OP_NONE, FO_OP_NE},
                   {"operator<", FO_OP_NONE, FO_OP_LT},
                   {"operator*", FO_OP_DEREF, FO_OP_NONE},
                   {"operator->", FO_OP_MEMBER_POINTER, FO_OP_NONE}};
  FoNode *left = fo_decl_is(call->decl, FO_IS_SYSTEM) ? fo_call_argument(call, 0) : NULL;
  FoNode *right = left ? fo_call_argument(call, 1) : NULL;
  for (size_t i = 0; left && is_iterator(left->type) && i < G_N_ELEMENTS(OPERATORS); i++)
    if (g_str_equal(fo_decl_name(call->decl), OPERATORS[i].name))
      return (FoOperands){right ? OPERATORS[i].binary : OPERATORS[i].unary, left, right};
  return (FoOperands){0};
}

FoOperands fo_loop_operands(const FoNode *node) {
  if (node->kind == FO_CALL_EXPR)
    return iterator_operands(node);
  /* C++20 makes `!(a == b)` of `a != b`. */
  if (node->kind == FO_UNEXPOSED_EXPR && node->size > 2 && fo_node_is_unary(node + 1, FO_OP_NOT) &&
      node[2].kind == FO_CALL_EXPR) {
    FoOperands equal = iterator_operands(node + 2);
    return equal.op == FO_OP_EQ ? (FoOperands){FO_OP_NE, equal.left, equal.right} : (FoOperands){0};
  }
  if (node->kind == FO_UNARY_OPERATOR)
    return (FoOperands){node->op, (FoNode *)node + 1, NULL};
  return node->kind == FO_BINARY_OPERATOR || node->kind == FO_COMPOUND_ASSIGNMENT
             ? (FoOperands){node->op, (FoNode *)node + 1, fo_node_last_child(node)}
             : (FoOperands){0};
}

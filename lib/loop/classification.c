/* Reads signbit, isnan, isinf and isfinite as tests of bits, which raise no flag (C17 F.3). The
 * isinf of glibc's <math.h> is another built-in, for which Clang compares; it is not read. */
#include "loop/reader.h"
#include <math.h>

/* Whether it matters only if the value is zero. */
static bool is_tested(const FoNode *node) {
  while (node->parent->kind == FO_PAREN_EXPR)
    node = node->parent;
  const FoNode *user = node->parent;
  if (user->kind == FO_IF_STMT || user->kind == FO_CONDITIONAL_OPERATOR)
    return node == user + 1;
  return fo_node_is_unary(user, FO_OP_NOT) || fo_node_is_binary(user, FO_OP_AND | FO_OP_OR) ||
         (fo_node_is_implicit(user) && user->type->kind == FO_TYPE_BOOL);
}

/* C17 7.12.3 promises only a value other than zero. */
static bool gives_one(const FoNode *call) {
  return call->type->kind == FO_TYPE_BOOL ||
         fo_is_one_of(fo_decl_name(call->decl), "__builtin_isnan __builtin_isfinite");
}

static FoValue *has_sign(FoCountedLoop *loop, FoValue *value) {
  return fo_value_make(loop, (FoValue){FO_VALUE_SIGNBIT, FO_TYPE_BOOL, .operands = {value}});
}

static FoValue *exceeds(FoCountedLoop *loop, FoValue *value, FoValue *limit) {
  return has_sign(loop, fo_value_make(loop, (FoValue){FO_VALUE_BEYOND, value->type,
                                                      .operands = {value, limit}}));
}

FoValue *fo_read_classification(FoReader *reader, FoNode *call) {
  FoCountedLoop *loop = reader->loop;
  const char *name = fo_loop_callee(call);
  FoNode *argument = fo_call_argument(call, 0);
  if (!fo_is_one_of(name, "signbit isnan isinf isfinite") || loop->is_stretch || !argument ||
      !fo_loop_is_real(argument->type->kind) ||
      fo_node_strip(argument)->type->kind != argument->type->kind ||
      (!gives_one(call) && !is_tested(call)))
    return NULL;
  FoValue *value = fo_read_as(reader, argument, argument->type->kind);
  if (g_str_equal(name, "signbit"))
    return has_sign(loop, value);
  FoValue *infinity = fo_value_number(loop, INFINITY, value->type);
  FoValue *is_nan = exceeds(loop, value, infinity);
  FoValue *is_finite =
      exceeds(loop, infinity,
              fo_value_make(loop, (FoValue){FO_VALUE_ABS, value->type, .operands = {value}}));
  if (g_str_equal(name, "isinf"))
    return fo_value_not(loop, fo_value_binary(loop, FO_OP_OR, is_nan, is_finite));
  return g_str_equal(name, "isnan") ? is_nan : is_finite;
}

/* Computes a constant expression in a direction.
 *
 * Each step is computed in the widest format at hand and in the direction, then cut to the target's
 * format in the same direction. Rounding twice the same way is the same as rounding once, except to
 * nearest, which compilers do by themselves. */
#include "rounding/evaluate.h"
#include "facts/conversions.h"
#include "syntax/macro.h"
#include <fenv.h>
#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_VARIABLE_DEPTH = 16, MAX_INSTANCE_STEPS = 1000 };

static int limit(FoUnit *unit, const char *name) {
  g_autoptr(GString) text = g_string_new(NULL);
  FO_FOR_EACH (const char, word, fo_macro_named(unit, name)->body)
    g_string_append(text, fo_is_one_of(word, "( )") ? "" : word);
  return (int)strtol(text->str, NULL, 10);
}

FoFormat fo_format_of(FoUnit *unit, FoTypeKind kind) {
  switch (kind) {
  case FO_TYPE_FLOAT16:
    return (FoFormat){11, -13, 16, "f16"};
  case FO_TYPE_FLOAT:
    return (FoFormat){24, -125, 128, "f"};
  case FO_TYPE_DOUBLE:
    return (FoFormat){53, -1021, 1024, ""};
  case FO_TYPE_LONG_DOUBLE:
    return (FoFormat){limit(unit, "__LDBL_MANT_DIG__"), limit(unit, "__LDBL_MIN_EXP__"),
                      limit(unit, "__LDBL_MAX_EXP__"), "L"};
  case FO_TYPE_FLOAT128:
    return (FoFormat){113, -16381, 16384, "Q"};
  default:
    return (FoFormat){0};
  }
}

static FoFormat format_of(const FoNode *node) {
  return fo_format_of(node->tree->unit, node->type->kind);
}

/* Starts a step. Its operands must be read from volatile objects after this. */
static void begin_step(const FoEvaluation *evaluation) {
  feclearexcept(FE_ALL_EXCEPT);
  if (evaluation->mode == FO_UPWARD)
    fesetround(FE_UPWARD);
  else
    fesetround(evaluation->mode == FO_DOWNWARD ? FE_DOWNWARD : FE_TOWARDZERO);
}

/* Ends the step, and cuts its result to the format. */
static FoWide end_step(FoEvaluation *evaluation, FoFormat format, const volatile FoWide *result) {
  bool is_inexact = fetestexcept(FE_INEXACT) != 0;
  fesetround(FE_TONEAREST);
  int digits = format.digits;
  FoWide value = *result;
  evaluation->is_too_wide |= is_inexact && digits > FO_WIDE_DIGITS;
  /* The sign of an exact zero depends on the direction too (IEC 60559 6.3). */
  evaluation->has_rounded |= is_inexact || (value == 0 && signbit(value));
  if (!isfinite(value) || value == 0 || digits > FO_WIDE_DIGITS)
    return value;
  int exponent;
  FO_WIDE(frexp)(value, &exponent);
  int scale = digits - MAX(exponent, format.min_exponent);
  bool grows = evaluation->mode == (value > 0 ? FO_UPWARD : FO_DOWNWARD);
  FoWide units = FO_WIDE(ldexp)(FO_WIDE(fabs)(value), scale);
  FoWide size = FO_WIDE(ldexp)(grows ? FO_WIDE(ceil)(units) : FO_WIDE(floor)(units), -scale);
  FoWide largest = FO_WIDE(ldexp)(1 - FO_WIDE(ldexp)(1, -digits), format.max_exponent);
  if (size > largest)
    size = grows ? INFINITY : largest;
  evaluation->has_rounded |= size != FO_WIDE(fabs)(value);
  return FO_WIDE(copysign)(size, value);
}

FoWide fo_evaluate_conversion(FoEvaluation *evaluation, FoFormat format, FoWide value) {
  volatile FoWide result = value;
  begin_step(evaluation);
  return end_step(evaluation, format, &result);
}

static FoWide compute(FoEvaluation *evaluation, FoFormat format, volatile FoWide a, char sign,
                      volatile FoWide b) {
  volatile FoWide result;
  begin_step(evaluation);
  if (sign == '*' || sign == '/')
    result = sign == '*' ? a * b : a / b;
  else
    result = sign == '+' ? a + b : a - b;
  return end_step(evaluation, format, &result);
}

/* The compiler spells DBL_MAX and its kin in decimal, but they stand for exact values. */
static bool is_predefined(const FoNode *literal, const char *spelling) {
  static const char *const TYPES[] = {"FLT",    "DBL",   "LDBL",   "FLT16", "FLT32",
                                      "FLT32X", "FLT64", "FLT64X", "FLT128"};
  static const char *const LIMITS[] = {"MAX", "MIN", "EPSILON", "DENORM_MIN", "NORM_MAX"};
  for (size_t i = 0; i < G_N_ELEMENTS(TYPES) && fo_node_is_predefined(literal); i++)
    for (size_t k = 0; k < G_N_ELEMENTS(LIMITS); k++) {
      g_autofree char *name = g_strdup_printf("__%s_%s__", TYPES[i], LIMITS[k]);
      const FoMacro *macro = fo_macro_named(literal->tree->unit, name);
      if (macro && g_ptr_array_find_with_equal_func(macro->body, spelling, g_str_equal, NULL))
        return true;
    }
  return false;
}

/* Without digit separators and line splices. */
static const char *spelling_of(const FoNode *literal) {
  GString *text = fo_arena_string(literal->tree->arena);
  for (const char *c = fo_node_first_word(literal); *c; c++)
    if (!strchr("'\\\r\n", *c))
      g_string_append_c(text, *c);
  return text->str;
}

/* Clang's own answer, where a double or a 64-bit integer holds it. */
static bool ask_clang(const FoNode *node, FoWide *value) {
  FoFolded folded = fo_node_fold(node);
  int precision = fo_type_precision(node->type);
  *value = folded.value;
  return folded.kind == FO_FOLDED_FLOATING ? precision <= DBL_MANT_DIG || node->kind == FO_CALL_EXPR
                                           : folded.kind && precision <= MIN(64, LDBL_MANT_DIG);
}

static bool evaluate_literal(FoEvaluation *evaluation, const FoNode *node, FoWide *value) {
  const char *spelling = spelling_of(node);
  bool is_limit = is_predefined(node, spelling);
  if (is_limit && ask_clang(node, value))
    return true;
  locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
  char *suffix = NULL;
  if (!is_limit)
    begin_step(evaluation);
  volatile FoWide result = FO_READ_WIDE(spelling, &suffix, plain);
  if (is_limit && format_of(node).digits == LDBL_MANT_DIG)
    result = strtold_l(spelling, NULL, plain);
  *value = is_limit ? result : end_step(evaluation, format_of(node), &result);
  freelocale(plain);
  evaluation->suffix = suffix;
  /* Any other suffix makes a user-defined literal. */
  return suffix > spelling && strspn(suffix, "fFlLiIjJqQx123468") == strlen(suffix);
}

static bool evaluate_binary(FoEvaluation *evaluation, const FoNode *node, FoWide *value) {
  FoWide operands[2];
  if (!fo_evaluate(evaluation, node + 1, &operands[0]) ||
      !fo_evaluate(evaluation, fo_node_last_child(node), &operands[1]))
    return false;
  volatile FoWide a = operands[0];
  volatile FoWide b = operands[1];
  if (node->op & FO_OPS_COMPARISON & ~FO_OP_THREE_WAY) {
    FoOperator holding = (a < b ? FO_OP_LT : 0) | (a > b ? FO_OP_GT : 0) | (a <= b ? FO_OP_LE : 0) |
                         (a >= b ? FO_OP_GE : 0) | (a == b ? FO_OP_EQ : FO_OP_NE);
    *value = (node->op & holding) != 0;
    return true;
  }
  if (!format_of(node).digits || !(node->op & FO_OPS_ARITHMETIC))
    return false;
  const char *sign = node->op == FO_OP_MUL   ? "*"
                     : node->op == FO_OP_DIV ? "/"
                     : node->op == FO_OP_ADD ? "+"
                                             : "-";
  *value = compute(evaluation, format_of(node), a, *sign, b);
  return true;
}

static bool evaluate_conversion(FoEvaluation *evaluation, const FoNode *node, FoWide *value) {
  if (!fo_evaluate(evaluation, fo_node_last_child(node), value))
    return false;
  if (!format_of(node).digits) {
    *value = node->type->kind == FO_TYPE_BOOL ? *value != 0 : FO_WIDE(trunc)(*value);
    return fo_type_is_floating(fo_node_last_child(node)->type);
  }
  *value = fo_evaluate_conversion(evaluation, format_of(node), *value);
  return true;
}

/* A constant has the value that the pragmas at its own declaration give it. */
static bool evaluate_variable(FoEvaluation *evaluation, const FoNode *name, FoWide *value) {
  const FoFacts *facts = evaluation->facts;
  FoDecl *variable = fo_decl_definition(name->decl);
  unsigned offset;
  FoSource *source = fo_decl_locate(variable, &offset);
  const FoItem *item = source ? fo_source_item_at(source, offset) : NULL;
  const FoType *type = fo_decl_type(variable)->canonical;
  if (fo_decl_kind(variable) != FO_VAR_DECL || !fo_type_is_const(type) ||
      fo_type_is_volatile(type) || evaluation->depth > MAX_VARIABLE_DEPTH)
    return false;
  if (!item)
    return ask_clang(name, value);
  FoCode *code = fo_regions_find(facts->pragmas, item);
  g_autoptr(FoTree) tree = code->tree;
  const FoNode *declaration = fo_tree_find(tree, variable);
  if (!declaration || !fo_node_initializer(declaration))
    return false;
  FoEvaluation inner = {facts, fo_rounding_named(fo_regions_state(code, declaration).round),
                        .depth = evaluation->depth + 1};
  if (inner.mode > FO_TO_NEAREST)
    return fo_evaluate(&inner, fo_node_initializer(declaration), value) && !inner.is_too_wide;
  return ask_clang(fo_node_initializer(declaration), value);
}

static bool holds_floating(const FoNode *node) {
  FO_FOR_SUBTREE (part, (FoNode *)node)
    if (!part->is_unevaluated && fo_type_is_floating(part->type))
      return true;
  return false;
}

bool fo_evaluate(FoEvaluation *evaluation, const FoNode *node, FoWide *value) {
  bool is_integer = fo_type_is_integer(node->type);
  if (is_integer && !holds_floating(node))
    return !node->has_side_effects && ask_clang(node, value);
  if (!is_integer && !format_of(node).digits)
    return false;
  switch (node->kind) {
  case FO_FLOATING_LITERAL:
    return evaluate_literal(evaluation, node, value);
  case FO_PAREN_EXPR:
    return fo_evaluate(evaluation, node + 1, value);
  case FO_UNARY_OPERATOR:
    if ((node->op != FO_OP_MINUS && node->op != FO_OP_PLUS) || is_integer ||
        !fo_evaluate(evaluation, node + 1, value))
      return false;
    *value = node->op == FO_OP_MINUS ? -*value : *value;
    return true;
  case FO_BINARY_OPERATOR:
    return evaluate_binary(evaluation, node, value);
  case FO_CONDITIONAL_OPERATOR:
    return fo_evaluate(evaluation, node + 1, value) &&
           fo_evaluate(evaluation, fo_node_child(node, *value != 0 ? 1 : 2), value);
  case FO_NAME_EXPR:
    return evaluate_variable(evaluation, node, value);
  case FO_CALL_EXPR: /* INFINITY, HUGE_VAL and NAN. */
    return fo_summaries_role(evaluation->facts->summaries, node) == FO_EXACT_MATH &&
           ask_clang(node, value) && !isfinite(*value);
  case FO_C_CAST_EXPR:
  case FO_STATIC_CAST_EXPR:
  case FO_FUNCTIONAL_CAST_EXPR:
    return evaluate_conversion(evaluation, node, value);
  default:
    return fo_node_is_implicit(node) && evaluate_conversion(evaluation, node, value);
  }
}

/* A value in an instance of a template. An integer has a format with no digits. */
typedef struct {
  FoWide value;
  FoFormat format;
} Number;

typedef struct {
  FoEvaluation *evaluation;
  const FoType *parameter;
  FoFormat format; /* That the parameter is taken to have. */
} Instance;

static bool evaluate_in(Instance instance, const FoNode *node, Number *number);

/* The tree of a template lacks the usual arithmetic conversions (C++20 [expr.arith.conv]). */
static bool evaluate_operator_in(Instance instance, FoDependent operation, Number *number) {
  FoEvaluation *evaluation = instance.evaluation;
  Number right;
  if (!fo_is_one_of(operation.sign, operation.right ? "+ - * /" : "+ -") ||
      !evaluate_in(instance, operation.left, number))
    return false;
  if (!operation.right) {
    number->value = *operation.sign == '-' ? -number->value : number->value;
    return true;
  }
  if (!evaluate_in(instance, operation.right, &right))
    return false;
  FoFormat format = right.format.digits > number->format.digits ? right.format : number->format;
  FoWide a = fo_evaluate_conversion(evaluation, format, number->value);
  FoWide b = fo_evaluate_conversion(evaluation, format, right.value);
  *number = (Number){compute(evaluation, format, a, *operation.sign, b), format};
  return true;
}

static bool evaluate_in(Instance instance, const FoNode *node, Number *number) {
  if (node->kind == FO_PAREN_EXPR ||
      (node->kind == FO_INIT_LIST_EXPR && node[1].size + 1 == node->size))
    return evaluate_in(instance, node + 1, number);
  if (!fo_conversions_is_dependent(node)) {
    FoEvaluation fixed = *instance.evaluation; /* This part is rounded by an edit of its own. */
    number->format = format_of(node);
    return fo_evaluate(&fixed, node, &number->value) && !fixed.is_too_wide;
  }
  FoDependent operation = fo_dependent_operator(node);
  if (operation.sign)
    return evaluate_operator_in(instance, operation, number);
  const FoNode *operand = fo_conversions_cast_operand(node);
  if (node->kind == FO_NAME_EXPR && node->target && fo_decl_is(node->decl, FO_IS_CONSTEXPR))
    operand = fo_node_initializer(node->target);
  if (!operand || !fo_type_same(node->type, instance.parameter) ||
      instance.evaluation->steps++ > MAX_INSTANCE_STEPS || !evaluate_in(instance, operand, number))
    return false;
  *number = (Number){fo_evaluate_conversion(instance.evaluation, instance.format, number->value),
                     instance.format};
  return true;
}

bool fo_evaluate_instance(FoEvaluation *evaluation, const FoNode *node, const FoType *parameter,
                          FoFormat format, FoWide *value) {
  Number number;
  if (!evaluate_in((Instance){evaluation, parameter, format}, node, &number))
    return false;
  *value = fo_evaluate_conversion(evaluation, format, number.value);
  return !evaluation->is_too_wide;
}

/* Rounds literals and constant expressions, which no switch at run time can reach.
 *
 * Each step is computed in the widest format at hand and in the direction, then cut to the target's
 * format in the same direction. Rounding twice the same way is the same as rounding once, except to
 * nearest, which compilers do by themselves. */
#include "rounding/constants.h"
#include "facts/conversions.h"
#include "syntax/macro.h"
#include <fenv.h>
#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
  const FoFacts *facts;
  FoRounding mode;
  bool has_rounded;   /* The result depends on the direction. */
  bool is_too_wide;   /* It was inexact in a format that is wider than FoWide. */
  const char *suffix; /* Of the last literal. */
  unsigned depth;     /* Of variables whose initializers are being computed. */
} Evaluation;

enum { MAX_VARIABLE_DEPTH = 16 };

static bool evaluate(Evaluation *evaluation, const FoNode *node, FoWide *value);

/* As in <float.h>. `digits` is 0 if the type has no such format. */
typedef struct {
  int digits, min_exponent, max_exponent;
  const char *suffix;
} Format;

static int limit(FoUnit *unit, const char *name) {
  g_autoptr(GString) text = g_string_new(NULL);
  FO_FOR_EACH (const char, word, fo_macro_named(unit, name)->body)
    g_string_append(text, fo_is_one_of(word, "( )") ? "" : word);
  return (int)strtol(text->str, NULL, 10);
}

static const Format FLOAT = {24, -125, 128, "f"};

static Format format_of(const FoNode *node) {
  FoUnit *unit = node->tree->unit;
  switch (node->type->kind) {
  case FO_TYPE_FLOAT16:
    return (Format){11, -13, 16, "f16"};
  case FO_TYPE_FLOAT:
    return FLOAT;
  case FO_TYPE_DOUBLE:
    return (Format){53, -1021, 1024, ""};
  case FO_TYPE_LONG_DOUBLE:
    return (Format){limit(unit, "__LDBL_MANT_DIG__"), limit(unit, "__LDBL_MIN_EXP__"),
                    limit(unit, "__LDBL_MAX_EXP__"), "L"};
  case FO_TYPE_FLOAT128:
    return (Format){113, -16381, 16384, "Q"};
  default:
    return (Format){0};
  }
}

/* Starts a step. Its operands must be read from volatile objects after this. */
static void begin_step(const Evaluation *evaluation) {
  feclearexcept(FE_ALL_EXCEPT);
  if (evaluation->mode == FO_UPWARD)
    fesetround(FE_UPWARD);
  else
    fesetround(evaluation->mode == FO_DOWNWARD ? FE_DOWNWARD : FE_TOWARDZERO);
}

/* Ends the step, and cuts its result to the format. */
static FoWide end_step(Evaluation *evaluation, Format format, const volatile FoWide *result) {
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

static bool evaluate_literal(Evaluation *evaluation, const FoNode *node, FoWide *value) {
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

static bool evaluate_binary(Evaluation *evaluation, const FoNode *node, FoWide *value) {
  FoWide operands[2];
  if (!evaluate(evaluation, node + 1, &operands[0]) ||
      !evaluate(evaluation, fo_node_last_child(node), &operands[1]))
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
  volatile FoWide result;
  begin_step(evaluation);
  if (node->op == FO_OP_MUL || node->op == FO_OP_DIV)
    result = node->op == FO_OP_MUL ? a * b : a / b;
  else
    result = node->op == FO_OP_ADD ? a + b : a - b;
  *value = end_step(evaluation, format_of(node), &result);
  return true;
}

static bool evaluate_conversion(Evaluation *evaluation, const FoNode *node, FoWide *value) {
  if (!evaluate(evaluation, fo_node_last_child(node), value))
    return false;
  if (!format_of(node).digits) {
    *value = node->type->kind == FO_TYPE_BOOL ? *value != 0 : FO_WIDE(trunc)(*value);
    return fo_type_is_floating(fo_node_last_child(node)->type);
  }
  volatile FoWide result = *value;
  begin_step(evaluation);
  *value = end_step(evaluation, format_of(node), &result);
  return true;
}

/* A constant has the value that the pragmas at its own declaration give it. */
static bool evaluate_variable(Evaluation *evaluation, const FoNode *name, FoWide *value) {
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
  Evaluation inner = {facts, fo_rounding_named(fo_regions_state(code, declaration).round),
                      .depth = evaluation->depth + 1};
  if (inner.mode > FO_TO_NEAREST)
    return evaluate(&inner, fo_node_initializer(declaration), value) && !inner.is_too_wide;
  return ask_clang(fo_node_initializer(declaration), value);
}

static bool holds_floating(const FoNode *node) {
  FO_FOR_SUBTREE (part, (FoNode *)node)
    if (!part->is_unevaluated && fo_type_is_floating(part->type))
      return true;
  return false;
}

static bool evaluate(Evaluation *evaluation, const FoNode *node, FoWide *value) {
  bool is_integer = fo_type_is_integer(node->type);
  if (is_integer && !holds_floating(node))
    return !node->has_side_effects && ask_clang(node, value);
  if (!is_integer && !format_of(node).digits)
    return false;
  switch (node->kind) {
  case FO_FLOATING_LITERAL:
    return evaluate_literal(evaluation, node, value);
  case FO_PAREN_EXPR:
    return evaluate(evaluation, node + 1, value);
  case FO_UNARY_OPERATOR:
    if ((node->op != FO_OP_MINUS && node->op != FO_OP_PLUS) || is_integer ||
        !evaluate(evaluation, node + 1, value))
      return false;
    *value = node->op == FO_OP_MINUS ? -*value : *value;
    return true;
  case FO_BINARY_OPERATOR:
    return evaluate_binary(evaluation, node, value);
  case FO_CONDITIONAL_OPERATOR:
    return evaluate(evaluation, node + 1, value) &&
           evaluate(evaluation, fo_node_child(node, *value != 0 ? 1 : 2), value);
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

/* C++ computes these initializers during translation if it can. */
static bool may_be_folded(const FoNode *node) {
  while (node->parent && fo_kind_is_expression(node->kind) && node->kind != FO_LAMBDA_EXPR)
    node = node->parent;
  return node->kind == FO_FIELD_DECL || node->kind == FO_PARAM_DECL ||
         (node->kind == FO_VAR_DECL &&
          (fo_decl_is(node->decl, FO_HAS_STATIC_STORAGE) || fo_type_is_const(node->type)));
}

static bool would_round(const FoFacts *facts, const FoNode *node, FoRounding scope) {
  return node->kind == FO_CALL_EXPR ? fo_modes_of_call(facts->summaries, node, scope) == scope
                                    : fo_modes_rounds(node);
}

/* `(real)0.1` has a value for each type that `real` may stand for. */
static void follow_typedef(Evaluation evaluation, FoConstant *constant) {
  FoNode *operand = fo_node_is_cast(constant->node) ? fo_node_last_child(constant->node) : NULL;
  const char *name = operand ? fo_conversions_destination(operand).name : NULL;
  FoWide value;
  if (!name || (operand = fo_node_strip(operand))->type->kind != FO_TYPE_DOUBLE)
    return;
  FO_FOR_SUBTREE (part, operand)
    if (part->type->sugar || part->kind == FO_NAME_EXPR || part->kind == FO_C_CAST_EXPR)
      return;
  evaluate(&evaluation, operand, &value);
  volatile FoWide result = value;
  begin_step(&evaluation);
  FoWide narrow = end_step(&evaluation, FLOAT, &result);
  *constant = (FoConstant){constant->node, "",     value,
                           name,           narrow, evaluation.has_rounded || constant->is_replaced};
}

FoReason fo_round_constants(const FoFacts *facts, const FoCode *code, const FoDemand *demands,
                            GPtrArray *constants) {
  FO_FOR_SUBTREE (node, code->tree->root) {
    Evaluation evaluation = {facts, demands[node - code->tree->root].scope, .depth = 0};
    if (evaluation.mode <= FO_TO_NEAREST || node->is_unevaluated ||
        !fo_kind_is_expression(node->kind))
      continue;
    bool is_literal = node->kind == FO_FLOATING_LITERAL;
    bool is_single = facts->config->single_constants && fo_node_is_implicit(node) &&
                     node[1].kind == FO_FLOATING_LITERAL && node->type->kind == FO_TYPE_FLOAT;
    bool is_wanted = format_of(node).digits && (is_literal || is_single || node->is_constant ||
                                                (facts->unit->is_cxx && may_be_folded(node)));
    FoConstant constant = {node, format_of(node).suffix, .value = 0};
    if (!is_wanted || !evaluate(&evaluation, node, &constant.value)) {
      if (node->is_constant && would_round(facts, node, evaluation.mode))
        return fo_reason("round-unsupported", node,
                         "this constant cannot be computed in the direction %s; write its value as "
                         "a hexadecimal literal",
                         fo_rounding_name(evaluation.mode));
      continue;
    }
    if (evaluation.is_too_wide)
      return fo_reason(
          "round-unsupported", node,
          "the constant's type is wider than any of this machine's, so this constant "
          "cannot be rounded here; write it outside the pragma's scope, in hexadecimal");
    if (is_literal)
      constant.suffix = evaluation.suffix;
    /* Outside functions there is no place for the switch that even an exact operation would get. */
    bool must_fold = !node->is_constant && !fo_node_function(node) &&
                     demands[node - code->tree->root].all > FO_DYNAMIC;
    constant.is_replaced = (evaluation.has_rounded || must_fold) && !isnan(constant.value);
    follow_typedef(evaluation, &constant);
    g_ptr_array_add(constants,
                    memcpy(FO_NEW(code->tree->arena, FoConstant), &constant, sizeof constant));
    node = fo_node_skip(node);
  }
  return (FoReason){0};
}

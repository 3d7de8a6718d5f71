/* Rounds literals and constant expressions, which no switch at run time can reach.
 *
 * Each step is computed as a long double in the direction, then cut to the target's format in the
 * same direction. Rounding twice the same way is the same as rounding once, except to nearest,
 * which compilers do by themselves. */
#include "facts/operations.h"
#include "rounding/needs.h"
#include "syntax/macro.h"
#include <fenv.h>
#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
  FoRounding *rounding;
  FoMode mode;
  bool has_rounded;   /* The result depends on the direction. */
  bool is_too_wide;   /* It was inexact in a format that is wider than long double is here. */
  const char *suffix; /* Of the last literal. */
  unsigned depth;     /* Of variables whose initializers are being computed. */
} Evaluation;

enum { MAX_VARIABLE_DEPTH = 16 };

static bool evaluate(Evaluation *evaluation, const FoNode *node, long double *value);

static int limit(FoUnit *unit, const char *format, const char *name) {
  const FoMacro *macro = fo_macro_named(unit, fo_arena_printf(unit->arena, format, name));
  g_autoptr(GString) text = g_string_new(NULL);
  FO_FOR_EACH (const char, word, macro->body)
    g_string_append(text, fo_is_one_of(word, "( )") ? "" : word);
  return (int)strtol(text->str, NULL, 10);
}

/* The prefix of the type's limits in <float.h>; NULL if it is no standard floating type. */
static const char *format_of(const FoNode *node) {
  FoTypeKind kind = node->type->kind;
  static const char *const NAMES[] = {"FLT", "DBL", "LDBL"};
  return kind >= FO_TYPE_FLOAT && kind <= FO_TYPE_LONG_DOUBLE ? NAMES[kind - FO_TYPE_FLOAT] : NULL;
}

/* Starts a step. Its operands must be read from volatile objects after this. */
static void begin_step(const Evaluation *evaluation) {
  feclearexcept(FE_ALL_EXCEPT);
  if (evaluation->mode == FO_UPWARD)
    fesetround(FE_UPWARD);
  else
    fesetround(evaluation->mode == FO_DOWNWARD ? FE_DOWNWARD : FE_TOWARDZERO);
}

/* Ends the step, and gives its result the type of `node`. */
static long double end_step(Evaluation *evaluation, const FoNode *node,
                            const volatile long double *result) {
  bool is_inexact = fetestexcept(FE_INEXACT) != 0;
  fesetround(FE_TONEAREST);
  FoUnit *unit = evaluation->rounding->unit;
  int digits = limit(unit, "__%s_MANT_DIG__", format_of(node));
  int max_exponent = limit(unit, "__%s_MAX_EXP__", format_of(node));
  long double value = *result;
  evaluation->is_too_wide |= is_inexact && digits > LDBL_MANT_DIG;
  /* The sign of an exact zero depends on the direction too (IEC 60559 6.3). */
  evaluation->has_rounded |= is_inexact || (value == 0 && signbit(value));
  if (!isfinite(value) || value == 0 || digits > LDBL_MANT_DIG)
    return value;
  int exponent;
  frexpl(value, &exponent);
  int scale = digits - MAX(exponent, limit(unit, "__%s_MIN_EXP__", format_of(node)));
  bool grows = evaluation->mode == (value > 0 ? FO_UPWARD : FO_DOWNWARD);
  long double units = ldexpl(fabsl(value), scale);
  long double size = ldexpl(grows ? ceill(units) : floorl(units), -scale);
  long double largest = ldexpl(1 - ldexpl(1, -digits), max_exponent);
  if (size > largest)
    size = grows ? INFINITY : largest;
  evaluation->has_rounded |= size != fabsl(value);
  return copysignl(size, value);
}

/* The compiler spells DBL_MAX and its kin in decimal, but they stand for exact values. */
static bool is_predefined(const FoNode *literal, const char *spelling) {
  static const char *const LIMITS[] = {"__%s_MAX__", "__%s_MIN__", "__%s_EPSILON__",
                                       "__%s_DENORM_MIN__", "__%s_NORM_MAX__"};

  for (size_t i = 0; fo_node_is_predefined(literal) && i < G_N_ELEMENTS(LIMITS); i++) {
    const FoMacro *macro = fo_macro_named(
        literal->tree->unit, fo_arena_printf(literal->tree->arena, LIMITS[i], format_of(literal)));
    if (macro && macro->body->len == 1 && g_str_equal(macro->body->pdata[0], spelling))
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
static bool ask_clang(const FoNode *node, long double *value) {
  FoFolded folded = fo_node_fold(node);
  int precision = fo_type_precision(node->type);
  *value = folded.value;
  return folded.kind == FO_FOLDED_FLOATING ? precision <= DBL_MANT_DIG || node->kind == FO_CALL_EXPR
                                           : folded.kind && precision <= LDBL_MANT_DIG;
}

static bool evaluate_literal(Evaluation *evaluation, const FoNode *node, long double *value) {
  const char *spelling = spelling_of(node);
  bool is_limit = is_predefined(node, spelling);
  if (is_limit && ask_clang(node, value))
    return true;
  locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
  char *suffix = NULL;
  if (!is_limit)
    begin_step(evaluation);
  volatile long double result = strtold_l(spelling, &suffix, plain);
  *value = is_limit ? result : end_step(evaluation, node, &result);
  freelocale(plain);
  evaluation->suffix = suffix;
  /* Any other suffix makes a user-defined literal. */
  return suffix > spelling && strspn(suffix, "fFlLiIjJ") == strlen(suffix);
}

static bool evaluate_binary(Evaluation *evaluation, const FoNode *node, long double *value) {
  long double operands[2];
  if (!evaluate(evaluation, node + 1, &operands[0]) ||
      !evaluate(evaluation, fo_node_last_child(node), &operands[1]))
    return false;
  volatile long double a = operands[0];
  volatile long double b = operands[1];
  if (node->op & FO_OPS_COMPARISON & ~FO_OP_THREE_WAY) {
    FoOperator holding = (a < b ? FO_OP_LT : 0) | (a > b ? FO_OP_GT : 0) | (a <= b ? FO_OP_LE : 0) |
                         (a >= b ? FO_OP_GE : 0) | (a == b ? FO_OP_EQ : FO_OP_NE);
    *value = (node->op & holding) != 0;
    return true;
  }
  if (!format_of(node) || !(node->op & FO_OPS_ARITHMETIC))
    return false;
  volatile long double result;
  begin_step(evaluation);
  if (node->op == FO_OP_MUL || node->op == FO_OP_DIV)
    result = node->op == FO_OP_MUL ? a * b : a / b;
  else
    result = node->op == FO_OP_ADD ? a + b : a - b;
  *value = end_step(evaluation, node, &result);
  return true;
}

static bool evaluate_conversion(Evaluation *evaluation, const FoNode *node, long double *value) {
  if (!evaluate(evaluation, fo_node_last_child(node), value))
    return false;
  if (!format_of(node)) {
    *value = node->type->kind == FO_TYPE_BOOL ? *value != 0 : truncl(*value);
    return fo_type_is_floating(fo_node_last_child(node)->type);
  }
  volatile long double result = *value;
  begin_step(evaluation);
  *value = end_step(evaluation, node, &result);
  return true;
}

/* A constant has the value that the pragmas at its own declaration give it. */
static bool evaluate_variable(Evaluation *evaluation, const FoNode *name, long double *value) {
  FoRounding *rounding = evaluation->rounding;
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
  FoCode *code = fo_regions_find(rounding->pragmas, item);
  g_autoptr(FoTree) tree = code->tree;
  const FoNode *declaration = fo_tree_find(tree, variable);
  if (!declaration || !fo_node_initializer(declaration))
    return false;
  Evaluation inner = {rounding, fo_mode_named(fo_regions_state(code, declaration).round),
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

static bool evaluate(Evaluation *evaluation, const FoNode *node, long double *value) {
  bool is_integer = fo_type_is_integer(node->type);
  if (is_integer && !holds_floating(node))
    return !node->has_side_effects && ask_clang(node, value);
  if (!is_integer && !format_of(node))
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
    return fo_summaries_role(evaluation->rounding->summaries, node) == FO_EXACT_MATH &&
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

static bool would_round(FoRounding *rounding, const FoNode *node, FoMode scope) {
  if (node->kind == FO_CALL_EXPR)
    return fo_modes_of_call(rounding->summaries, node, scope) == scope;
  if (!fo_type_is_floating(node->type) || node->size == 1)
    return false;
  const FoType *from = fo_node_last_child(node)->type;
  if (node->kind == FO_BINARY_OPERATOR)
    return node->op != FO_OP_COMMA;
  return (fo_node_is_implicit(node) || node->kind == FO_C_CAST_EXPR ||
          node->kind == FO_STATIC_CAST_EXPR || node->kind == FO_FUNCTIONAL_CAST_EXPR) &&
         fo_type_precision(from) > fo_type_precision(node->type) &&
         !fo_operation_literal(node, &(double){0});
}

static const char *suffix_for(const FoNode *node) {
  FoTypeKind kind = node->type->kind;
  if (kind == FO_TYPE_DOUBLE)
    return "";
  return kind == FO_TYPE_FLOAT ? "f" : "L";
}

FoReason fo_round_constants(FoRounding *rounding, const FoCode *code, const FoNeed *needs,
                            GArray *constants) {
  FO_FOR_SUBTREE (node, code->tree->root) {
    Evaluation evaluation = {rounding, needs[node - code->tree->root].scope, .depth = 0};
    if (evaluation.mode <= FO_TO_NEAREST || node->is_unevaluated ||
        !fo_kind_is_expression(node->kind))
      continue;
    bool is_literal = node->kind == FO_FLOATING_LITERAL;
    bool is_wanted = format_of(node) && (is_literal || node->is_constant ||
                                         (rounding->unit->is_cxx && may_be_folded(node)));
    FoConstant constant = {node, 0, suffix_for(node)};
    if (!is_wanted || !evaluate(&evaluation, node, &constant.value)) {
      if (node->is_constant && would_round(rounding, node, evaluation.mode))
        return fo_reason("round-unsupported", node,
                         "this constant cannot be computed in the direction %s; write its value as "
                         "a hexadecimal literal",
                         fo_mode_name(evaluation.mode));
      continue;
    }
    if (evaluation.is_too_wide)
      return fo_reason(
          "round-unsupported", node,
          "the target's long double is wider than this machine's, so this constant "
          "cannot be rounded here; write it outside the pragma's scope, in hexadecimal");
    if (is_literal)
      constant.suffix = evaluation.suffix;
    /* Outside functions there is no place for the switch that even an exact operation would get. */
    bool must_fold = !node->is_constant && !fo_node_function(node) &&
                     needs[node - code->tree->root].all > FO_DYNAMIC;
    if ((evaluation.has_rounded || must_fold) && !isnan(constant.value))
      g_array_append_val(constants, constant);
    node = fo_node_skip(node);
  }
  return (FoReason){0};
}

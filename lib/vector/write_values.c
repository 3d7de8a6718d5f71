/* Writes the expressions of a vector loop. For GCC every load and every result has a fence, so no
 * operation can be folded, dropped or moved. */
#include "vector/write.h"
#include <math.h>
#include <stdlib.h>

typedef enum { CHOICE, COMPARISON, SUM, PRODUCT, PREFIX, PRIMARY } Precedence;

static const struct {
  const char *sign;
  FoOperator op;
  Precedence precedence;
} OPERATORS[] = {{"*", FO_OP_MUL, PRODUCT},
                 {"/", FO_OP_DIV, PRODUCT},
                 {"+", FO_OP_ADD, SUM},
                 {"-", FO_OP_SUB, SUM},
                 {"<", FO_OP_LT, COMPARISON},
                 {">", FO_OP_GT, COMPARISON},
                 {"<=", FO_OP_LE, COMPARISON},
                 {">=", FO_OP_GE, COMPARISON},
                 {"==", FO_OP_EQ, COMPARISON},
                 {"!=", FO_OP_NE, COMPARISON},
                 {"&", FO_OP_BIT_AND, CHOICE},
                 {"|", FO_OP_BIT_OR, CHOICE},
                 {"^", FO_OP_BIT_XOR, CHOICE},
                 {"&&", FO_OP_AND, CHOICE},
                 {"||", FO_OP_OR, CHOICE},
                 {"%", FO_OP_REM, PRODUCT},
                 {"<<", FO_OP_SHIFT_LEFT, CHOICE},
                 {">>", FO_OP_SHIFT_RIGHT, CHOICE}};

/* For double or any type, for float if that differs, and a last argument. */
static const char *const MACROS[][3] = {
    [FO_VALUE_NOT] = {"FENV_VEC_NOT"},
    [FO_VALUE_CONVERT] = {"FENV_VEC_CONVERT"},
    [FO_VALUE_SELECT] = {"FENV_VEC_SELECT"},
    [FO_VALUE_ABS] = {"FENV_VEC_ABS"},
    [FO_VALUE_COPYSIGN] = {"FENV_VEC_COPYSIGN"},
    [FO_VALUE_SIGNBIT] = {"FENV_VEC_SIGNBIT"},
    [FO_VALUE_SQRT] = {"FENV_VEC_SQRT", "FENV_VEC_SQRTF"},
    [FO_VALUE_FMA] = {"FENV_VEC_FMA", "FENV_VEC_FMAF"},
    [FO_VALUE_LRINT] = {"FENV_VEC_LRINT", "FENV_VEC_LRINTF"},
    [FO_VALUE_RINT] = {"FENV_VEC_ROUND", "FENV_VEC_ROUNDF", ", FENV_AS_RINT"},
    [FO_VALUE_NEARBYINT] = {"FENV_VEC_ROUND", "FENV_VEC_ROUNDF", ", FENV_AS_NEARBYINT"},
    [FO_VALUE_FLOOR] = {"FENV_VEC_ROUND", "FENV_VEC_ROUNDF", ", FENV_AS_FLOOR"},
    [FO_VALUE_CEIL] = {"FENV_VEC_ROUND", "FENV_VEC_ROUNDF", ", FENV_AS_CEIL"},
    [FO_VALUE_TRUNC] = {"FENV_VEC_ROUND", "FENV_VEC_ROUNDF", ", FENV_AS_TRUNC"},
    [FO_VALUE_SPLAT] = {"FENV_VEC_SPLAT"},
    [FO_VALUE_WHERE] = {"FENV_VEC_WHERE"},
    [FO_VALUE_BEYOND] = {"FENV_VEC_BEYOND"}};

const char *fo_value_literal(FoOutput *output, double value, FoTypeKind type) {
  char digits[64];
  if (type == FO_TYPE_LONG_DOUBLE)
    return fo_arena_printf(output->arena, "(long double)%s",
                           fo_value_literal(output, value, FO_TYPE_DOUBLE));
  if (isinf(value))
    return fo_arena_printf(output->arena, "%s__builtin_inf%s()", value < 0 ? "-" : "",
                           type == FO_TYPE_FLOAT ? "f" : "");
  g_ascii_formatd(digits, sizeof digits, "%.17g", value);
  for (int count = 16; fo_loop_is_real(type) && count >= 6; count--) {
    char fewer[64];
    g_ascii_formatd(fewer, sizeof fewer, fo_arena_printf(output->arena, "%%.%dg", count), value);
    if ((type == FO_TYPE_FLOAT ? strtof(fewer, NULL) : strtod(fewer, NULL)) == value)
      g_strlcpy(digits, fewer, sizeof digits);
  }
  const char *suffix = type == FO_TYPE_FLOAT ? "f" : "";
  if (fo_loop_is_index(type) && type != FO_TYPE_INT)
    suffix = !fo_number_type(type).is_unsigned ? "L" : type == FO_TYPE_UINT ? "U" : "UL";
  bool needs_point = fo_loop_is_real(type) && !strpbrk(digits, ".e");
  return fo_arena_printf(output->arena, "%s%s%s", digits, needs_point ? ".0" : "", suffix);
}

void fo_value_write_as(FoLoopWriter *writer, FoTypeKind type, FoNode *node, bool is_operand) {
  if (fo_number_type(type).size &&
      (writer->loop->assumptions->len > 0 || fo_node_strip(node)->type->kind != type))
    fo_line_add(writer, "(%s)%o", fo_number_type(type).scalar, node);
  else
    fo_line_add(writer, is_operand ? "%o" : "%n", node);
}

static size_t index_of(FoOperator op) {
  size_t i = 0;
  while (OPERATORS[i].op != op)
    i++;
  return i;
}

const char *fo_value_sign(FoOperator op) {
  return OPERATORS[index_of(op)].sign;
}

static Precedence precedence_of(const FoValue *value) {
  bool is_vector = fo_value_is_vector(value);
  switch (value->kind) {
  case FO_VALUE_BINARY:
  case FO_VALUE_COMPARE:
    return is_vector && (value->op & (FO_OPS_COMPARISON | FO_OP_AND | FO_OP_OR))
               ? PREFIX
               : OPERATORS[index_of(value->op)].precedence;
  case FO_VALUE_INDEX:
    return SUM;
  case FO_VALUE_SELECT:
  case FO_VALUE_NOT:
    return is_vector ? PRIMARY : CHOICE;
  case FO_VALUE_NEGATE:
  case FO_VALUE_NUMBER:
  case FO_VALUE_CONVERT:
  case FO_VALUE_INVARIANT:
  case FO_VALUE_LOAD:
    return PREFIX;
  default:
    return PRIMARY;
  }
}

/* The instructions in `asm` are fences themselves. */
static bool needs_fence(const FoLoopWriter *writer, const FoValue *value) {
  bool is_plain = value->kind <= FO_VALUE_LOAD || value->kind == FO_VALUE_NEGATE ||
                  value->kind == FO_VALUE_CONVERT || value->kind == FO_VALUE_SELECT ||
                  value->kind == FO_VALUE_ABS || value->kind == FO_VALUE_COPYSIGN ||
                  value->kind == FO_VALUE_WHERE;
  if (!writer->output->config->gcc || fo_value_is_call(value) || value->kind == FO_VALUE_EXTREMUM ||
      (value->op & (FO_OP_AND | FO_OP_OR)))
    return false;
  return fo_value_is_operation(value) || value->kind == FO_VALUE_INDEX ||
         (is_plain && fo_loop_is_real(value->type));
}

static void write_unfenced(FoLoopWriter *writer, const FoValue *value);

/* A product keeps its right to be fused with a sum. */
static void write_operand(FoLoopWriter *writer, const FoValue *user, unsigned index,
                          Precedence least) {
  const FoValue *value = user->operands[index];
  bool goes_unfenced = (value->is_fused && user->kind == FO_VALUE_BINARY) ||
                       (fo_value_is_harmless(user, value) && user->variation != FO_UNIFORM);
  if (fo_value_use(writer, value)->name || (needs_fence(writer, value) && !goes_unfenced)) {
    fo_value_write(writer, value);
    return;
  }
  bool needs_parentheses = precedence_of(value) < least;
  fo_line_add(writer, needs_parentheses ? "(" : "");
  if (value->kind == FO_VALUE_INVARIANT)
    fo_value_write_as(writer, value->type, value->node, true);
  else
    write_unfenced(writer, value);
  fo_line_add(writer, needs_parentheses ? ")" : "");
}

static void write_binary(FoLoopWriter *writer, const FoValue *value) {
  Precedence precedence = OPERATORS[index_of(value->op)].precedence;
  bool is_vector = fo_value_is_vector(value);
  if (is_vector && (value->op & (FO_OP_AND | FO_OP_OR))) {
    fo_line_add(writer, value->op == FO_OP_AND ? "FENV_VEC_WHERE" : "FENV_VEC_EITHER");
    fo_line_add(writer, "(%t,~%v,~%v)", value->type, value->operands[0], value->operands[1]);
    return;
  }
  fo_line_add(writer, is_vector && precedence == COMPARISON ? "(%t)(" : "", value->type);
  write_operand(writer, value, 0, precedence < SUM ? PREFIX : precedence);
  fo_line_add(writer, " %s~", fo_value_sign(value->op));
  if (writer->output->config->gcc && fo_value_compares_itself(value))
    fo_line_add(writer, "FENV_FENCE(%v)", value->operands[1]);
  else
    write_operand(writer, value, 1, precedence < SUM ? PREFIX : precedence + 1);
  fo_line_add(writer, is_vector && precedence == COMPARISON ? ")" : "");
}

static void write_extremum(FoLoopWriter *writer, const FoValue *value) {
  bool is_least = value->op == FO_OP_LT;
  if (fo_value_is_vector(value))
    fo_line_add(writer, is_least ? "FENV_VEC_LEAST(%t, " : "FENV_VEC_MOST(%t, ", value->type);
  else
    fo_line_add(writer, is_least ? "FENV_LEAST(" : "FENV_MOST(");
  fo_line_add(writer, "%v,~%v)", value->operands[0], value->operands[1]);
}

static void write_call(FoLoopWriter *writer, const FoValue *value) {
  const char *const *macros = MACROS[value->kind];
  FoTypeKind from = value->operands[0]->type;
  fo_line_add(writer, macros[macros[1] && from == FO_TYPE_FLOAT]);
  fo_line_add(writer, value->kind == FO_VALUE_LRINT ? "(%t, %t" : "(%t", value->type, from);
  FO_FOR_OPERANDS (operand, value)
    fo_line_add(writer, ",~%v", *operand);
  fo_line_add(writer, macros[2] ?: "");
  fo_line_add(writer, ")");
}

static void write_cycle(FoLoopWriter *writer, const FoValue *value) {
  int count = 0;
  FO_FOR_OPERANDS (operand, value)
    count++;
  fo_line_add(writer, "FENV_VEC_CYCLE(%t, %d, %d", value->type, (int)value->number, count);
  for (int i = 0; i < FO_MAX_OPERANDS; i++)
    fo_line_add(writer, i < count ? ",~%v" : ", 0", value->operands[i]);
  fo_line_add(writer, ")");
}

static void write_index(FoLoopWriter *writer, const FoValue *value) {
  bool is_ahead = writer->stage + 1 < writer->vector->batch.stages;
  fo_value_write_as(writer, value->type, value->node, true);
  fo_line_add(writer, value->number < 0 ? " - " : " + ");
  fo_line_add(writer, fabs(value->number) == 1 ? "" : "%d * ", (int)fabs(value->number));
  fo_line_add(writer,
              !is_ahead                    ? "%v"
              : value->type == FO_TYPE_INT ? "(%v + $part * $lanes)"
                                           : "(%v + (unsigned)($part * $lanes))",
              value->operands[0]);
}

/* What only a scalar can be. False if the value is none of those. */
static bool write_scalar(FoLoopWriter *writer, const FoValue *value) {
  FoValue *const *operands = value->operands;
  switch (value->kind) {
  case FO_VALUE_INVARIANT:
    fo_value_write_as(writer, value->type, value->node, false);
    return true;
  case FO_VALUE_NUMBER:
    fo_line_add(writer, "%s", fo_value_literal(writer->output, value->number, value->type));
    return true;
  case FO_VALUE_MODE:
    fo_line_add(writer, fo_loop_mode_name((FoDirection)value->number) ?: "$entry_mode");
    return true;
  case FO_VALUE_LANE:
    if (value->type == FO_TYPE_BOOL)
      fo_line_add(writer, "(FENV_VEC_BITS(%t, %v)[$lane] != 0)", operands[0]->type, operands[0]);
    else
      fo_line_add(writer, "%v[$lane]", operands[0]);
    return true;
  case FO_VALUE_SELECT:
    write_operand(writer, value, 0, COMPARISON);
    fo_line_add(writer, " ?~%v :~%v", operands[1], operands[2]);
    return true;
  case FO_VALUE_NOT:
  case FO_VALUE_CONVERT:
    fo_line_add(writer, value->kind == FO_VALUE_NOT ? "!" : "(%s)",
                fo_number_type(value->type).scalar);
    write_operand(writer, value, 0, PREFIX);
    return true;
  default:
    return false;
  }
}

static void write_unfenced(FoLoopWriter *writer, const FoValue *value) {
  const FoValue *first = value->operands[0];
  if (!fo_value_is_vector(value) && write_scalar(writer, value))
    return;
  if (value->kind == FO_VALUE_LOAD) {
    fo_access_write_load(writer, value);
  } else if (value->kind == FO_VALUE_EXTREMUM) {
    write_extremum(writer, value);
  } else if (value->kind == FO_VALUE_INDEX) {
    write_index(writer, value);
  } else if (value->kind == FO_VALUE_CYCLE) {
    write_cycle(writer, value);
  } else if (fo_value_widening(writer->vector, value)) {
    fo_line_add(writer, first->type == FO_TYPE_UINT ? "FENV_VEC_WIDEN_UNSIGNED" : "FENV_VEC_WIDEN");
    fo_line_add(writer, "(%t, %v, \"%s\")", value->type, first,
                fo_value_widening(writer->vector, value));
  } else if (value->kind == FO_VALUE_RAMP) {
    fo_line_add(writer, writer->vector->direction < 0 ? "$lanes - 1 - " : "");
    fo_line_add(writer, "FENV_VEC_RAMP(%t)", value->type);
  } else if (value->kind == FO_VALUE_NEGATE) {
    fo_line_add(writer, "-");
    write_operand(writer, value, 0, PRIMARY);
  } else if (value->kind == FO_VALUE_BINARY || value->kind == FO_VALUE_COMPARE) {
    write_binary(writer, value);
  } else if (value->kind == FO_VALUE_FENCE || value->kind == FO_VALUE_RUNNING) {
    fo_line_add(writer, value->kind == FO_VALUE_FENCE ? "FENV_FENCE_ALWAYS(%v)" : "%v", first);
  } else if (value->kind == FO_VALUE_MASK && first->variation == FO_UNIFORM) {
    fo_line_add(writer, "FENV_VEC_ALL(%t, %v)", value->type, first);
  } else if (value->kind == FO_VALUE_MASK) {
    fo_line_add(writer, "FENV_VEC_MASK(%t, %t, %v)", value->type, first->type, first);
  } else {
    write_call(writer, value);
  }
}

void fo_value_write_out(FoLoopWriter *writer, const FoValue *value) {
  const FoValueUse *use = fo_value_use(writer, value);
  bool may_fuse = value->is_open && use && use->name && !use->has_other_user &&
                  !writer->output->config->fast_math;
  bool is_fenced = needs_fence(writer, value) && !may_fuse;
  bool is_guarded = value->mask && fo_value_is_operation(value) && !value->is_fused;
  fo_line_add(writer, is_guarded ? "(%v) ?~" : "", value->mask);
  fo_line_add(writer, is_fenced ? "FENV_FENCE(" : "");
  write_unfenced(writer, value);
  fo_line_add(writer, is_fenced ? ")" : "");
  fo_line_add(writer, is_guarded ? " : 0" : "");
}

/* What comes from an earlier stage was computed in another mode, so GCC must take it up anew. */
void fo_value_write(FoLoopWriter *writer, const FoValue *value) {
  const FoValueUse *use = fo_value_use(writer, value);
  bool is_fenced = writer->output->config->gcc && writer->vector->batch.modes[0];
  if (!use || !use->name)
    fo_value_write_out(writer, value);
  else if (use->is_array)
    fo_line_add(writer, is_fenced ? "FENV_FENCE(%s[$part])" : "%s[$part]", use->name);
  else
    fo_line_add(writer, "%s", use->name);
}

/* Writes the expressions of a vector loop. For GCC every load and every result has a fence, so no
 * operation can be folded, dropped or moved. */
#include "vector/write.h"

static const struct {
  const char *scalar, *vector;
} TYPES[] = {
    [FO_TYPE_UCHAR] = {"unsigned char", "uchars"},
    [FO_TYPE_USHORT] = {"unsigned short", "ushorts"},
    [FO_TYPE_UINT] = {"unsigned", NULL},
    [FO_TYPE_ULONG] = {"unsigned long", NULL},
    [FO_TYPE_ULONGLONG] = {"unsigned long long", NULL},
    [FO_TYPE_SCHAR] = {"signed char", "schars"},
    [FO_TYPE_SHORT] = {"short", "shorts"},
    [FO_TYPE_INT] = {"int", "ints"},
    [FO_TYPE_LONG] = {"long", NULL},
    [FO_TYPE_LONGLONG] = {"long long", NULL},
    [FO_TYPE_FLOAT] = {"float", "floats"},
    [FO_TYPE_DOUBLE] = {"double", "doubles"},
};

typedef enum { COMPARISON, SUM, PRODUCT, PREFIX, PRIMARY } Precedence;

static const struct {
  const char *sign;
  FoOperator op;
  Precedence precedence;
} OPERATORS[] = {{"*", FO_OP_MUL, PRODUCT},    {"/", FO_OP_DIV, PRODUCT},
                 {"+", FO_OP_ADD, SUM},        {"-", FO_OP_SUB, SUM},
                 {"<", FO_OP_LT, COMPARISON},  {">", FO_OP_GT, COMPARISON},
                 {"<=", FO_OP_LE, COMPARISON}, {">=", FO_OP_GE, COMPARISON},
                 {"==", FO_OP_EQ, COMPARISON}, {"!=", FO_OP_NE, COMPARISON}};

const char *fo_value_name(FoOutput *output, const char *wish) {
  const char *name = fo_name_local(output, wish);
  for (unsigned i = 2; fo_unit_count_word(output->source->unit, name) > 0; i++)
    name = fo_name_local(output, fo_arena_printf(output->arena, "%s_%u", wish, i));
  return name;
}

const char *fo_value_scalar_type(FoTypeKind type) {
  return TYPES[type].scalar;
}

const char *fo_value_vector_type(FoOutput *output, FoTypeKind type) {
  return fo_value_name(output, TYPES[type].vector);
}

const char *fo_value_literal(FoOutput *output, double value, FoTypeKind type) {
  char digits[128];
  g_ascii_formatd(digits, sizeof digits, "%.70g", value);
  bool needs_point = fo_loop_is_real(type) && !strpbrk(digits, ".e");
  return fo_arena_printf(output->arena, "%s%s%s", digits, needs_point ? ".0" : "",
                         type == FO_TYPE_FLOAT ? "f" : "");
}

void fo_value_write_lowest(FoLoopWriter *writer, const FoAccess *access, const char *count) {
  fo_line_add(writer, access->address.stride < 0 ? "FENV_LOWEST(%n, %s)" : "%n", access->node,
              count);
}

void fo_value_write_as(FoLoopWriter *writer, FoTypeKind type, FoNode *node, bool is_operand) {
  if (writer->loop->assumptions->len > 0 && type < G_N_ELEMENTS(TYPES) && TYPES[type].scalar)
    fo_line_add(writer, "(%s)%o", TYPES[type].scalar, node);
  else
    fo_line_add(writer, is_operand ? "%o" : "%n", node);
}

static size_t operator_of(const FoValue *value) {
  size_t i = 0;
  while (OPERATORS[i].op != value->op)
    i++;
  return i;
}

static Precedence precedence_of(const FoValue *value) {
  if (value->kind == FO_VALUE_BINARY)
    return value->op & FO_OPS_COMPARISON ? PRIMARY : OPERATORS[operator_of(value)].precedence;
  bool is_prefix = value->kind == FO_VALUE_NEGATE || value->kind == FO_VALUE_NUMBER ||
                   (value->kind == FO_VALUE_CONVERT && value->is_uniform);
  return is_prefix ? PREFIX : PRIMARY;
}

static bool needs_fence(const FoLoopWriter *writer, const FoValue *value) {
  if (value->is_hidden || !writer->output->config->gcc)
    return value->is_hidden;
  switch (value->kind) {
  case FO_VALUE_CONVERT:
    return fo_loop_is_real(value->type) || fo_loop_is_real(value->operands[0]->type);
  case FO_VALUE_LOAD: /* It and the instructions in `asm` have fences of their own. */
  case FO_VALUE_SQRT:
  case FO_VALUE_FMA:
  case FO_VALUE_TEMPORARY:
  case FO_VALUE_RAMP:
  case FO_VALUE_SPLAT:
  case FO_VALUE_WHERE:
    return false;
  default:
    return true;
  }
}

static void write_unfenced(FoLoopWriter *writer, const FoValue *value);

/* A product keeps its right to be fused with a sum. A number that lowering has left beside a vector
 * is harmless. */
static bool goes_unfenced(const FoValue *user, const FoValue *operand) {
  if (user->kind != FO_VALUE_BINARY || user->is_uniform)
    return false;
  return operand->kind == FO_VALUE_NUMBER ||
         (operand->op == FO_OP_MUL && (user->op & (FO_OP_ADD | FO_OP_SUB)));
}

static void write_operand(FoLoopWriter *writer, const FoValue *user, unsigned index,
                          Precedence least) {
  const FoValue *value = user->operands[index];
  bool needs_parentheses = precedence_of(value) < least;
  if (needs_fence(writer, value) && !goes_unfenced(user, value)) {
    fo_value_write(writer, value);
  } else if (value->kind == FO_VALUE_INVARIANT) {
    fo_line_add(writer, user->kind == FO_VALUE_NEGATE ? "(" : "");
    fo_value_write_as(writer, value->type, value->node, user->kind != FO_VALUE_NEGATE);
    fo_line_add(writer, user->kind == FO_VALUE_NEGATE ? ")" : "");
  } else {
    fo_line_add(writer, needs_parentheses ? "(" : "");
    write_unfenced(writer, value);
    fo_line_add(writer, needs_parentheses ? ")" : "");
  }
}

static void write_binary(FoLoopWriter *writer, const FoValue *value) {
  Precedence precedence = OPERATORS[operator_of(value)].precedence;
  fo_line_add(writer, precedence == COMPARISON ? "(%t)(" : "", value->type);
  write_operand(writer, value, 0, precedence);
  fo_line_add(writer, " %s~", OPERATORS[operator_of(value)].sign);
  write_operand(writer, value, 1, precedence + 1);
  fo_line_add(writer, precedence == COMPARISON ? ")" : "");
}

static void write_call(FoLoopWriter *writer, const FoValue *value) {
  static const char *const MACROS[][2] = {[FO_VALUE_SPLAT] = {"FENV_VEC_SPLAT"},
                                          [FO_VALUE_CONVERT] = {"FENV_VEC_CONVERT"},
                                          [FO_VALUE_NOT] = {"FENV_VEC_NOT"},
                                          [FO_VALUE_WHERE] = {"FENV_VEC_WHERE"},
                                          [FO_VALUE_ABS] = {"FENV_VEC_ABS"},
                                          [FO_VALUE_SELECT] = {"FENV_VEC_SELECT"},
                                          [FO_VALUE_SQRT] = {"FENV_VEC_SQRT", "FENV_VEC_SQRTF"},
                                          [FO_VALUE_FMA] = {"FENV_VEC_FMA", "FENV_VEC_FMAF"}};
  const char *const *macros = MACROS[value->kind];
  fo_line_add(writer, macros[macros[1] && value->type == FO_TYPE_FLOAT]);
  fo_line_add(writer, "(%t", value->type);
  FO_FOR_OPERANDS (operand, value)
    fo_line_add(writer, ",~%v", *operand);
  fo_line_add(writer, ")");
}

static void write_load(FoLoopWriter *writer, const FoValue *value) {
  bool is_fenced = writer->output->config->gcc && fo_loop_is_real(value->type);
  fo_line_add(writer, is_fenced ? "FENV_VEC_LOAD(%t, " : "FENV_VEC_READ(%t, ", value->type);
  fo_value_write_lowest(writer, value->access, writer->lanes);
  fo_line_add(writer, ")");
}

static void write_unfenced(FoLoopWriter *writer, const FoValue *value) {
  if (value->kind == FO_VALUE_INVARIANT) {
    fo_value_write_as(writer, value->type, value->node, false);
  } else if (value->kind == FO_VALUE_NUMBER) {
    fo_line_add(writer, "%s", fo_value_literal(writer->output, value->number, value->type));
  } else if (value->kind == FO_VALUE_TEMPORARY) {
    fo_line_add(writer, "%s", g_hash_table_lookup(writer->names, value->temporary));
  } else if (value->kind == FO_VALUE_LOAD) {
    write_load(writer, value);
  } else if (value->kind == FO_VALUE_INDEX) {
    fo_value_write_as(writer, value->type, value->node, true);
    fo_line_add(writer, value->number > 0 ? " + %v" : " - %v", value->operands[0]);
  } else if (value->kind == FO_VALUE_RAMP) {
    fo_line_add(writer, writer->loop->direction < 0 ? "%s - 1 - " : "", writer->lanes);
    fo_line_add(writer, "FENV_VEC_RAMP(%t)", value->type);
  } else if (value->kind == FO_VALUE_NEGATE) {
    fo_line_add(writer, "-");
    write_operand(writer, value, 0, PRIMARY);
  } else if (value->kind == FO_VALUE_BINARY) {
    write_binary(writer, value);
  } else if (value->kind == FO_VALUE_CONVERT && value->is_uniform) {
    fo_line_add(writer, "(%s)", fo_value_scalar_type(value->type));
    write_operand(writer, value, 0, PREFIX);
  } else {
    write_call(writer, value);
  }
}

void fo_value_write(FoLoopWriter *writer, const FoValue *value) {
  bool is_fenced = needs_fence(writer, value);
  if (is_fenced)
    fo_line_add(writer, value->is_hidden ? "FENV_FENCE_ALWAYS(" : "FENV_FENCE(");
  write_unfenced(writer, value);
  fo_line_add(writer, is_fenced ? ")" : "");
}

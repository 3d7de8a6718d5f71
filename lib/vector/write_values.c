/* Writes the expressions of a vector loop. For GCC every load and every result has a fence, so no
 * operation can be fused, folded, dropped or moved. */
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

const char *fo_lanes_scalar_type(FoTypeKind type) {
  return TYPES[type].scalar;
}

const char *fo_lanes_vector_type(FoOutput *output, FoTypeKind type) {
  return fo_name_local(output, TYPES[type].vector);
}

const char *fo_lanes_literal(FoOutput *output, double value, FoTypeKind type) {
  char digits[128];
  g_ascii_formatd(digits, sizeof digits, "%.70g", value);
  bool needs_point = fo_lanes_is_real(type) && !strpbrk(digits, ".e");
  return fo_arena_printf(output->arena, "%s%s%s", digits, needs_point ? ".0" : "",
                         type == FO_TYPE_FLOAT ? "f" : "");
}

void fo_lanes_quote(FoLanesWriter *writer, FoNode *node, bool is_operand) {
  while (fo_node_is_implicit(node))
    node++;
  bool needs_parentheses =
      is_operand && (node->kind == FO_BINARY_OPERATOR || node->kind == FO_CONDITIONAL_OPERATOR);
  if (!fo_editor_reach(writer->output->editor, node))
    return;
  fo_text_add(writer->text, "%s", needs_parentheses ? "(" : "");
  fo_text_quote(writer->text, fo_node_span(node), FO_LAYER_NAME);
  fo_text_add(writer->text, "%s", needs_parentheses ? ")" : "");
}

static bool has_fence(const FoLanesWriter *writer, const FoLanes *value) {
  if (!writer->output->config->gcc)
    return false;
  /* Loads and the instructions in `asm` have fences of their own. */
  return value->kind == FO_LANES_SCALAR || value->kind == FO_LANES_NEGATE ||
         value->kind == FO_LANES_BINARY || value->kind == FO_LANES_SELECT ||
         value->kind == FO_LANES_ABS || value->kind == FO_LANES_COUNT ||
         value->kind == FO_LANES_NUMBER ||
         (value->kind == FO_LANES_CONVERT &&
          (fo_lanes_is_real(value->type) || fo_lanes_is_real(value->operands[0]->type)));
}

static int precedence(const FoLanes *value) {
  if (value->kind != FO_LANES_BINARY)
    return value->kind == FO_LANES_NEGATE ? 3 : 4;
  return strchr("*/", *value->sign) ? 2 : strchr("+-", *value->sign) ? 1 : 0;
}

static void write_operand(FoLanesWriter *writer, const FoLanes *user, unsigned index, int least) {
  const FoLanes *value = user->operands[index];
  bool is_bare = !has_fence(writer, value);
  bool needs_parentheses =
      is_bare && (precedence(value) < least ||
                  (value->kind == FO_LANES_NUMBER && user->kind == FO_LANES_NEGATE));
  if (value->kind == FO_LANES_NUMBER && !user->is_uniform && user->kind == FO_LANES_BINARY &&
      value->number != 0 && ABS(value->number) != 1) {
    fo_text_add(writer->text, "%s", fo_lanes_literal(writer->output, value->number, value->type));
  } else if (value->kind == FO_LANES_SCALAR && is_bare) {
    fo_text_add(writer->text, "%s", user->kind == FO_LANES_NEGATE ? "(" : "");
    fo_lanes_quote(writer, value->node, user->kind != FO_LANES_NEGATE);
    fo_text_add(writer->text, "%s", user->kind == FO_LANES_NEGATE ? ")" : "");
  } else {
    fo_text_add(writer->text, "%s", needs_parentheses ? "(" : "");
    fo_lanes_write(writer, value);
    fo_text_add(writer->text, "%s", needs_parentheses ? ")" : "");
  }
}

static void write_call(FoLanesWriter *writer, const FoLanes *value) {
  static const char *const MACROS[] = {
      [FO_LANES_LOAD] = "FENV_READ",   [FO_LANES_RAMP] = "FENV_RAMP",
      [FO_LANES_SPLAT] = "FENV_SPLAT", [FO_LANES_CONVERT] = "FENV_CONVERT",
      [FO_LANES_ABS] = "FENV_ABS",     [FO_LANES_SQRT] = "FENV_SQRT",
      [FO_LANES_FMA] = "FENV_FMA",     [FO_LANES_SELECT] = "FENV_SELECT"};
  bool has_suffix = value->kind >= FO_LANES_SQRT && value->type == FO_TYPE_FLOAT;
  bool is_fenced_load =
      value->kind == FO_LANES_LOAD && fo_lanes_is_real(value->type) && writer->output->config->gcc;
  fo_text_add(writer->text, "%s%s(%s",
              fo_runtime_use(writer->output, is_fenced_load ? "FENV_LOAD" : MACROS[value->kind]),
              has_suffix ? "F" : "", fo_lanes_vector_type(writer->output, value->type));
  if (value->kind == FO_LANES_LOAD) {
    fo_text_add(writer->text, ", ");
    fo_lanes_quote(writer, value->node, false);
  }
  for (unsigned i = 0; i < G_N_ELEMENTS(value->operands) && value->operands[i]; i++) {
    fo_text_add(writer->text, ", ");
    fo_lanes_write(writer, value->operands[i]);
  }
  fo_text_add(writer->text, ")");
}

static void write_unfenced(FoLanesWriter *writer, const FoLanes *value) {
  FoText *text = writer->text;
  if (value->kind == FO_LANES_SCALAR) {
    fo_lanes_quote(writer, value->node, false);
  } else if (value->kind == FO_LANES_NUMBER) {
    fo_text_add(text, "%s", fo_lanes_literal(writer->output, value->number, value->type));
  } else if (value->kind == FO_LANES_VARIABLE) {
    fo_text_add(text, "%s", (char *)g_hash_table_lookup(writer->names, value->variable));
  } else if (value->kind == FO_LANES_COUNT) {
    fo_lanes_write(writer, value->operands[0]);
    fo_text_add(text, " + ");
    fo_lanes_quote(writer, value->node, true);
  } else if (value->kind == FO_LANES_NEGATE) {
    fo_text_add(text, "-");
    write_operand(writer, value, 0, 4);
  } else if (value->kind == FO_LANES_BINARY) {
    write_operand(writer, value, 0, precedence(value));
    fo_text_add(text, " %s ", value->sign);
    write_operand(writer, value, 1, precedence(value) + 1);
  } else if (value->kind == FO_LANES_CONVERT && value->is_uniform) {
    fo_text_add(text, "(%s)", fo_lanes_scalar_type(value->type));
    write_operand(writer, value, 0, 3);
  } else {
    write_call(writer, value);
  }
}

void fo_lanes_write(FoLanesWriter *writer, const FoLanes *value) {
  bool is_fenced = has_fence(writer, value);
  fo_text_add(writer->text, "%s", is_fenced ? "FENV_FENCE(" : "");
  write_unfenced(writer, value);
  fo_text_add(writer->text, "%s", is_fenced ? ")" : "");
}

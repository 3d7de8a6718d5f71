/* Writes the statements of a fast path. Each operation is a statement of its own, so that nothing
 * is fused but what the source lets be. Where the compiler ignores the pragma, each result has a
 * fence, and each operation has an operand that has come out of one in the same mode and arm. */
#include "scalar/path.h"

static const char *name_of(const FoPathWriter *writer, const FoValue *value) {
  return g_hash_table_lookup(writer->names, value);
}

static void write_expression(FoPathWriter *writer, const FoValue *value, bool hides_first);

static bool is_loose(const FoPathWriter *writer, const FoValue *value) {
  return !name_of(writer, value) &&
         (value->kind == FO_VALUE_BINARY || value->kind == FO_VALUE_COMPARE ||
          value->kind == FO_VALUE_SELECT);
}

static void write_operand(FoPathWriter *writer, const FoValue *value) {
  if (value->kind == FO_VALUE_INVARIANT) {
    fo_value_write_as(writer->lines, value->type, value->node, true);
    return;
  }
  fo_line_add(writer->lines, is_loose(writer, value) ? "(" : "");
  fo_path_write_value(writer, value);
  fo_line_add(writer->lines, is_loose(writer, value) ? ")" : "");
}

static bool is_fresh(const FoPathWriter *writer, const FoValue *value) {
  return g_hash_table_contains(writer->fresh, value);
}

/* Even in strict code Clang folds `0.5 - 0.5` to +0, which is -0 when rounding downward; and it
 * treats a root as ordinary. */
static bool may_be_folded(const FoValue *value) {
  const FoValue *mode = value->mode;
  bool may_be_downward = mode && (mode->kind != FO_VALUE_MODE || mode->number == FO_ENTRY_MODE ||
                                  mode->number == FO_DOWNWARD);
  return fo_value_is_call(value) || (may_be_downward && (value->op & (FO_OP_ADD | FO_OP_SUB)));
}

/* `hides` asks for a fence under every compiler. */
static void write_input(FoPathWriter *writer, const FoValue *user, unsigned index, bool hides) {
  const FoValue *value = user->operands[index];
  const FoValue *other = user->operands[!index];
  bool is_negated = value->kind == FO_VALUE_NEGATE && fo_value_is_fused(value);
  const FoValue *product = is_negated ? value->operands[0] : value;
  if (fo_path_fuses(writer->path, product)) {
    fo_line_add(writer->lines, is_negated ? "-(" : "");
    write_expression(writer, product, hides);
    fo_line_add(writer->lines, is_negated ? ")" : "");
    return;
  }
  bool is_repeated = index == 1 && fo_value_compares_itself(user);
  bool is_held = (is_fresh(writer, value) && !is_repeated) ||
                 (other && other->kind != FO_VALUE_NUMBER && fo_value_is_harmless(user, value));
  if (!hides && (is_held || !fo_value_is_operation(user) || !fo_path_needs_fences(writer->path))) {
    write_operand(writer, value);
    return;
  }
  fo_line_add(writer->lines, hides ? "FENV_FENCE_ALWAYS(" : "FENV_FENCE(");
  fo_path_write_value(writer, value);
  fo_line_add(writer->lines, ")");
}

static void write_call(FoPathWriter *writer, const FoValue *value) {
  const char *suffix = value->type == FO_TYPE_FLOAT    ? "f"
                       : value->type == FO_TYPE_DOUBLE ? ""
                                                       : "l";
  fo_line_add(writer->lines, "__builtin_%s%s(",
              value->kind == FO_VALUE_ABS ? "fabs" : value->function, suffix);
  for (unsigned i = 0; i < 3 && value->operands[i]; i++) {
    fo_line_add(writer->lines, i ? ",~" : "");
    write_input(writer, value, i,
                value->kind == FO_VALUE_LIBRARY || (i == 0 && may_be_folded(value)));
  }
  fo_line_add(writer->lines, ")");
}

static void write_expression(FoPathWriter *writer, const FoValue *value, bool hides_first) {
  FoLoopWriter *lines = writer->lines;
  const FoValue *first = value->operands[0];
  bool starts_with_minus = first && !name_of(writer, first) &&
                           (first->kind == FO_VALUE_NEGATE || first->kind == FO_VALUE_NUMBER);
  switch (value->kind) {
  case FO_VALUE_INVARIANT:
    fo_value_write_as(lines, value->type, value->node, false);
    break;
  case FO_VALUE_NUMBER:
    fo_line_add(lines, "%s", fo_value_literal(lines->output, value->number, value->type));
    break;
  case FO_VALUE_MODE:
    fo_line_add(lines, fo_loop_mode_name((FoDirection)value->number) ?: "$entry_mode");
    break;
  case FO_VALUE_LOAD:
    fo_access_write_load(lines, value);
    break;
  case FO_VALUE_NEGATE:
  case FO_VALUE_NOT:
    fo_line_add(lines, value->kind == FO_VALUE_NOT ? "!" : starts_with_minus ? "- " : "-");
    write_operand(writer, first);
    break;
  case FO_VALUE_CONVERT:
    fo_line_add(lines, "(%s)", fo_number_type(value->type).scalar);
    write_input(writer, value, 0, false);
    break;
  case FO_VALUE_SELECT:
    for (unsigned i = 0; i < 3; i++) {
      fo_line_add(lines, i == 0 ? "" : i == 1 ? " ?~" : " :~");
      write_operand(writer, value->operands[i]);
    }
    break;
  case FO_VALUE_EXTREMUM:
    fo_line_add(lines, value->op == FO_OP_LT ? "FENV_LEAST(" : "FENV_MOST(");
    fo_path_write_value(writer, first);
    fo_line_add(lines, ",~");
    fo_path_write_value(writer, value->operands[1]);
    fo_line_add(lines, ")");
    break;
  case FO_VALUE_BINARY:
  case FO_VALUE_COMPARE:
    write_input(writer, value, 0, hides_first || may_be_folded(value));
    fo_line_add(lines, " %s~", fo_value_sign(value->op));
    write_input(writer, value, 1, false);
    break;
  default:
    write_call(writer, value);
  }
}

static void write_fenced(FoPathWriter *writer, const FoValue *value) {
  const char *fence = fo_value_is_call(value) ? "FENV_FENCE_ALWAYS("
                      : fo_value_is_operation(value) && value->kind != FO_VALUE_EXTREMUM &&
                              fo_path_needs_fences(writer->path)
                          ? "FENV_FENCE("
                          : "";
  fo_line_add(writer->lines, fence);
  write_expression(writer, value, false);
  fo_line_add(writer->lines, *fence ? ")" : "");
}

void fo_path_write_value(FoPathWriter *writer, const FoValue *value) {
  if (name_of(writer, value))
    fo_line_add(writer->lines, "%s", name_of(writer, value));
  else
    write_fenced(writer, value);
}

static bool is_declared_first(const FoPathWriter *writer, const FoValue *value) {
  return value->mask || fo_path_corrects(writer->path, value) ||
         fo_line_declares_first(writer->lines);
}

/* What an arm computes is zero if it is not taken. */
void fo_path_write_variables(FoPathWriter *writer, int depth) {
  for (FoTypeKind type = FO_TYPE_LONG_DOUBLE; type >= FO_TYPE_BOOL; type--) {
    bool is_first = true;
    FO_FOR_EACH (FoValue, value, writer->path->code->values) {
      if (value->type != type || !name_of(writer, value) || !is_declared_first(writer, value))
        continue;
      fo_line_add(writer->lines, is_first ? "%s " : ",~", fo_number_type(type).scalar);
      fo_line_add(writer->lines, value->mask ? "%s = 0" : "%s", name_of(writer, value));
      is_first = false;
    }
    if (!is_first)
      FO_LINE(writer->lines, depth, ";");
  }
}

static void write_correction(FoPathWriter *writer, const FoValue *value) {
  const char *sum = value->op == FO_OP_ADD ? "if (!FENV_ADD(" : "if (!FENV_SUB(";
  const char *product = value->op == FO_OP_MUL ? "if (!FENV_MUL(" : "if (!FENV_DIV(";
  fo_line_add(writer->lines, value->kind == FO_VALUE_SQRT          ? "if (!FENV_SQRT("
                             : value->op & (FO_OP_ADD | FO_OP_SUB) ? sum
                                                                   : product);
  fo_line_add(writer->lines, "%s,~", name_of(writer, value));
  FO_FOR_OPERANDS (operand, value) {
    fo_path_write_value(writer, *operand);
    fo_line_add(writer->lines, ",~");
  }
  fo_path_write_value(writer, value->mode);
  fo_line_add(writer->lines, "))~goto %s", writer->slow_path);
}

static void write_statement(FoPathWriter *writer, const FoValue *value, int depth) {
  FoLoopWriter *lines = writer->lines;
  if (fo_path_corrects(writer->path, value)) {
    write_correction(writer, value);
  } else if (value->kind == FO_VALUE_BREAK) {
    fo_line_add(lines, "if (");
    fo_path_write_value(writer, value->operands[0]);
    fo_line_add(lines, ") break");
  } else if (value->kind == FO_VALUE_STORE) {
    bool may_differ = writer->path->code->assumptions->len > 0;
    fo_line_add(lines, may_differ ? "%a =~(__typeof__(%a))" : "%a =~", value->access,
                value->access);
    (may_differ ? write_operand : fo_path_write_value)(writer, value->operands[0]);
  } else {
    if (!is_declared_first(writer, value))
      fo_line_add(lines, "const %s ", fo_number_type(value->type).scalar);
    fo_line_add(lines, "%s =~", name_of(writer, value));
    write_fenced(writer, value);
  }
  FO_LINE(lines, depth, ";");
  if (!fo_value_is_statement(value) && fo_path_count_uses(writer, value) == 0)
    FO_LINE(lines, depth, "(void)%s;", name_of(writer, value));
  if (fo_value_is_operation(value))
    g_hash_table_add(writer->fresh, (FoValue *)value);
}

void fo_path_write_switch(FoPathWriter *writer, const FoValue *mode, int depth) {
  fo_line_add(writer->lines, "fesetround(");
  fo_path_write_value(writer, mode);
  FO_LINE(writer->lines, depth, ");");
  g_hash_table_remove_all(writer->fresh);
}

/* Leaves the arm that is open, if it is another, and enters that of the mask. */
static void enter_arm(FoPathWriter *writer, const FoValue **arm, const FoValue *mask, int depth) {
  if (*arm == mask)
    return;
  bool is_else = mask && mask->kind == FO_VALUE_NOT && mask->operands[0] == *arm;
  if (*arm)
    FO_LINE(writer->lines, depth, is_else ? "} else {" : "}");
  if (mask && !is_else) {
    fo_line_add(writer->lines, "if (");
    fo_path_write_value(writer, mask);
    FO_LINE(writer->lines, depth, ") {");
  }
  g_hash_table_remove_all(writer->fresh);
  *arm = mask;
}

static bool has_statement(const FoPathWriter *writer, const FoValue *value, bool is_put_off) {
  if (value->kind == FO_VALUE_STORE)
    return is_put_off == (writer->path->method == FO_BY_CORRECTING);
  return !is_put_off && (name_of(writer, value) || value->kind == FO_VALUE_BREAK);
}

void fo_path_write_statements(FoPathWriter *writer, int depth) {
  const FoCountedLoop *code = writer->path->code;
  bool switches = writer->path->method == FO_BY_MERGING;
  const FoValue *mode = code->entry;
  const FoValue *arm = NULL;
  for (int is_put_off = 0; is_put_off <= 1; is_put_off++)
    FO_FOR_EACH (FoValue, value, code->values) {
      if (switches && !is_put_off && value->mode && value->mode != mode) {
        enter_arm(writer, &arm, NULL, depth);
        fo_path_write_switch(writer, mode = value->mode, depth);
      }
      if (has_statement(writer, value, is_put_off)) {
        enter_arm(writer, &arm, value->mask, depth);
        write_statement(writer, value, depth + (arm != NULL));
      }
    }
  enter_arm(writer, &arm, NULL, depth);
  if (switches && mode != code->environment.final)
    fo_path_write_switch(writer, code->environment.final, depth);
}

/* Writes as many of the results as the type has numbers, in its braces. Returns the next. */
static FoValue **write_list(FoPathWriter *writer, const FoType *type, FoValue **next) {
  const GPtrArray *fields = fo_type_fields(type);
  long long count = fo_type_is_array(type) ? fo_type_length(type) : fields->len;
  if (fo_type_is_scalar(type)) {
    fo_path_write_value(writer, (*next)->operands[0]);
    return next + 1;
  }
  fo_line_add(writer->lines, "{");
  for (long long i = 0; i < count; i++) {
    fo_line_add(writer->lines, i ? ",~" : "");
    next = write_list(writer,
                      fo_type_is_array(type) ? fo_type_inner(type) : fo_decl_type(fields->pdata[i]),
                      next);
  }
  fo_line_add(writer->lines, "}");
  return next;
}

static void write_results(FoPathWriter *writer, const FoType *type, const GPtrArray *results) {
  FoLoopWriter *lines = writer->lines;
  FoValue **all = (FoValue **)results->pdata;
  if (!fo_path_lists_result(type)) {
    fo_line_add(lines, "FENV_OBJECT_OF(%s, %d", fo_number_type(all[0]->type).scalar, results->len);
    FO_FOR_EACH (FoValue, result, results) {
      fo_line_add(lines, ",~");
      fo_path_write_value(writer, result->operands[0]);
    }
    fo_line_add(lines, ")");
    return;
  }
  if (type->kind == FO_TYPE_RECORD && !type->unit->is_cxx)
    fo_line_add(lines, "%s(%s)", fo_unit_is_c89(type->unit) ? "__extension__ " : "",
                fo_type_cast(lines->output, type));
  write_list(writer, type, all);
}

void fo_path_write_return(FoPathWriter *writer, int depth) {
  const FoCountedLoop *code = writer->path->code;
  g_autoptr(GPtrArray) results = g_ptr_array_new();
  FO_FOR_EACH (FoValue, value, code->values)
    if (value->kind == FO_VALUE_RESULT)
      g_ptr_array_add(results, value);
  fo_line_add(writer->lines, code->result->kind == FO_TYPE_VOID ? "return" : "return ");
  if (code->returned)
    fo_line_add(writer->lines, "%n", code->returned);
  else if (code->result->kind != FO_TYPE_VOID)
    write_results(writer, code->result, results);
  FO_LINE(writer->lines, depth, ";");
}

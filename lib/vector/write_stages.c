/* Writes what a vector loop does once its checks have passed. Most have one stage, and take one
 * vector at a time. The others take a block of vectors, its parts, through each stage in turn:
 *
 *   for (remaining /= lanes; remaining > 0;) {
 *     fesetround(FE_DOWNWARD);
 *     for (part = 0; part < parts; part++) low_lanes[part] = ...;
 *     ...
 *     for (part = 0; part < parts; part++, remaining--, i += lanes) FENV_VEC_STORE(...);
 *   }
 */
#include "vector/write.h"

enum {
  MAX_UNROLLED = 40, /* In values. */
  BLOCK_PARTS = 32,  /* They repay a few calls, and stay in the first cache. */
  SUM_PARTS = 4,     /* As many sums as hide the time that one addition takes. */
};

int fo_stages_parts(const FoVectorLoop *vector) {
  if (vector->loop->inner.counter)
    return vector->widest == FO_TYPE_DOUBLE ? SUM_PARTS : SUM_PARTS / 2;
  return vector->batch.stages > 1 ? BLOCK_PARTS : 1;
}

static void write_type(FoLoopWriter *writer, const FoValue *value) {
  if (fo_value_is_vector(value))
    fo_line_add(writer, "%t", value->type);
  else
    fo_line_add(writer, "%s", fo_number_type(value->type).scalar);
}

static void write_hoisted(FoLoopWriter *writer) {
  FO_FOR_EACH (FoValue, value, writer->vector->values)
    if (value->variation == FO_UNIFORM && fo_value_use(writer, value)->name) {
      const FoValueUse *use = fo_value_use(writer, value);
      fo_line_add(writer, value->kind == FO_VALUE_RUNNING ? "" : "const ");
      write_type(writer, value);
      fo_line_add(writer, use->count ? " %s =~" : " %s __attribute__((__unused__)) =~", use->name);
      fo_value_write_out(writer, value);
      FO_LINE(writer, 2, ";");
    }
}

static bool is_declared_in_place(const FoLoopWriter *writer, const FoValue *value) {
  return !fo_value_use(writer, value)->outlasts_stage && value->kind != FO_VALUE_RUNNING &&
         !fo_line_declares_first(writer);
}

/* One declaration for each run of variables of the same type. */
static void write_variables(FoLoopWriter *writer, int depth) {
  const FoValue *previous = NULL;
  FO_FOR_EACH (FoValue, value, writer->vector->values) {
    const FoValueUse *use = fo_value_use(writer, value);
    if (value->variation == FO_UNIFORM || !use->name || fo_value_is_statement(value) ||
        is_declared_in_place(writer, value))
      continue;
    if (previous && previous->type == value->type && previous->variation == value->variation) {
      fo_line_add(writer, ",~");
    } else {
      if (previous)
        FO_LINE(writer, depth, ";");
      write_type(writer, value);
      fo_line_add(writer, " ");
    }
    fo_line_add(writer, use->is_array ? "%s[%d]" : "%s", use->name,
                fo_stages_parts(writer->vector));
    previous = value;
  }
  if (previous)
    FO_LINE(writer, depth, ";");
}

static void write_any(FoLoopWriter *writer, const FoValue *mask) {
  fo_line_add(writer, mask->type == FO_TYPE_DOUBLE ? "FENV_VEC_ANY(%v)" : "FENV_VEC_ANYF(%v)",
              mask);
}

static void write_statement(FoLoopWriter *writer, const FoValue *value, int depth) {
  const FoValueUse *use = fo_value_use(writer, value);
  if (value->kind == FO_VALUE_EXIT || value->kind == FO_VALUE_SKIP) {
    fo_line_add(writer, value->kind == FO_VALUE_EXIT ? "if (" : "if (!");
    write_any(writer, value->operands[0]);
    fo_line_add(writer, value->kind == FO_VALUE_EXIT ? ") break;" : ") continue;");
  } else if (value->kind == FO_VALUE_UPDATE) {
    fo_line_add(writer, "%v =~%v;", value->operands[0], value->operands[1]);
  } else if (fo_value_is_statement(value)) {
    fo_access_write_store(writer, value);
  } else if (use->name) {
    if (is_declared_in_place(writer, value)) {
      fo_line_add(writer, "const ");
      write_type(writer, value);
      fo_line_add(writer, " ");
    }
    fo_line_add(writer, use->is_array ? "%s[$part] =~" : "%s =~", use->name);
    fo_value_write_out(writer, value);
    fo_line_add(writer, use->count ? ";" : ";~(void)%s;", use->name);
  } else {
    return;
  }
  fo_line_end(writer, depth, value->origin);
}

static void write_statements(FoLoopWriter *writer, FoVariation variation, bool stores, int depth) {
  FO_FOR_EACH (FoValue, value, writer->vector->values)
    if (value->variation == variation && value->stage == writer->stage &&
        (value->kind > FO_VALUE_EXIT) == stores)
      write_statement(writer, value, depth);
}

static bool has(const FoLoopWriter *writer, FoVariation variation, bool only_exits) {
  FO_FOR_EACH (FoValue, value, writer->vector->values)
    if (value->variation == variation && value->stage == writer->stage &&
        (!only_exits || value->kind == FO_VALUE_EXIT))
      return true;
  return false;
}

static void write_serial(FoLoopWriter *writer, int depth) {
  if (writer->vector->changes) {
    fo_line_add(writer, "if (");
    write_any(writer, writer->vector->changes);
    fo_line_add(writer, ") ");
  }
  FO_LINE(writer, depth, "{");
  FO_LINE(writer, depth + 1, "int $lane;");
  fo_text_add(writer->text, "\n#pragma GCC unroll 8");
  FO_LINE(writer, depth + 1,
          writer->vector->direction > 0 ? "for ($lane = 0; $lane < $lanes; $lane++) {"
                                        : "for ($lane = $lanes - 1; $lane >= 0; $lane--) {");
  write_statements(writer, FO_SERIAL, false, depth + 2);
  write_statements(writer, FO_SERIAL, true, depth + 2);
  FO_LINE(writer, depth + 1, "}");
  FO_LINE(writer, depth, "}");
}

/* An index is computed anew, as one step past its last value could overflow. */
static void write_stage(FoLoopWriter *writer, int depth) {
  FO_FOR_EACH (FoInduction, index, writer->loop->inductions)
    if (!index->update && index->step != 0) {
      fo_line_add(writer, "%s = ", fo_node_name(index->declaration));
      fo_value_write_as(writer, index->declaration->type->kind,
                        fo_node_initializer(index->declaration), false);
      FO_LINE(writer, depth, ";");
    }
  write_statements(writer, FO_VARYING, false, depth);
  if (has(writer, FO_SERIAL, false))
    write_serial(writer, depth);
  write_statements(writer, FO_VARYING, true, depth);
}

static void write_steps(FoLoopWriter *writer) {
  fo_line_add(writer,
              writer->loop->count.counter ? "$remaining--" : "$remaining--, $done += $lanes");
  FO_FOR_EACH (FoInduction, induction, writer->loop->inductions)
    if (induction->update && !induction->is_inner) {
      fo_line_add(writer, induction->step > 0 ? ",~%o += " : ",~%o -= ", induction->name);
      fo_line_add(writer, ABS(induction->step) > 1 ? "%d * $lanes" : "$lanes",
                  (int)ABS(induction->step));
    }
}

static void write_parts(FoLoopWriter *writer, int depth) {
  if (writer->loop->inner.counter)
    fo_text_add(writer->text, "\n#pragma GCC unroll %d", SUM_PARTS);
  fo_line_add(writer, "for ($part = 0; $part < $parts; $part++");
  if (writer->stage + 1 == writer->vector->batch.stages) {
    fo_line_add(writer, ",~");
    write_steps(writer);
  }
  FO_LINE(writer, depth, ") {");
  write_stage(writer, depth + 1);
  FO_LINE(writer, depth, "}");
  if (has(writer, FO_VARYING, true))
    FO_LINE(writer, depth, "if ($part < $parts) break;");
}

static void write_inner_loop(FoLoopWriter *writer) {
  const FoCountedLoop *loop = writer->loop;
  FoNode *counter = loop->inner.counter->name;
  FO_LINE(writer, 3, "for (%n = (%s)%o; %n; %n%s) {", counter,
          fo_number_type(counter->type->kind).scalar, loop->inner_start,
          loop->inner.parts.condition, counter, loop->inner.counter->step > 0 ? "++" : "--");
  write_parts(writer, 4);
  FO_LINE(writer, 3, "}");
  if (has(writer, FO_VARYING, true))
    FO_LINE(writer, 3, "if ($part < $parts) break;");
}

static void write_blocks(FoLoopWriter *writer) {
  const FoCountedLoop *loop = writer->loop;
  const FoBatch *batch = &writer->vector->batch;
  int parts = fo_stages_parts(writer->vector);
  FO_LINE(writer, 2, "for ($remaining /= $lanes; $remaining >= %d;) {",
          loop->inner.counter ? parts : 1);
  FO_LINE(writer, 3,
          loop->inner.counter ? "const int $parts = %d;"
                              : "const int $parts = $remaining < %d ? (int)$remaining : %d;",
          parts, parts);
  FO_LINE(writer, 3, "int $part;");
  write_variables(writer, 3);
  for (writer->stage = 0; writer->stage < batch->stages; writer->stage++) {
    bool is_last = writer->stage + 1 == batch->stages;
    if (batch->modes[writer->stage])
      FO_LINE(writer, 3, "fesetround(%v);", batch->modes[writer->stage]);
    if (is_last && loop->environment.tested) {
      FO_LINE(writer, 3, "if (fetestexcept(%s)) break;",
              fo_loop_flag_names(loop->arena, loop->environment.tested));
      FO_LINE(writer, 3, "$flags_before = fetestexcept(FE_ALL_EXCEPT);");
    }
    if (loop->inner.counter && writer->stage == FO_IN_INNER)
      write_inner_loop(writer);
    else if (is_last || has(writer, FO_VARYING, false))
      write_parts(writer, 3);
  }
  FO_LINE(writer, 2, "}");
}

static void write_vectors(FoLoopWriter *writer) {
  /* Neither compiler unrolls it unasked, and a short body would then wait for its own jump. */
  if (writer->vector->values->len <= MAX_UNROLLED && !has(writer, FO_SERIAL, false))
    fo_text_add(writer->text, "\n#pragma GCC unroll 4");
  fo_line_add(writer, "for ($remaining /= $lanes; $remaining > 0;~");
  write_steps(writer);
  FO_LINE(writer, 2, ") {");
  write_variables(writer, 3);
  write_stage(writer, 3);
  FO_LINE(writer, 2, "}");
}

static void write_copies(FoLoopWriter *writer) {
  FO_FOR_EACH (FoAccess, access, writer->loop->accesses) {
    const char *copy = g_hash_table_lookup(writer->copies, access);
    const char *type = fo_number_type(access->type).scalar;
    if (!copy)
      continue;
    fo_line_add(writer, access->is_negated ? "%s %s = -" : "%s %s = ", type, copy);
    fo_line_add(writer, writer->loop->assumptions->len > 0 ? "(%s)" : "", type);
    FO_LINE(writer, 2, "%a;", access);
  }
}

static void start_assignment(FoLoopWriter *writer, const FoAccess *access) {
  fo_line_add(writer,
              writer->loop->assumptions->len > 0 ? "%a = (__typeof__(%a))" : "%a = ", access,
              access);
}

static void write_copies_back(FoLoopWriter *writer) {
  const FoVectorLoop *vector = writer->vector;
  FO_FOR_EACH (FoAccess, access, writer->loop->accesses) {
    const char *copy = g_hash_table_lookup(writer->copies, access);
    if (!copy)
      continue;
    start_assignment(writer, access);
    FO_LINE(writer, 2, access->is_negated ? "-%s;" : "%s;", copy);
  }
  for (unsigned i = 0; vector->carried && i < vector->carried->len; i++) {
    start_assignment(writer, vector->carried->pdata[i]);
    FO_LINE(writer, 2, "%v[%d];", vector->running->pdata[i / FO_CARRIED_LANES],
            (int)(i % FO_CARRIED_LANES));
  }
}

static void write_partial_results(FoLoopWriter *writer) {
  FO_FOR_EACH (FoValue, value, writer->vector->values)
    if (value->kind == FO_VALUE_REDUCE)
      FO_LINE(writer, 2, "%t %v = %v;", value->type, value, value->operands[1]);
}

static void write_reductions(FoLoopWriter *writer) {
  FO_FOR_EACH (FoValue, value, writer->vector->values)
    if (value->kind == FO_VALUE_REDUCE)
      FO_LINE(writer, 2, "FENV_VEC_REDUCE(%t, %a, %s=, %v);", value->type, value->access,
              fo_value_sign(value->op), value);
}

static bool names_entry_mode(const FoVectorLoop *vector) {
  const FoCountedLoop *loop = vector->loop;
  bool restores = loop->environment.final == loop->entry && loop->environment.modes->len > 0;
  return restores || g_ptr_array_find(loop->values, loop->entry, NULL);
}

/* A block that is given up takes its flags with it, as the scalar loop may not raise them. */
void fo_stages_write(FoLoopWriter *writer) {
  const FoCountedLoop *loop = writer->loop;
  const FoBatch *batch = &writer->vector->batch;
  unsigned tested = loop->environment.tested;
  const char *undone = tested ? "FE_ALL_EXCEPT" : fo_loop_flag_names(loop->arena, batch->hidden);
  writer->stage = 0;
  if (names_entry_mode(writer->vector))
    FO_LINE(writer, 2, "const int $entry_mode = fegetround();");
  write_hoisted(writer);
  write_copies(writer);
  write_partial_results(writer);
  if (tested)
    FO_LINE(writer, 2, "int $flags_before =~(FENV_CLEAR_FLAGS(%s),~fetestexcept(FE_ALL_EXCEPT));",
            fo_loop_flag_names(loop->arena, tested));
  else if (batch->hidden)
    FO_LINE(writer, 2, "const int $flags_before = fetestexcept(FE_ALL_EXCEPT);");
  if (batch->mode)
    FO_LINE(writer, 2, "fesetround(%v);", batch->mode);
  writer->uses_copies = true;
  (batch->stages > 1 ? write_blocks : write_vectors)(writer);
  writer->uses_copies = false;
  write_copies_back(writer);
  write_reductions(writer);
  if (tested || batch->hidden)
    FO_LINE(writer, 2,
            strchr(undone, '|') ? "FENV_CLEAR_FLAGS((%s) & %s$flags_before);"
                                : "FENV_CLEAR_FLAGS(%s & %s$flags_before);",
            undone, "~");
  if (loop->environment.modes->len > 0 && batch->mode != loop->environment.final)
    FO_LINE(writer, 2, "fesetround(%v);", loop->environment.final);
}

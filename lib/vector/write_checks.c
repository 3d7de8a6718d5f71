/* Writes the conditions under which a vector loop runs. */
#include "vector/write.h"

/* Reading the control register takes about as long as 64 iterations of one product. */
enum {
  MIN_ITERATIONS_ALONE = 32, /* For a loop that must read the register each time. */
  NEST_PATIENCE = 128,       /* The iterations after which a nest reads it. */
  LIGHT_WEIGHT = 2,          /* A body that weighs no more needs twice the iterations. */
};

static void write_assumptions(FoLoopWriter *writer, bool of_types) {
  const GArray *assumptions = writer->loop->assumptions;
  for (unsigned i = 0; i < assumptions->len; i++) {
    FoAssumption assumption = g_array_index(assumptions, FoAssumption, i);
    if (of_types && assumption.type)
      fo_line_add(writer,
                  assumption.is_variable ? "FENV_IS_VARIABLE(%s, %p) &&~"
                                         : "FENV_HAS_TYPE(%s, %p) &&~",
                  fo_number_type(assumption.type).scalar, assumption.span);
    else if (!of_types && !assumption.type)
      fo_line_add(writer, "FENV_IS_CONSTANT(%p) &&~", assumption.span);
  }
}

void fo_checks_write_constants(FoLoopWriter *writer) {
  write_assumptions(writer, false);
}

void fo_checks_write_types(FoLoopWriter *writer) {
  write_assumptions(writer, true);
}

/* In another build a structure may have other members, and a range other elements. */
static void write_layouts(FoLoopWriter *writer) {
  const FoCountedLoop *loop = writer->loop;
  const FoTerm *sizes = (FoTerm *)loop->sizes->data;
  for (unsigned i = 0; i < loop->sizes->len; i++) {
    unsigned first = 0;
    while (!fo_loop_is_same(sizes[first].node, sizes[i].node))
      first++;
    if (first == i)
      fo_line_add(writer,
                  fo_loop_container(sizes[i].node) == sizes[i].node + 1 ? "sizeof(%n) == %d &&~"
                                                                        : "sizeof(*%o) == %d &&~",
                  sizes[i].node, (int)sizes[i].factor);
  }
  FO_FOR_EACH (FoAccess, access, loop->accesses) {
    const FoAccess *first = NULL;
    FO_FOR_EACH (FoAccess, other, loop->accesses)
      if (!first && fo_affine_is_parallel(&other->address, &access->address))
        first = other;
    if (first != access && loop->sizes->len > 0)
      fo_line_add(writer, "FENV_BYTES(%a,~%a) == (FENV_COUNT)%d &&~", first, access,
                  (int)(access->address.offset - first->address.offset));
    if (access->anchor.form == FO_ANCHOR_ELEMENT)
      fo_line_add(writer, "FENV_HAS_TYPE(%s, %a) &&~", fo_number_type(access->type).scalar, access);
  }
}

/* An address in the inner loop lies between those for the first and the last value of its counter.
 */
static void write_sweep(FoLoopWriter *writer) {
  const FoCountedLoop *loop = writer->loop;
  FoCount inner = loop->inner;
  FoNode *counter = inner.counter->name;
  const char *type = fo_number_type(counter->type->kind).scalar;
  fo_line_add(writer, "(%n = (%s)%o, %n) &&~(", counter, type, loop->inner_start,
              inner.parts.condition);
  for (unsigned i = 0; i < writer->vector->overlaps->len; i++) {
    const FoOverlap *overlap = writer->vector->overlaps->pdata[i];
    if (overlap->first->address.is_inner)
      fo_line_add(writer, "$first[%d] = (FENV_COUNT)&%a,~", i, overlap->first);
  }
  fo_line_add(writer, "%n = (%s)%o%s, 1) &&~", counter, type, inner.bound,
              inner.includes_bound      ? ""
              : inner.counter->step > 0 ? " - 1"
                                        : " + 1");
}

static void write_overlap(FoLoopWriter *writer, const FoOverlap *overlap, unsigned index) {
  const FoAccess *first = overlap->first;
  const FoAccess *second = overlap->second;
  bool rises = second->address.stride > 0;
  int parts = fo_stages_parts(writer->vector);
  if (overlap->may_trail) {
    fo_line_add(writer, "FENV_FORWARDS(%a,~%a, ", rises ? first : second, rises ? second : first);
    fo_line_add(writer, parts > 1 ? "%d * $lanes, $remaining)" : "$lanes, $remaining)", parts);
    return;
  }
  fo_line_add(writer, overlap->may_coincide ? "(FENV_BYTES(%a,~%a) == 0 ||~" : "", first, second);
  fo_line_add(writer, first->address.is_inner ? "FENV_SWEEPS_APART($first[%d], " : "FENV_APART(",
              index);
  fo_line_add(writer, "%a, %d,~%a, %d, $remaining)", first, (int)first->address.stride, second,
              (int)second->address.stride);
  fo_line_add(writer, overlap->may_coincide ? ")" : "");
}

static void write_modes(FoLoopWriter *writer) {
  const FoCountedLoop *loop = writer->loop;
  FO_FOR_EACH (FoValue, mode, loop->environment.modes)
    if (mode->kind != FO_VALUE_MODE)
      fo_line_add(writer, "FENV_IS_MODE(%v) &&~", mode);
  if (writer->vector->batch.needs_entry_mode && loop->environment.final != loop->entry)
    fo_line_add(writer, "fegetround() == %v &&~", loop->environment.final);
}

/* Fewer iterations would not win back the time of the checks. */
static void write_least(FoLoopWriter *writer, bool is_nested) {
  int least = is_nested ? FO_MIN_ITERATIONS : MIN_ITERATIONS_ALONE;
  if (writer->loop->inner.counter)
    fo_line_add(writer, "$remaining >= %d * $lanes &&~", fo_stages_parts(writer->vector));
  else if (fo_loop_uses_environment(writer->loop))
    fo_line_add(writer, "$remaining >= $lanes &&~");
  else
    fo_line_add(writer, "$remaining >= %d &&~",
                writer->vector->weight > LIGHT_WEIGHT ? least : 2 * least);
}

void fo_checks_write(FoLoopWriter *writer, bool is_nested) {
  const FoCountedLoop *loop = writer->loop;
  fo_checks_write_types(writer);
  write_least(writer, is_nested);
  if (loop->inner.counter)
    write_sweep(writer);
  if (writer->output->config->in_place)
    write_layouts(writer);
  for (unsigned i = 0; i < writer->vector->overlaps->len; i++) {
    write_overlap(writer, writer->vector->overlaps->pdata[i], i);
    fo_line_add(writer, " &&~");
  }
  for (unsigned i = 0; i < loop->wrapping->len; i++) {
    FoTerm part = g_array_index(loop->wrapping, FoTerm, i);
    if (fo_type_size(part.node->type) > 4)
      fo_line_add(writer, "FENV_IS_SMALL(%n) &&~", part.node);
    fo_line_add(writer, part.factor < 0 ? "FENV_CAN_FALL(%n, " : "FENV_CAN_RISE(%n, ", part.node);
    fo_line_add(writer, ABS(part.factor) > 1 ? "%d * $remaining) &&~" : "$remaining) &&~",
                (int)ABS(part.factor));
  }
  write_modes(writer);
  if (writer->vector->batch.needs_entry_mode || writer->vector->batch.has_extrema)
    fo_line_add(writer, "FENV_SWITCHES_UNSEEN()");
  else if (is_nested)
    fo_line_add(
        writer,
        "($traps_off ||~(($waited += $remaining) >= %d &&~($traps_off = FENV_TRAPS_OFF())))",
        NEST_PATIENCE);
  else
    fo_line_add(writer, "FENV_TRAPS_OFF()");
}

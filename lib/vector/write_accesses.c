/* Writes the loads and stores of a vector loop. Lanes are in the order of memory. */
#include "vector/write.h"

static void write_anchor(FoLoopWriter *writer, FoAnchor anchor) {
  if (anchor.form == FO_ANCHOR_LVALUE)
    fo_line_add(writer, "%n", anchor.node);
  else if (anchor.form == FO_ANCHOR_POINTEE)
    fo_line_add(writer, anchor.index ? "%o[%n]" : "%o[0]", anchor.node, anchor.index);
  else if (anchor.form == FO_ANCHOR_THIS)
    fo_line_add(writer, "(*this)");
  else
    fo_line_add(writer, fo_loop_is_container(anchor.node->type) ? "%o.begin()[$done]" : "%o[$done]",
                anchor.node);
}

static void write_member(FoLoopWriter *writer, FoAnchor anchor) {
  if (anchor.form == FO_ANCHOR_THIS) {
    fo_line_add(writer, "this->%s", anchor.members + 1);
    return;
  }
  if (anchor.form == FO_ANCHOR_LVALUE)
    fo_line_add(writer, "%o", anchor.node);
  else
    write_anchor(writer, anchor);
  fo_line_add(writer, "%s", anchor.members);
}

/* In elements. */
static int stride_of(const FoAccess *access) {
  return access->type ? (int)(access->address.stride / fo_number_type(access->type).size) : 0;
}

void fo_access_write(FoLoopWriter *writer, const FoAccess *access, const char *iterations) {
  if (writer->uses_copies && g_hash_table_contains(writer->copies, access)) {
    fo_line_add(writer, "%s", g_hash_table_lookup(writer->copies, access));
    return;
  }
  int stride = iterations ? stride_of(access) : 0;
  if (!access->anchor.is_part && stride == 0) {
    write_anchor(writer, access->anchor);
    return;
  }
  if (access->anchor.members && stride == 0) {
    write_member(writer, access->anchor);
    return;
  }
  FoNumberType type = fo_number_type(access->type);
  fo_line_add(writer, "FENV_PART(%s,~", type.scalar);
  write_anchor(writer, access->anchor);
  int offset = (int)(access->anchor.offset / type.size);
  fo_line_add(writer, offset || !stride ? ", %d" : ", ", offset);
  if (stride) {
    fo_line_add(writer, offset ? " + " : "");
    fo_line_add(writer, stride == 1 ? "" : "%d * ", stride);
    fo_line_add(writer, iterations);
  }
  fo_line_add(writer, ")");
}

/* Only the last stage steps the counters, so the others look ahead of them. */
static void write_first_lane(FoLoopWriter *writer, const FoAccess *access) {
  static const char *const ITERATIONS[2][2] = {{NULL, "($lanes - 1)"},
                                               {"$part * $lanes", "($part * $lanes + $lanes - 1)"}};
  const FoVectorLoop *vector = writer->vector;
  fo_access_write(writer, access,
                  ITERATIONS[writer->stage + 1 < vector->batch.stages][vector->direction < 0]);
}

/* The macro, and the arguments that a load and a store have in common. */
static void write_place(FoLoopWriter *writer, const FoValue *value, FoShape shape) {
  static const char *const MACROS[][2] = {
      [FO_CONSECUTIVE] = {"FENV_VEC_READ", "FENV_VEC_STORE"},
      [FO_MASKED] = {"FENV_VEC_READ_IF", "FENV_VEC_STORE_IF"},
      [FO_REVERSED] = {"FENV_VEC_READ_BACK", "FENV_VEC_STORE_BACK"},
      [FO_FLAT] = {"FENV_VEC_READ", "FENV_VEC_STORE"},
      [FO_SCATTERED] = {"FENV_VEC_GATHER", "FENV_VEC_SCATTER"}};
  static const char *const GROUP_MACROS[][2] = {
      [2] = {"FENV_VEC_READ_HALF", "FENV_VEC_STORE_PAIRS"},
      [3] = {"FENV_VEC_READ_THIRD", "FENV_VEC_STORE_TRIPLES"},
      [4] = {"FENV_VEC_READ_QUARTER", "FENV_VEC_STORE_QUADS"}};
  const FoAccess *access = value->access;
  int size = fo_vector_group_size(writer->vector, access);
  bool is_later = shape == FO_FLAT && access != access->leader;
  fo_line_add(writer, (shape == FO_GROUPED ? GROUP_MACROS[size]
                                           : MACROS[shape])[value->kind != FO_VALUE_LOAD]);
  fo_line_add(writer, is_later ? "(%t,~FENV_VEC_NEXT(%t, " : "(%t,~", value->type, value->type);
  write_first_lane(writer, shape == FO_GROUPED || shape == FO_FLAT ? access->leader : access);
  if (is_later)
    fo_line_add(writer, ", %d)", fo_vector_member_index(access));
  if (shape == FO_MASKED)
    fo_line_add(writer, ",~%v", value->mask);
  if (shape == FO_GROUPED && size != 3)
    fo_line_add(writer, writer->vector->shuffles_lanes ? ", %d" : ", (int)$lanes",
                16 / fo_number_type(value->type).size);
  if (shape == FO_SCATTERED)
    fo_line_add(writer, value->mask ? ", %d,~FENV_VEC_IS_SET(%t, %v)" : ", %d, 1", size,
                value->type, value->mask);
}

void fo_access_write_load(FoLoopWriter *writer, const FoValue *load) {
  const char *cast = writer->loop->assumptions->len > 0 ? "(%s)" : "";
  FoShape shape = fo_value_is_vector(load) ? fo_vector_shape(writer->vector, load) : FO_REPEATED;
  if (shape == FO_REPEATED) {
    fo_line_add(writer, fo_value_is_vector(load) ? "FENV_VEC_SPLAT(%t, " : "", load->type);
    fo_line_add(writer, cast, fo_number_type(load->type).scalar);
    fo_line_add(writer, fo_value_is_vector(load) ? "%a)" : "%a", load->access);
    return;
  }
  write_place(writer, load, shape);
  fo_line_add(writer, shape == FO_GROUPED ? ", %d)" : ")", fo_vector_member_index(load->access));
}

static void write_variable(FoLoopWriter *writer, const FoValue *store) {
  const FoAccess *access = store->access;
  const FoValue *value = store->operands[0];
  if (store->kind == FO_VALUE_REDUCE) {
    fo_line_add(writer, "%v %s=~%v;", store, fo_value_sign(store->op), value);
    return;
  }
  if (store->kind == FO_VALUE_COUNT) {
    fo_line_add(writer, "%a +=~(__typeof__(%a))FENV_VEC_COUNT(%v);", access, access, value);
    return;
  }
  fo_line_add(writer, store->mask ? "if (%v)~" : "", store->mask);
  fo_line_add(writer, writer->loop->assumptions->len > 0 ? "%a = (__typeof__(%a))" : "%a =~",
              access, access);
  if (store->variation == FO_SERIAL)
    fo_line_add(writer, writer->loop->assumptions->len > 0 ? "(%v);" : "%v;", value);
  else
    fo_line_add(writer, writer->vector->direction > 0 ? "%v[$lanes - 1];" : "%v[0];", value);
}

void fo_access_write_store(FoLoopWriter *writer, const FoValue *store) {
  if (!fo_access_moves(store->access)) {
    write_variable(writer, store);
    return;
  }
  write_place(writer, store, fo_vector_shape(writer->vector, store));
  FO_FOR_OPERANDS (operand, store)
    fo_line_add(writer, ",~%v", *operand);
  fo_line_add(writer, ");");
}

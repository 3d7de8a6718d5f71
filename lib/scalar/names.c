/* Chooses the values of a fast path that get a variable, and names them. The others are written
 * where they are used. */
#include "scalar/path.h"

unsigned fo_path_count_uses(const FoPathWriter *writer, const FoValue *value) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(writer->counts, value));
}

bool fo_path_fuses(const FoPath *path, const FoValue *value) {
  return value->is_fused && !fo_path_corrects(path, value);
}

/* Whether the operation can be made within its one user: in the same mode and arm, and never
 * within a sum, with which it could be fused. Calls keep their order, for errno. */
static bool can_wait(const FoPathWriter *writer, unsigned index) {
  const GPtrArray *values = writer->path->code->values;
  const FoValue *value = values->pdata[index];
  if (writer->path->method == FO_BY_CORRECTING || fo_value_is_call(value) ||
      fo_path_count_uses(writer, value) != 1)
    return false;
  for (unsigned i = index + 1; i < values->len; i++) {
    const FoValue *next = values->pdata[i];
    if (next->operands[0] == value || next->operands[1] == value)
      return next->mask == value->mask &&
             (next->kind == FO_VALUE_STORE || next->kind == FO_VALUE_BREAK ||
              (next->kind == FO_VALUE_EXTREMUM && value->kind != FO_VALUE_EXTREMUM));
    if (fo_value_is_statement(next) || (next->mode && next->mode != value->mode))
      break;
  }
  return false;
}

/* The stores of a path that corrects come last. */
static unsigned time_of(const FoPath *path, unsigned index) {
  const FoValue *value = path->code->values->pdata[index];
  bool is_put_off = path->method == FO_BY_CORRECTING && fo_value_is_statement(value);
  return index + (is_put_off ? path->code->values->len : 0);
}

static bool is_overwritten(const FoPath *path, unsigned index, unsigned last_use) {
  const GPtrArray *values = path->code->values;
  const FoValue *load = values->pdata[index];
  for (unsigned i = 0; i < values->len; i++) {
    const FoValue *store = values->pdata[i];
    if (store->kind == FO_VALUE_STORE && index < time_of(path, i) && time_of(path, i) < last_use &&
        fo_access_may_overlap(store->access, load->access))
      return true;
  }
  return false;
}

static bool needs_name(const FoPathWriter *writer, unsigned index, unsigned last_use) {
  const FoValue *value = writer->path->code->values->pdata[index];
  if (fo_value_is_statement(value) || fo_path_fuses(writer->path, value))
    return false;
  if (value->kind == FO_VALUE_LOAD)
    return value->mask || is_overwritten(writer->path, index, last_use);
  if (fo_value_is_operation(value))
    return !can_wait(writer, index);
  return fo_path_count_uses(writer, value) > 1 && value->operands[0] &&
         value->kind != FO_VALUE_NEGATE && value->kind != FO_VALUE_NOT;
}

/* The variable that it is stored in, if it has no name of its own; or NULL. */
static const FoNode *variable_for(const FoCountedLoop *code, const FoValue *value) {
  FO_FOR_EACH (FoValue, store, code->values)
    if (store->kind == FO_VALUE_STORE && store->operands[0] == value && !value->name &&
        store->access->anchor.node->target == store->access->variable)
      return store->access->variable;
  return NULL;
}

/* In a path that corrects, the mode tells apart the two products of `a * b`. */
static const char *stem_of(const FoPathWriter *writer, const FoValue *value) {
  static const char *const SUFFIXES[] = {[FO_UPWARD] = "_up", [FO_DOWNWARD] = "_down"};
  FoArena *arena = writer->lines->output->arena;
  const char *stem = fo_value_stem(arena, value);
  const FoNode *variable = variable_for(writer->path->code, value);
  if (variable && g_ascii_isalpha(*fo_node_name(variable)))
    return fo_arena_printf(arena, "new_%s", fo_node_name(variable));
  if (!fo_path_corrects(writer->path, value) || value->mode->kind != FO_VALUE_MODE ||
      value->mode->number == FO_TO_ZERO || (value->name && strchr(stem, '_')))
    return stem;
  return fo_arena_printf(arena, "%s%s", stem, SUFFIXES[(int)value->mode->number]);
}

/* The FoValue of each that needs one. A value with none is computed as late as its last user. */
static GHashTable *find_named(const FoPathWriter *writer) {
  const GPtrArray *values = writer->path->code->values;
  GHashTable *named = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) last_uses = g_hash_table_new(NULL, NULL);
  for (unsigned i = values->len; i-- > 0;) {
    FoValue *value = values->pdata[i];
    unsigned time = GPOINTER_TO_UINT(g_hash_table_lookup(last_uses, value));
    if (needs_name(writer, i, time))
      g_hash_table_add(named, value);
    if (g_hash_table_contains(named, value) || fo_value_is_statement(value))
      time = time_of(writer->path, i);
    FO_FOR_INPUTS (input, value)
      if (GPOINTER_TO_UINT(g_hash_table_lookup(last_uses, *input)) < time)
        g_hash_table_insert(last_uses, *input, GUINT_TO_POINTER(time));
  }
  return named;
}

/* A value that raises nothing, and that nothing uses, is not written. */
static void count_uses(FoPathWriter *writer) {
  const GPtrArray *values = writer->path->code->values;
  for (unsigned i = values->len; i-- > 0;) {
    const FoValue *user = values->pdata[i];
    if (fo_value_is_statement(user) || fo_value_is_operation(user) ||
        fo_path_count_uses(writer, user) > 0)
      FO_FOR_INPUTS (input, user)
        g_hash_table_insert(writer->counts, *input,
                            GUINT_TO_POINTER(fo_path_count_uses(writer, *input) + 1));
  }
}

void fo_path_choose_names(FoPathWriter *writer) {
  const GPtrArray *values = writer->path->code->values;
  g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
  g_hash_table_insert(taken, "entry_mode", NULL);
  g_hash_table_insert(taken, "final_mode", NULL);
  count_uses(writer);
  g_autoptr(GHashTable) named = find_named(writer);
  FO_FOR_EACH (FoValue, value, values)
    if (g_hash_table_contains(named, value))
      g_hash_table_insert(
          writer->names, value,
          (char *)fo_value_new_name(writer->lines->output, taken, stem_of(writer, value)));
}

/* Chooses the values of a vector loop that get a variable, and names them. The others are written
 * where they are used. */
#include "vector/write.h"

const char *fo_value_name(FoOutput *output, const char *wish) {
  const char *name = fo_name_local(output, wish);
  for (unsigned i = 2; fo_unit_count_word(output->source->unit, name) > 0; i++)
    name = fo_name_local(output, fo_arena_printf(output->arena, "%s_%u", wish, i));
  return name;
}

/* GCC may know an operand only if it has no identity to apply: it would drop the product in
 * `x * 1`, and turn `y - x * 7` into `y + x * -7`. */
bool fo_value_is_harmless(const FoValue *user, const FoValue *value) {
  return !user->is_fused && value->kind == FO_VALUE_NUMBER && value->number > 0 &&
         value->number != 1;
}

/* Its macro repeats an argument, or declares a variable and so must not nest. */
static bool takes_names(const FoVectorLoop *vector, const FoValue *user, const FoValue *input) {
  return fo_value_is_call(user) || user->kind == FO_VALUE_LANE || user->kind == FO_VALUE_EXIT ||
         user->kind == FO_VALUE_COUNT || (user->access && user->mask) ||
         (user->kind == FO_VALUE_STORE && user->variation == FO_VARYING &&
          fo_vector_shape(vector, user) != FO_CONSECUTIVE) ||
         (user->kind == FO_VALUE_SELECT && input == user->operands[0]);
}

/* Nothing is left to compute once the first of several stores has been made, and no operation is
 * put off until after a skip. */
static bool needs_name(const FoVectorLoop *vector, const FoValue *user, const FoValue *input,
                       const unsigned *stores) {
  bool is_leaf = input->kind <= FO_VALUE_LOAD;
  if (fo_value_is_fused(input) || input->kind == FO_VALUE_FENCE || input->kind == FO_VALUE_LANE ||
      input->kind == FO_VALUE_MODE)
    return false;
  if (input->kind == FO_VALUE_NUMBER)
    return user->variation == FO_VARYING && !fo_value_is_harmless(user, input);
  if (input->variation == FO_UNIFORM && is_leaf)
    return user->variation != FO_UNIFORM;
  return input->variation != user->variation || input->stage != user->stage ||
         (input->name && !is_leaf) || takes_names(vector, user, input) ||
         ((input->variation != FO_VARYING || vector->needed) && fo_value_is_operation(input)) ||
         (input->op == FO_OP_MUL &&
          (user->kind == FO_VALUE_NEGATE || (user->op & (FO_OP_ADD | FO_OP_SUB)))) ||
         (fo_value_is_statement(user) && stores[user->stage] > 1);
}

static const char *stem_of(const FoValue *value) {
  while (!value->name && (value->kind == FO_VALUE_SPLAT || value->kind == FO_VALUE_CONVERT))
    value = value->operands[0];
  const FoNode *node = value->access ? value->access->anchor.node : value->node;
  while (node && node->size > 1 && node->kind != FO_MEMBER_EXPR && node->kind != FO_NAME_EXPR)
    node++;
  if (value->name)
    return value->name;
  if (node && (node->kind == FO_NAME_EXPR || node->kind == FO_MEMBER_EXPR))
    return fo_node_name(node);
  if (value->kind == FO_VALUE_NOT || (value->op & (FO_OP_AND | FO_OP_OR | FO_OPS_COMPARISON)))
    return "test";
  return value->kind == FO_VALUE_RAMP ? "ramp" : "value";
}

/* `gain_lanes` for a vector, `fixed_gain` for a scalar, and `gain_now` for one lane's. */
static const char *new_name(FoOutput *output, GHashTable *taken, const FoValue *value) {
  g_autofree char *word = g_ascii_strdown(stem_of(value), -1);
  g_strdelimit(g_strstrip(g_strdelimit(word, "_", ' ')), " ", '_');
  const char *format = fo_value_is_vector(value)       ? "%s_lanes"
                       : value->variation == FO_SERIAL ? "%s_now"
                                                       : "fixed_%s";
  const char *stem =
      fo_arena_printf(output->arena, format, g_ascii_isalpha(*word) ? word : "value");
  unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(taken, stem));
  const char *name;
  do
    name = fo_value_name(output,
                         count++ ? fo_arena_printf(output->arena, "%s_%u", stem, count) : stem);
  while (g_hash_table_contains(taken, name));
  g_hash_table_insert(taken, (char *)name, NULL);
  g_hash_table_insert(taken, (char *)stem, GUINT_TO_POINTER(count));
  return name;
}

void fo_value_name_all(FoLoopWriter *writer) {
  const FoVectorLoop *vector = writer->vector;
  unsigned stores[FO_MAX_STAGES] = {0};
  g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
  writer->uses = fo_arena_table(writer->output->arena, NULL, NULL);
  FO_FOR_EACH (FoValue, value, vector->values) {
    g_hash_table_insert(writer->uses, value, FO_NEW(writer->output->arena, FoValueUse));
    stores[value->stage] += value->kind > FO_VALUE_EXIT;
  }
  FO_FOR_EACH (FoValue, user, vector->values)
    FO_FOR_INPUTS (input, user) {
      FoValueUse *use = fo_value_use(writer, *input);
      use->count++;
      use->needs_name |= needs_name(vector, user, *input, stores);
      use->is_array |= (*input)->variation == FO_VARYING && (*input)->stage != user->stage;
    }
  if (vector->changes) {
    FoValueUse *use = fo_value_use(writer, vector->changes);
    use->count++;
    use->needs_name = true;
    use->is_array |= vector->changes->variation == FO_VARYING &&
                     vector->changes->stage != vector->batch.stages - 1;
  }
  FO_FOR_EACH (FoValue, value, vector->values) {
    FoValueUse *use = fo_value_use(writer, value);
    bool is_cheap = value->kind == FO_VALUE_LANE ||
                    (value->variation == FO_UNIFORM && value->kind <= FO_VALUE_LOAD);
    if (!fo_value_is_statement(value) && (use->needs_name || (use->count != 1 && !is_cheap)))
      use->name = new_name(writer->output, taken, value);
  }
}

/* Chooses the values of a vector loop that get a variable, and names them. The others are written
 * where they are used. */
#include "vector/write.h"

const char *fo_value_name(FoOutput *output, const char *wish) {
  const char *name = fo_name_local(output, wish);
  for (unsigned i = 2; fo_name_may_hide(output, name); i++)
    name = fo_name_local(output, fo_arena_printf(output->arena, "%s_%u", wish, i));
  return name;
}

/* GCC may know an operand only if it has no identity to apply: it would drop the product in
 * `x * 1`, and turn `y - x * 7` into `y + x * -7`. */
bool fo_value_is_harmless(const FoValue *user, const FoValue *value) {
  return !user->is_fused && !user->is_open && value->kind == FO_VALUE_NUMBER && value->number > 0 &&
         value->number != 1;
}

/* GCC knows that `x < x` is false, and would lose the flag that a NaN raises. */
bool fo_value_compares_itself(const FoValue *value) {
  return value->kind == FO_VALUE_COMPARE && fo_value_is_operation(value) &&
         value->operands[0] == value->operands[1] && !(value->op & (FO_OP_EQ | FO_OP_NE));
}

const char *fo_value_widening(const FoVectorLoop *vector, const FoValue *value) {
  static const char *const CODES[] = {[FO_TYPE_UCHAR] = "pmovzxbd",  [FO_TYPE_SCHAR] = "pmovsxbd",
                                      [FO_TYPE_USHORT] = "pmovzxwd", [FO_TYPE_SHORT] = "pmovsxwd",
                                      [FO_TYPE_INT] = "cvtdq2pd",    [FO_TYPE_UINT] = "cvtdq2pd",
                                      [FO_TYPE_FLOAT] = "cvtps2pd"};
  if (value->kind != FO_VALUE_CONVERT || value->variation != FO_VARYING ||
      !vector->loop->facts->config->gcc)
    return NULL;
  FoTypeKind from = value->operands[0]->type;
  return fo_number_type(from).size < fo_number_type(value->type).size ? CODES[from] : NULL;
}

/* Its macro repeats an argument, or declares a variable and so must not nest. */
static bool takes_names(const FoVectorLoop *vector, const FoValue *user, const FoValue *input) {
  return fo_value_is_call(user) || user->kind == FO_VALUE_EXTREMUM || user->kind == FO_VALUE_LANE ||
         user->kind == FO_VALUE_EXIT || user->kind == FO_VALUE_COUNT ||
         (user->access && user->mask) || fo_value_widening(vector, user) ||
         (user->kind == FO_VALUE_STORE && user->variation == FO_VARYING &&
          fo_vector_shape(vector, user) != FO_CONSECUTIVE) ||
         (user->kind == FO_VALUE_SELECT && input == user->operands[0]);
}

/* Nothing is left to compute once the first of several stores has been made, and no operation is
 * put off until after a skip. */
static bool needs_name(const FoVectorLoop *vector, const FoValue *user, const FoValue *input,
                       const unsigned *stores) {
  bool is_leaf = input->kind <= FO_VALUE_LOAD;
  if (input->kind == FO_VALUE_FENCE)
    return fo_value_is_call(user) && user->variation == FO_VARYING;
  if (fo_value_is_fused(input) || input->kind == FO_VALUE_LANE || input->kind == FO_VALUE_MODE)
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

static const char *word_for_operation(const FoValue *value) {
  static const char *const WORDS[] = {
      [FO_VALUE_SELECT] = "choice", [FO_VALUE_ABS] = "magnitude", [FO_VALUE_SQRT] = "root",
      [FO_VALUE_FMA] = "sum",       [FO_VALUE_RAMP] = "ramp",     [FO_VALUE_MASK] = "test",
      [FO_VALUE_NOT] = "test",      [FO_VALUE_COMPARE] = "test",  [FO_VALUE_SIGNBIT] = "test",
      [FO_VALUE_CYCLE] = "cycle",   [FO_VALUE_BEYOND] = "beyond"};
  if (value->kind == FO_VALUE_EXTREMUM)
    return value->op == FO_OP_LT ? "least" : "most";
  if (value->kind == FO_VALUE_LIBRARY)
    return g_str_equal(value->function, "fmin")   ? "least"
           : g_str_equal(value->function, "fmax") ? "most"
                                                  : "result";
  if (value->kind > FO_VALUE_FMA && fo_value_is_call(value))
    return "rounded";
  if (value->kind != FO_VALUE_BINARY)
    return value->kind < G_N_ELEMENTS(WORDS) ? WORDS[value->kind] : NULL;
  if (value->op & (FO_OP_MUL | FO_OP_DIV))
    return value->op == FO_OP_MUL ? "product" : "quotient";
  if (value->op & (FO_OP_ADD | FO_OP_SUB))
    return value->op == FO_OP_ADD ? "sum" : "difference";
  if (value->op == FO_OP_REM)
    return "rest";
  return value->op & (FO_OP_AND | FO_OP_OR) ? "test" : "bits";
}

static const char *word_for_number(double number) {
  static const char *const WORDS[] = {"zero", "half", "one", NULL, "two"};
  double halves = 2 * ABS(number);
  return halves <= 4 && halves == (int)halves && WORDS[(int)halves] ? WORDS[(int)halves]
                                                                    : "constant";
}

/* `p_lo` for `p[i].lo`. */
static const char *word_for_text(FoArena *arena, const FoNode *node, const char *members) {
  while (node->size > 1 && node->kind != FO_MEMBER_EXPR && node->kind != FO_NAME_EXPR)
    node++;
  bool is_named = node->kind == FO_NAME_EXPR || node->kind == FO_MEMBER_EXPR;
  if (node->kind == FO_MEMBER_EXPR && node->size > 1 && !members)
    return word_for_text(arena, node + 1, fo_arena_printf(arena, ".%s", fo_node_name(node)));
  return is_named || members
             ? fo_arena_printf(arena, "%s%s", is_named ? fo_node_name(node) : "", members ?: "")
             : "constant";
}

static const char *word_for(FoArena *arena, const FoValue *value) {
  bool is_negative = value->kind == FO_VALUE_NUMBER && value->number < 0;
  if (value->name && value->kind != FO_VALUE_NUMBER)
    return value->name;
  if (value->kind == FO_VALUE_NUMBER)
    return fo_arena_printf(arena, "%s%s", is_negative ? "minus_" : "",
                           word_for_number(value->number));
  if (value->kind == FO_VALUE_NEGATE) {
    const char *word = word_for(arena, value->operands[0]);
    return g_str_has_prefix(word, "minus_") ? word + strlen("minus_")
                                            : fo_arena_printf(arena, "minus_%s", word);
  }
  if (value->access)
    return word_for_text(arena, value->access->anchor.node, value->access->anchor.members);
  if (value->node)
    return word_for_text(arena, value->node, NULL);
  const FoValue *source = value->operands[value->kind == FO_VALUE_WHERE];
  return word_for_operation(value) ?: source ? word_for(arena, source) : "value";
}

/* No name may start with an underscore, or have two together. */
const char *fo_value_stem(FoArena *arena, const FoValue *value) {
  GString *stem = fo_arena_string(arena);
  for (const char *c = word_for(arena, value); *c; c++)
    if (stem->len > 0 ? g_ascii_isalnum(*c) : g_ascii_isalpha(*c))
      g_string_append_c(stem, g_ascii_tolower(*c));
    else if (stem->len > 0 && g_ascii_isalnum(c[1]))
      g_string_append_c(stem, '_');
  return stem->len > 0 ? stem->str : "value";
}

const char *fo_value_new_name(FoOutput *output, GHashTable *taken, const char *stem) {
  unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(taken, stem));
  const char *name;
  do
    name = count++ ? fo_arena_printf(output->arena, "%s_%u", stem, count) : stem;
  while (g_hash_table_contains(taken, name) || !g_str_equal(name, fo_value_name(output, name)));
  g_hash_table_insert(taken, (char *)name, NULL);
  g_hash_table_insert(taken, (char *)stem, GUINT_TO_POINTER(count));
  return name;
}

/* If the user has the word: `gain_lanes` for a vector, `fixed_gain` for a scalar, and `gain_now`
 * for one lane's. */
static const char *new_name(FoOutput *output, GHashTable *taken, const FoValue *value) {
  const char *stem = fo_value_stem(output->arena, value);
  const char *format = fo_value_is_vector(value)       ? "%s_lanes"
                       : value->variation == FO_SERIAL ? "%s_now"
                                                       : "fixed_%s";
  bool may_be_keyword = !strchr(stem, '_') && !g_str_equal(stem, word_for(output->arena, value));
  bool is_free = !may_be_keyword && g_str_equal(stem, fo_value_name(output, stem)) &&
                 value->kind != FO_VALUE_SPLAT;
  return fo_value_new_name(output, taken,
                           is_free ? stem : fo_arena_printf(output->arena, format, stem));
}

/* A variable whose address is known elsewhere would go through memory in each iteration. */
static void name_copies(FoLoopWriter *writer, GHashTable *taken) {
  FoArena *arena = writer->output->arena;
  writer->copies = fo_arena_table(arena, NULL, NULL);
  FO_FOR_EACH (FoValue, load, writer->loop->values) {
    FoAccess *access = load->access;
    if (load->kind != FO_VALUE_LOAD || load->variation != FO_SERIAL || access->store->mask ||
        !(access->is_negated ||
          (fo_loop_uses_environment(writer->loop) && !fo_access_is_private(access))))
      continue;
    const char *stem = fo_arena_printf(arena, "running_%s%s", access->is_negated ? "minus_" : "",
                                       fo_value_stem(arena, load));
    g_hash_table_insert(writer->copies, access,
                        (char *)fo_value_new_name(writer->output, taken, stem));
  }
}

/* The names that the writer has for its own use. */
static GHashTable *own_names(FoOutput *output) {
  g_auto(GStrv) words =
      g_strsplit("lanes lane parts part remaining done first waited redone traps_off entry_mode "
                 "flags_before doubles floats ints uints shorts ushorts schars uchars",
                 " ", 0);
  GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
  for (char **word = words; *word; word++)
    g_hash_table_insert(
        names, (char *)fo_value_name(output, fo_arena_copy(output->arena, *word, strlen(*word))),
        NULL);
  return names;
}

static bool adds_at_once(const FoValue *user, const FoValue *input) {
  return user->kind == FO_VALUE_BINARY && (user->op & (FO_OP_ADD | FO_OP_SUB)) &&
         user->stage == input->stage && user->variation == input->variation &&
         user->mode == input->mode && !user->mask && !input->mask;
}

void fo_value_name_all(FoLoopWriter *writer) {
  const FoVectorLoop *vector = writer->vector;
  unsigned stores[FO_MAX_STAGES] = {0};
  g_autoptr(GHashTable) taken = own_names(writer->output);
  name_copies(writer, taken);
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
      use->outlasts_stage |= (*input)->stage != user->stage;
      use->has_other_user |= !adds_at_once(user, *input);
    }
  if (vector->changes) {
    FoValueUse *use = fo_value_use(writer, vector->changes);
    use->count++;
    use->needs_name = true;
    use->outlasts_stage |= vector->changes->stage != vector->batch.stages - 1;
  }
  FO_FOR_EACH (FoValue, value, vector->values) {
    FoValueUse *use = fo_value_use(writer, value);
    use->is_array = use->outlasts_stage && value->variation == FO_VARYING;
    bool is_cheap = value->kind == FO_VALUE_LANE ||
                    (value->variation == FO_UNIFORM && value->kind <= FO_VALUE_LOAD);
    if (fo_value_is_statement(value) ? value->kind == FO_VALUE_REDUCE
                                     : use->needs_name || (use->count != 1 && !is_cheap))
      use->name = new_name(writer->output, taken, value);
  }
}

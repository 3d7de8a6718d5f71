/* Finds each operation of the original again in the output. Operations of one name and type are
 * paired in rounds, surest first. #line keeps most on their line; the later rounds serve output
 * that has none. A vector copy of a loop has other types, so it never stands in for the scalar one.
 */
#include "comparison.h"

typedef enum {
  ANY,
  STRICT,
  ORDINARY,
  GUARDED,
  FROM_HOST,      /* Ordinary, and outside its host's regions. */
  FROM_ELSEWHERE, /* Any other ordinary one. */
  IN_OLD_FUNCTION,
  IN_NEW_FUNCTION,
  UNPLACED, /* No #line covers it. */
} Filter;

typedef enum { ANYWHERE, SAME_LINE, SAME_COLUMN } Nearness;

typedef struct {
  Nearness nearness;
  bool same_mode;
  Filter before, after;
} Round;

static const Round ROUNDS[] = {
    {SAME_COLUMN, true, ANY, ANY},
    {SAME_LINE, true, ANY, ANY},
    {SAME_LINE, false, STRICT, GUARDED},  /* Fenced, or lowered from FENV_ROUND. */
    {SAME_LINE, false, ORDINARY, STRICT}, /* A region grew over it. */
    {ANYWHERE, true, STRICT, ANY},
    {ANYWHERE, false, STRICT, GUARDED},
    {ANYWHERE, true, FROM_HOST, IN_OLD_FUNCTION},
    {ANYWHERE, true, FROM_ELSEWHERE, IN_OLD_FUNCTION},
    {ANYWHERE, true, ORDINARY, IN_NEW_FUNCTION},
    /* What is left has been weakened. A partner only makes the report precise. */
    {SAME_LINE, false, STRICT, ANY},
    {ANYWHERE, false, STRICT, ANY},
    {ANYWHERE, false, FROM_ELSEWHERE, UNPLACED},
    {ANYWHERE, false, FROM_HOST, UNPLACED},
};

static bool passes(const FoComparison *comparison, const FoIrOperation *operation, Filter filter) {
  switch (filter) {
  case ANY:
    return true;
  case STRICT:
    return operation->mode != NULL;
  case ORDINARY:
    return operation->mode == NULL;
  case GUARDED:
    return operation->guarded;
  case FROM_HOST:
    return operation->belongs_to_host;
  case FROM_ELSEWHERE:
    return !operation->mode && !operation->belongs_to_host;
  case IN_OLD_FUNCTION:
    return !operation->function->is_new;
  case IN_NEW_FUNCTION:
    return operation->function->is_new;
  case UNPLACED:
    return g_strcmp0(operation->place.file, comparison->clang->output) == 0;
  }
  g_assert_not_reached();
}

static char *key_of(const Round *round, const FoIrOperation *operation, const char *name) {
  FoIrPlace place = round->nearness == ANYWHERE ? (FoIrPlace){0} : operation->place;
  return g_strdup_printf("%s/%s/%s/%u/%u/%s", name, operation->types,
                         round->same_mode && operation->mode ? operation->mode : "", place.line,
                         round->nearness == SAME_COLUMN ? place.column : 0,
                         place.file ? place.file : "");
}

/* A GQueue of the output's free operations for each key. */
static GHashTable *collect_candidates(const FoComparison *comparison, const Round *round) {
  GHashTable *candidates =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
  for (unsigned i = 0; i < comparison->after->operations->len; i++) {
    FoIrOperation *operation = comparison->after->operations->pdata[i];
    if (operation->partner || !passes(comparison, operation, round->after))
      continue;
    g_autofree char *key = key_of(round, operation, operation->name);
    GQueue *queue = g_hash_table_lookup(candidates, key);
    if (!queue) {
      queue = g_queue_new();
      g_hash_table_insert(candidates, g_steal_pointer(&key), queue);
    }
    g_queue_push_tail(queue, operation);
  }
  return candidates;
}

static void take_candidate(GHashTable *candidates, const Round *round, FoIrOperation *original,
                           const char *name) {
  g_autofree char *key = key_of(round, original, name);
  GQueue *queue = g_hash_table_lookup(candidates, key);
  GList *link = queue ? queue->head : NULL;
  bool needs_reciprocal = original->may_multiply && !g_str_equal(name, original->name);
  while (link && needs_reciprocal && ((FoIrOperation *)link->data)->factor != original->factor)
    link = link->next;
  if (!link)
    return;
  original->partner = link->data;
  original->partner->partner = original;
  g_queue_delete_link(queue, link);
}

/* What else it may have become, or NULL. GCC's fences part a multiply-add, which FP_CONTRACT
 * allows. Its product then stands for it. */
static const char *other_name(const FoComparison *comparison, const FoIrOperation *original) {
  if (original->may_multiply || (comparison->for_gcc && g_str_equal(original->name, "fmuladd")))
    return "fmul";
  return original->may_subtract ? "fsub" : NULL;
}

/* What may have become another chooses last, or it could take the partner of an operation that
 * has no choice. */
static void play_round(const FoComparison *comparison, const Round *round) {
  g_autoptr(GHashTable) candidates = collect_candidates(comparison, round);
  for (int has_choice = 0; has_choice < 2; has_choice++) {
    for (unsigned i = 0; i < comparison->before->operations->len; i++) {
      FoIrOperation *original = comparison->before->operations->pdata[i];
      if (original->partner || (other_name(comparison, original) != NULL) != has_choice ||
          !passes(comparison, original, round->before))
        continue;
      take_candidate(candidates, round, original, original->name);
      if (has_choice && !original->partner)
        take_candidate(candidates, round, original, other_name(comparison, original));
    }
  }
}

void fo_pair_operations(const FoComparison *comparison) {
  for (size_t i = 0; i < G_N_ELEMENTS(ROUNDS); i++)
    play_round(comparison, &ROUNDS[i]);
}

/* Finds the loops that do the same to each member of their elements:
 *
 *   y[i].x += a * x[i].x;  y[i].y += a * x[i].y;  y[i].z += a * x[i].z;
 *
 * It does not matter there which member a lane holds. So the first statement takes the first vector
 * of each array as it lies in memory, the second the next, and nothing is shuffled. Together they
 * make the same operations on the same numbers.
 *
 * Each member may also have a variable of its own, as in a sum that is unrolled by hand. If whole
 * vectors hold those variables, each gets the terms of its member in order. */
#include "vector/form.h"

typedef struct {
  FoVectorLoop *vector;
  GHashTable *peers;
  GPtrArray *carried;
  int size; /* Of every group. */
} Matcher;

bool fo_vector_peers_differ(const GPtrArray *peers, unsigned operand) {
  FO_FOR_EACH (FoValue, peer, peers)
    if (peer->operands[operand] != ((FoValue *)peers->pdata[0])->operands[operand])
      return true;
  return false;
}

static bool is_like(const Matcher *matcher, const FoValue *value, const FoValue *first, int index) {
  if (value->kind != first->kind || value->type != first->type || value->op != first->op ||
      value->is_fused != first->is_fused || value->is_open != first->is_open ||
      value->kind == FO_VALUE_INDEX)
    return false;
  if (!value->access || value->mask)
    return !value->access;
  if (!fo_access_moves(value->access))
    return matcher->carried->len > 0 && value->access == matcher->carried->pdata[index];
  return fo_vector_group_size(matcher->vector, value->access) == matcher->size &&
         value->access == fo_vector_member(matcher->vector, first->access, index);
}

static bool match(Matcher *matcher, GPtrArray *peers);

/* The input after the last operand is the mask. */
static bool match_input(Matcher *matcher, const GPtrArray *peers, unsigned index) {
  const FoValue *user = peers->pdata[0];
  GPtrArray *inputs = fo_arena_list(matcher->vector->loop->arena);
  FO_FOR_EACH (FoValue, peer, peers)
    g_ptr_array_add(inputs, index < FO_MAX_OPERANDS ? peer->operands[index] : peer->mask);
  const FoValue *first = inputs->pdata[0];
  FO_FOR_EACH (FoValue, peer, peers) {
    const FoValue *input = index < FO_MAX_OPERANDS ? peer->operands[index] : peer->mask;
    if (!input != !first ||
        (input && (input->type != first->type || input->variation != first->variation)))
      return false;
    /* Invariants that differ go into one vector. Under a mask, lowering looks at their values. */
    if (input != first && input->variation == FO_UNIFORM &&
        (matcher->size > FO_MAX_OPERANDS || user->mask || input->type == FO_TYPE_BOOL))
      return false;
  }
  return !first || first->variation == FO_UNIFORM || match(matcher, inputs);
}

/* Whether the values are one formula for each member in turn. Each serves only its own member. */
static bool match(Matcher *matcher, GPtrArray *peers) {
  const GPtrArray *known = g_hash_table_lookup(matcher->peers, peers->pdata[0]);
  if (known)
    return memcmp(known->pdata, peers->pdata, peers->len * sizeof *peers->pdata) == 0;
  for (int i = 0; i < matcher->size; i++)
    if (!is_like(matcher, peers->pdata[i], peers->pdata[0], i) ||
        !g_hash_table_insert(matcher->peers, peers->pdata[i], peers))
      return false;
  for (unsigned i = 0; i <= FO_MAX_OPERANDS; i++)
    if (!match_input(matcher, peers, i))
      return false;
  return true;
}

static bool match_stores(Matcher *matcher, const FoAccess *leader) {
  GPtrArray *stores = fo_arena_list(matcher->vector->loop->arena);
  matcher->size = matcher->size ?: fo_vector_group_size(matcher->vector, leader);
  for (int i = 0; i < matcher->size; i++) {
    const FoAccess *member = fo_vector_member(matcher->vector, leader, i);
    if (!member || !member->store)
      return false;
    g_ptr_array_add(stores, member->store);
  }
  return matcher->size > 1 && match(matcher, stores);
}

static bool match_carried(Matcher *matcher) {
  const FoCountedLoop *loop = matcher->vector->loop;
  GPtrArray *stores = fo_arena_list(loop->arena);
  FO_FOR_EACH (FoAccess, access, loop->accesses) {
    if (!access->store || fo_access_moves(access))
      continue;
    if (access->store->kind != FO_VALUE_STORE || !access->is_loaded)
      return false;
    g_ptr_array_add(matcher->carried, access);
    g_ptr_array_add(stores, access->store);
  }
  matcher->size = (int)stores->len;
  return stores->len == 0 || (stores->len % FO_CARRIED_LANES == 0 &&
                              matcher->vector->direction > 0 && match(matcher, stores));
}

void fo_vector_find_peers(FoVectorLoop *vector) {
  const FoCountedLoop *loop = vector->loop;
  Matcher matcher = {vector, fo_arena_table(loop->arena, NULL, NULL), fo_arena_list(loop->arena),
                     0};
  if (loop->inner.counter || fo_loop_uses_environment(loop) || !match_carried(&matcher))
    return;
  FO_FOR_EACH (FoAccess, access, loop->accesses)
    if (access->store && fo_access_moves(access) && access->leader == access &&
        !match_stores(&matcher, access))
      return;
  FO_FOR_EACH (FoValue, value, loop->values)
    if (value->variation != FO_UNIFORM && !g_hash_table_contains(matcher.peers, value))
      return;
  FO_FOR_EACH (FoValue, value, loop->values)
    value->variation = MIN(value->variation, FO_VARYING);
  vector->peers = matcher.peers;
  vector->carried = matcher.carried->len > 0 ? matcher.carried : NULL;
}

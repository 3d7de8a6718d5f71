/* Groups a loop's accesses into streams, and sees to it that no iteration depends on what another
 * in the same vector stores. What only the addresses can tell becomes a check at run time. */
#include "vector/form.h"

enum { MAX_OVERLAPS = 48, MAX_LANES = 16 };

static long long size_of(const FoAccess *access) {
  return fo_number_type(access->type).size;
}

static int compare_offsets(const void *left, const void *right) {
  long long a = (*(FoAccess *const *)left)->address.offset;
  long long b = (*(FoAccess *const *)right)->address.offset;
  return (a > b) - (a < b);
}

void fo_vector_find_streams(FoVectorLoop *vector) {
  g_autoptr(GPtrArray) sorted = g_ptr_array_copy(vector->loop->accesses, NULL, NULL);
  g_ptr_array_sort(sorted, compare_offsets);
  FO_FOR_EACH (FoAccess, access, vector->loop->accesses)
    if (vector->direction == 0 && access->address.stride != 0)
      vector->direction = access->address.stride > 0 ? 1 : -1;
  vector->direction = vector->direction ?: 1;
  FO_FOR_EACH (FoAccess, access, sorted) {
    FoAccess *leader = access;
    FO_FOR_EACH (FoAccess, other, sorted)
      if (other->leader == other && fo_affine_is_parallel(&other->address, &access->address) &&
          access->address.offset + size_of(access) - other->address.offset <=
              ABS(access->address.stride))
        leader = other;
    access->leader = leader;
  }
}

int fo_vector_group_size(const FoVectorLoop *vector, const FoAccess *access) {
  return (int)(access->address.stride * vector->direction / size_of(access));
}

int fo_vector_member_index(const FoAccess *access) {
  return (int)((access->address.offset - access->leader->address.offset) / size_of(access));
}

FoAccess *fo_vector_member(const FoVectorLoop *vector, const FoAccess *access, int index) {
  FO_FOR_EACH (FoAccess, member, vector->loop->accesses)
    if (member->leader == access->leader && member->type == access->type &&
        member->address.offset == access->leader->address.offset + index * size_of(access))
      return member;
  return NULL;
}

bool fo_vector_has_gaps(const FoVectorLoop *vector, const FoAccess *access) {
  for (int i = 0; i < fo_vector_group_size(vector, access); i++) {
    const FoAccess *member = fo_vector_member(vector, access, i);
    if (!member || !member->is_always_used)
      return true;
  }
  return false;
}

static bool stores_all(const FoVectorLoop *vector, const FoAccess *access) {
  for (int i = 0; i < fo_vector_group_size(vector, access); i++) {
    const FoAccess *member = fo_vector_member(vector, access, i);
    if (!member || !member->store || member->store->mask)
      return false;
  }
  return true;
}

/* The gaps of an element lie in the array if the next iteration is sure to use the leader beyond
 * them. The scalar loop then takes the last element. */
static bool is_grouped(const FoVectorLoop *vector, const FoValue *value) {
  const FoAccess *access = value->access;
  int size = fo_vector_group_size(vector, access);
  if (size < 2 || size > FO_MAX_OPERANDS || access->leader->type != access->type ||
      fo_vector_member(vector, access, fo_vector_member_index(access)) != access)
    return false;
  if (value->kind != FO_VALUE_LOAD)
    return stores_all(vector, access);
  return !fo_vector_has_gaps(vector, access) ||
         (vector->direction > 0 && access->leader->is_always_used &&
          !vector->loop->environment.tested && vector->loop->wrapping->len == 0);
}

FoShape fo_vector_shape(const FoVectorLoop *vector, const FoValue *load_or_store) {
  const FoAccess *access = load_or_store->access;
  int size = fo_vector_group_size(vector, access);
  if (load_or_store->mask)
    return size == 1 && size_of(access) >= 4 ? FO_MASKED : FO_SCATTERED;
  if (ABS(size) <= 1)
    return size == 0 ? FO_REPEATED : size > 0 ? FO_CONSECUTIVE : FO_REVERSED;
  if (vector->peers)
    return FO_FLAT;
  return is_grouped(vector, load_or_store) ? FO_GROUPED : FO_SCATTERED;
}

static bool is_same(const FoAccess *left, const FoAccess *right) {
  return left == right ||
         (!left->type && !right->type && fo_loop_is_same(left->anchor.node, right->anchor.node));
}

static void add_overlap(FoVectorLoop *vector, FoOverlap overlap) {
  FO_FOR_EACH (FoOverlap, known, vector->overlaps)
    if ((is_same(known->first, overlap.first) && is_same(known->second, overlap.second)) ||
        (known->first == overlap.second && known->second == overlap.first))
      return;
  g_ptr_array_add(vector->overlaps,
                  memcpy(FO_NEW(vector->loop->arena, FoOverlap), &overlap, sizeof overlap));
  if (vector->overlaps->len > MAX_OVERLAPS)
    fo_loop_decline(vector->loop, vector->loop->node, "too many of its arrays may overlap");
}

static bool is_used(const FoAccess *access) {
  return access->is_loaded || access->store;
}

/* The vector loop makes all loads before any store. */
static bool is_in_order(const FoAccess *load, const FoAccess *store) {
  return !load->store && !load->address.is_inner && load->last_load < store->first_store;
}

/* Whether the two streams can be one, as they are when an array is updated in place. */
static bool may_coincide(const FoCountedLoop *loop, const FoAccess *left, const FoAccess *right) {
  FO_FOR_EACH (FoAccess, a, loop->accesses)
    FO_FOR_EACH (FoAccess, b, loop->accesses) {
      if (a->leader != left || b->leader != right || !is_used(a) || !is_used(b))
        continue;
      long long distance =
          (b->address.offset - right->address.offset) - (a->address.offset - left->address.offset);
      if (distance < size_of(a) && -distance < size_of(b) && (a->store || b->store) &&
          !is_in_order(a, b) && !is_in_order(b, a))
        return false;
    }
  return left->address.stride == right->address.stride && left->address.stride != 0 &&
         !left->address.is_inner && !right->address.is_inner;
}

/* Whether the offsets alone show that `other` is in no danger from the store. */
static bool is_safe(FoCountedLoop *loop, const FoAccess *other, const FoAccess *store) {
  long long stride = store->address.stride;
  long long period = stride ? ABS(stride) : G_MAXINT64 / 4;
  long long distance = store->address.offset - other->address.offset;
  long long phase = ((distance % period) + period) % period;
  if (phase >= size_of(other) && period - phase >= size_of(store))
    return true;
  distance *= stride < 0 ? -1 : 1;
  if (distance <= -period && !other->store)
    return true;
  if (stride == 0 || ABS(distance) < MAX_LANES * period)
    fo_loop_decline(loop, other->anchor.node, "one iteration depends on an element of another");
  return false;
}

static void compare_accesses(FoVectorLoop *vector, const FoAccess *other, const FoAccess *store) {
  FoCountedLoop *loop = vector->loop;
  if (fo_affine_is_parallel(&other->address, &store->address) && is_safe(loop, other, store))
    return;
  bool may_trail = is_in_order(other, store) && size_of(other) == size_of(store) &&
                   other->address.stride == store->address.stride &&
                   ABS(store->address.stride) == size_of(store);
  add_overlap(vector, (FoOverlap){other->leader, store->leader, may_trail,
                                  !may_trail && may_coincide(loop, other->leader, store->leader)});
}

static bool is_out_of_reach(const FoAccess *access) {
  return access->variable && fo_type_is_scalar(access->variable->type) &&
         fo_variable_is_private(access->variable);
}

void fo_vector_check_overlaps(FoVectorLoop *vector) {
  FoCountedLoop *loop = vector->loop;
  FO_FOR_EACH (FoAccess, store, loop->accesses) {
    if (!store->store || is_out_of_reach(store))
      continue;
    FO_FOR_EACH (FoAccess, other, loop->accesses)
      if (other != store && is_used(other) && !is_out_of_reach(other) && !loop->obstacle.rule)
        compare_accesses(vector, other, store);
    FO_FOR_EACH (FoNode, node, loop->objects) {
      FoAccess *object = FO_NEW(loop->arena, FoAccess);
      object->anchor.node = node;
      add_overlap(vector, (FoOverlap){object, store->leader, false, false});
    }
  }
}

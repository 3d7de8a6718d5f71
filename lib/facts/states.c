/* What expressions and library calls do to the abstract environment. A mode that was saved is
 * followed through variables and members, which only ever gain possibilities. Setting FE_TONEAREST
 * counts as a restore, as code outside the pragma runs in that mode (C17 7.6.1). */
#include "facts/states.h"
#include "facts/variables.h"

/* Fields of x86's control register. */
enum {
  STATUS_BITS = 0x3f,
  MASK_BITS = 0x1f80,
  ROUNDING_BITS = 0x6000,
  FLUSH_BIT = 0x8000,
  DENORMALS_BIT = 0x40
};

/* glibc's FE_DFL_ENV, FE_DFL_MODE and FE_NOMASK_ENV are these integers, cast to pointers. */
enum { DEFAULT_ENVIRONMENT = -1, TRAPPING_ENVIRONMENT = -2 };

State fo_states_join(State a, State b) {
  if (!a.modes || !b.modes)
    return a.modes ? a : b;
  return (State){a.modes | b.modes, a.cleared & b.cleared};
}

static guint hash_place(const void *key) {
  const Place *place = key;
  return g_direct_hash(place->object) ^ (31 * g_direct_hash(place->member));
}

static gboolean equal_places(const void *left, const void *right) {
  return memcmp(left, right, sizeof(Place)) == 0;
}

GHashTable *fo_states_new_store(void) {
  return g_hash_table_new_full(hash_place, equal_places, g_free, g_free);
}

void fo_states_store(const Frame *frame, Place place, State value) {
  /* After `saved.__mxcsr |= bits`, `saved` is no longer the environment that was saved. */
  State *whole = place.member && place.member != frame->interpreter
                     ? g_hash_table_lookup(frame->store, &(Place){place.object, NULL})
                     : NULL;
  if (whole)
    *whole = fo_states_join(*whole, (State){CHANGED | (value.modes & TRAPPING), 0});
  State *stored = g_hash_table_lookup(frame->store, &place);
  if (stored)
    *stored = fo_states_join(*stored, value);
  else if (place.object)
    g_hash_table_insert(frame->store, g_memdup2(&place, sizeof place),
                        g_memdup2(&value, sizeof value));
}

void fo_states_spoil(const Frame *frame, const void *object) {
  fo_states_store(frame, (Place){object, frame->store}, (State){CHANGED, 0});
}

/* The caller's argument that a name in this frame stands for, or NULL. */
static const FoNode *argument_for(const Frame *frame, const FoNode *name) {
  const FoNode *parameter = name->target;
  if (!frame->caller || !parameter || parameter->kind != FO_PARAM_DECL)
    return NULL;
  if (frame->call->kind == FO_VAR_DECL)
    return frame->call;
  /* The object of an operator is an argument but no parameter. */
  unsigned index =
      frame->function->kind == FO_METHOD_DECL &&
      fo_call_argument_count(frame->call) > (int)fo_decl_parameters(frame->function->decl)->len;
  FO_FOR_CHILDREN (other, frame->function)
    index += other < parameter && other->kind == FO_PARAM_DECL;
  return fo_call_argument(frame->call, index);
}

static const FoNode *strip_casts(const FoNode *node) {
  node = fo_node_strip(node);
  while (node->kind == FO_C_CAST_EXPR || node->kind == FO_STATIC_CAST_EXPR)
    node = fo_node_strip(fo_node_last_child(node));
  return node;
}

const void *fo_states_this(const Frame *frame) {
  const FoNode *call = frame->call;
  if (!frame->caller)
    return frame->function;
  if (call->kind == FO_VAR_DECL)
    return fo_decl_identity(call->decl);
  if (!fo_call_constructs(call))
    return fo_call_object(call) ? fo_states_place(frame->caller, fo_call_object(call)).object
                                : fo_states_this(frame->caller);
  const FoNode *user = call->parent;
  while (fo_node_is_implicit(user) || user->kind == FO_FUNCTIONAL_CAST_EXPR ||
         user->kind == FO_INIT_LIST_EXPR || fo_call_is_implicit((FoNode *)user))
    user = user->parent;
  if (user == frame->caller->function)
    return fo_states_this(frame->caller);
  return user->kind == FO_VAR_DECL ? fo_decl_identity(user->decl) : call;
}

Place fo_states_place(const Frame *frame, const FoNode *node) {
  node = strip_casts(node);
  if (node->kind == FO_THIS_EXPR)
    return (Place){fo_states_this(frame), NULL};
  if (node->kind == FO_MEMBER_REF || (node->kind == FO_MEMBER_EXPR && node->size == 1))
    return (Place){fo_states_this(frame), fo_decl_identity(node->decl)};
  if (node->kind == FO_VAR_DECL)
    return (Place){fo_decl_identity(node->decl), NULL};
  if (node->kind == FO_NAME_EXPR)
    return argument_for(frame, node) ? fo_states_place(frame->caller, argument_for(frame, node))
                                     : (Place){fo_decl_identity(node->decl), NULL};
  if (node->kind == FO_MEMBER_EXPR && node->size > 1)
    return (Place){fo_states_place(frame, node + 1).object, fo_decl_identity(node->decl)};
  if (node->kind == FO_SUBSCRIPT_EXPR || fo_node_is_unary(node, FO_OP_DEREF) ||
      fo_node_is_unary(node, FO_OP_ADDRESS))
    return fo_states_place(frame, node + 1);
  return (Place){node->kind == FO_CALL_EXPR ? node : NULL, NULL};
}

static bool integer_of(const Frame *frame, const FoNode *node, long long *value) {
  node = strip_casts(node);
  if (node->kind == FO_NAME_EXPR && argument_for(frame, node))
    return integer_of(frame->caller, argument_for(frame, node), value);
  return fo_node_integer(node, value);
}

Modes fo_states_masking(const Frame *frame, const FoNode *mask) {
  long long bits;
  if (!integer_of(frame, mask, &bits))
    return fo_node_is_unary(strip_casts(mask), FO_OP_COMPLEMENT) ? TRAPPING : 0;
  /* A mask that clears the other fields too picks one out. */
  return (~bits & MASK_BITS) && (bits & (ROUNDING_BITS | FLUSH_BIT)) &&
                 (bits & STATUS_BITS || bits < 0)
             ? TRAPPING
             : 0;
}

/* Whether the node is `word & ~ZERO_DIVIDE` or the like, for a register with these bits. */
static bool turns_trap_on(const Frame *frame, const FoNode *node, FoTrapBits traps) {
  bool clears = node->op == FO_OP_BIT_AND;
  if (!clears && node->op != FO_OP_BIT_OR)
    return false;
  FO_FOR_CHILDREN (operand, (FoNode *)node) {
    long long bits;
    bool is_known = integer_of(frame, operand, &bits);
    /* The word may be as narrow as 16 bits. */
    unsigned changed = !is_known ? 0 : clears ? ~bits & 0xffff : bits;
    if (changed && !(changed & ~(clears ? traps.masking : traps.enabling)))
      return true;
    if (!is_known && clears && traps.masking &&
        fo_node_is_unary(fo_node_strip(operand), FO_OP_COMPLEMENT))
      return true;
  }
  return false;
}

Modes fo_states_asm_traps(const Frame *frame) {
  FoSummaries *summaries = frame->interpreter->summaries;
  FoTrapBits traps = fo_summaries_get(summaries, frame->function->decl)->asm_traps;
  for (; frame && (traps.masking || traps.enabling); frame = frame->caller)
    FO_FOR_SUBTREE (node, frame->function)
      if (turns_trap_on(frame, node, traps))
        return TRAPPING;
  return 0;
}

static Modes modes_of_integer(long long bits) {
  long long rest = bits & ~(FLUSH_BIT | DENORMALS_BIT);
  if (rest != bits && (rest == 0 || rest == MASK_BITS))
    return NEAREST | CONTROLLED;
  return bits == 0 ? NEAREST : CHANGED;
}

State fo_states_value(const Frame *frame, const FoNode *node) {
  long long integer;
  if (!node)
    return (State){CHANGED, 0};
  node = strip_casts(node);
  if (integer_of(frame, node, &integer))
    return (State){modes_of_integer(integer), 0};
  /* A parameter that is only read has the value of its argument, which may be no object. */
  if (node->kind == FO_NAME_EXPR && argument_for(frame, node) &&
      !fo_states_place(frame, node).object && !(fo_variable_uses(node->target) & ~FO_READS))
    return fo_states_value(frame->caller, argument_for(frame, node));
  /* A control word is changed by masking a field out and or-ing a new one in. */
  if (fo_node_is_binary(node, FO_OP_BIT_AND)) {
    State value = fo_states_value(frame, node + 1);
    return (State){value.modes | fo_states_masking(frame, fo_node_last_child(node)), value.cleared};
  }
  if (fo_node_is_binary(node, FO_OP_BIT_OR)) {
    State field = fo_states_value(frame, fo_node_last_child(node));
    const FoNode *rest = strip_casts(node + 1);
    bool replaces_mode = fo_node_is_binary(rest, FO_OP_BIT_AND) &&
                         integer_of(frame, fo_node_last_child(rest), &integer) &&
                         (integer & ROUNDING_BITS) == 0;
    return replaces_mode ? field : fo_states_join(field, fo_states_value(frame, rest));
  }
  Place place = fo_states_place(frame, node);
  const State *stored = g_hash_table_lookup(frame->store, &place);
  if (!stored)
    return (State){CHANGED, 0};
  bool is_spoilt = g_hash_table_contains(frame->store, &(Place){place.object, frame->store});
  return is_spoilt ? fo_states_join(*stored, (State){CHANGED, 0}) : *stored;
}

static unsigned flags_of(const Frame *frame, const FoNode *call, unsigned if_unknown) {
  long long mask;
  const FoNode *argument = fo_call_argument(call, fo_call_argument(call, 1) ? 1 : 0);
  return argument && integer_of(frame, argument, &mask) ? (unsigned)mask : if_unknown;
}

/* The status bits that the caller picks out of a control register. */
static unsigned bits_tested(const Frame *frame, const FoNode *call) {
  long long mask = 0;
  const FoNode *user = call->parent;
  while (fo_node_is_implicit(user) || user->kind == FO_PAREN_EXPR)
    user = user->parent;
  if (fo_node_is_binary(user, FO_OP_BIT_AND))
    integer_of(frame, fo_node_last_child(user), &mask);
  return mask > 0 && mask <= STATUS_BITS ? mask : 0;
}

static State set_control(const Frame *frame, const FoNode *argument, State state) {
  long long mask = -1;
  const FoNode *masked = argument ? strip_casts(argument) : NULL;
  if (masked && fo_node_is_binary(masked, FO_OP_BIT_OR))
    masked = strip_casts(masked + 1);
  if (masked && fo_node_is_binary(masked, FO_OP_BIT_AND))
    integer_of(frame, fo_node_last_child(masked), &mask);
  Modes modes = fo_states_value(frame, argument).modes;
  if (!(mask & ROUNDING_BITS))
    modes |= state.modes & BESIDE_ROUNDING;
  if (((mask & ROUNDING_BITS) && (modes & CHANGED)) || (~mask & MASK_BITS))
    modes |= CONTROLLED;
  long long bits;
  if (argument && integer_of(frame, argument, &bits) && bits <= 0xffff && (bits & MASK_BITS) &&
      (~bits & MASK_BITS))
    modes |= TRAPPING;
  return (State){modes, state.cleared | (~mask & STATUS_BITS)};
}

/* __builtin_set_flt_rounds numbers the modes as FLT_ROUNDS does: 0 is toward zero. */
static Modes mode_set_by(const Frame *frame, const FoNode *call) {
  const FoNode *argument = fo_call_argument(call, 0);
  long long integer;
  if (g_str_has_suffix(fo_node_name(call), "set_flt_rounds") && argument &&
      integer_of(frame, argument, &integer))
    return integer == 1 ? NEAREST : CHANGED;
  return fo_states_value(frame, argument).modes & ~BESIDE_ROUNDING;
}

/* Only fesetenv replaces the flags (C23 7.6.5.4, 7.6.6.3 and 7.6.6.4). */
State fo_states_restore(const Frame *frame, const FoNode *saved, FoLibraryRole role, State state) {
  long long integer = 0;
  State restored = fo_states_value(frame, saved);
  if (saved && integer_of(frame, saved, &integer) && integer == DEFAULT_ENVIRONMENT)
    restored = (State){NEAREST, ALL_FLAGS};
  else if (integer == TRAPPING_ENVIRONMENT)
    restored = (State){NEAREST | TRAPPING, ALL_FLAGS};
  if (role == FO_RESTORES_MODES)
    restored.cleared = state.cleared;
  else if (role == FO_UPDATES_ENVIRONMENT)
    restored.cleared &= state.cleared;
  return restored;
}

State fo_states_call_library(Frame *frame, const FoNode *call, FoLibraryRole role, State state) {
  const FoNode *argument = fo_call_argument(call, 0);
  long long integer;
  if (role == FO_SETS_MODE || role == FO_SETS_CONTROL || fo_role_restores(role))
    frame->interpreter->loads += !argument || strip_casts(argument)->kind != FO_INTEGER_LITERAL;
  switch (role) {
  case FO_GETS_CONTROL:
  case FO_GETS_MODE:
    frame->tested |= role == FO_GETS_CONTROL ? bits_tested(frame, call) & ~state.cleared : 0;
    g_hash_table_remove(frame->store, &(Place){call, NULL}); /* It was used by its last caller. */
    fo_states_store(frame, (Place){call, NULL}, state);
    return state;
  case FO_SAVES:
  case FO_HOLDS:
    fo_states_store(frame, argument ? fo_states_place(frame, argument) : (Place){0}, state);
    return role == FO_HOLDS ? (State){state.modes, ALL_FLAGS} : state;
  case FO_SETS_MODE:
    return (State){mode_set_by(frame, call) | (state.modes & BESIDE_ROUNDING), state.cleared};
  case FO_ALTERS_CONTROL:
    return (State){state.modes | CHANGED | CONTROLLED, 0};
  case FO_SETS_CONTROL:
    return set_control(frame, argument, state);
  case FO_RESTORES:
  case FO_RESTORES_MODES:
  case FO_UPDATES_ENVIRONMENT:
    return fo_states_restore(frame, argument, role, state);
  case FO_CLEARS_FLAGS:
    /* Clearing the five standard flags is as good as clearing any that can be tested. */
    integer = flags_of(frame, call, 0);
    return (State){state.modes,
                   __builtin_popcountll(integer) >= 5 ? ALL_FLAGS : state.cleared | integer};
  case FO_TESTS_FLAGS:
    frame->tested |= flags_of(frame, call, ALL_FLAGS) & ~state.cleared;
    return state;
  case FO_SETS_FLAGS: /* Of two arguments, the first holds flags from some other time. */
    return (State){state.modes,
                   state.cleared &
                       ~(fo_call_argument(call, 1) ? flags_of(frame, call, ALL_FLAGS) : 0)};
  case FO_ENABLES_TRAPS:
    frame->interpreter->trapped |= flags_of(frame, call, 0);
    return (State){state.modes | TRAPPING, state.cleared};
  case FO_DISABLES_TRAPS:
    if (frame->interpreter->trapped & ~flags_of(frame, call, ALL_FLAGS))
      return state;
    return (State){state.modes & ~TRAPPING, state.cleared};
  default:
    return state;
  }
}

static const FoNode *mode_argument(const Frame *frame, const FoNode *node) {
  bool sets = node->kind == FO_CALL_EXPR && fo_call_argument(node, 0) &&
              fo_summaries_role(frame->interpreter->summaries, node) == FO_SETS_MODE;
  return sets ? strip_casts(fo_call_argument(node, 0)) : NULL;
}

static bool is_same_mode(const FoNode *a, const FoNode *b) {
  long long first, second;
  return fo_node_integer(a, &first) && fo_node_integer(b, &second)
             ? first == second
             : a->kind == FO_NAME_EXPR && a->decl == b->decl;
}

/* Whether the expression reads the mode, or is the only one but `saved` that the function sets. */
static bool is_current_mode(const Frame *frame, const FoNode *mode, const FoNode *saved) {
  if (mode->kind == FO_CALL_EXPR)
    return fo_summaries_role(frame->interpreter->summaries, mode) == FO_GETS_MODE;
  FO_FOR_SUBTREE (node, frame->function) {
    const FoNode *set = mode_argument(frame, node);
    if (set && !is_same_mode(set, mode) && !is_same_mode(set, saved))
      return false;
  }
  return true;
}

/* These leave out the call only where it would change nothing:
 *   if (old != FE_UPWARD) fesetround(old);
 *   if (fegetround() != old) fesetround(old); */
State fo_states_skip_restore(Frame *frame, const FoNode *statement, State state) {
  FoBranches branches = fo_node_branches(statement);
  const FoNode *call = branches.yes;
  while (call->kind != FO_CALL_EXPR && call->size > 1 && !fo_node_next(call + 1))
    call++;
  const FoNode *saved = mode_argument(frame, call);
  const FoNode *test = fo_node_strip(branches.condition);
  const FoNode *left = strip_casts(test + 1);
  const FoNode *right = strip_casts(fo_node_last_child(test));
  if (!saved || !(is_same_mode(saved, left) || is_same_mode(saved, right)) ||
      (mode_set_by(frame, call) & CHANGED) ||
      !is_current_mode(frame, is_same_mode(saved, left) ? right : left, saved))
    return state;
  return fo_states_call_library(frame, call, FO_SETS_MODE, state);
}

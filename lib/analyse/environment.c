/* Follows the rounding mode and the cleared flags along every path through a function.
 *
 * It is an abstract interpretation over the flow graph. Small callees are followed with their
 * arguments, so that helpers and guards work; others count by a summary. A mode that was saved is
 * followed through variables and members, which only ever gain possibilities. Setting
 * FE_TONEAREST counts as a restore, as code outside the pragma runs in that mode (C17 7.6.1). */
#include "analyse/environment.h"
#include "analyse/guards.h"
#include "analyse/variables.h"

enum {
  MAX_FOLLOWED_DEPTH = 6,
  MAX_FOLLOWED_SIZE = 600,
  ALL_FLAGS = 0x7fffffff,
  STATUS_BITS = 0x3f, /* These three are fields of MXCSR. */
  MASK_BITS = 0x1f80,
  ROUNDING_BITS = 0x6000,
};

/* The modes that may be in force. */
typedef enum {
  AT_ENTRY = 1,
  NEAREST = 2,
  CHANGED = 4,
  TRAPPING = 8,
  CONTROLLED = 16, /* Some other control is changed, such as flushing to zero. */
  BESIDE_ROUNDING = TRAPPING | CONTROLLED,
  NOT_RESTORED = CHANGED | BESIDE_ROUNDING,
} Modes;

/* Of the environment, or of a value that can be stored in it. No modes: not reached, or not set. */
typedef struct {
  Modes modes;
  unsigned cleared; /* The flags that were surely cleared. */
} State;

/* An object, or one member of it. A pointer and what it points to are the same place. */
typedef struct {
  const void *object, *member;
} Place;

typedef struct {
  FoNode *function;
  FoFlow *flow;
  bool has_summary;
  State exit;      /* When it is entered with no flags cleared. */
  unsigned tested; /* The flags that it tests without clearing them. */
} Body;

struct FoEnvironment {
  FoUnit *unit;
  FoCallees *callees;
  GHashTable *bodies;
};

/* One interpretation of a function. */
typedef struct Frame {
  FoEnvironment *environment;
  GHashTable *store; /* Place to State; shared with the callees that are followed. */
  FoNode *function;
  FoFlow *flow;
  const struct Frame *caller;
  const FoNode *call; /* In the caller; or the variable whose cleanup this is. */
  unsigned depth;
  unsigned tested;
  State before_call, result;
  const FoFunction *host; /* If hazards are wanted. */
  GArray *hazards;
  GHashTable *reported;
} Frame;

static State interpret(Frame *frame, State entry);

FoEnvironment *fo_environment_new(FoUnit *unit, FoCallees *callees) {
  FoEnvironment *environment = FO_NEW(unit->arena, FoEnvironment);
  *environment = (FoEnvironment){unit, callees, fo_arena_table(unit->arena, NULL, NULL)};
  return environment;
}

static State join(State a, State b) {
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

static GHashTable *new_store(void) {
  return g_hash_table_new_full(hash_place, equal_places, g_free, g_free);
}

static void store(const Frame *frame, Place place, State value) {
  State *stored = g_hash_table_lookup(frame->store, &place);
  if (stored)
    *stored = join(*stored, value);
  else if (place.object)
    g_hash_table_insert(frame->store, g_memdup2(&place, sizeof place),
                        g_memdup2(&value, sizeof value));
}

/* A template's field is told by its place, which its instances share. */
static const void *identity(CXCursor declaration) {
  if (declaration.kind == CXCursor_FieldDecl)
    return GUINT_TO_POINTER(clang_getCursorLocation(declaration).int_data);
  return clang_getCanonicalCursor(declaration).data[0];
}

/* The caller's argument that a name in this frame stands for, or NULL. */
static const FoNode *argument_for(const Frame *frame, const FoNode *name) {
  const FoNode *parameter = fo_node_target(name);
  if (!frame->caller || !parameter || parameter->kind != CXCursor_ParmDecl)
    return NULL;
  if (frame->call->kind == CXCursor_VarDecl)
    return frame->call;
  /* The object of an operator is an argument but no parameter. */
  unsigned index = frame->function->kind == CXCursor_CXXMethod &&
                   clang_Cursor_getNumArguments(frame->call->cursor) >
                       clang_Cursor_getNumArguments(frame->function->cursor);
  FO_FOR_CHILDREN (other, frame->function)
    index += other < parameter && other->kind == CXCursor_ParmDecl;
  return fo_call_argument(frame->call, index);
}

static const FoNode *strip_casts(const FoNode *node) {
  node = fo_node_strip(node);
  while (node->kind == CXCursor_CStyleCastExpr || node->kind == CXCursor_CXXStaticCastExpr)
    node = fo_node_strip(fo_node_last_child(node));
  return node;
}

static Place place_of(const Frame *frame, const FoNode *node);

/* The object that `this` points to. Bases and members count as the object that they are in. */
static const void *this_object(const Frame *frame) {
  const FoNode *call = frame->call;
  if (!frame->caller)
    return frame->function;
  if (call->kind == CXCursor_VarDecl)
    return identity(call->cursor);
  if (!fo_call_constructs(call))
    return fo_call_object(call) ? place_of(frame->caller, fo_call_object(call)).object
                                : this_object(frame->caller);
  const FoNode *user = call->parent;
  while (user->is_implicit || user->kind == CXCursor_CXXFunctionalCastExpr ||
         user->kind == CXCursor_InitListExpr || fo_call_is_implicit((FoNode *)user))
    user = user->parent;
  if (user == frame->caller->function)
    return this_object(frame->caller);
  return user->kind == CXCursor_VarDecl ? identity(user->cursor) : call;
}

static Place place_of(const Frame *frame, const FoNode *node) {
  node = strip_casts(node);
  if (node->kind == CXCursor_CXXThisExpr)
    return (Place){this_object(frame), NULL};
  if (node->kind == CXCursor_MemberRef || (node->kind == CXCursor_MemberRefExpr && node->size == 1))
    return (Place){this_object(frame), identity(clang_getCursorReferenced(node->cursor))};
  if (node->kind == CXCursor_VarDecl)
    return (Place){identity(node->cursor), NULL};
  if (node->kind == CXCursor_DeclRefExpr)
    return argument_for(frame, node)
               ? place_of(frame->caller, argument_for(frame, node))
               : (Place){identity(clang_getCursorReferenced(node->cursor)), NULL};
  if (node->kind == CXCursor_MemberRefExpr && node->size > 1)
    return (Place){place_of(frame, node + 1).object,
                   identity(clang_getCursorReferenced(node->cursor))};
  if (node->kind == CXCursor_ArraySubscriptExpr || fo_node_is_unary(node, CXUnaryOperator_Deref) ||
      fo_node_is_unary(node, CXUnaryOperator_AddrOf))
    return place_of(frame, node + 1);
  return (Place){node->kind == CXCursor_CallExpr ? node : NULL, NULL};
}

static bool integer_of(const Frame *frame, const FoNode *node, long long *value) {
  node = strip_casts(node);
  if (node->kind == CXCursor_DeclRefExpr && argument_for(frame, node))
    return integer_of(frame->caller, argument_for(frame, node), value);
  return fo_node_integer(node, value);
}

/* What storing the expression in the environment would give. FE_TONEAREST is 0 everywhere. */
static State value_of(const Frame *frame, const FoNode *node) {
  long long integer;
  if (!node)
    return (State){CHANGED, 0};
  node = strip_casts(node);
  if (integer_of(frame, node, &integer))
    return (State){integer == 0 ? NEAREST : CHANGED, 0};
  /* A control word is changed by masking a field out and or-ing a new one in. */
  if (fo_node_is_binary(node, CXBinaryOperator_And))
    return value_of(frame, node + 1);
  if (fo_node_is_binary(node, CXBinaryOperator_Or)) {
    State field = value_of(frame, fo_node_last_child(node));
    const FoNode *rest = strip_casts(node + 1);
    bool replaces_mode = fo_node_is_binary(rest, CXBinaryOperator_And) &&
                         integer_of(frame, fo_node_last_child(rest), &integer) &&
                         (integer & ROUNDING_BITS) == 0;
    return replaces_mode ? field : join(field, value_of(frame, rest));
  }
  Place place = place_of(frame, node);
  const State *stored = g_hash_table_lookup(frame->store, &place);
  return stored ? *stored : (State){CHANGED, 0};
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
  while (user->is_implicit || user->kind == CXCursor_ParenExpr)
    user = user->parent;
  if (fo_node_is_binary(user, CXBinaryOperator_And))
    integer_of(frame, fo_node_last_child(user), &mask);
  return mask > 0 && mask <= STATUS_BITS ? mask : 0;
}

static State set_control(const Frame *frame, const FoNode *argument, State state) {
  long long mask = -1;
  const FoNode *masked = argument ? strip_casts(argument) : NULL;
  if (masked && fo_node_is_binary(masked, CXBinaryOperator_Or))
    masked = strip_casts(masked + 1);
  if (masked && fo_node_is_binary(masked, CXBinaryOperator_And))
    integer_of(frame, fo_node_last_child(masked), &mask);
  Modes modes = value_of(frame, argument).modes;
  if (!(mask & ROUNDING_BITS))
    modes |= state.modes & BESIDE_ROUNDING;
  if (((mask & ROUNDING_BITS) && (modes & CHANGED)) || (~mask & MASK_BITS))
    modes |= CONTROLLED;
  return (State){modes, state.cleared | (~mask & STATUS_BITS)};
}

static State call_library(Frame *frame, const FoNode *call, FoLibraryRole role, State state) {
  const FoNode *argument = fo_call_argument(call, 0);
  long long integer;
  switch (role) {
  case FO_GETS_CONTROL:
  case FO_GETS_MODE:
    frame->tested |= role == FO_GETS_CONTROL ? bits_tested(frame, call) & ~state.cleared : 0;
    g_hash_table_remove(frame->store, &(Place){call, NULL}); /* It was used by its last caller. */
    store(frame, (Place){call, NULL}, state);
    return state;
  case FO_SAVES:
  case FO_HOLDS:
    store(frame, argument ? place_of(frame, argument) : (Place){0}, state);
    return role == FO_HOLDS ? (State){state.modes, ALL_FLAGS} : state;
  case FO_SETS_MODE:
    return (State){(value_of(frame, argument).modes & ~BESIDE_ROUNDING) |
                       (state.modes & BESIDE_ROUNDING),
                   state.cleared};
  case FO_SETS_CONTROL:
    return set_control(frame, argument, state);
  case FO_RESTORES: /* FE_DFL_ENV is an integer cast to a pointer. */
    return argument && integer_of(frame, argument, &integer) && integer == -1
               ? (State){NEAREST, ALL_FLAGS}
               : value_of(frame, argument);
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
    return (State){state.modes | TRAPPING, state.cleared};
  case FO_DISABLES_TRAPS:
    return (State){state.modes & ~TRAPPING, state.cleared};
  default:
    return state;
  }
}

static void free_tree(void *tree) {
  fo_tree_free(tree);
}

static Body *body_of(FoEnvironment *environment, FoCallee *callee) {
  Body *body = g_hash_table_lookup(environment->bodies, callee);
  if (body)
    return body;
  FoArena *arena = environment->unit->arena;
  FoTree *tree =
      fo_arena_own(arena, fo_tree_new(environment->unit, callee->definition, NULL), free_tree);
  body = FO_NEW(arena, Body);
  *body = (Body){tree->root, NULL, tree->is_too_deep, {CHANGED, 0}, ALL_FLAGS};
  if (!tree->is_too_deep)
    body->flow = fo_flow_new(environment->callees, tree->root, NULL);
  g_hash_table_insert(environment->bodies, callee, body);
  return body;
}

static void summarise(FoEnvironment *environment, Body *body) {
  if (body->has_summary)
    return;
  /* A recursive call is taken to do nothing that the rest of the function does not do. */
  *body = (Body){body->function, body->flow, true, {AT_ENTRY, 0}, 0};
  g_autoptr(GHashTable) variables = new_store();
  Frame frame = {environment, variables, body->function, body->flow, .depth = 1};
  body->exit = interpret(&frame, body->exit);
  body->tested = frame.tested;
}

/* Keeps the state in which an object is built, and gives it to the fields that start with it. */
static void start_object(const Frame *frame, const FoCallee *constructor, State state) {
  const void *object = this_object(frame);
  const GArray *fields =
      fo_guards_saving_fields(frame->environment->unit->arena, constructor->cursor);
  if (frame->caller->function->kind != CXCursor_Constructor)
    store(frame, (Place){object, frame->environment}, state);
  for (unsigned i = 0; i < fields->len; i++)
    store(frame, (Place){object, identity(g_array_index(fields, CXCursor, i))}, state);
}

static State call_function(Frame *frame, const FoNode *call, FoCallee *callee, State state) {
  Body *body = body_of(frame->environment, callee);
  bool is_self_contained = callee->has_pragma && body->has_summary &&
                           !(body->exit.modes & NOT_RESTORED) && body->exit.modes != AT_ENTRY;
  if (body->flow && frame->depth < MAX_FOLLOWED_DEPTH && body->function->size < MAX_FOLLOWED_SIZE &&
      !is_self_contained) {
    Frame inner = {frame->environment,       frame->store, body->function, body->flow, frame, call,
                   .depth = frame->depth + 1};
    if (fo_call_constructs(call))
      start_object(&inner, callee, state);
    state = interpret(&inner, state);
    frame->tested |= inner.tested;
    if (inner.result.modes)
      store(frame, (Place){call, NULL}, inner.result);
    if (callee->has_pragma)
      summarise(frame->environment, body);
    return state;
  }
  summarise(frame->environment, body);
  frame->tested |= body->tested & ~state.cleared;
  Modes kept = body->exit.modes & AT_ENTRY ? state.modes : 0;
  return (State){(body->exit.modes & ~AT_ENTRY) | kept, state.cleared | body->exit.cleared};
}

static void report(Frame *frame, FoHazard hazard) {
  if (frame->host && g_hash_table_add(frame->reported, (char *)hazard.node + hazard.kind))
    g_array_append_val(frame->hazards, hazard);
}

/* A template's guard cannot be followed from its constructor to its destructor, so it is taken to
 * put back what it found. True if the variable is one. */
static bool end_template_guard(const Frame *frame, const FoNode *variable,
                               const FoCallee *destructor, State *state) {
  Place start = {identity(variable->cursor), frame->environment};
  const State *found = g_hash_table_lookup(frame->store, &start);
  if (found && destructor->has_dependent_calls)
    *state = (State){found->modes, state->cleared};
  return (found && destructor->has_dependent_calls) || fo_type_is_dependent(fo_node_type(variable));
}

static State call_known(Frame *frame, const FoStep *step, FoCallee *callee, State state) {
  FoCallees *callees = frame->environment->callees;
  FoNode *node = step->node;
  bool is_cleanup = step->kind == FO_STEP_CLEANUP;
  FoLibraryRole role = callee ? callee->role : fo_callees_role(callees, node);
  if (callee ? !(callee->effects & FO_TOUCHES) : !role)
    return state;
  unsigned tested = frame->tested;
  frame->tested = 0;
  frame->before_call = state;
  if (role && is_cleanup)
    state = role == FO_RESTORES ? value_of(frame, node) : state;
  else
    state =
        role ? call_library(frame, node, role, state) : call_function(frame, node, callee, state);
  FoRegion *region = frame->host ? fo_regions_at(frame->host, node) : NULL;
  const char *name = callee ? callee->name : NULL;
  if (region && frame->tested)
    report(frame, (FoHazard){FO_FLAGS_UNCLEARED, node, region, name});
  bool changes = (state.modes & ~frame->before_call.modes & NOT_RESTORED) != 0;
  if (!region && (!callee || (callee->effects & FO_LOOSE) || frame->tested || changes))
    report(frame, (FoHazard){FO_USED_OUTSIDE, node, NULL, name});
  frame->tested |= tested;
  return state;
}

static const FoNode *user_of(const FoNode *node) {
  do
    node = node->parent;
  while (node->is_implicit || node->kind == CXCursor_ParenExpr ||
         fo_node_is_unary(node, CXUnaryOperator_AddrOf));
  return node;
}

/* A function that is named may be called later, and a saved mode whose address is taken may be
 * overwritten, in ways that are not followed. */
static State step_name(Frame *frame, FoNode *name, State state) {
  FoCallees *callees = frame->environment->callees;
  const FoNode *user = user_of(name);
  bool is_in_call = user->kind == CXCursor_CallExpr;
  if (!fo_type_is_integer(fo_node_type(name))) {
    const FoCallee *callee = is_in_call ? fo_callees_of_call(callees, user) : NULL;
    const FoCallee *named = fo_callees_named(callees, name->cursor);
    if (!named || named == callee || !(named->effects & FO_LOOSE))
      return state;
    if (frame->host && !fo_regions_at(frame->host, name))
      report(frame, (FoHazard){FO_USED_OUTSIDE, name, NULL, named->name});
    return (State){state.modes | CHANGED, 0};
  }
  FoUse use = fo_use_of(name);
  const FoCallee *callee =
      is_in_call && (use & FO_ESCAPES) ? fo_callees_of_call(callees, user) : NULL;
  if ((use & (FO_UPDATES | FO_ESCAPES)) && !(callee && (callee->effects & FO_TOUCHES)))
    store(frame, place_of(frame, name), (State){CHANGED, 0});
  return state;
}

static State step_call(Frame *frame, const FoStep *step, State state) {
  FoCallees *callees = frame->environment->callees;
  FoNode *node = step->node;
  bool is_outside = frame->host && !fo_regions_at(frame->host, node);
  if (step->kind == FO_STEP_CLEANUP) {
    FoCallee *cleanup = fo_callees_of_cleanup(callees, node->cursor);
    bool is_destructor = cleanup->cursor.kind == CXCursor_Destructor;
    if (is_outside && is_destructor && (cleanup->effects & FO_TOUCHES))
      report(frame, (FoHazard){FO_USED_OUTSIDE, node, NULL, fo_node_name(node)});
    return is_destructor && end_template_guard(frame, node, cleanup, &state)
               ? state
               : call_known(frame, step, cleanup, state);
  }
  FoCallee *callee = fo_callees_of_call(callees, node);
  if (is_outside && callee && fo_callees_has_strict_default(callees, node))
    report(frame, (FoHazard){FO_STRICT_DEFAULT, node, NULL, callee->name});
  State after = {0};
  if (!callee && fo_call_is_dependent(node))
    FO_FOR_EACH (FoCallee, candidate, fo_callees_of_dependent(callees, node))
      after = join(after, call_known(frame, step, candidate, state));
  return after.modes ? after : call_known(frame, step, callee, state);
}

static bool is_braced(const FoNode *value) {
  return value->size > 1 &&
         (value->kind == CXCursor_InitListExpr || fo_node_type(value).kind == CXType_Invalid);
}

static State step_done(Frame *frame, const FoStep *step, State state) {
  FoNode *node = step->node;
  if (node->kind == CXCursor_CallExpr)
    return step_call(frame, step, state);
  if (node->kind == CXCursor_GCCAsmStmt &&
      fo_callees_get(frame->environment->callees, frame->function->cursor)->asm_sets_mode) {
    if (frame->host && !fo_regions_at(frame->host, node))
      report(frame, (FoHazard){FO_USED_OUTSIDE, node, NULL, "asm"});
    return (State){CHANGED | CONTROLLED, 0};
  }
  if (node->kind == CXCursor_DeclRefExpr)
    return step_name(frame, node, state);
  if (node->kind == CXCursor_MemberRef) {
    store(frame, place_of(frame, node), value_of(frame, node + 1 + is_braced(node + 1)));
    return state;
  }
  if (node->kind == CXCursor_VarDecl && frame->host && !fo_regions_at(frame->host, node) &&
      fo_guards_may_be_one(frame->environment->callees, node))
    report(frame, (FoHazard){FO_USED_OUTSIDE, node, NULL, fo_node_name(node)});
  FoNode *source =
      node->kind == CXCursor_VarDecl ? fo_node_initializer(node) : fo_node_last_child(node);
  if (!source || node->kind == CXCursor_GCCAsmStmt || fo_type_is_floating(fo_node_type(source)) ||
      source->kind == CXCursor_InitListExpr)
    return state;
  State value =
      node->kind == CXCursor_CompoundAssignOperator ? (State){CHANGED, 0} : value_of(frame, source);
  if (node->kind == CXCursor_ReturnStmt)
    frame->result = join(frame->result, value);
  else
    store(frame, place_of(frame, node->kind == CXCursor_VarDecl ? node : node + 1), value);
  return state;
}

static State take_step(Frame *frame, const FoStep *step, State state) {
  switch (step->kind) {
  case FO_STEP_DONE:
    return step_done(frame, step, state);
  case FO_STEP_CLEANUP:
    return step_call(frame, step, state);
  case FO_STEP_FAILED: /* A mode that the implementation defines can always be set. */
    if (step->node->kind == CXCursor_IfStmt ||
        strstr(fo_node_name(step->node), "is_constant_evaluated"))
      return (State){0}; /* The path is taken only during translation. */
    return fo_callees_role(frame->environment->callees, step->node) == FO_SETS_MODE ? (State){0}
                                                                                    : state;
  case FO_STEP_ENTER:
    return (State){AT_ENTRY, 0};
  default:
    if (state.modes & NOT_RESTORED)
      report(frame, (FoHazard){FO_MODE_LEAKS, step->kind == FO_STEP_END ? step->node : step->jump,
                               fo_regions_at(frame->host, step->node), NULL});
    return (State){AT_ENTRY, 0};
  }
}

static State interpret(Frame *frame, State entry) {
  const GPtrArray *blocks = frame->flow->blocks;
  g_autofree State *states = g_new0(State, blocks->len);
  g_autofree bool *is_queued = g_new0(bool, blocks->len);
  g_autoptr(GPtrArray) queue = g_ptr_array_new();
  states[0] = entry;
  g_ptr_array_add(queue, blocks->pdata[0]);
  FO_FOR_EACH (FoBlock, block, queue) {
    State state = states[block->index];
    is_queued[block->index] = false;
    FO_FOR_STEPS (step, frame->flow, block)
      state = state.modes ? take_step(frame, step, state) : state;
    for (const FoEdge *edge = block->edges; edge && state.modes; edge = edge->next) {
      unsigned next = edge->to->index;
      State joined = join(states[next], state);
      if ((joined.modes != states[next].modes || joined.cleared != states[next].cleared) &&
          !is_queued[next]) {
        is_queued[next] = true;
        g_ptr_array_add(queue, edge->to);
      }
      states[next] = joined;
    }
  }
  return states[1];
}

static int compare_hazards(const void *left, const void *right) {
  const FoHazard *a = left;
  const FoHazard *b = right;
  return (a->node > b->node) - (a->node < b->node);
}

GArray *fo_environment_hazards(FoEnvironment *environment, const FoFunction *function) {
  FoArena *arena = function->code->tree->arena;
  GPtrArray *blocks = fo_arena_list(arena);
  FO_FOR_EACH (FoRegion, region, function->regions)
    g_ptr_array_add(blocks, region->node);
  g_autoptr(GHashTable) variables = new_store();
  Frame frame = {environment,
                 variables,
                 function->node,
                 fo_flow_new(environment->callees, function->node, blocks),
                 .host = function,
                 .hazards = fo_arena_array(arena, sizeof(FoHazard)),
                 .reported = fo_arena_table(arena, NULL, NULL)};
  /* The second pass sees what later assignments add to the variables that loops read earlier. */
  for (int pass = 0; pass < 2; pass++)
    interpret(&frame, (State){AT_ENTRY, 0});
  g_array_sort(frame.hazards, compare_hazards);
  return frame.hazards;
}

bool fo_environment_is_used(FoEnvironment *environment, const FoNode *code) {
  FoCallees *callees = environment->callees;
  FO_FOR_SUBTREE (node, (FoNode *)code) {
    const FoCallee *callee = NULL;
    if (node->kind == CXCursor_CallExpr)
      callee = fo_callees_of_call(callees, node);
    else if (node->kind == CXCursor_VarDecl)
      callee = fo_callees_of_cleanup(callees, node->cursor);
    else if (node->kind == CXCursor_GCCAsmStmt)
      return true;
    /* Strict code may rely on any function to change the mode, whether it is visible or not. */
    if (callee ? (callee->effects & FO_TOUCHES) ||
                     (!callee->has_body && !callee->is_system && !callee->role)
               : node->kind == CXCursor_CallExpr)
      return true;
  }
  return false;
}

/* Follows the rounding mode and the cleared flags along every path through a function.
 *
 * It is an abstract interpretation over the control-flow graph. Cheap callees are followed with
 * their arguments, so that helpers and guards work; others count by a summary. */
#include "facts/guards.h"
#include "facts/states.h"
#include "facts/variables.h"

/* A callee is followed only if that takes few steps, those of its own callees included. So each
 * call costs a bounded time, however deep the calls go. */
enum { MAX_FOLLOWED_DEPTH = 6, MAX_FOLLOWED_STEPS = 1000 };

typedef struct {
  FoNode *function;
  FoCfg *cfg;
  enum { IN_PROGRESS, RECURSIVE, SUMMARISED } progress;
  unsigned steps;  /* That its summary took. */
  State exit;      /* When it is entered with no flags cleared. */
  unsigned tested; /* The flags that it tests without clearing them. */
} Body;

static State interpret(Frame *frame, State entry);

FoInterpreter *fo_interpreter_new(FoUnit *unit, FoSummaries *summaries) {
  FoInterpreter *interpreter = FO_NEW(unit->arena, FoInterpreter);
  *interpreter = (FoInterpreter){.unit = unit,
                                 .summaries = summaries,
                                 .bodies = fo_arena_table(unit->arena, NULL, NULL),
                                 .trees = fo_arena_table(unit->arena, NULL, NULL),
                                 .finished = fo_arena_list(unit->arena)};
  return interpreter;
}

/* A recursive call is taken to do nothing that the rest of the function does not do. The others in
 * the cycle are then given what it turns out to do. */
static void summarise(FoInterpreter *interpreter, Body *body) {
  unsigned steps = interpreter->steps;
  unsigned others = interpreter->finished->len;
  g_autoptr(GHashTable) variables = fo_states_new_store();
  Frame frame = {interpreter, variables, body->function, body->cfg, .depth = 1};
  *body = (Body){body->function, body->cfg, IN_PROGRESS, G_MAXUINT, {AT_ENTRY, 0}, 0};
  State exit = interpret(&frame, body->exit);
  bool is_recursive = body->progress == RECURSIVE;
  for (unsigned i = others; is_recursive && ((exit.modes & NOT_RESTORED) || frame.tested) &&
                            i < interpreter->finished->len;
       i++) {
    Body *other = interpreter->finished->pdata[i];
    other->exit.modes |= exit.modes & NOT_RESTORED;
    other->tested |= frame.tested;
  }
  *body = (Body){body->function, body->cfg,
                 SUMMARISED,     is_recursive ? G_MAXUINT : interpreter->steps - steps,
                 exit,           frame.tested};
  g_ptr_array_add(interpreter->finished, body);
  interpreter->steps = steps;
}

FoNode *fo_interpreter_tree(FoInterpreter *interpreter, FoSummary *function) {
  if (!g_hash_table_contains(interpreter->trees, function))
    g_hash_table_insert(interpreter->trees, function,
                        fo_tree_new_in(interpreter->unit->arena, function->definition, NULL));
  return ((FoTree *)g_hash_table_lookup(interpreter->trees, function))->root;
}

static Body *body_of(FoInterpreter *interpreter, FoSummary *callee) {
  Body *body = g_hash_table_lookup(interpreter->bodies, callee);
  if (body) {
    body->progress = body->progress == IN_PROGRESS ? RECURSIVE : body->progress;
    return body;
  }
  const FoTree *tree = fo_interpreter_tree(interpreter, callee)->tree;
  body = FO_NEW(interpreter->unit->arena, Body);
  *body = (Body){tree->root, NULL, SUMMARISED, G_MAXUINT, {CHANGED, 0}, ALL_FLAGS};
  g_hash_table_insert(interpreter->bodies, callee, body);
  if (!tree->is_too_deep) {
    body->cfg = fo_cfg_new(interpreter->summaries, tree->root, NULL);
    summarise(interpreter, body);
  }
  return body;
}

/* Keeps the state in which an object is built, and gives it to the fields that start with it. */
static void start_object(const Frame *frame, const FoSummary *constructor, State state) {
  const void *object = fo_states_this(frame);
  if (frame->caller->function->kind != FO_CONSTRUCTOR_DECL)
    fo_states_store(frame, (Place){object, frame->interpreter}, state);
  FO_FOR_EACH (FoDecl, field, fo_guards_saving_fields(fo_decl_parent(constructor->decl)))
    fo_states_store(frame, (Place){object, fo_decl_identity(field)}, state);
}

static State call_function(Frame *frame, const FoNode *call, FoSummary *callee, State state) {
  Body *body = body_of(frame->interpreter, callee);
  if (callee->decl->kind == FO_CONSTRUCTOR_DECL && body->progress == SUMMARISED)
    FO_FOR_EACH (FoSummary, part,
                 fo_guards_implicit_parts(frame->interpreter->summaries, body->function))
      if ((part->effects & FO_LOOSE) && part->has_body && part != callee)
        state = call_function(frame, call, part, state);
  bool is_self_contained =
      callee->has_pragma && !(body->exit.modes & NOT_RESTORED) && body->exit.modes != AT_ENTRY;
  if (body->steps < MAX_FOLLOWED_STEPS && frame->depth < MAX_FOLLOWED_DEPTH && !is_self_contained) {
    Frame inner = {frame->interpreter,       frame->store, body->function, body->cfg, frame, call,
                   .depth = frame->depth + 1};
    if (fo_call_constructs(call) && callee->decl->kind != FO_FIELD_DECL)
      start_object(&inner, callee, state);
    state = interpret(&inner, state);
    frame->tested |= inner.tested;
    if (inner.result.modes)
      fo_states_store(frame, (Place){call, NULL}, inner.result);
    return state;
  }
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
                               const FoSummary *destructor, State *state) {
  Place start = {fo_decl_identity(variable->decl), frame->interpreter};
  const State *found = g_hash_table_lookup(frame->store, &start);
  if (found && destructor->has_dependent_calls)
    *state = (State){found->modes, state->cleared};
  return (found && destructor->has_dependent_calls) || fo_type_is_dependent(variable->type);
}

static Effect *effect_of(const Frame *frame, const FoStep *step) {
  return frame->effects + (step - (FoStep *)frame->cfg->steps->data);
}

static State call_known(Frame *frame, const FoStep *step, FoSummary *callee, State state) {
  FoSummaries *summaries = frame->interpreter->summaries;
  FoNode *node = step->node;
  bool is_cleanup = step->kind == FO_STEP_CLEANUP;
  FoLibraryRole role = callee ? callee->role : fo_summaries_role(summaries, node);
  if (callee ? !(callee->effects & FO_TOUCHES) : !role)
    return state;
  if (frame->effects)
    *effect_of(frame, step) =
        (Effect){.role = role,
                 .touches = true,
                 .restores = is_cleanup || fo_role_restores(role) || role == FO_SETS_FLAGS};
  unsigned tested = frame->tested;
  frame->tested = 0;
  Modes before = state.modes;
  if (role && is_cleanup)
    state = fo_role_restores(role) ? fo_states_restore(frame, node, role, state) : state;
  else
    state = role ? fo_states_call_library(frame, node, role, state)
                 : call_function(frame, node, callee, state);
  FoRegion *region = frame->host ? fo_regions_at(frame->host, node) : NULL;
  const char *name = callee ? callee->name : NULL;
  if (region && frame->tested)
    report(frame, (FoHazard){FO_FLAGS_UNCLEARED, node, region, name});
  bool changes = (state.modes & ~before & NOT_RESTORED) != 0;
  if (!region && (!callee || (callee->effects & FO_LOOSE) || frame->tested || changes))
    report(frame, (FoHazard){FO_USED_OUTSIDE, node, NULL, name});
  frame->tested |= tested;
  return state;
}

static const FoNode *user_of(const FoNode *node) {
  do
    node = node->parent;
  while (fo_node_is_implicit(node) || node->kind == FO_PAREN_EXPR ||
         fo_node_is_unary(node, FO_OP_ADDRESS));
  return node;
}

/* Whether a call that is not followed gets the object in a way that lets it write to it. */
static bool is_handed_over(FoSummaries *summaries, const FoNode *name, const FoNode *user) {
  bool is_object = user->kind == FO_MEMBER_EXPR && fo_decl_kind(user->decl) == FO_METHOD_DECL;
  const FoNode *call = is_object ? fo_node_user(user) : user;
  const FoNode *argument = name;
  while (argument->parent != user)
    argument = argument->parent;
  const FoType *type =
      argument->type->kind == FO_TYPE_POINTER ? fo_type_inner(argument->type) : argument->type;
  if (call->kind != FO_CALL_EXPR || name->type->kind != FO_TYPE_RECORD || fo_type_is_const(type) ||
      !(fo_use_of(name) & FO_ESCAPES))
    return false;
  const FoSummary *callee = fo_summaries_of_call(summaries, call);
  return callee && !(callee->effects & FO_TOUCHES);
}

/* A function that is named may be called later, and a saved mode whose address is taken may be
 * overwritten, in ways that are not followed. */
static State step_name(Frame *frame, FoNode *name, State state) {
  FoSummaries *summaries = frame->interpreter->summaries;
  const FoNode *user = user_of(name);
  bool is_in_call = user->kind == FO_CALL_EXPR;
  const FoNode *local = name->target;
  bool is_variable = local && !fo_kind_is_function(local->kind);
  if (is_variable && !(fo_use_of(name) & (FO_UPDATES | FO_ESCAPES)))
    return state;
  if (is_handed_over(summaries, name, user))
    fo_states_spoil(frame, fo_states_place(frame, name).object);
  if (!fo_type_is_integer(name->type)) {
    const FoSummary *callee = is_in_call ? fo_summaries_of_call(summaries, user) : NULL;
    FoSummary *named = fo_summaries_named(summaries, name);
    if (!named || named == callee || !(named->effects & FO_LOOSE))
      return state;
    if (named->role && !is_in_call) {
      frame->holds_setter |= !fo_variable_is_fixed_pointer(user);
      return state;
    }
    if (frame->host && !fo_regions_at(frame->host, name))
      report(frame, (FoHazard){FO_USED_OUTSIDE, name, NULL, named->name});
    bool restores = named->has_body && !named->role && named->decl->kind != FO_VAR_DECL &&
                    !(body_of(frame->interpreter, named)->exit.modes & NOT_RESTORED);
    return (State){state.modes | (restores ? 0 : CHANGED), 0};
  }
  FoUse use = fo_use_of(name);
  const FoSummary *callee =
      is_in_call && (use & FO_ESCAPES) ? fo_summaries_of_call(summaries, user) : NULL;
  bool sets_bits = user->kind == FO_COMPOUND_ASSIGNMENT && user->op == FO_OP_BIT_OR;
  if ((use & (FO_UPDATES | FO_ESCAPES)) && !sets_bits &&
      !(callee && (callee->effects & FO_TOUCHES)))
    fo_states_store(frame, fo_states_place(frame, name), (State){CHANGED, 0});
  return state;
}

static State step_cleanup(Frame *frame, const FoStep *step, State state) {
  FoNode *variable = step->node;
  FoSummary *cleanup = fo_summaries_of_cleanup(frame->interpreter->summaries, variable->decl);
  bool is_destructor = cleanup->decl->kind == FO_DESTRUCTOR_DECL;
  if (is_destructor && (cleanup->effects & FO_TOUCHES) && frame->host &&
      !fo_regions_at(frame->host, variable))
    report(frame, (FoHazard){FO_USED_OUTSIDE, variable, NULL, fo_node_name(variable)});
  if (is_destructor && end_template_guard(frame, variable, cleanup, &state))
    return state;
  /* A scope guard that is used again may have been told not to call its lambda. */
  bool is_optional = cleanup->decl->kind == FO_METHOD_DECL && fo_guards_is_used(variable);
  return fo_states_join(call_known(frame, step, cleanup, state), is_optional ? state : (State){0});
}

/* In `Restore restore(old);` the constructor only stores the mode that the destructor will set. */
static bool builds_guard(FoSummaries *summaries, const FoNode *call) {
  const FoNode *variable = fo_node_user(call);
  const FoSummary *cleanup = variable->kind == FO_VAR_DECL && fo_call_constructs(call)
                                 ? fo_summaries_of_cleanup(summaries, variable->decl)
                                 : NULL;
  return cleanup && (cleanup->effects & FO_TOUCHES);
}

/* What the call of a lambda of this type leaves changed. */
static Modes left_by_lambda(const Frame *frame, const FoType *type) {
  FoDecl *lambda = fo_type_call_operator(type->bare);
  FoSummary *function = lambda ? fo_summaries_get(frame->interpreter->summaries, lambda) : NULL;
  return function && (function->effects & FO_TOUCHES) && function->has_body
             ? body_of(frame->interpreter, function)->exit.modes & NOT_RESTORED
             : 0;
}

/* A lambda is not followed where std::call_once calls it, nor once it has become a pointer. */
static Modes left_by_lambdas(Frame *frame, const FoNode *call, const FoSummary *callee) {
  Modes modes = 0;
  if (callee->decl->kind == FO_CONVERSION_DECL) {
    modes = left_by_lambda(frame, fo_decl_type(fo_decl_parent(callee->decl)));
    frame->holds_setter |= modes != 0;
  } else if (g_str_equal(callee->name, "call_once") && callee->is_system) {
    for (FoNode *argument = fo_call_argument(call, 0); argument; argument = fo_node_next(argument))
      modes |= left_by_lambda(frame, argument->type);
  }
  return modes;
}

static bool may_override(const FoSummary *candidate, const FoSummary *callee) {
  return candidate != callee && (fo_decl_is(candidate->decl, FO_IS_VIRTUAL) ||
                                 fo_decl_is(candidate->decl, FO_MAY_BE_VIRTUAL));
}

static State step_call(Frame *frame, const FoStep *step, State state) {
  FoSummaries *summaries = frame->interpreter->summaries;
  FoNode *node = step->node;
  bool is_outside = frame->host && !fo_regions_at(frame->host, node);
  FoSummary *callee = fo_summaries_of_call(summaries, node);
  if (is_outside && callee && fo_summaries_has_strict_default(summaries, node))
    report(frame, (FoHazard){FO_STRICT_DEFAULT, node, NULL, callee->name});
  if (!callee && frame->holds_setter && !fo_summaries_role(summaries, node)) {
    if (is_outside)
      report(frame, (FoHazard){FO_USED_OUTSIDE, node, NULL, NULL});
    state = (State){state.modes | CHANGED, 0};
  }
  if (callee && callee->has_body && !(callee->effects & FO_TOUCHES) &&
      builds_guard(summaries, node))
    return call_function(frame, node, callee, state);
  state.modes |= callee ? left_by_lambdas(frame, node, callee) : 0;
  State after = {0};
  if (callee ? fo_decl_is(callee->decl, FO_IS_VIRTUAL) : fo_call_is_dependent(node))
    FO_FOR_EACH (FoSummary, candidate, fo_summaries_of_dependent(summaries, node))
      if (!callee || may_override(candidate, callee))
        after = fo_states_join(after, call_known(frame, step, candidate, state));
  bool may_be_own = !after.modes || (callee && callee->has_body);
  return may_be_own ? fo_states_join(after, call_known(frame, step, callee, state)) : after;
}

static bool is_braced(const FoNode *value) {
  return value->size > 1 && (value->kind == FO_INIT_LIST_EXPR || value->type->kind == FO_TYPE_NONE);
}

/* A guard with no constructor of its own, as in
 *   struct Restore { int mode; ~Restore() { fesetround(mode); } } restore{fegetround()}; */
static void start_aggregate(const Frame *frame, const FoNode *variable, State state) {
  const FoNode *value = fo_node_initializer(variable);
  const FoNode *list = value ? fo_node_strip(value) : variable;
  if (list->kind == FO_FUNCTIONAL_CAST_EXPR)
    list = fo_node_strip(fo_node_last_child(list));
  const void *object = fo_decl_identity(variable->decl);
  bool is_list = list->kind == FO_INIT_LIST_EXPR;
  if (is_list)
    FO_FOR_EACH (FoDecl, field, fo_type_fields(variable->type))
      if (fo_list_element(list, field))
        fo_states_store(frame, (Place){object, fo_decl_identity(field)},
                        fo_states_value(frame, fo_list_element(list, field)));
  bool takes_defaults = is_list
                            ? list->size == 1
                            : fo_call_constructs(list) && fo_decl_is(list->decl, FO_IS_DEFAULTED) &&
                                  fo_call_argument_count(list) == 0;
  if (takes_defaults)
    FO_FOR_EACH (FoDecl, field, fo_guards_saving_fields(fo_type_declaration(variable->type->bare)))
      fo_states_store(frame, (Place){object, fo_decl_identity(field)}, state);
}

static State step_done(Frame *frame, const FoStep *step, State state) {
  FoNode *node = step->node;
  if (node->kind == FO_CALL_EXPR)
    return step_call(frame, step, state);
  if (node->kind == FO_ASM_STMT &&
      fo_summaries_get(frame->interpreter->summaries, frame->function->decl)->asm_sets_mode) {
    if (frame->host && !fo_regions_at(frame->host, node))
      report(frame, (FoHazard){FO_USED_OUTSIDE, node, NULL, "asm"});
    if (frame->effects)
      effect_of(frame, step)->touches = true;
    return (State){CHANGED | CONTROLLED | (state.modes & TRAPPING) | fo_states_asm_traps(frame), 0};
  }
  if (node->kind == FO_NAME_EXPR)
    return step_name(frame, node, state);
  if (node->kind == FO_MEMBER_REF) {
    fo_states_store(frame, fo_states_place(frame, node),
                    fo_states_value(frame, node + 1 + is_braced(node + 1)));
    return state;
  }
  if (node->kind == FO_VAR_DECL && frame->host && !fo_regions_at(frame->host, node) &&
      fo_guards_may_be_one(frame->interpreter->summaries, node))
    report(frame, (FoHazard){FO_USED_OUTSIDE, node, NULL, fo_node_name(node)});
  if (node->kind == FO_VAR_DECL && node->type->kind == FO_TYPE_RECORD &&
      fo_summaries_of_cleanup(frame->interpreter->summaries, node->decl))
    start_aggregate(frame, node, state);
  FoNode *source = node->kind == FO_VAR_DECL ? fo_node_initializer(node) : fo_node_last_child(node);
  if (!source || node->kind == FO_ASM_STMT || fo_type_is_floating(source->type) ||
      source->kind == FO_INIT_LIST_EXPR)
    return state;
  State value =
      node->kind == FO_COMPOUND_ASSIGNMENT ? (State){CHANGED, 0} : fo_states_value(frame, source);
  if (node->kind == FO_COMPOUND_ASSIGNMENT && node->op == FO_OP_BIT_OR)
    value = fo_states_join(fo_states_value(frame, node + 1), fo_states_value(frame, source));
  if (node->kind == FO_COMPOUND_ASSIGNMENT && node->op == FO_OP_BIT_AND)
    value.modes |= fo_states_masking(frame, source);
  /* Other paths may leave a parameter, a member or a global with a value that is not seen here. */
  const FoNode *local = node->kind == FO_BINARY_OPERATOR ? node[1].target : node;
  if (local ? local->kind == FO_PARAM_DECL : value.modes == NEAREST && frame->host)
    value.modes |= CHANGED;
  if (node->kind == FO_RETURN_STMT)
    frame->result = fo_states_join(frame->result, value);
  else
    fo_states_store(frame, fo_states_place(frame, node->kind == FO_VAR_DECL ? node : node + 1),
                    value);
  return state;
}

static State take_step(Frame *frame, const FoStep *step, State state) {
  switch (step->kind) {
  case FO_STEP_DONE:
    return step_done(frame, step, state);
  case FO_STEP_OPERATION:
    return state;
  case FO_STEP_CLEANUP:
    return step_cleanup(frame, step, state);
  case FO_STEP_SKIPPED:
    return fo_states_skip_restore(frame, step->node, state);
  case FO_STEP_FAILED: /* A mode that the implementation defines can always be set. */
    if (step->node->kind == FO_IF_STMT || strstr(fo_node_name(step->node), "is_constant_evaluated"))
      return (State){0}; /* The path is taken only during translation. */
    return fo_summaries_role(frame->interpreter->summaries, step->node) == FO_SETS_MODE ? (State){0}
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

/* Notes the step's effect. It is taken with no flags cleared, so that it shows all that it tests.
 */
static State trace_step(Frame *frame, const FoStep *step, State state) {
  frame->tested = 0;
  State after = take_step(frame, step, (State){state.modes, 0});
  Effect *effect = effect_of(frame, step);
  effect->before = state.modes;
  effect->after = after.modes;
  effect->tested = frame->tested;
  effect->cleared = after.cleared;
  return (State){after.modes, 0};
}

static State interpret(Frame *frame, State entry) {
  const GPtrArray *blocks = frame->cfg->blocks;
  g_autofree State *states = g_new0(State, blocks->len);
  g_autofree bool *is_queued = g_new0(bool, blocks->len);
  g_autoptr(GPtrArray) queue = g_ptr_array_new();
  states[0] = entry;
  g_ptr_array_add(queue, blocks->pdata[0]);
  FO_FOR_EACH (FoBlock, block, queue) {
    State state = states[block->index];
    is_queued[block->index] = false;
    frame->interpreter->steps += 1 + block->end_step - block->first_step;
    FO_FOR_STEPS (step, frame->cfg, block)
      state = state.modes ? (frame->effects ? trace_step : take_step)(frame, step, state) : state;
    for (const FoEdge *edge = block->edges; edge && state.modes; edge = edge->next) {
      unsigned next = edge->to->index;
      State joined = fo_states_join(states[next], state);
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

/* The second pass sees what later assignments add to the variables that loops read earlier. */
static State interpret_fully(Frame *frame) {
  unsigned loads = frame->interpreter->loads;
  State exit = interpret(frame, (State){AT_ENTRY, 0});
  return frame->interpreter->loads == loads ? exit : interpret(frame, (State){AT_ENTRY, 0});
}

Effect *fo_interpreter_trace(FoInterpreter *interpreter, FoNode *function, FoCfg *cfg,
                             State *exit) {
  g_autoptr(GHashTable) variables = fo_states_new_store();
  Frame frame = {interpreter, variables, function, cfg,
                 .effects = g_new0(Effect, cfg->steps->len + 1)};
  *exit = interpret_fully(&frame);
  return frame.effects;
}

static int compare_hazards(const void *left, const void *right) {
  const FoHazard *a = left;
  const FoHazard *b = right;
  return (a->node > b->node) - (a->node < b->node);
}

GArray *fo_interpreter_hazards(FoInterpreter *interpreter, const FoFunction *function) {
  FoArena *arena = function->code->tree->arena;
  g_autoptr(GHashTable) variables = fo_states_new_store();
  Frame frame = {interpreter,
                 variables,
                 function->node,
                 fo_cfg_of(interpreter->summaries, function, function->regions),
                 .host = function,
                 .hazards = fo_arena_array(arena, sizeof(FoHazard)),
                 .reported = fo_arena_table(arena, NULL, NULL)};
  interpret_fully(&frame);
  g_array_sort(frame.hazards, compare_hazards);
  return frame.hazards;
}

bool fo_interpreter_host_computes(FoSummaries *summaries, const FoFunction *function) {
  FO_FOR_SUBTREE (node, function->node)
    if (fo_regions_at(function, node) ||
        (node->kind == FO_COMPOUND_STMT && node->parent->kind == FO_LAMBDA_EXPR &&
         node != function->body && fo_state_is_strict(fo_regions_state(function->code, node))))
      node = fo_node_skip(node);
    else if (fo_summaries_computes(summaries, node))
      return true;
  return false;
}

bool fo_interpreter_finds_access(FoInterpreter *interpreter, const FoNode *code) {
  FoSummaries *summaries = interpreter->summaries;
  FO_FOR_SUBTREE (node, (FoNode *)code) {
    const FoSummary *callee = NULL;
    if (node->kind == FO_CALL_EXPR)
      callee = fo_summaries_of_call(summaries, node);
    else if (node->kind == FO_VAR_DECL)
      callee = fo_summaries_of_cleanup(summaries, node->decl);
    else if (node->kind == FO_ASM_STMT)
      return true;
    /* Strict code may rely on any function to change the mode, whether it is visible or not. */
    if (callee ? (callee->effects & FO_TOUCHES) ||
                     (!callee->has_body && !callee->is_system && !callee->role)
               : node->kind == FO_CALL_EXPR)
      return true;
  }
  return false;
}

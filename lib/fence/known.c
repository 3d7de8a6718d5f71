/* Finds the values that a compiler may come to know, also by inlining. A value stays known
 * whatever is stored over it, an object counts as a whole, and a function has the constants of all
 * its callers. Once a constant is stored where a pointer could lead, all such memory may hold it,
 * except what other parameters point to. To take a value for known costs little. */
#include "facts/variables.h"
#include "fence/runs.h"

enum { OBJECT = 1, GLOBALS = 2, LAST_INPUT = 63, MAX_UNROLLED = 128 };

typedef struct {
  const FoMarker *marker;
  FoSummary *function;
  GPtrArray *queue; /* FoSummary: those to be read. Both are NULL once all have been. */
  bool has_stored;  /* A constant has gone into memory that is not private. */
  bool is_in_loop;
} Trace;

static bool is_known(const FoMarker *marker, const FoNode *node) {
  return fo_notes(marker, node)->may_be_known;
}

/* A loop that moves with its region becomes strict too. */
static bool is_strict(const FoMarker *marker, const FoNode *node) {
  const FoFunction *function = marker->plan->function;
  return marker->is_instance || function->is_strict || marker->plan->has_hazard ||
         fo_notes(marker, node)->is_in_region;
}

bool fo_known_may_cancel(const FoMarker *marker, const FoNode *node) {
  const FoNode *left = node + 1;
  const FoNode *right = fo_node_last_child(node);
  if (!fo_operation_of(node) || !(node->op & (FO_OP_ADD | FO_OP_SUB)) || !is_known(marker, left) ||
      !is_known(marker, right) || !is_strict(marker, node))
    return false;
  double a;
  double b;
  return left == right || !fo_operation_literal(left, &a) || !fo_operation_literal(right, &b) ||
         a == (node->op & FO_OP_SUB ? b : -b);
}

/* The declaration of the variable that the lvalue is, or is part of. */
static FoNode *variable_of(const FoMarker *marker, const FoNode *place) {
  place = fo_node_strip(place);
  if (place->kind == FO_SUBSCRIPT_EXPR || (place->kind == FO_MEMBER_EXPR && place->size > 1) ||
      fo_node_is_unary(place, FO_OP_DEREF | FO_OP_ADDRESS) ||
      (fo_node_is_binary(place, FO_OP_ADD | FO_OP_SUB) && place->type->kind == FO_TYPE_POINTER))
    return variable_of(marker, place + 1);
  FoNode *target = place->target;
  return target && (target->kind == FO_VAR_DECL || target->kind == FO_PARAM_DECL) &&
                 fo_node_holds(marker->root, target)
             ? target
             : NULL;
}

static bool leads_elsewhere(const FoNode *variable) {
  return variable->type->kind == FO_TYPE_POINTER || fo_type_is_reference(variable->type) ||
         (variable->kind == FO_PARAM_DECL && fo_type_is_array(variable->type));
}

/* For a local pointer or reference, the variable that its first value leads into; else itself. */
static const FoNode *origin_of(const FoMarker *marker, const FoNode *variable) {
  bool leads_on =
      variable->kind == FO_VAR_DECL && fo_node_initializer(variable) &&
      (variable->type->kind == FO_TYPE_POINTER ? !(fo_variable_uses(variable) & FO_ASSIGNS)
                                               : fo_type_is_reference(variable->type));
  const FoNode *origin = leads_on ? variable_of(marker, fo_node_initializer(variable)) : NULL;
  return origin && origin < variable ? origin_of(marker, origin) : variable;
}

/* Whether the lvalue can be reached only by its variable's name, and leads to no other object. */
static bool is_private(const FoMarker *marker, const FoNode *place) {
  const FoNode *variable = variable_of(marker, place);
  return variable && fo_variable_is_private(variable) && fo_type_is_numbers(variable->type) &&
         !leads_elsewhere(variable);
}

static bool is_stepped(const FoMarker *marker, const FoNode *place) {
  const FoNode *variable = variable_of(marker, place);
  return variable && fo_type_is_scalar(variable->type) && (fo_variable_uses(variable) & FO_UPDATES);
}

static guint64 input_bit(FoDecl *function, const FoDecl *parameter) {
  unsigned index = 0;
  g_ptr_array_find((GPtrArray *)fo_decl_parameters(function), parameter, &index);
  return (guint64)1 << MIN(index + 2, LAST_INPUT);
}

/* Whether a compiler may find callers that the trace does not: through a pointer or a base, in the
 * standard library, or in another file. */
static bool has_other_callers(const FoFacts *facts, const FoSummary *function) {
  return function->has_address_taken || g_str_equal(function->name, "operator()") ||
         fo_decl_is(function->decl, FO_IS_VIRTUAL) ||
         (facts->config->link_time && fo_decl_is(function->decl, FO_HAS_EXTERNAL_LINKAGE) &&
          !g_str_equal(function->name, "main"));
}

/* Unseen callers are taken to give no known integer: every loop would count as unrolled. */
static bool is_input_known(const FoFacts *facts, const FoNode *function, const FoNode *parameter,
                           guint64 input) {
  if (!function->decl || !fo_kind_is_function(function->kind))
    return false;
  const FoSummary *summary = fo_summaries_get(facts->summaries, function->decl);
  return (summary->known.inputs &
          (parameter ? input_bit(function->decl, parameter->decl) : input)) ||
         (has_other_callers(facts, summary) && !(parameter && fo_type_is_integer(parameter->type)));
}

/* `node` is a parameter, or else stands for the object. */
static bool is_given_known(const Trace *trace, const FoNode *node) {
  const FoMarker *marker = trace->marker;
  return node->kind == FO_PARAM_DECL
             ? is_input_known(marker->facts, node->parent, node, 0)
             : trace->has_stored || is_input_known(marker->facts, marker->root, NULL, OBJECT);
}

static bool may_know_globals(const Trace *trace) {
  return trace->has_stored ||
         is_input_known(trace->marker->facts, trace->marker->root, NULL, GLOBALS);
}

/* An installed library is read like the user's own code. */
static bool is_standard(const FoSummary *function) {
  return function->is_system && (!function->source || fo_source_is_toolchain(function->source));
}

static void enqueue(GPtrArray *queue, FoSummary *function) {
  if (!queue || function->known.is_queued || !function->has_body || is_standard(function))
    return;
  function->known.is_queued = true;
  g_ptr_array_add(queue, function);
}

/* Sets a fact about the function that is being read, for its callers to learn. */
static void tell_callers(const Trace *trace, bool *fact) {
  if (!*fact)
    FO_FOR_EACH (FoSummary, caller, trace->function->callers)
      enqueue(trace->queue, caller);
  *fact = true;
}

/* The place, or what it points to, is given a constant. */
static void note_store(Trace *trace, const FoNode *place) {
  const FoNode *variable = variable_of(trace->marker, place);
  if (variable) {
    fo_notes(trace->marker, variable)->may_be_known = true;
    fo_notes(trace->marker, origin_of(trace->marker, variable))->may_be_known = true;
  }
  if (fo_type_is_integer(place->type))
    return;
  trace->has_stored |= !is_private(trace->marker, place);
  if (trace->queue && (!variable || leads_elsewhere(variable)))
    tell_callers(trace, &trace->function->known.outputs);
}

/* A constructor is taken to store only in its object. */
static void note_outputs(Trace *trace, const FoNode *call) {
  if (!fo_call_constructs(call)) {
    trace->has_stored = true;
    if (trace->queue)
      tell_callers(trace, &trace->function->known.outputs);
  }
  if (fo_call_object(call))
    note_store(trace, fo_call_object(call));
  for (int i = 0; i < fo_call_argument_count(call); i++) {
    const FoNode *argument = fo_call_argument(call, i);
    const FoType *type = argument && argument->type->kind == FO_TYPE_POINTER
                             ? fo_type_inner(argument->type)
                         : argument && argument->category != FO_PRVALUE ? argument->type
                                                                        : NULL;
    if (type && !fo_type_is_const(type))
      note_store(trace, argument);
  }
}

static guint64 known_inputs(const Trace *trace, const FoNode *call) {
  const FoMarker *marker = trace->marker;
  const FoNode *object = fo_call_object(call);
  bool is_object_known = object ? is_known(marker, object)
                                : call->decl->kind == FO_METHOD_DECL && is_given_known(trace, call);
  guint64 inputs = (is_object_known ? OBJECT : 0) | (may_know_globals(trace) ? GLOBALS : 0);
  for (int i = 0; i < fo_call_argument_count(call); i++) {
    const FoNode *argument = fo_call_argument(call, i);
    const FoDecl *parameter = fo_call_parameter(call, i);
    /* A default argument has no node. */
    if (!argument || is_known(marker, argument))
      inputs |= parameter ? input_bit(call->decl, parameter) : OBJECT;
  }
  return inputs;
}

/* As `memset`, `std::fill` and `std::vector::push_back` may. */
static bool may_store_argument(const FoSummary *callee, const FoNode *call, guint64 inputs) {
  const char *name = callee->name + (g_str_has_prefix(callee->name, "__builtin_") ? 10 : 0);
  if (fo_is_one_of(name, "memcpy memmove"))
    return fo_call_parameter(call, 1) && inputs & input_bit(call->decl, fo_call_parameter(call, 1));
  return fo_is_one_of(name, "memset bzero") ||
         (is_standard(callee) && callee->has_body && !callee->role && fo_node_is_discarded(call) &&
          inputs > (OBJECT | GLOBALS));
}

/* Hands the callee its constants, and tells whether it may give one back. */
static bool follow_call(Trace *trace, const FoNode *call) {
  int count = fo_call_argument_count(call);
  bool has_only_known = true;
  for (int i = 0; i < count; i++)
    has_only_known &=
        !fo_call_argument(call, i) || is_known(trace->marker, fo_call_argument(call, i));
  if (!fo_kind_is_function(fo_decl_kind(call->decl)))
    return !fo_call_is_elided(call) || has_only_known;
  FoSummary *callee = fo_summaries_get(trace->marker->facts->summaries, call->decl);
  guint64 inputs = known_inputs(trace, call);
  if (may_store_argument(callee, call, inputs))
    note_outputs(trace, call);
  if (fo_is_one_of(callee->name, "calloc __builtin_calloc") ||
      fo_decl_is(call->decl, FO_IS_VIRTUAL) ||
      (trace->marker->facts->config->link_time && !callee->has_body && !callee->is_system))
    return true;
  if (!trace->is_in_loop && fo_call_constructs(call) && fo_decl_is_in_std(call->decl) &&
      fo_call_defaulted(call, count - 1) && g_str_equal(callee->name, "complex"))
    return true;
  if (callee->role || is_standard(callee)) /* As `fabs`, `std::max` and `std::array::operator[]`. */
    return (callee->has_body || callee->role == FO_EXACT_MATH) && has_only_known &&
           (fo_call_object(call) ? inputs & OBJECT : count > 0 || fo_node_fold(call).kind);
  if (trace->queue && (!callee->known.is_traced || (inputs & ~callee->known.inputs))) {
    callee->known.inputs |= inputs;
    enqueue(trace->queue, callee);
  }
  if (callee->known.outputs)
    note_outputs(trace, call);
  return fo_call_constructs(call) ? has_only_known || callee->known.outputs : callee->known.result;
}

static bool is_known_place(const Trace *trace, const FoNode *node, bool all) {
  const FoMarker *marker = trace->marker;
  if (fo_type_is_volatile(node->type) || (node->kind == FO_SUBSCRIPT_EXPR && !all))
    return false;
  const FoNode *variable = variable_of(marker, node);
  if (variable) {
    const FoNode *origin = origin_of(marker, variable);
    bool is_callers = origin->kind == FO_PARAM_DECL && leads_elsewhere(origin);
    return is_known(marker, variable) || is_known(marker, origin) ||
           (trace->has_stored && !is_callers && !fo_type_is_integer(node->type) &&
            !is_private(marker, node));
  }
  /* A compiler sees whether anything writes to a variable with internal linkage. */
  if (node->kind == FO_NAME_EXPR && fo_decl_is(node->decl, FO_HAS_STATIC_STORAGE))
    return fo_type_is_const(node->type) || fo_decl_is(node->decl, FO_HAS_INTERNAL_LINKAGE) ||
           may_know_globals(trace);
  if (node->kind == FO_NAME_EXPR) /* A structured binding is not followed. */
    return fo_node_fold(node).kind || fo_decl_kind(node->decl) == FO_UNEXPOSED_DECL;
  return fo_member_has_default(node) ||
         (node->size > 1 ? is_known(marker, node + 1) : is_given_known(trace, node));
}

/* What a list leaves out is zero. */
static bool leaves_zeros(FoNode *list) {
  long long count = 0;
  FO_FOR_CHILDREN (element, list)
    count++;
  return count < (list->type->kind == FO_TYPE_RECORD ? (long long)fo_type_fields(list->type)->len
                                                     : MAX(fo_type_length(list->type), 1));
}

static bool is_unfolded(FoNode *node) {
  return node->kind == FO_PAREN_EXPR && fo_node_is_placed(node) &&
         fo_token_is(&node->tree->source->tokens[fo_node_name_token(node)], "FENV_UNFOLDED");
}

static bool may_be_known(Trace *trace, FoNode *node, bool all, bool any) {
  const FoMarker *marker = trace->marker;
  switch (node->kind) {
  case FO_PARAM_DECL:
  case FO_THIS_EXPR:
    return is_given_known(trace, node);
  case FO_NAME_EXPR:
  case FO_SUBSCRIPT_EXPR:
  case FO_MEMBER_EXPR:
    return is_known_place(trace, node, all);
  case FO_VAR_DECL:
    return fo_node_initializer(node) ? is_known(marker, fo_node_initializer(node))
                                     : fo_decl_is(node->decl, FO_HAS_STATIC_STORAGE);
  case FO_INIT_LIST_EXPR:
    return any || leaves_zeros(node);
  case FO_CONDITIONAL_OPERATOR:
    return is_known(marker, fo_node_next(node + 1)) || is_known(marker, fo_node_last_child(node));
  case FO_CALL_EXPR:
    return follow_call(trace, node);
  default:
    /* A complex number is fenced in memory, which a loop cannot afford. */
    if (fo_fence_makes_complex(node) && !trace->is_in_loop)
      return true;
    if (fo_node_is_cast(node) || node->kind == FO_COMPOUND_LITERAL ||
        fo_node_is_binary(node, FO_OP_ASSIGN | FO_OP_COMMA))
      return node->size > 1 && is_known(marker, fo_node_last_child(node));
    /* An earlier rewrite has judged what it fenced. Other functions may be ordinary code. */
    return all && (trace->queue || !(fo_node_fence(node) || fo_known_may_cancel(marker, node) ||
                                     is_unfolded(node) || fo_operands_is_flt_rounds(marker, node)));
  }
}

static bool initializes_member(const FoNode *node) {
  return fo_kind_is_expression(node->kind) && !fo_type_is_integer(node->type) && node->parent &&
         node->parent->kind == FO_CONSTRUCTOR_DECL;
}

/* The variable of a loop over a table takes its constants. */
static void note_elements(const FoMarker *marker, FoNode *loop) {
  FO_FOR_CHILDREN (variable, loop)
    if (variable->kind == FO_VAR_DECL)
      fo_notes(marker, variable)->may_be_known = true;
}

/* Only a loop that is unrolled in full has a known counter. */
static void forget_counters(const FoMarker *marker, FoNode *condition) {
  long long bound = 0;
  if (fo_node_is_binary(condition, FO_OPS_COMPARISON))
    fo_node_integer(fo_node_last_child(condition), &bound);
  if (!is_known(marker, condition) || bound > MAX_UNROLLED)
    FO_FOR_SUBTREE (name, condition)
      if (name->kind == FO_NAME_EXPR && fo_type_is_integer(name->type) && is_stepped(marker, name))
        fo_notes(marker, name->target)->may_be_known = false;
}

static void visit(Trace *trace, FoNode *node) {
  const FoMarker *marker = trace->marker;
  bool all = true;
  bool any = false;
  /* An iteration may find what the one before has stored. */
  if (fo_node_is_loop(node) && !trace->is_in_loop) {
    trace->is_in_loop = true;
    visit(trace, node);
    visit(trace, node);
    trace->is_in_loop = false;
    return;
  }
  FO_FOR_CHILDREN (child, node) {
    if (node->kind == FO_RANGE_FOR_STMT && child == fo_node_last_child(node) && any)
      note_elements(marker, node);
    visit(trace, child);
    if (fo_node_is_loop(node) && child == fo_node_loop(node).condition)
      forget_counters(marker, child);
    all &= is_known(marker, child) || child->kind == FO_TYPE_REF;
    any |= is_known(marker, child);
  }
  bool is_value =
      fo_kind_is_expression(node->kind) || node->kind == FO_VAR_DECL || node->kind == FO_PARAM_DECL;
  fo_notes(marker, node)->may_be_known = is_value && may_be_known(trace, node, all, any);
  /* An earlier rewrite's `x = FENV_FENCE(x)` stores nothing new. */
  if (fo_node_is_binary(node, FO_OP_ASSIGN) && is_known(marker, node) &&
      !(node[1].target && node[1].target == fo_node_strip(fo_node_last_child(node))->target))
    note_store(trace, node + 1);
  if (trace->queue && node->kind == FO_RETURN_STMT && any)
    tell_callers(trace, &trace->function->known.result);
  if (trace->queue && is_known(marker, node) && initializes_member(node))
    tell_callers(trace, &trace->function->known.outputs);
}

/* Reads the function, its callers and its callees, until none has more to learn. */
static void trace_around(const FoFacts *facts, FoSummary *start) {
  g_autoptr(GPtrArray) queue = g_ptr_array_new();
  if (!start->known.is_traced)
    enqueue(queue, start);
  FO_FOR_EACH (FoSummary, function, queue) {
    function->known.is_queued = false;
    function->known.is_traced = true;
    FO_FOR_EACH (FoSummary, caller, function->callers)
      if (!caller->known.is_traced)
        enqueue(queue, caller);
    g_autoptr(FoTree) tree = fo_tree_new(function->definition, NULL);
    FoMarker marker = {facts, .root = tree->root,
                       .notes = fo_arena_alloc(tree->arena, tree->root->size * sizeof(FoNotes))};
    if (!tree->is_too_deep)
      visit(&(Trace){&marker, function, queue, false, false}, tree->root);
  }
}

static bool has_strict_sum(const FoMarker *marker) {
  FO_FOR_SUBTREE (node, marker->root)
    if ((node->op & (FO_OP_ADD | FO_OP_SUB)) && fo_operation_of(node) && is_strict(marker, node))
      return true;
  return false;
}

void fo_known_find(const FoMarker *marker) {
  const FoFacts *facts = marker->facts;
  FO_FOR_EACH (FoRegionPlan, region, marker->plan->regions)
    if (!marker->is_instance && !fo_notes(marker, region->region->node)->is_in_region)
      FO_FOR_SUBTREE (node, region->region->node)
        fo_notes(marker, node)->is_in_region = true;
  if (fo_kind_is_function(marker->root->kind) && has_strict_sum(marker)) {
    /* To read every definition costs too much in C++, where headers hold so many. */
    if (facts->unit->is_cxx)
      fo_summaries_explore(facts->summaries);
    else
      fo_summaries_all(facts->summaries);
    trace_around(facts, fo_summaries_get(facts->summaries, marker->root->decl));
  }
  visit(&(Trace){.marker = marker}, marker->root);
}

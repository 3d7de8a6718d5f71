/* Finds the exposed code of a unit. The interpreter traces each function that touches the
 * environment, and whatever is called at an exposed step is exposed as a whole. A function is
 * traced once, and walked at most once for each risk. */
#include "facts/exposure.h"
#include "facts/guards.h"
#include "facts/implicit.h"
#include "facts/operations.h"
#include "facts/states.h"
#include "fenv-outline/command.h"

/* Flags that were saved come back, whatever has cleared them since. */
static const unsigned SAVED_FLAGS = ~(unsigned)ALL_FLAGS;

/* Flushing to zero is no risk: it is turned on for speed, by code that accepts either result. */
enum { RISKY = CHANGED | TRAPPING };

typedef struct {
  FoSummary *function;
  const FoCause *cause;
} Visit;

struct FoExposures {
  FoInterpreter *interpreter;
  FoSummaries *summaries;
  FoArena *arena;
  /* By the place of a function's name, which a template shares with its instances. */
  GHashTable *functions; /* To FoExposure. */
  GHashTable *resolved;  /* Those with a definition in which every call is resolved. */
  GHashTable *items;
  GHashTable *reached[FO_RISK_COUNT]; /* FoSummary, and the lists in `indirect`. */
  /* FoSummary in lists: virtual functions by name, and under "" what a pointer may lead to. */
  GHashTable *indirect;
  bool registers_callbacks; /* With a function in another file. */
  GArray *visits;
};

static const char *place_of(const FoDecl *function) {
  unsigned offset;
  const FoSource *source = fo_decl_locate(function, &offset);
  return source && !fo_decl_is(function, FO_IS_SYSTEM) ? source->text + offset : NULL;
}

static FoExposure *exposure_at(FoExposures *all, const char *place) {
  FoExposure *exposure = g_hash_table_lookup(all->functions, place);
  if (!exposure) {
    exposure = FO_NEW(all->arena, FoExposure);
    exposure->points = fo_arena_array(all->arena, sizeof(FoPoint));
    g_hash_table_insert(all->functions, (char *)place, exposure);
  }
  return exposure;
}

FoSource *fo_exposure_locate(const FoNode *node, FoSpan *span) {
  if (node->kind != FO_VAR_DECL && !fo_kind_is_function(node->kind))
    return fo_node_locate(node, span);
  FoSource *source = fo_decl_locate(node->decl, &span->begin);
  span->end = span->begin;
  return source;
}

static void add_point(FoExposures *all, FoPoint point) {
  const char *place = place_of(point.node->tree->root->decl);
  const FoSource *source = place ? fo_exposure_locate(point.node, &point.span) : NULL;
  if (!source)
    return;
  g_array_append_val(exposure_at(all, place)->points, point);
  g_hash_table_add(all->items, fo_source_item_at(source, point.span.begin));
}

static const FoCause *new_cause(FoExposures *all, FoRisk risk, const FoNode *node,
                                const FoCause *next) {
  FoCause *cause = FO_NEW(all->arena, FoCause);
  *cause = (FoCause){risk, node, next, next ? next->last : cause};
  return cause;
}

/* A template stands in for its instances only if the unit has none, or may have one that no node
 * names: that of a generic lambda which becomes a pointer. */
static bool can_run(const FoExposures *all, const FoSummary *function) {
  return function->has_body && !function->role &&
         (!function->has_dependent_calls ||
          !g_hash_table_contains(all->resolved, place_of(function->definition)) ||
          (fo_summaries_misses_lambdas(all->summaries) &&
           g_str_equal(function->name, "operator()")));
}

static void reach(FoExposures *all, FoSummary *function, const FoNode *from, const FoCause *cause) {
  if (function && can_run(all, function) && g_hash_table_add(all->reached[cause->risk], function))
    g_array_append_val(all->visits, ((Visit){function, new_cause(all, cause->risk, from, cause)}));
}

/* An attribute may stand on the prototype alone. */
static bool has_attribute(const FoSummary *function, const char *name) {
  return fo_decl_attribute(function->definition, name) || fo_decl_attribute(function->decl, name);
}

/* Such a function is reached through its callers. A header's unused ones are not reached at all. */
static bool is_only_called_by_name(const FoSummary *function) {
  const FoDecl *decl = function->definition;
  return fo_decl_kind(decl) == FO_FUNCTION_DECL && !function->has_address_taken &&
         fo_decl_is(decl, FO_HAS_INTERNAL_LINKAGE) && !has_attribute(function, "constructor") &&
         !has_attribute(function, "destructor") && !has_attribute(function, "used");
}

static void reach_each(FoExposures *all, const GPtrArray *functions, const FoNode *from,
                       const FoCause *cause) {
  if (functions && g_hash_table_add(all->reached[cause->risk], (GPtrArray *)functions))
    FO_FOR_EACH (FoSummary, function, functions)
      if (!function->is_system && !is_only_called_by_name(function))
        reach(all, function, from, cause);
}

static bool is_standard(const FoType *type, const char *names) {
  const FoDecl *record = fo_type_declaration(type->bare);
  return fo_decl_is(record, FO_IS_SYSTEM) && fo_is_one_of(fo_decl_name(record), names);
}

static bool may_hold_function(const FoType *type) {
  while (type->kind == FO_TYPE_POINTER || fo_type_is_array(type))
    type = fo_type_inner(type);
  if (is_standard(type, "basic_string basic_string_view vector array span valarray complex"))
    return may_hold_function(fo_type_argument(type->bare, 0) ?: fo_type_inner(type));
  return !fo_type_is_integer(type) && !fo_type_is_floating(type);
}

static bool may_call_back(const FoNode *call) {
  for (int i = 0; i < fo_call_argument_count(call); i++)
    if (may_hold_function(fo_call_argument(call, i)->type))
      return true;
  return fo_call_object(call) != NULL;
}

static bool is_in_other_file(const FoSummary *function) {
  return !(function->has_body || function->is_system || function->role || function->traits ||
           fo_decl_is(function->decl, FO_IS_DEFAULTED));
}

static bool takes_callback(const FoSummary *function) {
  FO_FOR_EACH (FoDecl, parameter, fo_decl_parameters(function->decl)) {
    const FoType *type = fo_type_referent(fo_decl_type(parameter));
    if (fo_type_is_function(type) || fo_type_is_function(fo_type_inner(type)) ||
        is_standard(type, "function"))
      return true;
  }
  return false;
}

/* After `Rounding<T>::begin()`, whether the candidate's class is one whose own `begin` is harmless.
 */
static bool has_harmless_access(FoExposures *all, const FoDecl *candidate, const FoNode *access) {
  const FoDecl *owner = fo_decl_parent(candidate);
  if (fo_call_is_dependent(access) && fo_decl_is(candidate, FO_IS_STATIC_METHOD))
    FO_FOR_EACH (FoDecl, other, fo_summaries_candidates(all->summaries, access))
      if (fo_decl_parent(other) == owner)
        return !(fo_summaries_get(all->summaries, other)->effects & FO_TOUCHES);
  return false;
}

static void reach_candidates(FoExposures *all, const FoNode *call, const FoCause *cause) {
  const GPtrArray *candidates = fo_summaries_candidates(all->summaries, call);
  bool is_complete = candidates->len > 0;
  if (g_hash_table_contains(all->reached[cause->risk], candidates))
    return;
  FO_FOR_EACH (FoDecl, candidate, candidates)
    if (has_harmless_access(all, candidate, cause->last->node))
      is_complete = false;
    else
      reach(all, fo_summaries_get(all->summaries, candidate), call, cause);
  if (is_complete)
    g_hash_table_add(all->reached[cause->risk], (void *)candidates);
}

static void expose_call(FoExposures *all, const FoNode *call, const FoCause *cause) {
  FoSummary *callee = fo_summaries_of_call(all->summaries, call);
  reach(all, callee, call, cause);
  FoDecl *aliased = callee && !callee->has_body ? fo_implicit_alias_target(callee->decl) : NULL;
  if (aliased)
    reach(all, fo_summaries_get(all->summaries, aliased), call, cause);
  if (callee && fo_decl_is(callee->decl, FO_IS_VIRTUAL)) {
    reach_each(all, g_hash_table_lookup(all->indirect, callee->name), call, cause);
  } else if (!callee && (fo_call_is_dependent(call) || fo_dependent_operator(call).sign)) {
    reach_candidates(all, call, cause);
  } else if (!callee || is_in_other_file(callee)) {
    /* Traps are mostly enabled for a whole program, which then calls back by any means. */
    if (cause->risk == FO_ENABLED_TRAP)
      reach_each(all, fo_summaries_all(all->summaries), call, cause);
    else if (!callee || all->registers_callbacks || may_call_back(call))
      reach_each(all, g_hash_table_lookup(all->indirect, ""), call, cause);
  }
}

/* Comparisons, conversions to integers and functions such as fmin give the same in every mode. */
static bool ignores_mode(const FoNode *node, const FoSummary *callee) {
  FoOperation operation = fo_operation_of(node);
  if (callee)
    return (callee->traits & FO_IGNORES_MODE) && callee->role != FO_INTEGER_MATH;
  return operation == FO_COMPARISON ||
         (operation == FO_CONVERSION && fo_type_is_integer(node->type));
}

static bool is_flt_rounds(const FoNode *node) {
  FoSpan span;
  const FoSource *source = node->kind == FO_INTEGER_LITERAL || node->kind == FO_CALL_EXPR
                               ? fo_node_locate(node, &span)
                               : NULL;
  return source && span.begin + strlen("FLT_ROUNDS") <= source->size &&
         memcmp(source->text + span.begin, "FLT_ROUNDS", strlen("FLT_ROUNDS")) == 0;
}

bool fo_exposure_needs_help(FoSummaries *summaries, const FoNode *node, FoRisk risk) {
  if (risk != FO_ENABLED_TRAP)
    return risk == FO_CHANGED_MODE && is_flt_rounds(node);
  const FoSummary *callee =
      node->kind == FO_CALL_EXPR ? fo_summaries_of_call(summaries, node) : NULL;
  return callee && fo_is_one_of(callee->family, "isinf isinf_sign isfinite isnormal fpclassify");
}

/* The call of its `operator*` shows, as unevaluated, in the variable's initializer. */
static void expose_iterator(FoExposures *all, const FoNode *loop, const FoCause *cause) {
  FO_FOR_CHILDREN (variable, (FoNode *)loop)
    if (variable->kind == FO_VAR_DECL)
      FO_FOR_SUBTREE (call, variable)
        if (call->kind == FO_CALL_EXPR)
          reach(all, fo_summaries_of_call(all->summaries, call), loop, cause);
}

static void expose(FoExposures *all, const FoNode *node, const FoCause *cause) {
  const FoSummary *callee = NULL;
  if (node->is_unevaluated)
    return;
  if (node->kind == FO_RANGE_FOR_STMT)
    expose_iterator(all, node, cause);
  /* These run constructors and destructors that have no node. */
  if (fo_call_constructs(node) || node->kind == FO_INIT_LIST_EXPR)
    FO_FOR_EACH (FoSummary, other, fo_summaries_callees(all->summaries, node, node + 1))
      reach(all, fo_summaries_get(all->summaries, other->decl), node, cause);
  if (node->kind == FO_CALL_EXPR) {
    callee = fo_summaries_of_call(all->summaries, node);
    expose_call(all, node, cause);
  } else if (node->kind == FO_NAME_EXPR && fo_decl_is(node->decl, FO_IS_THREAD_LOCAL)) {
    /* Its initializer runs at the first use. */
    reach(all, fo_summaries_get(all->summaries, node->decl), node, cause);
  } else if (node->kind == FO_NAME_EXPR) {
    reach(all, fo_summaries_named(all->summaries, node), node, cause);
  } else if (node->kind == FO_VAR_DECL) {
    reach(all, fo_summaries_of_cleanup(all->summaries, node->decl), node, cause);
  } else if (node->kind == FO_CONSTRUCTOR_DECL) {
    FO_FOR_EACH (FoSummary, part, fo_guards_implicit_parts(all->summaries, node))
      reach(all, part, node, cause);
  }
  bool is_users = callee ? callee->has_body && !callee->is_system : node->kind == FO_CALL_EXPR;
  bool is_noticed = fo_summaries_computes(all->summaries, node) ||
                    fo_exposure_needs_help(all->summaries, node, cause->risk);
  if (is_noticed && !(cause->risk == FO_CHANGED_MODE && ignores_mode(node, callee)))
    add_point(all,
              (FoPoint){{0}, is_users ? FO_POINT_CALL : FO_POINT_OPERATION, node, cause, false});
}

static void expose_whole(FoExposures *all, Visit visit) {
  const char *place = place_of(visit.function->definition);
  if (place && !exposure_at(all, place)->entry[visit.cause->risk])
    exposure_at(all, place)->entry[visit.cause->risk] = visit.cause;
  FO_FOR_SUBTREE (node, fo_interpreter_tree(all->interpreter, visit.function))
    expose(all, node, visit.cause);
}

/* Works back from each test of the flags to where they are cleared. Returns those that are tested
 * before the function has cleared them. */
static unsigned find_live_flags(const FoCfg *cfg, Effect *effects) {
  g_autofree unsigned *at_start = g_new0(unsigned, cfg->blocks->len);
  g_autofree unsigned *at_end = g_new0(unsigned, cfg->blocks->len);
  g_autofree GSList **predecessors = g_new0(GSList *, cfg->blocks->len);
  g_autoptr(GPtrArray) queue = g_ptr_array_new();
  FO_FOR_EACH (FoBlock, block, cfg->blocks) {
    g_ptr_array_add(queue, block);
    for (const FoEdge *edge = block->edges; edge; edge = edge->next)
      predecessors[edge->to->index] = g_slist_prepend(predecessors[edge->to->index], block);
  }
  FO_FOR_EACH (FoBlock, block, queue) {
    unsigned live = at_end[block->index];
    for (Effect *effect = effects + block->end_step; effect-- > effects + block->first_step;) {
      effect->live = live;
      live = (live & ~(effect->cleared & ALL_FLAGS)) | effect->tested |
             (live && effect->restores ? SAVED_FLAGS : 0);
    }
    at_start[block->index] = live;
    for (const GSList *link = predecessors[block->index]; link; link = link->next) {
      FoBlock *before = link->data;
      if (live & ~at_end[before->index])
        g_ptr_array_add(queue, before);
      at_end[before->index] |= live;
    }
  }
  for (unsigned i = 0; i < cfg->blocks->len; i++)
    g_slist_free(predecessors[i]);
  return at_start[0] & ALL_FLAGS;
}

/* A call that puts back the mode that it found is no access: nothing can tell that it was made. */
static bool is_access(const Effect *effect) {
  Modes modes = effect->before | effect->after;
  if (effect->tested || (effect->after & ~effect->before & RISKY))
    return true;
  if (effect->role)
    return fo_role_uses_environment(effect->role) && ((modes & RISKY) || !(modes & CONTROLLED));
  return effect->touches && ((modes & RISKY) || (effect->cleared & effect->live));
}

/* Exposes the steps that run under the risk, and blames the nearest access. Returns the last. */
static const FoCause *sweep(FoExposures *all, const FoCfg *cfg, const Effect *effects,
                            FoRisk risk) {
  Modes mode = risk == FO_CHANGED_MODE ? CHANGED : TRAPPING;
  bool is_backward = risk == FO_TESTED_FLAGS;
  const FoCause *cause = NULL;
  /* In a loop, the access may come later in the text. */
  for (int pass = 0; pass < 2; pass++)
    for (unsigned n = 0; n < cfg->steps->len && !(pass == 0 && cause); n++) {
      unsigned i = is_backward ? cfg->steps->len - 1 - n : n;
      const FoStep *step = &g_array_index(cfg->steps, FoStep, i);
      const Effect *effect = effects + i;
      bool is_exposed = is_backward ? effect->before && effect->live : effect->before & mode;
      bool runs = step->kind == FO_STEP_DONE
                      ? step->node->kind != FO_VAR_DECL && !fo_node_is_write(step->node)
                      : step->kind != FO_STEP_FAILED && step->kind != FO_STEP_SKIPPED;
      if (pass == 1 && cause && is_exposed && runs)
        expose(all, step->node, cause);
      if (is_backward ? effect->tested : is_access(effect) && (effect->after & mode))
        cause = new_cause(all, risk, step->node, NULL);
    }
  return cause;
}

/* Whether code that the unit does not show may run before and after the function. A setter whose
 * address is taken may be called from anywhere. */
static bool is_called_from_unknown(const FoSummary *function) {
  const FoDecl *decl = function->definition;
  bool is_hook = decl->kind == FO_FUNCTION_DECL && function->has_address_taken &&
                 !(function->effects & FO_HAS_ARITHMETIC);
  return is_hook || decl->kind == FO_VAR_DECL || has_attribute(function, "constructor") ||
         (fo_decl_is(decl, FO_HAS_EXTERNAL_LINKAGE) && !fo_decl_is(decl, FO_IS_INLINE) &&
          !function->has_dependent_calls && function->callers->len == 0 &&
          !g_str_equal(function->name, "main"));
}

static void expose_exit_handlers(FoExposures *all, FoNode *function, const FoCause *cause) {
  FO_FOR_SUBTREE (call, function)
    if (call->kind == FO_CALL_EXPR && fo_is_one_of(fo_node_name(call), "atexit at_quick_exit"))
      FO_FOR_SUBTREE (node, call)
        expose(all, node, cause);
}

static void trace(FoExposures *all, FoSummary *function) {
  FoNode *root = fo_interpreter_tree(all->interpreter, function);
  FoCfg *cfg = fo_cfg_with_operations(all->summaries, root);
  State exit;
  g_autofree Effect *effects = fo_interpreter_trace(all->interpreter, root, cfg, &exit);
  bool outlasts[] = {exit.modes & CHANGED, exit.modes & TRAPPING, find_live_flags(cfg, effects)};
  for (unsigned i = 0; i < cfg->steps->len; i++)
    if (is_access(effects + i))
      add_point(all, (FoPoint){.node = g_array_index(cfg->steps, FoStep, i).node,
                               .sets_mode = effects[i].role == FO_SETS_MODE ||
                                            ((effects[i].before | effects[i].after) & CHANGED)});
  for (FoRisk risk = 0; risk < FO_RISK_COUNT; risk++) {
    const FoCause *cause = sweep(all, cfg, effects, risk);
    if (cause && outlasts[risk] && is_called_from_unknown(function))
      reach_each(all, fo_summaries_all(all->summaries), root, cause);
    else if (cause && outlasts[risk] && risk != FO_TESTED_FLAGS)
      expose_exit_handlers(all, root, cause);
  }
}

static void index_functions(FoExposures *all) {
  FO_FOR_EACH (FoSummary, function, fo_summaries_all(all->summaries)) {
    all->registers_callbacks |=
        is_in_other_file(function) && function->callers->len > 0 && takes_callback(function);
    if (!function->has_body || function->is_system)
      continue;
    if (!function->has_dependent_calls)
      g_hash_table_add(all->resolved, (char *)place_of(function->definition));
    bool is_virtual = fo_decl_is(function->decl, FO_IS_VIRTUAL) ||
                      (fo_decl_is(function->decl, FO_MAY_BE_VIRTUAL) &&
                       !g_str_equal(function->name, "operator()"));
    const char *key = is_virtual ? function->name : "";
    if (!g_hash_table_contains(all->indirect, key))
      g_hash_table_insert(all->indirect, (char *)key, fo_arena_list(all->arena));
    /* A std::function calls an object as a pointer calls a function. */
    if (is_virtual || function->has_address_taken || g_str_equal(function->name, "operator()"))
      g_ptr_array_add(g_hash_table_lookup(all->indirect, key), function);
  }
}

static FoExposures *analyse(FoInterpreter *interpreter) {
  if (interpreter->exposures)
    return interpreter->exposures;
  FoArena *arena = interpreter->unit->arena;
  FoExposures *all = interpreter->exposures = FO_NEW(arena, FoExposures);
  *all = (FoExposures){interpreter,
                       interpreter->summaries,
                       arena,
                       fo_arena_table(arena, NULL, NULL),
                       fo_arena_table(arena, NULL, NULL),
                       fo_arena_table(arena, NULL, NULL),
                       .indirect = fo_arena_table(arena, g_str_hash, g_str_equal),
                       .visits = fo_arena_array(arena, sizeof(Visit))};
  for (FoRisk risk = 0; risk < FO_RISK_COUNT; risk++)
    all->reached[risk] = fo_arena_table(arena, NULL, NULL);
  if (!fo_exposure_is_possible(interpreter->unit))
    return all;
  index_functions(all);
  FO_FOR_EACH (FoSummary, function, fo_summaries_all(all->summaries))
    if ((function->effects & FO_TOUCHES) && can_run(all, function))
      trace(all, function);
  for (unsigned i = 0; i < all->visits->len; i++)
    expose_whole(all, g_array_index(all->visits, Visit, i));
  return all;
}

bool fo_exposure_is_possible(const FoUnit *unit) {
  FO_FOR_EACH (FoSource, source, unit->sources)
    if (fo_text_may_use_environment(source->text, source->size))
      return true;
  return false;
}

bool fo_exposure_concerns(FoInterpreter *interpreter, const FoItem *item) {
  return g_hash_table_contains(analyse(interpreter)->items, item);
}

static int compare_points(const void *left, const void *right) {
  return fo_span_compare(((const FoPoint *)left)->span, ((const FoPoint *)right)->span);
}

const FoExposure *fo_exposure_of(FoInterpreter *interpreter, const FoNode *function) {
  FoExposure *exposure = exposure_at(analyse(interpreter), place_of(function->decl));
  g_array_sort(exposure->points, compare_points);
  return exposure;
}

/* Whether the node is the call that outlining has left in place of a region. */
static bool calls_region(FoSummaries *summaries, const FoNode *node) {
  const FoSummary *callee =
      node->kind == FO_CALL_EXPR ? fo_summaries_of_call(summaries, node) : NULL;
  return callee && callee->has_pragma && fo_decl_attribute(callee->definition, "noinline") &&
         (strstr(callee->name, "_fenv_") || fo_node_strip(node + 1)->kind == FO_LAMBDA_EXPR);
}

/* FoSpan, in order: the function's regions, and the lambdas in it that are strict. */
static GArray *covered_in(const FoFunction *function) {
  GArray *spans = fo_arena_array(function->code->tree->arena, sizeof(FoSpan));
  FO_FOR_SUBTREE (node, function->node)
    if (node->kind == FO_COMPOUND_STMT &&
        fo_state_is_strict(fo_regions_state(function->code, node))) {
      g_array_append_vals(spans, (FoSpan[]){fo_node_span(node)}, 1);
      node = fo_node_skip(node);
    }
  return spans;
}

GArray *fo_exposure_uncovered(FoInterpreter *interpreter, const FoFunction *function) {
  const GArray *points = fo_exposure_of(interpreter, function->node)->points;
  GArray *uncovered = fo_arena_array(function->code->tree->arena, sizeof(FoPoint));
  const GArray *spans = covered_in(function);
  for (unsigned i = 0; i < points->len && !function->is_strict; i++) {
    const FoPoint *point = &g_array_index(points, FoPoint, i);
    unsigned next = fo_lower_bound(spans->data, sizeof(FoSpan), spans->len, point->span.begin + 1);
    bool is_covered = next > 0 && point->span.begin < g_array_index(spans, FoSpan, next - 1).end;
    if (!is_covered && !calls_region(interpreter->summaries, point->node))
      g_array_append_val(uncovered, *point);
  }
  return uncovered;
}

/* A part of each name that can unmask an exception. */
static const char *const TRAP_STEMS[] = {"enableexcept", "NOMASK",     "EXCEPTION_MASK",
                                         "setcsr",       "mxcsr",      "__control_word",
                                         "__fpcr",       "_FPU_SETCW", "asm"};

static bool may_enable_traps(const FoUnit *unit) {
  FO_FOR_EACH (FoSource, source, unit->sources)
    for (size_t i = 0; !source->is_system && i < G_N_ELEMENTS(TRAP_STEMS); i++)
      if (memmem(source->text, source->size, TRAP_STEMS[i], strlen(TRAP_STEMS[i])))
        return true;
  return false;
}

const char *fo_exposure_to_traps(FoInterpreter *interpreter, const FoFunction *function) {
  if (!interpreter->has_sought_traps && may_enable_traps(interpreter->unit))
    analyse(interpreter);
  interpreter->has_sought_traps = true;
  /* A lambda runs when the code around it does, or when it is called. */
  for (const FoNode *node = function->node; node && interpreter->exposures;
       node = fo_node_function(node)) {
    const FoCause *cause =
        exposure_at(interpreter->exposures, place_of(node->decl))->entry[FO_ENABLED_TRAP];
    if (cause)
      return fo_node_name(cause->last->node->tree->root);
  }
  return NULL;
}

/* Explores the call graph on demand, and passes effects from callees to their callers. */
#include "facts/summaries.h"
#include "facts/barriers.h"
#include "facts/conversions.h"
#include "facts/guards.h"
#include "facts/implicit.h"
#include "facts/modes.h"
#include "facts/operations.h"
#include "facts/variables.h"
#include "fenv-outline/command.h"

struct FoSummaries {
  FoUnit *unit;
  const FoPragmas *pragmas;
  GHashTable *known;
  GQueue unexplored;
  GPtrArray *changed;
  GHashTable *by_name;   /* See fo_guards_candidates. */
  GHashTable *instances; /* FoItem to a GPtrArray of FoDecl. */
  bool knows_all;
  bool converts_generic_lambda;
  GPtrArray *all, *lambdas; /* FoSummary as they are found; and FoDecl, which need not have been. */
  GPtrArray *overriders;    /* FoDecl: those of local classes, which are not items. */
  bool has_all;
};

FoSummaries *fo_summaries_new(FoUnit *unit, const FoPragmas *pragmas) {
  FoSummaries *summaries = FO_NEW(unit->arena, FoSummaries);
  *summaries = (FoSummaries){unit,
                             pragmas,
                             fo_arena_table(unit->arena, NULL, NULL),
                             G_QUEUE_INIT,
                             fo_arena_list(unit->arena),
                             fo_arena_table(unit->arena, g_str_hash, g_str_equal),
                             fo_arena_table(unit->arena, NULL, NULL),
                             .all = fo_arena_list(unit->arena),
                             .lambdas = fo_arena_list(unit->arena),
                             .overriders = fo_arena_list(unit->arena)};
  return summaries;
}

/* Of a function with no body. One that is declared free of side effects may be moved. */
static FoEffects declared_effects(const FoSummary *callee) {
  if (fo_role_uses_environment(callee->role))
    return FO_TOUCHES | FO_LOOSE;
  if (fo_role_reads_environment(callee->role))
    return FO_TOUCHES;
  if (callee->name && strstr(callee->name, "addressof"))
    return FO_TAKES_ADDRESSES;
  bool is_pure =
      !callee->role && fo_type_is_floating(fo_decl_result(callee->decl)) &&
      (fo_decl_attribute(callee->decl, "const") || fo_decl_attribute(callee->decl, "pure"));
  return is_pure || fo_role_computes(callee->role) ? FO_COMPUTES : 0;
}

/* An installed library may have a `sqrt` of its own, in its namespace. */
static bool is_standard(const FoSummary *callee) {
  const char *scope = callee->is_system ? fo_decl_outermost_scope(callee->decl) : "";
  return !scope || g_str_equal(scope, "std") || scope[0] == '_';
}

/* The program may declare a function of the library for itself (C17 7.1.4). Clang then knows it by
 * its name and type, and gives it attributes. */
static FoLibraryTraits library_traits(const FoSummary *callee) {
  bool is_library =
      is_standard(callee) || (!callee->has_body && fo_decl_is(callee->decl, FO_HAS_ATTRIBUTES) &&
                              fo_decl_attributes(callee->decl)->len == 0);
  return is_library && callee->decl->kind == FO_FUNCTION_DECL ? fo_library_traits(callee->name) : 0;
}

static bool has_scalable_reals(const FoType *type) {
  return type->kind == FO_TYPE_SCALABLE && strstr(fo_type_spelling(type->canonical), "loat");
}

/* The intrinsics for scalable vectors are only declared. */
static bool is_scalable_math(const FoSummary *callee) {
  const FoType *type = fo_decl_type(callee->decl);
  if (!callee->is_system || callee->has_body || !fo_type_is_function(type))
    return false;
  bool has_reals = has_scalable_reals(fo_type_inner(type));
  const FoType *parameter;
  for (unsigned i = 0; (parameter = fo_type_parameter(type, i)); i++)
    has_reals |= has_scalable_reals(parameter);
  return has_reals;
}

/* In ordinary code `round` may become a sum that is right only to nearest. */
static FoEffects declared_mode_effects(const FoSummary *callee) {
  bool is_blind = (callee->traits & (FO_IGNORES_MODE | FO_PRINTS_ARGUMENTS)) ||
                  callee->role == FO_EXACT_MATH || fo_decl_is(callee->decl, FO_IS_DEFAULTED);
  return is_blind && callee->role != FO_INTEGER_MATH ? 0 : FO_NOTICES_MODE;
}

static GPtrArray *instances_in(FoSummaries *summaries, const FoItem *item) {
  if (!g_hash_table_contains(summaries->instances, item))
    g_hash_table_insert(summaries->instances, (FoItem *)item,
                        fo_arena_list(summaries->unit->arena));
  return g_hash_table_lookup(summaries->instances, item);
}

static void add_instance(FoSummaries *summaries, FoDecl *instance) {
  unsigned offset;
  const FoSource *source = fo_decl_locate(instance, &offset);
  const FoItem *item = source ? fo_source_item_at(source, offset) : NULL;
  if (item && item->decl != instance)
    g_ptr_array_add(instances_in(summaries, item), instance);
}

static FoSummary *discover(FoSummaries *summaries, FoDecl *function) {
  FoDecl *first = fo_decl_first(function);
  FoSummary *callee = g_hash_table_lookup(summaries->known, first);
  if (callee)
    return callee;
  FoArena *arena = summaries->unit->arena;
  FoDecl *definition = fo_decl_definition(function);
  callee = FO_NEW(arena, FoSummary);
  *callee = (FoSummary){.decl = first,
                        .definition = definition,
                        .name = fo_decl_name(function),
                        .has_body = definition != NULL,
                        .is_system = fo_decl_is(definition ? definition : function, FO_IS_SYSTEM),
                        .callers = fo_arena_list(arena),
                        .callees = fo_arena_list(arena)};
  if (function->kind == FO_FUNCTION_DECL && (is_standard(callee) || !callee->has_body))
    callee->role = is_scalable_math(callee) ? FO_TARGET_MATH : fo_library_role(callee->name);
  callee->traits = library_traits(callee);
  callee->family = callee->role ? fo_library_family(arena, callee->name) : "";
  g_hash_table_insert(summaries->known, first, callee);
  g_ptr_array_add(summaries->all, callee);
  if (fo_decl_is(definition, FO_IS_INSTANCE))
    add_instance(summaries, definition);
  if (callee->role || !callee->has_body)
    callee->effects = declared_effects(callee) | declared_mode_effects(callee);
  else
    g_queue_push_tail(&summaries->unexplored, callee);
  return callee;
}

static void add_effects(FoSummaries *summaries, FoSummary *callee, FoEffects effects) {
  if (effects & FO_COMPUTES)
    effects |= FO_HAS_ARITHMETIC;
  if (callee->has_pragma)
    effects &= ~FO_LOOSE;
  if (callee->is_strict)
    effects &= ~(FO_COMPUTES | FO_CONVERTS | FO_SCALES);
  if (effects & ~callee->effects) {
    callee->effects |= effects;
    g_ptr_array_add(summaries->changed, callee);
  }
}

/* The user's function is made strict in its own right, so its signs are not the library's. */
static void inherit_effects(FoSummaries *summaries, FoSummary *caller, const FoSummary *callee) {
  FoEffects own = caller->is_system && !callee->is_system ? FO_NEGATES | FO_SCALES : 0;
  add_effects(summaries, caller, callee->effects & ~own);
}

static void add_callee(FoSummaries *summaries, FoSummary *caller, FoSummary *callee) {
  GPtrArray *callers = callee->callers;
  bool is_new = callers->len == 0 || callers->pdata[callers->len - 1] != caller;
  if (is_new && caller->decl)
    g_ptr_array_add(callers, caller);
  if (is_new)
    g_ptr_array_add(caller->callees, callee);
  inherit_effects(summaries, caller, callee);
}

/* A table of functions is explored like a function whose body is its initializer. */
static void add_call(FoSummaries *summaries, FoSummary *caller, FoDecl *function) {
  if (!fo_kind_is_function(fo_decl_kind(function)) && !fo_implicit_is_table(function))
    return;
  FoSummary *callee = discover(summaries, function);
  add_callee(summaries, caller, callee);
  FoDecl *target =
      callee->has_body || callee->is_system ? NULL : fo_implicit_alias_target(function);
  if (target)
    add_callee(summaries, caller, discover(summaries, target));
}

static void add_calls(FoSummaries *summaries, FoSummary *caller, const GPtrArray *functions) {
  FO_FOR_EACH (FoDecl, function, functions)
    add_call(summaries, caller, function);
}

static void add_dependent_call(FoSummaries *summaries, FoSummary *caller, const FoNode *call) {
  const GPtrArray *candidates = fo_summaries_candidates(summaries, call);
  FoSummary library = {.role = fo_guards_role(call)};
  caller->has_dependent_calls = true;
  if (library.role)
    add_effects(summaries, caller, declared_effects(&library));
  unsigned certain = caller->callees->len;
  if (!caller->is_system)
    add_calls(summaries, caller, candidates);
  g_ptr_array_set_size(caller->callees, (int)certain);
}

static void add_overriders(FoSummaries *summaries, FoSummary *caller, const FoNode *call) {
  FO_FOR_EACH (FoDecl, function, fo_summaries_candidates(summaries, call))
    if (fo_decl_is(function, FO_MAY_BE_VIRTUAL))
      add_call(summaries, caller, function);
  FO_FOR_EACH (FoDecl, function, summaries->overriders)
    if (g_str_equal(fo_decl_name(function), fo_node_name(call)))
      add_call(summaries, caller, function);
}

/* Of the library's functions, a pointer to one matters only if it can change the environment. */
static bool matters_by_name(const FoSummary *function) {
  return !function->role || (function->effects & FO_LOOSE);
}

/* A field is explored like a function whose body is its initializer. */
static void add_implicit(FoSummaries *summaries, FoSummary *caller, const FoNode *node) {
  g_autoptr(GPtrArray) found = g_ptr_array_new();
  fo_implicit_callees(node, found);
  FO_FOR_EACH (FoDecl, decl, found)
    add_callee(summaries, caller, discover(summaries, decl));
}

static void add_node(FoSummaries *summaries, FoSummary *caller, const FoNode *node) {
  if (!node->parent && node->kind != FO_CONSTRUCTOR_DECL)
    return;
  if (summaries->unit->is_cxx)
    add_implicit(summaries, caller, node);
  switch (node->kind) {
  case FO_CALL_EXPR:
    add_call(summaries, caller, node->decl);
    summaries->converts_generic_lambda |=
        !caller->is_system && fo_decl_kind(node->decl) == FO_CONVERSION_DECL &&
        fo_decl_is(node->decl, FO_IS_INSTANCE) && node->type->kind == FO_TYPE_POINTER &&
        fo_type_is_function(fo_type_inner(node->type));
    if (fo_decl_is(node->decl, FO_IS_VIRTUAL))
      add_overriders(summaries, caller, node);
    if (node->type->kind == FO_TYPE_UNKNOWN)
      add_dependent_call(summaries, caller, node);
    break;
  case FO_NAME_EXPR:
    if (fo_decl_kind(node->decl) != FO_FUNCTION_DECL ||
        matters_by_name(discover(summaries, node->decl)))
      add_call(summaries, caller, node->decl);
    if (fo_kind_is_function(fo_decl_kind(node->decl)) && fo_node_user(node)->decl != node->decl)
      discover(summaries, node->decl)->has_address_taken = true;
    break;

  case FO_LAMBDA_EXPR:
    if (node->decl && !caller->is_system)
      g_ptr_array_add(summaries->lambdas, node->decl);
    break;
  case FO_METHOD_DECL:
    if (caller->decl && !caller->is_system && fo_decl_is(node->decl, FO_IS_VIRTUAL)) {
      g_ptr_array_add(summaries->overriders, node->decl);
      discover(summaries, node->decl);
    }
    break;
  case FO_VAR_DECL:
    add_call(summaries, caller, fo_decl_cleanup(node->decl));
    break;
  case FO_FOR_STMT:
  case FO_WHILE_STMT:
  case FO_RANGE_FOR_STMT:
    add_effects(summaries, caller, FO_LOOPS);
    break;
  case FO_UNARY_OPERATOR:
    if (node->op == FO_OP_ADDRESS)
      add_effects(summaries, caller, FO_TAKES_ADDRESSES);
    break;
  case FO_THIS_EXPR:
    if (node->parent->kind != FO_MEMBER_EXPR && node->parent->kind != FO_UNARY_OPERATOR)
      add_effects(summaries, caller, FO_TAKES_ADDRESSES);
    break;
  default:
    break;
  }
}

static void read_pragmas(FoSummaries *summaries, FoSummary *callee, const FoTree *tree) {
  const FoNode *body = fo_node_body(tree->root);
  FoSpan span;
  FoSource *source = body ? fo_node_locate(body + (body->kind == FO_TRY_STMT), &span) : NULL;
  if (!source)
    return;
  callee->source = source;
  callee->body = span;
  /* Nothing fences a system's function for a pragma that is not its own. */
  FoState state = callee->is_system && source->config->gcc
                      ? (FoState){0}
                      : fo_pragmas_file_state(summaries->pragmas, source, span.begin);
  if (source->tokens)
    state = fo_pragmas_block_state(source, fo_source_token_at(source, span.begin), state, NULL);

  callee->is_strict = fo_state_is_strict(state);
  callee->has_pragma = callee->is_strict || fo_pragmas_strict_within(source, span);
}

/* As `real narrow(double x) { return x; }` does once `real` is float. */
static bool converts_in_other_build(const FoNode *value) {
  return value->tree->config->in_place && fo_type_is_floating(value->type) &&
         fo_kind_is_expression(value->kind) && !value->is_constant && !value->is_unevaluated &&
         !fo_decl_is(value->tree->root->decl, FO_IS_SYSTEM) && fo_conversions_has_no_node(value) &&
         fo_conversions_destination(value).name;
}

static FoEffects operation_effects(const FoTree *tree) {
  if (tree->is_too_deep || fo_implicit_hides_arithmetic(tree->root->decl))
    return FO_COMPUTES | FO_CONVERTS;
  /* No node names the instances of these, so their templates are judged. */
  const FoDecl *decl = tree->root->decl;
  bool stands_for_instances =
      (decl->kind == FO_CONSTRUCTOR_DECL || fo_implicit_is_constructor_template(decl) ||
       decl->kind == FO_DESTRUCTOR_DECL || decl->kind == FO_FIELD_DECL ||
       fo_decl_is(decl, FO_MAY_BE_VIRTUAL) ||
       fo_is_one_of(fo_decl_name(decl), "begin end operator++")) &&
      !fo_decl_is_in_std(decl);
  FoEffects effects = 0;
  FO_FOR_SUBTREE (node, tree->root) {
    FoOperation operation = fo_operation_of(node);
    double value;
    if (stands_for_instances && fo_dependent_operator(node).sign && fo_dependent_may_compute(node))
      effects |= FO_COMPUTES;
    if (fo_implicit_converts(node) || converts_in_other_build(node))
      effects |= FO_COMPUTES | FO_CONVERTS;
    if (fo_operation_is_real(operation))
      effects |= FO_COMPUTES | (node->op & (FO_OP_MUL | FO_OP_DIV) ? FO_SCALES : 0);
    if (fo_node_is_unary(node, FO_OP_MINUS) && fo_type_is_floating(node->type) &&
        !fo_operation_literal(node, &value))
      effects |= FO_NEGATES;
    if ((operation == FO_CONVERSION || operation == FO_EXACT_CONVERSION) &&
        fo_type_is_integer(fo_node_last_child(node)->type) && !fo_operation_literal(node, &value))
      effects |= FO_CONVERTS;
  }
  return effects;
}

/* The system's headers have functions that only GCC can parse, mostly for vectors. */
static bool may_touch_unread(const FoSummary *callee, const FoTree *tree) {
  FoSpan span;
  const FoSource *source = callee->is_system ? fo_node_locate(tree->root, &span) : NULL;
  return !source || span.end <= span.begin || span.end > source->size ||
         fo_text_may_use_environment(source->text + span.begin, span.end - span.begin);
}

static void explore(FoSummaries *summaries, FoSummary *callee) {
  g_autoptr(FoTree) tree = fo_tree_new(callee->definition, NULL);
  read_pragmas(summaries, callee, tree);
  FO_FOR_SUBTREE (node, tree->root)
    add_node(summaries, callee, node);

  add_effects(summaries, callee, operation_effects(tree) & ~(callee->is_strict ? FO_NEGATES : 0));
  const char *assembly = fo_tree_asm_text(tree);
  callee->asm_sets_mode = fo_target_asm_writes_control(assembly);
  if (callee->asm_sets_mode)
    callee->asm_traps = fo_target_asm_trap_bits(assembly);
  callee->is_barrier = fo_barriers_is_function(tree);
  if (fo_modes_noticed_in(tree))
    add_effects(summaries, callee, FO_NOTICES_MODE);
  if (callee->asm_sets_mode || (tree->is_too_deep && may_touch_unread(callee, tree)))
    add_effects(summaries, callee, FO_TOUCHES | FO_LOOSE);
}

FoSummary *fo_summaries_get(FoSummaries *summaries, FoDecl *function) {
  FoSummary *callee = discover(summaries, function);
  while (summaries->unexplored.length > 0)
    explore(summaries, g_queue_pop_head(&summaries->unexplored));
  FO_FOR_EACH (FoSummary, changed, summaries->changed)
    FO_FOR_EACH (FoSummary, caller, changed->callers)
      inherit_effects(summaries, caller, changed);
  g_ptr_array_set_size(summaries->changed, 0);
  return callee;
}

GPtrArray *fo_summaries_callees(FoSummaries *summaries, const FoNode *from, const FoNode *to) {
  FoArena *arena = summaries->unit->arena;
  FoSummary *part = FO_NEW(arena, FoSummary);
  *part = (FoSummary){.callers = fo_arena_list(arena), .callees = fo_arena_list(arena)};
  for (; from < to; from++)
    add_node(summaries, part, from);
  return part->callees;
}

/* A host that has been freed shows only by the function or the fences that it was given. */
bool fo_summary_is_or_was_host(const FoSummary *function) {
  const FoSource *source = function->source;
  FoSpan body = function->body;
  if (function->has_pragma || !source || body.end <= body.begin || body.end > source->size)
    return function->has_pragma;
  g_autofree char *outlined = g_strconcat(function->name, "_fenv_", NULL);
  return memmem(source->text + body.begin, body.end - body.begin, outlined, strlen(outlined)) ||
         memmem(source->text + body.begin, body.end - body.begin, "FENV_FENCE",
                strlen("FENV_FENCE"));
}

bool fo_summaries_is_root(const FoDecl *decl) {
  if (fo_decl_is(decl, FO_IS_SYSTEM))
    return false;
  if (decl->kind == FO_VAR_DECL)
    return fo_decl_is(decl, FO_IS_DEFINITION);
  return fo_kind_is_function(decl->kind) && decl->kind != FO_FUNCTION_TEMPLATE_DECL &&
         fo_decl_is(decl, FO_IS_DEFINITION) &&
         (fo_decl_is(decl, FO_IS_VIRTUAL) ||
          (!fo_decl_is(decl, FO_IS_INLINE) && fo_decl_is(decl, FO_HAS_EXTERNAL_LINKAGE)));
}

void fo_summaries_explore(FoSummaries *summaries) {
  if (summaries->knows_all)
    return;
  summaries->knows_all = true;
  FO_FOR_EACH (FoSource, source, summaries->unit->sources)
    FO_FOR_EACH (FoItem, item, source->items)
      if (!source->is_system && fo_summaries_is_root(item->decl))
        fo_summaries_get(summaries, item->decl);
}

bool fo_summaries_misses_lambdas(const FoSummaries *summaries) {
  return summaries->converts_generic_lambda;
}

const GPtrArray *fo_summaries_instances(FoSummaries *summaries, const FoItem *item) {
  fo_summaries_explore(summaries);
  return instances_in(summaries, item);
}

const GPtrArray *fo_summaries_all(FoSummaries *summaries) {
  if (summaries->has_all)
    return summaries->all;
  summaries->has_all = true;
  fo_summaries_explore(summaries);
  FO_FOR_EACH (FoSource, source, summaries->unit->sources)
    FO_FOR_EACH (FoItem, item, source->items)
      if (item->decl->kind != FO_FIELD_DECL && fo_decl_is(item->decl, FO_IS_DEFINITION))
        fo_summaries_get(summaries, item->decl);
  FO_FOR_EACH (FoDecl, lambda, summaries->lambdas)
    fo_summaries_get(summaries, lambda)->has_address_taken = true;
  return summaries->all;
}

FoSummary *fo_summaries_of_call(FoSummaries *summaries, const FoNode *call) {
  FoDecl *function = call->decl;
  if (!fo_kind_is_function(fo_decl_kind(function)) && call->size > 1) {
    const FoNode *named = fo_node_strip(call + 1);
    if (fo_node_is_unary(named, FO_OP_DEREF))
      named = fo_node_strip(named + 1);
    if (fo_variable_is_fixed_pointer(named->target))
      named = fo_node_strip(fo_node_initializer(named->target));
    if (fo_node_is_unary(named, FO_OP_ADDRESS))
      named++;
    if (named->kind == FO_NAME_EXPR)
      function = named->decl;
  }
  return fo_kind_is_function(fo_decl_kind(function)) ? fo_summaries_get(summaries, function) : NULL;
}

FoSummary *fo_summaries_named(FoSummaries *summaries, const FoNode *name) {
  FoDecl *named = name->decl;
  FoSummary *callee = fo_kind_is_function(fo_decl_kind(named)) || fo_implicit_is_table(named)
                          ? fo_summaries_get(summaries, named)
                          : NULL;
  return callee && matters_by_name(callee) ? callee : NULL;
}

FoSummary *fo_summaries_of_cleanup(FoSummaries *summaries, FoDecl *variable) {
  FoDecl *function = fo_decl_cleanup(variable);
  if (!function && summaries->unit->is_cxx)
    return fo_guards_destructor(summaries, variable);
  return !function ? NULL : fo_summaries_get(summaries, function);
}

FoLibraryRole fo_summaries_role(FoSummaries *summaries, const FoNode *call) {
  const FoSummary *callee = fo_summaries_of_call(summaries, call);
  if (callee)
    return callee->role;
  if (fo_call_is_dependent(call) && fo_guards_role(call))
    return fo_guards_role(call);
  FoSource *source = call->tree->source;
  FoNode *argument = fo_call_argument(call, 0);
  bool takes_mode = source && argument && !fo_call_argument(call, 1) &&
                    fo_token_is_one_of(&source->tokens[fo_node_first_token(argument)],
                                       "FE_TONEAREST FE_UPWARD FE_DOWNWARD FE_TOWARDZERO");
  return takes_mode ? FO_SETS_MODE : FO_UNKNOWN_FUNCTION;
}

const GPtrArray *fo_summaries_candidates(FoSummaries *summaries, const FoNode *call) {
  return fo_guards_candidates(summaries->by_name, call);
}

GPtrArray *fo_summaries_of_dependent(FoSummaries *summaries, const FoNode *call) {
  GPtrArray *found = fo_arena_list(call->tree->arena);
  FO_FOR_EACH (FoDecl, candidate, fo_summaries_candidates(summaries, call)) {
    FoSummary *callee = fo_summaries_get(summaries, candidate);
    if (callee->effects & FO_TOUCHES)
      g_ptr_array_add(found, callee);
  }
  return found;
}

bool fo_summaries_is_unique(const FoSummaries *summaries, const FoSummary *callee) {
  const GPtrArray *declarations = g_hash_table_lookup(summaries->unit->prototypes, callee->name);
  for (unsigned i = 0; declarations && i < declarations->len; i++)
    if (fo_decl_first(declarations->pdata[i]) != callee->decl)
      return false;
  return declarations != NULL;
}

bool fo_summaries_default_computes(const FoDecl *parameter) {
  g_autoptr(FoTree) tree = fo_tree_new(parameter, NULL);
  return operation_effects(tree) & FO_COMPUTES;
}

bool fo_summaries_has_strict_default(const FoSummaries *summaries, const FoNode *call) {
  for (int i = 0; summaries->unit->is_cxx && i < fo_call_argument_count(call); i++) {
    const FoDecl *parameter = fo_call_defaulted(call, i);
    unsigned offset;
    const FoSource *source = fo_decl_locate(parameter, &offset);
    if (!source || !fo_state_is_strict(fo_pragmas_file_state(summaries->pragmas, source, offset)))
      continue;
    if (fo_summaries_default_computes(parameter))
      return true;
  }
  return false;
}

bool fo_summaries_computes(FoSummaries *summaries, const FoNode *node) {
  if (summaries->unit->is_cxx && fo_dependent_may_compute(node))
    return true;
  if (node->kind != FO_CALL_EXPR || node->is_unevaluated || node->is_constant)
    return fo_operation_is_real(fo_operation_of(node));
  const FoSummary *callee = fo_summaries_of_call(summaries, node);
  return callee && (callee->effects & FO_COMPUTES);
}

/* Chooses how each captured variable is passed. Its address is always right, but then it escapes,
 * and the host's loops must load it again after each store. So a copy is passed wherever the
 * program cannot tell. */
#include "outline/boundary.h"

enum { MAX_COPIED_SIZE = 64 };

/* What holds for all the captures of a region. */
typedef struct {
  FoBoundary *boundary;
  bool uses_may_vanish; /* In another instantiation or configuration, or in a thread's copy. */
  bool uses_may_appear; /* A macro may use a name that it now does not. */
} Chooser;

static bool is_written(const FoCapture *capture) {
  return capture->uses & (FO_ASSIGNS | FO_UPDATES);
}

static bool is_awkward_to_copy(const FoType *type) {
  const FoType *bare = type->bare;
  if (fo_type_is_vector(bare)) /* Wide vectors change the ABI unless the target has them. */
    return fo_type_size(bare) > 16 && !fo_decl_is(fo_type_declaration(type), FO_IS_SYSTEM);
  return bare->kind == FO_TYPE_HALF ||
         (bare->kind == FO_TYPE_RECORD && fo_type_size(bare) > MAX_COPIED_SIZE);
}

/* A copy loses `restrict`, which the type of its address would show. */
static bool has_address_measured(const FoCapture *capture) {
  FO_FOR_EACH (FoNode, name, capture->names)
    if (fo_node_is_unary(fo_node_user(name), FO_OP_ADDRESS))
      return true;
  return false;
}

/* Why no parameter or result of a C function can stand for the variable, or NULL. */
static const char *obstacle_in_c(const FoCapture *capture) {
  const FoVariable *variable = capture->variable;
  const FoType *type = variable->type->canonical;
  bool is_parameter_array = fo_type_is_array(type) && !variable->is_array;
  if (variable->is_array)
    return "an array";
  if ((type->qualifiers & FO_RESTRICT) && (capture->uses & FO_MEASURES) &&
      has_address_measured(capture))
    return "its type is inspected";
  if (is_awkward_to_copy(variable->type))
    return "large";
  if (is_written(capture) && !is_parameter_array && !fo_type_is_assignable(type))
    return "it has a const member";
  return is_written(capture) && fo_type_is_variable(is_parameter_array ? fo_type_inner(type) : type)
             ? "its type has a variable length"
             : NULL;
}

/* Such a variable is used without being captured, and Clang warns if it is captured by name. */
static bool may_be_constant(const FoVariable *variable) {
  FoNode *value = variable->node->kind == FO_VAR_DECL ? fo_node_initializer(variable->node) : NULL;
  if (!value || !fo_type_is_const(variable->type))
    return false;
  if (value->is_constant || fo_node_integer(value, &(long long){0}))
    return true;
  if (fo_type_is_floating(variable->type) || variable->type->kind == FO_TYPE_POINTER)
    return false;
  FO_FOR_SUBTREE (node, value)
    if (!node->is_unevaluated && node->target &&
        (node->target->kind == FO_PARAM_DECL || node->kind == FO_NAME_EXPR) &&
        node->target->kind != FO_VALUE_TEMPLATE_PARAM_DECL && !fo_type_is_const(node->type))
      return false;
  return true;
}

static bool has_varying_macro(const FoHost *host, FoSpan span) {
  FO_FOR_TOKENS (token, host->source, span)
    if (fo_macro_varies(host->source, token, NULL))
      return true;
  return false;
}

/* Why a lambda cannot work on a copy of the variable, or NULL. */
static const char *obstacle_in_cxx(const FoHost *host, const FoCapture *capture) {
  const FoVariable *variable = capture->variable;
  const FoType *type = variable->type->canonical;
  const FoNode *value = fo_node_initializer(variable->node);
  bool is_small_aggregate = type->kind == FO_TYPE_RECORD && fo_type_is_pod(type) &&
                            fo_type_is_trivial(type) && fo_type_size(type) <= MAX_COPIED_SIZE;
  bool is_initialised = variable->node->kind != FO_VAR_DECL || (value && value->size > 1);
  if (fo_type_is_reference(type))
    return "a reference";
  if (g_str_has_suffix(fo_type_spelling(variable->type), "..."))
    return "a pack";
  if (!fo_type_is_scalar(type) && !fo_type_is_dependent(type) &&
      (!is_small_aggregate || is_written(capture) || !is_initialised))
    return "an object";
  FoNode *whole = variable->node->kind == FO_VAR_DECL ? variable->node->parent : variable->node;
  unsigned first = fo_node_first_token(whole);
  if ((capture->uses & FO_MEASURES) || may_be_constant(variable) ||
      has_varying_macro(host, fo_source_span(host->source, first - (first > 0),
                                             fo_node_name_token(variable->node))))
    return "its declaration matters";
  return host->constructs->len > 0 || fo_decl_is(variable->node->decl, FO_HAS_ATTRIBUTES)
             ? "threads or a cleanup may share it"
             : NULL;
}

bool fo_passing_is_in_try(const FoNode *node, const FoNode *declaration) {
  for (; !fo_node_holds(node, declaration); node = node->parent)
    if (node->kind == FO_TRY_STMT)
      return true;
  return false;
}

/* In C, directives.c judges the unseen uses inside the region. */
static bool has_unseen_access(const FoBoundary *boundary, const FoVariable *variable) {
  const FoUnseen *unseen = g_hash_table_lookup(boundary->host->unseen, variable->name);
  FoSpan inside = fo_region_inside(boundary->region);
  FoSource *source = boundary->host->source;
  /* In `double t INIT;`, another definition of the macro may give it a value. */
  if (variable->starts_unset &&
      fo_macro_varies(source, &source->tokens[fo_node_last_token(variable->node) + 1], "="))
    return true;
  if (!unseen || boundary->lambda)
    return unseen != NULL;
  return (unseen->span.begin < inside.begin || unseen->span.end > inside.end) &&
         ((unseen->uses & FO_ESCAPES) || variable->starts_unset);
}

/* How the program could tell a copy from the variable, or NULL. */
static const char *other_access(const FoBoundary *boundary, const FoCapture *capture) {
  const FoHost *host = boundary->host;
  const FoVariable *variable = capture->variable;
  const FoType *type = variable->type;
  bool is_object = !fo_type_is_array(type); /* Else the qualifiers are those of the elements. */
  bool is_fixed = is_object && fo_type_is_const(type) && !host->is_cxx;
  if (!variable->is_automatic)
    return "static";
  if (type->kind == FO_TYPE_ATOMIC || (is_object && fo_type_is_volatile(type)))
    return type->kind == FO_TYPE_ATOMIC ? "atomic" : "volatile";
  if ((capture->uses & FO_ESCAPES) ||
      ((variable->uses & (FO_ESCAPES | FO_IS_CAPTURED)) && !is_fixed))
    return host->is_cxx ? "its address may be taken" : "its address is taken";
  if (has_unseen_access(boundary, variable))
    return "code that is not seen may use it";
  if (fo_summaries_of_cleanup(host->summaries, variable->node->decl))
    return "it has a cleanup";
  if (capture->is_shared)
    return "threads may share it";
  if (is_written(capture) && host->calls_setjmp)
    return "longjmp may skip the return";
  return is_written(capture) && fo_passing_is_in_try(boundary->first, variable->node)
             ? "a handler may read it"
             : NULL;
}

static bool always_decays(const FoCapture *capture) {
  FO_FOR_EACH (FoNode, name, capture->names)
    if (!(fo_use_of(name) & FO_DECAYS) || name->is_constant)
      return false;
  return !capture->is_privatised && !(capture->uses & FO_MEASURES);
}

/* A pointer to it would lead each thread of a construct to the first one's object. */
static bool is_per_thread(const FoHost *host, const FoVariable *variable) {
  return host->constructs->len > 0 && fo_decl_is(variable->node->decl, FO_IS_THREAD_LOCAL);
}

static bool is_thread_private(const FoHost *host, const FoVariable *variable) {
  FO_FOR_EACH (FoConstruct, construct, host->constructs)
    if (!variable->is_automatic &&
        g_str_has_prefix(construct->pragma->words, "omp threadprivate") &&
        fo_is_one_of(variable->name, construct->pragma->words))
      return true;
  return false;
}

/* Compilers know the value of `const int n = 4`, and so do not warn of `unsigned u = n`. */
static bool can_repeat(const FoHost *host, const FoCapture *capture, FoNode *value) {
  const FoType *type = capture->variable->type;
  if (!value || capture->variable->node->kind != FO_VAR_DECL || type->qualifiers != FO_CONST ||
      (capture->uses & ~FO_MEASURES) != FO_READS || host->settings->len > 0 ||
      fo_decl_is(capture->variable->node->decl, FO_HAS_ATTRIBUTES) ||
      has_varying_macro(host, fo_node_span(value)) || fo_node_obstacle(value))
    return false;
  FO_FOR_TOKENS (token, host->source, fo_node_span(capture->variable->node->parent))
    if (token->in_directive)
      return false;
  FO_FOR_SUBTREE (node, value)
    if (fo_type_is_floating(node->type) || node->kind == FO_FUNCTION_NAME_EXPR ||
        fo_node_is_predefined(node) || node->has_side_effects || node->target ||
        (node->decl && fo_variables_declare(host->variables, fo_node_name(node))))
      return false;
  return type->kind == FO_TYPE_POINTER ? fo_node_strip(value)->kind == FO_STRING_LITERAL
                                       : fo_node_integer(value, &(long long){0});
}

static FoPassing choose_parameter(const Chooser *chooser, FoCapture *capture, FoEntry entry) {
  const FoVariable *variable = capture->variable;
  FoNode *initializer = fo_node_initializer(variable->node);
  bool is_constexpr = variable->is_automatic && initializer && initializer->is_constant;
  if (is_constexpr || (capture->is_constant && !variable->is_automatic) ||
      is_per_thread(chooser->boundary->host, variable))
    return FO_HOISTED;
  if (can_repeat(chooser->boundary->host, capture, initializer)) {
    capture->value = initializer;
    return FO_PRIVATE;
  }
  if (variable->is_array && always_decays(capture))
    return FO_AS_ARRAY;
  if (!(capture->uses & ~FO_MEASURES) && !variable->is_array &&
      !fo_type_is_variable(variable->type) && !is_awkward_to_copy(variable->type) &&
      !fo_type_is_volatile(variable->type) && !has_address_measured(capture))
    return FO_PRIVATE;
  if (capture->why)
    return FO_BY_ADDRESS;
  capture->why = "it may have no value yet";
  if (!is_written(capture))
    return entry.setting == FO_SET ? FO_BY_VALUE : FO_BY_ADDRESS;
  bool comes_back = chooser->boundary->returning == FO_RETURNS_CODE;
  bool needs_input = entry.is_needed || chooser->uses_may_vanish || capture->token_uses->len > 0;
  if (needs_input && entry.setting == FO_MAYBE_SET)
    return FO_BY_ADDRESS;
  if (needs_input && entry.setting == FO_SET)
    return comes_back ? FO_IN_OUT : FO_BY_VALUE;
  capture->needs_zero = needs_input || entry.may_return;
  return comes_back ? FO_OUT : FO_PRIVATE;
}

static bool can_rename(const Chooser *chooser, const FoCapture *capture) {
  const FoBoundary *boundary = chooser->boundary;
  FO_FOR_EACH (FoNode, name, capture->names)
    if (fo_token_obstacle(name->tree->source, fo_node_name_token(name)) ||
        fo_token_copies(name->tree, fo_node_name_token(name)) > 1)
      return false;
  return !chooser->uses_may_appear && !boundary->lambda->takes_tail &&
         boundary->returning != FO_RETURNS_IF_ANY &&
         !(fo_type_is_dependent(capture->variable->type) &&
           boundary->returning == FO_RETURNS_RESULT &&
           (boundary->lambda->is_deduced || boundary->lambda->moved->len > 0));
}

bool fo_passing_has_open_type(const FoHost *host, const FoVariable *variable) {
  const FoType *type = variable->type;
  return fo_type_is_dependent(type) ||
         (host->config->in_place && type->sugar == FO_BY_TYPEDEF && !variable->starts_unset &&
          !fo_decl_is(fo_type_declaration(type), FO_IS_SYSTEM));
}

/* A capture by name is const, so an instantiation might choose another overload for it. */
static bool meets_dependent_type(const FoBoundary *boundary, const FoCapture *capture) {
  FO_FOR_EACH (FoNode, name, capture->names) {
    const FoNode *user = name->parent;
    while (user->kind == FO_PAREN_EXPR)
      user = user->parent;
    if (fo_type_is_dependent(user->kind == FO_RETURN_STMT ? boundary->result : user->type))
      return true;
  }
  return false;
}

/* A capture by name must be used in every instantiation, or Clang warns. Any other copy needs a
 * name of its own, which is worth it only for the sake of a loop. */
static FoPassing choose_capture(const Chooser *chooser, FoCapture *capture, FoEntry entry) {
  const FoBoundary *boundary = chooser->boundary;
  bool is_set = entry.setting == FO_SET;
  bool is_dependent = fo_passing_has_open_type(boundary->host, capture->variable);
  if (capture->why)
    return FO_BY_ADDRESS;
  if (capture->uses == FO_READS && is_set && !is_dependent && !chooser->uses_may_vanish &&
      !meets_dependent_type(boundary, capture))
    return FO_BY_VALUE;
  if (!g_hash_table_contains(boundary->host->in_loops, capture->variable->node))
    capture->why = "no loop of the function uses it";
  else if (!can_rename(chooser, capture))
    capture->why = "a copy could not take its place";
  else if (!is_set && (is_dependent || entry.is_needed || entry.may_return))
    capture->why = "it may have no value yet";
  if (capture->why)
    return FO_BY_ADDRESS;
  capture->is_renamed = true;
  if (!is_set)
    return FO_OUT;
  return capture->uses == FO_READS || boundary->returning == FO_RETURNS_RESULT ? FO_BY_VALUE
                                                                               : FO_IN_OUT;
}

static bool uses_may_vanish(const FoBoundary *boundary) {
  FoHost *host = boundary->host;
  if (has_varying_macro(host, fo_region_inside(boundary->region)))
    return true;
  FO_FOR_DIRECTIVES (directive, host->source, fo_region_inside(boundary->region))
    if (host->config->in_place && directive->kind == FO_IF &&
        fo_source_live_token(host->source, directive->last, 1) < directive->closer->first)
      return true;
  if (!host->is_cxx)
    return host->constructs->len > 0;
  FO_FOR_BOUNDARY (node, boundary)
    if (fo_lambda_may_discard(node) || node->kind == FO_PACK_EXPANSION_EXPR ||
        (node->kind == FO_UNEXPOSED_EXPR && fo_type_is_dependent(node->type)))
      return true;
  return false;
}

static bool uses_may_appear(const FoBoundary *boundary) {
  FoSource *source = boundary->host->source;
  if (source->config->in_place)
    FO_FOR_TOKENS (token, source, fo_node_span(boundary->first)) {
      const FoMacro *macro = token->call ? fo_macro_called(source->unit, token->call) : NULL;
      if (macro && !macro->is_system && (macro->is_function_like || macro->body->len == 0))
        return true;
    }
  return false;
}

static void check(FoBoundary *boundary, const FoCapture *capture) {
  FoNode *declaration = capture->variable->node;
  const char *name = capture->variable->name;
  if (fo_node_has_child(declaration, FO_ASM_LABEL_ATTR) && capture->variable->is_automatic)
    boundary->barrier =
        fo_reason("register-variable", declaration,
                  "'%s' is bound to a register in this function; copy it before the block", name);
  else if ((capture->is_privatised && capture->passing == FO_BY_ADDRESS) ||
           is_thread_private(boundary->host, capture->variable))
    boundary->barrier =
        fo_reason("openmp", declaration,
                  "an OpenMP clause copies '%s', which can only be passed by pointer (%s); "
                  "declare it in the block",
                  name, capture->why);
}

void fo_passing_choose(FoBoundary *boundary) {
  const FoHost *host = boundary->host;
  Chooser chooser = {boundary, uses_may_vanish(boundary), uses_may_appear(boundary)};
  FO_FOR_EACH (FoCapture, capture, boundary->captures) {
    FoEntry entry = fo_variables_entry(host->variables, capture->variable, boundary->first);
    const char *obstacle = host->is_cxx ? obstacle_in_cxx(host, capture) : obstacle_in_c(capture);
    capture->why = obstacle ? obstacle : other_access(boundary, capture);
    capture->passing = (host->is_cxx ? choose_capture : choose_parameter)(&chooser, capture, entry);
    check(boundary, capture);
  }
}

/* Reads that the tree does not show: in a clause, or under other flags or another compiler. */
static bool may_read_unseen(const FoHost *host) {
  FO_FOR_TOKENS (token, host->source, fo_node_span(host->function->body))
    if (token->dead && !token->in_directive)
      return true;
  return host->config->in_place || host->constructs->len > 0;
}

void fo_passing_settle(const FoHost *host, const GPtrArray *boundaries) {
  bool may_have_unseen_reads = may_read_unseen(host);
  /* The host reads what it passes in, whatever the region does with it. */
  FO_FOR_EACH (FoBoundary, boundary, boundaries)
    FO_FOR_EACH (FoCapture, capture, boundary->captures)
      if (capture->passing == FO_OUT || capture->passing == FO_PRIVATE)
        capture->variable->mentions -= capture->mentions;
      else
        capture->variable->mentions++;
  g_autoptr(GHashTable) idle = g_hash_table_new(NULL, NULL);
  FO_FOR_EACH (FoBoundary, boundary, boundaries)
    FO_FOR_EACH (FoCapture, capture, boundary->captures) {
      if ((capture->passing != FO_OUT && capture->passing != FO_PRIVATE) ||
          capture->variable->mentions > 0)
        continue;
      capture->is_idle = g_hash_table_add(idle, capture->variable);
      if (!may_have_unseen_reads)
        capture->passing = FO_PRIVATE;
    }
}

/* Finds the host's names that a region uses, and how each variable can be passed so that the
 * program cannot tell. A copy is used wherever nothing else can reach the variable. */
#include "outline/boundary.h"

enum { MAX_COPIED_SIZE = 64 };

typedef struct {
  FoHost *host;
  FoOutline *outline;
  GHashTable *captures; /* Declaration node to FoCapture; or to NULL if it is no variable. */
  const FoConstruct *construct;
} Search;

/* What happens to a variable on the paths from the region's start that do not assign it. */
typedef struct {
  const FoVariable *variable;
  bool is_read, leaves, returns;
} Paths;

static FoCapture *note_name(Search *search, FoNode *declaration) {
  FoOutline *outline = search->outline;
  FoArena *arena = outline->region->node->tree->arena;
  if (!declaration || fo_node_holds(outline->region->node, declaration))
    return NULL;
  if (declaration == search->host->function->node) {
    outline->calls_host = true;
    return NULL;
  }
  if (g_hash_table_contains(search->captures, declaration))
    return g_hash_table_lookup(search->captures, declaration);
  FoVariable *variable = fo_variables_get(search->host->variables, declaration);
  FoCapture *capture = variable ? FO_NEW(arena, FoCapture) : NULL;
  if (capture)
    *capture = (FoCapture){.variable = variable,
                           .names = fo_arena_list(arena),
                           .token_uses = fo_arena_array(arena, sizeof(FoTokenUse))};
  g_ptr_array_add(capture ? outline->captures : outline->declarations,
                  capture ? (void *)capture : declaration);
  g_hash_table_insert(search->captures, declaration, capture);
  return capture;
}

static bool has_attribute(const FoNode *declaration, FoKind kind) {
  FO_FOR_CHILDREN (child, (FoNode *)declaration)
    if (child->kind == kind)
      return true;
  return false;
}

static void note_use(Search *search, FoNode *name) {
  FoCapture *capture = note_name(search, name->target);
  if (!capture)
    return;
  FoUse use = fo_use_of(name);
  FoNode *user = name->parent;
  while (user->kind == FO_PAREN_EXPR)
    user = user->parent;
  if (user->kind == FO_SIZEOF_EXPR && has_attribute(capture->variable->node, FO_ALIGNED_ATTR) &&
      !fo_node_starts_with(user, "sizeof")) {
    g_ptr_array_add(search->outline->alignments, user);
    capture->mentions++;
    return;
  }
  capture->uses |= use;
  capture->mentions += use != FO_ASSIGNS;
  capture->is_constant |= name->is_constant && !name->is_unevaluated;
  g_ptr_array_add(capture->names, name);
}

static void note_token(Search *search, const FoNode *place, const FoToken *name, FoUse use,
                       bool names_object) {
  FoCapture *capture = note_name(search, fo_variables_look_up(place, name));
  if (!capture)
    return;
  FoTokenUse token_use = {name - place->tree->source->tokens, names_object};
  g_array_append_val(capture->token_uses, token_use);
  capture->uses |= use;
  capture->is_privatised |= use & FO_UPDATES;
}

static void note_clause(const FoToken *name, const FoToken *clause, void *data) {
  Search *search = data;
  const FoNode *place = search->construct->statement;
  bool is_value =
      fo_token_is_one_of(clause, "if num_threads num_teams thread_limit schedule final priority "
                                 "grainsize num_tasks collapse safelen simdlen device");
  bool is_shared = fo_token_is_one_of(clause, "shared flush");
  FoUse use = is_value ? FO_READS : FO_READS | (is_shared ? FO_DECAYS : FO_UPDATES);
  note_token(search, place ? place : search->outline->region->node, name, use, !is_value);
}

/* libclang does not visit the arguments of attributes. */
static void note_attribute(Search *search, FoNode *attribute) {
  FoSource *source = attribute->tree->source;
  unsigned open = fo_node_name_token(attribute) + 1;
  if (open >= source->token_count || !fo_token_is(&source->tokens[open], "("))
    return;
  for (unsigned i = open, close = fo_source_closing(source, open); i < close; i++)
    if (source->tokens[i].is_word && !fo_token_is_one_of(&source->tokens[i - 1], ". ->"))
      note_token(search, attribute->parent, &source->tokens[i], FO_MEASURES, false);
}

static void find_names(Search *search) {
  FoRegion *region = search->outline->region;
  FO_FOR_SUBTREE (node, region->node) {
    if (node->kind == FO_NAME_EXPR || node->kind == FO_TYPE_REF)
      note_use(search, node);
    else if (fo_kind_is_attribute(node->kind))
      note_attribute(search, node);
    else if (node->kind == FO_FUNCTION_NAME_EXPR)
      g_ptr_array_add(search->outline->function_names, node);
  }
  FO_FOR_EACH (FoConstruct, construct, search->host->constructs)
    if (fo_span_holds(fo_outline_span(region), construct->pragma->span.begin))
      fo_openmp_visit_names(search->construct = construct, note_clause, search);
}

static bool is_written_in(const FoNode *code, const FoVariable *variable) {
  FO_FOR_SUBTREE (node, (FoNode *)code)
    if (node->target == variable->node && (fo_use_of(node) & (FO_ASSIGNS | FO_UPDATES)))
      return true;
  return false;
}

/* Another thread may use the variable while the region runs. A construct that lies in the region
 * is over when the region ends, unless it is a task. */
static bool is_shared(const FoHost *host, const FoRegion *region, const FoVariable *variable) {
  FO_FOR_EACH (FoConstruct, construct, host->constructs) {
    const FoNode *statement = construct->statement;
    if (!construct->forks || !statement || fo_node_holds(statement, variable->node))
      continue;
    bool is_deferred =
        strstr(construct->pragma->words, " task") || strstr(construct->pragma->words, " nowait");
    if ((is_deferred && (variable->uses & (FO_ASSIGNS | FO_UPDATES))) ||
        (fo_node_holds(statement, region->node) && is_written_in(statement, variable)))
      return true;
  }
  return false;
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
  FO_FOR_EACH (FoNode, name, capture->names) {
    const FoNode *user = name->parent;
    while (user->kind == FO_PAREN_EXPR)
      user = user->parent;
    if (fo_node_is_unary(user, FO_OP_ADDRESS))
      return true;
  }
  return false;
}

/* Why a copy would not do, or NULL. */
static const char *needs_pointer(const Search *search, const FoCapture *capture) {
  const FoVariable *variable = capture->variable;
  const FoType *type = variable->type->canonical;
  bool is_written = capture->uses & (FO_ASSIGNS | FO_UPDATES);
  bool is_parameter_array = fo_type_is_array(type) && !variable->is_array;
  if (variable->is_array)
    return "an array";
  if (!variable->is_automatic)
    return "static";
  if (type->kind == FO_TYPE_ATOMIC || (fo_type_is_volatile(type) && !is_parameter_array))
    return type->kind == FO_TYPE_ATOMIC ? "atomic" : "volatile";
  if ((type->qualifiers & FO_RESTRICT) && (capture->uses & FO_MEASURES) &&
      has_address_measured(capture))
    return "its type is inspected";
  bool is_fixed = fo_type_is_const(type) && !is_parameter_array;
  if ((capture->uses & FO_ESCAPES) || ((variable->uses & FO_ESCAPES) && !is_fixed))
    return "its address is taken";
  if (fo_summaries_of_cleanup(search->host->summaries, variable->node->decl))
    return "it has a cleanup";
  if (is_shared(search->host, search->outline->region, variable))
    return "threads may share it";
  if (is_written && search->host->calls_setjmp)
    return "longjmp may skip the return";
  if (is_awkward_to_copy(variable->type))
    return "large";
  if (is_written && !is_parameter_array && !fo_type_is_assignable(type))
    return "it has a const member";
  return is_written && fo_type_is_variable(is_parameter_array ? fo_type_inner(type) : type)
             ? "its type has a variable length"
             : NULL;
}

static bool follow(const FoStep *step, void *data) {
  Paths *paths = data;
  if (step->kind > FO_STEP_ENTER)
    *(step->kind == FO_STEP_JUMP_OUT && step->jump->kind == FO_RETURN_STMT ? &paths->returns
                                                                           : &paths->leaves) = true;
  if (step->kind != FO_STEP_DONE || step->node->target != paths->variable->node)
    return true;
  paths->is_read |= fo_use_of(step->node) != FO_ASSIGNS;
  return false;
}

static bool has_conditionals(const FoRegion *region) {
  FoSource *source = region->node->tree->source;
  FO_FOR_DIRECTIVES (directive, source, fo_outline_span(region))
    if (directive->kind == FO_IF &&
        fo_source_live_token(source, directive->last, 1) < directive->closer->first)
      return true;
  return false;
}

static FoPassing choose_copy(const Search *search, FoCapture *capture) {
  const FoOutline *outline = search->outline;
  const FoRegion *region = outline->region;
  FoSetting setting =
      fo_variables_setting(search->host->variables, capture->variable, region->node);
  if (!(capture->uses & (FO_ASSIGNS | FO_UPDATES)))
    return setting == FO_SET ? FO_BY_VALUE : FO_BY_POINTER;
  Paths paths = {.variable = capture->variable};
  fo_cfg_search(search->host->cfg, region->node, follow, &paths);
  /* An assignment may be under an #if, or go to a thread's copy. */
  bool may_vanish = capture->token_uses->len > 0 || search->host->constructs->len > 0 ||
                    (region->node->tree->config->in_place && has_conditionals(region));
  bool needs_input = paths.is_read || paths.leaves || may_vanish;
  if (needs_input && setting == FO_MAYBE_SET)
    return FO_BY_POINTER;
  if (needs_input && setting == FO_SET)
    return outline->only_returns ? FO_BY_VALUE : FO_IN_OUT;
  capture->needs_zero = needs_input || paths.returns;
  return outline->only_returns ? FO_PRIVATE : FO_OUT;
}

static bool always_decays(const FoCapture *capture) {
  FO_FOR_EACH (FoNode, name, capture->names)
    if (!(fo_use_of(name) & FO_DECAYS) || name->is_constant)
      return false;
  return !capture->is_privatised && !(capture->uses & FO_MEASURES);
}

static FoPassing choose(const Search *search, FoCapture *capture) {
  const FoVariable *variable = capture->variable;
  FoNode *initializer =
      variable->node->kind == FO_VAR_DECL ? fo_node_initializer(variable->node) : NULL;
  bool is_constexpr = variable->is_automatic && initializer && initializer->is_constant;
  if (is_constexpr || (capture->is_constant && !variable->is_automatic))
    return FO_HOISTED;
  if (variable->is_array && always_decays(capture))
    return FO_AS_ARRAY;
  if (!(capture->uses & ~FO_MEASURES) && !variable->is_array &&
      !fo_type_is_variable(variable->type) && !is_awkward_to_copy(variable->type) &&
      !fo_type_is_volatile(variable->type) && !has_address_measured(capture))
    return FO_PRIVATE;
  capture->why = needs_pointer(search, capture);
  if (capture->why)
    return FO_BY_POINTER;
  capture->why = "it may have no value yet";
  return choose_copy(search, capture);
}

static void check(FoOutline *outline, const FoCapture *capture) {
  FoNode *declaration = capture->variable->node;
  const char *name = capture->variable->name;
  if (has_attribute(declaration, FO_ASM_LABEL_ATTR) && capture->variable->is_automatic)
    outline->barrier =
        fo_reason("register-variable", declaration,
                  "'%s' is bound to a register in this function; copy it before the block", name);
  else if (capture->is_privatised && capture->passing == FO_BY_POINTER)
    outline->barrier =
        fo_reason("openmp", declaration,
                  "an OpenMP clause copies '%s', which can only be passed by pointer (%s); "
                  "declare it in the block",
                  name, capture->why);
}

static int compare_captures(const void *left, const void *right) {
  const FoNode *a = (*(FoCapture *const *)left)->variable->node;
  const FoNode *b = (*(FoCapture *const *)right)->variable->node;
  return (a > b) - (a < b);
}

void fo_captures_find(FoHost *host, FoOutline *outline) {
  g_autoptr(GHashTable) captures = g_hash_table_new(NULL, NULL);
  Search search = {host, outline, captures, NULL};
  find_names(&search);
  g_ptr_array_sort(outline->captures, compare_captures);
  FO_FOR_EACH (FoCapture, capture, outline->captures) {
    capture->passing = choose(&search, capture);
    check(outline, capture);
  }
}

/* Reads that the tree does not show: in a clause, or under other flags or another compiler. */
static bool may_read_unseen(const FoHost *host) {
  FoSource *source = host->function->code->tree->source;
  FO_FOR_TOKENS (token, source, fo_node_span(host->function->body))
    if (token->dead && !token->in_directive)
      return true;
  return source->config->in_place || host->constructs->len > 0;
}

void fo_captures_settle(const FoHost *host, const GPtrArray *outlines) {
  bool may_have_unseen_reads = may_read_unseen(host);
  /* The host reads what it passes in, whatever the region does with it. */
  FO_FOR_EACH (FoOutline, outline, outlines)
    FO_FOR_EACH (FoCapture, capture, outline->captures)
      if (capture->passing == FO_OUT || capture->passing == FO_PRIVATE)
        capture->variable->mentions -= capture->mentions;
      else
        capture->variable->mentions++;
  g_autoptr(GHashTable) idle = g_hash_table_new(NULL, NULL);
  FO_FOR_EACH (FoOutline, outline, outlines)
    FO_FOR_EACH (FoCapture, capture, outline->captures) {
      if ((capture->passing != FO_OUT && capture->passing != FO_PRIVATE) ||
          capture->variable->mentions > 0)
        continue;
      capture->is_idle = g_hash_table_add(idle, capture->variable);
      if (!may_have_unseen_reads)
        capture->passing = FO_PRIVATE;
    }
}

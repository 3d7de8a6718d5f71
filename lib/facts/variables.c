/* The one analysis of variables: classifies their uses, finds which escape, and finds where those
 * without an initializer have a value. */
#include "facts/variables.h"
#include "facts/operations.h"

enum { SUMMED_UP = FO_IS_CAPTURED << 1 }; /* In the root's FoNode.use. */

/* Each block has sets of variables. Past this many, the rest get the answer that is always safe. */
enum { MAX_FOLLOWED = 1024 };

/* What may hold for a variable at a point. Only those that have a bit are followed. */
enum {
  SET,
  UNSET,
  UNTOUCHED, /* The marked statement around the point has not used it yet. */
  SET_COUNT
};

/* What a marked statement may do with a variable that it has not used yet. */
enum { READS, LEAVES, RETURNS };

struct FoVariables {
  FoArena *arena;
  GHashTable *by_node;
  GHashTable *by_name; /* To a list of the declarations of ordinary identifiers, in order. */
  FoCfg *cfg;
  size_t words;          /* In a set of variables. */
  guint64 *states;       /* SET_COUNT sets for the start of each block. */
  GHashTable *outcomes;  /* Each marked statement, to as many sets. */
  guint64 *last_outcome; /* Of the one that was entered last. */
};

static bool is_array_object(const FoNode *node) {
  const FoNode *target = fo_node_strip(node)->target;
  return fo_type_is_array(node->type) && !(target && target->kind == FO_PARAM_DECL);
}

/* Whether `parent` is the same object as its child `node`, or a part of it. */
static bool selects_from(const FoNode *parent, const FoNode *node, bool *is_part) {
  if (parent->kind == FO_PAREN_EXPR || fo_node_is_unary(parent, FO_OP_EXTENSION) ||
      parent->kind == FO_GENERIC_EXPR)
    return true;
  const FoType *type = node->type;
  bool selects = fo_node_is_unary(parent, FO_OP_COMPLEX_PART);
  if (parent->kind == FO_MEMBER_EXPR)
    selects = fo_decl_kind(parent->decl) == FO_FIELD_DECL;
  else if (parent->kind == FO_SUBSCRIPT_EXPR || parent->kind == FO_UNEXPOSED_EXPR)
    selects = fo_type_is_vector(type) && node == parent + 1;
  *is_part |= selects;
  return selects;
}

/* In C++ an assignment gives back the variable itself. */
static FoUse written(const FoNode *assignment, FoUse use) {
  if (!assignment->tree->unit->is_cxx || fo_node_is_discarded(assignment) ||
      fo_node_is_unary(assignment, FO_OP_POST_STEP))
    return use;
  return use | (fo_use_of(assignment) & ~FO_READS);
}

static FoUse use_of_object(const FoNode *node, bool is_part) {
  while (selects_from(node->parent, node, &is_part))
    node = node->parent;
  const FoNode *parent = node->parent;
  if (fo_node_is_implicit(parent) && is_array_object(node)) {
    FoUse use = parent->parent->kind == FO_SUBSCRIPT_EXPR ? use_of_object(parent->parent, true)
                                                          : FO_ESCAPES;
    return is_part ? use : use | FO_DECAYS;
  }
  /* A conversion to a qualified type, or of a class, only prepares to bind a reference. */
  if (fo_node_is_implicit(parent)) {
    const FoType *type = parent->type->canonical;
    bool binds = node->tree->unit->is_cxx && (type->kind == FO_TYPE_RECORD ||
                                              fo_type_is_const(type) || fo_type_is_volatile(type));
    return binds ? use_of_object(parent, is_part) : FO_READS;
  }
  if (fo_node_is_binary(parent, FO_OP_ASSIGN) && node == parent + 1)
    return written(parent, is_part ? FO_UPDATES : FO_ASSIGNS);
  if ((parent->kind == FO_COMPOUND_ASSIGNMENT && node == parent + 1) ||
      fo_node_is_increment(parent))
    return written(parent, FO_UPDATES);
  /* The length of an array comes without its conversion. */
  if (fo_kind_is_declaration(parent->kind) && !node->tree->unit->is_cxx)
    return FO_READS;
  if (parent->kind == FO_ASM_STMT)
    return fo_type_is_assignable(node->type) ? FO_UPDATES : FO_READS;
  return fo_node_is_discarded(node) ? FO_READS : FO_ESCAPES;
}

static bool is_standard_call(const FoNode *call, const char *names) {
  if (call->kind != FO_CALL_EXPR)
    return false;
  if (fo_call_is_dependent(call))
    return fo_node_starts_with(call, "std") && fo_is_one_of(fo_call_dependent_name(call), names);
  FoDecl *function = call->decl;
  return fo_decl_is(function, FO_IS_SYSTEM) && fo_is_one_of(fo_node_name(call), names);
}

/* Whether a variable that is set from the expression keeps no reference to what is in it. */
static bool takes_value(const FoNode *variable, const FoNode *value, bool is_operand) {
  const FoType *type = variable->type;
  if (fo_type_is_reference(type) || !fo_type_is_dependent(type))
    return fo_type_is_scalar(type);
  if (type->sugar == FO_BY_AUTO)
    return !is_operand && !strchr(fo_type_spelling(type), '(');
  return is_operand || fo_type_same(type, value->type);
}

/* Whether nothing refers to the object once the full expression is over, and nothing changes it.
 * A dependent operator may give an expression template, so its result is followed as well. */
static bool is_only_read(const FoNode *node, bool is_operand) {
  const FoNode *user = node->parent;
  if (!user->parent) /* The initializer of a member or a global. */
    return false;
  FoDependent operation = fo_dependent_operator(user);
  const FoType *type = user->type;
  if (operation.sign && fo_is_one_of(operation.sign, "= += -= *= /="))
    return node == operation.right && (is_operand || operation.left->kind != FO_NAME_EXPR ||
                                       takes_value(operation.left, node, false));
  if (operation.sign && !operation.right && g_str_equal(operation.sign, "*"))
    return node->type->kind == FO_TYPE_POINTER;
  if (operation.sign)
    return fo_is_one_of(operation.sign, "< > <= >= == != && || !") ||
           (fo_is_one_of(operation.sign, "+ - * / %") && is_only_read(user, true));
  switch (user->kind) {
  case FO_SUBSCRIPT_EXPR:
  case FO_MEMBER_EXPR:
    return node != user + 1 || node->type->kind == FO_TYPE_POINTER;
  case FO_VAR_DECL:
    return takes_value(user, node, is_operand);
  case FO_C_CAST_EXPR:
  case FO_STATIC_CAST_EXPR:
  case FO_FUNCTIONAL_CAST_EXPR:
    return is_only_read(user, is_operand);
  case FO_PAREN_EXPR:
  case FO_CONDITIONAL_OPERATOR:
    return use_of_object(user, false) == FO_READS || is_only_read(user, is_operand);
  case FO_INIT_LIST_EXPR: /* Its conversions are not shown. A POD holds no reference. */
    if (fo_type_is_dependent(type) || fo_type_is_pod(type))
      return fo_type_is_scalar(node->type) && !fo_type_is_dependent(type);
    FO_FOR_EACH (FoDecl, field, fo_type_fields(type))
      if (fo_type_is_integer(fo_decl_type(field)) && fo_list_element(user, field) == node)
        return true;
    return false;
  case FO_RETURN_STMT:
    user = fo_node_function(user);
    return user && user->decl && !fo_type_is_reference(fo_decl_result(user->decl));
  default:
    if (fo_node_is_implicit(user))
      return is_only_read(user, is_operand);
    if (is_standard_call(user, "min max clamp"))
      return use_of_object(user, false) == FO_READS || is_only_read(user, is_operand);
    return is_standard_call(user, "push_back abs fabs sqrt fma exp log pow sin cos floor ceil");
  }
}

/* C++ binds references, and a template hides its conversions, so much looks like an escape. */
static FoUse use_of_bound(const FoNode *name) {
  FoDependent operation = fo_dependent_operator(name->parent);
  if (operation.left == name && fo_is_one_of(operation.sign, "+= -= *= /= ++ --"))
    return fo_node_is_discarded(name->parent) ? FO_UPDATES : FO_ESCAPES;
  while (name->parent->kind == FO_MEMBER_EXPR && name->type->kind == FO_TYPE_RECORD &&
         fo_decl_kind(name->parent->decl) == FO_FIELD_DECL && !fo_type_is_array(name->parent->type))
    name = name->parent;
  return is_only_read(name, false) ? FO_READS : FO_ESCAPES;
}

FoUse fo_use_of(const FoNode *name) {
  if (name->use)
    return name->use;
  FoUse use = name->is_unevaluated ? FO_MEASURES : use_of_object(name, false);
  if (use == FO_ESCAPES && name->tree->unit->is_cxx)
    use = use_of_bound(name);
  return ((FoNode *)name)->use = use;
}

/* Whether a lambda between the name and its declaration may capture by reference. */
static bool is_captured_by_reference(FoNode *name) {
  FoNode *function = fo_node_function(name);
  for (; function && !fo_node_holds(function, name->target);
       function = fo_node_function(function)) {
    if (!name->tree->source)
      return true;
    const FoToken *token = &name->tree->source->tokens[fo_node_first_token(function)];
    for (; token->length > 0 && !fo_token_is(token, "]"); token++)
      if (token->call || fo_token_is(token, "&"))
        return true;
  }
  return false;
}

FoUse fo_variable_uses(const FoNode *declaration) {
  FoNode *root = declaration->tree->root;
  if (!(root->use & SUMMED_UP))
    FO_FOR_SUBTREE (name, root) {
      if (name->kind != FO_NAME_EXPR || !name->target)
        continue;
      /* A name in a list of captures is no use by itself, but `[&r = t]` gives `t` another. */
      if (name->parent->kind != FO_LAMBDA_EXPR)
        name->target->use |= fo_use_of(name);
      else if (name[-1].decl != name->decl)
        name->target->use |= FO_ESCAPES;
      if (root->tree->unit->is_cxx && is_captured_by_reference(name))
        name->target->use |= FO_IS_CAPTURED;
    }
  root->use |= SUMMED_UP;
  return declaration->use & ~SUMMED_UP;
}

bool fo_variable_is_private(const FoNode *declaration) {
  return (declaration->kind == FO_VAR_DECL || declaration->kind == FO_PARAM_DECL) &&
         !fo_decl_is(declaration->decl, FO_HAS_STATIC_STORAGE) &&
         !fo_type_is_reference(declaration->type) && !(fo_variable_uses(declaration) & FO_ESCAPES);
}

bool fo_variable_is_fixed_pointer(const FoNode *declaration) {
  return declaration && declaration->kind == FO_VAR_DECL && declaration->parent &&
         declaration->type->kind == FO_TYPE_POINTER && fo_node_initializer(declaration) &&
         !(fo_variable_uses(declaration) & (FO_ASSIGNS | FO_UPDATES | FO_ESCAPES));
}

FoVariable *fo_variables_get(const FoVariables *variables, const FoNode *declaration) {
  return g_hash_table_lookup(variables->by_node, declaration);
}

static void declare(FoVariables *variables, FoNode *node, int *bits) {
  const char *name = fo_node_name(node);
  if (!g_hash_table_contains(variables->by_name, name))
    g_hash_table_insert(variables->by_name, (char *)name, fo_arena_list(variables->arena));
  g_ptr_array_add(g_hash_table_lookup(variables->by_name, name), node);
  if ((node->kind != FO_VAR_DECL && node->kind != FO_PARAM_DECL) ||
      fo_decl_is(node->decl, FO_SAYS_EXTERN))
    return;
  FoVariable *variable = FO_NEW(variables->arena, FoVariable);
  *variable = (FoVariable){node,
                           name,
                           node->type,
                           .is_array = fo_type_is_array(node->type) && node->kind != FO_PARAM_DECL,
                           .is_automatic = !fo_decl_is(node->decl, FO_HAS_STATIC_STORAGE),
                           .uses = fo_variable_uses(node)};
  variable->starts_unset = node->kind == FO_VAR_DECL && variable->is_automatic &&
                           node->parent->kind == FO_DECL_STMT && !fo_node_initializer(node);
  bool is_followed = variable->starts_unset || (variable->uses & FO_ASSIGNS);
  variable->bit = is_followed && *bits < MAX_FOLLOWED ? (*bits)++ : -1;
  g_hash_table_insert(variables->by_node, node, variable);
}

static bool has(const FoVariables *variables, const guint64 *sets, unsigned set, int bit) {
  return (sets[(set * variables->words) + (bit / 64)] >> (bit % 64)) & 1;
}

static void put(const FoVariables *variables, guint64 *sets, unsigned set, int bit, bool value) {
  guint64 *word = &sets[(set * variables->words) + (bit / 64)];
  *word = (*word & ~(G_GUINT64_CONSTANT(1) << (bit % 64))) | ((guint64)value << (bit % 64));
}

static bool merge(guint64 *into, const guint64 *from, size_t words) {
  guint64 added = 0;
  for (size_t i = 0; i < words; i++) {
    added |= from[i] & ~into[i];
    into[i] |= from[i];
  }
  return added != 0;
}

static void cross_bound(FoVariables *variables, const FoStep *step, guint64 *state) {
  size_t words = variables->words;
  if (!g_hash_table_contains(variables->outcomes, step->node))
    g_hash_table_insert(variables->outcomes, step->node,
                        fo_arena_alloc(variables->arena, SET_COUNT * words * sizeof *state));
  variables->last_outcome = g_hash_table_lookup(variables->outcomes, step->node);
  bool returns = step->kind == FO_STEP_JUMP_OUT && step->jump->kind == FO_RETURN_STMT;
  if (step->kind != FO_STEP_ENTER)
    merge(variables->last_outcome + ((returns ? RETURNS : LEAVES) * words),
          state + (UNTOUCHED * words), words);
  memset(state + (UNTOUCHED * words), step->kind == FO_STEP_ENTER ? 0xff : 0,
         words * sizeof *state);
}

static void take_step(FoVariables *variables, const FoStep *step, guint64 *state) {
  if (step->kind == FO_STEP_ENTER || step->kind == FO_STEP_JUMP_OUT || step->kind == FO_STEP_END)
    cross_bound(variables, step, state);
  if (step->kind != FO_STEP_DONE)
    return;
  bool declares = step->node->kind == FO_VAR_DECL;
  const FoVariable *variable =
      fo_variables_get(variables, declares ? step->node : step->node->target);
  if (!variable || variable->bit < 0)
    return;
  FoUse use = declares ? 0 : fo_use_of(step->node);
  if (has(variables, state, UNTOUCHED, variable->bit) && use != FO_ASSIGNS)
    put(variables, variables->last_outcome, READS, variable->bit, true);
  put(variables, state, UNTOUCHED, variable->bit, false);
  if (declares || (use & (FO_ASSIGNS | FO_UPDATES)))
    put(variables, state, SET, variable->bit, !declares);
  if (declares || (use & FO_ASSIGNS))
    put(variables, state, UNSET, variable->bit, declares);
}

static int compare_blocks(const void *left, const void *right) {
  const FoBlock *a = *(FoBlock *const *)left;
  const FoBlock *b = *(FoBlock *const *)right;
  return (a->first_step > b->first_step) - (a->first_step < b->first_step);
}

/* Passes the state at a block's start on to its successors; true if one behind it has gained.
 * Blocks without steps have no order among them, so those that gain are added to `pending`. */
static bool flow(FoVariables *variables, const FoBlock *block, guint64 *state, GPtrArray *pending) {
  size_t words = SET_COUNT * variables->words;
  bool goes_back = false;
  memcpy(state, variables->states + (block->index * words), words * sizeof *state);
  FO_FOR_STEPS (step, variables->cfg, block)
    take_step(variables, step, state);
  for (const FoEdge *edge = block->edges; edge; edge = edge->next) {
    if (!merge(variables->states + (edge->to->index * words), state, words))
      continue;
    if (edge->to->first_step == block->first_step)
      g_ptr_array_add(pending, edge->to);
    goes_back |= edge->to->first_step < block->first_step;
  }
  return goes_back;
}

/* Sweeps in source order, which settles in a few rounds. */
static void propagate(FoVariables *variables) {
  size_t words = variables->words;
  g_autofree guint64 *state = g_new(guint64, SET_COUNT * words);
  g_autoptr(GPtrArray) blocks = g_ptr_array_copy(variables->cfg->blocks, NULL, NULL);
  g_autoptr(GPtrArray) pending = g_ptr_array_new();
  g_ptr_array_sort(blocks, compare_blocks);
  variables->states =
      fo_arena_alloc(variables->arena, (size_t)blocks->len * SET_COUNT * words * sizeof *state);
  memset(variables->states + (UNSET * words), 0xff, words * sizeof *state);
  for (bool goes_back = true; goes_back;) {
    goes_back = false;
    FO_FOR_EACH (FoBlock, block, blocks)
      for (g_ptr_array_add(pending, block); pending->len > 0;)
        goes_back |=
            flow(variables, g_ptr_array_steal_index(pending, pending->len - 1), state, pending);
  }
}

FoVariables *fo_variables_new(const FoFunction *function, FoCfg *cfg) {
  FoArena *arena = function->code->tree->arena;
  FoVariables *variables = FO_NEW(arena, FoVariables);
  *variables = (FoVariables){arena, fo_arena_table(arena, NULL, NULL),
                             fo_arena_table(arena, g_str_hash, g_str_equal), cfg,
                             .outcomes = fo_arena_table(arena, NULL, NULL)};
  int bits = 0;
  FO_FOR_SUBTREE (node, function->node) {
    FoVariable *variable = fo_variables_get(variables, node->target);
    if (variable)
      variable->mentions += fo_use_of(node) != FO_ASSIGNS;
    else if (node->kind == FO_VAR_DECL || node->kind == FO_PARAM_DECL ||
             node->kind == FO_TYPEDEF_DECL || node->kind == FO_ENUM_CONSTANT_DECL ||
             (node->kind == FO_FUNCTION_DECL && node != function->node))
      declare(variables, node, &bits);
  }
  variables->words = (bits + 63) / 64;
  if (bits > 0)
    propagate(variables);
  return variables;
}

FoEntry fo_variables_entry(const FoVariables *variables, const FoVariable *variable,
                           const FoNode *statement) {
  const FoBlock *block = g_hash_table_lookup(variables->cfg->entries, statement);
  const guint64 *outcome = g_hash_table_lookup(variables->outcomes, statement);
  FoSetting setting = variable->starts_unset ? FO_MAYBE_SET : FO_SET;
  int bit = variable->bit;
  if (bit < 0 || !block || !outcome)
    return (FoEntry){setting, true, true};
  const guint64 *state = variables->states + (block->index * variables->words * SET_COUNT);
  bool may_be_set = has(variables, state, SET, bit);
  if (variable->starts_unset && may_be_set != has(variables, state, UNSET, bit))
    setting = may_be_set ? FO_SET : FO_UNSET;
  return (FoEntry){setting,
                   has(variables, outcome, READS, bit) || has(variables, outcome, LEAVES, bit),
                   has(variables, outcome, RETURNS, bit)};
}

bool fo_variables_declare(const FoVariables *variables, const char *name) {
  return g_hash_table_contains(variables->by_name, name);
}

FoNode *fo_variables_look_up(const FoVariables *variables, const FoNode *place,
                             const FoToken *name) {
  g_autofree char *word = g_strndup(name->text, name->length);
  const GPtrArray *declarations = g_hash_table_lookup(variables->by_name, word);
  for (unsigned i = declarations ? declarations->len : 0; i-- > 0;) {
    FoNode *declaration = declarations->pdata[i];
    const FoNode *scope = declaration->parent;
    while (scope->kind == FO_DECL_STMT || scope->kind == FO_ENUM_DECL)
      scope = scope->parent;
    if (fo_node_end(declaration) <= place && fo_node_holds(scope, place))
      return declaration;
  }
  return NULL;
}

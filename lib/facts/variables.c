/* The one analysis of variables: classifies their uses, finds which escape, and finds where those
 * without an initializer have a value. */
#include "facts/variables.h"
#include "facts/operations.h"

enum { SUMMED_UP = FO_IS_CAPTURED << 1 }; /* In the root's FoNode.use. */

struct FoVariables {
  GHashTable *by_node;
  FoCfg *cfg;
  unsigned words;       /* In a set of variables. */
  guint64 *set, *unset; /* For each block, those that may be so when it starts. */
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
    return fo_type_is_scalar(node->type) && !fo_type_is_dependent(type) && fo_type_is_pod(type);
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
      /* A name in a list of captures is no use by itself. */
      if (name->parent->kind != FO_LAMBDA_EXPR)
        name->target->use |= fo_use_of(name);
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
  if (fo_decl_is(node->decl, FO_SAYS_EXTERN))
    return;
  FoVariable *variable = FO_NEW(node->tree->arena, FoVariable);
  variable->node = node;
  variable->name = fo_node_name(node);
  variable->type = node->type;
  variable->uses = fo_variable_uses(node);
  variable->is_array = fo_type_is_array(variable->type) && node->kind != FO_PARAM_DECL;
  variable->is_automatic = !fo_decl_is(node->decl, FO_HAS_STATIC_STORAGE);
  bool starts_unset = node->kind == FO_VAR_DECL && variable->is_automatic &&
                      node->parent->kind == FO_DECL_STMT && !fo_node_initializer(node);
  variable->bit = starts_unset ? (*bits)++ : -1;
  g_hash_table_insert(variables->by_node, node, variable);
}

static void take_step(const FoVariables *variables, const FoStep *step, guint64 *set,
                      guint64 *unset) {
  bool declares = step->node->kind == FO_VAR_DECL;
  const FoVariable *variable =
      fo_variables_get(variables, declares ? step->node : step->node->target);
  if (step->kind != FO_STEP_DONE || !variable || variable->bit < 0)
    return;
  unsigned word = variable->bit / 64;
  guint64 bit = G_GUINT64_CONSTANT(1) << (variable->bit % 64);
  FoUse use = declares ? 0 : fo_use_of(step->node);
  if (declares) {
    set[word] &= ~bit;
    unset[word] |= bit;
  } else if (use & (FO_ASSIGNS | FO_UPDATES)) {
    set[word] |= bit;
    unset[word] &= use & FO_ASSIGNS ? ~bit : ~G_GUINT64_CONSTANT(0);
  }
}

static bool merge(guint64 *into, const guint64 *from, unsigned words) {
  bool grew = false;
  for (unsigned i = 0; i < words; i++) {
    grew |= (from[i] & ~into[i]) != 0;
    into[i] |= from[i];
  }
  return grew;
}

static int compare_blocks(const void *left, const void *right) {
  const FoBlock *a = *(FoBlock *const *)left;
  const FoBlock *b = *(FoBlock *const *)right;
  return (a->first_step > b->first_step) - (a->first_step < b->first_step);
}

/* Sweeps in source order, which settles in a few rounds. */
static void propagate(FoVariables *variables) {
  size_t words = variables->words;
  g_autofree guint64 *set = g_new(guint64, 2 * words);
  guint64 *unset = set + words;
  g_autoptr(GPtrArray) blocks = g_ptr_array_copy(variables->cfg->blocks, NULL, NULL);
  g_ptr_array_sort(blocks, compare_blocks);
  memset(variables->unset, 0xff, words * sizeof *unset);
  for (bool grew = true; grew;) {
    grew = false;
    FO_FOR_EACH (FoBlock, block, blocks) {
      memcpy(set, variables->set + (block->index * words), words * sizeof *set);
      memcpy(unset, variables->unset + (block->index * words), words * sizeof *set);
      FO_FOR_STEPS (step, variables->cfg, block)
        take_step(variables, step, set, unset);
      for (const FoEdge *edge = block->edges; edge; edge = edge->next) {
        grew |= merge(variables->set + (edge->to->index * words), set, words);
        grew |= merge(variables->unset + (edge->to->index * words), unset, words);
      }
    }
  }
}

FoVariables *fo_variables_new(const FoFunction *function, FoCfg *cfg) {
  FoArena *arena = function->code->tree->arena;
  FoVariables *variables = FO_NEW(arena, FoVariables);
  *variables = (FoVariables){.by_node = fo_arena_table(arena, NULL, NULL), .cfg = cfg};
  int bits = 0;
  FO_FOR_SUBTREE (node, function->node)
    if (node->kind == FO_VAR_DECL || node->kind == FO_PARAM_DECL)
      declare(variables, node, &bits);
  FO_FOR_SUBTREE (node, function->node) {
    FoVariable *variable = fo_variables_get(variables, node->target);
    if (variable)
      variable->mentions += fo_use_of(node) != FO_ASSIGNS;
  }
  variables->words = (bits + 63) / 64;
  size_t size = (size_t)cfg->blocks->len * variables->words * sizeof(guint64);
  variables->set = fo_arena_alloc(arena, size);
  variables->unset = fo_arena_alloc(arena, size);
  if (bits > 0)
    propagate(variables);
  return variables;
}

FoSetting fo_variables_setting(const FoVariables *variables, const FoVariable *variable,
                               const FoNode *statement) {
  const FoBlock *block = g_hash_table_lookup(variables->cfg->entries, statement);
  if (variable->bit < 0)
    return FO_SET;
  if (!block)
    return FO_MAYBE_SET;
  size_t word = ((size_t)block->index * variables->words) + (variable->bit / 64);
  bool may_be_set = (variables->set[word] >> (variable->bit % 64)) & 1;
  bool may_be_unset = (variables->unset[word] >> (variable->bit % 64)) & 1;
  if (may_be_set == may_be_unset)
    return FO_MAYBE_SET;
  return may_be_set ? FO_SET : FO_UNSET;
}

static FoNode *find_declaration(FoNode *node, const FoToken *name) {
  if (node->kind == FO_VAR_DECL || node->kind == FO_PARAM_DECL || node->kind == FO_TYPEDEF_DECL ||
      node->kind == FO_ENUM_CONSTANT_DECL || node->kind == FO_FUNCTION_DECL)
    return fo_token_is(name, fo_node_name(node)) ? node : NULL;
  FoNode *found = NULL;
  if (node->kind == FO_DECL_STMT || node->kind == FO_ENUM_DECL)
    FO_FOR_CHILDREN (child, node)
      found = found ? found : find_declaration(child, name);
  return found;
}

FoNode *fo_variables_look_up(const FoNode *place, const FoToken *name) {
  for (; place->parent; place = place->parent)
    FO_FOR_CHILDREN (earlier, place->parent) {
      if (earlier >= place)
        break;
      FoNode *found = find_declaration(earlier, name);
      if (found)
        return found;
    }
  return NULL;
}

/* Finds the rounding modes that each part of an item must run in.
 *
 * In a template the tree shows neither conversions nor which operators are calls. An operand that
 * may be a number is taken to be one. */
#include "facts/modes.h"
#include "facts/conversions.h"
#include "facts/openmp.h"
#include "facts/operations.h"

static const char *const MODE_NAMES[] = {"FE_DYNAMIC", "FE_TONEAREST", "FE_UPWARD", "FE_DOWNWARD",
                                         "FE_TOWARDZERO"};

FoRounding fo_rounding_named(const char *name) {
  for (size_t i = 0; i < G_N_ELEMENTS(MODE_NAMES); i++)
    if (!name || g_str_equal(name, MODE_NAMES[i]))
      return 1U << i;
  return FO_ANY_MODE;
}

const char *fo_rounding_name(FoRounding mode) {
  return MODE_NAMES[g_bit_nth_lsf(mode, -1)];
}

/* A comparison is exact, and a conversion to an integer truncates. */
bool fo_modes_rounds(const FoNode *node) {
  FoOperation operation = fo_operation_written(node);
  return operation == FO_CONVERSION ? fo_type_is_floating(node->type)
                                    : fo_operation_is_real(operation) && operation != FO_COMPARISON;
}

static bool converts_unseen(const FoNode *node) {
  return fo_node_is_cast(node) && !fo_node_is_implicit(node) && node->size > 1 &&
         fo_conversions_is_hidden(fo_node_last_child(node));
}

typedef struct {
  FoSummaries *summaries;
  /* The FoType, or for `auto` the FoDecl, of what the item dereferences, subscripts or takes a
   * member of. It may be a pointer, but is no number. */
  GHashTable *objects;
} Finder;

static const void *key_of(const FoNode *node) {
  const FoType *type = fo_type_referent(node->type);
  return type->kind == FO_TYPE_DEPENDENT ? (const void *)fo_type_unqualified(type) : node->decl;
}

static bool gives_iterator(const FoNode *value) {
  return value && fo_call_is_dependent(value) &&
         fo_is_one_of(fo_call_dependent_name(value), "begin end cbegin cend rbegin rend");
}

static GHashTable *find_objects(FoTree *tree) {
  GHashTable *objects = fo_arena_table(tree->arena, NULL, NULL);
  if (!tree->unit->is_cxx)
    return objects;
  FO_FOR_SUBTREE (node, tree->root) {
    FoDependent operation = fo_dependent_operator(node);
    const FoNode *object = NULL;
    if (node->is_unevaluated || fo_node_is_constexpr_if(node))
      node = fo_node_skip(node);
    else if (operation.sign && !operation.right && fo_is_one_of(operation.sign, "* ->"))
      object = fo_node_strip(operation.left);
    else if ((node->kind == FO_MEMBER_EXPR || node->kind == FO_SUBSCRIPT_EXPR) && node->size > 1)
      object = fo_node_strip(node + 1);
    else if (node->kind == FO_VAR_DECL && gives_iterator(fo_node_initializer(node)))
      object = node;
    FoDependent step = object ? fo_dependent_operator(object) : (FoDependent){0};
    if (step.sign && fo_is_one_of(step.sign, "++ --")) /* `*first++` */
      object = step.left;
    if (object && (object->kind == FO_NAME_EXPR || object == node) &&
        fo_conversions_may_be_number(object->type) && key_of(object))
      g_hash_table_add(objects, (void *)key_of(object));
  }
  return objects;
}

/* An iterator and a distance give an iterator, but two iterators give a number. */
static bool is_iterator(const Finder *finder, const FoNode *operand) {
  operand = fo_node_strip(operand);
  FoDependent operation = fo_dependent_operator(operand);
  if (operation.sign)
    return fo_is_one_of(operation.sign, operation.right ? "+ -" : "++ --") &&
           (!operation.right || fo_type_is_integer(operation.right->type)) &&
           is_iterator(finder, operation.left);
  return gives_iterator(operand) || g_hash_table_contains(finder->objects, key_of(operand));
}

static bool is_class(const Finder *finder, const FoNode *operand) {
  return operand && (fo_conversions_is_class(operand->type) || is_iterator(finder, operand));
}

/* `std::cout << x << y` has a class on its far left. */
static bool is_stream(const Finder *finder, FoDependent operation) {
  return operation.sign && fo_is_one_of(operation.sign, "<< >>") &&
         (is_class(finder, operation.left) ||
          is_stream(finder, fo_dependent_operator(fo_node_strip(operation.left))));
}

static bool fits_any_type(const FoNode *operand) {
  double value;
  return fo_operation_literal(fo_node_strip(operand), &value) && (float)value == value;
}

/* A comparison rounds only if it converts an integer. */
static bool compares_exactly(FoDependent operation) {
  const FoType *type = operation.left->type;
  return fo_is_one_of(operation.sign, "< > <= >= == !=") &&
         (fits_any_type(operation.left) || fits_any_type(operation.right) ||
          (type->kind == FO_TYPE_DEPENDENT && fo_type_same(type, operation.right->type)));
}

static FoRounding dependent_operator_mode(const Finder *finder, FoDependent operation,
                                          FoRounding scope) {
  if (is_class(finder, operation.left) || is_class(finder, operation.right) ||
      is_stream(finder, operation))
    return FO_DYNAMIC;
  if (!operation.right && fo_is_one_of(operation.sign, "* ->"))
    return fo_conversions_is_dependent(operation.left) ? FO_DYNAMIC : FO_ANY_MODE;
  bool is_exact = operation.right
                      ? fo_is_one_of(operation.sign, ", && ||") || compares_exactly(operation)
                      : !fo_is_one_of(operation.sign, "++ --");
  return is_exact && scope != FO_DYNAMIC ? FO_ANY_MODE : scope;
}

static FoRounding dependent_mode(const Finder *finder, const FoNode *node, FoRounding scope) {
  FoDependent operation = fo_dependent_operator(node);
  if (operation.sign)
    return dependent_operator_mode(finder, operation, scope);
  if (node->kind == FO_CALL_EXPR)
    return fo_modes_of_call(finder->summaries, node, scope);
  if (fo_fold_operator(node))
    return fo_is_one_of(fo_fold_operator(node), ", && ||") ? FO_ANY_MODE
           : fo_is_one_of(fo_fold_operator(node), "<< >>") ? FO_DYNAMIC
                                                           : scope;
  if (node->kind == FO_CONDITIONAL_OPERATOR && fo_node_child(node, 1)->type->kind == FO_TYPE_VOID)
    return FO_ANY_MODE; /* As in assert. */
  if (node->kind == FO_CONDITIONAL_OPERATOR)
    return is_class(finder, fo_node_last_child(node)) ? FO_DYNAMIC : scope;
  if (node->kind == FO_SUBSCRIPT_EXPR && !fo_modes_is_sequence(node[1].type))
    return node[1].type->kind == FO_TYPE_POINTER || fo_type_is_array(node[1].type) ? FO_ANY_MODE
                                                                                   : FO_DYNAMIC;
  bool constructs = fo_node_is_cast(node) && !fo_node_is_implicit(node) && is_class(finder, node);
  return constructs || fo_modes_hides_call(node) ? FO_DYNAMIC : FO_ANY_MODE;
}

/* `auto sum = a + b` is a number if its operands are; `auto r = f(a)` may be anything. */
static bool may_be_object(const Finder *finder, const FoNode *variable) {
  if (variable->kind != FO_VAR_DECL || !variable->parent || fo_type_is_reference(variable->type))
    return false;
  const FoNode *value = fo_node_initializer(variable);
  if (!fo_type_is_dependent(variable->type))
    return variable->type->kind == FO_TYPE_RECORD && value &&
           (value->type->kind == FO_TYPE_NONE || fo_conversions_is_dependent(value));
  if (is_iterator(finder, variable))
    return true;
  if (variable->type->sugar != FO_BY_AUTO && variable->type->kind != FO_TYPE_UNDEDUCED)
    return !fo_conversions_may_be_number(variable->type);
  return !value || !fo_dependent_operator(fo_node_strip(value)).sign;
}

static void find_own(const Finder *finder, const FoNode *node, FoDemand *demand) {
  if (node->parent && fo_kind_is_function(node->parent->kind))
    demand->is_apart |= fo_kind_is_statement(node->kind);
  demand->is_apart |= fo_kind_is_tag(node->kind) && node->tree->unit->is_cxx;
  const FoType *made = node->tree->unit->is_cxx ? fo_conversions_destination(node).type : NULL;
  demand->makes_object = made && g_hash_table_contains(finder->objects, fo_type_unqualified(made));
  if (node->is_unevaluated || node->is_constant)
    return;
  if (fo_modes_rounds(node) || converts_unseen(node) || fo_conversions_may_become_inexact(node))
    demand->own = demand->scope;
  else if (fo_conversions_is_dependent(node))
    demand->own = dependent_mode(finder, node, demand->scope);
  else if (node->kind == FO_CALL_EXPR)
    demand->own = fo_modes_of_call(finder->summaries, node, demand->scope);
  else if (fo_modes_hides_call(node) || may_be_object(finder, node))
    demand->own = FO_DYNAMIC;
  /* Under a direction, lowering writes such a conversion out. Elsewhere its statement stays put. */
  if (demand->scope == FO_DYNAMIC && fo_conversions_has_no_node(node)) {
    demand->own = FO_DYNAMIC;
    demand->stays_dynamic = true;
  }
  /* A temporary is destroyed at the end of its statement (C++20 [class.temporary]). No switch
   * can go around a list in braces. */
  if (demand->own == FO_DYNAMIC && node->kind != FO_ASM_STMT)
    demand->stays_dynamic |=
        !fo_kind_is_expression(node->kind) || node->kind == FO_INIT_LIST_EXPR ||
        (node->category != FO_GLVALUE && fo_type_may_have_destructor(node->type));
}

/* The part of a construct that each thread runs. The loops that it shares out keep their shape. */
static FoNode *work_of(const FoConstruct *construct) {
  FoNode *work = construct->statement;
  if (!fo_openmp_says(construct, "for loop taskloop distribute"))
    return work;
  for (FoNode *loop = work; fo_node_is_loop(loop) && loop->kind != FO_DO_STMT;) {
    loop = work = fo_node_last_child(loop);
    if (!strstr(construct->pragma->words, "collapse"))
      break;
    while (loop->kind == FO_COMPOUND_STMT && loop->size > 1 && !fo_node_next(loop + 1))
      loop++;
  }
  return work;
}

/* Each thread has a mode of its own, and one that waits may run the tasks of others. */
static void mark_construct(const FoConstruct *construct, FoDemand *demands) {
  FoNode *statement = construct->statement;
  FoNode *root = statement->tree->root;
  if (fo_openmp_says(construct, "sections") && statement->kind == FO_COMPOUND_STMT) {
    FO_FOR_CHILDREN (section, statement)
      demands[section - root].is_apart = demands[section - root].follows_openmp = true;
  } else if (construct->forks) {
    demands[statement - root].follows_openmp = true;
    demands[work_of(construct) - root].is_apart = true;
  }
  /* The loop's body is cut in two here, and no mode or variable lasts from one part to the other.
   */
  if (fo_openmp_says(construct, "scan")) {
    FO_FOR_CHILDREN (part, statement->parent)
      demands[part - root].is_apart = part->kind != FO_DECL_STMT;
    demands[statement - root].follows_openmp = true;
  }
  if (fo_openmp_says(construct, "barrier taskwait taskyield taskgroup single"))
    demands[statement - root].stays_dynamic = true;
}

FoDemand *fo_modes_find(FoSummaries *summaries, const FoCode *code) {
  FoNode *root = code->tree->root;
  FoDemand *demands = fo_arena_alloc(code->tree->arena, root->size * sizeof *demands);
  Finder finder = {summaries, find_objects(code->tree)};
  FO_FOR_EACH (FoFunction, function, code->functions)
    FO_FOR_EACH (FoConstruct, construct, fo_openmp_constructs(function))
      if (construct->statement)
        mark_construct(construct, demands);
  FO_FOR_SUBTREE (node, root) {
    FoDemand *demand = &demands[node - root];
    demand->scope = node == root || node->kind == FO_COMPOUND_STMT
                        ? fo_rounding_named(fo_regions_state(code, node).round)
                        : demands[node->parent - root].scope;
    find_own(&finder, node, demand);
  }
  for (unsigned i = root->size; i-- > 0;) {
    FoDemand *demand = &demands[i];
    demand->all |= demand->own;
    demand->has_undirected |= demand->own && demand->scope == FO_DYNAMIC;
    if (i == 0 || (demand->is_apart &&
                   (fo_kind_is_tag(root[i].kind) || fo_kind_is_function(root[i].parent->kind))))
      continue;
    FoDemand *parent = &demands[root[i].parent - root];
    parent->all |= demand->is_apart ? FO_DYNAMIC : demand->all;
    parent->stays_dynamic |= demand->stays_dynamic || demand->is_apart;
    parent->has_undirected |= demand->has_undirected;
  }
  return demands;
}

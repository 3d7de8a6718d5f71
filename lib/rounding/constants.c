/* Finds the literals and constant expressions that have a direction. No switch at run time can
 * reach them, so they are rounded here. */
#include "rounding/constants.h"
#include "facts/conversions.h"
#include <float.h>
#include <math.h>

/* C++ computes these initializers during translation if it can. */
static bool may_be_folded(const FoNode *node) {
  while (node->parent && fo_kind_is_expression(node->kind) && node->kind != FO_LAMBDA_EXPR)
    node = node->parent;
  return node->kind == FO_FIELD_DECL || node->kind == FO_PARAM_DECL ||
         (node->kind == FO_VAR_DECL &&
          (fo_decl_is(node->decl, FO_HAS_STATIC_STORAGE) || fo_type_is_const(node->type)));
}

static bool would_round(const FoFacts *facts, const FoNode *node, FoRounding scope) {
  return node->kind == FO_CALL_EXPR ? fo_modes_of_call(facts->summaries, node, scope) == scope
                                    : fo_modes_rounds(node);
}

/* `(real)0.1` has a value for each type that `real` may stand for. */
static void follow_typedef(FoEvaluation evaluation, FoConstant *constant) {
  FoNode *operand = fo_node_is_cast(constant->node) ? fo_node_last_child(constant->node) : NULL;
  const char *name = operand ? fo_conversions_destination(operand).name : NULL;
  FoWide value;
  if (!name || (operand = fo_node_strip(operand))->type->kind != FO_TYPE_DOUBLE)
    return;
  FO_FOR_SUBTREE (part, operand)
    if (part->type->sugar || part->kind == FO_NAME_EXPR || part->kind == FO_C_CAST_EXPR)
      return;
  fo_evaluate(&evaluation, operand, &value);
  FoFormat format = fo_format_of(operand->tree->unit, FO_TYPE_FLOAT);
  FoAlternative narrow = {"float", format, fo_evaluate_conversion(&evaluation, format, value)};
  *constant =
      (FoConstant){constant->node, "",       value, evaluation.has_rounded || constant->is_replaced,
                   name,           {narrow}, 1};
}

/* `constexpr T third = T(1) / 3` has a value for each standard type that T may be. False if those
 * cannot be computed. */
static bool follow_parameter(FoEvaluation start, const FoType *parameter, FoConstant *constant) {
  static const char *const NAMES[] = {"float", "double", "long double"};
  for (unsigned i = 0; i < G_N_ELEMENTS(NAMES); i++) {
    FoEvaluation evaluation = start;
    FoAlternative *next = &constant->alternatives[constant->alternative_count];
    *next = (FoAlternative){NAMES[i], fo_format_of(parameter->unit, FO_TYPE_FLOAT + i), 0};
    if (!fo_evaluate_instance(&evaluation, constant->node, parameter, next->format, &next->value))
      return false;
    constant->alternative_count += evaluation.has_rounded && !isnan(next->value);
  }
  constant->type = fo_type_spelling(fo_type_unqualified(parameter));
  constant->is_replaced = constant->alternative_count > 0;
  return true;
}

/* The dependent type that the value is cast to, or is about to be; or NULL. */
static const FoType *parameter_of(const FoNode *value) {
  const FoType *type = fo_conversions_has_no_node(value)    ? fo_conversions_destination(value).type
                       : fo_conversions_cast_operand(value) ? value->type
                                                            : NULL;
  return type && type->kind == FO_TYPE_DEPENDENT && fo_conversions_may_be_number(type) ? type
                                                                                       : NULL;
}

/* A sum such as `Base::size + 1` is taken to be of integers, unless a type says otherwise. */
static bool may_round_in_instance(const FoNode *node) {
  const FoNode *operand = fo_conversions_cast_operand(node);
  if (operand)
    return fo_conversions_may_be_number(node->type) && fo_type_is_floating(operand->type) &&
           fo_conversions_may_round(operand, FLT_MANT_DIG);
  FoDependent operation = fo_dependent_operator(node);
  if (!operation.right || !fo_is_one_of(operation.sign, "+ - * /"))
    return false;
  FO_FOR_CHILDREN (part, (FoNode *)node)
    if (fo_type_is_floating(part->type) ||
        (part->type->kind == FO_TYPE_DEPENDENT && fo_conversions_cast_operand(part)))
      return true;
  return fo_conversions_destination(node).type != NULL;
}

typedef struct {
  const FoFacts *facts;
  GPtrArray *constants;
  FoReason problem;
} Search;

static void add(Search *search, FoConstant constant) {
  FoConstant *copy = FO_NEW(constant.node->tree->arena, FoConstant);
  *copy = constant;
  g_ptr_array_add(search->constants, copy);
}

static void refuse(Search *search, FoNode *node, FoRounding mode) {
  search->problem = fo_reason("round-unsupported", node,
                              "this constant cannot be computed in the direction %s; write its "
                              "value as a hexadecimal literal, or compute it at run time",
                              fo_rounding_name(mode));
}

/* Returns whether the whole of the node has been computed. */
static bool add_dependent(Search *search, FoNode *node, FoRounding mode) {
  FoConstant constant = {.node = node};
  const FoType *parameter = parameter_of(node);
  if (parameter &&
      follow_parameter((FoEvaluation){search->facts, mode, .depth = 0}, parameter, &constant)) {
    add(search, constant);
    return true;
  }
  bool is_call = fo_call_is_dependent(node) && fo_call_argument_count(node) >= 0;
  if (is_call ? would_round(search->facts, node, mode) : may_round_in_instance(node))
    refuse(search, node, mode);
  return false;
}

/* Likewise. */
static bool add_fixed(Search *search, FoNode *node, FoDemand demand) {
  const FoFacts *facts = search->facts;
  FoEvaluation evaluation = {facts, demand.scope, .depth = 0};
  FoFormat format = fo_format_of(facts->unit, node->type->kind);
  bool is_literal = node->kind == FO_FLOATING_LITERAL;
  bool is_single = facts->config->single_constants && fo_node_is_implicit(node) &&
                   node[1].kind == FO_FLOATING_LITERAL && node->type->kind == FO_TYPE_FLOAT;
  bool is_wanted = format.digits && (is_literal || is_single || node->is_constant ||
                                     (facts->unit->is_cxx && may_be_folded(node)));
  FoConstant constant = {node, format.suffix, .value = 0};
  if (!is_wanted || !fo_evaluate(&evaluation, node, &constant.value)) {
    if (node->is_constant && would_round(facts, node, demand.scope))
      refuse(search, node, demand.scope);
    return false;
  }
  if (evaluation.is_too_wide)
    search->problem =
        fo_reason("round-unsupported", node,
                  "the constant's type is wider than any of this machine's, so this constant "
                  "cannot be rounded here; write it outside the pragma's scope, in hexadecimal");
  if (is_literal)
    constant.suffix = evaluation.suffix;
  /* Outside functions there is no place for the switch that even an exact operation would get. */
  bool must_fold = !node->is_constant && !fo_node_function(node) && demand.all > FO_DYNAMIC;
  constant.is_replaced = (evaluation.has_rounded || must_fold) && !isnan(constant.value);
  follow_typedef(evaluation, &constant);
  add(search, constant);
  return true;
}

FoReason fo_round_constants(const FoFacts *facts, const FoCode *code, const FoDemand *demands,
                            GPtrArray *constants) {
  Search search = {facts, constants, {0}};
  const FoNode *computed = code->tree->root; /* The end of the last dependent constant. */
  FO_FOR_SUBTREE (node, code->tree->root) {
    FoDemand demand = demands[node - code->tree->root];
    if (demand.scope <= FO_TO_NEAREST || node->is_unevaluated || search.problem.rule ||
        !fo_kind_is_expression(node->kind))
      continue;
    if (!fo_conversions_is_dependent(node)) {
      node = add_fixed(&search, node, demand) ? fo_node_skip(node) : node;
    } else if (node->is_constant && node >= computed &&
               add_dependent(&search, node, demand.scope)) {
      computed = fo_node_end(node);
    }
  }
  return search.problem;
}

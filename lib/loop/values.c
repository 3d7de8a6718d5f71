/* Makes the values of the typed form. It simplifies integers and truth values, and never an
 * operation that may raise a flag. */
#include "loop/loop.h"
#include <math.h>

enum { MAX_VALUES = 2000 };

FoNumberType fo_number_type(FoTypeKind type) {
  static const FoNumberType TYPES[] = {
      [FO_TYPE_BOOL] = {"int", "ints", 0, true},
      [FO_TYPE_UCHAR] = {"unsigned char", "uchars", 1, true},
      [FO_TYPE_USHORT] = {"unsigned short", "ushorts", 2, true},
      [FO_TYPE_UINT] = {"unsigned", "uints", 4, true},
      [FO_TYPE_ULONG] = {"unsigned long", NULL, 8, true},
      [FO_TYPE_ULONGLONG] = {"unsigned long long", NULL, 8, true},
      [FO_TYPE_SCHAR] = {"signed char", "schars", 1, false},
      [FO_TYPE_SHORT] = {"short", "shorts", 2, false},
      [FO_TYPE_INT] = {"int", "ints", 4, false},
      [FO_TYPE_LONG] = {"long", NULL, 8, false},
      [FO_TYPE_LONGLONG] = {"long long", NULL, 8, false},
      [FO_TYPE_FLOAT] = {"float", "floats", 4, false},
      [FO_TYPE_DOUBLE] = {"double", "doubles", 8, false},
      [FO_TYPE_LONG_DOUBLE] = {"long double", NULL, 16, false}, /* At most. */
  };
  return type < G_N_ELEMENTS(TYPES) ? TYPES[type] : (FoNumberType){0};
}

static bool is_narrow(FoTypeKind type) {
  return fo_number_type(type).size == 1 || fo_number_type(type).size == 2;
}

bool fo_value_is_operation(const FoValue *value) {
  FoTypeKind from = value->operands[0] ? value->operands[0]->type : FO_TYPE_NONE;
  if (value->kind == FO_VALUE_CONVERT)
    return (fo_loop_is_real(value->type) || fo_loop_is_real(from)) &&
           (value->type != FO_TYPE_DOUBLE || from != FO_TYPE_INT);
  return fo_value_is_call(value) || value->kind == FO_VALUE_EXTREMUM ||
         ((value->kind == FO_VALUE_BINARY || value->kind == FO_VALUE_COMPARE) &&
          fo_loop_is_real(from));
}

static bool rounds(const FoValue *operation) {
  FoTypeKind from = operation->operands[0]->type;
  if (operation->kind == FO_VALUE_CONVERT)
    return fo_loop_is_real(operation->type) && !(fo_loop_is_real(from) && from < operation->type);
  if (operation->kind == FO_VALUE_LIBRARY)
    return !(fo_library_traits(operation->function) & FO_IGNORES_MODE);
  return operation->kind != FO_VALUE_COMPARE && operation->kind < FO_VALUE_FLOOR;
}

bool fo_value_is_fused(const FoValue *value) {
  return value->kind == FO_VALUE_NEGATE ? fo_value_is_fused(value->operands[0]) : value->is_fused;
}

/* Whether the value that is known can stand for the one that is wanted. */
static bool serves(const FoValue *known, const FoValue *wanted) {
  if (known->kind != wanted->kind || known->type != wanted->type)
    return false;
  switch (wanted->kind) {
  case FO_VALUE_NUMBER:
  case FO_VALUE_MODE:
    return known->number == wanted->number && !signbit(known->number) == !signbit(wanted->number);
  case FO_VALUE_INVARIANT:
    return fo_loop_is_same(known->node, wanted->node);
  case FO_VALUE_LOAD:
    return known->access == wanted->access && known->number == wanted->number &&
           (!known->mask || known->mask == wanted->mask);
  case FO_VALUE_NOT:
  case FO_VALUE_BINARY:
    return wanted->type == FO_TYPE_BOOL && known->op == wanted->op &&
           known->operands[0] == wanted->operands[0] && known->operands[1] == wanted->operands[1];
  default:
    return false;
  }
}

FoValue *fo_value_refuse(FoCountedLoop *loop, const char *why) {
  fo_loop_decline(loop, loop->at.origin, why);
  return loop->no;
}

FoValue *fo_value_make(FoCountedLoop *loop, FoValue value) {
  if (loop->obstacle.rule || loop->values->len > MAX_VALUES)
    return fo_value_refuse(loop, "it is too long");
  if (value.type == FO_TYPE_LONG_DOUBLE && !loop->is_stretch)
    return fo_value_refuse(loop, "it computes in a type other than float and double");
  if (fo_value_is_operation(&value)) {
    value.mask = loop->at.mask;
    value.mode = rounds(&value) ? loop->at.mode : NULL;
    if (rounds(&value) && !value.mode)
      return fo_value_refuse(loop, "the mode of this operation depends on the path to it");
  }
  value.mask = value.mask == loop->yes ? NULL : value.mask;
  value.stage = loop->at.stage;
  value.origin = loop->at.origin;
  FO_FOR_EACH (FoValue, known, loop->values)
    if (serves(known, &value))
      return known;
  FoValue *made = memcpy(FO_NEW(loop->arena, FoValue), &value, sizeof value);
  g_ptr_array_add(loop->values, made);
  return made;
}

FoValue *fo_value_number(FoCountedLoop *loop, double number, FoTypeKind type) {
  return fo_value_make(loop, (FoValue){FO_VALUE_NUMBER, type,
                                       .number = number || fo_loop_is_real(type) ? number : 0});
}

static bool is_number(const FoValue *value) {
  return value->kind == FO_VALUE_NUMBER;
}

static bool fits(double number, FoTypeKind type) {
  if (fo_loop_is_real(type))
    return type != FO_TYPE_FLOAT || (float)number == number;
  FoNumberType integer = fo_number_type(type);
  double limit = ldexp(1, MIN((8 * integer.size) - !integer.is_unsigned, 53));
  return number == trunc(number) && number < limit && number >= (integer.is_unsigned ? 0 : -limit);
}

/* Vectors have no long, so one that has come from an int is taken back to that. */
static FoValue *as_int(FoCountedLoop *loop, FoValue *value) {
  if (value->type != FO_TYPE_LONG && value->type != FO_TYPE_LONGLONG)
    return NULL;
  if (is_number(value) && fits(value->number, FO_TYPE_INT))
    return fo_value_number(loop, value->number, FO_TYPE_INT);
  bool is_widened = value->kind == FO_VALUE_CONVERT && value->operands[0]->type == FO_TYPE_INT;
  return is_widened ? value->operands[0] : NULL;
}

/* Likewise for a wide index, which a check before the loop finds to be small. */
static FoValue *as_small_index(FoCountedLoop *loop, const FoValue *value) {
  if (value->kind != FO_VALUE_INDEX || fo_number_type(value->type).size != 8 ||
      value->stage == FO_IN_INNER)
    return NULL;
  fo_loop_note_wrapping(loop, (FoTerm){value->node, (long long)value->number});
  return fo_value_make(
      loop, (FoValue){FO_VALUE_INDEX, FO_TYPE_INT, .number = value->number, .node = value->node});
}

static FoValue *truth_of(FoCountedLoop *loop, FoValue *value) {
  FoValue **operands = value->operands;
  if (is_number(value))
    return value->number ? loop->yes : loop->no;
  if (value->kind == FO_VALUE_SELECT && !fo_loop_is_real(value->type) && is_number(operands[1]) &&
      is_number(operands[2]))
    return fo_value_select(loop, operands[0], truth_of(loop, operands[1]),
                           truth_of(loop, operands[2]));
  value = is_narrow(value->type) ? fo_value_convert(loop, value, FO_TYPE_INT) : value;
  return fo_value_binary(loop, FO_OP_NE, value, fo_value_number(loop, 0, value->type));
}

/* Narrow integers are converted by way of int, in vectors as in scalars. */
FoValue *fo_value_convert(FoCountedLoop *loop, FoValue *value, FoTypeKind type) {
  if (value->type == type || loop->obstacle.rule)
    return value;
  if (type == FO_TYPE_BOOL)
    return truth_of(loop, value);
  if (!fo_number_type(type).scalar)
    return fo_value_refuse(loop, "it computes in a type that the tool does not follow");
  if (value->type == FO_TYPE_BOOL)
    value = fo_value_select(loop, value, fo_value_number(loop, 1, FO_TYPE_INT),
                            fo_value_number(loop, 0, FO_TYPE_INT));
  if (is_number(value) && fits(value->number, type))
    return fo_value_number(loop, value->number, type);
  value = as_int(loop, value) ?: value;
  if (fo_loop_is_real(type))
    value = as_small_index(loop, value) ?: value;
  if (type != FO_TYPE_INT && (is_narrow(value->type) || is_narrow(type)))
    value = fo_value_convert(loop, value, FO_TYPE_INT);
  return value->type == type
             ? value
             : fo_value_make(loop, (FoValue){FO_VALUE_CONVERT, type, .operands = {value}});
}

FoValue *fo_value_negate(FoCountedLoop *loop, FoValue *value) {
  if (!fo_loop_is_real(value->type))
    return fo_value_binary(loop, FO_OP_SUB, fo_value_number(loop, 0, value->type), value);
  return is_number(value)
             ? fo_value_number(loop, -value->number, value->type)
             : fo_value_make(loop, (FoValue){FO_VALUE_NEGATE, value->type, .operands = {value}});
}

FoValue *fo_value_not(FoCountedLoop *loop, FoValue *test) {
  if (is_number(test))
    return test->number ? loop->no : loop->yes;
  return test->kind == FO_VALUE_NOT
             ? test->operands[0]
             : fo_value_make(loop, (FoValue){FO_VALUE_NOT, FO_TYPE_BOOL, .operands = {test}});
}

/* NULL if it is not known which value the integers or truth values give. */
static FoValue *fold(FoCountedLoop *loop, FoOperator op, FoValue *left, FoValue *right) {
  double a = left->number;
  double b = right->number;
  if (left->type == FO_TYPE_BOOL && (is_number(left) || is_number(right)))
    return (is_number(left) ? (a != 0) == (op == FO_OP_AND) : (b != 0) != (op == FO_OP_AND)) ? right
                                                                                             : left;
  if (is_number(right) && b == 0 && (op & (FO_OP_ADD | FO_OP_SUB)))
    return left;
  if (!is_number(left) || !is_number(right) ||
      !(op & (FO_OPS_COMPARISON | FO_OP_MUL | FO_OP_ADD | FO_OP_SUB)))
    return NULL;
  FoOperator holding = a == b  ? FO_OP_EQ | FO_OP_LE | FO_OP_GE
                       : a < b ? FO_OP_NE | FO_OP_LE | FO_OP_LT
                               : FO_OP_NE | FO_OP_GE | FO_OP_GT;
  if (op & FO_OPS_COMPARISON)
    return op & holding ? loop->yes : loop->no;
  double result = op == FO_OP_MUL ? a * b : a + (op == FO_OP_ADD ? b : -b);
  return fits(result, left->type) ? fo_value_number(loop, result, left->type) : NULL;
}

/* Whether the operation is defined for every left operand, as that of an idle lane may be any. */
static bool is_total(const FoCountedLoop *loop, FoOperator op, const FoValue *right) {
  if (!(op & (FO_OP_DIV | FO_OP_REM | FO_OPS_SHIFT)))
    return true;
  return !loop->is_stretch && is_number(right) &&
         (op & FO_OPS_SHIFT ? right->number >= 0 && right->number < 32 : right->number > 0);
}

FoValue *fo_value_binary(FoCountedLoop *loop, FoOperator op, FoValue *left, FoValue *right) {
  bool compares = op & FO_OPS_COMPARISON;
  if (!fo_loop_is_real(left->type)) {
    if (!is_total(loop, op, right))
      return fo_value_refuse(loop, "this integer operation is not of a kind that the tool follows");
    FoValue *folded = fold(loop, op, left, right);
    if (folded)
      return folded;
    if (compares && as_int(loop, left) && as_int(loop, right))
      return fo_value_binary(loop, op, as_int(loop, left), as_int(loop, right));
  }
  return fo_value_make(loop, (FoValue){compares ? FO_VALUE_COMPARE : FO_VALUE_BINARY,
                                       compares ? FO_TYPE_BOOL : left->type,
                                       {left, right},
                                       .op = op});
}

/* What the value is where the test gives `truth`. */
static FoValue *given(FoCountedLoop *loop, FoValue *value, const FoValue *test, bool truth) {
  if (value->kind == FO_VALUE_SELECT && value->operands[0] == test)
    return value->operands[truth ? 1 : 2];
  if (value != test && (value->kind != FO_VALUE_NOT || value->operands[0] != test))
    return value;
  return truth == (value == test) ? loop->yes : loop->no;
}

static FoValue *select_truth(FoCountedLoop *loop, FoValue *test, FoValue *yes, FoValue *no) {
  FoValue *opposite = fo_value_not(loop, test);
  if (yes == loop->yes || no == loop->yes)
    return yes == loop->yes ? fo_value_binary(loop, FO_OP_OR, test, no)
                            : fo_value_binary(loop, FO_OP_OR, opposite, yes);
  FoValue *first = fo_value_binary(loop, FO_OP_AND, test, yes);
  return fo_value_binary(loop, FO_OP_OR, first, fo_value_binary(loop, FO_OP_AND, opposite, no));
}

FoValue *fo_value_select(FoCountedLoop *loop, FoValue *test, FoValue *yes, FoValue *no) {
  if (!yes || !no || yes == no)
    return yes ?: no;
  if (is_number(test))
    return test->number ? yes : no;
  if (test->kind == FO_VALUE_NOT)
    return fo_value_select(loop, test->operands[0], no, yes);
  yes = given(loop, yes, test, true);
  no = given(loop, no, test, false);
  if (yes == no)
    return yes;
  if (yes->type == FO_TYPE_BOOL)
    return select_truth(loop, test, yes, no);
  if (as_int(loop, yes) && as_int(loop, no))
    return fo_value_convert(loop, fo_value_select(loop, test, as_int(loop, yes), as_int(loop, no)),
                            yes->type);
  return fo_value_make(loop, (FoValue){FO_VALUE_SELECT, yes->type, .operands = {test, yes, no}});
}

static bool is_named_in_dead_arm(const FoCountedLoop *loop, const FoNode *variable) {
  FO_FOR_TOKENS (token, variable->tree->source, fo_node_span(loop->function->body))
    if (token->dead && fo_token_is(token, fo_node_name(variable)))
      return true;
  return false;
}

/* Whether the variable that the access is may be read by other code than the typed form. */
static bool outlives(const FoCountedLoop *loop, const FoAccess *access) {
  if (!access->variable || !fo_variable_is_private(access->variable) ||
      fo_type_is_array(access->variable->type) || fo_loop_is_read_at_end(access->variable) ||
      loop->has_branch || loop->environment.tested)
    return true;
  /* An assertion may read it in another build, unless FENV_ROUND has brought it. */
  if (loop->facts->config->in_place && !g_str_has_prefix(fo_node_name(access->variable), "fenv_"))
    return true;
  FO_FOR_SUBTREE (node, loop->node->tree->root)
    if (fo_loop_body_holds(loop, node))
      node = fo_node_skip(node);
    else if (node->target == access->variable)
      return true;
  return !loop->facts->config->is_for_one_build && is_named_in_dead_arm(loop, access->variable);
}

static bool is_needed(const FoCountedLoop *loop, const FoValue *value) {
  if (value->kind == FO_VALUE_UPDATE)
    return value->operands[0]->is_live;
  if (value->kind == FO_VALUE_STORE)
    return value->access->is_loaded || outlives(loop, value->access);
  return fo_value_is_statement(value) || fo_value_is_operation(value) ||
         (value->kind == FO_VALUE_CONVERT && fo_loop_is_real(value->type));
}

static void keep(FoValue *value) {
  if (value->is_live)
    return;
  value->is_live = true;
  if (value->kind == FO_VALUE_LOAD)
    value->access->is_loaded = true;
  FO_FOR_INPUTS (input, value)
    keep(*input);
}

void fo_loop_sweep(FoCountedLoop *loop) {
  FO_FOR_EACH (FoValue, value, loop->values)
    value->is_live = false;
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    FO_FOR_EACH (FoValue, value, loop->values)
      if (!value->is_live && is_needed(loop, value)) {
        keep(value);
        has_grown = true;
      }
  }
  GPtrArray *live = fo_arena_list(loop->arena);
  FO_FOR_EACH (FoValue, value, loop->values)
    if (value->is_live)
      g_ptr_array_add(live, value);
    else if (value->kind == FO_VALUE_STORE)
      value->access->store = NULL;
  loop->values = live;
}

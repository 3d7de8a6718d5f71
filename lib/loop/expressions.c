/* Reads the expressions that give numbers. What the loop's own text has that is invariant or
 * follows the counter stays text. A helper's text is out of scope there, so all of it is read. */
#include "loop/reader.h"
#include <math.h>

/* A literal that every type holds exactly, and that reads well when it is written out. */
static bool is_own_number(FoNode *node, double *value) {
  /* In an instance, a template's parameter has its value under it. */
  if (node->kind == FO_NAME_EXPR && node->size == 2 && node[1].kind == FO_INTEGER_LITERAL &&
      fo_decl_kind(node->decl) != FO_VAR_DECL)
    return fo_operation_literal(node, value);
  return !node->tree->source->tokens[fo_node_last_token(node)].is_word &&
         fo_loop_literal(node, value) && fabs(*value) < 1e15 &&
         *value * 1024 == trunc(*value * 1024) && *value == (float)*value;
}

/* A constant that takes no floating-point operation at run time. */
static bool is_constant(FoNode *node, double *value) {
  bool is_named =
      fo_decl_kind(node->decl) == FO_VAR_DECL && fo_type_is_const(node->type) &&
      (fo_decl_is(node->decl, FO_HAS_STATIC_STORAGE) || fo_decl_is(node->decl, FO_IS_CONSTEXPR));
  bool is_integer = !node->has_side_effects;
  FO_FOR_SUBTREE (part, node)
    is_integer = is_integer && !fo_type_is_floating(part->type);
  if (!is_named && !is_integer && node->kind != FO_FLOATING_LITERAL &&
      !fo_is_one_of(fo_loop_callee(node), "inf huge_val"))
    return false;
  FoFolded folded = fo_node_fold(node);
  *value = (double)folded.value;
  return folded.kind && !isnan(*value) && (!is_integer || fabs(*value) < 0x1p53);
}

/* NULL if the node must be read part by part. */
static FoValue *read_leaf(FoReader *reader, FoNode *node) {
  FoCountedLoop *loop = reader->loop;
  FoTypeKind type = node->type->kind;
  double number;
  FoAffine index;
  /* A double cannot tell whether it holds the whole of a long double. */
  if (type != FO_TYPE_LONG_DOUBLE &&
      (fo_read_is_own(reader) ? is_own_number(node, &number) : is_constant(node, &number)))
    return fo_value_number(loop, number, fo_number_type(type).scalar ? type : FO_TYPE_LONGLONG);
  if (!fo_read_is_own(reader) || node->kind == FO_PAREN_EXPR || fo_loop_is_in_system_macro(node) ||
      (fo_node_is_implicit(node) && fo_number_type(node[1].type->kind).scalar))
    return NULL;
  FoValue leaf = {FO_VALUE_INVARIANT, type, .node = node};
  unsigned objects = loop->objects->len;
  if (!fo_loop_is_invariant(loop, node)) {
    if (loop->is_stretch || !fo_loop_is_index(type) || !fo_loop_read_affine(loop, node, &index))
      return NULL;
    leaf.kind = FO_VALUE_INDEX;
    leaf.number = (double)index.stride;
  }
  /* In a stretch, a number in memory is loaded in its turn. */
  if (loop->is_stretch && loop->objects->len > objects && fo_loop_is_real(type)) {
    g_ptr_array_set_size(loop->objects, (int)objects);
    return NULL;
  }
  fo_read_quote(reader, node);
  return fo_value_make(loop, leaf);
}

/* Clang fuses a product that is an operand of a sum, perhaps negated, in the same expression. GCC
 * goes on to other statements, but a helper has fences around it. */
static void note_fusing(FoReader *reader, FoNode *node, FoValue *value) {
  FoState state = reader->frame->state;
  FoState around = reader->loop->state;
  for (bool is_negated = false;; node = fo_node_last_child(node))
    if (fo_node_is_unary(node, FO_OP_MINUS) && value->kind == FO_VALUE_NEGATE && !is_negated) {
      value = value->operands[0];
      is_negated = true;
    } else if (!fo_loop_cast_operand(node) &&
               !fo_node_is_unary(node, FO_OP_PLUS | FO_OP_EXTENSION)) {
      break;
    }
  if (value->kind != FO_VALUE_BINARY || value->op != FO_OP_MUL || !fo_loop_is_real(value->type) ||
      state.forbids_fusing || (!state.contracts && around.forbids_fusing))
    return;
  value->is_open |= node->kind == FO_NAME_EXPR && value->written_in == node->tree;
  if (fo_node_is_binary(node, FO_OP_MUL))
    value->is_fused = true;
  else if (node->kind != FO_CONDITIONAL_OPERATOR && node->kind != FO_INIT_LIST_EXPR &&
           !fo_node_is_binary(node, FO_OP_COMMA))
    return;
  if (!value->is_fused || state.contracts != around.contracts ||
      value->mode != reader->loop->at.mode)
    fo_read_refuse(reader, node, "its parts are contracted in different ways");
}

/* `node` is the right operand, or NULL. */
static FoValue *combine(FoReader *reader, FoOperator op, FoValue *left, FoValue *right,
                        FoNode *node) {
  double literal;
  if (node && (op & (FO_OP_ADD | FO_OP_SUB)))
    note_fusing(reader, node, right);
  if (node && op == FO_OP_DIV && right->kind == FO_VALUE_NUMBER && fo_loop_is_real(right->type) &&
      fo_operation_literal(node, &literal) && fo_loop_has_reciprocal(literal))
    return fo_value_binary(reader->loop, FO_OP_MUL, left,
                           fo_value_number(reader->loop, 1 / right->number, right->type));
  FoValue *value = fo_value_binary(reader->loop, op, left, right);
  if (node && op == FO_OP_MUL)
    value->written_in = node->tree;
  return value;
}

bool fo_loop_has_reciprocal(double divisor) {
  int exponent;
  return fabs(frexp(divisor, &exponent)) == 0.5 && abs(exponent) < 64 && fabs(divisor) != 1;
}

static FoValue *read_binary(FoReader *reader, FoNode *node) {
  FoNode *last = fo_node_last_child(node);
  FoTypeKind type = node[1].type->kind;
  if ((last->type->kind != type && !(node->op & FO_OPS_SHIFT)) || !fo_number_type(type).size ||
      node->op == FO_OP_THREE_WAY)
    return fo_read_refuse(reader, node, "this expression is not of a kind that the tool follows");
  FoValue *left = fo_read_as(reader, node + 1, type);
  FoValue *right = fo_read_as(reader, last, type);
  if (node->op & (FO_OP_ADD | FO_OP_SUB))
    note_fusing(reader, node + 1, left);
  return combine(reader, node->op, left, right, last);
}

/* C17 6.5.16.2: the operation is made in the wider type. Integers wrap alike in any, but the
 * sign of a divisor's type matters. */
static FoValue *read_update(FoReader *reader, FoNode *node, FoValue *old, FoValue *change) {
  FoCountedLoop *loop = reader->loop;
  FoTypeKind common = MAX(old->type, change->type);
  if (!fo_loop_is_real(common))
    common = fo_loop_is_index(old->type) ? old->type : FO_TYPE_INT;
  bool changes_sign = (node->op & (FO_OP_DIV | FO_OP_REM)) && !fo_loop_is_real(common) &&
                      change->type != common && fo_number_type(change->type).is_unsigned;
  if (old->type == FO_TYPE_BOOL || change->type == FO_TYPE_ENUM || changes_sign)
    return fo_read_refuse(reader, node, "this expression is not of a kind that the tool follows");
  old = fo_value_convert(loop, old, common);
  return combine(reader, node->op & ~FO_OPS_STEP, old, fo_value_convert(loop, change, common),
                 fo_node_is_increment(node) ? NULL : fo_node_last_child(node));
}

FoValue *fo_read_write(FoReader *reader, FoNode *node, FoObject *target) {
  FoCountedLoop *loop = reader->loop;
  FoNode *right = fo_node_last_child(node);
  if (node->type->kind == FO_TYPE_COMPLEX) {
    *target = fo_complex_write(reader, node);
    return loop->no;
  }
  if (node->type->kind == FO_TYPE_RECORD) {
    FoObject source = fo_read_object(reader, right);
    *target = fo_read_object(reader, node + 1);
    fo_object_copy(reader, *target, source);
    reader->assignments++;
    return loop->no;
  }
  FoValue *value = fo_node_is_increment(node) ? fo_value_number(loop, 1, FO_TYPE_INT)
                                              : fo_read_value(reader, right);
  *target = fo_read_object(reader, node + 1);
  FoValue *old = fo_node_is_binary(node, FO_OP_ASSIGN) ? NULL : fo_object_load(reader, *target);
  value = fo_value_convert(loop, old ? read_update(reader, node, old, value) : value,
                           target->type->kind);
  fo_object_store(reader, *target, value);
  reader->assignments++;
  return old && (node->op & FO_OP_POST_STEP) ? old : value;
}

/* C has no type for a truth value, so `local` is the cell itself. */
static void read_truth(FoReader *reader, FoNode *node, const FoObject *target) {
  fo_cell_set(reader, target->local, fo_read_as(reader, node, FO_TYPE_BOOL));
}

static FoValue *read_choice(FoReader *reader, FoNode *node) {
  FoCountedLoop *loop = reader->loop;
  FoNode *last = fo_node_last_child(node);
  FoObject result = fo_object_new(reader, node->type, NULL);
  FoValue *test = fo_read_as(reader, node + 1, FO_TYPE_BOOL);
  if (node->kind == FO_CONDITIONAL_OPERATOR) {
    fo_read_arms(reader, test, fo_node_child(node, 1), last, fo_read_into, &result);
    return fo_object_load(reader, result);
  }
  result.local = fo_cell_new(reader, NULL);
  fo_cell_set(reader, result.local, node->op == FO_OP_OR ? loop->yes : loop->no);
  fo_read_arms(reader, node->op == FO_OP_OR ? fo_value_not(loop, test) : test, last, NULL,
               read_truth, &result);
  return fo_cell_get(reader, result.local);
}

FoValue *fo_read_as(FoReader *reader, FoNode *node, FoTypeKind type) {
  return fo_value_convert(reader->loop, fo_read_value(reader, node), type);
}

FoValue *fo_read_value(FoReader *reader, FoNode *node) {
  FoCountedLoop *loop = reader->loop;
  FoTypeKind type = node->type->kind;
  FoNode *last = fo_node_last_child(node);
  FoObject object;
  if (!fo_read_goes_on(reader) || (!fo_loop_is_real(type) && !fo_type_is_integer(node->type)))
    return fo_read_refuse(reader, node,
                          loop->is_stretch ? "it computes in a type that the tool does not follow"
                                           : "it computes in a type other than float and double");
  FoValue *leaf = read_leaf(reader, node);
  if (leaf)
    return leaf;
  FoNode *captured = fo_closure_captured(reader, node);
  if (captured) {
    FoFrame *frame = fo_closure_leave(reader);
    leaf = fo_read_value(reader, captured);
    reader->frame = frame;
    return leaf;
  }
  reader->has_strict_code |= fo_state_is_strict(reader->frame->state);
  if (node->kind == FO_PAREN_EXPR || fo_node_is_unary(node, FO_OP_EXTENSION))
    return fo_read_value(reader, last);
  if (fo_loop_cast_operand(node) || fo_node_is_unary(node, FO_OP_PLUS)) {
    if (fo_read_is_own(reader) && fo_node_is_cast(node) && !fo_node_is_implicit(node))
      g_ptr_array_add(loop->relied_on, node);
    return fo_read_as(reader, last, type);
  }
  if (node->kind == FO_INIT_LIST_EXPR)
    return last ? fo_read_as(reader, last, type) : fo_value_number(loop, 0, type);
  if (fo_node_is_unary(node, FO_OP_MINUS))
    return fo_value_negate(loop, fo_read_as(reader, last, type));
  if (fo_node_is_unary(node, FO_OP_NOT))
    return fo_value_not(loop, fo_read_as(reader, last, FO_TYPE_BOOL));
  if (fo_node_is_write(node))
    return fo_read_write(reader, node, &object);
  if (fo_node_is_binary(node, FO_OP_COMMA)) {
    fo_read_effect(reader, node + 1);
    return fo_read_value(reader, last);
  }
  if (node->kind == FO_CONDITIONAL_OPERATOR || fo_node_is_binary(node, FO_OP_AND | FO_OP_OR))
    return read_choice(reader, node);
  if (fo_node_is_binary(node, FO_OPS_ARITHMETIC | FO_OPS_INTEGER | FO_OPS_COMPARISON))
    return read_binary(reader, node);
  bool is_name = node->kind == FO_NAME_EXPR || node->kind == FO_MEMBER_EXPR;
  if (is_name && fo_decl_kind(node->decl) != FO_FIELD_DECL && fo_node_fold(node).kind &&
      !g_hash_table_contains(reader->frame->bindings, node->target))
    return fo_read_refuse(reader, node, "this constant is not of a kind that the tool follows");
  if (is_name || node->kind == FO_SUBSCRIPT_EXPR || node->kind == FO_CALL_EXPR ||
      fo_node_is_unary(node, FO_OP_DEREF))
    return fo_object_load(reader, fo_read_object(reader, node));
  return fo_read_refuse(reader, node, "this expression is not of a kind that the tool follows");
}

void fo_read_effect(FoReader *reader, FoNode *node) {
  FoObject object;
  node = fo_node_strip(node);
  FoInduction *induction = fo_node_is_write(node)
                               ? fo_loop_induction(reader->loop, fo_node_strip(node + 1)->target)
                               : NULL;
  if (induction) {
    induction->is_reached = true;
    if (induction->update != node || !fo_read_is_certain(reader))
      fo_read_refuse(reader, node, "it steps a counter in some iterations only");
  } else if (fo_node_is_binary(node, FO_OP_COMMA)) {
    fo_read_effect(reader, node + 1);
    fo_read_effect(reader, fo_node_last_child(node));
  } else if (fo_node_is_cast(node) && node->type->kind == FO_TYPE_VOID && node->size > 1) {
    fo_read_effect(reader, fo_node_last_child(node));
  } else if (fo_node_is_write(node)) {
    fo_read_write(reader, node, &object);
  } else if (node->kind == FO_CALL_EXPR) {
    fo_read_object(reader, node);
  } else if (node->kind != FO_NAME_EXPR) {
    fo_read_value(reader, node);
  }
}

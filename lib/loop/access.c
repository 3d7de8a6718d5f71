/* What stays the same in a loop, and which elements it walks over. */
#include "loop/loop.h"

enum { MAX_CONSTANT = 1 << 20 }; /* Of an offset or a factor, so that their sums cannot overflow. */

FoNode *fo_loop_private_variable(const FoNode *name) {
  return name->kind == FO_NAME_EXPR && name->target && fo_variable_is_private(name->target)
             ? name->target
             : NULL;
}

FoNode *fo_loop_cast_operand(const FoNode *node) {
  bool gives_value = fo_node_is_implicit(node) || node->kind == FO_PAREN_EXPR ||
                     (fo_node_is_cast(node) && node->category == FO_PRVALUE);
  return gives_value && node->size > 1 ? fo_node_last_child(node) : NULL;
}

static bool is_address(const FoNode *node) {
  return fo_loop_is_address(node->type);
}

/* What the member is selected from, if it lies in that at an offset of its own; else NULL. */
static FoNode *whole_of(const FoNode *member) {
  bool is_field = member->kind == FO_MEMBER_EXPR && member->size > 1 &&
                  fo_kind_is_expression(member[1].kind) && fo_decl_offset(member->decl) >= 0;
  return is_field ? (FoNode *)member + 1 : NULL;
}

FoNode *fo_loop_local_variable(const FoNode *lvalue) {
  lvalue = fo_node_strip(lvalue);
  if (whole_of(lvalue) && !is_address(lvalue + 1))
    return fo_loop_local_variable(lvalue + 1);
  FoNode *variable = lvalue->kind == FO_NAME_EXPR ? lvalue->target : NULL;
  return variable && !fo_decl_is(variable->decl, FO_HAS_STATIC_STORAGE) &&
                 !fo_type_is_reference(variable->type)
             ? variable
             : NULL;
}

/* Whether the lvalue is, or is part of, a variable that no store through a pointer can change. */
static bool is_out_of_reach(const FoNode *place) {
  const FoNode *root = place;
  while (root->kind == FO_MEMBER_EXPR && root->size > 1 && !is_address(root + 1) &&
         !fo_type_is_reference(fo_decl_type(root->decl)))
    root = fo_node_strip(root + 1);
  if (root->kind != FO_NAME_EXPR)
    return false;
  return (root == place && fo_loop_private_variable(root)) ||
         (fo_type_is_const(place->type) && fo_type_is_const(fo_decl_type(root->decl)));
}

/* Notes a read of the object. The check that no store changes it will need its address. */
static bool read_object(FoCountedLoop *loop, FoNode *place) {
  if (fo_type_is_array(place->type) || place->type->kind == FO_TYPE_RECORD ||
      (is_out_of_reach(place) && !fo_node_is_bit_field(place)))
    return true;
  g_ptr_array_add(loop->objects, place);
  return fo_node_has_address(place);
}

static bool is_invariant_name(FoCountedLoop *loop, FoNode *name) {
  const FoInduction *induction = fo_loop_induction(loop, name->target);
  if (induction || g_hash_table_contains(loop->writes, name->target))
    return induction && !induction->update && induction->step == 0;
  FoKind kind = fo_decl_kind(name->decl);
  if (kind == FO_VAR_DECL || kind == FO_PARAM_DECL)
    return read_object(loop, name);
  return kind == FO_ENUM_CONSTANT_DECL || kind == FO_VALUE_TEMPLATE_PARAM_DECL ||
         (!kind && fo_node_integer(name, &(long long){0}));
}

/* Converting or testing a floating operand is an operation. */
static bool has_invariant_parts(FoCountedLoop *loop, FoNode *node) {
  FO_FOR_CHILDREN (child, node)
    if (fo_kind_is_expression(child->kind) && !child->is_constant &&
        ((fo_type_is_floating(child->type) && child->type->kind != node->type->kind) ||
         !fo_loop_is_invariant(loop, child)))
      return false;
  return true;
}

/* The text will stand before the loop, where the body's variables are not in scope. */
static bool is_invariant_size(const FoCountedLoop *loop, FoNode *node) {
  FO_FOR_SUBTREE (part, node)
    if (part->target && fo_loop_body_holds(loop, part->target))
      return false;
  return fo_node_integer(node, &(long long){0});
}

static bool is_invariant_call(FoCountedLoop *loop, FoNode *call) {
  FoOperands operands = fo_loop_operands(call);
  if (operands.op == FO_OP_ADD || operands.op == FO_OP_SUB)
    return fo_loop_is_invariant(loop, operands.left) && fo_loop_is_invariant(loop, operands.right);
  if (is_address(call) &&
      (fo_call_is_elided(call) || (fo_call_constructs(call) && fo_call_is_implicit(call))))
    return is_address(call + 1) && fo_loop_is_invariant(loop, call + 1);
  if (fo_is_one_of(fo_loop_callee(call), "inf huge_val"))
    return true;
  FoNode *object = fo_loop_container(call);
  if (!object || !fo_loop_is_invariant(loop, object))
    return false;
  return object != call + 1 ||
         (fo_loop_is_invariant(loop, fo_node_last_child(call)) && read_object(loop, call));
}

static bool is_invariant(FoCountedLoop *loop, FoNode *node) {
  bool is_floating = fo_type_is_floating(node->type);
  unsigned objects = loop->objects->len;
  switch (node->kind) {
  case FO_INTEGER_LITERAL:
  case FO_FLOATING_LITERAL:
  case FO_CHARACTER_LITERAL:
  case FO_BOOL_LITERAL:
  case FO_THIS_EXPR:
    return true;
  case FO_SIZEOF_EXPR:
    return is_invariant_size(loop, node);
  case FO_NAME_EXPR:
    return is_invariant_name(loop, node);
  case FO_MEMBER_EXPR:
    return fo_decl_kind(node->decl) == FO_FIELD_DECL && has_invariant_parts(loop, node) &&
           read_object(loop, node);
  case FO_SUBSCRIPT_EXPR:
    return has_invariant_parts(loop, node) && read_object(loop, node);
  case FO_UNARY_OPERATOR:
    if (node->op == FO_OP_DEREF)
      return has_invariant_parts(loop, node) && read_object(loop, node);
    return (node->op & (FO_OP_PLUS | FO_OP_MINUS | FO_OP_COMPLEMENT | FO_OP_NOT)) &&
           has_invariant_parts(loop, node);
  case FO_BINARY_OPERATOR:
    return !is_floating && (node->op & (FO_OPS_ARITHMETIC | FO_OPS_INTEGER | FO_OPS_COMPARISON)) &&
           has_invariant_parts(loop, node);
  case FO_CALL_EXPR:
    return is_invariant_call(loop, node);
  case FO_CONDITIONAL_OPERATOR: /* The checks would take the address of what an arm may not read. */
    return !is_floating && has_invariant_parts(loop, node) && loop->objects->len == objects;
  default:
    return fo_loop_cast_operand(node) && (!is_floating || !fo_operation_of(node)) &&
           is_floating == fo_type_is_floating(fo_node_last_child(node)->type) &&
           has_invariant_parts(loop, node);
  }
}

bool fo_loop_is_invariant(FoCountedLoop *loop, FoNode *node) {
  unsigned objects = loop->objects->len;
  if (is_invariant(loop, node))
    return true;
  g_ptr_array_set_size(loop->objects, (int)objects);
  return false;
}

/* Two macros may have the same value in this build alone, so literals are told by their text. */
static bool is_same_text(FoNode *left, FoNode *right) {
  const char *text = left->tree->source->text;
  FoSpan a = fo_node_span(left);
  FoSpan b = fo_node_span(right);
  return a.end - a.begin == b.end - b.begin &&
         memcmp(text + a.begin, text + b.begin, a.end - a.begin) == 0;
}

bool fo_loop_is_same(FoNode *left, FoNode *right) {
  if (left->size != right->size)
    return false;
  for (unsigned i = 0; i < left->size; i++) {
    FoNode *a = left + i;
    FoNode *b = right + i;
    if (a->kind != b->kind || a->op != b->op || a->size != b->size || a->decl != b->decl ||
        a->type->canonical != b->type->canonical)
      return false;
    if (a->size == 1 && !a->decl && a->kind != FO_THIS_EXPR &&
        (!is_same_text(a, b) || fo_node_fold(a).value != fo_node_fold(b).value))
      return false;
  }
  return true;
}

bool fo_affine_is_parallel(const FoAffine *left, const FoAffine *right) {
  if (left->stride != right->stride || left->terms->len != right->terms->len)
    return false;
  for (unsigned i = 0; i < left->terms->len; i++) {
    FoTerm a = g_array_index(left->terms, FoTerm, i);
    FoTerm b = g_array_index(right->terms, FoTerm, i);
    if (a.factor != b.factor || !fo_loop_is_same(a.node, b.node))
      return false;
  }
  return true;
}

static bool is_small_constant(const FoNode *node, long long *value) {
  double number;
  bool is_small = fo_loop_literal(fo_node_strip(node), &number) && ABS(number) < MAX_CONSTANT;
  *value = is_small ? (long long)number : 0;
  return is_small;
}

static bool add_affine(FoCountedLoop *loop, FoNode *node, long long factor, FoAffine *sum);
static bool add_address(FoCountedLoop *loop, FoNode *node, FoAffine *sum);

static bool add_term(FoAffine *sum, FoNode *node, long long factor) {
  g_array_append_val(sum->terms, ((FoTerm){node, factor}));
  return true;
}

/* Adds `node`, which is `part` times an invariant. The inner loop alone may change that. */
static bool add_multiple(FoCountedLoop *loop, FoNode *node, FoNode *part, long long factor,
                         FoAffine *sum) {
  FoAffine affine;
  if (!fo_loop_read_affine(loop, part, &affine) || affine.stride != 0)
    return false;
  sum->is_inner |= affine.is_inner;
  return add_term(sum, node, factor);
}

static bool add_product(FoCountedLoop *loop, FoNode *node, long long factor, FoAffine *sum) {
  FoNode *right = fo_node_last_child(node);
  long long constant;
  FoNode *other = is_small_constant(right, &constant) ? node + 1 : right;
  if (other != right || is_small_constant(node + 1, &constant))
    return ABS(factor) < MAX_CONSTANT && add_affine(loop, other, factor * constant, sum);
  other = fo_loop_is_invariant(loop, right) ? node + 1 : right;
  return (other != right || fo_loop_is_invariant(loop, node + 1)) &&
         add_multiple(loop, node, other, factor, sum);
}

static bool add_index(FoCountedLoop *loop, FoNode *index, const FoType *element, long long sign,
                      FoAffine *sum) {
  long long size = fo_type_size(element);
  if (!fo_type_is_integer(index->type))
    return false;
  return size > 0 && size < MAX_CONSTANT ? add_affine(loop, index, sign * size, sum)
                                         : add_multiple(loop, index, index, sign, sum);
}

bool fo_loop_add_index(FoCountedLoop *loop, FoNode *index, const FoType *element,
                       FoAffine *address) {
  GArray *terms = fo_arena_array(loop->arena, sizeof(FoTerm));
  address->terms = g_array_append_vals(terms, address->terms->data, address->terms->len);
  return add_index(loop, index, element, 1, address);
}

/* The element of the address, or of the container that the call subscripts. */
static const FoType *element_of(FoCountedLoop *loop, FoNode *node, bool is_call) {
  const FoType *element = is_call ? node->type : fo_loop_element(node->type);
  if (!fo_type_is_scalar(element) && fo_type_size(element) > 0)
    g_array_append_val(loop->sizes, ((FoTerm){node, fo_type_size(element)}));
  return element;
}

/* A cast keeps the stride, unless it is to a narrow integer or to a pointer to another type. */
static bool keeps_stride(const FoNode *cast, const FoNode *operand) {
  if (is_address(cast) && is_address(operand))
    return fo_type_same(fo_loop_element(cast->type), fo_loop_element(operand->type));
  return fo_loop_is_index(cast->type->kind) && fo_loop_is_index(operand->type->kind);
}

static bool add_varying(FoCountedLoop *loop, FoNode *node, long long factor, FoAffine *sum) {
  const FoInduction *induction = fo_loop_induction(loop, node->target);
  FoNode *last = fo_node_last_child(node);
  if (induction && !induction->update)
    return add_affine(loop, fo_node_initializer(induction->declaration), factor, sum);
  if (induction && induction->is_inner) {
    sum->is_inner = true;
    return loop->at.stage == FO_IN_INNER && add_term(sum, node, factor);
  }
  if (induction) {
    long long size = is_address(node) ? fo_type_size(element_of(loop, node, false)) : 1;
    sum->stride += factor * induction->step * size;
    return size > 0 && add_term(sum, node, factor);
  }
  FoOperands operands = fo_loop_operands(node);
  long long sign = operands.op == FO_OP_SUB ? -1 : 1;
  if ((operands.op == FO_OP_ADD || operands.op == FO_OP_SUB) &&
      node->kind != FO_COMPOUND_ASSIGNMENT) {
    if (is_address(operands.left) != is_address(node) || is_address(operands.right))
      return false;
    return add_affine(loop, operands.left, factor, sum) &&
           (is_address(node)
                ? add_index(loop, operands.right, element_of(loop, operands.left, false), sign, sum)
                : add_affine(loop, operands.right, sign * factor, sum));
  }
  if (operands.op == FO_OP_MEMBER_POINTER && !operands.right)
    return add_affine(loop, operands.left, factor, sum);
  if (operands.op == FO_OP_ADDRESS)
    return add_address(loop, operands.left, sum);
  if (fo_type_is_array(node->type) && (node->kind == FO_SUBSCRIPT_EXPR || whole_of(node)))
    return add_address(loop, node, sum);
  if (fo_node_is_binary(node, FO_OP_MUL))
    return add_product(loop, node, factor, sum);
  if (!fo_loop_cast_operand(node) || !keeps_stride(node, last))
    return false;
  if (!fo_node_is_implicit(node) && node->kind != FO_PAREN_EXPR)
    g_ptr_array_add(loop->relied_on, node);
  return add_affine(loop, last, factor, sum);
}

/* Signed arithmetic does not wrap, and the bound keeps the counter from doing so. */
static bool may_wrap(const FoCountedLoop *loop, const FoNode *node) {
  const FoNode *operand = fo_loop_cast_operand(node);
  const FoInduction *induction = fo_loop_induction(loop, node->target);
  if (operand ? operand->type->kind == node->type->kind
              : induction && (induction == loop->count.counter || induction->is_inner))
    return false;
  return node->type->kind == FO_TYPE_UINT || (operand && node->type->kind == FO_TYPE_INT);
}

void fo_loop_note_wrapping(FoCountedLoop *loop, FoTerm part) {
  for (unsigned i = 0; i < loop->wrapping->len; i++)
    if (fo_loop_is_same(g_array_index(loop->wrapping, FoTerm, i).node, part.node))
      return;
  g_array_append_val(loop->wrapping, part);
}

/* Adds `factor` times the node. */
static bool add_affine(FoCountedLoop *loop, FoNode *node, long long factor, FoAffine *sum) {
  long long constant;
  if (!is_address(node) && !fo_type_is_integer(node->type))
    return false;
  if (is_small_constant(node, &constant)) {
    sum->offset += factor * constant;
    return true;
  }
  if (fo_loop_is_invariant(loop, node)) {
    g_ptr_array_add(loop->relied_on, node);
    return add_term(sum, node, factor);
  }
  FoAffine before = *sum;
  sum->is_inner = false;
  if (!add_varying(loop, node, factor, sum) || (sum->is_inner && may_wrap(loop, node)))
    return false;
  sum->is_inner |= before.is_inner;
  if (factor != 0 && may_wrap(loop, node))
    fo_loop_note_wrapping(loop, (FoTerm){node, (sum->stride - before.stride) / factor});
  return true;
}

bool fo_loop_read_affine(FoCountedLoop *loop, FoNode *node, FoAffine *affine) {
  *affine = (FoAffine){.terms = fo_arena_array(loop->arena, sizeof(FoTerm))};
  return add_affine(loop, node, 1, affine);
}

bool fo_loop_steps_pointer(const FoNode *lvalue) {
  return fo_node_is_unary(lvalue, FO_OP_DEREF) && fo_node_is_unary(lvalue + 1, FO_OP_POST_STEP);
}

FoNode *fo_loop_stepped_index(const FoNode *lvalue) {
  if (lvalue->kind != FO_SUBSCRIPT_EXPR && fo_loop_container(lvalue) != lvalue + 1)
    return NULL;
  FoNode *index = fo_node_last_child(lvalue);
  index += fo_node_is_implicit(index) && fo_number_type(index->type->kind).size == 8;
  return fo_node_is_unary(index, FO_OP_POST_STEP) && fo_loop_is_index(index->type->kind) &&
                 index[1].kind == FO_NAME_EXPR
             ? index + 1
             : NULL;
}

FoSpan fo_loop_span(FoNode *node) {
  return (FoSpan){fo_node_span(node).begin,
                  fo_node_span(fo_loop_steps_pointer(node) ? node + 2 : node).end};
}

/* A member of an implicit `this`, whose address has no term. */
static bool is_own_member(const FoNode *node) {
  return node->kind == FO_MEMBER_EXPR && node->size == 1 && fo_decl_offset(node->decl) >= 0 &&
         fo_decl_parent(node->decl) == fo_decl_parent(node->tree->root->decl);
}

/* The element of an address, or of a container, that `index` selects. */
static bool add_element(FoCountedLoop *loop, FoNode *node, FoNode *index, FoAffine *sum) {
  FoNode *base = node + 1;
  if (node->kind == FO_SUBSCRIPT_EXPR)
    return is_address(base) && add_affine(loop, base, 1, sum) &&
           add_index(loop, index, element_of(loop, base, false), 1, sum);
  g_ptr_array_add(loop->relied_on, base);
  return fo_loop_is_invariant(loop, base) && add_term(sum, fo_node_strip(base), 1) &&
         add_index(loop, index, element_of(loop, node, true), 1, sum);
}

static bool add_address(FoCountedLoop *loop, FoNode *node, FoAffine *sum) {
  FoNode *base = node + 1;
  FoOperands operands = fo_loop_operands(node);
  if (node->kind == FO_PAREN_EXPR ||
      (fo_node_is_implicit(node) && fo_type_same(node->type, base->type)))
    return add_address(loop, base, sum);
  if (operands.op == FO_OP_DEREF)
    return is_address(operands.left) && add_affine(loop, operands.left, 1, sum);
  if (node->kind == FO_SUBSCRIPT_EXPR || fo_loop_container(node) == base)
    return add_element(loop, node, fo_node_last_child(node), sum);
  if (whole_of(node)) {
    sum->offset += fo_decl_offset(node->decl);
    return is_address(base) ? add_affine(loop, base, 1, sum) : add_address(loop, base, sum);
  }
  if (loop->is_stretch && is_own_member(node)) {
    sum->offset += fo_decl_offset(node->decl);
    return true;
  }
  if (node->kind == FO_NAME_EXPR && node->target)
    return !fo_loop_body_holds(loop, node->target) && node->target->parent != loop->node &&
           !fo_loop_induction(loop, node->target) && add_term(sum, node, 1);
  return fo_loop_is_invariant(loop, node) && add_term(sum, node, 1);
}

bool fo_loop_read_address(FoCountedLoop *loop, FoNode *lvalue, FoAffine *address) {
  *address = (FoAffine){.terms = fo_arena_array(loop->arena, sizeof(FoTerm))};
  /* Its text is used without the `++`, which a macro must not supply. */
  if (fo_loop_steps_pointer(lvalue))
    return fo_loop_induction(loop, lvalue[2].target) &&
           !fo_token_obstacle(lvalue->tree->source, fo_node_last_token(lvalue)) &&
           add_affine(loop, lvalue + 2, 1, address);
  return (fo_node_has_address(lvalue) || fo_loop_private_variable(lvalue)) &&
         add_address(loop, lvalue, address);
}

bool fo_loop_read_stepped(FoCountedLoop *loop, FoNode *lvalue, FoAffine *address) {
  FoNode *index = fo_loop_stepped_index(lvalue);
  const FoInduction *induction = index ? fo_loop_induction(loop, index->target) : NULL;
  *address = (FoAffine){.terms = fo_arena_array(loop->arena, sizeof(FoTerm))};
  return induction && induction->update == index->parent && fo_node_has_address(lvalue) &&
         add_element(loop, lvalue, index, address);
}

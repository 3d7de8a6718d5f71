/* What stays the same in a loop, and which elements it walks over. */
#include "syntax/macro.h"
#include "vector/loop.h"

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

/* libclang gives an array parameter the type that it was declared with. */
static bool is_address(const FoNode *node) {
  return node->type->kind == FO_TYPE_POINTER || fo_type_is_array(node->type);
}

/* A vector loop would check the subscript of one lane only. */
static bool checks_subscripts(FoUnit *unit) {
  FoMacro *hardening = fo_macro_named(unit, "_LIBCPP_HARDENING_MODE");
  return fo_macro_named(unit, "_GLIBCXX_ASSERTIONS") ||
         (hardening && hardening->body->len > 0 &&
          !g_str_has_suffix(hardening->body->pdata[0], "_DEFAULT") &&
          !g_str_has_suffix(hardening->body->pdata[0], "_NONE"));
}

FoNode *fo_loop_container(const FoNode *call) {
  FoDecl *method = call->decl;
  if (call->kind != FO_CALL_EXPR || fo_decl_kind(method) != FO_METHOD_DECL ||
      !fo_decl_is(method, FO_IS_SYSTEM))
    return NULL;
  FoDecl *owner = fo_decl_parent(method);
  if (!fo_is_one_of(fo_decl_name(owner), "vector array span valarray") ||
      !fo_is_one_of(fo_decl_name(fo_decl_parent(owner)), "std __1 __ndk1"))
    return NULL;
  if (g_str_equal(fo_decl_name(method), "size"))
    return fo_call_object(call);
  bool is_subscript = g_str_equal(fo_decl_name(method), "operator[]") && fo_node_child(call, 2) &&
                      fo_type_is_integer(fo_node_last_child(call)->type);
  return is_subscript && !checks_subscripts(method->unit) ? (FoNode *)call + 1 : NULL;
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
    return induction && induction->step == 0;
  FoKind kind = fo_decl_kind(name->decl);
  if (kind == FO_VAR_DECL || kind == FO_PARAM_DECL)
    return read_object(loop, name);
  return kind == FO_ENUM_CONSTANT_DECL || kind == FO_VALUE_TEMPLATE_PARAM_DECL;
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
    if (part->target && fo_node_holds(loop->parts.body, part->target))
      return false;
  return fo_node_integer(node, &(long long){0});
}

static bool is_invariant_call(FoCountedLoop *loop, FoNode *call) {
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
  if (left->terms->len != right->terms->len)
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

static bool add_product(FoCountedLoop *loop, FoNode *node, long long factor, FoAffine *sum) {
  FoNode *right = fo_node_last_child(node);
  long long constant;
  FoNode *other = is_small_constant(right, &constant) ? node + 1 : right;
  return (other != right || is_small_constant(node + 1, &constant)) && ABS(factor) < MAX_CONSTANT &&
         add_affine(loop, other, factor * constant, sum);
}

/* A cast keeps the stride, unless it is to a narrow integer or to a pointer to another type. */
static bool keeps_stride(const FoNode *cast, const FoNode *operand) {
  if (is_address(cast) && is_address(operand))
    return fo_type_same(fo_type_inner(cast->type), fo_type_inner(operand->type));
  return fo_loop_is_index(cast->type->kind) && fo_loop_is_index(operand->type->kind);
}

static bool add_varying(FoCountedLoop *loop, FoNode *node, long long factor, FoAffine *sum) {
  const FoInduction *induction = fo_loop_induction(loop, node->target);
  FoNode *last = fo_node_last_child(node);
  if (induction && !induction->update)
    return add_affine(loop, fo_node_initializer(induction->declaration), factor, sum);
  if (induction) {
    g_array_append_val(sum->terms, ((FoTerm){node, factor}));
    sum->stride += factor * induction->step;
    return true;
  }
  if (fo_node_is_binary(node, FO_OP_ADD | FO_OP_SUB))
    return (is_address(node) || !is_address(last)) && add_affine(loop, node + 1, factor, sum) &&
           add_affine(loop, last, node->op == FO_OP_ADD ? factor : -factor, sum);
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
  if (operand ? operand->type->kind == node->type->kind
              : node->target == loop->counter->declaration)
    return false;
  return node->type->kind == FO_TYPE_UINT || (operand && node->type->kind == FO_TYPE_INT);
}

static void note_wrapping(FoCountedLoop *loop, FoTerm part) {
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
    g_array_append_val(sum->terms, ((FoTerm){node, factor}));
    g_ptr_array_add(loop->relied_on, node);
    return true;
  }
  long long stride = sum->stride;
  if (!add_varying(loop, node, factor, sum))
    return false;
  if (factor != 0 && may_wrap(loop, node))
    note_wrapping(loop, (FoTerm){node, (sum->stride - stride) / factor});
  return true;
}

bool fo_loop_read_affine(FoCountedLoop *loop, FoNode *node, FoAffine *affine) {
  *affine = (FoAffine){.terms = fo_arena_array(loop->arena, sizeof(FoTerm))};
  return add_affine(loop, node, 1, affine);
}

static bool steps_pointer(const FoNode *place) {
  return fo_node_is_unary(place, FO_OP_DEREF) && fo_node_is_unary(place + 1, FO_OP_POST_STEP);
}

FoSpan fo_loop_span(FoNode *node) {
  return (FoSpan){fo_node_span(node).begin,
                  fo_node_span(steps_pointer(node) ? node + 2 : node).end};
}

static bool read_address(FoCountedLoop *loop, FoAccess *access) {
  FoNode *place = access->node;
  FoNode *base = place + 1;
  FoNode *index = fo_node_last_child(place);
  /* Its text is used without the `++`, which a macro must not supply. */
  if (steps_pointer(place))
    return fo_loop_induction(loop, base[1].target) &&
           !fo_token_obstacle(place->tree->source, fo_node_last_token(place)) &&
           fo_loop_read_affine(loop, base + 1, &access->address);
  if (fo_node_is_unary(place, FO_OP_DEREF))
    return fo_loop_read_affine(loop, base, &access->address);
  if (place->kind == FO_SUBSCRIPT_EXPR)
    return fo_loop_read_affine(loop, index, &access->address) &&
           add_affine(loop, base, 1, &access->address);
  if (fo_loop_container(place) != base || !fo_loop_is_invariant(loop, base) ||
      !fo_loop_read_affine(loop, index, &access->address))
    return false;
  g_array_append_val(access->address.terms, ((FoTerm){base, 1}));
  g_ptr_array_add(loop->relied_on, base);
  return true;
}

FoAccess *fo_loop_read_access(FoCountedLoop *loop, FoNode *place, bool is_store) {
  FoAccess *access = FO_NEW(loop->arena, FoAccess);
  *access = (FoAccess){place, .is_store = is_store};
  if (!fo_node_has_address(place) || !read_address(loop, access))
    return NULL;
  g_ptr_array_add(loop->accesses, access);
  g_ptr_array_add(loop->relied_on, place);
  return access;
}

/* Reads the operations on complex numbers that treat each part by itself. Such a number is an array
 * of two (C17 6.2.5, C++20 [complex.numbers]). Products and quotients of two complex numbers are
 * not read: compilers and libraries compute them in their own ways, and again if they get a NaN. */
#include "loop/reader.h"

enum { REAL, IMAGINARY };

typedef struct {
  FoValue *parts[2]; /* A real operand has no imaginary part, which is not the same as zero. */
} Complex;

static const struct {
  const char *names;
  FoOperator op;
} OPERATORS[] = {{"operator+ operator+=", FO_OP_ADD},
                 {"operator- operator-=", FO_OP_SUB},
                 {"operator* operator*=", FO_OP_MUL},
                 {"operator/ operator/=", FO_OP_DIV}};

FoObject fo_complex_part(FoReader *reader, FoObject whole, int index) {
  const FoType *type = fo_loop_complex_part(whole.type);
  if (reader->loop->is_stretch)
    fo_read_refuse(reader, NULL, "it computes in a type that the tool does not follow");
  reader->loop->has_helpers = true;
  FoObject part = fo_object_part(reader, whole, index * fo_type_size(type), type);
  part.anchor.is_part = true;
  if (whole.name)
    part.name = fo_arena_printf(reader->loop->arena, index ? "%s_im" : "%s_re", whole.name);
  return part;
}

static Complex load(FoReader *reader, FoObject object) {
  if (!fo_loop_complex_part(object.type))
    return (Complex){{fo_object_load(reader, object)}};
  FoValue *real = fo_object_load(reader, fo_complex_part(reader, object, REAL));
  return (Complex){{real, fo_object_load(reader, fo_complex_part(reader, object, IMAGINARY))}};
}

static FoObject store(FoReader *reader, FoObject object, Complex value) {
  for (int i = REAL; i <= IMAGINARY && !reader->loop->obstacle.rule; i++)
    fo_object_store(reader, fo_complex_part(reader, object, i),
                    value.parts[i] ?: fo_value_number(reader->loop, 0, FO_TYPE_INT));
  return object;
}

/* C17 G.5 */
static Complex combine(FoReader *reader, FoOperator op, Complex left, Complex right) {
  FoCountedLoop *loop = reader->loop;
  FoValue *a = left.parts[IMAGINARY];
  FoValue *b = right.parts[IMAGINARY];
  if (b && (op == FO_OP_DIV || (a && op == FO_OP_MUL)))
    fo_read_refuse(reader, NULL, "it multiplies two complex numbers, or divides by one");
  if (loop->obstacle.rule)
    return (Complex){{loop->no, loop->no}};
  FoValue *real = fo_value_binary(loop, op, left.parts[REAL], right.parts[REAL]);
  if ((a && b) || (op & (FO_OP_MUL | FO_OP_DIV)))
    return (Complex){
        {real, fo_value_binary(loop, op, a ?: left.parts[REAL], b ?: right.parts[REAL])}};
  return (Complex){{real, b && op == FO_OP_SUB ? fo_value_negate(loop, b) : a ?: b}};
}

/* Whether the operand is of the complex type, or of the type of its parts. */
static bool is_operand(const FoNode *node, const FoType *complex) {
  return node && (fo_type_same(node->type, complex) ||
                  node->type->kind == fo_loop_complex_part(complex)->kind);
}

static Complex negate(FoCountedLoop *loop, Complex value, int first_part) {
  for (int i = first_part; i <= IMAGINARY && !loop->obstacle.rule; i++)
    value.parts[i] = fo_value_negate(loop, value.parts[i]);
  return value;
}

static bool read_binary(FoReader *reader, FoNode *call, FoObject *result) {
  const char *name = fo_decl_name(call->decl);
  FoOperator op = g_str_equal(name, "operator=") ? FO_OP_ASSIGN : FO_OP_NONE;
  for (size_t i = 0; i < G_N_ELEMENTS(OPERATORS); i++)
    op = fo_is_one_of(name, OPERATORS[i].names) ? OPERATORS[i].op : op;
  if (!op || !is_operand(fo_call_argument(call, 0), call->type) ||
      !is_operand(fo_call_argument(call, 1), call->type))
    return false;
  FoObject right = fo_read_object(reader, fo_call_argument(call, 1));
  FoObject left = fo_read_object(reader, fo_call_argument(call, 0));
  Complex value = load(reader, right);
  /* The libraries write `x - z` as `-z + x`. */
  if (op == FO_OP_SUB && !fo_loop_complex_part(left.type)) {
    value = negate(reader->loop, value, REAL);
    op = FO_OP_ADD;
  }
  if (op != FO_OP_ASSIGN)
    value = combine(reader, op, load(reader, left), value);
  bool assigns = g_str_has_suffix(name, "=");
  *result = store(reader, assigns ? left : fo_object_new(reader, call->type, NULL), value);
  reader->assignments += assigns;
  return true;
}

static bool holds_product(FoNode *value) {
  FO_FOR_SUBTREE (node, value)
    if (node->type->kind == FO_TYPE_COMPLEX && (node->op & FO_OP_MUL))
      return true;
  return false;
}

static bool read_unary(FoReader *reader, FoNode *call, FoNode *operand, FoObject *result) {
  const char *name = *fo_loop_callee(call) ? fo_loop_callee(call) : fo_decl_name(call->decl);
  if (!operand || !fo_loop_complex_part(operand->type) ||
      !fo_is_one_of(name, "real imag creal cimag conj operator-") || call->category != FO_PRVALUE)
    return false;
  if (!fo_loop_complex_part(call->type) && holds_product(operand))
    fo_read_refuse(reader, call, "Clang may fuse this part of a complex product with a sum");
  FoObject whole = fo_read_object(reader, operand);
  *result = fo_object_new(reader, call->type, NULL);
  if (reader->loop->obstacle.rule)
    return true;
  if (fo_loop_complex_part(call->type))
    store(reader, *result,
          negate(reader->loop, load(reader, whole), g_str_equal(name, "conj") ? IMAGINARY : REAL));
  else
    fo_object_copy(reader, *result, fo_complex_part(reader, whole, g_str_has_suffix(name, "imag")));
  return true;
}

bool fo_complex_read_call(FoReader *reader, FoNode *call, FoObject *result) {
  bool is_member = call->decl->kind == FO_METHOD_DECL &&
                   fo_loop_complex_part(fo_decl_type(fo_decl_parent(call->decl)));
  int count = fo_call_argument_count(call);
  if (!is_member && !*fo_loop_callee(call))
    return false;
  if (count == 2)
    return fo_loop_complex_part(call->type) && !fo_call_object(call) &&
           read_binary(reader, call, result);
  return count == !is_member &&
         read_unary(reader, call, is_member ? fo_call_object(call) : fo_call_argument(call, 0),
                    result);
}

void fo_complex_construct(FoReader *reader, FoNode *call, FoObject object) {
  Complex value = {0};
  for (int i = REAL; i <= IMAGINARY; i++) {
    FoNode *argument = fo_call_defaulted(call, i) ? NULL : fo_call_argument(call, i);
    if (argument && !is_operand(argument, object.type))
      fo_read_refuse(reader, call, "it converts a structure");
    else if (argument && fo_loop_complex_part(argument->type))
      value = load(reader, fo_read_object(reader, argument));
    else if (argument)
      value.parts[i] = fo_read_value(reader, argument);
  }
  store(reader, object, value);
}

static Complex refuse(FoReader *reader, FoNode *node) {
  FoValue *nothing =
      fo_read_refuse(reader, node, "this expression is not of a kind that the tool follows");
  return (Complex){{nothing, nothing}};
}

/* Compilers differ in where they give a real operand a zero part, so no conversion is read. */
static Complex read_operand(FoReader *reader, FoNode *node, const FoType *type) {
  FoNode *last = fo_node_last_child(node);
  if (!fo_read_goes_on(reader) || !fo_loop_complex_part(type) || !is_operand(node, type))
    return refuse(reader, node);
  if (node->type->kind != FO_TYPE_COMPLEX)
    return (Complex){{fo_read_as(reader, node, node->type->kind)}};
  if (fo_loop_cast_operand(node) && last->type->kind == FO_TYPE_COMPLEX)
    return read_operand(reader, last, type);
  if (fo_node_is_unary(node, FO_OP_MINUS))
    return negate(reader->loop, read_operand(reader, last, type), REAL);
  if (fo_node_is_binary(node, FO_OPS_ARITHMETIC)) {
    Complex left = read_operand(reader, node + 1, type);
    return combine(reader, node->op, left, read_operand(reader, last, type));
  }
  if (node->kind == FO_NAME_EXPR || node->kind == FO_MEMBER_EXPR || node->kind == FO_CALL_EXPR ||
      node->kind == FO_SUBSCRIPT_EXPR || fo_node_is_unary(node, FO_OP_DEREF))
    return load(reader, fo_read_object(reader, node));
  return refuse(reader, node);
}

static Complex read_assigned(FoReader *reader, FoNode *node, const FoType *type) {
  bool is_real = fo_node_is_implicit(node) && node[1].type->kind != FO_TYPE_COMPLEX;
  return read_operand(reader, node + is_real, type);
}

void fo_complex_read_into(FoReader *reader, FoNode *node, const FoObject *target) {
  store(reader, *target, read_assigned(reader, node, target->type));
}

FoObject fo_complex_write(FoReader *reader, FoNode *assignment) {
  bool is_plain = fo_node_is_binary(assignment, FO_OP_ASSIGN);
  if (fo_node_is_increment(assignment))
    refuse(reader, assignment);
  Complex value = (is_plain ? read_assigned : read_operand)(reader, fo_node_last_child(assignment),
                                                            assignment->type);
  FoObject target = fo_read_object(reader, assignment + 1);
  if (!is_plain)
    value = combine(reader, assignment->op, load(reader, target), value);
  reader->assignments++;
  return store(reader, target, value);
}

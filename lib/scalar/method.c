/* Chooses how a fast path does without changes of mode, and declines it if that does not pay. */
#include "scalar/path.h"
#include "syntax/macro.h"

/* In about the half nanoseconds that they take. */
enum {
  BUDGET = 56, /* Two changes of mode take a little more. */
  CORRECTION_COST = 3,
  INTEGER_CORRECTION_COST = 5, /* Of a product, a quotient or a root, with no fma to use. */
  WAIT_COST = 9,               /* For each correction that must end before another can start. */
};

enum { MAX_CHECKS = 8 };

static bool is_mode(const FoValue *mode, FoDirection direction) {
  return mode->kind == FO_VALUE_MODE && mode->number == direction;
}

static bool is_plain_type(FoTypeKind type) {
  return !fo_number_type(type).is_unsigned || fo_number_type(type).size < 4;
}

/* Compilers expand the others in ways that suit only the default mode. */
static void check_operations(FoCountedLoop *code) {
  FO_FOR_EACH (FoValue, value, code->values) {
    if (value->kind >= FO_VALUE_LRINT && value->kind <= FO_VALUE_TRUNC)
      fo_loop_decline(code, value->origin, "it rounds to an integer");
    if (value->kind == FO_VALUE_CONVERT && fo_value_is_operation(value) &&
        !(is_plain_type(value->type) && is_plain_type(value->operands[0]->type)))
      fo_loop_decline(code, value->origin, "it converts an unsigned integer");
  }
}

bool fo_path_has_work(const FoCountedLoop *code) {
  FO_FOR_EACH (FoValue, value, code->values)
    if (value->mode && value->mode != code->entry)
      return true;
  return false;
}

bool fo_path_lists_result(const FoType *type) {
  if (fo_type_is_array(type))
    return fo_path_lists_result(fo_type_inner(type));
  if (type->kind != FO_TYPE_RECORD)
    return true;
  FO_FOR_EACH (FoDecl, field, fo_type_fields(type))
    if (!fo_decl_is(field, FO_IS_PUBLIC) || !fo_path_lists_result(fo_decl_type(field)))
      return false;
  return !type->unit->is_cxx || (fo_type_is_pod(type) && fo_type_methods(type, NULL)->len == 0);
}

/* A class with constructors is made of its bytes. */
static void check_result(FoCountedLoop *code) {
  if (!code->result || fo_path_lists_result(code->result))
    return;
  FoTypeKind type = FO_TYPE_NONE;
  long long size = 0;
  FO_FOR_EACH (FoValue, value, code->values)
    if (value->kind == FO_VALUE_RESULT) {
      type = type ?: value->type;
      size += value->type == type ? fo_number_type(type).size : 0;
    }
  if (size != fo_type_size(code->result))
    fo_loop_decline(code, code->last, "it returns a class whose members differ in type");
}

bool fo_path_corrects(const FoPath *path, const FoValue *value) {
  const FoValue *mode = value->mode;
  return path->method == FO_BY_CORRECTING && mode && mode != path->code->entry &&
         mode != path->code->environment.final && !is_mode(mode, FO_TO_NEAREST);
}

static bool has_fma(const FoCountedLoop *code) {
  return fo_macro_named(code->facts->unit, "__FMA__") ||
         fo_macro_named(code->facts->unit, "__FMA4__") ||
         fo_macro_named(code->facts->unit, "__aarch64__") ||
         fo_decl_attribute(code->function->node->decl, "target") ||
         fo_decl_attribute(code->function->node->decl, "target_clones");
}

/* GCC fuses across statements too. */
static bool may_fuse(const FoCountedLoop *code, const FoValue *sum) {
  const FoConfig *config = code->facts->config;
  FO_FOR_OPERANDS (operand, sum) {
    const FoValue *product = *operand;
    while (product->kind == FO_VALUE_NEGATE)
      product = product->operands[0];
    if ((sum->op & (FO_OP_ADD | FO_OP_SUB)) && product->op == FO_OP_MUL &&
        product->mode == sum->mode && (code->state.contracts || config->contracts_anywhere) &&
        (product->is_fused || config->gcc || config->contracts_anywhere))
      return true;
  }
  return false;
}

/* Even with no fma to use, Clang makes `-a * b + c` of `c - a * b`, which rounds the other way. It
 * takes the left product if there are two. */
static bool negates_factor(const FoCountedLoop *code, const FoValue *sum) {
  if (!code->facts->config->clang || !code->state.contracts || !(sum->op & (FO_OP_ADD | FO_OP_SUB)))
    return false;
  bool is_right = !fo_value_is_fused(sum->operands[0]);
  const FoValue *term = sum->operands[is_right];
  return fo_value_is_fused(term) &&
         (term->kind == FO_VALUE_NEGATE) != (is_right && sum->op == FO_OP_SUB);
}

static void keep_apart(FoPath *path, const FoAccess *stored, const FoAccess *loaded) {
  FO_FOR_EACH (FoOverlap, known, path->apart)
    if (known->first == stored && known->second == loaded)
      return;
  FoOverlap *pair = FO_NEW(path->code->arena, FoOverlap);
  *pair = (FoOverlap){.first = stored, .second = loaded};
  g_ptr_array_add(path->apart, pair);
}

/* Nothing is stored while the slow path may still take over. */
static bool can_put_off(FoPath *path, const FoValue *store) {
  bool is_later = false;
  FO_FOR_EACH (FoValue, load, path->code->values) {
    is_later |= load == store;
    if (!is_later || load->kind != FO_VALUE_LOAD ||
        !fo_access_may_overlap(store->access, load->access))
      continue;
    if (fo_affine_is_parallel(&store->access->address, &load->access->address) ||
        !store->access->is_always_used || !load->access->is_always_used)
      return false;
    keep_apart(path, store->access, load->access);
  }
  return path->apart->len <= MAX_CHECKS;
}

/* Only some arms of a branch are taken. */
static double cost_of(const FoCountedLoop *code, const FoValue *value) {
  bool is_quick =
      (value->op & (FO_OP_ADD | FO_OP_SUB)) || (value->type == FO_TYPE_DOUBLE && has_fma(code));
  double cost = is_quick ? CORRECTION_COST : INTEGER_CORRECTION_COST;
  for (const FoValue *mask = value->mask; mask;
       mask = mask->op == FO_OP_AND ? mask->operands[0] : NULL)
    cost /= 2;
  return cost;
}

/* The most corrections that follow each other, each taking what the one before gave. */
static unsigned longest_chain(const FoPath *path) {
  g_autoptr(GHashTable) lengths = g_hash_table_new(NULL, NULL);
  unsigned longest = 0;
  FO_FOR_EACH (FoValue, value, path->code->values) {
    unsigned length = 0;
    FO_FOR_OPERANDS (operand, value)
      length = MAX(length, GPOINTER_TO_UINT(g_hash_table_lookup(lengths, *operand)));
    length += fo_path_corrects(path, value);
    g_hash_table_insert(lengths, value, GUINT_TO_POINTER(length));
    longest = MAX(longest, length);
  }
  return longest;
}

/* The path must end in the mode that it starts in, which it tests if the statements name one. */
static bool can_correct(FoPath *path) {
  const FoCountedLoop *code = path->code;
  const FoValue *final = code->environment.final;
  double cost = WAIT_COST * longest_chain(path);
  if (!code->facts->unit->target.has_vector_loops || code->environment.switches < 2 ||
      (final->kind == FO_VALUE_MODE && final != code->entry && !is_mode(final, FO_TO_NEAREST)))
    return false;
  FO_FOR_EACH (FoValue, value, code->values) {
    if (value->kind == FO_VALUE_STORE && !can_put_off(path, value))
      return false;
    if (!fo_path_corrects(path, value))
      continue;
    if ((value->kind != FO_VALUE_BINARY && value->kind != FO_VALUE_SQRT) ||
        value->type == FO_TYPE_LONG_DOUBLE || negates_factor(code, value))
      return false;
    cost += cost_of(code, value);
    path->may_fuse |= may_fuse(code, value);
  }
  return cost < BUDGET && !(path->may_fuse && has_fma(code));
}

static unsigned count_switches(const FoCountedLoop *code) {
  const FoValue *mode = code->entry;
  unsigned count = 0;
  FO_FOR_EACH (FoValue, value, code->values) {
    count += value->mode && value->mode != mode;
    mode = value->mode ?: mode;
  }
  return count + (mode != code->environment.final);
}

static void check_form(FoCountedLoop *code) {
  check_operations(code);
  check_result(code);
  fo_loop_find_assumptions(code);
}

void fo_path_choose(FoPath *path) {
  FoCountedLoop *code = path->code;
  check_form(code);
  path->method = FO_BY_CORRECTING;
  if (!can_correct(path)) {
    *path = (FoPath){code, path->instance, FO_BY_MERGING, .apart = fo_arena_list(code->arena)};
    fo_batch_negate(code);
    path->switches = count_switches(code);
    if (path->switches >= code->environment.switches)
      fo_loop_decline(code, code->node, "its operations need each of them");
  }
  fo_batch_find_extrema(code);
}

static bool is_fixed(const FoValue *mode, FoNode *loop) {
  if (mode->kind == FO_VALUE_MODE)
    return true;
  const FoNode *variable = fo_loop_private_variable(fo_node_strip(mode->node));
  FO_FOR_SUBTREE (node, loop)
    if (node == variable || (variable && node->target == variable && fo_use_of(node) != FO_READS))
      return false;
  return variable;
}

/* The loop's own clauses will run in another mode. */
static bool ignores_mode(FoNode *node) {
  FoOperation operation = fo_operation_of(node);
  if (node->kind == FO_CALL_EXPR)
    return fo_loop_container(node) || fo_loop_operands(node).op || fo_call_is_elided(node) ||
           g_str_equal(fo_loop_callee(node), "fabs") ||
           (fo_call_constructs(node) && fo_loop_is_address(node->type));
  if (node->kind == FO_VAR_DECL)
    return !fo_decl_is(node->decl, FO_HAS_ATTRIBUTES) &&
           (fo_type_is_numbers(fo_type_referent(node->type)) || fo_loop_is_address(node->type));
  return (!fo_operation_is_real(operation) || operation == FO_COMPARISON) &&
         !fo_loop_obstacle_in(node) && node->kind != FO_UNEXPOSED_EXPR &&
         node->kind != FO_NEW_EXPR && node->kind != FO_DELETE_EXPR &&
         node->kind != FO_STATEMENT_EXPR && node->kind != FO_LAMBDA_EXPR;
}

static bool is_plain_range(FoNode *loop) {
  const FoType *range = fo_node_child(loop, 1)->type;
  return loop[1].kind == FO_VAR_DECL && !fo_decl_is(loop[1].decl, FO_HAS_ATTRIBUTES) &&
         (fo_type_is_reference(loop[1].type) || fo_type_is_scalar(loop[1].type) ||
          fo_type_is_pod(loop[1].type)) &&
         (range->kind == FO_TYPE_CONSTANT_ARRAY || fo_loop_is_container(range)) &&
         fo_type_same(fo_type_referent(loop[1].type), fo_loop_element(range));
}

/* An assertion that is turned off is void. */
static bool may_become_arithmetic(FoNode *clause) {
  FO_FOR_SUBTREE (node, clause)
    if (fo_type_is_floating(node->type) || node->type->kind == FO_TYPE_VOID)
      return fo_loop_may_change(clause);
  return false;
}

static void check_clauses(FoCountedLoop *code, FoNode *loop) {
  static const char CLAUSES[] = "the loop's clauses compute, or call a function";
  static const char MACRO[] = "a macro in its clauses may compute in another build";

  if (loop->kind == FO_RANGE_FOR_STMT && !is_plain_range(loop))
    fo_loop_decline(code, loop, CLAUSES);
  FO_FOR_SUBTREE (node, loop)
    if (node == code->node || (loop->kind == FO_RANGE_FOR_STMT && node == loop + 1))
      node = fo_node_skip(node);
    else if (!ignores_mode(node))
      fo_loop_decline(code, node, CLAUSES);
    else if (node->parent == loop && fo_node_is_placed(node) && may_become_arithmetic(node))
      fo_loop_decline(code, node, MACRO);
}

bool fo_path_lifts(FoNode *loop) {
  FoNode *init = loop->kind == FO_FOR_STMT ? fo_node_loop(loop).init : NULL;
  if (!init)
    return false;
  const FoToken *tokens = loop->tree->source->tokens;
  const FoToken *keyword = &tokens[fo_node_first_token(loop)];
  const FoToken *end = &tokens[fo_statement_last_token(init)];
  return !keyword->call && !keyword[1].call && !end->call && fo_token_is(end, ";");
}

/* The tests of types stand before the loop. */
static bool hides_tested_name(const FoCountedLoop *code, FoNode *loop) {
  FoNode *init = loop->kind == FO_FOR_STMT ? fo_node_loop(loop).init : NULL;
  return code->assumptions->len > 0 &&
         (loop->kind == FO_RANGE_FOR_STMT || (init && !fo_path_lifts(loop)));
}

void fo_path_choose_for_loop(FoPath *path, FoNode *loop) {
  FoCountedLoop *code = path->code;
  path->method = FO_BY_HOISTING;
  check_form(code);
  check_clauses(code, loop);
  if (hides_tested_name(code, loop))
    fo_loop_decline(code, loop, "what it declares may have another type in another build");
  if (code->environment.switches == 0)
    fo_loop_decline(code, loop, "only some iterations change the mode");
  FO_FOR_EACH (FoValue, mode, code->environment.modes)
    if (!is_fixed(mode, loop))
      fo_loop_decline(code, mode->node, "it sets a mode that may differ between iterations");
  path->carries_mode = fo_batch_carry_mode(code) && code->environment.final != code->entry;
  fo_batch_negate(code);
  FO_FOR_EACH (FoValue, value, code->values) {
    if (value->mode && path->mode && value->mode != path->mode)
      fo_loop_decline(code, loop, "its iterations need more than one mode");
    path->mode = value->mode ?: path->mode;
  }
  fo_batch_find_extrema(code);
}

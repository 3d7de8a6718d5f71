/* What stays the same in a loop, which elements it walks over, and what may overlap. */
#include "facts/operations.h"
#include "syntax/macro.h"
#include "vector/loop.h"

enum { MAX_OVERLAPS = 48, MAX_LANES = 16 };

static bool escapes(FoLoopHost *host, const FoNode *declaration) {
  if (!host->escaping) {
    FoTree *tree = declaration->tree;
    host->escaping = fo_arena_table(tree->arena, NULL, NULL);
    FO_FOR_SUBTREE (node, tree->root)
      if (node->kind == FO_NAME_EXPR && (fo_use_of(node) & FO_ESCAPES) &&
          node->parent->kind != FO_LAMBDA_EXPR)
        g_hash_table_add(host->escaping, node->target);
  }
  return g_hash_table_contains(host->escaping, declaration);
}

FoNode *fo_loop_private_variable(FoLoopReader *reader, const FoNode *name) {
  FoNode *variable = name->kind == FO_NAME_EXPR ? name->target : NULL;
  if (!variable || (variable->kind != FO_VAR_DECL && variable->kind != FO_PARAM_DECL) ||
      fo_decl_is(variable->decl, FO_HAS_STATIC_STORAGE))
    return NULL;
  FoTypeKind type = variable->type->kind;
  bool is_reference = type == FO_TYPE_LVALUE_REFERENCE || type == FO_TYPE_RVALUE_REFERENCE;
  return is_reference || escapes(reader->host, variable) ? NULL : variable;
}

static bool is_cast(const FoNode *node) {
  return fo_node_is_cast(node) || node->kind == FO_PAREN_EXPR;
}

/* libclang gives an array parameter the type that it was declared with. */
static bool is_address(const FoNode *node) {
  return node->type->kind == FO_TYPE_POINTER || fo_type_is_array(node->type);
}

FoNode *fo_loop_container(const FoNode *call) {
  FoTree *tree = call->tree;
  FoDecl *method = call->decl;
  if (call->kind != FO_CALL_EXPR || fo_decl_kind(method) != FO_METHOD_DECL || call->size < 3 ||
      !fo_decl_is(method, FO_IS_SYSTEM))
    return NULL;
  FoDecl *owner = fo_decl_parent(method);
  const char *name = fo_decl_name(method);
  const char *space = fo_decl_name(fo_decl_parent(owner));
  if (!fo_is_one_of(fo_decl_name(owner), "vector array span valarray") ||
      !fo_is_one_of(space, "std __1 __ndk1"))
    return NULL;
  if (g_str_equal(name, "size"))
    return (call + 1)->kind == FO_MEMBER_EXPR ? (FoNode *)call + 2 : NULL;
  /* A vector loop would check the subscript of its first lane only. */
  FoMacro *hardening = fo_macro_named(tree->unit, "_LIBCPP_HARDENING_MODE");
  bool is_checked = fo_macro_named(tree->unit, "_GLIBCXX_ASSERTIONS") ||
                    (hardening && hardening->body->len > 0 &&
                     !g_str_has_suffix(hardening->body->pdata[0], "_DEFAULT") &&
                     !g_str_has_suffix(hardening->body->pdata[0], "_NONE"));
  return g_str_equal(name, "operator[]") && !is_checked && fo_node_child(call, 2) &&
                 fo_type_is_integer(fo_node_last_child(call)->type)
             ? (FoNode *)call + 1
             : NULL;
}

/* Notes a read of the object, which a store could change. */
static bool note_object(FoLoopReader *reader, FoNode *node) {
  const FoType *type = node->type->canonical;
  if (fo_type_is_array(type) || type->kind == FO_TYPE_RECORD)
    return true;
  const FoNode *root = node;
  while (root->kind == FO_MEMBER_EXPR && root->size > 1 && !is_address(root + 1))
    root = fo_node_strip(root + 1);
  const FoNode *variable = root->target;
  if (variable && fo_decl_is(variable->decl, FO_SAYS_REGISTER))
    return true;
  if (root->kind == FO_CALL_EXPR && root->type->kind == FO_TYPE_BOOL)
    return false; /* An element of vector<bool> has no address. */
  g_ptr_array_add(reader->objects, node);
  return !fo_node_is_bit_field(node);
}

static bool is_invariant_name(FoLoopReader *reader, FoNode *name) {
  FoDecl *declaration = name->decl;
  FoNode *local = name->target;
  const FoIndex *index = g_hash_table_lookup(reader->indices, local);
  if (index)
    return !index->advances;
  if (local == reader->counter || g_hash_table_contains(reader->changed, local))
    return false;
  if (fo_decl_kind(declaration) != FO_VAR_DECL && fo_decl_kind(declaration) != FO_PARAM_DECL)
    return fo_decl_kind(declaration) == FO_ENUM_CONSTANT_DECL ||
           fo_decl_kind(declaration) == FO_VALUE_TEMPLATE_PARAM_DECL;
  bool is_constant = fo_type_is_const(fo_decl_type(declaration));
  return is_constant || fo_loop_private_variable(reader, name) || note_object(reader, name);
}

static bool has_invariant_parts(FoLoopReader *reader, FoNode *node) {
  FO_FOR_CHILDREN (child, node)
    if (fo_kind_is_expression(child->kind) && !child->is_constant &&
        !fo_loop_is_invariant(reader, child))
      return false;
  return true;
}

/* The check for overlaps takes the address of each object, even one that a turn would not read. */
static bool is_invariant_choice(FoLoopReader *reader, FoNode *node) {
  unsigned count = reader->objects->len;
  return !fo_type_is_floating(node->type) && has_invariant_parts(reader, node) &&
         reader->objects->len == count;
}

static bool is_invariant_call(FoLoopReader *reader, FoNode *call) {
  FoNode *object = fo_loop_container(call);
  if (!object || !fo_loop_is_invariant(reader, object))
    return false;
  return object != call + 1 ||
         (fo_loop_is_invariant(reader, fo_node_last_child(call)) && note_object(reader, call));
}

static bool is_invariant(FoLoopReader *reader, FoNode *node) {
  if (fo_operation_of(node))
    return false;
  switch (node->kind) {
  case FO_INTEGER_LITERAL:
  case FO_FLOATING_LITERAL:
  case FO_CHARACTER_LITERAL:
  case FO_THIS_EXPR:
    return true;
  case FO_SIZEOF_EXPR:
    return fo_node_integer(node, &(long long){0});
  case FO_NAME_EXPR:
    return is_invariant_name(reader, node);
  case FO_MEMBER_EXPR:
    return fo_decl_kind(node->decl) == FO_FIELD_DECL && has_invariant_parts(reader, node) &&
           note_object(reader, node);
  case FO_SUBSCRIPT_EXPR:
    return !fo_type_is_vector(node[1].type) && has_invariant_parts(reader, node) &&
           note_object(reader, node);
  case FO_UNARY_OPERATOR:
    if (node->op == FO_OP_DEREF)
      return has_invariant_parts(reader, node) && note_object(reader, node);
    return (node->op & (FO_OP_PLUS | FO_OP_MINUS | FO_OP_COMPLEMENT | FO_OP_NOT)) &&
           has_invariant_parts(reader, node);
  case FO_BINARY_OPERATOR:
    return (node->op & (FO_OPS_ARITHMETIC | FO_OPS_INTEGER | FO_OPS_COMPARISON)) &&
           has_invariant_parts(reader, node);
  case FO_CALL_EXPR:
    return is_invariant_call(reader, node);
  case FO_CONDITIONAL_OPERATOR:
    return is_invariant_choice(reader, node);
  default:
    return is_cast(node) && has_invariant_parts(reader, node);
  }
}

bool fo_loop_is_invariant(FoLoopReader *reader, FoNode *node) {
  unsigned count = reader->objects->len;
  if (is_invariant(reader, node))
    return true;
  g_ptr_array_set_size(reader->objects, (int)count);
  return false;
}

/* Appends a text that is the same for two invariants only if their values are. */
static void append_key(GString *key, FoNode *root) {
  FO_FOR_SUBTREE (node, root) {
    double number;
    bool is_named = node->kind == FO_NAME_EXPR || node->kind == FO_MEMBER_EXPR;
    g_string_append_printf(key, "(%d %d %u %p", node->kind, node->op, node->size,
                           (void *)node->type->canonical);
    if (is_named)
      g_string_append_printf(key, " %p", (void *)fo_decl_first(node->decl));
    else if (node->kind == FO_INTEGER_LITERAL && fo_operation_literal(node, &number))
      g_string_append_printf(key, " %a", number);
    else if (node->size == 1 && node->kind != FO_THIS_EXPR)
      g_string_append_printf(key, " %p", (void *)node);
  }
}

/* The sum that an advancing expression stands for. */
typedef struct {
  GString *key;
  long long offset;
  FoNode *wraps;
} Sum;

static void add_term(Sum *sum, FoNode *term, int sign) {
  double number;
  if (fo_operation_literal(term, &number) && ABS(number) < 1 << 20) {
    sum->offset += sign * (long long)number;
  } else {
    g_string_append_printf(sum->key, "%+d", sign);
    append_key(sum->key, term);
  }
}

static bool read_sum(FoLoopReader *reader, FoNode *node, Sum *sum);

static bool read_terms(FoLoopReader *reader, FoNode *node, Sum *sum, int sign) {
  FoNode *left = node + 1;
  FoNode *right = fo_node_last_child(node);
  if (fo_loop_is_invariant(reader, right)) {
    add_term(sum, right, sign);
    return read_sum(reader, left, sum);
  }
  if (sign < 0 || !fo_loop_is_invariant(reader, left))
    return false;
  add_term(sum, left, 1);
  return read_sum(reader, right, sum);
}

/* A cast keeps the step, unless it is to a narrow type or to a pointer to another type. */
static bool keeps_step(const FoNode *cast, const FoNode *operand) {
  if (is_address(cast) || is_address(operand))
    return cast->kind == FO_PAREN_EXPR;
  return fo_type_is_integer(cast->type) && fo_type_is_integer(operand->type) &&
         fo_type_precision(cast->type) >= 32;
}

static bool read_sum(FoLoopReader *reader, FoNode *node, Sum *sum) {
  FoNode *variable = node->target;
  if (variable && variable == reader->counter)
    return true;
  if (!sum->wraps && node->type->kind == FO_TYPE_UINT &&
      fo_node_strip(node)->target != reader->counter)
    sum->wraps = node;
  if (variable)
    return g_hash_table_contains(reader->indices, variable) &&
           read_sum(reader, fo_node_initializer(variable), sum);
  if (fo_node_is_binary(node, FO_OP_ADD) || fo_node_is_binary(node, FO_OP_SUB))
    return !fo_type_is_floating(node->type) && (is_address(node) || !is_address(node + 1)) &&
           read_terms(reader, node, sum, node->op == FO_OP_ADD ? 1 : -1);
  FoNode *operand = fo_node_last_child(node);
  return is_cast(node) && operand && keeps_step(node, operand) && read_sum(reader, operand, sum);
}

bool fo_loop_advances(FoLoopReader *reader, FoNode *node) {
  g_autoptr(GString) key = g_string_new(NULL);
  return read_sum(reader, node, &(Sum){key, 0, NULL});
}

bool fo_loop_add_stream(FoLoopReader *reader, FoNode *place, bool is_store) {
  Sum sum = {fo_arena_string(reader->arena), 0, NULL};
  bool is_element = place->kind == FO_SUBSCRIPT_EXPR
                        ? is_address(place + 1) || is_address(fo_node_last_child(place))
                        : fo_loop_container(place) == place + 1;
  if (is_element ? !read_terms(reader, place, &sum, 1)
                 : !fo_node_is_unary(place, FO_OP_DEREF) || !read_sum(reader, place + 1, &sum))
    return false;
  long long length = fo_type_length(fo_node_strip(place + 1)->type);
  if (length > 1 && length < FO_MIN_TURNS)
    fo_loop_refuse(reader, place, "this array has too few elements to gain");
  FoStream *stream = FO_NEW(reader->arena, FoStream);
  *stream = (FoStream){place, sum.key->str, sum.offset, sum.wraps, is_store};
  g_ptr_array_add(reader->loop->streams, stream);
  return true;
}

/* The array variable that holds the stream, or a null cursor if it is reached by a pointer. */
static FoDecl *array_of(const FoNode *node) {
  while (node->kind == FO_SUBSCRIPT_EXPR && fo_type_is_array(fo_node_strip(node + 1)->type))
    node = fo_node_strip(node + 1);
  FoDecl *variable = fo_decl_first(node->decl);
  /* Two names with linkage may be aliases. */
  bool is_array = node->kind == FO_NAME_EXPR && fo_decl_kind(variable) == FO_VAR_DECL &&
                  fo_type_is_array(fo_decl_type(variable)) &&
                  fo_decl_is(variable, FO_HAS_NO_LINKAGE);
  return is_array ? variable : NULL;
}

static bool are_distinct_arrays(const FoNode *left, const FoNode *right) {
  FoDecl *first = array_of(left);
  FoDecl *second = array_of(right);
  return first && second && !(first == second);
}

static void add_overlap(FoLoopReader *reader, GHashTable *seen, FoOverlap overlap, char *key) {
  if (!g_hash_table_add(seen, key) || are_distinct_arrays(overlap.first, overlap.second))
    return;
  FoOverlap *copy = FO_NEW(reader->arena, FoOverlap);
  *copy = overlap;
  g_ptr_array_add(reader->loop->overlaps, copy);
  if (reader->loop->overlaps->len > MAX_OVERLAPS)
    fo_loop_refuse(reader, reader->loop->node, "too many of its arrays may overlap");
}

/* The vector loop makes the first use in all lanes before the second in any. That is wrong only if
 * the second use of one lane meets the first use of a later one. */
static void compare_streams(FoLoopReader *reader, GHashTable *seen, const FoStream *first,
                            const FoStream *second) {
  long long distance = second->offset - first->offset;
  bool is_related = g_str_equal(first->key, second->key);
  bool is_alike = fo_type_size(first->node->type) == fo_type_size(second->node->type);
  if (is_related && distance > 0 && distance < MAX_LANES)
    fo_loop_refuse(reader, first->node, "one turn depends on an element of another");
  else if (!is_related)
    add_overlap(reader, seen,
                (FoOverlap){is_alike ? FO_IN_ORDER : FO_APART, first->node, second->node},
                g_strdup_printf("%s %lld %s %lld", first->key, is_alike ? 0 : first->offset,
                                second->key, is_alike ? distance : second->offset));
}

void fo_loop_find_overlaps(FoLoopReader *reader) {
  const GPtrArray *streams = reader->loop->streams;
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (unsigned i = 0; i < streams->len && !reader->loop->obstacle.rule; i++) {
    const FoStream *stream = streams->pdata[i];
    for (unsigned k = 0; k < i; k++)
      if (stream->is_store || ((FoStream *)streams->pdata[k])->is_store)
        compare_streams(reader, seen, streams->pdata[k], stream);
    for (unsigned k = 0; stream->is_store && k < reader->objects->len; k++) {
      GString *key = g_string_new(stream->key);
      g_string_append_printf(key, " %lld object ", stream->offset);
      append_key(key, reader->objects->pdata[k]);
      add_overlap(reader, seen, (FoOverlap){FO_UNTOUCHED, stream->node, reader->objects->pdata[k]},
                  g_string_free(key, FALSE));
    }
  }
}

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
      if (node->kind == CXCursor_DeclRefExpr && (fo_use_of(node) & FO_ESCAPES) &&
          node->parent->kind != CXCursor_LambdaExpr)
        g_hash_table_add(host->escaping, fo_node_target(node));
  }
  return g_hash_table_contains(host->escaping, declaration);
}

FoNode *fo_loop_private_variable(FoLoopReader *reader, const FoNode *name) {
  FoNode *variable = name->kind == CXCursor_DeclRefExpr ? fo_node_target(name) : NULL;
  if (!variable || (variable->kind != CXCursor_VarDecl && variable->kind != CXCursor_ParmDecl) ||
      clang_Cursor_hasVarDeclGlobalStorage(variable->cursor) == 1)
    return NULL;
  enum CXTypeKind type = fo_lanes_type(variable);
  bool is_reference = type == CXType_LValueReference || type == CXType_RValueReference;
  return is_reference || escapes(reader->host, variable) ? NULL : variable;
}

static bool is_cast(const FoNode *node) {
  return fo_node_is_cast(node) || node->kind == CXCursor_ParenExpr;
}

/* libclang gives an array parameter the type that it was declared with. */
static bool is_address(const FoNode *node) {
  return fo_lanes_type(node) == CXType_Pointer || fo_type_is_array(fo_node_type(node));
}

FoNode *fo_loop_container(const FoNode *call) {
  FoTree *tree = call->tree;
  CXCursor method = clang_getCursorReferenced(call->cursor);
  if (call->kind != CXCursor_CallExpr || method.kind != CXCursor_CXXMethod || call->size < 3 ||
      !clang_Location_isInSystemHeader(clang_getCursorLocation(method)))
    return NULL;
  CXCursor owner = clang_getCursorSemanticParent(method);
  const char *name = fo_cursor_name(tree->arena, method);
  const char *space = fo_cursor_name(tree->arena, clang_getCursorSemanticParent(owner));
  if (!fo_is_one_of(fo_cursor_name(tree->arena, owner), "vector array span valarray") ||
      !fo_is_one_of(space, "std __1 __ndk1"))
    return NULL;
  if (g_str_equal(name, "size"))
    return (call + 1)->kind == CXCursor_MemberRefExpr ? (FoNode *)call + 2 : NULL;
  /* A vector loop would check the subscript of its first lane only. */
  FoMacro *hardening = fo_macro_named(tree->unit, "_LIBCPP_HARDENING_MODE");
  bool is_checked = fo_macro_named(tree->unit, "_GLIBCXX_ASSERTIONS") ||
                    (hardening && hardening->body->len > 0 &&
                     !g_str_has_suffix(hardening->body->pdata[0], "_DEFAULT") &&
                     !g_str_has_suffix(hardening->body->pdata[0], "_NONE"));
  return g_str_equal(name, "operator[]") && !is_checked && fo_node_child(call, 2) &&
                 fo_type_is_integer(fo_node_type(fo_node_last_child(call)))
             ? (FoNode *)call + 1
             : NULL;
}

/* Notes a read of the object, which a store could change. */
static bool note_object(FoLoopReader *reader, FoNode *node) {
  CXType type = clang_getCanonicalType(fo_node_type(node));
  if (fo_type_is_array(type) || type.kind == CXType_Record)
    return true;
  const FoNode *root = node;
  while (root->kind == CXCursor_MemberRefExpr && root->size > 1 && !is_address(root + 1))
    root = fo_node_strip(root + 1);
  const FoNode *variable = fo_node_target(root);
  if (variable && clang_Cursor_getStorageClass(variable->cursor) == CX_SC_Register)
    return true;
  if (root->kind == CXCursor_CallExpr && fo_lanes_type(root) == CXType_Bool)
    return false; /* An element of vector<bool> has no address. */
  g_ptr_array_add(reader->objects, node);
  return !fo_operation_is_bit_field(node);
}

static bool is_invariant_name(FoLoopReader *reader, FoNode *name) {
  CXCursor declaration = clang_getCursorReferenced(name->cursor);
  FoNode *local = fo_node_target(name);
  const FoIndex *index = g_hash_table_lookup(reader->indices, local);
  if (index)
    return !index->advances;
  if (local == reader->counter || g_hash_table_contains(reader->changed, local))
    return false;
  if (declaration.kind != CXCursor_VarDecl && declaration.kind != CXCursor_ParmDecl)
    return declaration.kind == CXCursor_EnumConstantDecl ||
           declaration.kind == CXCursor_NonTypeTemplateParameter;
  bool is_constant =
      clang_isConstQualifiedType(clang_getCanonicalType(clang_getCursorType(declaration)));
  return is_constant || fo_loop_private_variable(reader, name) || note_object(reader, name);
}

static bool has_invariant_parts(FoLoopReader *reader, FoNode *node) {
  FO_FOR_CHILDREN (child, node)
    if (clang_isExpression(child->kind) && !child->is_constant &&
        !fo_loop_is_invariant(reader, child))
      return false;
  return true;
}

/* The check for overlaps takes the address of each object, even one that a turn would not read. */
static bool is_invariant_choice(FoLoopReader *reader, FoNode *node) {
  unsigned count = reader->objects->len;
  return !fo_type_is_floating(fo_node_type(node)) && has_invariant_parts(reader, node) &&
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
  case CXCursor_IntegerLiteral:
  case CXCursor_FloatingLiteral:
  case CXCursor_CharacterLiteral:
  case CXCursor_CXXThisExpr:
    return true;
  case CXCursor_UnaryExpr:
    return fo_node_integer(node, &(long long){0});
  case CXCursor_DeclRefExpr:
    return is_invariant_name(reader, node);
  case CXCursor_MemberRefExpr:
    return clang_getCursorReferenced(node->cursor).kind == CXCursor_FieldDecl &&
           has_invariant_parts(reader, node) && note_object(reader, node);
  case CXCursor_ArraySubscriptExpr:
    return !fo_type_is_vector(fo_node_type(node + 1)) && has_invariant_parts(reader, node) &&
           note_object(reader, node);
  case CXCursor_UnaryOperator:
    if (node->op == CXUnaryOperator_Deref)
      return has_invariant_parts(reader, node) && note_object(reader, node);
    return node->op >= CXUnaryOperator_Plus && node->op <= CXUnaryOperator_LNot &&
           has_invariant_parts(reader, node);
  case CXCursor_BinaryOperator:
    return node->op >= CXBinaryOperator_Mul && node->op <= CXBinaryOperator_Or &&
           has_invariant_parts(reader, node);
  case CXCursor_CallExpr:
    return is_invariant_call(reader, node);
  case CXCursor_ConditionalOperator:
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
    bool is_named = node->kind == CXCursor_DeclRefExpr || node->kind == CXCursor_MemberRefExpr;
    g_string_append_printf(key, "(%d %d %u %p", node->kind, node->op, node->size,
                           clang_getCanonicalType(fo_node_type(node)).data[0]);
    if (is_named)
      g_string_append_printf(
          key, " %p", clang_getCanonicalCursor(clang_getCursorReferenced(node->cursor)).data[0]);
    else if (node->kind == CXCursor_IntegerLiteral && fo_operation_literal(node, &number))
      g_string_append_printf(key, " %a", number);
    else if (node->size == 1 && node->kind != CXCursor_CXXThisExpr)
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
    return cast->kind == CXCursor_ParenExpr;
  return fo_type_is_integer(fo_node_type(cast)) && fo_type_is_integer(fo_node_type(operand)) &&
         fo_type_precision(fo_node_type(cast)) >= 32;
}

static bool read_sum(FoLoopReader *reader, FoNode *node, Sum *sum) {
  FoNode *variable = fo_node_target(node);
  if (variable && variable == reader->counter)
    return true;
  if (!sum->wraps && fo_lanes_type(node) == CXType_UInt &&
      fo_node_target(fo_node_strip(node)) != reader->counter)
    sum->wraps = node;
  if (variable)
    return g_hash_table_contains(reader->indices, variable) &&
           read_sum(reader, fo_node_initializer(variable), sum);
  if (fo_node_is_binary(node, CXBinaryOperator_Add) ||
      fo_node_is_binary(node, CXBinaryOperator_Sub))
    return !fo_type_is_floating(fo_node_type(node)) &&
           (is_address(node) || !is_address(node + 1)) &&
           read_terms(reader, node, sum, node->op == CXBinaryOperator_Add ? 1 : -1);
  FoNode *operand = fo_node_last_child(node);
  return is_cast(node) && operand && keeps_step(node, operand) && read_sum(reader, operand, sum);
}

bool fo_loop_advances(FoLoopReader *reader, FoNode *node) {
  g_autoptr(GString) key = g_string_new(NULL);
  return read_sum(reader, node, &(Sum){key, 0, NULL});
}

bool fo_loop_add_stream(FoLoopReader *reader, FoNode *place, bool is_store) {
  Sum sum = {fo_arena_string(reader->arena), 0, NULL};
  bool is_element = place->kind == CXCursor_ArraySubscriptExpr
                        ? is_address(place + 1) || is_address(fo_node_last_child(place))
                        : fo_loop_container(place) == place + 1;
  if (is_element
          ? !read_terms(reader, place, &sum, 1)
          : !fo_node_is_unary(place, CXUnaryOperator_Deref) || !read_sum(reader, place + 1, &sum))
    return false;
  long long length =
      clang_getArraySize(clang_getCanonicalType(fo_node_type(fo_node_strip(place + 1))));
  if (length > 1 && length < FO_MIN_TURNS)
    fo_loop_refuse(reader, place, "this array has too few elements to gain");
  FoStream *stream = FO_NEW(reader->arena, FoStream);
  *stream = (FoStream){place, sum.key->str, sum.offset, sum.wraps, is_store};
  g_ptr_array_add(reader->loop->streams, stream);
  return true;
}

/* The array variable that holds the stream, or a null cursor if it is reached by a pointer. */
static CXCursor array_of(const FoNode *node) {
  while (node->kind == CXCursor_ArraySubscriptExpr &&
         fo_type_is_array(fo_node_type(fo_node_strip(node + 1))))
    node = fo_node_strip(node + 1);
  CXCursor variable = clang_getCanonicalCursor(clang_getCursorReferenced(node->cursor));
  /* Two names with linkage may be aliases. */
  bool is_array = node->kind == CXCursor_DeclRefExpr && variable.kind == CXCursor_VarDecl &&
                  fo_type_is_array(clang_getCursorType(variable)) &&
                  clang_getCursorLinkage(variable) == CXLinkage_NoLinkage;
  return is_array ? variable : clang_getNullCursor();
}

static bool are_distinct_arrays(const FoNode *left, const FoNode *right) {
  CXCursor first = array_of(left);
  CXCursor second = array_of(right);
  return !clang_Cursor_isNull(first) && !clang_Cursor_isNull(second) &&
         !clang_equalCursors(first, second);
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
  bool is_alike = clang_Type_getSizeOf(fo_node_type(first->node)) ==
                  clang_Type_getSizeOf(fo_node_type(second->node));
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

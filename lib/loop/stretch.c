/* Reads statements that will run once, or one iteration at a time. There is no counter, so the text
 * of an lvalue means the same throughout unless the statements set a variable in it. Each store is
 * a value in its turn, and so arrays may overlap in any way. */
#include "loop/reader.h"

bool fo_loop_is_read_at_end(const FoNode *variable) {
  return fo_decl_is(variable->decl, FO_HAS_ATTRIBUTES) ||
         (variable->tree->unit->is_cxx && fo_type_may_have_destructor(variable->type));
}

bool fo_access_is_private(const FoAccess *access) {
  return access->variable && fo_variable_is_private(access->variable) &&
         !(fo_variable_uses(access->variable) & FO_DECAYS) &&
         !fo_loop_is_read_at_end(access->variable);
}

bool fo_access_may_overlap(const FoAccess *left, const FoAccess *right) {
  long long distance = right->address.offset - left->address.offset;
  if (fo_affine_is_parallel(&left->address, &right->address))
    return distance < fo_number_type(left->type).size &&
           -distance < fo_number_type(right->type).size;
  if (left->variable && right->variable)
    return left->variable == right->variable;
  return !fo_access_is_private(left) && !fo_access_is_private(right);
}

void fo_read_store_in_order(FoReader *reader, FoAccess *access, FoValue *value) {
  FoCountedLoop *loop = reader->loop;
  access->store = fo_value_make(
      loop,
      (FoValue){FO_VALUE_STORE, access->type, {value}, .access = access, .mask = loop->at.mask});
  FO_FOR_EACH (FoAccess, other, loop->accesses)
    if (fo_access_may_overlap(access, other)) {
      other->version++;
      fo_cell_set(reader, other->cell + FO_CELL_STORED, loop->no);
    }
}

bool fo_read_returned_address(FoReader *reader, FoNode *statement) {
  FoCountedLoop *loop = reader->loop;
  if (!fo_read_is_own(reader) || !loop->result ||
      (!fo_type_is_reference(loop->result) && loop->result->kind != FO_TYPE_POINTER))
    return false;
  FoNode *value = fo_node_last_child(statement);
  if (statement != loop->last || !fo_loop_is_invariant(loop, value))
    fo_read_refuse(reader, statement, "it is not known which object it returns");
  fo_read_quote(reader, value);
  return true;
}

/* As `may_alias` is. */
static bool has_attribute(const FoType *type) {
  const FoDecl *declaration = fo_type_declaration(type);
  return declaration && fo_decl_is(declaration, FO_HAS_ATTRIBUTES);
}

static bool is_disguised(FoNode *lvalue) {
  FO_FOR_SUBTREE (node, lvalue)
    if (has_attribute(node->type) ||
        (node->type->kind == FO_TYPE_POINTER && has_attribute(fo_type_inner(node->type))) ||
        (node->kind == FO_MEMBER_EXPR && fo_decl_kind(node->decl) == FO_FIELD_DECL &&
         fo_decl_offset(node->decl) < 0) ||
        (fo_node_is_cast(node) && !fo_node_is_implicit(node) && !fo_type_is_integer(node->type)))
      return true;
  return false;
}

/* Subscripts, pointers and modes are quoted where they are used, so no store may change one. A
 * floating store can do so only by way of a character, a union or a cast (C17 6.5p7). */
static void check_objects(FoCountedLoop *loop) {
  FO_FOR_EACH (FoAccess, access, loop->accesses)
    FO_FOR_EACH (FoNode, object, loop->objects)
      if (access->store && !fo_access_is_private(access) && !fo_type_is_floating(object->type) &&
          (!fo_loop_is_real(access->type) || fo_type_size(object->type) == 1 ||
           loop->facts->config->aliases_freely || is_disguised(object) ||
           is_disguised(access->anchor.node)))
        fo_loop_decline(loop, object, "one of its stores may change this");
}

static bool may_be_errno(const FoNode *lvalue, FoTypeKind type) {
  lvalue = fo_node_strip(lvalue);
  bool is_named = lvalue->kind == FO_MEMBER_EXPR ||
                  (lvalue->kind == FO_NAME_EXPR && fo_type_is_integer(fo_decl_type(lvalue->decl)));
  return type == FO_TYPE_INT && !is_named;
}

/* A call of the library may set it, which the form does not show. */
static void check_errno(FoCountedLoop *loop) {
  static const char WHY[] = "it calls the library, and this may be errno";
  bool calls = false;
  FO_FOR_EACH (FoValue, value, loop->values)
    calls |= fo_value_is_call(value);
  FO_FOR_EACH (FoAccess, access, loop->accesses)
    if (calls && !access->anchor.members && may_be_errno(access->anchor.node, access->type))
      fo_loop_decline(loop, access->anchor.node, WHY);
  FO_FOR_EACH (FoNode, object, loop->objects)
    if (calls && may_be_errno(object, object->type->kind))
      fo_loop_decline(loop, object, WHY);
}

static void add_results(FoReader *reader) {
  FoCountedLoop *loop = reader->loop;
  if (loop->result->kind == FO_TYPE_VOID || loop->returned)
    return;
  g_autoptr(GArray) numbers = fo_object_numbers(reader, reader->frame->result);
  for (unsigned i = 0; i < numbers->len; i++) {
    FoValue *value = fo_object_load(reader, g_array_index(numbers, FoObject, i));
    fo_value_make(loop, (FoValue){FO_VALUE_RESULT, value->type, .operands = {value}});
  }
}

bool fo_loop_returns(const FoNode *first, const FoNode *last) {
  for (const FoNode *node = first; node < fo_node_end(last); node++)
    if (node->kind == FO_RETURN_STMT)
      return true;
  return false;
}

static bool ends_void_function(const FoCountedLoop *loop) {
  return loop->result->kind == FO_TYPE_VOID && !fo_node_next(loop->last) &&
         fo_kind_is_function(loop->last->parent->parent->kind);
}

static void read_statements(FoReader *reader) {
  FoCountedLoop *loop = reader->loop;
  if (fo_loop_returns(loop->node, loop->last)) {
    loop->result = fo_decl_result(fo_node_function(loop->node)->decl);
    reader->frame->result = fo_object_new(reader, loop->result, NULL);
  }
  reader->broke = fo_cell_new(reader, loop->no);
  fo_read_rest(reader, loop->node, NULL);
  if (fo_cell_get(reader, reader->frame->left) == loop->no)
    loop->result = NULL;
  if (loop->result && fo_cell_get(reader, reader->frame->left) != loop->yes &&
      !ends_void_function(loop))
    fo_loop_decline(loop, loop->node, "it returns on some paths only");
  if (loop->result && !loop->obstacle.rule)
    add_results(reader);
  if (fo_cell_get(reader, reader->broke) != loop->no)
    fo_value_make(loop,
                  (FoValue){FO_VALUE_BREAK, .operands = {fo_cell_get(reader, reader->broke)}});
  check_objects(loop);
  check_errno(loop);
  if (!loop->obstacle.rule)
    fo_read_finish(reader);
}

FoCountedLoop *fo_loop_read_stretch(const FoFacts *facts, const FoFunction *function, FoNode *first,
                                    FoNode *last, FoState state) {
  FoCountedLoop *loop = fo_loop_new(facts, function, first, state);
  loop->last = last;
  loop->is_stretch = true;
  for (FoNode *node = first; node <= last && !loop->obstacle.rule; node = fo_node_end(node))
    fo_loop_survey(loop, node);
  if (!loop->obstacle.rule)
    fo_read_all(loop, read_statements);
  return loop;
}

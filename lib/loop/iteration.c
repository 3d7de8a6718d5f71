/* Starts the reader on one iteration, and turns the cells that it leaves into stores. */
#include "loop/reader.h"

enum { MAX_CHOICES = 4 };

/* When the value is not simply what the variable held. */
static FoValue *changes(FoCountedLoop *loop, FoValue *value, const FoAccess *access,
                        unsigned depth) {
  if (value->kind == FO_VALUE_SELECT && depth < MAX_CHOICES) {
    FoValue *yes = changes(loop, value->operands[1], access, depth + 1);
    return fo_value_select(loop, value->operands[0], yes,
                           changes(loop, value->operands[2], access, depth + 1));
  }
  return value->kind == FO_VALUE_LOAD && value->access == access ? loop->no : loop->yes;
}

/* When the value is one more than the integer was, if it is that or the same; else NULL. */
static FoValue *counts(FoCountedLoop *loop, FoValue *value, const FoAccess *access) {
  if (!fo_loop_is_index(access->type) || value->kind != FO_VALUE_BINARY || value->op != FO_OP_ADD ||
      value->operands[0]->access != access)
    return NULL;
  FoValue *step = value->operands[1];
  while (step->kind == FO_VALUE_CONVERT && !fo_loop_is_real(step->operands[0]->type))
    step = step->operands[0];
  FoValue *one = fo_value_number(loop, 1, step->type);
  FoValue *zero = fo_value_number(loop, 0, step->type);
  if (step->kind == FO_VALUE_SELECT && step->operands[1] == one && step->operands[2] == zero)
    return step->operands[0];
  if (step->kind == FO_VALUE_SELECT && step->operands[1] == zero && step->operands[2] == one)
    return fo_value_not(loop, step->operands[0]);
  return step == one ? loop->yes : NULL;
}

/* Integers give the same in any order, so each lane can have a result of its own. NULL if the value
 * is not the old one combined with another. */
static FoValue *reduce(FoCountedLoop *loop, FoValue *value, FoAccess *access, FoValue *stored) {
  if ((access->type != FO_TYPE_INT && access->type != FO_TYPE_UINT) ||
      value->kind != FO_VALUE_BINARY ||
      !(value->op & (FO_OP_ADD | FO_OP_BIT_AND | FO_OP_BIT_OR | FO_OP_BIT_XOR)) ||
      value->operands[0]->access != access)
    return NULL;
  FoValue *identity =
      fo_value_number(loop, value->op == FO_OP_BIT_AND ? G_MAXUINT32 : 0, FO_TYPE_UINT);
  FoValue *term = fo_value_select(
      loop, stored, fo_value_convert(loop, value->operands[1], FO_TYPE_UINT), identity);
  return fo_value_make(
      loop,
      (FoValue){FO_VALUE_REDUCE, FO_TYPE_UINT, {term, identity}, value->op, .access = access});
}

static void add_store(FoReader *reader, FoAccess *access) {
  FoCountedLoop *loop = reader->loop;
  FoValue *stored = fo_cell_get(reader, access->cell + FO_CELL_STORED);
  FoValue *value = fo_cell_get(reader, access->cell);
  if (stored == loop->no)
    return;
  if (!value) {
    fo_value_refuse(loop, "it is not known what this stores, or where");
    return;
  }
  loop->at.origin = value->operands[0] ? value->origin : loop->node;
  FoValue *counted = fo_access_moves(access) ? NULL : counts(loop, value, access);
  if (!fo_access_moves(access) && !counted && (access->store = reduce(loop, value, access, stored)))
    return;
  if (!fo_access_moves(access))
    stored = fo_value_binary(loop, FO_OP_AND, stored, counted ?: changes(loop, value, access, 0));
  if (counted)
    access->store =
        fo_value_make(loop, (FoValue){FO_VALUE_COUNT, .operands = {stored}, .access = access});
  else if (stored != loop->no)
    access->store = fo_value_make(
        loop, (FoValue){FO_VALUE_STORE, access->type, {value}, .access = access, .mask = stored});
}

static bool is_evaluated(const FoReader *reader, FoNode *node, bool as_pointer) {
  FO_FOR_EACH (FoNode, root, reader->sure)
    FO_FOR_SUBTREE (part, root)
      if (part->kind == FO_CONDITIONAL_OPERATOR || part->kind == FO_SIZEOF_EXPR)
        part = fo_node_skip(part);
      else if (fo_loop_is_same(part, node) && (!as_pointer || part->parent->kind == FO_MEMBER_EXPR))
        return true;
  return false;
}

static bool is_valid(const FoReader *reader, FoNode *pointer) {
  return fo_node_strip(pointer)->kind == FO_THIS_EXPR || is_evaluated(reader, pointer, true);
}

/* Whether the lvalue can be read even if no iteration reads it. */
static bool exists(const FoReader *reader, FoNode *lvalue) {
  lvalue = fo_node_strip(lvalue);
  if (lvalue->kind == FO_NAME_EXPR || lvalue->kind == FO_THIS_EXPR)
    return true;
  if (lvalue->kind != FO_MEMBER_EXPR)
    return is_evaluated(reader, lvalue, false);
  if (lvalue->size == 1 || !fo_loop_is_address(lvalue[1].type))
    return lvalue->size == 1 || exists(reader, lvalue + 1);
  return is_valid(reader, lvalue + 1);
}

/* Invariants are computed before the loop, also those that stand in an arm of a branch. A macro for
 * 0.5 may become `(1.0 / 3)` there, which raises a flag. */
static void check_unsure(FoReader *reader, FoNode *root) {
  FoCountedLoop *loop = reader->loop;
  FO_FOR_SUBTREE (node, root) {
    FoNode *container = fo_loop_container(node);
    bool is_pointed_to = container && fo_loop_is_address(container->type);
    bool is_guarded = loop->is_stretch && fo_type_is_floating(node->type);
    if ((g_ptr_array_find(loop->objects, node, NULL) && !is_guarded && !exists(reader, node)) ||
        (container && !(is_pointed_to ? is_valid : exists)(reader, container)) ||
        (fo_node_is_binary(node, FO_OP_DIV | FO_OP_REM) && !is_evaluated(reader, node, false)))
      fo_loop_decline(loop, root,
                      loop->is_stretch ? "an arm of its branch reads what may not exist otherwise"
                                       : "an arm of its branch reads what other iterations do not");
  }
  FoNode *value = fo_node_strip(root);
  if (fo_type_is_floating(value->type) && fo_loop_may_change(value) &&
      fo_loop_is_invariant(loop, value) && !is_evaluated(reader, value, false))
    fo_loop_decline(loop, root,
                    "a macro in an arm of its branch may raise a flag in another build");
}

/* Its address is taken ahead of the loop, and from `&w->v[i]` a compiler infers that w is not null.
 */
static bool has_address_anyway(const FoReader *reader, const FoAccess *access) {
  FO_FOR_EACH (FoAccess, other, reader->loop->accesses)
    if (other->is_always_used && fo_affine_is_parallel(&other->address, &access->address))
      return true;
  FO_FOR_SUBTREE (node, access->anchor.node) {
    bool selects = node->kind == FO_MEMBER_EXPR && fo_decl_kind(node->decl) == FO_FIELD_DECL;
    bool is_row = fo_type_is_array(node->type) && node->kind != FO_PAREN_EXPR;
    if ((selects || is_row) && !exists(reader, node))
      return false;
  }
  return true;
}

static void check_access(FoReader *reader, const FoAccess *access) {
  FoAnchor anchor = access->anchor;
  if (access->is_always_used || anchor.form == FO_ANCHOR_THIS ||
      (!access->is_loaded && !access->store))
    return;
  if (fo_access_moves(access) ? !has_address_anyway(reader, access)
                              : anchor.form != FO_ANCHOR_LVALUE || !exists(reader, anchor.node))
    fo_loop_decline(reader->loop, anchor.node,
                    "an arm of its branch reads what other iterations do not");
}

void fo_read_finish(FoReader *reader) {
  FoCountedLoop *loop = reader->loop;
  loop->environment.final = loop->at.mode;
  if (!loop->at.mode || reader->hold.local)
    fo_loop_decline(loop, loop->node,
                    loop->is_stretch ? "the mode at its end depends on the path to it"
                                     : "it is not known in which environment an iteration ends");
  FO_FOR_EACH (FoInduction, induction, loop->inductions)
    if (induction->update && !induction->is_inner && !induction->is_reached &&
        fo_node_holds(loop->count.parts.body, induction->update))
      fo_loop_decline(loop, induction->update, "it steps a counter in some iterations only");
  FO_FOR_EACH (FoAccess, access, loop->accesses) {
    access->is_always_used = fo_cell_get(reader, access->cell + FO_CELL_USED) == loop->yes;
    if (!loop->is_stretch)
      add_store(reader, access);
  }
  FO_FOR_EACH (FoValue, value, loop->values)
    if (value->kind == FO_VALUE_LOAD && value->access->is_always_used)
      value->mask = NULL;
  if (loop->obstacle.rule)
    return;
  fo_loop_sweep(loop);
  FO_FOR_EACH (FoAccess, access, loop->accesses)
    if (!loop->is_stretch)
      check_access(reader, access);
  FO_FOR_EACH (FoNode, root, reader->unsure)
    check_unsure(reader, root);
}

void fo_read_all(FoCountedLoop *loop, void (*read)(FoReader *reader)) {
  FoArena *arena = loop->arena;
  g_autoptr(GHashTable) trees =
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)fo_tree_free);
  FoReader reader = {loop,
                     NULL,
                     g_ptr_array_new(),
                     fo_arena_list(arena),
                     fo_arena_table(arena, NULL, NULL),
                     trees,
                     fo_arena_list(arena),
                     fo_arena_list(arena),
                     fo_arena_list(arena),
                     .assignments = 1};
  loop->at.origin = loop->node;
  loop->no = fo_value_number(loop, 0, FO_TYPE_BOOL);
  loop->at.mask = loop->yes = fo_value_number(loop, 1, FO_TYPE_BOOL);
  loop->at.mode = loop->entry =
      fo_value_make(loop, (FoValue){FO_VALUE_MODE, FO_TYPE_INT, .number = FO_ENTRY_MODE});
  FoFrame frame = fo_frame_new(&reader, NULL, loop->state);
  reader.frame = reader.own = &frame;
  read(&reader);
  g_ptr_array_unref(reader.cells);
}

static void read_iteration(FoReader *reader) {
  FoCountedLoop *loop = reader->loop;
  if (loop->count.bound)
    g_ptr_array_add(reader->sure, loop->count.bound);
  if (loop->node->kind == FO_RANGE_FOR_STMT)
    fo_read_element(reader, reader->frame, loop->node + 1, loop->ranges->pdata[0]);
  if (fo_node_is_loop(loop->node))
    fo_read_statement(reader, loop->count.parts.body, NULL);
  else
    fo_read_algorithm(reader, loop->count.parts.body);
  if (!loop->obstacle.rule)
    fo_read_finish(reader);
}

void fo_loop_read_body(FoCountedLoop *loop) {
  fo_read_all(loop, read_iteration);
}

/* Reads statements. After `return` or `continue` in some lanes, the rest of a block is an arm that
 * the others take. A short inner loop is unrolled, and a longer one runs for all lanes at once. */
#include "loop/reader.h"

enum { MAX_UNROLLED = 8 };

/* An index is declared ahead of the vector loop, so that subscripts can go on naming it. */
static bool lift(FoReader *reader, FoNode *declaration, FoNode *value) {
  FoCountedLoop *loop = reader->loop;
  FoAffine affine;
  if (!value || !fo_loop_is_index(declaration->type->kind) || !fo_read_is_certain(reader) ||
      !fo_variable_is_private(declaration) || fo_loop_count_writes(loop, declaration) != 1 ||
      !fo_loop_can_lift(loop, declaration) || !fo_loop_read_affine(loop, value, &affine))
    return false;
  FoInduction *index = FO_NEW(loop->arena, FoInduction);
  *index = (FoInduction){declaration, .step = affine.stride};
  g_ptr_array_add(loop->inductions, index);
  fo_read_quote(reader, value);
  return true;
}

static void read_declaration(FoReader *reader, FoNode *node) {
  bool is_own = fo_read_is_own(reader);
  FoNode *value = node->kind == FO_VAR_DECL ? fo_node_initializer(node) : NULL;
  bool is_static = fo_decl_is(node->decl, FO_HAS_STATIC_STORAGE) || (value && value->is_constant);
  /* A helper's constants are folded where they are used. */
  if (!is_own && (node->kind == FO_TYPEDEF_DECL || node->kind == FO_TYPE_ALIAS_DECL ||
                  node->kind == FO_USING_DECL ||
                  (is_static && value && fo_type_is_const(node->type) && !value->has_side_effects)))
    return;
  if (node->kind != FO_VAR_DECL || is_static || fo_decl_is(node->decl, FO_HAS_ATTRIBUTES) ||
      fo_type_is_variable(node->type)) {
    fo_read_refuse(reader, node, "it declares something other than a plain local variable");
    return;
  }
  if (is_own)
    g_ptr_array_add(reader->loop->relied_on, node);
  if (is_own && !reader->loop->is_stretch && lift(reader, node, value))
    return;
  FoObject *object = fo_read_binding(reader, node, value);
  g_hash_table_insert(reader->frame->bindings, node, object);
  if (node->tree->unit->is_cxx && fo_type_may_have_destructor(node->type))
    g_ptr_array_add(reader->guards, object);
}

void fo_read_rest(FoReader *reader, FoNode *node, const FoObject *target) {
  FoCountedLoop *loop = reader->loop;
  unsigned left = reader->frame->left;
  unsigned guards = reader->guards->len;
  fo_cell_set(reader, left, loop->no);
  for (; node && fo_cell_get(reader, left) == loop->no && !loop->obstacle.rule;
       node = node == loop->last ? NULL : fo_node_next(node))
    fo_read_statement(reader, node, target);
  if (node && !loop->obstacle.rule)
    fo_read_arms(reader, fo_value_not(loop, fo_cell_get(reader, left)), node, NULL, fo_read_rest,
                 NULL);
  for (; node && loop->environment.tested && fo_cell_get(reader, left) == loop->yes;
       node = fo_node_next(node))
    fo_read_skip(reader, node);
  while (reader->guards->len > guards)
    fo_read_destructor(
        reader, *(FoObject *)g_ptr_array_steal_index(reader->guards, reader->guards->len - 1));
}

static void read_block(FoReader *reader, FoNode *node) {
  FoFrame *frame = reader->frame;
  FoState outer = frame->state;
  FoState around = reader->loop->state;
  frame->state = fo_pragmas_block_state(node->tree->source, fo_node_name_token(node), outer, NULL);
  if (frame->state.round || (frame->state.is_off && !outer.is_off) ||
      (frame->state.access && fo_state_is_strict(around) && !around.access))
    fo_read_refuse(reader, node, "its parts are under different pragmas");
  if (node->size > 1)
    fo_read_rest(reader, node + 1, NULL);
  frame->state = outer;
}

/* A region is taken to stand on a path that is rare, so that one is left to the scalar loop. In
 * ordinary code flags do not count, so lanes may run ahead of a branch that is then taken. */
static bool is_rare(const FoReader *reader, FoBranches arms) {
  if (fo_read_is_own(reader) && !arms.no && fo_read_is_certain(reader) &&
      !fo_state_is_strict(reader->frame->state))
    FO_FOR_SUBTREE (node, arms.yes)
      if (fo_regions_at(reader->loop->function, node))
        return true;
  return false;
}

static void read_if(FoReader *reader, FoNode *node) {
  FoCountedLoop *loop = reader->loop;
  FoBranches arms = fo_node_branches(node);
  if (arms.condition != node + 1 || !arms.yes) {
    fo_read_refuse(reader, node, "its branch does not start with its condition");
    return;
  }
  FoValue *test = fo_read_as(reader, arms.condition, FO_TYPE_BOOL);
  if (!is_rare(reader, arms)) {
    fo_read_arms(reader, test, arms.yes, arms.no, fo_read_statement, NULL);
    return;
  }
  if (reader->has_strict_code)
    fo_read_refuse(reader, node, "its branch comes after work that cannot be done over");
  fo_read_skip(reader, arms.yes);
  fo_value_make(loop, (FoValue){FO_VALUE_EXIT, .operands = {test}});
  loop->has_branch = true;
}

static void read_return(FoReader *reader, FoNode *node) {
  FoFrame *frame = reader->frame;
  FoNode *value = fo_node_last_child(node);
  if (frame->loops > 0) {
    fo_read_refuse(reader, node, "it jumps within an inner loop");
  } else if (node->kind == FO_BREAK_STMT) {
    fo_cell_set(reader, reader->broke, reader->loop->yes);
  } else if (value && fo_read_returned_address(reader, node)) {
    reader->loop->returned = value;
  } else if (value && frame->result.type->kind == FO_TYPE_VOID) {
    fo_read_effect(reader, value);
  } else if (value && !frame->returns_reference) {
    fo_read_into(reader, value, &frame->result);
  } else if (value && reader->loop->at.mask == frame->mask) {
    frame->result = fo_read_object(reader, value);
  } else if (value) {
    FoObject copy = frame->result;
    copy.copied_at = 0;
    fo_object_copy(reader, copy, fo_read_object(reader, value));
    frame->result.copied_at = frame->result.copied_at ?: reader->assignments;
  }
  fo_cell_set(reader, frame->left, reader->loop->yes);
}

static bool is_short(FoLoop parts) {
  double start;
  double bound;
  FoNode *first =
      parts.init && parts.init->kind == FO_DECL_STMT && parts.init[1].kind == FO_VAR_DECL
          ? fo_node_initializer(parts.init + 1)
          : NULL;
  return first && parts.condition && fo_node_is_binary(parts.condition, FO_OPS_COMPARISON) &&
         fo_loop_literal(fo_node_strip(first), &start) &&
         fo_loop_literal(fo_node_strip(fo_node_last_child(parts.condition)), &bound) &&
         ABS(bound - start) <= MAX_UNROLLED;
}

static void unroll(FoReader *reader, FoNode *node, FoLoop parts) {
  if (parts.init)
    fo_read_statement(reader, parts.init, NULL);
  for (unsigned i = 0; fo_read_goes_on(reader); i++) {
    FoValue *test = parts.condition ? fo_read_as(reader, parts.condition, FO_TYPE_BOOL) : NULL;
    if (test == reader->loop->no)
      return;
    if (test != reader->loop->yes || i > MAX_UNROLLED)
      fo_read_refuse(reader, node, "it holds another loop");
    fo_read_statement(reader, parts.body, NULL);
    if (parts.step)
      fo_read_effect(reader, parts.step);
  }
}

/* Reads the inner loop's body on trial, and gives the cells that it sets a running variable. It
 * runs at least once, so an element that it stores may as well have been stored before. */
static GPtrArray *start_running(FoReader *reader) {
  FoCountedLoop *loop = reader->loop;
  GPtrArray *before = g_ptr_array_copy(reader->cells, NULL, NULL);
  unsigned values = loop->values->len;
  FoValue *mode = loop->at.mode;
  loop->at.stage = FO_IN_INNER;
  fo_read_statement(reader, loop->inner.parts.body, NULL);
  g_autoptr(GPtrArray) after = reader->cells;
  g_ptr_array_set_size(after, (int)reader->defaults->len);
  reader->cells = before;
  g_ptr_array_set_size(loop->values, (int)values);
  loop->at.stage = FO_BEFORE_INNER;
  FO_FOR_EACH (FoAccess, access, loop->accesses)
    if (after->pdata[access->cell + FO_CELL_STORED] == loop->yes) {
      fo_cell_set(reader, access->cell, fo_access_load(reader, access));
      fo_cell_set(reader, access->cell + FO_CELL_STORED, loop->yes);
    }
  g_ptr_array_set_size(reader->cells, (int)after->len);
  GPtrArray *running = g_ptr_array_copy(reader->cells, NULL, NULL);
  for (unsigned i = 0; i < running->len; i++) {
    const FoValue *last = after->pdata[i];
    FoValue *first = fo_cell_get(reader, i);
    if (!first && last)
      first = fo_value_number(loop, 0, last->type);
    if (first && !reader->defaults->pdata[i] && (first != last || !fo_cell_get(reader, i)))
      fo_cell_set(reader, i,
                  fo_value_make(
                      loop, (FoValue){FO_VALUE_RUNNING, first->type, {first}, .name = "running"}));
    running->pdata[i] = fo_cell_get(reader, i);
  }
  loop->at.mode = loop->at.mode == mode ? mode : NULL;
  return running;
}

static void read_inner_loop(FoReader *reader, FoNode *node) {
  FoCountedLoop *loop = reader->loop;
  fo_loop_read_inner_header(loop, node);
  if (loop->obstacle.rule)
    return;
  fo_read_quote(reader, loop->inner_start);
  fo_read_quote(reader, loop->inner.bound);
  FO_FOR_EACH (FoAccess, access, loop->accesses)
    if (access->variable == loop->inner.counter->declaration)
      fo_read_refuse(reader, node, "it uses the inner loop's counter outside that loop");
  g_autoptr(GPtrArray) running = start_running(reader);
  g_ptr_array_set_size(running, (int)reader->defaults->len);
  loop->at.stage = FO_IN_INNER;
  fo_read_statement(reader, loop->inner.parts.body, NULL);
  FO_FOR_EACH (FoAccess, access, loop->accesses)
    if (access->first_store && fo_cell_get(reader, access->cell + FO_CELL_STORED) != loop->yes)
      fo_read_refuse(reader, node, "it holds another loop, and stores in some iterations only");
  for (unsigned i = 0; i < reader->cells->len; i++) {
    FoValue *first = i < running->len ? running->pdata[i] : NULL;
    FoValue *next = fo_cell_get(reader, i);
    if (reader->defaults->pdata[i] || first == next)
      continue;
    if (first && (!next || first->kind != FO_VALUE_RUNNING || next->kind == FO_VALUE_RUNNING ||
                  next->type == FO_TYPE_BOOL))
      fo_read_refuse(reader, node, "its inner loop passes values on in a way that is not known");
    else if (first)
      fo_value_make(loop, (FoValue){FO_VALUE_UPDATE, .operands = {first, next}});
    fo_cell_set(reader, i, first);
  }
  loop->at.stage = FO_AFTER_INNER;
}

static void read_loop(FoReader *reader, FoNode *node) {
  FoLoop parts = fo_node_loop(node);
  bool may_stay = fo_read_is_own(reader) && !reader->loop->is_stretch &&
                  fo_read_is_certain(reader) && reader->loop->at.stage == FO_BEFORE_INNER &&
                  !reader->loop->environment.tested;
  reader->frame->loops++;
  if (node->kind == FO_DO_STMT && !fo_node_repeats(node) && !parts.condition->has_side_effects)
    fo_read_statement(reader, parts.body, NULL);
  else if (node->kind == FO_FOR_STMT && (is_short(parts) || !fo_read_is_own(reader)))
    unroll(reader, node, parts);
  else if (node->kind == FO_FOR_STMT && may_stay)
    read_inner_loop(reader, node);
  else
    fo_read_refuse(reader, node, "it holds another loop");
  reader->frame->loops--;
}

void fo_read_statement(FoReader *reader, FoNode *node, G_GNUC_UNUSED const FoObject *target) {
  if (!fo_read_goes_on(reader) || node->kind == FO_NULL_STMT)
    return;
  if (fo_read_is_own(reader))
    reader->loop->at.origin = node;
  if (node->kind == FO_COMPOUND_STMT)
    read_block(reader, node);
  else if (node->kind == FO_DECL_STMT &&
           (node->parent->kind == FO_COMPOUND_STMT || fo_type_is_scalar(node[1].type)))
    FO_FOR_CHILDREN (child, node)
      read_declaration(reader, child);
  else if (node->kind == FO_IF_STMT)
    read_if(reader, node);
  else if (node->kind == FO_RETURN_STMT || node->kind == FO_CONTINUE_STMT ||
           node->kind == FO_BREAK_STMT)
    read_return(reader, node);
  else if (fo_node_is_loop(node))
    read_loop(reader, node);
  else if (fo_kind_is_expression(node->kind))
    fo_read_effect(reader, node);
  else
    fo_read_refuse(reader, node, "this statement is not of a kind that the tool follows");
}

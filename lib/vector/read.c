/* Reads a counted loop, statement by statement, and finds the first thing that keeps it scalar. */
#include "facts/operations.h"
#include "vector/loop.h"

enum {
  MAX_NODES = 4000,
  MAX_NESTING = 100, /* Of the syntax tree. Each level may become a macro call. */
};

void *fo_loop_refuse(FoLoopReader *reader, FoNode *cause, const char *why) {
  if (!reader->loop->obstacle.rule)
    reader->loop->obstacle = fo_reason("loop-not-widened", cause, "%s", why);
  return NULL;
}

FoLaneVariable *fo_loop_add_variable(FoLoopReader *reader, const char *wish, enum CXTypeKind type) {
  FoLaneVariable *variable = FO_NEW(reader->arena, FoLaneVariable);
  *variable = (FoLaneVariable){.wish = wish, .type = type, .is_vector = true};
  g_ptr_array_add(reader->loop->variables, variable);
  return variable;
}

void fo_loop_add_step(FoLoopReader *reader, FoLaneStep step) {
  if (!step.value)
    return;
  FoLaneStep *copy = FO_NEW(reader->arena, FoLaneStep);
  *copy = step;
  copy->statement = reader->statement;
  g_ptr_array_add(reader->loop->steps, copy);
}

static bool is_jump(const FoNode *node) {
  return node->kind == CXCursor_BreakStmt || node->kind == CXCursor_ReturnStmt ||
         node->kind == CXCursor_GotoStmt || node->kind == CXCursor_IndirectGotoStmt ||
         node->kind == CXCursor_CXXThrowExpr;
}

static const char *obstacle_in(FoLoopReader *reader, const FoNode *node, bool is_branch) {
  bool has_type = clang_isExpression(node->kind) || node->kind == CXCursor_VarDecl;
  CXType type = has_type ? clang_getCanonicalType(fo_node_type(node)) : (CXType){0};
  if (fo_node_is_loop(node) && node != reader->loop->node)
    return "it holds another loop";
  if (is_jump(node))
    return "it can exit early";
  if (node->kind == CXCursor_LabelStmt || node->kind == CXCursor_CaseStmt ||
      node->kind == CXCursor_DefaultStmt)
    return "it holds a label";
  if (has_type && (clang_isVolatileQualifiedType(type) || type.kind == CXType_Atomic))
    return "it touches volatile or atomic data";
  if (type.kind == CXType_Dependent)
    return "its types depend on a template parameter";
  if (node->kind == CXCursor_GCCAsmStmt)
    return "it holds an asm statement";
  if (node->kind != CXCursor_CallExpr || node->is_unevaluated || fo_loop_container(node))
    return NULL;
  const FoSummary *callee = fo_summaries_of_call(reader->host->summaries, node);
  FoLibraryRole role = callee ? callee->role : FO_UNKNOWN_FUNCTION;
  if (role >= FO_GETS_MODE && role <= FO_DISABLES_TRAPS)
    return is_branch && role <= FO_SETS_MODE ? NULL : "it calls into the environment";
  if ((role >= FO_EXACT_MATH && role <= FO_OTHER_MATH) ||
      (callee && callee->is_system && g_str_equal(callee->name, "abs")))
    return NULL;
  return callee ? fo_arena_printf(reader->arena, "it calls '%s'", callee->name)
                : "it calls a function";
}

static bool is_write(const FoNode *node) {
  return fo_node_is_binary(node, CXBinaryOperator_Assign) || fo_node_is_increment(node) ||
         node->kind == CXCursor_CompoundAssignOperator;
}

/* In ordinary code flags do not count, so lanes may run ahead of a branch that is then taken. */
static bool is_branch(const FoLoopReader *reader, const FoNode *node) {
  const FoNode *parent = node->parent;
  return parent->kind == CXCursor_IfStmt && node == fo_node_end(parent + 1) &&
         !fo_node_next(node) &&
         !fo_state_is_strict(fo_regions_state(reader->host->function->code, parent));
}

static void survey(FoLoopReader *reader, FoNode *node, unsigned depth, bool in_branch) {
  in_branch = in_branch || (depth > 0 && is_branch(reader, node));
  const char *obstacle = obstacle_in(reader, node, in_branch);
  if (obstacle || depth > MAX_NESTING)
    fo_loop_refuse(reader, node, obstacle ? obstacle : "it nests too deeply");
  FoNode *place = is_write(node) ? fo_node_strip(node + 1) : NULL;
  FoNode *changed = place ? fo_node_target(place) : node->kind == CXCursor_VarDecl ? node : NULL;
  if (place && in_branch && !fo_type_is_floating(fo_node_type(place)) &&
      !fo_loop_private_variable(reader, place))
    fo_loop_refuse(reader, node, "its branch may change which elements it uses");
  if (changed && fo_node_holds(reader->loop->parts.body, node))
    g_hash_table_insert(reader->changed, changed, NULL);
  FO_FOR_CHILDREN (child, node)
    if (!reader->loop->obstacle.rule && child != reader->loop->parts.init)
      survey(reader, child, depth + 1, in_branch);
}

static bool is_one(const FoNode *node) {
  double value;
  return fo_operation_literal(node, &value) && value == 1 &&
         fo_type_is_integer(fo_node_type(fo_node_strip(node)));
}

/* The name that the step adds one to, or NULL. */
static FoNode *stepped(FoNode *step) {
  step = fo_node_strip(step);
  if (fo_node_is_unary(step, CXUnaryOperator_PreInc) ||
      fo_node_is_unary(step, CXUnaryOperator_PostInc))
    return fo_node_strip(step + 1);
  if (!is_write(step) || step->kind == CXCursor_UnaryOperator)
    return NULL;
  FoNode *name = fo_node_strip(step + 1);
  FoNode *value = fo_node_strip(fo_node_last_child(step));
  if (step->op == CXBinaryOperator_AddAssign)
    return is_one(value) ? name : NULL;
  bool adds_one = step->op == CXBinaryOperator_Assign &&
                  fo_node_is_binary(value, CXBinaryOperator_Add) &&
                  fo_node_target(fo_node_strip(value + 1)) == fo_node_target(name) &&
                  is_one(fo_node_last_child(value));
  return adds_one ? name : NULL;
}

/* A narrower one may wrap around within the loop. */
static bool is_index_type(enum CXTypeKind type) {
  return (type >= CXType_Int && type <= CXType_LongLong) ||
         (type >= CXType_UInt && type <= CXType_ULongLong);
}

static bool read_condition(FoLoopReader *reader, FoNode *condition) {
  FoVectorLoop *loop = reader->loop;
  if (condition->kind != CXCursor_BinaryOperator)
    return false;
  FoNode *left = condition + 1;
  FoNode *right = fo_node_last_child(condition);
  bool is_first = fo_node_target(fo_node_strip(left)) == reader->counter;
  loop->counter = is_first ? left : right;
  loop->bound = is_first ? right : left;
  loop->includes_bound = condition->op == (is_first ? CXBinaryOperator_LE : CXBinaryOperator_GE);
  bool ends_below = condition->op == (is_first ? CXBinaryOperator_LT : CXBinaryOperator_GT) ||
                    condition->op == CXBinaryOperator_NE;
  return (ends_below || loop->includes_bound) && is_index_type(fo_lanes_type(left)) &&
         fo_node_target(fo_node_strip(loop->counter)) == reader->counter;
}

static void read_header(FoLoopReader *reader) {
  FoVectorLoop *loop = reader->loop;
  FoNode *name = loop->parts.step && loop->parts.condition ? stepped(loop->parts.step) : NULL;
  long long bound;
  reader->counter = name ? fo_loop_private_variable(reader, name) : NULL;
  if (!name)
    fo_loop_refuse(reader, loop->node, "it is not a 'for' loop that counts up by one");
  else if (!reader->counter || !is_index_type(fo_lanes_type(reader->counter)))
    fo_loop_refuse(reader, name,
                   "its counter is not a local int or wider integer whose address is never taken");
  else if (g_hash_table_contains(reader->changed, reader->counter))
    fo_loop_refuse(reader, name, "its body changes the counter");
  else if (!read_condition(reader, fo_node_strip(loop->parts.condition)) ||
           !fo_loop_is_invariant(reader, loop->bound))
    fo_loop_refuse(reader, loop->parts.condition,
                   "its condition does not compare the counter with a fixed bound");
  else if (fo_node_integer(loop->bound, &bound) && bound >= 0 &&
           bound < FO_MIN_TURNS - loop->includes_bound)
    fo_loop_refuse(reader, loop->bound, "it has too few turns to gain");
}

static void set_variable(FoLoopReader *reader, FoNode *declaration, FoNode *name, FoLanes *value) {
  FoLaneVariable *variable = g_hash_table_lookup(reader->changed, declaration);
  value = fo_lanes_spread(reader, value);
  if (!variable) {
    variable = fo_loop_add_variable(reader, fo_node_name(declaration), fo_lanes_type(declaration));
    variable->home = fo_node_holds(reader->loop->parts.body, declaration) ? NULL : name;
    g_hash_table_insert(reader->changed, declaration, variable);
  }
  fo_loop_add_step(reader, (FoLaneStep){FO_LANES_SET, .variable = variable, .value = value});
}

static void add_store(FoLoopReader *reader, FoNode *place, FoLanes *value) {
  if (fo_loop_add_stream(reader, place, true))
    fo_loop_add_step(reader, (FoLaneStep){FO_LANES_STORE, .place = place,
                                          .value = fo_lanes_spread(reader, value)});
  else
    fo_loop_refuse(reader, place, "it does not store to consecutive elements");
}

/* `samples[i] = (short)x`. Under Annex F a value out of range raises a flag (C17 F.4). */
static void read_truncation(FoLoopReader *reader, FoNode *node, FoNode *place) {
  enum CXTypeKind type = fo_lanes_type(place);
  FoNode *value = fo_node_last_child(node);
  while (fo_lanes_type(value) == type && !fo_operation_of(value) &&
         (value->kind == CXCursor_ParenExpr || value->kind == CXCursor_CStyleCastExpr ||
          value->kind == CXCursor_CXXStaticCastExpr ||
          value->kind == CXCursor_CXXFunctionalCastExpr))
    value = fo_node_last_child(value);
  if (!fo_node_is_binary(node, CXBinaryOperator_Assign) || !fo_lanes_is_small(type) ||
      fo_lanes_type(value) != type || fo_operation_of(value) != FO_CONVERSION) {
    fo_loop_refuse(reader, node, "it sets something that is not a float or a double");
    return;
  }
  FoLanes *lanes = fo_lanes_spread(reader, fo_lanes_of(reader, fo_node_last_child(value)));
  add_store(reader, place,
            fo_lanes_convert(reader, fo_lanes_convert(reader, lanes, CXType_Int), type));
}

static void read_assignment(FoLoopReader *reader, FoNode *node) {
  FoNode *place = fo_node_strip(node + 1);
  enum CXTypeKind type = fo_lanes_type(place);
  if (!fo_lanes_is_real(type)) {
    read_truncation(reader, node, place);
    return;
  }
  FoLanes *old =
      fo_node_is_binary(node, CXBinaryOperator_Assign) ? NULL : fo_lanes_of(reader, place);
  FoLanes *value = fo_node_is_increment(node) ? fo_lanes_number(reader, 1, type)
                                              : fo_lanes_of(reader, fo_node_last_child(node));
  if (old && value) {
    /* C17 6.5.16.2: the operation is made in the wider of the two types. */
    enum CXTypeKind common = value->type == CXType_Double ? CXType_Double : type;
    value = fo_lanes_binary(reader, fo_lanes_sign(node), fo_lanes_convert(reader, old, common),
                            fo_lanes_convert(reader, value, common));
  }
  value = fo_lanes_convert(reader, value, type);
  FoNode *variable = fo_loop_private_variable(reader, place);
  if (variable)
    set_variable(reader, variable, place, value);
  else
    add_store(reader, place, value);
}

/* An index is declared ahead of the vector loop, where it must not hide another name. */
static bool can_lift(const FoLoopReader *reader, FoNode *declaration) {
  const char *name = fo_node_name(declaration);
  FO_FOR_SUBTREE (node, reader->loop->node) {
    bool is_other = node->kind == CXCursor_DeclRefExpr ? fo_node_target(node) != declaration
                    : node->kind == CXCursor_VarDecl
                        ? node != declaration
                        : node->kind == CXCursor_MemberRefExpr && node->size == 1;
    if ((is_other && g_str_equal(fo_node_name(node), name)) ||
        (is_write(node) && fo_node_target(fo_node_strip(node + 1)) == declaration))
      return false;
  }
  return true;
}

static void read_index(FoLoopReader *reader, FoNode *declaration, FoNode *value) {
  FoIndex *index = FO_NEW(reader->arena, FoIndex);
  *index = (FoIndex){declaration, !fo_loop_is_invariant(reader, value)};
  if (!can_lift(reader, declaration) || (index->advances && !fo_loop_advances(reader, value)))
    fo_loop_refuse(reader, declaration, "this integer does not simply follow the counter");
  g_ptr_array_add(reader->loop->indices, index);
  g_hash_table_insert(reader->indices, declaration, index);
}

static void read_declaration(FoLoopReader *reader, FoNode *node) {
  bool is_plain = node->kind == CXCursor_VarDecl && !clang_Cursor_hasAttrs(node->cursor) &&
                  clang_Cursor_hasVarDeclGlobalStorage(node->cursor) != 1;
  FoNode *value = is_plain ? fo_node_initializer(node) : NULL;
  if (value && is_index_type(fo_lanes_type(node)))
    read_index(reader, node, value);
  else if (!is_plain || !fo_lanes_is_real(fo_lanes_type(node)))
    fo_loop_refuse(reader, node, "it declares something other than a float, a double or an index");
  else if (value && value->is_constant)
    fo_loop_refuse(reader, node, "it declares a constexpr variable; move that before the loop");
  else if (value)
    set_variable(reader, node, NULL,
                 fo_lanes_convert(reader, fo_lanes_of(reader, value), fo_lanes_type(node)));
}

/* Nothing may have been done that the scalar loop could not do over. */
static bool can_start_over(const FoLoopReader *reader) {
  FO_FOR_EACH (FoLaneStep, step, reader->loop->steps)
    if (step->kind == FO_LANES_STORE ||
        fo_state_is_strict(fo_regions_state(reader->host->function->code, step->statement)))
      return false;
  return true;
}

static bool holds_region(const FoLoopReader *reader, FoNode *statement) {
  FO_FOR_SUBTREE (node, statement)
    if (fo_regions_at(reader->host->function, node))
      return true;
  return false;
}

static void read_branch(FoLoopReader *reader, FoNode *node) {
  FoNode *branch = fo_node_last_child(node);
  if (!is_branch(reader, branch) || !can_start_over(reader) || !holds_region(reader, branch)) {
    fo_loop_refuse(reader, node, "it has a branch, and an idle lane could raise a flag");
    return;
  }
  fo_loop_add_step(reader,
                   (FoLaneStep){FO_LANES_LEAVE, .value = fo_lanes_compare(reader, node + 1)});
  g_ptr_array_add(reader->loop->branches, branch);
}

static void read_statement(FoLoopReader *reader, FoNode *node) {
  const FoCode *code = reader->host->function->code;
  FoNode *expression = fo_node_strip(node);
  reader->statement = node;
  if (fo_regions_state(code, node).contracts !=
      fo_regions_state(code, reader->loop->node).contracts)
    fo_loop_refuse(reader, node, "its parts are contracted in different ways");
  if (reader->loop->obstacle.rule || node->kind == CXCursor_NullStmt)
    return;
  if (node->kind == CXCursor_CompoundStmt ||
      fo_node_is_binary(expression, CXBinaryOperator_Comma)) {
    FO_FOR_CHILDREN (child, expression)
      read_statement(reader, child);
  } else if (node->kind == CXCursor_DeclStmt) {
    FO_FOR_CHILDREN (child, node)
      read_declaration(reader, child);
  } else if (node->kind == CXCursor_IfStmt) {
    read_branch(reader, node);
  } else if (is_write(expression)) {
    read_assignment(reader, expression);
  } else {
    fo_loop_refuse(reader, node, "it has a statement that is not an assignment");
  }
}

static void check_gain(FoLoopReader *reader) {
  FoVectorLoop *loop = reader->loop;
  bool stores = false;
  FO_FOR_EACH (FoStream, stream, loop->streams)
    stores |= stream->is_store;
  if (reader->operations == 0)
    fo_loop_refuse(reader, loop->node, "it makes no floating-point operation");
  if (!stores)
    fo_loop_refuse(reader, loop->node, "it stores no elements");
}

FoVectorLoop *fo_loop_analyse(FoLoopHost *host, FoNode *node) {
  FoArena *arena = node->tree->arena;
  FoVectorLoop *loop = FO_NEW(arena, FoVectorLoop);
  g_autoptr(GHashTable) changed = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) objects = g_ptr_array_new();
  FoLoopReader reader = {
      host, loop, arena, .changed = changed, .indices = indices, .objects = objects};
  *loop = (FoVectorLoop){.node = node, .parts = fo_node_loop(node)};
  GPtrArray **lists[] = {&loop->indices, &loop->variables, &loop->steps,
                         &loop->streams, &loop->overlaps,  &loop->branches};
  for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
    *lists[i] = fo_arena_list(arena);
  if (node->size > MAX_NODES)
    fo_loop_refuse(&reader, node, "it is too long");
  survey(&reader, node, 0, false);
  if (!loop->obstacle.rule)
    read_header(&reader);
  read_statement(&reader, loop->parts.body);
  check_gain(&reader);
  if (!loop->obstacle.rule)
    fo_loop_find_overlaps(&reader);
  return loop;
}

/* Fences the values that enter and leave each run of operations.
 *
 * A run is straight code with no call of unknown effect in it, so the environment is fixed, and a
 * compiler may schedule, merge and fuse its operations as it likes. It cannot fold them or start
 * them early, since each operand is a harmless constant or comes out of a fence in the run. It
 * cannot drop or delay them, since each result goes into a fence in the run. Either may be by way
 * of other operations, and of local variables that nothing else reads:
 *
 *     t = a * b;                 t = FENV_FENCE(a) * FENV_FENCE(b);
 *     *p = t + 0.5;              *p = FENV_FENCE(t + 0.5);
 *
 * A branch ends a run too: code after it may be speculated, or folded with what the test shows. */
#include "fence/runs.h"

static void end_run(FoMarker *marker) {
  marker->run++;
  marker->store = NULL;
}

/* Whether each of its children runs once, and control goes on to the next. */
static bool is_straight(const FoNode *node) {
  switch (node->kind) {
  case FO_BINARY_OPERATOR:
    return !(node->op & (FO_OP_AND | FO_OP_OR));
  case FO_CONDITIONAL_OPERATOR:
  case FO_GENERIC_EXPR:
  case FO_LAMBDA_EXPR:
  case FO_BLOCK_EXPR:
  case FO_UNEXPOSED_EXPR:
  case FO_NEW_EXPR:
  case FO_DELETE_EXPR:
  case FO_THROW_EXPR:
  case FO_AWAIT_EXPR:
  case FO_PACK_EXPANSION_EXPR:
    return false;
  case FO_VAR_DECL:
    return fo_type_is_scalar(node->type) && !fo_decl_is(node->decl, FO_HAS_STATIC_STORAGE);
  case FO_COMPOUND_STMT:
  case FO_DECL_STMT:
  case FO_NULL_STMT:
    return true;
  default:
    return !fo_kind_is_statement(node->kind) && !fo_kind_is_declaration(node->kind);
  }
}

/* Whether its first child at least runs, straight after what went before. */
static bool starts_straight(const FoNode *node) {
  return is_straight(node) || node->kind == FO_IF_STMT || node->kind == FO_RETURN_STMT ||
         node->kind == FO_CONDITIONAL_OPERATOR || node->kind == FO_BINARY_OPERATOR ||
         (node->kind == FO_VAR_DECL && !fo_decl_is(node->decl, FO_HAS_STATIC_STORAGE));
}

static void visit(FoMarker *marker, FoNode *node);

/* A fast path has none of the fences between its two ends, so no run may count on them. */
static void pass_seam(FoMarker *marker, FoNode *statement, bool is_after) {
  GHashTable *seams = marker->plan->seams;
  if (!seams || statement->parent->kind != FO_COMPOUND_STMT || !fo_node_is_placed(statement))
    return;
  FoSpan span = fo_node_span(statement);
  if (g_hash_table_contains(seams, GUINT_TO_POINTER(is_after ? span.end : span.begin)))
    end_run(marker);
}

/* The destructor of a temporary runs at the end of its statement, and has no node. */
static void visit_child(FoMarker *marker, FoNode *child) {
  pass_seam(marker, child, false);
  if (child->parent->kind == FO_COMPOUND_STMT && fo_statement_follows_arm(child))
    end_run(marker); /* Another build may lack the fences on one side. */
  unsigned run = marker->run;
  FoKind around = child->parent->kind;
  if (around == FO_COMPOUND_STMT) {
    marker->statement = child;
    marker->statement_run = run;
  }
  visit(marker, child);
  pass_seam(marker, child, true);
  if (!is_straight(child->parent) || (child->tree->unit->is_cxx && marker->run != run &&
                                      (around == FO_COMPOUND_STMT || around == FO_DECL_STMT)))
    end_run(marker);
}

/* A branch in a `typeof` ends no run. A lambda there may yet be called. */
static bool never_runs(FoNode *node) {
  FO_FOR_SUBTREE (part, node)
    if (!part->is_unevaluated || part->kind == FO_LAMBDA_EXPR)
      return false;
  return true;
}

/* An ordinary lambda has its own plan, and a capture has no text besides its name. */
static bool is_passed_over(const FoMarker *marker, FoNode *node) {
  /* No statement expression may stand in the bound of a parameter. */
  if (node->kind == FO_PARAM_DECL && !node->tree->unit->is_cxx)
    return true;
  /* An `asm` may need its operand to stay a constant. */
  if (node->parent && node->parent->kind == FO_ASM_STMT && fo_type_is_integer(node->type) &&
      node->category == FO_PRVALUE && fo_initializer_may_be_constant(node))
    return true;
  if (node->kind == FO_LAMBDA_EXPR && node != marker->code && !marker->is_instance)
    return !fo_state_is_strict(fo_regions_state(marker->plan->function->code, node));
  return node->parent && node->parent->kind == FO_LAMBDA_EXPR &&
         fo_node_strip(node)->kind == FO_NAME_EXPR;
}

static void visit(FoMarker *marker, FoNode *node) {
  if (is_passed_over(marker, node) || never_runs(node))
    return;
  if (marker->has_barriers && node->kind == FO_ASM_STMT && fo_locals_named(marker, node + 1)) {
    fo_locals_pass_barrier(marker, node);
    return;
  }
  if (!starts_straight(node))
    end_run(marker);
  FoNode *loop = marker->loop;
  marker->loop = fo_node_is_loop(node) ? node : loop;
  FO_FOR_CHILDREN (child, node)
    visit_child(marker, child);
  marker->loop = loop;
  if (node->is_unevaluated || node->is_constant)
    return;
  bool has_text = fo_kind_is_expression(node->kind) && fo_node_is_placed(node);
  bool ends_run = node->kind == FO_COMPOUND_STMT;
  if (node->tree->unit->is_cxx && fo_templates_mark(marker, node))
    ends_run = true;
  else if (node->kind == FO_CALL_EXPR)
    ends_run = !has_text || fo_calls_mark(marker, node);
  else if (has_text && (fo_operation_of(node) || fo_fence_may_convert(node)))
    fo_operations_hold(marker, node, fo_operation_of(node));
  else if (fo_fence_may_compute(node))
    fo_operations_hold_macro(marker, node);
  else if (node->kind == FO_NAME_EXPR)
    fo_locals_note_read(marker, node);
  else if (node->kind == FO_VAR_DECL && node->type->kind == FO_TYPE_RECORD)
    fo_calls_mark_defaults(marker, node);
  else if (node->kind == FO_VAR_DECL)
    fo_locals_define(marker, fo_notes(marker, node)->local, node, fo_node_initializer(node));
  else if (fo_node_is_binary(node, FO_OP_ASSIGN))
    fo_locals_define(marker, fo_locals_named(marker, fo_node_strip(node + 1)), node,
                     fo_node_last_child(node));
  if (fo_node_is_write(node))
    fo_operands_note_write(marker, node);
  else if (node->kind == FO_CALL_EXPR && !fo_notes(marker, node)->held_by)
    marker->store = NULL;
  if ((node->kind == FO_INTEGER_LITERAL || node->kind == FO_PAREN_EXPR) &&
      marker->facts->config->gcc && fo_operands_is_flt_rounds(marker, node))
    fo_mark(marker, node, FO_FORM_ROUNDS, FO_FENCE);
  if (has_text && fo_operations_was_constant(marker, node))
    fo_mark(marker, node, FO_FORM_CAST, FO_FENCE_ALWAYS);
  if (has_text && !marker->is_instance)
    fo_operations_hold_hidden_conversion(marker, node);
  if (has_text)
    fo_unwritten_mark_test(marker, node);
  if (node->kind == FO_VAR_DECL && node->parent && node->parent->kind == FO_RANGE_FOR_STMT)
    fo_unwritten_mark_element(marker, node);
  if (ends_run)
    end_run(marker);
}

/* Another thread may read a variable of an OpenMP construct, or run one statement alone. */
void fo_runs_mark(FoMarker *marker, FoNode *code) {
  marker->code = code;
  marker->statement = marker->loop = NULL;

  if (fo_openmp_constructs(marker->plan->function)->len == 0)
    fo_locals_find(marker, code);
  end_run(marker);
  visit(marker, code);
  FO_FOR_SUBTREE (node, code) {
    const FoLocal *local = fo_notes(marker, node)->local;
    if (local && local->survivors)
      FO_FOR_EACH (FoNode, producer, local->survivors)
        fo_notes(marker, producer)->leaks += producer < local->read_until;
  }
  FO_FOR_SUBTREE (node, code) {
    FoNotes *notes = fo_notes(marker, node);
    if (notes->is_owed || notes->leaks > 0)
      fo_mark_result(marker, node, notes->held_by);
  }
}

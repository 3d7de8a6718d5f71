/* Follows values through the local variables that nothing else can reach. A value that has come out
 * of a fence in this run needs no other, and a result needs none until it leaves the run. */
#include "facts/variables.h"
#include "fence/runs.h"
#include "syntax/macro.h"

FoLocal *fo_locals_named(const FoMarker *marker, const FoNode *name) {
  return name->kind == FO_NAME_EXPR && name->target && fo_node_holds(marker->root, name->target)
             ? fo_notes(marker, name->target)->local
             : NULL;
}

bool fo_locals_is_fresh(const FoMarker *marker, const FoLocal *local, FoFence fence) {
  return local && local->run == marker->run && local->held_by >= fence;
}

void fo_locals_assign(FoMarker *marker, FoLocal *local, FoNode *write, FoFence held_by,
                      FoNode *producer) {
  if (!local->survivors)
    local->survivors = fo_arena_list(marker->root->tree->arena);
  if (local->producer && local->run == marker->run)
    g_ptr_array_set_size(local->survivors, (int)local->survivors->len - 1);
  if (producer)
    g_ptr_array_add(local->survivors, producer);
  *local = (FoLocal){marker->run,     held_by,          producer,          write,
                     local->last_use, local->survivors, local->read_until, ++marker->values};
}

void fo_locals_note_read(FoMarker *marker, FoNode *name) {
  FoLocal *local = fo_locals_named(marker, name);
  if (!local || fo_use_of(name) == FO_ASSIGNS)
    return;
  if (local->run == marker->run) {
    FoNotes *notes = local->producer ? fo_notes(marker, local->producer) : NULL;
    if (notes && notes->held_by == FO_FENCE && fo_node_fence(name->parent) == FO_FENCE)
      notes->is_owed = false;
    else if (notes)
      notes->leaks++;
    return;
  }
  FoNode *until = marker->has_label ? fo_node_end(marker->root) : name;
  for (FoNode *outer = marker->loop; outer && outer > name->target; outer = outer->parent)
    until = fo_node_is_loop(outer) ? MAX(until, fo_node_end(outer)) : until;
  local->read_until = MAX(local->read_until, until);
}

static bool keeps_old_value(const FoNode *update) {
  return fo_node_is_unary(update, FO_OP_POST_STEP) && !fo_node_is_discarded(update);
}

/* Whether all that the use can do to the variable shows in the tree. */
static bool is_plain_use(const FoMarker *marker, const FoNode *use, bool has_lambda) {
  if (marker->has_barriers && use->parent->kind == FO_ASM_STMT && !has_lambda)
    return true;
  if (use->kind != FO_NAME_EXPR || (fo_use_of(use) & (FO_ESCAPES | FO_DECAYS)) ||
      (has_lambda && fo_node_function(use) != fo_node_function(use->target)) ||
      use->parent->kind == FO_LAMBDA_EXPR)
    return false;
  const FoNode *user = fo_node_user(use);
  return !(fo_use_of(use) & (FO_ASSIGNS | FO_UPDATES)) ||
         (fo_node_is_write(user) && !keeps_old_value(user));
}

void fo_locals_find(FoMarker *marker, FoNode *code) {
  bool has_lambda = false;
  FO_FOR_SUBTREE (node, code) {
    marker->has_label |= node->kind == FO_LABEL_STMT;
    has_lambda |= node->kind == FO_LAMBDA_EXPR || node->kind == FO_BLOCK_EXPR;
    if ((node->kind == FO_VAR_DECL || node->kind == FO_PARAM_DECL) &&
        fo_type_is_floating(node->type) && node->type->kind != FO_TYPE_ATOMIC &&
        !fo_type_is_volatile(node->type) && !fo_decl_is(node->decl, FO_HAS_STATIC_STORAGE) &&
        !(marker->is_instance && node->type->sugar))
      fo_notes(marker, node)->local = FO_NEW(code->tree->arena, FoLocal);
    FoLocal **local = node->target && fo_node_holds(code, node->target)
                          ? &fo_notes(marker, node->target)->local
                          : NULL;
    if (local && *local && is_plain_use(marker, node, has_lambda))
      (*local)->last_use = node;
    else if (local)
      *local = NULL;
  }
}

static bool is_last_read(const FoMarker *marker, FoNode *name, const FoLocal *local) {
  FoNode *statement = marker->statement;
  if (local->last_use == name && marker->loop < name->target)
    return true;
  if (!fo_node_is_binary(statement, FO_OP_ASSIGN) || statement[1].target != name->target)
    return false;
  FO_FOR_SUBTREE (other, fo_node_last_child(statement))
    if (other != name && other->target == name->target)
      return false;
  return true;
}

bool fo_locals_can_fence_in_place(const FoMarker *marker, FoNode *name, const FoLocal *local) {
  FoNode *statement = marker->statement;
  if (!local || !statement || marker->is_instance || !marker->plan->function->is_strict ||
      marker->statement_run != marker->run || local->last_write >= statement ||
      is_last_read(marker, name, local) || fo_type_is_const(name->type) ||
      (statement->kind == FO_DECL_STMT &&
       (marker->facts->config->declarations_first || fo_unit_is_c89(name->tree->unit))) ||
      fo_decl_is(fo_node_function(name)->decl, FO_IS_CONSTEXPR) || !fo_node_is_placed(statement))
    return false;
  const FoSource *source = name->tree->source;
  FoSpan span = fo_node_span(statement);
  const FoToken *first = &source->tokens[fo_node_first_token(statement)];
  const FoDirective *next = fo_source_directive_at(source, span.begin);
  return !first->call && !source->tokens[fo_node_first_token(name)].call &&
         next->span.begin > fo_node_span(name).begin && !fo_statement_may_be_governed(statement) &&
         !fo_token_is_one_of(first - 1, "__extension__ FENV_EXTENSION") &&
         (!first[-1].in_directive || next[-1].kind != FO_PRAGMA || fo_pragma_is_floating(next - 1));
}

void fo_locals_settle_read(FoMarker *marker, const FoLocal *local) {
  fo_operands_settle(marker, local->producer);
  if (local->producer)
    fo_notes(marker, local->producer)->leaks--;
}

void fo_locals_define(FoMarker *marker, FoLocal *local, FoNode *write, FoNode *value) {
  if (!local)
    return;
  FoNode *source = value ? fo_fence_source(value) : NULL;
  const FoLocal *other = source ? fo_locals_named(marker, source) : NULL;
  if (fo_locals_is_fresh(marker, other, FO_FENCE)) {
    unsigned copied = other->value;
    fo_locals_assign(marker, local, write, other->held_by, NULL);
    local->value = copied;
  } else if (source && (source == write || !fo_node_is_write(source)) &&
             fo_type_is_floating(source->type) && !fo_operands_converts_integer(source)) {
    fo_locals_assign(marker, local, write,
                     MAX(fo_notes(marker, source)->held_by, fo_node_fence(source)),
                     fo_notes(marker, source)->held_by ? source : NULL);
  } else {
    fo_locals_assign(marker, local, write, FO_NO_FENCE, NULL);
  }

  /* The value of an assignment may be used on the spot too. */
  if (local->producer && write->kind != FO_VAR_DECL && !fo_node_is_discarded(write))
    fo_notes(marker, local->producer)->leaks++;
}

void fo_locals_pass_barrier(FoMarker *marker, FoNode *statement) {
  FoLocal *local = fo_locals_named(marker, statement + 1);
  if (local->run == marker->run)
    fo_operands_settle(marker, local->producer);
  else
    fo_locals_note_read(marker, statement + 1);
  fo_locals_assign(marker, local, statement, FO_FENCE_ALWAYS, NULL);
}

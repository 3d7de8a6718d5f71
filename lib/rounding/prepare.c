/* Brings code into forms that a switch of the mode can be put in. The edits go into the draft. */
#include "rounding/unseen.h"
#include "rounding/write.h"

static const char *cast_to(FoDestination to) {
  const FoType *type = fo_type_is_dependent(to.type) ? fo_type_unqualified(to.type) : to.type->bare;
  return fo_arena_printf(type->unit->arena, type->unit->is_cxx ? "static_cast<%s>(" : "(%s)(",
                         to.name ?: fo_type_spelling(type));
}

/*   return a / b;   becomes   return static_cast<T>(a / b); */
static void show_conversion(FoEditor *editor, FoNode *value, FoDestination to) {
  fo_edit_node(editor, value, FO_LAYER_FENCE,
               fo_text_wrap(editor, fo_round_apart(value, cast_to(to)), ")"));
}

/*   for (float x : v) f(x);
 *   for (auto &&e : v) { float x = static_cast<float>(e); f(x); } */
static void show_range_conversion(FoEditor *editor, FoNode *variable) {
  FoNode *loop = variable->parent;
  FoDestination to = fo_conversions_into(variable->decl);
  if (!fo_round_reach(editor, loop) || !fo_round_reach(editor, fo_node_last_child(loop)))
    return;
  unsigned depth = 0;
  for (const FoNode *around = loop->parent; around; around = around->parent)
    depth += around->kind == FO_RANGE_FOR_STMT;
  const char *element = fo_round_name(editor->source, loop->tree, "fenv_element", depth);
  FoSpan span = {fo_node_span(variable).begin,
                 editor->source->tokens[fo_node_name_token(variable)].span.end};
  fo_edit_span(editor, span, FO_LAYER_JUMP, fo_text_of(editor, "auto &&%s", element));
  fo_round_wrap(editor, fo_node_last_child(loop), fo_node_last_child(loop),
                fo_arena_printf(editor->arena, " %.*s = %s%s);", (int)(span.end - span.begin),
                                editor->source->text + span.begin, cast_to(to), element));
}

/* `for (const float &x : range)` makes a copy in some instances only. */
static bool binds_converted_element(FoNode *node) {
  return node->parent->kind == FO_RANGE_FOR_STMT && !fo_node_initializer(node) &&
         fo_conversions_into(node->decl).is_reference && fo_node_is_narrowed(node);
}

static bool joins_run(FoNode *statement, const FoDemand *demands) {
  const FoToken *tokens = statement->tree->source->tokens;
  return fo_round_is_directed_block(statement, demands) && fo_node_is_placed(statement) &&
         !tokens[fo_node_first_token(statement)].call &&
         !tokens[fo_node_last_token(statement)].call &&
         !tokens[fo_node_first_token(statement) - 1].in_directive;
}

/* Blocks that stand side by side get one around them, so that the mode is put back only once. */
static void join_runs(FoEditor *editor, FoNode *block, const FoDemand *demands) {
  FO_FOR_CHILDREN (last, block) {
    FoNode *first = last;
    while (joins_run(last, demands) && fo_node_next(last) && joins_run(fo_node_next(last), demands))
      last = fo_node_next(last);
    if (first != last && (first != block + 1 || fo_node_next(last)))
      fo_round_wrap(editor, first, last, "");
  }
}

/* False if the node is converted to a type that no cast can name. */
static bool show_conversions(FoEditor *editor, FoNode *node, const FoDemand *demands) {
  const FoNode *root = node->tree->root;
  if (demands[node - root].makes_object)
    return true;
  if (node->kind == FO_VAR_DECL) {
    if (fo_conversions_has_no_node(node) || binds_converted_element(node))
      show_range_conversion(editor, node);
  } else if (fo_conversions_has_no_node(node)) {
    if (fo_node_is_placed(node) &&
        !fo_round_is_never_rounded(node, demands[fo_node_strip(node) - root]))
      show_conversion(editor, node, fo_conversions_destination(node));
  } else if (fo_round_is_converted_unseen(node, demands[node->parent - root]) &&
             fo_node_is_placed(node)) {
    FoDestination to = fo_round_receiver(node);
    if (to.type && !(fo_type_is_dependent(to.type) && fo_type_same(to.type, node->type)))
      show_conversion(editor, node, to);
    return to.type != NULL;
  }
  return true;
}

FoReason fo_emit_round_forms(FoEditor *editor, const FoCode *code, const FoDemand *demands) {
  FoNode *root = code->tree->root;
  for (FoNode *node = root + 1; node < fo_node_end(root); node++) {
    FoDemand demand = demands[node - root];
    if (demand.scope == FO_DYNAMIC && node->kind == FO_COMPOUND_STMT)
      join_runs(editor, node, demands);
    if (demand.scope != FO_DYNAMIC && !show_conversions(editor, node, demands))
      return fo_reason("round-unsupported", node,
                       "a template or a nested list hides the type that this number is converted "
                       "to; cast it to that type, or move it out of the pragma's scope");
  }
  return (FoReason){0};
}

/* What the expression initializes, if no switch before it would do: a constructor's member, a
 * field, a parameter or a variable outside functions. So too a static variable, which the compiler
 * would compute to nearest if it could. Else NULL. */
static const FoNode *initialized_by(const FoNode *value) {
  const FoNode *owner = value;
  while (fo_kind_is_expression(owner->kind))
    owner = owner->parent;
  if (owner->kind == FO_VAR_DECL && owner->parent && owner->parent->kind != FO_LAMBDA_EXPR)
    return fo_decl_is(owner->decl, FO_HAS_STATIC_STORAGE) ? owner : NULL;
  if (owner->kind == FO_VAR_DECL && owner->parent)
    return initialized_by(owner->parent);
  return fo_kind_is_statement(owner->kind) ? NULL : owner;
}

/*   : low(x / 3)   becomes   : low([&] { return x / 3; }()) */
static void move_into_lambda(FoEditor *editor, FoNode *value, const FoNode *initialized) {
  bool captures = initialized->kind == FO_VAR_DECL ? initialized->parent != NULL
                                                   : initialized->kind != FO_PARAM_DECL;
  const char *type = fo_round_conversion_type(value);
  const char *head = fo_arena_printf(editor->arena, "[%s]%s%s { return ", captures ? "&" : "",
                                     type ? "() -> " : "", type ?: "");
  fo_edit_node(editor, value, FO_LAYER_JUMP, fo_text_wrap(editor, head, "; }()"));
}

void fo_emit_round_lambdas(FoEditor *editor, const FoCode *code, const FoDemand *demands) {
  FoNode *root = code->tree->root;
  FO_FOR_SUBTREE (node, root) {
    FoDemand demand = demands[node - root];
    if (!fo_rounding_is_directed(demand.own))
      continue;
    const FoNode *initialized = initialized_by(node);
    if (initialized && node->category != FO_GLVALUE && !demand.stays_dynamic)
      move_into_lambda(editor, node, initialized);
    node = fo_node_skip(node);
  }
}

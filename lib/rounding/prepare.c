/* Brings code into forms that a switch of the mode can be put in. The edits go into the draft. */
#include "facts/conversions.h"
#include "rounding/write.h"

static const char *cast_to(FoDestination to) {
  const FoType *type = fo_type_is_dependent(to.type) ? fo_type_unqualified(to.type) : to.type->bare;
  return fo_arena_printf(type->unit->arena, type->unit->is_cxx ? "static_cast<%s>(" : "(%s)(",
                         to.name ?: fo_type_spelling(type));
}

/*   return a / b;   becomes   return static_cast<T>(a / b); */
static void show_conversion(FoEditor *editor, FoNode *value) {
  FoDestination to = fo_conversions_destination(value);
  fo_edit_node(editor, value, FO_LAYER_FENCE,
               fo_text_wrap(editor, fo_round_apart(value, cast_to(to)), ")"));
}

/*   for (float x : v) f(x);   becomes   for (auto &&e : v) { float x = static_cast<float>(e); f(x);
 * }
 */
static void show_range_conversion(FoEditor *editor, FoNode *variable) {
  FoNode *loop = variable->parent;
  FoDestination to = fo_conversions_into(variable->decl);
  if (!fo_round_reach(editor, loop) || !fo_round_reach(editor, fo_node_last_child(loop)))
    return;
  unsigned depth = 0;
  for (const FoNode *around = loop->parent; around; around = around->parent)
    depth += around->kind == FO_RANGE_FOR_STMT;
  const char *element = fo_round_name(editor->source, "fenv_element", depth);
  FoSpan span = {fo_node_span(variable).begin,
                 editor->source->tokens[fo_node_name_token(variable)].span.end};
  fo_edit_span(editor, span, FO_LAYER_JUMP, fo_text_of(editor, "auto &&%s", element));
  fo_round_wrap(editor, fo_node_last_child(loop), fo_node_last_child(loop),
                fo_arena_printf(editor->arena, " %.*s = %s%s);", (int)(span.end - span.begin),
                                editor->source->text + span.begin, cast_to(to), element));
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

void fo_emit_round_forms(FoEditor *editor, const FoCode *code, const FoDemand *demands) {
  FoNode *root = code->tree->root;
  for (FoNode *node = root + 1; node < fo_node_end(root); node++) {
    if (demands[node - root].scope == FO_DYNAMIC) {
      if (node->kind == FO_COMPOUND_STMT)
        join_runs(editor, node, demands);
    } else if (fo_conversions_has_no_node(node) && fo_node_is_placed(node)) {
      (node->kind == FO_VAR_DECL ? show_range_conversion : show_conversion)(editor, node);
    }
  }
}

/* A default argument, and a variable outside functions, have nothing to capture. */
static bool may_capture(const FoNode *value) {
  while (fo_kind_is_expression(value->kind))
    value = value->parent;
  return value->kind != FO_PARAM_DECL && value->kind != FO_VAR_DECL;
}

/*   : low(x / 3)   becomes   : low([&] { return x / 3; }()) */
void fo_emit_round_lambdas(FoEditor *editor, const FoCode *code, const FoDemand *demands) {
  FoNode *root = code->tree->root;
  FO_FOR_SUBTREE (node, root) {
    bool is_directed = fo_rounding_is_directed(demands[node - root].own);
    if (is_directed && node->category != FO_GLVALUE && !demands[node - root].stays_dynamic) {
      const char *type = fo_round_conversion_type(node);
      const char *head =
          fo_arena_printf(editor->arena, "[%s]%s%s { return ", may_capture(node) ? "&" : "",
                          type ? "() -> " : "", type ?: "");
      fo_edit_node(editor, node, FO_LAYER_JUMP, fo_text_wrap(editor, head, "; }()"));
    }
    if (is_directed || fo_kind_is_statement(node->kind))
      node = fo_node_skip(node);
  }
}

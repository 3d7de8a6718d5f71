/* Keeps the initialization of static objects constant. A fence asks whether it is being evaluated
 * as a constant, and GCC 12 answers that for a constructor only if the variable says `constinit`:
 *
 *     Point origin(1);           FENV_CONSTINIT Point origin(1);
 *
 * Where that is a wrong guess the output does not compile, and the edit is given up. */
#include "fence/marks.h"

static const FoType *element_of(const FoType *type) {
  return fo_type_is_array(type) ? element_of(fo_type_inner(type)) : type;
}

bool fo_statics_may_need_help(const FoDecl *variable) {
  return variable->unit->is_cxx && variable->unit->config->gcc && variable->kind == FO_VAR_DECL &&
         element_of(fo_decl_type(variable))->kind == FO_TYPE_RECORD &&
         fo_decl_is(variable, FO_HAS_STATIC_STORAGE) && fo_decl_is(variable, FO_IS_DEFINITION) &&
         !fo_type_is_pod(fo_decl_type(variable)) && !fo_decl_is(variable, FO_IS_CONSTEXPR);
}

static bool is_under_pragma(const FoFacts *facts, const FoDecl *decl) {
  unsigned offset;
  const FoSource *source = fo_decl_locate(decl, &offset);
  return source && fo_state_is_strict(fo_pragmas_file_state(facts->pragmas, source, offset));
}

/* A constructor also runs the initializers of the members, which have fences under a pragma. */
static bool may_reach_fence(const FoFacts *facts, const GPtrArray *callees, GHashTable *seen) {
  FO_FOR_EACH (FoSummary, callee, callees)
    if (g_hash_table_add(seen, callee) &&
        (callee->has_pragma || may_reach_fence(facts, callee->callees, seen) ||
         (callee->decl->kind == FO_CONSTRUCTOR_DECL &&
          is_under_pragma(facts, fo_decl_parent(callee->decl)))))
      return true;
  return false;
}

/* Whether the declaration has nothing but this variable, and does not yet say `constinit`. */
static bool stands_alone(FoNode *variable) {
  const FoToken *tokens = variable->tree->source->tokens;
  const FoToken *first = &tokens[fo_node_first_token(variable)];
  const FoToken *name = &tokens[fo_node_name_token(variable)];
  if (first->call || !fo_token_is(&tokens[fo_node_last_token(variable) + 1], ";") ||
      !(first == tokens || first[-1].in_directive || fo_token_is_one_of(first - 1, "; { }")))
    return false;
  for (int depth = 0; first < name; first++) {
    depth += fo_token_is(first, "<") - fo_token_is(first, ">") - (2 * fo_token_is(first, ">>"));
    if (fo_token_is_one_of(first, "constinit template {") ||
        (depth == 0 && fo_token_is(first, ",")))
      return false;
  }
  return true;
}

void fo_statics_write(const FoFacts *facts, FoEmitter *emitter, FoEditor *editor,
                      const FoCode *code) {
  FO_FOR_SUBTREE (node, code->tree->root) {
    if (node->kind != FO_VAR_DECL || !fo_statics_may_need_help(node->decl) ||
        !fo_initializer_may_be_constant(node) || !stands_alone(node))
      continue;
    const GPtrArray *callees = fo_summaries_callees(facts->summaries, node, fo_node_end(node));
    FO_FOR_EACH (FoSummary, callee, callees)
      fo_summaries_get(facts->summaries, callee->decl);
    if (!may_reach_fence(facts, callees, fo_arena_table(code->tree->arena, NULL, NULL)))
      continue;
    unsigned start = fo_node_span(node).begin;
    editor->needs_check = true;
    fo_edit_span(
        editor, (FoSpan){start, start}, FO_LAYER_NAME,
        fo_text_of(editor, "%s ", fo_runtime_use_in(emitter, code->item, "FENV_CONSTINIT")));
  }
}

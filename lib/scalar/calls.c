/* Single calls that can go, or give way to cheaper ones, with no second form of the code:
 *
 *   fesetround(FE_UPWARD); fesetround(FE_DOWNWARD);   loses its first call
 *   feclearexcept(FE_OVERFLOW);                       clears the flag only if it is set */
#include "scalar/path.h"
#include "syntax/macro.h"

/* Whether the statement is a call of the function by its name, outside any macro. */
static bool calls(FoNode *statement, const char *name) {
  const FoToken *tokens = statement->tree->source->tokens;
  if (!g_str_equal(fo_loop_callee(statement), name) || fo_call_argument_count(statement) != 1 ||
      !fo_node_is_placed(statement))
    return false;
  FO_FOR_TOKENS (token, statement->tree->source, fo_node_span(statement + 1))
    if (token->call || !(fo_token_is(token, name) || fo_token_is_one_of(token, "std ::")))
      return false;
  return !tokens[fo_statement_last_token(statement)].call;
}

bool fo_call_is_unobserved(const FoFacts *facts, const FoFunction *function, FoNode *statement) {
  FoNode *next = fo_node_next(statement);
  if (!next || !calls(statement, "fesetround") || !calls(next, "fesetround") ||
      statement->parent->kind != FO_COMPOUND_STMT || fo_loop_has_directives(statement, next) ||
      fo_node_first_token(next) != fo_statement_last_token(statement) + 1)
    return false;
  FoNode *mode = fo_node_strip(fo_call_argument(statement, 0));
  if ((mode->kind != FO_NAME_EXPR && mode->kind != FO_INTEGER_LITERAL) ||
      fo_loop_obstacle_in(mode) || fo_loop_may_change(mode))
    return false;
  FO_FOR_SUBTREE (part, fo_call_argument(next, 0))
    if (part->has_side_effects || part->kind == FO_CALL_EXPR || fo_type_is_floating(part->type))
      return false;
  const FoCountedLoop *code =
      fo_loop_read_stretch(facts, function, next, next, fo_regions_state(function->code, next));
  const FoValue *final = code->environment.final;
  return !code->obstacle.rule && final->kind == FO_VALUE_MODE &&

         fo_node_fold(fo_call_argument(next, 0)).kind;
}

/* Only there does the library do more than it must: it stores and reloads all of the x87's state.
 */
bool fo_call_clears_slowly(FoNode *statement) {
  if (!calls(statement, "feclearexcept") || !fo_node_is_discarded(statement) ||
      !fo_decl_is(statement->decl, FO_IS_SYSTEM) || fo_loop_has_directives(statement, statement))
    return false;
  FO_FOR_TOKENS (token, statement->tree->source, fo_node_span(statement))
    if (fo_token_is(token, ","))
      return false; /* It could end the macro's argument. */
  return fo_macro_named(statement->tree->unit, "__x86_64__");
}

static bool calls_outside_regions(const FoFacts *facts, const FoSummary *host,
                                  const FoSummary *callee) {
  const FoItem *item = host->source ? fo_source_item_at(host->source, host->body.begin) : NULL;
  if (!item || item->decl != host->definition)
    return true;
  FoCode *code = fo_regions_find(facts->pragmas, item);
  g_autoptr(FoTree) tree = code->tree;
  FO_FOR_SUBTREE (node, tree->root)
    if (node->kind == FO_CALL_EXPR && fo_summaries_of_call(facts->summaries, node) == callee &&
        !fo_state_is_strict(fo_regions_state(code, node)))
      return true;
  return false;
}

/* Clang inlines a strict function into one that has a region, also into one of another file. */
bool fo_call_may_join_ordinary_code(const FoFacts *facts, const FoFunction *function) {
  FoDecl *decl = function->node->decl;
  FoSource *source = function->code->tree->source;
  if (fo_decl_attribute(decl, "always_inline"))
    return true;
  if (!facts->config->clang || !function->is_strict || !fo_kind_is_function(fo_decl_kind(decl)) ||
      fo_decl_attribute(decl, "noinline"))
    return false;
  if ((facts->config->link_time && fo_decl_is(decl, FO_HAS_EXTERNAL_LINKAGE)) ||
      (facts->config->in_place && source != facts->unit->main))
    return true;
  fo_summaries_explore(facts->summaries);
  GHashTable *seen = fo_arena_table(function->code->tree->arena, NULL, NULL);
  GPtrArray *inlined = fo_arena_list(function->code->tree->arena);
  g_ptr_array_add(inlined, fo_summaries_get(facts->summaries, decl));
  FO_FOR_EACH (FoDecl, instance, fo_summaries_instances(facts->summaries, function->code->item))
    g_ptr_array_add(inlined, fo_summaries_get(facts->summaries, instance));
  FO_FOR_EACH (FoSummary, callee, inlined)
    FO_FOR_EACH (FoSummary, caller, callee->callers)
      if (caller->is_strict && g_hash_table_add(seen, caller))
        g_ptr_array_add(inlined, caller);
      else if (!caller->is_strict && fo_summary_is_or_was_host(caller) &&
               calls_outside_regions(facts, caller, callee))
        return true;
  return false;
}

/* A variable that names the mode must not become unused. */
static void write_unobserved(FoOutput *output, FoNode *call) {
  FoNode *mode = fo_node_strip(fo_call_argument(call, 0));
  FoText *text = fo_text_new(output->editor);
  if (!fo_node_fold(mode).kind || mode->target) {
    fo_text_add(text, "(void)");
    fo_text_quote(text, fo_node_span(mode), FO_LAYER_NAME);
    fo_text_add(text, "; ");
  }
  fo_text_add(text, "/* Nothing would see the mode that was set here. */");
  fo_edit_span(output->editor, fo_statement_span(call), FO_LAYER_LOOP, text);
}

void fo_call_write(FoOutput *output, FoNode *call) {
  if (calls(call, "fesetround"))
    write_unobserved(output, call);
  else
    fo_edit_span(output->editor, fo_node_span(call + 1), FO_LAYER_NAME,
                 fo_text_of(output->editor, "%s", fo_runtime_use(output, "FENV_CLEAR_FLAGS")));
}

const char *fo_call_describe(FoNode *call) {
  return calls(call, "fesetround") ? "a change of mode dropped: the next follows at once"
                                   : "flags are cleared only if they are set";
}

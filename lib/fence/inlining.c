/* Has a strict helper always inlined, so that no call goes to the symbol that other files share. */
#include "fence/marks.h"

static bool may_recurse(const FoSummary *function, FoArena *arena) {
  GHashTable *seen = fo_arena_table(arena, NULL, NULL);
  GPtrArray *queue = fo_arena_list(arena);
  g_ptr_array_add(queue, (FoSummary *)function);
  FO_FOR_EACH (FoSummary, caller, queue)
    FO_FOR_EACH (FoSummary, callee, caller->callees) {
      if (callee->source == function->source && callee->body.begin == function->body.begin)
        return true;
      if (callee->has_body && g_hash_table_add(seen, callee))
        g_ptr_array_add(queue, callee);
    }
  return false;
}

/* Clang does not know all of GCC's attributes. */
static bool has_plain_attributes(FoNode *function) {
  return fo_decl_has_only_attributes(
             function->decl,
             "nodiscard warn_unused_result unused maybe_unused deprecated nonnull nothrow "
             "gnu_inline hot visibility") &&
         !fo_function_says(function, "noipa __noipa__ noclone __noclone__ optimize __optimize__");
}

/* A caller for another processor. */
static const char OTHER_TARGET[] = "\\b_*target(_clones)?_*\\s*\\(\\s*\"[^)]*(=|no-|general-regs)";

/* GCC gives an error for a call that it must inline and cannot. */
static bool can_always_inline(FoOutput *output, const FoFencing *fencing) {
  FoNode *function = output->function->node;
  FoSummaries *summaries = fencing->facts->summaries;
  if (fencing->needs_own_frame || fo_type_is_variadic(function->type) ||
      !has_plain_attributes(function) ||
      (output->config->gcc && fo_unit_user_matches(output->tree->unit, OTHER_TARGET)) ||
      may_recurse(fo_summaries_get(summaries, function->decl), output->arena))
    return false;
  FO_FOR_EACH (FoDecl, instance, fo_summaries_instances(summaries, output->function->code->item))
    if (may_recurse(fo_summaries_get(summaries, instance), output->arena))
      return false;
  FO_FOR_TOKENS (token, output->source, fo_node_span(function))
    if (fo_token_is_one_of(token, "goto setjmp sigsetjmp vfork"))
      return false;
  return !fo_node_holds_coroutine(function);
}

bool fo_inlining_force(FoOutput *output, const FoFencing *fencing) {
  FoNode *function = output->function->node;
  const FoToken *place = fo_frames_attribute_place(function);
  if (!place || !can_always_inline(output, fencing))
    return false;
  fo_edit_span(output->editor, (FoSpan){place->span.begin, place->span.begin}, FO_LAYER_FENCE,
               fo_text_of(output->editor, "__attribute__((__always_inline__)) %s",
                          fo_decl_is(function->decl, FO_IS_INLINE) ? "" : "inline "));
  return true;
}

/* Refuses the pragmas that cannot be lowered, and the code in their scope that is out of sight. */
#include "rounding/refusals.h"
#include "rounding/write.h"
#include "syntax/macro.h"

void fo_round_fail(FoRoundStep *step, FoSource *source, FoReason reason) {
  if (!reason.rule)
    return;
  fo_explain_at(step->diagnostics, FO_ERROR, reason.rule, source, reason.offset,
                "cannot apply FENV_ROUND: %s", reason.message);
  step->has_failed = true;
}

void fo_round_refuse(FoRoundStep *step, FoSource *source, unsigned offset, const char *message) {
  fo_round_fail(step, source, (FoReason){"round-unsupported", offset, message});
}

const FoDirective *fo_round_first_pragma(FoSource *source, FoSpan span) {
  if (source->tokens)
    FO_FOR_DIRECTIVES (directive, source, span)
      if (fo_round_direction(directive))
        return directive;
  return NULL;
}

bool fo_round_is_directed_at(const FoRoundStep *step, const FoSource *source, unsigned offset) {
  return fo_pragmas_file_state(step->facts->pragmas, source, offset).round != NULL;
}

void fo_round_check_pragmas(FoRoundStep *step, FoSource *source) {
  const FoDirective *first = fo_round_first_pragma(source, fo_round_whole(source));
  if (!first)
    return;
  FO_FOR_DIRECTIVES (pragma, source, fo_round_whole(source)) {
    const char *direction = fo_round_direction(pragma);
    if (direction && !fo_rounding_named(direction))
      fo_round_refuse(
          step, source, pragma->span.begin,
          fo_arena_printf(source->unit->arena,
                          "'%s' is not a direction that fesetround can set; use FE_UPWARD, "
                          "FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST or FE_DYNAMIC",
                          direction));
    else if (direction && source->tokens[pragma->first].call)
      fo_round_refuse(
          step, source, pragma->span.begin,
          "the pragma is in a macro call that cannot be written out; expand it by hand");
  }
  if (step->facts->unit->target.no_environment)
    fo_round_refuse(step, source, first->span.begin, "the target has no rounding modes");
  else if (source->is_system || fo_headers_problem(source))
    fo_round_refuse(step, source, first->span.begin,
                    source->is_system ? "this is a system header; name its folder with -I"
                                      : fo_headers_problem(source));
  else if (step->config->in_place && source != source->unit->main &&
           fo_round_is_directed_at(step, source, source->size))
    fo_round_refuse(
        step, source, first->span.begin,
        "its scope goes on in each file that includes this header, so the header cannot be "
        "rewritten in place; end it with FE_DYNAMIC, or use -o");
}

/* Another definition of the macro may compute, or call what must see the dynamic mode. */
static void check_calls(FoRoundStep *step, FoSource *source, FoSpan span, bool is_file) {
  FO_FOR_TOKENS (token, source, span) {
    bool starts_call = token->call && token == &source->tokens[token->call->first];
    const FoMacro *macro = starts_call ? fo_macro_called(source->unit, token->call) : NULL;
    if (macro && macro->is_function_like && !macro->is_system && !token->in_directive &&
        !g_str_has_prefix(macro->name, "FENV_") && fo_macro_may_differ(source->unit, macro) &&
        (!is_file || fo_round_is_directed_at(step, source, token->span.begin)))
      fo_round_refuse(
          step, source, token->span.begin,
          "another build of the output may define this macro otherwise, and that code would "
          "get no direction; move the call out of the pragma's scope, or use -o");
  }
}

/* Code that this parse does not see would lose the pragma and get nothing in its place. */
void fo_round_check_unseen(FoRoundStep *step, FoSource *source, FoSpan span, bool is_file) {
  if (step->config->in_place)
    check_calls(step, source, span, is_file);
  /* A switch of the mode could come between such a word and the statement that it governs. */
  const char *code = step->config->in_place ? "; if else for while" : ";";
  FO_FOR_DIRECTIVES (arm, source, span) {
    if (!fo_arm_is_unseen(source, arm) || !fo_span_has_code(source, fo_arm_span(arm), code) ||
        (is_file && !fo_round_is_directed_at(step, source, arm->span.begin)))
      continue;
    if (step->config->in_place) {
      fo_round_refuse(
          step, source, arm->span.begin,
          "this #if arm is off in this parse, but another build of the output may turn it "
          "on; move it out of the pragma's scope");
      return;
    }
    if (!step->config->is_for_one_build || fo_arm_may_be_on(source, arm))
      g_hash_table_add(step->unseen, arm);
  }
}

void fo_round_close_arms(FoRoundStep *step, FoSource *source) {
  FoEditor editor = fo_editor_new(step->edits, source);
  FO_FOR_DIRECTIVES (arm, source, fo_round_whole(source))
    if (g_hash_table_remove(step->unseen, arm))
      fo_edit_span(&editor, (FoSpan){arm->span.end, arm->span.end}, FO_LAYER_GUARD,
                   fo_text_of(&editor,
                              "\n#error \"this arm was off when fenv-outline applied "
                              "FENV_ROUND; run it again with --compiler and these flags\""));
  fo_editor_finish(&editor);
}

/* Such an arm may get a switch of the mode that the code after it counts on. */
static void check_live_arms(FoRoundStep *step, FoSource *source, FoNode *scope) {
  if (!step->config->in_place)
    return;
  FO_FOR_SUBTREE (node, scope) {
    bool is_statement =
        node != scope && node->parent->kind == FO_COMPOUND_STMT && fo_node_is_placed(node);
    const FoDirective *arm =
        is_statement ? fo_source_arm_at(source, fo_node_span(node).begin) : NULL;
    if (arm && arm->span.begin > fo_node_span(node->parent).begin && !step->has_failed)
      fo_round_refuse(step, source, arm->span.begin,
                      "another build of the output may turn this #if arm off, and lose a change of "
                      "mode with it; move it out of the pragma's scope, or use -o");
  }
}

void fo_round_check_blocks(FoRoundStep *step, const FoCode *code) {
  FoSource *source = code->item->source;
  if (fo_round_is_directed_at(step, source, code->item->span.begin))
    check_live_arms(step, source, code->tree->root);
  FO_FOR_SUBTREE (block, code->tree->root)
    if (block->kind == FO_COMPOUND_STMT &&
        fo_pragmas_block_state(source, fo_node_name_token(block), (FoState){0}, NULL).round) {
      fo_round_check_unseen(step, source, fo_node_span(block), false);
      check_live_arms(step, source, block);
    }
  FO_FOR_EACH (FoDirective, pragma, fo_regions_misplaced(code))
    if (fo_round_direction(pragma))
      fo_round_fail(
          step, source,
          (FoReason){"misplaced-pragma", pragma->span.begin,
                     "the pragma must come before all else in its block; put braces around it "
                     "and the code that it is for"});
}

void fo_round_check_header(FoRoundStep *step, const FoItem *item) {
  FoSource *source = item->source;
  if (fo_headers_problem(source))
    fo_round_refuse(step, source, item->span.begin, fo_headers_problem(source));
  else if (step->config->in_place && source != source->unit->main &&
           fo_round_is_directed_at(step, source, 0))
    fo_round_refuse(step, source, item->span.begin,
                    "this header is included in the pragma's scope, and other files may include it "
                    "elsewhere; move the #include before the pragma, or use -o");
}

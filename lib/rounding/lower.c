/* Lowers FENV_ROUND to FENV_ACCESS code, in the steps of FoLowered. What cannot be lowered is an
 * error, as no compiler would do it instead. */
#include "rounding/constants.h"
#include "rounding/rounding.h"
#include "rounding/write.h"
#include "syntax/macro.h"

typedef struct {
  FoLowering *state;
  const FoConfig *config;
  GPtrArray *diagnostics;
  const FoFacts *facts;
  bool has_failed;
  GHashTable *given; /* See fo_emit_round_support. */
  FoEdits *edits;
  GHashTable *unseen;   /* FoDirective: arms that must not be turned on. */
  GHashTable *replaced; /* FoDirective */
  GPtrArray *remarks;
} Lowering;

/* Does nothing for a reason with no rule. */
static void fail(Lowering *lowering, FoSource *source, FoReason reason) {
  if (!reason.rule)
    return;
  fo_explain_at(lowering->diagnostics, FO_ERROR, reason.rule, source, reason.offset,
                "cannot apply FENV_ROUND: %s", reason.message);
  lowering->has_failed = true;
}

static void refuse(Lowering *lowering, FoSource *source, unsigned offset, const char *message) {
  fail(lowering, source, (FoReason){"round-unsupported", offset, message});
}

static FoSpan whole(const FoSource *source) {
  return (FoSpan){0, source->size};
}

static const FoDirective *first_pragma(FoSource *source, FoSpan span) {
  if (source->tokens)
    FO_FOR_DIRECTIVES (directive, source, span)
      if (fo_round_direction(directive))
        return directive;
  return NULL;
}

static bool is_directed_at(const Lowering *lowering, const FoSource *source, unsigned offset) {
  return fo_pragmas_file_state(lowering->facts->pragmas, source, offset).round != NULL;
}

static void check_pragmas(Lowering *lowering, FoSource *source) {
  const FoDirective *first = first_pragma(source, whole(source));
  if (!first)
    return;
  FO_FOR_DIRECTIVES (pragma, source, whole(source)) {
    const char *direction = fo_round_direction(pragma);
    if (direction && !fo_rounding_named(direction))
      refuse(lowering, source, pragma->span.begin,
             fo_arena_printf(source->unit->arena,
                             "'%s' is not a direction that fesetround can set; use FE_UPWARD, "
                             "FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST or FE_DYNAMIC",
                             direction));
    else if (direction && source->tokens[pragma->first].call)
      refuse(lowering, source, pragma->span.begin,
             "the pragma is in a macro call that cannot be written out; expand it by hand");
  }
  if (lowering->facts->unit->target.no_environment)
    refuse(lowering, source, first->span.begin, "the target has no rounding modes");
  else if (source->is_system || fo_headers_problem(source))
    refuse(lowering, source, first->span.begin,
           source->is_system ? "this is a system header; name its folder with -I"
                             : fo_headers_problem(source));
  else if (lowering->config->in_place && source != source->unit->main &&
           is_directed_at(lowering, source, source->size))
    refuse(lowering, source, first->span.begin,
           "its scope goes on in each file that includes this header, so the header cannot be "
           "rewritten in place; end it with FE_DYNAMIC, or use -o");
}

/* Another definition of the macro may compute, or call what must see the dynamic mode. */
static void check_calls(Lowering *lowering, FoSource *source, FoSpan span, bool is_file) {
  FO_FOR_TOKENS (token, source, span) {
    bool starts_call = token->call && token == &source->tokens[token->call->first];
    const FoMacro *macro = starts_call ? fo_macro_called(source->unit, token->call) : NULL;
    if (macro && macro->is_function_like && !macro->is_system && !token->in_directive &&
        !g_str_has_prefix(macro->name, "FENV_") && fo_macro_may_differ(source->unit, macro) &&
        (!is_file || is_directed_at(lowering, source, token->span.begin)))
      refuse(lowering, source, token->span.begin,
             "another build of the output may define this macro otherwise, and that code would "
             "get no direction; move the call out of the pragma's scope, or use -o");
  }
}

/* Code that this parse does not see would lose the pragma and get nothing in its place. */
static void check_unseen(Lowering *lowering, FoSource *source, FoSpan span, bool is_file) {
  if (lowering->config->in_place)
    check_calls(lowering, source, span, is_file);
  FO_FOR_DIRECTIVES (arm, source, span) {
    if (!fo_arm_is_unseen(source, arm) || !fo_span_has_code(source, fo_arm_span(arm), ";") ||
        (is_file && !is_directed_at(lowering, source, arm->span.begin)))
      continue;
    if (lowering->config->in_place) {
      refuse(lowering, source, arm->span.begin,
             "this #if arm is off in this parse, but another build of the output may turn it "
             "on; move it out of the pragma's scope");
      return;
    }
    if (!lowering->config->is_for_one_build || fo_arm_may_be_on(source, arm))
      g_hash_table_add(lowering->unseen, arm);
  }
}

static void close_unseen_arms(Lowering *lowering, FoSource *source) {
  FoEditor editor = fo_editor_new(lowering->edits, source);
  FO_FOR_DIRECTIVES (arm, source, whole(source))
    if (g_hash_table_remove(lowering->unseen, arm))
      fo_edit_span(&editor, (FoSpan){arm->span.end, arm->span.end}, FO_LAYER_GUARD,
                   fo_text_of(&editor,
                              "\n#error \"this arm was off when fenv-outline applied "
                              "FENV_ROUND; run it again with --compiler and these flags\""));
  fo_editor_finish(&editor);
}

static void check_blocks(Lowering *lowering, const FoCode *code) {
  FoSource *source = code->item->source;
  FO_FOR_SUBTREE (block, code->tree->root)
    if (block->kind == FO_COMPOUND_STMT &&
        fo_pragmas_block_state(source, fo_node_name_token(block), (FoState){0}, NULL).round)
      check_unseen(lowering, source, fo_node_span(block), false);
  FO_FOR_EACH (FoDirective, pragma, fo_regions_misplaced(code))
    if (fo_round_direction(pragma))
      fail(lowering, source,
           (FoReason){"misplaced-pragma", pragma->span.begin,
                      "the pragma must come before all else in its block; put braces around it "
                      "and the code that it is for"});
}

/* A macro may be written out for the next parse, so its check is noted at once. It is written last,
 * when no direction is left to apply to it. */
static GString *checks_of(const Lowering *lowering, const FoItem *item) {
  FoLowering *state = lowering->state;
  state->checks = state->checks ?: fo_arena_table(state->arena, g_str_hash, g_str_equal);
  char *place =
      fo_arena_printf(state->arena, "%u %s %s", fo_source_origin(item->source, item->span.begin),
                      fo_decl_name(item->decl), item->source->path);
  if (!g_hash_table_contains(state->checks, place))
    g_hash_table_insert(state->checks, place, fo_arena_string(state->arena));
  return g_hash_table_lookup(state->checks, place);
}

static GPtrArray *find_constants(Lowering *lowering, const FoCode *code, const FoDemand *demands) {
  GPtrArray *constants = fo_arena_list(code->tree->arena);
  GString *checks = checks_of(lowering, code->item);
  fail(lowering, code->item->source, fo_round_constants(lowering->facts, code, demands, constants));
  FO_FOR_EACH (FoConstant, constant, constants)
    fail(lowering, code->item->source, fo_round_check(checks, code->item, constant));
  FO_FOR_SUBTREE (node, code->tree->root)
    if (demands[node - code->tree->root].scope > FO_TO_NEAREST)
      fo_round_check_integer(checks, code->item, node);
  return constants;
}

static void lower_constants(Lowering *lowering, FoEditor *editor, const FoCode *code,
                            FoDemand *demands) {
  FoNode *first = NULL;
  unsigned count = 0;
  const GPtrArray *constants = find_constants(lowering, code, demands);
  FO_FOR_EACH (FoConstant, constant, constants) {
    memset(&demands[constant->node - code->tree->root], 0, constant->node->size * sizeof *demands);
    if (constant->is_replaced) {
      fo_emit_constant(editor, constant);
      first = count++ ? first : constant->node;
    }
  }
  if (first)
    fo_explain_at(lowering->remarks, FO_REMARK, "round-lowered", editor->source,
                  fo_node_span(first).begin,
                  "FENV_ROUND: %u constant%s in '%s' rounded during translation", count,
                  count == 1 ? "" : "s", fo_node_name(code->tree->root));
  if (code->tree->unit->is_cxx)
    fo_emit_round_lambdas(editor, code, demands);
}

static void explain_scope(Lowering *lowering, FoSource *source, const FoRoundScope *scope) {
  unsigned count = 0;
  for (unsigned i = 0; i < scope->switches->len; i++) {
    FoSwitchKind kind = g_array_index(scope->switches, FoSwitch, i).kind;
    count += kind == FO_SWITCH_AROUND || kind >= FO_SWITCH_EFFECT ? 2 : 1;
  }
  FoSpan span = fo_node_span(scope->node);
  const FoDirective *pragma = first_pragma(source, span);
  fo_explain_at(lowering->remarks, FO_REMARK, "round-lowered", source,
                pragma ? pragma->span.begin : span.begin,
                "FENV_ROUND became FENV_ACCESS code that sets the mode in %u place%s%s", count,
                count == 1 ? "" : "s",
                fo_node_is_loop(scope->node) ? ", taking in the loop around the block" : "");
}

static void lower_operations(Lowering *lowering, FoEditor *editor, const FoCode *code,
                             const FoDemand *demands) {
  FoRoundPlan plan = fo_round_plan(code, demands);
  if (plan.problem.rule) {
    fail(lowering, editor->source, plan.problem);
    return;
  }
  FO_FOR_EACH (FoRoundScope, scope, plan.scopes) {
    fo_emit_round_support(editor, code->item, scope, lowering->given);
    fo_emit_round_scope(editor, code, scope, lowering->replaced);
    explain_scope(lowering, editor->source, scope);
  }
}

static void lower_item(Lowering *lowering, FoEditor *editor, const FoCode *code) {
  FoDemand *demands = fo_modes_find(lowering->facts->summaries, code);
  switch (lowering->state->lowered) {
  case FO_LOWERED_NOTHING:
    check_blocks(lowering, code);
    find_constants(lowering, code, demands);
    fail(lowering, editor->source, fo_emit_round_forms(editor, code, demands));
    break;
  case FO_LOWERED_FORMS:
    lower_constants(lowering, editor, code, demands);
    break;
  default:
    lower_operations(lowering, editor, code, demands);
    fo_round_insert_lines(editor, fo_layout_before(code->item, false),
                          checks_of(lowering, code->item)->str);
  }
}

static void check_header(Lowering *lowering, const FoItem *item) {
  FoSource *source = item->source;
  if (fo_headers_problem(source))
    refuse(lowering, source, item->span.begin, fo_headers_problem(source));
  else if (lowering->config->in_place && source != source->unit->main &&
           is_directed_at(lowering, source, 0))
    refuse(lowering, source, item->span.begin,
           "this header is included in the pragma's scope, and other files may include it "
           "elsewhere; move the #include before the pragma, or use -o");
}

static void lower_source(Lowering *lowering, FoSource *source) {
  lowering->given = fo_arena_table(source->unit->arena, g_str_hash, g_str_equal);
  FO_FOR_EACH (FoItem, item, source->items) {
    if (!first_pragma(source, item->span) && !is_directed_at(lowering, source, item->span.begin))
      continue;
    FoCode *code = fo_regions_find(lowering->facts->pragmas, item);
    g_autoptr(FoTree) tree = code->tree;
    if (tree->is_too_deep) {
      fo_explain_too_deep(lowering->diagnostics, item);
      lowering->has_failed = true;
      return;
    }
    FoEditor editor = fo_editor_new(lowering->edits, source);
    lower_item(lowering, &editor, code);
    if (editor.owners)
      check_header(lowering, item);
    if (!fo_editor_finish(&editor))
      refuse(lowering, source, editor.stuck_at,
             "an edit must go inside this macro call, which cannot be written out; expand it by "
             "hand");
  }
}

static void remove_pragmas(Lowering *lowering, FoSource *source) {
  FoEditor editor = fo_editor_new(lowering->edits, source);
  FO_FOR_DIRECTIVES (pragma, source, whole(source))
    if (fo_round_direction(pragma) && !g_hash_table_contains(lowering->replaced, pragma))
      fo_emit_round_comment(&editor, pragma);
  fo_editor_finish(&editor);
}

/* Takes the next step. Returns whether this parse is of no more use. */
static bool lower_step(Lowering *lowering) {
  FoLowering *state = lowering->state;
  FoUnit *unit = lowering->facts->unit;
  lowering->edits = fo_edits_new(unit);
  FO_FOR_EACH (FoSource, source, unit->sources) {
    if (!lowering->has_failed && !source->is_system)
      lower_source(lowering, source);
    if (source->tokens && state->lowered == FO_LOWERED_NOTHING)
      close_unseen_arms(lowering, source);
    if (source->tokens && state->lowered == FO_LOWERED_CONSTANTS)
      remove_pragmas(lowering, source);
  }
  if (lowering->has_failed || fo_expand_is_pending(unit))
    return true;
  state->lowered++;
  while (lowering->remarks->len > 0)
    g_ptr_array_add(state->remarks, g_ptr_array_steal_index(lowering->remarks, 0));
  return state->is_untried = fo_edits_commit(lowering->edits);
}

static bool names_direction(const FoUnit *unit) {
  FO_FOR_EACH (FoSource, source, unit->sources)
    if (source->tokens)
      FO_FOR_DIRECTIVES (pragma, source, whole(source))
        if (fo_round_direction(pragma) &&
            fo_rounding_named(fo_round_direction(pragma)) != FO_DYNAMIC)
          return true;
  return false;
}

FoOutcome fo_rounding_lower(FoLowering *state, const FoFacts *facts, GPtrArray *diagnostics) {
  FoUnit *unit = facts->unit;
  if (!names_direction(unit))
    return FO_DONE;
  g_autoptr(GPtrArray) remarks = fo_diagnostics_new();
  Lowering lowering = {state,
                       facts->config,
                       diagnostics,
                       facts,
                       .unseen = fo_arena_table(unit->arena, NULL, NULL),
                       .replaced = fo_arena_table(unit->arena, NULL, NULL),
                       .remarks = remarks};
  FO_FOR_EACH (FoSource, source, unit->sources) {
    check_pragmas(&lowering, source);
    if (source->tokens && !source->is_system)
      check_unseen(&lowering, source, whole(source), true);
  }
  while (state->lowered < FO_LOWERED_ALL)
    if (lower_step(&lowering))
      return lowering.has_failed ? FO_FAILED : FO_PARSE_AGAIN;
  return lowering.has_failed ? FO_FAILED : FO_DONE;
}

void fo_rounding_blame(GPtrArray *diagnostics) {
  FO_FOR_EACH (FoDiagnostic, error, diagnostics)
    if (error->severity == FO_ERROR) {
      g_autofree char *cause = error->message;
      error->rule = "round-unsupported";
      error->message = g_strdup_printf(
          "cannot apply FENV_ROUND: code that switches the mode would not compile here (%s)",
          cause);
    }
}

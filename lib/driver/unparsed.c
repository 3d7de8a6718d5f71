/* Strict code that Clang could not parse. The compiler will meet it, so the optimiser is turned off
 * there. */
#include "driver/mentions.h"

static bool names_environment(const FoItem *item) {
  return item->source->config->strict == FO_STRICT_ALL ||
         fo_text_may_use_environment(item->source->text + item->span.begin,
                                     item->span.end - item->span.begin);
}

static void protect_item(FoRun *run, FoEditor *editor, FoItem *item, bool is_strict,
                         FoMentions *unparsed) {
  const FoParseError *error =
      is_strict || item->source->config->strict ? fo_decl_parse_error(item->decl) : NULL;
  if (!error || !fo_item_is_function(item))
    return;
  if (is_strict || names_environment(item))
    fo_mentions_add(unparsed, item);
  fo_source_scan(item->source);
  fo_fallback_item(run, editor, item);
  g_autofree char *cause = g_strdup_printf("Clang cannot parse it (%s)", error->message);
  fo_fallback_explain(item->source, fo_decl_name(item->decl),
                      (FoReason){"unoptimised", error->offset, cause}, run->result->diagnostics);
}

/* The text between the items on either side of `offset`. */
static FoSpan gap_around(const FoSource *source, unsigned offset) {
  FoSpan gap = {0, source->size};
  FO_FOR_EACH (FoItem, item, source->items)
    if (item->span.end <= offset)
      gap.begin = item->span.end;
    else
      gap.end = MIN(gap.end, item->span.begin);
  return gap;
}

/* Whether Clang may have dropped a strict function whole, as it recovered from the error. */
static bool may_have_lost_code(const FoPragmas *pragmas, const FoParseError *error) {
  FoSource *source = error->source;
  if (source->is_system)
    return source->unit->main->items->len == 0 && fo_pragmas_any_strict(pragmas) &&
           fo_span_may_hold_function(source->unit->main, (FoSpan){0, source->unit->main->size});
  const FoItem *item = fo_source_item_at(source, error->offset);
  if (item && fo_kind_is_function(item->decl->kind))
    return false;
  fo_source_scan(source);
  FoSpan gap = item ? item->span : gap_around(source, error->offset);
  return (fo_pragmas_strict_at(pragmas, source, gap.begin) ||
          fo_pragmas_strict_within(source, gap)) &&
         (fo_span_may_hold_function(source, gap) ||
          (!item && source->tokens[fo_source_token_at(source, error->offset)].call));
}

static const FoDirective *stray_pragma(FoSource *source) {
  bool needs_help = source->config->gcc || !source->unit->target.clang_is_strict;
  if (source->tokens && !source->is_system && source->unit->is_cxx)
    FO_FOR_DIRECTIVES (pragma, source, ((FoSpan){0, source->size})) {
      FoState state =
          fo_pragma_is_floating(pragma) ? fo_pragma_apply(pragma, (FoState){0}) : (FoState){0};
      if ((state.round || (needs_help && fo_state_is_strict(state))) &&
          fo_pragmas_opens_stray_lambda(source, pragma))
        return pragma;
    }
  return NULL;
}

bool fo_unparsed_is_bounded(const FoFacts *facts, GPtrArray *diagnostics) {
  FO_FOR_EACH (FoParseError, error, facts->unit->errors)
    if (may_have_lost_code(facts->pragmas, error)) {
      fo_explain_at(diagnostics, FO_ERROR, "compile-error", error->source, error->offset, "%s",
                    error->message);
      return false;
    }
  FO_FOR_EACH (FoSource, source, facts->unit->sources)
    if (stray_pragma(source)) {
      fo_explain_at(diagnostics, FO_ERROR, "unseen-code", source, stray_pragma(source)->span.begin,
                    "a lambda cannot be rewritten in this place; give it a name before the "
                    "declaration, and use that here");
      return false;
    }
  return true;
}

/* A template's arithmetic may show only in instances that Clang has not made. */
static bool is_ordinary_arithmetic(const FoFacts *facts, const FoItem *item) {
  if (!fo_item_is_function(item) || fo_pragmas_concern(facts->pragmas, item) ||
      fo_decl_parse_error(item->decl) || item->source->is_system ||
      fo_headers_problem(item->source))
    return false;
  fo_source_scan(item->source);
  return (fo_summaries_get(facts->summaries, item->decl)->effects & FO_COMPUTES) ||
         (facts->unit->is_cxx && fo_span_may_compute(item->source, item->span));
}

/* The tree does not show what unparsed code calls, so its helpers cannot be made strict. */
static void protect_callees(FoRun *run, const FoFacts *facts, FoEmitter *emitter,
                            FoMentions *unparsed) {
  fo_mentions_close(unparsed, facts->unit);
  const FoItem *first = NULL;
  unsigned count = 0;
  FO_FOR_EACH (FoSource, source, facts->unit->sources) {
    FoEditor editor = fo_editor_new(emitter->edits, source);
    FO_FOR_EACH (FoItem, item, source->items)
      if (g_hash_table_contains(unparsed->items, item) && is_ordinary_arithmetic(facts, item)) {
        fo_fallback_item(run, &editor, item);
        first = count++ ? first : item;
      }
    fo_editor_finish(&editor);
  }
  if (!first)
    return;
  g_autofree char *cause =
      count > 1
          ? g_strdup_printf("code that Clang cannot parse may call it, and %u more", count - 1)
          : g_strdup("code that Clang cannot parse may call it");
  fo_fallback_explain(first->source, fo_decl_name(first->decl),
                      (FoReason){"unoptimised", first->span.begin, cause},
                      run->result->diagnostics);
}

void fo_unparsed_protect(FoRun *run, const FoFacts *facts, FoEmitter *emitter) {
  FoUnit *unit = facts->unit;
  if (unit->errors->len == 0)
    return;
  FoMentions strict = fo_mentions_of_pragmas(facts);
  fo_mentions_close(&strict, unit);
  FoMentions unparsed = fo_mentions_new(unit->arena);
  FO_FOR_EACH (FoSource, source, unit->sources) {
    if (source->is_system)
      continue;
    FoEditor editor = fo_editor_new(emitter->edits, source);
    FO_FOR_EACH (FoItem, item, source->items)
      protect_item(run, &editor, item, g_hash_table_contains(strict.items, item), &unparsed);
    fo_editor_finish(&editor);
  }
  if (!run->needs_no_help)
    protect_callees(run, facts, emitter, &unparsed);
}

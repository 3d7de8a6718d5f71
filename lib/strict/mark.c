/* Chooses the functions that --strict makes strict, and writes their pragmas into the draft. The
 * next parse finds them like any that the user wrote. */
#include "facts/suspects.h"
#include "strict/strict.h"
#include "syntax/macro.h"

const char *fo_strict_pragma(const FoSource *source, bool guarded) {
  return fo_arena_printf(source->unit->arena, "%s%s#pragma STDC FENV_ACCESS ON\n%s",
                         guarded ? fo_emit_unless_gcc(source) : "",
                         source->config->fast_math ? "#pragma float_control(precise, on)\n" : "",
                         guarded ? "#endif\n" : "");
}

/* The pragma goes after any others that open the block, since the last one counts. */
static void open_block(FoEditor *editor, const FoNode *block, bool guarded) {
  FoSource *source = editor->source;
  unsigned brace = fo_node_name_token(block);
  FoSpan span = source->tokens[brace].span;
  g_autoptr(GPtrArray) own = g_ptr_array_new();
  fo_pragmas_block_state(source, brace, (FoState){0}, own);
  FO_FOR_EACH (FoDirective, pragma, own) {
    const FoDirective *last = pragma;
    while (last->arm && last->arm->span.begin > span.begin)
      last = last->arm;
    span.end = (last == pragma ? last : last->closer)->span.end;
  }
  FoSpan rest = {span.end, source->tokens[fo_source_token_at(source, span.end)].span.begin};
  /* A comment that ends the brace's line stays there. */
  unsigned offset = rest.begin;
  const char *line_end = memchr(source->text + rest.begin, '\n', rest.end - rest.begin);
  if (line_end && !g_strstr_len(source->text + offset, line_end - source->text - offset, "/*"))
    offset = line_end + 1 - source->text;
  fo_edit_span(editor, (FoSpan){offset, offset}, FO_LAYER_GUARD,
               fo_text_of(editor, "%s%s", offset == rest.begin ? "\n" : "",
                          fo_strict_pragma(source, guarded)));
  /* Elsewhere a #line follows, and turns off GCC's warning of `if (a) b; c;`. */
  if (!line_end && source->config->in_place)
    fo_layout_spread(editor, (FoNode *)block, true);
}

/* A function-try-block has a block for each handler too. */
void fo_strict_open_body(FoEditor *editor, const FoFunction *function, bool guarded) {
  fo_strict_keep_narrowing(editor, function->body);
  FO_FOR_SUBTREE (node, function->body)
    if (node->kind == FO_COMPOUND_STMT) {
      /* That of a defaulted function is the compiler's own, and has no brace. */
      if (fo_token_is_one_of(&editor->source->tokens[fo_node_name_token(node)], "{ <%"))
        open_block(editor, node, guarded);
      node = fo_node_skip(node);
    }
}

/* Under -frounding-math fences around calls are mostly enough. Where a call has no text, its callee
 * must become strict, as it does for a caller that has the pragma. */
static bool flags_fall_short(const FoFacts *facts, const FoFunction *function,
                             const GArray *points) {
  bool sets_mode = false;
  for (unsigned i = 0; i < points->len; i++)
    sets_mode |= g_array_index(points, FoPoint, i).sets_mode;
  FO_FOR_SUBTREE (node, function->body)
    if (sets_mode && fo_suspects_computes_unwritten(facts->summaries, node))
      return true;
  return false;
}

/* A helper that only makes one access for its callers has nothing that could be moved. */
static bool needs_pragma(const FoFacts *facts, const FoFunction *function, const GArray *points) {
  if (facts->config->strict == FO_STRICT_PRAGMAS)
    return flags_fall_short(facts, function, points);
  unsigned counts[FO_POINT_CALL + 1] = {0};
  for (unsigned i = 0; i < points->len; i++)
    counts[g_array_index(points, FoPoint, i).kind]++;
  bool is_all = facts->config->strict == FO_STRICT_ALL;
  FO_FOR_SUBTREE (node, function->node)
    if (is_all && (fo_exposure_needs_help(facts->summaries, node, FO_CHANGED_MODE) ||
                   fo_exposure_needs_help(facts->summaries, node, FO_ENABLED_TRAP)))
      return true;
  return counts[FO_POINT_OPERATION] > 0 || counts[FO_POINT_ACCESS] > 1 ||
         ((is_all || counts[FO_POINT_ACCESS] > 0) &&
          fo_interpreter_host_computes(facts->summaries, function));
}

/* Returns whether all of the function has become strict. */
static bool mark_function(const FoFacts *facts, FoEditor *editor, const FoFunction *function,
                          GPtrArray *remarks) {
  const GArray *points = fo_exposure_uncovered(facts->interpreter, function);
  if (function->is_strict || fo_regions_state(function->code, function->body).is_off ||
      !needs_pragma(facts, function, points))
    return false;
  FoSource *source = editor->source;
  unsigned name = source->tokens[fo_node_name_token(function->node)].span.begin;
  FoMacroCall *call = source->tokens[fo_node_name_token(function->body)].call;
  const char *problem = fo_headers_problem(source);
  if (problem ? fo_headers_separate(source) : call && fo_expand_call(source, call))
    return true;
  if ((call || problem) && facts->config->strict == FO_STRICT_PRAGMAS)
    return false;
  if (call || problem) {
    fo_explain_at(remarks, FO_WARNING, problem ? "header" : "macro", source, name,
                  "cannot make '%s' strict: %s", function->name,
                  problem ?: "its macro call cannot be written out; expand it by hand");
    return false;
  }
  bool is_all = facts->config->strict == FO_STRICT_ALL;
  bool has_blocks = !is_all && fo_strict_add_blocks(facts, editor, function, points);
  if (!has_blocks)
    fo_strict_open_body(editor, function, false);
  if (!is_all)
    fo_explain_at(remarks, FO_REMARK, "made-strict", source, name,
                  "%s'%s' is made strict, as it uses the environment or computes in a changed one",
                  has_blocks ? "part of " : "", function->name);
  return !has_blocks;
}

static void mark_initializer(const FoFacts *facts, FoEditor *editor, FoCode *code,
                             GPtrArray *remarks) {
  const FoFunction *initializer = fo_strict_initializer(facts->summaries, code);
  bool is_all = facts->config->strict == FO_STRICT_ALL;
  if (!initializer || (!is_all && fo_exposure_uncovered(facts->interpreter, initializer)->len == 0))
    return;
  unsigned offset = fo_node_span(initializer->body).begin;
  const char *problem = fo_headers_problem(editor->source);
  if (problem || !fo_strict_open_initializer(facts->summaries, editor, initializer, false))
    fo_explain_at(remarks, FO_WARNING, problem ? "header" : "unsupported", editor->source, offset,
                  "cannot make the initializer of '%s' strict: %s", initializer->name,
                  problem ?: "no lambda can hold it; compute it in a function");
  else if (!is_all)
    fo_explain_at(remarks, FO_REMARK, "made-strict", editor->source, offset,
                  "the initializer of '%s' is made strict, as it computes in a changed environment",
                  initializer->name);
}

/* False if it nests too deeply. */
static bool mark_item(const FoFacts *facts, FoEdits *edits, const FoItem *item,
                      GPtrArray *remarks) {
  if (fo_decl_is(item->decl, FO_IS_SYSTEM)) /* It becomes strict if strict code calls it. */
    return true;
  FoCode *code = fo_regions_find(facts->pragmas, item);
  g_autoptr(FoTree) tree = code->tree;
  if (tree->is_too_deep)
    return fo_decl_parse_error(item->decl) ||
           facts->config->strict ==
               FO_STRICT_PRAGMAS; /* The driver turns the optimiser off there. */
  FoEditor editor = fo_editor_new(edits, item->source);
  const FoNode *marked = NULL;
  FO_FOR_EACH (FoFunction, function, code->functions)
    if (!(marked && fo_node_holds(marked, function->node)) &&
        mark_function(facts, &editor, function, remarks))
      marked = function->node;
  if (facts->config->strict != FO_STRICT_PRAGMAS)
    mark_initializer(facts, &editor, code, remarks);
  fo_editor_finish(&editor);
  return true;
}

FoOutcome fo_strict_mark(const FoFacts *facts, FoMarking *marking, GPtrArray *diagnostics,
                         GPtrArray *remarks) {
  FoUnit *unit = facts->unit;
  bool helps_flags = facts->config->rounding_math && facts->config->gcc && unit->is_cxx;
  if ((facts->config->strict == FO_STRICT_PRAGMAS && !helps_flags) || *marking ||
      unit->target.no_environment)
    return FO_DONE;
  FoEdits *edits = fo_edits_new(unit);
  unsigned earlier_remarks = remarks->len;
  FO_FOR_EACH (FoSource, source, unit->sources)
    FO_FOR_EACH (FoItem, item, source->items)
      if ((facts->config->strict == FO_STRICT_ALL ||
           fo_exposure_concerns(facts->interpreter, item)) &&
          !mark_item(facts, edits, item, remarks)) {
        fo_explain_too_deep(diagnostics, item);
        return FO_FAILED;
      }
  if (fo_expand_is_pending(unit)) {
    g_ptr_array_set_size(remarks, (int)earlier_remarks);
    return FO_PARSE_AGAIN;
  }
  *marking = fo_edits_commit(edits) ? FO_MARKS_UNTRIED : FO_MARKED;
  return *marking == FO_MARKED ? FO_DONE : FO_PARSE_AGAIN;
}

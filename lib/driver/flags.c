/* -frounding-math and its kin count as a pragma at the top of the file. They already stop folding
 * and simplifying, so less is left to do: Clang's loops are vectorised, and arithmetic beside a
 * change of the mode is fenced. Such a build has asked for nothing, so it gets no warning, no error
 * and no unoptimised code: what cannot be rewritten stays as it is. */
#include "driver/driver.h"
#include "facts/suspects.h"
#include "facts/variables.h"
#include "fence/marks.h"
#include "outline/outline.h"
#include "syntax/macro.h"
#include "vector/vector.h"

/* GCC unrolls a loop of up to 16 iterations into straight code. */
enum { MAX_UNROLLED = 16 };

static unsigned count_before(const GArray *spans, unsigned offset) {
  return fo_lower_bound(spans->data, sizeof(FoSpan), spans->len, offset);
}

/* Whether the store gives a result to a variable that only code after the loop reads. GCC then
 * computes the last one there. */
static bool keeps_only_last(const FoFacts *facts, FoNode *loop, FoNode *store) {
  const FoNode *name = fo_node_strip(store + 1);
  while (name->kind == FO_MEMBER_EXPR && name->size > 1 && name[1].type->kind == FO_TYPE_RECORD)
    name = fo_node_strip(name + 1);
  if (name->kind != FO_NAME_EXPR || !name->target || fo_node_holds(loop, name->target))
    return false;
  bool computes = fo_type_is_floating(store->type);
  FO_FOR_SUBTREE (node, store)
    computes |= fo_suspects_computes(facts->summaries, node);
  if (name == fo_node_strip(store + 1))
    FO_FOR_SUBTREE (node, loop)
      computes &= node->target != name->target || !(fo_use_of(node) & (FO_READS | FO_UPDATES));
  return computes;
}

/* Whether an operation may end up outside the loop: it is unrolled, the operands are the same in
 * each iteration, or only the last result is used. */
static bool may_lose_operation(const FoFacts *facts, FoNode *loop) {
  const FoNode *test = fo_node_loop(loop).condition;
  long long bound;
  if (test && fo_node_is_binary(test, FO_OPS_COMPARISON) &&
      fo_node_integer(fo_node_last_child(test), &bound) && bound > 0 && bound <= MAX_UNROLLED)
    return true;
  g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
  FO_FOR_SUBTREE (node, loop)
    if (node->kind == FO_VAR_DECL || fo_node_is_write(node))
      g_hash_table_add(written, fo_node_strip(node + fo_node_is_write(node))->decl);
  FO_FOR_SUBTREE (node, loop) {
    bool is_invariant = fo_suspects_computes(facts->summaries, node) && !fo_call_constructs(node);
    FO_FOR_CHILDREN (child, node) {
      const FoNode *operand = fo_node_strip(child);
      is_invariant &=
          operand->size == 1 && !(operand->decl && g_hash_table_contains(written, operand->decl));
    }
    if (is_invariant ||
        (fo_node_is_binary(node, FO_OP_ASSIGN) && keeps_only_last(facts, loop, node)))
      return true;
  }
  return false;
}

/* FoSpan: the loops in which the mode is fixed. Nothing moves them, or their arithmetic, across a
 * change of it, so they keep their speed. `computes` tells if the other code needs fences. */
static GArray *find_settled_loops(const FoRun *run, const FoFacts *facts, FoNode *root,
                                  const GArray *changes, bool *computes) {
  GArray *loops = fo_arena_array(root->tree->arena, sizeof(FoSpan));
  const FoNode *searched = root;
  FO_FOR_SUBTREE (node, root) {
    FoSpan span = fo_node_repeats(node) && node >= searched ? fo_node_span(node) : (FoSpan){0, 0};
    if (span.end && count_before(changes, span.begin) == count_before(changes, span.end)) {
      searched = fo_node_end(node);
      if (run->needs_no_help || !may_lose_operation(facts, node)) {
        g_array_append_val(loops, span);
        node = fo_node_skip(node);
        continue;
      }
    }
    /* Under the flags Clang merges only calls of the library. */
    *computes |= run->needs_no_help
                     ? node->kind == FO_CALL_EXPR &&
                           fo_role_computes(fo_summaries_role(facts->summaries, node))
                     : fo_suspects_computes(facts->summaries, node);
  }
  return loops;
}

static FoFencing plan_fences(const FoRun *run, const FoFacts *facts, const FoPlan *plan) {
  FoNode *root = plan->function->node;
  FoFencing none = {facts, .fences = fo_arena_array(root->tree->arena, sizeof(FoMark))};
  const GArray *changes = facts->config->rounding_math ? fo_suspects_find(facts, root) : NULL;
  if (!changes || changes->len == 0)
    return none;
  bool computes = false;
  const GArray *loops = find_settled_loops(run, facts, root, changes, &computes);
  FoFencing fencing = computes ? *fo_fence_plan(facts, plan) : none;
  if (fencing.fallback.rule)
    return none;
  unsigned kept = 0;
  for (unsigned i = 0; i < fencing.fences->len; i++) {
    FoMark mark = g_array_index(fencing.fences, FoMark, i);
    unsigned offset = fo_node_span(mark.node).begin;
    unsigned before = count_before(loops, offset + 1);
    if (before == 0 || g_array_index(loops, FoSpan, before - 1).end <= offset)
      g_array_index(fencing.fences, FoMark, kept++) = mark;
  }
  g_array_set_size(fencing.fences, kept);
  return fencing;
}

bool fo_flags_apply(const FoRun *run, FoUnit *unit) {
  return (unit->config->rounding_math || (unit->config->always_strict && run->needs_no_help)) &&
         !unit->target.no_environment && !fo_macro_conflict(unit);
}

static bool may_gain(const FoRun *run, const FoFacts *facts, const FoItem *item) {
  if (item->source->is_system || fo_decl_parse_error(item->decl) ||
      fo_pragmas_concern(facts->pragmas, item) ||
      fo_pragmas_file_state(facts->pragmas, item->source, item->span.begin).is_off)
    return false;
  FoEffects wanted = FO_COMPUTES | (run->needs_no_help ? FO_LOOPS : 0);
  return fo_exposure_concerns(facts->interpreter, item) ||
         (fo_kind_is_function(item->decl->kind) &&
          (fo_summaries_get(facts->summaries, item->decl)->effects & wanted));
}

static void rewrite_function(FoRun *run, const FoFacts *facts, FoOutput *output) {
  const GPtrArray *loops =
      run->needs_no_help ? fo_vector_plan(facts, output->plan) : fo_arena_list(output->arena);
  FoFencing fencing = plan_fences(run, facts, output->plan);
  output->editor->owner = FO_FEATURE_LOOPS;
  fo_vector_write(output, loops);
  output->editor->owner = FO_FEATURE_FENCES;
  unsigned count = fo_fence_write(output, &fencing, run->result->diagnostics);
  if (count > 0)
    fo_explain_at(run->result->diagnostics, FO_REMARK, "made-strict", output->source,
                  output->function->code->item->span.begin,
                  "the mode may change in '%s', as the flags allow; %u fence%s added",
                  output->function->name, count, count == 1 ? "" : "s");
  fo_vector_explain(output, loops, run->result->diagnostics);
}

/* Clang 14's code generator merges operations across a call unless their exceptions count too. */
static void count_exceptions(FoEmitter *emitter) {
  FoSource *source = emitter->unit->main;
  fo_source_scan(source);
  FoEditor editor = fo_editor_new(emitter->edits, source);
  FoText *text = fo_text_new(&editor);
  fo_text_fresh_line(text);
  fo_text_add(text, "#pragma clang fp exceptions(strict)\n");
  unsigned start = source->tokens[0].span.begin;
  fo_edit_span(&editor, (FoSpan){start, start}, FO_LAYER_JUMP, text);
  fo_editor_finish(&editor);
}

FoOutcome fo_flags_rewrite(FoRun *run, const FoFacts *facts, FoEmitter *emitter, FoSource *source) {
  FoOutcome outcome = FO_DONE;
  if (source->items->len == 0 || fo_headers_problem(source))
    return outcome;
  bool may_merge =
      facts->unit->target.clang_needs_pragma && run->needs_no_help && facts->config->rounding_math;
  bool merges = false;
  FO_FOR_EACH (FoItem, item, source->items) {
    if (!may_gain(run, facts, item))
      continue;
    FoCode *code = fo_regions_assume_strict(facts->pragmas, item);
    g_autoptr(FoTree) tree = code->tree;
    FoEditor editor = fo_editor_new(emitter->edits, source);
    FO_FOR_EACH (FoFunction, function, code->functions) {
      const FoPlan *plan = fo_outline_plan(facts, function, fo_vetoes_of(run, item));
      rewrite_function(run, facts, fo_output_new(emitter, &editor, plan));
      merges |= may_merge && fo_suspects_find(facts, function->node)->len > 0;
    }
    outcome = fo_vetoes_finish(run, item, &editor) ? outcome : FO_PLAN_AGAIN;
  }
  if (merges)
    count_exceptions(emitter);
  return outcome;
}

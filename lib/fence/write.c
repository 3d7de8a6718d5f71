/* Writes the fences that the plan asks for, each once. */
#include "fence/write.h"

/* C89 wants constants in braces, even for an automatic variable. */
static void excuse_initializer(FoOutput *output, FoNode *node, GHashTable *done) {
  bool is_listed = false;
  for (; node && node->kind != FO_DECL_STMT && !fo_kind_is_statement(node->kind);
       node = node->parent)
    is_listed |= node->kind == FO_INIT_LIST_EXPR;
  if (is_listed && node && node->kind == FO_DECL_STMT && g_hash_table_add(done, node) &&
      !fo_token_is_one_of(fo_places_first_token(node) - 1, "__extension__ FENV_EXTENSION") &&
      fo_places_reach_itself(output, node))
    fo_edit_any_use(
        output->editor, fo_node_span(node), FO_LAYER_FENCE,
        fo_text_wrap(output->editor,
                     fo_arena_printf(output->arena, "%s ",
                                     fo_runtime_spell(output, "FENV_EXTENSION", "__extension__")),
                     ""));
}

static char *key_of(FoOutput *output, FoMark mark, FoFence fence) {
  FoSpan span = fo_node_span(mark.node);
  return fo_arena_printf(output->arena, "%u %u %d %d", span.begin, span.end, mark.form, fence);
}

/* The instances of a template, and the elements of a pack, ask for the same text many times. The
 * copies of a macro's argument are counted by the editor. */
static bool is_new(FoOutput *output, FoMark mark, GHashTable *written) {
  char *key = key_of(output, mark, mark.fence);
  const FoTree *earlier = g_hash_table_lookup(written, key);
  if (!earlier)
    g_hash_table_insert(written, key, mark.node->tree);
  return !earlier || (earlier == mark.node->tree && fo_places_first_token(mark.node)->call);
}

/* The mark that a template may have in place of its instance's: a cast for a conversion, and a
 * repeated left side for an update. */
static FoMark as_in_template(FoMark mark) {
  if (mark.form == FO_FORM_POINTER)
    return (FoMark){.node = fo_node_user(mark.node), .form = FO_FORM_ASSIGN};
  return (FoMark){.node = mark.node, .form = mark.form == FO_FORM_AS ? FO_FORM_CAST : mark.form};
}

/* An instance may need under every compiler what its template needs under some. */
static void merge_strengths(FoOutput *output, GArray *marks) {
  GHashTable *strong = fo_arena_table(output->arena, g_str_hash, g_str_equal);
  for (FoMark *mark = (FoMark *)marks->data + marks->len; mark-- > (FoMark *)marks->data;) {
    FoMark same = as_in_template(*mark);
    FoMark inner = {.node = mark->node, .form = FO_FORM_ASSIGN};
    if (mark->fence == FO_FENCE_ALWAYS && mark->node->tree != output->tree)
      g_hash_table_add(strong, key_of(output, same, FO_FENCE));
    else if (g_hash_table_size(strong) > 0 &&
             g_hash_table_contains(strong, key_of(output, same, mark->fence)))
      mark->fence = FO_FENCE_ALWAYS;
    else if (g_hash_table_size(strong) > 0 && mark->form == FO_FORM_SUM &&
             g_hash_table_contains(strong, key_of(output, inner, FO_FENCE)))
      mark->fence = mark->inner = FO_FENCE_ALWAYS;
  }
}

/* The keys of the text that instances convert. Their fences come after the template's own. */
static GHashTable *find_converted(FoOutput *output, const GArray *marks) {
  GHashTable *keys = fo_arena_table(output->arena, NULL, NULL);
  for (unsigned i = 0; i < marks->len; i++) {
    FoNode *node = g_array_index(marks, FoMark, i).node;
    if (node->tree != output->tree && fo_node_is_placed(node))
      g_hash_table_add(keys, fo_marker_key(node));
  }
  return keys;
}

/* An instance never repeats the left side of an update, but its template may already do so. */
static bool is_done_by_template(FoOutput *output, FoMark mark, GHashTable *written) {
  if (mark.node->tree == output->tree ||
      (mark.form != FO_FORM_POINTER && mark.form != FO_FORM_STORE))
    return false;
  FoMark update = {.node = mark.form == FO_FORM_POINTER ? fo_node_user(mark.node) : mark.node,
                   .form = FO_FORM_SUM};
  bool has_sum = g_hash_table_contains(written, key_of(output, update, mark.fence));
  update.form = FO_FORM_ASSIGN;
  return has_sum || g_hash_table_contains(written, key_of(output, update, mark.fence));
}

/* The pragma's place tells the reader why there are fences. */
static void remove_pragmas(FoOutput *output, const FoRegion *region) {
  FO_FOR_DIRECTIVES (pragma, output->source, fo_node_span(region->node)) {
    if (!fo_pragma_is_floating(pragma) ||
        !fo_state_is_strict(fo_pragma_apply(pragma, (FoState){0})))
      continue;
    GString *text = fo_arena_string(output->arena);
    g_string_printf(text, "/* Fences do the work of %s here. */", pragma->words);
    if (fo_runtime_is_whole(output->source) && !fo_fence_is_in_argument(region->node))
      g_string_append_printf(text, "\n#ifdef FENV_OTHER_COMPILER\n#pragma %s\n#endif%s",
                             pragma->words, pragma->is_operator ? "\n" : "");
    fo_emit_remove_pragma(output, pragma, text->str);
  }
}

unsigned fo_fence_write(FoOutput *output, const FoFencing *fencing, GPtrArray *diagnostics) {
  GHashTable *written = fo_arena_table(output->arena, g_str_hash, g_str_equal);
  GHashTable *fenced = fo_arena_table(output->arena, NULL, NULL);
  GHashTable *converted = find_converted(output, fencing->fences);
  GHashTable *excused = fo_arena_table(output->arena, NULL, NULL);

  FoFeature owner = fencing->is_partial ? FO_FEATURE_OUTER_FENCES : output->editor->owner;
  merge_strengths(output, fencing->fences);
  for (unsigned i = 0; i < fencing->fences->len; i++) {
    FoMark mark = g_array_index(fencing->fences, FoMark, i);
    output->editor->owner = fo_folding_opens_macro(mark) ? FO_FEATURE_COUNT : owner;
    if (mark.form == FO_FORM_WRAP)
      mark.node = fo_places_reach(output, mark.node);
    else if (fo_forms_has_no_text(output, mark) ||
             !fo_places_reach_itself(output,
                                     mark.form == FO_FORM_AFTER ? mark.node->parent : mark.node))
      continue;
    if (!mark.node || (mark.form == FO_FORM_WRAP && fo_fence_written(mark.node) >= mark.fence) ||
        is_done_by_template(output, mark, written) || !is_new(output, mark, written))
      continue;
    mark.is_outermost =
        g_hash_table_add(fenced, fo_marker_key(mark.node)) &&
        !(mark.node->parent->kind == FO_PAREN_EXPR && fo_node_is_placed(mark.node->parent) &&
          g_hash_table_contains(converted, fo_marker_key(mark.node->parent)));
    fo_forms_write(output, mark);
    if (fo_unit_is_c89(output->tree->unit))
      excuse_initializer(output, mark.node, excused);
    output->editor->needs_check |= !fo_mark_is_plain(mark) || mark.node->tree != output->tree;
  }
  output->editor->owner = owner;
  FO_FOR_EACH (FoRegionPlan, region, output->plan->regions)
    if (region->action == FO_FENCE_IN_LINE && output->config->clang)
      remove_pragmas(output, region->region);
  if (!fencing->fallback.rule)
    fo_teams_write(output);
  if (fencing->needs_own_frame)
    fo_frames_write(output, fencing);
  const FoDirective *pragma = output->function->pragma;
  bool is_added = pragma && fo_source_is_added(output->source, pragma->span);
  if (is_added || g_hash_table_size(written) > 0)
    fo_symbols_keep_apart(output, fencing, is_added, diagnostics);
  return g_hash_table_size(written);
}

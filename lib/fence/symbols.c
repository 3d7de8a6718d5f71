/* Keeps the linker from putting another file's copy in the place of an inline function or a
 * template that has changed. It gets an ABI tag, which becomes part of its symbol, or in C it
 * becomes static. Where the symbol must stay, it is always inlined: see inlining.c. */
#include "fence/marks.h"
#include "strict/helpers.h"
#include "syntax/macro.h"

static void add_words(FoArena *arena, GHashTable *words, const char *text, const char *end) {
  char quote = 0;
  for (size_t length = 0; (text = fo_next_word(text + length, end, &quote, &length));)
    g_hash_table_add(words, fo_arena_copy(arena, text, length));
}

/* The words of each explicit specialization and `extern template`. Another file defines such a
 * function, under its plain symbol. */
static GHashTable *find_explicit(FoUnit *unit) {
  GHashTable *found = fo_arena_table(unit->arena, g_str_hash, g_str_equal);
  g_autoptr(GRegex) heading = g_regex_new("\\b(extern\\s+template|template\\s*<\\s*>)[^;{]*",
                                          G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
  FO_FOR_EACH (FoSource, source, unit->sources) {
    if (fo_source_is_toolchain(source))
      continue;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(heading, source->text, source->size, 0, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
      int begin;
      int end;
      g_match_info_fetch_pos(match, 0, &begin, &end);
      add_words(unit->arena, found, source->text + begin, source->text + end);
    }
  }
  return found;
}

static bool is_template(const FoDecl *decl) {
  return decl && (decl->kind == FO_FUNCTION_TEMPLATE_DECL || decl->kind == FO_CLASS_TEMPLATE_DECL ||
                  is_template(fo_decl_parent(decl)));
}

/* Whether every file that uses the function also has its body. One that sees only the declaration
 * of a template counts on an explicit instantiation. */
static bool is_defined_for_its_users(FoOutput *output, const FoDecl *decl) {
  if (fo_decl_is(decl, FO_IS_INLINE))
    return true;
  unsigned offset;
  FoSource *source = output->source;
  return is_template(decl) && fo_decl_locate(fo_decl_first(decl), &offset) == source &&
         fo_source_arm_at(source, offset) ==
             fo_source_arm_at(source, output->function->code->item->span.begin);
}

/* A macro may supply the name in an `extern template`. */
static bool may_be_explicit(FoEmitter *emitter, const FoDecl *decl) {
  if (!is_template(decl))
    return false;
  if (!emitter->explicit_words)
    emitter->explicit_words = find_explicit(emitter->unit);
  return g_hash_table_contains(emitter->explicit_words, fo_decl_name(decl)) ||
         g_hash_table_contains(emitter->explicit_words, "extern");
}

/* A pointer to it would differ from another file's. */
static bool has_address_taken(FoOutput *output, const FoFacts *facts) {
  const FoItem *item = output->function->code->item;
  FO_FOR_EACH (FoDecl, instance, fo_summaries_instances(facts->summaries, item))
    if (fo_summaries_get(facts->summaries, instance)->has_address_taken)
      return true;
  return fo_summaries_get(facts->summaries, item->decl)->has_address_taken;
}

/* The tag would also be in the symbol of a static variable, which must stay one variable. */
static bool has_static_variable(FoNode *function) {
  FO_FOR_SUBTREE (node, function)
    if (node->kind == FO_VAR_DECL && fo_decl_is(node->decl, FO_HAS_STATIC_STORAGE))
      return true;
  return false;
}

/* GCC 12 leaves the tag out of the symbol of a template in the global namespace, and C has none. */
static bool add_tag(FoEditor *editor, FoNode *declaration) {
  const FoDecl *decl = declaration->decl;
  bool is_made_static = !decl->unit->is_cxx;
  is_made_static |= editor->source->config->gcc && decl->kind == FO_FUNCTION_TEMPLATE_DECL &&
                    !fo_decl_parent(decl) && !decl->unit->has_exports &&
                    !fo_function_says(declaration, "friend");
  const FoToken *place =
      fo_function_says(declaration, fo_node_body(declaration) ? "extern __abi_tag__"
                                                              : "friend extern __abi_tag__")
          ? NULL
          : fo_frames_attribute_place(declaration);
  if (place)
    fo_edit_span(
        editor, (FoSpan){place->span.begin, place->span.begin}, FO_LAYER_FENCE,
        fo_text_of(editor, "%s",
                   is_made_static ? "static " : "__attribute__((__abi_tag__(\"fenv\"))) "));
  return place;
}

/* The tag must be on the first declaration. For a member of a template, Clang reads the
 * definition's. */
static void tag(FoOutput *output) {
  FoNode *function = output->function->node;
  const FoDecl *decl = function->decl;
  const FoDecl *first = fo_decl_first(decl);
  if (first == decl) {
    add_tag(output->editor, function);
    return;
  }
  FoSource *source = fo_decl_locate(first, &(unsigned){0});
  if (!source || fo_source_is_toolchain(source) || fo_headers_problem(source))
    return;
  fo_source_scan(source);
  g_autoptr(FoTree) tree = fo_tree_new(first, source);
  FoEditor editor = fo_editor_new(output->emitter->edits, source);
  if (add_tag(source == output->source ? output->editor : &editor, tree->root) &&
      fo_decl_parent(decl) && fo_decl_parent(decl)->kind != FO_NAMESPACE_DECL)
    add_tag(output->editor, function);
  fo_editor_finish(&editor);
}

/* C leaves it open whether a call goes to an inline definition or to the external one, so it can as
 * well be static. But then no other inline definition may name it (C17 6.7.4p3, p7). */
static bool can_be_static(FoOutput *output, FoSummaries *summaries) {
  const FoDecl *decl = output->function->node->decl;
  const GPtrArray *declarations = g_hash_table_lookup(decl->unit->prototypes, fo_decl_name(decl));
  if (!declarations || !fo_macro_named(decl->unit, "__GNUC_STDC_INLINE__"))
    return false;
  FO_FOR_EACH (FoDecl, declaration, declarations) {
    FoSource *source = fo_decl_locate(declaration, &(unsigned){0});
    if (source != output->source || fo_decl_is(declaration, FO_SAYS_EXTERN) ||
        fo_decl_attribute(declaration, "gnu_inline"))
      return false;
    g_autoptr(FoTree) tree = fo_tree_new(declaration, source);
    if (!fo_function_says(tree->root, "inline __inline __inline__") ||
        !fo_frames_attribute_place(tree->root))
      return false;
  }
  fo_summaries_all(summaries);
  const FoSummary *function = fo_summaries_get(summaries, output->function->node->decl);
  FO_FOR_EACH (FoSummary, caller, function->callers)
    if (caller != function && !caller->is_system && fo_decl_is(caller->definition, FO_IS_INLINE) &&
        fo_decl_is(caller->definition, FO_HAS_EXTERNAL_LINKAGE))
      return false;
  return true;
}

/* An explicit specialization has the tags of its template. */
static bool can_have_tag(FoOutput *output) {
  FoNode *function = output->function->node;
  return !fo_decl_is(function->decl, FO_HAS_C_LINKAGE) &&
         !fo_decl_is(function->decl, FO_IS_INSTANCE) && !has_static_variable(function) &&
         !may_be_explicit(output->emitter, function->decl);
}

/* A function that has a pragma of its own is rewritten in the other files too. */
void fo_symbols_keep_apart(FoOutput *output, const FoFencing *fencing, bool is_helper,
                           GPtrArray *diagnostics) {
  FoNode *function = output->function->node;
  const FoDecl *decl = function->decl;
  FoUnit *unit = output->tree->unit;
  if (output->config->in_place || output->source == unit->main || function != output->tree->root ||
      !fo_kind_is_function(function->kind) || !fo_decl_is(decl, FO_HAS_EXTERNAL_LINKAGE) ||
      (fo_decl_is(decl, FO_IS_INSTANCE) && !fo_function_says(function, "inline constexpr")) ||
      fo_decl_attribute(decl, "always_inline") || !is_defined_for_its_users(output, decl))
    return;
  output->editor->needs_check |= unit->is_cxx;
  bool is_indirect = fo_decl_is(decl, FO_IS_VIRTUAL) || has_address_taken(output, fencing->facts);
  if (!is_indirect &&
      (unit->is_cxx ? can_have_tag(output)
                    : is_helper && can_be_static(output, fencing->facts->summaries)))
    tag(output);
  else if (is_helper && (is_indirect || !fo_inlining_force(output, fencing)) &&
           fo_fragile_is(fencing->facts,
                         fo_summaries_get(fencing->facts->summaries, function->decl)))
    fo_explain_at(
        diagnostics, FO_WARNING, "header", output->source, fo_node_span(function).begin,
        "strict code calls '%s', and the linker may take another file's copy of it, which "
        "is not strict; put the pragma in it",
        output->function->name);
}

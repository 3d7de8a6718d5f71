/* Invents names that nothing else has. */
#include "edit/output.h"
#include "syntax/macro.h"

static bool is_taken(const FoOutput *output, const char *name) {
  return fo_unit_count_word(output->emitter->unit, name) > 0 ||
         g_hash_table_contains(output->emitter->names, name);
}

static const char *take(FoOutput *output, const char *name) {
  name = fo_arena_copy(output->emitter->unit->arena, name, strlen(name));
  g_hash_table_add(output->emitter->names, (char *)name);
  return name;
}

const char *fo_name_function(FoOutput *output) {
  for (;;) {
    const char *name =
        fo_arena_printf(output->arena, "%s_fenv_%u", output->function->name, ++output->count);
    if (!is_taken(output, name))
      return take(output, name);
  }
}

const char *fo_name_global(FoOutput *output, const char *wish) {
  const char *name = wish;
  for (unsigned i = 2; is_taken(output, name); i++)
    name = fo_arena_printf(output->arena, "%s_%u", wish, i);
  return take(output, name);
}

/* Every word of the function, with how often it is written. Macros may supply more names. */
static GHashTable *function_words(FoOutput *output) {
  if (output->words)
    return output->words;
  output->words = fo_arena_table(output->arena, g_str_hash, g_str_equal);
  FoSpan span = fo_node_span(output->tree->root);
  const char *text = output->source->text;
  char quote = 0;
  size_t length = 0;
  for (const char *word = text + span.begin;
       (word = fo_next_word(word + length, text + span.end, &quote, &length));) {
    char *key = fo_arena_copy(output->arena, word, length);
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(output->words, key));
    g_hash_table_insert(output->words, key, GUINT_TO_POINTER(count + 1));
  }
  FO_FOR_SUBTREE (node, output->tree->root) {
    bool is_named = node->kind == FO_NAME_EXPR || node->kind == FO_LABEL_STMT ||
                    node->kind == FO_TYPE_REF || fo_kind_is_declaration(node->kind);
    if (is_named && output->source->tokens[fo_node_name_token(node)].call &&
        !g_hash_table_contains(output->words, fo_node_name(node)))
      g_hash_table_insert(output->words, (char *)fo_node_name(node), NULL);
  }
  return output->words;
}

static bool is_taken_locally(FoOutput *output, const char *name) {
  FoUnit *unit = output->emitter->unit;
  if (g_str_has_prefix(name, "fenv_") && !is_taken(output, name))
    return false;
  return g_hash_table_contains(function_words(output), name) || fo_macro_named(unit, name) ||
         g_hash_table_contains(output->emitter->names, name);
}

const char *fo_name_local(FoOutput *output, const char *wish) {
  const char *name = wish;
  for (unsigned i = 2; is_taken_locally(output, name); i++)
    name = fo_arena_printf(output->arena, "%s_%u", wish, i);
  return name;
}

static void add_own_words(GHashTable *words, const FoSource *source, GHashTable *seen) {
  if (source->is_system || !g_hash_table_add(seen, (FoSource *)source))
    return;
  char quote = 0;
  size_t length = 0;
  for (const char *word = source->text;
       (word = fo_next_word(word + length, source->text + source->size, &quote, &length));)
    g_hash_table_add(words, fo_arena_copy(source->unit->arena, word, length));
  FO_FOR_EACH (FoInclude, include, source->includes)
    add_own_words(words, include->to, seen);
}

/* In place no helper is written out, so hiding a name that the file does not show does no harm. */
bool fo_name_may_hide(FoOutput *output, const char *name) {
  FoUnit *unit = output->emitter->unit;
  if (!output->config->in_place)
    return fo_unit_count_word(unit, name) > 0;
  GHashTable *words = g_hash_table_lookup(output->emitter->visible_words, output->source);
  if (!words) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    words = fo_arena_table(unit->arena, g_str_hash, g_str_equal);
    add_own_words(words, output->source, seen);
    g_hash_table_insert(output->emitter->visible_words, output->source, words);
  }
  return g_hash_table_contains(words, name) || fo_macro_named(unit, name);
}

/* How many declarations in the function have the name, apart from members. */
static unsigned count_declarations(FoOutput *output, const char *name) {
  if (!output->locals) {
    output->locals = fo_arena_table(output->arena, g_str_hash, g_str_equal);
    FO_FOR_SUBTREE (node, output->tree->root)
      if (fo_kind_is_declaration(node->kind) && node->kind != FO_FIELD_DECL)
        g_hash_table_insert(output->locals, (char *)fo_node_name(node),
                            GUINT_TO_POINTER(count_declarations(output, fo_node_name(node)) + 1));
  }
  return GPOINTER_TO_UINT(g_hash_table_lookup(output->locals, name));
}

bool fo_name_is_hidden(FoOutput *output, FoDecl *declaration) {
  return !fo_tree_find(output->tree, declaration) &&
         count_declarations(output, fo_decl_name(declaration)) > 0;
}

const char *fo_name_of_type_at(FoOutput *output, const char *name, const FoNode *place) {
  const FoNode *nearest = NULL;
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, output->hoisted);
  for (FoNode *moved; g_hash_table_iter_next(&iterator, (void **)&moved, NULL);)
    if (moved && moved->kind == FO_TYPEDEF_DECL && g_str_equal(fo_node_name(moved), name) &&
        moved < place && fo_node_holds(moved->parent->parent, place) &&
        (!nearest || moved > nearest))
      nearest = moved;
  return nearest ? g_hash_table_lookup(output->hoisted, nearest) : name;
}

/* A header's names reach files that this unit does not show. */
const char *fo_name_hoisted(FoOutput *output, const FoNode *declaration) {
  FoUnit *unit = output->emitter->unit;
  const char *host = output->function->name;
  if (fo_decl_is(declaration->decl, FO_IS_UNNAMED))
    return fo_name_global(output, fo_arena_printf(output->arena, "%s_fenv_type", host));
  const char *name = fo_node_name(declaration);
  bool is_at_file_scope = declaration < output->function->body;
  bool is_unique = output->source == unit->main && count_declarations(output, name) == 1 &&
                   !g_hash_table_contains(output->emitter->names, name) &&
                   fo_unit_count_word(unit, name) ==
                       GPOINTER_TO_UINT(g_hash_table_lookup(function_words(output), name));
  if (is_at_file_scope || is_unique)
    return take(output, name);
  return fo_name_global(output, fo_arena_printf(output->arena, "%s_fenv_%s", host, name));
}

const char *fo_name_attribute(const FoOutput *output, const char *name) {
  FoUnit *unit = output->emitter->unit;
  return fo_macro_named(unit, name) || output->source != unit->main
             ? fo_arena_printf(output->arena, "__%s__", name)
             : name;
}

const char *fo_name_attributes(FoOutput *output, const GPtrArray *attributes) {
  const char *macro = fo_runtime_spell(output, "FENV_ATTRIBUTE", NULL);
  GString *text = fo_arena_string(output->arena);
  FO_FOR_EACH (const char, attribute, attributes)
    if (macro)
      g_string_append_printf(text, "%s%s(%s)", text->len > 0 ? " " : "", macro, attribute);
    else
      g_string_append_printf(text, "%s%s", text->len > 0 ? ", " : "__attribute__((", attribute);
  return g_string_append(text, macro ? "" : "))")->str;
}

const char *fo_name_one_attribute(FoOutput *output, const char *name) {
  g_autoptr(GPtrArray) attributes = g_ptr_array_new();
  g_ptr_array_add(attributes, (char *)fo_name_attribute(output, name));
  return fo_name_attributes(output, attributes);
}

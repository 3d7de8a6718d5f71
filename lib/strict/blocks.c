/* Makes only some statements of a function strict, so that outlining can free its other loops.
 *
 *   fesetround(FE_UPWARD);             double step; { #pragma STDC FENV_ACCESS ON
 *   double step = 1 / n;               fesetround(FE_UPWARD); step = 1 / n;
 *   fesetround(FE_TONEAREST);          fesetround(FE_TONEAREST); }
 *   for (...) y[i] += step * x[i];     for (...) y[i] += step * x[i];
 */
#include "facts/variables.h"
#include "strict/strict.h"

typedef struct {
  FoStretch stretch;
  FoSpan span;
  GHashTable *last_uses;
} Block;

typedef struct {
  const FoFacts *facts;
  const GArray *points;
  const FoFunction *function;
  FoNode *body;
  unsigned *free_loops; /* For each, how many loops before it have arithmetic but no point. */
  GPtrArray *blocks;
  unsigned enclosed; /* How many points they hold. */
} Search;

static unsigned count_points(const Search *search, FoSpan span) {
  const GArray *points = search->points;
  return fo_lower_bound(points->data, sizeof(FoPoint), points->len, span.end) -
         fo_lower_bound(points->data, sizeof(FoPoint), points->len, span.begin);
}

static void survey(Search *search) {
  FoNode *body = search->body;
  const FoNode *loop = NULL;
  FO_FOR_SUBTREE (node, body) {
    if (loop && !fo_node_holds(loop, node))
      loop = NULL;
    if (!loop && fo_node_repeats(node) && count_points(search, fo_node_span(node)) == 0)
      loop = node;
    bool computes = loop && !fo_regions_at(search->function, node) &&
                    fo_summaries_computes(search->facts->summaries, node);
    search->free_loops[node - body + 1] = search->free_loops[node - body] + computes;
  }
}

static bool holds_free_loop(const Search *search, const FoNode *node) {
  const unsigned *count = search->free_loops + (node - search->body);
  return count[node->size] > count[0];
}

/* Whether the type that `auto` stands for can be written in its place. */
static bool can_spell(const FoNode *variable) {
  return !variable->tree->config->in_place && !fo_node_may_deduce_otherwise(variable) &&
         variable->type->kind >= FO_TYPE_BOOL && variable->type->kind <= FO_TYPE_LONG_DOUBLE &&
         variable->type->kind != FO_TYPE_ENUM && !fo_type_is_volatile(variable->type);
}

/* Whether `double x = value` can become `x = value`, with `double x` before the stretch. */
static bool can_split(FoNode *declaration) {
  const FoToken *tokens = declaration->tree->source->tokens;
  /* The assignment could come before other declarations. */
  if (declaration->tree->config->declarations_first || fo_unit_is_c89(declaration->tree->unit))
    return false;
  FO_FOR_CHILDREN (variable, declaration) {
    const FoToken *name = &tokens[fo_node_name_token(variable)];
    FoNode *value = variable->kind == FO_VAR_DECL ? fo_node_initializer(variable) : NULL;
    if (variable->kind != FO_VAR_DECL || name->call ||
        !(fo_type_is_floating(variable->type) || fo_type_is_integer(variable->type)) ||
        fo_type_is_reference(variable->type) || fo_decl_is(variable->decl, FO_HAS_STATIC_STORAGE) ||
        fo_decl_is(variable->decl, FO_HAS_ATTRIBUTES) ||
        !(value ? fo_token_is(name + 1, "=") && !fo_token_is(name + 2, "{")
                : fo_token_is_one_of(name + 1, ", ;")))
      return false;
    /* It loses `const`, which must make no difference. */
    if (fo_type_is_const(variable->type) &&
        (!value || fo_node_fold(value).kind || (fo_variable_uses(variable) & ~FO_READS) ||
         !fo_node_starts_with(declaration, "const")))
      return false;
  }
  for (const FoToken *token = &tokens[fo_node_first_token(declaration)];
       token < &tokens[fo_node_name_token(declaration + 1)]; token++)
    if (!token->is_word || token->in_directive ||
        fo_token_is_one_of(token,
                           can_spell(declaration + 1) ? "constexpr" : "auto __auto_type constexpr"))
      return false;
  FO_FOR_SUBTREE (node, declaration)
    if (node->kind == FO_COMPOUND_LITERAL)
      return false;
  return !tokens[fo_statement_last_token(declaration)].call;
}

/* Whether the stretch spells a variable's name before it declares it, and so means another. */
static bool shadows(FoStretch stretch) {
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  for (FoNode *node = stretch.first; node < fo_node_end(stretch.last); node++)
    if (!g_hash_table_add(names, (char *)fo_node_name(node)) && node->kind == FO_VAR_DECL &&
        node->parent->parent == stretch.first->parent)
      return true;
  return false;
}

/* From `first` to the last point before the next free loop. Returns its last statement. */
static FoNode *add_block(Search *search, FoNode *first, GHashTable *last_uses) {
  FoStretch stretch = {first, first};
  for (FoNode *node = first; node && !holds_free_loop(search, node); node = fo_node_next(node))
    stretch.last = count_points(search, fo_node_span(node)) > 0 ? node : stretch.last;
  fo_stretch_close(search->facts, &stretch, last_uses, can_split);
  Block *block = FO_NEW(first->tree->arena, Block);
  *block = (Block){stretch, fo_stretch_span(stretch), last_uses};
  g_ptr_array_add(search->blocks, block);
  search->enclosed += shadows(stretch) ? 0 : count_points(search, block->span);
  return stretch.last;
}

static void search_statement(Search *search, FoNode *statement) {
  bool is_block = statement->kind == FO_COMPOUND_STMT;
  GHashTable *last_uses = NULL;
  FO_FOR_CHILDREN (node, statement) {
    if (count_points(search, fo_node_span(node)) == 0)
      continue;
    if (holds_free_loop(search, node) || !is_block) {
      if (fo_kind_is_statement(node->kind))
        search_statement(search, node);
      continue;
    }
    last_uses = last_uses ?: fo_stretch_last_uses(statement);
    node = add_block(search, node, last_uses);
  }
}

/* Leaves the assignments, and adds the declaration to `before`. */
static void split(FoEditor *editor, FoNode *declaration, GString *before) {
  FoSource *source = editor->source;
  const FoToken *type = &source->tokens[fo_node_first_token(declaration)];
  unsigned done = type->span.begin;
  unsigned name = source->tokens[fo_node_name_token(declaration + 1)].span.begin;
  type += fo_token_is(type, "const");
  if (declaration[1].type->sugar == FO_BY_AUTO)
    g_string_append_printf(before, "%s ", fo_type_spelling(declaration[1].type->bare));
  else
    g_string_append_printf(before, "%.*s", (int)(name - type->span.begin),
                           source->text + type->span.begin);
  const char *separator = "";
  FO_FOR_CHILDREN (variable, declaration) {
    g_string_append_printf(before, "%s%s ", fo_node_name(variable),
                           fo_node_next(variable) ? "," : ";");
    if (!fo_node_initializer(variable))
      continue;
    fo_edit_span(editor, (FoSpan){done, source->tokens[fo_node_name_token(variable)].span.begin},
                 FO_LAYER_NAME, fo_text_of(editor, "%s", separator));
    done = fo_node_span(fo_node_initializer(variable)).end;
    separator = ", ";
  }
  fo_edit_span(editor, (FoSpan){done, fo_statement_span(declaration).end}, FO_LAYER_NAME,
               fo_text_of(editor, "%s", *separator ? ";" : ""));
}

static void write_block(const FoFacts *facts, FoEditor *editor, const Block *block) {
  GString *before = fo_arena_string(editor->arena);
  for (FoNode *node = block->stretch.first; node <= block->stretch.last; node += node->size)
    if (node->kind == FO_DECL_STMT && can_split(node) &&
        fo_stretch_needs(facts, node, block->last_uses) >= block->span.end)
      split(editor, node, before);
  fo_stretch_enclose(editor, block->stretch, block->span, before->str);
}

bool fo_strict_add_blocks(const FoFacts *facts, FoEditor *editor, const FoFunction *function,
                          const GArray *points) {
  FoNode *body = function->body;
  FoArena *arena = body->tree->arena;
  Search search = {facts,
                   points,
                   function,
                   body,
                   fo_arena_alloc(arena, (body->size + 1) * sizeof(unsigned)),
                   fo_arena_list(arena),
                   0};
  survey(&search);
  if (!holds_free_loop(&search, body))
    return false;
  search_statement(&search, body);
  if (search.enclosed != points->len)
    return false;
  FO_FOR_EACH (Block, block, search.blocks)
    write_block(facts, editor, block);
  return true;
}

/* Makes only some statements of a function strict, so that outlining can free its other loops.
 *
 *   fesetround(FE_UPWARD);             double step; { #pragma STDC FENV_ACCESS ON
 *   double step = 1 / n;               fesetround(FE_UPWARD); step = 1 / n;
 *   fesetround(FE_TONEAREST);          fesetround(FE_TONEAREST); }
 *   for (...) y[i] += step * x[i];     for (...) y[i] += step * x[i];
 */
#include "facts/variables.h"
#include "strict/strict.h"

/* Statements that follow each other in one block. */
typedef struct {
  FoNode *first, *last;
} Stretch;

typedef struct {
  const FoFacts *facts;
  const GArray *points;
  FoNode *body;
  FoNode **last_uses;   /* For each node of the body that declares something, its last mention. */
  unsigned *free_loops; /* For each, how many loops before it have arithmetic but no point. */
  GArray *stretches;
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
    if (node->target && fo_node_holds(body, node->target))
      search->last_uses[node->target - body] = node;
    if (loop && !fo_node_holds(loop, node))
      loop = NULL;
    if (!loop && fo_node_repeats(node) && count_points(search, fo_node_span(node)) == 0)
      loop = node;
    bool computes = loop && fo_summaries_computes(search->facts->summaries, node);
    search->free_loops[node - body + 1] = search->free_loops[node - body] + computes;
  }
}

static bool holds_free_loop(const Search *search, const FoNode *node) {
  const unsigned *count = search->free_loops + (node - search->body);
  return count[node->size] > count[0];
}

/* Whether `double x = value` can become `x = value`, with `double x` before the stretch. */
static bool can_split(FoNode *declaration) {
  const FoToken *tokens = declaration->tree->source->tokens;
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
    if (!token->is_word || fo_token_is_one_of(token, "auto __auto_type constexpr"))
      return false;
  return true;
}

static const FoNode *last_use(const Search *search, FoNode *declaration) {
  const FoNode *last = declaration;
  FO_FOR_CHILDREN (variable, declaration) {
    /* An object that a pointer may lead to, or that a destructor ends, lasts to the block's end. */
    if (variable->kind != FO_VAR_DECL || !fo_variable_is_private(variable) ||
        (fo_variable_uses(variable) & FO_IS_CAPTURED) ||
        fo_summaries_of_cleanup(search->facts->summaries, variable->decl))
      return fo_node_skip(declaration->parent);
    last = MAX(last, search->last_uses[variable - search->body]);
  }
  return last;
}

/* Takes in the statements that need what the stretch declares. Returns the last. */
static FoNode *add_stretch(Search *search, FoNode *first) {
  FoNode *last = first;
  for (FoNode *node = first; node && !holds_free_loop(search, node); node = fo_node_next(node))
    last = count_points(search, fo_node_span(node)) > 0 ? node : last;
  for (FoNode *node = first; node && node <= last; node = fo_node_next(node)) {
    const FoNode *use =
        node->kind == FO_DECL_STMT && !can_split(node) ? last_use(search, node) : node;
    while (use >= fo_node_end(last))
      last = fo_node_next(last);
  }
  g_array_append_val(search->stretches, ((Stretch){first, last}));
  search->enclosed +=
      count_points(search, (FoSpan){fo_node_span(first).begin, fo_node_span(last).end});
  return last;
}

static void search_statement(Search *search, FoNode *statement) {
  FO_FOR_CHILDREN (node, statement)
    if (!fo_kind_is_statement(node->kind) && statement->kind != FO_COMPOUND_STMT)
      continue;
    else if (holds_free_loop(search, node))
      search_statement(search, node);
    else if (statement->kind == FO_COMPOUND_STMT && count_points(search, fo_node_span(node)) > 0)
      node = add_stretch(search, node);
}

/* Braces must not cut a macro call or an #if group, nor shorten the life of a compound literal. */
static bool can_enclose(Stretch stretch) {
  FoSource *source = stretch.first->tree->source;
  unsigned first = fo_node_first_token(stretch.first);
  const FoToken *last = &source->tokens[fo_statement_last_token(stretch.last)];
  for (FoNode *node = stretch.first; node < fo_node_end(stretch.last); node++)
    if (node->kind == FO_COMPOUND_LITERAL || node->kind == FO_LABEL_STMT ||
        (node->parent == stretch.first->parent &&
         (node->kind == FO_CASE_STMT || node->kind == FO_DEFAULT_STMT)))
      return false;
  return !fo_node_obstacle(stretch.first) && !last->call && fo_token_is_one_of(last, "; }") &&
         !source->tokens[first - 1].call && !source->tokens[first - 1].in_directive &&
         fo_source_directive_at(source, source->tokens[first].span.begin)->span.begin >=
             last->span.end;
}

/* Whether the stretch spells a variable's name before it declares it, and so means another. */
static bool shadows(Stretch stretch) {
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  for (FoNode *node = stretch.first; node < fo_node_end(stretch.last); node++)
    if (!g_hash_table_add(names, (char *)fo_node_name(node)) && node->kind == FO_VAR_DECL &&
        node->parent->parent == stretch.first->parent)
      return true;
  return false;
}

/* Leaves the assignments, and adds the declaration to `before`. */
static void split(FoEditor *editor, FoNode *declaration, FoText *before, const char *indent) {
  FoSource *source = editor->source;
  const FoToken *type = &source->tokens[fo_node_first_token(declaration)];
  unsigned done = type->span.begin;
  unsigned name = source->tokens[fo_node_name_token(declaration + 1)].span.begin;
  type += fo_token_is(type, "const");
  fo_text_add(before, "%.*s", (int)(name - type->span.begin), source->text + type->span.begin);
  const char *separator = "";
  FO_FOR_CHILDREN (variable, declaration) {
    fo_text_add(before, "%s%s%s", fo_node_name(variable), fo_node_next(variable) ? ", " : ";\n",
                fo_node_next(variable) ? "" : indent);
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

static void write_stretch(const Search *search, FoEditor *editor, Stretch stretch) {
  FoSource *source = editor->source;
  FoSpan span = {fo_node_span(stretch.first).begin, fo_statement_span(stretch.last).end};
  FoSpan blank = fo_source_indent(source, span.begin);
  const char *indent =
      fo_arena_copy(editor->arena, source->text + blank.begin, blank.end - blank.begin);
  FoText *text = fo_text_new(editor);
  for (FoNode *node = stretch.first; node && node <= stretch.last; node = fo_node_next(node))
    if (node->kind == FO_DECL_STMT && last_use(search, node) >= fo_node_end(stretch.last))
      split(editor, node, text, indent);
  fo_text_add(text, "{\n%s%s", fo_strict_pragma(source, false), indent);
  fo_text_inner(text);
  fo_text_add(text, "\n%s}", indent);
  fo_edit_span(editor, span, FO_LAYER_JUMP, text);
}

bool fo_strict_add_blocks(const FoFacts *facts, FoEditor *editor, const FoFunction *function,
                          const GArray *points) {
  FoNode *body = function->body;
  FoArena *arena = body->tree->arena;
  Search search = {facts,
                   points,
                   body,
                   fo_arena_alloc(arena, body->size * sizeof(FoNode *)),
                   fo_arena_alloc(arena, (body->size + 1) * sizeof(unsigned)),
                   fo_arena_array(arena, sizeof(Stretch)),
                   0};
  /* In place, an arm that is off may name what a new block would hide. */
  FO_FOR_DIRECTIVES (directive, editor->source, fo_node_span(body))
    if (directive->kind == FO_IF && facts->config->in_place)
      return false;
  survey(&search);
  if (!holds_free_loop(&search, body))
    return false;
  search_statement(&search, body);
  const Stretch *stretches = (Stretch *)search.stretches->data;
  for (unsigned i = 0; i < search.stretches->len; i++)
    if (!can_enclose(stretches[i]) || shadows(stretches[i]))
      return false;
  if (search.enclosed < points->len)
    return false;
  for (unsigned i = 0; i < search.stretches->len; i++)
    write_stretch(&search, editor, stretches[i]);
  return true;
}

/* Finds the host's names that a region uses, and what it does with each variable. */
#include "outline/boundary.h"

typedef struct {
  FoBoundary *boundary;
  const FoConstruct *construct;
} Clauses;

/* NULL if it is no variable, or lies inside. A lambda reaches all but automatic ones by itself. */
static FoCapture *note_name(FoBoundary *boundary, FoNode *declaration) {
  const FoHost *host = boundary->host;
  if (!declaration || fo_boundary_holds(boundary, declaration))
    return NULL;
  if (g_hash_table_contains(boundary->named, declaration))
    return g_hash_table_lookup(boundary->named, declaration);
  FoVariable *variable = fo_variables_get(host->variables, declaration);
  FoCapture *capture = NULL;
  if (variable && (variable->is_automatic || !host->is_cxx)) {
    capture = FO_NEW(host->arena, FoCapture);
    *capture = (FoCapture){.variable = variable,
                           .names = fo_arena_list(host->arena),
                           .token_uses = fo_arena_array(host->arena, sizeof(FoTokenUse))};
    g_ptr_array_add(boundary->captures, capture);
    const char *other = fo_node_may_deduce_otherwise(declaration);
    if (other)
      fo_boundary_refuse(
          boundary, "unsupported", fo_node_span(declaration).begin,
          fo_arena_printf(host->arena, "this deduced type may be %s; write the type out", other));
  } else if (declaration == host->function->node) {
    boundary->calls_host = true;
    if (host->source->config->in_place && fo_decl_first(declaration->decl) == declaration->decl &&
        fo_function_has_old_style(declaration))
      fo_boundary_refuse(boundary, "unseen-code", fo_node_span(declaration).begin,
                         "the block calls this function, whose prototype would not follow its "
                         "parameters' types; declare one before it");
  } else {
    g_ptr_array_add(boundary->declarations, declaration);
  }
  g_hash_table_insert(boundary->named, declaration, capture);
  return capture;
}

/* Another configuration may select an association that this one does not. */
static bool is_in_association(const FoNode *node) {
  for (; node->is_unevaluated; node = node->parent)
    if (node->parent->kind == FO_GENERIC_EXPR && node != node->parent + 1)
      return true;
  return false;
}

static void note_use(FoBoundary *boundary, FoNode *name) {
  const FoHost *host = boundary->host;
  FoCapture *capture = note_name(boundary, name->target);
  if (!capture)
    return;
  FoUse use = host->config->in_place && is_in_association(name) ? FO_ESCAPES : fo_use_of(name);
  FoNode *user = fo_node_user(name);
  if (host->is_cxx && (name->kind != FO_NAME_EXPR || name->is_constant ||
                       fo_node_function(name) != host->function->node))
    use = FO_MEASURES; /* A copy would not do in its place. */
  capture->mentions += use != FO_ASSIGNS;
  if (!host->is_cxx && user->kind == FO_SIZEOF_EXPR &&
      fo_node_has_child(capture->variable->node, FO_ALIGNED_ATTR) &&
      !fo_node_starts_with(user, "sizeof")) {
    g_ptr_array_add(boundary->alignments, user);
    return;
  }
  capture->uses |= use;
  capture->is_constant |= name->is_constant && !name->is_unevaluated;
  g_ptr_array_add(capture->names, name);
}

static void note_token(FoBoundary *boundary, const FoNode *place, const FoToken *name, FoUse use,
                       bool names_object) {
  FoCapture *capture =
      note_name(boundary, fo_variables_look_up(boundary->host->variables, place, name));
  if (!capture)
    return;
  FoTokenUse token_use = {name - place->tree->source->tokens, names_object};
  g_array_append_val(capture->token_uses, token_use);
  capture->uses |= use;
  capture->is_privatised |= use & FO_UPDATES;
}

static void note_clause(const FoToken *name, const FoToken *clause, void *data) {
  const Clauses *clauses = data;
  const FoNode *place = clauses->construct->statement;
  bool is_value =
      fo_token_is_one_of(clause, "if num_threads num_teams thread_limit schedule final priority "
                                 "grainsize num_tasks collapse safelen simdlen device");
  bool is_shared = fo_token_is_one_of(clause, "shared flush");
  FoUse use = is_value ? FO_READS : FO_READS | (is_shared ? FO_DECAYS : FO_UPDATES);
  note_token(clauses->boundary, place ? place : clauses->boundary->first, name, use, !is_value);
}

/* libclang does not visit the arguments of attributes. */
static void note_attribute(FoBoundary *boundary, FoNode *attribute) {
  FoSource *source = attribute->tree->source;
  unsigned open = fo_node_name_token(attribute) + 1;
  if (open >= source->token_count || !fo_token_is(&source->tokens[open], "("))
    return;
  for (unsigned i = open, close = fo_source_closing(source, open); i < close; i++)
    if (source->tokens[i].is_word && !fo_token_is_one_of(&source->tokens[i - 1], ". ->"))
      note_token(boundary, attribute->parent, &source->tokens[i], FO_MEASURES, false);
}

/* Another thread may write a variable while the region runs. A construct that lies in the region is
 * over when the region ends, unless it is a task. */
static void note_sharing(FoBoundary *boundary, const FoConstruct *construct) {
  FoNode *statement = construct->statement;
  if (!construct->forks || !statement)
    return;
  if (strstr(construct->pragma->words, " task") || strstr(construct->pragma->words, " nowait"))
    FO_FOR_EACH (FoCapture, capture, boundary->captures)
      capture->is_shared |= !fo_node_holds(statement, capture->variable->node) &&
                            (capture->variable->uses & (FO_ASSIGNS | FO_UPDATES));
  if (fo_node_holds(statement, boundary->first))
    FO_FOR_SUBTREE (name, statement) {
      FoCapture *capture = g_hash_table_lookup(boundary->named, name->target);
      if (capture && !fo_node_holds(statement, name->target))
        capture->is_shared |= (fo_use_of(name) & (FO_ASSIGNS | FO_UPDATES)) != 0;
    }
}

static int compare_captures(const void *left, const void *right) {
  const FoNode *a = (*(FoCapture *const *)left)->variable->node;
  const FoNode *b = (*(FoCapture *const *)right)->variable->node;
  return (a > b) - (a < b);
}

/* Stored source has new lines and functions, and a failed `assert` tells where it now stands. */
static bool is_for_stored_assertion(FoNode *name) {
  FoSource *source = name->tree->source;
  if (!source->config->in_place || !fo_node_is_placed(name))
    return false;
  const FoToken *token = &source->tokens[fo_node_first_token(name)];
  const FoMacro *macro =
      token->call && token->argument < 0 ? fo_macro_called(source->unit, token->call) : NULL;
  return macro && macro->is_system && g_str_equal(macro->name, "assert");
}

void fo_captures_find(FoBoundary *boundary) {
  const FoHost *host = boundary->host;
  FO_FOR_BOUNDARY (node, boundary)
    if (fo_boundary_defers(boundary, node))
      node = fo_node_skip(node);
    else if (node->kind == FO_NAME_EXPR || node->kind == FO_TYPE_REF ||
             (host->is_cxx && fo_kind_is_reference(node->kind)))
      note_use(boundary, node);
    else if (fo_kind_is_attribute(node->kind) && !host->is_cxx)
      note_attribute(boundary, node);
    else if (node->kind == FO_FUNCTION_NAME_EXPR && is_for_stored_assertion(node))
      continue;
    else if (node->kind == FO_FUNCTION_NAME_EXPR && fo_node_function(node) == host->function->node)
      g_ptr_array_add(boundary->function_names, node);
    else if (node->kind == FO_FUNCTION_NAME_EXPR && host->is_cxx)
      boundary->lambda->has_inner_names = true;
  FO_FOR_EACH (FoConstruct, construct, host->constructs)
    if (!host->is_cxx &&
        fo_span_holds(fo_region_inside(boundary->region), construct->pragma->span.begin))
      fo_openmp_visit_names(construct, note_clause, &(Clauses){boundary, construct});
  FO_FOR_EACH (FoConstruct, construct, host->constructs)
    note_sharing(boundary, construct);
  g_ptr_array_sort(boundary->captures, compare_captures);
}

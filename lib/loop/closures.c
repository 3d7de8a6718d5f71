/* Lets the reader follow what a lambda captures. The lambda is read as a helper, whose text is out
 * of scope at the loop. But a captured name can be quoted there, if it still means the same:
 *
 *   auto scaled = [&](int k) { return x[k] * factor; };
 *   for (int i = 0; i < n; i++) out[i] = scaled(i);         loads x[i], and quotes `factor` */
#include "loop/reader.h"

static bool is_variable(const FoNode *name) {
  FoKind kind = fo_decl_kind(name->decl);
  return name->kind == FO_NAME_EXPR && (kind == FO_VAR_DECL || kind == FO_PARAM_DECL);
}

static bool is_own_field(const FoNode *node) {
  return node->kind == FO_MEMBER_EXPR && node->size == 1 &&
         fo_decl_kind(node->decl) == FO_FIELD_DECL;
}

/* The `]` that ends its captures. NULL if they are more than names, `&`, `=` and `this`. */
static const FoToken *end_of_captures(FoNode *lambda) {
  const FoToken *token = &lambda->tree->source->tokens[fo_node_first_token(lambda)];
  for (token++; !fo_token_is(token, "]"); token++)
    if (token->call || token->in_directive ||
        !(token->is_word || fo_token_is_one_of(token, "& ,") ||
          (fo_token_is(token, "=") && fo_token_is(token - 1, "["))))
      return NULL;
  return token;
}

static bool is_captured_by_reference(FoNode *lambda, const char *name) {
  const FoToken *first = &lambda->tree->source->tokens[fo_node_first_token(lambda)];
  for (const FoToken *token = end_of_captures(lambda); token > first; token--)
    if (fo_token_is(token, name))
      return fo_token_is(token - 1, "&");
  return fo_token_is(first + 1, "&") && !first[2].is_word;
}

/* Whether the function declares the name or its qualifier again, other than in a lambda away from
 * the loop. */
static bool may_be_hidden(const FoCountedLoop *loop, FoNode *name) {
  FO_FOR_SUBTREE (node, name->tree->root)
    if (node->kind == FO_LAMBDA_EXPR && !fo_node_holds(node, loop->node) &&
        !fo_node_holds(loop->node, node))
      node = fo_node_skip(node);
    else if (fo_kind_is_declaration(node->kind) && node != name->target)
      FO_FOR_TOKENS (token, name->tree->source, fo_node_span(name))
        if (fo_token_is(token, fo_node_name(node)))
          return true;
  return false;
}

/* A copy is as good as its variable if that is a number or a pointer that never changes. */
static bool means_the_same(const FoCountedLoop *loop, FoNode *lambda, FoNode *name) {
  const FoNode *variable = name->target;
  if (may_be_hidden(loop, name) || fo_loop_count_writes(loop, variable) > 0)
    return false;
  if (!variable || fo_decl_is(variable->decl, FO_HAS_STATIC_STORAGE) ||
      is_captured_by_reference(lambda, fo_node_name(name)))
    return true;
  return fo_type_is_scalar(variable->type) && fo_variable_is_private(variable) &&
         !(fo_variable_uses(variable) & (FO_ASSIGNS | FO_UPDATES));
}

/* An outlined region has only the variables that its own text names. */
static bool is_near(const FoCountedLoop *loop, FoNode *lambda) {
  const FoFunction *function = loop->function;
  const FoRegion *region =
      lambda->tree == function->code->tree ? fo_regions_at(function, lambda) : NULL;
  return fo_node_function(lambda) == fo_node_function(loop->node) &&
         (function->is_strict || (region && region == fo_regions_at(function, loop->node)));
}

static bool can_follow(const FoCountedLoop *loop, FoNode *lambda) {
  FoSource *source = lambda->tree->source;
  if (loop->is_stretch || !fo_node_is_placed(lambda) || !is_near(loop, lambda) ||
      source->tokens[fo_node_first_token(lambda)].call || !end_of_captures(lambda))
    return false;
  FO_FOR_DIRECTIVES (directive, source,
                     ((FoSpan){fo_node_span(lambda).begin, fo_node_span(loop->node).end}))
    if (directive->kind != FO_PRAGMA)
      return false;
  FO_FOR_SUBTREE (node, fo_node_body(lambda)) {
    const FoNode *written = fo_loop_written_by(node);
    bool is_outer = (is_variable(node) || is_own_field(node)) &&
                    !(node->target && fo_node_holds(lambda, node->target));
    if ((written && !fo_node_holds(lambda, written)) ||
        (is_outer && !means_the_same(loop, lambda, node)))
      return false;
  }
  return true;
}

FoNode *fo_closure_lambda(FoReader *reader, FoNode *callable) {
  callable = fo_loop_strip_copies(callable);
  if (!fo_read_is_own(reader) && !(callable = fo_closure_captured(reader, callable)))
    return NULL;
  FoNode *variable = callable->kind == FO_NAME_EXPR ? callable->target : NULL;
  if (variable && variable->kind == FO_VAR_DECL && fo_node_initializer(variable) &&
      !fo_decl_is(variable->decl, FO_HAS_STATIC_STORAGE))
    callable = fo_loop_strip_copies(fo_node_initializer(variable));
  return callable->kind == FO_LAMBDA_EXPR && can_follow(reader->loop, callable) ? callable : NULL;
}

/* A variable or `this`, with any members that are selected from it. */
static bool is_path(const FoNode *node) {
  if (node->kind == FO_MEMBER_EXPR && fo_decl_kind(node->decl) == FO_FIELD_DECL)
    return node->size == 1 || is_path(fo_node_strip(node + 1));
  return node->kind == FO_THIS_EXPR || (is_variable(node) && !node->target);
}

FoNode *fo_closure_captured(const FoReader *reader, FoNode *node) {
  FoNode *lambda = reader->frame->lambda;
  if (!lambda || !is_path(node) || !fo_node_is_placed(node) || fo_node_obstacle(node))
    return NULL;
  FO_FOR_SUBTREE (own, fo_node_body(lambda))
    if (own->kind == node->kind && own->decl == node->decl && fo_node_is_placed(own) &&
        fo_span_compare(fo_node_span(own), fo_node_span(node)) == 0)
      return fo_type_is_dependent(own->type) ? NULL : own;
  return NULL;
}

FoFrame *fo_closure_leave(FoReader *reader) {
  FoFrame *frame = reader->frame;
  reader->frame = reader->own;
  return frame;
}

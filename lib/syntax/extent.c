/* Maps nodes to the text that they come from.
 *
 * libclang places a token from a macro's argument where it is written, and one from a macro's body
 * at the call. A node's extent is the hull of such places, widened until both ends lie in the same
 * argument or in none. The extent is the node's own text if no other node has a share in it. */
#include "syntax/libclang.h"

/* An argument of a macro call; or, with no call, the file itself. */
typedef struct {
  FoMacroCall *call;
  int argument;
} Context;

static Context context_of(const FoToken *token) {
  if (!token->call)
    return (Context){NULL, 0};
  if (token->argument >= 0)
    return (Context){token->call, token->argument};
  return (Context){token->call->parent, token->call->parent ? token->call->parent_argument : 0};
}

/* The call that the token delimits, if it is a call's name, parenthesis or comma. */
static FoMacroCall *delimited_call(const FoToken *token) {
  return token->call && token->argument < 0 ? token->call : NULL;
}

static void include_tokens(FoNode *node, unsigned first, unsigned last) {
  const FoToken *tokens = node->tree->source->tokens;
  node->first = MIN(node->first, first);
  node->last = MAX(node->last, last);
  for (;;) {
    if (delimited_call(&tokens[node->first]))
      node->first = tokens[node->first].call->first;
    if (delimited_call(&tokens[node->last]))
      node->last = tokens[node->last].call->last;
    Context start = context_of(&tokens[node->first]);
    Context end = context_of(&tokens[node->last]);
    if (start.call == end.call && start.argument == end.argument)
      return;
    if (start.call && (!end.call || start.call->depth >= end.call->depth))
      node->first = start.call->first;
    else
      node->last = end.call->last;
  }
}

/* The end of an extent lies after its last token or call, except that it lies at the start of a
 * call whose body passed the token on as an argument. */
static unsigned last_token(FoSource *source, CXSourceLocation end, unsigned offset) {
  unsigned next = fo_source_token_at(source, offset);
  const FoToken *token = &source->tokens[next];
  if (token->span.begin == offset && token->call && token->call->first == next) {
    CXFile file = NULL;
    unsigned spelled;
    clang_getSpellingLocation(end, &file, NULL, NULL, &spelled);
    if (fo_source_shift(source, spelled) != offset || !clang_File_isEqual(file, source->file))
      return next;
  }
  return MAX(next, 1U) - 1;
}

static void find_extent(FoNode *node);

/* In `#define SQUARE(x) x * x`, the product starts and ends in the argument but is not in it. */
static void include_children(FoNode *node) {
  const FoToken *tokens = node->tree->source->tokens;
  const FoNode *previous = NULL;
  FO_FOR_CHILDREN (child, node) {
    find_extent(child);
    if (!child->is_placed || fo_kind_is_attribute(child->kind))
      continue;
    include_tokens(node, child->first, child->last);
    FoMacroCall *around = context_of(&tokens[node->first]).call;
    if (around && previous && previous->first == child->first &&
        !delimited_call(&tokens[child->first]) && context_of(&tokens[child->first]).call == around)
      include_tokens(node, around->first, around->last);
    previous = child;
  }
}

static void find_extent(FoNode *node) {
  if (node->has_extent)
    return;
  node->has_extent = true;
  if (fo_node_is_implicit(node)) {
    FoNode *child = node + 1;
    find_extent(child);
    node->first = child->first;
    node->last = child->last;
    node->is_placed = child->is_placed;
    return;
  }
  FoSource *source = node->tree->source;
  CXSourceRange range = clang_getCursorExtent(fo_node_cursor(node));
  FoSpan span;
  node->is_placed =
      fo_unit_locate(source->unit, clang_getRangeStart(range), &span.begin) == source &&
      fo_unit_locate(source->unit, clang_getRangeEnd(range), &span.end) == source;
  node->first = node->last = 0;
  if (!node->is_placed)
    return;
  node->first = node->last = fo_source_token_at(source, span.begin);
  unsigned last = last_token(source, clang_getRangeEnd(range), span.end);
  include_tokens(node, last, last);
  if (source->tokens[node->first].call || source->tokens[node->last].call)
    include_children(node);
}

bool fo_node_is_placed(FoNode *node) {
  find_extent(node);
  return node->is_placed;
}

unsigned fo_node_first_token(FoNode *node) {
  find_extent(node);
  return node->first;
}

unsigned fo_node_last_token(FoNode *node) {
  find_extent(node);
  return node->last;
}

FoSpan fo_node_span(FoNode *node) {
  find_extent(node);
  return fo_source_span(node->tree->source, node->first, node->last);
}

FoSource *fo_node_locate(const FoNode *node, FoSpan *span) {
  CXSourceRange range = clang_getCursorExtent(fo_node_cursor(node));
  fo_unit_locate(node->tree->unit, clang_getRangeEnd(range), &span->end);
  return fo_unit_locate(node->tree->unit, clang_getRangeStart(range), &span->begin);
}

unsigned fo_node_name_token(const FoNode *node) {
  FoSource *source = node->tree->source;
  unsigned offset;
  if (fo_unit_locate(source->unit, clang_getCursorLocation(fo_node_cursor(node)), &offset) !=
      source)
    return source->token_count;
  return fo_source_token_at(source, offset);
}

static FoMacroCall *quoting_call(FoSource *source, Context context) {
  for (; context.call; context = (Context){context.call->parent, context.call->parent_argument})
    if (!fo_macro_argument_is_plain(source, context.call, context.argument))
      return context.call;
  return NULL;
}

FoMacroCall *fo_token_obstacle(FoSource *source, unsigned token) {
  FoMacroCall *call = delimited_call(&source->tokens[token]);
  return call ? call : quoting_call(source, context_of(&source->tokens[token]));
}

static bool starts_together(const FoNode *a, const FoNode *b) {
  return clang_equalLocations(clang_getRangeStart(clang_getCursorExtent(fo_node_cursor(a))),
                              clang_getRangeStart(clang_getCursorExtent(fo_node_cursor(b))));
}

/* Whether the last token of a node of this kind is that of its last child. */
static bool ends_with_child(const FoNode *node) {
  switch (node->kind) {
  case FO_UNARY_OPERATOR:
    return !(node->op & FO_OP_POST_STEP);
  case FO_BINARY_OPERATOR:
  case FO_COMPOUND_ASSIGNMENT:
  case FO_CONDITIONAL_OPERATOR:
  case FO_C_CAST_EXPR:
  case FO_IMPLICIT_EXPR:
  case FO_AWAIT_EXPR:
  case FO_UNEXPOSED_EXPR:
  case FO_VAR_DECL:
  case FO_RETURN_STMT:
  case FO_IF_STMT:
  case FO_FOR_STMT:
  case FO_WHILE_STMT:
  case FO_CASE_STMT:
  case FO_DEFAULT_STMT:
  case FO_LABEL_STMT:
    return true;
  default:
    return false;
  }
}

/* As in `isinf(M_PI * x)`: what the outer macro's body gives has no share in a number, or in
 * a macro of the system, which is a whole operand. */
static bool is_operand_in_argument(FoSource *source, const FoMacroCall *call,
                                   const FoNode *beside) {
  const FoMacro *macro = fo_macro_called(source->unit, call);
  if (!macro || !call->parent || macro->body->len == 0 || beside->first > call->parent->first ||
      beside->last < call->parent->last)
    return false;
  const char *first = macro->body->pdata[0];
  return (macro->is_system && !fo_macro_is_own(macro->name) &&
          fo_kind_is_expression(beside->parent->kind)) ||
         (macro->body->len == 1 && (g_ascii_isdigit(*first) || *first == '.'));
}

/* Whether something beside `node` has a share in the call that it starts or ends with. Between
 * operands there must be a token that is written in the file: their operator. */
static bool shares_call(FoNode *node, bool at_start) {
  FoSource *source = node->tree->source;
  unsigned edge = at_start ? node->first : node->last;
  for (; node->parent; node = node->parent) {
    FoNode *parent = node->parent;
    /* An overloaded operator is a child of its call. */
    unsigned gap =
        fo_kind_is_expression(parent->kind) &&
        !(parent->kind == FO_CALL_EXPR && g_str_has_prefix(fo_node_name(parent), "operator"));
    FoNode *beside = fo_node_next(node);
    if (at_start) {
      beside = node == parent + 1 ? NULL : node - 1;
      while (beside && beside->parent != parent)
        beside = beside->parent;
    }
    if (beside && fo_node_is_placed(beside) && !fo_kind_is_attribute(beside->kind))
      return (at_start ? beside->last + gap >= edge && beside->first <= node->last
                       : edge + gap >= beside->first && beside->last >= node->first) &&
             !is_operand_in_argument(source, source->tokens[edge].call, beside);
    find_extent(parent);
    if ((at_start ? parent->first : parent->last) != edge)
      return false;
    if (at_start ? !starts_together(parent, node) : !ends_with_child(parent))
      return true;
  }
  return false;
}

/* No node owns the semicolon of an expression statement. */
static bool may_hold_semicolon(FoSource *source, const FoMacroCall *call) {
  const FoMacro *macro = fo_macro_called(source->unit, call);
  const FoToken *next = &source->tokens[fo_source_live_token(source, call->last + 1, 1)];
  return next->is_word || (macro && macro->body->len > 0 &&
                           g_str_equal(macro->body->pdata[macro->body->len - 1], ";"));
}

FoMacroCall *fo_node_obstacle(FoNode *node) {
  FoSource *source = node->tree->source;
  find_extent(node);
  const FoToken *first = &source->tokens[node->first];
  const FoToken *last = &source->tokens[node->last];
  if (!first->call && !last->call)
    return NULL;
  /* Parentheses that a macro puts around the node do no harm. */
  while (node->parent &&
         (fo_node_is_implicit(node->parent) || node->parent->kind == FO_PAREN_EXPR) &&
         fo_node_first_token(node->parent) == node->first && node->parent->last == node->last)
    node = node->parent;
  if (delimited_call(first) && shares_call(node, true))
    return first->call;
  if (delimited_call(last) && (shares_call(node, false) || may_hold_semicolon(source, last->call)))
    return last->call;
  return quoting_call(source, context_of(first));
}

static bool is_anchor(const FoNode *node) {
  return node->size == 1 || node->kind == FO_MEMBER_EXPR || node->kind == FO_LABEL_STMT ||
         fo_kind_is_declaration(node->kind);
}

unsigned fo_token_copies(FoTree *tree, unsigned token) {
  if (!context_of(&tree->source->tokens[token]).call)
    return 1;
  if (!tree->anchors) {
    tree->anchors = fo_arena_table(tree->arena, NULL, NULL);
    FO_FOR_SUBTREE (node, tree->root)
      if (is_anchor(node)) {
        void *key = GUINT_TO_POINTER(fo_node_name_token(node));
        unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(tree->anchors, key));
        g_hash_table_insert(tree->anchors, key, GUINT_TO_POINTER(count + 1));
      }
  }
  return MAX(1U, GPOINTER_TO_UINT(g_hash_table_lookup(tree->anchors, GUINT_TO_POINTER(token))));
}

unsigned fo_node_copies(FoNode *node) {
  if (!context_of(&node->tree->source->tokens[fo_node_first_token(node)]).call)
    return 1;
  unsigned token = fo_node_name_token(fo_node_skip(node));
  unsigned own = 0;
  FO_FOR_SUBTREE (part, node)
    own += is_anchor(part) && fo_node_name_token(part) == token;
  return MAX(1U, fo_token_copies(node->tree, token) / MAX(own, 1U));
}

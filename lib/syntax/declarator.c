/* Reads a declaration's type from its tokens, and judges what in it may change. */
#include "syntax/declarator.h"
#include "syntax/macro.h"

#define STORAGE                                                                                    \
  "static extern register typedef inline __inline __inline__ __forceinline _Thread_local "         \
  "thread_local __thread constexpr consteval virtual explicit friend _Noreturn __extension__"
#define ATTRIBUTES "__attribute__ __attribute __declspec _Alignas alignas"
#define TYPE_ATTRIBUTES "vector_size __vector_size__ ext_vector_type mode __mode__"
#define TYPE_WORDS "void char short int long float double signed unsigned const volatile struct"
#define TYPEOF "typeof __typeof __typeof__ typeof_unqual __typeof_unqual__ decltype"
#define DEDUCED "auto __auto_type"

typedef struct {
  FoSource *source;
  FoNode *declaration;
  const FoToken *tokens;
  bool is_function; /* The type is that of its result. */
  FoDeclarator *text;
} Reader;

/* The parameters in `NAME(f)(REAL x)` count as part of the call, since it may paste the name of
 * another macro. In a heading they are not. */
static unsigned last_of(const Reader *reader, const FoMacroCall *call) {
  unsigned close =
      call->takes_more ? fo_source_closing(reader->source, call->first + 1) : call->last;
  return MIN(close, call->last);
}

/* The outermost macro call that holds the token, or NULL. */
static const FoMacroCall *call_of(const Reader *reader, const FoToken *token) {
  const FoMacroCall *found = NULL;
  for (const FoMacroCall *call = token->call; call; call = call->parent)
    found = token <= reader->tokens + last_of(reader, call) ? call : found;
  return found;
}

static bool is_among(const Reader *reader, const FoToken *token, const char *words) {
  return !call_of(reader, token) && fo_token_is_one_of(token, words);
}

/* The token after the bracket, or the macro call, or the word with operands, at `at`. */
static unsigned skip(const Reader *reader, unsigned at) {
  const FoToken *tokens = reader->tokens;
  if (call_of(reader, &tokens[at]))
    return last_of(reader, call_of(reader, &tokens[at])) + 1;
  at += is_among(reader, &tokens[at], ATTRIBUTES " " TYPEOF " _Atomic _BitInt") &&
        is_among(reader, &tokens[at + 1], "(");
  int depth = 0;
  do
    depth += is_among(reader, &tokens[at], "( [ {") - is_among(reader, &tokens[at], ") ] }");
  while (tokens[at++].length > 0 && depth > 0);
  return MIN(at, reader->source->token_count);
}

/* Whether the tokens may hold one of the words, in some configuration. */
static bool may_hold(const Reader *reader, unsigned first, unsigned end, const char *words) {
  for (const FoToken *token = reader->tokens + first; token < reader->tokens + end; token++)
    if (call_of(reader, token) && token->is_word
            ? fo_expansions_hold(fo_macro_expansions(reader->source->unit, token), words)
            : fo_token_is_one_of(token, words))
      return true;
  return false;
}

static bool is_empty_macro(const Reader *reader, const FoToken *token) {
  const FoMacro *macro =
      call_of(reader, token) ? fo_macro_called(reader->source->unit, token->call) : NULL;
  return macro && !macro->is_function_like && macro->body->len == 0;
}

/* Whether the tokens say how the entity is stored or compiled, and nothing of its type. */
static bool is_no_type(Reader *reader, unsigned first, unsigned end) {
  const FoToken *token = &reader->tokens[first];
  bool is_storage = may_hold(reader, first, end, STORAGE);
  bool is_attribute = may_hold(reader, first, end, ATTRIBUTES " _Pragma") ||
                      (fo_token_is(token, "[") && fo_token_is(token + 1, "["));
  if (may_hold(reader, first, end, TYPE_ATTRIBUTES) && is_attribute)
    return reader->text->is_literal = false;
  if (call_of(reader, token) && (is_storage || is_attribute) &&
      ((is_storage && !reader->is_function) ||
       (!is_attribute && may_hold(reader, first, end, TYPE_WORDS))))
    reader->text->is_literal = reader->text->is_faithful = false;
  return is_storage || is_attribute ||
         (reader->is_function && is_empty_macro(reader, token) &&
          !may_hold(reader, first, end, TYPE_WORDS));
}

static void take(Reader *reader, GArray *part, unsigned first, unsigned end) {
  for (unsigned i = first; i < end; i++) {
    const FoToken *token = &reader->tokens[i];
    const FoMacro *macro =
        call_of(reader, token) ? fo_macro_called(reader->source->unit, token->call) : NULL;
    reader->text->is_literal &= !(call_of(reader, token) && !(macro && macro->is_system)) &&
                                !token->in_directive &&
                                !is_among(reader, token, TYPEOF " " DEDUCED);
    reader->text->is_faithful &= !token->in_directive && !fo_token_is(token, "{");
    g_array_append_val(part, i);
  }
  /* A result is not written with its qualifiers, but one that a macro hides cannot be dropped. */
  reader->text->is_faithful &= !may_hold(reader, first, end, DEDUCED) &&
                               !(first < end && is_empty_macro(reader, &reader->tokens[first]) &&
                                 may_hold(reader, first, end, "volatile"));
}

/* Reads from `at` up to the first declarator, which has its name at `name`; returns its start. */
static unsigned read_specifiers(Reader *reader, unsigned at, unsigned name) {
  while (at > 0 && is_empty_macro(reader, &reader->tokens[at - 1]))
    at--;
  while (at < name &&
         (reader->source->unit->is_cxx || !is_among(reader, &reader->tokens[at], "* ( ,"))) {
    unsigned end = skip(reader, at);
    /* The definition of a tag moves with its text. */
    if (is_among(reader, &reader->tokens[at], "{"))
      reader->text->is_faithful = false;
    else if (!is_no_type(reader, at, end))
      take(reader, reader->text->specifiers, at, end);
    at = end;
  }
  if (reader->text->specifiers->len == 0 || at > name)
    reader->text->is_faithful = false;
  reader->text->is_literal &= at <= name;
  reader->text->is_faithful &= !is_among(reader, &reader->tokens[at], ",");
  return at;
}

static void read_declarator(Reader *reader, unsigned least, unsigned name) {
  const FoToken *tokens = reader->tokens;
  FoDeclarator *text = reader->text;
  unsigned first = name;
  unsigned qualifiers = 0;
  int depth = 0;
  for (; first > least && !is_among(reader, &tokens[first - 1], ","); first--) {
    depth += is_among(reader, &tokens[first - 1], "(");
    if (!qualifiers && is_among(reader, &tokens[first - 1], "* ("))
      qualifiers = first;
  }
  qualifiers = MAX(qualifiers, first);
  take(reader, text->left, first, qualifiers);
  take(reader, text->qualifiers, qualifiers, name);
  unsigned at = skip(reader, name);
  if (is_among(reader, &tokens[at], "[ (")) {
    unsigned end = skip(reader, at);
    if (!reader->is_function)
      take(reader, text->suffix, at, end);
    at = end;
  } else if (reader->is_function) {
    reader->text->is_literal = reader->text->is_faithful = false;
  }
  while (is_among(reader, &tokens[at], "[ (") ||
         (depth > 0 && is_among(reader, &tokens[at], ")"))) {
    depth -= is_among(reader, &tokens[at], ")");
    unsigned end = skip(reader, at);
    take(reader, text->right, at, end);
    at = end;
  }
  bool has_more = call_of(reader, &tokens[at]) || is_among(reader, &tokens[at], ATTRIBUTES);
  if (has_more && !reader->is_function && !is_no_type(reader, at, skip(reader, at)) &&
      !is_empty_macro(reader, &tokens[at]))
    reader->text->is_literal = reader->text->is_faithful = false;
}

static void read_c(Reader *reader) {
  FoNode *declaration = reader->declaration;
  FoNode *eldest = declaration;
  if (declaration->parent && declaration->parent->kind == FO_DECL_STMT)
    for (eldest = declaration->parent + 1; fo_kind_is_tag(eldest->kind);)
      eldest = fo_node_end(eldest);
  unsigned name = fo_node_name_token(declaration);
  unsigned eldest_name = fo_node_name_token(eldest);
  const FoMacroCall *call = call_of(reader, &reader->tokens[name]);
  if (call && reader->is_function)
    name = eldest_name = call->first;
  if (call_of(reader, &reader->tokens[eldest_name]) && !reader->is_function)
    reader->text->is_literal = reader->text->is_faithful = false;
  else
    read_declarator(reader, read_specifiers(reader, fo_node_first_token(eldest), eldest_name),
                    name);
}

/* The token after the template arguments or parameters that open at `at`, or before those that
 * close there. */
static unsigned skip_angles(const Reader *reader, unsigned at, int step) {
  int depth = 0;
  do {
    const FoToken *token = &reader->tokens[at];
    depth += fo_token_is(token, "<") - fo_token_is(token, ">") - (2 * fo_token_is(token, ">>"));
    at += step;
  } while (depth * step > 0 && at > 0 && at < reader->source->token_count);
  return at;
}

/* The result's type stands after `->`, or else between `template <...>` and `Class<T>::name`. */
static void read_cxx_result(Reader *reader) {
  const FoToken *tokens = reader->tokens;
  unsigned first = fo_node_first_token(reader->declaration);
  unsigned name = fo_node_name_token(reader->declaration);
  unsigned body = fo_node_first_token(fo_node_body(reader->declaration));
  for (unsigned at = name; at < body; at = skip(reader, at))
    if (is_among(reader, &tokens[at], "->") && !is_among(reader, &tokens[at - 1], "operator")) {
      unsigned end = at;
      while (end < body && !is_among(reader, &tokens[end], "requires override final"))
        end++;
      read_specifiers(reader, at + 1, end);
      return;
    }
  while (is_among(reader, &tokens[first], "template"))
    first = skip_angles(reader, first + 1, 1);
  while (name > first + 1 && is_among(reader, &tokens[name - 1], "::"))
    name =
        is_among(reader, &tokens[name - 2], "> >>") ? skip_angles(reader, name - 2, -1) : name - 2;
  read_specifiers(reader, first, MAX(first, name));
}

static bool is_in_suffix(const FoDeclarator *text, const FoNode *node) {
  const GArray *suffix = text->suffix;
  unsigned token = fo_node_name_token(node);
  return suffix->len > 0 && g_array_index(suffix, unsigned, 0) <= token &&
         token <= g_array_index(suffix, unsigned, suffix->len - 1);
}

static void read_name(Reader *reader, FoNode *name) {
  FoNode *local = name->target;
  bool is_variable = local && (local->kind == FO_VAR_DECL || local->kind == FO_PARAM_DECL ||
                               fo_type_is_variable(local->type));
  if (name->kind == FO_SIZEOF_EXPR || fo_decl_kind(name->decl) == FO_ENUM_CONSTANT_DECL ||
      (name->is_constant && name->decl) ||
      (is_variable && local->kind == FO_TYPEDEF_DECL &&
       !fo_declarator_read(local, false)->is_literal))
    reader->text->is_literal = false;
  if (is_variable)
    reader->text->is_faithful = false;
  else if (name->decl && !(local && fo_node_holds(reader->declaration, local)))
    g_ptr_array_add(reader->text->names, name);
}

/* An array's length may come from its initializer, whose text cannot be repeated. */
static void read_initializer(Reader *reader, FoNode *initializer) {
  if (reader->text->suffix->len == 2)
    FO_FOR_TOKENS (token, reader->source, fo_node_span(initializer))
      if (token->in_directive || fo_token_is(token, "[") || is_empty_macro(reader, token) ||
          (token->call && token->is_word &&
           fo_expansions_hold(fo_macro_expansions(reader->source->unit, token), ", [")) ||
          (token->call && fo_type_inner(reader->declaration->type)->kind == FO_TYPE_CHAR))
        reader->text->is_literal = false;
  reader->text->is_faithful &= reader->text->suffix->len != 2;
}

FoDeclarator *fo_declarator_read(FoNode *declaration, bool drops_bound) {
  FoTree *tree = declaration->tree;
  FoDeclarator *text = FO_NEW(tree->arena, FoDeclarator);
  *text =
      (FoDeclarator){.names = fo_arena_list(tree->arena), .is_literal = true, .is_faithful = true};
  GArray **parts[] = {&text->specifiers, &text->left, &text->qualifiers, &text->suffix,
                      &text->right};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
    *parts[i] = fo_arena_array(tree->arena, sizeof(unsigned));
  Reader reader = {tree->source, declaration, tree->source->tokens,
                   fo_kind_is_function(declaration->kind) && fo_node_body(declaration), text};
  if (tree->unit->is_cxx) {
    read_cxx_result(&reader);
    return text;
  }
  read_c(&reader);
  FoNode *initializer = fo_node_initializer(declaration);
  FO_FOR_CHILDREN (child, declaration)
    if (child != initializer && child->kind != FO_PARAM_DECL && !fo_kind_is_statement(child->kind))
      FO_FOR_SUBTREE (node, child)
        if (!drops_bound || !is_in_suffix(text, node))
          read_name(&reader, node);
  if (initializer && !drops_bound)
    read_initializer(&reader, initializer);
  return text;
}

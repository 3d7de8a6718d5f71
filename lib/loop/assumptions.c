/* A vector loop is written from one parse, but the source may be built again with other macros and
 * typedefs: always if it is rewritten in place, and else if they differ between compilers. Whatever
 * the vector loop takes from this parse becomes a test at compile time, so that in another build
 * the scalar loop does all the work. A loop with a macro that no such test can cover is declined.
 */
#include "loop/loop.h"
#include "syntax/macro.h"

/* Every definition that the token's macro may expand to. Empty if it names none. */
static GHashTable *reached_by(FoUnit *unit, const FoToken *token) {
  GHashTable *reached = g_hash_table_new(NULL, NULL);
  g_autofree char *name = g_strndup(token->text, token->length);
  if (token->call && token->is_word)
    fo_macro_reach(unit, name, reached);
  return reached;
}

static gboolean may_differ(void *macro, G_GNUC_UNUSED void *same, void *data) {
  FoUnit *unit = data;
  if (((FoMacro *)macro)->is_system)
    return unit->config->in_place && g_str_equal(((FoMacro *)macro)->name, "assert");
  return unit->config->in_place || fo_macro_may_differ(unit, macro);
}

static bool may_change(FoUnit *unit, const FoToken *token) {
  g_autoptr(GHashTable) reached = reached_by(unit, token);
  return g_hash_table_find(reached, may_differ, unit) != NULL;
}

bool fo_loop_may_change(FoNode *node) {
  FO_FOR_TOKENS (token, node->tree->source, fo_node_span(node))
    if (may_change(node->tree->unit, token))
      return true;
  return false;
}

bool fo_loop_is_in_system_macro(FoNode *node) {
  const FoMacroCall *call = fo_node_obstacle(node);
  const FoMacro *macro = call ? fo_macro_called(node->tree->unit, call) : NULL;
  return macro && macro->is_system;
}

static gboolean names_place(void *macro, G_GNUC_UNUSED void *same, void *names) {
  FO_FOR_EACH (const char, word, ((FoMacro *)macro)->body)
    if (fo_is_one_of(word, names))
      return true;
  return false;
}

/* A second copy of it would have another value. GCC defines FLT_ROUNDS as 1, and only the scalar
 * loop gets the true mode in its place. */
static bool depends_on_place(FoUnit *unit, const FoToken *token) {
  static const char NAMES[] = "__LINE__ __COUNTER__ FLT_ROUNDS FENV_FLT_ROUNDS";
  g_autoptr(GHashTable) reached = reached_by(unit, token);
  return fo_token_is_one_of(token, NAMES) || g_hash_table_find(reached, names_place, (char *)NAMES);
}

bool fo_loop_literal(const FoNode *node, double *value) {
  const FoNode *literal = fo_node_is_unary(node, FO_OP_MINUS) ? node + 1 : node;
  return (literal->kind == FO_INTEGER_LITERAL || literal->kind == FO_FLOATING_LITERAL) &&
         !may_change(node->tree->unit, &node->tree->source->tokens[fo_node_name_token(literal)]) &&
         fo_operation_literal(node, value);
}

bool fo_loop_has_directives(FoNode *first, FoNode *last) {
  FoSource *source = first->tree->source;
  FoSpan span = fo_source_span(source, fo_node_first_token(first), fo_statement_last_token(last));
  FO_FOR_DIRECTIVES (directive, source, span) {
    bool is_empty_arm = fo_directive_opens_arm(directive) &&
                        directive->closer->span.end < span.end &&
                        (directive + 1)->first == directive->last + 1;
    bool ends_arm = directive->kind == FO_ENDIF && directive->opener->span.begin > span.begin &&
                    (directive - 1)->last + 1 == directive->first;
    FoState state =
        fo_pragma_is_floating(directive) ? fo_pragma_apply(directive, (FoState){0}) : (FoState){0};
    bool is_guarded = !directive->arm || directive->arm->span.begin < span.begin ||
                      (directive + 1)->first == directive->last + 1;
    if (!is_empty_arm && !ends_arm && directive->kind != FO_LINE &&
        ((!fo_state_is_strict(state) && !state.forbids_fusing) || state.round || !is_guarded))
      return true;
  }
  return false;
}

const char *fo_loop_doubt_helper(FoNode *code) {
  FoSource *source = code->tree->source;
  FoSpan span = fo_node_span(code);
  FO_FOR_SUBTREE (node, code)
    if (fo_node_fence(node))
      return "already has fences";
  FO_FOR_TOKENS (token, source, span)
    if (token->call && (may_change(source->unit, token) || depends_on_place(source->unit, token)))
      return "uses a macro that may change";
  for (const FoDirective *arm = fo_source_arm_at(source, span.begin); arm; arm = arm->arm)
    if (!source->config->is_for_one_build && fo_directive_depends_on_compiler(source, arm))
      return "differs between compilers";
  return fo_kind_is_statement(code->kind) && fo_loop_has_directives(code, code)
             ? "holds a preprocessor directive"
             : NULL;
}

static void add_assumption(FoCountedLoop *loop, FoAssumption assumption) {
  FoSpan span = assumption.span;
  const char *text = loop->node->tree->source->text;
  for (unsigned i = 0; i < loop->assumptions->len; i++) {
    FoAssumption known = g_array_index(loop->assumptions, FoAssumption, i);
    if (known.type == assumption.type &&
        known.span.end - known.span.begin == span.end - span.begin &&
        memcmp(text + known.span.begin, text + span.begin, span.end - span.begin) == 0)
      return;
  }
  g_array_append_val(loop->assumptions, assumption);
}

static void assume(FoCountedLoop *loop, FoSpan span, FoTypeKind type) {
  add_assumption(loop, (FoAssumption){span, type, false});
}

/* The outermost node that the call is all of, or NULL. */
static FoNode *node_of_call(const FoCountedLoop *loop, const FoMacroCall *call) {
  FO_FOR_LOOP_NODES (node, loop)
    if (!fo_node_is_implicit(node) && fo_node_first_token(node) == call->first &&
        fo_node_last_token(node) == call->last)
      return fo_node_obstacle(node) ? NULL : node;
  return NULL;
}

static bool is_testable(FoTypeKind type) {
  return fo_number_type(type).size > 0;
}

/* A constant stays in the vector loop under its name, so it need only remain a constant. */
static void assume_of_macro(FoCountedLoop *loop, const FoToken *token) {
  const FoMacro *macro = fo_macro_called(loop->facts->unit, token->call);
  const char *word = macro && macro->body->len == 1 ? macro->body->pdata[0] : "";
  FoNode *node = token->call->first == token->call->last ? node_of_call(loop, token->call) : NULL;
  if (node && node->kind == FO_TYPE_REF && is_testable(node->type->kind))
    assume(loop, token->span, node->type->kind);
  else if (token->call->first == token->call->last && fo_is_one_of(word, "float double"))
    assume(loop, token->span, *word == 'f' ? FO_TYPE_FLOAT : FO_TYPE_DOUBLE);
  else if (node && node->kind != FO_BINARY_OPERATOR && node->kind != FO_CONDITIONAL_OPERATOR &&
           fo_node_fold(node).kind &&
           !(fo_type_is_floating(node->type) && fo_loop_uses_environment(loop)))
    assume(loop, token->span, FO_TYPE_NONE);
  else
    fo_loop_decline(loop, loop->node,
                    fo_arena_printf(loop->arena,
                                    "the macro '%.*s' may be something else in another build",
                                    (int)token->length, token->text));
}

static bool is_users_typedef(const FoType *type) {
  return type->sugar == FO_BY_TYPEDEF && !fo_decl_is(fo_type_declaration(type), FO_IS_SYSTEM);
}

/* A cast or a declaration in the body is tested by the name of its type, if it has one. */
static void assume_of_written_type(FoCountedLoop *loop, FoNode *node) {
  const FoToken *tokens = node->tree->source->tokens;
  FoNode *name = node + 1;
  const FoType *type = fo_type_referent(node->type);
  if (type->sugar == FO_BY_OTHER_SUGAR ||
      (is_users_typedef(type) &&
       (name->kind != FO_TYPE_REF || fo_token_is(&tokens[fo_node_last_token(name) + 1], "::"))))
    fo_loop_decline(loop, node, "this type may be another in another build");
  else if (is_users_typedef(type) && is_testable(type->kind))
    assume(loop, fo_node_span(name), type->kind);
}

static bool names_own_variable(FoNode *node) {
  return node->tree->unit->is_cxx && node->kind == FO_NAME_EXPR && fo_loop_private_variable(node) &&
         !fo_type_is_reference(fo_decl_type(node->decl));
}

static void assume_of_type(FoCountedLoop *loop, FoNode *node) {
  bool in_place = loop->facts->config->in_place;
  double value;
  while (fo_node_is_implicit(node))
    node++;
  const FoType *type = node->decl && node->kind != FO_CALL_EXPR
                           ? fo_type_referent(fo_decl_type(node->decl))
                           : node->type;
  if ((!in_place && !(loop->facts->config->gcc && is_users_typedef(type))) ||
      fo_loop_literal(node, &value))
    return;
  if (in_place && fo_node_obstacle(node))
    fo_loop_decline(loop, node, "a macro that may change in another build holds a part of it");
  else if (fo_kind_is_declaration(node->kind) || fo_node_is_cast(node))
    assume_of_written_type(loop, node);
  else if (is_testable(node->type->kind))
    add_assumption(loop, (FoAssumption){fo_loop_span(node), node->type->kind,
                                        in_place && names_own_variable(node)});
  else if (in_place && node->tree->unit->is_cxx &&
           (is_users_typedef(type) || type->kind == FO_TYPE_RECORD))
    fo_loop_decline(loop, node, "this may be another kind of container in another build");
}

/* The FoToken of each name whose address another build of the function may take. */
static const GPtrArray *unseen_addresses(FoFunction *function) {
  if (function->unseen_addresses)
    return function->unseen_addresses;
  FoSource *source = function->code->tree->source;
  FoSpan body = fo_node_span(function->body);
  function->unseen_addresses = fo_arena_list(function->code->tree->arena);
  FO_FOR_TOKENS (token, source, body) {
    bool may_be_unseen = token->dead || (token->call && token->argument >= 0);
    if (token->is_word && may_be_unseen && !fo_token_is_one_of(token + 1, "[ ->") &&
        (fo_token_is(token - 1, "&") || fo_macro_varies(source, token, "&")))
      g_ptr_array_add(function->unseen_addresses, token);
  }
  return function->unseen_addresses;
}

/* A variable that only its name reaches in this parse may have its address taken in another. */
static void check_addresses(FoCountedLoop *loop) {
  FO_FOR_EACH (FoToken, token, unseen_addresses((FoFunction *)loop->function))
    FO_FOR_LOOP_NODES (node, loop)
      if (fo_loop_private_variable(node) && fo_token_is(token, fo_node_name(node)))
        fo_loop_decline(loop, node, "another build may take the address of this");
}

void fo_loop_find_assumptions(FoCountedLoop *loop) {
  FoSource *source = loop->node->tree->source;
  FoUnit *unit = source->unit;
  FoSpan span = {fo_statement_span(loop->node).begin, fo_statement_span(loop->last).end};
  FoSpan start = loop->count.parts.init ? fo_node_span(loop->count.parts.init) : (FoSpan){0};
  FO_FOR_LOOP_NODES (node, loop)
    if (fo_node_fence(node))
      fo_loop_decline(loop, loop->node, "it already has fences");
  FO_FOR_TOKENS (token, source, span) {
    if (unit->config->in_place && token->stands_for_call)
      fo_loop_decline(loop, loop->node, "it uses a macro that may change in another build");
    bool is_moved = token->span.begin != span.begin && fo_span_holds(start, token->span.begin);
    if (!token->call || source->tokens + token->call->first != token || is_moved)
      continue;
    if (depends_on_place(unit, token))
      fo_loop_decline(loop, loop->node, "it uses __LINE__, __COUNTER__ or FLT_ROUNDS");
    else if (may_change(unit, token))
      assume_of_macro(loop, token);
  }
  FO_FOR_EACH (FoNode, node, loop->relied_on)
    assume_of_type(loop, node);
  if (!unit->config->is_for_one_build)
    check_addresses(loop);
}

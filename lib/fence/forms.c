/* Spells each form of fence. */
#include "facts/conversions.h"
#include "facts/variables.h"
#include "fence/write.h"

/* Only parentheses hide a comma from the preprocessor. */
static bool has_open_comma(FoNode *node) {
  int depth = 0;
  FO_FOR_TOKENS (token, node->tree->source, fo_node_span(node)) {
    if (token->length != 1 || token->in_directive)
      continue;
    depth += (token->text[0] == '(') - (token->text[0] == ')');
    if (depth == 0 && token->text[0] == ',')
      return true;
  }
  return false;
}

/* Whether a cast or a unary operator before the node applies to all of it. */
static bool binds_tightly(const FoNode *node) {
  while (fo_node_is_implicit(node))
    node++;
  return node->kind != FO_BINARY_OPERATOR && node->kind != FO_COMPOUND_ASSIGNMENT &&
         node->kind != FO_CONDITIONAL_OPERATOR && node->kind != FO_UNEXPOSED_EXPR &&
         node->kind != FO_AWAIT_EXPR && !fo_dependent_operator(node).right;
}

const char *fo_forms_gap_before(FoNode *node) {
  unsigned begin = fo_node_span(node).begin;
  return begin > 0 && fo_is_word_byte(node->tree->source->text[begin - 1]) ? " " : "";
}

/* The block of a statement expression would end the life of a compound literal (C17 6.5.2.5). */
static bool lends_literal(FoNode *node) {
  if (!node->tree->unit->is_cxx && node->has_side_effects)
    FO_FOR_SUBTREE (part, node)
      if (part->kind == FO_COMPOUND_LITERAL && (fo_use_of(part) & FO_ESCAPES))
        return true;
  return false;
}

/* GCC keeps the `const` of a complex value in `__auto_type`, and an asm cannot set that. */
static bool may_stay_const(FoNode *node) {
  if (!node->tree->unit->is_cxx && node->type->kind == FO_TYPE_COMPLEX &&
      !fo_node_is_binary(fo_node_strip(node), FO_OPS_ARITHMETIC))
    FO_FOR_SUBTREE (part, node)
      if (part->type->kind == FO_TYPE_COMPLEX && fo_type_is_const(part->type))
        return true;
  return false;
}

/* A fence on its value would put that in a register, only to test it again. */
static bool decides_branch(FoNode *node) {
  const FoNode *user = fo_node_user(fo_fence_condition(node));
  const char *sign = fo_dependent_operator(node).sign;
  bool compares = sign ? fo_is_one_of(sign, "< > <= >=")
                       : fo_operation_of(node) == FO_COMPARISON && fo_type_is_integer(node->type);
  return compares && (user->kind == FO_IF_STMT || user->kind == FO_RETURN_STMT ||
                      user->kind == FO_WHILE_STMT || fo_node_is_binary(user, FO_OP_AND | FO_OP_OR));
}

/* In C, a comparison is an int that a compiler knows to fit any type, until it has a fence. */
static bool is_converted_truth(FoNode *node) {
  const FoNode *outer = node->parent;
  while (outer->kind == FO_PAREN_EXPR)
    outer = outer->parent;
  return fo_operation_of(node) == FO_COMPARISON && node->type->kind == FO_TYPE_INT &&
         (fo_node_is_implicit(outer) || outer->kind == FO_COMPOUND_ASSIGNMENT) &&
         fo_type_is_integer(outer->type) && outer->type->kind != FO_TYPE_INT &&
         outer->type->kind != FO_TYPE_BOOL;
}

/* Then `(a - b)` becomes `FENV_FENCE(a - b)`. */
static bool has_own_parentheses(FoNode *node) {
  FoNode *parent = node->parent;
  if (parent->kind != FO_PAREN_EXPR || !fo_node_is_placed(parent) ||
      fo_fence_holds_directive(parent))
    return false;
  const FoToken *tokens = node->tree->source->tokens;
  /* A macro that was written out is put back, if no edit lies inside it. */
  return !fo_source_is_added(node->tree->source, fo_node_span(parent)) &&
         !tokens[fo_node_first_token(parent)].call && !tokens[fo_node_last_token(parent)].call;
}

/* Alone in parentheses, `T()` names a function type, and `(T()) - x` is a cast. */
static bool reads_as_type(FoNode *node) {
  FoNode *bare = fo_node_strip(node);
  if (bare->kind == FO_FUNCTIONAL_CAST_EXPR)
    return reads_as_type(fo_node_last_child(bare));
  if (!node->tree->unit->is_cxx || !fo_node_is_placed(bare) ||
      (bare->kind != FO_UNEXPOSED_EXPR &&
       (bare->kind != FO_CALL_EXPR ||
        (fo_call_argument_count(bare) >= 0 && !fo_call_constructs(bare)))))
    return false;
  const FoToken *last = &node->tree->source->tokens[fo_node_last_token(bare)];
  return fo_token_is(last, ")") && fo_token_is(last - 1, "(");
}

/* `prefix` is a cast or a unary operator, or NULL. */
static void wrap(FoOutput *output, FoMark mark, FoText *prefix) {
  FoNode *node = mark.node;
  FoFence fence = mark.fence;
  bool needs_parentheses =
      has_open_comma(node) || (!prefix && reads_as_type(node)) ||
      (prefix && (!binds_tightly(node) || fo_text_starts_with(prefix, "FENV_") ||
                  fo_text_starts_with(prefix, "static_cast")));

  bool is_open = lends_literal(node) || may_stay_const(node);
  bool is_split =
      (fence == FO_FENCE || fence == FO_FENCE_ALWAYS) && fo_fence_holds_directive(node) && !is_open;
  const char *macro = is_split ? "FENV_FENCE_BEGIN" : fo_fence_name(fence);
  if (!is_split && !prefix && fence == FO_FENCE && decides_branch(node))
    macro = "FENV_FENCE_TEST";
  if (node->type->kind == FO_TYPE_SCALABLE)
    macro = "FENV_FENCE_SCALABLE";
  macro = fo_runtime_use(output, is_open ? "FENV_FENCE_OPEN" : macro);
  if (mark.is_outermost && !prefix && !needs_parentheses && !is_split &&
      !is_converted_truth(node) && has_own_parentheses(node)) {
    const char *name =
        fo_arena_printf(output->arena, "%s%s", fo_forms_gap_before(node->parent), macro);
    fo_places_edit(output, node->parent, fo_text_wrap(output->editor, name, ""));
    return;
  }
  FoText *text =
      fo_text_of(output->editor, "%s%s%s%s", fo_forms_gap_before(node),
                 !prefix && is_converted_truth(node) ? "!!" : "", macro, is_split ? " " : "(");
  if (prefix)
    fo_text_append(text, prefix);
  /* Clang takes the pragmas for a complex conversion from its operand, and parentheses have none.
   */
  if (needs_parentheses)
    fo_text_add(text, "%s(",
                prefix && node->type->kind == FO_TYPE_COMPLEX
                    ? fo_runtime_spell(output, "FENV_EXTENSION", "__extension__")
                    : "");
  fo_text_inner(text);
  fo_text_add(text, "%s%s", needs_parentheses ? ")" : "", is_split ? " FENV_FENCE_END" : ")");
  fo_places_edit(output, node, text);
}

/* Whether the expression's text can stand in a `decltype` or a `typeof` as well. */
static bool can_be_quoted(FoNode *node) {
  FO_FOR_SUBTREE (part, node)
    if (node->tree->unit->is_cxx &&
        (part->kind == FO_LAMBDA_EXPR || part->kind == FO_STATEMENT_EXPR ||
         part->kind == FO_AWAIT_EXPR))
      return false;
  return !fo_fence_holds_directive(node) && !fo_node_obstacle(node);
}

static FoText *quoted(FoOutput *output, const char *before, FoNode *node, const char *after) {
  FoText *text = fo_text_of(output->editor, "%s", before);
  fo_text_quote(text, fo_node_span(node), FO_LAYER_NAME);
  fo_text_add(text, "%s", after);
  return text;
}

/* Whether the flags warn of C's cast, and a static_cast does the same. */
static bool needs_static_cast(FoOutput *output, const FoNode *conversion) {
  return output->config->warns_of_casts && output->tree->unit->is_cxx &&
         !fo_type_is_vector(conversion->type) &&
         fo_node_strip(conversion)->type->kind != FO_TYPE_COMPLEX &&
         conversion->type->kind != FO_TYPE_COMPLEX;
}

static FoText *cast_to(FoOutput *output, const FoNode *conversion, const char *type) {
  return needs_static_cast(output, conversion) && !strchr(type, ',')
             ? fo_text_of(output->editor, "static_cast<%s>", type)
             : fo_text_of(output->editor, "(%s)", type);
}

/* A cast to the type of the expression. */
static FoText *cast_like(FoOutput *output, const FoNode *conversion, FoText *expression) {
  bool is_static = needs_static_cast(output, conversion);
  const char *macro = is_static ? NULL : fo_runtime_spell(output, "FENV_AS_TYPE_OF", NULL);
  FoText *text = fo_text_of(output->editor, "%s(",
                            macro
                                ?: is_static ? "static_cast<__typeof__"
                                             : "(__typeof__");
  fo_text_append(text, expression);
  fo_text_add(text, macro ? ")" : is_static ? ")>" : "))");
  return text;
}

/* The `typeof` of such an expression would make the whole operation depend on the template. */
static bool has_dependent_part(FoNode *node) {
  FO_FOR_SUBTREE (part, node)
    if (fo_conversions_is_dependent(part))
      return true;
  return false;
}

/* Whether a typedef or a macro of the user's has a part in the value. */
static bool may_change_type(FoNode *value) {
  FO_FOR_SUBTREE (part, fo_node_strip(value))
    if (fo_kind_is_expression(part->kind) &&
        (fo_conversions_written_type(part) ||
         (part->type->sugar && fo_type_is_floating(part->type))))
      return true;
  FO_FOR_TOKENS (token, value->tree->source, fo_node_span(value))
    if (token->call && token->call->first == (unsigned)(token - value->tree->source->tokens) &&
        !fo_places_is_system_call(value, token->call) && !g_str_has_prefix(token->text, "FENV_"))
      return true;
  return false;
}

/* Whether it stands in an #if arm that has an alternative. */
static bool has_other_declaration(const FoDecl *decl) {
  unsigned offset;
  FoSource *source = fo_decl_locate(decl, &offset);
  if (!source || source->is_system)
    return false;
  fo_source_scan(source);
  for (const FoDirective *arm = fo_source_arm_at(source, offset); arm; arm = arm->arm)
    if (arm->opener->next_arm->kind == FO_ELSE)
      return true;
  return false;
}

static bool may_take_number(const FoDecl *function) {
  FO_FOR_EACH (FoDecl, parameter, fo_decl_parameters(function))
    if (fo_conversions_is_number(fo_type_referent(fo_decl_type(parameter))))
      return true;
  return false;
}

/* Whether it is a constructor or a method, and no other of its name in its class takes a number. */
static bool is_sole_member(const FoDecl *function) {
  FoKind kind = fo_decl_kind(function);
  if ((kind != FO_CONSTRUCTOR_DECL && kind != FO_METHOD_DECL) ||
      fo_decl_is(function, FO_IS_INSTANCE))
    return false;
  const FoType *owner = fo_decl_type(fo_decl_parent(function));
  unsigned count = 0;
  FO_FOR_EACH (FoDecl, other,
               fo_type_methods(owner, kind == FO_METHOD_DECL ? fo_decl_name(function) : NULL))
    count += may_take_number(other);
  return count == 1 && fo_type_bases(owner)->len == 0;
}

/* Whether another build may give the value to another type, which a cast cannot name: by another
 * overload, another function behind a macro, another declaration, or as a variable argument. */
static bool is_open_destination(FoOutput *output, FoNode *conversion) {
  FoNode *user = fo_node_user(conversion);
  if (user->kind == FO_INIT_LIST_EXPR)
    return has_other_declaration(fo_list_slot(conversion).decl);
  if (user->kind != FO_CALL_EXPR)
    return false;
  FoSource *source = output->source;
  const FoToken *name = &source->tokens[fo_node_first_token(user)];
  const GPtrArray *namesakes = g_hash_table_lookup(source->unit->prototypes, fo_node_name(user));
  bool may_be_overloaded =
      source->unit->is_cxx && (!namesakes || fo_decl_kind(user->decl) != FO_FUNCTION_DECL);
  for (unsigned i = 0; namesakes && source->unit->is_cxx && i < namesakes->len; i++)
    may_be_overloaded |= fo_decl_first(namesakes->pdata[i]) != fo_decl_first(user->decl);
  /* If <math.h> had overloads, one of them would have taken the number as it is. */
  const FoDecl *callee = user->decl ?: fo_node_strip(user + 1)->decl;
  may_be_overloaded &=
      !(fo_decl_is(callee, FO_IS_SYSTEM) && fo_decl_is(callee, FO_HAS_C_LINKAGE) &&
        fo_node_is_implicit(conversion) && fo_type_is_floating(conversion[1].type) &&
        !fo_type_same(conversion->type, conversion[1].type));
  may_be_overloaded &= !is_sole_member(user->decl);
  return (name->call && name->argument < 0 && !fo_places_is_system_call(user, name->call)) ||
         has_other_declaration(user->decl) ||
         ((may_be_overloaded || !fo_conversions_destination(conversion).type) &&
          may_change_type(conversion));
}

/* In source that is rewritten in place, the type must go on following its macro or its typedef.
 * NULL where that cannot be seen to, as for a member of a class template. */
static FoText *cast_for(FoOutput *output, FoNode *conversion) {
  FoEditor *editor = output->editor;
  FoDestination destination = fo_conversions_destination(conversion);
  bool has_node =
      (fo_node_is_implicit(conversion) && fo_operation_of(conversion)) || !destination.type;
  const FoType *type = fo_type_unqualified(has_node ? conversion->type : destination.type);
  if (!output->config->in_place || fo_type_is_vector(type))
    return cast_to(output, conversion, fo_type_cast(output, type));
  bool is_cxx = output->tree->unit->is_cxx;
  FoNode *user = fo_node_user(conversion);
  FoNode *other = NULL;
  if (user->kind == FO_BINARY_OPERATOR || user->kind == FO_COMPOUND_ASSIGNMENT)
    other = fo_node_holds(user + 1, conversion) ? fo_node_last_child(user) : user + 1;
  editor->needs_check = true;
  if (is_open_destination(output, conversion) ||
      (!is_cxx && type->sugar == FO_BY_TYPEDEF &&
       fo_name_is_hidden(output, fo_type_declaration(type))))
    return NULL;
  if (destination.name)
    return cast_to(output, conversion, fo_name_of_type_at(output, destination.name, conversion));
  /* Another build may give either operand the wider type. */
  if (other && !fo_node_is_binary(user, FO_OP_ASSIGN) &&
      (may_change_type(conversion) || fo_call_is_implicit(conversion))) {
    if (!can_be_quoted(user) || has_dependent_part(user))
      return NULL;
    FoText *text = quoted(output, "(", other, ") + (");
    fo_text_append(text, quoted(output, "", conversion, ")"));
    return cast_like(output, conversion, text);
  }
  if (other && fo_type_same(fo_node_strip(other)->type, type) &&
      !fo_call_is_implicit(fo_node_strip(other)) && !fo_node_is_bit_field(other) &&
      can_be_quoted(other) && !has_dependent_part(other))
    return cast_like(output, conversion,
                     quoted(output, is_cxx ? "+(" : "", other, is_cxx ? ")" : ""));
  if (is_cxx && user->kind == FO_INIT_LIST_EXPR && fo_node_user(user)->kind == FO_INIT_LIST_EXPR)
    return NULL;
  if (other && type->sugar == FO_BY_AUTO && fo_type_same(fo_node_yielded(other)->type, type))
    type = fo_type_unqualified(fo_node_yielded(other)->type);
  if (type->sugar == FO_WRITTEN_OUT)
    return cast_to(output, conversion, fo_type_cast(output, type));
  const char *name = is_cxx || type->sugar != FO_BY_TYPEDEF ? fo_conversions_typedef(type)
                                                            : fo_type_spelling(type);
  return name ? cast_to(output, conversion, fo_name_of_type_at(output, name, conversion)) : NULL;
}

/* `x += y` becomes `x = F(x) + y`. Neither side has effects, so their order does not matter. */
static void write_assignment(FoOutput *output, FoNode *node, FoFence of_sum, FoFence of_place) {
  FoNode *place = node + 1;
  FoNode *operand = fo_node_next(place);
  if (!fo_places_reach_itself(output, place) ||
      (operand && !fo_places_reach_itself(output, operand)))
    return;
  FoEditor *editor = output->editor;
  FoText *text = fo_text_new(editor);
  bool needs_parentheses = has_open_comma(place);
  bool is_operand =
      fo_kind_is_expression(node->parent->kind) && node->parent->kind != FO_PAREN_EXPR;
  if (!operand) {
    fo_text_add(text, "%s", is_operand ? "(" : fo_forms_gap_before(node));
    fo_text_quote(text, fo_node_span(place), FO_ALL_LAYERS);
    fo_text_add(text, " ");
  }
  fo_text_add(text, "= ");
  if (of_sum)
    fo_text_add(text, "%s(", fo_fence_macro(output, of_sum));
  if (of_place)
    fo_text_add(text, "%s(%s", fo_fence_macro(output, of_place),
                fo_node_is_bit_field(place) ? "+" : "");
  fo_text_add(text, "%s", needs_parentheses ? "(" : "");
  fo_text_quote(text, fo_node_span(place), FO_ALL_LAYERS);
  fo_text_add(text, "%s%s ", needs_parentheses ? ")" : "", of_place ? ")" : "");
  if (!operand) {
    fo_text_add(text, "%c 1%s%s", node->op & FO_OP_ADD ? '+' : '-', of_sum ? ")" : "",
                is_operand ? ")" : "");
    fo_edit_any_use(editor, fo_node_span(node), FO_LAYER_FENCE, text);
    return;
  }
  FoSource *source = output->source;
  const FoToken *sign =
      &source->tokens[fo_source_live_token(source, fo_node_last_token(place) + 1, 1)];
  if (sign->call && sign->argument < 0) {
    fo_editor_expand(editor, sign->call);
    return;
  }
  /* Else `x -=-y` would give `--`, and `x /=*p` a comment. */
  fo_text_add(text, "%c%s", sign->text[0], strchr("+-*/", source->text[sign->span.end]) ? " " : "");
  fo_edit_any_use(editor, sign->span, FO_LAYER_FENCE, text);
  if (of_sum)
    fo_edit_any_use(editor, fo_node_span(node), FO_LAYER_FENCE, fo_text_wrap(editor, "", ")"));
  /* A macro may come to stand for a sum. */
  const FoNode *value = operand;
  while (fo_node_is_implicit(value))
    value++;
  bool is_tighter =
      fo_node_is_binary(value, FO_OP_MUL | FO_OP_DIV) && (node->op & (FO_OP_ADD | FO_OP_SUB));
  bool has_macro = false;
  FO_FOR_TOKENS (token, source, fo_node_span(operand))
    has_macro |= output->config->in_place && token->call != sign->call;
  if (has_macro || has_open_comma(operand) || (!binds_tightly(operand) && !is_tighter))
    fo_edit_any_use(editor, fo_node_span(operand), FO_LAYER_JUMP, fo_text_wrap(editor, "(", ")"));
}

/* The parenthesis that opens the arguments becomes a comma. */
static void write_library_call(FoOutput *output, FoNode *call, const char *family) {
  FoSource *source = output->source;
  const FoToken *first = fo_places_first_token(call);
  const FoToken *open = &source->tokens[fo_node_last_token(call)];
  if (!fo_token_is(open, ")"))
    return;
  if (open->call && open->argument < 0 && !fo_places_is_system_call(call, open->call)) {
    fo_editor_expand(output->editor, open->call);
    return;
  }
  for (int depth = 1; depth > 0 && open > first;) {
    open--;
    depth += fo_token_is(open, ")") - fo_token_is(open, "(");
  }

  FoText *text = fo_text_of(output->editor, "%s%s(%s, ", fo_forms_gap_before(call),
                            fo_runtime_use(output, "FENV_LIBRARY"), family);
  fo_text_quote(text, (FoSpan){first->span.begin, open->span.begin}, FO_LAYER_NAME);
  fo_text_add(text, ", ");
  fo_edit_any_use(output->editor, (FoSpan){first->span.begin, open->span.end}, FO_LAYER_FENCE,
                  text);
  if (has_open_comma(fo_node_last_child(call)))
    fo_edit_any_use(output->editor, fo_node_span(fo_node_last_child(call)), FO_LAYER_JUMP,
                    fo_text_wrap(output->editor, "(", ")"));
}

static void write_order(FoOutput *output, FoNode *call) {
  FoNode *first = fo_call_argument(call, 0);
  FoNode *last = fo_node_last_child(call);
  FO_FOR_TOKENS (token, output->source, fo_node_span(call))
    if (fo_token_is(token, "FENV_ORDERED") && token->span.begin <= fo_node_span(first).begin)
      return;
  if (!fo_fence_holds_directive(call) && fo_places_reach_itself(output, first) &&
      fo_places_reach_itself(output, last))
    fo_edit_any_use(
        output->editor, (FoSpan){fo_node_span(first).begin, fo_node_span(last).end}, FO_LAYER_JUMP,
        fo_text_wrap(output->editor,
                     fo_arena_printf(output->arena, "%s(", fo_runtime_use(output, "FENV_ORDERED")),
                     ")"));
}

static void wrap_argument(FoOutput *output, FoNode *node, const char *macro) {
  bool has_comma = has_open_comma(node);
  const char *before = fo_arena_printf(output->arena, "%s%s(%s", fo_forms_gap_before(node),
                                       fo_runtime_use(output, macro), has_comma ? "(" : "");
  fo_places_edit(output, node, fo_text_wrap(output->editor, before, has_comma ? "))" : ")"));
}

static void write_store(FoOutput *output, FoNode *store, FoFence fence) {
  if (store->tree->unit->is_cxx &&
      !(fo_type_is_scalar(store->type) && fo_fence_holds_directive(store) &&
        fo_node_is_discarded(store))) {
    wrap_argument(output, store, "FENV_FENCE_STORE");
    return;
  }
  FoSpan name = fo_node_span(store + 1);
  FoText *text = fo_text_wrap(output->editor, "(", ", ");
  fo_text_quote(text, name, FO_LAYER_NAME);
  fo_text_add(text, " = %s(", fo_fence_macro(output, fence));
  fo_text_quote(text, name, FO_LAYER_NAME);
  fo_text_add(text, "))");
  if (fo_places_reach_itself(output, store + 1))
    fo_places_edit(output, store, text);
}

/* A lambda's return in an instance shows its type with the template's arguments put in. */
static FoNode *written_return(FoOutput *output, FoNode *statement) {
  FO_FOR_SUBTREE (node, output->function->node)
    if (node->kind == FO_RETURN_STMT && node->size > 1 && fo_node_is_placed(node) &&
        fo_span_compare(fo_node_span(node), fo_node_span(statement)) == 0)
      return node;
  return NULL;
}

/* The type that the value initializes, as the template can name it; or NULL. */
static FoText *target_type(FoOutput *output, FoNode *value) {
  FoEditor *editor = output->editor;
  FoNode *user = fo_node_user(value);
  const FoNode *member = NULL;
  if (user->kind == FO_CONSTRUCTOR_DECL)
    for (const FoNode *child = user + 1; !fo_node_holds(child, value); child += child->size)
      member = child;
  if (member && member->kind == FO_MEMBER_REF)
    return fo_text_of(editor, "decltype(this->%s)", fo_node_name(member));
  if (user->kind == FO_VAR_DECL && user->type->sugar != FO_BY_AUTO)
    return fo_text_of(editor, "decltype(%s)", fo_node_name(user));
  FoDependent operation = fo_dependent_operator(user);
  if (operation.right || (user->op & FO_OPS_ARITHMETIC)) {
    if (user->kind == FO_COMPOUND_ASSIGNMENT || fo_is_one_of(operation.sign ?: "", "+= -= *= /="))
      user = operation.left ?: user + 1;
    return can_be_quoted(user) ? quoted(output, "decltype(", user, ")") : NULL;
  }
  const FoNode *written = user->kind == FO_RETURN_STMT ? written_return(output, user) : NULL;
  const FoDecl *function = written ? fo_node_function(written)->decl : NULL;
  const FoType *result = function ? fo_decl_result(function) : NULL;
  if (!result || result->kind == FO_TYPE_UNKNOWN ||
      (function != output->function->node->decl && result->sugar == FO_BY_AUTO))
    return NULL;
  const char *spelling = fo_conversions_destination(value).name ?: fo_type_spelling(result);
  return strchr(spelling, ',') || strstr(spelling, "auto") ? NULL
                                                           : fo_text_of(editor, "%s", spelling);
}

static void write_conversion(FoOutput *output, FoNode *value) {
  FoText *text = fo_text_of(output->editor, "%s%s(", fo_forms_gap_before(value),
                            fo_runtime_use(output, "FENV_FENCE_AS"));
  fo_text_append(text, target_type(output, value));
  fo_text_add(text, ", ");
  fo_text_inner(text);
  fo_text_add(text, ")");
  /* It goes around the cast that moves a variable. */
  if (fo_unwritten_is_stored(output, value) && fo_node_strip(value)->kind == FO_NAME_EXPR)
    fo_edit_any_use(output->editor, fo_node_span(value), FO_LAYER_LOOP, text);
  else
    fo_places_edit(output, value, text);
}

bool fo_forms_has_no_text(FoOutput *output, FoMark mark) {
  if (mark.form == FO_FORM_LIBRARY)
    return fo_token_is(fo_places_first_token(mark.node), "FENV_LIBRARY");
  if (mark.form == FO_FORM_CAST)
    return fo_node_is_placed(mark.node) && !cast_for(output, mark.node);
  if (mark.form == FO_FORM_RESULT)
    return !target_type(output, mark.node) ||
           !fo_unwritten_can_write_result(output, fo_node_user(mark.node));
  return mark.form == FO_FORM_AS &&
         (!target_type(output, mark.node) || fo_fence_converts(mark.node));
}

static void write_before(FoOutput *output, FoNode *name, FoFence fence) {
  unsigned offset = fo_node_span(fo_fence_statement(name)).begin;

  fo_edit_span(output->editor, (FoSpan){offset, offset}, FO_LAYER_FENCE,
               fo_text_of(output->editor, "%s = %s(%s);%s", fo_node_name(name),
                          fo_fence_macro(output, fence), fo_node_name(name),
                          fo_layout_gap(output, offset)));
}

void fo_forms_write(FoOutput *output, FoMark mark) {
  FoEditor *editor = output->editor;
  FoArena *arena = output->arena;
  FoNode *node = mark.node;
  switch (mark.form) {
  case FO_FORM_BEFORE:
    write_before(output, node, mark.fence);
    break;
  case FO_FORM_AFTER:
    fo_edit_any_use(
        editor, fo_node_span(node->parent), FO_LAYER_FENCE,
        fo_text_wrap(editor, "",
                     fo_arena_printf(arena, "%s(void)%s(%s);",
                                     fo_layout_gap(output, fo_node_span(node->parent).begin),
                                     fo_fence_macro(output, mark.fence), fo_node_name(node))));
    break;
  case FO_FORM_ELEMENT:
    fo_unwritten_write_element(output, node);
    break;
  case FO_FORM_TEST:
    fo_unwritten_write_test(output, node);
    break;
  case FO_FORM_SIGNAL:
    wrap_argument(output, node, "FENV_SIGNALLING");
    break;
  case FO_FORM_UNFOLD:
    wrap_argument(output, node, mark.inner ? "FENV_FENCE_TERM" : "FENV_UNFOLDED");
    break;
  case FO_FORM_WRAP:
    wrap(output, mark,
         fo_node_is_bit_field(node) && !node->tree->unit->is_cxx ? fo_text_of(editor, "+") : NULL);
    break;
  case FO_FORM_CAST:
    wrap(output, mark, cast_for(output, node));
    break;
  case FO_FORM_RESULT:
    if (fo_unwritten_is_stored(output, node))
      write_conversion(output, node);
    else
      fo_unwritten_write_result(output, node, target_type(output, node));
    break;
  case FO_FORM_AS:
    write_conversion(output, node);
    break;
  case FO_FORM_STORE:
    write_store(output, node, mark.fence);
    break;
  case FO_FORM_SUM:
    write_assignment(output, node, mark.fence, mark.inner);
    break;
  case FO_FORM_ASSIGN:
    write_assignment(output, node, FO_NO_FENCE, mark.fence);
    break;
  case FO_FORM_POINTER:
    fo_places_edit(output, node, fo_text_wrap(editor, "(*", ")"));
    wrap(output, mark, fo_text_of(editor, "&"));
    break;
  case FO_FORM_THIS:
    fo_places_edit(
        output, node,
        fo_text_wrap(editor,
                     fo_arena_printf(arena, "%s(this)->", fo_fence_macro(output, mark.fence)), ""));
    break;
  case FO_FORM_LIBRARY:
    write_library_call(output, node, mark.family);
    break;
  case FO_FORM_ORDERED:
    write_order(output, node);
    break;
  default:
    if (fo_token_is(fo_places_first_token(node), "FLT_ROUNDS"))
      fo_edit_any_use(editor, fo_node_span(node), FO_LAYER_NAME,
                      fo_text_of(editor, "%s", fo_runtime_use(output, "FENV_FLT_ROUNDS")));
  }
}

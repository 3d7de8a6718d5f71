/* Writes the fences that the plan asks for. */
#include "fence/fence.h"
#include "syntax/macro.h"

/* With one compiler named, there is one kind of fence. */
static const char *macro_for(FoOutput *output, FoStrength strength) {
  if (strength == FO_PIN_OBJECT) {
    output->needs |= FO_NEEDS_PIN_OBJECT;
    return "FENV_PIN_OBJECT";
  }
  bool is_pin = strength == FO_PIN && output->config->clang;
  output->needs |= is_pin ? FO_NEEDS_PIN : FO_NEEDS_FENCE;
  return is_pin ? "FENV_PIN" : "FENV_FENCE";
}

static const char *macro_for_form(FoOutput *output, const FoFence *fence) {
  if (fence->form < FO_FORM_COPY || fence->strength == FO_PIN_OBJECT ||
      (fence->strength == FO_FENCE && fence->form != FO_FORM_PLACE))
    return macro_for(output, fence->strength);
  output->needs |= FO_NEEDS_OPERAND;
  if (fence->form == FO_FORM_COPY || fence->form >= FO_FORM_UPDATE)
    return "FENV_VALUE";
  return fence->form == FO_FORM_OPERAND ? "FENV_OPERAND" : "FENV_PLACE";
}

/* Only parentheses hide a comma from the preprocessor. */
static bool has_open_comma(const FoOutput *output, FoNode *node) {
  int depth = 0;
  for (unsigned i = fo_node_first_token(node); i <= fo_node_last_token(node); i++) {
    const FoToken *token = &output->source->tokens[i];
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
         node->kind != FO_AWAIT_EXPR && node->kind != FO_CONVERT_VECTOR_EXPR;
}

static bool is_in_argument(const FoOutput *output, FoNode *node) {
  const FoToken *first = &output->source->tokens[fo_node_first_token(node)];
  return first->call && (first->argument >= 0 || first->call->parent);
}

/* A macro of the system is written out only if it quotes arithmetic that the user passed it. Its
 * body is the implementation's business, and may not suit the other compiler. */
static bool reach(FoOutput *output, FoNode *node, bool is_minor) {
  const FoMacroCall *obstacle = fo_node_obstacle(node);
  const FoMacro *macro = obstacle ? fo_macro_called(output->emitter->unit, obstacle) : NULL;
  if (macro && macro->is_system && !g_str_has_prefix(macro->name, "FENV_") &&
      (is_minor || fo_node_first_token(node) <= obstacle->first ||
       fo_node_last_token(node) >= obstacle->last))
    return false;
  return fo_editor_reach(output->editor, node);
}

/* A whole macro argument may also be used as an lvalue, or be converted to another type. */
static void edit(FoOutput *output, FoNode *node, FoText *text) {
  const FoNode *user = node->parent;
  while (fo_node_is_implicit(user))
    user = user->parent;
  const FoToken *first = &output->source->tokens[fo_node_first_token(node)];
  const FoMacro *macro = first->call ? fo_macro_called(output->emitter->unit, first->call) : NULL;
  bool is_value =
      !fo_node_is_implicit(node) && (fo_operation_of(node) || node->kind == FO_CALL_EXPR);
  if (is_value || (macro && macro->is_system) || !is_in_argument(output, node) ||
      is_in_argument(output, (FoNode *)user))
    fo_edit_any_use(output->editor, fo_node_span(node), FO_LAYER_FENCE, text);
  else
    fo_edit_node(output->editor, node, FO_LAYER_FENCE, text);
}

/* Whether a later fence than `outer` brackets all of `node`. */
static bool has_fence(const GArray *fences, const FoFence *outer, const FoNode *node) {

  while (fo_node_is_implicit(node))
    node++;
  for (const FoFence *fence = outer + 1;
       fence < (FoFence *)fences->data + fences->len && fence->node <= node; fence++)
    if (fence->node == node && fence->form <= FO_FORM_CAST)
      return true;
  return false;
}

static void wrap(FoOutput *output, const GArray *fences, const FoFence *fence) {
  FoNode *node = fence->node;
  const char *macro = macro_for_form(output, fence);
  const char *prefix = "";
  if (fence->form == FO_FORM_CAST)
    prefix = fo_arena_printf(output->arena, "(%s)", fo_type_cast(output, node->type));
  else if (fence->form == FO_FORM_POINTER)
    prefix = "&";
  else if (fo_node_is_bit_field(node))
    prefix = "+";
  bool needs_parentheses = !has_fence(fences, fence, node) &&
                           (has_open_comma(output, node) || (*prefix && !binds_tightly(node)));
  bool is_place = fence->form == FO_FORM_POINTER;
  bool is_postfix = is_place && fo_node_is_increment(node->parent);
  g_autofree char *before = g_strconcat(is_postfix ? "(" : "", is_place ? "*" : "", macro, "(",
                                        prefix, needs_parentheses ? "(" : "", NULL);
  edit(output, node,
       fo_text_wrap(output->editor, before, &")))"[2 - needs_parentheses - is_postfix]));
}

/* `x += y` becomes `x = F(F(x) + y)`, with a fenced cast if the sum has another type than x. */
static void assign(FoOutput *output, const GArray *fences, const FoFence *fence) {
  FoNode *node = fence->node;
  FoNode *place = node + 1;
  FoNode *operand = fo_node_next(place);
  if (!reach(output, place, false) || (operand && !reach(output, operand, false)))
    return;
  FoEditor *editor = output->editor;
  const char *macro = macro_for(output, fence->strength);
  bool converts = operand && !fo_type_same(place->type, operand->type) &&
                  fo_type_is_floating(operand->type) &&
                  (!fo_type_is_floating(place->type) ||
                   fo_type_precision(place->type) < fo_type_precision(operand->type));
  FoText *text = fo_text_new(editor);
  if (!operand) {
    fo_text_add(text, "%s",
                fo_node_is_discarded(node) && node->parent->kind != FO_C_CAST_EXPR ? "" : "(");
    fo_text_quote(text, fo_node_span(place), FO_ALL_LAYERS);
    fo_text_add(text, " ");
  }
  fo_text_add(text, "= %s(", macro);
  if (converts)
    fo_text_add(text, "(%s)%s(", fo_type_cast(output, place->type), macro);
  fo_text_add(text, "%s(%s", macro, fo_node_is_bit_field(place) ? "+" : "");
  fo_text_quote(text, fo_node_span(place), FO_ALL_LAYERS);
  if (!operand) {
    bool adds = node->op & FO_OP_ADD;
    fo_text_add(text, ") %c 1)%s", adds ? '+' : '-',
                fo_node_is_discarded(node) && node->parent->kind != FO_C_CAST_EXPR ? "" : ")");
    fo_edit_any_use(editor, fo_node_span(node), FO_LAYER_FENCE, text);
    return;
  }
  const FoToken *sign =
      &output->source
           ->tokens[fo_source_live_token(output->source, fo_node_last_token(place) + 1, 1)];
  if (sign->call && sign->argument < 0) {
    fo_editor_expand(editor, sign->call);
    return;
  }
  bool needs_parentheses = !binds_tightly(operand) && !has_fence(fences, fence, operand);
  fo_text_add(text, ") %c", sign->text[0]);
  fo_edit_any_use(editor, sign->span, FO_LAYER_FENCE, text);
  fo_edit_any_use(editor, fo_node_span(node), FO_LAYER_FENCE,
                  fo_text_wrap(editor, "", converts ? "))" : ")"));
  if (needs_parentheses)
    fo_edit_any_use(editor, fo_node_span(operand), FO_LAYER_JUMP, fo_text_wrap(editor, "(", ")"));
}

/* GCC warns of `noinline` on an inline function, so there the arguments are pinned on entry. */
static void pin_parameters(FoOutput *output) {
  const FoFunction *function = output->function;
  FoNode *first = function->body + 1;
  while (first < fo_node_end(function->body) && first->kind == FO_DECL_STMT)
    first = fo_node_end(first);
  if (output->emitter->unit->is_cxx)
    first = function->body + 1;
  if (first == fo_node_end(function->body) || function->body->kind != FO_COMPOUND_STMT ||
      !fo_editor_reach(output->editor, first))
    return;
  const FoToken *token = &output->source->tokens[fo_node_first_token(first)];
  if (fo_token_is(token, "(") && fo_token_is(token + 1, "void") &&
      fo_token_is(token + 3, "FENV_FENCE"))
    return;
  FoText *text = fo_text_new(output->editor);
  FO_FOR_CHILDREN (parameter, function->node)
    if (parameter->kind == FO_PARAM_DECL && fo_type_is_floating(parameter->type) &&
        *fo_node_name(parameter))
      fo_text_add(text, "(void)%s(%s); ", macro_for(output, FO_FENCE), fo_node_name(parameter));
  if (!fo_text_is_empty(text))
    fo_edit_span(output->editor, (FoSpan){token->span.begin, token->span.begin}, FO_LAYER_FENCE,
                 text);
}

/* A guard leaves the mode changed, so nothing of its caller's could be kept out of that. */
static void keep_own_frame_cxx(FoOutput *output, bool has_fences) {
  FoNode *function = output->function->node;
  if (function->kind == FO_CONSTRUCTOR_DECL || function->kind == FO_DESTRUCTOR_DECL)
    if (!has_fences)
      return;
  const FoToken *first = &output->source->tokens[fo_node_first_token(function)];
  if (fo_function_says(function, "FENV_NOINLINE noinline __noinline__") ||
      (first > output->source->tokens && fo_token_is(first - 1, "FENV_NOINLINE")))
    return;
  const FoToken *place = fo_emit_attribute_place(output);
  if (!place) {
    pin_parameters(output);
    return;
  }
  output->needs |= FO_NEEDS_NOINLINE;
  fo_edit_span(output->editor, (FoSpan){place->span.begin, place->span.begin}, FO_LAYER_FENCE,
               fo_text_of(output->editor, "FENV_NOINLINE "));
}

static void keep_own_frame(FoOutput *output, bool has_fences) {
  FoNode *function = output->function->node;
  if (output->emitter->unit->is_cxx) {
    keep_own_frame_cxx(output, has_fences);
    return;
  }
  if (fo_decl_is(function->decl, FO_IS_INLINE)) {
    pin_parameters(output);
    return;
  }
  const FoToken *first = &output->source->tokens[fo_node_first_token(function)];
  if (first->call && first->call->last >= fo_node_name_token(function)) {
    fo_editor_expand(output->editor, first->call);
    return;
  }

  if ((first > output->source->tokens && fo_token_is(first - 1, "FENV_NOINLINE")) ||
      fo_decl_attribute(function->decl, "noinline") ||
      fo_decl_attribute(function->decl, "always_inline"))
    return;
  output->needs |= FO_NEEDS_NOINLINE;
  fo_edit_span(output->editor, (FoSpan){first->span.begin, first->span.begin}, FO_LAYER_FENCE,
               fo_text_of(output->editor, "FENV_NOINLINE "));
}

/* The pragma's place tells the reader why there are pins. */
static void remove_pragmas(FoOutput *output, const FoRegion *region) {
  FO_FOR_DIRECTIVES (pragma, output->source, fo_node_span(region->node))
    if (fo_pragma_is_floating(pragma) && fo_state_is_strict(fo_pragma_apply(pragma, (FoState){0})))
      fo_emit_remove_pragma(output, pragma,
                            fo_arena_printf(output->arena,
                                            "/* FENV_PIN does the work of %s here. */",
                                            pragma->words));
}

void fo_fence_write(FoOutput *output, const FoFencing *fencing) {
  const FoPlan *plan = output->plan;
  for (unsigned i = 0; i < fencing->fences->len; i++) {
    const FoFence *fence = &g_array_index(fencing->fences, FoFence, i);
    if (!reach(output, fence->form == FO_FORM_AFTER ? fence->node->parent : fence->node,
               fence->is_minor))
      continue;
    if (fence->form == FO_FORM_AFTER)
      fo_emit_fence_after(output, fence->node, macro_for_form(output, fence));
    else if (fence->form == FO_FORM_UPDATE)
      fo_emit_fence_update(output, fence->node, macro_for_form(output, fence));
    else if (fence->form == FO_FORM_FUNCTION)
      fo_emit_fence_function(output, fence->node, macro_for(output, fence->strength));
    else if (fence->form == FO_FORM_ASSIGN)
      assign(output, fencing->fences, fence);
    else
      wrap(output, fencing->fences, fence);
    output->editor->needs_check |= fence->strength > FO_FENCE || fence->form >= FO_FORM_COPY ||
                                   is_in_argument(output, fence->node);
  }
  FO_FOR_EACH (FoRegionPlan, region, plan->regions)
    if (region->action == FO_FENCE_IN_LINE && output->config->clang)
      remove_pragmas(output, region->region);
  if (fencing->needs_own_frame)
    keep_own_frame(output, fencing->fences->len > 0);
}

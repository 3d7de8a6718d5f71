/* The two halves of each way out of a lambda: it returns a code, and the host takes the jump. */
#include "outline/write_lambda.h"

/* One code. It stands for the jumps of an exit, or for a return that the host carries out. */
typedef struct {
  const FoExit *exit;
  FoNode *deferred;
} Route;

static bool is_return(const FoExit *exit) {
  return !exit->target;
}

static bool is_plain_variable(const FoOutput *output, const FoType *type) {
  return fo_type_is_scalar(type) && !fo_type_is_const(type) &&
         !strchr(fo_lambda_spell(output, type), '(');
}

/* What was deduced may be spelled with names that are not in scope, or have no name at all. */
static const char *result_type(const FoLambda *lambda) {
  const FoType *type = lambda->closure->result;
  if (!lambda->closure->is_deduced || fo_type_is_dependent(type))
    return fo_lambda_spell(lambda->output, type);
  if (lambda->closure->returning != FO_RETURNS_CODE && !fo_type_is_reference(type))
    return "auto";
  return fo_lambda_spell(lambda->output, type->canonical);
}

static void return_result(FoLambda *lambda) {
  FoOutput *output = lambda->output;
  const char *type = result_type(lambda);
  lambda->type = g_str_equal(type, "auto") ? NULL : type;
  lambda->head = "return ";
  if (lambda->closure->returning == FO_RETURNS_RESULT)
    return;
  const char *name = fo_name_local(output, "fenv_block");
  lambda->head = fo_arena_printf(output->arena, "auto %s = ", name);
  lambda->tail = ";";
  fo_lambda_add(lambda, lambda->after, "if constexpr (__is_same(decltype(%s()), void))", name);
  fo_lambda_add(lambda, lambda->after, "%s%s();", fo_layout_step(output), name);
  fo_lambda_add(lambda, lambda->after, "else");
  fo_lambda_add(lambda, lambda->after, "%sreturn %s();", fo_layout_step(output), name);
}

static void replace_jump(const FoLambda *lambda, FoNode *jump, const char *code) {
  FoEditor *editor = lambda->output->editor;
  fo_edit_node(editor, jump, FO_LAYER_JUMP,
               fo_text_of(editor, "return%s%s", *code ? " " : "", code));
}

/* `return x;` becomes `return value.set(x), CODE;`, or the like. */
static void store_value(const FoLambda *lambda, FoNode *jump, const char *code) {
  FoOutput *output = lambda->output;
  FoEditor *editor = output->editor;
  const char *name = fo_name_local(output, "fenv_value");
  const char *open = "static_cast<void>(";
  bool is_stored = g_ptr_array_find(lambda->closure->stored, jump, NULL);
  bool is_sequence = is_stored && fo_node_is_binary(fo_call_strip(jump + 1), FO_OP_COMMA);
  if (is_stored && is_plain_variable(output, lambda->closure->result))
    open = fo_arena_printf(output->arena, "%s%s = ", open, name);
  else if (is_stored)
    open = fo_arena_printf(output->arena, "%s.set(", name);
  if (jump->kind != FO_RETURN_STMT)
    fo_edit_token(editor, output->tree, fo_node_name_token(jump), FO_LAYER_NAME,
                  fo_text_of(editor, "return"));
  fo_edit_node(editor, jump + 1, FO_LAYER_JUMP,
               fo_text_wrap(editor,
                            fo_arena_printf(output->arena, "%s%s", open, is_sequence ? "(" : ""),
                            fo_arena_printf(output->arena, "%s)%s%s", is_sequence ? ")" : "",
                                            *code ? ", " : "", code)));
}

static void edit_jumps(const FoLambda *lambda, Route route, const char *code) {
  if (route.deferred) {
    replace_jump(lambda, route.deferred, code);
    return;
  }
  FO_FOR_EACH (FoNode, jump, route.exit->jumps)
    if (!is_return(route.exit) || jump->size == 1)
      replace_jump(lambda, jump, code);
    else if (!g_ptr_array_find(lambda->closure->deferred, jump, NULL))
      store_value(lambda, jump, code);
}

static void add_jump(const FoLambda *lambda, Route route) {
  FoOutput *output = lambda->output;
  FoText *text = lambda->after;
  if (route.deferred) {
    fo_text_copy(text, fo_node_span(route.deferred), 0, 0);
    fo_text_add(text, ";");
  } else if (route.exit->kind == FO_GOTO_STMT) {
    fo_text_add(text, "goto %s;", fo_node_name(route.exit->target));
  } else if (!is_return(route.exit)) {
    fo_text_add(text, "%s;", route.exit->kind == FO_BREAK_STMT ? "break" : "continue");
  } else {
    fo_text_add(text, "%s", route.exit->kind == FO_RETURN_STMT ? "return" : "co_return");
    if (lambda->closure->stored->len > 0)
      fo_text_add(text, " %s%s", fo_name_local(output, "fenv_value"),
                  is_plain_variable(output, lambda->closure->result) ? "" : ".get()");
    fo_text_add(text, ";");
  }
}

static GArray *find_routes(const FoLambda *lambda) {
  GArray *routes = fo_arena_array(lambda->output->arena, sizeof(Route));
  FO_FOR_EACH (FoExit, exit, lambda->outline->exits)
    if (!is_return(exit) || exit->jumps->len > lambda->closure->deferred->len)
      g_array_append_val(routes, ((Route){exit, NULL}));
  FO_FOR_EACH (FoNode, jump, lambda->closure->deferred)
    g_array_append_val(routes, ((Route){NULL, jump}));
  return routes;
}

static void declare_value(const FoLambda *lambda) {
  FoOutput *output = lambda->output;
  const char *name = fo_name_local(output, "fenv_value");
  if (is_plain_variable(output, lambda->closure->result)) {
    fo_lambda_add(lambda, lambda->before, "%s %s{};", result_type(lambda), name);
  } else {
    output->has_holders = fo_runtime_use(output, "FENV_HOLDERS");
    fo_lambda_add(lambda, lambda->before, "::fenv_outline::result<%s> %s{};",
                  fo_lambda_spell(output, lambda->closure->is_deduced
                                              ? lambda->closure->result->bare
                                              : fo_type_unqualified(lambda->closure->result)),
                  name);
  }
}

static void return_code(FoLambda *lambda) {
  FoOutput *output = lambda->output;
  const FoOutline *outline = lambda->outline;
  const GArray *routes = find_routes(lambda);
  const char *name = fo_name_local(output, "fenv_exit");
  bool has_code = routes->len + outline->falls_through > 1;
  if (lambda->closure->stored->len > 0)
    declare_value(lambda);
  if (has_code) {
    lambda->head = fo_arena_printf(output->arena, "const int %s = ", name);
    lambda->type = "int";
    lambda->ends_with_code = outline->falls_through;
  }
  for (unsigned i = 0; i < routes->len; i++) {
    Route route = g_array_index(routes, Route, i);
    bool is_certain = !outline->falls_through && i + 1 == routes->len;
    edit_jumps(lambda, route, has_code ? fo_arena_printf(output->arena, "%u", i + 1) : "");
    if (!is_certain)
      fo_lambda_add(lambda, lambda->after, "if (%s == %u)", name, i + 1);
    fo_lambda_add(lambda, lambda->after, "%s", is_certain ? "" : fo_layout_step(output));
    add_jump(lambda, route);
  }
  if (routes->len == 0 && !outline->falls_through)
    fo_lambda_add(lambda, lambda->after, "__builtin_unreachable();");
  if (outline->fallthrough) {
    fo_edit_node(output->editor, outline->fallthrough, FO_LAYER_JUMP,
                 fo_text_of(output->editor, "%s", ""));
    fo_lambda_add(lambda, lambda->after, "%s",
                  fo_layout_text(output, fo_node_span(outline->fallthrough)));
  }
}

void fo_lambda_route_exits(FoLambda *lambda) {
  FoOutput *output = lambda->output;
  FO_FOR_EACH (FoNode, name, lambda->closure->moved)
    fo_edit_node(output->editor, name, FO_LAYER_JUMP,
                 fo_text_wrap(output->editor,
                              fo_arena_printf(output->arena, "static_cast<decltype(%s) &&>(",
                                              fo_node_name(name)),
                              ")"));
  if (lambda->closure->returning == FO_RETURNS_CODE)
    return_code(lambda);
  else
    return_result(lambda);
}

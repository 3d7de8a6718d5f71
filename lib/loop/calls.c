/* Reads calls: of the library's functions that vectors have, and of small helpers, operators,
 * constructors and destructors, whose bodies are read in their place. */
#include "loop/reader.h"
#include "strict/strict.h"

enum { MAX_DEPTH = 8, MAX_HELPER_BYTES = 8000, MAX_HELPER_NODES = 1000 };

static const struct {
  const char *names;
  FoValueKind kind;
  int arguments;
} FUNCTIONS[] = {
    {"fabs abs", FO_VALUE_ABS, 1},
    {"copysign", FO_VALUE_COPYSIGN, 2},
    {"sqrt", FO_VALUE_SQRT, 1},
    {"fma", FO_VALUE_FMA, 3},
    {"lrint llrint", FO_VALUE_LRINT, 1},
    {"rint", FO_VALUE_RINT, 1},
    {"nearbyint", FO_VALUE_NEARBYINT, 1},
    {"floor", FO_VALUE_FLOOR, 1},
    {"ceil", FO_VALUE_CEIL, 1},
    {"trunc", FO_VALUE_TRUNC, 1},
    {"exp exp2 expm1 log log2 log10 log1p cbrt sin cos tan asin acos atan sinh cosh tanh",
     FO_VALUE_LIBRARY, 1},
    {"pow atan2 hypot fmin fmax", FO_VALUE_LIBRARY, 2}};

FoFrame fo_frame_new(FoReader *reader, const char *helper, FoState state) {
  FoCountedLoop *loop = reader->loop;
  return (FoFrame){helper,
                   fo_arena_table(loop->arena, NULL, NULL),
                   .mask = loop->at.mask,
                   .state = state,
                   .left = fo_cell_new(reader, loop->no),
                   .depth = reader->frame ? reader->frame->depth + 1 : 0};
}

/* The overloads of C++ convert their arguments to the type of the result. */
static FoValue *read_math(FoReader *reader, FoNode *call, FoValueKind kind, int count) {
  FoNode *first = fo_call_argument(call, 0);
  FoTypeKind type = kind == FO_VALUE_LRINT && first ? first->type->kind : call->type->kind;
  FoValue value = {kind, kind == FO_VALUE_LRINT ? FO_TYPE_INT : type,
                   .function = fo_arena_printf(reader->loop->arena, "%s", fo_loop_callee(call))};
  if (!fo_loop_is_real(type) || fo_call_argument_count(call) != count)
    return fo_read_refuse(reader, call, "it computes in a type other than float and double");
  for (int i = 0; i < count; i++)
    value.operands[i] = fo_read_as(reader, fo_call_argument(call, i), type);
  return fo_value_make(reader->loop, value);
}

/* `test < limit ? yes : no` */
static FoValue *choose(FoCountedLoop *loop, FoValue *test, FoValue *limit, FoValue *yes,
                       FoValue *no) {
  return fo_value_select(loop, fo_value_binary(loop, FO_OP_LT, test, limit), yes, no);
}

/* C++20 [alg.min.max] and [alg.clamp]. NULL if the call is not of these. */
static FoValue *read_extremum(FoReader *reader, FoNode *call) {
  FoCountedLoop *loop = reader->loop;
  FoTypeKind type = call->type->kind;
  bool clamps = fo_loop_calls_standard(call, "clamp") && !fo_loop_library_checks(call->tree->unit);
  if ((!clamps && !fo_loop_calls_standard(call, "min max")) || fo_number_type(type).size < 4 ||
      fo_call_argument_count(call) != 2 + clamps || fo_call_argument(call, 0)->type->kind != type ||
      (loop->facts->config->in_place && fo_node_has_child(fo_node_strip(call + 1), FO_TYPE_REF)))
    return NULL;
  FoValue *value = fo_read_as(reader, fo_call_argument(call, 0), type);
  unsigned assignments = reader->assignments;
  FoValue *limit = fo_read_as(reader, fo_call_argument(call, 1), type);
  if (!fo_loop_calls_standard(call, "min"))
    value = choose(loop, value, limit, limit, value);
  if (clamps)
    limit = fo_read_as(reader, fo_call_argument(call, 2), type);
  if (assignments != reader->assignments && fo_node_strip(fo_call_argument(call, 0))->category)
    fo_read_refuse(reader, call, "it keeps a reference to one of two objects");
  return fo_loop_calls_standard(call, "max") ? value : choose(loop, limit, value, limit, value);
}

static FoValue *read_integer_abs(FoReader *reader, FoNode *call) {
  FoCountedLoop *loop = reader->loop;
  FoValue *value = fo_read_as(reader, fo_call_argument(call, 0), FO_TYPE_INT);
  return choose(loop, value, fo_value_number(loop, 0, FO_TYPE_INT), fo_value_negate(loop, value),
                value);
}

static FoValue *read_library(FoReader *reader, FoNode *call) {
  const char *name = fo_loop_callee(call);
  if (g_str_equal(name, "abs") && call->type->kind == FO_TYPE_INT && !reader->loop->is_stretch &&
      fo_call_argument_count(call) == 1)
    return read_integer_abs(reader, call);
  for (size_t i = 0; *name && i < G_N_ELEMENTS(FUNCTIONS); i++)
    if (fo_is_one_of(name, FUNCTIONS[i].names) &&
        FUNCTIONS[i].kind != (reader->loop->is_stretch ? FO_VALUE_COPYSIGN : FO_VALUE_LIBRARY))
      return read_math(reader, call, FUNCTIONS[i].kind, FUNCTIONS[i].arguments);
  if (g_str_equal(name, "expect") && fo_call_argument(call, 1) &&
      !fo_call_argument(call, 1)->has_side_effects)
    return fo_read_value(reader, fo_call_argument(call, 0));
  return fo_read_environment(reader, call) ?: fo_read_classification(reader, call) ?: read_extremum(reader, call);
}

static FoTree *tree_of(FoReader *reader, FoDecl *decl, FoSource *source) {
  if (!g_hash_table_contains(reader->trees, decl))
    g_hash_table_insert(reader->trees, decl, fo_tree_new(decl, source));
  return g_hash_table_lookup(reader->trees, decl);
}

/* What keeps the function or the field's initializer out of the loop; or NULL. */
static const char *doubt(FoNode *root) {
  if (root->tree->is_too_deep || root->size > MAX_HELPER_NODES)
    return "is too long";
  FO_FOR_EACH (FoAttribute, attribute, fo_decl_attributes(root->decl))
    if (!fo_is_one_of(attribute->name, "noinline always_inline unused maybe_unused nodiscard const "
                                       "pure warn_unused_result hot nonnull nothrow abi_tag"))
      return "has an attribute";
  if (fo_decl_hides_attribute(root->decl, "optimize") ||
      fo_decl_hides_attribute(root->decl, "target"))
    return "has an attribute";
  FO_FOR_SUBTREE (node, root)
    if (fo_loop_obstacle_in(node))
      return "has a jump, an asm statement or volatile data";
  FO_FOR_CHILDREN (code, root)
    if ((fo_kind_is_expression(code->kind) || fo_kind_is_statement(code->kind)) &&
        fo_node_is_placed(code) && fo_loop_doubt_helper(code))
      return fo_loop_doubt_helper(code);
  return NULL;
}

/* An instance of the template may have another definition of its member. */
static bool is_in_template(const FoDecl *function) {
  for (const FoDecl *scope = fo_decl_parent(function); scope; scope = fo_decl_parent(scope))
    if (scope->kind == FO_CLASS_TEMPLATE_DECL || scope->kind == FO_OTHER_DECL)
      return true;
  return false;
}

FoNode *fo_read_definition(FoReader *reader, FoNode *call, FoDecl *function) {
  FoCountedLoop *loop = reader->loop;
  const FoSummary *callee = fo_summaries_get(loop->facts->summaries, function);
  const char *why = NULL;
  FoNode *root = NULL;
  if (callee->role == FO_GETS_MODE || fo_role_uses_environment(callee->role))
    why = "uses the environment";
  else if (callee->role == FO_EXACT_MATH || fo_role_computes(callee->role))
    why = loop->is_stretch ? "is not a function that the tool follows" : "has no exact vector form";
  else if (!callee->source || fo_source_is_toolchain(callee->source))
    why = "is not a helper that can be seen";
  else if (loop->facts->config->in_place)
    why = "may be edited after the loop has been rewritten in place";
  else if (fo_decl_is(function, FO_IS_VIRTUAL) || is_in_template(function) ||
           fo_strict_may_be_replaced(callee))
    why = "may be replaced by another definition";
  else if (reader->frame->depth >= MAX_DEPTH ||
           callee->body.end - callee->body.begin > MAX_HELPER_BYTES)
    why = "is too long";
  else
    why = doubt(root = tree_of(reader, callee->definition, callee->source)->root);
  if (!why && fo_node_body(root) && !fo_type_is_variadic(root->type))
    return root;
  fo_read_refuse(reader, call,
                 fo_arena_printf(loop->arena, "it calls '%s', which %s", callee->name,
                                 why ?: "has no plain body"));
  return NULL;
}

FoFrame fo_frame_for(FoReader *reader, FoNode *root) {
  FoCountedLoop *loop = reader->loop;
  loop->has_helpers = true;
  return fo_frame_new(
      reader, fo_decl_name(root->decl),
      fo_pragmas_file_state(loop->facts->pragmas, root->tree->source, fo_node_span(root).begin));
}

static void bind_arguments(FoReader *reader, FoFrame *frame, FoNode *root, FoNode *call,
                           unsigned index) {
  FO_FOR_CHILDREN (parameter, root) {
    if (parameter->kind != FO_PARAM_DECL)
      continue;
    FoNode *argument = fo_call_argument(call, index++);
    if (!argument ||
        (parameter->type->kind == FO_TYPE_RECORD && !fo_type_is_trivial(parameter->type)))
      fo_read_refuse(reader, call, "it passes a default argument or an object with a destructor");
    else
      g_hash_table_insert(frame->bindings, parameter, fo_read_binding(reader, parameter, argument));
  }
  if (fo_call_argument(call, index))
    fo_read_refuse(reader, call, "it passes more arguments than there are parameters");
}

void fo_read_in_frame(FoReader *reader, FoFrame *frame, FoRead *read, FoNode *node,
                      const FoObject *target) {
  FoFrame *caller = reader->frame;
  reader->frame = frame;
  read(reader, node, target);
  reader->frame = caller;
}

/* The object of a member function. */
static FoObject read_self(FoReader *reader, FoNode *call, bool is_argument) {
  FoNode *object = is_argument ? fo_call_argument(call, 0) : fo_call_object(call);
  if (object)
    return object->type->kind == FO_TYPE_POINTER ? fo_read_pointee(reader, object)
                                                 : fo_read_object(reader, object);
  FoDecl *class = fo_decl_parent(call->decl);
  if (!fo_read_is_own(reader) || fo_decl_parent(call->tree->root->decl) != class)
    return reader->frame->self;
  return (FoObject){fo_decl_type(class),
                    .anchor = {FO_ANCHOR_THIS, .node = call},
                    {.terms = fo_arena_array(reader->loop->arena, sizeof(FoTerm))}};
}

static FoObject read_helper(FoReader *reader, FoNode *call) {
  bool is_member = call->decl->kind != FO_FUNCTION_DECL;
  bool is_argument =
      is_member && fo_call_argument_count(call) > (int)fo_decl_parameters(call->decl)->len;
  if (is_argument && fo_decl_is(call->decl, FO_IS_DEFAULTED) &&
      g_str_equal(fo_decl_name(call->decl), "operator=")) {
    FoObject source = fo_read_object(reader, fo_call_argument(call, 1));
    FoObject target = read_self(reader, call, true);
    fo_object_copy(reader, target, source);
    reader->assignments++;
    return target;
  }
  FoNode *root = fo_read_definition(reader, call, call->decl);
  if (!root)
    return (FoObject){.type = call->type};
  FoFrame frame = fo_frame_for(reader, root);
  frame.lambda = is_argument ? fo_closure_lambda(reader, fo_call_argument(call, 0)) : NULL;
  if (is_member && !frame.lambda &&
      (is_argument || fo_call_object(call) || !fo_decl_is(call->decl, FO_IS_STATIC_METHOD)))
    frame.self = read_self(reader, call, is_argument);
  bind_arguments(reader, &frame, root, call, is_argument);
  frame.returns_reference = call->category == FO_GLVALUE;
  if (!frame.returns_reference && call->type->kind == FO_TYPE_RECORD &&
      !fo_type_is_trivial(call->type))
    fo_read_refuse(reader, call, "it has a temporary with a destructor");
  frame.result = fo_object_new(reader, call->type, NULL);
  fo_read_in_frame(reader, &frame, fo_read_statement, fo_node_body(root), NULL);
  return frame.result;
}

FoObject fo_read_call(FoReader *reader, FoNode *call) {
  if (!call->decl)
    return fo_read_refuse_object(reader, call, "it calls a function through a pointer");
  FoObject result;
  if (fo_complex_read_call(reader, call, &result))
    return result;
  FoValue *value = read_library(reader, call);
  if (!value)
    return read_helper(reader, call);
  result = fo_object_new(reader, call->type, NULL);
  fo_object_store(reader, result, value);
  result.copied_at = call->category == FO_GLVALUE ? reader->assignments : 0;
  return result;
}

/* A member that the constructor does not name gets the value in its declaration, if any. Else
 * `T()` may make it zero, which the tree does not tell from leaving it as it is. */
static void read_default(FoReader *reader, FoDecl *field, FoObject object, bool may_be_zero) {
  FoSource *source = fo_decl_locate(field, &(unsigned){0});
  FoNode *root =
      source && !fo_source_is_toolchain(source) ? tree_of(reader, field, source)->root : NULL;
  FoNode *value = root ? fo_node_last_child(root) : NULL;
  if (value && fo_kind_is_expression(value->kind) && !value->is_constant && !doubt(root)) {
    FoFrame frame = fo_frame_for(reader, root);
    FoObject member = fo_object_field(reader, object, field);
    frame.self = object;
    fo_read_in_frame(reader, &frame, fo_read_into, value, &member);
  } else if (!root || doubt(root) || !fo_type_is_pod(fo_decl_type(field))) {
    fo_read_refuse(reader, NULL, "it builds a member in a way that is not known");
  } else if (may_be_zero) {
    fo_object_clear(reader, fo_object_field(reader, object, field));
  }
}

static void read_members(FoReader *reader, FoNode *root, FoFrame *frame, FoObject object) {
  FO_FOR_EACH (FoDecl, field, fo_type_fields(object.type)) {
    FoNode *value = NULL;
    for (FoNode *child = root ? fo_node_child(root, 0) : NULL; child; child = fo_node_next(child))
      if (child->kind == FO_MEMBER_REF && child->decl == field)
        value = fo_node_next(child);
    FoObject member = fo_object_field(reader, object, field);
    if (value)
      fo_read_in_frame(reader, frame, fo_read_into, value, &member);
    else
      read_default(reader, field, object, !root);
  }
}

void fo_read_constructor(FoReader *reader, FoNode *call, FoObject object) {
  bool is_defaulted = fo_decl_is(call->decl, FO_IS_DEFAULTED);
  FoNode *first = fo_call_argument(call, 0);
  if (fo_loop_complex_part(object.type)) {
    fo_complex_construct(reader, call, object);
    return;
  }
  if (is_defaulted && first) {
    fo_object_copy(reader, object, fo_read_object(reader, first));
    return;
  }
  /* `fenv_t saved;` */
  if (is_defaulted && fo_type_is_pod(object.type) && fo_decl_is(call->decl, FO_IS_SYSTEM) &&
      call->size == 1 && call->parent->kind == FO_VAR_DECL)
    return;
  /* A compiler may leave out a copy, and with it whatever the constructor does. */
  if (fo_type_bases(object.type)->len > 0 ||
      (first && fo_type_same(first->type, object.type) && !fo_call_argument(call, 1)))
    fo_read_refuse(reader, call, "it builds a class with a base, or with a copy constructor");
  FoNode *root = is_defaulted ? NULL : fo_read_definition(reader, call, call->decl);
  if (!root) {
    read_members(reader, NULL, NULL, object);
    return;
  }
  FO_FOR_CHILDREN (child, root)
    if (fo_kind_is_expression(child->kind) && child[-1].kind != FO_MEMBER_REF)
      fo_read_refuse(reader, call, "it builds a member in a way that is not known");
  FoFrame frame = fo_frame_for(reader, root);
  frame.self = object;
  frame.result.type = fo_decl_result(call->decl);
  bind_arguments(reader, &frame, root, call, 0);
  read_members(reader, root, &frame, object);
  fo_read_in_frame(reader, &frame, fo_read_statement, fo_node_body(root), NULL);
}

void fo_read_destructor(FoReader *reader, FoObject object) {
  g_autoptr(GPtrArray) destructors = g_ptr_array_new();
  if (reader->loop->obstacle.rule)
    return;
  fo_type_destructors(object.type, destructors);
  if (destructors->len != 1 ||
      !fo_type_same(fo_decl_type(fo_decl_parent(destructors->pdata[0])), object.type)) {
    fo_read_refuse(reader, NULL, "it destroys an object in a way that is not known");
    return;
  }
  FoNode *root = fo_read_definition(reader, NULL, destructors->pdata[0]);
  if (!root)
    return;
  FoFrame frame = fo_frame_for(reader, root);
  frame.self = object;
  frame.result.type = fo_decl_result(root->decl);
  fo_read_in_frame(reader, &frame, fo_read_statement, fo_node_body(root), NULL);
}

/* Reads std::transform and std::for_each as loops, whose body is a call of their last argument. */
#include "loop/reader.h"

static const char NOT_PLAIN[] = "its lambda is not a plain one";

FoNode *fo_loop_strip_copies(FoNode *node) {
  node = fo_call_strip(node);
  return fo_call_is_elided(node) ? fo_loop_strip_copies(node + 1) : node;
}

/* The call of the algorithm that is all of the statement, or NULL. */
static FoNode *algorithm_in(FoNode *node) {
  FoNode *call = fo_node_strip(node);
  bool is_algorithm = fo_call_is_dependent(call)
                          ? fo_is_one_of(fo_call_dependent_name(call), "transform for_each")
                          : fo_loop_calls_standard(call, "transform for_each");
  return is_algorithm ? call : NULL;
}

bool fo_loop_is_algorithm(FoNode *node) {
  return node->tree->unit->is_cxx && fo_kind_is_expression(node->kind) && node->parent &&
         fo_kind_is_statement(node->parent->kind) && algorithm_in(node) &&
         fo_node_is_discarded(node) && (!fo_node_is_loop(node->parent) || !fo_node_next(node));
}

FoNode *fo_loop_callable(FoNode *algorithm) {
  return fo_loop_strip_copies(fo_node_last_child(algorithm_in(algorithm)));
}

bool fo_loop_is_generic_lambda(const FoNode *node) {
  return node->kind == FO_LAMBDA_EXPR && fo_decl_kind(node->decl) != FO_METHOD_DECL;
}

void fo_loop_read_ranges(FoCountedLoop *loop) {
  FoNode *call = algorithm_in(loop->node);
  for (int i = 0; i < fo_call_argument_count(call) - 1; i++) {
    FoNode *iterator = fo_call_argument(call, i);
    if (!iterator || !fo_loop_is_address(iterator->type) || !fo_loop_is_invariant(loop, iterator))
      fo_loop_decline(loop, call, "its iterators are not plain ones over contiguous elements");
    else if (i == 1)
      loop->end = fo_loop_strip_copies(iterator);
    else
      g_ptr_array_add(loop->ranges, fo_loop_strip_copies(iterator));
  }
}

static FoObject element_of(FoReader *reader, FoNode *range) {
  const FoType *type = fo_loop_element(range->type);
  FoAffine address = {fo_arena_array(reader->loop->arena, sizeof(FoTerm)),
                      .stride = fo_type_size(type)};
  g_array_append_val(address.terms, ((FoTerm){range, 1}));
  fo_read_quote(reader, range);
  return (FoObject){type, .anchor = {FO_ANCHOR_ELEMENT, .node = range}, address};
}

void fo_read_element(FoReader *reader, FoFrame *frame, FoNode *declaration, FoNode *range) {
  FoObject *object = FO_NEW(reader->loop->arena, FoObject);
  FoObject element = *object = element_of(reader, range);
  if (!fo_type_is_reference(declaration->type)) {
    *object = fo_object_new(reader, declaration->type, fo_decl_name(declaration->decl));
    fo_object_copy(reader, *object, element);
  } else if (!fo_type_same(fo_type_inner(declaration->type), element.type)) {
    fo_read_refuse(reader, NULL, "it converts a pointer or a reference");
  }
  if (!frame->helper)
    g_ptr_array_add(reader->loop->relied_on, declaration);
  g_hash_table_insert(frame->bindings, declaration, object);
}

/* Its body is quoted outside it, so each name that it captures must mean the same there. */
static void check_lambda(FoReader *reader, FoNode *lambda) {
  FoSpan heading = {fo_node_span(lambda).begin, fo_node_span(fo_node_body(lambda)).begin};
  FO_FOR_TOKENS (token, lambda->tree->source, heading)
    if (fo_token_is_one_of(token, "mutable {") || token->call ||
        (fo_token_is(token, "=") && token[-1].is_word) ||
        (fo_token_is(token, "(") && token[-1].is_word) ||
        (fo_token_is(token, "->") && reader->loop->facts->config->in_place))
      fo_read_refuse(reader, lambda, NOT_PLAIN);
}

/* Runs `function`, in its frame, on the iteration's elements. */
static void apply(FoReader *reader, FoFrame *frame, FoNode *function) {
  FoCountedLoop *loop = reader->loop;
  bool transforms = loop->ranges->len > 1;
  const FoType *result = fo_decl_result(function->decl);
  unsigned inputs = 0;
  FO_FOR_CHILDREN (parameter, function)
    if (parameter->kind == FO_PARAM_DECL && inputs++ < loop->ranges->len)
      fo_read_element(reader, frame, parameter, loop->ranges->pdata[inputs - 1]);
  if (inputs + transforms != loop->ranges->len || fo_type_is_reference(result) ||
      (result->kind == FO_TYPE_RECORD && !fo_type_is_trivial(result))) {
    fo_read_refuse(reader, NULL, NOT_PLAIN);
    return;
  }
  frame->result = fo_object_new(reader, result, NULL);
  fo_read_in_frame(reader, frame, fo_read_statement, fo_node_body(function), NULL);
  if (transforms)
    fo_object_copy(reader, element_of(reader, loop->ranges->pdata[inputs]), frame->result);
}

/* The function that the algorithm's instance calls: overloading and deduction have chosen it. */
static FoDecl *function_of(const FoCountedLoop *loop, const FoNode *callable) {
  if (callable->kind == FO_NAME_EXPR && fo_decl_kind(callable->decl) == FO_FUNCTION_DECL)
    return callable->decl;
  const FoSummary *algorithm =
      fo_summaries_of_call(loop->facts->summaries, algorithm_in(loop->node));
  FoDecl *found = NULL;
  if (algorithm && algorithm->callees && callable->type->kind == FO_TYPE_RECORD)
    FO_FOR_EACH (FoSummary, callee, algorithm->callees) {
      if (!g_str_equal(callee->name, "operator()") || callee->decl == found ||
          !fo_type_same(fo_decl_type(fo_decl_parent(callee->decl)), callable->type))
        continue;
      if (found)
        return NULL;
      found = callee->decl;
    }
  return found;
}

static GPtrArray *state_of(FoReader *reader, FoObject object) {
  GPtrArray *values = fo_arena_list(reader->loop->arena);
  g_autoptr(GArray) numbers = fo_object_numbers(reader, object);
  for (unsigned i = 0; i < numbers->len; i++)
    g_ptr_array_add(values, fo_object_load(reader, g_array_index(numbers, FoObject, i)));
  return values;
}

static bool has_stored(const FoCountedLoop *loop) {
  FO_FOR_EACH (FoAccess, access, loop->accesses)
    if (access->first_store)
      return true;
  return false;
}

/* The object is made once for the vector loop, and again for the scalar one. So making it must
 * change nothing, and no call may change it. */
static void apply_object(FoReader *reader, FoFrame *frame, FoNode *function, FoNode *callable) {
  FoCountedLoop *loop = reader->loop;
  frame->self = fo_object_new(reader, callable->type, NULL);
  fo_read_into(reader, callable, &frame->self);
  bool is_pure = !has_stored(loop) && !fo_loop_uses_environment(loop);
  bool computes = false;
  FO_FOR_EACH (FoValue, value, loop->values)
    computes |= fo_value_is_operation(value);
  const GPtrArray *before = state_of(reader, frame->self);
  apply(reader, frame, function);
  const GPtrArray *after = state_of(reader, frame->self);
  for (unsigned i = 0; i < MIN(before->len, after->len); i++)
    is_pure &= before->pdata[i] == after->pdata[i];
  if (!is_pure || (computes && fo_loop_uses_environment(loop)))
    fo_read_refuse(reader, callable, "its function object has effects, or a state that changes");
}

void fo_read_algorithm(FoReader *reader, FoNode *callable) {
  if (callable->kind == FO_LAMBDA_EXPR && !fo_loop_is_generic_lambda(callable)) {
    check_lambda(reader, callable);
    apply(reader, reader->frame, callable);
    return;
  }
  FoDecl *decl = function_of(reader->loop, callable);
  FoNode *function = decl ? fo_read_definition(reader, callable, decl) : NULL;
  if (!function) {
    fo_read_refuse(reader, callable, "it is not known which function it calls");
    return;
  }
  FoFrame frame = fo_frame_for(reader, function);
  frame.lambda = fo_closure_lambda(reader, callable);
  bool is_closure =
      decl->kind != FO_FUNCTION_DECL && fo_decl_is(fo_decl_parent(decl), FO_IS_UNNAMED);
  if (frame.lambda || decl->kind == FO_FUNCTION_DECL ||
      (is_closure && callable->kind == FO_NAME_EXPR))
    apply(reader, &frame, function);
  else if (is_closure)
    fo_read_refuse(reader, callable, NOT_PLAIN);
  else
    apply_object(reader, &frame, function, callable);
}

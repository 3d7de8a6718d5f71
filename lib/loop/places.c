/* Finds the object that an lvalue or a pointer stands for, and initializes new ones. An object in
 * memory is always named by text of the loop itself, perhaps with an offset. */
#include "loop/reader.h"

static const char UNEVEN[] = "it does not step evenly through its elements";

static FoObject *binding_of(const FoReader *reader, const FoNode *name) {
  return name->kind == FO_NAME_EXPR ? g_hash_table_lookup(reader->frame->bindings, name->target)
                                    : NULL;
}

static bool is_pointer(const FoNode *declaration) {
  return declaration->type->kind == FO_TYPE_POINTER ||
         (declaration->kind == FO_PARAM_DECL && fo_type_is_array(declaration->type));
}

/* It passes over what leaves an object as it is. */
static FoNode *unwrap(FoNode *node) {
  for (;;) {
    bool is_record = node->type->kind == FO_TYPE_RECORD;
    bool wraps = node->kind == FO_PAREN_EXPR || fo_node_is_unary(node, FO_OP_EXTENSION) ||
                 (fo_node_is_implicit(node) && node->category != FO_PRVALUE) ||
                 (fo_call_is_elided(node) && fo_type_is_trivial(node->type)) ||
                 (is_record && (fo_node_is_implicit(node) || fo_loop_cast_operand(node)));
    if (!wraps || node->size == 1 || !fo_type_same(node->type, fo_node_last_child(node)->type))
      return node;
    node = fo_node_last_child(node);
  }
}

static FoObject read_temporary(FoReader *reader, FoNode *node) {
  if (node->type->kind == FO_TYPE_RECORD && !fo_type_is_trivial(node->type))
    return fo_read_refuse_object(reader, node, "it has a temporary with a destructor");
  FoObject temporary = fo_object_new(reader, node->type, NULL);
  if (node->type->kind != FO_TYPE_RECORD && node->type->kind != FO_TYPE_COMPLEX &&
      !fo_type_is_array(node->type))
    fo_object_store(reader, temporary, fo_read_value(reader, node));
  else
    fo_read_into(reader, node, &temporary);
  if (node->category != FO_PRVALUE && node->kind != FO_COMPOUND_LITERAL)
    temporary.copied_at = reader->assignments;
  return temporary;
}

/* The object so many elements after the first. */
static FoObject advance(FoReader *reader, FoObject first, FoValue *count, long long sign) {
  FoValue **operands = count->operands;
  long long size = fo_type_size(first.type);
  bool is_wide = count->type == FO_TYPE_INT || fo_number_type(count->type).size == 8;
  if (reader->loop->obstacle.rule)
    return first;
  if (count->kind == FO_VALUE_NUMBER && size > 0 && size < 1 << 20 && ABS(count->number) < 1 << 20)
    return fo_object_part(reader, first, sign * (long long)count->number * size, first.type);
  if (count->kind == FO_VALUE_CONVERT && fo_number_type(count->type).size == 8 &&
      fo_loop_is_index(operands[0]->type))
    return advance(reader, first, operands[0], sign);
  if (count->kind == FO_VALUE_BINARY && is_wide && (count->op & (FO_OP_ADD | FO_OP_SUB)))
    return advance(reader, advance(reader, first, operands[0], sign), operands[1],
                   count->op == FO_OP_ADD ? sign : -sign);
  bool is_quoted = count->kind == FO_VALUE_INDEX || count->kind == FO_VALUE_INVARIANT;
  if (!is_quoted || sign < 0 || !first.anchor.node || first.anchor.form != FO_ANCHOR_POINTEE ||
      first.anchor.index || !fo_type_same(first.type, fo_loop_element(first.anchor.node->type)) ||
      !fo_loop_add_index(reader->loop, count->node, first.type, &first.address))
    return fo_read_refuse_object(reader, NULL, UNEVEN);
  first.anchor.index = count->node;
  return fo_object_part(reader, first, 0, first.type);
}

static FoObject read_self(FoReader *reader, FoNode *node) {
  return reader->frame->self.type ? reader->frame->self
                                  : fo_read_refuse_object(reader, node, UNEVEN);
}

static FoObject read_captured(FoReader *reader, FoNode *node,
                              FoObject (*read)(FoReader *reader, FoNode *node)) {
  FoFrame *frame = fo_closure_leave(reader);
  FoObject object = read(reader, node);
  reader->frame = frame;
  return object;
}

/* The first element of a container of the loop's own text. */
static FoObject read_front(FoReader *reader, FoNode *container) {
  FoObject front = {fo_loop_element(container->type),
                    .anchor = {FO_ANCHOR_POINTEE, .node = container},
                    {.terms = fo_arena_array(reader->loop->arena, sizeof(FoTerm))}};
  if (!fo_loop_is_invariant(reader->loop, container))
    return fo_read_refuse_object(reader, NULL, UNEVEN);
  g_array_append_val(front.address.terms, ((FoTerm){container, 1}));
  fo_read_quote(reader, container);
  return front;
}

FoObject fo_read_pointee(FoReader *reader, FoNode *node) {
  FoObject object = {fo_loop_element(node->type), .anchor = {FO_ANCHOR_POINTEE, .node = node}};
  FoNode *operand = fo_loop_cast_operand(node);
  if (!fo_read_goes_on(reader) || !fo_loop_is_address(node->type))
    return fo_read_refuse_object(reader, node, UNEVEN);
  if (operand && fo_loop_is_address(operand->type) &&
      fo_type_same(object.type, fo_loop_element(operand->type)))
    return fo_read_pointee(reader, operand);
  FoNode *captured = fo_closure_captured(reader, node);
  if (captured)
    return read_captured(reader, captured, fo_read_pointee);
  if (fo_node_is_unary(node, FO_OP_ADDRESS))
    return fo_read_object(reader, node + 1);
  if (fo_type_is_array(node->type) && node->kind == FO_MEMBER_EXPR && fo_read_is_own(reader) &&
      !fo_node_has_address(node))
    return fo_read_refuse_object(reader, node, "it uses a member that is not a plain one");
  if (fo_read_is_own(reader) && fo_loop_read_affine(reader->loop, node, &object.address)) {
    fo_read_quote(reader, node);
    return object;
  }
  if (binding_of(reader, node) && is_pointer(node->target))
    return *binding_of(reader, node);
  if (node->kind == FO_THIS_EXPR)
    return read_self(reader, node);
  if (fo_node_is_binary(node, FO_OP_ADD | FO_OP_SUB))
    return advance(reader, fo_read_pointee(reader, node + 1),
                   fo_read_value(reader, fo_node_last_child(node)), node->op == FO_OP_ADD ? 1 : -1);
  if (node->type->kind != FO_TYPE_CONSTANT_ARRAY || operand ||
      (node->kind == FO_NAME_EXPR && !binding_of(reader, node)))
    return fo_read_refuse_object(reader, node, UNEVEN);
  FoObject array = fo_read_object(reader, node);
  array.anchor.is_part = true;
  array.variable = NULL;
  return fo_object_part(reader, array, 0, object.type);
}

static FoObject read_member(FoReader *reader, FoNode *node) {
  FoNode *base = node->size > 1 && fo_kind_is_expression(node[1].kind) ? node + 1 : NULL;
  FoObject whole = !base                            ? read_self(reader, node)
                   : fo_loop_is_address(base->type) ? fo_read_pointee(reader, base)
                                                    : fo_read_object(reader, base);
  if (whole.anchor.node && base && base->category == FO_GLVALUE && !fo_node_has_address(node))
    return fo_read_refuse_object(reader, node, "it uses a member that is not a plain one");
  return fo_object_field(reader, whole, node->decl);
}

static bool read_own_lvalue(FoReader *reader, FoNode *node, FoObject *object) {
  *object = (FoObject){node->type, .anchor = {FO_ANCHOR_LVALUE, .node = node},
                       .variable = fo_loop_local_variable(node)};
  if (!fo_read_is_own(reader) || node->category != FO_GLVALUE ||
      !fo_loop_read_address(reader->loop, node, &object->address))
    return false;
  /* The text would name the derived object, in which its base may lie anywhere. */
  if (fo_node_is_implicit(node))
    fo_read_refuse(reader, node, "it uses the base of a class");
  else if (fo_loop_steps_pointer(node) && !fo_read_is_certain(reader))
    fo_read_refuse(reader, node, UNEVEN);
  else if (fo_loop_steps_pointer(node))
    fo_loop_induction(reader->loop, node[2].target)->is_reached = true;
  object->name = object->variable ? fo_node_name(node) : NULL;
  fo_read_quote(reader, node);
  return true;
}

/* `a[k++]` is named `a[k]`. Source that is rewritten in place could not test the type of that. */
static bool read_stepped(FoReader *reader, FoNode *node, FoObject *object) {
  FoNode *index = fo_loop_stepped_index(node);
  *object = (FoObject){node->type, .anchor = {FO_ANCHOR_POINTEE, .node = node + 1, .index = index}};
  if (!fo_read_is_own(reader) || !fo_read_is_certain(reader) ||
      reader->loop->facts->config->in_place ||
      !fo_loop_read_stepped(reader->loop, node, &object->address))
    return false;
  fo_loop_induction(reader->loop, index->target)->is_reached = true;
  fo_read_quote(reader, node + 1);
  fo_read_quote(reader, index);
  return true;
}

FoObject fo_read_object(FoReader *reader, FoNode *node) {
  FoObject object;
  node = unwrap(node);
  if (!fo_read_goes_on(reader))
    return (FoObject){.type = node->type};
  if (binding_of(reader, node) && !is_pointer(node->target))
    return *binding_of(reader, node);
  FoNode *captured = fo_closure_captured(reader, node);
  if (captured)
    return read_captured(reader, captured, fo_read_object);
  FoNode *container = fo_loop_container(node) == node + 1
                          ? fo_closure_captured(reader, fo_node_strip(node + 1))
                          : NULL;
  if (container && fo_loop_is_container(container->type))
    return advance(reader, read_captured(reader, container, read_front),
                   fo_read_value(reader, fo_node_last_child(node)), 1);
  if (read_own_lvalue(reader, node, &object) || read_stepped(reader, node, &object))
    return object;
  if (node->kind == FO_MEMBER_EXPR && fo_decl_kind(node->decl) == FO_FIELD_DECL)
    return read_member(reader, node);
  if (node->kind == FO_SUBSCRIPT_EXPR)
    return advance(reader, fo_read_pointee(reader, node + 1),
                   fo_read_value(reader, fo_node_last_child(node)), 1);
  if (fo_node_is_unary(node, FO_OP_DEREF))
    return fo_read_pointee(reader, node + 1);
  if (node->kind == FO_CALL_EXPR && !fo_call_constructs(node))
    return fo_read_call(reader, node);
  if (fo_node_is_write(node) && (node->category == FO_GLVALUE || !fo_type_is_scalar(node->type))) {
    fo_read_write(reader, node, &object);
    return object;
  }
  bool is_name = node->kind == FO_NAME_EXPR || node->kind == FO_MEMBER_EXPR;
  if (is_name && (!fo_type_is_scalar(node->type) || !fo_node_fold(node).kind))
    return fo_read_refuse_object(
        reader, node,
        fo_arena_printf(reader->loop->arena, "it cannot follow '%s'", fo_node_name(node)));
  return read_temporary(reader, node);
}

/* A list may be the arguments of a constructor, which libclang does not show inside another. */
bool fo_loop_is_aggregate(const FoType *type) {
  if (type->kind != FO_TYPE_RECORD || !type->unit->is_cxx)
    return type->kind == FO_TYPE_RECORD || type->kind == FO_TYPE_CONSTANT_ARRAY;
  FO_FOR_EACH (FoDecl, constructor, fo_type_methods(type, NULL))
    if (!fo_decl_is(constructor, FO_IS_DEFAULTED))
      return false;
  return true;
}

static void read_list(FoReader *reader, FoNode *list, FoObject target) {
  const FoType *type = target.type;
  GPtrArray *fields = (GPtrArray *)fo_type_fields(type);
  unsigned count = fo_type_is_array(type) ? fo_type_length(type) : fields->len;
  unsigned index = 0;
  unsigned given = 0;
  fo_object_clear(reader, target);
  FO_FOR_CHILDREN (element, list) {
    FoNode *value = element;
    if (element->kind == FO_UNEXPOSED_EXPR && element->size > 2 &&
        element[1].kind == FO_MEMBER_REF && element + 2 == fo_node_last_child(element) &&
        g_ptr_array_find(fields, element[1].decl, &index))
      value = element + 2;
    if (index >= count || !fo_loop_is_aggregate(type) || reader->loop->obstacle.rule)
      break;
    FoObject part = fo_type_is_array(type)
                        ? fo_object_part(reader, target, index * fo_type_size(fo_type_inner(type)),
                                         fo_type_inner(type))
                        : fo_object_field(reader, target, fields->pdata[index]);
    fo_read_into(reader, value, &part);
    index++;
    given++;
  }
  bool has_defaults = type->unit->is_cxx && !fo_type_is_pod(type);
  if (fo_node_child(list, given) || !fo_loop_is_aggregate(type) || (has_defaults && given < count))
    fo_read_refuse(reader, list, "this list does not simply give each member its value");
}

void fo_read_into(FoReader *reader, FoNode *node, const FoObject *target) {
  bool is_number = fo_type_is_scalar(target->type);
  node = is_number ? node : unwrap(node);
  if (!fo_read_goes_on(reader))
    return;
  if (target->type->kind == FO_TYPE_COMPLEX) {
    fo_complex_read_into(reader, node, target);
  } else if (node->kind == FO_INIT_LIST_EXPR) {
    bool is_sole = node->size > 1 && !fo_node_next(node + 1);
    if (is_sole && (is_number || fo_type_same(target->type, node[1].type)))
      fo_read_into(reader, node + 1, target);
    else if (is_number && node->size == 1)
      fo_object_clear(reader, *target);
    else
      read_list(reader, node, *target);
  } else if (is_number) {
    fo_object_store(reader, *target, fo_read_value(reader, node));
  } else if (!fo_type_same(node->type, target->type)) {
    fo_read_refuse(reader, node, "it converts a structure");
  } else if (node->kind == FO_COMPOUND_LITERAL) {
    fo_read_into(reader, fo_node_last_child(node), target);
  } else if (fo_call_constructs(node)) {
    fo_read_constructor(reader, node, *target);
  } else if (node->kind == FO_CONDITIONAL_OPERATOR) {
    fo_read_arms(reader, fo_read_as(reader, node + 1, FO_TYPE_BOOL), fo_node_child(node, 1),
                 fo_node_last_child(node), fo_read_into, target);
  } else if (node->kind == FO_CALL_EXPR || node->kind == FO_MEMBER_EXPR || fo_node_is_write(node) ||
             node->kind == FO_NAME_EXPR || node->kind == FO_SUBSCRIPT_EXPR ||
             fo_node_is_unary(node, FO_OP_DEREF)) {
    fo_object_copy(reader, *target, fo_read_object(reader, node));
  } else {
    fo_read_refuse(reader, node, "this expression is not of a kind that the tool follows");
  }
}

FoObject *fo_read_binding(FoReader *reader, FoNode *declaration, FoNode *value) {
  FoObject *object = FO_NEW(reader->loop->arena, FoObject);
  const FoType *type = declaration->type;
  if (!is_pointer(declaration) && !fo_type_is_reference(type)) {
    /* A helper's parameters, and the variables that FENV_ROUND brings, would name values poorly. */
    const char *name = fo_decl_name(declaration->decl);
    bool is_telling = declaration->kind != FO_PARAM_DECL && !g_str_has_prefix(name, "fenv_");
    *object = fo_object_new(reader, type, is_telling ? name : NULL);
    if (value)
      fo_read_into(reader, value, object);
  } else if (!value || reader->loop->facts->config->in_place) {
    *object = fo_read_refuse_object(reader, NULL, "it declares a pointer or a reference");
  } else {
    *object =
        is_pointer(declaration) ? fo_read_pointee(reader, value) : fo_read_object(reader, value);
    if (!fo_type_same(object->type, fo_type_inner(type)))
      fo_read_refuse(reader, NULL, "it converts a pointer or a reference");
  }
  return object;
}

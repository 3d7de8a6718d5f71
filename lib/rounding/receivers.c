/* Finds the type that an argument is converted to where the tree does not show it: in a call that
 * is resolved later, or in a list in braces.
 *
 *   template <class T> void add(std::vector<T> &all) { all.push_back(0.1); }
 *
 * Each push_back takes the first argument of its class template, which is written here as T. */
#include "rounding/text.h"
#include "rounding/unseen.h"

/* The library's classes whose members take numbers as their first template argument. */
static bool is_container(const FoType *type) {
  const FoDecl *record = fo_type_declaration(type->bare);
  return fo_decl_is(record, FO_IS_SYSTEM) &&
         fo_is_one_of(fo_decl_name(record),
                      "vector array deque list valarray initializer_list complex");
}

static const FoType *element_of(const FoType *type) {
  if (!type || fo_type_is_array(type))
    return type ? fo_type_inner(type) : NULL;
  return is_container(type) ? fo_type_argument(type, 0) : NULL;
}

/* The type that the node initializes, as it is written. `named` gets the node that has it. */
static const FoType *made_from(const FoNode *node, const FoNode **named) {
  const FoNode *user = *named = fo_node_user(node);
  if (user->kind == FO_INIT_LIST_EXPR) {
    const FoType *whole = made_from(user, named);
    const FoType *element = element_of(whole);
    /* The inner braces of a std::array may be those of its array, or of an element. */
    bool is_clear =
        element && !(g_str_equal(fo_decl_name(fo_type_declaration(whole->bare)), "array") &&
                     fo_conversions_is_class(element));
    const FoType *slot = fo_list_slot(node).type;
    return is_clear && (!slot || fo_type_same(slot, element)) ? element : slot;
  }
  if (node[-1].kind == FO_MEMBER_REF) /* `: member(a)` and `.member = {a}` */
    return (*named = node - 1)->type;
  if (user->kind == FO_RETURN_STMT) {
    *named = fo_node_function(user);
    return (*named)->decl ? fo_decl_result((*named)->decl) : NULL;
  }
  if (user->kind == FO_NEW_EXPR)
    return fo_type_inner(user->type);
  bool makes = user->kind == FO_VAR_DECL || user->kind == FO_FIELD_DECL ||
               user->kind == FO_PARAM_DECL || fo_node_is_cast(user) ||
               (user->kind == FO_CALL_EXPR && fo_call_argument_count(user) < 0) ||
               (fo_call_constructs(user) && is_container(user->type));
  return makes ? user->type : node->type->kind > FO_TYPE_VOID ? node->type : NULL;
}

static FoLateCall with_arguments(FoLateCall call, FoNode *list) {
  FO_FOR_CHILDREN (child, list)
    if (fo_kind_is_expression(child->kind) && child != call.callee && call.count++ == 0)
      call.first = child;
  return call;
}

static FoLateCall read_call(FoNode *node) {
  if (fo_call_argument_count(node) < 0 || fo_call_constructs(node))
    return with_arguments((FoLateCall){.owner = node->type, .named = node}, node);
  const FoNode *object = fo_call_object(node);
  const FoType *owner = object ? fo_node_strip(object)->type : NULL;
  if (owner && owner->kind == FO_TYPE_POINTER)
    owner = fo_type_inner(owner);
  return with_arguments(
      (FoLateCall){node + 1, owner, .named = object ? fo_node_strip(object) : NULL}, node);
}

FoLateCall fo_late_call_of(FoNode *value) {
  FoNode *user = value->parent;
  FoLateCall call = {.is_list = user->kind == FO_INIT_LIST_EXPR, .first = value};
  FoDependent operation = fo_dependent_operator(user);
  if (operation.sign) {
    const FoType *left = operation.left->type;
    bool is_member = operation.right == value && fo_conversions_is_class(left);
    return (FoLateCall){user, left, operation.left, .first = value, .count = is_member};
  }
  if (user->kind == FO_CALL_EXPR) {
    call = read_call(user);
    return value == call.callee ? (FoLateCall){0} : call;
  }
  bool is_parenthesised = user->kind == FO_UNEXPOSED_EXPR && user->type->kind == FO_TYPE_NONE;
  const FoType *made = made_from(value, &call.named);
  /* One value makes an element, a variable or a result. */
  if (made && !is_parenthesised && !fo_type_is_array(made)) {
    return (FoLateCall){NULL, fo_type_referent(made), call.named, .first = value, .count = 1};
  }
  if (!call.is_list && !is_parenthesised)
    return call;
  made = made_from(user, &call.named);
  call.owner = made ? fo_type_referent(made) : NULL;
  return with_arguments(call, user);
}

static GPtrArray *functions_named(const FoNode *callee) {
  GPtrArray *functions = fo_arena_list(callee->tree->arena);
  FO_FOR_CHILDREN (name, (FoNode *)callee)
    if (name->kind == FO_OVERLOADS_REF)
      FO_FOR_EACH (FoDecl, found, fo_node_overloads(name)) {
        FoDecl *used = fo_kind_is_function(found->kind) ? NULL : fo_decl_definition(found);
        g_ptr_array_add(functions, used ?: found);
      }
  if (functions->len == 0 && fo_kind_is_function(fo_decl_kind(callee->decl)))
    g_ptr_array_add(functions, callee->decl);
  return functions;
}

GPtrArray *fo_late_call_candidates(const FoLateCall *call) {
  FoNode *callee = call->callee;
  FoArena *arena = call->first->tree->arena;
  if (!callee)
    return call->owner ? fo_type_methods(call->owner, NULL) : fo_arena_list(arena);
  const char *sign = fo_dependent_operator(call->first->parent).sign;
  if (sign)
    return fo_type_methods(call->owner, fo_arena_printf(arena, "operator%s", sign));
  GPtrArray *methods =
      call->owner ? fo_type_methods(call->owner, fo_call_dependent_name(callee->parent)) : NULL;
  if (methods && methods->len > 0)
    return methods;
  GPtrArray *named = functions_named(fo_node_strip(callee));
  FoNode *lambda = callee->target && callee->target->kind == FO_VAR_DECL
                       ? fo_node_initializer(callee->target)
                       : NULL;
  if (lambda && lambda->kind == FO_LAMBDA_EXPR && lambda->decl)
    g_ptr_array_add(named, lambda->decl);
  return named->len > 0 ? named : fo_type_methods(callee->type, "operator()");
}

static bool is_pack(const FoType *type) {
  return g_str_has_suffix(fo_type_spelling(type), "...");
}

const FoType *fo_late_call_parameter(const FoLateCall *call, const FoDecl *function,
                                     const FoNode *argument) {
  const GPtrArray *parameters = fo_decl_parameters(function);
  if (parameters->len == 0)
    return NULL;
  const FoType *last = fo_decl_type(parameters->pdata[parameters->len - 1]);
  if (!is_pack(last) && (parameters->len < call->count ||
                         (parameters->len > call->count &&
                          !fo_decl_default_argument(parameters->pdata[call->count]))))
    return NULL;
  unsigned index = 0;
  for (const FoNode *other = call->first; other != argument; other = fo_node_next(other))
    index++;
  return index < parameters->len ? fo_type_referent(fo_decl_type(parameters->pdata[index])) : last;
}

bool fo_late_call_names_types(const FoLateCall *call) {
  FoNode *callee = call->callee;
  return callee && callee != call->first->parent &&
         fo_token_is_one_of(&callee->tree->source->tokens[fo_node_last_token(callee)], "> >>");
}

bool fo_late_call_deduces(const FoLateCall *call, const FoDecl *function, const FoType *parameter) {
  const char *name = fo_type_spelling(fo_type_unqualified(parameter));
  if (is_pack(parameter) || fo_late_call_names_types(call))
    return is_pack(parameter);
  FO_FOR_EACH (FoDecl, own, fo_decl_type_parameters(function))
    if (g_str_equal(fo_decl_name(own), name))
      return true;
  return g_str_equal(name, "auto");
}

/* The T of `max<T>(a, b)`, if the parameter has that type. */
static const FoType *named_type(const FoLateCall *call, const FoDecl *function,
                                const FoType *parameter) {
  const GPtrArray *own = fo_decl_type_parameters(function);
  FoNode *callee = fo_node_strip(call->callee);
  const FoNode *name = fo_node_skip(callee);
  const FoToken *close = &callee->tree->source->tokens[fo_node_last_token(callee)];
  if (!fo_token_is(close - 2, "<"))
    return NULL;
  if (!fo_type_is_dependent(parameter)) /* The call has been resolved. */
    return name->kind == FO_TYPE_REF ? name->type : parameter->bare;
  bool is_first = own->len > 0 && fo_type_same(fo_decl_type(own->pdata[0]), parameter);
  return is_first && name->kind == FO_TYPE_REF ? name->type : NULL;
}

/* The one among the owner's template arguments, as they are written, that is the type. */
static const FoType *written_argument(const FoType *owner, const FoType *type) {
  const FoType *found = NULL;
  for (unsigned i = 0; fo_type_argument(owner, i); i++) {
    const FoType *argument = fo_type_argument(owner, i);
    if (!fo_type_same(argument, type))
      continue;
    if (found && found != argument)
      return NULL;
    found = argument;
  }
  return found;
}

/* A member's type as it is written where the call stands; NULL if that is not known. */
static const FoType *seen_from_call(const FoLateCall *call, const FoType *type) {
  const FoType *owner = call->owner;
  if (!fo_conversions_may_be_number(type)) /* `std::complex<float>` takes a plain `float`. */
    return owner && is_container(owner) ? written_argument(owner, type) ?: type : type;
  /* Within the class, its parameters have the same names. */
  if (!owner || !fo_type_argument(owner->canonical, 0))
    return !call->callee || fo_node_strip(call->callee)->kind == FO_MEMBER_EXPR ? type : NULL;
  FO_FOR_EACH (FoDecl, parameter, fo_type_template_parameters(owner))
    if (fo_type_same(fo_decl_type(parameter), type)) {
      const char *place = strrchr(fo_type_spelling(type->bare), '-'); /* type-parameter-0-1 */
      const FoType *argument =
          fo_type_argument(owner->canonical, g_ascii_strtoull(place + 1, NULL, 10));
      return argument ? written_argument(owner, argument) : NULL;
    }
  return NULL;
}

static bool takes_list(const FoDecl *function) {
  const GPtrArray *parameters = fo_decl_parameters(function);
  return parameters->len > 0 &&
         strstr(fo_type_spelling(fo_decl_type(parameters->pdata[0])), "initializer_list");
}

/* A base or a specialization may have members that the template does not show. */
static bool may_have_other_members(const FoType *owner) {
  const FoDecl *record = fo_type_declaration(owner->bare);
  if (is_container(owner))
    return false;
  if (fo_type_bases(owner)->len > 0)
    return true;
  g_autofree char *pattern =
      g_strdup_printf("\\b(struct|class)\\s+\\Q%s\\E\\s*<", fo_decl_name(record));
  return fo_type_argument(owner->canonical, 0) &&
         fo_round_sources_match(owner->unit, fo_decl_is(record, FO_IS_SYSTEM), pattern);
}

static const FoType *type_of_all_fields(const FoLateCall *call) {
  const FoType *type = NULL;
  FO_FOR_EACH (FoDecl, field, fo_decl_written_fields(fo_type_declaration(call->owner->bare))) {
    if (type && !fo_type_same(type, fo_decl_type(field)))
      return NULL;
    type = fo_decl_type(field);
  }
  return type ? seen_from_call(call, type) : NULL;
}

/* A function that takes a number is a better match than one that makes an object of it (C++20
 * [over.ics.rank]). The templates among a container's members are for iterators. */
static const FoType *agreed_type(const FoLateCall *call, const FoNode *value) {
  const FoType *agreed = NULL;
  const GPtrArray *candidates = fo_late_call_candidates(call);
  if (call->is_list && candidates->len == 0)
    return type_of_all_fields(call);
  FO_FOR_EACH (FoDecl, function, candidates) {
    if (call->is_list && takes_list(function))
      return NULL;
    const FoType *type = fo_late_call_parameter(call, function, value);
    if (!type || !fo_conversions_is_number(type) || takes_list(function))
      continue;
    if (fo_late_call_deduces(call, function, type))
      type = NULL;
    else if (fo_late_call_names_types(call))
      type = named_type(call, function, type);
    else
      type = seen_from_call(call, type);
    if (type ? !fo_conversions_is_number(type) : call->owner && is_container(call->owner))
      continue;
    if (!type || (agreed && !fo_type_same(agreed, type)))
      return NULL;
    agreed = type;
  }
  return agreed;
}

/* In place, a template's argument must go on following the typedef or macro that gives it. */
static FoDestination followed(const FoLateCall *call, const FoType *type, FoNode *value) {
  FoNode *named = (FoNode *)call->named ?: value;
  const FoNode *declaration = fo_call_constructs(named) ? fo_node_user(named) : named;
  bool is_declared = declaration->decl && declaration->kind != FO_CALL_EXPR;
  FoDestination to = fo_conversions_declared(type, is_declared ? declaration->decl : NULL);
  if (!to.type || !value->tree->config->in_place || fo_type_is_dependent(type))
    return to;
  if (call->owner && call->owner->sugar == FO_BY_TYPEDEF && is_container(call->owner)) {
    const char *owner = fo_type_spelling(fo_type_unqualified(call->owner));
    to.name = fo_arena_printf(value->tree->arena, "%s::value_type", owner);
    return to;
  }
  if (!to.name && fo_late_call_names_types(call)) { /* `std::max<REAL>(a, b)` */
    const FoToken *word = &value->tree->source->tokens[fo_node_last_token(call->callee) - 1];
    if (!fo_token_is_one_of(word, "float double"))
      to.name = fo_arena_copy(value->tree->arena, word->text, word->length);
  }
  bool is_clear = to.name || !type->sugar;
  if (call->owner && fo_type_argument(call->owner, 0)) {
    is_clear &= call->owner->sugar != FO_BY_TYPEDEF && call->owner->sugar != FO_BY_AUTO;
    FoSpan head = {fo_node_span(named).begin, fo_node_span(call->first).begin};
    if (!to.name && !is_declared) /* `std::complex<REAL>(a, b)` */
      FO_FOR_TOKENS (token, value->tree->source, head)
        is_clear &= !token->call;
  }
  return is_clear ? to : (FoDestination){0};
}

FoDestination fo_round_receiver(FoNode *value) {
  FoLateCall call = fo_late_call_of(value);
  const FoType *type = NULL;
  if (fo_node_has_child(value->parent, FO_PACK_EXPANSION_EXPR))
    return (FoDestination){0};
  if (!call.callee && call.owner && fo_conversions_is_number(call.owner)) {
    type = call.owner;
    if (value->parent->kind == FO_INIT_LIST_EXPR)
      call.owner = made_from(value->parent, &call.named);
    if (call.owner && type->sugar == FO_BY_OTHER_SUGAR && !fo_type_is_dependent(type))
      type = written_argument(call.owner, type);
  } else if (call.count > 0 && (call.owner ? !may_have_other_members(call.owner) : !!call.callee)) {
    type = agreed_type(&call, value);
  }
  return type ? followed(&call, type, value) : (FoDestination){0};
}

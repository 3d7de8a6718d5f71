/* Turns a region's captures into parameters, arguments, locals and results. */
#include "outline/write.h"

static void add(GPtrArray *list, const char *text) {
  g_ptr_array_add(list, (char *)text);
}

/* A variable that is passed by pointer needs an address. */
static void drop_register(FoOutput *output, FoNode *variable) {
  if (!fo_decl_is(variable->decl, FO_SAYS_REGISTER))
    return;
  FoNode *declaration = variable->parent->kind == FO_DECL_STMT ? variable->parent : variable;
  const FoToken *tokens = output->source->tokens;
  for (unsigned i = fo_node_first_token(declaration); i < fo_node_name_token(variable); i++)
    if (fo_token_is(&tokens[i], "register")) {
      bool has_blank = output->source->text[tokens[i].span.end] == ' ';
      fo_edit_span(output->editor, (FoSpan){tokens[i].span.begin, tokens[i].span.end + has_blank},
                   FO_LAYER_NAME, fo_text_of(output->editor, "%s", ""));
      return;
    }
  if (tokens[fo_node_first_token(declaration)].call)
    fo_editor_expand(output->editor, tokens[fo_node_first_token(declaration)].call);
}

static void dereference(FoOutput *output, FoNode *name, const char *pointer) {
  FoEditor *editor = output->editor;
  unsigned token = fo_node_name_token(name);
  const FoToken *at = &output->source->tokens[token];
  const FoNode *user = name->parent;
  bool is_plain = token < output->source->token_count && !at->call;
  bool is_bare = false;
  if (is_plain && fo_node_is_unary(user, FO_OP_ADDRESS) && fo_token_is(at - 1, "&") &&
      !at[-1].call && !fo_is_word_byte(output->source->text[at[-1].span.begin - 1]))
    fo_edit_span(editor, (FoSpan){at[-1].span.begin, at->span.end}, FO_LAYER_NAME,
                 fo_text_of(editor, "%s", pointer));
  else if (is_plain && user->kind == FO_MEMBER_EXPR && fo_token_is(at + 1, "."))
    fo_edit_span(editor, (FoSpan){at->span.begin, at[1].span.end}, FO_LAYER_NAME,
                 fo_text_of(editor, "%s->", pointer));
  else if (is_plain && !at[1].call &&
           fo_token_is_one_of(at + 1, "; , ) ] = += -= *= /= + - * / < > <= >= == != ? :") &&
           output->source->text[at->span.begin - 1] != '/')
    is_bare = true;
  /* A fast path may quote the name alone, also out of `&x` or `x.`. */
  fo_edit_token(editor, output->tree, token, FO_LAYER_NAME,
                fo_text_of(editor, is_bare ? "*%s" : "(*%s)", pointer));
}

/* Whether another configuration may leave the capture unread. */
static bool may_lose_its_uses(const FoInterface *interface, const FoCapture *capture) {
  FoSource *source = interface->site.output->source;
  const FoDirective *arm =
      fo_source_arm_at(source, fo_node_span(interface->site.boundary->first).begin);
  FO_FOR_EACH (FoNode, name, capture->names)
    if (fo_use_of(name) != FO_ASSIGNS &&
        fo_source_arm_at(source, fo_node_span(name).begin) == arm &&
        !fo_macro_varies(source, &source->tokens[fo_node_first_token(name)], NULL))
      return false;
  return source->config->in_place;
}

static const char *as_unused(FoOutput *output, const char *declaration) {
  return fo_arena_printf(output->arena, "%s %s", declaration,
                         fo_name_one_attribute(output, "unused"));
}

static void pass_by_pointer(FoInterface *interface, const FoCapture *capture, FoLengths *lengths) {
  FoOutput *output = interface->site.output;
  const FoVariable *variable = capture->variable;
  const char *pointer = fo_arena_printf(output->arena, "%s_ptr", variable->name);
  if (fo_name_may_hide(output, pointer))
    pointer = fo_arena_printf(output->arena, "fenv_%s", pointer);
  pointer = fo_name_local(output, pointer);
  const char *declarator = fo_arena_printf(
      output->arena, "%s*%s", fo_type_qualifiers(output, fo_type_index_qualifiers(variable->type)),
      pointer);
  bool is_adjusted = !variable->is_array &&
                     (fo_type_is_array(variable->type) || fo_type_is_function(variable->type));
  const char *parameter =
      fo_write_declaration(output, interface->site.boundary->host, variable->node,
                           is_adjusted ? FO_AS_PARAMETER : FO_AS_DECLARED, declarator, lengths);
  add(interface->parameters, capture->uses != FO_ASSIGNS && may_lose_its_uses(interface, capture)
                                 ? as_unused(output, parameter)
                                 : parameter);
  const char *name = g_hash_table_lookup(output->hoisted, variable->node);
  add(interface->arguments, fo_arena_printf(output->arena, "&%s", name ? name : variable->name));
  drop_register(output, variable->node);
  FO_FOR_EACH (FoNode, use, capture->names)
    dereference(output, use, pointer);
  for (unsigned i = 0; i < capture->token_uses->len; i++) {
    FoTokenUse use = g_array_index(capture->token_uses, FoTokenUse, i);
    fo_edit_span(output->editor, output->source->tokens[use.token].span, FO_LAYER_NAME,
                 fo_text_of(output->editor, use.names_object ? "%s" : "(*%s)", pointer));
  }
}

static const char *zero_of(const FoType *type) {
  return type->kind == FO_TYPE_RECORD || fo_type_is_vector(type) ? " = {0}" : " = 0";
}

static void add_capture(FoInterface *interface, FoCapture *capture) {
  FoOutput *output = interface->site.output;
  const FoVariable *variable = capture->variable;
  FoLengths lengths = {variable->name, variable->name, interface->parameters, interface->arguments,
                       0};
  if (g_hash_table_contains(output->hoisted, variable->node))
    return;
  if (capture->passing == FO_BY_ADDRESS) {
    pass_by_pointer(interface, capture, &lengths);
    return;
  }
  /* A parameter needs no help to become a pointer, and so keeps the name of a typedef. */
  bool adjusts_itself = variable->type->sugar == FO_BY_TYPEDEF &&
                        !fo_type_is_variable(variable->type) &&
                        (fo_type_is_array(variable->type) || fo_type_is_function(variable->type)) &&
                        (capture->passing == FO_BY_VALUE || capture->passing == FO_AS_ARRAY);
  const char *declaration = fo_write_declaration(
      output, interface->site.boundary->host, variable->node,
      adjusts_itself ? FO_AS_DECLARED : FO_AS_PARAMETER, variable->name, &lengths);
  /* The host may be the only one that reads it. */
  if ((capture->passing == FO_PRIVATE || capture->passing == FO_BY_VALUE) && capture->uses &&
      (!(capture->uses & ~(FO_ASSIGNS | FO_UPDATES)) || may_lose_its_uses(interface, capture)))
    declaration = as_unused(output, declaration);
  if (capture->passing != FO_OUT && capture->passing != FO_PRIVATE) {
    add(interface->parameters, declaration);
    add(interface->arguments, variable->name);
  } else if (capture->value) {
    add(interface->locals, fo_arena_printf(output->arena, "%s = %s;", declaration,
                                           fo_layout_text(output, fo_node_span(capture->value))));
  } else if (capture->names->len > 0 || capture->token_uses->len > 0) {
    bool needs_zero = capture->needs_zero || !fo_type_is_assignable(variable->type);
    add(interface->locals, fo_arena_printf(output->arena, "%s%s;", declaration,
                                           needs_zero ? zero_of(variable->type) : ""));
  }
  if (capture->passing == FO_OUT || capture->passing == FO_IN_OUT)
    g_ptr_array_add(interface->returned, capture);
}

static void repeat_declaration(FoInterface *interface, FoNode *declaration) {
  FoOutput *output = interface->site.output;
  const char *name = fo_node_name(declaration);
  bool is_typedef = declaration->kind == FO_TYPEDEF_DECL;
  FoLengths lengths = {name, fo_arena_printf(output->arena, "(*(%s *)0)", name),
                       interface->parameters, interface->arguments, 0};
  bool is_per_thread = fo_decl_is(declaration->decl, FO_IS_THREAD_LOCAL);
  add(interface->locals,
      fo_arena_printf(output->arena, "%s %s%s;", is_typedef ? "typedef" : "extern",
                      is_per_thread ? "__thread " : "",
                      fo_write_declaration(output, interface->site.boundary->host, declaration,
                                           FO_AS_DECLARED, name, &lengths)));
}

static void define_name(FoInterface *interface, const char *name, const char *replacement,
                        const char *parameter, const char *argument) {
  for (unsigned i = 0; i < interface->site.macros->len; i += 2)
    if (g_str_equal(interface->site.macros->pdata[i], name))
      return;
  add(interface->site.macros, name);
  add(interface->site.macros, replacement);
  if (parameter) {
    add(interface->parameters, parameter);
    add(interface->arguments, argument);
  }
}

/* The host passes its own name, and a macro puts it in the place of __func__, even in assert. */
static void pass_function_name(FoInterface *interface, FoNode *use) {
  FoOutput *output = interface->site.output;
  FoArena *arena = output->arena;
  const char *host = output->function->name;
  const char *unused = fo_name_one_attribute(output, "unused");
  const FoNode *user = use->parent;
  while (user->kind == FO_PAREN_EXPR || fo_node_is_unary(user, FO_OP_EXTENSION))
    user = user->parent;
  const char *extension = fo_runtime_spell(output, "FENV_EXTENSION", "__extension__");
  bool is_pretty = fo_node_starts_with(use, "__PRETTY_FUNCTION__");
  if (use->size == 1) {
    define_name(interface, "__builtin_FUNCTION()", fo_arena_printf(arena, "\"%s\"", host), NULL,
                NULL);
  } else if ((use->is_constant && !use->is_unevaluated) ||
             (is_pretty && !fo_node_is_implicit(user))) {
    fo_edit_node(output->editor, use, FO_LAYER_NAME,
                 fo_text_of(output->editor, "%s", fo_node_name(use + 1)));
  } else if (is_pretty) {
    const char *name = fo_name_local(output, "fenv_signature");
    define_name(interface, "__PRETTY_FUNCTION__", name,
                fo_arena_printf(arena, "const char *%s %s", name, unused),
                fo_runtime_spell(output, "FENV_SIGNATURE", "__extension__ __PRETTY_FUNCTION__"));
  } else {
    bool is_standard = fo_node_starts_with(use, "__func__");
    const char *name = fo_name_local(output, is_standard ? "fenv_func" : "fenv_function");
    define_name(interface, is_standard ? "__func__" : "__FUNCTION__",
                fo_arena_printf(arena, "(*%s)", name),
                fo_arena_printf(arena, "const char (*%s)[%zu] %s", name, strlen(host) + 1, unused),
                is_standard ? "&__func__" : fo_arena_printf(arena, "&%s __FUNCTION__", extension));
  }
}

/* Other units may be rewritten under other flags, and the linker keeps one definition. */
static const char *shared_name(const FoInterface *interface) {
  guint hash = (2 * interface->site.boundary->exits->len) + interface->site.boundary->falls_through;
  FO_FOR_EACH (const char, parameter, interface->parameters)
    hash = (hash * 31) + g_str_hash(parameter);
  FO_FOR_EACH (FoCapture, capture, interface->returned)
    hash = (hash * 37) + g_str_hash(capture->variable->name);
  FO_FOR_EACH (FoExit, exit, interface->site.boundary->exits)
    hash = (hash * 41) + exit->kind + (exit->target ? g_str_hash(fo_node_name(exit->target)) : 0);
  return fo_arena_printf(interface->site.output->arena, "%s_%08x", interface->name, hash);
}

static bool is_extension(FoNode *declaration) {
  const FoToken *token = &declaration->tree->source->tokens[fo_node_first_token(declaration)];
  return token > declaration->tree->source->tokens && fo_token_is(token - 1, "__extension__");
}

static const char *extension_of(const FoBoundary *boundary) {
  bool is_needed = is_extension(boundary->host->function->node);
  FO_FOR_EACH (FoCapture, capture, boundary->captures)
    is_needed |= is_extension(capture->variable->node);
  return is_needed ? "__extension__ " : "";
}

FoInterface fo_interface_new(FoSite site, bool is_shared) {
  FoOutput *output = site.output;
  const FoBoundary *boundary = site.boundary;
  FoArena *arena = output->arena;
  FoInterface interface = {site,
                           fo_name_function(output),
                           extension_of(boundary),
                           .parameters = fo_arena_list(arena),
                           .arguments = fo_arena_list(arena),
                           .locals = fo_arena_list(arena),
                           .returned = fo_arena_list(arena)};
  FO_FOR_EACH (FoNode, declaration, boundary->declarations)
    if (fo_hoists_is_repeated(declaration))
      repeat_declaration(&interface, declaration);
  FO_FOR_EACH (FoCapture, capture, boundary->captures)
    add_capture(&interface, capture);
  FO_FOR_EACH (FoNode, use, boundary->function_names)
    pass_function_name(&interface, use);
  FO_FOR_EACH (FoNode, query, boundary->alignments) {
    long long alignment = 0;
    fo_node_integer(query, &alignment);
    fo_edit_node(output->editor, query, FO_LAYER_NAME,
                 fo_text_of(output->editor, "sizeof(char[%lld])", alignment));
  }
  if (is_shared)
    interface.name = shared_name(&interface);
  return interface;
}

const char *fo_interface_result(const FoInterface *interface, const char *declarator) {
  FoOutput *output = interface->site.output;
  const FoBoundary *boundary = interface->site.boundary;
  const FoNode *like = boundary->returning == FO_RETURNS_RESULT ? output->function->node : NULL;
  FO_FOR_EACH (FoCapture, capture, interface->returned)
    like = capture->variable->node;
  if (interface->structure || interface->site.codes)
    return fo_arena_printf(output->arena, "%s %s",
                           interface->structure ? interface->structure : "int", declarator);
  if (boundary->yield)
    return fo_type_declare(output, boundary->first->parent->type, FO_AS_VALUE, declarator, NULL);
  return like ? fo_write_declaration(output, boundary->host, like, FO_AS_VALUE, declarator, NULL)
              : fo_arena_printf(output->arena, "void %s", declarator);
}

/* Writes C types. Clang's own spelling will not do: it has the host's names for local types, the
 * operands of typeof, and the side effects of array bounds. */
#include "edit/output.h"
#include "syntax/macro.h"

static const char *declare(FoOutput *output, const FoType *type, FoQualifiers qualifiers,
                           const char *declarator, FoLengths *lengths);

const char *fo_type_qualifiers(FoOutput *output, FoQualifiers qualifiers) {
  if (!qualifiers)
    return "";
  return fo_arena_printf(output->arena, "%s%s%s", qualifiers & FO_CONST ? "const " : "",
                         qualifiers & FO_VOLATILE ? "volatile " : "",
                         qualifiers & FO_RESTRICT ? "__restrict " : "");
}

const char *fo_tag_keyword(FoKind kind) {
  if (kind == FO_ENUM_DECL)
    return "enum";
  return kind == FO_UNION_DECL ? "union" : "struct";
}

/* The tag goes after the keyword's attributes, and before an enumeration's underlying type. */
void fo_emit_tag_name(FoEditor *editor, FoNode *definition, const char *name) {
  const FoToken *tokens = editor->source->tokens;
  unsigned token = fo_node_first_token(definition);
  if (tokens[token].call) {
    fo_editor_expand(editor, tokens[token].call);
    return;
  }
  while (token < fo_node_last_token(definition) && !fo_token_is_one_of(&tokens[token], "{ <% :"))
    token =
        fo_token_is(&tokens[token], "(") ? fo_source_closing(editor->source, token) + 1 : token + 1;
  unsigned offset = tokens[token - 1].span.end;
  fo_edit_span(editor, (FoSpan){offset, offset}, FO_LAYER_NAME, fo_text_of(editor, " %s", name));
}

/* An unnamed type at file scope is given a tag where it is defined. */
static const char *file_scope_tag(FoOutput *output, FoDecl *tag) {
  const char *name = g_hash_table_lookup(output->emitter->tags, tag);
  if (name)
    return name;

  name = fo_name_global(output,
                        fo_arena_printf(output->arena, "%s_fenv_type", output->function->name));
  g_hash_table_insert(output->emitter->tags, tag, (char *)name);
  g_autoptr(FoTree) tree = fo_tree_new(tag, output->source);
  FoEditor editor = fo_editor_new(output->emitter->edits, output->source);
  fo_emit_tag_name(&editor, tree->root, name);
  fo_editor_finish(&editor);
  return name;
}

static const char *base_name(FoOutput *output, const FoType *type) {
  FoDecl *declaration = fo_type_declaration(type);
  const char *name = g_hash_table_lookup(output->hoisted, fo_tree_find(output->tree, declaration));
  if (type->sugar == FO_BY_TYPEDEF)
    return name ? name : fo_decl_name(declaration);
  const FoMacro *truth =
      type->kind == FO_TYPE_BOOL ? fo_macro_named(output->tree->unit, "bool") : NULL;
  if (truth && truth->is_system && output->config->in_place)
    return "bool";
  if (type->kind == FO_TYPE_NULLPTR)
    return "__typeof__(nullptr)";
  if (type->kind == FO_TYPE_ATOMIC)
    return fo_arena_printf(output->arena, "_Atomic(%s)",
                           declare(output, fo_type_inner(type), 0, "", NULL));
  if (type->kind == FO_TYPE_VECTOR)
    return fo_arena_printf(output->arena, "%s __attribute__((__vector_size__(%lld)))",
                           declare(output, fo_type_inner(type), 0, "", NULL), fo_type_size(type));

  bool is_tag = type->kind == FO_TYPE_RECORD || type->kind == FO_TYPE_ENUM;
  if (!name && is_tag && fo_decl_is(declaration, FO_IS_UNNAMED))
    name = file_scope_tag(output, declaration);
  if (!name)
    return fo_type_spelling(type->bare);
  return fo_arena_printf(output->arena, "%s %s", fo_tag_keyword(declaration->kind), name);
}

static const char *declare_pointer(FoOutput *output, const FoType *target,
                                   FoQualifiers target_qualifiers, FoQualifiers qualifiers,
                                   const char *declarator, FoLengths *lengths) {
  char *inner =
      fo_arena_printf(output->arena, "*%s%s", fo_type_qualifiers(output, qualifiers), declarator);
  if (lengths)
    lengths->object = fo_arena_printf(output->arena, "%s[0]", lengths->object);
  return declare(output, target, target_qualifiers, g_strchomp(inner), lengths);
}

static const char *array_length(FoOutput *output, const FoType *type, FoLengths *lengths) {
  if (type->kind == FO_TYPE_CONSTANT_ARRAY)
    return fo_arena_printf(output->arena, "%lld", fo_type_length(type));
  if (type->kind != FO_TYPE_VARIABLE_ARRAY || !lengths)
    return "";
  /* The bound may have changed since the declaration, but the size has not. */
  const char *name = fo_name_local(
      output, fo_arena_printf(output->arena, "%s_length_%u", lengths->name, ++lengths->count));
  g_ptr_array_add(lengths->parameters, fo_arena_printf(output->arena, "__SIZE_TYPE__ %s", name));
  g_ptr_array_add(lengths->arguments, fo_arena_printf(output->arena, "sizeof %s / sizeof %s[0]",
                                                      lengths->object, lengths->object));
  return name;
}

static const char *parameter_list(FoOutput *output, const FoType *function) {
  if (function->kind == FO_TYPE_OLD_FUNCTION)
    return "";
  GString *list = fo_arena_string(output->arena);
  for (unsigned i = 0; fo_type_parameter(function, i); i++)
    g_string_append_printf(
        list, "%s%s", i ? ", " : "",
        fo_type_declare(output, fo_type_parameter(function, i), FO_AS_PARAMETER, "", NULL));
  if (fo_type_is_variadic(function))
    g_string_append(list, list->len ? ", ..." : "...");
  return list->len ? list->str : "void";
}

static const char *declare(FoOutput *output, const FoType *type, FoQualifiers qualifiers,
                           const char *declarator, FoLengths *lengths) {
  qualifiers |= type->written_qualifiers;
  type = fo_type_writable(type);
  qualifiers |= type->written_qualifiers;
  if (type->sugar == FO_BY_TYPEDEF && fo_name_is_hidden(output, fo_type_declaration(type))) {
    const FoType *meaning = fo_type_writable(fo_type_desugar(type));
    /* An unnamed structure has no other name. */
    if (meaning->sugar || meaning->kind != FO_TYPE_RECORD)
      return declare(output, meaning, qualifiers, declarator, lengths);
  }
  if (!type->sugar && type->kind == FO_TYPE_POINTER)
    return declare_pointer(output, fo_type_inner(type), 0, qualifiers, declarator, lengths);
  bool is_array = fo_type_is_array(type);
  if (type->sugar == FO_BY_TYPEDEF || (!is_array && !fo_type_is_function(type)))
    return fo_arena_printf(output->arena, "%s%s%s%s", fo_type_qualifiers(output, qualifiers),
                           base_name(output, type), *declarator ? " " : "", declarator);
  if (*declarator == '*')
    declarator = fo_arena_printf(output->arena, "(%s)", declarator);
  if (!is_array)
    return declare(
        output, fo_type_inner(type), 0,
        fo_arena_printf(output->arena, "%s(%s)", declarator, parameter_list(output, type)), NULL);
  declarator =
      fo_arena_printf(output->arena, "%s[%s]", declarator, array_length(output, type, lengths));
  if (lengths)
    lengths->object = fo_arena_printf(output->arena, "%s[0]", lengths->object);
  return declare(output, fo_type_inner(type), qualifiers, declarator, lengths);
}

static bool is_va_list(const FoType *type) {
  return fo_type_is_array(type) && strstr(fo_type_spelling(type->canonical), "__va_list_tag");
}

const char *fo_type_declare(FoOutput *output, const FoType *type, FoAdjustment adjustment,
                            const char *declarator, FoLengths *lengths) {
  /* The element type of a va_list has no name that can be written. */
  if (adjustment == FO_AS_DECLARED || is_va_list(type))
    return declare(output, type, 0, declarator, lengths);
  if (fo_type_is_function(type))
    return declare_pointer(output, type, 0, 0, declarator, NULL);
  if (fo_type_is_array(type)) {
    FoQualifiers qualifiers = type->qualifiers;
    return declare_pointer(output, fo_type_inner(type), qualifiers, 0, declarator, lengths);
  }
  /* Another captured pointer may be based on this one, so it cannot stay restricted. */
  FoQualifiers kept = adjustment == FO_AS_VALUE ? 0 : type->qualifiers & FO_CONST;
  if (type->qualifiers == kept)
    return declare(output, type, 0, declarator, lengths);
  return declare(output, fo_type_unqualified(type), kept, declarator, lengths);
}

static void add_tokens(FoOutput *output, const FoDeclarator *text, const GArray *part,
                       GString *out) {
  for (unsigned i = 0; i < part->len; i++) {
    unsigned index = g_array_index(part, unsigned, i);
    const FoToken *token = &output->source->tokens[index];
    const char *name = NULL;
    FO_FOR_EACH (FoNode, node, text->names)
      if (fo_node_name_token(node) == index)
        name = g_hash_table_lookup(output->hoisted, node->target);
    if (i > 0 && token[-1].span.end != token->span.begin)
      g_string_append_c(out, ' ');
    g_string_append_len(out, name ? name : token->text, name ? -1 : (gssize)token->length);
  }
}

/* `REAL m[N][N]` gives the parameter `REAL (*m)[N]`. */
const char *fo_type_repeat(FoOutput *output, const FoDeclarator *text, const FoType *type,
                           FoAdjustment adjustment, const char *declarator) {
  bool decays = adjustment != FO_AS_DECLARED && text->suffix->len > 0;
  bool keeps_suffix = !(decays && fo_type_is_array(type));
  const GArray *next = keeps_suffix && text->suffix->len > 0 ? text->suffix : text->right;
  GString *out = fo_arena_string(output->arena);
  add_tokens(output, text, text->specifiers, out);
  g_string_append_c(out, ' ');
  add_tokens(output, text, text->left, out);
  if (text->qualifiers->len > 0 && (adjustment == FO_AS_DECLARED || decays)) {
    add_tokens(output, text, text->qualifiers, out);
    g_string_append_c(out, ' ');
  } else if (text->qualifiers->len > 0 && adjustment == FO_AS_PARAMETER && fo_type_is_const(type)) {
    g_string_append(out, "const ");
  }
  bool binds = (decays || *declarator == '*') && next->len > 0 &&
               !fo_token_is(&output->source->tokens[g_array_index(next, unsigned, 0)], ")");
  g_string_append_printf(out, "%s%s%s%s", binds ? "(" : "", decays ? "*" : "", declarator,
                         binds ? ")" : "");
  if (keeps_suffix)
    add_tokens(output, text, text->suffix, out);
  add_tokens(output, text, text->right, out);
  return g_strchomp(out->str);
}

const char *fo_type_cast(FoOutput *output, const FoType *type) {
  if (fo_type_is_vector(type))
    type = fo_type_inner(type->bare);
  type = fo_type_writable(fo_type_unqualified(type));
  if (type->sugar == FO_BY_TYPEDEF && !fo_tree_find(output->tree, fo_type_declaration(type)) &&
      !output->emitter->unit->is_cxx)
    return declare(output, type, 0, "", NULL);
  type = type->bare;
  if (type->kind == FO_TYPE_ENUM && !output->emitter->unit->is_cxx)
    type = fo_type_inner(type)->bare;
  return declare(output, type, 0, "", NULL);
}

/* Writes C types. Clang's own spelling will not do: it has the host's names for local types, the
 * operands of typeof, and the side effects of array bounds. */
#include "edit/output.h"

typedef enum { CONST = 1, VOLATILE = 2, RESTRICT = 4 } Qualifiers;

static const char *declare(FoOutput *output, CXType type, Qualifiers qualifiers,
                           const char *declarator, FoLengths *lengths);

static Qualifiers qualifiers_of(CXType type) {
  return (clang_isConstQualifiedType(type) ? CONST : 0) |
         (clang_isVolatileQualifiedType(type) ? VOLATILE : 0) |
         (clang_isRestrictQualifiedType(type) ? RESTRICT : 0);
}

static const char *spell(FoOutput *output, Qualifiers qualifiers) {
  if (!qualifiers)
    return "";
  return fo_arena_printf(output->arena, "%s%s%s", qualifiers & CONST ? "const " : "",
                         qualifiers & VOLATILE ? "volatile " : "",
                         qualifiers & RESTRICT ? "__restrict " : "");
}

/* An unnamed type at file scope is given a tag where it is defined. */
static const char *file_scope_tag(FoOutput *output, CXCursor tag) {
  const char *name = g_hash_table_lookup(output->emitter->tags, &tag);
  if (name)
    return name;
  FoUnit *unit = output->emitter->unit;
  CXCursor *key = FO_NEW(unit->arena, CXCursor);
  *key = tag;
  name = fo_name_global(
      output, fo_arena_printf(output->arena, "%s_fenv_type", output->plan->function->name));
  g_hash_table_insert(output->emitter->tags, key, (char *)name);
  g_autoptr(FoTree) tree = fo_tree_new(unit, tag, output->source);
  FoEditor editor = fo_editor_new(output->emitter->edits, output->source);
  fo_emit_tag_name(&editor, tree->root, name);
  fo_editor_finish(&editor);
  return name;
}

static const char *base_name(FoOutput *output, CXType type) {
  if (type.kind == CXType_NullPtr)
    return "__typeof__(nullptr)";
  if (type.kind == CXType_Atomic)
    return fo_arena_printf(output->arena, "_Atomic(%s)",
                           declare(output, clang_Type_getValueType(type), 0, "", NULL));
  if (type.kind == CXType_Vector)
    return fo_arena_printf(output->arena, "%s __attribute__((__vector_size__(%lld)))",
                           declare(output, clang_getElementType(type), 0, "", NULL),
                           clang_Type_getSizeOf(type));
  CXCursor declaration = clang_getTypeDeclaration(type);
  const char *name =
      g_hash_table_lookup(output->hoisted, fo_hoists_declaration(output->tree, type));
  bool is_tag = type.kind == CXType_Record || type.kind == CXType_Enum;
  if (!name && is_tag && clang_Cursor_isAnonymous(declaration))
    name = file_scope_tag(output, declaration);
  if (!name)
    return type.kind == CXType_Typedef
               ? fo_cursor_name(output->arena, declaration)
               : fo_string(output->arena, clang_getTypeSpelling(fo_type_bare(type)));
  output->editor->needs_check = true;
  return is_tag ? fo_arena_printf(output->arena, "%s %s", fo_tag_keyword(declaration.kind), name)
                : name;
}

static const char *declare_pointer(FoOutput *output, CXType target, Qualifiers target_qualifiers,
                                   Qualifiers qualifiers, const char *declarator,
                                   FoLengths *lengths) {
  char *inner = fo_arena_printf(output->arena, "*%s%s", spell(output, qualifiers), declarator);
  if (lengths)
    lengths->object = fo_arena_printf(output->arena, "%s[0]", lengths->object);
  return declare(output, target, target_qualifiers, g_strchomp(inner), lengths);
}

static const char *array_length(FoOutput *output, CXType type, FoLengths *lengths) {
  if (type.kind == CXType_ConstantArray)
    return fo_arena_printf(output->arena, "%lld", clang_getArraySize(type));
  if (type.kind != CXType_VariableArray || !lengths)
    return "";
  /* The bound may have changed since the declaration, but the size has not. */
  const char *name = fo_name_local(
      output, fo_arena_printf(output->arena, "%s_length_%u", lengths->name, ++lengths->count));
  g_ptr_array_add(lengths->parameters, fo_arena_printf(output->arena, "__SIZE_TYPE__ %s", name));
  g_ptr_array_add(lengths->arguments, fo_arena_printf(output->arena, "sizeof %s / sizeof %s[0]",
                                                      lengths->object, lengths->object));
  output->editor->needs_check = true;
  return name;
}

static const char *parameter_list(FoOutput *output, CXType function) {
  if (function.kind == CXType_FunctionNoProto)
    return "";
  GString *list = fo_arena_string(output->arena);
  for (int i = 0; i < clang_getNumArgTypes(function); i++)
    g_string_append_printf(
        list, "%s%s", i ? ", " : "",
        fo_type_declare(output, clang_getArgType(function, i), FO_AS_PARAMETER, "", NULL));
  if (clang_isFunctionTypeVariadic(function))
    g_string_append(list, list->len ? ", ..." : "...");
  return list->len ? list->str : "void";
}

static const char *declare(FoOutput *output, CXType type, Qualifiers qualifiers,
                           const char *declarator, FoLengths *lengths) {
  qualifiers |= qualifiers_of(type);
  type = fo_hoists_writable(type);
  qualifiers |= qualifiers_of(type);
  if (type.kind == CXType_Typedef && fo_name_is_hidden(output, clang_getTypeDeclaration(type))) {
    CXType meaning = fo_hoists_writable(fo_type_desugar(type));
    output->editor->needs_check = true;
    /* An unnamed structure has no other name. */
    if (meaning.kind != CXType_Record)
      return declare(output, meaning, qualifiers, declarator, lengths);
  }
  if (type.kind == CXType_Pointer)
    return declare_pointer(output, clang_getPointeeType(type), 0, qualifiers, declarator, lengths);
  bool is_array = fo_type_is_array(type);
  if (type.kind == CXType_Typedef || (!is_array && !fo_type_is_function(type)))
    return fo_arena_printf(output->arena, "%s%s%s%s", spell(output, qualifiers),
                           base_name(output, type), *declarator ? " " : "", declarator);
  if (*declarator == '*')
    declarator = fo_arena_printf(output->arena, "(%s)", declarator);
  if (!is_array)
    return declare(
        output, clang_getResultType(type), 0,
        fo_arena_printf(output->arena, "%s(%s)", declarator, parameter_list(output, type)), NULL);
  declarator =
      fo_arena_printf(output->arena, "%s[%s]", declarator, array_length(output, type, lengths));
  if (lengths)
    lengths->object = fo_arena_printf(output->arena, "%s[0]", lengths->object);
  return declare(output, clang_getArrayElementType(type), qualifiers, declarator, lengths);
}

static bool is_va_list(FoOutput *output, CXType type) {
  return fo_type_is_array(type) &&
         strstr(fo_string(output->arena, clang_getTypeSpelling(clang_getCanonicalType(type))),
                "__va_list_tag");
}

const char *fo_type_declare(FoOutput *output, CXType type, FoAdjustment adjustment,
                            const char *declarator, FoLengths *lengths) {
  /* The element type of a va_list has no name that can be written. */
  if (adjustment == FO_AS_DECLARED || is_va_list(output, type))
    return declare(output, type, 0, declarator, lengths);
  if (fo_type_is_function(type))
    return declare_pointer(output, type, 0, 0, declarator, NULL);
  if (fo_type_is_array(type)) {
    Qualifiers qualifiers = qualifiers_of(clang_getCanonicalType(type));
    while (clang_getArrayElementType(type).kind == CXType_Invalid)
      type = fo_type_desugar(type);
    return declare_pointer(output, clang_getArrayElementType(type), qualifiers, 0, declarator,
                           lengths);
  }
  /* Another captured pointer may be based on this one, so it cannot stay restricted. */
  Qualifiers kept =
      adjustment == FO_AS_VALUE ? 0 : qualifiers_of(clang_getCanonicalType(type)) & CONST;
  if (qualifiers_of(clang_getCanonicalType(type)) == kept)
    return declare(output, type, 0, declarator, lengths);
  return declare(output, clang_getUnqualifiedType(type), kept, declarator, lengths);
}

const char *fo_type_cast(FoOutput *output, CXType type) {
  if (fo_type_is_vector(type))
    type = clang_getElementType(fo_type_bare(type));
  type = fo_hoists_writable(clang_getUnqualifiedType(type));
  if (type.kind == CXType_Typedef && !fo_hoists_declaration(output->tree, type) &&
      !output->emitter->unit->is_cxx)
    return declare(output, type, 0, "", NULL);
  type = fo_type_bare(type);
  if (type.kind == CXType_Enum && !output->emitter->unit->is_cxx)
    type = fo_type_bare(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
  return declare(output, type, 0, "", NULL);
}

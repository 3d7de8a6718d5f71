/* What only a complete type or an instance of a template has: its layout, and its arguments.
 * And whether there may be instances that libclang does not show. */
#include "syntax/libclang.h"

long long fo_decl_offset(const FoDecl *field) {
  if (fo_decl_kind(field) != FO_FIELD_DECL || fo_decl_is(field, FO_IS_BIT_FIELD) ||
      fo_type_is_reference(fo_decl_type(field)) ||
      fo_decl_kind(fo_decl_parent(field)) == FO_UNION_DECL ||
      fo_decl_is(fo_decl_parent(field), FO_IS_ANONYMOUS_MEMBER))
    return -1;
  long long bits = clang_Cursor_getOffsetOfField(fo_decl_cursor(field));
  return bits < 0 ? -1 : bits / 8;
}

typedef struct {
  FoUnit *unit;
  CXCursor instance;
  unsigned index;
  GString *test;
  bool has_failed;
} Arguments;

static bool is_built_in(const FoType *type) {
  while (type->kind == FO_TYPE_POINTER)
    type = fo_type_inner(type);
  return type->kind >= FO_TYPE_BOOL && type->kind <= FO_TYPE_DOUBLE && type->kind != FO_TYPE_ENUM &&
         type->kind != FO_TYPE_OTHER_INTEGER;
}

static enum CXChildVisitResult add_argument(CXCursor parameter, CXCursor parent, void *data) {
  (void)parent;
  Arguments *all = data;
  if (parameter.kind < CXCursor_TemplateTypeParameter ||
      parameter.kind > CXCursor_TemplateTemplateParameter)
    return CXChildVisit_Continue;
  unsigned index = all->index++;
  const char *name = fo_cursor_name(all->unit->arena, parameter);
  enum CXTemplateArgumentKind kind = clang_Cursor_getTemplateArgumentKind(all->instance, index);
  bool is_type = kind == CXTemplateArgumentKind_Type;
  const FoType *type =
      fo_type_of(all->unit, is_type ? clang_Cursor_getTemplateArgumentType(all->instance, index)
                                    : clang_getCursorType(parameter))
          ->canonical;
  all->has_failed |= !*name || strchr(name, ':') || !is_built_in(type) ||
                     (!is_type && kind != CXTemplateArgumentKind_Integral);
  g_string_append(all->test, all->test->len > 0 ? " && " : "");
  if (is_type)
    g_string_append_printf(all->test, "__is_same_as(%s, %s)", name, fo_type_spelling(type));
  else if (type->kind == FO_TYPE_BOOL ||
           (type->kind >= FO_TYPE_UCHAR && type->kind <= FO_TYPE_ULONGLONG))
    g_string_append_printf(all->test, "%s == %lluU", name,
                           clang_Cursor_getTemplateArgumentUnsignedValue(all->instance, index));
  else
    g_string_append_printf(all->test, "%s == %lld", name,
                           clang_Cursor_getTemplateArgumentValue(all->instance, index));
  return CXChildVisit_Continue;
}

const char *fo_decl_instance_test(const FoDecl *function, const FoDecl *instance) {
  Arguments all = {function->unit, fo_decl_cursor(instance), 0,
                   fo_arena_string(function->unit->arena), false};
  for (CXCursor scope = fo_decl_cursor(function);
       clang_isDeclaration(scope.kind) && scope.kind != CXCursor_Namespace;
       scope = clang_getCursorSemanticParent(scope)) {
    CXCursor around = clang_getCursorLexicalParent(scope);
    all.has_failed |= scope.kind == CXCursor_ClassTemplatePartialSpecialization ||
                      !clang_equalCursors(around, clang_getCursorSemanticParent(scope));
    all.index = 0;
    if (scope.kind == CXCursor_FunctionTemplate || scope.kind == CXCursor_ClassTemplate) {
      clang_visitChildren(scope, add_argument, &all);
      /* The parameter that `auto` stands for is not visited. */
      all.has_failed |= (int)all.index != clang_Cursor_getNumTemplateArguments(all.instance);
    }
    all.instance = clang_getCursorSemanticParent(all.instance);
  }
  return all.has_failed || all.test->len == 0 ? NULL : all.test->str;
}

/* The token at or after `at`, past blanks, spliced line ends and comments. */
static const char *next_token(const char *at, const char *end) {
  while (at < end &&
         (g_ascii_isspace(*at) || *at == '\\' || (at[0] == '/' && (at[1] == '/' || at[1] == '*'))))
    at = fo_token_end(at, end);
  return at;
}

/* The keyword has no `<` after it only there and in `x.template f<T>()` (C++17 17.2p4, 17.7.2). */
bool fo_source_may_instantiate(const FoSource *source) {
  if (!source->unit->is_cxx || !source->text)
    return false;
  const char *end = source->text + source->size;
  bool is_other_use = false;
  for (const char *at = next_token(source->text, end); at < end;) {
    bool is_access = *at == '.' || strncmp(at, "->", 2) == 0 || strncmp(at, "::", 2) == 0;
    const char *stop = is_access && *at != '.' ? at + 2 : fo_token_end(at, end);
    const char *next = next_token(stop, end);
    if (!is_other_use && *next != '<' && fo_words_hold("template", at, stop - at))
      return true;
    is_other_use = is_access || fo_words_hold("extern", at, stop - at);
    at = next;
  }
  return false;
}

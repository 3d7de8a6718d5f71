/* Makes the unit's declarations from libclang's cursors, and answers questions about them. What
 * libclang does not tell is read here, once, from the declaration as Clang prints it. */
#include "syntax/libclang.h"

typedef struct {
  FoDecl decl;
  CXCursor cursor;
  const char *name;
  GPtrArray *parameters;
  GPtrArray *attributes; /* NULL until the heading has been read. */
  bool is_constexpr, says_inline;
  bool knows_return, never_returns;
} Decl;

FoDecl *fo_decl_of(FoUnit *unit, CXCursor cursor) {
  if (!clang_isDeclaration(cursor.kind))
    return NULL;
  Decl *made = g_hash_table_lookup(unit->declarations, cursor.data[0]);
  if (!made) {
    made = FO_NEW(unit->arena, Decl);
    *made = (Decl){.decl = {fo_cursor_kind(cursor), unit}, .cursor = cursor};
    g_hash_table_insert(unit->declarations, (void *)cursor.data[0], made);
  }
  return &made->decl;
}

CXCursor fo_decl_cursor(const FoDecl *decl) {
  return decl ? ((const Decl *)decl)->cursor : clang_getNullCursor();
}

/* What follows the bracket, literal or other character at `text`. */
static const char *skip(const char *text) {
  char opener = *text++;
  if (opener == '"' || opener == '\'') {
    while (*text && *text != opener)
      text += 1 + (text[0] == '\\' && text[1]);
  } else if (opener == '(') {
    while (*text && *text != ')')
      text = skip(text);
  } else {
    return text;
  }
  return text + (*text != '\0');
}

static void add_attribute(Decl *decl, const char *text) {
  FoArena *arena = decl->decl.unit->arena;
  size_t length = strcspn(text, "()] ");
  const char *end = text[length] == '(' ? skip(text + length) : text + length;
  FoAttribute *attribute = FO_NEW(arena, FoAttribute);
  *attribute =
      (FoAttribute){fo_arena_copy(arena, text, length), fo_arena_copy(arena, text, end - text)};
  g_ptr_array_add(decl->attributes, attribute);
}

/* Clang prints each attribute by itself, outside the parentheses of the parameters. */
static const Decl *read_heading(const FoDecl *of) {
  static const char *const OPENERS[] = {"__attribute__((", "[[gnu::", "[[clang::", "[["};
  Decl *decl = (Decl *)of;
  if (decl->attributes)
    return decl;
  decl->attributes = fo_arena_list(of->unit->arena);
  const char *heading = fo_cursor_print(of->unit->arena, decl->cursor, false);
  for (const char *at = heading; *at; at = skip(at)) {
    if (at > heading && fo_is_word_byte(at[-1]))
      continue;
    decl->is_constexpr |= g_str_has_prefix(at, "constexpr ") || g_str_has_prefix(at, "consteval ");
    decl->says_inline |= g_str_has_prefix(at, "inline ");
    if (g_str_has_prefix(at, "_Noreturn "))
      add_attribute(decl, "noreturn");
    for (size_t i = 0; i < G_N_ELEMENTS(OPENERS); i++)
      if (g_str_has_prefix(at, OPENERS[i])) {
        add_attribute(decl, at + strlen(OPENERS[i]));
        break;
      }
  }
  return decl;
}

/* GNU's attribute is part of the function's type, where it may also belong to a pointer in it. */
static bool never_returns(const FoDecl *function) {
  Decl *decl = (Decl *)function;
  if (decl->knows_return)
    return decl->never_returns;
  const char *type = fo_type_spelling(fo_decl_type(function));
  decl->knows_return = true;
  decl->never_returns = (fo_decl_result(function)->kind != FO_TYPE_POINTER &&
                         strstr(type, ") __attribute__((noreturn))") && !strstr(type, "(*")) ||
                        fo_decl_attribute(function, "noreturn") ||
                        fo_decl_attribute(fo_decl_first(function), "noreturn");
  return decl->never_returns;
}

static enum CXChildVisitResult find_base(CXCursor member, CXCursor parent, void *data) {
  (void)parent;
  (void)data;
  return member.kind == CXCursor_CXXBaseSpecifier ? CXChildVisit_Break : CXChildVisit_Continue;
}

static bool may_override(CXCursor cursor) {
  CXCursor owner = clang_getCursorSemanticParent(cursor);
  return cursor.kind == CXCursor_CXXMethod && !clang_CXXMethod_isStatic(cursor) &&
         (owner.kind == CXCursor_ClassTemplate ||
          owner.kind == CXCursor_ClassTemplatePartialSpecialization) &&
         clang_visitChildren(owner, find_base, NULL);
}

bool fo_decl_is(const FoDecl *decl, FoTrait trait) {
  if (!decl)
    return false;
  CXCursor cursor = fo_decl_cursor(decl);
  /* libclang does not look through a template to its function. */
  bool is_template = decl->kind == FO_FUNCTION_TEMPLATE_DECL;
  switch (trait) {
  case FO_IS_SYSTEM:
    return clang_Location_isInSystemHeader(clang_getCursorLocation(cursor));
  case FO_IS_DEFINITION:
    return clang_isCursorDefinition(cursor);
  case FO_IS_UNNAMED:
    return clang_Cursor_isAnonymous(cursor);
  case FO_IS_ANONYMOUS_MEMBER:
    return clang_Cursor_isAnonymousRecordDecl(cursor);
  case FO_IS_CONSTEXPR:
    return (fo_kind_is_function(decl->kind) ? decl->unit->is_cxx
                                            : fo_type_is_const(fo_decl_type(decl))) &&
           read_heading(decl)->is_constexpr;
  case FO_IS_INLINE:
    return is_template ? read_heading(decl)->says_inline : clang_Cursor_isFunctionInlined(cursor);
  case FO_IS_BIT_FIELD:
    return clang_Cursor_isBitField(cursor);
  case FO_IS_PUBLIC:
    return clang_getCXXAccessSpecifier(cursor) < CX_CXXProtected;
  case FO_IS_MUTABLE:
    return clang_CXXField_isMutable(cursor);
  case FO_IS_THREAD_LOCAL:
    return clang_getCursorTLSKind(cursor) != CXTLS_None;
  case FO_HAS_C_LINKAGE:
    return cursor.kind == CXCursor_FunctionDecl &&
           g_str_equal(fo_string(decl->unit->arena, clang_Cursor_getMangling(cursor)),
                       fo_decl_name(decl));
  case FO_IS_INSTANCE:
    return !clang_Cursor_isNull(clang_getSpecializedCursorTemplate(cursor));
  case FO_IS_VIRTUAL:
    return clang_CXXMethod_isVirtual(cursor);
  case FO_MAY_BE_VIRTUAL:
    return clang_CXXMethod_isVirtual(cursor) || may_override(cursor);
  case FO_IS_DEFAULTED:
    return clang_CXXMethod_isDefaulted(cursor);
  case FO_IS_STATIC_METHOD:
    return clang_CXXMethod_isStatic(cursor);
  case FO_HAS_ATTRIBUTES:
    return is_template ? read_heading(decl)->attributes->len > 0 : clang_Cursor_hasAttrs(cursor);
  case FO_HAS_STATIC_STORAGE:
    return clang_Cursor_hasVarDeclGlobalStorage(cursor) == 1;
  case FO_HAS_INTERNAL_LINKAGE:
    return clang_getCursorLinkage(cursor) == CXLinkage_Internal;
  case FO_HAS_EXTERNAL_LINKAGE:
    return clang_getCursorLinkage(cursor) == CXLinkage_External;
  case FO_SAYS_STATIC:
    return clang_Cursor_getStorageClass(cursor) == CX_SC_Static;
  case FO_SAYS_EXTERN:
    return clang_Cursor_getStorageClass(cursor) == CX_SC_Extern;
  case FO_SAYS_REGISTER:
    return clang_Cursor_getStorageClass(cursor) == CX_SC_Register;
  case FO_NEVER_RETURNS:
    return never_returns(decl);
  }
  return false;
}

const char *fo_decl_name(const FoDecl *decl) {
  Decl *named = (Decl *)decl;
  if (named && !named->name)
    named->name = fo_cursor_name(decl->unit->arena, named->cursor);
  return named ? named->name : "";
}

const FoType *fo_decl_type(const FoDecl *decl) {
  return fo_type_of(decl->unit, clang_getCursorType(fo_decl_cursor(decl)));
}

const FoType *fo_decl_result(const FoDecl *function) {
  return fo_type_of(function->unit, clang_getCursorResultType(fo_decl_cursor(function)));
}

static FoDecl *related(const FoDecl *decl, CXCursor (*relation)(CXCursor)) {
  return decl ? fo_decl_of(decl->unit, relation(fo_decl_cursor(decl))) : NULL;
}

FoDecl *fo_decl_first(const FoDecl *decl) {
  return related(decl, clang_getCanonicalCursor);
}

FoDecl *fo_decl_definition(const FoDecl *decl) {
  return related(decl, clang_getCursorDefinition);
}

/* `extern "C" { ... }` and `export { ... }` are no scopes. */
FoDecl *fo_decl_parent(const FoDecl *decl) {
  FoDecl *parent = related(decl, clang_getCursorSemanticParent);
  enum CXCursorKind kind = fo_decl_cursor(parent).kind;
  return kind == CXCursor_LinkageSpec || kind == CXCursor_UnexposedDecl ? fo_decl_parent(parent)
                                                                        : parent;
}

const char *fo_decl_outermost_scope(const FoDecl *decl) {
  const FoDecl *scope = fo_decl_parent(decl);
  while (fo_decl_parent(scope))
    scope = fo_decl_parent(scope);
  return scope ? fo_decl_name(scope) : NULL;
}

static enum CXChildVisitResult add_parameter(CXCursor cursor, CXCursor parent, void *data) {
  (void)parent;
  Decl *function = data;
  if (cursor.kind == CXCursor_ParmDecl)
    g_ptr_array_add(function->parameters, fo_decl_of(function->decl.unit, cursor));
  return CXChildVisit_Continue;
}

const GPtrArray *fo_decl_parameters(const FoDecl *function) {
  Decl *decl = (Decl *)function;
  if (decl->parameters)
    return decl->parameters;
  decl->parameters = fo_arena_list(function->unit->arena);
  if (function->kind == FO_FUNCTION_TEMPLATE_DECL)
    clang_visitChildren(decl->cursor, add_parameter, decl);
  for (int i = 0; i < clang_Cursor_getNumArguments(decl->cursor); i++)
    add_parameter(clang_Cursor_getArgument(decl->cursor, i), decl->cursor, decl);
  return decl->parameters;
}

const GPtrArray *fo_decl_attributes(const FoDecl *decl) {
  static const GPtrArray NONE;
  return fo_decl_is(decl, FO_HAS_ATTRIBUTES) ? read_heading(decl)->attributes : &NONE;
}

const FoAttribute *fo_decl_attribute(const FoDecl *decl, const char *name) {
  FO_FOR_EACH (FoAttribute, attribute, fo_decl_attributes(decl))
    if (g_str_equal(attribute->name, name))
      return attribute;
  return NULL;
}

bool fo_decl_has_only_attributes(const FoDecl *decl, const char *names) {
  FO_FOR_EACH (FoAttribute, attribute, fo_decl_attributes(decl))
    if (!fo_is_one_of(attribute->name, names))
      return false;
  return true;
}

const char *fo_decl_default_argument(const FoDecl *parameter) {
  const char *text = fo_cursor_print(parameter->unit->arena, fo_decl_cursor(parameter), true);
  text = strstr(text, " = ");
  return text ? text + strlen(" = ") : NULL;
}

FoDecl *fo_decl_cleanup(const FoDecl *variable) {
  const FoAttribute *attribute = fo_decl_attribute(variable, "cleanup");
  if (!attribute)
    return NULL;
  const char *argument = attribute->text + strlen("cleanup(");
  g_autofree char *name = g_strndup(argument, strcspn(argument, ")"));
  const GPtrArray *functions = g_hash_table_lookup(variable->unit->prototypes, name);
  return functions ? functions->pdata[0] : (FoDecl *)variable;
}

FoSource *fo_decl_locate(const FoDecl *decl, unsigned *offset) {
  return decl ? fo_unit_locate(decl->unit, clang_getCursorLocation(fo_decl_cursor(decl)), offset)
              : NULL;
}

bool fo_decl_is_in_std(const FoDecl *decl) {
  return g_strcmp0(fo_decl_outermost_scope(decl), "std") == 0;
}

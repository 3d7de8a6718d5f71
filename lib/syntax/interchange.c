/* To GCC, _Float32 and its kin are types of their own (C23 H.2). Clang lacks them, so the parse has
 * typedefs of the standard types with the same formats. That gives the same arithmetic, but code
 * that can tell the twins apart means something else, with no error. Such code counts as unparsed.
 */
#include "syntax/libclang.h"

typedef struct {
  FoUnit *unit;
  bool is_cxx;
  bool has_twin;      /* The declaration has a value or a type of such a kind. */
  const char *asking; /* What in it depends on which type a value has. */
  unsigned depth;     /* Of template arguments and bases, which may lead back to their class. */
} Search;

enum { MAX_DEPTH = 4, MAX_LAYERS = 32 };

static bool is_twin(const Search *search, CXType type);

static enum CXChildVisitResult find_twin_base(CXCursor cursor, CXCursor parent, void *data) {
  (void)parent;
  return cursor.kind == CXCursor_CXXBaseSpecifier && is_twin(data, clang_getCursorType(cursor))
             ? CXChildVisit_Break
             : CXChildVisit_Continue;
}

/* Inside an instance of a template, nothing shows that its argument was a twin. */
static bool is_instance_for_twin(const Search *outer, CXType type) {
  Search search = *outer;
  if (!search.is_cxx || search.depth++ == MAX_DEPTH)
    return false;
  for (int i = 0; i < clang_Type_getNumTemplateArguments(type); i++)
    if (is_twin(&search, clang_Type_getTemplateArgumentAsType(type, i)))
      return true;
  return clang_visitChildren(clang_getTypeDeclaration(type), find_twin_base, &search);
}

/* In C, _Float128 is a twin only where it is long double, not __float128. In a template, libclang
 * may give a type as its own part. */
static bool is_twin(const Search *search, CXType type) {
  for (int i = 0; i < MAX_LAYERS; i++) {
    const char *name = fo_string(search->unit->arena, clang_getTypeSpelling(type));
    if (strstr(name, "_Float32") || strstr(name, "_Float64"))
      return true;
    if (strstr(name, "_Float128"))
      return search->is_cxx || clang_getCanonicalType(type).kind != CXType_Float128;
    for (CXType inner; i < MAX_LAYERS && ((inner = clang_getPointeeType(type)).kind ||
                                          (inner = clang_getElementType(type)).kind);
         i++)
      type = inner;
    CXCursor declaration = clang_getTypeDeclaration(type);
    if (declaration.kind != CXCursor_TypedefDecl && declaration.kind != CXCursor_TypeAliasDecl)
      return is_instance_for_twin(search, type);
    type = clang_getTypedefDeclUnderlyingType(declaration);
  }
  return false;
}

/* The parse has the literal in another spelling, so the source's own text is read. */
static bool is_twin_literal(const FoUnit *unit, CXCursor literal) {
  CXFile file = NULL;
  unsigned offset = 0;
  clang_getSpellingLocation(clang_getCursorLocation(literal), &file, NULL, NULL, &offset);
  const FoSource *source = g_hash_table_lookup(unit->by_file, file);
  if (!source || !source->draft)
    return false;
  const char *text = source->text + fo_source_shift(source, offset);
  g_autofree char *number = g_strndup(text, strspn(text, "0123456789abcdefABCDEFxXpP.+-'"));
  return g_regex_match_simple("^(0x[^p]*p[-+]?|[\\d.']*(e[-+]?)?)\\d*f(32|64|128)", number,
                              G_REGEX_CASELESS, 0);
}

static enum CXChildVisitResult find_twin(CXCursor cursor, CXCursor parent, void *data) {
  (void)parent;
  Search *search = data;
  search->has_twin = cursor.kind == CXCursor_FloatingLiteral
                         ? is_twin_literal(search->unit, cursor)
                         : is_twin(search, clang_getCursorType(cursor));
  return search->has_twin ? CXChildVisit_Break : CXChildVisit_Recurse;
}

static bool holds_twin(FoUnit *unit, bool is_cxx, CXCursor cursor) {
  Search search = {.unit = unit, .is_cxx = is_cxx};
  if (find_twin(cursor, cursor, &search) != CXChildVisit_Break)
    clang_visitChildren(cursor, find_twin, &search);
  return search.has_twin;
}

static bool is_floating(CXCursor value) {
  enum CXTypeKind kind = clang_getCanonicalType(clang_getCursorType(value)).kind;
  return kind == CXType_Float || kind == CXType_Double || kind == CXType_LongDouble ||
         kind == CXType_Float128;
}

static enum CXChildVisitResult find_float(CXCursor cursor, CXCursor parent, void *data) {
  (void)data;
  return parent.kind == CXCursor_UnexposedExpr &&
                 clang_getCanonicalType(clang_getCursorType(cursor)).kind == CXType_Float
             ? CXChildVisit_Break
             : CXChildVisit_Continue;
}

/* A float becomes a double in the place of `...`, but a _Float32 stays as it is (C23 H.4). */
static bool promotes_float(CXCursor call, CXCursor callee) {
  CXType type = clang_getCanonicalType(clang_getCursorType(callee));
  type = type.kind == CXType_Pointer ? clang_getPointeeType(type) : type;
  if (clang_isFunctionTypeVariadic(type))
    for (int i = clang_getNumArgTypes(type); i < clang_Cursor_getNumArguments(call); i++)
      if (clang_visitChildren(clang_Cursor_getArgument(call, i), find_float, NULL))
        return true;
  return false;
}

/* The system's functions take no _Float32 for `...`, and have the same overloads for both twins. */
static const char *call_asks(const Search *search, CXCursor call) {
  CXCursor callee = clang_getCursorReferenced(call);
  if (clang_Location_isInSystemHeader(clang_getCursorLocation(callee)))
    return NULL;
  if (promotes_float(call, callee))
    return "an argument may be a _Float32, which is not promoted";
  bool passes = !clang_Cursor_isNull(clang_getSpecializedCursorTemplate(callee));
  for (int i = 0; i < clang_Cursor_getNumArguments(call); i++)
    passes |= is_floating(clang_Cursor_getArgument(call, i));
  return search->is_cxx && passes ? "a _FloatN may choose another overload or instance" : NULL;
}

static enum CXChildVisitResult find_question(CXCursor cursor, CXCursor parent, void *data) {
  (void)parent;
  Search *search = data;
  /* <math.h> selects the same arithmetic for both twins. */
  if (cursor.kind == CXCursor_GenericSelectionExpr && !fo_cursor_is_from_system(cursor))
    search->asking = "_Generic cannot tell _FloatN from its twin";
  else if (cursor.kind == CXCursor_UnexposedExpr &&
           fo_cursor_starts_with(cursor, "__builtin_types_compatible_p") &&
           !fo_cursor_is_from_system(cursor))
    search->asking = "__builtin_types_compatible_p cannot tell _FloatN from its twin";
  else if (cursor.kind == CXCursor_TemplateRef &&
           g_str_has_prefix(fo_cursor_name(search->unit->arena, cursor), "is_same"))
    search->asking = "is_same cannot tell _FloatN from its twin";
  else if (cursor.kind == CXCursor_CallExpr)
    search->asking = call_asks(search, cursor);
  return search->asking ? CXChildVisit_Break : CXChildVisit_Recurse;
}

/* `data` is the last _Generic whose first operand, which is not evaluated, has been passed over. */
static enum CXChildVisitResult find_floating(CXCursor cursor, CXCursor parent, void *data) {
  CXCursor *selection = data;
  if (parent.kind == CXCursor_GenericSelectionExpr && !clang_equalCursors(parent, *selection)) {
    *selection = parent;
    return CXChildVisit_Continue;
  }
  return is_floating(cursor) ? CXChildVisit_Break : CXChildVisit_Recurse;
}

static enum CXChildVisitResult add_doubt(CXCursor cursor, CXCursor parent, void *data) {
  (void)parent;
  Search search = *(Search *)data;
  CXSourceLocation location = clang_getCursorLocation(cursor);
  if (!clang_isDeclaration(cursor.kind) || clang_Location_isInSystemHeader(location))
    return CXChildVisit_Continue;
  if (!fo_kind_is_function(fo_cursor_kind(cursor)) && cursor.kind != CXCursor_VarDecl)
    return CXChildVisit_Recurse;
  /* libclang does not visit the types in a _Generic. */
  if (holds_twin(search.unit, search.is_cxx, cursor) ||
      (!search.is_cxx &&
       g_regex_match_simple("_Float(32|64)x?: ", fo_cursor_print(search.unit->arena, cursor, true),
                            G_REGEX_RAW, 0)))
    clang_visitChildren(cursor, find_question, &search);
  CXCursor selection = clang_getNullCursor();
  if (search.asking && (search.is_cxx || is_floating(cursor) ||
                        clang_visitChildren(cursor, find_floating, &selection)))
    fo_errors_add(search.unit, location, search.asking);
  return CXChildVisit_Continue;
}

static bool may_have_twins(const FoUnit *unit) {
  const FoCompiler *compiler = unit->parser->request->compiler;
  if (unit->config->clang || !compiler->has_interchange_types)
    return false;
  return fo_unit_user_matches(unit,
                              "_Float(32|64|128)|float(32|64|128)_t|[^_][fF](32|64|128)x?\\b");
}

void fo_interchange_add_doubts(FoUnit *unit) {
  unit->may_have_twins = may_have_twins(unit);
  if (unit->may_have_twins)
    clang_visitChildren(
        clang_getTranslationUnitCursor(unit->tu), add_doubt,
        &(Search){.unit = unit, .is_cxx = unit->parser->request->compiler->is_for_cxx});
}

static enum CXChildVisitResult find_wide_field(CXCursor cursor, CXCursor parent, void *data) {
  (void)parent;
  (void)data;
  int width = cursor.kind == CXCursor_MemberRefExpr
                  ? clang_getFieldDeclBitWidth(clang_getCursorReferenced(cursor))
                  : 0;
  return width > 32 && width != 64 ? CXChildVisit_Break : CXChildVisit_Recurse;
}

const char *fo_node_may_deduce_otherwise(const FoNode *variable) {
  FoUnit *unit = variable->tree->unit;
  FoSugar sugar = variable->type->sugar;
  bool is_integer = fo_type_is_integer(variable->type);
  if (unit->is_cxx ||
      !(is_integer ? unit->config->gcc && sugar != FO_WRITTEN_OUT : unit->may_have_twins))
    return NULL;
  const char *text = fo_cursor_print(variable->tree->arena, fo_node_cursor(variable), false);
  if (sugar != FO_BY_AUTO && !strstr(text, "typeof"))
    return NULL;
  CXCursor function = fo_node_cursor(variable->tree->root);
  if (is_integer)
    return clang_visitChildren(function, find_wide_field, NULL)
               ? "the type that GCC gives a wide bit-field, which Clang lacks"
               : NULL;
  return holds_twin(unit, false, function) ? "a _FloatN, which the parse cannot tell from its twin"
                                           : NULL;
}

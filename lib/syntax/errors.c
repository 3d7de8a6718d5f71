/* Sorts libclang's errors. The user's compiler has the last word: if it accepts the source, an
 * error only marks code that Clang could not parse, such as a nested function. */
#include "syntax/libclang.h"

static void report(FoUnit *unit, CXDiagnostic from, FoSeverity severity, GPtrArray *diagnostics) {
  unsigned offset = 0;
  FoSource *source = fo_unit_locate(unit, clang_getDiagnosticLocation(from), &offset);
  FoDiagnostic *diagnostic =
      fo_diagnostics_add(diagnostics, severity, source ? "compile-error" : "usage",
                         source ? source->path : unit->config->path, "%s",
                         fo_string(unit->arena, clang_getDiagnosticSpelling(from)));
  if (source)
    fo_source_locate(source, offset, diagnostic);
}

static void report_with_notes(FoUnit *unit, CXDiagnostic error, GPtrArray *diagnostics) {
  report(unit, error, FO_ERROR, diagnostics);
  CXDiagnosticSet notes = clang_getChildDiagnostics(error);
  for (unsigned i = 0; i < MIN(clang_getNumDiagnosticsInSet(notes), 4U); i++)
    report(unit, clang_getDiagnosticInSet(notes, i), FO_NOTE, diagnostics);
}

static bool is_built_in(const FoParser *parser, const char *name) {
  char *test = g_strdup_printf("#if __has_builtin(%s)\n#error\n#endif\n", name);
  g_autoptr(GBytes) contents = g_bytes_new_take(test, strlen(test));
  FoCompile compile = fo_request_compile(parser->request);
  compile.contents = contents;
  return !fo_command_is_valid(&compile);
}

/* A function with no declaration returns int (C89 3.3.2.2), unless the compiler knows it. That
 * misleads only if GCC does and Clang does not, as with exp10. */
static bool is_declared_alike(const FoParser *parser, const char *message) {
  if (strstr(message, "library function"))
    return true;
  if (!g_str_has_prefix(message, "implicit declaration of function '") &&
      !g_str_has_prefix(message, "call to undeclared function '"))
    return false;
  const char *start = strchr(message, '\'') + 1;
  g_autofree char *name = g_strndup(start, strcspn(start, "'"));
  if (!g_hash_table_contains(parser->built_in, name))
    g_hash_table_insert(parser->built_in, g_strdup(name),
                        GINT_TO_POINTER(is_built_in(parser, name)));
  return !g_hash_table_lookup(parser->built_in, name);
}

const char *fo_error_message(FoUnit *unit, CXDiagnostic diagnostic) {
  if (clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error)
    return NULL;
  const char *message = fo_string(unit->arena, clang_getDiagnosticSpelling(diagnostic));
  bool is_harmless =
      (unit->parser->allows_misplaced && strstr(message, "can only appear at file scope")) ||
      /* LLVM's <omp.h> defines variants of this, which clash in a parse without -fopenmp. */
      strstr(message, "'omp_is_initial_device'") ||
      (unit->parser->imitates && is_declared_alike(unit->parser, message));
  return is_harmless ? NULL : message;
}

bool fo_unit_has_error(const FoUnit *unit) {
  bool found = false;
  for (unsigned i = 0, count = clang_getNumDiagnostics(unit->tu);
       i < count && !found && !unit->is_skimmed; i++) {
    CXDiagnostic diagnostic = clang_getDiagnostic(unit->tu, i);
    found = clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error;
    clang_disposeDiagnostic(diagnostic);
  }
  return found;
}

void fo_errors_add(FoUnit *unit, CXSourceLocation location, const char *message) {
  FoParseError *error = FO_NEW(unit->arena, FoParseError);
  error->message = message;
  error->source = fo_unit_locate(unit, location, &error->offset);
  if (error->source)
    g_ptr_array_add(unit->errors, error);
}

/* An error in a template also spoils the code that instantiates it. */
static void add_places(FoUnit *unit, CXDiagnostic error, const char *message) {
  fo_errors_add(unit, clang_getDiagnosticLocation(error), message);
  CXDiagnosticSet notes = clang_getChildDiagnostics(error);
  for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(notes); i++) {
    CXDiagnostic note = clang_getDiagnosticInSet(notes, i);
    const char *text = fo_string(unit->arena, clang_getDiagnosticSpelling(note));
    if (g_str_has_suffix(text, "requested here") || g_str_has_suffix(text, "required here"))
      fo_errors_add(unit, clang_getDiagnosticLocation(note), message);
  }
}

/* Another compiler's headers may have errors that only Clang sees, so those are left out if
 * the user's own files have one. */
bool fo_errors_read(FoUnit *unit, FoParser *parser, GPtrArray *diagnostics) {
  fo_interchange_add_doubts(unit);
  bool has_new = false;
  g_autoptr(GPtrArray) in_headers = fo_diagnostics_new();
  unsigned earlier = diagnostics->len;
  for (unsigned i = 0, count = clang_getNumDiagnostics(unit->tu); i < count; i++) {
    CXDiagnostic diagnostic = clang_getDiagnostic(unit->tu, i);
    const char *message = fo_error_message(unit, diagnostic);
    bool is_system = clang_Location_isInSystemHeader(clang_getDiagnosticLocation(diagnostic));
    bool is_not_ours = parser->reads_new_code || is_system;
    if (message && is_not_ours && fo_parser_is_overruled(parser))
      g_hash_table_add(parser->tolerated, g_strdup(message));
    if (message && g_hash_table_contains(parser->tolerated, message)) {
      add_places(unit, diagnostic, message);
    } else if (message) {
      report_with_notes(unit, diagnostic, is_system && parser->imitates ? in_headers : diagnostics);
      has_new = true;
    }
    clang_disposeDiagnostic(diagnostic);
  }
  if (diagnostics->len == earlier)
    g_ptr_array_extend_and_steal(diagnostics, g_steal_pointer(&in_headers));
  parser->reads_new_code = false;
  return !has_new;
}

/* Clang takes a typedef that it has rejected for `int`, also through other typedefs. */
static bool is_rejected_type(CXType type) {
  CXCursor name = clang_getTypeDeclaration(type);
  if (name.kind != CXCursor_TypedefDecl && name.kind != CXCursor_TypeAliasDecl)
    return false;
  return clang_isInvalidDeclaration(name) ||
         is_rejected_type(clang_getTypedefDeclUnderlyingType(name));
}

static enum CXChildVisitResult find_invalid(CXCursor cursor, CXCursor parent, void *data) {
  (void)parent;
  (void)data;
  bool is_invalid = clang_isInvalidDeclaration(clang_getCursorReferenced(cursor)) ||
                    is_rejected_type(clang_getCursorType(cursor));
  return is_invalid ? CXChildVisit_Break : CXChildVisit_Recurse;
}

/* Clang says nothing more of code that uses a declaration that it has rejected. */
static bool uses_rejected_code(FoUnit *unit, CXCursor cursor) {
  return clang_isInvalidDeclaration(cursor) || clang_visitChildren(cursor, find_invalid, NULL) ||
         strstr(fo_cursor_print(unit->arena, cursor, true), "<recovery-expr>");
}

static const FoParseError *find_error(FoUnit *unit, CXCursor cursor) {
  CXSourceRange extent = clang_getCursorExtent(cursor);
  FoSpan span;
  FoSource *source = fo_unit_locate(unit, clang_getRangeStart(extent), &span.begin);
  fo_unit_locate(unit, clang_getRangeEnd(extent), &span.end);
  FO_FOR_EACH (FoParseError, error, unit->errors)
    if (error->source == source && span.begin <= error->offset && error->offset <= span.end)
      return error;
  if (!source || !uses_rejected_code(unit, cursor))
    return NULL;
  FoParseError *error = FO_NEW(unit->arena, FoParseError);
  *error = (FoParseError){source, span.begin, "it uses a declaration that Clang rejects"};
  return error;
}

static enum CXChildVisitResult find_class(CXCursor cursor, CXCursor parent, void *data) {
  (void)parent;
  (void)data;
  CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
  while (type.kind == CXType_Pointer || type.kind == CXType_LValueReference ||
         type.kind == CXType_RValueReference || clang_getArrayElementType(type).kind)
    type = clang_getArrayElementType(type).kind ? clang_getArrayElementType(type)
                                                : clang_getPointeeType(type);
  bool is_unknown = clang_isDeclaration(cursor.kind) &&
                    (type.kind == CXType_Unexposed || type.kind == CXType_Auto ||
                     clang_isInvalidDeclaration(cursor));
  return type.kind == CXType_Record || type.kind == CXType_Enum || is_unknown
             ? CXChildVisit_Break
             : CXChildVisit_Recurse;
}

bool fo_decl_may_use_classes(const FoDecl *decl) {
  CXCursor cursor = fo_decl_cursor(decl);
  return decl->unit->is_cxx && ((decl->kind != FO_FUNCTION_DECL && decl->kind != FO_VAR_DECL) ||
                                find_class(cursor, cursor, NULL) == CXChildVisit_Break ||
                                clang_visitChildren(cursor, find_class, NULL));
}

const FoParseError *fo_decl_parse_error(const FoDecl *decl) {
  FoUnit *unit = decl->unit;
  if (unit->errors->len > 0 && !g_hash_table_contains(unit->errors_by_decl, decl))
    g_hash_table_insert(unit->errors_by_decl, (FoDecl *)decl,
                        (FoParseError *)find_error(unit, fo_decl_cursor(decl)));
  return g_hash_table_lookup(unit->errors_by_decl, decl);
}

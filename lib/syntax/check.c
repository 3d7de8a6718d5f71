/* Compiles rewritten text as the user's compiler will, and tells where its errors lie. */
#include "syntax/libclang.h"

static void add_place(FoUnit *unit, const GArray *revisions, CXDiagnostic diagnostic,
                      GArray *places) {
  CXFile file = NULL;
  FoRevisedPlace place = {0, 0};
  clang_getExpansionLocation(clang_getDiagnosticLocation(diagnostic), &file, NULL, NULL,
                             &place.offset);
  const char *path = fo_string(unit->arena, clang_getFileName(file));
  for (; place.revision < revisions->len; place.revision++)
    if (g_str_equal(path, g_array_index(revisions, FoRevision, place.revision).source->path))
      g_array_append_val(places, place);
}

static FoCompileError *add_error(FoUnit *unit, GPtrArray *errors, const char *message) {
  FoCompileError *error = FO_NEW(unit->arena, FoCompileError);
  *error = (FoCompileError){message, fo_arena_array(unit->arena, sizeof(FoRevisedPlace))};
  g_ptr_array_add(errors, error);
  return error;
}

GPtrArray *fo_unit_check(FoUnit *unit, const GArray *revisions) {
  g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(struct CXUnsavedFile));
  for (unsigned i = 0; i < revisions->len; i++) {
    FoRevision revision = g_array_index(revisions, FoRevision, i);
    struct CXUnsavedFile file = {revision.source->path, revision.text->str, revision.text->len};
    g_array_append_val(files, file);
  }
  GPtrArray *errors = fo_arena_list(unit->arena);
  CXTranslationUnit tu = fo_parser_run(unit->parser, FO_PARSE_CHECK, unit->draft, files);
  if (!tu)
    add_error(unit, errors, "Clang cannot parse it");
  for (unsigned i = 0, count = clang_getNumDiagnostics(tu); i < count; i++) {
    CXDiagnostic diagnostic = clang_getDiagnostic(tu, i);
    const char *message = fo_error_message(unit, diagnostic);
    if (message && !g_hash_table_contains(unit->parser->tolerated, message)) {
      FoCompileError *error = add_error(unit, errors, message);
      CXDiagnosticSet notes = clang_getChildDiagnostics(diagnostic);
      add_place(unit, revisions, diagnostic, error->places);
      for (unsigned k = 0; k < clang_getNumDiagnosticsInSet(notes); k++)
        add_place(unit, revisions, clang_getDiagnosticInSet(notes, k), error->places);
    }
    clang_disposeDiagnostic(diagnostic);
  }
  clang_disposeTranslationUnit(tu);
  return errors;
}

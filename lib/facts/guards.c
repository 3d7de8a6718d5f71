/* Finds the guards and helpers that C++ code may reach, where the tree does not name them. */
#include "facts/guards.h"

static bool touches(FoLibraryRole role) {
  return role >= FO_GETS_MODE && role <= FO_DISABLES_TRAPS;
}

static void fill_index(FoUnit *unit, GHashTable *index) {
  FO_FOR_EACH (FoSource, source, unit->sources)
    FO_FOR_EACH (FoItem, item, source->items) {
      if (!fo_kind_is_function(item->cursor.kind) || !clang_isCursorDefinition(item->cursor))
        continue;
      const char *name = fo_cursor_name(unit->arena, item->cursor);
      name = fo_arena_copy(unit->arena, name, strcspn(name, "<"));
      if (!g_hash_table_contains(index, name))
        g_hash_table_insert(index, (char *)name, fo_arena_array(unit->arena, sizeof(CXCursor)));
      g_array_append_val((GArray *)g_hash_table_lookup(index, name), item->cursor);
    }
}

const GArray *fo_guards_candidates(FoUnit *unit, GHashTable *index, CXCursor call) {
  if (g_hash_table_size(index) == 0)
    fill_index(unit, index);
  const char *name = fo_call_dependent_name(unit, call);
  return g_hash_table_lookup(index, name);
}

FoLibraryRole fo_guards_role(FoUnit *unit, CXCursor call) {
  FoLibraryRole role = fo_library_role(fo_call_dependent_name(unit, call));
  return touches(role) ? role : FO_UNKNOWN_FUNCTION;
}

FoSummary *fo_guards_destructor(FoSummaries *summaries, CXCursor variable) {
  g_autoptr(GArray) destructors = g_array_new(FALSE, FALSE, sizeof(CXCursor));
  fo_object_destructors(variable, destructors);
  FoSummary *chosen = NULL;
  for (unsigned i = 0; i < destructors->len && !(chosen && (chosen->effects & FO_TOUCHES)); i++) {
    FoSummary *callee = fo_summaries_get(summaries, g_array_index(destructors, CXCursor, i));
    chosen = !chosen || (callee->effects & FO_TOUCHES) ? callee : chosen;
  }
  return chosen;
}

static bool has_guard_class(FoSummaries *summaries, const FoUnit *unit) {
  FO_FOR_EACH (FoSource, source, unit->sources)
    FO_FOR_EACH (FoItem, item, source->items)
      if (item->cursor.kind == CXCursor_Destructor &&
          (fo_summaries_get(summaries, item->cursor)->effects & FO_TOUCHES))
        return true;
  return false;
}

bool fo_guards_is_used(const FoNode *variable) {
  FO_FOR_SUBTREE (use, variable->parent->parent)
    if (fo_node_target(use) == variable && fo_node_type(use->parent).kind != CXType_Void)
      return true;
  return false;
}

bool fo_guards_may_be_one(FoSummaries *summaries, const FoNode *variable) {
  CXType type = fo_node_type(variable);
  if (!variable->tree->unit->is_cxx || variable->parent->kind != CXCursor_DeclStmt ||
      fo_type_is_reference(type) || !fo_type_is_dependent(type) ||
      clang_getTypeDeclaration(clang_getCanonicalType(type)).kind == CXCursor_ClassTemplate)
    return false;
  FO_FOR_SUBTREE (use, variable->parent->parent)
    if (fo_node_target(use) == variable && use->parent->kind != CXCursor_MemberRefExpr &&
        fo_node_type(use->parent).kind != CXType_Void)
      return false;
  /* The system's classes are not searched, but those for intervals say what they are. */
  return strcasestr(fo_string(variable->tree->arena, clang_getTypeSpelling(type)), "rounding") ||
         has_guard_class(summaries, variable->tree->unit);
}

typedef struct {
  FoArena *arena;
  GArray *fields;
  CXCursor field;
} FieldSearch;

static enum CXChildVisitResult find_saving_call(CXCursor cursor, CXCursor parent, void *data) {
  FieldSearch *search = data;
  if (cursor.kind == CXCursor_FieldDecl)
    search->field = cursor;
  else if (clang_isDeclaration(parent.kind) && parent.kind != CXCursor_FieldDecl)
    return CXChildVisit_Continue;
  if (cursor.kind == CXCursor_CallExpr && parent.kind != CXCursor_CallExpr) {
    FoLibraryRole role = fo_library_role(fo_cursor_name(search->arena, cursor));
    if (role == FO_GETS_MODE || role == FO_GETS_CONTROL)
      g_array_append_val(search->fields, search->field);
  }
  return CXChildVisit_Recurse;
}

GArray *fo_guards_saving_fields(FoArena *arena, CXCursor constructor) {
  FieldSearch search = {arena, fo_arena_array(arena, sizeof(CXCursor)), clang_getNullCursor()};
  clang_visitChildren(fo_class_pattern(clang_getCursorSemanticParent(constructor)),
                      find_saving_call, &search);
  return search.fields;
}

/* Finds the instances that explicit instantiations make. No cursor leads to them, but libclang's
 * indexer visits every instance. */
#include "syntax/libclang.h"

static void add_instance(CXClientData data, const CXIdxDeclInfo *info) {
  FoUnit *unit = data;
  if (!info->isDefinition || !fo_kind_is_function(fo_cursor_kind(info->cursor)))
    return;
  FoDecl *decl = fo_decl_of(unit, info->cursor);
  const FoSource *source = fo_decl_locate(decl, &(unsigned){0});
  if (source && !source->is_system && fo_decl_is(decl, FO_IS_INSTANCE))
    g_ptr_array_add(unit->instances, decl);
}

const GPtrArray *fo_unit_instances(FoUnit *unit) {
  if (unit->instances)
    return unit->instances;
  unit->instances = fo_arena_list(unit->arena);
  if (!unit->is_cxx ||
      !fo_unit_user_matches(unit,
                            "(?m)(^|[;{]|^[ \\t]*#[ \\t]*define.*)[ \\t]*\\btemplate\\s+[\\w:]"))
    return unit->instances;
  CXIndexAction action = clang_IndexAction_create(unit->parser->index);
  IndexerCallbacks callbacks = {.indexDeclaration = add_instance};
  clang_indexTranslationUnit(action, unit, &callbacks, sizeof callbacks,
                             CXIndexOpt_IndexImplicitTemplateInstantiations, unit->tu);
  clang_IndexAction_dispose(action);
  return unit->instances;
}

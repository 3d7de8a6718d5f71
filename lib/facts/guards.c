/* Finds the guards and helpers that C++ code may reach, where the tree does not name them. */
#include "facts/guards.h"
#include "facts/variables.h"

static bool touches(FoLibraryRole role) {
  return fo_role_reads_environment(role) || fo_role_uses_environment(role);
}

static void fill_index(FoUnit *unit, GHashTable *index) {
  FO_FOR_EACH (FoSource, source, unit->sources)
    FO_FOR_EACH (FoItem, item, source->items) {
      if (!fo_kind_is_function(item->decl->kind) || !fo_decl_is(item->decl, FO_IS_DEFINITION))
        continue;
      const char *name = fo_decl_name(item->decl);
      name = fo_arena_copy(unit->arena, name, strcspn(name, "<"));
      if (!g_hash_table_contains(index, name))
        g_hash_table_insert(index, (char *)name, fo_arena_list(unit->arena));
      g_ptr_array_add(g_hash_table_lookup(index, name), item->decl);
    }
}

const GPtrArray *fo_guards_candidates(GHashTable *index, const FoNode *call) {
  if (g_hash_table_size(index) == 0)
    fill_index(call->tree->unit, index);
  const char *sign = fo_dependent_operator(call).sign;
  const char *name = sign ? fo_arena_printf(call->tree->arena, "operator%s", sign)
                     : fo_call_is_dependent(call) || !call->decl ? fo_call_dependent_name(call)
                                                                 : fo_node_name(call);
  const GPtrArray *candidates = g_hash_table_lookup(index, name);
  return candidates ? candidates : fo_arena_list(call->tree->arena);
}

FoLibraryRole fo_guards_role(const FoNode *call) {
  FoLibraryRole role = fo_library_role(fo_call_dependent_name(call));
  return touches(role) ? role : FO_UNKNOWN_FUNCTION;
}

FoSummary *fo_guards_destructor(FoSummaries *summaries, FoDecl *variable) {
  g_autoptr(GPtrArray) destructors = g_ptr_array_new();
  fo_decl_destructors(variable, destructors);
  FoSummary *chosen = NULL;
  for (unsigned i = 0; i < destructors->len && !(chosen && (chosen->effects & FO_TOUCHES)); i++) {
    FoSummary *callee = fo_summaries_get(summaries, destructors->pdata[i]);
    chosen = !chosen || (callee->effects & FO_TOUCHES) ? callee : chosen;
  }
  return chosen;
}

static bool has_initializer(const FoNode *constructor, const FoDecl *part) {
  FO_FOR_CHILDREN (child, (FoNode *)constructor)
    if (child->kind == FO_MEMBER_REF
            ? child->decl == part
            : fo_call_constructs(fo_node_strip(child)) &&
                  fo_decl_parent(fo_node_strip(child)->decl) == fo_decl_parent(part))
      return true;
  return false;
}

GPtrArray *fo_guards_implicit_parts(FoSummaries *summaries, const FoNode *constructor) {
  GPtrArray *parts = fo_arena_list(constructor->tree->arena);
  FO_FOR_EACH (FoSummary, part, fo_summaries_callees(summaries, constructor, constructor + 1))
    if (!has_initializer(constructor, part->decl))
      g_ptr_array_add(parts, fo_summaries_get(summaries, part->decl));
  return parts;
}

static bool has_guard_class(FoSummaries *summaries, const FoUnit *unit) {
  FO_FOR_EACH (FoSource, source, unit->sources)
    FO_FOR_EACH (FoItem, item, source->items)
      if (item->decl->kind == FO_DESTRUCTOR_DECL &&
          (fo_summaries_get(summaries, item->decl)->effects & FO_TOUCHES))
        return true;
  return false;
}

/* Whether anything but a cast to void, or else one of its members, names the variable. */
static bool has_use(const FoNode *variable, bool counts_members) {
  for (const FoNode *use = variable;
       fo_variable_uses(variable) && use < fo_node_end(variable->parent->parent); use++)
    if (use->target == variable && (counts_members || use->parent->kind != FO_MEMBER_EXPR) &&
        !(fo_node_is_cast(use->parent) && use->parent->type->kind == FO_TYPE_VOID))
      return true;
  return false;
}

bool fo_guards_is_used(const FoNode *variable) {
  return has_use(variable, true);
}

bool fo_guards_may_be_one(FoSummaries *summaries, const FoNode *variable) {
  const FoType *type = variable->type;
  if (!variable->tree->unit->is_cxx || variable->parent->kind != FO_DECL_STMT ||
      fo_type_is_reference(type) || !fo_type_is_dependent(type) ||
      fo_decl_kind(fo_type_declaration(type->canonical)) == FO_CLASS_TEMPLATE_DECL ||
      has_use(variable, false))
    return false;
  /* The system's classes are not searched, but those for intervals say what they are. */
  return strcasestr(fo_type_spelling(type), "rounding") ||
         has_guard_class(summaries, variable->tree->unit);
}

static bool starts_with_mode(const FoDecl *field) {
  g_autoptr(FoTree) tree = fo_tree_new(field, NULL);
  FO_FOR_SUBTREE (node, tree->root) {
    bool is_outermost_call = node->kind == FO_CALL_EXPR && node->parent->kind != FO_CALL_EXPR;
    FoLibraryRole role =
        is_outermost_call ? fo_library_role(fo_node_name(node)) : FO_UNKNOWN_FUNCTION;
    if (role == FO_GETS_MODE || role == FO_GETS_CONTROL)
      return true;
  }
  return false;
}

GPtrArray *fo_guards_saving_fields(const FoDecl *record) {
  GPtrArray *fields = fo_arena_list(record->unit->arena);
  FO_FOR_EACH (FoDecl, field, fo_decl_written_fields(record))
    if (starts_with_mode(field))
      g_ptr_array_add(fields, field);
  return fields;
}

/* Questions about C++ classes. libclang shows no members for an implicit instance of a template
 * except its fields, so the rest is read from the template itself. */
#include "syntax/libclang.h"

enum { MAX_CLASS_DEPTH = 16 };

/* A walk over a class with its bases and members. */
typedef struct {
  FoUnit *unit;
  GPtrArray *destructors; /* May be NULL. */
  bool has_copy_code;     /* Copying or destroying it runs code, or could be told otherwise. */
  bool has_unknown_part;  /* Some part has a dependent type. */
  bool allows_owners;     /* Only moves count, and a library class that owns memory has none. */
  unsigned depth;
} Parts;

static void visit_class(Parts *parts, const FoType *type);

static enum CXChildVisitResult note_member(CXCursor cursor, CXCursor parent, void *found) {
  (void)parent;
  *(bool *)found |= clang_isDeclaration(cursor.kind) || cursor.kind == CXCursor_CXXBaseSpecifier;
  return *(bool *)found ? CXChildVisit_Break : CXChildVisit_Continue;
}

/* The definition that shows a class's members: for an implicit instance, that of its template. */
static CXCursor pattern_of(CXCursor declaration) {
  CXCursor definition = clang_getCursorDefinition(declaration);
  bool has_members = false;
  clang_visitChildren(definition, note_member, &has_members);
  CXCursor pattern = clang_getSpecializedCursorTemplate(declaration);
  return has_members || clang_Cursor_isNull(pattern) ? definition : pattern_of(pattern);
}

/* Whether building an object may keep its address, which a move would leave behind. */
static bool may_keep_this(const Parts *parts, CXCursor member) {
  if (clang_Location_isInSystemHeader(clang_getCursorLocation(member)))
    return false;
  return member.kind == CXCursor_FieldDecl
             ? strstr(fo_cursor_print(parts->unit->arena, member, true), "this") != NULL
             : member.kind == CXCursor_Constructor ||
                   clang_getTemplateCursorKind(member) == CXCursor_Constructor;
}

/* What the constructors of one class, and the initializers of its fields, do with the object. */
typedef struct {
  bool has_pointer, uses_member, passes_this;
} Building;

static enum CXChildVisitResult note_use(CXCursor cursor, CXCursor parent, void *data) {
  Building *building = data;
  building->uses_member |= cursor.kind == CXCursor_MemberRefExpr;
  building->passes_this |=
      cursor.kind == CXCursor_CXXThisExpr && parent.kind != CXCursor_MemberRefExpr;
  return CXChildVisit_Recurse;
}

static enum CXChildVisitResult note_building(CXCursor member, CXCursor parent, void *data) {
  (void)parent;
  enum CXTypeKind kind = clang_getCanonicalType(clang_getCursorType(member)).kind;
  if (member.kind == CXCursor_FieldDecl)
    ((Building *)data)->has_pointer |= kind == CXType_Pointer || kind == CXType_LValueReference;
  if (member.kind == CXCursor_FieldDecl || member.kind == CXCursor_Constructor)
    clang_visitChildren(clang_getCursorDefinition(member), note_use, data);
  return CXChildVisit_Continue;
}

/* Whether the class is seen to keep its own address, as in `double small[4], *data = small;`. */
static bool is_tied_to_place(CXCursor record) {
  Building building = {0};
  if (!clang_Location_isInSystemHeader(clang_getCursorLocation(record)))
    clang_visitChildren(record, note_building, &building);
  return building.passes_this || (building.has_pointer && building.uses_member);
}

static enum CXChildVisitResult visit_member(CXCursor member, CXCursor parent, void *data) {
  (void)parent;
  Parts *parts = data;
  bool is_special = member.kind == CXCursor_Destructor ||
                    clang_CXXConstructor_isCopyConstructor(member) ||
                    clang_CXXConstructor_isMoveConstructor(member);
  bool is_written = is_special && !clang_CXXMethod_isDefaulted(member);
  /* A class that declares a copy or a destructor is copied where it would be moved. */
  parts->has_copy_code |= is_written ||
                          (parts->allows_owners && (is_special || may_keep_this(parts, member))) ||
                          clang_CXXMethod_isVirtual(member) || clang_isVirtualBase(member);
  if (is_written && member.kind == CXCursor_Destructor && parts->destructors)
    g_ptr_array_add(parts->destructors, fo_decl_of(parts->unit, member));
  if (member.kind == CXCursor_CXXBaseSpecifier)
    visit_class(parts, fo_type_of(parts->unit, clang_getCursorType(member)));
  return CXChildVisit_Continue;
}

/* The library's classes choose their bases by their arguments, which libclang does not show. So
 * those that are known are judged by the arguments. An owner never copies its elements to move. */
static bool visit_standard(Parts *parts, const FoType *type, const FoDecl *declaration) {
  const char *name = fo_decl_name(declaration);
  bool is_owner =
      parts->allows_owners &&
      fo_is_one_of(name, "basic_string vector deque list unique_ptr shared_ptr allocator "
                         "default_delete char_traits");
  if (parts->destructors || !fo_decl_is(declaration, FO_IS_SYSTEM) ||
      !fo_is_one_of(fo_decl_name(fo_decl_parent(declaration)), "std __cxx11 __1 __ndk1") ||
      !(is_owner || fo_is_one_of(name, "optional pair expected tuple variant")))
    return false;
  /* Whether these two are trivial differs between libraries. */
  parts->has_unknown_part |= !parts->allows_owners && fo_is_one_of(name, "tuple variant");
  CXType handle = fo_type_handle(type);
  for (int i = is_owner; i < clang_Type_getNumTemplateArguments(handle); i++) {
    const FoType *argument =
        fo_type_of(parts->unit, clang_Type_getTemplateArgumentAsType(handle, i));
    visit_class(parts, argument);
  }
  return true;
}

static void visit_class(Parts *parts, const FoType *type) {
  for (type = type->canonical; fo_type_is_array(type);)
    type = fo_type_inner(type)->canonical;
  bool is_dependent = !fo_type_is_reference(type) && fo_type_is_dependent(type);
  if (!is_dependent && (type->kind != FO_TYPE_RECORD || fo_type_is_pod(type)))
    return;
  const FoDecl *declaration = fo_type_declaration(type);
  parts->has_copy_code |= parts->allows_owners && fo_type_is_const(type);
  if (visit_standard(parts, type, declaration))
    return;
  parts->has_unknown_part |= is_dependent || parts->depth >= MAX_CLASS_DEPTH;
  if (parts->depth >= MAX_CLASS_DEPTH || !declaration)
    return;
  /* A template may derive from itself, so the depth that its bases use up is not given back. */
  parts->depth++;
  CXCursor pattern = pattern_of(fo_decl_cursor(declaration));
  clang_visitChildren(pattern, visit_member, parts);
  parts->has_copy_code = parts->has_copy_code || is_tied_to_place(pattern);
  if (!is_dependent) {
    FO_FOR_EACH (FoDecl, field, fo_type_fields(type))
      visit_class(parts, fo_decl_type(field));
    parts->depth--;
  }
}

static Parts parts_of(const FoType *type, GPtrArray *destructors) {
  Parts parts = {.unit = type->unit, .destructors = destructors};
  visit_class(&parts, type);
  return parts;
}

bool fo_type_is_trivial(const FoType *type) {
  Parts parts = parts_of(type, NULL);
  return !parts.has_copy_code && !parts.has_unknown_part;
}

bool fo_type_may_be_trivial(const FoType *type) {
  return !parts_of(type, NULL).has_copy_code;
}

bool fo_type_moves_unseen(const FoType *type) {
  Parts parts = {.unit = type->unit, .allows_owners = true};
  visit_class(&parts, type);
  return !parts.has_copy_code && !parts.has_unknown_part;
}

bool fo_type_may_have_destructor(const FoType *type) {
  while (fo_type_is_array(type))
    type = fo_type_inner(type);
  g_autoptr(GPtrArray) destructors = g_ptr_array_new();
  return type->kind == FO_TYPE_RECORD &&
         (parts_of(type, destructors).has_unknown_part || destructors->len > 0);
}

bool fo_type_is_numbers(const FoType *type) {
  if (fo_type_is_array(type))
    return fo_type_is_numbers(fo_type_inner(type));
  if (type->kind != FO_TYPE_RECORD)
    return fo_type_is_scalar(type) && type->kind != FO_TYPE_POINTER;
  FO_FOR_EACH (FoDecl, field, fo_type_fields(type))
    if (!fo_type_is_numbers(fo_decl_type(field)) || fo_decl_is(field, FO_IS_MUTABLE))
      return false;
  /* With no fields of its own, all that it has is in its bases. */
  return fo_type_fields(type)->len > 0 && fo_type_is_trivial(type);
}

/* The expression of a temporary has the kind of a call, and that of a reference result too. */
static enum CXChildVisitResult find_temporary(CXCursor cursor, CXCursor parent, void *found) {
  (void)parent;
  if (cursor.kind == CXCursor_CallExpr) {
    CXType result =
        clang_getCanonicalType(clang_getCursorResultType(clang_getCursorReferenced(cursor)));
    *(bool *)found = result.kind != CXType_LValueReference && result.kind != CXType_RValueReference;
  }
  bool is_wrapper = cursor.kind == CXCursor_UnexposedExpr || cursor.kind == CXCursor_ParenExpr ||
                    cursor.kind == CXCursor_CXXFunctionalCastExpr;
  *(bool *)found |= cursor.kind == CXCursor_InitListExpr;
  return is_wrapper ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

static enum CXChildVisitResult find_operator(CXCursor member, CXCursor parent, void *found) {
  (void)parent;
  if (member.kind != CXCursor_CXXMethod && member.kind != CXCursor_FunctionTemplate)
    return CXChildVisit_Continue;
  *(CXCursor *)found = member;
  return CXChildVisit_Break;
}

FoDecl *fo_type_call_operator(const FoType *type) {
  const FoDecl *record = fo_type_declaration(type);
  CXCursor call = clang_getNullCursor();
  if (fo_decl_kind(record) == FO_CLASS_DECL && fo_decl_is(record, FO_IS_UNNAMED))
    clang_visitChildren(fo_decl_cursor(record), find_operator, &call);
  return fo_decl_of(type->unit, call);
}

void fo_type_destructors(const FoType *type, GPtrArray *destructors) {
  parts_of(type, destructors);
}

void fo_decl_destructors(const FoDecl *variable, GPtrArray *destructors) {
  const FoType *type = fo_decl_type(variable)->canonical;
  if (fo_decl_is(variable, FO_HAS_STATIC_STORAGE))
    return;
  /* A reference keeps its temporary alive (C++20 [class.temporary]). */
  bool is_object = !fo_type_is_reference(type);
  if (!is_object)
    clang_visitChildren(fo_decl_cursor(variable), find_temporary, &is_object);
  unsigned count = destructors->len;
  if (is_object)
    parts_of(fo_type_referent(type), destructors);
  /* A class with a destructor that is made from a lambda is a scope guard, and calls it. */
  CXType handle = fo_type_handle(type);
  for (int i = 0; destructors->len > count && i < clang_Type_getNumTemplateArguments(handle); i++) {
    FoDecl *call = fo_type_call_operator(
        fo_type_of(type->unit, clang_Type_getTemplateArgumentAsType(handle, i)));
    if (fo_decl_kind(call) == FO_METHOD_DECL && fo_decl_parameters(call)->len == 0)
      g_ptr_array_add(destructors, call);
  }
}

typedef struct {
  FoUnit *unit;
  enum CXCursorKind kind; /* With CXCursor_CXXMethod, any function that has the name. */
  const char *name;       /* NULL for constructors. */
  GPtrArray *found;
} MemberSearch;

static bool is_wanted(const MemberSearch *search, CXCursor member) {
  if (search->kind != CXCursor_CXXMethod)
    return member.kind == search->kind;
  enum CXCursorKind kind =
      member.kind == CXCursor_FunctionTemplate ? clang_getTemplateCursorKind(member) : member.kind;
  return search->name ? kind == CXCursor_CXXMethod &&
                            g_str_equal(fo_cursor_name(search->unit->arena, member), search->name)
                      : kind == CXCursor_Constructor;
}

static enum CXChildVisitResult add_member(CXCursor member, CXCursor parent, void *data) {
  (void)parent;
  MemberSearch *search = data;
  if (is_wanted(search, member))
    g_ptr_array_add(search->found,
                    member.kind == CXCursor_CXXBaseSpecifier
                        ? (void *)fo_type_of(search->unit, clang_getCursorType(member))
                        : fo_decl_of(search->unit, member));
  return CXChildVisit_Continue;
}

static GPtrArray *members(FoUnit *unit, CXCursor owner, enum CXCursorKind kind, const char *name) {
  MemberSearch search = {unit, kind, name, fo_arena_list(unit->arena)};
  clang_visitChildren(owner, add_member, &search);
  return search.found;
}

static CXCursor class_of(const FoType *type) {
  return pattern_of(fo_decl_cursor(fo_type_declaration(fo_type_referent(type)->bare)));
}

GPtrArray *fo_decl_written_fields(const FoDecl *record) {
  return members(record->unit, pattern_of(fo_decl_cursor(record)), CXCursor_FieldDecl, NULL);
}

GPtrArray *fo_decl_type_parameters(const FoDecl *decl) {
  return members(decl->unit, fo_decl_cursor(decl), CXCursor_TemplateTypeParameter, NULL);
}

GPtrArray *fo_type_methods(const FoType *type, const char *name) {
  return members(type->unit, class_of(type), CXCursor_CXXMethod, name);
}

GPtrArray *fo_type_template_parameters(const FoType *type) {
  return members(type->unit, class_of(type), CXCursor_TemplateTypeParameter, NULL);
}

GPtrArray *fo_type_bases(const FoType *type) {
  return members(type->unit, class_of(type), CXCursor_CXXBaseSpecifier, NULL);
}

const void *fo_decl_identity(const FoDecl *decl) {
  if (fo_decl_kind(decl) == FO_FIELD_DECL)
    return GUINT_TO_POINTER(clang_getCursorLocation(fo_decl_cursor(decl)).int_data);
  return fo_decl_first(decl);
}

static GPtrArray *members_named(FoUnit *unit, const char *name) {
  if (!g_hash_table_contains(unit->members, name))
    g_hash_table_insert(unit->members, (char *)name, fo_arena_list(unit->arena));
  return g_hash_table_lookup(unit->members, name);
}

const GPtrArray *fo_unit_members(FoUnit *unit, const char *name) {
  if (unit->members)
    return members_named(unit, name);
  unit->members = fo_arena_table(unit->arena, g_str_hash, g_str_equal);
  FO_FOR_EACH (FoSource, source, unit->sources)
    FO_FOR_EACH (FoItem, item, source->items)
      if (!fo_decl_is(item->decl, FO_IS_SYSTEM))
        g_ptr_array_add(members_named(unit, fo_decl_name(fo_decl_parent(item->decl))), item->decl);
  return members_named(unit, name);
}

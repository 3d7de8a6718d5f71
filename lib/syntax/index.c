/* One walk over a unit's top level that lists its items, includes, macros and macro calls. */
#include "syntax/libclang.h"

typedef struct {
  FoUnit *unit;
  FoSource *source;     /* Of the innermost container; NULL at file scope. */
  unsigned outer_begin; /* Of the outermost one in that file. */
  const FoItem *scope;  /* The outermost namespace or class. */
  bool has_own_system_text;
  bool is_past_directives;
} Walk;

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, void *data);

static void add_include(FoUnit *unit, CXCursor cursor) {
  FoInclude *include = FO_NEW(unit->arena, FoInclude);
  CXFile file = clang_getIncludedFile(cursor);
  include->from = fo_unit_locate(unit, clang_getCursorLocation(cursor), &include->offset);
  include->to = g_hash_table_lookup(unit->by_file, file);
  FO_FOR_EACH (FoSource, known, unit->sources) {
    if (include->to)
      break;
    if (clang_File_isEqual(known->file, file))
      include->to = known;
  }
  if (!include->to)
    return;
  g_ptr_array_add(unit->includes, include);
  if (include->from)
    g_ptr_array_add(include->from->includes, include);
}

static void add_prototype(FoUnit *unit, FoDecl *function) {
  const char *name = fo_decl_name(function);
  if (!g_hash_table_contains(unit->prototypes, name))
    g_hash_table_insert(unit->prototypes, (char *)name, fo_arena_list(unit->arena));
  g_ptr_array_add(g_hash_table_lookup(unit->prototypes, name), function);
}

static bool holds_items(enum CXCursorKind kind) {
  return kind == CXCursor_Namespace || kind == CXCursor_LinkageSpec ||
         kind == CXCursor_UnexposedDecl || kind == CXCursor_StructDecl ||
         kind == CXCursor_ClassDecl || kind == CXCursor_UnionDecl ||
         kind == CXCursor_ClassTemplate || kind == CXCursor_FriendDecl ||
         kind == CXCursor_ClassTemplatePartialSpecialization;
}

static bool is_export(CXCursor cursor) {
  return cursor.kind == CXCursor_UnexposedDecl && fo_cursor_starts_with(cursor, "export");
}

/* The text of a declaration, with the whole of the macro calls that it starts or ends in. The end
 * is only the start of such a call if the last token came through a macro argument. */
static FoSource *locate_extent(FoUnit *unit, CXCursor cursor, FoSpan *span) {
  CXSourceRange range = clang_getCursorExtent(cursor);
  CXFile file = NULL;
  clang_getExpansionLocation(clang_getRangeStart(range), &file, NULL, NULL, &span->begin);
  clang_getExpansionLocation(clang_getRangeEnd(range), NULL, NULL, NULL, &span->end);
  unsigned offset;
  FoSource *source = fo_unit_locate(unit, clang_getRangeEnd(range), &offset);
  if (!source || !clang_File_isEqual(source->file, file))
    return NULL;
  span->begin = fo_source_shift(source, span->begin);
  span->end = MAX(fo_source_shift(source, span->end), span->begin + 1);
  return source;
}

static void *place_of(CXCursor declaration) {
  return GUINT_TO_POINTER(clang_getCursorLocation(declaration).int_data);
}

static bool may_hold_lambda(const FoSource *source, FoSpan span) {
  const char *bracket = memchr(source->text + span.begin, ']', span.end - span.begin);
  return bracket && memchr(bracket, '{', source->text + span.end - bracket);
}

/* As in `using Add = decltype([](double a, double b) {...})`, or a structured binding. */
static bool is_name_for_lambda(FoUnit *unit, CXCursor cursor) {
  bool is_alias = cursor.kind == CXCursor_TypedefDecl || cursor.kind == CXCursor_TypeAliasDecl ||
                  cursor.kind == CXCursor_TypeAliasTemplateDecl;
  FoSpan span;
  const FoSource *source =
      is_alias || cursor.kind == CXCursor_UnexposedDecl ? locate_extent(unit, cursor, &span) : NULL;
  if (!source || span.end > source->size || !may_hold_lambda(source, span))
    return false;
  const char *text = source->text + span.begin;
  return is_alias ? g_strstr_len(text, (gssize)strcspn(text, "{"), "decltype") != NULL
                  : *fo_decl_name(fo_decl_of(unit, cursor)) == '[';
}

/* One header may open a namespace, and another close it. */
static FoSource *locate_container(FoUnit *unit, CXCursor cursor, FoSpan *span) {
  FoSource *source = locate_extent(unit, cursor, span);
  if (source)
    return source;
  source = fo_unit_locate(unit, clang_getCursorLocation(cursor), &span->end);
  CXSourceLocation start = clang_getRangeStart(clang_getCursorExtent(cursor));
  return source == fo_unit_locate(unit, start, &span->begin) ? source : NULL;
}

static const FoInclude *first_include_of(const FoSource *source, const FoSource *header) {
  if (header != source)
    FO_FOR_EACH (FoInclude, include, source->includes)
      if (include->to == header && include->enters)
        return include;
  return NULL;
}

static Walk enter(const Walk *walk, CXCursor cursor, FoSource *source, FoSpan span) {
  Walk inner = *walk;
  inner.source = source;
  inner.outer_begin = source == walk->source ? walk->outer_begin : span.begin;
  const FoSource *opener = walk->scope ? walk->scope->source : source;
  const FoInclude *opening = first_include_of(source, opener);
  if (opening && opening->offset < span.begin)
    inner.outer_begin = MIN(inner.outer_begin, opening->offset);
  else if (opener != source)
    source->enclosure = walk->scope;
  if (!walk->scope && holds_items(cursor.kind) && cursor.kind != CXCursor_LinkageSpec &&
      cursor.kind != CXCursor_UnexposedDecl) {
    FoItem *scope = FO_NEW(walk->unit->arena, FoItem);
    *scope = (FoItem){NULL, source, span, MIN(inner.outer_begin, span.begin)};
    inner.scope = scope;
  }
  return inner;
}

static void add_declaration(Walk *walk, CXCursor cursor) {
  FoUnit *unit = walk->unit;
  bool is_function = fo_kind_is_function(fo_cursor_kind(cursor));
  if (cursor.kind == CXCursor_FunctionDecl)
    add_prototype(unit, fo_decl_of(unit, cursor));
  bool names_lambda = unit->is_cxx && is_name_for_lambda(unit, cursor);
  bool is_container = unit->is_cxx && holds_items(cursor.kind) && !names_lambda;
  bool may_hold_code = names_lambda || cursor.kind == CXCursor_VarDecl ||
                       cursor.kind == CXCursor_FieldDecl ||
                       (is_function && (unit->is_cxx || clang_isCursorDefinition(cursor)));
  FoSpan span;
  FoSource *source = is_container    ? locate_container(unit, cursor, &span)
                     : may_hold_code ? locate_extent(unit, cursor, &span)
                                     : NULL;
  if (!source)
    return;
  Walk inner = enter(walk, cursor, source, span);
  if (is_container && is_export(cursor)) {
    unit->has_exports = true;
    return;
  }
  if (is_container && cursor.kind == CXCursor_UnexposedDecl &&
      fo_cursor_starts_with(cursor, "template")) {
    FoItem *item = FO_NEW(unit->arena, FoItem);
    *item = (FoItem){NULL, source, span, MIN(inner.outer_begin, span.begin)};
    g_hash_table_insert(unit->variable_templates, place_of(cursor), item);
    return;
  }
  if (is_container) {
    clang_visitChildren(cursor, visit, &inner);
    return;
  }
  FoItem *item = FO_NEW(unit->arena, FoItem);
  *item = (FoItem){fo_decl_of(unit, cursor), source, span, MIN(inner.outer_begin, span.begin)};
  g_ptr_array_add(source->items, item);
}

/* libclang visits neither a variable template nor what `export` holds, but its indexer lists them.
 */
static void add_unvisited(CXClientData data, const CXIdxDeclInfo *info) {
  FoUnit *unit = data;
  FoItem *item = g_hash_table_lookup(unit->variable_templates, place_of(info->cursor));
  if (item && !item->decl && info->cursor.kind == CXCursor_VarDecl) {
    item->decl = fo_decl_of(unit, info->cursor);
    g_ptr_array_add(item->source->items, item);
  }
  if (item || !unit->has_exports)
    return;
  CXCursor outermost = info->cursor;
  bool is_exported = false;
  for (CXCursor parent;
       clang_isDeclaration((parent = clang_getCursorLexicalParent(outermost)).kind);
       outermost = parent) {
    if (!holds_items(parent.kind))
      return;
    is_exported |= is_export(parent);
  }
  FoSpan outer;
  FoSource *source = is_exported && !holds_items(info->cursor.kind)
                         ? locate_extent(unit, outermost, &outer)
                         : NULL;
  if (source)
    add_declaration(&(Walk){unit, source, outer.begin, NULL, false, true}, info->cursor);
}

static gboolean holds_code(G_GNUC_UNUSED void *place, void *item, G_GNUC_UNUSED void *data) {
  return may_hold_lambda(((FoItem *)item)->source, ((FoItem *)item)->span);
}

/* The indexer walks the whole unit, so it is asked for variable templates only if they may round,
 * or hold code. */
static bool needs_indexer(const FoUnit *unit) {
  FO_FOR_EACH (FoSource, source, unit->sources)
    if (g_hash_table_size(unit->variable_templates) > 0 && !source->is_system &&
        memmem(source->text, source->size, "FENV_ROUND", strlen("FENV_ROUND")))
      return true;
  return unit->has_exports || g_hash_table_find(unit->variable_templates, holds_code, NULL);
}

static void run_indexer(FoUnit *unit) {
  IndexerCallbacks callbacks = {.indexDeclaration = add_unvisited};
  CXIndexAction action = clang_IndexAction_create(unit->parser->index);
  clang_indexTranslationUnit(action, unit, &callbacks, sizeof callbacks, 0, unit->tu);
  clang_IndexAction_dispose(action);
}

bool fo_unit_adopt(const FoSource *source) {
  return g_hash_table_add(source->unit->parser->adopted, g_strdup(source->path));
}

bool fo_unit_has_adopted(const FoSource *source) {
  return g_hash_table_contains(source->unit->parser->adopted, source->path);
}

static bool is_read_as_own(const Walk *walk, CXSourceLocation location) {
  unsigned offset;
  const FoSource *source =
      walk->has_own_system_text ? fo_unit_locate(walk->unit, location, &offset) : NULL;
  return source && !source->is_system;
}

/* An #include enters its file if the file's stack of inclusions starts with it. */
static void mark_entering(CXFile file, CXSourceLocation *stack, unsigned depth, void *data) {
  FoUnit *unit = data;
  unsigned offset = 0;
  FoSource *from = depth ? fo_unit_locate(unit, stack[0], &offset) : NULL;
  if (!from || fo_unit_is_reentry(unit, file, stack, depth))
    return;
  FoInclude *nearest = NULL;
  FO_FOR_EACH (FoInclude, include, from->includes)
    if (include->offset <= offset && clang_File_isEqual(include->to->file, file) &&
        !include->enters && (!nearest || include->offset > nearest->offset))
      nearest = include;
  if (nearest)
    nearest->enters = true;
}

/* The preprocessor's cursors all come before the first declaration. */
static void end_directives(Walk *walk) {
  if (walk->is_past_directives)
    return;
  walk->is_past_directives = true;
  walk->unit->is_cxx = g_hash_table_contains(walk->unit->macros, "__cplusplus");
  clang_getInclusions(walk->unit->tu, mark_entering, walk->unit);
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, void *data) {
  (void)parent;
  Walk *walk = data;
  FoUnit *unit = walk->unit;
  if (cursor.kind == CXCursor_MacroDefinition) {
    fo_macro_define(unit, cursor);
    return CXChildVisit_Continue;
  }
  if (cursor.kind == CXCursor_InclusionDirective) {
    add_include(unit, cursor);
    return CXChildVisit_Continue;
  }
  CXSourceLocation location = clang_getCursorLocation(cursor);
  if (clang_Location_isInSystemHeader(location) && !is_read_as_own(walk, location))
    return CXChildVisit_Continue;
  if (cursor.kind == CXCursor_MacroExpansion) {
    unsigned offset;
    FoSource *source = fo_unit_locate(unit, location, &offset);
    if (source)
      g_array_append_val(source->expansions, cursor);
  } else if (clang_isDeclaration(cursor.kind)) {
    end_directives(walk);
    add_declaration(walk, cursor);
  }
  return CXChildVisit_Continue;
}

static int compare_items(const void *left, const void *right) {
  const FoItem *a = *(FoItem *const *)left;
  const FoItem *b = *(FoItem *const *)right;
  return (a->span.begin > b->span.begin) - (a->span.begin < b->span.begin);
}

static long long macro_value(FoUnit *unit, const char *name, long long otherwise) {
  const FoMacro *macro = fo_macro_named(unit, name);
  return macro && macro->body->len > 0 ? g_ascii_strtoll(macro->body->pdata[0], NULL, 10)
                                       : otherwise;
}

void fo_unit_index(FoUnit *unit) {
  unit->includes = fo_arena_list(unit->arena);
  unit->variable_templates = fo_arena_table(unit->arena, NULL, NULL);
  unit->obstacles = fo_arena_list(unit->arena);
  unit->macros = fo_arena_table(unit->arena, g_str_hash, g_str_equal);
  unit->prototypes = fo_arena_table(unit->arena, g_str_hash, g_str_equal);

  FO_FOR_EACH (FoSource, source, unit->sources)
    source->is_system &= !fo_unit_has_adopted(source);
  g_hash_table_remove_all(unit->matches);
  /* An earlier rewrite leaves a line marker where it writes out a system header. */
  Walk walk = {unit,
               NULL,
               0,
               NULL,
               g_hash_table_size(unit->parser->adopted) > 0 ||
                   memmem(unit->main->text, unit->main->size, "\n# 1 \"", 6),
               false};
  clang_visitChildren(clang_getTranslationUnitCursor(unit->tu), visit, &walk);
  end_directives(&walk);
  if (needs_indexer(unit))
    run_indexer(unit);
  FO_FOR_EACH (FoSource, source, unit->sources) {
    g_ptr_array_sort(source->items, compare_items);
    unit->instantiates_explicitly |= !source->is_system && fo_source_may_instantiate(source);
  }
  unit->target = fo_target_of(unit->macros, (int)macro_value(unit, "__clang_major__", INT_MAX));
}

/* Words are keyed by their first byte in the file's own text. */
static guint hash_word(const void *word) {
  guint hash = 5381;
  for (const char *c = word; fo_is_word_byte(*c); c++)
    hash = (hash * 33) + (guchar)*c;
  return hash;
}

static gboolean equal_words(const void *left, const void *right) {
  const char *a = left;
  const char *b = right;
  while (fo_is_word_byte(*a) && *a == *b) {
    a++;
    b++;
  }
  return !fo_is_word_byte(*a) && !fo_is_word_byte(*b);
}

static void count_words(GHashTable *words, const FoSource *source, const char *part) {
  if (!memmem(source->text, source->size, part, strlen(part)))
    return;
  char quote = 0;
  size_t length = 0;
  for (const char *word = source->text;
       (word = fo_next_word(word + length, source->text + source->size, &quote, &length));) {
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(words, word));
    g_hash_table_insert(words, (char *)word, GUINT_TO_POINTER(count + 1));
  }
}

unsigned fo_unit_count_word(FoUnit *unit, const char *word) {
  /* Nearly every name that is asked for has this in it, and nearly no file does. */
  bool is_invented = strstr(word, "_fenv_") || g_str_has_prefix(word, "fenv_");
  GHashTable **words = &unit->words[is_invented];
  if (!*words) {
    *words = fo_arena_table(unit->arena, hash_word, equal_words);
    FO_FOR_EACH (FoSource, source, unit->sources)
      count_words(*words, source, is_invented ? "fenv_" : "");
  }
  return GPOINTER_TO_UINT(g_hash_table_lookup(*words, word)) +
         g_hash_table_contains(unit->macros, word);
}

bool fo_unit_is_c89(FoUnit *unit) {
  return !unit->is_cxx && !fo_macro_named(unit, "__STDC_VERSION__");
}

int fo_unit_cxx_year(FoUnit *unit) {
  return (int)(macro_value(unit, "__cplusplus", 0) / 100);
}

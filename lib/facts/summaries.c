/* Explores the call graph on demand, and passes effects from callees to their callers. */
#include "facts/summaries.h"
#include "facts/guards.h"
#include "facts/operations.h"

struct FoSummaries {
  FoUnit *unit;
  const FoPragmas *pragmas;
  GHashTable *known;
  GQueue unexplored;
  GPtrArray *changed;
  GHashTable *by_name; /* See fo_guards_candidates. */
};

typedef struct {
  FoSummaries *summaries;
  FoSummary *caller;
  bool has_floating, has_asm;
} Scan;

/* Instructions that write a floating-point control register. */
static const char *const CONTROL_WRITES[] = {"ldmxcsr",    "fldcw", "fldenv", "msr fpcr",
                                             "msr\\tfpcr", "vmsr",  "fsrm",   "fscsr",
                                             "csrw frm",   "mtfsf", "mtfsb",  "sfpc"};

FoSummaries *fo_summaries_new(FoUnit *unit, const FoPragmas *pragmas) {
  FoSummaries *summaries = FO_NEW(unit->arena, FoSummaries);
  *summaries = (FoSummaries){unit,
                             pragmas,
                             fo_arena_table(unit->arena, fo_cursor_hash, fo_cursor_equal),
                             G_QUEUE_INIT,
                             fo_arena_list(unit->arena),
                             fo_arena_table(unit->arena, g_str_hash, g_str_equal)};
  return summaries;
}

static bool never_returns(FoArena *arena, CXCursor function) {
  CXType type = clang_getCursorType(function);
  if (clang_getCanonicalType(clang_getResultType(type)).kind != CXType_Pointer &&
      strstr(fo_string(arena, clang_getTypeSpelling(type)), ") __attribute__((noreturn))") &&
      !strstr(fo_string(arena, clang_getTypeSpelling(type)), "(*"))
    return true;
  const char *text = clang_Cursor_hasAttrs(function) ? fo_cursor_print(arena, function, false) : "";
  return strstr(text, "_Noreturn ") || strstr(text, "[[noreturn]]");
}

static enum CXChildVisitResult find_purity(CXCursor cursor, CXCursor parent, void *is_pure) {
  (void)parent;
  *(bool *)is_pure |= cursor.kind == CXCursor_ConstAttr || cursor.kind == CXCursor_PureAttr;
  return CXChildVisit_Continue;
}

/* Of a function with no body. One that is declared free of side effects may be moved. */
static FoEffects declared_effects(const FoSummary *callee) {
  if (fo_role_uses_environment(callee->role))
    return FO_TOUCHES | FO_LOOSE;
  if (callee->role >= FO_GETS_MODE && callee->role <= FO_SAVES)
    return FO_TOUCHES;
  if (callee->name && strstr(callee->name, "addressof"))
    return FO_TAKES_ADDRESSES;
  bool is_pure = false;
  CXType result = clang_getCursorResultType(callee->cursor);
  if (!callee->role && fo_type_is_floating(result))
    clang_visitChildren(callee->cursor, find_purity, &is_pure);
  return is_pure || fo_role_computes(callee->role) ? FO_COMPUTES : 0;
}

static FoSummary *discover(FoSummaries *summaries, CXCursor function) {
  CXCursor canonical = clang_getCanonicalCursor(function);
  FoSummary *callee = g_hash_table_lookup(summaries->known, &canonical);
  if (callee)
    return callee;
  FoArena *arena = summaries->unit->arena;
  callee = FO_NEW(arena, FoSummary);
  callee->cursor = canonical;
  callee->definition = clang_getCursorDefinition(function);
  callee->name = fo_cursor_name(arena, function);
  callee->callers = fo_arena_list(arena);
  callee->never_returns = never_returns(arena, function);
  callee->has_body = !clang_Cursor_isNull(callee->definition);
  callee->is_system = clang_Location_isInSystemHeader(
      clang_getCursorLocation(callee->has_body ? callee->definition : function));
  if (function.kind == CXCursor_FunctionDecl && (callee->is_system || !callee->has_body))
    callee->role = fo_library_role(callee->name);
  g_hash_table_insert(summaries->known, &callee->cursor, callee);
  if (callee->role || !callee->has_body)
    callee->effects = declared_effects(callee);
  else
    g_queue_push_tail(&summaries->unexplored, callee);
  return callee;
}

static void add_effects(FoSummaries *summaries, FoSummary *callee, FoEffects effects) {
  if (callee->has_pragma)
    effects &= ~FO_LOOSE;
  if (callee->is_strict)
    effects &= ~(FO_COMPUTES | FO_CONVERTS);
  if (effects & ~callee->effects) {
    callee->effects |= effects;
    g_ptr_array_add(summaries->changed, callee);
  }
}

/* A table of functions is explored like a function whose body is its initializer. */
static bool points_to_functions(CXCursor variable) {
  if (variable.kind != CXCursor_VarDecl || clang_Cursor_hasVarDeclGlobalStorage(variable) != 1)
    return false;
  CXType type = clang_getCanonicalType(clang_getCursorType(variable));
  while (fo_type_is_array(type))
    type = clang_getArrayElementType(type);
  return type.kind == CXType_Pointer && fo_type_is_function(clang_getPointeeType(type));
}

static void add_call(Scan *scan, CXCursor function) {
  if (!fo_kind_is_function(function.kind) && !points_to_functions(function))
    return;
  FoSummary *callee = discover(scan->summaries, function);
  GPtrArray *callers = callee->callers;
  if (callers->len == 0 || callers->pdata[callers->len - 1] != scan->caller)
    g_ptr_array_add(callers, scan->caller);
  add_effects(scan->summaries, scan->caller, callee->effects);
}

static bool is_library_function(FoSummaries *summaries, CXCursor declaration) {
  return declaration.kind == CXCursor_FunctionDecl && discover(summaries, declaration)->role;
}

static CXCursor cleanup_function(FoUnit *unit, CXCursor variable) {
  static const char ATTRIBUTE[] = "cleanup(";
  const char *name = clang_Cursor_hasAttrs(variable)
                         ? strstr(fo_cursor_print(unit->arena, variable, false), ATTRIBUTE)
                         : NULL;
  if (!name)
    return clang_getNullCursor();
  name += strlen(ATTRIBUTE);
  const GArray *cursors =
      g_hash_table_lookup(unit->prototypes, fo_arena_copy(unit->arena, name, strcspn(name, ")")));
  /* A function of the system has no prototype on record; the variable stands in for it. */
  return cursors ? g_array_index(cursors, CXCursor, 0) : variable;
}

static void add_dependent_call(Scan *scan, CXCursor call) {
  FoSummaries *summaries = scan->summaries;
  const GArray *candidates = fo_guards_candidates(summaries->unit, summaries->by_name, call);
  FoSummary library = {.role = fo_guards_role(summaries->unit, call)};
  scan->caller->has_dependent_calls = true;
  if (library.role)
    add_effects(summaries, scan->caller, declared_effects(&library));
  for (unsigned i = 0; candidates && !scan->caller->is_system && i < candidates->len; i++)
    add_call(scan, g_array_index(candidates, CXCursor, i));
}

static void add_destructors(Scan *scan, CXCursor variable) {
  g_autoptr(GArray) destructors = g_array_new(FALSE, FALSE, sizeof(CXCursor));
  fo_object_destructors(variable, destructors);
  for (unsigned i = 0; i < destructors->len; i++)
    add_call(scan, g_array_index(destructors, CXCursor, i));
}

static enum CXChildVisitResult scan_cursor(CXCursor cursor, CXCursor parent, void *data) {
  Scan *scan = data;
  switch (cursor.kind) {
  case CXCursor_CallExpr:
    add_call(scan, clang_getCursorReferenced(cursor));
    if (clang_getCursorType(cursor).kind == CXType_Dependent)
      add_dependent_call(scan, cursor);
    break;
  case CXCursor_DeclRefExpr:
    if (!is_library_function(scan->summaries, clang_getCursorReferenced(cursor)))
      add_call(scan, clang_getCursorReferenced(cursor));
    break;
  case CXCursor_VarDecl:
    add_call(scan, cleanup_function(scan->summaries->unit, cursor));
    if (scan->summaries->unit->is_cxx)
      add_destructors(scan, cursor);
    break;
  case CXCursor_ForStmt:
  case CXCursor_WhileStmt:
  case CXCursor_CXXForRangeStmt:
    add_effects(scan->summaries, scan->caller, FO_LOOPS);
    break;
  case CXCursor_UnaryOperator:
    if (clang_getCursorUnaryOperatorKind(cursor) == CXUnaryOperator_AddrOf)
      add_effects(scan->summaries, scan->caller, FO_TAKES_ADDRESSES);
    break;
  case CXCursor_CXXThisExpr:
    if (parent.kind != CXCursor_MemberRefExpr && parent.kind != CXCursor_UnaryOperator)
      add_effects(scan->summaries, scan->caller, FO_TAKES_ADDRESSES);
    break;
  case CXCursor_GCCAsmStmt:
    scan->has_asm = true;
    break;
  default:
    break;
  }
  if (!scan->has_floating && clang_isExpression(cursor.kind))
    scan->has_floating = fo_type_is_floating(clang_getCursorType(cursor));
  return CXChildVisit_Recurse;
}

static enum CXChildVisitResult find_body(CXCursor cursor, CXCursor parent, void *body) {
  (void)parent;
  if (cursor.kind == CXCursor_CompoundStmt)
    *(CXCursor *)body = cursor;
  /* A coroutine's body has a statement around it, and so has that of a function-try-block. */
  bool is_around = cursor.kind == CXCursor_UnexposedStmt || cursor.kind == CXCursor_CXXTryStmt;
  return is_around ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

static void read_pragmas(FoSummaries *summaries, FoSummary *callee) {
  CXCursor body = clang_getNullCursor();
  clang_visitChildren(callee->definition, find_body, &body);
  FoSpan span;
  FoSource *source = fo_unit_locate(summaries->unit, clang_getCursorLocation(body), &span.begin);
  if (!source)
    return;
  FoState state = fo_pragmas_file_state(summaries->pragmas, source, span.begin);
  if (source->tokens)
    state = fo_pragmas_block_state(source, fo_source_token_at(source, span.begin), state, NULL);
  span.end = fo_range_span(clang_getCursorExtent(body)).end;
  callee->is_strict = fo_state_is_strict(state);
  callee->has_pragma = callee->is_strict || fo_pragmas_strict_within(source, span);
}

static FoEffects operation_effects(FoUnit *unit, CXCursor definition) {
  g_autoptr(FoTree) tree = fo_tree_new(unit, definition, NULL);
  if (tree->is_too_deep)
    return FO_COMPUTES | FO_CONVERTS;
  FoEffects effects = 0;
  FO_FOR_SUBTREE (node, tree->root) {
    FoOperation operation = fo_operation_of(node);
    double value;
    if (fo_operation_is_real(operation))
      effects |= FO_COMPUTES;
    if (operation >= FO_CONVERSION && fo_type_is_integer(fo_node_type(fo_node_last_child(node))) &&
        !fo_operation_literal(node, &value))
      effects |= FO_CONVERTS;
  }
  return effects;
}

static void explore(FoSummaries *summaries, FoSummary *callee) {
  read_pragmas(summaries, callee);
  Scan scan = {summaries, callee, false, false};
  clang_visitChildren(callee->definition, scan_cursor, &scan);
  if (scan.has_floating && !callee->is_strict)
    add_effects(summaries, callee, operation_effects(summaries->unit, callee->definition));
  const char *text =
      scan.has_asm ? fo_cursor_print(summaries->unit->arena, callee->definition, true) : "";
  for (size_t i = 0; i < G_N_ELEMENTS(CONTROL_WRITES); i++)
    callee->asm_sets_mode |= strcasestr(text, CONTROL_WRITES[i]) != NULL;
  if (callee->asm_sets_mode)
    add_effects(summaries, callee, FO_TOUCHES | FO_LOOSE);
}

FoSummary *fo_summaries_get(FoSummaries *summaries, CXCursor function) {
  FoSummary *callee = discover(summaries, function);
  while (summaries->unexplored.length > 0)
    explore(summaries, g_queue_pop_head(&summaries->unexplored));
  FO_FOR_EACH (FoSummary, changed, summaries->changed)
    FO_FOR_EACH (FoSummary, caller, changed->callers)
      add_effects(summaries, caller, changed->effects);
  g_ptr_array_set_size(summaries->changed, 0);
  return callee;
}

FoSummary *fo_summaries_of_call(FoSummaries *summaries, const FoNode *call) {
  CXCursor function = clang_getCursorReferenced(call->cursor);
  if (!fo_kind_is_function(function.kind) && call->size > 1) {
    const FoNode *named = fo_node_strip(call + 1);
    if (fo_node_is_unary(named, CXUnaryOperator_Deref))
      named = fo_node_strip(named + 1);
    /* A local pointer is taken to call the function that it starts with. */
    const FoNode *pointer = fo_node_target(named);
    if (pointer && pointer->kind == CXCursor_VarDecl && fo_node_initializer(pointer))
      named = fo_node_strip(fo_node_initializer(pointer));
    if (fo_node_is_unary(named, CXUnaryOperator_AddrOf))
      named++;
    if (named->kind == CXCursor_DeclRefExpr)
      function = clang_getCursorReferenced(named->cursor);
  }
  return fo_kind_is_function(function.kind) ? fo_summaries_get(summaries, function) : NULL;
}

FoSummary *fo_summaries_named(FoSummaries *summaries, CXCursor name) {
  CXCursor named = clang_getCursorReferenced(name);
  FoSummary *callee = fo_kind_is_function(named.kind) || points_to_functions(named)
                          ? fo_summaries_get(summaries, named)
                          : NULL;
  return callee && !callee->role ? callee : NULL;
}

FoSummary *fo_summaries_of_cleanup(FoSummaries *summaries, CXCursor variable) {
  CXCursor function = cleanup_function(summaries->unit, variable);
  if (clang_Cursor_isNull(function) && summaries->unit->is_cxx)
    return fo_guards_destructor(summaries, variable);
  return clang_Cursor_isNull(function) ? NULL : fo_summaries_get(summaries, function);
}

FoNode *fo_call_argument(const FoNode *call, unsigned index) {
  CXCursor argument = clang_Cursor_getArgument(call->cursor, index);
  if (!clang_Cursor_isNull(argument))
    FO_FOR_CHILDREN (child, (FoNode *)call)
      /* The cursors differ in the declaration that they are reached from. */
      if (child->cursor.data[1] == argument.data[1])
        return child;
  return NULL;
}

FoLibraryRole fo_summaries_role(FoSummaries *summaries, const FoNode *call) {
  const FoSummary *callee = fo_summaries_of_call(summaries, call);
  if (callee)
    return callee->role;
  if (fo_call_is_dependent(call) && fo_guards_role(summaries->unit, call->cursor))
    return fo_guards_role(summaries->unit, call->cursor);
  FoSource *source = call->tree->source;
  FoNode *argument = fo_call_argument(call, 0);
  bool takes_mode = source && argument && !fo_call_argument(call, 1) &&
                    fo_token_is_one_of(&source->tokens[fo_node_first_token(argument)],
                                       "FE_TONEAREST FE_UPWARD FE_DOWNWARD FE_TOWARDZERO");
  return takes_mode ? FO_SETS_MODE : FO_UNKNOWN_FUNCTION;
}

const GArray *fo_summaries_candidates(FoSummaries *summaries, const FoNode *call) {
  return fo_guards_candidates(summaries->unit, summaries->by_name, call->cursor);
}

GPtrArray *fo_summaries_of_dependent(FoSummaries *summaries, const FoNode *call) {
  GPtrArray *found = fo_arena_list(call->tree->arena);
  const GArray *candidates = fo_summaries_candidates(summaries, call);
  for (unsigned i = 0; candidates && i < candidates->len; i++) {
    FoSummary *callee = fo_summaries_get(summaries, g_array_index(candidates, CXCursor, i));
    if (callee->effects & FO_TOUCHES)
      g_ptr_array_add(found, callee);
  }
  return found;
}

bool fo_summaries_is_unique(const FoSummaries *summaries, const FoSummary *callee) {
  const GArray *declarations = g_hash_table_lookup(summaries->unit->prototypes, callee->name);
  for (unsigned i = 0; declarations && i < declarations->len; i++)
    if (!clang_equalCursors(clang_getCanonicalCursor(g_array_index(declarations, CXCursor, i)),
                            callee->cursor))
      return false;
  return declarations != NULL;
}

bool fo_summaries_has_strict_default(const FoSummaries *summaries, const FoNode *call) {
  for (int i = 0; summaries->unit->is_cxx && i < clang_Cursor_getNumArguments(call->cursor); i++) {
    CXCursor parameter = fo_call_defaulted(call, i);
    unsigned offset;
    const FoSource *source =
        clang_Cursor_isNull(parameter)
            ? NULL
            : fo_unit_locate(summaries->unit, clang_getCursorLocation(parameter), &offset);
    if (source && fo_state_is_strict(fo_pragmas_file_state(summaries->pragmas, source, offset)) &&
        (operation_effects(summaries->unit, parameter) & FO_COMPUTES))
      return true;
  }
  return false;
}

bool fo_summaries_computes(FoSummaries *summaries, const FoNode *node) {
  if (summaries->unit->is_cxx && fo_dependent_may_compute(node))
    return true;
  if (node->kind != CXCursor_CallExpr || node->is_unevaluated || node->is_constant)
    return fo_operation_is_real(fo_operation_of(node));
  const FoSummary *callee = fo_summaries_of_call(summaries, node);
  return callee && (callee->effects & FO_COMPUTES);
}

/* Explores the call graph on demand, and passes effects from callees to their callers. */
#include "analyse/callees.h"
#include "analyse/guards.h"
#include "analyse/operations.h"

struct FoCallees {
  FoUnit *unit;
  const FoPragmas *pragmas;
  GHashTable *known;
  GQueue unexplored;
  GPtrArray *changed;
  GHashTable *by_name; /* See fo_guards_candidates. */
};

typedef struct {
  FoCallees *callees;
  FoCallee *caller;
  bool has_floating, has_asm;
} Scan;

/* Instructions that write a floating-point control register. */
static const char *const CONTROL_WRITES[] = {"ldmxcsr",    "fldcw", "fldenv", "msr fpcr",
                                             "msr\\tfpcr", "vmsr",  "fsrm",   "fscsr",
                                             "csrw frm",   "mtfsf", "mtfsb",  "sfpc"};

FoCallees *fo_callees_new(FoUnit *unit, const FoPragmas *pragmas) {
  FoCallees *callees = FO_NEW(unit->arena, FoCallees);
  *callees = (FoCallees){unit,
                         pragmas,
                         fo_arena_table(unit->arena, fo_cursor_hash, fo_cursor_equal),
                         G_QUEUE_INIT,
                         fo_arena_list(unit->arena),
                         fo_arena_table(unit->arena, g_str_hash, g_str_equal)};
  return callees;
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
static FoEffects declared_effects(const FoCallee *callee) {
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

static FoCallee *discover(FoCallees *callees, CXCursor function) {
  CXCursor canonical = clang_getCanonicalCursor(function);
  FoCallee *callee = g_hash_table_lookup(callees->known, &canonical);
  if (callee)
    return callee;
  FoArena *arena = callees->unit->arena;
  callee = FO_NEW(arena, FoCallee);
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
  g_hash_table_insert(callees->known, &callee->cursor, callee);
  if (callee->role || !callee->has_body)
    callee->effects = declared_effects(callee);
  else
    g_queue_push_tail(&callees->unexplored, callee);
  return callee;
}

static void add_effects(FoCallees *callees, FoCallee *callee, FoEffects effects) {
  if (callee->has_pragma)
    effects &= ~FO_LOOSE;
  if (callee->is_strict)
    effects &= ~(FO_COMPUTES | FO_CONVERTS);
  if (effects & ~callee->effects) {
    callee->effects |= effects;
    g_ptr_array_add(callees->changed, callee);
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
  FoCallee *callee = discover(scan->callees, function);
  GPtrArray *callers = callee->callers;
  if (callers->len == 0 || callers->pdata[callers->len - 1] != scan->caller)
    g_ptr_array_add(callers, scan->caller);
  add_effects(scan->callees, scan->caller, callee->effects);
}

static bool is_library_function(FoCallees *callees, CXCursor declaration) {
  return declaration.kind == CXCursor_FunctionDecl && discover(callees, declaration)->role;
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
  FoCallees *callees = scan->callees;
  const GArray *candidates = fo_guards_candidates(callees->unit, callees->by_name, call);
  FoCallee library = {.role = fo_guards_role(callees->unit, call)};
  scan->caller->has_dependent_calls = true;
  if (library.role)
    add_effects(callees, scan->caller, declared_effects(&library));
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
    if (!is_library_function(scan->callees, clang_getCursorReferenced(cursor)))
      add_call(scan, clang_getCursorReferenced(cursor));
    break;
  case CXCursor_VarDecl:
    add_call(scan, cleanup_function(scan->callees->unit, cursor));
    if (scan->callees->unit->is_cxx)
      add_destructors(scan, cursor);
    break;
  case CXCursor_ForStmt:
  case CXCursor_WhileStmt:
  case CXCursor_CXXForRangeStmt:
    add_effects(scan->callees, scan->caller, FO_LOOPS);
    break;
  case CXCursor_UnaryOperator:
    if (clang_getCursorUnaryOperatorKind(cursor) == CXUnaryOperator_AddrOf)
      add_effects(scan->callees, scan->caller, FO_TAKES_ADDRESSES);
    break;
  case CXCursor_CXXThisExpr:
    if (parent.kind != CXCursor_MemberRefExpr && parent.kind != CXCursor_UnaryOperator)
      add_effects(scan->callees, scan->caller, FO_TAKES_ADDRESSES);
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

static void read_pragmas(FoCallees *callees, FoCallee *callee) {
  CXCursor body = clang_getNullCursor();
  clang_visitChildren(callee->definition, find_body, &body);
  FoSpan span;
  FoSource *source = fo_unit_locate(callees->unit, clang_getCursorLocation(body), &span.begin);
  if (!source)
    return;
  FoState state = fo_pragmas_file_state(callees->pragmas, source, span.begin);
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

static void explore(FoCallees *callees, FoCallee *callee) {
  read_pragmas(callees, callee);
  Scan scan = {callees, callee, false, false};
  clang_visitChildren(callee->definition, scan_cursor, &scan);
  if (scan.has_floating && !callee->is_strict)
    add_effects(callees, callee, operation_effects(callees->unit, callee->definition));
  const char *text =
      scan.has_asm ? fo_cursor_print(callees->unit->arena, callee->definition, true) : "";
  for (size_t i = 0; i < G_N_ELEMENTS(CONTROL_WRITES); i++)
    callee->asm_sets_mode |= strcasestr(text, CONTROL_WRITES[i]) != NULL;
  if (callee->asm_sets_mode)
    add_effects(callees, callee, FO_TOUCHES | FO_LOOSE);
}

FoCallee *fo_callees_get(FoCallees *callees, CXCursor function) {
  FoCallee *callee = discover(callees, function);
  while (callees->unexplored.length > 0)
    explore(callees, g_queue_pop_head(&callees->unexplored));
  FO_FOR_EACH (FoCallee, changed, callees->changed)
    FO_FOR_EACH (FoCallee, caller, changed->callers)
      add_effects(callees, caller, changed->effects);
  g_ptr_array_set_size(callees->changed, 0);
  return callee;
}

FoCallee *fo_callees_of_call(FoCallees *callees, const FoNode *call) {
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
  return fo_kind_is_function(function.kind) ? fo_callees_get(callees, function) : NULL;
}

FoCallee *fo_callees_named(FoCallees *callees, CXCursor name) {
  CXCursor named = clang_getCursorReferenced(name);
  FoCallee *callee = fo_kind_is_function(named.kind) || points_to_functions(named)
                         ? fo_callees_get(callees, named)
                         : NULL;
  return callee && !callee->role ? callee : NULL;
}

FoCallee *fo_callees_of_cleanup(FoCallees *callees, CXCursor variable) {
  CXCursor function = cleanup_function(callees->unit, variable);
  if (clang_Cursor_isNull(function) && callees->unit->is_cxx)
    return fo_guards_destructor(callees, variable);
  return clang_Cursor_isNull(function) ? NULL : fo_callees_get(callees, function);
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

FoLibraryRole fo_callees_role(FoCallees *callees, const FoNode *call) {
  const FoCallee *callee = fo_callees_of_call(callees, call);
  if (callee)
    return callee->role;
  if (fo_call_is_dependent(call) && fo_guards_role(callees->unit, call->cursor))
    return fo_guards_role(callees->unit, call->cursor);
  FoSource *source = call->tree->source;
  FoNode *argument = fo_call_argument(call, 0);
  bool takes_mode = source && argument && !fo_call_argument(call, 1) &&
                    fo_token_is_one_of(&source->tokens[fo_node_first_token(argument)],
                                       "FE_TONEAREST FE_UPWARD FE_DOWNWARD FE_TOWARDZERO");
  return takes_mode ? FO_SETS_MODE : FO_UNKNOWN_FUNCTION;
}

const GArray *fo_callees_candidates(FoCallees *callees, const FoNode *call) {
  return fo_guards_candidates(callees->unit, callees->by_name, call->cursor);
}

GPtrArray *fo_callees_of_dependent(FoCallees *callees, const FoNode *call) {
  GPtrArray *found = fo_arena_list(call->tree->arena);
  const GArray *candidates = fo_callees_candidates(callees, call);
  for (unsigned i = 0; candidates && i < candidates->len; i++) {
    FoCallee *callee = fo_callees_get(callees, g_array_index(candidates, CXCursor, i));
    if (callee->effects & FO_TOUCHES)
      g_ptr_array_add(found, callee);
  }
  return found;
}

bool fo_callees_is_unique(const FoCallees *callees, const FoCallee *callee) {
  const GArray *declarations = g_hash_table_lookup(callees->unit->prototypes, callee->name);
  for (unsigned i = 0; declarations && i < declarations->len; i++)
    if (!clang_equalCursors(clang_getCanonicalCursor(g_array_index(declarations, CXCursor, i)),
                            callee->cursor))
      return false;
  return declarations != NULL;
}

bool fo_callees_has_strict_default(const FoCallees *callees, const FoNode *call) {
  for (int i = 0; callees->unit->is_cxx && i < clang_Cursor_getNumArguments(call->cursor); i++) {
    CXCursor parameter = fo_call_defaulted(call, i);
    unsigned offset;
    const FoSource *source =
        clang_Cursor_isNull(parameter)
            ? NULL
            : fo_unit_locate(callees->unit, clang_getCursorLocation(parameter), &offset);
    if (source && fo_state_is_strict(fo_pragmas_file_state(callees->pragmas, source, offset)) &&
        (operation_effects(callees->unit, parameter) & FO_COMPUTES))
      return true;
  }
  return false;
}

bool fo_callees_computes(FoCallees *callees, const FoNode *node) {
  if (callees->unit->is_cxx && fo_dependent_may_compute(node))
    return true;
  if (node->kind != CXCursor_CallExpr || node->is_unevaluated || node->is_constant)
    return fo_operation_is_real(fo_operation_of(node));
  const FoCallee *callee = fo_callees_of_call(callees, node);
  return callee && (callee->effects & FO_COMPUTES);
}

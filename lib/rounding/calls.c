/* Sorts calls into those that take a constant direction, those that see the dynamic mode, and
 * those that cannot tell the difference, which need no switch. */
#include "facts/operations.h"
#include "rounding/needs.h"

/* The table in C23 7.6.2. A mathematical name stands for its versions in other types too. */
static const char DIRECTED_MATH[] =
    "acos acospi asin asinpi atan atan2 atan2pi atanpi cos cospi sin sinpi tan tanpi acosh asinh "
    "atanh cosh sinh tanh exp exp10 exp10m1 exp2 exp2m1 expm1 log log10 log10p1 log1p log2 log2p1 "
    "logp1 scalbn scalbln ldexp cbrt compoundn hypot pow pown powr rootn rsqrt sqrt erf erfc "
    "lgamma tgamma rint nearbyint lrint llrint fdim fma fadd dadd fsub dsub fmul dmul fdiv ddiv "
    "ffma dfma fsqrt dsqrt";
static const char DIRECTED_TEXT[] =
    "atof strtod strtof strtold strfromd strfromf strfroml wcstod wcstof wcstold vprintf vfprintf "
    "vsprintf vsnprintf vwprintf vfwprintf vswprintf scanf fscanf sscanf vscanf vfscanf vsscanf "
    "wscanf fwscanf swscanf vwscanf vfwscanf vswscanf";
static const char PRINTERS[] = "printf fprintf sprintf snprintf wprintf fwprintf swprintf";

/* These neither round, nor throw, nor call the program back. */
static const char EXACT_MATH[] = "floor ceil trunc round roundeven lround llround fmin fmax fmod "
                                 "remainder remquo frexp modf logb ilogb nextafter nexttoward";
static const char INDIFFERENT[] =
    "feclearexcept fetestexcept fegetexceptflag abs labs llabs memcpy memmove memset memcmp memchr "
    "strlen strcmp strncmp strcpy strchr puts putchar fputs fputc malloc calloc realloc free "
    "errno_location assert_fail expect unreachable assume assume_aligned prefetch addressof move "
    "forward launder va_end va_copy isgreater isgreaterequal isless islessequal islessgreater "
    "isunordered clz clzl clzll ctz ctzl ctzll popcount popcountl popcountll";

/* The name that the user wrote, if a header's macro has turned it into another. */
static char *plain_name(const char *name) {
  static const char *const PREFIXES[] = {"__builtin_", "__tg_", "__"};
  for (size_t i = 0; i < G_N_ELEMENTS(PREFIXES); i++)
    if (g_str_has_prefix(name, PREFIXES[i]))
      name += strlen(PREFIXES[i]);
  return g_strndup(name, strlen(name) - (g_str_has_suffix(name, "_chk") ? strlen("_chk") : 0));
}

static bool is_in_family(const char *name, const char *families) {
  return fo_is_one_of(name, families) ||
         ((g_str_has_suffix(name, "f") || g_str_has_suffix(name, "l")) &&
          fo_words_hold(families, name, strlen(name) - 1));
}

static bool has_floating_argument(const FoNode *call) {
  for (const FoNode *argument = fo_call_argument(call, 0); argument;
       argument = fo_node_next(argument))
    if (fo_type_is_floating(fo_node_type(argument)) || fo_round_is_dependent(argument))
      return true;
  return false;
}

/* Parentheses around the name suppress the macro that would give it the direction (C23 7.1.4). */
static bool is_by_plain_name(const FoNode *call) {
  const FoNode *name = call + 1;
  while (name->is_implicit)
    name++;
  return name->kind == CXCursor_DeclRefExpr &&
         fo_kind_is_function(clang_getCursorReferenced(name->cursor).kind);
}

/* In a template, the name stands for all its overloads. */
static bool names_directed_math(const FoNode *name) {
  const FoNode *overloads = fo_node_skip(name);
  if (name->kind != CXCursor_DeclRefExpr || overloads->kind != CXCursor_OverloadedDeclRef)
    return false;
  for (unsigned i = 0; i < clang_getNumOverloadedDecls(overloads->cursor); i++)
    if (!clang_Location_isInSystemHeader(
            clang_getCursorLocation(clang_getOverloadedDecl(overloads->cursor, i))))
      return false;
  return is_in_family(fo_node_name(overloads), DIRECTED_MATH);
}

static bool has_destructor(CXType type);

static enum CXVisitorResult check_field(CXCursor field, void *found) {
  *(bool *)found |= has_destructor(clang_getCursorType(field));
  return CXVisit_Continue;
}

static enum CXChildVisitResult check_member(CXCursor member, CXCursor parent, void *found) {
  (void)parent;
  CXType type = fo_type_bare(clang_getCursorType(member));
  if (member.kind == CXCursor_Destructor)
    *(bool *)found |= !clang_CXXMethod_isDefaulted(member);
  else if (member.kind == CXCursor_CXXBaseSpecifier)
    *(bool *)found |= type.kind != CXType_Record || has_destructor(type);
  return CXChildVisit_Continue;
}

/* libclang lists the members of a template, but only the fields of its instances. */
static bool has_destructor(CXType type) {
  type = fo_type_bare(type);
  if (fo_type_is_array(type))
    return has_destructor(clang_getArrayElementType(type));
  if (type.kind != CXType_Record || clang_isPODType(type))
    return false;
  bool found = false;
  CXCursor record = clang_getTypeDeclaration(type);
  clang_Type_visitFields(type, check_field, &found);
  clang_visitChildren(record, check_member, &found);
  CXCursor pattern = clang_getCursorDefinition(clang_getSpecializedCursorTemplate(record));
  if (!clang_Cursor_isNull(pattern))
    clang_visitChildren(pattern, check_member, &found);
  return found;
}

static bool variable_hides_call(FoRounding *rounding, const FoNode *variable) {
  CXType type = fo_type_bare(fo_node_type(variable));
  bool is_reference = type.kind == CXType_LValueReference || type.kind == CXType_RValueReference;
  return fo_summaries_of_cleanup(rounding->summaries, variable->cursor) ||
         has_destructor(is_reference ? clang_getPointeeType(type) : type);
}

/* The iterators of arrays and of the standard's sequences only step through memory. */
static bool range_hides_call(const FoNode *loop) {
  FO_FOR_CHILDREN (range, (FoNode *)loop) {
    if (!clang_isExpression(range->kind))
      continue;
    CXType type = fo_type_bare(fo_node_type(range));
    CXCursor record = clang_getTypeDeclaration(type);
    return !fo_type_is_array(type) &&
           !(clang_Location_isInSystemHeader(clang_getCursorLocation(record)) &&
             fo_is_one_of(fo_cursor_name(loop->tree->arena, record),
                          "vector array span initializer_list valarray"));
  }
  return true;
}

bool fo_round_hides_call(FoRounding *rounding, const FoNode *node) {
  switch (node->kind) {
  case CXCursor_VarDecl:
    return node->parent && variable_hides_call(rounding, node);
  case CXCursor_CXXForRangeStmt:
    return range_hides_call(node);
  case CXCursor_InitListExpr:
    return has_destructor(fo_node_type(node));
  case CXCursor_UnexposedExpr: /* With no children, it may be a default argument. */
  case CXCursor_UnexposedStmt:
    return rounding->unit->is_cxx && !node->is_implicit &&
           (node->size == 1 || fo_node_starts_with(node, "co_await co_yield co_return"));
  case CXCursor_GCCAsmStmt:
  case CXCursor_MSAsmStmt:
  case CXCursor_CXXTryStmt:
  case CXCursor_CXXThrowExpr:
  case CXCursor_CXXNewExpr:
  case CXCursor_CXXDeleteExpr:
  case CXCursor_CXXDynamicCastExpr:
  case CXCursor_CXXTypeidExpr:
    return true;
  default:
    return false;
  }
}

static bool may_notice_mode(FoRounding *rounding, const FoNode *node) {
  if (node->is_unevaluated || node->is_constant)
    return false;
  if (node->kind == CXCursor_CallExpr)
    return fo_round_call(rounding, node, FO_DYNAMIC) != FO_ANY_MODE;
  FoOperation operation = fo_operation_of(node);
  /* Ordinary code may convert an integer by a sum, which makes -0 of 0 when rounding down. */
  if (operation == FO_EXACT_CONVERSION)
    return fo_type_is_integer(fo_node_type(fo_node_last_child(node))) &&
           !fo_operation_literal(node, &(double){0});
  return (operation && operation != FO_COMPARISON) || fo_round_hides_call(rounding, node);
}

static bool is_indifferent(FoRounding *rounding, FoSummary *callee) {
  void *answer = NULL;
  if (g_hash_table_lookup_extended(rounding->indifferent, callee, NULL, &answer))
    return answer != NULL;
  g_hash_table_insert(rounding->indifferent, callee, NULL);
  if (!callee->has_body || callee->never_returns || (callee->effects & FO_TOUCHES))
    return false;
  g_autoptr(FoTree) tree = fo_tree_new(rounding->unit, callee->definition, NULL);
  if (tree->is_too_deep || !fo_node_body(tree->root))
    return false;
  FO_FOR_SUBTREE (node, tree->root)
    if (may_notice_mode(rounding, node))
      return false;
  g_hash_table_insert(rounding->indifferent, callee, callee);
  return true;
}

static enum CXVisitorResult check_plain(CXCursor field, void *is_plain) {
  *(bool *)is_plain &= clang_isPODType(clang_getCursorType(field)) != 0;
  return CXVisit_Continue;
}

/* Whether the call gives plain data, or one of the library's iterators and views. */
static bool has_plain_members(const FoNode *call, const FoSummary *callee) {
  CXType type = fo_type_bare(fo_node_type(call));
  bool is_plain = type.kind == CXType_Record && (callee->is_system || clang_isPODType(type));
  if (is_plain)
    clang_Type_visitFields(type, check_plain, &is_plain);
  return is_plain;
}

FoMode fo_round_call(FoRounding *rounding, const FoNode *call, FoMode scope) {
  CXCursor function = clang_getCursorReferenced(call->cursor);
  if (fo_round_is_dependent(call))
    return call->size > 1 && names_directed_math(call + 1) ? scope : FO_DYNAMIC;
  if (!fo_kind_is_function(function.kind) || clang_CXXMethod_isVirtual(function))
    return FO_DYNAMIC;
  FoSummary *callee = fo_summaries_get(rounding->summaries, function);
  if (function.kind == CXCursor_FunctionDecl && (callee->is_system || !callee->has_body)) {
    g_autofree char *name = plain_name(callee->name);
    bool prints = fo_is_one_of(name, PRINTERS);
    if (prints && !has_floating_argument(call))
      return FO_ANY_MODE;
    if (prints || is_in_family(name, DIRECTED_MATH) || fo_is_one_of(name, DIRECTED_TEXT))
      return is_by_plain_name(call) ? scope : FO_DYNAMIC;
    bool is_c = callee->role || !rounding->unit->is_cxx || (callee->is_system && !callee->has_body);
    if (callee->role == FO_EXACT_MATH || callee->role == FO_FOLDED ||
        callee->role == FO_ALLOCATES_STACK || callee->role == FO_STARTS_ARGUMENTS ||
        (is_c && (is_in_family(name, EXACT_MATH) || fo_is_one_of(name, INDIFFERENT))))
      return FO_ANY_MODE;
  }
  if (has_destructor(fo_node_type(call)))
    return FO_DYNAMIC;
  /* What a constructor or a defaulted function does to the members is not in its tree. */
  bool is_defaulted = clang_CXXMethod_isDefaulted(function);
  if ((is_defaulted || function.kind == CXCursor_Constructor) && !has_plain_members(call, callee))
    return FO_DYNAMIC;
  return is_defaulted || is_indifferent(rounding, callee) ? FO_ANY_MODE : FO_DYNAMIC;
}

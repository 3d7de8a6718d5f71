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
    if (fo_type_is_floating(argument->type) || fo_round_is_dependent(argument))
      return true;
  return false;
}

/* Parentheses around the name suppress the macro that would give it the direction (C23 7.1.4). */
static bool is_by_plain_name(const FoNode *call) {
  const FoNode *name = call + 1;
  while (fo_node_is_implicit(name))
    name++;
  return name->kind == FO_NAME_EXPR && fo_kind_is_function(fo_decl_kind(name->decl));
}

/* In a template, the name stands for all its overloads. */
static bool names_directed_math(const FoNode *name) {
  const FoNode *overloads = fo_node_skip(name);
  if (name->kind != FO_NAME_EXPR || overloads->kind != FO_OVERLOADS_REF)
    return false;
  FO_FOR_EACH (FoDecl, overload, fo_node_overloads(overloads))
    if (!fo_decl_is(overload, FO_IS_SYSTEM))
      return false;
  return is_in_family(fo_node_name(overloads), DIRECTED_MATH);
}

static bool variable_hides_call(FoRounding *rounding, const FoNode *variable) {
  const FoType *type = variable->type->bare;
  bool is_reference =
      type->kind == FO_TYPE_LVALUE_REFERENCE || type->kind == FO_TYPE_RVALUE_REFERENCE;
  return fo_summaries_of_cleanup(rounding->summaries, variable->decl) ||
         fo_type_may_have_destructor(is_reference ? fo_type_inner(type) : type);
}

/* The iterators of arrays and of the standard's sequences only step through memory. */
static bool range_hides_call(const FoNode *loop) {
  FO_FOR_CHILDREN (range, (FoNode *)loop) {
    if (!fo_kind_is_expression(range->kind))
      continue;
    const FoType *type = range->type->bare;
    FoDecl *record = fo_type_declaration(type);
    return !fo_type_is_array(type) &&
           !(fo_decl_is(record, FO_IS_SYSTEM) &&
             fo_is_one_of(fo_decl_name(record), "vector array span initializer_list valarray"));
  }
  return true;
}

bool fo_round_hides_call(FoRounding *rounding, const FoNode *node) {
  switch (node->kind) {
  case FO_VAR_DECL:
    return node->parent && variable_hides_call(rounding, node);
  case FO_RANGE_FOR_STMT:
    return range_hides_call(node);
  case FO_INIT_LIST_EXPR:
    return fo_type_may_have_destructor(node->type);
  case FO_UNEXPOSED_EXPR: /* With no children, it may be a default argument. */
    return rounding->unit->is_cxx && node->size == 1;
  case FO_AWAIT_EXPR:
  case FO_CO_RETURN_STMT:
  case FO_ASM_STMT:
  case FO_TRY_STMT:
  case FO_THROW_EXPR:
  case FO_NEW_EXPR:
  case FO_DELETE_EXPR:
  case FO_DYNAMIC_CAST_EXPR:
  case FO_TYPEID_EXPR:
    return true;
  default:
    return false;
  }
}

static bool may_notice_mode(FoRounding *rounding, const FoNode *node) {
  if (node->is_unevaluated || node->is_constant)
    return false;
  if (node->kind == FO_CALL_EXPR)
    return fo_round_call(rounding, node, FO_DYNAMIC) != FO_ANY_MODE;
  FoOperation operation = fo_operation_of(node);
  /* Ordinary code may convert an integer by a sum, which makes -0 of 0 when rounding down. */
  if (operation == FO_EXACT_CONVERSION)
    return fo_type_is_integer(fo_node_last_child(node)->type) &&
           !fo_operation_literal(node, &(double){0});
  return (operation && operation != FO_COMPARISON) || fo_round_hides_call(rounding, node);
}

static bool is_indifferent(FoRounding *rounding, FoSummary *callee) {
  void *answer = NULL;
  if (g_hash_table_lookup_extended(rounding->indifferent, callee, NULL, &answer))
    return answer != NULL;
  g_hash_table_insert(rounding->indifferent, callee, NULL);
  if (!callee->has_body || fo_decl_is(callee->definition, FO_NEVER_RETURNS) ||
      (callee->effects & FO_TOUCHES))
    return false;
  g_autoptr(FoTree) tree = fo_tree_new(callee->definition, NULL);
  if (tree->is_too_deep || !fo_node_body(tree->root))
    return false;
  FO_FOR_SUBTREE (node, tree->root)
    if (may_notice_mode(rounding, node))
      return false;
  g_hash_table_insert(rounding->indifferent, callee, callee);
  return true;
}

/* Whether the call gives plain data, or one of the library's iterators and views. */
static bool has_plain_members(const FoNode *call, const FoSummary *callee) {
  const FoType *type = call->type->bare;
  bool is_plain = type->kind == FO_TYPE_RECORD && (callee->is_system || fo_type_is_pod(type));
  FO_FOR_EACH (FoDecl, field, fo_type_fields(type))
    is_plain &= fo_type_is_pod(fo_decl_type(field));
  return is_plain;
}

FoMode fo_round_call(FoRounding *rounding, const FoNode *call, FoMode scope) {
  FoDecl *function = call->decl;
  if (fo_round_is_dependent(call))
    return call->size > 1 && names_directed_math(call + 1) ? scope : FO_DYNAMIC;
  if (!fo_kind_is_function(fo_decl_kind(function)) || fo_decl_is(function, FO_IS_VIRTUAL))
    return FO_DYNAMIC;
  FoSummary *callee = fo_summaries_get(rounding->summaries, function);
  if (fo_decl_kind(function) == FO_FUNCTION_DECL && (callee->is_system || !callee->has_body)) {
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
  if (fo_type_may_have_destructor(call->type))
    return FO_DYNAMIC;
  /* What a constructor or a defaulted function does to the members is not in its tree. */
  bool is_defaulted = fo_decl_is(function, FO_IS_DEFAULTED);
  if ((is_defaulted || fo_decl_kind(function) == FO_CONSTRUCTOR_DECL) &&
      !has_plain_members(call, callee))
    return FO_DYNAMIC;
  return is_defaulted || is_indifferent(rounding, callee) ? FO_ANY_MODE : FO_DYNAMIC;
}

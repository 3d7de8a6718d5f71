/* The macros that an earlier rewrite may have left in the source. The parser defines them to do
 * nothing, whichever compiler they are for, so that the tree shows the program without them. */
#include "syntax/libclang.h"
#include "syntax/macro.h"

#define MACRO(name, definition, fence) {name, "-D" name definition, fence}
#define FENCE(name, fence) MACRO(name, "(...)=(__VA_ARGS__)", fence)

#define ENTER "saved=fegetround(),fesetround(to)"
#define LEAVE "fesetround(saved)"
#define SWITCH(name, there, back)                                                                  \
  MACRO(name,                                                                                      \
        "(type,saved,to,...)=({__auto_type fenv_v=(" there ",(__VA_ARGS__));" back ";fenv_v;})",   \
        FO_NO_FENCE)

static const struct {
  const char *name, *flag;
  FoFence fence;
} MACROS[] = {
    FENCE("FENV_FENCE", FO_FENCE),
    FENCE("FENV_FENCE_TEST", FO_FENCE),
    FENCE("FENV_FENCE_TERM", FO_FENCE),
    FENCE("FENV_SIGNALLING", FO_NO_FENCE),
    FENCE("FENV_UNFOLDED", FO_NO_FENCE),
    FENCE("FENV_FENCE_OPERAND", FO_FENCE_OPERAND),
    FENCE("FENV_FENCE_CLASS", FO_FENCE_CLASS),
    FENCE("FENV_FENCE_ALWAYS", FO_FENCE_ALWAYS),
    FENCE("FENV_FENCE_COPY", FO_FENCE_COPY),
    FENCE("FENV_FENCE_OBJECT", FO_FENCE_OBJECT),
    FENCE("FENV_FENCE_ARGUMENT", FO_FENCE_ARGUMENT),
    FENCE("FENV_FENCE_OPEN", FO_FENCE_OBJECT),
    FENCE("FENV_FENCE_SCALABLE", FO_FENCE_OBJECT),
    FENCE("FENV_FENCE_STORE", FO_FENCE_ALWAYS),
    MACRO("FENV_FENCE_AS", "(type,...)=(__VA_ARGS__)", FO_FENCE_ALWAYS),
    MACRO("FENV_FENCE_RESULT", "(type,x)=if(0)return x;else", FO_NO_FENCE),
    MACRO("FENV_FENCE_BEGIN", "=(", FO_FENCE_ALWAYS),
    MACRO("FENV_FENCE_END", "=)", FO_NO_FENCE),
    MACRO("FENV_LIBRARY", "(name,call,x)=call(x)", FO_NO_FENCE),
    MACRO("FENV_AS_TYPE_OF", "(x)=(__typeof__(x))", FO_NO_FENCE),
    MACRO("FENV_ORDERED", "(...)=__VA_ARGS__", FO_NO_FENCE),
    MACRO("FENV_FLT_ROUNDS", "=(__builtin_flt_rounds())", FO_NO_FENCE),
    MACRO("FENV_SET_WORKERS", "=", FO_NO_FENCE),
    MACRO("FENV_RESET_WORKERS", "=", FO_NO_FENCE),
    MACRO("FENV_NOINLINE", "=", FO_NO_FENCE),
    MACRO("FENV_AFTER", "(count,...)=__VA_ARGS__", FO_NO_FENCE),
    MACRO("FENV_REST", "(count,...)=__VA_ARGS__", FO_NO_FENCE),
    MACRO("FENV_CLEAR_FLAGS", "(flags)=feclearexcept(flags)", FO_NO_FENCE),
    MACRO("FENV_OBJECT_OF", "=", FO_NO_FENCE),
    MACRO("FENV_VECTOR_SIZE", "=0", FO_NO_FENCE),
    MACRO("FENV_ENTER_DIRECTION", "(saved,to)=({" ENTER ";})", FO_NO_FENCE),
    MACRO("FENV_LEAVE_DIRECTION", "(saved)=({" LEAVE ";})", FO_NO_FENCE),
    SWITCH("FENV_IN_DIRECTION", ENTER, LEAVE),
    SWITCH("FENV_IN_DYNAMIC_MODE", LEAVE, ENTER),
    MACRO("FENV_FAST_PATHS", "=0", FO_NO_FENCE),
};

/* A second rewrite must see what the first did, and GCC's FLT_ROUNDS is a constant. */
const char *fo_own_macro_flag(size_t index, bool is_gcc) {
  if (index >= G_N_ELEMENTS(MACROS))
    return NULL;
  return is_gcc && g_str_equal(MACROS[index].name, "FENV_FLT_ROUNDS") ? "-DFENV_FLT_ROUNDS=1"
                                                                      : MACROS[index].flag;
}

bool fo_macro_is_own(const char *name) {
  for (size_t i = 0; i < G_N_ELEMENTS(MACROS); i++)
    if (g_str_equal(name, MACROS[i].name))
      return true;
  return false;
}

const char *fo_macro_conflict(FoUnit *unit) {
  for (size_t i = 0; i < G_N_ELEMENTS(MACROS); i++) {
    const FoMacro *macro = fo_macro_named(unit, MACROS[i].name);
    if (macro && macro->earlier && !fo_is_one_of(macro->name, "FENV_VECTOR_SIZE FENV_FAST_PATHS"))
      return macro->name;
  }
  /* The fences would take GCC for a Clang that needs none. */
  return !unit->config->clang && fo_macro_named(unit, "__clang__") ? "__clang__" : NULL;
}

const char *fo_fence_name(FoFence fence) {
  size_t i = 0;
  while (MACROS[i].fence != fence)
    i++;
  return MACROS[i].name;
}

FoFence fo_node_fence(const FoNode *node) {
  if (node->kind != FO_PAREN_EXPR)
    return FO_NO_FENCE;
  const FoToken *name = &node->tree->source->tokens[fo_node_name_token(node)];
  for (size_t i = 0; name->call && i < G_N_ELEMENTS(MACROS); i++)
    if (fo_token_is(name, MACROS[i].name))
      return MACROS[i].fence;
  return FO_NO_FENCE;
}

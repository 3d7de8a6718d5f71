/* What macro calls may do, judged from the definitions; and their expansion by Clang. */
#ifndef FO_SYNTAX_MACRO_H
#define FO_SYNTAX_MACRO_H

#include "syntax/arms.h"

/* What a macro, or one that it names, may bring about. */
typedef enum {
  FO_MACRO_PRAGMA = 1,  /* _Pragma */
  FO_MACRO_FP_WORD = 2, /* A word of a floating-point pragma. */
  FO_MACRO_OPENMP = 4,  /* The word of an OpenMP pragma. */
  FO_MACRO_COUNTER = 8, /* __COUNTER__ */
  FO_MACRO_QUOTES = 16, /* # or ## */
  FO_MACRO_PASTES = 32, /* ## */
} FoMacroTraits;

struct FoMacro {
  const char *name;
  FoMacro *earlier; /* Another definition of the name. */
  /* Filled when it is first looked up. */
  bool is_function_like;
  bool is_system; /* It is never written out, unless a pragma or a quotation is in the way. */
  bool is_in_system_header;
  GPtrArray *parameters, *body; /* Spellings. */
  FoMacroTraits traits;
  bool has_traits;
};

/* macro.c */

/* The last definition of `name`, or NULL. */
FoMacro *fo_macro_named(FoUnit *unit, const char *name);

/* NULL for a built-in macro such as __LINE__. */
FoMacro *fo_macro_called(FoUnit *unit, const FoMacroCall *call);

/* Whether a build of the output may have another definition, which this one must not replace. */
bool fo_macro_may_differ(FoUnit *unit, const FoMacro *macro);

bool fo_macro_ends_with_macro(FoUnit *unit, const FoMacro *macro);

/* Adds to `reached` every definition that the expansion of `name` may use. */
void fo_macro_reach(FoUnit *unit, const char *name, GHashTable *reached);

/* The traits of the call and of all that is written in its arguments. */
FoMacroTraits fo_macro_call_traits(FoSource *source, const FoMacroCall *call);

/* Whether the argument is only ever substituted, never quoted or pasted. */
bool fo_macro_argument_is_plain(FoSource *source, const FoMacroCall *call, int argument);

/* fences.c: the macros of the runtime that the parser must see through. */

bool fo_macro_is_own(const char *name);
const char *fo_own_macro_flag(size_t index,
                              bool is_gcc); /* The flag that defines one; NULL past the last. */

/* One of them that the unit defines for itself, or NULL. */
const char *fo_macro_conflict(FoUnit *unit);

/* definitions.c */

typedef struct {
  GHashTable *words; /* Those of each definition, and of the macros that they name. */
  bool vary;         /* Some of the definitions are in #if arms that are off. */
  bool regroup;      /* One of those is an operation without parentheses around it. */
} FoExpansions;

/* The operators by which a macro may change its argument. */
#define FO_CHANGING_OPERATORS "= += -= *= /= %= &= |= ^= <<= >>= ++ -- &"

const FoExpansions *fo_macro_expansions(FoUnit *unit, const FoToken *name);
bool fo_expansions_hold(const FoExpansions *expansions, const char *words);

/* Whether the macro gives only pragmas that change how the functions after it are compiled. */
bool fo_macro_sets_options(FoUnit *unit, const FoToken *name);

/* The call right before the token, if it gives nothing but may give a pragma; else NULL. Clang's
 * tree shows neither GCC's pragmas nor what an empty macro is there for. */
const FoMacroCall *fo_macro_prefix(FoSource *source, unsigned token);

/* Whether the token is edited in place, and is in the call of a macro that has other definitions;
 * with `words`, only if one of those may be in its expansion. */
bool fo_macro_varies(FoSource *source, const FoToken *token, const char *words);

/* Whether another definition of a macro among these tokens may make them more than one operand. */
bool fo_macro_may_regroup(FoSource *source, unsigned first, unsigned last);

/* expand.c */

/* Asks for a macro call or an #include to be written out before the next parse. False if that
 * has been tried and cannot be done. */
bool fo_expand_call(FoSource *source, FoMacroCall *call);
bool fo_expand_include(const FoInclude *include);

/* Asks for each call in `span` that counts with __COUNTER__ to be written out with its numbers,
 * so that the text can be moved or repeated. */
bool fo_expand_counters(FoSource *source, FoSpan span);
bool fo_expand_has_counters(FoSource *source, FoSpan span);

/* Whether anything has been asked for. */
static inline bool fo_expand_is_pending(const FoUnit *unit) {
  return unit->obstacles->len > 0;
}

/* Forgets what has been asked for. */
static inline void fo_expand_cancel(FoUnit *unit) {
  g_ptr_array_set_size(unit->obstacles, 0);
}

/* Patches the draft with all that was asked for. */
void fo_expand_all(FoUnit *unit);

#endif

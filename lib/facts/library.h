/* What is known, by name, about the functions of the C library and of the compiler. */
#ifndef FO_FACTS_LIBRARY_H
#define FO_FACTS_LIBRARY_H

#include "base/base.h"

typedef enum {
  FO_UNKNOWN_FUNCTION,

  /* These only read the environment's controls, or keep its flags for later. */
  FO_GETS_MODE,    /* Returns the mode. */
  FO_GETS_CONTROL, /* Returns a register with the mode and the flags. */
  FO_SAVES,        /* Stores the environment through its argument. */

  /* These change the environment, or depend on its flags. */
  FO_SETS_MODE,           /* To its argument. */
  FO_SETS_CONTROL,        /* Writes a register with the mode and the flags. */
  FO_ALTERS_CONTROL,      /* Writes some bits of one, or one that an argument selects. */
  FO_HOLDS,               /* Saves, then clears the flags. */
  FO_RESTORES,            /* From where its argument points. */
  FO_RESTORES_MODES,      /* Likewise, but the flags stay as they are. */
  FO_UPDATES_ENVIRONMENT, /* Likewise, and the flags that were raised stay so. */
  FO_CLEARS_FLAGS,
  FO_TESTS_FLAGS,
  FO_SETS_FLAGS,
  FO_ENABLES_TRAPS,
  FO_DISABLES_TRAPS,

  /* Mathematics, which a compiler takes for free of side effects. */
  FO_EXACT_MATH,    /* Neither rounds nor raises flags. */
  FO_HARDWARE_MATH, /* One instruction where the processor has it. */
  FO_INTEGER_MATH,  /* Rounds to an integer; compilers expand it for the default mode. */
  FO_OTHER_MATH,
  FO_TARGET_MATH, /* A built-in for one vector instruction. */

  /* These are tied to the frame of the function that calls them. */
  FO_ALLOCATES_STACK,
  FO_RETURNS_TWICE,
  FO_READS_FRAME,
  FO_STARTS_ARGUMENTS,

  FO_FOLDED, /* Gives a constant, as __builtin_constant_p does. */
} FoLibraryRole;

typedef enum {
  FO_TAKES_DIRECTION = 1,  /* FENV_ROUND applies to it (C23 7.6.2 and H.10). */
  FO_PRINTS_ARGUMENTS = 2, /* It rounds only if it is passed a floating value. */
  FO_IGNORES_MODE = 4,     /* It neither rounds, nor throws, nor calls the program back. */
  FO_NEEDS_SSE4 = 8, /* Without it, GCC expands it in a way that suits only the default mode. */
} FoLibraryTraits;

FoLibraryRole fo_library_role(const char *name);
FoLibraryTraits fo_library_traits(const char *name);

/* The name that the table knows it by: `sqrt` for sqrtf and __builtin_sqrtl. */
const char *fo_library_family(FoArena *arena, const char *name);

static inline _Bool fo_role_uses_environment(FoLibraryRole role) {
  return role >= FO_SETS_MODE && role <= FO_DISABLES_TRAPS;
}

static inline _Bool fo_role_reads_environment(FoLibraryRole role) {
  return role == FO_GETS_MODE || role == FO_GETS_CONTROL || role == FO_SAVES;
}

static inline _Bool fo_role_computes(FoLibraryRole role) {
  return role >= FO_HARDWARE_MATH && role <= FO_TARGET_MATH;
}

#endif

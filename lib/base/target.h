/* The one table of what differs from target to target. */
#ifndef FO_BASE_TARGET_H
#define FO_BASE_TARGET_H

#include "base/base.h"

typedef struct {
  bool clang_is_strict;       /* Clang implements the pragmas. */
  bool has_vector_loops;      /* The runtime has vector loops for it. */
  const char *no_environment; /* Its name, if it has no rounding modes or flags; else NULL. */
  bool clang_needs_pragma; /* With -frounding-math alone, it may merge across a change of mode. */
} FoTarget;

/* `macros` has the names of the unit's macros for keys. */
FoTarget fo_target_of(GHashTable *macros, int clang_major);

/* The `#if` condition that holds where Clang implements the pragmas. */
char *fo_target_strict_condition(void);

/* Whether the text of an `asm` statement writes a floating-point control register of any target. */
bool fo_target_asm_writes_control(const char *text);

/* A trap is on if its bit among `masking` is clear, or its bit among `enabling` is set. */
typedef struct {
  unsigned masking, enabling;
} FoTrapBits;

/* Those of the registers that the text writes. */
FoTrapBits fo_target_asm_trap_bits(const char *text);

#endif

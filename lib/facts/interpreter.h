/* Whether a host can be freed without its ordinary arithmetic moving across a use of the
 * floating-point environment. */
#ifndef FO_FACTS_INTERPRETER_H
#define FO_FACTS_INTERPRETER_H

#include "facts/cfg.h"
#include "facts/regions.h"

typedef enum {
  FO_USED_OUTSIDE,    /* The mode is changed or the flags are used outside the regions. */
  FO_MODE_LEAKS,      /* A region can be left with the mode changed. */
  FO_FLAGS_UNCLEARED, /* A region tests flags that it did not clear. */
  FO_STRICT_DEFAULT,  /* A call outside the regions has a default argument that is strict. */
} FoHazardKind;

typedef struct {
  FoHazardKind kind;
  FoNode *node;     /* The call; for FO_MODE_LEAKS the jump, or the block if it is its end. */
  FoRegion *region; /* NULL for FO_USED_OUTSIDE. */
  const char *what; /* The name of the function that is called, if it has one. */
} FoHazard;

/* Keeps what is learnt about the unit's functions. */
typedef struct FoInterpreter FoInterpreter;

FoInterpreter *fo_interpreter_new(FoUnit *unit, FoSummaries *summaries);

/* FoHazard, in source order, for a function that is not strict as a whole. */
GArray *fo_interpreter_hazards(FoInterpreter *interpreter, const FoFunction *function);

/* Whether the function has arithmetic outside its regions, which could move or raise flags. */
bool fo_interpreter_host_computes(FoSummaries *summaries, const FoFunction *function);

/* Whether the code may change the environment or use the flags, itself or through its callees. */
bool fo_interpreter_finds_access(FoInterpreter *interpreter, const FoNode *code);

#endif

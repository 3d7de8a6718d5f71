/* Where the rounding mode is switched, to give FENV_ROUND its meaning. */
#ifndef FO_ROUNDING_SWITCHES_H
#define FO_ROUNDING_SWITCHES_H

#include "rounding/needs.h"

typedef enum {
  FO_SWITCH_BEFORE,  /* Before a statement of a block. */
  FO_SWITCH_AT_END,  /* Before the closing brace of a block. */
  FO_SWITCH_AROUND,  /* There and back, around a statement that is a branch or a loop's body. */
  FO_SWITCH_JUMP,    /* Before a jump that is a branch or a loop's body. */
  FO_SWITCH_RETURN,  /* Between computing the result and returning it. */
  FO_SWITCH_EFFECT,  /* There and back, around an expression whose value is not used. */
  FO_SWITCH_VALUE,   /* Likewise, around one whose value is. */
  FO_SWITCH_ADDRESS, /* Likewise, around an lvalue. */
} FoSwitchKind;

typedef struct {
  FoSwitchKind kind;
  FoNode *node;
  FoMode from, to;
} FoSwitch;

/* A statement that becomes a region. It starts and ends in the dynamic mode. */
typedef struct {
  FoNode *node;       /* A block; or a loop around blocks, or the work of an OpenMP construct. */
  bool forks;         /* The pragma of such a construct stands right before it. */
  unsigned depth;     /* How many others lie around it. */
  GArray *switches;   /* FoSwitch, each before those inside it. */
  GPtrArray *numbers; /* The names of the template parameters that must not be classes. */
} FoRoundScope;

typedef struct {
  GPtrArray *scopes; /* FoRoundScope, each before those inside it. */
  FoReason problem;
} FoRoundPlan;

FoRoundPlan fo_round_plan(const FoCode *code, const FoNeed *needs);

#endif

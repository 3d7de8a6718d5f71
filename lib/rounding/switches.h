/* Where the rounding mode is switched, to give FENV_ROUND its meaning. */
#ifndef FO_ROUNDING_SWITCHES_H
#define FO_ROUNDING_SWITCHES_H

#include "facts/modes.h"
#include "facts/plan.h"

typedef enum {
  FO_SWITCH_BEFORE,  /* Before a statement of a block. */
  FO_SWITCH_AT_END,  /* Before the closing brace of a block. */
  FO_SWITCH_AROUND,  /* There and back, around a statement that is a branch or a loop's body. */
  FO_SWITCH_JUMP,    /* Before a jump that is a branch or a loop's body. */
  FO_SWITCH_RETURN,  /* Between computing the result and returning it. */
  FO_SWITCH_EFFECT,  /* There and back, around an expression whose value is not used. */
  FO_SWITCH_VALUE,   /* Likewise, around one whose value is. */
  FO_SWITCH_KEPT,    /* Likewise, if it makes objects that must outlive it. */
  FO_SWITCH_ADDRESS, /* Likewise, around an lvalue. */
} FoSwitchKind;

typedef struct {
  FoSwitchKind kind;
  FoNode *node;
  FoRounding from, to;
} FoSwitch;

/* A statement that becomes a region. It starts and ends in the dynamic mode. */
typedef struct {
  FoNode *node;       /* A block; or a loop around blocks, or the work of an OpenMP construct. */
  bool forks;         /* The pragma of such a construct stands right before it. */
  bool is_constexpr;  /* Its function is. */
  unsigned depth;     /* How many others lie around it. */
  GArray *switches;   /* FoSwitch, each before those inside it. */
  GPtrArray *numbers; /* FoNode: what a template must not give the type of a class. */
} FoRoundScope;

typedef struct {
  GPtrArray *scopes; /* FoRoundScope, each before those inside it. */
  FoReason problem;
} FoRoundPlan;

FoRoundPlan fo_round_plan(const FoCode *code, const FoDemand *demands);

/* Whether the statement is a block that can start and end in a direction. */
bool fo_round_is_directed_block(const FoNode *node, const FoDemand *demands);

/* templates.c */

/* Whether the node's dependent type has a name that holds throughout its function. */
bool fo_round_has_lasting_name(const FoNode *node);

/* Adds the nodes whose types must be no classes for `node` to be lowered rightly. */
void fo_round_find_numbers(FoNode *node, FoDemand demand, GPtrArray *numbers);

#endif

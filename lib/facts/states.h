/* The abstract values of the interpreter: what the mode may be, and where it may have been saved.
 */
#ifndef FO_FACTS_STATES_H
#define FO_FACTS_STATES_H

#include "facts/interpreter.h"

enum { ALL_FLAGS = 0x7fffffff };

/* The modes that may be in force. */
typedef enum {
  AT_ENTRY = 1,
  NEAREST = 2,
  CHANGED = 4,
  TRAPPING = 8,
  CONTROLLED = 16, /* Some other control is changed, such as flushing to zero. */
  BESIDE_ROUNDING = TRAPPING | CONTROLLED,
  NOT_RESTORED = CHANGED | BESIDE_ROUNDING,
} Modes;

/* Of the environment, or of a value that can be stored in it. No modes: not reached, or not set. */
typedef struct {
  Modes modes;
  unsigned cleared; /* The flags that were surely cleared. */
} State;

/* An object, or one member of it. A pointer and what it points to are the same place. Two
 * members are made up: the interpreter's address stands for the state in which the object was
 * built, and the store's for the fact that unknown code may have written to it. */
typedef struct {
  const void *object, *member;
} Place;

typedef struct FoExposures FoExposures;

struct FoInterpreter {
  FoUnit *unit;
  FoSummaries *summaries;
  GHashTable *trees, *bodies; /* By FoSummary. */
  GPtrArray *finished;        /* The bodies that have been summarised, in order. */
  unsigned loads;             /* How often the environment has been set from a variable. */
  unsigned trapped;           /* The exceptions that feenableexcept has been seen to name. */
  unsigned steps;             /* How many have been taken, apart from those for summaries. */

  /* Private to exposure.c. */
  FoExposures *exposures;
  bool has_sought_traps;
};

/* What one step does. No modes: it is not reached. */
typedef struct {
  Modes before, after;
  unsigned tested, cleared; /* The flags that it tests before clearing them; and those it clears. */
  unsigned live;            /* For the caller: the flags that a later step tests. */
  FoLibraryRole role;       /* Of the function that it calls. */
  bool touches, restores;
} Effect;

/* One interpretation of a function. */
typedef struct Frame {
  FoInterpreter *interpreter;
  GHashTable *store; /* Place to State; shared with the callees that are followed. */
  FoNode *function;
  FoCfg *cfg;
  const struct Frame *caller;
  const FoNode *call; /* In the caller; or the variable whose cleanup this is. */
  unsigned depth;
  unsigned tested;
  State result;
  bool holds_setter;      /* It has taken the address of a function like fesetround. */
  const FoFunction *host; /* If hazards are wanted. */
  GArray *hazards;
  GHashTable *reported;
  Effect *effects; /* For each step, if they are wanted. */
} Frame;

/* interpreter.c */

/* The tree of a function that has a body. It lasts as long as the unit. */
FoNode *fo_interpreter_tree(FoInterpreter *interpreter, FoSummary *function);

/* The effect of each step of the function's graph, for the caller to free. */
Effect *fo_interpreter_trace(FoInterpreter *interpreter, FoNode *function, FoCfg *cfg, State *exit);

/* states.c */

State fo_states_join(State a, State b);

GHashTable *fo_states_new_store(void);

void fo_states_store(const Frame *frame, Place place, State value);

/* Nothing that the object holds, now or later, is known to be a saved mode. */
void fo_states_spoil(const Frame *frame, const void *object);

/* The object that `this` points to. Bases and members count as the object that they are in. */
const void *fo_states_this(const Frame *frame);

Place fo_states_place(const Frame *frame, const FoNode *node);

/* What storing the expression in the environment would give. FE_TONEAREST is 0 everywhere. */
State fo_states_value(const Frame *frame, const FoNode *node);

/* TRAPPING if the function's asm writes a control register, and it or a caller computes a word that
 * has a trap on. */
Modes fo_states_asm_traps(const Frame *frame);

/* TRAPPING if and-ing a control word with the expression may unmask an exception. */
Modes fo_states_masking(const Frame *frame, const FoNode *mask);

static inline bool fo_role_restores(FoLibraryRole role) {
  return role == FO_RESTORES || role == FO_RESTORES_MODES || role == FO_UPDATES_ENVIRONMENT;
}

/* After a function of such a role has read `saved`. */
State fo_states_restore(const Frame *frame, const FoNode *saved, FoLibraryRole role, State state);
State fo_states_call_library(Frame *frame, const FoNode *call, FoLibraryRole role, State state);

/* After an if statement that tests with != and has no else, where its branch is not taken. */
State fo_states_skip_restore(Frame *frame, const FoNode *statement, State state);

#endif

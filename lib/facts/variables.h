/* How a function uses its local variables. */
#ifndef FO_FACTS_VARIABLES_H
#define FO_FACTS_VARIABLES_H

#include "facts/cfg.h"
#include "facts/regions.h"

typedef enum {
  FO_MEASURES = 1, /* Only its type matters, as in sizeof. */
  FO_READS = 2,
  FO_ASSIGNS = 4,      /* All of it, without reading it. */
  FO_UPDATES = 8,      /* Changes it, or a part, and may depend on its value. */
  FO_DECAYS = 16,      /* An array that becomes a pointer to its first element. */
  FO_ESCAPES = 32,     /* Its address is taken, or may be. */
  FO_IS_CAPTURED = 64, /* A lambda may hold it by reference. Only from fo_variable_uses. */
} FoUse;

/* What a DeclRefExpr does with its variable. A decay may come with another use. */
FoUse fo_use_of(const FoNode *name);

/* All that the tree does with the variable that the node declares. */
FoUse fo_variable_uses(const FoNode *declaration);

/* Whether the node declares an automatic object that no pointer or reference can lead to. A call of
 * a lambda may still change it: see FO_IS_CAPTURED. */
bool fo_variable_is_private(const FoNode *declaration);

/* Whether the node, which may be NULL, declares a local pointer that keeps its first value. */
bool fo_variable_is_fixed_pointer(const FoNode *declaration);

typedef struct {
  FoNode *node;
  const char *name;
  const FoType *type;
  bool is_array; /* Not so for a parameter that is declared as one. */
  bool is_automatic;
  FoUse uses;        /* In the whole function. */
  unsigned mentions; /* Uses that are more than an assignment. */
  bool starts_unset; /* It is automatic, and has no initializer. */
  int bit;           /* Private. */
} FoVariable;

typedef enum { FO_UNSET, FO_MAYBE_SET, FO_SET } FoSetting;

typedef struct FoVariables FoVariables;

FoVariables *fo_variables_new(const FoFunction *function, FoCfg *cfg);

/* The variable that a declaration node declares; NULL if it is none, or is `extern`. */
FoVariable *fo_variables_get(const FoVariables *variables, const FoNode *declaration);

/* A variable whose address is never taken, at the start of a marked statement. */
typedef struct {
  FoSetting setting;
  bool is_needed;  /* The statement may read that value, or end without having replaced it. */
  bool may_return; /* It may return from the function without having used the variable. */
} FoEntry;

FoEntry fo_variables_entry(const FoVariables *variables, const FoVariable *variable,
                           const FoNode *statement);

/* Whether the function declares the ordinary identifier anywhere. */
bool fo_variables_declare(const FoVariables *variables, const char *name);

/* The declaration in the function that an ordinary identifier means at `place`, or NULL. */
FoNode *fo_variables_look_up(const FoVariables *variables, const FoNode *place,
                             const FoToken *name);

#endif

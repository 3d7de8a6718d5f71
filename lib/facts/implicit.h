/* The code that C++ runs without a call in the tree. */
#ifndef FO_FACTS_IMPLICIT_H
#define FO_FACTS_IMPLICIT_H

#include "syntax/tree.h"

/* Appends the FoDecl of each function that the node may run without naming it, such as a
 * destructor, and of each field whose initializer it runs, if that has a call. */
void fo_implicit_callees(const FoNode *node, GPtrArray *found);

#endif

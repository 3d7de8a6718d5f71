/* The fences that a program has written for itself. */
#ifndef FO_FACTS_BARRIERS_H
#define FO_FACTS_BARRIERS_H

#include "syntax/tree.h"

/* Whether the tree has `asm` statements, and each is like `asm volatile("" : "+x"(v))`. */
bool fo_barriers_are_all_asm(const FoTree *tree);

/* Whether the function only returns its parameter, by way of such a statement or of a volatile. */
bool fo_barriers_is_function(const FoTree *tree);

#endif

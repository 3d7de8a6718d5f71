/* A macro's value as a formula of numbers, with a space after each word. */
#ifndef FO_ROUNDING_FORMULA_H
#define FO_ROUNDING_FORMULA_H

#include "syntax/macro.h"

/* Whether a formula has the macro written out. One of the system's keeps its name. */
bool fo_formula_is_users(const FoMacro *macro);

/* Appends the formula, with numbers for the macro's parameters. False if it has none. */
bool fo_formula_append(GString *text, FoUnit *unit, const FoMacro *macro);

/* A division by zero or an overflow is no constant in C++. A name counts as 1. */
bool fo_formula_is_finite(const char *formula);

#endif

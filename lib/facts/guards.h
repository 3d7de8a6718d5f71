/* What C++ runs without showing a call to it: destructors, default arguments, and whatever a
 * template's arguments will choose. */
#ifndef FO_FACTS_GUARDS_H
#define FO_FACTS_GUARDS_H

#include "facts/summaries.h"
#include "syntax/tree.h"

/* FoDecl: the user's functions that a dependent call may reach, going by its name. `index` is a
 * table for this function's own use. */
const GPtrArray *fo_guards_candidates(GHashTable *index, const FoNode *call);

/* The role of a dependent call that names a function of <fenv.h> or the like. */
FoLibraryRole fo_guards_role(const FoNode *call);

/* Of the destructors that end the variable, the one that matters most to the environment. */
FoSummary *fo_guards_destructor(FoSummaries *summaries, FoDecl *variable);

/* FoSummary: the constructors of bases and members, and the initializers of fields, that a
 * constructor runs without naming them. */
GPtrArray *fo_guards_implicit_parts(FoSummaries *summaries, const FoNode *constructor);

/* Whether anything but a cast to void names the variable. */
bool fo_guards_is_used(const FoNode *variable);

/* Whether a template's variable is used as a guard is, and the unit has a class that could be one.
 */
bool fo_guards_may_be_one(FoSummaries *summaries, const FoNode *variable);

/* FoDecl: the fields that the class initialises by reading the mode. */
GPtrArray *fo_guards_saving_fields(const FoDecl *record);

#endif

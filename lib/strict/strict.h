/* Code with no pragma: puts pragmas where --strict or a fix of --lint wants them. */
#ifndef FO_STRICT_STRICT_H
#define FO_STRICT_STRICT_H

#include "edit/output.h"

typedef enum { FO_UNMARKED, FO_MARKS_UNTRIED, FO_MARKED } FoMarking;

/* mark.c */

/* Patches the pragmas that --strict asks for into the draft, or first asks for macros to be
 * written out. FO_DONE if that has been done. `remarks` outlast the parse. */
FoOutcome fo_strict_mark(const FoFacts *facts, FoMarking *marking, GPtrArray *diagnostics,
                         GPtrArray *remarks);

/* The lines that make a block strict. GCC warns of them unless they are `guarded`. */
const char *fo_strict_pragma(const FoSource *source, bool guarded);

/* Opens the function's body with those lines. The brace must not come from a macro. */
void fo_strict_open_body(FoEditor *editor, const FoFunction *function, bool guarded);

/* blocks.c */

/* Puts strict blocks around the points (FoPoint), so that the function's other loops stay out of
 * them. False, with no edit, if it has no such loop or a point cannot be enclosed. */
bool fo_strict_add_blocks(const FoFacts *facts, FoEditor *editor, const FoFunction *function,
                          const GArray *points);

#endif

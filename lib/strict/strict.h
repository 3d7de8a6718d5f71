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

/* initializers.c */

/* Adds a cast to each value in braces that would no longer be a constant under the pragma. */
void fo_strict_keep_narrowing(FoEditor *editor, FoNode *code);

/* The initializer of the item, if that is a C++ field or variable that computes at run time under
 * no pragma; else NULL. */
FoFunction *fo_strict_initializer(FoSummaries *summaries, FoCode *code);

/* Moves its arithmetic into strict lambdas. False if some has to stay as it is. */
bool fo_strict_open_initializer(FoSummaries *summaries, FoEditor *editor,
                                const FoFunction *initializer, bool guarded);

/* stretch.c */

/* Statements that follow each other in one block. */
typedef struct {
  FoNode *first, *last;
} FoStretch;

/* Each word of the block, to the offset of its last use. A macro may supply one. */
GHashTable *fo_stretch_last_uses(FoNode *block);

/* The offset up to which what the statement declares or makes is needed; 0 if there is nothing. */
unsigned fo_stretch_needs(const FoFacts *facts, FoNode *statement, GHashTable *last_uses);

/* Takes in more statements, until a brace after the last would end no scope and no lifetime early,
 * nor come before a declaration in C89. `is_moved_out`, if given, exempts declarations. */
void fo_stretch_close(const FoFacts *facts, FoStretch *stretch, GHashTable *last_uses,
                      bool (*is_moved_out)(FoNode *));

/* Empty unless braces can stand there in every configuration, with no way in by a label, and no
 * directive or macro call that they would part from its statement. */
FoSpan fo_stretch_span(FoStretch stretch);

/* Writes `before` and the new block. Returns where they go. */
unsigned fo_stretch_enclose(FoEditor *editor, FoStretch stretch, FoSpan span, const char *before);

/* helpers.c */

/* Asks for the system headers that have pragmas to be rewritten too, where the output can hold a
 * copy of them. Returns whether that takes a new parse. */
bool fo_strict_adopt(FoUnit *unit);

/* How far the helpers have come. It outlasts the parse. */
typedef struct {
  bool is_done, is_untried;
  unsigned failures;
  unsigned earlier_remarks;
  GPtrArray *errors; /* FoDiagnostic: the path and line of each that the pragmas caused. */
} FoHelping;

/* For when a region has grown, and so calls more. Returns whether the helpers will be chosen again.
 */
bool fo_strict_reconsider(FoHelping *helping, GPtrArray *remarks);

/* Patches the draft so that the functions which strict code calls are strict too, or first asks for
 * what that needs. FO_DONE if that has been done. `remarks` outlast the parse. */
FoOutcome fo_strict_helpers(const FoFacts *facts, FoHelping *helping, GPtrArray *remarks);

/* After those patches have failed to parse: asks for another try that leaves out the copies, and
 * then the helpers that hold the errors. */
void fo_strict_retry(FoHelping *helping, FoArena *arena, const GPtrArray *errors,
                     GPtrArray *remarks);

/* copies.c */

bool fo_strict_may_be_replaced(const FoSummary *function);

/* blocks.c */

/* Puts strict blocks around the points (FoPoint), so that the function's other loops stay out of
 * them. False, with no edit, if it has no such loop or a point cannot be enclosed. */
bool fo_strict_add_blocks(const FoFacts *facts, FoEditor *editor, const FoFunction *function,
                          const GArray *points);

#endif

/* Writes FENV_ROUND as FENV_ACCESS code. Its edits go into the draft, to be parsed again. */
#ifndef FO_ROUNDING_WRITE_H
#define FO_ROUNDING_WRITE_H

#include "edit/output.h"
#include "rounding/switches.h"

/* prepare.c */

/* Writes out the conversions that take a direction and have no node, and joins blocks. Returns
 * what is wrong if one cannot be written. */
FoReason fo_emit_round_forms(FoEditor *editor, const FoCode *code, const FoDemand *demands);

/* Puts each C++ operation that has a direction and stands in no function's body into a lambda. */
void fo_emit_round_lambdas(FoEditor *editor, const FoCode *code, const FoDemand *demands);

/* templates.c */

/* Whether the node lies in the pattern of a pack expansion or of a fold. */
bool fo_round_is_in_expansion(const FoNode *node);

/* Returns the assertion that the node's type is no class, if it belongs at the start of `scope`.
 * Else it is put after the last declaration that it names. `asserted` has those made so far. */
const char *fo_round_assert_number(FoEditor *editor, const FoNode *scope, FoNode *node,
                                   GHashTable *asserted);

/* write.c */

/* The direction of a FENV_ROUND pragma, as written; NULL for any other directive. */
const char *fo_round_direction(const FoDirective *directive);

/* `wish`, with a number unless that is 0, such that nothing in the unit has the name. */
const char *fo_round_name(FoSource *source, const char *wish, unsigned number);

const char *fo_round_text(FoNode *node);

/* `text`, after a space if it would otherwise join the word before the node. */
const char *fo_round_apart(FoNode *node, const char *text);

/* Whether text can go before and after the statement. If not, a macro is to be written out. */
bool fo_round_reach(FoEditor *editor, FoNode *statement);

/* Puts a block around the statements, which opens with `declaration`. */
void fo_round_wrap(FoEditor *editor, FoNode *first, FoNode *last, const char *declaration);

/* If the node is an implicit conversion to a floating type: that type, spelled. Else NULL. */
const char *fo_round_conversion_type(const FoNode *node);

/* Makes the scope a region, with its switches. A FENV_ROUND pragma that it turns into FENV_ACCESS
 * is added to `replaced`. */
void fo_emit_round_scope(FoEditor *editor, const FoCode *code, const FoRoundScope *scope,
                         GHashTable *replaced);

/* Leaves a comment in place of a FENV_ROUND pragma. */
void fo_emit_round_comment(FoEditor *editor, const FoDirective *pragma);

void fo_round_insert_lines(FoEditor *editor, unsigned offset, const char *lines);

/* Puts <fenv.h> and the parts of runtime/round.h that the scope uses before the item. `given` has
 * the names of those that its file has. */
void fo_emit_round_support(FoEditor *editor, const FoItem *item, const FoRoundScope *scope,
                           GHashTable *given);

#endif

/* Writes FENV_ROUND as FENV_ACCESS code. Its edits go into the draft, to be parsed again. */
#ifndef FO_ROUNDING_WRITE_H
#define FO_ROUNDING_WRITE_H

#include "rounding/switches.h"
#include "rounding/text.h"

/* prepare.c */

/* Writes out the conversions that take a direction and have no node, and joins blocks. Returns
 * what is wrong if one cannot be written. */
FoReason fo_emit_round_forms(FoEditor *editor, const FoCode *code, const FoDemand *demands);

/* Puts each C++ operation that has a direction and stands in no function's body into a lambda. */
void fo_emit_round_lambdas(FoEditor *editor, const FoCode *code, const FoDemand *demands);

/* layout.c */

/* Gives a line to each statement that is to get a switch beside it, ahead of the next parse. */
void fo_round_make_room(FoEditor *editor, const FoRoundScope *scope);

/* Takes the braces from the scope's blocks that were there only for their FENV_ROUND, and adds
 * those pragmas to `replaced`. */
void fo_round_drop_braces(FoEditor *editor, const FoRoundScope *scope, GHashTable *replaced);

/* templates.c */

/* Whether the node lies in the pattern of a pack expansion or of a fold. */
bool fo_round_is_in_expansion(const FoNode *node);

/* Returns the assertion that the node's type is no class, if it belongs at the start of `scope`.
 * Else it is put after the last declaration that it names. `asserted` has those made so far. */
const char *fo_round_assert_number(FoEditor *editor, const FoNode *scope, FoNode *node,
                                   GHashTable *asserted);

/* write.c */

/* For one scope. */
typedef struct {
  FoEditor *editor;
  FoSource *source;
  FoArena *arena;
  const char *saved; /* The variable for the dynamic mode. */
  const FoRoundScope *scope;
  unsigned count; /* Of the other variables so far. */
} FoRoundWriter;

/* A scope inside another has names of its own, for -Wshadow. */
const char *fo_round_variable(const FoRoundWriter *writer, const char *wish, unsigned number);

/* The variable that a switch of kind FO_SWITCH_KEPT keeps its value in. */
const char *fo_round_kept_name(const FoRoundWriter *writer, const FoSwitch *change);

const char *fo_round_type_name(const FoType *type);

/* If the node is an implicit conversion to a floating type: that type, spelled. Else NULL. */
const char *fo_round_conversion_type(const FoNode *node);

/* The calls that make a switch, with `separator` between them. */
const char *fo_round_switch_text(const FoRoundWriter *writer, FoRounding from, FoRounding to,
                                 const char *separator);

/* Whether the scope starts with a switch, so that its variable can start with the mode. */
bool fo_round_saves_at_once(const FoRoundWriter *writer);

/* Writes the scope's switches, from the one at `first` on. */
void fo_round_write_switches(FoRoundWriter *writer, const FoRoundScope *scope, unsigned first);

/* write_scope.c */

/* The direction of a FENV_ROUND pragma, as written; NULL for any other directive. */
const char *fo_round_direction(const FoDirective *directive);

/* Makes the scope a region, with its switches. A FENV_ROUND pragma that it turns into FENV_ACCESS
 * is added to `replaced`. */
void fo_emit_round_scope(FoEditor *editor, const FoCode *code, const FoRoundScope *scope,
                         GHashTable *replaced);

/* Leaves a comment in place of a FENV_ROUND pragma; if `is_indented`, like the code after it. */
void fo_emit_round_comment(FoEditor *editor, const FoDirective *pragma, bool is_indented);

/* Includes the system's header before the item. `given` has the names of the headers, and of the
 * parts of the runtime, that its file has been given. */
void fo_emit_round_include(FoEditor *editor, const FoItem *item, const char *header,
                           GHashTable *given);

/* Likewise for <fenv.h>, and the parts of runtime/round.h that the scope uses. */
void fo_emit_round_support(FoEditor *editor, const FoItem *item, const FoRoundScope *scope,
                           GHashTable *given);

#endif

/* Writes FENV_ROUND as FENV_ACCESS code. Its edits go into the draft, to be parsed again. */
#ifndef FO_ROUNDING_WRITE_H
#define FO_ROUNDING_WRITE_H

#include "edit/output.h"
#include "rounding/switches.h"

/* round_constants.c */
void fo_emit_constant(FoEditor *editor, const FoConstant *constant);

/* round.c */

/* Makes the scope a region, with its switches. A FENV_ROUND pragma that it turns into FENV_ACCESS
 * is added to `replaced`. */
void fo_emit_round_scope(FoEditor *editor, const FoCode *code, const FoRoundScope *scope,
                         GHashTable *replaced);

/* Leaves a comment in place of a FENV_ROUND pragma. */
void fo_emit_round_comment(FoEditor *editor, const FoDirective *pragma);

/* Includes <fenv.h> before the item, unless its file has done so. */
void fo_emit_fenv_include(FoEditor *editor, const FoItem *item);

#endif

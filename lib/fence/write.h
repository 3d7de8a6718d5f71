/* How the files that write fences work together. write.c leads. */
#ifndef FO_FENCE_WRITE_H
#define FO_FENCE_WRITE_H

#include "fence/marks.h"

/* places.c */

const FoToken *fo_places_first_token(FoNode *node);

bool fo_places_is_system_call(FoNode *node, const FoMacroCall *call);

/* Whether it is a comparison or its operand in a call such as `assert(a < b)` that must stay. */
bool fo_places_is_shut_in(const FoFacts *facts, FoNode *node);

/* The body of a system's macro may not suit the other compiler, so the macro is written out only if
 * it quotes arithmetic that the user passed it, or a comparison if there is no other compiler or
 * the program tests its flag. A fence in its body goes around the call instead, if that has the
 * same value; and else nowhere. */
FoNode *fo_places_reach(FoOutput *output, FoNode *node);

/* For the forms that cannot go around parentheses. */
bool fo_places_reach_itself(FoOutput *output, FoNode *node);

/* A whole macro argument may also be used as an lvalue, or be converted to another type. */
void fo_places_edit(FoOutput *output, FoNode *node, FoText *text);

/* unwritten.c */

void fo_unwritten_write_test(FoOutput *output, FoNode *value);
void fo_unwritten_write_element(FoOutput *output, FoNode *variable);

/* Whether the value is returned from a region, whose lambda will store it. */
bool fo_unwritten_is_stored(FoOutput *output, FoNode *value);

/* For the conversion of a returned variable, which is an object in other instances. */
bool fo_unwritten_can_write_result(FoOutput *output, FoNode *statement);
void fo_unwritten_write_result(FoOutput *output, FoNode *value, FoText *type);

/* forms.c */

/* What goes before a word that is put in front of the node, as in `return-x`. */
const char *fo_forms_gap_before(FoNode *node);

/* To reach a node may write a macro out, which must not be for nothing. */
bool fo_forms_has_no_text(FoOutput *output, FoMark mark);

void fo_forms_write(FoOutput *output, FoMark mark);

#endif

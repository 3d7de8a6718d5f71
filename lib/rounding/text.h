/* Names, places and layout for the text that lowering adds. */
#ifndef FO_ROUNDING_TEXT_H
#define FO_ROUNDING_TEXT_H

#include "edit/output.h"

/* `wish`, with a number unless that is 0, such that it means nothing in the tree. With no tree,
 * nothing in the unit has the name. */
const char *fo_round_name(FoSource *source, FoTree *tree, const char *wish, unsigned number);

const char *fo_round_text(FoNode *node);

/* Whether the file is to be stored as ISO C or C++, with each extension behind a macro. */
bool fo_round_is_portable(const FoSource *source);

/* The attribute of a variable that only its initializer matters for. */
const char *fo_round_unused(const FoSource *source);

/* `text`, after a space if it would otherwise join the word before the node. */
const char *fo_round_apart(FoNode *node, const char *text);

const char *fo_round_indent(const FoEditor *editor, unsigned offset);
bool fo_round_opens_line(const FoEditor *editor, unsigned offset);

/* What goes between statements that are put before `offset`. */
const char *fo_round_gap(const FoEditor *editor, unsigned offset);

/* Whether a statement or a directive can go beside the token. Neither can go in a macro's argument,
 * so the call is then to be written out. With `may_be_call`, the token may start a whole call. */
bool fo_round_reach_token(FoEditor *editor, unsigned token, bool may_be_call);

/* Likewise, before and after the statement. */
bool fo_round_reach(FoEditor *editor, FoNode *statement);

/* Where a new statement goes before this one: above its comments and its pragmas. */
unsigned fo_round_before(const FoEditor *editor, FoNode *statement);

/* With its semicolon. */
FoSpan fo_round_span(FoEditor *editor, FoNode *statement, bool with_pragmas);

/* Puts a block around the statements, which opens with `declaration`. */
void fo_round_wrap(FoEditor *editor, FoNode *first, FoNode *last, const char *declaration);

void fo_round_insert(FoEditor *editor, unsigned offset, const char *text);
void fo_round_insert_lines(FoEditor *editor, unsigned offset, const char *lines);

/* Whether the regular expression matches in the system's files, or else in the user's. */
bool fo_round_sources_match(const FoUnit *unit, bool in_system, const char *pattern);

#endif

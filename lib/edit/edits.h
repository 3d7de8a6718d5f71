/* The one way to change source text.
 *
 * An edit replaces a span with a text. A text is made of literal pieces and of copies of the
 * source, and a copy is made with the edits inside it. So edits nest, and code can be wrapped,
 * moved or repeated without regard to what else happens to it. An edit of a node keeps the user's
 * macro calls wherever it maps onto their text. Where it does not, it asks for the call to be
 * written out, and the unit is parsed and planned again. */
#ifndef FO_EDIT_EDITS_H
#define FO_EDIT_EDITS_H

#include "facts/plan.h"

/* Of two edits with the same span, the one in the lower layer goes outside; in the same layer, the
 * earlier one does. */
typedef enum {
  FO_LAYER_MOVE = 1, /* Stands in for text that is copied elsewhere. */
  FO_LAYER_LOOP = 2,
  FO_LAYER_JUMP = 4, /* Statements and directives in moved text. */
  FO_LAYER_FENCE = 8,
  FO_LAYER_NAME = 16,
  FO_LAYER_GUARD = 32, /* Directives around pragmas and in #if arms. */
  FO_ALL_LAYERS = 63,
} FoLayer;

typedef struct FoText FoText;
typedef struct FoEdits FoEdits;

/* Makes the edits of one item, or of a file's directives. They count once it is finished. */
typedef struct {
  FoEdits *edits;
  FoSource *source;
  FoArena *arena; /* The unit's. Texts outlive the item's tree. */
  GArray *pending;
  FoFeature owner; /* Of the edits that are made from now on. */
  unsigned owners; /* A bit for each feature that has made one. */
  unsigned stuck;  /* A bit for each with an edit in a macro call that cannot be written out. */
  unsigned stuck_at;
  bool needs_check; /* The output is unusual enough to be compiled before it is trusted. */
} FoEditor;

/* edits.c */

FoEdits *fo_edits_new(FoUnit *unit);
FoEditor fo_editor_new(FoEdits *edits, FoSource *source);

/* Keeps the edits, unless one is stuck. */
bool fo_editor_finish(FoEditor *editor);

/* Whether the node's span is its text. If not, the macro call in the way is to be written out. */
bool fo_editor_reach(FoEditor *editor, FoNode *node);

/* Asks for a call to be written out; the owner is stuck if it cannot be. */
void fo_editor_expand(FoEditor *editor, FoMacroCall *call);

/* Prepares text to be moved or repeated: its uses of __COUNTER__ get their numbers. */
void fo_editor_fix_counters(FoEditor *editor, FoNode *function, FoSpan span);

/* An edit with an empty span goes before all others there, and is in no copy that starts there. */
void fo_edit_span(FoEditor *editor, FoSpan span, FoLayer layer, FoText *text);

/* Whether a finished editor has put text that starts with `prefix` at the offset. */
bool fo_edits_insert(const FoEdits *edits, const FoSource *source, unsigned offset,
                     const char *prefix);

/* Where a macro repeats its argument, each copy of the node must get the same edit. */
void fo_edit_node(FoEditor *editor, FoNode *node, FoLayer layer, FoText *text);
void fo_edit_token(FoEditor *editor, FoTree *tree, unsigned token, FoLayer layer, FoText *text);

/* Likewise, but the edit of `span` suits any use that a macro makes of it. */
void fo_edit_any_use(FoEditor *editor, FoSpan span, FoLayer layer, FoText *text);

/* Texts. In a literal piece, "\n" stands for the file's line end. */

FoText *fo_text_new(FoEditor *editor);
bool fo_text_is_empty(const FoText *text);
bool fo_text_starts_with(const FoText *text, const char *prefix);
FoText *fo_text_of(FoEditor *editor, const char *format, ...) G_GNUC_PRINTF(2, 3);
FoText *fo_text_wrap(FoEditor *editor, const char *before, const char *after);
void fo_text_add(FoText *text, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Moves the pieces of `more` to the end of `text`. */
void fo_text_append(FoText *text, FoText *more);

/* What the edit replaces, with the edits inside it. */
void fo_text_inner(FoText *text);

/* Puts `margin` before each indented line of the inner text, and of copies with all their layers.
 */
void fo_text_set_margin(FoText *text, const char *margin);

/* Source text with its edits in `layers`, and with its line numbers. Each line loses up to
 * `dedent` columns of its indentation. */
void fo_text_copy(FoText *text, FoSpan span, FoLayer layers, unsigned dedent);

/* Likewise, for a piece of an expression: it counts as standing on the line where it is put. */
void fo_text_quote(FoText *text, FoSpan span, FoLayer layers);

/* Numbers the current line like the line of `offset`. */
void fo_text_locate(FoText *text, unsigned offset);

/* Ends the current line, unless it is blank so far; then a directive can follow. */
void fo_text_fresh_line(FoText *text);

/* All of another file, with its edits. */
void fo_text_include(FoText *text, FoSource *source);

/* patches.c */

/* Commits the edits to the draft, for good, and returns whether there were any. Each must insert,
 * replace or wrap. */
bool fo_edits_commit(const FoEdits *edits);

/* render.c */

typedef struct {
  GString *text;
  GArray *origins; /* Private. */
} FoRendering;

/* False if a token has a line end in it: white space in a raw string is part of its value. */
bool fo_span_may_be_indented(const FoSource *source, FoSpan span);

/* The width of some white space; and a copy that is `dedent` columns narrower, to be freed. */
unsigned fo_indent_columns(const char *indent, size_t size);
char *fo_indent_less(const char *indent, size_t size, unsigned dedent);

bool fo_edits_change(const FoEdits *edits, const FoSource *source);

/* From the first change to the last. */
FoSpan fo_edits_extent(const FoEdits *edits, const FoSource *source);

/* The source's text with its edits; and with #line, unless the request is in place. */
FoRendering fo_edits_render(const FoEdits *edits, FoSource *source);

/* What an offset in a rendering was made for. */
typedef struct {
  unsigned offset; /* In the source. */
  FoFeature owner; /* Of the innermost edit around it. */
} FoOrigin;

FoOrigin fo_rendering_origin(FoRendering rendering, unsigned offset);

#endif

/* Between libclang's handles and the typed model. Only this folder includes it. */
#ifndef FO_SYNTAX_LIBCLANG_H
#define FO_SYNTAX_LIBCLANG_H

#include "syntax/macro.h"
#include "syntax/tree.h"
#include <clang-c/Index.h>

/* libclang.c */

FoKind fo_cursor_kind(CXCursor cursor);
FoOperator fo_cursor_operator(CXCursor cursor);

const char *fo_string(FoArena *arena, CXString string); /* Disposes of `string`. */
FoSpan fo_range_span(CXSourceRange range); /* In Clang's offsets; see fo_source_shift. */

static inline const char *fo_cursor_name(FoArena *arena, CXCursor cursor) {
  return fo_string(arena, clang_getCursorSpelling(cursor));
}

/* The declaration as Clang understood it, with macros expanded. */
const char *fo_cursor_print(FoArena *arena, CXCursor cursor, bool with_body);

/* The spelling of the token that the cursor starts with, in a macro or not. */
CXString fo_cursor_first_token(CXCursor cursor);
bool fo_cursor_starts_with(CXCursor cursor, const char *words);

/* Whether its first token is spelled in a system header, perhaps in a macro there. */
bool fo_cursor_is_from_system(CXCursor cursor);

/* The file and offset where `location` is written, or where the macro that gives it is called. */
FoSource *fo_unit_locate(const FoUnit *unit, CXSourceLocation location, unsigned *offset);

/* Whether a cycle of #include lines has led back into a file whose guard then skips all of it. */
bool fo_unit_is_reentry(FoUnit *unit, CXFile file, const CXSourceLocation *stack, unsigned depth);

/* parser.c */

typedef enum {
  FO_PARSE_ANALYSE,    /* With a record of macros; fences are mere parentheses; no OpenMP. */
  FO_PARSE_PREPROCESS, /* As little as will run the preprocessor. */
  FO_PARSE_SKIM,       /* Likewise, with a record of macros. */
  FO_PARSE_CHECK,      /* As the compiler will. */
  FO_PARSE_NARROWING,  /* As for analysis, but for the warnings of conversions that may round. */
} FoParseMode;

/* Parses the draft, with the `overrides` (struct CXUnsavedFile, or NULL) in place of their files.
 * NULL if libclang gives up. */
CXTranslationUnit fo_parser_run(const FoParser *parser, FoParseMode mode, const FoDraft *draft,
                                const GArray *overrides);

/* intrinsics.c */

extern const char *const fo_intrinsics_path;

/* The text to parse in place of that file; NULL if there is no such file. */
char *fo_intrinsics_abridge(void);

/* Whether the parse may have gone otherwise with all of it. */
bool fo_intrinsics_are_missed(const FoUnit *unit);

/* reuse.c. An insertion is a patch that Clang has not parsed. */

/* Whether Clang's tree of the unit also serves the draft as it is now. */
bool fo_unit_is_reusable(const FoUnit *unit);

void fo_source_find_insertions(FoSource *source);
FoSpan fo_source_insertion(const FoSource *source, unsigned index); /* Past the last, G_MAXUINT. */

/* From an offset of Clang's to one in the source's text, and back. */
unsigned fo_source_shift(const FoSource *source, unsigned parsed);
CXSourceLocation fo_source_location(const FoSource *source, unsigned offset);

/* errors.c */

/* NULL if the diagnostic is no error, or one that does no harm. */
const char *fo_error_message(FoUnit *unit, CXDiagnostic diagnostic);

/* Whether Clang has reported any, tolerated or not. Those of a skim mean nothing. */
bool fo_unit_has_error(const FoUnit *unit);

/* Notes a place where the tree is not what the named compiler sees. */
void fo_errors_add(FoUnit *unit, CXSourceLocation location, const char *message);

/* Fills the unit's list of errors. False, with some in `diagnostics`, if the parse has failed. */
bool fo_errors_read(FoUnit *unit, FoParser *parser, GPtrArray *diagnostics);

/* interchange.c */

/* Adds an error for each declaration whose meaning may rest on _FloatN being types of their own. */
void fo_interchange_add_doubts(FoUnit *unit);

/* instances.c */

/* Whether the text may hold an explicit instantiation, other than an `extern` one. */
bool fo_source_may_instantiate(const FoSource *source);

/* type.c */

const FoType *fo_type_of(FoUnit *unit, CXType handle);
CXType fo_type_handle(const FoType *type);

/* decl.c */

FoDecl *fo_decl_of(FoUnit *unit, CXCursor cursor); /* NULL if the cursor is no declaration. */
CXCursor fo_decl_cursor(const FoDecl *decl);       /* A null cursor for NULL. */

/* macro.c */

void fo_macro_define(FoUnit *unit, CXCursor definition);

static inline CXCursor fo_macro_call_cursor(const FoMacroCall *call) {
  return *(const CXCursor *)call->cursor;
}

/* build.c */

static inline CXCursor fo_node_cursor(const FoNode *node) {
  return ((const CXCursor *)node->tree->cursors)[node - node->tree->root];
}

#endif

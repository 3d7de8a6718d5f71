/* A parsed translation unit. It owns everything that is learnt about it. */
#ifndef FO_SYNTAX_UNIT_H
#define FO_SYNTAX_UNIT_H

#include "fenv-outline/rewrite.h"
#include "syntax/source.h"

/* Limits, which docs/limits.md states. */
enum { FO_MAX_FILE_SIZE = 64 << 20, FO_MAX_DEPTH = 10000 };

/* How a request is parsed. It is the same for every parse of that request. */
typedef struct {
  const FoRequest *request;
  CXIndex index;
  GPtrArray *arguments;
  bool openmp;           /* OpenMP constructs may take effect. */
  bool fast_math;        /* The flags give up IEEE semantics. */
  bool always_strict;    /* The flags make every function strict. */
  bool contracts;        /* Clang fuses a product with a sum in the same expression. */
  bool allows_misplaced; /* A pragma in the middle of a block is passed over, not an error. */
} FoParser;

/* A declaration outside functions, in one of the user's files, that may hold code: a function
 * definition, a variable or a field. */
typedef struct {
  CXCursor cursor;
  FoSource *source;
  FoSpan span;
  unsigned outer_begin; /* Where the outermost namespace or class around it, or else it, starts. */
} FoItem;

struct FoUnit {
  FoArena *arena;
  const FoParser *parser;
  FoDraft *draft;
  CXTranslationUnit tu;
  FoSource *main;
  GPtrArray *sources; /* FoSource, in the order in which they are first read. */
  GHashTable *by_file;

  /* Filled by fo_unit_index. */
  bool is_cxx;
  const char *triple;
  GPtrArray *includes;    /* FoInclude, in the order in which they are met. */
  GHashTable *macros;     /* Name to FoMacro, its last definition. */
  GHashTable *prototypes; /* Function name to a GArray of its CXCursor declarations. */
  GPtrArray *obstacles;   /* Private to expand.c. */
  GHashTable *words[2];   /* Private to fo_unit_count_word. */
};

typedef enum {
  FO_PARSE_ANALYSE,    /* With a record of macros; fences are mere parentheses; no OpenMP. */
  FO_PARSE_PREPROCESS, /* As little as will run the preprocessor. */
  FO_PARSE_CHECK,      /* As the compiler will. */
} FoParseMode;

/* parser.c */

/* NULL, with an error in `diagnostics`, if the flags are bad. */
FoParser *fo_parser_new(const FoRequest *request, GPtrArray *diagnostics);
void fo_parser_free(FoParser *parser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FoParser, fo_parser_free)

/* Parses the draft, with the `overrides` (struct CXUnsavedFile, or NULL) in place of their files.
 * NULL if libclang gives up. */
CXTranslationUnit fo_parser_run(const FoParser *parser, FoParseMode mode, const FoDraft *draft,
                                const GArray *overrides);

/* The first of the flags that starts with `prefix`, counted from the last; or NULL. */
const char *fo_parser_flag(const FoParser *parser, const char *prefix);

/* unit.c */

/* Puts the main file in a new draft. NULL, with an error, if it is no source file. */
FoDraft *fo_unit_read(const FoRequest *request, GPtrArray *diagnostics);

/* NULL, with the compiler's errors in `diagnostics`, if the draft does not compile. */
FoUnit *fo_unit_parse(const FoParser *parser, FoDraft *draft, GPtrArray *diagnostics);
void fo_unit_free(FoUnit *unit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FoUnit, fo_unit_free)

/* The file and offset where `location` is written, or where the macro that gives it is called. */
FoSource *fo_unit_locate(const FoUnit *unit, CXSourceLocation location, unsigned *offset);

/* The source's file in the draft, which is opened for patches if need be. */
FoDraftFile *fo_unit_draft_file(FoSource *source);

/* index.c */

/* Lists the items, includes and macros. A unit with no region does not need it. */
void fo_unit_index(FoUnit *unit);

/* How often an identifier stands in the unit's files and macro names, outside comments. */
unsigned fo_unit_count_word(FoUnit *unit, const char *word);

/* Helpers for libclang's types. */

const char *fo_string(FoArena *arena, CXString string); /* Disposes of `string`. */
FoSpan fo_range_span(CXSourceRange range);
guint fo_cursor_hash(const void *cursor); /* For tables whose keys point to declarations. */
gboolean fo_cursor_equal(const void *left, const void *right);

static inline const char *fo_cursor_name(FoArena *arena, CXCursor cursor) {
  return fo_string(arena, clang_getCursorSpelling(cursor));
}

/* The declaration as Clang understood it, with macros expanded. */
const char *fo_cursor_print(FoArena *arena, CXCursor cursor, bool with_body);

bool fo_kind_is_function(enum CXCursorKind kind); /* Lambdas too. */

#endif

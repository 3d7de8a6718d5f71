/* A parsed translation unit. It owns everything that is learnt about it. */
#ifndef FO_SYNTAX_UNIT_H
#define FO_SYNTAX_UNIT_H

#include "base/target.h"
#include "syntax/source.h"

/* Limits, which docs/limits.md states. */
enum { FO_MAX_FILE_SIZE = 64 << 20, FO_MAX_DEPTH = 10000 };

typedef struct FoDecl FoDecl;
typedef struct FoType FoType;

/* How a request is parsed. It is the same for every parse of that request. */
typedef struct {
  const FoRequest *request;
  FoConfig config;
  void *index; /* libclang's. */
  GPtrArray *arguments;
  bool allows_misplaced; /* A pragma in the middle of a block is passed over, not an error. */
  bool imitates;         /* It stands in for a named compiler other than libclang's own. */
  bool skims;            /* The next parse only runs the preprocessor. */
  bool reads_new_code;   /* The next parse sees code of the user's that no earlier one did. */
  bool hides_round;      /* Clang is not shown the FENV_ROUND pragmas. */
  char *intrinsics;      /* The abridged <immintrin.h>; NULL once all of it is needed. */
  GHashTable *parsed;    /* FoDraftFile to the GBytes that the last parse was given for it. */
  GHashTable *tolerated; /* The messages of the errors in code that this compiler accepts. */
  GHashTable *settled;   /* The paths of the files whose #if arms it has confirmed. */
  GHashTable *examined;  /* Those of the files with arms that it may see otherwise, or pragmas. */
  GHashTable *built_in;  /* Whether it has each function that is called without a declaration. */
  GHashTable *adopted;   /* The paths of the system headers that the output may have a copy of. */
  enum { FO_NOT_ASKED, FO_ACCEPTED, FO_REJECTED } verdict; /* Private. */
} FoParser;

/* A place where Clang could not parse code that the named compiler accepts. */
typedef struct {
  FoSource *source;
  unsigned offset;
  const char *message;
} FoParseError;

/* A declaration outside functions, in one of the user's files, that may hold code: a function
 * definition, a variable or a field. */
struct FoItem {
  FoDecl *decl;
  FoSource *source;
  FoSpan span;
  unsigned outer_begin; /* Where the file's outermost namespace or class around it, or else it,
                           starts. */
};

/* The item, or what stands for it in the nearest file that is read at file scope. */
static inline const FoItem *fo_item_at_file_scope(const FoItem *item) {
  return item->source->enclosure ? item->source->enclosure : item;
}

struct FoUnit {
  FoArena *arena;
  const FoConfig *config;
  FoDraft *draft;
  FoSource *main;
  GPtrArray *sources;  /* FoSource, in the order in which they are first read. */
  GPtrArray *errors;   /* FoParseError. */
  bool has_insertions; /* The draft has pragmas that Clang has not parsed; see reuse.c. */
  bool is_skimmed;     /* Only the preprocessor has run, so there are no items. */

  /* Filled by fo_unit_index. */
  bool is_cxx;
  FoTarget target;
  GPtrArray *includes;    /* FoInclude, in the order in which they are met. */
  GHashTable *macros;     /* Name to FoMacro, its last definition. */
  GHashTable *prototypes; /* The name of a function of the user's, to a GPtrArray of its FoDecl. */

  /* Private to this folder. */
  const FoParser *parser;
  struct CXTranslationUnitImpl *tu;
  unsigned parsed_commit; /* The last commit of the draft that `tu` has seen. */
  GHashTable *by_file, *ways, *types, *declarations, *words[2], *questions, *errors_by_decl;
  GHashTable *dead_macros, *expansions, *narrowed, *variable_templates, *members;
  bool has_open_macro; /* One of those is an operation without parentheses around it. */
  GPtrArray *obstacles;
  GHashTable *definers;     /* A name, to the user's FoSource that may #define or #undef it. */
  GHashTable *system_names; /* Those that a system header may. */
  GHashTable *matches;      /* A pattern, to whether one of the user's sources has it. */
  bool has_target_pragma, may_drop_target, has_optimize_pragma;
  bool has_exports, may_have_twins;
  bool instantiates_explicitly; /* A template may have instances that no call names. */
};

/* parser.c */

/* NULL, with an error in `diagnostics`, if the flags are bad. */
FoParser *fo_parser_new(const FoRequest *request, GPtrArray *diagnostics);
void fo_parser_free(FoParser *parser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FoParser, fo_parser_free)

/* Whether Clang's errors in the user's code do not count, because the named compiler accepts it or
 * is about to judge it. */
bool fo_parser_is_overruled(FoParser *parser);

/* unit.c */

/* Puts the main file in a new draft. NULL, with an error, if it is no source file. */
FoDraft *fo_unit_read(const FoRequest *request, GPtrArray *diagnostics);

/* NULL, with the compiler's errors in `diagnostics`, if the draft does not compile. Takes `last`,
 * the unit before, which may be NULL. */
FoUnit *fo_unit_parse(FoParser *parser, FoDraft *draft, FoUnit *last, GPtrArray *diagnostics);
void fo_unit_free(FoUnit *unit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FoUnit, fo_unit_free)

/* Whether the regular expression matches in a file that is no system header. */
bool fo_unit_user_matches(const FoUnit *unit, const char *pattern);

/* The source's file in the draft, which is opened for patches if need be. */
FoDraftFile *fo_unit_draft_file(FoSource *source);

/* check.c */

/* New text for one of a unit's files. */
typedef struct {
  FoSource *source;
  const GString *text;
} FoRevision;

/* A place in the new text of the `revision`th of them. */
typedef struct {
  unsigned revision, offset;
} FoRevisedPlace;

typedef struct {
  const char *message;
  GArray *places; /* FoRevisedPlace: of the error and then of its notes, those that lie there. */
} FoCompileError;

/* FoCompileError: what Clang says of the unit with the revisions (FoRevision) in place. */
GPtrArray *fo_unit_check(FoUnit *unit, const GArray *revisions);

/* index.c */

/* Lists the items, includes and macros. A unit with no region does not need it. */
void fo_unit_index(FoUnit *unit);

/* How often an identifier stands in the unit's files and macro names, outside comments. */
unsigned fo_unit_count_word(FoUnit *unit, const char *word);

/* The year of the dialect's __cplusplus; 0 for C. */
int fo_unit_cxx_year(FoUnit *unit);
bool fo_unit_is_c89(FoUnit *unit);

/* From the next parse on, a system header is read and rewritten like one of the user's. Its
 * declarations and macros stay the system's. Returns whether that is new. */
bool fo_unit_adopt(const FoSource *source);
bool fo_unit_has_adopted(const FoSource *source);

#endif

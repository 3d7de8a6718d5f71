/* One file of a translation unit, as text: its tokens, directives and macro calls. */
#ifndef FO_SYNTAX_SOURCE_H
#define FO_SYNTAX_SOURCE_H

#include "base/config.h"
#include "syntax/draft.h"

typedef struct FoUnit FoUnit;
typedef struct FoSource FoSource;
typedef struct FoItem FoItem;
typedef struct FoMacro FoMacro;
typedef struct FoMacroCall FoMacroCall;
typedef struct FoDirective FoDirective;

/* A macro call that is written in a file. Those that expansion produces are not known. */
struct FoMacroCall {
  unsigned first, last; /* Its tokens. */
  FoMacroCall *parent;  /* The call in whose argument it stands. */
  int parent_argument;
  unsigned depth;
  const void *cursor; /* Private to this folder. */
  bool takes_more;    /* Its expansion goes on to consume the parentheses that follow it. */
};

/* Comments are not tokens. The array ends with an empty token at the end of the file. */
typedef struct {
  FoSpan span;
  const char *text;  /* Without line splices, and not terminated. */
  FoMacroCall *call; /* The innermost call that holds it. */
  unsigned length;
  short argument;   /* Which argument of `call`; -1 for its name, parentheses and commas. */
  bool is_word : 1; /* An identifier or a keyword. */
  bool in_directive : 1;
  bool stands_for_call : 1; /* The draft has written out a macro call or an #include to give it. */
  bool dead : 1;            /* In an #if arm that is off. */
} FoToken;

typedef enum {
  FO_IF,
  FO_ELSE, /* Also #elif and its kin. */
  FO_ENDIF,
  FO_DEFINE, /* Also #undef. */
  FO_INCLUDE,
  FO_LINE,
  FO_PRAGMA, /* Also the _Pragma operator. */
  FO_OTHER_DIRECTIVE,
} FoDirectiveKind;

struct FoDirective {
  FoSpan span;          /* Up to its line end, with a comment before that. */
  unsigned first, last; /* Its tokens. */
  FoDirectiveKind kind;
  bool dead;           /* For FO_IF and FO_ELSE: the arm that it opens is off. */
  bool is_operator;    /* _Pragma, which needs no line of its own. */
  const char *words;   /* FO_PRAGMA: its tokens after "pragma", with a space between each two. */
  FoDirective *arm;    /* The FO_IF or FO_ELSE whose arm holds it; for those, the whole group. */
  FoDirective *opener; /* The FO_IF of its group. */
  FoDirective *closer; /* The FO_ENDIF of its group. */
  FoDirective *next_arm;
};

static inline bool fo_directive_opens_arm(const FoDirective *directive) {
  return directive->kind == FO_IF || directive->kind == FO_ELSE;
}

static inline bool fo_directive_is_conditional(const FoDirective *directive) {
  return fo_directive_opens_arm(directive) || directive->kind == FO_ENDIF;
}

/* An #include that the preprocessor met. */
typedef struct {
  FoSource *from, *to;
  unsigned offset;
  bool enters; /* False if a guard or `#pragma once` made it a no-op. */
} FoInclude;

struct FoSource {
  FoUnit *unit;
  const FoConfig *config;
  void *file; /* libclang's. */
  const char *path;
  const char *text;
  unsigned size;
  bool is_system;
  bool is_runtime;         /* The header of --runtime, which counts as a system header. */
  unsigned entries;        /* How often the preprocessor read it. */
  GPtrArray *includes;     /* FoInclude, those in this file. */
  GPtrArray *items;        /* FoItem, by position. */
  const FoItem *enclosure; /* The outermost class or namespace that it is included in, or NULL. */
  FoDraftFile *draft;      /* NULL unless it is patched. */
  GArray *expansions, *insertions; /* Private to this folder. */

  /* Filled by fo_source_scan. */
  FoToken *tokens;
  unsigned token_count;
  unsigned *pages;    /* Private to scan.c. */
  GArray *comments;   /* FoSpan */
  GArray *directives; /* FoDirective */
  GArray *calls;      /* FoMacroCall */

  GArray *line_starts, *line_marks, *original_line_starts; /* Private to lines.c. */
};

/* Whether it is a header that is edited in place, and may be included from either language. */
static inline bool fo_source_is_shared(const FoSource *source) {
  return source->config->in_place && g_str_has_suffix(source->path, ".h");
}

/* scan.c */

void fo_source_scan(FoSource *source);

/* The index of the first token that starts at or after `offset`. */
unsigned fo_source_token_at(const FoSource *source, unsigned offset);

/* The index of the nearest token in direction `step` that the compiler proper sees, starting with
 * `token` itself. It is token_count if there is none. */
unsigned fo_source_live_token(const FoSource *source, unsigned token, int step);

/* The nearest other token that is in no directive, even if it is in an #if arm that is off; or the
 * file's first. */
const FoToken *fo_source_neighbour(const FoSource *source, unsigned token, int step);

/* The index of the token that closes the parenthesis at `token`. */
unsigned fo_source_closing(const FoSource *source, unsigned token);

/* The first directive at or after `offset`. The array ends with an empty one at the file's end. */
FoDirective *fo_source_directive_at(const FoSource *source, unsigned offset);

/* The FO_IF or FO_ELSE whose arm holds `offset`, or NULL. */
FoDirective *fo_source_arm_at(const FoSource *source, unsigned offset);

#define FO_FOR_DIRECTIVES(directive, source, range)                                                \
  for (FoDirective *directive = fo_source_directive_at((source), (range).begin);                   \
       directive->span.begin < (range).end; directive++)

#define FO_FOR_TOKENS(token, source, range)                                                        \
  for (FoToken *token = (source)->tokens + fo_source_token_at((source), (range).begin);            \
       token->span.begin < (range).end; token++)

static inline bool fo_token_is(const FoToken *token, const char *text) {
  return token->length == strlen(text) && memcmp(token->text, text, token->length) == 0;
}

static inline bool fo_token_is_one_of(const FoToken *token, const char *words) {
  return fo_words_hold(words, token->text, token->length);
}

static inline FoSpan fo_source_span(const FoSource *source, unsigned first, unsigned last) {
  return (FoSpan){source->tokens[first].span.begin, source->tokens[last].span.end};
}

static inline FoMacroCall *fo_macro_call_outermost(FoMacroCall *call) {
  while (call->parent)
    call = call->parent;
  return call;
}

/* relocate.c */

typedef struct {
  FoSpan span;
  const char *text;
} FoRelocation;

/* FoRelocation, by position: what keeps the source's directives finding the same files when its
 * text stands in `host`, or in a copy of that which has its folder on the -iquote path. */
GArray *fo_source_relocate(FoSource *source, const FoSource *host);

/* Whether it is a header of the compiler or of its standard library, and so differs from one
 * compiler to another. */
bool fo_source_is_toolchain(const FoSource *source);

/* lines.c */

/* A place as __FILE__ and __LINE__ name it. */
typedef struct {
  const char *path;
  unsigned line;
} FoPlace;

FoPlace fo_source_place(FoSource *source, unsigned offset);
unsigned fo_source_line_start(FoSource *source, unsigned offset);

/* The white space that opens the line of `offset`. */
FoSpan fo_source_indent(FoSource *source, unsigned offset);

/* `span`, with its whole lines and their line end if nothing else is on them. */
FoSpan fo_source_whole_lines(FoSource *source, FoSpan span);

const char *fo_source_line_end(const FoSource *source); /* "\n" or "\r\n". */
unsigned fo_source_start(const FoSource *source);       /* The offset after a byte order mark. */

/* The offset in the user's file that `offset` comes from. */
unsigned fo_source_origin(const FoSource *source, unsigned offset);

/* Whether the text is a patch of the draft, and so not the user's. */
bool fo_source_is_added(const FoSource *source, FoSpan span);

/* Points `diagnostic` to the line and column in the user's file that `offset` comes from. */
void fo_source_locate(FoSource *source, unsigned offset, FoDiagnostic *diagnostic);

/* Appends `text` as a C string literal. */
void fo_append_literal(GString *out, const char *text);

#endif

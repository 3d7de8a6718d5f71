/* The arms of #if groups that are off in this parse, and whether a build may turn them on. */
#ifndef FO_SYNTAX_ARMS_H
#define FO_SYNTAX_ARMS_H

#include "syntax/unit.h"

/* What a condition asks of the compiler, itself or through the user's macros. */
typedef enum {
  FO_ASKS_IDENTITY = 1, /* Which it is: __clang__, a version of GCC, FP_FAST_FMA. */
  FO_ASKS_FEATURE = 2,  /* What it has: __has_builtin and its kin, which are no macros. */
  FO_ASKS_PRAGMA = 4,   /* What a pragma of GCC's defines, which its preprocessor does not show. */
  FO_ASKS_HEADER = 8,   /* What a system header defines, which may rest on any of those. */
} FoQuestions;

/* Whether the header comes with the named compiler, or lies in a folder that it searches unasked.
 */
bool fo_source_is_compilers(const FoSource *source);

/* Whether a condition in the source names a macro that is for such a header to define. The source
 * need not have been scanned. */
bool fo_source_asks_header(const FoSource *source);

FoQuestions fo_token_questions(FoSource *source, const FoToken *token);

/* Those of the conditions that lead to the arm. It may be NULL. */
FoQuestions fo_arm_questions(const FoSource *source, const FoDirective *arm);

/* Whether the compiler that builds the output may see the arm otherwise than this parse does. */
bool fo_directive_depends_on_compiler(const FoSource *source, const FoDirective *arm);

/* Whether the directive opens an arm that is off, lies in no other such arm, and is not `#if 0`. */
bool fo_arm_is_unseen(const FoSource *source, const FoDirective *directive);

/* Whether it is unseen, and a build that the output is meant for may turn it on. */
bool fo_arm_may_be_on(const FoSource *source, const FoDirective *directive);

/* The text between the directive and the next of its group. */
static inline FoSpan fo_arm_span(const FoDirective *arm) {
  return (FoSpan){arm->span.end, arm->next_arm ? arm->next_arm->span.begin : arm->span.end};
}

/* Whether code in `span`, outside directives, has one of the tokens in `words`; for NULL, any. */
bool fo_span_has_code(const FoSource *source, FoSpan span, const char *words);

#endif

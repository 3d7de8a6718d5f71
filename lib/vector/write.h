/* What the files that plan and write vector loops share. */
#ifndef FO_VECTOR_WRITE_H
#define FO_VECTOR_WRITE_H

#include "vector/form.h"
#include "vector/vector.h"

typedef struct {
  FoNode *node;
  GPtrArray *vectors; /* FoVectorLoop: one, or one for each instance. Empty if it stays scalar. */
  FoReason reason;
  FoNode *nest;      /* The loop within which traps are looked for once: this, or one around it. */
  GPtrArray *exacts; /* Private to exact.c. */
} FoLoopPlan;

/* A literal, a quotation or, with neither, a place to break the line. */
typedef struct {
  const char *literal;
  FoSpan span;
} FoLinePiece;

typedef struct {
  const char *name; /* Of its variable, or NULL. */
  unsigned count;
  bool needs_name;
  bool outlasts_stage;
  bool has_other_user; /* Than a sum that is made along with it. */
  bool is_array;       /* Such a vector is kept for each part of the block. */
} FoValueUse;

/* Writes one vector loop. */
typedef struct {
  FoOutput *output;
  FoText *text;
  FoSpan indent; /* Of the loop. As a copy, it shrinks when the loop is moved. */
  int depth;     /* The steps of indentation that are added to it. */
  int margin;    /* Those that blocks around it will add. */
  const FoVectorLoop *vector;
  const FoCountedLoop *loop;
  unsigned stage;     /* The one at hand. */
  GHashTable *uses;   /* FoValue to FoValueUse. */
  GHashTable *copies; /* FoAccess to the local that stands for it while `uses_copies` holds. */
  bool uses_copies;
  GArray *pieces; /* FoLinePiece: of the statement at hand. */
} FoLoopWriter;

/* plan.c. These and the next two files serve the fast paths of lib/scalar too. */

/* What keeps a second form of the statements from standing before them; or NULL. */
const char *fo_vector_obstacle_around(const FoLoopHost *host, FoNode *loop, FoNode *last);

/* Whether the statement comes just after code that an earlier rewrite put under `#if macro`. */
bool fo_vector_follows(FoNode *statement, const char *macro);

/* The first of the loop's pragmas, if all of them only ask for speed; else NULL. */
const FoDirective *fo_vector_first_hint(FoNode *loop);

bool fo_vector_is_dependent(FoNode *code);

/* In a coroutine GCC 12 warns of the types of a vector loop, and crashes on a fast path. */
bool fo_vector_is_gcc_coroutine(const FoFunction *function);

/* FoTree: the instances of the template that a test at compile time can tell apart. */
GPtrArray *fo_vector_instances(const FoFacts *facts, const FoCode *code);

/* lines.c */

/* Starts a text that will take the statement's place. */
FoLoopWriter fo_line_writer(FoOutput *output, FoNode *statement, int depth);

/* Whether no declaration may follow a statement. */
bool fo_line_declares_first(const FoLoopWriter *writer);

/* Turns off the warnings of casts and of `if constexpr`, and adds the lines in `more`. Returns
 * whether there is anything to take back. */
bool fo_line_silence(FoLoopWriter *writer, bool is_instance, const char *more);

/* Older versions of GCC cannot turn off the warning of `if constexpr`. */
#define FO_TAKES_INSTANCES " && (defined __clang__ || __GNUC__ >= 12)"

/* Adds to the statement at hand. The runtime's macros in `pattern` will be defined.
 *
 *   %s  a string           %n  a node's text, as a macro's argument    %v  an FoValue
 *   %p  an FoSpan's text   %o  a node's text, as an operand            %t  a type's vector
 *   %d  an int             %a  an FoAccess in the first iteration      $x  the variable for "x"
 *   ~   a space, or a line end if what follows would not fit */
void fo_line_add(FoLoopWriter *writer, const char *pattern, ...);

/* Writes the statement on a new line, which takes the number of `origin` if there is one. */
void fo_line_end(FoLoopWriter *writer, int depth, FoNode *origin);

#define FO_LINE(writer, depth, ...)                                                                \
  (fo_line_add(writer, __VA_ARGS__), fo_line_end(writer, depth, NULL))

/* names.c */

/* A name that hides nothing in the unit, so that -Wshadow has nothing to say. */
const char *fo_value_name(FoOutput *output, const char *wish);

/* A name from the stem, with a number if `taken`, a table of strings, has it already. */
const char *fo_value_new_name(FoOutput *output, GHashTable *taken, const char *stem);

/* A word for the value, from the user's names or from what it is. */
const char *fo_value_stem(FoArena *arena, const FoValue *value);
void fo_value_name_all(FoLoopWriter *writer);
bool fo_value_is_harmless(const FoValue *user, const FoValue *value);

/* The instruction that widens the vector where GCC 12 would do that in parts; or NULL. */
const char *fo_value_widening(const FoVectorLoop *vector, const FoValue *value);
bool fo_value_compares_itself(const FoValue *value);

static inline FoValueUse *fo_value_use(const FoLoopWriter *writer, const FoValue *value) {
  return g_hash_table_lookup(writer->uses, value);
}

static inline bool fo_value_is_vector(const FoValue *value) {
  return value->variation == FO_VARYING || value->kind == FO_VALUE_SPLAT ||
         value->kind == FO_VALUE_RAMP || value->kind == FO_VALUE_RUNNING ||
         value->kind == FO_VALUE_CYCLE || value->kind == FO_VALUE_MASK;
}

/* write_values.c */

/* Writes the node, with a cast if it may have another type in another build. The vector loop does
 * not run then, but must still compile without a warning. */
void fo_value_write_as(FoLoopWriter *writer, FoTypeKind type, FoNode *node, bool is_operand);

/* A literal that has exactly the value. */
const char *fo_value_literal(FoOutput *output, double value, FoTypeKind type);

const char *fo_value_sign(FoOperator op);
void fo_value_write(FoLoopWriter *writer, const FoValue *value);     /* By name, if it has one. */
void fo_value_write_out(FoLoopWriter *writer, const FoValue *value); /* Never by name. */

/* write_accesses.c */

/* `iterations` is the text of how many iterations later, or NULL. */
void fo_access_write(FoLoopWriter *writer, const FoAccess *access, const char *iterations);
void fo_access_write_load(FoLoopWriter *writer, const FoValue *load);
void fo_access_write_store(FoLoopWriter *writer, const FoValue *store);

/* write_checks.c */

/* Each adds conditions, and `&&` after each. */
void fo_checks_write_constants(FoLoopWriter *writer);
void fo_checks_write_types(FoLoopWriter *writer);
void fo_checks_write(FoLoopWriter *writer, bool is_nested);

/* write_stages.c */

/* How many vectors a block has at most. */
int fo_stages_parts(const FoVectorLoop *vector);
void fo_stages_write(FoLoopWriter *writer);

/* exact.c */

/* The simplifications in the loop, but not in the loops inside it. */
GPtrArray *fo_exact_find(const FoFacts *facts, const FoCode *code, FoNode *loop);
void fo_exact_write(FoOutput *output, const GPtrArray *exacts);

#endif

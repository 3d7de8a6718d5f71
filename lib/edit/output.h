/* What the features write with: names, layout, types, pragmas and the runtime. */
#ifndef FO_EDIT_OUTPUT_H
#define FO_EDIT_OUTPUT_H

#include "edit/edits.h"
#include "facts/plan.h"
#include "syntax/declarator.h"

enum { FO_LINE_WIDTH = 100 };

/* One attempt at a whole unit. Its names and its edits are kept or dropped together. */
typedef struct {
  FoUnit *unit;
  const FoConfig *config;
  FoEdits *edits;
  GHashTable *names;   /* Those that have been given at file scope. */
  GHashTable *tags;    /* FoDecl of an unnamed type at file scope, to the tag that it gets. */
  GHashTable *removed; /* FoDirective: the pragmas that are taken out. */
  GHashTable *explicit_words; /* Private to fence/symbols.c. */
  GHashTable *uses;           /* Private to runtime.c. */
  GHashTable *visible_words;  /* Private to names.c. */
} FoEmitter;

/* For one function. */
typedef struct {
  FoEmitter *emitter;
  FoEditor *editor;
  const FoConfig *config;
  const FoPlan *plan;
  FoFunction *function;
  FoTree *tree;
  FoSource *source;
  FoArena *arena;      /* The tree's. */
  GHashTable *hoisted; /* Each declaration that moves to file scope, to its name there. */

  GHashTable *words, *locals; /* Private to names.c. */
  unsigned count;             /* Likewise. */
  const char *step;           /* Private to layout.c. */
} FoOutput;

/* output.c */

FoEmitter *fo_emitter_new(FoUnit *unit);
FoOutput *fo_output_new(FoEmitter *emitter, FoEditor *editor, const FoPlan *plan);

/* Lines to follow a #define, which test the macro and so count as a use of it; else empty. */
const char *fo_emit_mention(FoSource *source, const FoDirective *definition);

/* Adds what belongs to whole files: definitions, and guards around the pragmas. */
void fo_emit_files(FoEmitter *emitter);

/* layout.c */

/* Where new declarations go before the item: above its comments, at the start of a line if it
 * starts one. With `outermost`, before the namespaces and classes around it. */
unsigned fo_layout_before(const FoItem *item, bool outermost);

/* From there to the end of the item, with its semicolon or the macro call that gives it. */
FoSpan fo_layout_item(const FoItem *item);

/* The white space that opens the line of `offset`. */
const char *fo_layout_indent(const FoOutput *output, unsigned offset);

/* What follows a statement that is put before the one at `offset`. It gets a line of its own in
 * place, where that needs no #line. */
const char *fo_layout_gap(const FoOutput *output, unsigned offset);

/* One step of indentation, as the function has it. */
const char *fo_layout_step(const FoOutput *output);

/* Likewise, as the first block of a file has it. */
char *fo_layout_step_of(const char *text, size_t size);

/* Gives each statement of a block on one line a line of its own. With `has_directive`, one has been
 * put after its brace, and ends that line. */
void fo_layout_spread(FoEditor *editor, FoNode *block, bool has_directive);

/* Indents the lines of code in `span`, after the first, by one more step. It is for the draft;
 * output has fo_text_set_margin, which also moves the lines that other edits add. */
void fo_layout_deepen(FoEditor *editor, FoSpan span, const char *step);

/* `items` between commas, after `head` and before `tail`, on as many lines as they need. */
const char *fo_layout_list(const FoOutput *output, const char *indent, const char *head,
                           const GPtrArray *items, const char *tail);

const char *fo_layout_text(const FoOutput *output, FoSpan span);

/* Puts a statement before the block's closing brace. */
void fo_layout_end_block(FoOutput *output, FoNode *block, const char *statement);

/* names.c */

/* HOST_fenv_N, for the next N that is free. */
const char *fo_name_function(FoOutput *output);

/* `wish`, or that with a number, such that nothing in the unit has the name. */
const char *fo_name_global(FoOutput *output, const char *wish);

/* Likewise, such that it means nothing in the function. The same wish gives the same name. */
const char *fo_name_local(FoOutput *output, const char *wish);

/* Whether a local declaration of the name might hide one at file scope. In place, the answer for a
 * header is the same in each unit that includes it. */
bool fo_name_may_hide(FoOutput *output, const char *name);

/* Whether a declaration in the function may hide the one at file scope. */
bool fo_name_is_hidden(FoOutput *output, FoDecl *declaration);

/* What a typedef's name has become there, as a local one may have moved to file scope. */
const char *fo_name_of_type_at(FoOutput *output, const char *name, const FoNode *place);

/* The name that a local declaration can have at file scope. */
const char *fo_name_hoisted(FoOutput *output, const FoNode *declaration);

/* `noinline`, or its reserved spelling if that is a macro. */
const char *fo_name_attribute(const FoOutput *output, const char *name);

/* The specifier that gives these attributes, or the one of that name. */
const char *fo_name_attributes(FoOutput *output, const GPtrArray *attributes);
const char *fo_name_one_attribute(FoOutput *output, const char *name);

/* types.c */

/* The lengths of a variably modified type, which are passed to the new function. */
typedef struct {
  const char *name;   /* Of what has the type. */
  const char *object; /* An expression of the type, in the host. */
  GPtrArray *parameters, *arguments;
  unsigned count;
} FoLengths;

typedef enum {
  FO_AS_DECLARED,
  FO_AS_PARAMETER, /* Arrays and functions become pointers, and `restrict` is dropped. */
  FO_AS_VALUE,     /* Likewise, with no qualifiers at all. */
} FoAdjustment;

/* A declaration of `declarator`, which may be empty. `lengths` is NULL unless the type may vary. */
const char *fo_type_declare(FoOutput *output, const FoType *type, FoAdjustment adjustment,
                            const char *declarator, FoLengths *lengths);

/* Likewise, from the text of a declaration that has the type. */
const char *fo_type_repeat(FoOutput *output, const FoDeclarator *text, const FoType *type,
                           FoAdjustment adjustment, const char *declarator);

/* Each with a blank after it. */
const char *fo_type_qualifiers(FoOutput *output, FoQualifiers qualifiers);

/* The type of a cast. It stays a typedef if that is visible everywhere. */
const char *fo_type_cast(FoOutput *output, const FoType *type);

/* Gives a tag to the definition of an unnamed type. */
void fo_emit_tag_name(FoEditor *editor, FoNode *definition, const char *name);
const char *fo_tag_keyword(FoKind kind);

/* wrap.c */

/* In columns. */
unsigned fo_width_of(const char *text, FoSpan span);

/* Breaks the lines that are too long, other than those that the original has too. */
void fo_wrap_lines(GString *text, GBytes *original);

/* tails.c */

/* What a block does to the environment last of all. */
typedef enum { FO_ENDS_PLAINLY, FO_ENDS_WITH_CALL, FO_ENDS_WITH_GUARD } FoEnding;

FoEnding fo_tail_ending(FoSummaries *summaries, FoNode *block);

/* A statement that keeps the call before it from becoming a jump. */
const char *fo_tail_barrier(FoOutput *output);

/* Puts that or the like in a function's block, whose braces are written in the file. */
void fo_tail_prevent(FoOutput *output, FoNode *block, FoEnding ending);

/* openings.c */

/* The block's first statement, apart from declarations of local labels; or NULL. */
FoNode *fo_opening_statement(FoNode *block);

/* Puts `code`, which has a line for each statement, before that one and what belongs to it. */
void fo_opening_insert(FoOutput *output, FoNode *block, FoLayer layer, const char *code);

/* checksums.c */

#define FO_VECTOR_LOOP_TITLE "The loop below, several iterations at a time."
#define FO_CHECKSUM_LABEL "fenv-checksum="
#define FO_BLANK_CHECKSUM FO_CHECKSUM_LABEL "00000000"

/* Removes from the draft each vector loop that an edit has outdated. True if there were any. */
bool fo_checksums_drop_stale(FoUnit *unit, GPtrArray *diagnostics);

/* Fills in the checksums of a finished text, which has no such loop. */
void fo_checksums_renew(GString *text);

/* pragmas.c */

/* The line that hides what follows from GCC, up to an #endif. */
const char *fo_emit_unless_gcc(const FoSource *source);

/* Appends the lines that open a new function with the region's floating-point state. */
void fo_emit_opening_pragmas(FoOutput *output, FoText *text, const FoRegion *region);
void fo_emit_remove_pragma(FoOutput *output, FoDirective *pragma, const char *replacement);

/* Hides the file's remaining floating-point pragmas from GCC. */
void fo_emit_pragma_guards(FoEmitter *emitter, FoSource *source);

/* Keeps Clang from warning of a loop hint in code that the tool has made strict. */
void fo_emit_loop_hint_excuse(FoEmitter *emitter, FoSource *source);

/* runtime.c */

/* Returns the name of a macro of runtime/, and sees to it that the file will define it. */
const char *fo_runtime_use(FoOutput *output, const char *macro);
const char *fo_runtime_use_in(FoEmitter *emitter, const FoItem *item, const char *macro);

/* Whether --runtime names a header, and the file can include it. */
bool fo_runtime_may_include(const FoSource *source);

/* Includes that header for the items from `first` to `last`, unless the file does. */
void fo_runtime_include(FoEdits *edits, const FoItem *first, const FoItem *last);

/* Whether the file has the header of --runtime, and so is written for any compiler. */
bool fo_runtime_is_whole(const FoSource *source);

/* A GNU extension: by its macro in such a file, and else as it is. */
const char *fo_runtime_spell(FoOutput *output, const char *macro, const char *extension);

/* Text that defines the macro, for code that is to be parsed again. */
const char *fo_runtime_part(const FoSource *source, const char *macro);

/* All files are noted before any gets its support code, since one that is included in a class or a
 * namespace has that from the file around it. */
void fo_runtime_note_changes(FoEmitter *emitter, FoSource *source);
void fo_runtime_emit(FoEmitter *emitter, FoSource *source);

/* Gives the header its real path in the finished text of the source. */
void fo_runtime_name_header(const FoSource *source, GString *text);

/* init_statements.c */

/* Moves them out of each `switch` and range-based `for` in the draft. True if there were any. */
bool fo_emit_init_statements(const FoFacts *facts);

/* modules.c */

bool fo_module_is_unit(const FoSource *source);

/* If the file is a module unit, includes the system's header in its global module fragment, the
 * only place for that (C++20 [module.global.frag]), and returns true. */
bool fo_module_include(FoEditor *editor, const char *header);

/* If the file is a module's interface, makes it export the namespaces in `runtime`. */
void fo_module_export_runtime(const FoSource *source, GString *runtime);

/* If the main file is a module unit that has been edited, gives its runtime a namespace apart. */
void fo_module_rename_runtime(FoEmitter *emitter);

/* headers.c */

/* Why the source's edits could not reach the output; NULL if they can. */
const char *fo_headers_problem(const FoSource *source);

/* Asks for each reading of a header that is read more than once, this one or one on the way to it,
 * to be written out before the next parse. False if there is none, or that cannot be done. */
bool fo_headers_separate(const FoSource *source);

/* Puts the changed headers in place of their #include lines. */
void fo_headers_merge(FoEmitter *emitter);

#endif

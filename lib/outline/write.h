/* The two writers of a boundary, and what they share. */
#ifndef FO_OUTLINE_WRITE_H
#define FO_OUTLINE_WRITE_H

#include "edit/output.h"
#include "outline/plan.h"

/* The call that takes a region's place, and the statements around it. */
typedef struct {
  FoOutput *output;
  FoBoundary *boundary;
  const char *indent;     /* Of those statements; NULL if they share a line. */
  unsigned dedent;        /* What the region's lines lose of their indentation. */
  FoText *before, *after; /* Those statements. */
  GPtrArray *macros;      /* Pairs: a name for the function, and what stands for it. */
  GPtrArray *codes;       /* For the region's end and then each exit; NULL if there is no choice. */
  const char *code;       /* Where the code is, after the call. */
  const char *value;      /* Likewise for the value of a return statement, if that is stored. */
} FoSite;

/* The agreement between a new C function and its call. */
typedef struct {
  FoSite site;
  const char *name;
  const char *extension; /* `__extension__ `, if a type that it repeats was written under that. */
  GPtrArray *parameters, *arguments; /* Their texts. */
  GPtrArray *locals;                 /* Declarations that open the function. */
  GPtrArray *returned;               /* FoCapture */

  /* Two or more things come back in a structure, which both sides call `result`. */
  const char *structure;                     /* Its type, or NULL. */
  const char *result, *code, *value, *yield; /* Names of the variable and its members. */
  bool returns_at_once;                      /* No way out goes by way of the function's end. */
  bool lists_results; /* The function returns compound literals, and needs no such variable. */
} FoInterface;

/* write.c */

FoSite fo_site_new(FoOutput *output, FoBoundary *boundary, const char *indent);

/* Starts a statement of `before` or `after`. */
void fo_site_add(const FoSite *site, FoText *text, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Appends the directives that define the site's macros, or those that end them. */
void fo_site_add_macros(const FoSite *site, FoText *text, bool defines);

/* Whether both tokens are the user's own. If not, their macro calls are to be written out. */
bool fo_write_reach(FoOutput *output, unsigned first, unsigned last);

/* The text of each attribute of the new function or lambda. */
GPtrArray *fo_write_attributes(FoOutput *output);

/* Like fo_type_declare for the type of a declaration, or of the host's result; but from its text,
 * if that has been read. */
const char *fo_write_declaration(FoOutput *output, const FoHost *host, const FoNode *declaration,
                                 FoAdjustment adjustment, const char *declarator,
                                 FoLengths *lengths);

/* write_exits.c */

/* Sets `codes`, with names that start with `prefix`. Returns their declaration, or NULL. */
const char *fo_exits_name(FoSite *site, const char *prefix, const char *indent);

/* Puts `statements`, with no last semicolon, in a jump's place. If the jump has a value, that is
 * evaluated first, between `open` and `close`. */
void fo_exits_replace(const FoSite *site, FoNode *jump, const char *open, const char *close,
                      const char *statements);

/* Appends to `after` the jumps that the host makes. */
void fo_exits_take(const FoSite *site);

/* write_function.c: moves the regions into new functions before the host. */
void fo_write_functions(FoOutput *output, const FoOutlining *outlining);

/* write_parameters.c */

/* Also makes the edits that let the region's text use the parameters. A function that `is_shared`
 * between units gets a name that depends on its interface. */
FoInterface fo_interface_new(FoSite site, bool is_shared);

/* A declaration of `declarator` with the type that the function returns. */
const char *fo_interface_result(const FoInterface *interface, const char *declarator);

/* write_results.c */

/* Appends the declarations of the function's codes and of its result's type. */
void fo_results_declare(FoInterface *interface, FoText *text);

/* Makes each way out of the region return the results, and appends the function's end. */
void fo_results_return(const FoInterface *interface, FoText *text);

/* Whether the host must declare a variable for the results. */
bool fo_results_need_variable(const FoInterface *interface);

/* Appends to `after` the call and the statements that act on its results. */
void fo_results_take(FoInterface *interface);

/* write_hoists.c: moves the declarations to `before`. */
void fo_write_hoists(FoOutput *output, const FoHost *host, const GPtrArray *hoists, FoText *before);

/* write_directives.c */

/* Appends the directives that make the preprocessor read `span` before the host as it does in
 * the host; and those that take them back. */
void fo_write_enter(FoOutput *output, const FoHost *host, FoText *text, FoSpan span);
void fo_write_leave(FoOutput *output, const FoHost *host, FoText *text, FoSpan span);

/* Keeps the macros that the host defines before `end` from seeming unused. */
void fo_write_mentions(FoOutput *output, const FoHost *host, unsigned end);

/* Appends the directives of moved text that the rest of the host relies on. */
void fo_write_kept_directives(FoOutput *output, FoText *text, FoSpan span);

/* write_lambda.c */
void fo_write_lambda(FoOutput *output, FoBoundary *boundary);

/* A type as it can be written in the host. */
const char *fo_lambda_spell(const FoOutput *output, const FoType *type);

/* write_lambda_names.c */
void fo_lambda_pass_names(const FoSite *site);

#endif

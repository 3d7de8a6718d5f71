/* The declarations of a unit, wherever they stand. Each is made once, so two are the same if their
 * pointers are. An entity may have several: see fo_decl_first. */
#ifndef FO_SYNTAX_DECL_H
#define FO_SYNTAX_DECL_H

#include "syntax/kind.h"
#include "syntax/type.h"

struct FoDecl {
  FoKind kind;
  FoUnit *unit;
};

typedef enum {
  FO_IS_SYSTEM, /* It stands in a system header. */
  FO_IS_DEFINITION,
  FO_IS_UNNAMED,          /* A tag or a namespace, with not even a typedef for a name. */
  FO_IS_ANONYMOUS_MEMBER, /* A structure or union whose members belong to the one around it. */
  FO_IS_CONSTEXPR,        /* Or consteval. */
  FO_IS_INLINE,           /* A function, declared so or implicitly; a template, declared so. */
  FO_IS_BIT_FIELD,
  FO_IS_MUTABLE,
  FO_IS_PUBLIC, /* A member that is neither private nor protected. */
  FO_IS_THREAD_LOCAL,
  FO_IS_VIRTUAL,
  FO_MAY_BE_VIRTUAL, /* In a class template with a base, only an instance shows what overrides. */
  FO_IS_INSTANCE,    /* Of a template, or of a member of one. */
  FO_IS_DEFAULTED,
  FO_IS_STATIC_METHOD,
  FO_HAS_ATTRIBUTES,     /* Written or implicit. */
  FO_HAS_STATIC_STORAGE, /* A variable that is not automatic. */
  FO_HAS_INTERNAL_LINKAGE,
  FO_HAS_EXTERNAL_LINKAGE,
  FO_HAS_C_LINKAGE, /* A function whose symbol is its name. */
  FO_SAYS_STATIC,
  FO_SAYS_EXTERN,
  FO_SAYS_REGISTER,
  FO_NEVER_RETURNS,
} FoTrait;

/* As it stands in __attribute__((...)), with macros expanded. */
typedef struct {
  const char *name;
  const char *text; /* With its arguments. */
} FoAttribute;

/* decl.c. Those that give a declaration give NULL if there is none, and take NULL for none. */

/* False for NULL. */
bool fo_decl_is(const FoDecl *decl, FoTrait trait);

/* FO_NO_KIND for NULL. */
static inline FoKind fo_decl_kind(const FoDecl *decl) {
  return decl ? decl->kind : FO_NO_KIND;
}

const char *fo_decl_name(const FoDecl *decl); /* Unqualified. Empty for NULL. */
const FoType *fo_decl_type(const FoDecl *decl);
const FoType *fo_decl_result(const FoDecl *function);

FoDecl *fo_decl_first(const FoDecl *decl); /* It stands for the entity. */
FoDecl *fo_decl_definition(const FoDecl *decl);

/* The scope that it belongs to, unless that is global. */
FoDecl *fo_decl_parent(const FoDecl *decl);
const char *fo_decl_outermost_scope(const FoDecl *decl); /* Its name, such as `std`; or NULL. */
bool fo_decl_is_in_std(const FoDecl *decl);

/* FoDecl, of a function or a function template. */
const GPtrArray *fo_decl_parameters(const FoDecl *function);

/* FoAttribute: those of this declaration alone, and not of its parameters. */
const GPtrArray *fo_decl_attributes(const FoDecl *decl);
const FoAttribute *fo_decl_attribute(const FoDecl *decl, const char *name);
bool fo_decl_has_only_attributes(const FoDecl *decl, const char *names);

/* Whether GCC gives the function this attribute, here or in another declaration, and Clang has
 * dropped it. `function` may be NULL. */
bool fo_decl_hides_attribute(const FoDecl *function, const char *name);

/* The text of a parameter's default argument as Clang understood it, or NULL. */
const char *fo_decl_default_argument(const FoDecl *parameter);

/* The function that a variable's `cleanup` attribute names. One of the system is not on record, so
 * the variable stands in for it. */
FoDecl *fo_decl_cleanup(const FoDecl *variable);

/* The file and offset of its name, or of the macro call that gives it; or NULL. */
FoSource *fo_decl_locate(const FoDecl *decl, unsigned *offset);

/* instances.c */

/* Of a field in its structure, in bytes. Negative unless it is an object with bytes of its own. */
long long fo_decl_offset(const FoDecl *field);

/* A constant expression that holds, within the template's function, for this instance alone. NULL
 * unless it is defined in its place, and its arguments are numbers, their types, or pointers. */
const char *fo_decl_instance_test(const FoDecl *function, const FoDecl *instance);

/* errors.c */

/* Why Clang's view of the declaration, with its body, is not to be trusted; NULL if it is. */
const FoParseError *fo_decl_parse_error(const FoDecl *decl);

/* Whether its code, parsed or not, may have an operand whose operators are overloaded. */
bool fo_decl_may_use_classes(const FoDecl *decl);

/* classes.c */

/* Appends the FoDecl of each written destructor that runs when the variable's scope ends. */
void fo_decl_destructors(const FoDecl *variable, GPtrArray *destructors);

/* FoDecl: the fields of a class as they are written, with their initializers. Those of an implicit
 * instance are its template's. */
GPtrArray *fo_decl_written_fields(const FoDecl *record);

/* FoDecl: the items of each of the user's classes and specializations that has the name. */
const GPtrArray *fo_unit_members(FoUnit *unit, const char *name);

/* FoDecl: those of a template itself, and not of the class that it belongs to. */
GPtrArray *fo_decl_type_parameters(const FoDecl *decl);

/* The same for a template's field and its instances, as for all declarations of other entities. */
const void *fo_decl_identity(const FoDecl *decl);

#endif

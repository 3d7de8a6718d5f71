/* The typed syntax tree of one declaration, and the way from a node to its text. */
#ifndef FO_SYNTAX_TREE_H
#define FO_SYNTAX_TREE_H

#include "syntax/arms.h"
#include "syntax/decl.h"

typedef struct FoTree FoTree;
typedef struct FoNode FoNode;

typedef enum {
  FO_PRVALUE,          /* Also of what is no expression. */
  FO_GLVALUE,          /* It designates an object or a function. */
  FO_UNKNOWN_CATEGORY, /* It depends on a template's arguments, or libclang does not show it. */
} FoCategory;

/* Nodes lie in one array, each before its children, so a subtree is a run of `size` nodes. */
struct FoNode {
  FoTree *tree;
  FoNode *parent;
  const FoType *type;
  /* What it declares or names; for a call or a lambda, the function, where that is certain up to
   * virtual overriding. Else NULL. */
  FoDecl *decl;
  FoNode *target; /* The declaration or label that it names, if that lies in the same tree. */
  unsigned size;
  unsigned first, last; /* Private to extent.c. */
  FoOperator op;        /* For `a += b` and `a++`, it has FO_OP_ADD. */
  FoKind kind : 16;
  FoCategory category : 2;
  bool has_side_effects : 1; /* Evaluating it twice may differ from evaluating it once. */
  bool is_unevaluated : 1;   /* In the operand of sizeof, typeof or the like. */
  bool is_constant : 1;      /* Evaluated during translation: a static initializer, a case label. */
  bool has_extent : 1, is_placed : 1; /* Private to extent.c. */
  unsigned operation : 4;             /* Private to operations.c. */
  unsigned use : 8;                   /* Private to variables.c. */
};

struct FoTree {
  FoUnit *unit;
  const FoConfig *config;
  FoArena *arena;   /* For all that is learnt about the declaration. */
  FoSource *source; /* NULL if its text is of no interest. */
  FoNode *root;
  bool has_asm_goto; /* Its labels are not in the tree, so any asm may jump to any label. */
  bool is_too_deep;  /* It nests deeper than FO_MAX_DEPTH or has a parse error: only the root. */
  /* Private to this folder. */
  void *cursors;
  GHashTable *declarations, *anchors, *slots;
};

/* build.c */

FoTree *fo_tree_new(const FoDecl *declaration, FoSource *source);
void fo_tree_free(FoTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FoTree, fo_tree_free)
FoTree *fo_tree_new_in(FoArena *owner, const FoDecl *declaration, FoSource *source);

/* The node of a declaration, or NULL if it lies outside the tree. */
FoNode *fo_tree_find(const FoTree *tree, const FoDecl *declaration);

/* Appends the FoDecl of what a `co_await`, `co_yield` or `co_return` calls. The tree omits that. */
void fo_node_coroutine_callees(const FoNode *node, GPtrArray *callees);

#define FO_FOR_SUBTREE(node, root) for (FoNode *node = (root); node < fo_node_end(root); node++)
#define FO_FOR_CHILDREN(node, parent)                                                              \
  for (FoNode *node = (parent) + 1; node < fo_node_end(parent); node += node->size)

static inline FoNode *fo_node_end(const FoNode *node) {
  return (FoNode *)node + node->size;
}

/* For FO_FOR_SUBTREE: `node = fo_node_skip(node)` passes over the node's children. */
static inline FoNode *fo_node_skip(const FoNode *node) {
  return fo_node_end(node) - 1;
}

/* Whether `node` is `root` or lies below it. */
static inline bool fo_node_holds(const FoNode *root, const FoNode *node) {
  return root <= node && node < fo_node_end(root);
}

static inline bool fo_node_is_implicit(const FoNode *node) {
  return node->kind == FO_IMPLICIT_EXPR;
}

/* Whether it is a built-in operator, and one of the set `ops`. */
static inline bool fo_node_is_binary(const FoNode *node, FoOperator ops) {
  return node->kind == FO_BINARY_OPERATOR && (node->op & ops);
}

static inline bool fo_node_is_unary(const FoNode *node, FoOperator ops) {
  return node->kind == FO_UNARY_OPERATOR && (node->op & ops);
}

static inline bool fo_node_is_increment(const FoNode *node) {
  return fo_node_is_unary(node, FO_OPS_STEP);
}

/* Whether it is a built-in operator that stores to its first child. */
static inline bool fo_node_is_write(const FoNode *node) {
  return fo_node_is_binary(node, FO_OP_ASSIGN) || node->kind == FO_COMPOUND_ASSIGNMENT ||
         fo_node_is_increment(node);
}

/* One that may convert a value, written or implicit. Its operand is its last child. */
static inline bool fo_node_is_cast(const FoNode *node) {
  return node->kind == FO_IMPLICIT_EXPR || node->kind == FO_C_CAST_EXPR ||
         node->kind == FO_STATIC_CAST_EXPR || node->kind == FO_FUNCTIONAL_CAST_EXPR;
}

static inline bool fo_node_is_loop(const FoNode *node) {
  return node->kind == FO_FOR_STMT || node->kind == FO_WHILE_STMT || node->kind == FO_DO_STMT ||
         node->kind == FO_RANGE_FOR_STMT;
}

/* tree.c */

FoNode *fo_node_child(const FoNode *node, unsigned index); /* NULL if it has fewer. */
FoNode *fo_node_last_child(const FoNode *node);
bool fo_node_has_child(const FoNode *node, FoKind kind);
FoNode *fo_node_next(const FoNode *node); /* Its next sibling, or NULL. */

/* The name that it declares, uses or calls; a string literal's text. Else empty. */
const char *fo_node_name(const FoNode *node);

/* The expression without its parentheses and implicit conversions. */
FoNode *fo_node_strip(const FoNode *node);

/* Likewise; and for `({ auto v = (a, b); ...; v; })`, as a switch of the mode is written, `b`. */
FoNode *fo_node_yielded(const FoNode *node);

/* The nearest node around the expression that is more than parentheses or an implicit conversion.
 */
FoNode *fo_node_user(const FoNode *node);

/* The nearest function or lambda around the node, or NULL. */
FoNode *fo_node_function(const FoNode *node);
FoNode *fo_node_body(const FoNode *function); /* NULL if it has none. */
bool fo_node_holds_coroutine(FoNode *node);
FoNode *fo_node_initializer(const FoNode *variable);

/* What a list in braces gives to a field of its structure: by a designator, or by its position.
 * NULL if it gives nothing, or if bases or left-out braces blur the positions. */
FoNode *fo_list_element(const FoNode *list, const FoDecl *field);

/* Whether the expression's value is thrown away. */
bool fo_node_is_discarded(const FoNode *node);

bool fo_node_is_bit_field(const FoNode *node);

/* Whether `&` gives an ordinary pointer to the lvalue. It does not for a bit-field, a vector's
 * lane, a packed member or a register variable, nor for a constant that may have no definition. */
bool fo_node_has_address(const FoNode *node);

/* What Clang folds the expression to. */
typedef struct {
  enum { FO_NOT_FOLDED, FO_FOLDED_INTEGER, FO_FOLDED_FLOATING } kind;
  long double value; /* It has gone through a double, or through a 64-bit integer. */
} FoFolded;

FoFolded fo_node_fold(const FoNode *node);
bool fo_node_integer(const FoNode *node, long long *value);

/* The spelling of the node's first token, in a macro or not. */
const char *fo_node_first_word(const FoNode *node);
bool fo_node_starts_with(const FoNode *node, const char *words);

/* Whether the token is spelled in no file, but by the compiler or its command line. */
bool fo_node_is_predefined(const FoNode *node);

/* The template of an `asm` statement and all that follows it, with macros expanded, among other
 * text of the tree. Empty if the tree has no such statement. */
const char *fo_tree_asm_text(const FoTree *tree);

/* statements.c */

/* The parts of a loop. All but the body may be NULL. */
typedef struct {
  FoNode *init, *condition, *step, *body;
  bool is_certain; /* False if a macro hides which of a for's clauses are there. */
} FoLoop;

FoLoop fo_node_loop(const FoNode *loop);

/* Whether it is a loop, and not `do { ... } while (0)`. */
bool fo_node_repeats(const FoNode *node);

/* The parts of an if statement. `condition` is NULL for `if consteval`, and `no` may be NULL. */
typedef struct {
  FoNode *condition, *yes, *no;
} FoBranches;

FoBranches fo_node_branches(const FoNode *statement);
bool fo_node_is_constexpr_if(FoNode *node); /* Its branches need not suit every instance. */
bool fo_node_negates_consteval(const FoNode *statement);

/* The semicolon or brace that ends a statement, which the node's own text may stop short of. If a
 * macro supplies the semicolon, the token is some other one. */
unsigned fo_statement_last_token(FoNode *statement);
FoSpan fo_statement_span(FoNode *statement);

/* Whether another build may put it under a condition that this parse leaves out. */
bool fo_statement_may_be_body(FoNode *statement);

/* Likewise, or under an attribute or a pragma of OpenMP. */
bool fo_statement_may_be_governed(FoNode *statement);

/* Whether an #if arm that is on begins or ends just before it, and another build may turn it off.
 */
bool fo_statement_follows_arm(FoNode *statement);

/* Whether the definition declares its parameters after a list of their names (C17 6.9.1p6). */
bool fo_function_has_old_style(FoNode *function);

/* Whether a word stands between the function's start and its body. */
bool fo_function_says(FoNode *function, const char *words);

/* Whether each way through the statement's blocks and branches ends in such a statement. */
bool fo_statement_ends_in(const FoNode *node, bool (*is_end)(const FoNode *));

/* lists.c */

/* What a child of a list in braces initializes by its position. */
typedef struct {
  const FoType *type; /* NULL if it is not known. */
  const FoDecl *decl; /* The field or variable that it is, or is an element of; or NULL. */
} FoSlot;

FoSlot fo_list_slot(const FoNode *element);

/* calls.c */

/* A member function's object is no argument, but an operator's is. Negative for `T(x)` of a
 * dependent type, which has no callee among its children. */
int fo_call_argument_count(const FoNode *call);
FoNode *fo_call_argument(const FoNode *call, unsigned index); /* NULL past the last. */

/* The parameter that takes the argument; NULL for an operator's object, or if it is not known. */
FoDecl *fo_call_parameter(const FoNode *call, unsigned index);

/* Likewise, but NULL unless the argument is the parameter's default. */
FoDecl *fo_call_defaulted(const FoNode *call, unsigned index);

bool fo_call_constructs(const FoNode *node);

/* Whether it is the copy of a temporary, before C++17. libclang names no constructor for that. */
bool fo_call_is_elided(const FoNode *node);

/* The object of a call such as `object.f()`. NULL if there is none, or it is an implicit `this`. */
FoNode *fo_call_object(const FoNode *call);

/* Whether the call is a conversion or a copy that has no text besides that of its operand. */
bool fo_call_is_implicit(FoNode *call);

/* The expression without its parentheses, and its implicit conversions and copies. */
FoNode *fo_call_strip(FoNode *node);

/* An operator with an operand of dependent type. `right` is NULL if it is unary. */
typedef struct {
  const char *sign; /* NULL if the node is no such operator. */
  FoNode *left, *right;
} FoDependent;

FoDependent fo_dependent_operator(const FoNode *node);

/* The operator of a fold, as in `(values + ...)`; else NULL. */
const char *fo_fold_operator(const FoNode *node);

/* Whether it is a call that is resolved only when its template is instantiated. */
bool fo_call_is_dependent(const FoNode *node);

/* The unqualified name that such a call is made by; empty if it has none. */
const char *fo_call_dependent_name(const FoNode *call);

/* FoDecl: the functions that a node of kind FO_OVERLOADS_REF has found so far. */
GPtrArray *fo_node_overloads(const FoNode *name);

/* interchange.c */

/* If the variable's type is deduced, what it may be to GCC that the tree does not show; or NULL. */
const char *fo_node_may_deduce_otherwise(const FoNode *variable);

/* narrowing.c */

/* Whether the unit's templates can have no instances but those that Clang has made. */
bool fo_unit_shows_all_instances(const FoUnit *unit);

/* Whether the expression, in any instance, is implicitly converted to a floating type that may not
 * hold it; for the variable of a range-based for, its element. The first question takes a parse. */
bool fo_node_is_narrowed(const FoNode *value);

/* fences.c */

/* The kinds of fence. Where one is called for, any later one will do. */
typedef enum {
  FO_NO_FENCE,
  FO_FENCE,          /* On a number, where the compiler ignores the pragma. */
  FO_FENCE_OPERAND,  /* Likewise, and on an object under every compiler. */
  FO_FENCE_CLASS,    /* On an object only. */
  FO_FENCE_ALWAYS,   /* On a number, under every compiler. */
  FO_FENCE_COPY,     /* On a copy of an object. */
  FO_FENCE_OBJECT,   /* On anything. An lvalue stays itself. */
  FO_FENCE_ARGUMENT, /* Likewise, and on what the rest of the full expression stores. */
} FoFence;

const char *fo_fence_name(FoFence fence); /* Of its macro. */

/* The fence that the node is, in a tree with a source. It shows as a pair of parentheses. */
FoFence fo_node_fence(const FoNode *node);

/* extent.c. These need a tree with a source. */

/* Whether the node has a place in the source. A default argument has none. */
bool fo_node_is_placed(FoNode *node);

/* The least text that holds the node and no part of a macro call without the rest of it. It is
 * the text in a macro's argument if the node is wholly written there. */
FoSpan fo_node_span(FoNode *node);
unsigned fo_node_first_token(FoNode *node);
unsigned fo_node_last_token(FoNode *node);

/* The file and the text of a node of any tree, as libclang gives them; or NULL. */
FoSource *fo_node_locate(const FoNode *node, FoSpan *span);

/* The token of the name that the node declares or uses; else of its start. */
unsigned fo_node_name_token(const FoNode *node);

/* The macro call that keeps fo_node_span from being the node, and nothing else; or NULL. An
 * argument that a macro repeats is each of its nodes: see fo_node_copies. */
FoMacroCall *fo_node_obstacle(FoNode *node);

/* Likewise for one token that is to be replaced. */
FoMacroCall *fo_token_obstacle(FoSource *source, unsigned token);

/* How often macros put the text of the node, or one token, into the tree. */
unsigned fo_node_copies(FoNode *node);
unsigned fo_token_copies(FoTree *tree, unsigned token);

#endif

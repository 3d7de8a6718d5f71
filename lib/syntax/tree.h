/* The syntax tree of one declaration, as plain structs, and the way from a node to its text. */
#ifndef FO_SYNTAX_TREE_H
#define FO_SYNTAX_TREE_H

#include "syntax/unit.h"

typedef struct FoTree FoTree;
typedef struct FoNode FoNode;

/* Nodes lie in one array, each before its children, so a subtree is a run of `size` nodes. */
struct FoNode {
  CXCursor cursor;
  FoTree *tree;
  FoNode *parent;
  FoNode *target; /* See fo_node_target. */
  unsigned size;
  unsigned first, last; /* Private to extent.c. */
  enum CXCursorKind kind : 16;
  unsigned op : 8;         /* CXBinaryOperatorKind or CXUnaryOperatorKind. */
  unsigned operation : 4;  /* Private to operations.c. */
  unsigned use : 7;        /* Private to variables.c. */
  bool is_implicit : 1;    /* An implicit conversion, or another wrapper with no text. */
  bool is_unevaluated : 1; /* In the operand of sizeof, typeof or the like. */
  bool is_constant : 1;    /* Evaluated during translation: a static initializer, a case label. */
  bool has_extent : 1, is_placed : 1; /* Private to extent.c. */
};

struct FoTree {
  FoUnit *unit;
  FoArena *arena;   /* For all that is learnt about the declaration. */
  FoSource *source; /* NULL if its text is of no interest. */
  FoNode *root;
  bool has_asm_goto;  /* Its labels are not in the tree, so any asm may jump to any label. */
  bool is_too_deep;   /* It nests deeper than FO_MAX_DEPTH, and is cut off there. */
  GHashTable *labels; /* The statement in a LabelStmt cursor's data[1], to its node. */
  GHashTable *declarations, *anchors;
};

FoTree *fo_tree_new(FoUnit *unit, CXCursor declaration, FoSource *source);
void fo_tree_free(FoTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FoTree, fo_tree_free)

/* The node of a declaration, or NULL if it lies outside the tree. */
FoNode *fo_tree_find(const FoTree *tree, CXCursor declaration);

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

static inline CXType fo_node_type(const FoNode *node) {
  return clang_getCursorType(node->cursor);
}

static inline const char *fo_node_name(const FoNode *node) {
  return fo_cursor_name(node->tree->arena, node->cursor);
}

static inline bool fo_node_is_binary(const FoNode *node, enum CXBinaryOperatorKind op) {
  return node->kind == CXCursor_BinaryOperator && node->op == op;
}

static inline bool fo_node_is_unary(const FoNode *node, enum CXUnaryOperatorKind op) {
  return node->kind == CXCursor_UnaryOperator && node->op == op;
}

static inline bool fo_node_is_increment(const FoNode *node) {
  return node->kind == CXCursor_UnaryOperator && node->op >= CXUnaryOperator_PostInc &&
         node->op <= CXUnaryOperator_PreDec;
}

static inline bool fo_kind_is_tag(enum CXCursorKind kind) {
  return kind == CXCursor_StructDecl || kind == CXCursor_UnionDecl || kind == CXCursor_EnumDecl ||
         kind == CXCursor_ClassDecl;
}

/* Written or implicit. */
static inline bool fo_node_is_cast(const FoNode *node) {
  return node->is_implicit || node->kind == CXCursor_CStyleCastExpr ||
         node->kind == CXCursor_CXXStaticCastExpr || node->kind == CXCursor_CXXFunctionalCastExpr;
}

static inline bool fo_node_is_loop(const FoNode *node) {
  return node->kind == CXCursor_ForStmt || node->kind == CXCursor_WhileStmt ||
         node->kind == CXCursor_DoStmt || node->kind == CXCursor_CXXForRangeStmt;
}

FoNode *fo_node_child(const FoNode *node, unsigned index); /* NULL if it has fewer. */
FoNode *fo_node_last_child(const FoNode *node);
FoNode *fo_node_next(const FoNode *node); /* Its next sibling, or NULL. */

/* The expression without its parentheses and implicit conversions. */
FoNode *fo_node_strip(const FoNode *node);

/* The nearest function or lambda around the node, or NULL. */
FoNode *fo_node_function(const FoNode *node);
FoNode *fo_node_body(const FoNode *function); /* NULL if it has none. */
FoNode *fo_node_initializer(const FoNode *variable);

/* The declaration that the node refers to, if it lies in the same tree. */
static inline FoNode *fo_node_target(const FoNode *node) {
  return node->target;
}

/* Whether the expression folds to an integer. */
bool fo_node_integer(const FoNode *node, long long *value);

/* Whether the node's first token is spelled as one of `words`, in a macro or not. */
bool fo_node_starts_with(const FoNode *node, const char *words);

/* The parts of a loop. All but the body may be NULL. */
typedef struct {
  FoNode *init, *condition, *step, *body;
  bool is_certain; /* False if a macro hides which of a for's clauses are there. */
} FoLoop;

FoLoop fo_node_loop(const FoNode *loop);

/* Whether it is a loop, and not `do { ... } while (0)`. */
bool fo_node_repeats(const FoNode *node);

/* extent.c. These need a tree with a source. */

/* Whether the node has a place in the source. A default argument has none. */
bool fo_node_is_placed(FoNode *node);

/* The least text that holds the node and no part of a macro call without the rest of it. It is
 * the text in a macro's argument if the node is wholly written there. */
FoSpan fo_node_span(FoNode *node);
unsigned fo_node_first_token(FoNode *node);
unsigned fo_node_last_token(FoNode *node);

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

/* type.c */

CXType fo_type_bare(CXType type); /* Canonical and unqualified. */
bool fo_type_same(CXType left, CXType right);
bool fo_type_is_floating(CXType type); /* Real, complex, a vector or an atomic of those. */
bool fo_type_is_integer(CXType type);  /* Also enumerations and _Bool. */
bool fo_type_is_array(CXType type);
bool fo_type_is_function(CXType type);
bool fo_type_is_vector(CXType type);
bool fo_type_is_variable(CXType type); /* Variably modified (C17 6.7.6). */
bool fo_type_is_assignable(CXType type);

/* The bits of precision of a floating type's significand, or of an integer type's value. */
int fo_type_precision(CXType type);

/* One step of sugar less: what a typedef, typeof or the like stands for. */
CXType fo_type_desugar(CXType type);

#endif

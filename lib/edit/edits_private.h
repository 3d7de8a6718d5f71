/* How edits are stored: shared by edits.c, which makes them, and render.c, which applies them. */
#ifndef FO_EDIT_EDITS_PRIVATE_H
#define FO_EDIT_EDITS_PRIVATE_H

#include "edit/edits.h"

typedef enum {
  FO_LITERAL,
  FO_INNER,
  FO_COPY,
  FO_QUOTE,
  FO_LOCATE,
  FO_FRESH_LINE,
  FO_FILE
} FoPieceKind;

typedef struct FoPiece {
  struct FoPiece *next;
  FoPieceKind kind : 8;
  FoLayer layers : 8;
  unsigned dedent : 16;
  union {
    const char *literal;
    FoSpan span;
    FoSource *file;
  };
} FoPiece;

struct FoText {
  FoArena *arena;
  FoPiece *first, *last;
  const char *margin; /* May be NULL. */
};

typedef struct {
  FoSpan span;
  FoText *text;
  unsigned copies; /* How many nodes must ask for it; 0 if any number may. */
  FoLayer layer;
  FoFeature owner;
} FoEdit;

struct FoEdits {
  FoUnit *unit;
  GHashTable *by_source; /* To a GArray of FoEdit. */
};

/* The order in which edits apply. Sorting with it is stable. */
int fo_edit_compare(const void *left, const void *right);

#endif

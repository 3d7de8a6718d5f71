/* The draft is the text that gets parsed: the user's files, with patches. A patch writes out a
 * macro call or an #include that is in the way of an edit, or lowers a pragma. The draft outlives
 * the units that are parsed from it. */
#ifndef FO_SYNTAX_DRAFT_H
#define FO_SYNTAX_DRAFT_H

#include "base/base.h"

typedef struct {
  FoSpan span;        /* In the patched text. */
  const char *before; /* The text that it replaced. */
  FoSpan origin;      /* What the user wrote there, in the user's file. */
  bool transparent;   /* `before` means the same, and comes back if no edit touches the patch. */
  unsigned commit;    /* The number of the commit that made it, from 1. */
} FoPatch;

typedef struct {
  const char *path;
  GBytes *original, *text;
  GArray *patches; /* FoPatch, by position; one that holds others comes before them. */
} FoDraftFile;

typedef struct FoDraft FoDraft;

FoDraft *fo_draft_new(void);
void fo_draft_free(FoDraft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FoDraft, fo_draft_free)

GPtrArray *fo_draft_files(const FoDraft *draft);
FoDraftFile *fo_draft_find(const FoDraft *draft, const char *path);
FoDraftFile *fo_draft_open(FoDraft *draft, const char *path, const char *text, size_t size);

/* Queues a patch. Spans refer to the file's present text, and do not overlap. Patches of the same
 * empty span keep their order. */
void fo_draft_patch(FoDraft *draft, FoDraftFile *file, FoSpan span, const char *text,
                    bool transparent);

/* Applies the queued patches, and returns whether there were any. */
bool fo_draft_commit(FoDraft *draft);
unsigned fo_draft_last_commit(const FoDraft *draft);

/* Takes back the last commit and marks its places as stuck. False if there is none to take back. */
bool fo_draft_undo(FoDraft *draft);

/* A stuck place cannot be patched. */
void fo_draft_mark_stuck(FoDraft *draft, const FoDraftFile *file, unsigned offset);
bool fo_draft_is_stuck(const FoDraft *draft, const FoDraftFile *file, unsigned offset);

/* The offset in the user's file that an offset in the patched text comes from. */
unsigned fo_draft_origin(const FoDraftFile *file, unsigned offset);

#endif

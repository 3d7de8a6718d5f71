/* A loop in typed form on its way to vector code:
 *
 *   legality.c  decides whether its iterations can run side by side, and whether that pays;
 *   overlap.c   finds which of its accesses belong together, and what must be checked of them;
 *   flat.c      finds whether the members of its elements need to be told apart;
 *   lower.c     makes the vector form;
 *   write.c     writes that.
 *
 * Each lane makes exactly the operations of one iteration, in expressions of the same shape. So the
 * bits, the contractions and the sticky flags (C17 F.8.1) are the same. What one iteration hands to
 * the next is computed a lane at a time, in order. */
#ifndef FO_VECTOR_FORM_H
#define FO_VECTOR_FORM_H

#include "batch/batch.h"

/* In a flat loop that carries values, the lanes tell which vector continues which. */
enum { FO_CARRIED_LANES = 4 };

/* What must be checked at run time: that two streams share no byte, with these exceptions. */
typedef struct {
  const FoAccess *first, *second;
  bool may_trail;    /* The store `second` need only keep clear of the next loads of `first`. */
  bool may_coincide; /* They may start at the same address. */
} FoOverlap;

/* How the lanes of an access lie in memory. */
typedef enum {
  FO_CONSECUTIVE,
  FO_MASKED,   /* Likewise, but idle lanes must not touch it. */
  FO_REVERSED, /* They are consecutive, but in the opposite order. */
  FO_FLAT,     /* The vector holds all members of a few elements: see flat.c. */
  FO_GROUPED,  /* They alternate with those of the other members of its stream. */
  FO_REPEATED, /* All are the same. */
  FO_SCATTERED,
} FoShape;

typedef struct {
  FoCountedLoop *loop;
  const char *instance; /* In a template, the test for the instance that it was read from. */
  FoBatch batch;

  /* overlap.c */
  long long direction; /* 1 if lanes are in the order of iterations, and -1 if against it. */
  GPtrArray *overlaps; /* FoOverlap */

  /* flat.c */
  GHashTable *peers;  /* Each varying value to a GPtrArray of it and its like; NULL if not flat. */
  GPtrArray *carried; /* FoAccess: the variable of each member; or NULL. */

  /* legality.c */
  unsigned weight;
  FoTypeKind widest;   /* Of its floating types. */
  bool needs_width;    /* Two lanes would gain nothing. */
  bool keeps_extremum; /* Its serial part changes nothing unless a comparison says so. */
  bool shuffles_lanes; /* They may be in the order that is cheapest for groups. */

  /* lower.c */
  GPtrArray *values;  /* FoValue, each after its operands. */
  GPtrArray *running; /* FoValue: the vectors that hold the carried variables. */
  FoValue *needed;    /* A truth value without which the rest of an iteration does nothing. */
  FoValue *changes;   /* The lanes for which the serial part must run; NULL for all. */
} FoVectorLoop;

/* Each of these may decline the loop. */
void fo_vector_check_legality(FoVectorLoop *vector);
void fo_vector_check_overlaps(FoVectorLoop *vector);

/* A stream is the accesses to one element of an array of structures, or to a group of interleaved
 * numbers. Its first is their `leader`. */
void fo_vector_find_streams(FoVectorLoop *vector);

/* How many numbers of its type the access moves by, in the direction of the lanes. */
int fo_vector_group_size(const FoVectorLoop *vector, const FoAccess *access);
int fo_vector_member_index(const FoAccess *access);

/* The access of the same stream and type that lies so many numbers after the leader; or NULL. */
FoAccess *fo_vector_member(const FoVectorLoop *vector, const FoAccess *access, int index);
bool fo_vector_has_gaps(const FoVectorLoop *vector, const FoAccess *access);
FoShape fo_vector_shape(const FoVectorLoop *vector, const FoValue *load_or_store);

void fo_vector_find_peers(FoVectorLoop *vector);

/* Whether the peers of a flat loop's value have different invariants as that operand. */
bool fo_vector_peers_differ(const GPtrArray *peers, unsigned operand);

void fo_vector_lower(FoVectorLoop *vector);

#endif

// The region never writes back what it left alone, for another thread may have changed it.
// RUN: %check %s
#include "test.h"
#include <pthread.h>
#include <stdatomic.h>

struct Shared {
  double mine, theirs;
};

static void *write_theirs(void *place) {
  *(double *)place = 42;
  return NULL;
}
static void on_thread(void *(*work)(void *), void *place) {
  pthread_t thread;
  pthread_create(&thread, NULL, work, place);
  pthread_join(thread, NULL);
}
static void *add_one(void *counter) {
  ++*(atomic_int *)counter;
  return NULL;
}

static void *share(void *unused) {
  FREED();
  static _Thread_local double own = 1;
  struct Shared shared = {1, 0};
  atomic_int counter = 0;
  _Atomic double level = 1;
  void *theirs = &shared.theirs, *count = &counter;
  {
#pragma STDC FENV_ACCESS ON
    shared.mine /= 3;
    counter++;
    on_thread(write_theirs, theirs);
    on_thread(add_one, count);
    own /= 2;
    level = level + 0.5;
  }
  printf("%a %g %d %g %g\n", shared.mine, shared.theirs, counter, own, level);
  return unused;
}

int main(void) {
  share(NULL);
  on_thread(share, NULL);
  share(NULL);
}
// OUT: 0x1.5555555555555p-2 42 2 0.5 1.5
// OUT-NEXT: 0x1.5555555555555p-2 42 2 0.5 1.5
// OUT-NEXT: 0x1.5555555555555p-2 42 2 0.25 1.5

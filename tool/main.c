/* The program's entry. */
#include "module.h"

#include <stdio.h>

int main(void) {
  g_autoptr(GError) error = NULL;
  if (module_load(&error))
    return 0;
  fprintf(stderr, "fenv-outline: error: %s\n", error->message);
  return 2;
}

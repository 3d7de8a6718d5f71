/* Loads the module from beside the program, so that an installed tree can be moved. */
#include "module.h"

#include <dlfcn.h>

const Module *module_load(GError **error) {
  g_autofree char *program = g_file_read_link("/proc/self/exe", error);
  if (!program)
    return NULL;
  /* The library parses on a thread with a large stack; libclang must not move to one of its own. */
  g_setenv("LIBCLANG_NOTHREADS", "1", TRUE);
  /* A crash ends the worker. libclang would instead go on, and blame the user's flags. */
  g_setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", TRUE);
  g_autofree char *path = g_canonicalize_filename("../../lib/fenv-outline/rewriter.so", program);
  void *handle = dlopen(path, RTLD_LAZY);
  const Module *module = handle ? dlsym(handle, "fo_module") : NULL;
  if (!module)
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT, "the installation is incomplete: %s",
                dlerror());
  return module;
}

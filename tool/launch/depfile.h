/* Depfiles: the Make rules in which compilers list the files that they read. */
#ifndef FO_TOOL_LAUNCH_DEPFILE_H
#define FO_TOOL_LAUNCH_DEPFILE_H

#include "launch/line.h"

typedef struct {
  char *targets;    /* As written. */
  GPtrArray *paths; /* The first rule's prerequisites, unescaped. */
  char *rest;       /* The other rules, as written. */
} Depfile;

/* NULL if there is no rule. */
Depfile *depfile_parse(const char *text);
Depfile *depfile_read(const char *path);
void depfile_free(Depfile *depfile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Depfile, depfile_free)

/* Makes a list from -MD into one from -MMD. In doubt, a header stays. */
void depfile_drop_system_headers(Depfile *depfile, const Line *line, const Source *source);

/* Makes the depfile that `run` wrote or printed name `source` in place of its copy. Adds `extra`,
 * and the files among `read`, whose text may be in the copy. */
bool depfile_restore(const Line *line, const Source *source, const GPtrArray *read,
                     const GPtrArray *extra, Run *run, GError **error);

/* Writes it, with the paths in `extra` added. */
bool depfile_write(const Depfile *depfile, const Line *line, const GPtrArray *extra,
                   const char *path, GError **error);

#endif

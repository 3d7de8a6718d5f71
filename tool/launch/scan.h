/* Tells, without a parse, whether a source can have a region. In doubt, the answer is yes. */
#ifndef FO_TOOL_LAUNCH_SCAN_H
#define FO_TOOL_LAUNCH_SCAN_H

#include "launch/depfile.h"

typedef struct {
  FoStrictness strict;
  const char *const *flag_words; /* Private to scan.c. */
  GHashTable *clean; /* The paths of files with no pragma, so that none is read twice. */
  bool is_doubtful;  /* The pragma that was found last seems to be in a macro, or for MSVC. */
} Scan;

/* Looks at the command line, the source's text, and the headers that are easily found. */
bool scan_source(const Line *line, const Source *source, Scan *scan);

/* Looks at the files in a list of dependencies. */
bool scan_dependencies(const Depfile *depfile, Scan *scan);

/* Has the compiler list the source's headers. NULL if it cannot. */
Depfile *scan_list_dependencies(const Line *line, const Source *source);

/* Looks at the pragmas that are left after preprocessing. This is slower, but sees through
 * conditionals and unused macros. */
bool scan_preprocessed(const Line *line, const Source *source);

#endif

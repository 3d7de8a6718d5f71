/* --no-implicit-float. The attribute has no source spelling, but LLVM can force it on a function by
 * its symbol. C++ mangles symbols, so they are read from the copy's unoptimised IR. */
#include "launch/copy.h"

#include <string.h>

/* True if the line that defines the function's attribute group has `attribute`. */
static bool has_attribute(const char *ir, const char *group, const char *attribute) {
  g_autofree char *start = g_strdup_printf("\nattributes %s = ", group);
  const char *line = strstr(ir, start);
  return line && g_strstr_len(line, (gssize)strcspn(line + 1, "\n"), attribute);
}

static bool is_outlined(const GPtrArray *outlined, const char *symbol, const char *group,
                        const char *ir) {
  for (unsigned i = 0; i < outlined->len; i++) {
    const FoOutlined *region = outlined->pdata[i];
    if (region->in_line)
      continue;
    if (region->function) {
      g_autofree char *mangled =
          g_strdup_printf("%zu%s", strlen(region->function), region->function);
      if (strcmp(symbol, region->function) == 0 || strstr(symbol, mangled))
        return true;
    } else if (g_pattern_match_simple("_ZZ*cl*", symbol) && has_attribute(ir, group, " noinline") &&
               has_attribute(ir, group, " strictfp")) {
      return true; /* The call operator of a local class. */
    }
  }
  return false;
}

static void force_attribute(const GPtrArray *outlined, const char *ir, GStrvBuilder *flags) {
  g_autoptr(GRegex) definition =
      g_regex_new("^define [^@\n]*@\"?([^\"(]+)\"?\\(.*\\)[^#\n]*(#[0-9]+)",
                  G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(definition, ir, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_autofree char *symbol = g_match_info_fetch(match, 1);
    g_autofree char *group = g_match_info_fetch(match, 2);
    g_autofree char *flag = g_strdup_printf("-force-attribute=%s:noimplicitfloat", symbol);
    if (is_outlined(outlined, symbol, group, ir))
      g_strv_builder_add_many(flags, "-mllvm", flag, NULL);
  }
}

bool copy_forbid_implicit_float(const Line *line, const Source *source, const Task *task,
                                const char *const *before, GStrvBuilder *after, GError **error) {
  if (task->compiler->kind != FO_COMPILER_CLANG) {
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                "--no-implicit-float needs Clang, but '%s' is GCC", line->compiler);
    return false;
  }
  /* Only the optimiser forces attributes. Without it, the whole file gets this one. */
  if (!line_optimises(line)) {
    g_strv_builder_add_many(after, "-Xclang", "-no-implicit-float", NULL);
    return true;
  }
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_addv(builder, (const char **)before);
  g_strv_builder_add_many(builder, "-S", "-emit-llvm", "-g0", "-Xclang", "-disable-llvm-passes",
                          "-o", "-", NULL);
  g_auto(GStrv) flags = g_strv_builder_end(builder);
  g_autoptr(Run) run = line_query(line, source, (const char *const *)flags);
  if (!run || run->status != 0) {
    g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED,
                "--no-implicit-float cannot compile '%s' to IR: %s", source->path,
                run ? (const char *)g_bytes_get_data(run->err, NULL)
                    : "the compiler did not start");
    return false;
  }
  force_attribute(task->result->outlined, g_bytes_get_data(run->out, NULL), after);
  return true;
}

/* Every rule id that a diagnostic can carry. docs/rules.md has an entry for each. */
#include "fenv-outline/diagnostic.h"

static const struct {
  const char *id, *summary;
} RULES[] = {
    /* Errors. */
    {"usage", "The options or the compiler flags are wrong."},
    {"input", "A file cannot be read."},
    {"output", "A file cannot be written."},
    {"compile-error", "The source does not compile."},
    {"limit", "The source is past a limit of size or nesting."},
    {"crash", "The tool crashed, or ran out of memory."},
    {"reserved-name", "The source defines a macro that the output needs."},
    {"round-unsupported", "FENV_ROUND cannot be given its meaning here."},
    {"wrong-result", "This operation will give a wrong result, and no fence can mend it."},
    {"out-of-date", "A file differs from what the rewrite gives."},

    /* What was done. */
    {"outlined", "A region was moved into a function of its own."},
    {"openmp-outlined", "A region was moved out of an OpenMP construct, where Clang ignores it."},
    {"fenced-in-line", "A region's operations were fenced where they stand."},
    {"whole-function", "A whole function is strict, so it has no host to free."},
    {"loop-widened", "A loop in strict code runs as SIMD."},
    {"loop-not-widened", "A loop in strict code stays scalar."},
    {"switches-removed", "Scalar code changes the mode less often, or not at all."},
    {"switches-kept", "Scalar code keeps its changes of mode."},
    {"round-lowered", "FENV_ROUND became rounded constants and switches of the mode."},
    {"made-strict", "A function with no pragma was treated as strict."},
    {"no-gain", "Moving the region would not make the program faster."},

    /* Why a region stays. */
    {"host-uses-environment", "The host changes the mode or uses the flags outside its regions."},
    {"mode-outlives-region", "A region can end with the mode changed."},
    {"flags-not-cleared", "A region tests flags that the host's arithmetic may have raised."},
    {"traps-enabled", "The host may run with traps on, which its freed arithmetic could set off."},
    {"second-entry", "Code outside the region jumps into it."},
    {"label-address", "The region uses the address of a label."},
    {"alloca", "The region allocates memory in its host's frame."},
    {"setjmp", "The region saves its host's frame for a later jump."},
    {"va-start", "The region starts its host's variable arguments."},
    {"frame-address", "The region depends on being in its host's frame."},
    {"register-variable", "The region uses a variable that is bound to a register."},
    {"local-type", "The region needs a type that cannot be named outside its host."},
    {"openmp", "The region cannot be separated from an OpenMP construct."},
    {"coroutine", "The region suspends its host."},
    {"return-value", "The region returns an object that a lambda would have to copy."},
    {"capture", "The region uses a name that no lambda can capture."},
    {"caller-name", "A call in the region would record the lambda as its caller."},
    {"directive", "A preprocessor directive ties the region to its place."},
    {"unseen-code", "Code that this parse does not see would be wrong after the move."},
    {"macro", "An edit must go inside a macro call that cannot be written out."},
    {"header", "The header's changes cannot reach the output."},
    {"unsupported", "The rewritten function would not compile."},

    /* Other warnings. */
    {"unoptimised", "A function cannot be fenced, so GCC must not optimise it."},
    {"stale-loop", "A loop has been edited since its vector loop was written in place."},
    {"no-environment", "The target has no rounding modes or exception flags."},

    /* --lint */
    {"env-outside-pragma",
     "Code that uses the environment, or computes in a changed one, is not strict."},
    {"mode-not-restored", "A way out of a nested region leaves the mode changed."},
    {"misplaced-pragma", "A pragma is neither at file scope nor at the start of a block."},
    {"round-unused", "Nothing in a FENV_ROUND block takes its direction."},
    {"pragma-disabled", "A pragma stands only in an #if arm that is off."},

    /* --verify */
    {"verify-attributes", "An outlined function is not both strictfp and noinline."},
    {"verify-host-strict", "A freed host still has a constrained operation."},
    {"verify-operation-lost",
     "A strict operation is missing from the rewrite, or is no longer strict."},
    {"verify-ordinary-moved", "Ordinary arithmetic has moved into an outlined function."},
    {"verify-vector-loop", "A vector loop makes other operations than its scalar loop."},
    {"verify-skipped", "A check of --verify could not be made."},
};

const char *fo_rule_summary(const char *rule) {
  for (size_t i = 0; i < G_N_ELEMENTS(RULES); i++)
    if (g_str_equal(RULES[i].id, rule))
      return RULES[i].summary;
  return NULL;
}

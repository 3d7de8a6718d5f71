"""The suite's substitutions and features. docs/testing.md describes them."""

import os
import platform
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats

if not hasattr(config, "tool"):
    lit_config.fatal("run the tests from a build tree, as in: build/bin/lit build/test/outline")

TESTS = Path(__file__).resolve().parent
LLVM = Path(config.llvm_bin)

config.name = "fenv-outline"
config.test_format = lit.formats.ShTest(execute_external=True)
config.test_source_root = str(TESTS)
config.suffixes = [".c", ".cpp", ".test"]
config.excludes = ["Inputs", "support"]

for name in ("ASAN_OPTIONS", "LSAN_OPTIONS", "TSAN_OPTIONS", "UBSAN_OPTIONS", "LLVM_PROFILE_FILE"):
    if name in os.environ:
        config.environment[name] = os.environ[name]
config.environment.update(
    PATH=os.pathsep.join([str(Path(config.tool).parent), str(LLVM), os.environ["PATH"]]),
    CPATH=str(TESTS / "support"),
    LC_ALL="C.UTF-8",
    PYTHONDONTWRITEBYTECODE="1",
    # GLib's own allocator would hide leaks and overruns from the sanitizers.
    G_SLICE="always-malloc",
    G_DEBUG="fatal-criticals",
)


def command(*words):
    return shlex.join(str(word) for word in words)


# A name must come before any other that it starts with.
config.substitutions += [
    ("%fenv-outline", command(config.tool)),
    ("%check", command(sys.executable, TESTS / "support/check.py") + " --scratch %t.d"
     + " --also-unoptimised" * ("long" in lit_config.params)),
    ("%exits", command(TESTS / "support/exits")),
    ("%enter-project", f"rm -rf %t && cp -R {command(TESTS / 'cli/Inputs/project')} %t && cd %t"),
    ("%database", command(sys.executable, TESTS / "support/database.py")),
    ("%clangxx", command(LLVM / "clang++")),
    ("%clang", command(LLVM / "clang")),
    ("%gcc", "gcc"),
    ("%gxx", "g++"),
    ("%cmake", command(config.cmake)),
    ("%python", command(sys.executable)),
    ("%root", command(TESTS.parent)),
    ("%build", command(config.build_root)),
]


def installed(*programs):
    return all(shutil.which(program) for program in programs)


def predefined(*flags):
    """The macros that Clang defines; none if it cannot preprocess with these flags."""
    return subprocess.run([LLVM / "clang", *flags, "-E", "-dM", "-xc", os.devnull],
                          capture_output=True, text=True).stdout


def cmake_version():
    """That of the CMake on PATH, which may be newer than the one that built the tool."""
    said = subprocess.run(["cmake", "--version"], capture_output=True, text=True).stdout
    return [int(number) for number in said.split()[2].split(".")[:2]]


def gcc_major():
    said = subprocess.run(["gcc", "-dumpversion"], capture_output=True, text=True).stdout
    return int(said.split(".")[0])


NATIVE = predefined("-march=native")
CLANG_MAJOR = int(predefined().partition("__clang_major__ ")[2].split()[0])

FEATURES = {
    "x86-64": platform.machine() == "x86_64",
    "avx2": "__AVX2__" in NATIVE and "__FMA__" in NATIVE,
    "openmp": any(LLVM.parent.glob("lib/clang/*/include/omp.h")),
    "aarch64-cross": installed("aarch64-linux-gnu-gcc", "qemu-aarch64"),
    "arm-cross": installed("arm-linux-gnueabihf-gcc", "qemu-arm"),
    "riscv64-cross": installed("riscv64-linux-gnu-gcc", "qemu-riscv64"),
    "distcc": installed("distcc", "distccd"),
    "dpkg": installed("dpkg-deb", "dpkg-shlibdeps"),
    "cmake-3.28+": installed("cmake") and cmake_version() >= [3, 28],
    "gcc-13+": installed("gcc") and gcc_major() >= 13,
    "root": os.geteuid() == 0,
    "sanitizer": config.sanitize.upper() not in ("", "OFF"),
    "coverage": config.coverage,
    "long": "long" in lit_config.params,
    **{name: installed(name)
       for name in ("autoconf", "automake", "ccache", "clang-14", "git", "make", "meson", "ninja",
                    "pre-commit", "tcc")},
    **{f"clang-{major}+": True for major in range(19, CLANG_MAJOR + 1)},
}
config.available_features.update(name for name, present in FEATURES.items() if present)

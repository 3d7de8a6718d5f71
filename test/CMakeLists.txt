# The lit suite, run with the Clang, FileCheck and lit that belong to the libclang in use.
find_program(FENV_OUTLINE_LIT NAMES lit lit.py
  HINTS "${LibClang_PREFIX}/bin" "${LibClang_PREFIX}/build/utils/lit"
  DOC "LLVM's test runner")

configure_file(lit.site.cfg.py.in lit.site.cfg.py.in @ONLY)
# A generator with several configurations tests the first.
set(configurations ${CMAKE_CONFIGURATION_TYPES} ${CMAKE_BUILD_TYPE})
list(GET configurations 0 tested)
file(GENERATE OUTPUT lit.site.cfg.py INPUT "${CMAKE_CURRENT_BINARY_DIR}/lit.site.cfg.py.in"
  CONDITION "$<CONFIG:${tested}>")

# Without lit this test fails as "not found", so a missing runner never looks like a pass.
add_test(NAME lit COMMAND "${FENV_OUTLINE_LIT}" -sv "${CMAKE_CURRENT_BINARY_DIR}")

# build/bin/lit runs that same lit, wherever the distribution put it.
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/bin/lit"
  CONTENT "#!/bin/sh\nexec \"${FENV_OUTLINE_LIT}\" \"$@\"\n"
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                   WORLD_READ WORLD_EXECUTE)

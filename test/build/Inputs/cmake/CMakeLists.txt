# Goes with test/cli/Inputs/project. region.c parses only if it gets every kind of flag.
cmake_minimum_required(VERSION 3.20)
project(Flags C)

string(APPEND CMAKE_C_FLAGS " -DFROM_FLAGS")
file(WRITE "${PROJECT_BINARY_DIR}/needs.in"
     "#if !(FROM_FLAGS && FROM_SOURCE && NDEBUG && __STDC_VERSION__ == 199901)\n#error\n#endif\n")
add_custom_command(OUTPUT needs.h COMMAND "${CMAKE_COMMAND}" -E copy needs.in needs.h)
set_source_files_properties(region.c PROPERTIES
  COMPILE_DEFINITIONS FROM_SOURCE COMPILE_OPTIONS "-include;needs.h")

add_executable(program main.c region.c first.c needs.h)
set_target_properties(program PROPERTIES C_STANDARD 99 RUNTIME_OUTPUT_DIRECTORY "$<1:bin>")
target_include_directories(program PRIVATE "${PROJECT_BINARY_DIR}")
target_link_libraries(program PRIVATE m)

find_package(FenvOutline REQUIRED)
fenv_outline(program ${KEYWORDS})

# These come too late for an implementation that reads the target when it is called.
target_sources(program PRIVATE second.c)
set_property(TARGET program PROPERTY C_COMPILER_LAUNCHER sh -c [[echo >> launched && "$@"]] sh)

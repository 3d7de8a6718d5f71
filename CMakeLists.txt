cmake_minimum_required(VERSION 3.20...3.31)

# In another project's build, the tool is built on the side and only fenv_outline() is defined.
if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  include(cmake/Subproject.cmake)
  return()
endif()

project(FenvOutline
  VERSION 0.2.0
  DESCRIPTION "Makes code under floating-point environment pragmas fast and right"
  LANGUAGES C)

option(BUILD_TESTING "Set up the test suite" ON)
option(FENV_OUTLINE_WERROR "Treat warnings as errors" OFF)
option(FENV_OUTLINE_COVERAGE "Count executed lines for gcov" OFF)
set(FENV_OUTLINE_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined")

get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(NOT multi_config AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
find_package(LibClang 19 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(GLib REQUIRED IMPORTED_TARGET glib-2.0>=2.72)
pkg_check_modules(Jansson REQUIRED IMPORTED_TARGET jansson)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE "FO_VERSION=\"${PROJECT_VERSION}\"")
add_compile_options(-Wall -Wextra $<$<BOOL:${FENV_OUTLINE_WERROR}>:-Werror>)
if(FENV_OUTLINE_SANITIZE)
  add_compile_options(-fsanitize=${FENV_OUTLINE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -g)
  add_link_options(-fsanitize=${FENV_OUTLINE_SANITIZE})
endif()
if(FENV_OUTLINE_COVERAGE)
  add_compile_options(--coverage -fprofile-update=atomic -O0)
  add_link_options(--coverage)
endif()

# An archive, so that each binary below takes only what it calls.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS lib/*.c)
include(EmbedRuntime)
add_library(fenv-outline-library STATIC ${library_sources} "${PROJECT_BINARY_DIR}/runtime_text.c")
target_include_directories(fenv-outline-library PUBLIC include PRIVATE lib)
target_include_directories(fenv-outline-library SYSTEM PUBLIC ${LibClang_INCLUDE_DIR})
target_compile_definitions(fenv-outline-library PUBLIC
  "FO_CLANG_RESOURCE_DIR=\"${LibClang_RESOURCE_DIR}\""
  "FO_CLANG_BIN_DIR=\"${LibClang_PREFIX}/bin\""
  "FO_CLANG_VERSION=\"${LibClang_VERSION}\"")
target_link_libraries(fenv-outline-library PUBLIC PkgConfig::GLib PkgConfig::Jansson Threads::Threads m)

# Loading libclang takes longer than the launcher may spend on a file without regions. So only the
# module links it, and the program loads the module when there is something to parse.
add_library(fenv-outline-module MODULE tool/module.c)
target_link_libraries(fenv-outline-module PRIVATE fenv-outline-library ${LibClang_LIBRARIES})

file(GLOB_RECURSE tool_sources CONFIGURE_DEPENDS tool/*.c)
list(FILTER tool_sources EXCLUDE REGEX "/tool/module\\.c$")
add_executable(fenv-outline ${tool_sources})
target_include_directories(fenv-outline PRIVATE tool)
target_link_libraries(fenv-outline PRIVATE fenv-outline-library ${CMAKE_DL_LIBS})
if(FENV_OUTLINE_SANITIZE OR FENV_OUTLINE_COVERAGE)
  target_compile_definitions(fenv-outline PRIVATE FO_INSTRUMENTED=1)
else()
  target_compile_definitions(fenv-outline PRIVATE FO_INSTRUMENTED=0)
endif()
target_link_options(fenv-outline PRIVATE LINKER:--as-needed)
add_dependencies(fenv-outline fenv-outline-module)

# The build tree is laid out like the installed one, where the program looks for the module.
set(stage "${PROJECT_BINARY_DIR}$<$<BOOL:${multi_config}>:/$<CONFIG>>")
set_target_properties(fenv-outline PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${stage}/bin")
set_target_properties(fenv-outline-module PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${stage}/lib/fenv-outline"
  OUTPUT_NAME rewriter
  PREFIX ""
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH_USE_LINK_PATH ON)
add_custom_command(TARGET fenv-outline-module POST_BUILD COMMAND "${CMAKE_COMMAND}" -E create_symlink
  "${PROJECT_SOURCE_DIR}/lib/command/gcc" "${stage}/lib/fenv-outline/gcc")

include(Install)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(test)
endif()

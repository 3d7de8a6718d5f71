# For add_subdirectory and FetchContent. The tool gets a build of its own, because the parent's
# compiler may be for another machine, and its flags and build type are not meant for a host tool.

include("${CMAKE_CURRENT_LIST_DIR}/FenvOutline.cmake")

if(FENV_OUTLINE_EXECUTABLE)
  _fenv_outline_use_installed("${FENV_OUTLINE_EXECUTABLE}")
  return()
endif()

set(FENV_OUTLINE_CMAKE_ARGS "" CACHE STRING "More arguments for configuring fenv-outline's own build")

set(host "${CMAKE_CURRENT_BINARY_DIR}/host")
set(arguments -DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=Release "-DFENV_OUTLINE_LLVM=${FENV_OUTLINE_LLVM}")
if(CMAKE_GENERATOR MATCHES "Ninja")
  list(APPEND arguments -GNinja "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}")
else()
  list(APPEND arguments "-GUnix Makefiles")
endif()
set(environment CFLAGS LDFLAGS CMAKE_TOOLCHAIN_FILE)
if(CMAKE_CROSSCOMPILING)
  list(APPEND environment CC PKG_CONFIG PKG_CONFIG_LIBDIR PKG_CONFIG_PATH PKG_CONFIG_SYSROOT_DIR)
endif()
list(TRANSFORM environment PREPEND --unset=)
set(host_cmake "${CMAKE_COMMAND}" -E env ${environment} --unset=MAKEFLAGS "${CMAKE_COMMAND}")

execute_process(
  COMMAND ${host_cmake} -S "${CMAKE_CURRENT_SOURCE_DIR}" -B "${host}" ${arguments}
          ${FENV_OUTLINE_CMAKE_ARGS}
  RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
if(failed)
  message(FATAL_ERROR "Cannot configure fenv-outline. Install what it lacks, or set "
                      "FENV_OUTLINE_EXECUTABLE to a copy that is built already.\n${log}")
endif()

# This file changes only when the arguments do.
file(CONFIGURE OUTPUT "${host}/arguments.txt" CONTENT "@arguments@;@FENV_OUTLINE_CMAKE_ARGS@" @ONLY)
file(GLOB_RECURSE sources cmake/* include/* lib/* runtime/* tool/*)
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
add_custom_command(
  OUTPUT "${host}/built.stamp"
  COMMAND ${host_cmake} --build "${host}" --target fenv-outline --parallel ${cores}
  COMMAND "${CMAKE_COMMAND}" -E touch "${host}/built.stamp"
  DEPENDS CMakeLists.txt ${sources} "${host}/arguments.txt"
  COMMENT "Building fenv-outline"
  VERBATIM)
add_custom_target(fenv-outline-host DEPENDS "${host}/built.stamp")

_fenv_outline_use("${host}/bin/fenv-outline" "${host}/built.stamp")

# Finds the newest installed libclang, with the LLVM library and the built-in headers that belong
# to it. FENV_OUTLINE_LLVM chooses another, by major version or by installation prefix; so does
# the conventional LibClang_ROOT.
#
# Sets LibClang_VERSION, LibClang_VERSION_MAJOR, LibClang_PREFIX, LibClang_INCLUDE_DIR,
# LibClang_RESOURCE_DIR and LibClang_LIBRARIES.

set(FENV_OUTLINE_LLVM "" CACHE STRING
    "The LLVM to build on: a major version such as 19, or a prefix. Empty: the newest")

# Takes the installation at `prefix` if it is complete, wanted, and newer than the best so far.
function(_libclang_consider prefix)
  set(config "${prefix}/include/llvm/Config/llvm-config.h")
  if(NOT EXISTS "${prefix}/include/clang-c/Index.h" OR NOT EXISTS "${config}")
    return()
  endif()
  file(STRINGS "${config}" line REGEX "define LLVM_VERSION_STRING")
  string(REGEX MATCH "([0-9]+)\\.[0-9.]+" version "${line}")
  set(major "${CMAKE_MATCH_1}")
  if(version VERSION_LESS_EQUAL "${LibClang_VERSION}"
     OR (FENV_OUTLINE_LLVM MATCHES "^[0-9]+$" AND NOT major EQUAL FENV_OUTLINE_LLVM))
    return()
  endif()
  foreach(lib IN ITEMS "${prefix}/lib64" "${prefix}/lib")
    if(EXISTS "${lib}/libclang.so" AND EXISTS "${lib}/libLLVM-${major}.so")
      set(libraries "${lib}/libclang.so" "${lib}/libLLVM-${major}.so")
    endif()
    if(EXISTS "${lib}/clang/${major}/include/stddef.h")
      set(resources "${lib}/clang/${major}")
    endif()
  endforeach()
  if(libraries AND resources)
    set(LibClang_VERSION "${version}" PARENT_SCOPE)
    set(LibClang_VERSION_MAJOR "${major}" PARENT_SCOPE)
    set(LibClang_PREFIX "${prefix}" PARENT_SCOPE)
    set(LibClang_INCLUDE_DIR "${prefix}/include" PARENT_SCOPE)
    set(LibClang_RESOURCE_DIR "${resources}" PARENT_SCOPE)
    set(LibClang_LIBRARIES "${libraries}" PARENT_SCOPE)
  endif()
endfunction()

if(IS_ABSOLUTE "${FENV_OUTLINE_LLVM}")
  set(_libclang_prefixes "${FENV_OUTLINE_LLVM}")
elseif(LibClang_ROOT)
  set(_libclang_prefixes "${LibClang_ROOT}")
else()
  file(GLOB _libclang_prefixes /usr/lib/llvm* /usr/lib/llvm/* /usr/lib64/llvm* /usr/local/llvm*
       /opt/llvm*)
  list(PREPEND _libclang_prefixes ${CMAKE_PREFIX_PATH})
  list(APPEND _libclang_prefixes ${CMAKE_SYSTEM_PREFIX_PATH})
endif()

set(LibClang_VERSION 0)
foreach(_libclang_prefix IN LISTS _libclang_prefixes)
  _libclang_consider("${_libclang_prefix}")
endforeach()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibClang
  REQUIRED_VARS LibClang_PREFIX
  VERSION_VAR LibClang_VERSION
  REASON_FAILURE_MESSAGE
    "install libclang-N-dev and llvm-N-dev, or set FENV_OUTLINE_LLVM to LLVM's prefix")

# fenv_outline(<target>... [FORCE] [NO_CALLS] [NO_IMPLICIT_FLOAT] [EXPLAIN] [VERIFY] [LINT]
#              [STRICT pragmas|used|all] [OPTIONS <option>...])
#
# Rewrites the targets' C and C++ sources as they are compiled. It works through the compiler
# launcher, because only that sees every flag. docs/cmake.md is the manual.

include_guard(GLOBAL)
cmake_policy(VERSION 3.20...3.31)

set(FENV_OUTLINE_EXECUTABLE "" CACHE FILEPATH "A fenv-outline to run instead of the package's own")

# Names the program that fenv_outline() runs. Objects are rebuilt when one of the further arguments,
# which are paths, changes.
function(_fenv_outline_use program)
  set_property(GLOBAL PROPERTY _FENV_OUTLINE_PROGRAM "${program}")
  set_property(GLOBAL PROPERTY _FENV_OUTLINE_FILES "${ARGN}")
endfunction()

function(_fenv_outline_use_installed program)
  if(NOT EXISTS "${program}")
    message(FATAL_ERROR "fenv-outline is not at '${program}'")
  endif()
  file(REAL_PATH "${program}" real)
  get_filename_component(folder "${real}/../../lib/fenv-outline" ABSOLUTE)
  # A package manager gives files the time of their build, but their folder gets the present time.
  _fenv_outline_use("${program}" "${real}" "${folder}/rewriter.so" "${folder}")
endfunction()

function(_fenv_outline_set_launcher target language)
  get_target_property(directory ${target} SOURCE_DIR)
  foreach(name IN ITEMS COMPILER COMPILER_ARG1 COMPILER_ID SIMULATE_ID)
    get_directory_property(${name} DIRECTORY "${directory}" DEFINITION CMAKE_${language}_${name})
  endforeach()
  if(NOT COMPILER_ID)
    return()
  elseif(NOT COMPILER_ID MATCHES "GNU|Clang|IntelLLVM" OR SIMULATE_ID STREQUAL "MSVC")
    message(FATAL_ERROR "fenv_outline(${target}) needs GCC or Clang, but the ${language} compiler "
                        "is ${COMPILER_ID}")
  endif()

  get_property(launcher GLOBAL PROPERTY _FENV_OUTLINE_PROGRAM)
  get_property(files GLOBAL PROPERTY _FENV_OUTLINE_FILES)
  get_property(options TARGET ${target} PROPERTY _FENV_OUTLINE_OPTIONS)
  get_property(users TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER)
  list(TRANSFORM files PREPEND "--extra-dep=")
  list(APPEND launcher --keep-rewritten ${files} ${options})
  if(NOT COMPILER_ARG1)
    list(APPEND launcher "--compiler=${COMPILER}")
  endif()
  set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER ${launcher} --launch ${users})
endfunction()

# Runs when all of the project has been read, so that a launcher set later is kept too.
function(_fenv_outline_apply target)
  _fenv_outline_set_launcher(${target} C)
  _fenv_outline_set_launcher(${target} CXX)
  if(TARGET fenv-outline-host)
    add_dependencies(${target} fenv-outline-host)
  endif()
  # Make rebuilds when a flag changes, but not when the launcher does.
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    get_property(program GLOBAL PROPERTY _FENV_OUTLINE_PROGRAM)
    get_property(options TARGET ${target} PROPERTY _FENV_OUTLINE_OPTIONS)
    string(MD5 digest "${program};${options}")
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANGUAGE:C,CXX>:-UFENV_OUTLINE_${digest}>")
  endif()
endfunction()

# Sets `result` to the target that `name` stands for, which must compile something.
function(_fenv_outline_resolve name result)
  if(NOT TARGET "${name}")
    message(FATAL_ERROR "fenv_outline: '${name}' is neither a target nor a keyword")
  endif()
  get_target_property(aliased "${name}" ALIASED_TARGET)
  if(aliased)
    set(name "${aliased}")
  endif()
  get_target_property(type "${name}" TYPE)
  get_target_property(imported "${name}" IMPORTED)
  if(imported OR type MATCHES "INTERFACE_LIBRARY|UTILITY")
    message(FATAL_ERROR "fenv_outline: '${name}' compiles no sources here; name the targets that do")
  endif()
  set(${result} "${name}" PARENT_SCOPE)
endfunction()

function(fenv_outline)
  set(switches FORCE NO_CALLS NO_IMPLICIT_FLOAT EXPLAIN VERIFY LINT)
  cmake_parse_arguments(PARSE_ARGV 0 arg "${switches}" STRICT OPTIONS)
  if(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    message(FATAL_ERROR "fenv_outline needs a Ninja or Makefile generator: ${CMAKE_GENERATOR} "
                        "does not run compiler launchers")
  endif()
  if(NOT DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "fenv_outline needs a target")
  endif()

  if(DEFINED arg_STRICT OR "STRICT" IN_LIST arg_KEYWORDS_MISSING_VALUES)
    if(NOT arg_STRICT MATCHES "^(pragmas|used|all)$")
      message(FATAL_ERROR "fenv_outline: STRICT is pragmas, used or all, not '${arg_STRICT}'")
    endif()
    list(APPEND arg_OPTIONS "--strict=${arg_STRICT}")
  endif()
  foreach(switch IN LISTS switches)
    if(arg_${switch})
      string(TOLOWER "--${switch}" option)
      string(REPLACE "_" "-" option "${option}")
      list(APPEND arg_OPTIONS "${option}")
    endif()
  endforeach()

  foreach(name IN LISTS arg_UNPARSED_ARGUMENTS)
    _fenv_outline_resolve("${name}" target)
    get_property(seen TARGET ${target} PROPERTY _FENV_OUTLINE)
    set_property(TARGET ${target} PROPERTY _FENV_OUTLINE TRUE)
    set_property(TARGET ${target} APPEND PROPERTY _FENV_OUTLINE_OPTIONS ${arg_OPTIONS})
    if(NOT seen)
      cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]]
                                               CALL _fenv_outline_apply [[${target}]])")
    endif()
  endforeach()
endfunction()

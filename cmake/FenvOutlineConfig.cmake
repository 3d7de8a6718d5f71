# The package that find_package(FenvOutline) loads. It holds no absolute path, so it can be moved.

if(CMAKE_VERSION VERSION_LESS 3.20)
  set(FenvOutline_FOUND FALSE)
  set(FenvOutline_NOT_FOUND_MESSAGE "fenv_outline() needs CMake 3.20 or later")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/FenvOutline.cmake")

if(FENV_OUTLINE_EXECUTABLE)
  set(FenvOutline_EXECUTABLE "${FENV_OUTLINE_EXECUTABLE}")
else()
  file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}" FenvOutline_EXECUTABLE)
  get_filename_component(FenvOutline_EXECUTABLE "${FenvOutline_EXECUTABLE}/../../../bin/fenv-outline"
                         ABSOLUTE)
endif()
_fenv_outline_use_installed("${FenvOutline_EXECUTABLE}")

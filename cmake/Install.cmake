# Installation and the .deb. The folders are fixed, because the program and the CMake package find
# the other parts by relative paths.

include(CMakePackageConfigHelpers)

# The build tree serves as a prefix too.
set(package "${PROJECT_BINARY_DIR}/lib/cmake/FenvOutline")
configure_file(cmake/FenvOutline.cmake "${package}/FenvOutline.cmake" COPYONLY)
configure_file(cmake/FenvOutlineConfig.cmake "${package}/FenvOutlineConfig.cmake" COPYONLY)
write_basic_package_version_file("${package}/FenvOutlineConfigVersion.cmake"
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

# The tool itself gives the runtime header, and the options for the man page.
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  set(header "${PROJECT_BINARY_DIR}/include/fenv-outline/runtime.h")
  add_custom_command(TARGET fenv-outline POST_BUILD COMMAND fenv-outline --runtime "${header}")
  install(FILES "${header}" DESTINATION include/fenv-outline)
  set(page "${PROJECT_BINARY_DIR}/share/man/man1/fenv-outline.1")
  add_custom_command(TARGET fenv-outline POST_BUILD VERBATIM
    COMMAND fenv-outline --help > help.txt
    COMMAND "${CMAKE_COMMAND}" -DHELP=help.txt "-DPAGE=${page}" "-DVERSION=${PROJECT_VERSION}"
            "-DFRAME=${PROJECT_SOURCE_DIR}/docs/fenv-outline.1.in"
            -P "${PROJECT_SOURCE_DIR}/cmake/ManPage.cmake")
  install(FILES "${page}" DESTINATION share/man/man1)
endif()
install(TARGETS fenv-outline RUNTIME DESTINATION bin)
install(TARGETS fenv-outline-module LIBRARY DESTINATION lib/fenv-outline)
install(DIRECTORY lib/command/gcc DESTINATION lib/fenv-outline)
install(DIRECTORY "${package}" DESTINATION lib/cmake)
install(FILES tool/completion.bash DESTINATION share/bash-completion/completions RENAME fenv-outline)
install(DIRECTORY docs/ DESTINATION share/doc/fenv-outline PATTERN "*.in" EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME fenv-outline)
set(CPACK_PACKAGE_CONTACT "The fenv-outline authors")
set(CPACK_PACKAGE_DESCRIPTION
    "Rewrites C and C++ that uses FENV_ACCESS or FENV_ROUND, so that Clang
optimises the code around each region and GCC computes the right results.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What dpkg-shlibdeps misses: LLVM, which it finds through a link in another package, libclang's
# built-in headers, diff for --diff, and Clang for --verify.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libllvm${LibClang_VERSION_MAJOR}, libclang-common-${LibClang_VERSION_MAJOR}-dev, diffutils")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-${LibClang_VERSION_MAJOR}")
include(CPack)

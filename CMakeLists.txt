# For add_subdirectory and FetchContent. It only calls the Makefile, which describes the build.
cmake_minimum_required(VERSION 3.16)
project(trispawn C)

set(TRISPAWN_MAKE_FLAGS "" CACHE STRING "Variables for trispawn's Makefile, such as CUDA=0;ARCH=90")
find_program(TRISPAWN_MAKE NAMES gmake make)

set(built "${CMAKE_CURRENT_BINARY_DIR}/make")
set(make "${CMAKE_COMMAND}" -E env --unset=MAKEFLAGS --unset=MAKELEVEL
  "${TRISPAWN_MAKE}" --no-print-directory -C "${CMAKE_CURRENT_SOURCE_DIR}"
  "BUILD=${built}" "CC=${CMAKE_C_COMPILER}" ${TRISPAWN_MAKE_FLAGS})
foreach(name SONAME LIB_LIBS)
  execute_process(COMMAND ${make} print-${name} OUTPUT_VARIABLE ${name} RESULT_VARIABLE failed
    OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(failed)
    message(FATAL_ERROR "trispawn needs GNU Make 4.2 or later, and valid TRISPAWN_MAKE_FLAGS")
  endif()
endforeach()
separate_arguments(LIB_LIBS)

add_custom_target(trispawn_make COMMAND ${make} libraries VERBATIM
  BYPRODUCTS "${built}/${SONAME}" "${built}/libtrispawn.a")

add_library(trispawn::trispawn SHARED IMPORTED GLOBAL)
set_target_properties(trispawn::trispawn PROPERTIES
  IMPORTED_LOCATION "${built}/${SONAME}" IMPORTED_SONAME "${SONAME}")
add_library(trispawn::static STATIC IMPORTED GLOBAL)
set_target_properties(trispawn::static PROPERTIES
  IMPORTED_LOCATION "${built}/libtrispawn.a" INTERFACE_LINK_LIBRARIES "${LIB_LIBS};-pthread")
foreach(target trispawn::trispawn trispawn::static)
  target_include_directories(${target} INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/include")
  add_dependencies(${target} trispawn_make)
endforeach()

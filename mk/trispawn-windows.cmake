# The Windows zip's trispawn-config.cmake: find_package(trispawn) gives trispawn::trispawn.
if(TARGET trispawn::trispawn)
  return()
endif()

get_filename_component(_trispawn_root "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
add_library(trispawn::trispawn SHARED IMPORTED)
set_target_properties(trispawn::trispawn PROPERTIES
  IMPORTED_LOCATION "${_trispawn_root}/bin/trispawn.dll"
  IMPORTED_IMPLIB "${_trispawn_root}/lib/trispawn.lib"
  INTERFACE_INCLUDE_DIRECTORIES "${_trispawn_root}/include")

# What a program needs beside it, or on PATH.
file(GLOB trispawn_DLLS "${_trispawn_root}/bin/*.dll")
unset(_trispawn_root)

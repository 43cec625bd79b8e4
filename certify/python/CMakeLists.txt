# The programs inside the Python package. pyproject.toml starts here, and installs nothing else.
cmake_minimum_required(VERSION 3.18)
project(gammacert_python LANGUAGES C)

set(BUILD_TESTING OFF CACHE BOOL "")
# Helper programs are sought here next, and the default would be a temporary folder of the build.
set(CMAKE_INSTALL_LIBEXECDIR /usr/local/libexec CACHE PATH "")
add_subdirectory(../.. project EXCLUDE_FROM_ALL)

get_target_property(helpers gammacert MANUALLY_ADDED_DEPENDENCIES)
set(programs gammacert gammacert-verify ${helpers})
set_target_properties(${programs} PROPERTIES EXCLUDE_FROM_ALL FALSE)
install(TARGETS ${programs} DESTINATION gammacert/bin)

# CSDP and CVODE are linked statically, so their notices go with the program.
foreach(package libsdp-dev libsundials-dev)
  install(FILES /usr/share/doc/${package}/copyright RENAME ${package}
          DESTINATION gammacert/licences OPTIONAL)
endforeach()

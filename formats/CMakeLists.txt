pkg_check_modules(FORMATS REQUIRED jansson zlib)
find_library(CSV_LIBRARY csv REQUIRED)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(gammacert_formats STATIC ${sources})
target_compile_definitions(gammacert_formats PRIVATE _GNU_SOURCE)
target_include_directories(gammacert_formats SYSTEM PRIVATE ${FORMATS_INCLUDE_DIRS})
target_link_libraries(gammacert_formats PUBLIC gammacert_verify ${FORMATS_LINK_LIBRARIES}
                                               ${CSV_LIBRARY} ${CMAKE_DL_LIBS} m)

# A library that read/library.c loads on demand, by the name of the version whose header was used.
function(load_on_demand prefix package name)
  pkg_check_modules(${prefix} REQUIRED ${package})
  find_library(${prefix}_FILE ${name} HINTS ${${prefix}_LIBRARY_DIRS} REQUIRED)
  get_filename_component(file "${${prefix}_FILE}" REALPATH)
  string(REGEX REPLACE "(\\.so\\.[0-9]+)[.0-9]*$" "\\1" file "${file}")
  set_property(GLOBAL APPEND PROPERTY LOADED_ON_DEMAND "${file}") # for the Debian package
  target_compile_definitions(gammacert_formats PRIVATE GC_${prefix}_LIBRARY="${file}")
  target_include_directories(gammacert_formats SYSTEM PRIVATE ${${prefix}_INCLUDE_DIRS})
endfunction()
load_on_demand(ZIP libzip zip)
load_on_demand(MATIO matio matio)

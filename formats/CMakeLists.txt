pkg_check_modules(FORMATS REQUIRED jansson libzip zlib matio)
find_library(CSV_LIBRARY csv REQUIRED)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(gammacert_formats STATIC ${sources})
target_compile_definitions(gammacert_formats PRIVATE _GNU_SOURCE)
target_include_directories(gammacert_formats SYSTEM PRIVATE ${FORMATS_INCLUDE_DIRS})
target_link_libraries(gammacert_formats PUBLIC gammacert_verify ${FORMATS_LINK_LIBRARIES}
                                               ${CSV_LIBRARY} m)

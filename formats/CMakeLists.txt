include(GNUInstallDirs)
pkg_check_modules(FORMATS REQUIRED jansson zlib)
find_library(CSV_LIBRARY csv REQUIRED)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/formats/helpers/[^/]*$")
add_library(gammacert_formats STATIC ${sources})
target_compile_definitions(gammacert_formats PRIVATE _GNU_SOURCE)
target_include_directories(gammacert_formats SYSTEM PRIVATE ${FORMATS_INCLUDE_DIRS})
target_link_libraries(gammacert_formats PUBLIC gammacert_verify ${FORMATS_LINK_LIBRARIES}
                                               ${CSV_LIBRARY} m)
set_source_files_properties(read/arrays/helper.c PROPERTIES COMPILE_DEFINITIONS
                            "GC_LIBEXEC=\"${CMAKE_INSTALL_FULL_LIBEXECDIR}/gammacert\"")

# The helper programs. They are two, since loading HDF5 takes longer than all of a small .npz job.
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(MATIO REQUIRED IMPORTED_TARGET matio)
pkg_search_module(HDF5 REQUIRED IMPORTED_TARGET hdf5-serial hdf5) # the flavour that matio uses
function(add_helper name)
  add_executable(${name} helpers/main.c helpers/allocator.c ${ARGN})
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE
                             $<$<BOOL:${GAMMACERT_SANITIZE}>:GC_SANITIZED>)
  target_link_libraries(${name} PRIVATE gammacert_formats)
  target_link_options(${name} PRIVATE -Wl,--as-needed)
endfunction()
add_helper(gammacert-read-zip helpers/zip.c)
add_helper(gammacert-read-mat helpers/mat.c helpers/mat_storage.c)
target_link_libraries(gammacert-read-zip PRIVATE PkgConfig::ZIP)
target_link_libraries(gammacert-read-mat PRIVATE PkgConfig::MATIO PkgConfig::HDF5)

# Run by cpack, for the dependencies that dpkg-shlibdeps cannot see: those that a program needs in
# order to link with libgammacert.a.
function(packages_of result)
  set(packages "")
  foreach(file ${ARGN})
    # dpkg may know the file without /usr, or only in the folder to which an alternative leads.
    get_filename_component(name "${file}" NAME)
    get_filename_component(real "${file}" REALPATH)
    get_filename_component(folder "${real}" DIRECTORY)
    string(REGEX REPLACE "^/usr/" "/" short "${file}")
    execute_process(COMMAND dpkg-query --search "/usr${short}" "${short}" "${folder}/${name}"
                    OUTPUT_VARIABLE owner ERROR_QUIET)
    if(NOT owner MATCHES "^([^:]+):")
      message(FATAL_ERROR "${file} belongs to no Debian package")
    endif()
    list(APPEND packages "${CMAKE_MATCH_1}")
  endforeach()
  list(REMOVE_DUPLICATES packages)
  list(JOIN packages ", " packages)
  set(${result} "${packages}" PARENT_SCOPE)
endfunction()

if(CPACK_GENERATOR STREQUAL DEB AND CPACK_GAMMACERT_LINKED)
  packages_of(CPACK_DEBIAN_PACKAGE_RECOMMENDS ${CPACK_GAMMACERT_LINKED})
endif()

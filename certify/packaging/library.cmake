# libgammacert.a, one archive of all four folders, with its CMake and pkg-config descriptions.
# It is static, like the libsdp.a in which it replaces functions. That archive is not position
# independent, so a shared object gets libsdp.so instead.
set(parts gammacert_certify gammacert_formats gammacert_solvers gammacert_verify)
set(objects "")
set(linked -pthread)
foreach(part ${parts})
  list(APPEND objects $<TARGET_OBJECTS:${part}>)
  get_target_property(libraries ${part} INTERFACE_LINK_LIBRARIES)
  list(APPEND linked ${libraries})
endforeach()
list(REMOVE_ITEM linked ${parts} Threads::Threads)
list(FILTER linked EXCLUDE REGEX "sundials|SUNDIALS") # no public function simulates
list(REMOVE_DUPLICATES linked)

add_library(gammacert_library STATIC ${objects})
add_library(gammacert::gammacert ALIAS gammacert_library)
add_dependencies(gammacert_library ${parts})
set_target_properties(gammacert_library PROPERTIES OUTPUT_NAME gammacert EXPORT_NAME gammacert
                      PUBLIC_HEADER "${PROJECT_SOURCE_DIR}/certify/gammacert.h")
target_include_directories(gammacert_library INTERFACE
                           "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/certify>"
                           "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
list(REMOVE_ITEM linked ${CSDP_ARCHIVE})
set(shared "$<IN_LIST:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY$<SEMICOLON>MODULE_LIBRARY>")
target_link_libraries(gammacert_library INTERFACE "$<IF:${shared},sdp,${CSDP_ARCHIVE}>" ${linked})
install(TARGETS gammacert_library EXPORT gammacert)

include(CMakePackageConfigHelpers)
set(version_file "${CMAKE_CURRENT_BINARY_DIR}/gammacert-config-version.cmake")
write_basic_package_version_file("${version_file}" COMPATIBILITY SameMajorVersion)
install(EXPORT gammacert NAMESPACE gammacert:: FILE gammacert-targets.cmake
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/gammacert")
install(FILES "${version_file}" gammacert-config.cmake
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/gammacert")

set(link_flags "")
set(CPACK_GAMMACERT_LINKED "${CSDP_ARCHIVE}")
foreach(library ${linked})
  if(library MATCHES "^(.*)/lib([^/]+)\\.(so|a)$")
    if(NOT CMAKE_MATCH_1 IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
      string(APPEND link_flags " -L${CMAKE_MATCH_1}")
    endif()
    string(APPEND link_flags " -l${CMAKE_MATCH_2}")
    list(APPEND CPACK_GAMMACERT_LINKED "${library}")
  elseif(library MATCHES "^-")
    string(APPEND link_flags " ${library}")
  else()
    string(APPEND link_flags " -l${library}")
  endif()
endforeach()
file(RELATIVE_PATH to_include "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig"
     "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(gammacert.pc.in gammacert.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/gammacert.pc"
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

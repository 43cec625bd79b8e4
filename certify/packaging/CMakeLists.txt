# What `cmake --install` installs, and the Debian package that `cpack` makes of it.
include(GNUInstallDirs)

set(programs gammacert-verify)
if(NOT GAMMACERT_VERIFIER_ONLY)
  list(APPEND programs gammacert)
  include(library.cmake)
  # The links in bin/ keep the helper programs within reach when an installation is moved.
  file(RELATIVE_PATH to_helpers "${CMAKE_INSTALL_FULL_BINDIR}"
       "${CMAKE_INSTALL_FULL_LIBEXECDIR}/gammacert")
  foreach(helper gammacert-read-zip gammacert-read-mat gammacert-read-hdf5 gammacert-read-onnx)
    add_dependencies(gammacert ${helper})
    add_dependencies(gammacert_library ${helper})
    file(CREATE_LINK "${to_helpers}/${helper}" "${CMAKE_CURRENT_BINARY_DIR}/${helper}" SYMBOLIC)
    install(TARGETS ${helper} DESTINATION "${CMAKE_INSTALL_LIBEXECDIR}/gammacert")
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${helper}" TYPE BIN)
  endforeach()
  install(FILES "${PROJECT_SOURCE_DIR}/docs/result.schema.json"
          DESTINATION "${CMAKE_INSTALL_DATADIR}/gammacert")
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/examples" DESTINATION "${CMAKE_INSTALL_DOCDIR}"
          USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
  # CSDP and CVODE are linked statically, so their notices go with the program.
  install(FILES /usr/share/doc/libsdp-dev/copyright RENAME csdp-copyright
          DESTINATION "${CMAKE_INSTALL_DOCDIR}" OPTIONAL)
  if(GAMMACERT_SIMULATOR)
    install(FILES /usr/share/doc/libsundials-dev/copyright RENAME sundials-copyright
            DESTINATION "${CMAKE_INSTALL_DOCDIR}" OPTIONAL)
  endif()
endif()
install(TARGETS ${programs})
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs/" DESTINATION "${CMAKE_INSTALL_DOCDIR}")

set(manual "${CMAKE_CURRENT_BINARY_DIR}/man1")
foreach(program ${programs})
  add_custom_command(OUTPUT "${manual}/${program}.1"
    COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/manual.sh" $<TARGET_FILE:${program}> "${manual}"
    DEPENDS ${program} manual.sh manual.awk VERBATIM)
  add_custom_target(${program}-manual ALL DEPENDS "${manual}/${program}.1")
  install(FILES completion.bash RENAME ${program}
          DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
endforeach()
install(DIRECTORY "${manual}" DESTINATION "${CMAKE_INSTALL_MANDIR}")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "gammacert maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "exact stability certificates for recurrent neural networks")
set(CPACK_PACKAGE_DESCRIPTION
    "A certificate proves that a network is stable, or that it is not,
and a small separate verifier checks it in exact arithmetic. The weights may be
a table, an array file, or a model from PyTorch, Keras or ONNX.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(GAMMACERT_VERIFIER_ONLY)
  set(CPACK_PACKAGE_NAME gammacert-verify)
  set(CPACK_DEBIAN_PACKAGE_CONFLICTS gammacert)
endif()
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_SOURCE_DIR}/debian.cmake")
include(CPack)

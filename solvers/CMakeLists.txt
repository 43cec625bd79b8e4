pkg_check_modules(NUMERICS REQUIRED lapacke openblas arpack)
find_path(CSDP_INCLUDE csdp/declarations.h REQUIRED)
find_library(CSDP_LIBRARY sdp REQUIRED)
find_path(SUITESPARSE_INCLUDE suitesparse/cs.h REQUIRED)
find_library(CXSPARSE_LIBRARY cxsparse REQUIRED)
find_library(BTF_LIBRARY btf REQUIRED)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(gammacert_solvers STATIC ${sources})
target_compile_definitions(gammacert_solvers PRIVATE _GNU_SOURCE)
target_include_directories(gammacert_solvers PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
target_include_directories(gammacert_solvers SYSTEM PRIVATE ${NUMERICS_INCLUDE_DIRS} ${CSDP_INCLUDE}
                                                            ${SUITESPARSE_INCLUDE})
target_link_libraries(gammacert_solvers PUBLIC ${CSDP_LIBRARY} ${NUMERICS_LINK_LIBRARIES}
                      ${CXSPARSE_LIBRARY} ${BTF_LIBRARY} Threads::Threads m)

# CVODE's library holds the serial vector and the solvers too. Linked statically, it adds nothing
# to the start of other commands.
if(GAMMACERT_SIMULATOR)
  find_path(CVODE_INCLUDE sundials/sundials_context.h)
  find_library(CVODE_LIBRARY NAMES libsundials_cvode.a sundials_cvode)
  if(CVODE_INCLUDE)
    file(STRINGS "${CVODE_INCLUDE}/sundials/sundials_config.h" cvode_6
         REGEX "SUNDIALS_VERSION \"6[.][2-9]")
  endif()
endif()
if(GAMMACERT_SIMULATOR AND CVODE_LIBRARY AND cvode_6)
  target_compile_definitions(gammacert_solvers PRIVATE GC_SIMULATOR=1)
  target_include_directories(gammacert_solvers SYSTEM PRIVATE ${CVODE_INCLUDE})
  target_link_libraries(gammacert_solvers PUBLIC ${CVODE_LIBRARY} m)
else()
  if(GAMMACERT_SIMULATOR)
    message(STATUS "SUNDIALS 6.2 to 6.7 (libsundials-dev) was not found; the simulator is left out")
  endif()
  target_compile_definitions(gammacert_solvers PRIVATE GC_SIMULATOR=0)
endif()

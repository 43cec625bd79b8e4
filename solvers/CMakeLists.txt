pkg_check_modules(NUMERICS REQUIRED lapacke openblas arpack)
find_path(CSDP_INCLUDE csdp/declarations.h REQUIRED)
# The archive: a libsdp.so linked with -Bsymbolic-functions ignores our replacements in sdp/.
find_library(CSDP_ARCHIVE libsdp.a REQUIRED)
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
target_link_libraries(gammacert_solvers PUBLIC ${CSDP_ARCHIVE} ${NUMERICS_LINK_LIBRARIES}
                      ${CXSPARSE_LIBRARY} ${BTF_LIBRARY} Threads::Threads m)

# CVODE's library holds the serial vector and the solvers too; from version 7 it needs a core
# library. Linked statically, they add nothing to the start of other commands.
find_path(CVODE_INCLUDE sundials/sundials_context.h)
find_library(CVODE_LIBRARY NAMES libsundials_cvode.a sundials_cvode)
find_library(SUNDIALS_CORE NAMES libsundials_core.a sundials_core)
if(GAMMACERT_SIMULATOR AND CVODE_INCLUDE AND CVODE_LIBRARY)
  file(STRINGS "${CVODE_INCLUDE}/sundials/sundials_config.h" sundials_fits
       REGEX "SUNDIALS_VERSION \"(6[.][2-9]|7[.])")
endif()
target_compile_definitions(gammacert_solvers PRIVATE GC_SIMULATOR=$<BOOL:${sundials_fits}>)
if(sundials_fits)
  target_include_directories(gammacert_solvers SYSTEM PRIVATE ${CVODE_INCLUDE})
  target_link_libraries(gammacert_solvers PUBLIC ${CVODE_LIBRARY})
elseif(GAMMACERT_SIMULATOR)
  message(WARNING "SUNDIALS 6.2 to 7.x (libsundials-dev) was not found; the simulator is left out")
endif()

# Debian's core library refers to MPI, which it calls only when given a communicator. Loading MPI
# would add over 0.1 s to every start, so those references lead to gc_no_mpi instead.
if(sundials_fits AND SUNDIALS_CORE)
  pkg_check_modules(MPI QUIET mpi-c)
  execute_process(COMMAND ${CMAKE_NM} --undefined-only ${SUNDIALS_CORE} OUTPUT_VARIABLE undefined)
  string(REGEX MATCHALL "(MPI|ompi)_[A-Za-z0-9_]+" mpi_names "${undefined}")
  list(TRANSFORM mpi_names REPLACE ".+" "LINKER:--defsym=\\0=gc_no_mpi")
  target_link_options(gammacert_solvers INTERFACE ${mpi_names})
  target_include_directories(gammacert_solvers SYSTEM PRIVATE ${MPI_INCLUDE_DIRS})
  target_link_libraries(gammacert_solvers PUBLIC ${SUNDIALS_CORE})
endif()

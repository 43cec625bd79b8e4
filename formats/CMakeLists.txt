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

# The helper programs. They are several, since loading HDF5 takes longer than a whole small job.
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(MATIO REQUIRED IMPORTED_TARGET matio)
pkg_search_module(HDF5 REQUIRED IMPORTED_TARGET hdf5-serial hdf5) # the flavour that matio uses
pkg_check_modules(PROTOBUF REQUIRED IMPORTED_TARGET libprotobuf-c)
find_program(PROTOC_C protoc-c REQUIRED)
function(add_helper name)
  add_executable(${name} helpers/main.c helpers/allocator.c ${ARGN})
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE
                             $<$<BOOL:${GAMMACERT_SANITIZE}>:GC_SANITIZED>)
  target_link_libraries(${name} PRIVATE gammacert_formats)
  target_link_options(${name} PRIVATE -Wl,--as-needed)
endfunction()
add_custom_command(OUTPUT onnx.pb-c.c onnx.pb-c.h DEPENDS helpers/onnx.proto VERBATIM
  COMMAND "${PROTOC_C}" --c_out=. "--proto_path=${CMAKE_CURRENT_SOURCE_DIR}/helpers" onnx.proto)
add_helper(gammacert-read-zip helpers/zip.c helpers/archive.c helpers/torch.c)
add_helper(gammacert-read-mat helpers/mat.c helpers/mat_storage.c helpers/hdf5_storage.c)
add_helper(gammacert-read-hdf5 helpers/hdf5.c helpers/hdf5_storage.c helpers/archive.c
           helpers/keras.c helpers/keras_config.c)
add_helper(gammacert-read-onnx helpers/onnx.c helpers/onnx_array.c helpers/onnx_graph.c
           helpers/onnx_layer.c helpers/onnx_uses.c onnx.pb-c.c)
target_include_directories(gammacert-read-onnx SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(gammacert-read-hdf5 SYSTEM PRIVATE ${FORMATS_INCLUDE_DIRS})
target_link_libraries(gammacert-read-hdf5 PRIVATE PkgConfig::HDF5 PkgConfig::ZIP)
target_link_libraries(gammacert-read-onnx PRIVATE PkgConfig::PROTOBUF)
target_link_libraries(gammacert-read-zip PRIVATE PkgConfig::ZIP)
target_link_libraries(gammacert-read-mat PRIVATE PkgConfig::MATIO PkgConfig::HDF5)

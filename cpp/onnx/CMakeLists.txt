add_library(leffort_onnx segmenter.cpp)
# Building the small networks in keeps an application working wherever it is moved.
foreach(name fast draft)
  set(model "${PROJECT_SOURCE_DIR}/python/leffort/data/${name}.onnx")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${model}")
  file(READ "${model}" model_bytes HEX)
  string(REGEX REPLACE ".." "0x\\0," model_bytes "${model_bytes}")
  configure_file(built_in.cpp.in ${name}_model.cpp @ONLY)
  target_sources(leffort_onnx PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${name}_model.cpp")
  install(FILES "${model}" DESTINATION "${CMAKE_INSTALL_DATADIR}/leffort")
endforeach()

add_library(leffort::onnx ALIAS leffort_onnx)
leffort_configure(leffort_onnx)
target_link_libraries(leffort_onnx PUBLIC leffort::core onnxruntime::onnxruntime)
# A packaged runtime may bring a newer libstdc++, which the loader finds but the linker does not.
target_link_options(leffort_onnx INTERFACE "$<$<PLATFORM_ID:Linux>:LINKER:--allow-shlib-undefined>")
# conda-forge keeps the headers deeper than its package says.
get_target_property(runtime_includes onnxruntime::onnxruntime INTERFACE_INCLUDE_DIRECTORIES)
list(TRANSFORM runtime_includes APPEND /core/session)
target_include_directories(leffort_onnx SYSTEM PRIVATE ${runtime_includes})
set_target_properties(leffort_onnx PROPERTIES
  EXPORT_NAME onnx POSITION_INDEPENDENT_CODE ON WINDOWS_EXPORT_ALL_SYMBOLS ON
  INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS leffort_onnx EXPORT leffortOnnxTargets)
install(EXPORT leffortOnnxTargets NAMESPACE leffort:: DESTINATION "${leffort_package_dir}")

add_executable(leffort_stages stages.cpp)
leffort_configure(leffort_stages)
target_link_libraries(leffort_stages PRIVATE leffort::core)

if(TARGET leffort::onnx)
  add_executable(leffort_whole whole.cpp)
  leffort_configure(leffort_whole)
  target_link_libraries(leffort_whole PRIVATE leffort::onnx)
endif()

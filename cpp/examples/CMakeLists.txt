cmake_minimum_required(VERSION 3.18)
project(leffort_examples LANGUAGES CXX)

set(LEFFORT_SOURCE "" CACHE PATH "A checkout of leffort to build in, instead of an installed copy")
if(LEFFORT_SOURCE)
  add_subdirectory("${LEFFORT_SOURCE}" leffort)
else()
  find_package(leffort REQUIRED)
endif()

add_executable(with_core with_core.cpp)
target_link_libraries(with_core PRIVATE leffort::core)

add_executable(describe describe.cpp)
target_link_libraries(describe PRIVATE leffort::core)

if(TARGET leffort::onnx)
  add_executable(with_network with_network.cpp)
  target_link_libraries(with_network PRIVATE leffort::onnx)
endif()

find_package(OpenCV QUIET COMPONENTS core imgcodecs)
if(OpenCV_FOUND)
  add_executable(with_opencv with_opencv.cpp)
  target_link_libraries(with_opencv PRIVATE leffort::core ${OpenCV_LIBS})
endif()

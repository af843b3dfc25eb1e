cmake_minimum_required(VERSION 3.18)
project(leffort VERSION 0.2.0 LANGUAGES CXX)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" leffort_is_top_level)
if(leffort_is_top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(LEFFORT_PYTHON "Build the Python extension" OFF)
string(COMPARE NOTEQUAL "${SKBUILD_STATE}" wheel leffort_is_for_developers)
option(LEFFORT_TRAINING "Give the extension what python/training needs" ${leffort_is_for_developers})
option(LEFFORT_TESTS "Build the C++ tests (needs doctest)" OFF)
option(LEFFORT_BENCH "Build the C++ benchmarks" OFF)
option(LEFFORT_BASELINE_ONLY "Leave out the vector code that is chosen at run time" OFF)

include(GNUInstallDirs)
find_package(Threads REQUIRED)

# Private to leffort's own targets. Unfused arithmetic gives the same bits on every code path;
# the other two flags only let plain loops vectorise.
function(leffort_configure target)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/cpp/src")
  target_compile_options(${target} PRIVATE
    "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Wall;-Wextra;-ffp-contract=off;-fno-math-errno;-fno-trapping-math>")
  if(LEFFORT_BASELINE_ONLY)
    target_compile_definitions(${target} PRIVATE LEFFORT_BASELINE_ONLY)
  endif()
endfunction()

file(GLOB_RECURSE leffort_sources CONFIGURE_DEPENDS cpp/src/*.cpp)
# The benchmark's and the difficulty study's inner loops serve Python alone.
set(leffort_study_sources ${leffort_sources})
list(FILTER leffort_sources EXCLUDE REGEX "/cpp/src/(evaluation|difficulty)/[^/]*$")
list(REMOVE_ITEM leffort_study_sources ${leffort_sources})

add_library(leffort_core ${leffort_sources})
add_library(leffort::core ALIAS leffort_core)
leffort_configure(leffort_core)
target_compile_features(leffort_core PUBLIC cxx_std_17)
target_include_directories(leffort_core PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/cpp/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(leffort_core PRIVATE Threads::Threads)
set_target_properties(leffort_core PROPERTIES
  EXPORT_NAME core POSITION_INDEPENDENT_CODE ON WINDOWS_EXPORT_ALL_SYMBOLS ON)

if(LEFFORT_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(pybind11 CONFIG REQUIRED)
  file(GLOB leffort_binding_sources CONFIGURE_DEPENDS cpp/bindings/*.cpp)
  list(FILTER leffort_binding_sources EXCLUDE REGEX "fitting.cpp$")
  pybind11_add_module(_core NO_EXTRAS ${leffort_binding_sources} ${leffort_study_sources})
  leffort_configure(_core)
  if(LEFFORT_TRAINING)
    target_sources(_core PRIVATE cpp/bindings/fitting.cpp cpp/bindings/selector_fitting.cpp)
    set_property(SOURCE cpp/bindings/module.cpp PROPERTY COMPILE_DEFINITIONS LEFFORT_TRAINING)
  endif()
  target_link_libraries(_core PRIVATE leffort::core)
  set_target_properties(leffort_core PROPERTIES CXX_VISIBILITY_PRESET hidden)
  install(TARGETS _core DESTINATION leffort)
else()
  include(CMakePackageConfigHelpers)
  set(leffort_package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/leffort")
  write_basic_package_version_file(leffortConfigVersion.cmake COMPATIBILITY SameMajorVersion)
  install(TARGETS leffort_core EXPORT leffortTargets)
  install(EXPORT leffortTargets NAMESPACE leffort:: DESTINATION "${leffort_package_dir}")
  install(FILES cpp/leffortConfig.cmake "${PROJECT_BINARY_DIR}/leffortConfigVersion.cmake"
    DESTINATION "${leffort_package_dir}")
  install(DIRECTORY cpp/include/leffort TYPE INCLUDE)

  find_package(onnxruntime CONFIG QUIET)
  if(onnxruntime_FOUND)
    add_subdirectory(cpp/onnx)
  else()
    message(STATUS "leffort: ONNX Runtime was not found, so leffort::onnx is left out")
  endif()
endif()

if(LEFFORT_TESTS)
  enable_testing()
  add_subdirectory(tests/cpp)
endif()
if(LEFFORT_BENCH)
  add_subdirectory(bench)
endif()

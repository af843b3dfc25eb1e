find_package(doctest REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(leffort_tests main.cpp ${sources})
leffort_configure(leffort_tests)
target_link_libraries(leffort_tests PRIVATE leffort::core doctest::doctest Threads::Threads)
add_test(NAME leffort_tests COMMAND leffort_tests)

# Prints a checksum of labels, for comparing builds.
add_executable(leffort_fingerprint fingerprint.cpp)
leffort_configure(leffort_fingerprint)
target_link_libraries(leffort_fingerprint PRIVATE leffort::core)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(leffort_fuzz_archive fuzz_archive.cpp)
  leffort_configure(leffort_fuzz_archive)
  target_link_libraries(leffort_fuzz_archive PRIVATE leffort::core)
  target_link_options(leffort_fuzz_archive PRIVATE -fsanitize=fuzzer)
endif()

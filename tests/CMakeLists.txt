# One test program per folder: tests/isa/vector/*.cpp becomes build/tests/isa_vector_test.
# Files below a folder named "kernels" or "data" are inputs to the tests, and are not compiled here.

include(GoogleTest)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Building the tests takes far longer than running them.
add_compile_options(-O0)
# So does collecting the compiler's garbage, which these units now need only past 1.5 GB.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1500000>)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(ascsim_test_support STATIC ${support})
target_include_directories(ascsim_test_support PUBLIC .)
target_link_libraries(ascsim_test_support PUBLIC ascsim ascsim_private GTest::gmock_main PkgConfig::mpfr
  PRIVATE Eigen3::Eigen)
# These are too slow without the optimiser.
set_source_files_properties(support/product.cpp support/stand_in.cpp PROPERTIES COMPILE_OPTIONS -O1)
set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS
  "ASCSIM_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";ASCSIM_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER sources EXCLUDE REGEX "^support/|/(kernels|data)/")
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  string(MAKE_C_IDENTIFIER "${folder}_test" program)
  if(NOT TARGET ${program})
    add_executable(${program})
    target_link_libraries(${program} PRIVATE ascsim_test_support)
    gtest_discover_tests(${program} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
      TEST_PREFIX "${folder}/" PROPERTIES TIMEOUT 600)
  endif()
  target_sources(${program} PRIVATE ${source})
endforeach()
target_link_libraries(vendor_test PRIVATE Eigen3::Eigen)

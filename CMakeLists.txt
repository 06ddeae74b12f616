cmake_minimum_required(VERSION 3.25)
project(ascsim VERSION 0.1.0 DESCRIPTION "Bit-exact simulator of the Ascend AI Core" LANGUAGES CXX)

option(ASCSIM_BUILD_TESTS "Build the tests and the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(ASCSIM_BUNDLE_LIBRARIES "Install copies of the shared libraries that ascsim needs" ON)
option(ASCSIM_WERROR "Treat warnings as errors" OFF)
set(ASCSIM_SANITIZE "" CACHE STRING "Value of -fsanitize=, such as address,undefined")

include(cmake/options.cmake)
include(cmake/dependencies.cmake)

add_subdirectory(src)
add_subdirectory(tools)
include(cmake/operators.cmake)
include(cmake/install.cmake)
if(ASCSIM_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

# tests/determinism for aarch64, with only the layers that a launch needs.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
project(ascsim_aarch64 LANGUAGES CXX)

set(root ${PROJECT_SOURCE_DIR}/../..)
include(${root}/cmake/options.cmake)
include(${root}/cmake/headers.cmake)

set(CMAKE_UNITY_BUILD ON)
include_directories(${root}/src ${root}/tests ${ASCSIM_INCLUDE_DIRS})
add_compile_definitions(ASCSIM_VERSION="0" FMT_HEADER_ONLY)

add_executable(determinism_test ${root}/src/observers/launch.cpp ${root}/src/host/op/tiling_def.cpp
  ${root}/src/host/op/types.cpp ${root}/src/library/pointers/atomics.cpp default_chip.cpp)
target_compile_options(determinism_test PRIVATE -O0)
target_link_directories(determinism_test PRIVATE ${ARM_LIBRARIES})
target_link_libraries(determinism_test PRIVATE gmock_main gmock gtest hwy libboost_context.a libxxhash.a)

foreach(folder src/base src/numerics src/isa src/isa/copy src/isa/cube src/isa/registers src/isa/vector src/chips
    src/chips/a2 src/chips/a950 src/machine src/machine/simt src/observers/check src/observers/timing src/library src/library/cube src/library/high_level
    src/library/high_level/on_registers src/library/matmul src/library/simt src/host/library tests/determinism)
  string(MAKE_C_IDENTIFIER ${folder} part)
  file(GLOB sources CONFIGURE_DEPENDS ${root}/${folder}/*.cpp)
  list(REMOVE_ITEM sources ${root}/src/host/library/on_registers.cpp)  # See default_chip.cpp.
  list(FILTER sources EXCLUDE REGEX "/timing/(advice|costs_file|critical_path|gm_path|l2_cache|replay|timer)\\.cpp$")  # A launch only records.
  add_library(${part} OBJECT ${sources})
  target_link_libraries(determinism_test PRIVATE ${part})
  # Only the arithmetic is worth the optimiser's time.
  if(NOT folder STREQUAL src/numerics)
    target_compile_options(${part} PRIVATE -O0)
  endif()
  list(FILTER sources INCLUDE REGEX "_simd\\.cpp$")
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endforeach()

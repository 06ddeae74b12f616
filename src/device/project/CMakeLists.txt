# Written by `ascsim export`. run.sh builds and runs it.
cmake_minimum_required(VERSION 3.16)

find_package(ASC REQUIRED)
project(exported_cases LANGUAGES ASC CXX)

# One program for each kernel, as variants of a kernel share its names.
function(add_kernel name)
  cmake_parse_arguments(PARSE_ARGV 1 kernel "NO_AUTO_SYNC;SIMT" ARCHITECTURE "SOURCES;INCLUDE")
  set(host host_${kernel_ARCHITECTURE})
  set(architecture $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=${kernel_ARCHITECTURE}>)
  if(NOT TARGET ${host})
    add_library(${host} OBJECT host/main.asc)
    target_compile_options(${host} PRIVATE ${architecture})
  endif()
  add_executable(${name} ${kernel_SOURCES} $<TARGET_OBJECTS:${host}>)
  target_compile_options(${name} PRIVATE ${architecture})
  target_include_directories(${name} PRIVATE ${kernel_INCLUDE})
  if(kernel_NO_AUTO_SYNC)
    target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:ASC>:--cce-auto-sync=off>)
  endif()
  if(kernel_SIMT)
    target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:ASC>:--enable-simt>)
  endif()
endfunction()

include(kernels/kernels.cmake)

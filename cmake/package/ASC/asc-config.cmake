# find_package(ASC): stands in for the vendor's package, with `ascsim cc` as the compiler of the language ASC.
# Projects call it before project(), when no language is enabled yet.

get_filename_component(ascsim_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
if(CMAKE_CURRENT_LIST_DIR IN_LIST CMAKE_MODULE_PATH)
  return()
endif()
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")

# C++ files expect the toolkit's headers and libraries to be at hand too.
include_directories(
  "$<$<COMPILE_LANGUAGE:CXX>:${ascsim_PREFIX}/include/ascendc>" "$<$<COMPILE_LANGUAGE:CXX>:${ascsim_PREFIX}/include>")
link_directories("${ascsim_PREFIX}/lib/ascsim-stubs")
link_libraries("${ascsim_PREFIX}/lib/libascsim.so")

# A library of kernels, with a header aclrtlaunch_NAME.h for each, which ACLRT_LAUNCH_KERNEL's callers include.
function(ascendc_library target type)
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE ASC)
  add_library(${target} ${type} ${ARGN})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_definitions(${target} PRIVATE ASCSIM_UNTYPED_LAUNCHES)
  set(folder "${CMAKE_BINARY_DIR}/include/${target}")
  target_include_directories(${target} INTERFACE "${folder}")
  foreach(source IN LISTS ARGN)
    file(READ "${source}" text)
    string(REGEX MATCHALL "__global__[^;{]* void[ \t\r\n]+[A-Za-z0-9_]+" entries "${text}")
    foreach(entry IN LISTS entries)
      string(REGEX MATCH "[A-Za-z0-9_]+$" kernel "${entry}")
      file(GENERATE OUTPUT "${folder}/aclrtlaunch_${kernel}.h"
        CONTENT "#pragma once\n#include \"acl/acl.h\"\n#define aclrtlaunch_${kernel} ACLRT_LAUNCH_KERNEL(${kernel})\n")
    endforeach()
  endforeach()
  if(type STREQUAL STATIC)
    # Those launches find a kernel by its name, so nothing would pull it out of the archive.
    target_link_options(${target} INTERFACE "SHELL:-Wl,--whole-archive \"$<TARGET_FILE:${target}>\" -Wl,--no-whole-archive")
  endif()
endfunction()

function(ascendc_compile_definitions target)
  target_compile_definitions(${target} ${ARGN})
endfunction()

function(ascendc_include_directories target)
  target_include_directories(${target} ${ARGN})
endfunction()

function(ascendc_compile_options target)
  # One compilation serves the host and the cores.
  list(REMOVE_ITEM ARGN -forward-options-to-host-compiler)
  target_compile_options(${target} ${ARGN})
endfunction()

function(npu_op_package)
  message(FATAL_ERROR "ascsim builds no operator packages; give the operator's folder to `ascsim golden` or `ascsim cc --op`")
endfunction()

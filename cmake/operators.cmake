# The built-in operators: their folders at share/ascsim/operators, and their images at lib/ascsim.

set(operator_sources ${PROJECT_SOURCE_DIR}/src/builtins)
set(operator_images ${PROJECT_BINARY_DIR}/lib/ascsim)
set(operator_work ${PROJECT_BINARY_DIR}/operators)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/ascsim ${operator_work})
file(CREATE_LINK ${operator_sources} ${PROJECT_BINARY_DIR}/share/ascsim/operators SYMBOLIC)

# A build of only the library leaves no outdated image behind.
file(GLOB_RECURSE operator_inputs CONFIGURE_DEPENDS ${operator_sources}/*
  ${PROJECT_SOURCE_DIR}/include/ascendc/* ${PROJECT_SOURCE_DIR}/include/ascsim/kernel/*)
add_custom_command(OUTPUT ${operator_work}/inputs.stamp
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${operator_images}
  COMMAND ${CMAKE_COMMAND} -E touch ${operator_work}/inputs.stamp
  DEPENDS ${operator_inputs} ${CMAKE_CURRENT_LIST_DIR}/forwarding_headers.cmake
  COMMENT "Removing outdated operator images" VERBATIM)
add_custom_target(ascsim_operator_inputs DEPENDS ${operator_work}/inputs.stamp)
add_dependencies(ascsim ascsim_operator_inputs)

# Precompiling runs the program. Without the images, a built-in is compiled at its first use, like any operator.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

# These steps run after any change to the library, but the cache compiles only what read a changed file.
file(GLOB operator_hosts CONFIGURE_DEPENDS RELATIVE ${operator_sources} ${operator_sources}/*/op_host)
set(operator_stamps)
foreach(host IN LISTS operator_hosts)
  cmake_path(GET host PARENT_PATH name)
  add_custom_command(OUTPUT ${operator_work}/${name}.stamp
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${operator_images}/${name}
    COMMAND ascsim_cli ops ${name} --precompile --cxx ${CMAKE_CXX_COMPILER} --cache-dir ${operator_work}/cache
    COMMAND ${CMAKE_COMMAND} -E touch ${operator_work}/${name}.stamp
    DEPENDS ascsim ascsim_cli ${operator_work}/inputs.stamp COMMENT "Precompiling the operator ${name}" VERBATIM)
  list(APPEND operator_stamps ${operator_work}/${name}.stamp)
endforeach()
add_custom_target(ascsim_operators ALL DEPENDS ${operator_stamps})

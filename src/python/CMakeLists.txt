# The Python package. In the build tree it is importable with PYTHONPATH=build/python. In a wheel it is the
# installation's prefix, with bin/, lib/ and include/ inside it.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# The binding only forwards calls, and optimising it would triple its build time. nanobind's own sources do not merge.
set(CMAKE_UNITY_BUILD OFF)
file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(ascsim_python STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
# The name of nanobind's library depends on the ABI.
get_target_property(nanobind_library ascsim_python LINK_LIBRARIES)
list(FILTER nanobind_library INCLUDE REGEX "^nanobind")
target_link_libraries(ascsim_python PRIVATE ascsim ascsim_private)
target_compile_options(ascsim_python PRIVATE -O0)
target_compile_options(${nanobind_library} PRIVATE -O0 -w)
target_link_options(ascsim_python PRIVATE -Wl,--as-needed,--disable-new-dtags)
set(package ${PROJECT_BINARY_DIR}/python/ascsim)
set_target_properties(ascsim_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} UNITY_BUILD ON
  INSTALL_RPATH "$ORIGIN/lib;$ORIGIN/lib/ascsim-bundled")

file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS ascsim/*.py ascsim/*.pyi ascsim/py.typed)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()

# PyTorch's device is compiled on first use, for the PyTorch that is installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/ascsim)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/npu ${PROJECT_BINARY_DIR}/share/ascsim/npu SYMBOLIC)
install(DIRECTORY npu DESTINATION share/ascsim PATTERN __pycache__ EXCLUDE)

if(SKBUILD)
  install(TARGETS ascsim_python LIBRARY DESTINATION .)
  install(FILES ${modules} DESTINATION .)
  install(FILES _ascsim_command.py DESTINATION ${SKBUILD_PLATLIB_DIR})
endif()

# The CMake packages, the installation and its archive. The library finds every part by its path from lib/, so the
# folders have fixed names.

include(CMakePackageConfigHelpers)
set(lib ${PROJECT_BINARY_DIR}/lib)

file(GLOB_RECURSE package_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_LIST_DIR}/package ${CMAKE_CURRENT_LIST_DIR}/package/*)
foreach(file IN LISTS package_files)
  configure_file(cmake/package/${file} ${lib}/cmake/${file} COPYONLY)
endforeach()
write_basic_package_version_file(${lib}/cmake/ascsim/ascsim-config-version.cmake COMPATIBILITY SameMinorVersion)

# Projects link the toolkit's libraries by name. What we have of them is in libascsim, so these are empty archives.
foreach(name acl_rt ascend_dump ascendalog ascendc_runtime ascendcl c_sec cust_opapi error_manager exe_graph graph graph_base
             mmpa msprofiler nnopbase npu_drv npu_drv_camodel opapi platform profapi register runtime runtime_camodel
             tiling_api unified_dlog)
  file(CONFIGURE OUTPUT ${lib}/ascsim-stubs/lib${name}.a CONTENT "!<arch>\n")
endforeach()

set_target_properties(ascsim_cli PROPERTIES INSTALL_RPATH "$ORIGIN/../lib;$ORIGIN/../lib/ascsim-bundled")
set_target_properties(ascsim PROPERTIES INSTALL_RPATH "$ORIGIN/ascsim-bundled")
# The older kind of run path also serves the libraries that those libraries need.
target_link_options(ascsim PRIVATE -Wl,--disable-new-dtags)
target_link_options(ascsim_cli PRIVATE -Wl,--disable-new-dtags)

install(TARGETS ascsim ascsim_cli LIBRARY DESTINATION lib RUNTIME DESTINATION bin)
install(TARGETS ascsim_reader RUNTIME DESTINATION libexec)
# File by file, because the build tree has links to most of them.
foreach(header IN LISTS ASCSIM_HEADERS)
  file(REAL_PATH ${PROJECT_BINARY_DIR}/include/${header} file)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${file} DESTINATION include/${folder})
endforeach()
install(DIRECTORY ${lib}/cmake ${lib}/ascsim-stubs DESTINATION lib)
install(DIRECTORY ${lib}/ascsim DESTINATION lib OPTIONAL)
install(DIRECTORY src/builtins/ DESTINATION share/ascsim/operators)
# The scripts with which `ascsim test` reads case files.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/harness/cases ${PROJECT_BINARY_DIR}/share/ascsim/cases SYMBOLIC)
install(DIRECTORY src/harness/cases DESTINATION share/ascsim FILES_MATCHING PATTERN *.py PATTERN __pycache__ EXCLUDE)
# `ascsim new` copies one of these.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/examples ${PROJECT_BINARY_DIR}/share/ascsim/examples SYMBOLIC)
install(DIRECTORY examples DESTINATION share/ascsim REGEX "cache_*$|/cases$|compile_commands" EXCLUDE)
install(DIRECTORY docs DESTINATION share/ascsim)
install(FILES tools/gdb/printers.py DESTINATION share/ascsim/gdb)
install(FILES LICENSE DESTINATION share/ascsim)
if(ASCSIM_BUNDLE_LIBRARIES)
  install(CODE "set(library \"$<TARGET_FILE:ascsim>\")")
  install(SCRIPT cmake/bundle.cmake)
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME ascsim-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
include(CPack)

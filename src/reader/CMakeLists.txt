file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(ascsim_reader ${sources})
set_target_properties(ascsim_reader PROPERTIES
  OUTPUT_NAME ascsim-reader RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
target_include_directories(ascsim_reader PRIVATE ..)
target_include_directories(ascsim_reader SYSTEM PRIVATE ${ASCSIM_LIBCLANG_INCLUDE_DIR})
target_link_libraries(ascsim_reader PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
# Most of its time goes to libclang.
target_compile_options(ascsim_reader PRIVATE -Og)
add_dependencies(ascsim ascsim_reader)

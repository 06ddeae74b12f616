file(GLOB commands CONFIGURE_DEPENDS ascsim/*.cpp)
if(commands)
  add_executable(ascsim_cli ${commands})
  set_target_properties(ascsim_cli PROPERTIES OUTPUT_NAME ascsim)
  target_link_libraries(ascsim_cli PRIVATE ascsim CLI11::CLI11 fmt::fmt)
  # The commands hold no logic, and optimising CLI11 would triple their build time.
  target_compile_options(ascsim_cli PRIVATE -O0)
endif()

if(ASCSIM_BUILD_TESTS)
  file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.cpp)
  add_executable(ascsim_bench ${benchmarks})
  target_link_libraries(ascsim_bench PRIVATE benchmark::benchmark_main ascsim_test_support)
endif()

# find_package(ascsim). Every path starts at this file, so it serves the build tree and a moved installation alike.
#
#   ascsim::ascsim   the library, for C++20 code that runs cases, operators and diffs
#   ascsim::kernels  the same, for code that also includes kernel_operator.h and launches its kernels itself
#   ascsim::cli      the command

get_filename_component(ascsim_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET ascsim::ascsim)
  add_library(ascsim::ascsim SHARED IMPORTED)
  set_target_properties(ascsim::ascsim PROPERTIES
    IMPORTED_LOCATION "${ascsim_PREFIX}/lib/libascsim.so"
    IMPORTED_SONAME libascsim.so
    INTERFACE_INCLUDE_DIRECTORIES "${ascsim_PREFIX}/include"
    INTERFACE_COMPILE_FEATURES cxx_std_20)

  add_library(ascsim::kernels INTERFACE IMPORTED)
  set_target_properties(ascsim::kernels PROPERTIES
    INTERFACE_LINK_LIBRARIES ascsim::ascsim
    INTERFACE_INCLUDE_DIRECTORIES "${ascsim_PREFIX}/include/ascendc"
    INTERFACE_COMPILE_OPTIONS "-ffp-contract=off;-fno-strict-aliasing;-fwrapv;-fsigned-char;-Wno-narrowing;-fstack-protector-strong"
    INTERFACE_LINK_OPTIONS "LINKER:--wrap=exit,--wrap=_exit,--wrap=_Exit,--wrap=quick_exit,--wrap=pthread_exit")

  add_executable(ascsim::cli IMPORTED)
  set_target_properties(ascsim::cli PROPERTIES IMPORTED_LOCATION "${ascsim_PREFIX}/bin/ascsim")
endif()

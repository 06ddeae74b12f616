# The runtime is one shared library, made of one object library per folder.

add_library(ascsim_private INTERFACE)
target_include_directories(ascsim_private INTERFACE . ${ASCSIM_INCLUDE_DIRS})
target_compile_definitions(ascsim_private INTERFACE ASCSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(ascsim_private INTERFACE
  fmt::fmt hwy::hwy nlohmann_json::nlohmann_json PkgConfig::libzip PkgConfig::xxhash Threads::Threads ${CMAKE_DL_LIBS})

add_library(ascsim SHARED)
add_library(ascsim::ascsim ALIAS ascsim)
target_include_directories(ascsim INTERFACE "$<BUILD_INTERFACE:${ASCSIM_INCLUDE_DIRS}>")
target_link_libraries(ascsim PRIVATE ascsim_private Boost::context $<$<BOOL:${ASCSIM_ICONV}>:${ASCSIM_ICONV}>)
target_link_options(ascsim PRIVATE -Wl,-Bsymbolic-functions)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
# Operators, the Python module and the reader are built apart.
list(FILTER sources EXCLUDE REGEX "^(builtins|python|reader)/")
# These run once for each command, and the optimiser would spend half of the build on them.
set(cold "^(case|compile|device|harness|host|operator|report|suite)/|^diff/(report|wording)|^base/(json|report)|/(json|profile|safetensors)\\.cpp$")
# Of those, these go through every token or every file of a build.
set(warm "^compile/(c_library_names|cache|dependencies|directives|keywords|inline_hooks|rewrite|thread_functions|tokens|translate)\\.|^operator/(repository|word)_search")
# And these through every comparison that a sweep's code makes.
string(APPEND warm "|^suite/(recorder|traits|search|tiling_search)\\.")
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  string(MAKE_C_IDENTIFIER "ascsim_${folder}" part)
  if(source MATCHES "${cold}" AND NOT source MATCHES "${warm}")
    string(APPEND part _cold)
  endif()
  if(NOT TARGET ${part})
    add_library(${part} OBJECT)
    target_link_libraries(${part} PRIVATE ascsim_private)
    if(part MATCHES "_cold$")
      target_compile_options(${part} PRIVATE $<$<CONFIG:Release>:-Og>)
    endif()
    target_sources(ascsim PRIVATE $<TARGET_OBJECTS:${part}>)
  endif()
  target_sources(${part} PRIVATE ${source})
  # Highway compiles a file once per target by including it again, which a merged translation unit cannot do.
  if(source MATCHES "_simd\\.cpp$")
    set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  elseif(ASCSIM_SANITIZE AND folder MATCHES "^(numerics|isa)")
    # Sanitized builds are not optimised, but the tests spend their time here.
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -O1)
  endif()
endforeach()

# Its plain loops are for the compiler to vectorise, which g++ does not do at -O2.
set_property(SOURCE numerics/interval_simd.cpp APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

# Hidden, as a user's own Eigen may have other settings.
target_link_libraries(ascsim_reference PRIVATE Eigen3::Eigen)
set_target_properties(ascsim_reference PROPERTIES VISIBILITY_INLINES_HIDDEN ON)

include(../cmake/embed.cmake)
ascsim_embed(ascsim_device_cold ${CMAKE_CURRENT_SOURCE_DIR}/device project/* probe/kernels/*)

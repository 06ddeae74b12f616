# Language level, warnings and output folders shared by every target.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Results must not depend on the host: no fused multiply-add, and one signedness of char.
add_compile_options(-ffp-contract=off -fsigned-char -fno-strict-aliasing -fno-semantic-interposition)
# g++ 12's vectoriser drops a rounding from double to float and back.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${ASCSIM_WERROR}>:-Werror>)
if(ASCSIM_SANITIZE)
  add_compile_options(-fsanitize=${ASCSIM_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${ASCSIM_SANITIZE})
  add_compile_definitions(ASCSIM_SANITIZERS="${ASCSIM_SANITIZE}")
endif()

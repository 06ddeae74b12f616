find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
option(Boost_USE_STATIC_LIBS "Off for conda-forge's Boost, which has no static libraries" ON)
find_package(Boost REQUIRED CONFIG COMPONENTS context)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
# glibc has iconv, but a conda environment may bring a header that needs its own library.
find_library(ASCSIM_ICONV iconv)

# Only its header: the reader opens the library of the user's clang when it runs.
file(GLOB llvm_includes /usr/lib/llvm-*/include)
find_path(ASCSIM_LIBCLANG_INCLUDE_DIR clang-c/Index.h PATHS ${llvm_includes} REQUIRED)

if(ASCSIM_BUILD_TESTS)
  find_package(GTest REQUIRED)
  find_package(benchmark REQUIRED)
  pkg_check_modules(mpfr REQUIRED IMPORTED_TARGET mpfr)
endif()

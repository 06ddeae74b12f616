# Written as for the vendor's toolkit.
cmake_minimum_required(VERSION 3.16)
set(CMAKE_ASC_ARCHITECTURES "dav-2201" CACHE STRING "")
find_package(ASC REQUIRED)
project(drop_in LANGUAGES ASC CXX)

add_library(chevrons SHARED chevrons.asc)
target_compile_options(chevrons PRIVATE $<$<COMPILE_LANGUAGE:ASC>:-dc --npu-arch=${CMAKE_ASC_ARCHITECTURES}>)

ascendc_library(named STATIC named.cpp)
ascendc_compile_definitions(named PRIVATE -DFACTOR=3)

add_executable(demo main.cpp)
target_link_libraries(demo PRIVATE chevrons named tiling_api register platform m dl)

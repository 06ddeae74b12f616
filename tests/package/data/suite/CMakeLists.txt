cmake_minimum_required(VERSION 3.16)
project(suite CXX)

find_package(ascsim 0.1 REQUIRED)
find_package(GTest REQUIRED)
add_executable(suite fill_test.cpp)
target_link_libraries(suite PRIVATE ascsim::kernels GTest::gtest_main)

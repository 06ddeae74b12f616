# As a project for the vendor's toolkit and torch_npu has it.
cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(demo LANGUAGES ASC CXX)

function(ask_python variable code)
  execute_process(COMMAND ${PYTHON} -c "${code}" OUTPUT_STRIP_TRAILING_WHITESPACE OUTPUT_VARIABLE answer)
  set(${variable} "${answer}" PARENT_SCOPE)
endfunction()
ask_python(torch_includes "from torch.utils.cpp_extension import include_paths as p; print(';'.join(p()))")
ask_python(torch_npu "import os, torch_npu; print(os.path.dirname(torch_npu.__file__))")

add_library(demo SHARED kernels.asc calls.cpp)
target_compile_options(demo PRIVATE -std=c++20)
target_compile_definitions(demo PRIVATE TILE=64)
target_include_directories(demo PRIVATE ${torch_includes} ${torch_npu}/include $ENV{ASCEND_CUSTOM_OPP_PATH}/op_api/include)
target_link_directories(demo PRIVATE ${torch_npu}/lib)
target_link_libraries(demo PRIVATE torch_npu ascendcl opapi)

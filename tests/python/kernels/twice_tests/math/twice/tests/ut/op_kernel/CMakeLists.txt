# AddOpTestCase(twice "ascend910b" "-DLENGTH=1")
AddOpTestCase(twice "ascend950" "-DLENGTH=2")
AddOpTestCase(twice "ascend910B1" "-DLENGTH=16 -DDATA=\"data\"" "${twice_tiling_files}" ${CMAKE_CURRENT_SOURCE_DIR}/answer.cpp)

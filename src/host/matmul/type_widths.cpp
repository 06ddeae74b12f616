#include "tiling/matmul/matmul_tiling.h"

namespace matmul_tiling {

// clang-format off
const std::map<DataType, uint32_t> DTYPE_BIT_TAB = {
    {DataType::DT_INT4, 4}, {DataType::DT_FLOAT4_E2M1, 4}, {DataType::DT_FLOAT4_E1M2, 4},
    {DataType::DT_INT8, 8}, {DataType::DT_UINT8, 8}, {DataType::DT_HIFLOAT8, 8}, {DataType::DT_FLOAT8_E4M3FN, 8},
    {DataType::DT_FLOAT8_E5M2, 8}, {DataType::DT_FLOAT8_E8M0, 8},
    {DataType::DT_INT16, 16}, {DataType::DT_UINT16, 16}, {DataType::DT_FLOAT16, 16}, {DataType::DT_BF16, 16},
    {DataType::DT_BFLOAT16, 16},
    {DataType::DT_INT32, 32}, {DataType::DT_UINT32, 32}, {DataType::DT_FLOAT, 32},
    {DataType::DT_INT64, 64}, {DataType::DT_UINT64, 64}};
// clang-format on

const std::map<DataType, uint32_t> DTYPE_BYTE_TAB = [] {
  std::map<DataType, uint32_t> widths = DTYPE_BIT_TAB;
  for (auto& [type, width] : widths) width = (width + 7) / 8;
  return widths;
}();

}  // namespace matmul_tiling

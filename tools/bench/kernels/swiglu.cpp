// SwiGLU on the Ascend950's registers: y = e4m3(silu(a) * b * scale), where a and b are the halves of a bfloat16 row.
// `columns` counts the elements of a half. Each block takes a run of rows, in tiles of whole rows.
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t kLanes = 64;
constexpr uint32_t kTileElements = 16384;

constexpr Reg::CastTrait kWiden = {Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN, Reg::MaskMergeMode::ZEROING,
                                   RoundMode::UNKNOWN};
constexpr Reg::CastTrait kQuantise = {Reg::RegLayout::ZERO, Reg::SatMode::SAT, Reg::MaskMergeMode::ZEROING,
                                      RoundMode::CAST_RINT};

__simd_callee__ inline void LoadAsFloats(Reg::RegTensor<float>& values, __ubuf__ bfloat16_t* from, Reg::MaskReg& mask) {
  Reg::RegTensor<bfloat16_t> narrow;
  Reg::LoadAlign<bfloat16_t, Reg::LoadDist::DIST_UNPACK_B16>(narrow, from);
  Reg::Cast<float, bfloat16_t, kWiden>(values, narrow, mask);
}

// Rows are `pitch` elements apart in all three tiles.
__simd_vf__ inline void GateRows(__ubuf__ fp8_e4m3fn_t* y, __ubuf__ bfloat16_t* a, __ubuf__ bfloat16_t* b,
                                 uint16_t rows, uint32_t columns, uint32_t pitch, float scale) {
  Reg::RegTensor<float> gate, up, divisor;
  Reg::RegTensor<fp8_e4m3fn_t> result;
  const uint16_t turns = (columns + kLanes - 1) / kLanes;
  for (uint16_t row = 0; row < rows; ++row) {
    uint32_t rest = columns;
    for (uint16_t turn = 0; turn < turns; ++turn) {
      const uint32_t at = row * pitch + turn * kLanes;
      Reg::MaskReg mask = Reg::UpdateMask<float>(rest);
      LoadAsFloats(gate, a + at, mask);
      LoadAsFloats(up, b + at, mask);
      Reg::Muls(divisor, gate, -1.0F, mask);
      Reg::Exp(divisor, divisor, mask);
      Reg::Adds(divisor, divisor, 1.0F, mask);
      Reg::Div(gate, gate, divisor, mask);
      Reg::Mul(gate, gate, up, mask);
      Reg::Muls(gate, gate, scale, mask);
      Reg::Cast<fp8_e4m3fn_t, float, kQuantise>(result, gate, mask);
      Reg::StoreAlign<fp8_e4m3fn_t, Reg::StoreDist::DIST_PACK4_B32>(y + at, result, mask);
    }
  }
}

extern "C" __global__ __vector__ void swiglu(GM_ADDR x, GM_ADDR y, uint32_t rows, uint32_t columns, float scale) {
  GlobalTensor<bfloat16_t> x_gm;
  GlobalTensor<fp8_e4m3fn_t> y_gm;
  x_gm.SetGlobalBuffer((__gm__ bfloat16_t*)x);
  y_gm.SetGlobalBuffer((__gm__ fp8_e4m3fn_t*)y);
  const uint32_t pitch = (columns + kLanes - 1) / kLanes * kLanes;
  const uint32_t tile_rows = kTileElements / pitch;
  TPipe pipe;
  TQue<TPosition::VECIN, 2> gates;
  TQue<TPosition::VECIN, 2> ups;
  TQue<TPosition::VECOUT, 2> results;
  pipe.InitBuffer(gates, 2, kTileElements * sizeof(bfloat16_t));
  pipe.InitBuffer(ups, 2, kTileElements * sizeof(bfloat16_t));
  pipe.InitBuffer(results, 2, kTileElements);

  const uint64_t end = uint64_t{rows} * (GetBlockIdx() + 1) / GetBlockNum();
  for (uint64_t row = uint64_t{rows} * GetBlockIdx() / GetBlockNum(); row < end; row += tile_rows) {
    const auto count = static_cast<uint16_t>(end - row < tile_rows ? end - row : tile_rows);
    const uint32_t bytes = columns * sizeof(bfloat16_t);
    const DataCopyExtParams copy_in = {count, bytes, bytes, (pitch - columns) * 2 / 32, 0};
    LocalTensor<bfloat16_t> a = gates.AllocTensor<bfloat16_t>();
    LocalTensor<bfloat16_t> b = ups.AllocTensor<bfloat16_t>();
    DataCopyPad(a, x_gm[2 * row * columns], copy_in, {});
    DataCopyPad(b, x_gm[(2 * row + 1) * columns], copy_in, {});
    gates.EnQue(a);
    ups.EnQue(b);

    a = gates.DeQue<bfloat16_t>();
    b = ups.DeQue<bfloat16_t>();
    LocalTensor<fp8_e4m3fn_t> out = results.AllocTensor<fp8_e4m3fn_t>();
    asc_vf_call<GateRows>((__ubuf__ fp8_e4m3fn_t*)out.GetPhyAddr(), (__ubuf__ bfloat16_t*)a.GetPhyAddr(),
                          (__ubuf__ bfloat16_t*)b.GetPhyAddr(), count, columns, pitch, scale);
    gates.FreeTensor(a);
    ups.FreeTensor(b);
    results.EnQue(out);

    out = results.DeQue<fp8_e4m3fn_t>();
    DataCopyPad(y_gm[row * columns], out, {count, columns, (pitch - columns) / 32, 0, 0});
    results.FreeTensor(out);
  }
}

// Vector functions of the Ascend950, over tiles of 64 registers. Each takes `steps` turns of its loop in all.
#include "kernel_operator.h"

namespace Reg = AscendC::Reg;  // NOLINT(readability-identifier-naming): the vendor's name.
using Floats = Reg::RegTensor<float>;

constexpr uint32_t kLanes = 64;
constexpr uint32_t kTile = 64 * kLanes;

template <typename T = float, typename Step>
__aicore__ void Repeat(uint32_t steps, Step step) {
  const AscendC::LocalTensor<float> tiles(AscendC::TPosition::VECCALC, 0, 3 * kTile);
  AscendC::Duplicate(tiles, 1.0F, 3 * kTile);
  auto* x = reinterpret_cast<__ubuf__ T*>(tiles.GetPhyAddr());
  for (uint32_t tile = 0; tile < steps * kLanes / kTile; ++tile) {
    __VEC_SCOPE__ {
      Floats a, b;
      uint32_t rest = kTile;
      for (uint32_t i = 0; i < kTile; i += kLanes) {
        Reg::MaskReg mask = Reg::UpdateMask<float>(rest);
        step(x + i, x + kTile + i, x + 2 * kTile + i, a, b, mask);
      }
    }
  }
}

__global__ __vector__ void arithmetic(uint32_t steps) {
  Repeat(steps, [](__ubuf__ float* x, __ubuf__ float* y, __ubuf__ float* z, Floats& a, Floats& b, Reg::MaskReg& mask) {
    Reg::LoadAlign(a, x);
    Reg::LoadAlign(b, y);
    Reg::Mul(a, a, b, mask);
    Reg::Adds(a, a, 2.0F, mask);
    Reg::Sub(b, a, b, mask);
    Reg::Max(a, a, b, mask);
    Reg::Abs(a, a, mask);
    Reg::StoreAlign(z, a, mask);
  });
}

__global__ __vector__ void choices(uint32_t steps) {
  Repeat(steps, [](__ubuf__ float* x, __ubuf__ float* y, __ubuf__ float* z, Floats& a, Floats& b, Reg::MaskReg& mask) {
    Reg::MaskReg chosen;
    Reg::LoadAlign(a, x);
    Reg::LoadAlign(b, y);
    Reg::Compare<float, AscendC::CMPMODE::GT>(chosen, a, b, mask);
    Reg::Select(a, a, b, chosen);
    Reg::Add(b, a, b, chosen);
    Reg::Duplicate(a, 1.0F);
    Reg::Mul(a, a, b, mask);
    Reg::StoreAlign(z, a, mask);
  });
}

constexpr Reg::CastTrait kCast = {Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT, Reg::MaskMergeMode::ZEROING,
                                  AscendC::RoundMode::CAST_RINT};

__global__ __vector__ void casts(uint32_t steps) {
  Repeat<half>(steps, [](__ubuf__ half* x, __ubuf__ half*, __ubuf__ half* z, Floats& a, Floats& b, Reg::MaskReg& mask) {
    auto& narrow = reinterpret_cast<Reg::RegTensor<half>&>(b);
    Reg::LoadAlign<half, Reg::LoadDist::DIST_UNPACK_B16>(narrow, x);
    Reg::Cast<float, half, kCast>(a, narrow, mask);
    Reg::Muls(a, a, 0.5F, mask);
    Reg::Cast<half, float, kCast>(narrow, a, mask);
    Reg::StoreAlign<half, Reg::StoreDist::DIST_PACK_B32>(z, narrow, mask);
  });
}

__global__ __vector__ void sums(uint32_t steps) {
  Repeat(steps, [](__ubuf__ float* x, __ubuf__ float*, __ubuf__ float* z, Floats& a, Floats&, Reg::MaskReg& mask) {
    Reg::LoadAlign(a, x);
    Reg::ReduceSum(a, a, mask);
    Reg::Duplicate(a, a, mask);
    Reg::StoreAlign(z, a, mask);
  });
}

__global__ __vector__ void gathers(uint32_t steps) {
  Repeat(steps, [](__ubuf__ float* x, __ubuf__ float*, __ubuf__ float* z, Floats& a, Floats& b, Reg::MaskReg& mask) {
    auto& indices = reinterpret_cast<Reg::RegTensor<int32_t>&>(b);
    Reg::Arange(indices, 0);
    Reg::Gather(a, x, reinterpret_cast<Reg::RegTensor<uint32_t>&>(indices), mask);
    Reg::StoreAlign(z, a, mask);
  });
}

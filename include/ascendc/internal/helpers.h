// Types and small functions from inside the vendor's headers.
#pragma once

#include "basic/allocator.h"
#include "basic/builtins.h"
#include "basic/compare.h"
#include "basic/elementwise.h"
#include "basic/pipe.h"
#include "basic/utility.h"
#include "high_level/softmax.h"
#include "pointers/intrinsics.h"

#if !defined(ASCSIM_ARCH) || ASCSIM_ARCH == 2201
// A2 has no such numbers. The names are bytes, so that code for several chips compiles.
using fp4x2_e1m2_t = uint8_t;
using fp4x2_e2m1_t = uint8_t;
using fp8_e4m3fn_t = uint8_t;
using fp8_e5m2_t = uint8_t;
using fp8_e8m0_t = uint8_t;
namespace AscendC {
using ::fp8_e8m0_t;
struct mx_fp8_e4m3_t {};
struct mx_fp8_e5m2_t {};
struct mx_fp8_e8m0_t {};
}  // namespace AscendC
#endif

using std::conditional;

namespace AscendC {

// Traits

template <bool kValue>
struct BoolInst {
  using Type = BoolInst;
  static constexpr bool value = kValue;
};
using TrueType = BoolInst<true>;
using FalseType = BoolInst<false>;

template <typename...>
struct Tuple {};

template <auto kValue, auto... kAllowed>
constexpr bool SupportEnum() {
  return ((kValue == kAllowed) || ...);
}

template <typename T, int... kAllowed>
constexpr bool SupportBytes() {
  return ((sizeof(T) == kAllowed) || ...);
}

template <typename T>
struct SizeOfBits {
  static constexpr uint32_t value = ascsim::kIsPacked<T> ? 4 : 8 * sizeof(T);
};

// Memories

constexpr Hardware GetPhyType(TPosition position) {
  switch (ascsim::facade::SpaceOf(position)) {
    case ascsim::Space::kGm: return Hardware::GM;
    case ascsim::Space::kL1: return Hardware::L1;
    case ascsim::Space::kL0A: return Hardware::L0A;
    case ascsim::Space::kL0B: return Hardware::L0B;
    case ascsim::Space::kL0C: return Hardware::L0C;
    case ascsim::Space::kBiasTable: return Hardware::BIAS;
    case ascsim::Space::kFixBuffer: return position == TPosition::C2PIPE2GM ? Hardware::FIXBUF : Hardware::UB;
    default: return Hardware::UB;
  }
}

// Cores and their flags

inline int64_t GetBlockIdxImpl() { return GetBlockIdx(); }
inline int64_t GetSubBlockIdxImpl() { return GetSubBlockIdx(); }
inline int64_t GetSubBlockNumImpl() { return GetSubBlockNum(); }
inline int64_t GetTaskRationImpl() { return GetTaskRatio(); }

inline void SetSyncBaseAddr(uint64_t address) { set_ffts_base_addr(address); }
inline void SetSyncBaseAddrImpl(uint64_t address) { set_ffts_base_addr(address); }

// The argument of ffts_cross_core_sync.
constexpr uint16_t GetffstMsg(uint16_t mode, uint16_t flag) { return (flag & 15) << 8 | (mode & 3) << 4 | 1; }

// These serve the vendor's own tools, or change timing only. ascsim checks addresses and prints without them.
inline void InitDump(bool /*mixed*/, uint32_t /*bytes*/) {}
inline void InitDump(bool /*mixed*/, const uint8_t* /*start*/, uint32_t /*bytes*/) {}
template <typename T>
void OOMCheckAddrRange(T* /*start*/, uint64_t /*bytes*/) {}
inline void PreLoad(int64_t) {}

// The library

union NotNumUnion {
  float f;
  uint32_t i;
};

struct LastAxisShapeND {
  uint32_t m;
  uint32_t k;
};

struct ReduceLastND {
  uint32_t originalSrcM;
  uint32_t originalSrcK;
  uint32_t srcM;
  uint32_t srcK;
  uint32_t dstM;
  uint32_t dstK;
};

// The scratch space counts floats here, and not bytes.
constexpr SoftMaxTiling SoftMaxFlashV2TilingFuncImpl(uint32_t rows, uint32_t columns, uint32_t source_bytes,
                                                     uint32_t statistic_bytes, uint32_t tmp_floats,
                                                     bool is_update = false, bool is_basic_block = false,
                                                     bool is_nz = false, bool has_dense_statistics = false) {
  return SoftMaxFlashV2TilingFunc({rows, columns, rows, columns}, source_bytes, statistic_bytes, tmp_floats * 4,
                                  is_update, is_basic_block, is_nz, has_dense_statistics);
}

// Leaves zeros in the compare register, for a Select to put in the place of dropped elements.
template <typename T>
void DropOutBitModeInit(const LocalTensor<T>& scratch, ASCSIM_SITE) {
  const LocalTensor<int16_t> zeros = scratch.template ReinterpretCast<int16_t>();
  Duplicate<int16_t>(zeros, 0, uint64_t{128}, 1, 1, 8, site);
  PipeBarrier<PIPE_V>(site);
  SetCmpMask(zeros, site);
  PipeBarrier<PIPE_V>(site);
}
template <typename T = int16_t>
void DropOutBitModeInit(ASCSIM_SITE) {
  LocalTensor<T> scratch;
  PopStackBuffer<T, TPosition::LCM>(scratch, site);
  DropOutBitModeInit(scratch, site);
}

}  // namespace AscendC

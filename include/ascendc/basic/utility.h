// Small helpers and constants that kernels take from the vendor's namespace. internal/ has more of both.
#pragma once

#include "basic/core.h"
#include "basic/gather.h"
#include "basic/registers.h"
#include "pointers/intrinsics.h"

namespace AscendC {

constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
constexpr uint32_t ConstCeil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }
constexpr int32_t CeilDivision(int32_t a, int32_t b) { return b == 0 ? 0 : (a + b - 1) / b; }

template <bool condition, typename T, typename U>
using Conditional = std::conditional<condition, T, U>;

template <typename T, typename... Types>
constexpr bool SupportType() {
  return (std::is_same_v<T, Types> || ...);
}

template <typename T, typename Result = uint64_t>
Result GetScalarBitcodeValue(T value) {
  return ascsim::FromBits<Result>(ascsim::BitsOf(value));
}

constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
inline void GetArchVersion(uint32_t&, ASCSIM_SITE) {
  ascsim::FailUnsupported("GetArchVersion, whose value is not published,", site);
}

// Not in the vendor's manual.
struct AscendCUtils {
  static void SetOverflow(uint64_t keeps_infinity, ASCSIM_SITE) {
    SetSaturationFlag<SaturationMode::FLOAT>(keeps_infinity != 1, site);
  }

  template <typename T, bool isSetMask = true>
  static void SetMask(uint64_t high, uint64_t low, ASCSIM_SITE) {
    if (isSetMask) SetVectorMask<T>(high, low, site);
  }
  // Unlike SetVectorMask, a whole repeat of 64-bit lanes sets every bit.
  template <typename T, bool isSetMask = true>
  static void SetMask(int32_t lanes, ASCSIM_SITE) {
    if (isSetMask) SetVectorMask<T>(sizeof(T) == 8 && lanes == 32 ? 128 : lanes, site);
  }
  template <typename T>
  static void SetMaskCount(ASCSIM_SITE) {
    AscendC::SetMaskCount(site);
  }
  template <typename T>
  static void SetMaskNorm(ASCSIM_SITE) {
    AscendC::SetMaskNorm(site);
  }

  template <typename T>
  static __ubuf__ T* GetTemporaryBufferAddr(int32_t offset, int32_t /*count*/) {
    return reinterpret_cast<T*>(get_imm(offset));
  }
  template <typename T>
  static void FreeTemporaryBuffer(T*) {}

  static constexpr int32_t GetBitSize(int32_t bytes) { return bytes * 8; }
  static constexpr int32_t GetDefaultBlockNum() { return DEFAULT_BLK_NUM; }
  static int64_t GetRsvdCnt() { return static_cast<int64_t>(ascsim::facade::KeptByGatherMask()); }
  static constexpr int32_t GetC0Size() { return ONE_BLK_SIZE; }
  static constexpr int32_t GetC0Count(int32_t element_bytes) { return ONE_BLK_SIZE / element_bytes; }
};

enum class EngineType : int32_t { AIC = 1, AIV = 2 };

// Calls the function on one kind of core only.
template <EngineType engine, auto function, typename... Arguments>
void Async(Arguments... arguments) {
  if (ascsim::facade::ReadCoreType() == static_cast<int32_t>(engine)) function(arguments...);
}

// These steer a profiler or the overlap of tasks, so they change timing only.
inline void MetricsProfStart() {}
inline void MetricsProfStop() {}
inline void PrintTimeStamp(uint32_t) {}
template <pipe_t = PIPE_MTE3, pipe_t = PIPE_FIX, bool = false>
void SetNextTaskStart() {}
template <bool = false>
void WaitPreTaskEnd() {}

constexpr int32_t K_MAX_DIM = 8;
constexpr uint8_t B8_BYTE_SIZE = 1;
constexpr uint8_t B16_BYTE_SIZE = 2;
constexpr uint8_t B32_BYTE_SIZE = 4;
constexpr uint8_t ONE_BYTE_BIT_SIZE = 8;
constexpr uint32_t ONE_BLK_FLOAT_NUM = ONE_BLK_SIZE / sizeof(float);
constexpr uint32_t ONE_BLK_HALF_NUM = ONE_BLK_SIZE / sizeof(half);
constexpr uint32_t ONE_REPEAT_FLOAT_SIZE = ONE_REPEAT_BYTE_SIZE / sizeof(float);
constexpr uint32_t ONE_REPEAT_HALF_SIZE = ONE_REPEAT_BYTE_SIZE / sizeof(half);
constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = DEFAULT_REPEAT_STRIDE / 2;
constexpr uint64_t FULL_MASK = ~uint64_t{0};
constexpr uint32_t TOTAL_UB_SIZE = (ascsim::facade::kIsAscend950 ? 248 : 192) * 1024;
constexpr uint32_t TMP_UB_OFFSET =
    (ascsim::facade::kIsAscend950 ? 248 : 184) * 1024;  // The vendor's calls may use what lies above.
constexpr uint32_t TMP_UB_SIZE = 8 * 1024;
constexpr int32_t TOTAL_VEC_LOCAL_SIZE = TMP_UB_OFFSET;

}  // namespace AscendC

#ifndef TRACE_START
#define TRACE_START(...) void()
#define TRACE_STOP(...) void()
#endif

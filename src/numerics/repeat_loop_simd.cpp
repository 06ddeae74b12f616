#include "numerics/repeat_loop.h"

#include <bit>

#include "numerics/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/repeat_loop_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ascsim::num::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<uint8_t> kWhole;
constexpr hn::CappedTag<uint8_t, kBlockBytes> kPart;
constexpr size_t kPartBytes = hn::MaxLanes(kPart);

// It stores whole vectors, as a load of two narrower stores would wait for both.
HWY_INLINE void Pack(const BlockLayout layout, const uint8_t* from, uint8_t* packed) {
  const auto part = [&](uint32_t at) HWY_ATTR {
    const uint32_t block = at / kBlockBytes;
    return (layout.blocks >> block & 1) != 0
               ? hn::LoadU(kPart, from + size_t{block} * layout.block_stride + at % kBlockBytes)
               : hn::Zero(kPart);
  };
  for (uint32_t at = 0; at < layout.packed_bytes; at += hn::MaxLanes(kWhole)) {
#if HWY_TARGET == HWY_AVX3
    hn::StoreU(hn::Combine(kWhole, part(at + kBlockBytes), part(at)), kWhole, packed + at);
#else
    hn::StoreU(part(at), kWhole, packed + at);
#endif
  }
}

HWY_INLINE void Unpack(const RepeatLoop& loop, const uint8_t* packed, uint8_t* dst) {
  const size_t stride = loop.dst.block_stride;
  for (uint32_t blocks = loop.dst.blocks; blocks != 0; blocks &= blocks - 1) {
    const size_t block = std::countr_zero(blocks);
    for (size_t at = 0; at < kBlockBytes; at += kPartBytes) {
      const uint64_t bits = loop.written[block] >> at;
      uint8_t* to = dst + block * stride + at;
      const auto results = hn::LoadU(kPart, packed + block * kBlockBytes + at);
      const auto mask = hn::LoadMaskBits(kPart, reinterpret_cast<const uint8_t*>(&bits));
      hn::StoreU(hn::IfThenElse(mask, results, hn::LoadU(kPart, to)), kPart, to);
    }
  }
}

void RunRepeats(const RepeatLoop& loop, uint8_t* dst, const RepeatLoop::Sources& x, uint64_t scalar) {
  alignas(64) uint8_t packed[4][RepeatLoop::kMostInBatch * kRepeatBytes];
  for (size_t first = 0; first < loop.repeats; first += loop.batch) {
    const size_t repeats = HWY_MIN(loop.batch, loop.repeats - first);
    const auto source = [&](uint32_t i) HWY_ATTR {
      if (i >= loop.sources) return static_cast<const uint8_t*>(nullptr);
      const BlockLayout layout = loop.x[i];
      const uint8_t* from = x[i] + first * layout.repeat_stride;
      if (layout.is_direct) return from;
      for (size_t j = 0; j < repeats; ++j)
        Pack(layout, from + j * layout.repeat_stride, packed[i] + j * layout.packed_bytes);
      return static_cast<const uint8_t*>(packed[i]);
    };
    uint8_t* to = dst + first * loop.dst.repeat_stride;
    loop.kernel.run(loop.dst.is_direct ? to : packed[3], source(0), source(1),
                    loop.sources > 2 ? reinterpret_cast<uintptr_t>(source(2)) : scalar, repeats * loop.lanes);
    for (size_t j = 0; j < repeats && !loop.dst.is_direct; ++j)
      Unpack(loop, packed[3] + j * loop.dst.packed_bytes, to + j * loop.dst.repeat_stride);
  }
}

RepeatLoop::Function* FunctionHere() { return RunRepeats; }

}  // namespace
}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::num {

HWY_EXPORT(FunctionHere);

RepeatLoop::Function* RepeatLoopFunction() { return HWY_DYNAMIC_DISPATCH(FunctionHere)(); }

}  // namespace ascsim::num
#endif

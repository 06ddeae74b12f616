#include "numerics/repeat_loop.h"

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
constexpr size_t kWholeBytes = hn::MaxLanes(kWhole);
constexpr size_t kPartBytes = hn::MaxLanes(kPart);

// It stores whole vectors, as a load of two narrower stores would wait for both.
HWY_INLINE void Pack(const BlockLayout layout, const uint8_t* from, uint8_t* packed) {
  const auto part = [&](uint32_t at) HWY_ATTR {
    const uint32_t block = at / kBlockBytes;
    return (layout.blocks >> block & 1) != 0
               ? hn::LoadU(kPart, from + size_t{block} * layout.block_stride + at % kBlockBytes)
               : hn::Zero(kPart);
  };
#pragma GCC unroll 4
  for (uint32_t at = 0; at < kRepeatBytes; at += kWholeBytes) {
    if (at >= layout.packed_bytes) return;
#if HWY_TARGET == HWY_AVX3
    hn::StoreU(hn::Combine(kWhole, part(at + kBlockBytes), part(at)), kWhole, packed + at);
#else
    hn::StoreU(part(at), kWhole, packed + at);
#endif
  }
}

template <class D>
HWY_INLINE void Blend(D d, const RepeatLoop& loop, size_t at, const uint8_t* packed, uint8_t* to) {
  const auto mask = hn::LoadMaskBits(d, &loop.written[at / 8]);
  hn::StoreU(hn::IfThenElse(mask, hn::LoadU(d, packed + at), hn::LoadU(d, to)), d, to);
}

HWY_INLINE void Unpack(const RepeatLoop& loop, const BlockLayout layout, const uint8_t* packed, uint8_t* dst) {
  if (layout.block_stride == kBlockBytes) {
    for (size_t at = 0; layout.blocks >> at / kBlockBytes != 0; at += kWholeBytes)
      Blend(kWhole, loop, at, packed, dst + at);
    return;
  }
#pragma GCC unroll 8
  for (size_t at = 0; at < kRepeatBytes; at += kPartBytes) {
    if ((layout.blocks >> at / kBlockBytes & 1) != 0)
      Blend(kPart, loop, at, packed, dst + at / kBlockBytes * layout.block_stride + at % kBlockBytes);
  }
}

// With one repeat, no address of a store waits for a load.
template <bool kIsOne>
void RunRepeats(const RepeatLoop& loop, uint8_t* dst, const uint8_t* x, const uint8_t* y, const uint8_t* z,
                uint64_t scalar) {
  alignas(64) uint8_t packed[4][(kIsOne ? 1 : RepeatLoop::kMostInBatch) * kRepeatBytes];
  const size_t all = kIsOne ? 1 : loop.repeats;
  const size_t batch = kIsOne ? 1 : loop.batch;
  for (size_t first = 0; first < all; first += batch) {
    const size_t repeats = HWY_MIN(batch, all - first);
    const auto source = [&](uint32_t i, const uint8_t* from) HWY_ATTR {
      if (i >= loop.sources) return static_cast<const uint8_t*>(nullptr);
      const BlockLayout& layout = loop.x[i];
      from += first * layout.repeat_stride;
      if (layout.is_direct) return from;
      for (size_t j = 0; j < repeats; ++j)
        Pack(layout, from + j * layout.repeat_stride, packed[i] + j * layout.packed_bytes);
      return static_cast<const uint8_t*>(packed[i]);
    };
    const uint8_t* first_source = source(0, x);
    const uint8_t* second_source = source(1, y);
    if (loop.sources > 2) scalar = reinterpret_cast<uintptr_t>(source(2, z));
    uint8_t* to = dst + first * loop.dst.repeat_stride;
    if (loop.dst.is_direct) {
      loop.kernel.run(to, first_source, second_source, scalar, repeats * loop.lanes);
      continue;
    }
    loop.kernel.run(packed[3], first_source, second_source, scalar, repeats * loop.lanes);
    for (size_t j = 0; j < repeats; ++j)
      Unpack(loop, loop.dst, packed[3] + j * loop.dst.packed_bytes, to + j * loop.dst.repeat_stride);
  }
}

// Every operand is direct.
void RunRows(const RepeatLoop& loop, uint8_t* dst, const uint8_t* x, const uint8_t* y, const uint8_t* /*z*/,
             uint64_t scalar) {
  const auto run = loop.kernel.run;
  const size_t lanes = loop.lanes;
  const size_t dst_stride = loop.dst.repeat_stride;
  const size_t x_stride = loop.x[0].repeat_stride;
  const size_t y_stride = loop.x[1].repeat_stride;
  if (loop.sources < 2) y = nullptr;
  for (size_t left = loop.repeats; left > 0; --left, dst += dst_stride, x += x_stride, y += y_stride)
    run(dst, x, y, scalar, lanes);
}

RepeatLoop::Function* FunctionHere(const RepeatLoop& loop) {
  if (loop.repeats == 1) return RunRepeats<true>;
  const bool are_rows = loop.batch == 1 && loop.dst.is_direct && loop.sources < 3 && loop.sources > 0 &&
                        loop.x[0].is_direct && (loop.sources < 2 || loop.x[1].is_direct);
  return are_rows ? RunRows : RunRepeats<false>;
}

}  // namespace
}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::num {

HWY_EXPORT(FunctionHere);

RepeatLoop::Function* FunctionFor(const RepeatLoop& loop) { return HWY_DYNAMIC_DISPATCH(FunctionHere)(loop); }

}  // namespace ascsim::num
#endif

// Laying out local memory without a TPipe.
#pragma once

#include "basic/tensor.h"

namespace AscendC {

// In the order of ascsim::Space.
enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

// Hands out one memory from its lowest free address up.
template <Hardware hardware = Hardware::UB>
class LocalMemAllocator {
 public:
  LocalMemAllocator() : next_(ascsim::StaticBytes(kSpace)) {}

  uint32_t GetCurAddr() const { return next_; }

  template <TPosition position, typename T>
  LocalTensor<T> Alloc(uint32_t count, ASCSIM_SITE) {
    if (ascsim::facade::SpaceOf(position) != kSpace) {
      ascsim::FailBadArgument("LocalMemAllocator: this position is not in the allocator's memory", site);
    }
    const uint64_t bytes = ascsim::facade::BytesOf<PrimT<T>>(count);
    const uint32_t offset = next_;
    next_ = ascsim::EndOfAllocation(kSpace, offset, bytes, site);
    LocalTensor<T> tensor(ascsim::MakeBuffer(kSpace, ascsim::LocalAddress(kSpace, offset), next_ - offset, site),
                          position);
    tensor.SetSize(count);
    return tensor;
  }

  template <typename T>
  LocalTensor<T> Alloc(uint32_t count, ASCSIM_SITE) {
    return Alloc<kUsualPositions[static_cast<size_t>(hardware)], T>(count, site);
  }

  template <TPosition position, typename T, uint32_t count>
  LocalTensor<T> Alloc(ASCSIM_SITE) {
    return Alloc<position, T>(count, site);
  }

  template <typename T, uint32_t count>
  LocalTensor<T> Alloc(ASCSIM_SITE) {
    return Alloc<T>(count, site);
  }

  // For a TensorTrait whose shape is constant.
  template <typename Trait>
  LocalTensor<Trait> Alloc(ASCSIM_SITE) {
    return Alloc<Trait::tPos, Trait>(typename Trait::LiteLayoutType().GetSize(), site);
  }

 private:
  static constexpr auto kSpace = static_cast<ascsim::Space>(hardware);
  static constexpr TPosition kUsualPositions[8] = {TPosition::GM, TPosition::VECCALC,  TPosition::A1,
                                                   TPosition::A2, TPosition::B2,       TPosition::CO1,
                                                   TPosition::C2, TPosition::C2PIPE2GM};

  uint32_t next_;
};

}  // namespace AscendC

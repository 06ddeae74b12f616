// The memory in which a product packs its factors.
#pragma once

#include <cstdint>
#include <memory>

namespace ascsim::num {

struct PackingRoom {
  static constexpr uint32_t kColumns = 256;
  static constexpr uint32_t kRows = 48;
  static constexpr uint32_t kLineBytes = 2048;  // A slab of B then fills 512 KiB.
  // A little more than is needed keeps the lines off the same cache sets.
  static constexpr uint32_t kPitch = kLineBytes + 64;
  static constexpr uint32_t kStageBytes = 20 << 10;

  struct GiveBack {
    void operator()(PackingRoom* room) const;
  };

  // Cores take turns, so they share a few rooms, which stay in the host's cache.
  static std::unique_ptr<PackingRoom, GiveBack> Borrow();

  alignas(64) uint8_t stages[2][kStageBytes];
  alignas(64) uint8_t a[kRows * kPitch];
  alignas(64) uint8_t b[kColumns * kPitch];
};

}  // namespace ascsim::num

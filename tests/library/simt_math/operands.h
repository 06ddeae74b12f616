// Operands for SIMT's arithmetic: special values first, and then seeded ones.
#pragma once

#include <array>
#include <functional>
#include <string_view>
#include <vector>

#include "ascsim/launch.h"
#include "simt/short_vectors.h"

namespace ascsim::test {

// Each accessor has the name of the letter that asks for its kind of operand.
// NOLINTBEGIN(readability-identifier-naming)
struct Operands {
  float f(size_t at) const { return FromBits<float>(bits[at]); }
  Half h(size_t at) const { return Half::FromBits(bits[at]); }
  Bfloat16 b(size_t at) const { return Bfloat16::FromBits(bits[at]); }
  float2 F(size_t at) const { return FromBits<float2>(bits[at]); }
  half2 H(size_t at) const { return FromBits<half2>(bits[at]); }
  bfloat16x2_t B(size_t at) const { return FromBits<bfloat16x2_t>(bits[at]); }
  int32_t i(size_t at) const { return static_cast<int32_t>(bits[at]); }  // Also for e, an exponent, and n, an order.
  uint32_t u(size_t at) const { return static_cast<uint32_t>(bits[at]); }
  int64_t l(size_t at) const { return static_cast<int64_t>(bits[at]); }
  uint64_t m(size_t at) const { return bits[at]; }
  std::array<float, 5> floats() const { return {f(0), f(1), f(2), f(3), f(4)}; }

  std::array<uint64_t, 6> bits;
};
// NOLINTEND(readability-identifier-naming)

// All pairs of special values for the first two operands, and `seeded` more. One operand of 16 bits takes all values.
std::vector<Operands> SimtOperands(std::string_view kinds, size_t seeded);

// The two bits of CTRL that decide about saturation.
struct Saturation {
  bool keeps_infinities = true;
  bool ignores_suffix = true;
};

// Runs `body` as the one thread of a block on the Ascend950.
LaunchResult RunAsThread(std::function<void()> body, Saturation saturation = {});

}  // namespace ascsim::test

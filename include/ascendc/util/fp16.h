// The 16-bit floats of host code.
#pragma once

#include "ascsim/kernel/numbers.h"

namespace Ops::Base {

using fp16_t = ascsim::Half;

struct bfloat16 : ascsim::Bfloat16 {
  struct from_bits_t {};
  static constexpr from_bits_t from_bits() { return {}; }

  using ascsim::Bfloat16::Bfloat16;
  constexpr bfloat16() : ascsim::Bfloat16(0) {}
  constexpr bfloat16(uint16_t bits, from_bits_t) : ascsim::Bfloat16(FromBits(bits)) {}
};

}  // namespace Ops::Base

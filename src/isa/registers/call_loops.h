// Loops that each do all of a common register call in one pass. They give the bytes that its steps would.
#pragma once

#include <array>

#include "isa/registers/loops.h"

namespace ascsim::isa {

// The lanes that are off become zero. A second operand is `y`, or `scalar` where `y` is null. `mask` may be `dst`.
using MaskedLoop = void (*)(uint8_t* dst, const uint8_t* x, const uint8_t* y, uint64_t scalar, const uint8_t* mask);

struct CallLoops {
  // Those of the chosen vector target.
  static const CallLoops& Active();

  struct Arithmetic {
    num::BinaryOp op;
    decltype(num::Kernel::run) all_lanes;
    MaskedLoop masked;
  };

  // In place of a loop of numerics/. Null for most.
  const Arithmetic* InPlaceOf(num::Kernel dense) const;
  // Into a mask, with a null `mask` for all lanes. Null for inequality, where the chips differ, and for other types.
  MaskedLoop CompareOf(DType type, Comparison comparison) const {
    return type == DType::kFloat32 ? compare_floats[comparison]
           : type == DType::kInt32 ? compare_integers[comparison]
                                   : nullptr;
  }

  using Comparisons = num::EnumArray<Comparison::kNotEqual, MaskedLoop>;

  std::array<Arithmetic, 3> float_arithmetic;
  Comparisons compare_floats;
  Comparisons compare_integers;  // Signed, of 32 bits.
  ResizeLoop copy;
  // By lane width, as in RegisterLoops.
  std::array<ResizeLoop, 4> repeat_element;
  ResizeLoop repeat_block;
  // Gathers lanes of 32 bits if each of the host's vectors finds its elements in one vector, within `bytes`. Otherwise
  // it returns false and writes nothing.
  bool (*gather_near)(uint8_t* dst, const uint8_t* elements, const uint8_t* indices, size_t bytes);
};

}  // namespace ascsim::isa

#include "library/simt/estimates.h"

#include <algorithm>
#include <cmath>

#include "machine/simt/block.h"
#include "numerics/interval.h"

namespace ascsim::simt {
namespace {

// 0 unless this is a replay.
int LeanOf(const Block* block, const Behaviour& behaviour) {
  OpenArithmetic* const open = block != nullptr ? block->open_arithmetic() : nullptr;
  return open != nullptr ? open->Lean(behaviour, block->site()) : 0;
}

bool Rounds(float a, float b) { return std::islessgreater(double{a} * b, double{a * b}); }

}  // namespace

float Estimate(float value, const Behaviour& behaviour, DType type) {
  Core::Current().RelyOn(behaviour);
  const int lean = LeanOf(Block::CurrentOrNull(), behaviour);
  if (lean == 0 || !std::isfinite(value)) return value;
  if (behaviour.bound.kind == Bound::Kind::kSignOfZero) return value == 0 && lean < 0 ? -0.0F : value;
  if (value == 0) return value;
  const uint64_t moved = num::Leant(type, num::FromDouble(type, value), lean * static_cast<int>(behaviour.bound.ulps));
  return static_cast<float>(num::ToDouble(type, moved));
}

uint64_t Spread(Block& block, const Behaviour& behaviour, DType type, uint64_t bits, double spread) {
  block.core().RelyOn(behaviour);
  const int lean = spread > 0 ? LeanOf(&block, behaviour) : 0;
  if (lean == 0) return bits;
  return num::FromDouble(type, num::ToDouble(type, bits) + lean * spread,
                         lean < 0 ? Rounding::kFloor : Rounding::kCeil);
}

float SumOfProducts(float a, float b, float c, float d) {
  const float apart = a * b + c * d;
  Block* const block = Block::CurrentOrNull();
  if (block == nullptr || !(Rounds(a, b) || Rounds(c, d))) return apart;
  const Behaviour& behaviour = Behaviours().multiply_add;
  block->core().RelyOn(behaviour);
  const OpenArithmetic* const open = block->open_arithmetic();
  if (open == nullptr) return apart;
  const float first = std::fma(a, b, c * d);
  const float second = std::fma(c, d, a * b);
  if (first == apart && second == apart) return apart;
  const int lean = LeanOf(block, behaviour);
  if (lean != 0) return lean < 0 ? std::min({apart, first, second}) : std::max({apart, first, second});
  // A factor of 1 stands for a term that is no product.
  return !open->Fuses() ? apart : b != 1 ? first : second;
}

}  // namespace ascsim::simt

// compile/simt_code.cpp puts these in the place of the kernel's own operators.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" float ascsim_thread_sum(float a, float b, float c, float d) {
  return ascsim::simt::SumOfProducts(a, b, c, d);
}

extern "C" float ascsim_thread_difference(float a, float b, float c, float d) {
  return ascsim::simt::SumOfProducts(a, b, -c, d);
}

extern "C" float ascsim_thread_quotient(float a, float b) {
  namespace simt = ascsim::simt;
  if (simt::Block::CurrentOrNull() == nullptr) return a / b;
  const auto flushed = [](float x) { return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(0.0F, x) : x; };
  return simt::Estimate(flushed(flushed(a) / flushed(b)), simt::Behaviours().divide);
}
// NOLINTEND(readability-identifier-naming)

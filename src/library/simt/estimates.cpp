#include "library/simt/estimates.h"

#include <algorithm>
#include <cmath>

#include "ascsim/kernel/simt_math.h"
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

// Records that a result is open, and returns whether this is a replay.
bool MayFuse(Block& block) {
  block.core().RelyOn(Behaviours().multiply_add);
  return block.open_arithmetic() != nullptr;
}

// `fused` is what a compiler is likeliest to make.
float ChooseForm(Block& block, float apart, float fused, float fused_otherwise) {
  if (fused == apart && fused_otherwise == apart) return apart;
  const int lean = LeanOf(&block, Behaviours().multiply_add);
  if (lean == 0) return block.open_arithmetic()->Fuses() ? fused : apart;
  return lean < 0 ? std::min({apart, fused, fused_otherwise}) : std::max({apart, fused, fused_otherwise});
}

// Magnitudes.
struct ShortProduct {
  float exact = 0;
  float rounded = -1;
};
using ShortProducts = std::array<ShortProduct, 2>;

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
  if (block == nullptr || !(Rounds(a, b) || Rounds(c, d)) || !MayFuse(*block)) return apart;
  const float first = std::fma(a, b, c * d);
  const float second = std::fma(c, d, a * b);
  // A factor of 1 stands for a term that is no product.
  return ChooseForm(*block, apart, b != 1 ? first : second, second);
}

void NoteShortProduct(float exact, float rounded) {
  if (!std::islessgreater(exact, rounded)) return;
  auto& [latest, earlier] = Core::Current().State<ShortProducts>();
  earlier = std::exchange(latest, {std::abs(exact), std::abs(rounded)});
}

float SumOfShorts(float x, float y, DType type) {
  Block* const block = Block::CurrentOrNull();
  if (block == nullptr) return x + y;
  const auto unrounded = [&products = block->core().State<ShortProducts>()](float term) {
    const auto product = std::ranges::find(products, std::abs(term), &ShortProduct::rounded);
    return product != products.end() ? std::copysign(product->exact, term) : term;
  };
  if (!(std::islessgreater(unrounded(x), x) || std::islessgreater(unrounded(y), y)) || !MayFuse(*block)) return x + y;
  const auto sum = [&](double a, double b) {
    return static_cast<float>(num::ToDouble(type, num::FromDouble(type, a + b)));
  };
  const float second = sum(x, unrounded(y));
  return ChooseForm(*block, sum(x, y), unrounded(x) != x ? sum(unrounded(x), y) : second, second);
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
  return simt::Block::CurrentOrNull() != nullptr ? float{simt::math::Divide(a, b)} : a / b;
}
// NOLINTEND(readability-identifier-naming)

#include "support/cube.h"

#include "determinism/pinned.h"

namespace ascsim::test {
namespace {

// Both ways must give the pinned bits.
template <typename T>
void ExpectPinnedProduct(const char* hash) {
  constexpr ProductShape kShape = {9, 19, 45};
  const auto b = RandomValues<T>(size_t{kShape.k} * kShape.n, 2);
  const Gm<T> a_gm(RandomValues<T>(size_t{kShape.m} * kShape.k, 1));
  const Gm<T> b_gm(b);
  const Gm<T> transposed(Transposed(b, kShape.n));
  const auto tensor_at = [](uint8_t* output) {
    AscendC::GlobalTensor<AccumulatorFor<T>> c;
    c.SetGlobalBuffer(reinterpret_cast<AccumulatorFor<T>*>(output));
    return c;
  };
  const size_t bytes = size_t{kShape.m} * kShape.n * 4;
  ExpectPinnedHash(hash, Blocks(1, KernelType::kMix1To2), bytes,
                   [&](uint8_t* output) { MultiplyByObject(tensor_at(output), a_gm.tensor(), b_gm.tensor(), kShape); });
  ExpectPinnedHash(hash, Blocks(2, KernelType::kCube), bytes, [&](uint8_t* output) {
    MultiplyByHand(tensor_at(output), a_gm.tensor(), transposed.tensor(), kShape, {16, 16, 32 / sizeof(T)});
  });
}

TEST(Determinism, MatrixProducts) {
  ExpectPinnedProduct<half>("3d91623afd7f5fb6fb28a6ce4d26eb9c");
  ExpectPinnedProduct<bfloat16_t>("1f8e75ec3162e12d7dbb2ebefca6522c");
  ExpectPinnedProduct<float>("f6c735c2222b62f486995034cd945793");
  ExpectPinnedProduct<int8_t>("1612be25d8dcdfcc8663d0bd9f94a2ee");
}

}  // namespace
}  // namespace ascsim::test

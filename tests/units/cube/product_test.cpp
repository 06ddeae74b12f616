// The arithmetic of Mmad and of the Matmul object.
#include "ascsim/simd.h"
#include "support/cube.h"

namespace ascsim::test {
namespace {

using testing::IsEmpty;

constexpr ProductShape kRagged[] = {{1, 1, 1}, {1, 40, 300}, {17, 33, 47}, {50, 7, 133}, {7, 270, 21}};

template <typename T>
std::vector<uint64_t> ByObject(
    LaunchConfig config, const std::vector<T>& a, const std::vector<T>& b, ProductShape shape,
    const std::function<void()>& prepare = [] {}) {
  const Gm<T> a_gm(a);
  const Gm<T> b_gm(b);
  const Gm<AccumulatorFor<T>> c(size_t{shape.m} * shape.n);
  const auto kernel = [&] {
    prepare();
    MultiplyByObject(c.tensor(), a_gm.tensor(), b_gm.tensor(), shape);
    AscendC::SetSaturationFlag<AscendC::SaturationMode::FLOAT>(false);
  };
  EXPECT_THAT(Launch(config, kernel).diagnostics, IsEmpty());
  return Bits(c.values());
}

template <typename T>
void ExpectOneResultEveryWay() {
  for (const ProductShape shape : kRagged) {
    SCOPED_TRACE(testing::Message() << shape.m << " x " << shape.n << " x " << shape.k);
    const auto a = RandomValues<T>(size_t{shape.m} * shape.k, 1);
    const auto b = RandomValues<T>(size_t{shape.k} * shape.n, 2);
    const auto expected = Bits(ExpectedProduct(a, b, shape));
    const Gm<T> a_gm(a);
    const Gm<T> b_gm(Transposed(b, shape.n));
    for (const uint32_t threads : {1, 2}) {
      LaunchConfig mixed = Blocks(2, KernelType::kMix1To2);
      LaunchConfig cube = Blocks(3, KernelType::kCube);
      mixed.run.threads = cube.run.threads = threads;
      EXPECT_EQ(ByObject(mixed, a, b, shape), expected);
      constexpr uint32_t kFractal = 32 / sizeof(T);
      for (const ProductShape base : {ProductShape{16, 48, kFractal}, ProductShape{48, 32, 3 * kFractal}}) {
        const Gm<AccumulatorFor<T>> c(expected.size());
        EXPECT_THAT(
            Launch(cube, [&] { MultiplyByHand(c.tensor(), a_gm.tensor(), b_gm.tensor(), shape, base); }).diagnostics,
            IsEmpty());
        EXPECT_EQ(Bits(c.values()), expected);
      }
    }
  }
}

TEST(Product, MmadByHandEqualsTheMatmulObjectAndTheModel) {
  ExpectOneResultEveryWay<half>();
  ExpectOneResultEveryWay<bfloat16_t>();
  ExpectOneResultEveryWay<float>();
  ExpectOneResultEveryWay<int8_t>();
}

}  // namespace
}  // namespace ascsim::test

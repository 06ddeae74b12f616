// Transpose and TransData, against the place of each element.
#include "library/a950/cases.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): the tests name every call.

// `source_of` gives the place in the source of each result.
template <typename T>
void CheckMoves(size_t count, const std::function<void(const LocalTensor<T>&, const LocalTensor<T>&)>& call,
                const std::function<size_t(size_t)>& source_of) {
  const auto x = Trial(1).Mixed<T>(count);
  const auto y = ResultsOn950<T>(count, [&](const LocalTensor<T>& dst) { call(dst, In(x)); });
  ASSERT_EQ(y.size(), count);
  for (size_t i = 0; i < count; ++i) ASSERT_EQ(BitsOf(y[i]), BitsOf(x[source_of(i)])) << i;
}

template <typename T>
void CheckTranspose(TransposeType type, const ge::Shape& shape, const std::function<size_t(size_t)>& source_of) {
  tiling::ConfusionTransposeTiling tiling = {1, 6, 64};  // Only the interleaving one keeps these.
  GetTransposeTilingInfo(shape, 4096, sizeof(T), static_cast<uint32_t>(type), tiling);
  CheckMoves<T>(
      shape.GetShapeSize(), [&](const auto& dst, const auto& src) { Transpose(dst, src, type, tiling); }, source_of);
}

TEST(TransposeOn950, PermutesThreeAxesInEachType) {
  ForEachType<int8_t, uint8_t, int16_t, uint16_t, half, bfloat16_t, int32_t, uint32_t, float>([]<typename T>(T) {
    using enum TransposeType;
    const ge::Shape shape({3, 5, 7});
    CheckTranspose<T>(TRANSPOSE_ND2ND_021, ge::Shape({5, 7}), [](size_t i) { return i % 5 * 7 + i / 5; });
    CheckTranspose<T>(TRANSPOSE_ND2ND_021, shape, [](size_t i) { return i / 35 * 35 + i % 5 * 7 + i / 5 % 7; });
    CheckTranspose<T>(TRANSPOSE_ND2ND_102, shape, [](size_t i) { return i / 7 % 3 * 35 + i / 21 * 7 + i % 7; });
    CheckTranspose<T>(TRANSPOSE_ND2ND_210, shape, [](size_t i) { return i % 3 * 35 + i / 3 % 5 * 7 + i / 15; });
  });
}

TEST(TransposeOn950, InterleavesRowsIntoNz) {
  CheckTranspose<int8_t>(TransposeType::TRANSPOSE_ND2NZ_WITH_INTLV, ge::Shape({6, 64}),
                         [](size_t i) { return (i / 32 % 3 * 2 + i % 2) * 64 + i / 96 * 16 + i % 32 / 2; });
}

TEST(TransposeOn950, HasTheTypesOfA2) {
  CheckTranspose<float>(TransposeType::TRANSPOSE_ND2ND_ONLY, ge::Shape({16, 32}),
                        [](size_t i) { return i % 16 * 32 + i / 16; });
  // 2 batches of 3 heads, with 32 positions of 48 numbers. The source is in NZ, head by head.
  const auto in_source = [](size_t b, size_t n, size_t s, size_t d) {
    return (((b * 3 + n) * 3 + d / 16) * 32 + s) * 16 + d % 16;
  };
  const auto joined = [&](size_t i) { return in_source(i / 4608, i / 48 % 3, i / 144 % 32, i % 48); };
  const auto same = [](size_t i) { return i; };
  ForEachType<half, int32_t>([&]<typename T>(T) {
    using enum TransposeType;
    const ge::Shape shape({2, 3, 32, 48});
    CheckTranspose<T>(TRANSPOSE_NZ2ND_0213, shape, joined);
    CheckTranspose<T>(TRANSPOSE_NZ2NZ_0213, shape, [&](size_t i) {
      return in_source(i / 4608, i / 16 % 3, i / 144 % 32, i / 48 % 3 * 16 + i % 16);
    });
    CheckTranspose<T>(TRANSPOSE_NZ2ND_012_WITH_N, shape,
                      [&](size_t i) { return in_source(i / 4608, i / 1536 % 3, i / 48 % 32, i % 48); });
    CheckTranspose<T>(TRANSPOSE_NZ2ND_012_WITHOUT_N, shape, joined);
    // With whole strips of 16, joined heads in NZ lie where split ones do.
    CheckTranspose<T>(TRANSPOSE_NZ2NZ_012_WITH_N, shape, same);
    CheckTranspose<T>(TRANSPOSE_NZ2NZ_012_WITHOUT_N, shape, same);
  });
}

TEST(TransposeOn950, ReachesOnly65536BytesWithOneGather) {
  const auto findings = [](uint32_t columns) {
    return FindingsOn950([&] {
      const size_t count = size_t{128} * columns;
      Transpose(Ub<int8_t>(count), In(std::vector<int8_t>(count)), TransposeType::TRANSPOSE_ND2ND_021,
                {1, 128, columns});
    });
  };
  EXPECT_THAT(findings(512), testing::IsEmpty());
  EXPECT_THAT(findings(520), testing::ElementsAre(HasCode(Code::kBadArgument)));
}

constexpr TransDataConfig kToChannelGroups = {DataFormat::NCDHW, DataFormat::NDC1HWC0};

TEST(TransDataOn950, GroupsChannelsInEachType) {
  const auto layout = MakeLayout(MakeShape(1, 32, 1, 4, 4), MakeStride(512, 16, 16, 4, 1));
  const auto grouped = MakeLayout(MakeShape(1, 1, 2, 4, 4, 16), MakeStride(512, 512, 256, 64, 16, 1));
  const TransDataParams<decltype(layout), decltype(grouped)> params = {layout, grouped};
  ForEachType<int16_t, uint16_t, half, bfloat16_t>([&]<typename T>(T) {
    CheckMoves<T>(
        512, [&](const auto& dst, const auto& src) { TransData<kToChannelGroups>(dst, src, params); },
        [](size_t i) { return (i / 256 * 16 + i % 16) * 16 + i / 16 % 16; });
  });
}

}  // namespace
}  // namespace ascsim::test

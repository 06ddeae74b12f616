// What all calls share: the temporary buffer, the mask, findings and evidence.
#include "ascsim/error.h"
#include "library/high_level/testing.h"

namespace ascsim::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

auto Finding(Code code, const char* text) { return AllOf(HasCode(code), Field(&Diagnostic::text, HasSubstr(text))); }
LocalTensor<float> Ones() { return In(std::vector<float>(64, 1)); }

TEST(Call, ReportsATemporaryBufferThatIsTooSmallAtTheCallersLine) {
  const uint32_t line = __LINE__ + 1;
  const auto found = FindingsOf([] { AscendC::Sin(Ub<float>(64), Ones(), Ub<uint8_t>(64), 64); });
  ASSERT_THAT(found, ElementsAre(Finding(Code::kBadArgument, "Sin needs a temporary buffer of at least 384 bytes")));
  EXPECT_THAT(Format(found[0]), HasSubstr("call_test.cpp:" + std::to_string(line)));
}

TEST(Call, OnlyWarnsOfASmallTensorInABufferWithRoom) {
  const auto found = FindingsOf([] {
    LocalTensor<uint8_t> tmp = Ub<uint8_t>(384);
    tmp.SetSize(64);
    AscendC::Sin(Ub<float>(64), Ones(), tmp, 64);
  });
  EXPECT_THAT(found, ElementsAre(Field(&Diagnostic::severity, Severity::kWarning)));
}

TEST(Call, ReportsThatNoUbIsSpare) {
  EXPECT_THAT(FindingsOf([] {
                const auto x = Ones();
                const auto y = Ub<float>(64);
                Ub<uint8_t>(SpareLocal(Space::kUb, Site::Here()).bytes);
                AscendC::Tanh(y, x, 64);
              }),
              ElementsAre(Finding(Code::kOutOfMemory, "the UB that is not reserved has 0")));
}

TEST(Call, ClobbersItsTemporaryBuffer) {
  FindingsOf([] {
    const auto tmp = Ones();
    AscendC::Tanh(Ub<float>(64), Ones(), tmp.ReinterpretCast<uint8_t>(), 64);
    EXPECT_NE(Out(tmp, 1)[0], 1);
  });
}

TEST(Call, ReportsOperandsThatTheDeviceWouldOverwrite) {
  EXPECT_THAT(FindingsOf([] {
                const auto x = Ones();
                AscendC::Tanh(Ub<float>(64), x, x.ReinterpretCast<uint8_t>(), 64);
              }),
              ElementsAre(Finding(Code::kOverlap, "inside its temporary buffer")));
  EXPECT_THAT(FindingsOf([] {
                const auto x = Ones();
                AscendC::Silu(x, x, 64);
              }),
              ElementsAre(Finding(Code::kOverlap, "overlaps its destination")));
  RunClean([] {
    const auto x = Ones();
    AscendC::Floor(x, x, 64);
  });
}

TEST(Call, IsCheckedLikeAnyInstruction) {
  EXPECT_THAT(FindingsOf([] { AscendC::Floor(Ub<float>(64)[1], Ones(), 8); }), Contains(HasCode(Code::kMisaligned)));
  EXPECT_THAT(FindingsOf([] {
                const auto x = Ub<float>(64);
                const Gm<float> source(std::vector<float>(64, 1));
                AscendC::DataCopy(x, source.tensor(), 64);
                AscendC::Cos(Ub<float>(64), x, 64);
              }),
              testing::Not(testing::IsEmpty()));
}

TEST(Call, RefusesTypesAndShapesThatTheDeviceDoesNotTake) {
  EXPECT_THAT(FindingsOf([] { AscendC::Sin(Ub<int32_t>(8), Ub<int32_t>(8), 8); }),
              ElementsAre(IsFatal(Code::kBadArgument, "Sin does not take int32_t")));
  EXPECT_THAT(FindingsOf([] { AscendC::Sin(Ub<float>(8), Ones(), -1); }),
              ElementsAre(IsFatal(Code::kBadArgument, "the count is -1")));
  EXPECT_THAT(FindingsOf([] {
                AscendC::Sum(Ub<float>(8), Ones(), {2, 5, 5});
              }),
              ElementsAre(IsFatal(Code::kBadArgument, "20 bytes apart")));
  EXPECT_THAT(FindingsOf([] { AscendC::LayerNorm(Ones(), Ones(), Ones(), Ones(), Ones(), Ones(), 0.0F, {}); }),
              ElementsAre(IsFatal(Code::kBadArgument, "tiling")));
}

TEST(Call, LeavesTheMaskAsTheDeviceDoes) {
  RunClean([] {
    const auto x = Ones();
    AscendC::SetMaskCount();
    AscendC::SetVectorMask<float, AscendC::MaskMode::COUNTER>(3);
    AscendC::Floor(x, x, 64);
    AscendC::Adds<float, false>(x, x, 1, AscendC::MASK_PLACEHOLDER, 1, {});
    EXPECT_EQ(Out(x, 64), std::vector<float>(64, 2));
  });
}

TEST(Helpers, OverflowIsToInfinityOrSaturates) {
  static_assert(::min(3U, 5) == 3 && ::max(2.5F, 1) == 2.5F);
  RunClean([] {
    const auto x = In(std::vector<half>(16, 60000));
    const auto y = Ub<half>(16);
    for (const uint64_t mode : {0, 1}) {
      AscendC::AscendCUtils::SetOverflow(mode);
      AscendC::Add(y, x, x, 16);
      EXPECT_EQ(static_cast<float>(Out(y, 1)[0]), mode == 0 ? 65504 : INFINITY);
    }
  });
}

TEST(Sizes, AreTheVendorsFigures) {
  using namespace AscendC;
  const auto sizes = [](void (*function)(const TensorShape&, uint32_t, bool, uint32_t&, uint32_t&), uint32_t bytes) {
    TmpSizes found;
    function(Dims({4, 256}), bytes, true, found.most, found.least);
    return std::pair(found.most, found.least);
  };
  EXPECT_EQ(sizes(GetSinMaxMinTmpSize, 2), std::pair(16384U, 2048U));
  EXPECT_EQ(sizes(GetSinMaxMinTmpSize, 4), std::pair(8192U, 512U));
  EXPECT_EQ(sizes(GetFloorMaxMinTmpSize, 4), std::pair(0U, 0U));
  EXPECT_EQ(sizes(GetClampMaxMinTmpSize, 2), std::pair(1024U, 128U));
  EXPECT_EQ(sizes(GetLog2MaxMinTmpSize, 2), std::pair(4096U, 256U));
  TmpSizes power;
  GetPowerMaxMinTmpSize(Dims({1}), Dims({1024}), false, 4, false, power.most, power.least);
  EXPECT_EQ(std::pair(power.most, power.least), std::pair(20736U, 1536U));
  TmpSizes sort;
  GetSortMaxMinTmpSize(Dims({100}), ge::DT_FLOAT, ge::DT_UINT32, false, {}, sort.most, sort.least);
  EXPECT_EQ(sort.least, 1920U);
}

template <typename T>
void CheckLeastSizes() {
  using namespace AscendC;
  using Call = void (*)(const LocalTensor<T>&, const LocalTensor<T>&, const LocalTensor<uint8_t>&, uint32_t, Site);
  using Sizes = void (*)(const TensorShape&, uint32_t, bool, uint32_t&, uint32_t&);
#define SIZED(Name) \
  { Name<T>, Get##Name##MaxMinTmpSize }
  const std::pair<Call, Sizes> calls[] = {
      SIZED(Acos),    SIZED(Acosh),   SIZED(Asin), SIZED(Asinh), SIZED(Atan),  SIZED(Atanh), SIZED(Ceil),   SIZED(Cos),
      SIZED(Cosh),    SIZED(Digamma), SIZED(Erf),  SIZED(Erfc),  SIZED(Floor), SIZED(Frac),  SIZED(Lgamma), SIZED(Log2),
      SIZED(Sigmoid), SIZED(Sign),    SIZED(Sin),  SIZED(Sinh),  SIZED(Tan),   SIZED(Tanh),  SIZED(Trunc)};
#undef SIZED
  for (const auto& row : calls) {
    TmpSizes sizes;
    row.second(Dims({512}), sizeof(T), false, sizes.most, sizes.least);
    RunClean([&] { row.first(Ub<T>(512), In(std::vector<T>(512, T(1))), sizes.Least(), 512, Site::Here()); });
  }
}

TEST(Sizes, TheLeastIsEnough) {
  CheckLeastSizes<float>();
  CheckLeastSizes<half>();
}

TEST(Tilings, AreTheSameBytesAsAClassAndAsAStruct) {
  optiling::GroupNormTiling as_class;
  GroupNormTiling as_struct;
  GroupNormTiling saved;
  AscendC::GetGroupNormNDTilingInfo(Dims({2, 8, 3, 4}), 4096, 2, false, 2, as_class);
  AscendC::GetGroupNormNDTilingInfo(Dims({2, 8, 3, 4}), 4096, 2, false, 2, as_struct);
  ASSERT_EQ(as_class.GetDataSize(), sizeof(saved));
  as_class.SaveToBuffer(&saved, sizeof(saved));
  EXPECT_EQ(saved.dhwAlignSize, 64U);
  EXPECT_EQ(saved.factor, as_struct.factor);
  EXPECT_EQ(saved.smallShape, as_struct.smallShape);
}

TEST(Tilings, RefuseMalformedShapes) {
  LayerNormTiling layer;
  EXPECT_THROW(AscendC::GetLayerNormNDTilingInfo(Dims({8, 8}), 4096, 4, false, layer), Error);
  SoftMaxTiling softmax;
  EXPECT_THROW(AscendC::SoftMaxTilingFunc(Dims({8, 8}), 0, 4096, softmax), Error);
  AscendC::SoftMaxTilingFunc(Dims({8, 0}), 4, 4096, softmax);
  EXPECT_EQ(softmax.srcSize, 0U);
  RmsNormTiling rms;
  EXPECT_FALSE(AscendC::GetRmsNormTilingInfo(Dims({1, 1, 7}), Dims({1, 1, 7}), 4096, 4, rms));
}

}  // namespace
}  // namespace ascsim::test

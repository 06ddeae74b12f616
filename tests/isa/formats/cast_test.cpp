// The Ascend950's Cast. tests/python/test_formats.py holds its small floats to ml_dtypes and en_dtypes.
#include <bit>
#include <cmath>

#include "ascsim/dtype.h"
#include "ascsim/simd.h"
#include "isa/instruction_set.h"
#include "numerics/elements.h"
#include "support/kernel.h"
#include "support/oracle.h"
#include "support/paths.h"
#include "support/samples.h"

namespace ascsim::test {
namespace {

using enum DType;
using enum Rounding;
using testing::ElementsAre;
using testing::IsEmpty;
using Values = std::vector<uint64_t>;

constexpr uint64_t kKeepInfNan = uint64_t{1} << 48;
constexpr uint64_t kKeepNan = uint64_t{1} << 50;
constexpr uint64_t kWrap = uint64_t{1} << 59;
constexpr uint64_t kGlobal = uint64_t{1} << 60;

struct Modes {
  uint64_t ctrl = kGlobal | kKeepInfNan;
  uint8_t flags = 0;
  bool fast_paths = true;
};
constexpr Modes kSaturating = {kGlobal};
constexpr Modes kWrapping = {kGlobal | kKeepInfNan | kWrap};

LaunchConfig On950() {
  LaunchConfig config = Blocks(1);
  config.soc = FindSoc("Ascend950");
  return config;
}

void SetModes(Modes modes) { AscendC::SetCtrlSpr<48, 60>(static_cast<int64_t>(modes.ctrl >> 48)); }

void IssueCast(num::Conversion cast, uint8_t flags, const Operand& dst, const Operand& src, const Lanes& lanes) {
  facade::IssueUnary(Opcode::kCast, Site::Here(), lanes, dst.As(cast.to), src.As(cast.from), {}, 0,
                     static_cast<uint8_t>(cast.rounding) | flags);
}

// Each piece is cast twice, so that the second call comes from the decode cache.
Values Cast950(num::Conversion cast, const Values& x, Modes modes = {}) {
  constexpr size_t kPiece = 4096;
  Values results;
  for (size_t first = 0; first < x.size(); first += kPiece) {
    const size_t count = std::min(kPiece, x.size() - first);
    const Gm<uint8_t> source(num::Packed(cast.from, {x.data() + first, x.data() + first + count}));
    const Gm<uint8_t> decoded(ByteSize(cast.to, count));
    const Gm<uint8_t> cached(decoded.size());
    LaunchConfig config = On950();
    config.run.fast_paths = modes.fast_paths;
    const LaunchResult result = Launch(config, [&] {
      SetModes(modes);
      const auto src = Load(source);
      for (const Gm<uint8_t>* output : {&decoded, &cached}) {
        const auto dst = Ub<uint8_t>(output->size());
        IssueCast(cast, modes.flags, dst.operand(), src.operand(), Lanes::Count(static_cast<int64_t>(count)));
        Store(*output, dst);
      }
      SetModes({});
    });
    EXPECT_THAT(result.diagnostics, IsEmpty()) << num::Describe(cast);
    EXPECT_EQ(cached.values(), decoded.values()) << num::Describe(cast);
    for (size_t i = 0; i < count; ++i) results.push_back(num::LoadElement(cast.to, decoded.address(), i));
  }
  return results;
}

LaunchResult TryCast(num::Conversion cast, uint8_t flags = 0, const Lanes& lanes = Lanes::Count(8), Modes modes = {}) {
  const Gm<uint8_t> zeros(std::vector<uint8_t>(256));
  return Launch(On950(), [&] {
    SetModes(modes);
    const auto src = Load(zeros);
    IssueCast(cast, flags, Ub<uint8_t>(256).operand(), src.operand(), lanes);
    SetModes({});
  });
}

std::vector<num::Conversion> EveryCast() {
  std::vector<num::Conversion> casts;
  for (const isa::Signature& pair : isa::InstructionsOf(FindSoc("Ascend950"))[Opcode::kCast].signatures) {
    for (const DType from : pair.from.Members()) {
      for (const DType to : pair.to.Members()) {
        for (const Rounding mode : {kNone, kNearestEven, kFloor, kCeil, kNearestAway, kTrunc, kOdd, kHybrid}) {
          if (pair.Takes(mode)) casts.push_back({from, to, mode});
        }
      }
    }
  }
  return casts;
}

Values Operands(DType type) {
  Values x = num::Samples(type == kFloat64 || type == kComplex64 ? kInt64 : type == kComplex32 ? kInt32 : type);
  if (EnvironmentVariable("ASCSIM_EXHAUSTIVE").empty()) x.resize(4090);
  return x;
}

Values OfFloats(const std::vector<float>& values) { return Bits(values); }

template <class Expected>
void ExpectEach(num::Conversion cast, const Values& x, const Values& got, Expected expected) {
  for (size_t i = 0; i < x.size(); ++i) {
    ASSERT_EQ(got.at(i), expected(x[i])) << num::Describe(cast) << " of 0x" << std::hex << x[i];
  }
}

bool MpfrKnows(DType type) { return !num::IsTinyFloat(type) && !IsComplex(type) && type != kFloat64; }

TEST(Cast950, RoundsAndClampsAsMpfrDoes) {
  size_t checked = 0;
  for (const num::Conversion cast : EveryCast()) {
    if (!MpfrKnows(cast.from) || !MpfrKnows(cast.to) || (cast.from == kInt32 && cast.to == kFloat16)) continue;
    const Values x = Operands(cast.from);
    ExpectEach(cast, x, Cast950(cast, x), [&](uint64_t bits) { return oracle::Convert(cast, bits); });
    ++checked;
  }
  EXPECT_EQ(checked, 128U);
}

TEST(Cast950, KeepsTheLowBitsWithoutSaturation) {
  for (const num::Conversion cast : EveryCast()) {
    if (!MpfrKnows(cast.from) || IsFloat(cast.to) || !MpfrKnows(cast.to)) continue;
    const bool always_clamps =
        (cast.from == kInt16 && cast.to == kUint32) || (cast.from == kFloat16 && cast.to == kInt16);
    const Values x = Operands(cast.from);
    ExpectEach(cast, x, Cast950(cast, x, kWrapping), [&](uint64_t bits) -> uint64_t {
      if (always_clamps) return oracle::Convert(cast, bits);
      if (!IsFloat(cast.from)) return oracle::Convert({cast.from, kInt64, kNone}, bits) & num::AllBits(cast.to);
      const uint64_t wide = oracle::Convert({cast.from, kFloat32, cast.from == kFloat32 ? cast.rounding : kNone}, bits);
      const double whole = FromBits<float>(oracle::Convert({kFloat32, kFloat32, cast.rounding}, wide));
      if (!std::isfinite(whole)) return oracle::Convert(cast, bits);
      return static_cast<uint64_t>(static_cast<num::Int128>(std::fmod(whole, 0x1p64))) & num::AllBits(cast.to);
    });
  }
}

TEST(Cast950, HasTheSameBitsOnEveryPath) {
  const std::string original = SimdTarget();
  for (const num::Conversion cast : EveryCast()) {
    Values x = Operands(cast.from);
    if (!num::IsTinyFloat(cast.to)) x.resize(std::min<size_t>(x.size(), x.size() / 8 + 7) & ~size_t{1});
    for (const uint64_t ctrl : {kGlobal | kKeepInfNan | kWrap, kGlobal, kGlobal | kKeepNan}) {
      const Values defined = Cast950(cast, x, {.ctrl = ctrl, .fast_paths = false});
      for (const std::string& target : SimdTargets()) {
        SetSimdTarget(target);
        EXPECT_EQ(Cast950(cast, x, {ctrl}), defined) << num::Describe(cast) << " on " << target;
      }
    }
  }
  SetSimdTarget(original);
}

TEST(Cast950, TakesItsOwnSatModeOnlyWhileBit60IsClear) {
  const Values x = OfFloats({1e6, 65537});
  const auto results = [&](uint64_t ctrl, uint8_t flags) {
    return Values{Cast950({kFloat32, kFloat16, kNearestEven}, x, {ctrl, flags})[0],
                  Cast950({kFloat32, kInt16, kNearestEven}, x, {ctrl, flags})[1]};
  };
  constexpr uint8_t kSat = kCastOfRegister | kCastSaturates;
  EXPECT_THAT(results(kGlobal | kKeepInfNan | kWrap, kSat), ElementsAre(0x7C00, 1));
  EXPECT_THAT(results(kGlobal | kKeepInfNan, kCastOfRegister), ElementsAre(0x7C00, 0x7FFF));
  EXPECT_THAT(results(kGlobal | kWrap, kCastOfRegister), ElementsAre(0x7BFF, 1));
  EXPECT_THAT(results(kKeepInfNan | kWrap, kSat), ElementsAre(0x7BFF, 0x7FFF));
  EXPECT_THAT(results(0, kCastOfRegister), ElementsAre(0x7C00, 1));
  EXPECT_THAT(results(kKeepInfNan | kWrap, 0), ElementsAre(0x7BFF, 0x7FFF));
}

TEST(Cast950, SaturatesTheFloatsOfEightBits) {
  const Values x = OfFloats({1e9, -1e9, INFINITY, -INFINITY, NAN});
  const num::Conversion e4m3 = {kFloat32, kFloat8E4m3, kNearestEven};
  const num::Conversion e5m2 = {kFloat32, kFloat8E5m2, kNearestEven};
  const num::Conversion hif8 = {kFloat32, kHifloat8, kNearestAway};
  EXPECT_THAT(Cast950(e4m3, x), testing::Each(0x7F));
  EXPECT_THAT(Cast950(e5m2, x), ElementsAre(0x7C, 0xFC, 0x7C, 0xFC, 0x7F));
  EXPECT_THAT(Cast950(hif8, x), ElementsAre(0x6F, 0xEF, 0x6F, 0xEF, 0x80));
  EXPECT_THAT(Cast950(e4m3, x, kSaturating), ElementsAre(0x7E, 0xFE, 0x7E, 0xFE, 0));
  EXPECT_THAT(Cast950(e5m2, x, kSaturating), ElementsAre(0x7B, 0xFB, 0x7B, 0xFB, 0));
  EXPECT_THAT(Cast950(hif8, x, {kGlobal | kKeepNan}), ElementsAre(0x6E, 0xEE, 0x6E, 0xEE, 0));
  EXPECT_THAT(Cast950(e4m3, x, {kGlobal | kKeepNan}), ElementsAre(0x7E, 0xFE, 0x7E, 0xFE, 0x7F));
}

TEST(Cast950, DoesNotSaturateThePairsWithoutASatMode) {
  EXPECT_THAT(Cast950({kFloat16, kBfloat16, kNearestEven}, {0xFC00, 0x7E00}, kSaturating), ElementsAre(0xFF80, 0x7FFF));
  EXPECT_THAT(Cast950({kFloat16, kFloat16, kFloor}, {0xFC00, 0x7E00}, kSaturating), ElementsAre(0xFC00, 0x7FFF));
  EXPECT_THAT(Cast950({kHifloat8, kFloat16, kNone}, {0xEF, 0x80}, kSaturating), ElementsAre(0xFC00, 0x7FFF));
  EXPECT_THAT(Cast950({kBfloat16, kFloat16, kNearestEven}, {0xFF80, 0x7FC0}, kSaturating), ElementsAre(0xFBFF, 0));
}

// 16, 20 and 24 are 0x40, 0x41 and 0x42, and 1 and 1.125 are 8 and 9.
TEST(Cast950, RoundsHybridByTheLastBitsOfItsSource) {
  const num::Conversion of_float = {kFloat32, kHifloat8, kHybrid};
  // 17 loses a quarter of a step, which is 0x1000 in 14 bits. The threshold adds its top 7 bits to that.
  EXPECT_THAT(Cast950(of_float, {0x41881020, 0x41881021, 0xC1881020, 0x41800001}), ElementsAre(0x41, 0x40, 0xC1, 0x40));
  EXPECT_THAT(Cast950(of_float, OfFloats({1.0625, 1.0624, 16, 0, 0x1p-23, 0x1.fp-24, 32768})),
              ElementsAre(9, 8, 0x41, 0, 1, 0, 0x6F));
  // A half's threshold is a quarter of a step if its last bit is clear, and else three quarters.
  EXPECT_THAT(Cast950({kFloat16, kHifloat8, kHybrid}, {0x4C00, 0x4C40, 0x4C41, 0x4CC1, 0x4D00, 1, 2, 3}),
              ElementsAre(0x40, 0x41, 0x40, 0x41, 0x41, 0, 1, 1));
}

TEST(Cast950, MovesOnlyTheExponentOfAnE8m0) {
  EXPECT_THAT(Cast950({kBfloat16, kFloat8E8m0, kNone}, {0x3FFF, 0xC000, 0x007F, 0x7F7F, 0x7F80, 0xFFC0}),
              ElementsAre(127, 128, 0, 254, 255, 255));
  EXPECT_THAT(Cast950({kFloat8E8m0, kBfloat16, kNone}, {0, 1, 127, 255}), ElementsAre(0, 0x80, 0x3F80, 0x7FC0));
}

TEST(Cast950, ScalesAnInt32ByOneUntilTheKernelSaysOtherwise) {
  const Gm<int32_t> x(std::vector<int32_t>{3, -2049, 70000});
  const Gm<half> plain(3);
  const Gm<half> scaled(3);
  const LaunchResult result = Launch(On950(), [&] {
    const auto src = Load(x);
    const auto dst = Ub<half>(3);
    for (int i = 0; i < 2; ++i) AscendC::Cast(dst, src, AscendC::RoundMode::CAST_CEIL, 3);
    Store(plain, dst);
    AscendC::SetDeqScale(half(0.5));
    AscendC::Cast(dst, src, AscendC::RoundMode::CAST_NONE, 3);
    Store(scaled, dst);
  });
  EXPECT_THAT(result.diagnostics, IsEmpty());
  EXPECT_THAT(Bits(plain.values()), ElementsAre(0x4200, 0xE800, 0x7C00));
  EXPECT_THAT(Bits(scaled.values()), ElementsAre(0x3E00, 0xE400, 0x7846));
}

TEST(Cast950, CastsDoublesAsTheVendorsSoftwareDoes) {
  const Values x = Bits<double>({1 + 0x1p-24, -1 - 0x3p-24, 1e300, -0.0, -0x1p-128, 0x1.8p-127, -HUGE_VAL, NAN});
  EXPECT_THAT(Cast950({kFloat64, kFloat32, kNearestEven}, x),
              ElementsAre(0x3F800000, 0xBF800002, 0x7F800000, 0, 0, 0x00400000, 0xFF800000, 0x7F800001));
  EXPECT_THAT(Cast950({kFloat64, kBfloat16, kFloor}, x),
              ElementsAre(0x3F80, 0xBF81, 0x7F80, 0, 0, 0x0040, 0xFF80, 0x7F81));
  EXPECT_THAT(Cast950({kFloat64, kFloat32, kTrunc}, {0x7FF0000000000001}), ElementsAre(0x7F800000));
  EXPECT_THAT(Cast950({kFloat64, kInt32, kTrunc}, x, kWrapping),
              ElementsAre(1, 0xFFFFFFFF, 0x7FFFFFFF, 0, 0, 0, 0x80000000, 0));
  EXPECT_THAT(Cast950({kFloat64, kInt64, kTrunc}, Bits<double>({-2.5, 0x1p63})),
              ElementsAre(0 - uint64_t{2}, INT64_MAX));

  const num::Conversion widen = {kInt64, kFloat64, kNearestEven};
  const Values whole = Operands(kInt64);
  ExpectEach(widen, whole, Cast950(widen, whole),
             [](uint64_t bits) { return BitsOf(static_cast<double>(static_cast<int64_t>(bits))); });
  EXPECT_THAT(Cast950({kInt64, kFloat64, kCeil}, {(uint64_t{1} << 53) + 1}), ElementsAre(BitsOf(0x1p53 + 2)));
}

TEST(Cast950, CastsEachPartOfAComplexNumber) {
  for (const num::Conversion cast : EveryCast()) {
    if (!IsComplex(cast.from)) continue;
    const num::Conversion part = {PartOf(cast.from), PartOf(cast.to), cast.rounding};
    const Values parts = Operands(part.from);
    Values x;
    for (size_t i = 0; i < parts.size(); i += 2) x.push_back(parts[i] | parts[i + 1] << BitWidth(part.from));
    ExpectEach(cast, x, Cast950(cast, x), [&](uint64_t bits) {
      return oracle::Convert(part, bits & num::AllBits(part.from)) | oracle::Convert(part, bits >> BitWidth(part.from))
                                                                         << BitWidth(part.to);
    });
  }
}

TEST(Cast950, RefusesByName) {
  const auto expect = [](const LaunchResult& result, Code code, const char* text) {
    EXPECT_THAT(result.diagnostics, ElementsAre(IsFatal(code, text)));
  };
  expect(TryCast({kFloat32, kHifloat8, kNearestEven}), Code::kBadArgument, "it takes CAST_ROUND, CAST_HYBRID");
  expect(TryCast({kFloat16, kFloat32, kNearestEven}), Code::kBadArgument, "does not take CAST_RINT");
  EXPECT_THAT(TryCast({kFloat16, kFloat32, kNearestEven}, kCastOfRegister).diagnostics, IsEmpty());
  expect(TryCast({kFloat16, kFloat32, kNone}, 0xFF), Code::kBadArgument, "an unknown mode");
  expect(TryCast({kFloat16, kFloat8E4m3, kNearestEven}), Code::kUnsupported, "from half to fp8_e4m3fn_t");
  expect(TryCast({kInt32, kFloat16, kNone}, kCastOfRegister), Code::kBadArgument, "takes tensors");
  expect(TryCast({kBfloat16, kFloat4E2m1, kFloor}, 0, Lanes::Count(3)), Code::kBadArgument,
         "fp4x2_e2m1_t needs a count");
  expect(TryCast({kFloat64, kFloat32, kFloor}, 0, facade::MaskedLanes<true>(8, 1)), Code::kBadArgument,
         "takes a count");
  expect(TryCast({kFloat64, kFloat32, kFloor}, 0, Lanes::Count(8), {kKeepInfNan}), Code::kUnsupported, "CTRL bit 48");
}

TEST(Cast950, IsAssumedWhereTheSourcesDisagree) {
  const auto label = [](num::Conversion cast, Modes modes = {}) {
    return TryCast(cast, 0, Lanes::Count(8), modes).evidence.begin()->second;
  };
  EXPECT_EQ(label({kFloat32, kHifloat8, kNearestAway}), Evidence::kDocumented);
  EXPECT_EQ(label({kFloat32, kHifloat8, kHybrid}), Evidence::kAssumed);
  EXPECT_EQ(label({kFloat16, kInt8, kTrunc}, kWrapping), Evidence::kDocumented);
  EXPECT_EQ(label({kFloat16, kInt16, kTrunc}, kWrapping), Evidence::kAssumed);
  EXPECT_EQ(label({kFloat16, kFloat16, kCeil}), Evidence::kAssumed);
}

}  // namespace
}  // namespace ascsim::test

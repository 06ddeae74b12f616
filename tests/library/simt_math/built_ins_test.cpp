// What the device has built in, against MPFR and the vendor's tables of special values.
#include <gmock/gmock.h>
#include <mpfr.h>

#include <cmath>

#include "library/simt_math/device.h"
#include "library/simt_math/operands.h"
#include "support/oracle.h"

namespace ascsim::test {
namespace {

constexpr DType kFloat = DType::kFloat32;
constexpr size_t kSeeded = 20000;

using Formula = std::function<uint64_t(const Operands&)>;

void ExpectSame(const std::string& what, const std::vector<Operands>& all, const Formula& actual,
                const Formula& expected) {
  std::vector<uint64_t> results(all.size());
  const auto run = [&] {
    for (size_t i = 0; i < all.size(); ++i) results[i] = actual(all[i]);
  };
  ASSERT_TRUE(RunAsThread(run).completed());
  for (size_t i = 0; i < all.size(); ++i) {
    ASSERT_EQ(results[i], expected(all[i])) << what << std::hex << " of " << all[i].bits[0] << ", " << all[i].bits[1];
  }
}

uint64_t Flushed(DType type, uint64_t bits) {
  const uint64_t sign = uint64_t{1} << (BitWidth(type) - 1);
  const uint64_t smallest = type == kFloat ? 0x800000 : type == DType::kFloat16 ? 0x400 : 0x80;
  return bits % sign < smallest ? bits & sign : bits % (2 * sign);
}

uint64_t Flushing(num::UnaryOp op, DType type, uint64_t x) {
  return Flushed(type, oracle::Apply(op, type, Flushed(type, x)));
}

uint64_t FlushingQuotient(DType type, const Operands& x) {
  return Flushed(type, oracle::Apply(num::BinaryOp::kDiv, type, Flushed(type, x.bits[0]), Flushed(type, x.bits[1])));
}

uint64_t FlushingPower(const Operands& x) {
  mpfr_t base, exponent, power;
  mpfr_inits2(24, base, exponent, power, nullptr);
  mpfr_set_flt(base, FromBits<float>(Flushed(kFloat, x.bits[0])), MPFR_RNDN);
  mpfr_set_flt(exponent, FromBits<float>(Flushed(kFloat, x.bits[1])), MPFR_RNDN);
  mpfr_set_prec(power, 200);
  mpfr_pow(power, base, exponent, MPFR_RNDN);
  const float result = mpfr_get_flt(power, MPFR_RNDN);
  mpfr_clears(base, exponent, power, nullptr);
  return std::isnan(result) ? 0x7FFFFFFF : Flushed(kFloat, BitsOf(result));
}

TEST(SimtBuiltIns, EstimatesAreCorrectlyRoundedWithoutSubnormals) {
  using num::UnaryOp;
  const std::vector<Operands> all = SimtOperands("ff", kSeeded);
  ExpectSame(
      "exp", all, [](auto& x) { return BitsOf(device::__expf(x.f(0))); },
      [](auto& x) { return Flushing(UnaryOp::kExp, kFloat, x.u(0)); });
  ExpectSame(
      "log", all, [](auto& x) { return BitsOf(device::__logf(x.f(0))); },
      [](auto& x) { return Flushing(UnaryOp::kLn, kFloat, x.u(0)); });
  ExpectSame(
      "sqrt", all, [](auto& x) { return BitsOf(device::__sqrtf(x.f(0))); },
      [](auto& x) { return Flushing(UnaryOp::kSqrt, kFloat, x.u(0)); });
  ExpectSame(
      "quotient", all, [](auto& x) { return BitsOf(device::__fdividef(x.f(0), x.f(1))); },
      [](auto& x) { return FlushingQuotient(kFloat, x); });
  ExpectSame(
      "pow", all, [](auto& x) { return BitsOf(device::__powf(x.f(0), x.f(1))); }, FlushingPower);
}

TEST(SimtBuiltIns, PowersThatAreTiesRoundToEven) {
  std::vector<Operands> all;
  for (int odd = 4097; odd < 5790; odd += 2) all.push_back({BitsOf(static_cast<float>(odd)), BitsOf(2.0F)});
  for (int odd = 257; odd < 322; odd += 2) {
    all.push_back({BitsOf(static_cast<float>(-odd) * 0x1p30F), BitsOf(3.0F)});
    all.push_back({BitsOf(static_cast<float>(odd * odd) * 0x1p-80F), BitsOf(1.5F)});
  }
  ExpectSame(
      "pow", all, [](auto& x) { return BitsOf(device::__powf(x.f(0), x.f(1))); }, FlushingPower);
}

TEST(SimtBuiltIns, FmaRoundsOnce) {
  std::vector<Operands> all = SimtOperands("fff", kSeeded);
  // A product that is a tie, beside a term that double cannot hold with it.
  for (const float term : {0x1p-60F, -0x1p-60F}) all.push_back({BitsOf(4097.0F), BitsOf(4097.0F), BitsOf(term)});
  ExpectSame(
      "fma", all, [](auto& x) { return BitsOf(device::__fma(x.f(0), x.f(1), x.f(2))); },
      [](auto& x) { return oracle::FusedMultiplyAdd(kFloat, kFloat, x.u(0), x.u(1), x.u(2)); });
}

template <typename T>
void ExpectShortArithmetic(std::string_view kinds) {
  using num::BinaryOp;
  constexpr DType kType = kDTypeOf<T>;
  const std::vector<Operands> all = SimtOperands(kinds, kSeeded);
  const auto at = [](const Operands& x, size_t index) { return T::FromBits(x.bits[index]); };
  const auto exact = [&](BinaryOp op) -> Formula {
    return [=](auto& x) { return oracle::Apply(op, kType, at(x, 0).bits(), at(x, 1).bits()); };
  };
  const auto fused = [&](auto& x) {
    return oracle::FusedMultiplyAdd(kType, kType, at(x, 0).bits(), at(x, 1).bits(), at(x, 2).bits());
  };
  ExpectSame(
      "sum", all, [&](auto& x) { return __hadd(at(x, 0), at(x, 1)).bits(); }, exact(BinaryOp::kAdd));
  ExpectSame(
      "difference", all, [&](auto& x) { return __hsub(at(x, 0), at(x, 1)).bits(); }, exact(BinaryOp::kSub));
  ExpectSame(
      "product", all, [&](auto& x) { return __hmul(at(x, 0), at(x, 1)).bits(); }, exact(BinaryOp::kMul));
  ExpectSame(
      "max", all, [&](auto& x) { return __hmax_nan(at(x, 0), at(x, 1)).bits(); }, exact(BinaryOp::kMax));
  ExpectSame(
      "min", all, [&](auto& x) { return __hmin_nan(at(x, 0), at(x, 1)).bits(); }, exact(BinaryOp::kMin));
  ExpectSame(
      "quotient", all, [&](auto& x) { return __hdiv(at(x, 0), at(x, 1)).bits(); },
      [](auto& x) { return FlushingQuotient(kType, x); });
  ExpectSame(
      "fma", all, [&](auto& x) { return __hfma(at(x, 0), at(x, 1), at(x, 2)).bits(); }, fused);
  ExpectSame(
      "fma_relu", all, [&](auto& x) { return __hfma_relu(at(x, 0), at(x, 1), at(x, 2)).bits(); },
      [&](auto& x) { return fused(x) >= 0x8000 ? 0 : fused(x); });
}

TEST(SimtBuiltIns, ShortFloatsRoundOnce) {
  ExpectShortArithmetic<half>("hhh");
  ExpectShortArithmetic<bfloat16_t>("bbb");
}

TEST(SimtBuiltIns, HalfEstimatesAreCorrectlyRoundedOnAllValues) {
  using num::UnaryOp;
  constexpr DType kHalf = DType::kFloat16;
  const std::vector<Operands> all = SimtOperands("h", 0);
  ExpectSame(
      "hexp", all, [](auto& x) { return hexp(x.h(0)).bits(); },
      [](auto& x) { return oracle::Apply(UnaryOp::kExp, kHalf, x.u(0)); });
  ExpectSame(
      "hlog", all, [](auto& x) { return hlog(x.h(0)).bits(); },
      [](auto& x) { return Flushing(UnaryOp::kLn, kHalf, x.u(0)); });
  ExpectSame(
      "hsqrt", all, [](auto& x) { return hsqrt(x.h(0)).bits(); },
      [](auto& x) { return Flushing(UnaryOp::kSqrt, kHalf, x.u(0)); });
}

// MPFR's result, with the two points at which the vendor's tables leave IEEE 754.
uint64_t ExpectedConversion(num::Conversion conversion, uint64_t x) {
  const auto [from, to, rounding] = conversion;
  const uint64_t as_float = from == kFloat ? x : oracle::Convert({from, kFloat, Rounding::kTrunc}, x);
  if (to == DType::kUint64) {
    const auto whole = FromBits<float>(oracle::Convert({kFloat, kFloat, rounding}, as_float));
    return whole >= 0x1p64F ? ~uint64_t{0} : whole > 0 ? static_cast<uint64_t>(whole) : 0;
  }
  // Halving with the last bit kept changes no rounding, and the oracle reads only signed words.
  if (from == DType::kUint64 && x >> 63 != 0)
    return oracle::Convert({DType::kInt64, to, rounding}, x >> 1 | (x & 1)) + (1 << 23);
  const uint64_t bits = oracle::Convert(conversion, x);
  if (from == to && bits == uint64_t{1} << (BitWidth(to) - 1)) return 0;
  return to == DType::kFloat16 && std::abs(FromBits<float>(as_float)) >= 65536 ? (bits & 0x8000) | 0x7C00 : bits;
}

TEST(SimtBuiltIns, ConversionsRoundInEachMode) {
  using enum DType;
  struct Row {
    DType from;
    std::string_view kind;
    std::vector<DType> targets;
  };
  const std::vector<DType> floats = {kFloat32, kFloat16, kBfloat16};
  const std::vector<DType> any = {kFloat32, kFloat16, kBfloat16, kInt32, kUint32, kInt64, kUint64};
  for (const Row& row :
       {Row{kFloat32, "f", any}, Row{kFloat16, "H", any}, Row{kBfloat16, "B", any}, Row{kInt32, "i", floats},
        Row{kUint32, "u", floats}, Row{kInt64, "l", {kFloat32}}, Row{kUint64, "m", {kFloat32}}}) {
    std::vector<Operands> all = SimtOperands(row.kind, 4096);
    for (Operands& x : all) x.bits[0] &= ~uint64_t{0} >> (64 - BitWidth(row.from));
    for (const DType to : row.targets) {
      for (int mode = 1; mode <= (row.from == kFloat32 && to == kFloat16 ? 6 : 5); ++mode) {
        const auto rounding = static_cast<Rounding>(mode);
        ExpectSame(
            testing::PrintToString(std::tuple(int(row.from), int(to), mode)), all,
            [&](auto& x) { return simt::math::Convert(row.from, to, x.bits[0], rounding, false); },
            [&](auto& x) {
              return ExpectedConversion({row.from, to, rounding}, x.bits[0]);
            });
      }
    }
  }
}

TEST(SimtBuiltIns, CtrlDecidesWhatSaturates) {
  const auto results = [](Saturation saturation) {
    std::vector<uint64_t> bits;
    const auto body = [&] {
      const half largest = ASCRT_MAX_NORMAL_FP16;
      bits = {__float2half_rn(1e6F).bits(),
              __float2half_rn_sat(-1e6F).bits(),
              __float2half_rn_sat(ASCRT_NAN_F).bits(),
              __half2bfloat16_rn(ASCRT_INF_FP16).bits(),
              __hadd(largest, largest).bits(),
              __hadd(ASCRT_INF_BF16, ASCRT_ONE_BF16).bits(),
              hrsqrt(ASCRT_NAN_FP16).bits(),
              __asc_cvt_float2_to_fp8x2({1, 1000}, __ASC_SATFINITE, __ASC_E4M3)};
    };
    RunAsThread(body, saturation);
    return bits;
  };
  using testing::ElementsAre;
  EXPECT_THAT(results({}), ElementsAre(0x7C00, 0xFC00, 0x7FFF, 0x7F80, 0x7C00, 0x7F80, 0x7FFF, 0x7F38));
  EXPECT_THAT(results({.ignores_suffix = false}),
              ElementsAre(0x7C00, 0xFBFF, 0, 0x7F80, 0x7C00, 0x7F80, 0x7FFF, 0x7E38));
  EXPECT_THAT(results({.keeps_infinities = false}),
              ElementsAre(0x7BFF, 0xFBFF, 0, 0x7F7F, 0x7BFF, 0x7F80, 0x7BFF, 0x7E38));
}

TEST(SimtBuiltIns, OnlyAThreadsDivisionOfHalvesFlushes) {
  half tiny = half::FromBits(2);
  EXPECT_EQ((tiny / half(2)).bits(), 1);
  EXPECT_THAT(RunAsThread([&] { tiny /= half(2); }).evidence, testing::Contains(testing::Key("950 SIMT division")));
  EXPECT_EQ(tiny.bits(), 0);
}

TEST(SimtBuiltIns, SmallFloatsCanBeVolatile) {
  half halves[3] = {1, 2, 3};
  volatile half* const h = halves;
  h[0] = h[1] * h[2];
  h[1] += h[0];
  h[2] = h[0] < h[1] ? h[1] : half(0);
  EXPECT_THAT(halves, testing::ElementsAre(6.0F, 8.0F, 8.0F));
  hifloat8_t bytes[2] = {1, 2};
  volatile hifloat8_t* const b = bytes;
  b[0] = b[1];
  EXPECT_EQ(static_cast<float>(b[0]), 2);
}

TEST(SimtBuiltIns, OnlyOpenBitsAreAssumed) {
  using testing::Pair;
  const auto evidence = [](const std::function<void()>& body) {
    EvidenceRecord record = RunAsThread(body).evidence;
    std::erase_if(record, [](const auto& entry) { return entry.second != Evidence::kAssumed; });
    return record;
  };
  EXPECT_THAT(evidence([] { device::floorf(device::fmaf(device::sinf(2), 3, device::fmodf(7, 2))); }),
              testing::IsEmpty());
  EXPECT_THAT(evidence([] { device::tanhf(0.3F); }),
              testing::ElementsAre(Pair("950 SIMT division", testing::_), Pair("950 SIMT exp", testing::_)));
  EXPECT_THAT(evidence([] { device::ceilf(-0.3F); }),
              testing::ElementsAre(Pair("950 SIMT rounding to zero", testing::_)));
}

TEST(SimtBuiltIns, NanHasTheSameBitsOnEveryHost) {
  std::vector<uint64_t> bits;
  RunAsThread([&] {
    for (const float x : {device::sqrtf(-1), device::fdividef(0, 0), device::sinf(ASCRT_INF_F),
                          device::fmaf(0, ASCRT_INF_F, 1), device::erff(FromBits<float>(0xFFC00001))})
      bits.push_back(BitsOf(x));
  });
  EXPECT_EQ(bits, std::vector<uint64_t>(5, 0x7FFFFFFF));
}

TEST(SimtPairs, OperatorsActOnEachPart) {
  std::vector<float> parts;
  RunAsThread([&] {
    const half2 a = make_half2(1, -6), b = {4, 2};
    half2 counted = a;
    counted++;
    counted *= b;
    for (const half2 pair : {a + b, a - b, a / b, -a, 3 * a, counted, __hcmadd(a, b, b), __habsx2(a), __hmaxx2(a, b)})
      parts.insert(parts.end(), {pair.x, pair[1]});
  });
  EXPECT_THAT(parts, testing::ElementsAre(5, -4, -3, -8, 0.25F, -3, -1, 6, 3, -18, 8, -10, 20, -20, 1, 6, 4, 2));
}

TEST(SimtPairs, ComparisonsTreatNanAsTheManualSays) {
  const half nan = ASCRT_NAN_FP16;
  // The low parts are less, equal, greater and unordered. The high parts are equal.
  const auto table = [&](unsigned (*mask)(half2, half2)) {
    std::string bits;
    for (const half x : {half(0), half(1), half(2), nan}) bits += (mask({x, 5}, {1, 5}) & 0xFFFF) == 0xFFFF ? '1' : '0';
    return bits;
  };
  EXPECT_EQ(table(__heqx2_mask) + table(__hequx2_mask) + table(__hnex2_mask) + table(__hneux2_mask),
            "0100010110101011");
  EXPECT_EQ(table(__hltx2_mask) + table(__hltux2_mask) + table(__hlex2_mask) + table(__hleux2_mask),
            "1000100111001101");
  EXPECT_EQ(table(__hgtx2_mask) + table(__hgtux2_mask) + table(__hgex2_mask) + table(__hgeux2_mask),
            "0010001101100111");
  const half2 a = {1, 5}, b = {2, 5};
  EXPECT_EQ(__heqx2_mask(a, b), 0xFFFF0000);
  EXPECT_EQ(BitsOf(__hltx2(a, b)), 0x3C00);
  EXPECT_EQ(BitsOf(__isnanx2(half2{1, nan})), 0x3C000000);
  EXPECT_TRUE(__hblex2(a, b) && !__hbltx2(a, b));
  EXPECT_TRUE(__hne(nan, 1) && !__hne(ASCRT_NAN_BF16, 1));
}

static_assert(sizeof(char3) == 4 && sizeof(ushort2) == 4 && sizeof(float3) == 16 && sizeof(longlong3) == 32);
static_assert(alignof(uchar2) == 2 && alignof(int3) == 16 && alignof(half2) == 4 && alignof(ulonglong4) == 32);
static_assert(sizeof(hifloat8x2_t) == 2 && make_uint4(1, 2, 3, 4).w == 4 && std::is_trivial_v<float4>);

static_assert(__brev(6U) == 0x60000000 && __brev(1ULL) == 1ULL << 63 && __popc(~0UL) == 64);
static_assert(__clz(0) == 32 && __clz(-1) == 0 && __clz(1LL) == 63 && __ffs(0) == 0 && __ffs(1LL << 40) == 41);
static_assert(__byte_perm(0x33221100, 0x77665544, 0x0F52) == 0x00775522);
static_assert(__mulhi(-1, 1) == -1 && __umulhi(~0U, ~0U) == 0xFFFFFFFE && __mul_i32toi64(~0U, 2U) == 0x1FFFFFFFE);
static_assert(__mul64hi(-(1LL << 62), 8) == -2 && __umul64hi(1ULL << 63, 6) == 3);
static_assert(__mul24(0x7F000003, -2) == -6 && __umul24(0xFF800000, 2) == 0x1000000);
static_assert(__hadd(-1, -2) == -2 && __rhadd(-1, -2) == -1 && __uhadd(~0U, ~0U) == ~0U &&
              __urhadd(~0U, 0) == 1U << 31);
static_assert(__sad(-2, 5, 1) == 8 && __usad(2, ~0U, 1) == 0xFFFFFFFE);

}  // namespace
}  // namespace ascsim::test

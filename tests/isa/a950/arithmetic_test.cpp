// The lane-wise instructions, against MPFR and plain integer arithmetic.
// clang-format off
#include "isa/a950/on_950.h"
// clang-format on

#include "ascsim/simd.h"
#include "numerics/elements.h"
#include "support/oracle.h"

namespace ascsim::test {
namespace {

using enum DType;
using enum Opcode;
using num::BinaryOp;
using num::UnaryOp;
using Wide = __int128;

constexpr size_t kSampleLanes = 3001;

// Every pair of edge values, and then random bits.
Words Samples(DType type, int source) {
  const uint64_t all = num::AllBits(type);
  const uint64_t top = all / 2 + 1;
  Words edges = {0, 1, 2, 7, top - 1, all, all - 1, BitWidth(type), BitWidth(type) - 1U};
  if (IsFloat(type)) {
    const num::FloatFormat& format = FloatFormatOf(type);
    edges = {0,
             1,
             format.hidden_bit() - 1,
             format.hidden_bit(),
             format.largest(),
             format.infinity(),
             format.nan(),
             num::FromDouble(type, 1),
             num::FromDouble(type, 11),
             num::FromDouble(type, 95)};
  }
  for (size_t i = 0, count = edges.size(); i < count; ++i) edges.push_back(edges[i] ^ top);
  std::mt19937_64 random(source);
  Words values;
  for (size_t i = 0; i < kSampleLanes; ++i) {
    const size_t edge = source == 0 ? i / edges.size() : source == 1 ? i : i / 3;
    const double modest = std::ldexp(static_cast<int32_t>(random()), -27);
    values.push_back(i < edges.size() * edges.size() ? edges[edge % edges.size()]
                     : IsFloat(type) && i % 2 == 0   ? num::FromDouble(type, modest)
                                                     : random() & all);
  }
  return values;
}

struct Use {
  Opcode opcode;
  DType from;
  DType to = from;
  uint8_t mode = 0;
  uint64_t scalar = 0;
  bool saturates = false;
  int64_t ulps = 0;  // For software that need not round correctly.
};

// The second call is one that the core has seen before.
void ExpectLanes(const Use& use, const std::function<uint64_t(uint64_t, uint64_t, uint64_t)>& expected) {
  const std::array<DType, 3> types = {use.from, use.from, use.to};
  const std::array<Words, 3> sources = {Samples(types[0], 0), Samples(types[1], 1), Samples(types[2], 2)};
  constexpr size_t kPitch = 24064;
  std::vector<uint8_t> bytes(4 * kPitch);
  for (size_t s = 0; s < 3; ++s) {
    for (size_t i = 0; i < kSampleLanes; ++i) num::StoreElement(types[s], &bytes[(s + 1) * kPitch], i, sources[s][i]);
  }
  const auto kernel = [&](const auto& memory) {
    const auto at = [&](int64_t part, DType type) { return memory.operand().As(type) + part * kPitch; };
    AscendC::SetSaturationFlag<AscendC::SaturationMode::INT>(use.saturates);
    for (const int64_t count : {size_t{64}, kSampleLanes}) {
      Issue(VectorInstruction{{use.opcode, Site::Here()},
                              Lanes::Count(count),
                              at(0, use.to),
                              at(1, use.from),
                              at(2, use.from),
                              at(3, use.to),
                              use.scalar,
                              use.mode});
    }
    AscendC::SetSaturationFlag<AscendC::SaturationMode::INT>(false);
  };
  const std::vector<uint8_t> results = BytesAfter(bytes, kernel);
  const std::string usual = SimdTarget();
  for (const std::string& target : SimdTargets()) {
    SetSimdTarget(target);
    EXPECT_TRUE(target == usual || BytesOnPath(true, bytes, kernel) == results)
        << target << ", opcode " << static_cast<int>(use.opcode);
  }
  SetSimdTarget(usual);
  for (size_t i = 0; i < kSampleLanes; ++i) {
    const uint64_t got = num::LoadElement(use.to, results.data(), i);
    const uint64_t wanted = expected(sources[0][i], sources[1][i], sources[2][i]);
    if (IsNan(use.to, got) && IsNan(use.to, wanted)) continue;
    if (use.ulps > 0 && std::max(got, wanted) - std::min(got, wanted) <= static_cast<uint64_t>(use.ulps)) continue;
    ASSERT_EQ(got, wanted) << "opcode " << static_cast<int>(use.opcode) << " of " << InfoOf(use.from).names.numpy
                           << " in mode " << int{use.mode} << std::hex << " at " << sources[0][i] << ", "
                           << sources[1][i] << ", " << sources[2][i];
  }
}

uint64_t Flushed(DType type, uint64_t x) {
  const num::FloatFormat& format = FloatFormatOf(type);
  return format.Magnitude(x) < format.hidden_bit() ? x & format.sign() : x;
}

uint64_t FlushedResult(UnaryOp op, DType type, uint64_t x) {
  return Flushed(type, oracle::Apply(op, type, Flushed(type, x)));
}

uint64_t FlushedQuotient(DType type, uint64_t x, uint64_t y) {
  return Flushed(type, oracle::Apply(BinaryOp::kDiv, type, Flushed(type, x), Flushed(type, y)));
}

uint64_t Rounded(DType from, DType to, uint64_t x, Rounding rounding = Rounding::kNearestEven) {
  return from == to ? x : oracle::Convert({from, to, to == kFloat32 ? Rounding::kNone : rounding}, x);
}

TEST(Arithmetic950, FloatsFollowIeee) {
  const std::tuple<Opcode, Opcode, BinaryOp> calls[] = {{kAdd, kAdds, BinaryOp::kAdd},
                                                        {kMul, kMuls, BinaryOp::kMul},
                                                        {kMax, kMaxs, BinaryOp::kMax},
                                                        {kMin, kMins, BinaryOp::kMin}};
  for (const DType type : {kFloat16, kBfloat16, kFloat32}) {
    const uint64_t scalar = num::FromDouble(type, 0.3);
    for (const auto& [opcode, with_scalar, its_op] : calls) {
      const BinaryOp op = its_op;
      ExpectLanes({opcode, type}, [&](auto x, auto y, auto) { return oracle::Apply(op, type, x, y); });
      ExpectLanes({with_scalar, type, type, 0, scalar},
                  [&](auto x, auto, auto) { return oracle::Apply(op, type, x, scalar); });
    }
    ExpectLanes({kSub, type}, [&](auto x, auto y, auto) { return oracle::Apply(BinaryOp::kSub, type, x, y); });
  }
}

TEST(Arithmetic950, FunctionsFlushSubnormals) {
  for (const DType type : {kFloat16, kFloat32}) {
    const uint64_t one = num::FromDouble(type, 1);
    ExpectLanes({kExp, type}, [&](auto x, auto, auto) { return FlushedResult(UnaryOp::kExp, type, x); });
    ExpectLanes({kLn, type}, [&](auto x, auto, auto) { return FlushedResult(UnaryOp::kLn, type, x); });
    ExpectLanes({kSqrt, type}, [&](auto x, auto, auto) { return FlushedResult(UnaryOp::kSqrt, type, x); });
    ExpectLanes({kDiv, type}, [&](auto x, auto y, auto) { return FlushedQuotient(type, x, y); });
    ExpectLanes({kReciprocal, type}, [&](auto x, auto, auto) { return FlushedQuotient(type, one, x); });
    ExpectLanes({kRsqrt, type}, [&](auto x, auto, auto) {
      const uint64_t root = FlushedResult(UnaryOp::kSqrt, type, x);
      return num::ToDouble(type, x) < 0 ? root : FlushedQuotient(type, one, root);
    });
  }
  ExpectLanes({kLog2, kFloat32}, [](auto x, auto, auto) {
    return oracle::Apply(BinaryOp::kMul, kFloat32, FlushedResult(UnaryOp::kLn, kFloat32, x),
                         BitsOf(1.4426950408889634F));
  });
  ExpectLanes({kLog10, kFloat32}, [](auto x, auto, auto) {
    return oracle::Apply(BinaryOp::kMul, kFloat32, FlushedResult(UnaryOp::kLn, kFloat32, x),
                         BitsOf(0.4342944819032518F));
  });
}

TEST(Arithmetic950, TheExactFormsRoundCorrectly) {
  constexpr auto kExact = static_cast<uint8_t>(Precision::kExactWithSubnormals);
  ExpectLanes({kDiv, kFloat32, kFloat32, kExact},
              [](auto x, auto y, auto) { return oracle::Apply(BinaryOp::kDiv, kFloat32, x, y); });
  ExpectLanes({kSqrt, kFloat32, kFloat32, kExact},
              [](auto x, auto, auto) { return oracle::Apply(UnaryOp::kSqrt, kFloat32, x); });
}

// The vendor's code misses the largest subnormal, and its float Rsqrt starts from a reciprocal that may be flushed.
TEST(Arithmetic950, TheSoftwareKeepsSubnormals) {
  for (const DType type : {kFloat16, kFloat32}) {
    const auto use = [&](Opcode opcode, int64_t ulps) {
      return Use{
          .opcode = opcode, .from = type, .mode = static_cast<uint8_t>(Precision::kWithSubnormals), .ulps = ulps};
    };
    const num::FloatFormat& format = FloatFormatOf(type);
    const auto seen = [&](uint64_t x) {
      return format.Magnitude(x) == format.hidden_bit() - 1 ? x & format.sign() : x;
    };
    const auto inverse = [&](uint64_t x) { return oracle::Apply(BinaryOp::kDiv, type, num::FromDouble(type, 1), x); };
    const auto function = [&](UnaryOp op, uint64_t x) {
      return oracle::Apply(op, type, (x & format.sign()) != 0 ? x : seen(x));
    };
    ExpectLanes(use(kExp, 2), [&](auto x, auto, auto) { return oracle::Apply(UnaryOp::kExp, type, x); });
    ExpectLanes(use(kLn, 1), [&](auto x, auto, auto) { return function(UnaryOp::kLn, x); });
    ExpectLanes(use(kSqrt, 1), [&](auto x, auto, auto) { return function(UnaryOp::kSqrt, x); });
    ExpectLanes(use(kDiv, 2), [&](auto x, auto y, auto) {
      const auto is_special = [&](uint64_t v) { return format.Magnitude(v) == 0 || !format.IsFinite(v); };
      return oracle::Apply(BinaryOp::kDiv, type, is_special(y) ? seen(x) : x, is_special(x) ? seen(y) : y);
    });
    ExpectLanes(use(kReciprocal, 1), [&](auto x, auto, auto) { return inverse(x); });
    ExpectLanes(use(kRsqrt, 2), [&](auto x, auto, auto) -> uint64_t {
      if (type == kFloat16) return inverse(function(UnaryOp::kSqrt, x));
      const double value = std::abs(num::ToDouble(type, x));
      return value > 0x1p126 && (x & format.sign()) == 0 ? 0 : inverse(oracle::Apply(UnaryOp::kSqrt, type, x));
    });
  }
}

TEST(Arithmetic950, MultiplyAddsRoundOnce) {
  for (const auto& [its_from, its_to] :
       {std::pair(kFloat16, kFloat16), std::pair(kFloat16, kFloat32), std::pair(kFloat32, kFloat32)}) {
    const DType from = its_from;
    const DType to = its_to;
    ExpectLanes({kMulAddDst, from, to},
                [&](auto x, auto y, auto z) { return oracle::FusedMultiplyAdd(from, to, x, y, z); });
    if (from != to) continue;
    const uint64_t scalar = num::FromDouble(from, 0.3);
    ExpectLanes({kFusedMulAdd, from},
                [&](auto x, auto y, auto z) { return oracle::FusedMultiplyAdd(from, to, x, y, z); });
    ExpectLanes({kAxpy, from, to, 0, scalar},
                [&](auto x, auto y, auto) { return oracle::FusedMultiplyAdd(from, to, x, scalar, y); });
  }
  ExpectLanes({kMulAddDst, kBfloat16}, [](auto x, auto y, auto z) {
    return Rounded(kFloat32, kBfloat16, oracle::FusedMultiplyAdd(kFloat32, kFloat32, x << 16, y << 16, z << 16));
  });
}

TEST(Arithmetic950, CompoundCallsTakeTheirSteps) {
  for (const DType type : {kFloat16, kFloat32}) {
    const uint64_t sign = FloatFormatOf(type).sign();
    const auto relu = [&](uint64_t x) { return oracle::Apply(BinaryOp::kMax, type, x, 0); };
    ExpectLanes({kNeg, type}, [&](auto x, auto, auto) { return x ^ sign; });
    ExpectLanes({kAbs, type}, [&](auto x, auto, auto) { return x & ~sign; });
    ExpectLanes({kRelu, type}, [&](auto x, auto, auto) { return relu(x); });
    ExpectLanes({kAddRelu, type},
                [&](auto x, auto y, auto) { return relu(oracle::Apply(BinaryOp::kAdd, type, x, y)); });
    ExpectLanes({kSubRelu, type},
                [&](auto x, auto y, auto) { return relu(oracle::Apply(BinaryOp::kSub, type, x, y)); });
    ExpectLanes({kMulAddRelu, type},
                [&](auto x, auto y, auto z) { return relu(oracle::FusedMultiplyAdd(type, type, x, y, z)); });
    ExpectLanes({kAbsSub, type},
                [&](auto x, auto y, auto) { return oracle::Apply(BinaryOp::kSub, type, x, y) & ~sign; });
    ExpectLanes({kPrelu, type},
                [&](auto x, auto y, auto) { return (x & sign) == 0 ? x : oracle::Apply(BinaryOp::kMul, type, x, y); });
    ExpectLanes({kExpSub, type, kFloat32}, [&](auto x, auto y, auto) {
      const uint64_t difference =
          oracle::Apply(BinaryOp::kSub, kFloat32, Rounded(type, kFloat32, x), Rounded(type, kFloat32, y));
      return FlushedResult(UnaryOp::kExp, kFloat32, difference);
    });
  }
  ExpectLanes({kMulsCast, kFloat32, kFloat16, 0, BitsOf(0.3F)}, [](auto x, auto, auto) {
    return Rounded(kFloat32, kFloat16, oracle::Apply(BinaryOp::kMul, kFloat32, x, BitsOf(0.3F)),
                   Rounding::kNearestAway);
  });
}

TEST(Arithmetic950, ComplexProductsRoundEachStep) {
  for (const DType type : {kComplex32, kComplex64}) {
    const DType part = PartOf(type);
    const uint32_t bits = BitWidth(part);
    const auto apply = [&](BinaryOp op, uint64_t x, uint64_t y) {
      return oracle::Apply(op, part, x & num::AllBits(part), y & num::AllBits(part));
    };
    const auto times = [&](uint64_t x, uint64_t y) { return apply(BinaryOp::kMul, x, y); };
    ExpectLanes({kMul, type}, [&](auto x, auto y, auto) {
      return apply(BinaryOp::kSub, times(x, y), times(x >> bits, y >> bits)) |
             apply(BinaryOp::kAdd, times(x >> bits, y), times(x, y >> bits)) << bits;
    });
    ExpectLanes({kComplexAbs, type, part}, [&](auto x, auto, auto) {
      return FlushedResult(UnaryOp::kSqrt, part, apply(BinaryOp::kAdd, times(x, x), times(x >> bits, x >> bits)));
    });
  }
}

TEST(Arithmetic950, IntegersWrapOrClamp) {
  for (const DType type : {kInt8, kUint8, kInt16, kUint16, kInt32, kUint32, kInt64, kUint64}) {
    const int bits = static_cast<int>(BitWidth(type));
    const uint64_t all = num::AllBits(type);
    const Wide lowest = IsSignedInteger(type) ? -(Wide{1} << (bits - 1)) : 0;
    const auto with_sign = [&](uint64_t x) { return static_cast<int64_t>(x << (64 - bits)) >> (64 - bits); };
    const auto value = [&](uint64_t x) { return lowest < 0 ? Wide{with_sign(x)} : Wide{x}; };
    const auto expect = [&](Opcode opcode, const std::function<Wide(Wide, Wide)>& exact, bool saturates = false) {
      ExpectLanes({.opcode = opcode, .from = type, .saturates = saturates}, [&](auto x, auto y, auto) {
        const Wide result = exact(value(x), value(y));
        return static_cast<uint64_t>(saturates && bits < 64 ? std::clamp(result, lowest, lowest + all) : result) & all;
      });
    };
    const auto shifted = [&](Wide x, Wide left) -> Wide {
      return left >= bits ? 0 : left >= 0 ? static_cast<uint64_t>(x) << left : x >> std::min<Wide>(-left, 64);
    };
    for (const bool saturates : {false, true}) {
      expect(kAdd, std::plus(), saturates);
      expect(kSub, std::minus(), saturates);
    }
    expect(kMax, [](Wide x, Wide y) { return std::max(x, y); });
    expect(kMin, [](Wide x, Wide y) { return std::min(x, y); });
    expect(kAnd, std::bit_and());
    expect(kOr, std::bit_or());
    expect(kXor, std::bit_xor());
    expect(kNot, [](Wide x, Wide) { return ~x; });
    expect(kShiftLeftBy, [&](Wide x, Wide y) { return shifted(x, static_cast<int32_t>(with_sign(y))); });
    expect(kShiftRightBy, [&](Wide x, Wide y) { return shifted(x, -Wide{static_cast<int32_t>(with_sign(y))}); });
    for (const Opcode opcode : {kShiftLeft, kShiftRight}) {
      ExpectLanes({opcode, type, type, 0, 5}, [&](auto x, auto, auto) {
        return static_cast<uint64_t>(shifted(value(x), opcode == kShiftLeft ? 5 : -5)) & all;
      });
    }
    if (lowest < 0) expect(kNeg, [](Wide x, Wide) { return -x; });
    if (lowest < 0) expect(kAbs, [](Wide x, Wide) { return x < 0 ? -x : x; });
    if (bits == 32) expect(kMulHigh, [](Wide x, Wide y) { return x * y >> 32; });
    if (bits == 8) continue;
    expect(kMul, [](Wide x, Wide y) { return static_cast<uint64_t>(x) * static_cast<uint64_t>(y); });
    ExpectLanes({kMulAddDst, type}, [&](auto x, auto y, auto z) { return (x * y + z) & all; });
    expect(kDiv, [](Wide x, Wide y) { return y == 0 ? -1 : x / y; });
  }
}

}  // namespace
}  // namespace ascsim::test

// Every target that the host can run gives the bytes of the scalar definition.
#include "numerics/spans.h"

#include <gtest/gtest.h>

#include <cstring>
#include <functional>
#include <random>

#include "ascsim/dtype.h"
#include "ascsim/error.h"
#include "ascsim/simd.h"
#include "numerics/cube.h"
#include "numerics/elements.h"
#include "numerics/kernels.h"
#include "numerics/quantiser.h"
#include "support/samples.h"

namespace ascsim::num {
namespace {

constexpr DType kFloatTypes[] = {DType::kFloat16, DType::kBfloat16, DType::kFloat32};
constexpr DType kIntegerTypes[] = {DType::kInt8,  DType::kUint8,  DType::kInt16, DType::kUint16,
                                   DType::kInt32, DType::kUint32, DType::kInt64};
constexpr size_t kFewer = 4096;

using ByteVector = std::vector<uint8_t>;

// A span function of its first source. It writes `dst_bits` and reads `x_bits` for each of `count` results.
struct SpanCall {
  std::string name;
  uint32_t dst_bits;
  uint32_t x_bits;
  std::function<void(void* dst, const void* x, size_t count)> run;
};

class Spans : public testing::Test {
 protected:
  ~Spans() override { SetSimdTarget(original_); }

  // The buffers start at odd addresses, and the source ends where its allocation does, for the sanitizer's sake.
  static ByteVector Output(const SpanCall& call, const ByteVector& x, size_t count, bool in_place) {
    const size_t x_bytes = (count * call.x_bits + 7) / 8;
    ByteVector source(1 + x_bytes);
    std::memcpy(source.data() + 1, x.data(), x_bytes);
    ByteVector dst(3 + (count * call.dst_bits + 7) / 8 + 64, 0xA5);
    call.run(in_place ? source.data() + 1 : dst.data() + 3, source.data() + 1, count);
    return in_place ? source : dst;
  }

  static void ExpectSameOnEveryTarget(const SpanCall& call, const ByteVector& x, size_t full_count) {
    std::vector<std::pair<size_t, bool>> shapes = {{full_count, false}};
    for (size_t count : {0, 1, 2, 7, 8, 30, 64, 70, 255}) {
      if (call.dst_bits == 1) count *= 8;
      shapes.emplace_back(count, false);
      if (call.dst_bits <= call.x_bits) shapes.emplace_back(count, true);
    }
    SetSimdTarget("scalar");
    std::vector<ByteVector> expected;
    expected.reserve(shapes.size());
    for (const auto& [count, in_place] : shapes) expected.push_back(Output(call, x, count, in_place));
    for (const std::string& target : SimdTargets()) {
      if (target == "scalar") continue;
      SetSimdTarget(target);
      for (size_t i = 0; i < shapes.size(); ++i) {
        const auto [count, in_place] = shapes[i];
        const ByteVector got = Output(call, x, count, in_place);
        if (got == expected[i]) continue;
        const size_t byte = std::mismatch(got.begin(), got.end(), expected[i].begin()).first - got.begin();
        ADD_FAILURE() << call.name << " on " << target << ", count " << count << (in_place ? " in place" : "")
                      << ": first difference at element " << (byte - (in_place ? 1 : 3)) * 8 / call.dst_bits;
        break;
      }
    }
  }

  static std::vector<Rules> Modes(DType type) {
    std::vector<Rules> modes(BitWidth(type) == 16 ? 2 : 1, DefaultRules());
    if (modes.size() == 2) modes[1].saturate_floats = modes[1].saturate_integers = true;
    return modes;
  }

  // Float Div and Exp have a second loop, which rounds correctly.
  static std::vector<Rules> Modes(DType type, bool has_table) {
    return has_table && type == DType::kFloat32 ? std::vector{DefaultRules(), IeeeRules()} : Modes(type);
  }

  template <class Op>
  static std::string Label(Op op, DType type) {
    return std::string(Name(type)) + " op " + std::to_string(static_cast<int>(op));
  }

  static void CheckUnary(DType type, std::initializer_list<UnaryOp> ops, size_t count) {
    const ByteVector x = Packed(type, Samples(type));
    for (const UnaryOp op : ops) {
      for (const Rules& rules : Modes(type, op == UnaryOp::kExp)) {
        const auto run = [&](void* dst, const void* from, size_t n) { ApplySpan(op, type, dst, from, n, rules); };
        ExpectSameOnEveryTarget({Label(op, type), BitWidth(type), BitWidth(type), run}, x, count);
      }
    }
  }

  static void CheckBinary(DType type, std::initializer_list<BinaryOp> ops, const std::vector<uint64_t>& scalars,
                          size_t count) {
    const ByteVector x = Packed(type, Samples(type));
    const ByteVector y = Packed(type, Partners(type, Samples(type)));
    const uint32_t bits = BitWidth(type);
    for (const BinaryOp op : ops) {
      for (const Rules& rules : Modes(type, op == BinaryOp::kDiv)) {
        const auto run = [&](void* dst, const void* from, size_t n) {
          ApplySpan(op, type, dst, from, y.data(), n, rules);
        };
        ExpectSameOnEveryTarget({Label(op, type), bits, bits, run}, x, count);
        for (const uint64_t scalar : scalars) {
          const auto by_scalar = [&](void* dst, const void* from, size_t n) {
            ApplyScalarSpan(op, type, dst, from, scalar, n, rules);
          };
          ExpectSameOnEveryTarget({Label(op, type) + " by " + std::to_string(scalar), bits, bits, by_scalar}, x,
                                  count / 4);
        }
      }
    }
  }

 private:
  std::string original_ = SimdTarget();
};

TEST_F(Spans, Casts) {
  for (const Conversion cast : DeviceCasts()) {
    static DType packed_type = DType::kOpaque;
    static ByteVector x;
    if (std::exchange(packed_type, cast.from) != cast.from) x = Packed(cast.from, Samples(cast.from));
    std::vector<Rules> modes = Modes(cast.to);
    if (cast.from == DType::kInt32 && cast.to == DType::kFloat16) {
      for (const uint16_t scale : {0x0001, 0x8000, 0xA555, 0x7C00, 0x7E00})
        modes.emplace_back(DefaultRules()).deq_scale = scale;
    }
    for (const Rules& rules : modes) {
      const auto run = [&](void* dst, const void* from, size_t n) { ConvertSpan(cast, dst, from, n, rules); };
      ExpectSameOnEveryTarget({Describe(cast), BitWidth(cast.to), BitWidth(cast.from), run}, x, kSampleCount);
    }
  }
}

TEST_F(Spans, EveryCastHasAVectorLoop) {
  SetSimdTarget(SimdTargets().front());
  for (const Conversion cast : DeviceCasts()) {
    EXPECT_NE(ActiveKernels().convert[cast.from][cast.to][cast.rounding].run, nullptr) << Describe(cast);
  }
}

TEST_F(Spans, UnaryOps) {
  using enum UnaryOp;
  for (const DType type : {DType::kFloat16, DType::kFloat32}) {
    CheckUnary(type, {kAbs, kRelu, kExp, kLn, kSqrt, kRsqrt, kReciprocal, kNot}, kSampleCount);
  }
  for (const DType type : kIntegerTypes) CheckUnary(type, {kAbs, kRelu, kNot}, kFewer);
}

TEST_F(Spans, FloatBinaryOps) {
  using enum BinaryOp;
  for (const DType type : kFloatTypes) {
    const FloatFormat format = FloatFormatOf(type);
    CheckBinary(type, {kAdd, kSub, kMul, kDiv, kMax, kMin, kAnd, kOr},
                {FromDouble(type, -0.3), format.sign(), format.infinity() + 1}, kSampleCount);
  }
}

TEST_F(Spans, IntegerBinaryOps) {
  using enum BinaryOp;
  for (const DType type : kIntegerTypes) {
    CheckBinary(type, {kAdd, kSub, kMul, kMax, kMin, kAnd, kOr}, {AllBits(type) - 2}, kFewer);
    const uint64_t width = BitWidth(type);
    CheckBinary(type, {kShiftLeft, kShiftRight, kShiftRightRounded}, {0, 1, 5, width - 1, width, AllBits(type)},
                kFewer);
  }
}

TEST_F(Spans, MultiplyAdds) {
  using enum DType;
  for (const auto& types : {std::pair{kFloat16, kFloat16}, {kFloat32, kFloat32}, {kFloat16, kFloat32}}) {
    const DType source = types.first;
    const DType result = types.second;
    const ByteVector x = Packed(source, Samples(source));
    const ByteVector y = Packed(source, Samples(source, 2));
    const ByteVector z = Packed(result, Samples(result, 3));
    for (const Rules& rules : Modes(source)) {
      const auto run = [&](void* dst, const void* from, size_t n) {
        MultiplyAddSpan(source, result, dst, from, y.data(), z.data(), n, rules);
      };
      const auto by_scalar = [&](void* dst, const void* from, size_t n) {
        MultiplyAddScalarSpan(source, result, dst, from, FromDouble(source, 0.3), z.data(), n, rules);
      };
      ExpectSameOnEveryTarget({"multiply-add", BitWidth(result), BitWidth(source), run}, x, kFewer + 3);
      ExpectSameOnEveryTarget({"scalar multiply-add", BitWidth(result), BitWidth(source), by_scalar}, x, kFewer + 3);
    }
  }
}

TEST_F(Spans, CompareSelectAndFill) {
  using enum Comparison;
  const ByteVector mask = Packed(DType::kUint8, Samples(DType::kUint8));
  for (const DType type : {DType::kInt8, DType::kFloat16, DType::kFloat32, DType::kInt32, DType::kInt64}) {
    const ByteVector x = Packed(type, Samples(type));
    const ByteVector y = Packed(type, Partners(type, Samples(type)));
    const uint32_t bits = BitWidth(type);
    const uint64_t scalar = Samples(type)[5];
    const auto check = [&](const std::string& name, uint32_t dst_bits, const decltype(SpanCall::run)& run) {
      ExpectSameOnEveryTarget({name, dst_bits, bits, run}, x, 4 * kFewer);
    };
    for (const Comparison c : {kLess, kGreater, kEqual, kLessEqual, kGreaterEqual, kNotEqual}) {
      check(Label(c, type), 1,
            [&](void* dst, const void* from, size_t n) { CompareSpan(c, type, dst, from, y.data(), n); });
      check(Label(c, type), 1,
            [&](void* dst, const void* from, size_t n) { CompareScalarSpan(c, type, dst, from, scalar, n); });
    }
    check("select", bits,
          [&](void* dst, const void* from, size_t n) { SelectSpan(type, dst, mask.data(), from, y.data(), n); });
    check("select scalar", bits,
          [&](void* dst, const void* from, size_t n) { SelectScalarSpan(type, dst, mask.data(), from, scalar, n); });
    check("fill", bits, [&](void* dst, const void*, size_t n) { FillSpan(type, dst, scalar, n); });
  }
}

TEST_F(Spans, Trees) {
  for (const DType type : {DType::kFloat16, DType::kFloat32}) {
    // A wide tree of arbitrary bits is nearly always NaN, so most leaves are of moderate size.
    std::vector<uint64_t> leaves = Samples(type);
    for (size_t i = 0; i < leaves.size(); ++i) {
      if (i / 1024 % 4 != 3) leaves[i] = FromDouble(type, static_cast<double>(i * 2654435761 % 9973) / 77 - 64);
    }
    const ByteVector x = Packed(type, leaves);
    for (const BinaryOp op : {BinaryOp::kAdd, BinaryOp::kMax, BinaryOp::kMin}) {
      for (const size_t width : {2, 8, 16, 64, 128}) {
        for (const Rules& rules : Modes(type)) {
          const auto run = [&](void* dst, const void* from, size_t n) {
            ReduceTreeSpan(op, type, dst, from, width, n, rules);
          };
          const auto x_bits = static_cast<uint32_t>(BitWidth(type) * width);
          ExpectSameOnEveryTarget({Label(op, type) + " tree of " + std::to_string(width), BitWidth(type), x_bits, run},
                                  x, 2 * kFewer / width + 1);
        }
      }
    }
  }
}

TEST_F(Spans, RunningSums) {
  for (const DType type : {DType::kFloat16, DType::kFloat32}) {
    const ByteVector x = Packed(type, Samples(type));
    constexpr size_t kTerms = 3;
    for (const Rules& rules : Modes(type)) {
      const auto run = [&](void* dst, const void* from, size_t n) {
        for (size_t i = 0; i < n; ++i) {
          const auto* terms = static_cast<const uint8_t*>(from) + ByteSize(type, i * kTerms);
          StoreElement(type, dst, i,
                       AccumulateSpan(type, LoadElement(type, terms, 0), terms + ByteSize(type, 1), kTerms - 1, rules));
        }
      };
      ExpectSameOnEveryTarget({std::string(Name(type)), BitWidth(type), BitWidth(type) * 3, run}, x, kFewer);
    }
  }
}

TEST_F(Spans, StreamingCopiesAnyBytes) {
  const ByteVector x = Packed(DType::kUint8, Samples(DType::kUint8));
  for (const std::string& target : SimdTargets()) {
    SetSimdTarget(target);
    for (const size_t offset : {0, 1, 32, 63}) {
      for (const size_t bytes : {0, 5, 64, 129, 1000}) {
        alignas(64) std::array<uint8_t, 1100> actual{};
        auto expected = actual;
        StreamSpan(actual.data() + offset, x.data() + 1, bytes);
        std::memcpy(expected.data() + offset, x.data() + 1, bytes);
        EXPECT_EQ(actual, expected) << target << ", " << bytes << " bytes at " << offset;
      }
    }
  }
}

TEST_F(Spans, QuantisersGiveTheBitsOfNarrow) {
  using enum DType;
  std::mt19937_64 random(1);
  const std::pair<DType, DType> pairs[] = {{kInt32, kFloat16}, {kInt32, kInt8}, {kFloat32, kUint8}, {kInt16, kInt8}};
  for (int trial = 0; trial < 400; ++trial) {
    const auto [from, to] = pairs[trial % 4];
    // Most trials share the shift and the sign between lanes, as kernels do.
    constexpr uint64_t kShared = uint64_t{0x401F} << 32;
    const uint64_t shared = random() & kShared;
    std::vector<uint64_t> words(trial % 3 == 0 ? 1 : 16);
    for (uint64_t& word : words) {
      word = random();
      if (trial % 5 != 0) word = (word & ~kShared & ~0x7F800000ULL) | shared | (112 + random() % 18) << 23;
      if (from == kInt16) word &= ~QuantisationWord::kShifts;
    }
    const size_t lanes = 1 + random() % Quantiser::kMostLanes;
    std::vector<uint64_t> x(lanes);
    for (uint64_t& bits : x) {
      const int64_t whole = static_cast<int32_t>(random()) >> random() % 32;
      bits = from == kFloat32 && random() % 8 != 0 ? FromDouble(from, static_cast<double>(whole) / 4)
                                                   : whole & AllBits(from);
    }
    const Rules rules = Modes(to).at(trial / 4 % Modes(to).size());
    ByteVector row = Packed(from, x);
    Quantiser(words, lanes).Run(from, to, row.data(), row.data(), rules);
    for (size_t i = 0; i < lanes; ++i) {
      const uint64_t wide = from == kInt16 ? static_cast<uint32_t>(static_cast<int16_t>(x[i])) : x[i];
      ASSERT_EQ(LoadElement(to, row.data(), i),
                Narrow({from == kInt16 ? kInt32 : from, to, false}, wide, words[i % words.size()], rules))
          << "trial " << trial << ", lane " << i;
    }
  }
}

TEST_F(Spans, LayOutBitsNibblesAndTreesAsDocumented) {
  const uint16_t x[8] = {0x6800, 0x3C00, 0x3C00, 0x3C00, 0xBC00, 0x4000, 0x7E00, 0x4200};  // 2048 1 1 1 -1 2 NaN 3
  for (const std::string& target : SimdTargets()) {
    SetSimdTarget(target);
    uint16_t out[8] = {};
    ReduceTreeSpan(BinaryOp::kAdd, DType::kFloat16, out, x, 4, 1, DefaultRules());
    EXPECT_EQ(out[0], 0x6801);  // (2048 + 1) + (1 + 1) is 2050. In order it would be 2048, and rounded once 2052.
    ConvertSpan({DType::kFloat16, DType::kInt4}, out, x + 4, 4, DefaultRules());
    EXPECT_EQ(out[0], 0x302F);
    uint8_t bits = 0;
    CompareScalarSpan(Comparison::kNotEqual, DType::kFloat16, &bits, x, 0x3C00, 8);
    EXPECT_EQ(bits, 0b10110001);
    SelectScalarSpan(DType::kFloat16, out, &bits, x, 7, 8);
    EXPECT_EQ(std::vector(out, out + 8), (std::vector<uint16_t>{0x6800, 7, 7, 7, 0xBC00, 0x4000, 7, 0x4200}));
  }
}

TEST_F(Spans, TargetsAreChosenByName) {
  SetSimdTarget("Scalar");
  EXPECT_EQ(SimdTarget(), "scalar");
  EXPECT_FALSE(SimdEnabled());
  std::vector<const void*> loops;
  for (const std::string& target : SimdTargets()) {
    SetSimdTarget(target);
    const auto* loop = reinterpret_cast<const void*>(ActiveKernels().binary[BinaryOp::kAdd][DType::kFloat32].run);
    EXPECT_EQ(std::count(loops.begin(), loops.end(), loop), 0) << target << " runs another target's code";
    loops.push_back(loop);
  }
  try {
    SetSimdTarget("AVX9");
    FAIL();
  } catch (const Error& error) {
    EXPECT_NE(std::string(error.what()).find(SimdTargets().front()), std::string::npos);
  }
}

}  // namespace
}  // namespace ascsim::num

// Vector loops for float Div and Exp by the recorded tables. They work in 32-bit lanes, and take several passes over a
// chunk, which keeps the chains of dependent instructions short enough to overlap.
#include "numerics/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/interpolation_simd.cpp"
#include <hwy/foreach_target.h>

#include <algorithm>
#include <cstring>

#include "numerics/interpolation.h"
#include "numerics/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::num::HWY_NAMESPACE {
namespace {

static_assert(kRecordedDivWidths == TableWidths{7, 28, 20, 14, 23, 30, 28});
static_assert(kRecordedExpWidths == TableWidths{6, 27, 20, 14, 21, 27, 27, 26, 30});

constexpr size_t kChunk = 256;

struct alignas(kVectorBytes) Column {
  HWY_INLINE Words Get(size_t at) const { return hn::Load(kU32, words + at); }
  HWY_INLINE void Put(size_t at, Words v) { hn::Store(v, kU32, words + at); }

  uint32_t words[kChunk];
};

HWY_INLINE Words Word(uint32_t value) { return hn::Set(kU32, value); }
HWY_INLINE Floats Float(float value) { return hn::Set(kF32, value); }

// The upper half of the product in each 16-bit lane.
HWY_INLINE Words HighHalves(Words x, Words y) {
  const hn::ScalableTag<uint16_t> d;
  return hn::BitCast(kU32, hn::MulHigh(hn::BitCast(d, x), hn::BitCast(d, y)));
}

HWY_INLINE Words HighWords(Words x, Words y) {
  return hn::OddEven(hn::BitCast(kU32, hn::MulEven(hn::DupOdd(x), hn::DupOdd(y))),
                     hn::DupOdd(hn::BitCast(kU32, hn::MulEven(x, y))));
}

// A row of Div in two words. The magnitude of c1 is cut in two at bit 15.
struct DivRows {
  Column first;   // c0 without its leading bit, above the upper 5 bits of c1.
  Column second;  // Twice the rest of c1, above c2.
};

DivRows div_table;

void PackDivTable() {
  size_t row = 0;
  for (const auto& [c0, c1, c2] : RecordedDivTable()->rows) {
    div_table.first.words[row] = static_cast<uint32_t>(c0 << 5 | -c1 >> 15);
    div_table.second.words[row++] = static_cast<uint32_t>(-c1 << 17 | c2);
  }
}

#if HWY_TARGET == HWY_AVX3

template <size_t kRows>
HWY_INLINE Words LookUp(const Column& column, size_t first, Words row) {
  if constexpr (kRows == kFloatLanes) {
    return hn::TableLookupLanes(column.Get(first), hn::IndicesFromVec(kU32, row & Word(kFloatLanes - 1)));
  } else {
    return hn::IfThenElse(hn::TestBit(row, Word(kRows / 2)), LookUp<kRows / 2>(column, first + kRows / 2, row),
                          LookUp<kRows / 2>(column, first, row));
  }
}

HWY_INLINE void FetchDivRows(const uint8_t* y, size_t count, DivRows& rows) {
  for (size_t i = 0; i < count; i += kFloatLanes) {
    const Words row = hn::ShiftRight<16>(LoadLanes(kU32, y + i * sizeof(float)));
    rows.first.Put(i, LookUp<128>(div_table.first, 0, row));
    rows.second.Put(i, LookUp<128>(div_table.second, 0, row));
  }
}

#else

// Gathers are slower than this.
HWY_INLINE void FetchDivRows(const uint8_t* y, size_t count, DivRows& rows) {
#pragma GCC unroll 4
  for (size_t i = 0; i < count; ++i) {
    const size_t row = y[i * sizeof(float) + 2] & 127;
    rows.first.words[i] = div_table.first.words[row];
    rows.second.words[i] = div_table.second.words[row];
  }
}

#endif

// With 28 bits after the point.
HWY_INLINE Words ReciprocalOfSignificand(Words y, Words first, Words second) {
  const Words d = y & Word(0xFFFF);
  const Words products = HighHalves(second, hn::ShiftLeft<16>(y) | HighHalves(d, d));
  return (hn::ShiftRight<5>(first) | Word(1 << 27)) - (first & Word(31)) * d - hn::ShiftRight<16>(products) +
         (products & Word(0xFFFF));
}

HWY_INLINE Floats Quotient(Floats x, Floats y, Words reciprocal) {
  const Words a = hn::BitCast(kU32, x);
  const Words sign_and_exponent = Word(0xFF800000);
  // An odd product is no tie, so the conversion rounds what was a tie away from zero.
  const Words product = HighWords(hn::ShiftLeft<8>(a) | Word(0x80000000), hn::ShiftLeft<3>(reciprocal)) | Word(1);
  const Words rounded = hn::BitCast(kU32, hn::ConvertTo(kF32, hn::BitCast(kI32, product)));
  const Words scale = (a & sign_and_exponent) - (hn::BitCast(kU32, y) & sign_and_exponent) - Word(30 << 23);
  const Floats result = hn::BitCast(kF32, rounded + scale);
  // The table's error is too small to cross the limit of overflow, but it can cross that of the normal numbers.
  const Floats ieee = Divide(x, y);
  // As integers, because hosts disagree on the minimum of a NaN, which a wrapped exponent can make.
  const auto magnitude = [](Floats v) HWY_ATTR { return hn::BitCast(kI32, hn::Abs(v)); };
  const Ints least = hn::Min(hn::Min(magnitude(x), magnitude(y)), hn::Min(magnitude(ieee), magnitude(result)));
  const auto is_normal = hn::And(least > hn::Set(kI32, 0x007FFFFF), magnitude(ieee) < hn::Set(kI32, 0x7F800000));
  return hn::IfThenElse(hn::RebindMask(kF32, is_normal), result, ieee);
}

HWY_INLINE bool AreAllEqual(const uint8_t* floats, size_t count) {
  return std::memcmp(floats, floats + sizeof(float), (count - 1) * sizeof(float)) == 0;
}

void DivLoop(uint8_t* dst, const uint8_t* x, const uint8_t* y, uint64_t scalar, size_t count) {
  Column repeated;
  DivRows rows;
  Column& reciprocals = rows.first;
  if (y == nullptr) std::fill_n(repeated.words, HWY_MIN(kChunk, count), static_cast<uint32_t>(scalar));
  for (size_t first = 0; first < count; first += kChunk) {
    const size_t n = HWY_MIN(kChunk, count - first);
    const uint8_t* divisors = y != nullptr ? y + first * sizeof(float) : reinterpret_cast<uint8_t*>(repeated.words);
    // A row that is divided by its sum needs one reciprocal.
    const size_t distinct = AreAllEqual(divisors, n) ? kFloatLanes : n;
    FetchDivRows(divisors, distinct, rows);
    for (size_t i = 0; i < distinct; i += kFloatLanes) {
      const Words divisor = LoadLanes(kU32, divisors + i * sizeof(float));
      reciprocals.Put(i, ReciprocalOfSignificand(divisor, rows.first.Get(i), rows.second.Get(i)));
    }
    for (size_t i = 0; i < n; i += kFloatLanes) {
      const size_t at = (first + i) * sizeof(float);
      const Floats divisor = LoadLanes(kF32, divisors + i * sizeof(float));
      FloatLanes::Store(Quotient(LoadLanes(kF32, x + at), divisor, reciprocals.Get(i < distinct ? i : 0)), dst + at);
    }
  }
}

// x log2(e), cut to 26 bits, for half a vector of x / 16. The low word of each result is the fraction, and the high
// word ends with the whole part.
HWY_INLINE Words ExpArgument(hn::Vec<hn::Half<hn::ScalableTag<float>>> sixteenths) {
  // The product with 1549082005 has 55 bits. That factor is 1 more than a multiple of 4, so the last two are those of
  // x, and without them the sum is exact.
  const Doubles x = hn::PromoteTo(kF64, sixteenths);
  const Doubles shorter = x & hn::BitCast(kF64, hn::Set(hn::ScalableTag<uint64_t>(), ~uint64_t{0} << 31));
  const Doubles y = hn::Trunc(hn::MulAdd(x, hn::Set(kF64, 1549082004), shorter));
  return hn::BitCast(kU32, hn::MulAdd(y, hn::Set(kF64, 0x1p-26), hn::Set(kF64, 0x1.8p20)));
}

struct ExpRow {
  Words base;  // The bits of a float near c0,
  Ints rest;   // and what c0 has beyond it, plus half of its last place.
  Words c1;
  Words c2;  // Times 4, in the low half.
};

#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3

// Gathers are slow. Before it is rounded, row 8i + j is row 8i times 2^(j/64), and tables of 8 fit one vector.
class ExpTable {
 public:
  void Prepare() {
    const BestQuadratics best = BestQuadraticsOf(Curve::kPowerOfTwo, kRecordedExpWidths.segment);
    for (size_t i = 0; i < kFloatLanes; ++i) {
      Split(best[i % 8 * 8][0], coarse_[0][i], coarse_[1][i]);
      Split(best[i % 8][0] / best[0][0], fine_[0][i], fine_[1][i]);
    }
    Split(best[0][1] / best[0][0] * 0x1p20, c1_factor_[0], c1_factor_[1]);
    c2_factor_ = static_cast<float>(best[0][2] / best[0][0] * 0x1p14);
  }

  HWY_INLINE ExpRow RowAt(Words fraction) const {
    const auto i = hn::IndicesFromVec(kF32, hn::ShiftRight<29>(fraction));
    const auto j = hn::IndicesFromVec(kF32, hn::ShiftRight<26>(fraction) & Word(7));
    const Floats a = hn::TableLookupLanes(hn::LoadU(kF32, coarse_[0]), i);
    const Floats b = hn::TableLookupLanes(hn::LoadU(kF32, fine_[0]), j);
    const Floats head = a * b;
    Floats tail = hn::MulSub(a, b, head);
    tail = hn::MulAdd(a, hn::TableLookupLanes(hn::LoadU(kF32, fine_[1]), j), tail);
    tail = hn::MulAdd(b, hn::TableLookupLanes(hn::LoadU(kF32, coarse_[1]), i), tail);

    // A sum with the anchor has the nearest integer in its low bits.
    const Floats anchor = Float(0x1.8p23f);
    const auto integer = [&](Floats anchored)
                             HWY_ATTR { return hn::BitCast(kI32, anchored) - hn::BitCast(kI32, anchor); };
    const Floats factor = Float(c1_factor_[0]);
    const Floats c1 = hn::MulAdd(head, factor, anchor);
    const Floats lost =
        hn::MulAdd(tail, factor, hn::MulAdd(head, Float(c1_factor_[1]), hn::MulAdd(head, factor, anchor - c1)));
    return {hn::BitCast(kU32, head), integer(hn::MulAdd(tail, Float(0x1p27f), Float(0x1.8p23f + 8))),
            hn::BitCast(kU32, integer(c1 + lost)),
            hn::ShiftLeft<2>(hn::BitCast(kU32, hn::MulAdd(head, Float(c2_factor_), anchor)))};
  }

 private:
  static void Split(double value, float& high, float& low) {
    high = static_cast<float>(value);
    low = static_cast<float>(value - high);
  }

  float coarse_[2][kFloatLanes];
  float fine_[2][kFloatLanes];
  float c1_factor_[2];
  float c2_factor_;
};

#else

class ExpTable {
 public:
  void Prepare() {
    size_t row = 0;
    for (const auto& [c0, c1, c2] : RecordedExpTable()->rows) {
      rest_[row] = static_cast<int32_t>(c0 - (1 << 27) + 8);
      c1_[row] = static_cast<uint32_t>(c1);
      c2_[row++] = static_cast<uint32_t>(4 * c2);
    }
  }

  HWY_INLINE ExpRow RowAt(Words fraction) const {
    const Ints row = hn::BitCast(kI32, hn::ShiftRight<26>(fraction));
    return {hn::BitCast(kU32, Float(1)), hn::GatherIndex(kI32, rest_, row), hn::GatherIndex(kU32, c1_, row),
            hn::GatherIndex(kU32, c2_, row)};
  }

 private:
  int32_t rest_[64];
  uint32_t c1_[64];
  uint32_t c2_[64];
};

#endif

ExpTable exp_table;
Kernel correctly_rounded_exp;

// The operands from here up to the second have results that are normal numbers.
constexpr float kFirstNormalExp = -0x1.5d589ep6f;
constexpr float kLastFiniteExp = 0x1.62e42ep6f;

HWY_INLINE Floats WithUnusualLanes(Floats x, Floats result) {
  const auto normal = hn::And(x >= Float(kFirstNormalExp), x <= Float(kLastFiniteExp));
  // Masked scores, which a softmax is full of, give zero.
  if (hn::AllTrue(kF32, hn::Or(normal, x < Float(-104)))) return hn::IfThenElseZero(normal, result);
  uint8_t others[kVectorBytes];
  StoreLanes(x, others);
  correctly_rounded_exp.run(others, others, nullptr, 0, kFloatLanes);
  return hn::IfThenElse(normal, result, LoadLanes(kF32, others));
}

void ExpLoop(uint8_t* dst, const uint8_t* x, const uint8_t* /*y*/, uint64_t /*scalar*/, size_t count) {
  constexpr hn::Half<hn::ScalableTag<float>> kHalf;
  Column fractions;
  Column bits;
  Column rests;
  Column slopes;
  for (size_t first = 0; first < count; first += kChunk, x += sizeof(Column), dst += sizeof(Column)) {
    const size_t n = HWY_MIN(kChunk, count - first);
    Words largest = hn::Zero(kU32);
    for (size_t i = 0; i < n; i += kFloatLanes) {
      const Floats operand = LoadLanes(kF32, x + i * sizeof(float));
      const Floats sixteenths = operand * Float(0x1p-4f);
      const Words lower = ExpArgument(hn::LowerHalf(kHalf, sixteenths));
      const Words upper = ExpArgument(hn::UpperHalf(kHalf, sixteenths));
      fractions.Put(i, hn::ConcatEven(kU32, upper, lower));
      bits.Put(i, hn::ShiftLeft<23>(hn::ConcatOdd(kU32, upper, lower)));
      largest = hn::Max(largest, hn::BitCast(kU32, hn::Abs(operand)));
    }
    for (size_t i = 0; i < n; i += kFloatLanes) {
      const Words fraction = fractions.Get(i);
      const ExpRow row = exp_table.RowAt(fraction);
      const Words cut = hn::ShiftRight<17>(hn::ShiftLeft<6>(fraction));
      bits.Put(i, bits.Get(i) + row.base);
      rests.Put(i, hn::BitCast(kU32, row.rest) + HighHalves(HighHalves(cut + cut, cut), row.c2));
      slopes.Put(i, row.c1);
    }
    const bool is_usual = hn::AllTrue(kF32, hn::BitCast(kF32, largest) <= Float(-kFirstNormalExp));
    for (size_t i = 0; i < n; i += kFloatLanes) {
      // c1 d has 41 bits, so d comes in two parts.
      const Words high = hn::ShiftRight<16>(fractions.Get(i)) & Word(1023);
      const Words low = hn::ShiftRight<6>(fractions.Get(i)) & Word(1023);
      const Words linear = hn::ShiftRight<9>(slopes.Get(i) * high + hn::ShiftRight<10>(slopes.Get(i) * low));
      const Ints places = hn::ShiftRight<4>(hn::BitCast(kI32, rests.Get(i) + linear));
      const Floats result = hn::BitCast(kF32, bits.Get(i) + hn::BitCast(kU32, places));
      const size_t at = i * sizeof(float);
      StoreLanes(HWY_LIKELY(is_usual) ? result : WithUnusualLanes(LoadLanes(kF32, x + at), result), dst + at);
    }
  }
}

void AddInterpolation(Kernels& kernels) {
  PackDivTable();
  exp_table.Prepare();
  correctly_rounded_exp = kernels.unary[UnaryOp::kExp][DType::kFloat32];
  kernels.recorded_div = {DivLoop, kFloatLanes};
  kernels.recorded_exp = {ExpLoop, kFloatLanes};
}

}  // namespace
}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::num {

HWY_EXPORT(AddInterpolation);

void AddInterpolationKernels(Kernels& kernels) { HWY_DYNAMIC_DISPATCH(AddInterpolation)(kernels); }

}  // namespace ascsim::num
#endif

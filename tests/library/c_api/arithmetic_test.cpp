// Each computing call of the C API, against the host's arithmetic or MPFR.
#include <cmath>

#include "library/c_api/testing.h"
#include "support/oracle.h"

namespace ascsim::test {
namespace {

// Lanes that are off become zero.
#define MASKED(T, call, value) LANES(T, call, l.m() ? (value) : 0)

float ByMpfr(num::UnaryOp op, float x) { return FromBits<float>(oracle::Apply(op, DType::kFloat32, BitsOf(x))); }

TEST(CApiArithmetic, OnFloats) {
  ExpectCases({
      MASKED(float, asc_abs(o.d, o.x, o.m), std::abs(l.x())),
      MASKED(float, asc_neg(o.d, o.x, o.m), -l.x()),
      MASKED(float, asc_relu(o.d, o.x, o.m), std::max(l.x(), 0.0F)),
      MASKED(float, asc_exp(o.d, o.x, o.m), ByMpfr(num::UnaryOp::kExp, l.x())),
      MASKED(float, (asc_abs(o.x, o.x, o.m), asc_ln(o.d, o.x, o.m)), ByMpfr(num::UnaryOp::kLn, std::abs(l.x()))),
      MASKED(float, (asc_mul(o.x, o.x, o.x, o.m), asc_sqrt(o.d, o.x, o.m)), std::abs(l.x())),
      MASKED(float, asc_rint(o.d, o.x, o.m), std::nearbyint(l.x())),
      MASKED(float, asc_round(o.d, o.x, o.m), std::round(l.x())),
      MASKED(float, asc_floor(o.d, o.x, o.m), std::floor(l.x())),
      MASKED(float, asc_ceil(o.d, o.x, o.m), std::ceil(l.x())),
      MASKED(float, asc_trunc(o.d, o.x, o.m), std::trunc(l.x())),
      MASKED(float, asc_add(o.d, o.x, o.y, o.m), l.x() + l.y()),
      MASKED(float, asc_sub(o.d, o.x, o.y, o.m), l.x() - l.y()),
      MASKED(float, asc_mul(o.d, o.x, o.y, o.m), l.x() * l.y()),
      MASKED(float, asc_div(o.d, o.x, o.y, o.m), l.x() / l.y()),
      MASKED(float, asc_max(o.d, o.x, o.y, o.m), std::max(l.x(), l.y())),
      MASKED(float, asc_min(o.d, o.x, o.y, o.m), std::min(l.x(), l.y())),
      MASKED(float, asc_abs_sub(o.d, o.x, o.y, o.m), std::abs(l.x() - l.y())),
      MASKED(float, asc_prelu(o.d, o.x, o.y, o.m), l.x() > 0 ? l.x() : l.x() * l.y()),
      MASKED(float, asc_madd(o.d, o.x, o.y, o.m), l.d() * l.x() + l.y()),
      MASKED(float, asc_add_scalar(o.d, o.x, 3, o.m), l.x() + 3),
      MASKED(float, asc_mul_scalar(o.d, o.x, 3, o.m), l.x() * 3),
      MASKED(float, asc_max_scalar(o.d, o.x, 3, o.m), std::max(l.x(), 3.0F)),
      MASKED(float, asc_min_scalar(o.d, o.x, 3, o.m), std::min(l.x(), 3.0F)),
      MASKED(float, asc_leakyrelu(o.d, o.x, 3, o.m), l.x() > 0 ? l.x() : l.x() * 3),
      MASKED(float, asc_axpy(o.d, o.x, 3, o.m), l.x() * 3 + l.d()),
      MASKED(float, asc_exp_sub(o.d, o.x, o.y, o.m), ByMpfr(num::UnaryOp::kExp, l.x() - l.y())),
      MASKED(float, asc_exp_sub_v2(o.d, o.x, o.y, o.m), ByMpfr(num::UnaryOp::kExp, l.x() - l.y())),
      LANES(float, asc_arange(o.d, 2.5), 2.5 + l.i),
      LANES(float, asc_arange_descend(o.d, 2.5), 65.5 - l.i),
  });
}

TEST(CApiArithmetic, OnIntegers) {
  ExpectCases({
      MASKED(int16_t, asc_not(o.d, o.x, o.m), ~l.x()),
      MASKED(int16_t, asc_and(o.d, o.x, o.y, o.m), l.x() & l.y()),
      MASKED(int16_t, asc_or(o.d, o.x, o.y, o.m), l.x() | l.y()),
      MASKED(int16_t, asc_xor(o.d, o.x, o.y, o.m), l.x() ^ l.y()),
      MASKED(int16_t, asc_div(o.d, o.x, o.y, o.m), l.x() / l.y()),
      MASKED(int16_t, asc_shiftright_scalar(o.d, o.x, 3, o.m), l.x() >> 3),
      MASKED(int16_t, (asc_duplicate_scalar(o.y, 5), asc_shiftright(o.d, o.x, o.y, o.m)), l.x() >> 5),
  });
  ExpectCases({
      MASKED(uint32_t, asc_shiftleft_scalar(o.d, o.x, 3, o.m), l.x() << 3),
      MASKED(uint32_t, (asc_duplicate_scalar(o.y, 5), asc_shiftleft(o.d, o.x, As<int32_t>(o.y), o.m)), l.x() << 5),
      MASKED(uint32_t, asc_mull(o.d, o.x, o.x, o.y, o.m), l.x() * l.y()),
      MASKED(uint32_t, asc_mull(o.x, o.d, o.x, o.y, o.m), uint64_t{l.x()} * l.y() >> 32),
  });
}

// A difference's carry is 1 where nothing is borrowed.
TEST(CApiArithmetic, WithACarry) {
  using Word = uint32_t;
  static constexpr auto kCarryIn = [](const Lane<Word>& l) { return MaskBit(*l.start, 4 * l.i, 1) ? 1U : 0U; };
  ExpectCases({
    MASKED(Word, vector_bool c; asc_add(c, o.d, o.x, o.y, o.m), l.x() + l.y()),
        MASKED(Word, vector_bool c; asc_sub(c, o.d, o.x, o.y, o.m), l.x() - l.y()),
        MASKED(Word, (asc_add(o.m, o.d, o.x, o.y, o.m), Show(o, o.m)), l.x() + l.y() < l.x()),
        MASKED(Word, (asc_sub(o.m, o.d, o.x, o.y, o.m), Show(o, o.m)), l.x() >= l.y()),
        MASKED(Word, vector_bool c; asc_addc(c, o.d, o.x, o.y, LoadedMask(o.ub, 1), o.m), l.x() + l.y() + kCarryIn(l)),
        MASKED(Word, vector_bool c; asc_subc(c, o.d, o.x, o.y, LoadedMask(o.ub, 1), o.m), l.x() + ~l.y() + kCarryIn(l)),
  });
}

TEST(CApiArithmetic, Compares) {
  Memory start = RandomRows<uint8_t>();
  for (size_t i = 0; i < 2 * kLanes<uint8_t>; ++i) start.Set<uint8_t>(i, start.Get<uint8_t>(i) % 4);
#define COMPARED(name, symbol)                                                   \
  MASKED(uint8_t, (name(o.m, o.x, o.y, o.m), Show(o, o.m)), l.x() symbol l.y()), \
      MASKED(uint8_t, (name##_scalar(o.m, o.x, 2, o.m), Show(o, o.m)), l.x() symbol 2)
  ExpectCases({COMPARED(asc_lt, <), COMPARED(asc_gt, >), COMPARED(asc_eq, ==), COMPARED(asc_le, <=),
               COMPARED(asc_ge, >=), COMPARED(asc_ne, !=)},
              start);
#undef COMPARED
}

// The lanes that are on, in one group of `size` lanes.
template <typename T>
std::vector<T> Group(const Lane<T>& l, size_t group, size_t size) {
  std::vector<T> terms;
  for (size_t i = group * size; i < (group + 1) * size && i < kLanes<T>; ++i) {
    if (l.IsOn(i)) terms.push_back(l.At(0, i));
  }
  return terms;
}

float SumOf(const Lane<float>& l, size_t size) {
  float sum = 0;
  for (const float term : Group(l, l.i, size)) sum += term;
  return sum;
}

// A whole register's extreme is followed by its first index.
int16_t ExtremeOf(const Lane<int16_t>& l, size_t size, int sign) {
  const bool is_index = size == kLanes<int16_t> && l.i == 1;
  const std::vector<int16_t> terms = Group(l, is_index ? 0 : l.i, size);
  if (terms.empty()) return 0;
  const int16_t extreme = sign > 0 ? std::ranges::max(terms) : std::ranges::min(terms);
  int16_t index = 0;
  while (!l.IsOn(index) || l.At(0, index) != extreme) ++index;
  return is_index ? index : extreme;
}

int32_t WideSumOf(const Lane<int32_t>& l, size_t size) {
  int32_t sum = 0;
  for (const int16_t term : Group(Lane<int16_t>{l.start, 0}, l.i, size)) sum += term;
  return sum;
}

TEST(CApiArithmetic, Reduces) {
  ExpectCases({
      LANES(float, asc_reduce_sum(o.d, o.x, o.m), SumOf(l, 64)),
      LANES(float, asc_reduce_sum_datablock(o.d, o.x, o.m), SumOf(l, 8)),
      LANES(float, asc_pair_reduce_sum(o.d, o.x, o.m), SumOf(l, 2)),
  });
  ExpectCases({
      LANES(int32_t, asc_reduce_sum(o.d, As<int16_t>(o.x), o.m), WideSumOf(l, 128)),
      LANES(int32_t, asc_reduce_sum_datablock(o.d, As<int16_t>(o.x), o.m), WideSumOf(l, 16)),
  });
  ExpectCases({
      LANES(int16_t, asc_reduce_max(o.d, o.x, o.m), ExtremeOf(l, 128, 1)),
      LANES(int16_t, asc_reduce_min(o.d, o.x, o.m), ExtremeOf(l, 128, -1)),
      LANES(int16_t, asc_reduce_max_datablock(o.d, o.x, o.m), ExtremeOf(l, 16, 1)),
      LANES(int16_t, asc_reduce_min_datablock(o.d, o.x, o.m), ExtremeOf(l, 16, -1)),
  });
}

// The old count, and the bytes between two values that are on.
uint16_t Counted(const Lane<uint16_t>& l, size_t least, size_t most) {
  const std::vector<uint8_t> bytes = Group(Lane<uint8_t>{l.start, 0}, 0, kLanes<uint8_t>);
  return l.d() + std::ranges::count_if(bytes, [&](uint8_t byte) { return byte >= least && byte <= most; });
}

TEST(CApiArithmetic, CountsBytes) {
  ExpectCases({
      LANES(uint16_t, asc_frequency_histogram_bin0(o.d, As<uint8_t>(o.x), o.m), Counted(l, l.i, l.i)),
      LANES(uint16_t, asc_frequency_histogram_bin1(o.d, As<uint8_t>(o.x), o.m), Counted(l, 128 + l.i, 128 + l.i)),
      LANES(uint16_t, asc_cumulative_histogram_bin0(o.d, As<uint8_t>(o.x), o.m), Counted(l, 0, l.i)),
      LANES(uint16_t, asc_cumulative_histogram_bin1(o.d, As<uint8_t>(o.x), o.m), Counted(l, 0, 128 + l.i)),
  });
}

TEST(CApiArithmetic, ASecondVersionTakesTheOddHalves) {
  static constexpr auto kTwice = [](const Lane<uint32_t>& l) {
    return uint32_t{half(2 * FromBits<float>(l.x())).bits()};
  };
  ExpectCases({MASKED(uint32_t, asc_muls(As<half>(o.d), As<float>(o.x), 2, o.m), kTwice(l)),
               MASKED(uint32_t, asc_muls_v2(As<half>(o.d), As<float>(o.x), 2, o.m), kTwice(l) << 16)},
              RandomRows<float>());
  static constexpr auto kExpSub = [](const Lane<float>& l, size_t part) {
    const Lane<half> narrow = {l.start, 2 * l.i + part};
    return narrow.m() ? ByMpfr(num::UnaryOp::kExp, static_cast<float>(narrow.x()) - static_cast<float>(narrow.y())) : 0;
  };
  ExpectCases({LANES(float, asc_exp_sub(o.d, As<half>(o.x), As<half>(o.y), o.m), kExpSub(l, 0)),
               LANES(float, asc_exp_sub_v2(o.d, As<half>(o.x), As<half>(o.y), o.m), kExpSub(l, 1))},
              RandomRows<half>());
}

#undef MASKED

}  // namespace
}  // namespace ascsim::test

// Each conversion of the C API does what its name says.
#include <cmath>
#include <map>

#include "library/c_api/testing.h"
#include "numerics/elements.h"
#include "support/oracle.h"

namespace ascsim::test {
namespace {

struct NamedConversion {
  template <typename To, typename From>
  NamedConversion(const char* text, void (*call)(Vector<To>&, const Vector<From>&, const vector_bool&, Site))
      : name(text),
        from(kDTypeOf<From>),
        to(kDTypeOf<To>),
        function(reinterpret_cast<void (*)()>(call)),
        run([](void (*erased)(), vector_u8& dst, vector_u8& x, const vector_bool& mask) {
          reinterpret_cast<decltype(call)>(erased)(As<To>(dst), As<From>(x), mask, Site::Here());
        }) {}

  bool Has(const std::string& ending) const { return (name + "_").find("_" + ending + "_") != std::string::npos; }
  size_t part() const { return Has("v2") ? 1 : Has("v3") ? 2 : Has("v4") ? 3 : 0; }

  // On these values the hybrid mode rounds as _rna does.
  Rounding rounding() const {
    // As in the vendor's code.
    if (name.starts_with("bfloat162half") && Has("rn")) return Rounding::kCeil;
    return Has("rna") || Has("rh") ? Rounding::kNearestAway
           : Has("rd")             ? Rounding::kFloor
           : Has("ru")             ? Rounding::kCeil
           : Has("rz")             ? Rounding::kTrunc
           : Has("ro")             ? Rounding::kOdd
                                   : Rounding::kNearestEven;
  }

  std::string name;
  DType from;
  DType to;
  void (*function)();
  void (*run)(void (*erased)(), vector_u8& dst, vector_u8& x, const vector_bool& mask);
};

uint64_t BitsAt(const Memory& memory, size_t first, size_t width) {
  uint64_t bits = 0;
  for (size_t i = 0; i < width; ++i) bits |= uint64_t{memory.Bit(first + i)} << i;
  return bits;
}

void SetBitsAt(Memory& memory, size_t first, size_t width, uint64_t bits) {
  for (size_t i = 0; i < width; ++i) memory.SetBit(first + i, (bits >> i & 1) != 0);
}

double Whole(double x, Rounding rounding) {
  switch (rounding) {
    case Rounding::kFloor: return std::floor(x);
    case Rounding::kCeil: return std::ceil(x);
    case Rounding::kTrunc: return std::trunc(x);
    case Rounding::kNearestAway: return std::round(x);
    default: return std::nearbyint(x);
  }
}

// By a search of all values. It lies between two of them, and neither is zero.
uint64_t TinyFloatNear(DType type, double x, Rounding rounding) {
  std::map<double, uint64_t> values;
  for (uint64_t bits = 0; bits <= num::AllBits(type); ++bits) {
    if (std::isfinite(num::ToDouble(type, bits))) values[num::ToDouble(type, bits)] = bits;
  }
  if (x > values.rbegin()->first) return values.rbegin()->second;
  const auto above = values.lower_bound(x);
  const auto below = std::prev(above);
  // The two neighbours become whole numbers of the same sign, with an even one for even bits.
  const double floor = (x < 0 ? -4.0 : 2.0) + static_cast<double>(below->second % 2);
  const double place = floor + (x - below->first) / (above->first - below->first);
  return Whole(place, rounding) == floor ? below->second : above->second;
}

uint64_t ConvertedBits(const NamedConversion& call, uint64_t bits) {
  const double x = num::ToDouble(call.from, bits);
  if (!IsFloat(call.to)) {
    // From half to int16, the device always clamps.
    const bool clamps = call.Has("sat") || call.name.starts_with("half2int16");
    const num::Int128 highest = num::AllBits(call.to) >> (IsSignedInteger(call.to) ? 1 : 0);
    const auto whole = static_cast<num::Int128>(Whole(x, call.rounding()));
    return static_cast<uint64_t>(clamps ? std::clamp<num::Int128>(whole, highest - num::AllBits(call.to), highest)
                                        : whole);
  }
  if (BitWidth(call.to) <= 8) {
    const uint64_t overflow = call.to == kDTypeOf<fp8_e4m3fn_t> ? 0x7F : call.to == kDTypeOf<fp8_e5m2_t> ? 0x7C : 0x6F;
    return x > 60000 && !call.Has("sat") ? overflow : TinyFloatNear(call.to, x, call.rounding());
  }
  const bool is_tiny = BitWidth(call.from) <= 8;
  const uint64_t result = oracle::Convert({is_tiny ? DType::kFloat32 : call.from, call.to, call.rounding()},
                                          is_tiny ? BitsOf(static_cast<float>(x)) : bits);
  if (is_tiny && call.to == DType::kFloat32) return BitsOf(static_cast<float>(x));
  return call.Has("sat") && std::isinf(num::ToDouble(call.to, result)) ? result - 1 : result;
}

// Ties and near ties of each type with both signs, and values that overflow.
std::vector<uint64_t> InputsOf(const NamedConversion& call) {
  std::vector<uint64_t> inputs;
  if (BitWidth(call.from) <= 8) {
    for (uint64_t bits = 0; bits <= num::AllBits(call.from); ++bits) {
      if (std::isfinite(num::ToDouble(call.from, bits))) inputs.push_back(bits);
    }
    return inputs;
  }
  const bool to_tiny = IsFloat(call.to) && BitWidth(call.to) <= 8;
  std::vector<double> sizes = {0.625, 0.75, 1, 1.0625, 1.1, 1.125, 1.25, 1.375, 1.7};
  if (!to_tiny) {
    sizes.insert(sizes.end(), {2.5, 3.5, 1 + 0x1p-8, 1 + 0x1p-11, 1 + 0x3p-11, 0x5p-25, 0x7p-25, 0x9p-26, 300, 2049,
                               2051, 70000, 0x1p24 + 1, 0x1p24 + 3, 0x3p31});
  }
  if (call.to == DType::kInt64) sizes.push_back(0x3p62);
  if (call.to == DType::kBfloat16) sizes.push_back(3.4e38);
  for (const double size : sizes) {
    for (const double value : {size, -size}) {
      const uint64_t bits = num::FromDouble(call.from, value);
      // A widening to an unsigned type is documented only for what that holds.
      const bool is_open = value < 0 && call.name.starts_with("int162uint32");
      if (std::isfinite(num::ToDouble(call.from, bits)) && !is_open) inputs.push_back(bits);
    }
  }
  if (to_tiny && BitWidth(call.to) == 8) inputs.push_back(num::FromDouble(call.from, 65504));
  return inputs;
}

void ExpectConversion(const NamedConversion& call) {
  SCOPED_TRACE(call.name);
  // A 4-bit type goes in pairs.
  const size_t group = std::min(BitWidth(call.from), BitWidth(call.to)) < 8 ? 2 : 1;
  const size_t from = BitWidth(call.from);
  const size_t to = BitWidth(call.to);
  const size_t lane_bits = group * std::max(from, to);
  const std::vector<uint64_t> inputs = InputsOf(call);
  // Two registers, so that even lanes of 64 bits see each value.
  constexpr size_t kRowBits = 8 * reg::kBytes;
  Memory start = Dice(42).Bytes(kPieceBytes);
  for (size_t i = 0; i < 2 * kRowBits / from; ++i) SetBitsAt(start, i * from, from, inputs[i * 13 % inputs.size()]);
  Memory expected = start;
  for (size_t i = 0; i < 2 * reg::kBytes; ++i) expected.Set<uint8_t>(2 * reg::kBytes + i, 0);
  for (size_t lane = 0, turn = 0; lane < 2 * kRowBits; lane += lane_bits) {
    const size_t source = lane + (from < to ? call.part() * group * from : 0);
    const size_t result = lane + (to < from ? call.part() * group * to : 0);
    for (size_t i = 0; i < group; ++i) {
      SetBitsAt(start, source + i * from, from, inputs[turn++ % inputs.size()]);
      const uint64_t bits = BitsAt(start, source + i * from, from);
      SetBitsAt(expected, source + i * from, from, bits);
      // The mask has all but the last quarter of the second register.
      if (lane < kRowBits * 7 / 4) SetBitsAt(expected, 2 * kRowBits + result + i * to, to, ConvertedBits(call, bits));
    }
  }
  const Gm<uint8_t> memory(start.bytes());
  const LaunchResult result = Launch(On950(), [&] {
    const auto local = Load(memory);
    auto* const ub = reinterpret_cast<uint8_t*>(local.GetPhyAddr());
    // While bit 60 is set, CTRL decides the saturation and not the name.
    asc_set_ctrl(asc_clear_nthbit(asc_get_ctrl(), 60));
    __VEC_SCOPE__ {
      uint32_t bytes = reg::kBytes * 7 / 4;
      for (size_t row = 0; row < 2; ++row) {
        vector_u8 x = Loaded<uint8_t>(ub, row);
        vector_u8 y;
        call.run(call.function, y, x, asc_update_mask_b8(bytes));
        StoreRow(ub, 2 + row, y);
      }
    }
    Store(memory, local);
    asc_set_ctrl(asc_set_nthbit(asc_get_ctrl(), 60));
  });
  ASSERT_THAT(result.diagnostics, testing::IsEmpty());
  const std::vector<uint8_t> found = memory.values();
  const size_t at = std::ranges::mismatch(found, expected.bytes()).in1 - found.begin();
  ASSERT_EQ(at, found.size()) << "lane " << (8 * at - 2 * kRowBits) / lane_bits << " has a byte " << int{found[at]}
                              << ", not " << int{expected.bytes()[at]};
}

// clang-format off
#define ONE(name) NamedConversion(#name, asc_##name),
#define TWO(name) ONE(name) ONE(name##_v2)
#define FOUR(name) TWO(name) ONE(name##_v3) ONE(name##_v4)
#define ONE_SAT(name) ONE(name) ONE(name##_sat)
#define TWO_SAT(name) TWO(name) TWO(name##_sat)
#define FOUR_SAT(name) FOUR(name) FOUR(name##_sat)
#define FIVE(X, name) X(name##_rn) X(name##_rna) X(name##_rd) X(name##_ru) X(name##_rz)

TEST(CApiConversions, RoundSaturateAndPlaceAsTheirNamesSay) {
  const NamedConversion calls[] = {
      FIVE(FOUR, bfloat162e1m2x2) FIVE(FOUR, bfloat162e2m1x2) TWO(bfloat162float) FIVE(ONE_SAT, bfloat162half)
      FIVE(TWO_SAT, bfloat162int32) FOUR(e1m2x22bfloat16) FOUR(e2m1x22bfloat16) FOUR(e4m32float) FOUR(e5m22float)
      FIVE(TWO_SAT, float2bfloat16) FOUR_SAT(float2e4m3_rn) FOUR_SAT(float2e5m2_rn) FIVE(TWO_SAT, float2half)
      TWO_SAT(float2half_ro) FOUR_SAT(float2hif8_rh) FOUR_SAT(float2hif8_rna) FIVE(TWO_SAT, float2int16)
      FIVE(ONE_SAT, float2int32) FIVE(TWO_SAT, float2int64) FIVE(ONE, half2bfloat16) TWO(half2float)
      TWO_SAT(half2hif8_rh) TWO_SAT(half2hif8_rna) FIVE(ONE_SAT, half2int16) FIVE(TWO, half2int32)
      FIVE(FOUR_SAT, half2int4x2) FIVE(TWO_SAT, half2int8) FIVE(TWO_SAT, half2uint8) FOUR(hif82float) TWO(hif82half)
      TWO(int162float) FIVE(ONE, int162half) TWO(int162int32) TWO(int162uint32) TWO_SAT(int162uint8)
      FIVE(ONE, int322float) TWO_SAT(int322int16) TWO(int322int64) TWO_SAT(int322uint16) FOUR_SAT(int322uint8)
      FOUR(int4x22bfloat16) FOUR(int4x22half) FOUR(int4x22int16) FIVE(TWO, int642float) TWO_SAT(int642int32)
      TWO(int82half) TWO(int82int16) FOUR(int82int32) TWO(uint162uint32) TWO_SAT(uint162uint8) TWO_SAT(uint322int16)
      TWO_SAT(uint322uint16) FOUR_SAT(uint322uint8) TWO(uint82half) TWO(uint82uint16) FOUR(uint82uint32)
  };
  EXPECT_EQ(std::size(calls), 437);
  for (const NamedConversion& call : calls) ExpectConversion(call);
}
// clang-format on

#undef FIVE
#undef FOUR_SAT
#undef TWO_SAT
#undef ONE_SAT
#undef FOUR
#undef TWO
#undef ONE

TEST(CApiConversions, OfAScalar) {
  std::vector<int32_t> results;
  Launch(On950(), [&] {
    for (const float x : {2.5F, -2.5F, 3.25F}) {
      results.insert(results.end(),
                     {asc_float2int32_rn(x), asc_float2int32_rna(x), asc_float2int32_rd(x), asc_float2int32_ru(x)});
    }
  });
  EXPECT_THAT(results, testing::ElementsAre(2, 3, 2, 3, -2, -3, -3, -2, 3, 3, 3, 4));
}

}  // namespace
}  // namespace ascsim::test

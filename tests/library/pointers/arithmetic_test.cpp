// The intrinsics and the C API: arithmetic and conversions, lane by lane.
#include <cmath>
#include <map>

#include "library/pointers/forms.h"
#include "numerics/elements.h"
#include "support/oracle.h"

namespace ascsim::test {
namespace {

// From the two sources and what the destination held.
using Formula = double (*)(double x, double y, double z);

template <typename To, typename From>
class Lanewise {
 public:
  static constexpr int kWidth = 256 / std::max(sizeof(To), sizeof(From));
  static constexpr int kTo = kWidth * sizeof(To) / 32;  // Dense repeat strides.
  static constexpr int kFrom = kWidth * sizeof(From) / 32;

  static double X(int i) { return (i % 7 - 2) * 2; }
  static double Y(int i) { return 1 << i % 3; }

  // Two repeats, each operand with strides of its own.
  static void Stepped(Formula formula, double (*x_of)(int), const std::function<void(To*, From*, From*)>& call) {
    To* dst = PutAll<To>(4 * kWidth, 3);
    AllLanes();
    call(dst, PutTable<From>(8 * kWidth, x_of), PutTable<From>(8 * kWidth, Y));
    constexpr int kPerBlock = 32 / sizeof(From);
    EXPECT_TRUE(Holds(dst, 4 * kWidth, [&](int i) {
      const int repeat = i / kWidth / 2, lane = i % kWidth;
      if (i / kWidth % 2 == 1) return 3.0;
      return formula(x_of((repeat * 3 + lane / kPerBlock * 2) * kPerBlock + lane % kPerBlock),
                     Y(repeat * kPerBlock + lane), 3);
    }));
  }

  static void Counted(Formula formula, double (*x_of)(int), const std::function<void(To*, From*, From*)>& call) {
    To* dst = PutAll<To>(300, 3);
    call(dst, PutTable<From>(300, x_of), PutTable<From>(300, Y));
    EXPECT_TRUE(Holds(dst, 300, [&](int i) { return i < 270 ? formula(x_of(i), Y(i), 3) : 3; }));
  }

  static void Check(const Forms<SteppedUnary, CountedUnary>& forms, Formula formula, double (*x_of)(int) = X) {
    SCOPED_TRACE(forms.name);
    for (const SteppedUnary form : {forms.intrinsic, forms.stepped}) {
      OnCore([&] { Stepped(formula, x_of, [&](To* d, From* x, From*) { form(d, x, 2, 1, 2, 2 * kTo, 3, Site()); }); });
    }
    for (const CountedUnary form : {forms.counted, forms.synchronous}) {
      OnCore([&] { Counted(formula, x_of, [&](To* d, From* x, From*) { form(d, x, 270, Site()); }); });
    }
  }

  static void Check(const Forms<SteppedScalar, CountedScalar>& forms, Formula formula, double (*x_of)(int) = X,
                    int scalar = 3) {
    SCOPED_TRACE(forms.name);
    for (const SteppedScalar form : {forms.intrinsic, forms.stepped}) {
      OnCore([&] {
        Stepped(formula, x_of, [&](To* d, From* x, From*) { form(d, x, scalar, 2, 1, 2, 2 * kTo, 3, Site()); });
      });
    }
    for (const CountedScalar form : {forms.counted, forms.synchronous}) {
      OnCore([&] {
        Counted(formula, x_of, [&](To* d, From* x, From*) { form(d, x, static_cast<From>(scalar), 270, Site()); });
      });
    }
  }

  static void Check(const Forms<SteppedBinary, CountedBinary>& forms, Formula formula, double (*x_of)(int) = X) {
    SCOPED_TRACE(forms.name);
    for (const SteppedBinary form : {forms.intrinsic, forms.stepped}) {
      OnCore([&] {
        Stepped(formula, x_of, [&](To* d, From* x, From* y) { form(d, x, y, 2, 1, 2, 1, 2 * kTo, 3, 1, Site()); });
      });
    }
    for (const CountedBinary form : {forms.counted, forms.synchronous}) {
      OnCore([&] { Counted(formula, x_of, [&](To* d, From* x, From* y) { form(d, x, y, 270, Site()); }); });
    }
  }
};

using Unary = Forms<SteppedUnary, CountedUnary>;
using WithScalar = Forms<SteppedScalar, CountedScalar>;
using Binary = Forms<SteppedBinary, CountedBinary>;
using Floats = Lanewise<float, float>;
using Shorts = Lanewise<int16_t, int16_t>;
#define IS(...) \
  []([[maybe_unused]] double x, [[maybe_unused]] double y, [[maybe_unused]] double z) -> double { return __VA_ARGS__; }

double PowersOfFour(int i) { return 1 << 2 * (i % 5); }

TEST(PointerCalls, WithOneSource) {
  Floats::Check(Unary FORMS(vabs, asc_abs), IS(std::abs(x)));
  Floats::Check(Unary FORMS(vrelu, asc_relu), IS(std::max(x, 0.0)));
  // Of these operands, the table of Exp departs from correct rounding at 6.
  Floats::Check(Unary FORMS(vexp, asc_exp), IS(x == 6 ? 403.42877F : static_cast<float>(std::exp(x))));
  Floats::Check(Unary FORMS(vln, asc_log), IS(static_cast<float>(std::log(x))), PowersOfFour);
  Floats::Check(Unary FORMS(vsqrt, asc_sqrt), IS(std::sqrt(x)), PowersOfFour);
  // Both estimates are 511/512 at 1.
  Floats::Check(Unary FORMS(vrec, asc_rcp), IS(511.0 / 512 / x), PowersOfFour);
  Floats::Check(Unary FORMS(vrsqrt, asc_rsqrt), IS(511.0 / 512 / std::sqrt(x)), PowersOfFour);
  Shorts::Check(Unary FORMS(vnot, asc_not), IS(-1 - x));
  Shorts::Check(Unary FORMS(vcopy, asc_copy), IS(x));
}

TEST(PointerCalls, WithAScalar) {
  Floats::Check(WithScalar FORMS(vadds, asc_add_scalar), IS(x + 3));
  Floats::Check(WithScalar FORMS(asc_sub_scalar, asc_sub_scalar), IS(x - 3));
  Shorts::Check(WithScalar FORMS(asc_sub_scalar, asc_sub_scalar), IS(x - 3));
  Floats::Check(WithScalar FORMS(vmuls, asc_mul_scalar), IS(x * 3));
  Floats::Check(WithScalar FORMS(vmaxs, asc_max_scalar), IS(std::max(x, 3.0)));
  Shorts::Check(WithScalar FORMS(vmins, asc_min_scalar), IS(std::min(x, 3.0)));
  Floats::Check(WithScalar FORMS(vlrelu, asc_leakyrelu), IS(x < 0 ? 3 * x : x));
  Lanewise<float, half>::Check(WithScalar FORMS(vaxpy, asc_axpy), IS(3 * x + z));
  Shorts::Check(WithScalar FORMS(vshl, asc_shiftleft), IS(2 * x), Index, 1);
  Shorts::Check(WithScalar FORMS(vshr, asc_shiftright), IS(std::floor(x / 2)), Index, 1);
  const SteppedScalar rounding = [](Pointer d, Pointer x, Number by, uint8_t n, uint16_t a, uint16_t b, uint16_t c,
                                    uint16_t e, Site) { vshr(d, x, by, n, a, b, c, e, true); };
  Shorts::Check(WithScalar FORMS(rounding, asc_shiftright_round), IS(std::ceil(x / 2)), Index, 1);
}

TEST(PointerCalls, WithTwoSources) {
  Floats::Check(Binary FORMS(vadd, asc_add), IS(x + y));
  Floats::Check(Binary FORMS(vsub, asc_sub), IS(x - y));
  Floats::Check(Binary FORMS(vmul, asc_mul), IS(x * y));
  Floats::Check(Binary FORMS(vdiv, asc_div), IS(x / y));
  Floats::Check(Binary FORMS(vmax, asc_max), IS(std::max(x, y)));
  Shorts::Check(Binary FORMS(vmin, asc_min), IS(std::min(x, y)));
  Shorts::Check(Binary FORMS(vand, asc_and), IS(static_cast<int>(x) & static_cast<int>(y)));
  Shorts::Check(Binary FORMS(vor, asc_or), IS(static_cast<int>(x) | static_cast<int>(y)));
  Floats::Check(Binary FORMS(vaddrelu, asc_add_relu), IS(std::max(x + y, 0.0)));
  Floats::Check(Binary FORMS(vsubrelu, asc_sub_relu), IS(std::max(x - y, 0.0)));
  Lanewise<float, half>::Check(Binary FORMS(vmla, asc_fma), IS(x * y + z));
  Floats::Check(Binary FORMS(vmadd, asc_mul_add), IS(x * z + y));
  Floats::Check(Binary FORMS(vmaddrelu, asc_mul_add_relu), IS(std::max(x * z + y, 0.0)));
  Lanewise<int8_t, half>::Check(Binary FORMS(vmulconv_f162s8, asc_mul_cast_half2int8), IS(x * y));
  Lanewise<uint8_t, half>::Check(Binary FORMS(vmulconv_f162u8, asc_mul_cast_half2uint8), IS(std::max(x * y, 0.0)));
}

template <auto kIntrinsic>
void LowerHalves(Pointer d, Pointer x, Pointer y, uint8_t n, uint8_t a, uint8_t b, uint8_t c, uint8_t e, uint8_t f,
                 uint8_t g, Site site) {
  kIntrinsic(d, x, y, n, a, b, c, e, f, g, false, site);
}

TEST(PointerCalls, ReluConversions) {
  const Formula sum = IS(std::max(x + y, 0.0));
  const Formula difference = IS(std::max(x - y, 0.0));
  Lanewise<int8_t, half>::Check(Binary FORMS(LowerHalves<vaddreluconv_f162s8>, asc_add_relu), sum);
  Lanewise<int8_t, half>::Check(Binary FORMS(LowerHalves<vsubreluconv_f162s8>, asc_sub_relu), difference);
  Lanewise<half, float>::Check(Binary FORMS(LowerHalves<vaddreluconv_f322f16>, asc_add_relu), sum);
  Lanewise<half, float>::Check(Binary FORMS(LowerHalves<vsubreluconv_f322f16>, asc_sub_relu), difference);
  Lanewise<int8_t, int16_t>::Check(Binary FORMS(LowerHalves<vaddreluconv_s162s8>, asc_add_relu), sum);
  Lanewise<int8_t, int16_t>::Check(Binary FORMS(LowerHalves<vsubreluconv_s162s8>, asc_sub_relu), difference);
}

// What a name promises, such as asc_half2int8_rna or vconv_f162s8a.
num::Conversion ConversionNamed(const std::string& name) {
  using enum DType;
  using enum Rounding;
  static const std::map<std::string, DType> kTypes = {
      {"half", kFloat16},  {"f16", kFloat16}, {"float", kFloat32}, {"f32", kFloat32}, {"bfloat16", kBfloat16},
      {"bf16", kBfloat16}, {"int4", kInt4},   {"s4", kInt4},       {"int8", kInt8},   {"s8", kInt8},
      {"uint8", kUint8},   {"u8", kUint8},    {"int16", kInt16},   {"s16", kInt16},   {"int32", kInt32},
      {"s32", kInt32},     {"int64", kInt64}, {"s64", kInt64}};
  static const std::map<std::string, Rounding> kEndings = {
      {"", kNone},     {"_rn", kNearestEven}, {"r", kNearestEven}, {"_rna", kNearestAway}, {"a", kNearestAway},
      {"_rd", kFloor}, {"f", kFloor},         {"_ru", kCeil},      {"c", kCeil},           {"_rz", kTrunc},
      {"z", kTrunc},   {"_ro", kOdd},         {"o", kOdd}};
  const std::string rest = name.substr(name.find('_') + 1);
  for (const auto& [from_word, from] : kTypes) {
    for (const auto& [to_word, to] : kTypes) {
      std::string stem = from_word + "2";
      stem += to_word;
      if (rest.starts_with(stem) && kEndings.contains(rest.substr(stem.size())))
        return {from, to, kEndings.at(rest.substr(stem.size()))};
    }
  }
  throw Error("no conversion is named " + name);
}

TEST(PointerCalls, ConvertAsTheirNamesSay) {
#define CONVERSION_ROW(intrinsic, name, op) {#intrinsic, FORMS(intrinsic, name)},
  const std::vector<std::pair<const char*, Unary>> rows = {ASCSIM_FOR_EACH_CONVERSION(CONVERSION_ROW)};
  EXPECT_EQ(rows.size(), 91);
  // Ties and near ties of both signs, for whole numbers and for each float type.
  constexpr double kValues[] = {2.5, -2.5, 3.5, 1.25, -1.75,    2049,      -2049,    2051,    4097,
                                257, -257, 259, 513,  16777217, -16777217, 16777219, 33554433};
  for (const auto& row : rows) {
    const Unary& forms = row.second;
    for (int form = 0; form < 4; ++form) {
      const num::Conversion conversion = ConversionNamed(form == 0 ? row.first : forms.name);
      const uint32_t widest = std::max(BitWidth(conversion.from), BitWidth(conversion.to));
      const uint32_t count = 2 * 2048 / widest;
      OnCore([&] {
        void* src = PutAll<uint8_t>(512);
        void* dst = PutAll<uint8_t>(512);
        for (uint32_t i = 0; i < count; ++i)
          num::StoreElement(conversion.from, src, i, num::FromDouble(conversion.from, kValues[i % 17]));
        if (form < 2) {
          (form == 0 ? forms.intrinsic : forms.stepped)(dst, src, 2, 1, 1, 8 * BitWidth(conversion.to) / widest,
                                                        8 * BitWidth(conversion.from) / widest, Site());
        } else {
          (form == 2 ? forms.counted : forms.synchronous)(dst, src, count, Site());
        }
        for (uint32_t i = 0; i < count; ++i) {
          ASSERT_EQ(num::LoadElement(conversion.to, dst, i),
                    oracle::Convert(conversion, num::LoadElement(conversion.from, src, i)))
              << forms.name << ", form " << form << ", element " << i;
        }
      });
    }
  }
}

TEST(PointerCalls, Dequantise) {
  const auto check = [](const Unary& forms, bool upper, bool per_lane) {
    for (int form = 0; form < 4; ++form) {
      OnCore([&] {
        int16_t* src = PutTable<int16_t>(256, [](int i) { return i % 50 * 4; });
        auto* dst = PutAll<int8_t>(512, 7);
        const std::vector<float> scales(16, 0.25);
        const bool signs[16] = {true, true, true, true, true, true, true, true,
                                true, true, true, true, true, true, true, true};
        asc_set_deq_scale(0.25F, -9, true);
        if (per_lane) asc_set_deq_scale(PutAll<uint64_t>(16), scales.data(), Iota<int16_t>(16).data(), signs);
        if (form < 2) (form == 0 ? forms.intrinsic : forms.stepped)(dst, src, 2, 1, 1, 8, 8, Site());
        if (form >= 2) (form == 2 ? forms.counted : forms.synchronous)(dst, src, 256, Site());
        EXPECT_TRUE(Holds(dst, 512, [&](int i) {
          return (i % 32 >= 16) != upper ? 7 : (i / 32 * 16 + i % 16) % 50 + (per_lane ? i % 16 : -9);
        })) << forms.name;
      });
    }
  };
  check(FORMS(vconv_deqs162b8l, asc_deq_int162b8_l), false, false);
  check(FORMS(vconv_deqs162b8h, asc_deq_int162b8_h), true, false);
  check(FORMS(vconv_vdeqs162b8l, asc_vdeq_int162b8_l), false, true);
  check(FORMS(vconv_vdeqs162b8h, asc_vdeq_int162b8_h), true, true);
  OnCore([] {
    int32_t* src = PutTable<int32_t>(128, Index);
    half* dst = PutAll<half>(256);
    asc_set_deq_scale(0.5);
    vconv_deq(dst, src, 2, 1, 1, 4, 8);
    asc_deq_int322half(dst + 128, src, 64);
    asc_deq_int322half_sync(dst + 192, src + 64, 64);
    EXPECT_TRUE(Holds(dst, 256, [](int i) { return i % 128 * 0.5; }));
  });
}

}  // namespace
}  // namespace ascsim::test

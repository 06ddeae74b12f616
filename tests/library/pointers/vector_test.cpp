// The intrinsics and the C API on a vector core.
#include <cmath>
#include <map>

#include "library/pointers/memory.h"
#include "numerics/elements.h"
#include "support/oracle.h"

namespace ascsim::test {
namespace {

using pointers::Number;
using pointers::Pointer;
using testing::ElementsAre;
using testing::IsEmpty;

using SteppedUnary = void (*)(Pointer, Pointer, uint8_t, uint16_t, uint16_t, uint16_t, uint16_t, Site);
using CountedUnary = void (*)(Pointer, Pointer, uint32_t, Site);
using SteppedScalar = void (*)(Pointer, Pointer, Number, uint8_t, uint16_t, uint16_t, uint16_t, uint16_t, Site);
using CountedScalar = void (*)(Pointer, Pointer, Number, uint32_t, Site);
using SteppedBinary = void (*)(Pointer, Pointer, Pointer, uint8_t, uint8_t, uint8_t, uint8_t, uint8_t, uint8_t, uint8_t,
                               Site);
using CountedBinary = void (*)(Pointer, Pointer, Pointer, uint32_t, Site);
using IntoRegister = void (*)(Pointer, Pointer, uint8_t, uint8_t, uint8_t, uint8_t, uint8_t, uint8_t, uint8_t, Site);
using SteppedReduction = void (*)(Pointer, Pointer, uint8_t, uint16_t, uint16_t, uint16_t, Site);

template <typename Stepped, typename Counted>
struct Forms {
  const char* name;
  Stepped intrinsic;
  Stepped stepped;
  Counted counted;
  Counted synchronous;
};
#define FORMS(intrinsic, name) \
  { #name, intrinsic, name, name, name##_sync }

void AllLanes() { asc_set_vector_mask(~uint64_t{0}, ~uint64_t{0}); }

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
  Floats::Check(Unary FORMS(vexp, asc_exp), IS(static_cast<float>(std::exp(x))));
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
    asc_deq_int322half(dst + 128, src, 128);
    EXPECT_TRUE(Holds(dst, 256, [](int i) { return i % 128 * 0.5; }));
  });
}

TEST(PointerCalls, Compare) {
  struct Row {
    std::array<SteppedBinary, 3> into_memory;
    std::array<IntoRegister, 3> into_register;
    std::array<SteppedScalar, 3> with_scalar;
    uint8_t byte;  // Of 0 to 7 against 2.
  };
#define COMPARISON(x, byte)                                                    \
  Row {                                                                        \
    {vcmpv_##x, asc_##x, asc_##x##_sync}, {vcmp_##x, asc_##x, asc_##x##_sync}, \
        {vcmpvs_##x, asc_##x##_scalar, asc_##x##_scalar_sync}, byte            \
  }
  for (const Row& row : {COMPARISON(lt, 0x03), COMPARISON(le, 0x07), COMPARISON(eq, 0x04), COMPARISON(ne, 0xFB),
                         COMPARISON(ge, 0xFC), COMPARISON(gt, 0xF8)}) {
    for (int form = 0; form < 3; ++form) {
      OnCore([&] {
        half* x = PutTable<half>(128, [](int i) { return i % 8; });
        half* two = PutAll<half>(128, 2);
        auto* bits = PutAll<uint8_t>(96);
        row.into_memory[form](bits, x, two, 2, 1, 1, 1, 8, 0, 0, Site());
        row.with_scalar[form](bits + 32, x, 2, 2, 1, 1, 8, 0, Site());
        row.into_register[form](x, two, 1, 1, 1, 1, 8, 8, 8, Site());
        asc_get_cmp_mask(bits + 64);
        EXPECT_TRUE(Holds(bits, 80, [&](int) { return row.byte; }));
      });
    }
  }
}

TEST(PointerCalls, Select) {
  OnCore([] {
    float* x = PutTable<float>(128, Index);
    float* y = PutAll<float>(128, -1);
    float* dst = PutAll<float>(128);
    auto* bits = PutTable<uint8_t>(32, [](int i) { return i < 8 ? 0x55 : 0xFF; });
    asc_set_cmp_mask(bits);
    vsel(dst, x, y, 2, 1, 1, 1, 8, 8, 8);
    EXPECT_TRUE(Holds(dst, 128, [](int i) { return i % 2 == 0 ? i : -1; }));
    asc_select(dst, y, x, 64);
    EXPECT_TRUE(Holds(dst, 64, [](int i) { return i % 2 == 0 ? -1 : i; }));
    AllLanes();
    set_cmpmask(PutAll<float>(8, 9));
    vsel(dst, x, bits, 2, 1, 1, 1, 8, 8, 8, 1);
    EXPECT_TRUE(Holds(dst, 128, [](int i) { return i % 2 == 0 || i >= 64 ? i : 9; }));
    set_cmpmask(Put<uint64_t>({reinterpret_cast<uintptr_t>(bits), 0}));
    vsel(dst, x, y, 2, 1, 1, 1, 8, 8, 8, 2);
    EXPECT_TRUE(Holds(dst, 128, [](int i) { return i % 2 == 0 || i >= 64 ? i : -1; }));
  });
}

TEST(PointerCalls, Reduce) {
  using Reduction = Forms<SteppedReduction, CountedUnary>;
  // The source counts up from 0. An index comes as the bits of a float.
  const auto check = [](const Reduction& forms, int results, const std::function<double(int)>& expected) {
    for (int form = 0; form < 4; ++form) {
      OnCore([&] {
        float* src = PutTable<float>(128, Index);
        float* dst = PutAll<float>(128, -1);
        if (form < 2) (form == 0 ? forms.intrinsic : forms.stepped)(dst, src, 2, 1, 1, 8, Site());
        if (form >= 2) (form == 2 ? forms.counted : forms.synchronous)(dst, src, 128, Site());
        EXPECT_TRUE(Holds(dst, results + 1, [&](int i) { return i < results ? expected(i) : -1; }))
            << forms.name << form;
      });
    }
  };
  check(FORMS(vcpadd, asc_pair_reduce_sum), 64, [](int i) { return 4 * i + 1; });
  check(FORMS(vcgadd, asc_datablock_reduce_sum), 16, [](int i) { return 64 * i + 28; });
  check(FORMS(vcgmax, asc_datablock_reduce_max), 16, [](int i) { return 8 * i + 7; });
  check(FORMS(vcgmin, asc_datablock_reduce_min), 16, [](int i) { return 8 * i; });
  check(FORMS(vcadd, asc_repeat_reduce_sum), 2, [](int i) { return 4096 * i + 2016; });
  const double last = FromBits<float>(63);
#define EXTREME(intrinsic, order, name)                                                  \
  FORMS(([](Pointer d, Pointer x, uint8_t n, uint16_t a, uint16_t b, uint16_t c, Site) { \
          intrinsic(d, x, n, a, b, c, order);                                            \
        }),                                                                              \
        name)
  check(EXTREME(vcmax, VALUE_INDEX, asc_repeat_reduce_max_value_index), 4,
        [&](int i) { return i % 2 == 0 ? 32 * i + 63 : last; });
  check(EXTREME(vcmax, INDEX_VALUE, asc_repeat_reduce_max_index_value), 4,
        [&](int i) { return i % 2 == 1 ? 32 * i + 31 : last; });
  check(EXTREME(vcmax, Order_t::ONLY_VALUE, asc_repeat_reduce_max_only_value), 2, [](int i) { return 64 * i + 63; });
  check(EXTREME(vcmax, ONLY_INDEX, asc_repeat_reduce_max_only_index), 2, [&](int) { return last; });
  check(EXTREME(vcmin, VALUE_INDEX, asc_repeat_reduce_min_value_index), 4, [](int i) { return i == 2 ? 64 : 0; });
  check(EXTREME(vcmin, INDEX_VALUE, asc_repeat_reduce_min_index_value), 4, [](int i) { return i == 3 ? 64 : 0; });
  check(EXTREME(vcmin, ONLY_VALUE, asc_repeat_reduce_min_only_value), 2, [](int i) { return 64 * i; });
  check(EXTREME(vcmin, ONLY_INDEX, asc_repeat_reduce_min_only_index), 2, [](int) { return 0; });
  OnCore([] {
    float* src = PutTable<float>(128, [](int i) { return std::abs(i - 20); });
    float value = 0;
    uint32_t index = 0;
    vcadd(src, src, 2, 1, 1, 8, true);
    EXPECT_EQ(asc_get_acc_val(), BitsOf(210.0F + 5778));
    vcmax(PutAll<float>(8), src, 1, 1, 1, 8, VALUE_INDEX);
    asc_get_reduce_max_cnt(value, index);
    EXPECT_EQ(std::pair(value, index), std::pair(43.0F, 63U));
    vcmin(PutAll<float>(8), src, 1, 1, 1, 8, VALUE_INDEX);
    asc_get_reduce_min_cnt(value, index);
    EXPECT_EQ(std::pair(value, index), std::pair(0.0F, 20U));
  });
}

TEST(PointerCalls, MoveLanes) {
  OnCore([] {
    uint32_t* x = PutTable<uint32_t>(256, Index);
    uint32_t* dst = PutAll<uint32_t>(256);
    asc_duplicate(dst, 5, 2, 1, 16);
    EXPECT_TRUE(Holds(dst, 256, [](int i) { return i / 64 % 2 == 0 ? 5 : 0; }));
    asc_brcb(dst, x, 1, 8, 2);
    EXPECT_TRUE(Holds(dst, 128, [](int i) { return i / 8; }));
    uint32_t* offsets = PutTable<uint32_t>(128, [](int i) { return 32 * (15 - i % 16); });
    asc_gather(dst, x + 8, offsets, 8, 2);
    EXPECT_TRUE(Holds(dst, 128, [](int i) { return 8 + 8 * (15 - i % 16); }));
    set_vector_mask(0, 3);
    asc_gather_datablock(dst, x, offsets, 8, 1, 2);
    EXPECT_TRUE(Holds(dst, 128, [](int i) { return 8 * (15 - i / 8) + i % 8; }));
    asc_reduce(dst, x, {}, 2, 1, 2, 8, 0);
    EXPECT_TRUE(Holds(dst, 64, [](int i) { return 2 * i + 1; }));
    EXPECT_EQ(asc_get_rsvd_count(), 64);
    vector_dup(dst, 0, 1, 1, 1, 8, 0);  // The mask has outlasted both.
    EXPECT_TRUE(Holds(dst, 4, [](int i) { return i < 2 ? 0 : 2 * i + 1; }));
    asc_reduce_sync(dst, x, PutAll<uint32_t>(8, 0x11111111), 70);
    EXPECT_TRUE(Holds(dst, 18, [](int i) { return 4 * i; }));
    EXPECT_EQ(get_rsvd_cnt(), 18);
    asc_gather_sync(dst, x, offsets, 70);
    asc_duplicate_sync(dst, 1, 3);
    EXPECT_TRUE(Holds(dst, 70, [](int i) { return i < 3 ? 1 : 8 * (15 - i % 16); }));
  });
}

template <typename T>
T* ListBlocks(ub_addr8_t first, T* memory) {
  T* blocks[16];
  for (size_t i = 0; i < 16; ++i) blocks[i] = memory + i * 32 / sizeof(T);
  asc_set_va_reg(first, blocks);
  asc_set_va_reg(static_cast<ub_addr8_t>(first + 1), blocks + 8);
  return memory;
}

TEST(PointerCalls, Transpose) {
  OnCore([] {
    const auto transposed = [](int i) { return i % 16 * 16 + i / 16; };
    uint16_t* x = ListBlocks(VA2, PutTable<uint16_t>(256, Index));
    auto* square = PutAll<uint16_t>(256);
    asc_transpose(square, x);
    EXPECT_TRUE(Holds(square, 256, transposed));
    square = ListBlocks(VA0, PutAll<uint16_t>(256));
    asc_transto5hd_b16(VA0, VA2, 1, 0, 0);
    EXPECT_TRUE(Holds(square, 256, transposed));
    ListBlocks(VA6, PutTable<uint32_t>(128, Index));
    uint32_t* words = ListBlocks(VA4, PutAll<uint32_t>(128));
    asc_transto5hd_b32_sync(VA4, VA6, 1, 0, 0);
    EXPECT_TRUE(Holds(words, 128, [](int i) { return i % 16 * 8 + i / 16; }));
    ListBlocks(VA6, PutTable<uint8_t>(512, [](int i) { return i % 251; }));
    uint8_t* bytes = ListBlocks(VA4, PutAll<uint8_t>(512));
    asc_transto5hd_b8(VA4, VA6, 1, 0, 0, false, true);
    EXPECT_TRUE(Holds(bytes, 512, [](int i) { return i % 32 >= 16 ? 0 : (i % 32 * 32 + 16 + i / 32) % 251; }));
  });
}

TEST(PointerCalls, Sort) {
  OnCore([] {
    float* records = PutAll<float>(128);
    float* merged = PutAll<float>(128);
    const auto score = [](int i) { return i % 32 * 2 + i / 32; };
    asc_bitsort(records, PutTable<float>(64, score), PutTable<uint32_t>(64, Index), 2);
    float* lists[] = {records, records + 64, nullptr, nullptr};
    asc_mrgsort4(merged, lists, 1, 32, 32, 0, 0, false, 3);
    for (int i = 0; i < 64; ++i) {
      EXPECT_EQ(merged[2 * i], 63 - i);
      EXPECT_EQ(score(static_cast<int>(BitsOf(merged[2 * i + 1]))), 63 - i);
    }
    asc_mrgsort4_sync(merged, lists, 1, 32, 3, 0, 0, true, 3);
    uint16_t taken[4];
    asc_get_vms4_sr(taken);
    EXPECT_THAT(taken, ElementsAre(2, 3, 0, 0));
  });
}

TEST(PointerCalls, Copy) {
  const Gm<float> x(Iota<float>(64));
  const Gm<float> y(std::vector<float>(64), "y");
  OnCore([&] {
    auto* in = reinterpret_cast<float*>(x.address());
    auto* out = reinterpret_cast<float*>(y.address());
    auto* a = reinterpret_cast<float*>(asc_get_phy_buf_addr(4096));
    float* b = PutAll<float>(64);
    asc_copy_gm2ub(a, in, 2, 1, 1, 0);
    asc_copy_ub2ub(b, reinterpret_cast<float*>(4096), 2, 1, 0, 2);
    asc_copy_ub2gm_sync(out, b, 128);
    EXPECT_TRUE(Holds(out, 33, [](int i) { return i < 8 ? i : i / 8 == 3 ? i - 8 : 0; }));
    asc_set_copy_pad_val(-1.0F);
    asc_copy_gm2ub_align(a, in + 1, 2, 12, 1, 4, 4, 0);
    EXPECT_TRUE(Holds(a, 16, [](int i) { return i % 8 == 0 || i % 8 > 3 ? -1 : i / 8 * 4 + i % 8; }));
    asc_copy_ub2gm_align(out + 41, a, 8);
    EXPECT_TRUE(Holds(out + 40, 4, [](int i) { return i == 1 ? -1 : i == 2 ? 1 : 0; }));
    int element_bytes = 1;
    for (const auto& calls : {std::pair(&copy_gm_to_ubuf_align_b8, &copy_ubuf_to_gm_align_b8),
                              {copy_gm_to_ubuf_align_b16, copy_ubuf_to_gm_align_b16},
                              {copy_gm_to_ubuf_align_b32, copy_ubuf_to_gm_align_b32}}) {
      set_mov_pad_val(0);
      calls.first(a, in + element_bytes, 0, 1, 4, 4 / element_bytes, 0, 0, 0, Site());
      calls.second(out + 50, a, 0, 1, 8, 0, 0, 0, 0, Site());
      EXPECT_TRUE(Holds(out + 50, 2, [&](int i) { return i * element_bytes; }));
      element_bytes *= 2;
    }
  });
}

// GM holds 5, and 3 comes in.
template <typename T>
void CheckAtomics(void (*add)(Site), void (*max)(Site), void (*min)(Site), void (*type)(Site)) {
  const std::function<void()> modes[] = {[&] { add(Site()); },
                                         [&] { max(Site()); },
                                         [&] { min(Site()); },
                                         [&] { type(Site()), set_atomic_add(); },
                                         [&] { type(Site()), set_atomic_max(); },
                                         [&] { type(Site()), set_atomic_min(); },
                                         [&] { add(Site()), asc_set_atomic_none(); }};
  constexpr int kResults[][2] = {{8, 4}, {5, 3}, {3, 1}, {8, 4}, {5, 3}, {3, 1}, {3, 3}};
  for (int mode = 0; mode < 7; ++mode) {
    const Gm<T> y(Table<T>(32, [](int i) { return i % 2 == 0 ? 5 : 1; }), "y");
    OnCore([&] {
      modes[mode]();
      asc_copy_ub2gm(y.address(), PutAll<T>(32, 3), 32);
    });
    EXPECT_TRUE(Holds(y.values().data(), 8, [&](int i) { return kResults[mode][i % 2]; })) << mode;
  }
}

TEST(PointerCalls, Atomics) {
#define ATOMICS(Type, x, type) \
  CheckAtomics<Type>(asc_set_atomic_add_##x, asc_set_atomic_max_##x, asc_set_atomic_min_##x, type)
  ATOMICS(int8_t, int8, set_atomic_s8);
  ATOMICS(int16_t, int16, set_atomic_s16);
  ATOMICS(int32_t, int, set_atomic_s32);
  ATOMICS(half, float16, set_atomic_f16);
  ATOMICS(bfloat16_t, bfloat, set_atomic_bf16);
  ATOMICS(float, float, set_atomic_f32);
}

TEST(PointerCalls, CountBitsAndSetRegisters) {
  EXPECT_EQ(asc_clz(0xF0), 56);
  EXPECT_EQ(asc_ffs(0xF0), 4);
  EXPECT_EQ(asc_ffz(0x17), 3);
  EXPECT_EQ(asc_popc(0x17), 4);
  EXPECT_EQ(asc_zero_bits_cnt(0x17), 60);
  EXPECT_EQ(asc_sflbits(0x0F00000000000000), 3);
  EXPECT_EQ(asc_set_nthbit(1, 3), 9);
  EXPECT_EQ(asc_clear_nthbit(9, 0), 8);
  OnCore([] {
    half* x = PutAll<half>(256, 300);
    const int64_t start = asc_get_system_cycle();
    asc_set_ctrl(asc_clear_nthbit(asc_get_ctrl(), 48));
    asc_set_mask_count();
    asc_set_vector_mask(0, 130);
    vmul(x, x, x, 1, 1, 1, 1, 8, 8, 8);
    EXPECT_TRUE(Holds(x, 256, [](int i) { return i < 130 ? 65504 : 300; }));
    asc_set_mask_norm();
    vector_dup(x, 1, 1, 1, 1, 8, 0);
    EXPECT_TRUE(Holds(x, 128, [](int i) { return i == 1 || i == 7 ? 1 : 65504; }));
    asc_init();
    vector_dup(x, 2, 1, 1, 1, 8, 0);
    EXPECT_TRUE(Holds(x, 128, [](int) { return 2; }));
    EXPECT_GT(asc_get_system_cycle(), start);
    EXPECT_GT(asc_get_program_counter(), 0);
  });
}

TEST(PointerCalls, NeedTheirOwnSynchronisationEvenUnderAutoSync) {
  const Gm<float> x(Iota<float>(64)), y(64);
  using Wait = std::function<void()>;
  const auto findings = [&](const Wait& loaded, const Wait& between, const Wait& stored) {
    return RunKernel([&] {
             auto* a = reinterpret_cast<float*>(asc_get_phy_buf_addr(0));
             asc_copy_gm2ub(a, x.address(), 256);
             loaded();
             asc_add(a + 64, a, a, 64);
             between();
             asc_add_sync(a, a + 64, a + 64, 64);
             asc_copy_ub2gm(y.address(), a, 256);
             stored();
             asc_duplicate(a, 0, 64);
           })
        .diagnostics;
  };
  const Wait nothing = [] {}, mte2 = [] { asc_sync_mte2(0); }, mte3 = [] { asc_sync_mte3(1); };
  const Wait barrier = [] { asc_sync_pipe(PIPE_V); };
  const Wait event = [] { asc_sync_notify(PIPE_MTE2, PIPE_V, EVENT_ID2), asc_sync_wait(PIPE_MTE2, PIPE_V, EVENT_ID2); };
  EXPECT_THAT(findings(mte2, barrier, mte3), IsEmpty());
  EXPECT_THAT(findings(
                  event, [] { asc_sync_vec(); }, [] { asc_sync(); }),
              IsEmpty());
  EXPECT_THAT(findings(nothing, barrier, mte3), ElementsAre(HasCode(Code::kPipeRace)));
  EXPECT_THAT(findings(mte2, barrier, nothing), ElementsAre(HasCode(Code::kPipeRace)));
  const std::vector<Diagnostic> unordered = findings(mte2, nothing, mte3);
  ASSERT_THAT(unordered, ElementsAre(HasCode(Code::kPipeRace)));
  EXPECT_THAT(unordered[0].help, testing::HasSubstr("for calls that take pointers"));
  EXPECT_THAT(unordered[0].where.file, testing::EndsWith("vector_test.cpp"));
}

TEST(PointerCalls, MeetOtherCores) {
  const Gm<int32_t> seen(std::vector<int32_t>(4 * 16), "seen");
  std::atomic<int> arrived = 0;
  LaunchConfig config = Unchecked(Blocks(2, KernelType::kMix1To2));
  config.run.threads = 1;
  const auto kernel = [&] {
    if ASC_IS_AIC {
      asc_sync_block_wait(PIPE_S, 3);
      EXPECT_EQ(arrived, 4);
      return;
    }
    asc_sync_subblock_arrive(PIPE_MTE3, 1);
    asc_sync_subblock_wait(PIPE_S, 1);
    ++arrived;
    asc_sync_inter_arrive(PIPE_MTE3, 2);
    asc_sync_inter_wait(PIPE_S, 2);
    const int64_t core = asc_get_block_idx() * asc_get_sub_block_num() + asc_get_sub_block_id();
    seen.tensor().SetValue(16 * core, 10 * arrived + static_cast<int32_t>(asc_get_block_num()));
    asc_sync_block_arrive(PIPE_MTE3, 3);
  };
  EXPECT_THAT(Launch(config, kernel).diagnostics, IsEmpty());
  EXPECT_TRUE(Holds(seen.values().data(), 64, [](int i) { return i % 16 == 0 ? 42 : 0; }));
}

TEST(PointerCalls, FlushTheScalarCache) {
  const auto findings = [](const std::function<void(float*)>& flush) {
    const Gm<float> y(std::vector<float>(16), "y");
    return RunKernel([&] {
             y.tensor().SetValue(0, 1);
             flush(reinterpret_cast<float*>(y.address()));
             asc_sync_data_barrier(mem_dsb_t::DSB_ALL);
             asc_sync();
             asc_copy_gm2ub(reinterpret_cast<float*>(get_imm(0)), y.address(), 32);
           })
        .diagnostics;
  };
  EXPECT_THAT(findings([](float*) {}), ElementsAre(HasCode(Code::kCacheLine)));
  EXPECT_THAT(findings([](float* y) { asc_dcci_single(y); }), IsEmpty());
  EXPECT_THAT(findings([](float*) { asc_dcci_entire_all(); }), IsEmpty());
  EXPECT_THAT(findings([](float*) { asc_dcci_entire_out(); }), IsEmpty());
}

TEST(PointerCalls, FailByName) {
  const auto findings = [](const std::function<void()>& kernel) { return RunKernel(kernel).diagnostics; };
  EXPECT_THAT(findings([] { asc_get_core_id(); }), ElementsAre(IsFatal(Code::kUnsupported, "asc_get_core_id")));
  EXPECT_THAT(findings([] { asc_copy_gm2l1_pad3({}, {}, 32); }),
              ElementsAre(IsFatal(Code::kUnsupported, "asc_copy_gm2l1_pad3")));
  EXPECT_THAT(findings([] { asc_add(PutAll<half>(8), PutAll<float>(8), PutAll<float>(8), 8); }),
              ElementsAre(IsFatal(Code::kBadArgument, "one element type")));
  EXPECT_THAT(findings([] { asc_abs(PutAll<int8_t>(8), PutAll<int8_t>(8), 8); }),
              ElementsAre(IsFatal(Code::kBadArgument, "Abs of int8_t")));
  EXPECT_THAT(findings([] { asc_transto5hd_b16(VA1, VA2, 1, 0, 0); }),
              ElementsAre(IsFatal(Code::kBadArgument, "starts at VA0")));
}

}  // namespace
}  // namespace ascsim::test

// The calls that work element by element.
#include "determinism/library_calls.h"
#include "determinism/pinned.h"

namespace ascsim::test {
namespace {

constexpr uint32_t kPart = 96;
constexpr uint32_t kElements = 6 * kPart;

// Any bits, the quarters around zero, and ranges that reach each piece of a formula.
template <typename T>
LocalTensor<T> AnyValues(uint32_t seed) {
  std::vector<T> values = RandomBits<T>(kPart, seed);
  for (const double limit : {1.0, 3.0, 12.0, 300.0}) {
    const std::vector<T> part = Uniform<T>(kPart, std::is_unsigned_v<T> ? 0 : -limit, limit, seed++);
    values.insert(values.end(), part.begin(), part.end());
  }
  if constexpr (IsFloat(kDTypeOf<T>)) {
    for (const float special : {-0.0F, INFINITY, -INFINITY, 65504.0F, 0x1p-24F}) values.push_back(T(special));
    for (int quarter = -45; values.size() < kElements; ++quarter) values.push_back(T(quarter / 4.0));
  } else {
    values.resize(kElements, T{1});
  }
  return In(values);
}

template <typename T>
using In1 = void (*)(const LocalTensor<T>&, const LocalTensor<T>&, uint32_t, Site);
template <typename T>
using In2 = void (*)(const LocalTensor<T>&, const LocalTensor<T>&, const LocalTensor<T>&, uint32_t, Site);

// `call` takes the destination and two sources.
template <typename T, typename Call>
LibraryKernel Mapping(Call call) {
  return [call](Results& results) {
    const auto y = Ub<T>(kElements);
    call(y, AnyValues<T>(1), AnyValues<T>(11));
    results.Keep(y, kElements);
  };
}

template <typename T>
LibraryKernel Unary(In1<T> call) {
  return Mapping<T>([call](const auto& y, const auto& x, const auto&) { call(y, x, kElements, Site::Here()); });
}

template <typename T>
LibraryKernel Binary(In2<T> call) {
  return Mapping<T>([call](const auto& y, const auto& a, const auto& b) { call(y, a, b, kElements, Site::Here()); });
}

LibraryKernel Each(const std::vector<LibraryKernel>& forms) {
  return [forms](Results& results) {
    for (const LibraryKernel& form : forms) form(results);
  };
}

template <typename T>
LibraryKernel Powers() {
  return Each({Binary<T>(AscendC::Power<T>),
               Mapping<T>([](const auto& y, const auto& x, const auto&) { AscendC::Power(y, x, T(3), kElements); }),
               Mapping<T>([](const auto& y, const auto& x, const auto&) { AscendC::Power(y, T(-2), x, kElements); })});
}

template <typename T>
void Axpys(Results& results) {
  const auto same = AnyValues<T>(11);
  const auto wide = AnyValues<float>(11);
  AscendC::Axpy(same, AnyValues<T>(1), T(1.37), Ub<uint8_t>(4 * kElements), kElements);
  AscendC::Axpy(wide, AnyValues<T>(1), T(1.37), Ub<uint8_t>(4 * kElements), kElements);
  results.Keep(same, kElements);
  results.Keep(wide, kElements);
}

template <typename T>
void Progressions(Results& results) {
  const auto y = Ub<T>(kElements);
  AscendC::Arange(y, T(-7.3), T(1.1), 300);
  results.Keep(y, 300);
  AscendC::ArithProgression(y, T(2.7), T(3.3), 5);
  results.Keep(y, 5);
}

template <typename T>
void Quantizations(Results& results) {
  constexpr uint32_t kChannels = 32;
  const auto x = Between<T>(kElements, -100, 100, 1);
  const auto y = Ub<int8_t>(kElements);
  AscendC::AscendQuant(y, x, 1.37F, -3.21F, kElements);
  results.Keep(y, kElements);
  AscendC::AscendQuant(y, x, Between<T>(kChannels, -2, 2, 2), T(0.7));
  results.Keep(y, kElements);
  AscendC::AscendQuant(y, x, Between<T>(kChannels, -2, 2, 2), Between<T>(kChannels, -9, 9, 3));
  results.Keep(y, kElements);
}

template <typename To, typename Scale>
void Dequantization(Results& results, const Scale& scale) {
  const auto y = Ub<To>(kElements);
  AscendC::AscendDequant(y, Between<int32_t>(kElements, -4e7, 4e7, 1), scale, {kElements / 32, 32, 32});
  results.Keep(y, kElements);
}

template <typename To>
void DequantizationsTo(Results& results) {
  Dequantization<To>(results, Between<float>(32, -2, 2, 2));
  Dequantization<To>(results, Between<bfloat16_t>(32, -2, 2, 2));
  Dequantization<To>(results, 1.37F);
}

void DequantizationToHalf(Results& results) {
  Dequantization<half>(results, In(Bits(Uniform<float>(32, -1e-3, 1e-3, 2))));
}

template <typename From, typename To>
void AntiQuantizations(Results& results) {
  constexpr uint32_t kRows = 64;
  constexpr uint32_t kAll = kRows * 64;
  const auto x = In(RandomBits<uint8_t>(ByteSize(kDTypeOf<From>, kAll), 1)).template ReinterpretCast<From>();
  const auto offsets = Between<To>(2 * kRows, -9, 9, 2);
  const auto scales = Between<To>(2 * kRows, -2, 2, 3);
  const auto y = Ub<To>(kAll);
  AscendC::AscendAntiQuant<From, To, false>(y, x, offsets, scales, kRows);
  results.Keep(y, kAll);
  AscendC::AscendAntiQuant<From, To, true>(y, x, offsets, scales, kRows, {kRows, 2, kRows, 2});
  results.Keep(y, kAll);
  AscendC::AscendAntiQuant<From, To, false>(y, x, To(0.7), To(1.37), kRows);
  results.Keep(y, kAll);
}

template <typename T>
void DropOuts(Results& results) {
  const auto x = AnyValues<T>(1);
  const auto y = Ub<T>(kElements);
  AscendC::DropOut(y, x, Between<uint8_t>(6 * 128, 0, 2, 2), 0.7F, DropOutShape(6, kPart, 128));
  results.Keep(y, kElements);
  AscendC::DropOut<T, false, AscendC::DROPOUT_MODE_BIT_ALIGN>(y, x, In(RandomBits<uint8_t>(kElements / 8, 3)), 0.7F,
                                                              DropOutShape(6, kPart, kPart / 8));
  results.Keep(y, kElements);
}

template <typename T>
void Selections(Results& results) {
  const auto x = AnyValues<T>(1);
  const auto y = Ub<T>(kElements);
  const auto tmp = Ub<uint8_t>(4096);
  AscendC::Select(y, x, T(-1.37), Between<uint8_t>(6 * 128, 0, 2, 2), tmp, SelectShape(6, kPart, 128));
  results.Keep(y, kElements);
  AscendC::SelectWithBytesMask(y, T(-1.37), x, Between<int32_t>(kElements, 0, 2, 3), tmp, SelectShape(6, kPart, kPart));
  results.Keep(y, kElements);
}

template <typename T>
void AddFloatFunctions(LibraryCalls& calls) {
  using namespace AscendC;
  using Tensor = const LocalTensor<T>&;
  AddCalls<T>(
      calls,
      {{"Floor", Unary<T>(Floor<T>)},
       {"Ceil", Unary<T>(Ceil<T>)},
       {"Trunc", Unary<T>(Trunc<T>)},
       {"Round", Unary<T>(Round<T>)},
       {"Frac", Unary<T>(Frac<T>)},
       {"Fmod", Binary<T>(Fmod<T>)},
       {"Sign", Unary<T>(Sign<T>)},
       {"ClampMax", Mapping<T>([](Tensor y, Tensor x, Tensor) { ClampMax(y, x, T(1.37), kElements); })},
       {"ClampMin", Mapping<T>([](Tensor y, Tensor x, Tensor) { ClampMin(y, x, T(1.37), kElements); })},
       {"high-level Axpy", Axpys<T>},
       {"Sin", Unary<T>(Sin<T>)},
       {"Cos", Unary<T>(Cos<T>)},
       {"Tan", Unary<T>(Tan<T>)},
       {"Asin", Unary<T>(Asin<T>)},
       {"Acos", Unary<T>(Acos<T>)},
       {"Atan", Unary<T>(Atan<T>)},
       {"Sinh", Unary<T>(Sinh<T>)},
       {"Cosh", Unary<T>(Cosh<T>)},
       {"Tanh", Unary<T>(Tanh<T>)},
       {"Asinh", Unary<T>(Asinh<T>)},
       {"Acosh", Unary<T>(Acosh<T>)},
       {"Atanh", Unary<T>(Atanh<T>)},
       {"high-level Exp", Each({Unary<T>(Exp<T, 0, false>), Unary<T>(Exp<T, 3, false>), Unary<T>(Exp<T, 10, false>)})},
       {"Log", Unary<T>(Log<T>)},
       {"Log2", Unary<T>(Log2<T>)},
       {"Log10", Unary<T>(Log10<T>)},
       {"Power", Powers<T>()},
       {"Erf", Unary<T>(Erf<T>)},
       {"Erfc", Unary<T>(Erfc<T>)},
       {"Lgamma", Unary<T>(Lgamma<T>)},
       {"Digamma", Unary<T>(Digamma<T>)},
       {"Sigmoid", Unary<T>(Sigmoid<T>)},
       {"Silu", Unary<T>(Silu<T>)},
       {"Swish", Mapping<T>([](Tensor y, Tensor x, Tensor) { Swish(y, x, kElements, T(1.37)); })},
       {"Gelu", Each({Unary<T>(Gelu<T>), Unary<T>(Gelu<T, true>), Unary<T>(Gelu<T, false, true>)})},
       {"FasterGelu",
        Each({Unary<T>(FasterGelu<T>), Unary<T>(FasterGelu<T, true>), Unary<T>(FasterGelu<T, false, true>)})},
       {"FasterGeluV2",
        Each({Unary<T>(FasterGeluV2<T>), Unary<T>(FasterGeluV2<T, true>), Unary<T>(FasterGeluV2<T, false, true>)})},
       {"SwiGLU", Mapping<T>([](Tensor y, Tensor a, Tensor b) { SwiGLU(y, a, b, 1.37F, kElements); })},
       {"GeGLU", Binary<T>(GeGLU<T>)},
       {"ReGlu", Binary<T>(ReGlu<T>)},
       {"Arange", Progressions<T>},
       {"AscendQuant", Quantizations<T>},
       {"DropOut", DropOuts<T>},
       {"high-level Select", Selections<T>}});
}

}  // namespace

void AddFunctions(LibraryCalls& calls) {
  using AscendC::int4b_t;
  AddFloatFunctions<half>(calls);
  AddFloatFunctions<float>(calls);
  AddCalls<bfloat16_t>(calls, {{"ReGlu", Binary<bfloat16_t>(AscendC::ReGlu<bfloat16_t>)}});
  AddCalls<int4b_t>(
      calls, {{"AscendAntiQuant", Each({AntiQuantizations<int4b_t, half>, AntiQuantizations<int4b_t, bfloat16_t>})}});
  AddCalls<int8_t>(
      calls, {{"AscendAntiQuant", Each({AntiQuantizations<int8_t, half>, AntiQuantizations<int8_t, bfloat16_t>})}});
  AddCalls<int16_t>(calls, {{"Xor", Binary<int16_t>(AscendC::Xor<int16_t>)}, {"Arange", Progressions<int16_t>}});
  AddCalls<uint16_t>(calls, {{"Xor", Binary<uint16_t>(AscendC::Xor<uint16_t>)}});
  AddCalls<int32_t>(calls, {{"Power", Powers<int32_t>()},
                            {"Arange", Progressions<int32_t>},
                            {"AscendDequant",
                             Each({DequantizationToHalf, DequantizationsTo<bfloat16_t>, DequantizationsTo<float>})}});
}

}  // namespace ascsim::test

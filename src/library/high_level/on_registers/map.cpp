// Applying an element-wise function to tensors and scalars.
#include <algorithm>
#include <array>

#include "base/align.h"
#include "high_level/a950/runtime.h"
#include "library/high_level/on_registers/calls.h"
#include "library/high_level/on_registers/formulas.h"

namespace ascsim::library {
namespace on_registers {
namespace {

// Short enough for a formula's values to stay in the host's cache.
constexpr uint32_t kPassLength = 4096;

// The arrays in a temporary buffer are multiples of this many elements apart.
constexpr uint32_t kArrayUnit = 32;

using Sources = std::array<Source, 3>;

struct Arguments : MapOptions {
  DType result;
  Value x;
  Value y;
  Value z;

  Value x32() const { return Float(x); }
  Value y32() const { return Float(y); }
  Value precise_x() const { return high_precision ? x32() : x; }

  // 1 or 0 in the type of the result.
  Value Truth(const Condition& condition) const {
    return Where(condition, Constant(Value::Scratch(result, 1, x.columns()), 1), 0);
  }
};

Value Whole(const Value& x, Rounding rounding) { return Convert(x, x.type(), rounding); }
Condition IsTrue(const Value& x) { return Unequal(x, 0); }

Value SinOf(const Arguments& a) {
  return a.other_algorithm ? SinCosByReduction(a.x).sine : Sin(a.x32(), Rounding::kNearestEven);
}

Value AsinhOf(const Value& x) {
  const Value size = Ln(Abs(x) + Sqrt(Square(x) + 1));
  return Where(x < 0, -size, size);
}

Value SinhOf(const Value& x) {
  const Value rising = HalfOfExp(x);
  return rising - 0.25 / rising;
}

Value ErfcOf(const Value& x) {
  const ErfcTerms terms = TermsOfErfc(x);
  return terms.gaussian * terms.sign * terms.numerator / terms.denominator + (1 - terms.sign);
}

Value PowerOf(const Arguments& a) {
  if (!IsFloat(a.x.type())) return WrappingPower(a.x, a.y);
  return (a.other_algorithm ? PowerByPairs : PowerByLn)(a.x32(), a.y32());
}

Value FmodOf(const Arguments& a) {
  return a.other_algorithm ? IteratedFmod(a.x, a.y, static_cast<uint32_t>(a.scalar)) : FusedFmod(a.x32(), a.y32());
}

// A NaN keeps its bits, and an infinity wins over it.
Value HypotOf(const Arguments& a) {
  const Value length = Narrowed(ScaledHypot(a.x32(), a.y32()), a.result, Overflow::kSaturates);
  return Where(IsInfinite(a.x) | IsInfinite(a.y), kInfinity, Where(IsNan(a.y), a.y, Where(IsNan(a.x), a.x, length)));
}

struct Function {
  CallId id;
  Overflow overflow;  // Of the conversion from float to a narrower result.
  Value (*formula)(const Arguments&);
};

constexpr Overflow kFree = Overflow::kFree;
constexpr Overflow kSaturates = Overflow::kSaturates;

// clang-format off
constexpr Function kFunctions[] = {
    {CallId::kFloor,       kFree,      [](const Arguments& a) { return Floor(a.x); }},
    {CallId::kCeil,        kFree,      [](const Arguments& a) { return Whole(a.x, Rounding::kCeil); }},
    {CallId::kTrunc,       kFree,      [](const Arguments& a) { return Trunc(a.x); }},
    {CallId::kRound,       kFree,      [](const Arguments& a) { return RoundToEven(a.x); }},
    {CallId::kRint,        kFree,      [](const Arguments& a) { return RoundToEven(a.x); }},
    {CallId::kFrac,        kFree,      [](const Arguments& a) { const Value x = a.x32(); return x - Trunc(x); }},
    {CallId::kFmod,        kFree,      FmodOf},
    {CallId::kSign,        kFree,      [](const Arguments& a) { return Where(a.x > 0, 1, Where(a.x < 0, Constant(a.x, -1), 0)); }},
    {CallId::kClampMax,    kFree,      [](const Arguments& a) { return Min(a.x, a.scalar); }},
    {CallId::kClampMin,    kFree,      [](const Arguments& a) { return Max(a.x, a.scalar); }},
    {CallId::kClamp,       kFree,      [](const Arguments& a) { return Min(Max(a.x, a.y), a.z); }},
    {CallId::kAxpy,        kFree,      [](const Arguments& a) { return Fma(Convert(a.x, a.result), a.scalar, a.y); }},
    {CallId::kFma,         kFree,      [](const Arguments& a) { return Fma(a.x, a.y, a.z); }},
    {CallId::kHypot,       kFree,      HypotOf},

    {CallId::kSin,         kFree,      SinOf},
    {CallId::kCos,         kFree,      [](const Arguments& a) { return a.other_algorithm ? SinCosByReduction(a.x).cosine : Cos(a.x32()); }},
    {CallId::kTan,         kSaturates, [](const Arguments& a) { return Tan(a.x32()); }},
    {CallId::kAsin,        kSaturates, [](const Arguments& a) { return Asin(a.x, a.x.type()); }},
    {CallId::kAcos,        kSaturates, [](const Arguments& a) { return -(Asin(a.x, a.x.type()) - kPi / 2); }},
    {CallId::kAtan,        kFree,      [](const Arguments& a) { return (a.other_algorithm ? AtanByPolynomial : AtanByTaylor)(a.x32()); }},
    {CallId::kSinh,        kFree,      [](const Arguments& a) { return SinhOf(a.x32()); }},
    {CallId::kCosh,        kFree,      [](const Arguments& a) { return Cosh(a.x32()); }},
    {CallId::kTanh,        kFree,      [](const Arguments& a) { return (a.other_algorithm ? CompensatedTanh : Tanh)(a.x32()); }},
    {CallId::kAsinh,       kFree,      [](const Arguments& a) { return AsinhOf(a.x32()); }},
    {CallId::kAcosh,       kFree,      [](const Arguments& a) { const Value x = a.x32(); return Ln(Sqrt(Square(x) - 1) + x); }},
    {CallId::kAtanh,       kFree,      [](const Arguments& a) { return Atanh(a.x32()); }},
    {CallId::kExp,         kSaturates, [](const Arguments& a) { return a.scalar == 0 ? Exp(a.x) : ExpOfParts(a.x32(), static_cast<uint32_t>(a.scalar)); }},
    {CallId::kLog,         kFree,      [](const Arguments& a) { return Ln(a.x); }},
    {CallId::kLog2,        kSaturates, [](const Arguments& a) { return Ln(a.x32()) * std::numbers::log2e; }},
    {CallId::kLog10,       kSaturates, [](const Arguments& a) { return Ln(a.x32()) * Nearest(a.result, std::numbers::log10e); }},
    {CallId::kPower,       kFree,      PowerOf},
    {CallId::kErf,         kFree,      [](const Arguments& a) { return (a.other_algorithm ? ErfInTwoPieces : Erf)(a.x32()); }},
    {CallId::kErfc,        kFree,      [](const Arguments& a) { return ErfcOf(a.x32()); }},
    {CallId::kLgamma,      kSaturates, [](const Arguments& a) { return LgammaInPieces(a.x32()); }},
    {CallId::kDigamma,     kSaturates, [](const Arguments& a) { return Digamma(a.x32()); }},

    {CallId::kSigmoid,     kFree,      [](const Arguments& a) { return 1 / (Exp(-a.x32()) + 1); }},
    {CallId::kSilu,        kFree,      [](const Arguments& a) { return Swish(a.x, 1); }},
    {CallId::kSwish,       kFree,      [](const Arguments& a) { return Swish(a.x, a.scalar); }},
    {CallId::kGelu,        kFree,      [](const Arguments& a) { return Gelu(a.precise_x(), false); }},
    {CallId::kFasterGelu,  kFree,      [](const Arguments& a) { return Swish(a.precise_x(), 1.702); }},
    {CallId::kFasterGeluV2, kFree,     [](const Arguments& a) { return FasterGeluV2(a.precise_x(), false); }},
    {CallId::kSwiGlu,      kFree,      [](const Arguments& a) { return a.x32() * Swish(a.y32(), a.scalar); }},
    {CallId::kGeGlu,       kFree,      [](const Arguments& a) { return a.x32() * GeGluGate(a.y32()); }},
    {CallId::kReGlu,       kFree,      [](const Arguments& a) { return a.x32() * Max(a.y32(), 0); }},

    {CallId::kIsNan,       kFree,      [](const Arguments& a) { return a.Truth(IsNan(a.x)); }},
    {CallId::kIsInf,       kFree,      [](const Arguments& a) { return a.Truth(IsInfinite(a.x)); }},
    {CallId::kIsFinite,    kFree,      [](const Arguments& a) { return a.Truth((a.x > -kInfinity) & (a.x < kInfinity)); }},
    {CallId::kWhere,       kFree,      [](const Arguments& a) { return Where(IsTrue(a.z), a.x, a.y); }},
    {CallId::kLogicalNot,  kFree,      [](const Arguments& a) { return a.Truth(Equal(a.x, 0)); }},
    {CallId::kLogicalAnd,  kFree,      [](const Arguments& a) { return a.Truth(IsTrue(a.x) & IsTrue(a.y)); }},
    {CallId::kLogicalAnds, kFree,      [](const Arguments& a) { return a.Truth(IsTrue(a.x) & IsTrue(a.y)); }},
    {CallId::kLogicalOr,   kFree,      [](const Arguments& a) { return a.Truth(IsTrue(a.x) | IsTrue(a.y)); }},
    {CallId::kLogicalOrs,  kFree,      [](const Arguments& a) { return a.Truth(IsTrue(a.x) | IsTrue(a.y)); }},
    {CallId::kLogicalXor,  kFree,      [](const Arguments& a) { return a.Truth({IsTrue(a.x).bits ^ IsTrue(a.y).bits}); }},
    {CallId::kBitwiseNot,  kFree,      [](const Arguments& a) { return Apply(Opcode::kNot, a.x); }},
    {CallId::kBitwiseAnd,  kFree,      [](const Arguments& a) { return a.x & a.y; }},
    {CallId::kBitwiseOr,   kFree,      [](const Arguments& a) { return a.x | a.y; }},
    {CallId::kBitwiseXor,  kFree,      [](const Arguments& a) { return a.x ^ a.y; }},
    {CallId::kXor,         kFree,      [](const Arguments& a) { return a.x ^ a.y; }},
};
// clang-format on

// What the chip's row cannot say: the types of the result, and those of each algorithm.
void CheckForm(const Call& call, DType result, DType type, const MapOptions& options) {
  using enum CallId;
  constexpr uint32_t kMostTerms = 65;
  constexpr uint32_t kMostIterations = 11;
  const auto result_is = [&](isa::TypeSet types) { call.RequireType(result, types, "its destination"); };
  const auto source_is = [&](isa::TypeSet types) { call.RequireType(type, types, "the source of this algorithm"); };
  switch (call.id()) {
    case kAxpy: return result_is({type, DType::kFloat32});
    case kIsNan:
    case kIsInf:
    case kIsFinite: return result_is({type, DType::kBool});
    case kLogicalNot:
    case kLogicalAnd:
    case kLogicalAnds:
    case kLogicalOr:
    case kLogicalOrs:
    case kLogicalXor: return result_is({DType::kBool});
    case kExp:
      return call.Require(options.scalar <= kMostTerms, "the vendor's code has the factors of only {} terms",
                          kMostTerms);
    case kPower:
      if (options.other_algorithm) return source_is({DType::kFloat16, DType::kBfloat16, DType::kFloat32});
      return call.Require(type != DType::kBfloat16, "bfloat16_t needs PowerAlgo::DOUBLE_FLOAT_TECH");
    case kFmod:
      call.Require(!options.other_algorithm || (options.scalar >= 1 && options.scalar <= kMostIterations),
                   "iterationNum is {}, outside [1, {}]", options.scalar, kMostIterations);
      [[fallthrough]];
    case kAtan:
      if (options.other_algorithm) source_is({DType::kFloat32});
      return;
    default: return;
  }
}

// `arrays` arrays of `count` words.
uint64_t BytesOfArrays(uint32_t arrays, uint32_t count, uint32_t unit = kArrayUnit) {
  return sizeof(float) * (uint64_t{arrays - 1} * RoundUp(count, unit) + count);
}

// For floats, a block of the bits of 1 / pi comes before the two arrays.
void NeedTmpForAngles(Call& call, DType type, uint32_t count) {
  call.NeedTmp((type == DType::kFloat32 ? kBlockBytes : 0) + BytesOfArrays(2, count), sizeof(float) * count);
}

// Most calls keep everything in registers. Those that work in passes choose their length from the buffer.
void NeedTmpForMap(Call& call, DType type, uint32_t count, const MapOptions& options) {
  using enum CallId;
  const auto pass = [&](uint32_t share) { return RoundUp(std::max(call.TmpBytes() / share, 1U), kArrayUnit); };
  const CallId id = call.id();
  if ((id == kSin || id == kCos) && options.other_algorithm) {
    NeedTmpForAngles(call, type, std::min<uint32_t>(count, pass(2 * sizeof(float)) / ByteSize(type, 1)));
  } else if (id == kPower && options.other_algorithm) {
    // Past spare UB lies the reserved part, where a pass that was rounded up does no harm.
    const uint32_t length = std::min<uint32_t>(count, call.has_own_tmp() ? pass(3 * sizeof(float)) : kArrayUnit);
    call.NeedTmp(BytesOfArrays(3, length), sizeof(float) * length);
  } else if (id == kExp && options.scalar != 0) {
    call.NeedTmp(kRepeatBytes);
  } else if (id == kLgamma) {
    call.NeedTmp(BytesOfArrays(1, count));
  } else if (id == kDigamma && type == DType::kFloat16) {
    call.NeedTmp(BytesOfArrays(2, count, PerBlock(type)), sizeof(float) * count);
  }
}

// Power looks for its largest exponent first, and puts it into the destination.
bool FindsLargestExponent(const Call& call, const Source& exponent) {
  return call.id() == CallId::kPower && exponent.kind == Source::Kind::kTensor && !IsFloat(exponent.type) &&
         BitWidth(exponent.type) > 8;
}

// A result in the very place of a source is fine, since the device reads a register before it writes one.
void CheckOverlap(const Call& call, const TensorArgument& dst, const Source& source, uint32_t count, bool rereads) {
  const uintptr_t to = dst.operand.address;
  const uintptr_t from = source.tensor.operand.address;
  const uint64_t written = ByteSize(dst.type(), count);
  const uint64_t read = ByteSize(source.type, count);
  if (source.kind != Source::Kind::kTensor || to >= from + read || from >= to + written) return;
  if (!rereads && (read <= kRepeatBytes || (to <= from && written <= read))) return;
  call.Report(Code::kOverlap, Severity::kError, "has a source that overlaps its destination",
              "the device writes the destination before it has read the source for the last time");
}

// Formulas see a bool as a byte.
DType LaneTypeOf(DType type) { return type == DType::kBool ? DType::kUint8 : type; }

Value PartOf(const Source& source, uint32_t count, uint32_t first, uint32_t length) {
  const DType type = LaneTypeOf(source.type);
  if (source.kind == Source::Kind::kNone) return {};
  if (source.kind == Source::Kind::kTensor) return Value::Row(source.tensor, count).Columns(first, length).As(type);
  Value repeated = Value::Scratch(type, 1, length);
  if (source.kind == Source::Kind::kScalar) {
    Compute(Opcode::kDuplicate, repeated, {}, {}, source.bits);
  } else {
    Rearrange(repeated, Value::Row(source.tensor, 1).As(type), 1, {{length, 1, 0}});
  }
  return repeated;
}

void RequireCount(const Call& call, uint32_t count) {
  call.Require(count <= INT32_MAX, "the count is {}", static_cast<int32_t>(count));
}

void ApplyToSources(Call& call, const TensorArgument& dst, const Sources& sources, uint32_t count,
                    const MapOptions& options) {
  RequireCount(call, count);
  CheckForm(call, dst.type(), sources[0].type, options);
  NeedTmpForMap(call, sources[0].type, count, options);
  const bool finds_largest = FindsLargestExponent(call, sources[1]);
  if (finds_largest) {
    call.Synchronize(Pipe::kVector, Pipe::kScalar);
    call.Synchronize(Pipe::kScalar, Pipe::kVector);
  }
  const bool iterates_in_dst =
      call.id() == CallId::kFmod && options.other_algorithm && count >= PerRepeat(DType::kFloat32);
  for (const Source& source : sources) CheckOverlap(call, dst, source, count, finds_largest || iterates_in_dst);

  const Function& function = *std::ranges::find(kFunctions, call.id(), &Function::id);
  const Value results = Value::Row(dst, count).As(LaneTypeOf(dst.type()));
  for (uint32_t first = 0; first < count; first += kPassLength) {
    const uint32_t length = std::min(kPassLength, count - first);
    const auto part = [&](size_t i) { return PartOf(sources[i], count, first, length); };
    StoreNearest(results.Columns(first, length), function.formula({options, results.type(), part(0), part(1), part(2)}),
                 function.overflow);
  }
  if (call.id() == CallId::kHypot && BitWidth(dst.type()) == 16) {
    const uint32_t rest = count % PerRepeat(DType::kFloat32);
    const uint32_t more = std::min(rest, PerRepeat(DType::kFloat32) - rest);
    call.WritePast(dst, ByteSize(dst.type(), count), ByteSize(dst.type(), more),
                   "for 16-bit types, as it doubles the count of its last register");
  }
}

}  // namespace

void Map(Call& call, const TensorArgument& dst, const TensorArgument& x, const TensorArgument& y, uint32_t count,
         const MapOptions& options) {
  const auto source = [&](const TensorArgument& tensor) {
    const bool is_scalar = !tensor && call.id() == CallId::kPower;
    return is_scalar ? Source(dst.type(), ScalarBits(dst.type(), options.scalar)) : Source(tensor);
  };
  ApplyToSources(call, dst, {source(x), y || call.id() == CallId::kPower ? source(y) : Source()}, count, options);
}

}  // namespace on_registers

void MapSources(CallId function, const Caller& caller, const TensorArgument& dst, uint32_t count, const Source& x,
                const Source& y, const Source& z) {
  Call::Run(function, caller, x.type, [&](Call& call) {
    on_registers::ApplyToSources(call, dst, {x, y, z}, count, {});
  });
}

void SinCos(const Caller& caller, const TensorArgument& sines, const TensorArgument& cosines, const TensorArgument& src,
            uint32_t count) {
  Call::Run(CallId::kSinCos, caller, src.type(), [&](Call& call) {
    on_registers::RequireCount(call, count);
    on_registers::NeedTmpForAngles(call, src.type(), count);
    const Value x = Copy(Value::Row(src, count));
    for (uint32_t first = 0; first < count; first += on_registers::kPassLength) {
      const uint32_t length = std::min(on_registers::kPassLength, count - first);
      const auto [sine, cosine] = on_registers::SinCosByReduction(x.Columns(first, length));
      on_registers::StoreNearest(Value::Row(sines, count).Columns(first, length), sine);
      on_registers::StoreNearest(Value::Row(cosines, count).Columns(first, length), cosine);
    }
  });
}

}  // namespace ascsim::library

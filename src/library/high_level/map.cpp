// Applying an element-wise function to tensors.
#include <algorithm>

#include "base/align.h"
#include "high_level/functions.h"
#include "library/high_level/condition.h"
#include "library/high_level/formulas.h"
#include "library/high_level/on_registers/calls.h"

namespace ascsim::library {
namespace {

// Short enough for a formula's values to stay in the host's cache.
constexpr uint32_t kElementsPerPass = 4096;

// The device works in passes of a multiple of this many elements.
constexpr uint32_t kShortestDevicePass = 32;

struct Arguments : MapOptions {
  Value x;
  Value y;

  Value x32() const { return Float(x); }
  Value y32() const { return Float(y); }
  Value precise_x() const { return high_precision ? x32() : x; }
};

enum Trait : uint8_t {
  kRoundsAway = 1,      // The result goes to half with CAST_ROUND.
  kMayReuseSource = 2,  // With isReuseSource, a float source serves as one of the temporaries.
  kNotInPlace16 = 4,    // The device writes dst before it has finished with a 16-bit source,
  kNotInPlace32 = 8,    // or with a 32-bit one.
  kShortPasses = 16,    // The device's passes may be as short as a block.
  kWholeBlocks = 32,    // The device computes all of the last block of floats, whatever the count.
  kNotInPlace = kNotInPlace16 | kNotInPlace32,
};

struct Function {
  CallId id;
  uint8_t tmp_bytes_16;  // Of temporary buffer, for each element of a pass on the device.
  uint8_t tmp_bytes_32;
  uint8_t traits;
  Value (*formula)(const Arguments&);
};

Value SignOf(const Arguments& a) {
  const Value zero = Constant(a.x, 0);
  return Where(a.x < 0, zero, 1) + Where(a.x > 0, zero, -1);
}

Value FmodOf(const Arguments& a) {
  const Value x = a.x32();
  const Value y = a.y32();
  return x - Trunc(x / y) * y;
}

Value FracOf(const Arguments& a) {
  const Value x = a.x32();
  return x - Trunc(x);
}

Value PowerOf(const Arguments& a) {
  const Value base = a.x ? a.x : Constant(a.y, a.scalar);
  const Value exponent = a.y ? a.y : Constant(a.x, a.scalar);
  return base.type() == DType::kInt32 ? IntegerPower(base, exponent) : Power(Float(base), Float(exponent));
}

Value ExpOf(const Arguments& a) { return a.scalar == 0 ? Exp(a.x) : ExpByTaylor(a.x32(), static_cast<int>(a.scalar)); }

// clang-format off
constexpr Function kFunctions[] = {
    {CallId::kFloor,     4,  0, 0,               [](const Arguments& a) { return Floor(a.x32()); }},
    {CallId::kCeil,      4,  0, 0,               [](const Arguments& a) { return Convert(a.x32(), DType::kFloat32, Rounding::kCeil); }},
    {CallId::kTrunc,     4,  0, 0,               [](const Arguments& a) { return Trunc(a.x32()); }},
    {CallId::kRound,     4,  0, 0,               [](const Arguments& a) { return RoundToEven(a.x32()); }},
    {CallId::kFrac,      8,  0, kNotInPlace32,   FracOf},
    {CallId::kFmod,     16,  0, kNotInPlace32,   FmodOf},
    {CallId::kSign,      6, 12, kNotInPlace,     SignOf},
    {CallId::kClampMax,  0,  0, 0,               [](const Arguments& a) { return Min(a.x, a.scalar); }},
    {CallId::kClampMin,  0,  0, 0,               [](const Arguments& a) { return Max(a.x, a.scalar); }},
    {CallId::kAxpy,      4,  0, 0,               [](const Arguments& a) { return a.x32() * a.scalar + a.y32(); }},
    {CallId::kXor,       2,  0, kNotInPlace,     [](const Arguments& a) { return Xor(a.x, a.y); }},
    {CallId::kSin,      16, 12, kMayReuseSource, [](const Arguments& a) { return Sin(a.x32()); }},
    {CallId::kCos,      16, 12, kMayReuseSource, [](const Arguments& a) { return Cos(a.x32()); }},
    {CallId::kTan,      20, 16, 0,               [](const Arguments& a) { return Tan(a.x32()); }},
    {CallId::kAsin,     12, 16, kNotInPlace,     [](const Arguments& a) { return Asin(a.x); }},
    {CallId::kAcos,     12, 16, kNotInPlace,     [](const Arguments& a) { return -(Asin(a.x) - kPi / 2); }},
    {CallId::kAtan,     24, 20, 0,               [](const Arguments& a) { return Atan(a.x32()); }},
    {CallId::kSinh,      8,  4, 0,               [](const Arguments& a) { return Sinh(a.x32()); }},
    {CallId::kCosh,     12,  8, kRoundsAway,     [](const Arguments& a) { return Cosh(a.x32()); }},
    {CallId::kTanh,      8,  4, 0,               [](const Arguments& a) { return Tanh(a.x32()); }},
    {CallId::kAsinh,    12, 12, 0,               [](const Arguments& a) { return Asinh(a.x32()); }},
    {CallId::kAcosh,     8,  4, 0,               [](const Arguments& a) { return Acosh(a.x32()); }},
    {CallId::kAtanh,     8,  4, 0,               [](const Arguments& a) { return Atanh(a.x32()); }},
    {CallId::kExp,      16, 12, kMayReuseSource | kShortPasses, ExpOf},
    {CallId::kLog,       0,  0, 0,               [](const Arguments& a) { return Ln(a.x); }},
    {CallId::kLog2,      4,  0, 0,               [](const Arguments& a) { return Ln(a.x32()) * std::numbers::log2e; }},
    {CallId::kLog10,     0,  0, 0,               [](const Arguments& a) { return Ln(a.x) * std::numbers::log10e; }},
    {CallId::kPower,    28, 16, kNotInPlace32,   PowerOf},
    {CallId::kErf,      16, 12, kRoundsAway,     [](const Arguments& a) { return Erf(a.x32()); }},
    {CallId::kErfc,     24, 20, kRoundsAway,     [](const Arguments& a) { return Erfc(a.x32()); }},
    {CallId::kLgamma,   52, 32, kMayReuseSource, [](const Arguments& a) { return Lgamma(a.x); }},
    {CallId::kDigamma,  32, 28, kMayReuseSource | kNotInPlace32 | kWholeBlocks, [](const Arguments& a) { return Digamma(a.x); }},
    {CallId::kSigmoid,   2,  4, kShortPasses,    [](const Arguments& a) { return 1 / (Exp(-a.x) + 1); }},
    {CallId::kSilu,      0,  0, kNotInPlace,     [](const Arguments& a) { return Swish(a.x, 1); }},
    {CallId::kSwish,     0,  0, kNotInPlace,     [](const Arguments& a) { return Swish(a.x, a.scalar); }},
    {CallId::kGelu,      4,  8, 0,               [](const Arguments& a) { return Gelu(a.precise_x(), a.high_performance); }},
    {CallId::kFasterGelu, 2, 4, 0,               [](const Arguments& a) { return Swish(a.precise_x(), 1.702, a.high_performance); }},
    {CallId::kFasterGeluV2, 6, 12, 0,            [](const Arguments& a) { return FasterGeluV2(a.precise_x(), a.high_performance); }},
    {CallId::kSwiGlu,   12,  0, kNotInPlace32 | kShortPasses, [](const Arguments& a) { return a.x32() * Swish(a.y32(), a.scalar); }},
    {CallId::kGeGlu,     8,  0, kNotInPlace32 | kShortPasses, [](const Arguments& a) { return a.x32() * GeGluGate(a.y32()); }},
    {CallId::kReGlu,    12,  0, 0,               [](const Arguments& a) { return a.x32() * Max(a.y32(), 0); }},
};
// clang-format on

static_assert(std::ranges::all_of(kFunctions, [](const Function& row) {
  return &row == &kFunctions[static_cast<size_t>(row.id)];
}));

bool Overlap(const TensorArgument& a, const TensorArgument& b, uint32_t count) {
  return a && b && a.operand.address < b.operand.address + ByteSize(b.type(), count) &&
         b.operand.address < a.operand.address + ByteSize(a.type(), count);
}

void NeedTmpForMap(Call& call, const Function& function, DType type, uint32_t count, bool reuses_source) {
  const uint32_t element_bytes = ByteSize(type, 1);
  const uint32_t per_element =
      (element_bytes == 2 ? function.tmp_bytes_16 : function.tmp_bytes_32) - (reuses_source ? 4 : 0);
  if (per_element == 0) return;
  const uint32_t shortest = (function.traits & kShortPasses) != 0 ? PerBlock(type) : kShortestDevicePass;
  const uint32_t pass = call.TmpBytes() / per_element / shortest * shortest;
  call.NeedTmp(per_element * shortest, uint64_t{std::min(count, pass)} * element_bytes);
}

}  // namespace

void Map(CallId id, const Caller& caller, const TensorArgument& dst, const TensorArgument& x, const TensorArgument& y,
         uint32_t count, const MapOptions& options) {
  const Function& function = kFunctions[static_cast<size_t>(id)];
  const DType type = x ? x.type() : dst.type();
  Call::Run(id, caller, type, [&](Call& call) {
    if (call.is_on_registers()) return on_registers::Map(call, dst, x, y, count, options);
    call.Require(count <= INT32_MAX, "the count is {}", static_cast<int32_t>(count));
    if ((function.traits & kWholeBlocks) != 0) count = RoundUp(count, PerBlock(DType::kFloat32));
    if (id == CallId::kAxpy) call.RequireType(dst.type(), {type, DType::kFloat32}, "its destination");
    const bool is_narrow = BitWidth(type) == 16;
    const bool is_one_instruction = id == CallId::kExp && options.scalar == 0;
    const bool reuses_source = options.reuses_source && !is_narrow && (function.traits & kMayReuseSource) != 0;
    if (!is_one_instruction) NeedTmpForMap(call, function, type, count, reuses_source);
    if ((function.traits & (is_narrow ? kNotInPlace16 : kNotInPlace32)) != 0 &&
        (Overlap(dst, x, count) || Overlap(dst, y, count))) {
      call.Report(Code::kOverlap, Severity::kError, "has a source that overlaps its destination",
                  "the device writes the destination before it has read the source for the last time");
    }

    const Value results = Value::Row(dst, count);
    const Value xs = x || id != CallId::kPower ? Value::Row(x, count) : Value();
    const Value ys = y ? Value::Row(y, count) : Value();
    for (uint32_t first = 0; first < count; first += kElementsPerPass) {
      const auto part = [&](const Value& all) {
        return all ? all.Columns(first, std::min(kElementsPerPass, count - first)) : Value();
      };
      const Value result = function.formula({options, part(xs), part(ys)});
      if (is_narrow && (function.traits & kRoundsAway) != 0) {
        Store(part(results), result, Rounding::kNearestAway);
      } else {
        Store(part(results), result);
      }
    }
    if (reuses_source && !is_one_instruction && !Overlap(dst, x, count)) call.Clobber(x.operand, ByteSize(type, count));
  });
}

}  // namespace ascsim::library

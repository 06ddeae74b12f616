// Scaling with a policy. Quantize and its kin compute in float, where AscendQuant and AscendAntiQuant mostly compute in
// the type of their scales.
#include "base/align.h"
#include "high_level/a950/quantization.h"
#include "library/high_level/on_registers/lanes.h"

namespace ascsim::library {
namespace on_registers {
namespace {

constexpr isa::TypeSet kScaleTypes = {DType::kFloat16, DType::kBfloat16, DType::kFloat32};
constexpr isa::TypeSet kScaledFloats8 = {DType::kFloat8E4m3, DType::kFloat8E5m2};
constexpr isa::TypeSet kScaledFloats4 = {DType::kFloat4E2m1, DType::kFloat4E1m2};
constexpr isa::TypeSet kScaledBytes = kScaledFloats8 | isa::TypeSet{DType::kInt8, DType::kHifloat8};

void CastSaturating(const Value& dst, const Value& x, Rounding rounding) {
  Compute(Opcode::kCast, dst, x, {}, 0, static_cast<uint8_t>(rounding) | kCastOfRegister | kCastSaturates);
}

Value CastSaturating(const Value& x, DType type, Rounding rounding = Rounding::kNearestEven) {
  if (x.type() == type) return x;
  Value result = Value::Scratch(type, 1, x.columns());
  CastSaturating(result, x, rounding);
  return result;
}

// A scale of 64 bits has a float in its low half.
Value CoefficientsAs(DType type, const TensorArgument& tensor, uint32_t count) {
  const Value given = Value::Row(tensor, count);
  if (given.type() != DType::kUint64) return Convert(given, type);
  Value low = Value::Scratch(DType::kFloat32, 1, count);
  Rearrange(low, given.As(DType::kFloat32), 1, {{count, 1, 2}});
  return low;
}

// The coefficient of each element. The last group of a row or of a column may be short.
Value ForEachElement(const Coefficient& coefficient, DType type, const Scaling& given) {
  Value all = Value::Scratch(type, 1, given.count);
  if (!coefficient.tensor) return Constant(all, coefficient.number);
  const int64_t n = given.columns;
  const uint32_t rows = given.count / given.columns;
  if (given.sharing == Sharing::kRow || given.sharing == Sharing::kPartOfRow) {
    const uint32_t group = given.sharing == Sharing::kRow ? given.columns : given.group;
    const uint32_t groups = DivideUp(given.columns, group);
    const uint32_t whole = given.columns / group;
    const Value table = CoefficientsAs(type, coefficient.tensor, rows * groups);
    if (whole > 0) Rearrange(all, table, 1, {{group, 1, 0}, {whole, group, 1}, {rows, n, groups}});
    if (whole < groups) {
      Rearrange(all, table, 1, {{given.columns % group, 1, 0}, {rows, n, groups}}, int64_t{whole} * group, whole);
    }
  } else {
    const uint32_t group = given.sharing == Sharing::kColumn ? rows : given.group;
    const uint32_t whole = rows / group;
    const Value table = CoefficientsAs(type, coefficient.tensor, DivideUp(rows, group) * given.columns);
    if (whole > 0) Rearrange(all, table, given.columns, {{group, n, 0}, {whole, group * n, n}});
    if (rows % group != 0) Rearrange(all, table, given.columns, {{rows % group, n, 0}}, n * whole * group, n * whole);
  }
  return all;
}

// A mode that the destination does not have gives way to its default.
void StoreQuantized(const Value& dst, const Value& y, AscendC::RoundMode mode) {
  const auto wanted = static_cast<Rounding>(mode);
  const Rounding rounding =
      wanted >= Rounding::kNearestEven && wanted <= Rounding::kTrunc ? wanted : Rounding::kNearestEven;
  if (kScaledFloats8.Has(dst.type())) return CastSaturating(dst, y, Rounding::kNearestEven);
  if (kScaledFloats4.Has(dst.type())) return CastSaturating(dst, CastSaturating(y, DType::kBfloat16), rounding);
  const Value x = y.type() == DType::kFloat16 ? y : Float(y);
  if (dst.type() == DType::kHifloat8) {
    return CastSaturating(dst, x, wanted == Rounding::kHybrid ? wanted : Rounding::kNearestAway);
  }
  if (x.type() == DType::kFloat16) return CastSaturating(dst, x, rounding);
  CastSaturating(dst, CastSaturating(CastSaturating(x, DType::kInt16, rounding), DType::kFloat16),
                 Rounding::kNearestEven);
}

bool HasGroups(const Scaling& given) { return given.sharing >= Sharing::kPartOfRow; }

void QuantizeByPolicy(const Call& call, const Scaling& given) {
  const DType to = given.dst.type();
  call.RequireType(to, HasGroups(given) ? kScaledBytes | kScaledFloats4 : kScaledBytes, "its destination here");
  if (given.scale.tensor)
    call.RequireType(given.scale.tensor.type(), {given.src.type(), DType::kFloat32}, "its scale here");
  const bool is_older = call.id() == CallId::kAscendQuant;
  const DType type = is_older && !kScaledFloats8.Has(to) ? given.scale.tensor.type() : DType::kFloat32;
  Value y = Convert(Value::Row(given.src, given.count), type) * ForEachElement(given.scale, type, given);
  if (given.offset.is_given && !kScaledFloats4.Has(to)) y = y + ForEachElement(given.offset, type, given);
  StoreQuantized(Value::Row(given.dst, given.count), y, given.rounding);
}

void DequantizeByPolicy(const Call& call, const Scaling& given) {
  const DType to = given.dst.type();
  call.RequireType(to, kScaleTypes, "its destination");
  if (given.sharing <= Sharing::kColumn) call.RequireType(given.src.type(), {DType::kInt32}, "its source here");
  if (given.sharing == Sharing::kAll) call.RequireType(to, {DType::kBfloat16, DType::kFloat32}, "its destination here");
  if (given.scale.tensor) {
    const isa::TypeSet of_channels =
        to == DType::kFloat16 ? isa::TypeSet{DType::kUint64} : isa::TypeSet{DType::kBfloat16, DType::kFloat32};
    call.RequireType(given.scale.tensor.type(), given.sharing == Sharing::kColumn ? of_channels : kScaleTypes,
                     "its scale here");
  }
  const Value src = Value::Row(given.src, given.count);
  const Value x = src.type() == DType::kInt32 ? Convert(src, DType::kFloat32, Rounding::kNearestAway) : src;
  StoreNearest(Value::Row(given.dst, given.count), x * ForEachElement(given.scale, DType::kFloat32, given),
               Overflow::kSaturates);
}

void AntiQuantizeFloats4(const Call& call, const Scaling& given) {
  call.Require(HasGroups(given), "it takes floats of 4 bits only with PER_GROUP");
  call.RequireType(given.dst.type(), {DType::kFloat16, DType::kBfloat16}, "its destination here");
  call.RequireType(given.scale.tensor.type(), {DType::kFloat8E8m0}, "its scale here");
  const Value x = Convert(Value::Row(given.src, given.count), DType::kBfloat16);
  // Cast makes zero of the smallest scale, which here is the subnormal 2^-127.
  const Value scale_bits = Max(ForEachElement(given.scale, DType::kBfloat16, given).As(DType::kInt16), 0x40);
  const Value y = x * scale_bits.As(DType::kBfloat16);
  Store(Value::Row(given.dst, given.count), CastSaturating(y, given.dst.type()));
}

void AntiQuantizeByPolicy(const Call& call, const Scaling& given) {
  if (kScaledFloats4.Has(given.src.type())) return AntiQuantizeFloats4(call, given);
  call.RequireType(given.dst.type(), kScaleTypes, "its destination");
  if (given.scale.tensor)
    call.RequireType(given.scale.tensor.type(), {given.dst.type(), DType::kFloat32}, "its scale here");
  const bool is_float8 = kScaledFloats8.Has(given.src.type());
  const DType type = call.id() == CallId::kAscendAntiQuant && !is_float8 ? given.scale.tensor.type() : DType::kFloat32;
  const Value wide = Convert(Value::Row(given.src, given.count), is_float8 ? DType::kFloat32 : DType::kFloat16);
  Value x = type == DType::kFloat32 ? Float(wide) : CastSaturating(wide, type);
  if (given.offset.is_given) x = x + ForEachElement(given.offset, type, given);
  StoreNearest(Value::Row(given.dst, given.count), x * ForEachElement(given.scale, type, given), Overflow::kSaturates);
}

}  // namespace
}  // namespace on_registers

void ScaleByPolicy(CallId id, const Caller& caller, const Scaling& given) {
  Call::Run(id, caller, given.src.type(), [&](Call& call) {
    if (!call.is_on_registers()) call.Unsupported("a policy on this chip");
    if (given.count == 0) return;
    call.Require(given.columns != 0 && given.count % given.columns == 0, "{} elements are not whole rows of {}",
                 given.count, given.columns);
    const bool quantizes = id == CallId::kQuantize || id == CallId::kAscendQuant;
    const uint32_t unit = std::max(PerBlock(given.src.type()), quantizes ? 32 : PerBlock(given.dst.type()));
    call.Require(given.columns % unit == 0 || given.count == given.columns, "n is {}, but must be a multiple of {}",
                 given.columns, unit);
    call.Require(!on_registers::HasGroups(given) || (given.group != 0 && given.group % 32 == 0),
                 "groupSize is {}, but must be a positive multiple of 32", given.group);
    const bool is_one = given.sharing == Sharing::kAll;
    call.Require(is_one ? !given.scale.tensor && !given.offset.tensor : static_cast<bool>(given.scale.tensor),
                 "this policy needs {}", is_one ? "numbers as its scale and offset" : "a tensor of scales");
    if (given.offset.tensor)
      call.RequireType(given.offset.tensor.type(), {given.scale.tensor.type()}, "its offset here");
    if (quantizes) return on_registers::QuantizeByPolicy(call, given);
    if (id == CallId::kDequantize || id == CallId::kAscendDequant) return on_registers::DequantizeByPolicy(call, given);
    on_registers::AntiQuantizeByPolicy(call, given);
  });
}

}  // namespace ascsim::library

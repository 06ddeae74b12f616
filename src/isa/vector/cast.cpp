#include "isa/vector/cast.h"

#include <vector>

#include "ascsim/dtype.h"
#include "base/names.h"
#include "isa/families.h"
#include "isa/vector/lanewise.h"

namespace ascsim::isa {
namespace {

constexpr uint8_t kNoMode = 1 << static_cast<int>(Rounding::kNone);
constexpr uint8_t kFiveModes = 0b0111110;  // RINT, FLOOR, CEIL, ROUND and TRUNC.
constexpr uint8_t kOddMode = 1 << static_cast<int>(Rounding::kOdd);

constexpr std::array<CastPair, 25> kCastPairs = {{
    {DType::kInt4, DType::kFloat16, kNoMode},
    {DType::kInt8, DType::kFloat16, kNoMode},
    {DType::kUint8, DType::kFloat16, kNoMode},
    {DType::kInt16, DType::kFloat16, kFiveModes | kNoMode},
    {DType::kInt16, DType::kFloat32, kNoMode},
    {DType::kFloat16, DType::kFloat32, kNoMode},
    {DType::kFloat16, DType::kInt4, kFiveModes | kNoMode},
    {DType::kFloat16, DType::kInt8, kFiveModes | kNoMode},
    {DType::kFloat16, DType::kUint8, kFiveModes | kNoMode},
    {DType::kFloat16, DType::kInt16, kFiveModes},
    {DType::kFloat16, DType::kInt32, kFiveModes},
    {DType::kBfloat16, DType::kFloat32, kNoMode},
    {DType::kBfloat16, DType::kInt32, kFiveModes},
    {DType::kInt32, DType::kInt16, kNoMode},
    {DType::kInt32, DType::kInt64, kNoMode},
    {DType::kInt32, DType::kFloat16, kFiveModes | kNoMode | kOddMode},
    {DType::kInt32, DType::kFloat32, kFiveModes | kNoMode},
    {DType::kFloat32, DType::kFloat16, kFiveModes | kNoMode | kOddMode},
    {DType::kFloat32, DType::kBfloat16, kFiveModes},
    {DType::kFloat32, DType::kInt16, kFiveModes},
    {DType::kFloat32, DType::kInt32, kFiveModes},
    {DType::kFloat32, DType::kInt64, kFiveModes},
    {DType::kFloat32, DType::kFloat32, kFiveModes},
    {DType::kInt64, DType::kInt32, kNoMode},
    {DType::kInt64, DType::kFloat32, kFiveModes},
}};

[[noreturn]] void RefuseCastPair(const Plan& plan, num::Conversion conversion) {
  std::vector<std::string_view> targets;
  for (const CastPair& pair : kCastPairs) {
    if (pair.from == conversion.from) targets.push_back(KernelName(pair.to));
  }
  const bool certain = plan.soc->architecture == kArchitectureA2;
  Refuse(certain ? Code::kBadArgument : Code::kUnsupported, "Cast from {0} to {1} {2} on {3}; {0} casts to {4}{5}",
         KernelName(conversion.from), KernelName(conversion.to), certain ? "does not exist" : "is not modelled",
         plan.soc->name, fmt::join(targets, ", "), targets.empty() ? "no type" : "");
}

[[noreturn]] void RefuseCastMode(const CastPair& pair, Rounding rounding) {
  std::vector<std::string_view> modes;
  for (int mode = 0; mode < 8; ++mode) {
    if (((pair.modes >> mode) & 1) != 0) modes.push_back(Name(static_cast<Rounding>(mode)));
  }
  Refuse(Code::kBadArgument, "Cast from {} to {} does not take {}; it takes {}", KernelName(pair.from),
         KernelName(pair.to), Name(rounding), fmt::join(modes, ", "));
}

// Two int4 elements share a byte, and the device cannot write half of one.
void RequireWholeBytes(const Grid& grid) {
  constexpr uint64_t kEvenLanes = 0x5555555555555555;
  const auto splits_a_byte = [](uint64_t word) { return ((word ^ (word >> 1)) & kEvenLanes) != 0; };
  if (grid.tail % 2 != 0 || std::ranges::any_of(grid.mask, splits_a_byte)) {
    Refuse(Code::kBadArgument, "Cast of int4b_t needs a count or mask that covers whole bytes, two elements each");
  }
}

void DecodeCast(Plan& plan) {
  const auto& cast = plan.As<VectorInstruction>();
  const num::Conversion conversion = ConversionOf(cast);
  const auto* pair = std::ranges::find_if(
      kCastPairs, [&](const CastPair& known) { return known.from == conversion.from && known.to == conversion.to; });
  if (pair == kCastPairs.end()) RefuseCastPair(plan, conversion);
  if (cast.mode > 7 || ((pair->modes >> cast.mode) & 1) == 0) RefuseCastMode(*pair, conversion.rounding);

  const Grid grid = DecodeLanewise<1>(plan);
  if (conversion.from == DType::kInt4 || conversion.to == DType::kInt4) RequireWholeBytes(grid);
  if (conversion.from == DType::kInt32 && conversion.to == DType::kFloat16 && !plan.registers.has_deq_scale) {
    plan.remarks.push_back({Code::kUninitialized, Severity::kWarning,
                            "Cast from int32_t to half multiplies by a scale that this kernel never set",
                            "call SetDeqScale first; the scale is 0 here, and whatever was left in it on a device"});
  }
  if (conversion.from == DType::kInt32 && conversion.to == DType::kFloat16 &&
      plan.rules().deq_scale != num::Rules().deq_scale) {
    plan.scalar = {DType::kFloat16, plan.rules().deq_scale};
  }
  plan.behaviour = &num::BehaviourOf(conversion, plan.rules());
}

uint64_t EvaluateCast(const Plan& plan, const Lane&, std::span<const uint64_t> values) {
  return num::Convert(ConversionOf(plan.As<VectorInstruction>()), values[0], plan.rules());
}

constexpr std::array kCasts = {Definition{Opcode::kCast,
                                          "Cast",
                                          "Converts to another type, with a rounding mode",
                                          sizeof(VectorInstruction),
                                          {},
                                          DecodeCast,
                                          VisitLanewise<1>,
                                          EvaluateCast}};

}  // namespace

std::span<const CastPair> CastPairs() { return kCastPairs; }
std::span<const Definition> CastFamily() { return kCasts; }

}  // namespace ascsim::isa

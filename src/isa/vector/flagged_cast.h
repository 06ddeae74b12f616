#pragma once

#include "isa/vector/cast.h"

namespace ascsim::isa {

// The Cast of a chip whose calls carry flags beside their rounding mode. See kCastSaturates.
struct FlaggedCast : Cast {
  // Bits of CTRL.
  static constexpr uint64_t kKeepsNanInBytes = uint64_t{1} << 50;
  static constexpr uint64_t kIgnoresSatMode = uint64_t{1} << 60;

  static void Decode(Plan& plan);
  static uint64_t Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values);
  static bool RunFast(const Plan& plan);
  static num::WholeLoop CachedLoop(const Plan& plan);
  static std::string Detail(const Plan& plan);
};

}  // namespace ascsim::isa

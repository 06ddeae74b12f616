// How well each modelled behaviour is known.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace ascsim {

enum class Evidence : uint8_t {
  kMeasured,    // Reproduces published device output, or a fitted profile.
  kDocumented,  // The vendor's documents or IEEE 754 fix every bit.
  kAssumed,     // Our best model.
};

constexpr std::string_view Name(Evidence label) {
  return label == Evidence::kMeasured ? "measured" : label == Evidence::kDocumented ? "documented" : "assumed";
}

// How far a device may lie from the model while a behaviour is `assumed`.
struct Bound {
  enum class Kind : uint8_t {
    kFromModel,     // By `ulps` from the model's result.
    kFromCorrect,   // By `ulps` and `absolute` from the correctly rounded result.
    kIntermediate,  // A value inside the instruction may keep more bits than the model gives it.
    kSignOfZero,    // A negative operand that gives zero may give either zero.
    kOutOfRange,    // A result that does not fit its type may be anything.
    kInactiveBits,  // The result bits of lanes outside the mask may be anything.
    kBlockSums,     // The terms of each block of a product may be cut to 25 bits, and their sum rounded either way.
    kAnyOrder,      // The additions may come in any order.
  };

  Kind kind = Kind::kFromModel;
  uint32_t ulps = 1;
  float absolute = 0;
  bool may_flush = false;  // A subnormal result may also be zero.
};

// One claim about the device. Instances are constants, and are told apart by address.
struct Behaviour {
  std::string_view name;  // Such as "float Div". Golden cases store it.
  Evidence label;
  std::string_view basis;  // What supports the label, and the known error.
  Bound bound = {};        // A profile can make any behaviour `assumed`, so each has one.
};

// The behaviours that a run relied on, by name.
using EvidenceRecord = std::map<std::string, Evidence>;

}  // namespace ascsim

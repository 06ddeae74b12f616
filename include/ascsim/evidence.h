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

// One claim about the device. Instances are constants, and are told apart by address.
struct Behaviour {
  std::string_view name;  // Such as "float Div". Golden cases store it.
  Evidence label;
  std::string_view basis;  // What supports the label, and the known error.
};

// The behaviours that a run relied on, by name.
using EvidenceRecord = std::map<std::string, Evidence>;

}  // namespace ascsim

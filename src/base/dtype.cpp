#include "ascsim/dtype.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>
#include <vector>

#include "base/fail.h"

namespace ascsim {
namespace {

struct Spellings {
  std::string_view name;
  std::string_view kernel_name;
  std::array<std::string_view, 2> others;
};

// In the order of DType.
constexpr std::array<Spellings, 15> kSpellings = {{
    {"opaque", "an opaque type", {}},
    {"bool", "bool", {"bool_"}},
    {"int4", "int4b_t", {"i4", "s4"}},
    {"int8", "int8_t", {"i8", "s8"}},
    {"uint8", "uint8_t", {"u8"}},
    {"int16", "int16_t", {"i16", "s16"}},
    {"uint16", "uint16_t", {"u16"}},
    {"int32", "int32_t", {"i32", "s32"}},
    {"uint32", "uint32_t", {"u32"}},
    {"int64", "int64_t", {"i64", "s64"}},
    {"uint64", "uint64_t", {"u64"}},
    {"float16", "half", {"fp16", "f16"}},
    {"bfloat16", "bfloat16_t", {"bf16"}},
    {"float32", "float", {"fp32", "f32"}},
    {"float64", "double", {"fp64", "f64"}},
}};

}  // namespace

std::string_view Name(DType type) { return kSpellings.at(static_cast<size_t>(type)).name; }

std::string_view KernelName(DType type) { return kSpellings.at(static_cast<size_t>(type)).kernel_name; }

DType ParseDType(std::string_view name) {
  std::string lower(name);
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
  std::string_view bare = lower;
  for (const std::string_view prefix : {"ge::", "dt_", "acl_", "torch.", "numpy.", "np.", "ml_dtypes."}) {
    if (bare.starts_with(prefix)) bare.remove_prefix(prefix.size());
  }
  std::vector<std::string_view> known;
  for (size_t i = 1; i < kSpellings.size(); ++i) {
    const Spellings& type = kSpellings[i];
    if (bare == type.name || bare == type.kernel_name || (!bare.empty() && std::ranges::count(type.others, bare) > 0)) {
      return static_cast<DType>(i);
    }
    known.push_back(type.name);
  }
  Fail("unknown dtype '{}'; the dtypes are {}", name, fmt::join(known, ", "));
}

}  // namespace ascsim

#include "ascsim/dtype.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <string>

#include "base/fail.h"

namespace ascsim {
namespace {

static_assert(std::ranges::all_of(TypeInfo::kTable,
                                  [](const TypeInfo& row) {
                                    return std::has_single_bit(row.bits) && row.bits >= 4 && row.bits <= 64;
                                  }),
              "tensors store only elements of 4, 8, 16, 32 or 64 bits");
static_assert(std::ranges::all_of(TypeInfo::kTable,
                                  [](const TypeInfo& row) {
                                    const num::FloatFormat& format = row.format;
                                    return row.kind != TypeInfo::kFloat ||
                                           format.has_sign + format.exponent_bits + format.fraction_bits == row.bits;
                                  }),
              "a floating-point type needs a format that fills its bits");

std::string LowerCase(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
  return lower;
}

bool IsListed(std::string_view list, std::string_view name) {
  while (!list.empty()) {
    const std::string_view first = list.substr(0, list.find(' '));
    if (first == name) return true;
    list.remove_prefix(std::min(first.size() + 1, list.size()));
  }
  return false;
}

}  // namespace

std::vector<DType> ElementTypes() {
  std::vector<DType> types;
  for (size_t row = 0; row < kDTypeCount; ++row) {
    if (TypeInfo::kTable[row].kind != TypeInfo::kOpaque) types.push_back(static_cast<DType>(row));
  }
  return types;
}

std::string_view Name(DType type) { return InfoOf(type).names.numpy; }

std::string_view KernelName(DType type) { return InfoOf(type).names.kernel; }

DType ParseDType(std::string_view name) {
  const std::string lower = LowerCase(name);
  std::string_view bare = lower;
  for (const std::string_view prefix : {"ge::", "dt_", "acl_", "torch.", "numpy.", "np.", "ml_dtypes.", "en_dtypes."}) {
    if (bare.starts_with(prefix)) bare.remove_prefix(prefix.size());
  }
  std::vector<std::string_view> known;
  for (const DType type : ElementTypes()) {
    const TypeNames& names = InfoOf(type).names;
    // The codes of .npy are left out: they count bytes, so their i4 is int32. Their f4 is not the F4 of safetensors.
    for (const char* list : {names.numpy, names.kernel, names.safetensors, names.ge, names.others}) {
      if (bare != "f4" && IsListed(LowerCase(list), bare)) return type;
    }
    known.emplace_back(names.numpy);
  }
  Fail("unknown dtype '{}'; the dtypes are {}", name, fmt::join(known, ", "));
}

std::optional<DType> FindDType(const char* TypeNames::*column, std::string_view name) {
  for (const DType type : ElementTypes()) {
    if (IsListed(InfoOf(type).names.*column, name)) return type;
  }
  return std::nullopt;
}

void FailWithout(DType type, const char* what) { Fail("{} has no {}", Name(type), what); }

void num::FailWithoutSpecial(FloatLayout layout, const char* special) {
  Fail("the floating-point format e{}m{} has no {}", layout.exponent_bits, layout.fraction_bits, special);
}

}  // namespace ascsim

#include "host/op/template_keys.h"

#include <algorithm>

#include "log/log.h"

namespace ascsim::op {
namespace {

using ArgumentKind = TemplateArgument::Kind;

constexpr uint64_t kMaxRangeLength = 1 << 20;

uint64_t ShiftedUp(uint64_t value, uint32_t bits) { return bits < 64 ? value << bits : 0; }

std::optional<KernelType> TemplateKernelType(uint64_t value) {
  switch (value) {
    case ASCENDC_TPL_AIV_ONLY:
    case ASCENDC_TPL_MIX_AIV_1_0: return KernelType::kVector;
    case ASCENDC_TPL_AIC_ONLY:
    case ASCENDC_TPL_MIX_AIC_1_0: return KernelType::kCube;
    case ASCENDC_TPL_MIX_AIC_1_1: return KernelType::kMix1To1;
    case ASCENDC_TPL_MIX_AIC_1_2: return KernelType::kMix1To2;
    case ASCENDC_TPL_AICORE:
    case ASCENDC_TPL_VECTORCORE:
    case ASCENDC_TPL_MIX_AICORE:
    case ASCENDC_TPL_MIX_VECTOR_CORE:
      Fail("the kernel types AICORE, VECTORCORE, MIX_AICORE and MIX_VECTOR_CORE are not modelled");
    default: return std::nullopt;
  }
}

bool Lists(const TemplateArgument& argument, uint64_t value) {
  return std::ranges::find(argument.values, value) != argument.values.end();
}

// A group that does not name an argument allows all of its declared values.
const TemplateArgument& Allowed(const TemplateArguments& group, const TemplateArgument& declared) {
  const auto named = std::ranges::find(group, std::string_view(declared.name), &TemplateArgument::name);
  return named != group.end() ? *named : declared;
}

// What a key stores for a value.
std::optional<uint64_t> FieldFor(const TemplateArgument& argument, uint64_t value) {
  if (argument.kind != ArgumentKind::kUint) return value;
  if (!Lists(argument, value)) return std::nullopt;
  return std::ranges::find(argument.values, value) - argument.values.begin();
}

}  // namespace

TemplateArgument::TemplateArgument(Kind kind, const char* name, uint32_t bits, std::initializer_list<Value> listed)
    : kind(kind), name(name), bits(bits) {
  const Value* next = listed.begin();
  if (kind == Kind::kUint && listed.size() > 1 && (next++)->number != ASCENDC_TPL_UI_LIST) {
    for (uint64_t ranges = (next++)->number; ranges > 0 && listed.end() - next >= 2; --ranges, next += 2) {
      const uint64_t first = next[0].number;
      for (uint64_t i = 0; first + i <= next[1].number && i < kMaxRangeLength; ++i) values.push_back(first + i);
    }
  }
  for (; next != listed.end(); ++next) values.push_back(next->number);
}

uint64_t EncodeTilingKey(const TemplateArguments& declared, std::initializer_list<TemplateArgument::Value> values) {
  uint64_t key = 0;
  uint32_t shift = 0;
  for (size_t i = 0; i < std::min(declared.size(), values.size()); ++i) {
    const uint64_t value = values.begin()[i].number;
    const std::optional<uint64_t> field = FieldFor(declared[i], value);
    if (!field) {
      OP_LOGE("", "%s is not a declared value of the template argument %s", std::to_string(value).c_str(),
              declared[i].name);
      return INVALID_TILING_KEY;
    }
    key |= ShiftedUp(*field, shift);
    shift += declared[i].bits;
  }
  OP_CHECK_IF(shift > 64, OP_LOGE("", "the template arguments take %u bits, and a key has 64", shift),
              return INVALID_TILING_KEY);
  return key;
}

Instantiation TemplateKeys::Decode(uint64_t key) const {
  Instantiation result;
  bool declared_key = true;
  for (const TemplateArgument& argument : declared) {
    uint64_t value = key & (ShiftedUp(1, argument.bits) - 1);
    key = argument.bits < 64 ? key >> argument.bits : 0;
    if (argument.kind == ArgumentKind::kUint && !argument.values.empty()) {
      declared_key = declared_key && value < argument.values.size();
      value = argument.values[value < argument.values.size() ? value : 0];
    }
    if (argument.kind == ArgumentKind::kKernelType) result.kernel_type = TemplateKernelType(value);
    result.values.push_back(value);
  }
  for (const TemplateArguments& group : selected) {
    bool matches = true;
    for (size_t i = 0; i < declared.size(); ++i)
      matches = matches && Lists(Allowed(group, declared[i]), result.values[i]);
    if (!matches) continue;
    for (const TemplateArgument& entry : group) {
      if (entry.kind == ArgumentKind::kTilingStruct) result.tiling_struct = entry.name;
      if (entry.kind == ArgumentKind::kKernelType && !result.kernel_type && !entry.values.empty()) {
        result.kernel_type = TemplateKernelType(entry.values[0]);
      }
    }
    result.selected = declared_key && key == 0;
    break;
  }
  return result;
}

std::vector<uint64_t> TemplateKeys::SelectedKeys() const {
  std::vector<uint64_t> all;
  for (const TemplateArguments& group : selected) {
    std::vector<uint64_t> keys = {0};
    uint32_t shift = 0;
    for (const TemplateArgument& argument : declared) {
      std::vector<uint64_t> longer;
      for (uint64_t value : Allowed(group, argument).values) {
        const std::optional<uint64_t> field = FieldFor(argument, value);
        if (!field) continue;
        for (uint64_t key : keys) longer.push_back(key | ShiftedUp(*field, shift));
      }
      keys = std::move(longer);
      shift += argument.bits;
    }
    all.insert(all.end(), keys.begin(), keys.end());
  }
  return all;
}

}  // namespace ascsim::op

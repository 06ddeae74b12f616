#include "operator/signature.h"

#include <algorithm>

#include "base/fail.h"
#include "host/op/types.h"

namespace ascsim::operators {
namespace {

constexpr size_t kMaxCombinations = 1 << 18;

void AddParameters(std::vector<Parameter>& parameters, const std::list<ops::OpParamDef>& general,
                   const std::list<ops::OpParamDef>& for_chip, bool is_output) {
  // Those that only the chip declares come last.
  std::vector<ops::OpParamDef> all(general.begin(), general.end());
  std::ranges::copy_if(for_chip, std::back_inserter(all), [&](const ops::OpParamDef& special) {
    return std::ranges::none_of(general, [&](const ops::OpParamDef& x) { return x.def.name == special.def.name; });
  });
  for (const ops::OpParamDef& declared : all) {
    Parameter parameter{declared.def, is_output};
    for (const ops::OpParamDef& special : for_chip) {
      if (special.def.name != parameter.name) continue;
      parameter = {special.def, is_output};
      if (parameter.initial_values.empty()) parameter.initial_values = declared.def.initial_values;
      parameter.read_by_host = parameter.read_by_host || declared.def.read_by_host;
      parameter.shape_from_kernel = parameter.shape_from_kernel || declared.def.shape_from_kernel;
      parameter.auto_contiguous = parameter.auto_contiguous || declared.def.auto_contiguous;
    }
    if (parameter.formats.empty()) parameter.formats = {ge::FORMAT_ND};
    parameters.push_back(std::move(parameter));
  }
}

// Gives each combination this parameter's value in `column`: one per choice, for a free list.
template <typename T>
void Extend(std::vector<Combination>& combinations, std::vector<T> Combination::*values, const std::vector<T>& listed,
            bool free, std::optional<size_t> leader, size_t column) {
  std::vector<Combination> longer;
  for (const Combination& combination : combinations) {
    const auto add = [&](T value) { (longer.emplace_back(combination).*values).push_back(value); };
    if (leader) {
      add((combination.*values)[*leader]);
    } else if (free) {
      std::ranges::for_each(listed, add);
    } else {
      add(listed[std::min(column, listed.size() - 1)]);
    }
    if (longer.size() > kMaxCombinations) Fail("the definition has over {} combinations of types", kMaxCombinations);
  }
  combinations = std::move(longer);
}

}  // namespace

Signature::Signature(const ops::OpDef& definition, const ops::OpAICoreConfig& config) : type(definition.operator_type) {
  AddParameters(parameters, definition.declared_inputs, config.declared_inputs, false);
  input_count = parameters.size();
  AddParameters(parameters, definition.declared_outputs, config.declared_outputs, true);
  for (const ops::OpAttrDef& attribute : definition.declared_attributes) attributes.push_back(attribute.def);

  size_t columns = 1;
  for (size_t i = 0; i < parameters.size(); ++i) {
    Parameter& parameter = parameters[i];
    if (!parameter.follows.empty()) {
      const std::optional<size_t> leader = Find(parameter.follows, false);
      if (!leader || *leader >= i)
        Fail("in {}, '{}' follows '{}', which is no earlier input", type, parameter.name, parameter.follows);
      const bool all = parameter.follow_type == ops::FollowType::ALL;
      if (all || parameter.follow_type == ops::FollowType::DTYPE) parameter.type_leader = leader;
      if (all || parameter.follow_type == ops::FollowType::FORMAT) parameter.format_leader = leader;
    }
    if (parameter.type_leader) continue;
    if (parameter.types.empty()) Fail("the definition of {} gives '{}' no types", type, parameter.name);
    if (!parameter.free_types && parameter.types.size() > 1) {
      if (columns > 1 && columns != parameter.types.size()) {
        Fail("the definition of {} lists {} types for '{}', but {} for the parameters before it", type,
             parameter.types.size(), parameter.name, columns);
      }
      columns = parameter.types.size();
    }
  }
  for (size_t column = 0; column < columns; ++column) {
    std::vector<Combination> some(1);
    for (const Parameter& parameter : parameters) {
      Extend(some, &Combination::types, parameter.types, parameter.free_types, parameter.type_leader, column);
      Extend(some, &Combination::formats, parameter.formats, parameter.free_formats, parameter.format_leader, column);
    }
    combinations.insert(combinations.end(), some.begin(), some.end());
  }
}

std::optional<size_t> Signature::Find(std::string_view name, bool output) const {
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].name == name && parameters[i].is_output == output) return i;
  }
  return std::nullopt;
}

size_t Signature::Require(std::string_view name, bool output) const {
  if (const std::optional<size_t> found = Find(name, output)) return *found;
  std::vector<std::string_view> names;
  for (const Parameter& parameter : parameters) {
    if (parameter.is_output == output) names.push_back(parameter.name);
  }
  const char* kind = output ? "output" : "input";
  if (names.empty()) Fail("{} has no {}s", type, kind);
  Fail("{0} has no {1} '{2}'; its {1}s are {3}", type, kind, name, fmt::join(names, ", "));
}

std::vector<Combination> Signature::Matching(const std::vector<Constraint>& constraints) const {
  std::vector<Combination> matching;
  std::ranges::copy_if(combinations, std::back_inserter(matching), [&](const Combination& combination) {
    for (size_t i = 0; i < constraints.size(); ++i) {
      if (constraints[i].type.value_or(combination.types[i]) != combination.types[i]) return false;
      // A parameter that is declared as ND takes a tensor of any format.
      const ge::Format format = combination.formats[i];
      if (format != ge::FORMAT_ND && constraints[i].format.value_or(format) != format) return false;
    }
    return true;
  });
  for (Combination& combination : matching) {
    for (size_t i = 0; i < constraints.size(); ++i)
      combination.formats[i] = constraints[i].format.value_or(combination.formats[i]);
  }
  std::ranges::stable_sort(matching, std::greater(), [](const Combination& combination) {
    return std::ranges::count(combination.formats, ge::FORMAT_ND);
  });
  return matching;
}

std::vector<std::string> Signature::Describe(const std::vector<Combination>& some,
                                             const std::vector<bool>& shown) const {
  std::vector<std::string> texts;
  for (const Combination& combination : some) {
    std::string text;
    bool in_outputs = false;
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (!shown[i]) continue;
      const bool first_output = parameters[i].is_output && !std::exchange(in_outputs, true);
      if (!text.empty()) text += first_output ? " -> " : " ";
      text += fmt::format("{}={}", parameters[i].name, op::TypeName(combination.types[i]));
    }
    if (std::ranges::find(texts, text) == texts.end()) texts.push_back(text);
  }
  return texts;
}

}  // namespace ascsim::operators

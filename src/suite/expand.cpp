// From a sweep to its calls.
#include <algorithm>
#include <charconv>

#include "ascsim/sweep.h"
#include "base/fail.h"
#include "base/hash.h"
#include "chips/library.h"
#include "operator/attributes.h"
#include "suite/placeholders.h"

namespace ascsim {
namespace {

using sweeps::IsFamily;
using Assignment = std::vector<std::pair<std::string, std::string>>;

constexpr char kSeedVariable[] = "seed";
constexpr size_t kMaxCaseNameLength = 120;

CallText Substituted(CallText call, const Assignment& assignment) {
  sweeps::Values values;
  for (const auto& [name, value] : assignment) {
    values[name] = value;
    call = sweeps::FilledIn(std::move(call), values);
    if (name != kSeedVariable) continue;
    const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), call.seed);
    if (error != std::errc() || *end != '\0') Fail("the seed '{}' is not a whole number", value);
  }
  return call;
}

// The types that the call names so far. Its shapes may still hold placeholders.
OperatorCall TypesOf(const CallText& call) {
  const auto typed = [](const std::vector<std::string>& texts) {
    std::vector<TensorSpec> specs;
    for (const std::string& text : texts) {
      const std::string head = text.substr(0, text.find(':'));
      if (head.find('{') == std::string::npos && !head.ends_with('=')) specs.push_back(TensorSpec::Parse(head));
    }
    return specs;
  };
  OperatorCall types{typed(call.inputs), typed(call.outputs)};
  for (const std::string& text : call.attributes) {
    const size_t equals = text.find('=');
    if (text.find('{') == std::string::npos && equals != std::string::npos)
      types.attributes[text.substr(0, equals)] = text.substr(equals + 1);
  }
  return types;
}

// For the type of the first input that has the variable in its shape.
std::vector<std::string> AwkwardLengths(const std::string& name, const CallText& call, const Soc& soc) {
  DType dtype = DType::kFloat16;
  for (const std::string& input : call.inputs) {
    const auto has_it = [&](const std::string& text) { return std::ranges::count(sweeps::NamesIn(text), name) > 0; };
    if (std::ranges::none_of(sweeps::PlaceholdersIn(input), has_it)) continue;
    const OperatorCall types = TypesOf({{input}});
    if (!types.inputs.empty()) dtype = types.inputs[0].dtype.value_or(dtype);
    break;
  }
  const uint64_t block = 256 / BitWidth(dtype);
  const uint64_t ub = uint64_t{chips::OfferedBytes(soc, Space::kUb)} * 8 / BitWidth(dtype);
  return {"1", std::to_string(block - 1), std::to_string(block + 1), "251", "4099", std::to_string(ub + 3)};
}

class Expander {
 public:
  Expander(const Sweep& sweep, const Operator& op) : sweep_(sweep), op_(op), soc_(FindSoc(op.info().soc)) {
    CallText call = sweep.call;
    for (const std::string* text : sweeps::TextsOf(call)) {
      for (const std::string& whole : sweeps::PlaceholdersIn(*text)) {
        for (const std::string& name : sweep.variables.contains(whole) ? std::vector{whole} : sweeps::NamesIn(whole)) {
          if (std::ranges::find(names_, name) == names_.end()) names_.push_back(name);
        }
      }
    }
    for (const auto& [name, values] : sweep.variables) {
      if (values.empty()) Fail("the variable {} has no values", name);
      if (std::ranges::find(names_, name) != names_.end()) continue;
      if (name != kSeedVariable) Fail("the variable {0} is not used; write {{{0}}} where its values belong", name);
      names_.push_back(name);
    }
    // Lengths depend on the types, so they come last.
    std::stable_partition(names_.begin(), names_.end(),
                          [](const std::string& name) { return !IsFamily(name, "length"); });
  }

  std::vector<Assignment> All() const {
    std::vector<Assignment> assignments(1);
    for (const std::string& name : names_) {
      std::vector<Assignment> longer;
      for (const Assignment& assignment : assignments) {
        for (const std::string& value : Values(name, assignment)) {
          longer.emplace_back(assignment).emplace_back(name, value);
          // Types that the user did not spell out are dropped quietly where the operator lacks them.
          if (IsFamily(name, "dtype") && !op_.AcceptsTypes(TypesOf(Substituted(sweep_.call, longer.back()))))
            longer.pop_back();
        }
        if (longer.size() > kMaxSweepCases) Fail("the sweep has more than {} cases", kMaxSweepCases);
      }
      assignments = std::move(longer);
    }
    return assignments;
  }

 private:
  std::vector<std::string> Values(const std::string& name, const Assignment& earlier) const {
    if (const auto given = sweep_.variables.find(name); given != sweep_.variables.end()) return given->second;
    if (IsFamily(name, "length")) return AwkwardLengths(name, Substituted(sweep_.call, earlier), soc_);
    if (IsFamily(name, "rows")) return {"1", "7", std::to_string(soc_.vector_cores + 5)};
    if (IsFamily(name, "shape")) return {"1", "251", "7x33", "16x256", "3x5x17", "2x3x16x16"};
    if (!IsFamily(name, "dtype")) Fail("{{{0}}} has no values; give them as in --vary {0}=1,2,3", name);
    std::vector<std::string> types;
    for (const DType type : ElementTypes()) types.emplace_back(Name(type));
    return types;
  }

  const Sweep& sweep_;
  const Operator& op_;
  const Soc& soc_;
  std::vector<std::string> names_;
};

std::string CaseName(const Assignment& assignment) {
  std::string name;
  for (const auto& [variable, value] : assignment)
    name += fmt::format("{}{}-{}", name.empty() ? "" : "_", variable, value);
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-' && c != '_' && c != '.'; }, '+');
  if (name.size() > kMaxCaseNameLength) name = name.substr(0, kMaxCaseNameLength) + "_" + Hash(name).substr(0, 8);
  return name.empty() ? "case" : name;
}

}  // namespace

void Sweep::Vary(std::string_view text) {
  const size_t equals = text.find('=');
  if (equals == 0 || equals == std::string_view::npos) Fail("'{}' needs a name and values, as in n=1,31,33", text);
  std::string_view values = text.substr(equals + 1);
  const char separator = values.find(';') != std::string_view::npos ? ';' : ',';
  if (values.ends_with(separator)) values.remove_suffix(1);
  std::ranges::copy(operators::SplitList(values, separator),
                    std::back_inserter(variables[std::string(text.substr(0, equals))]));
}

std::vector<SweepCase> Expand(const Sweep& given, const Operator& op) {
  const Sweep sweep = sweeps::WithInputs(given, op.info());
  std::vector<SweepCase> cases;
  std::map<std::string, int> uses;
  for (const Assignment& assignment : Expander(sweep, op).All()) {
    std::string name = CaseName(assignment);
    if (const int use = ++uses[name]; use > 1) name += fmt::format("~{}", use);
    cases.push_back({name, Substituted(sweep.call, assignment), {assignment.begin(), assignment.end()}});
  }
  if (cases.empty()) Fail("{} accepts none of the sweep's types; `ascsim ops` lists its combinations", op.info().type);

  // Ranking by hash keeps a sample the same on every host, and mostly the same when values are added.
  if (sweep.sample != 0 && sweep.sample < cases.size()) {
    const auto rank = [&](const SweepCase& one) { return Hash(fmt::format("{}:{}", sweep.call.seed, one.name)); };
    std::vector<std::string> ranks;
    std::ranges::transform(cases, std::back_inserter(ranks), rank);
    std::ranges::sort(ranks);
    std::erase_if(cases, [&](const SweepCase& one) { return rank(one) >= ranks[sweep.sample]; });
  }
  return cases;
}

}  // namespace ascsim

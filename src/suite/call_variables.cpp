// Which numbers of a case may vary, and which of them go together.
#include <algorithm>
#include <cctype>
#include <set>

#include "base/fail.h"
#include "operator/attributes.h"
#include "suite/call_space.h"

namespace ascsim::sweeps {
namespace {

// A smaller number outside a shape may be an axis or a mode.
constexpr int64_t kLeastSize = 8;

std::set<std::string> NamesInText(const std::string& text, const Values& values) {
  std::set<std::string> names;
  for (const std::string& placeholder : PlaceholdersIn(text)) {
    for (const std::string& name : values.contains(placeholder) ? std::vector{placeholder} : NamesIn(placeholder))
      names.insert(name);
  }
  return names;
}

// Replaces each number in a list such as 8x64 or 30,41. Any other text stays.
std::string WithEachNumber(const std::string& list, const std::function<std::string(int64_t)>& replace) {
  if (list.find_first_not_of("0123456789-x,;()[] ") != std::string::npos) return list;
  std::string text;
  for (size_t at = 0; at < list.size();) {
    const size_t end = std::max(std::min(list.find_first_not_of("0123456789-", at), list.size()), at + 1);
    const std::string part = list.substr(at, end - at);
    const std::optional<int64_t> number = WholeNumber(part);
    text += number ? replace(*number) : part;
    at = end;
  }
  return text;
}

bool IsListOfValues(const std::string& generator) { return generator.starts_with("values:"); }

class SpaceBuilder {
 public:
  SpaceBuilder(const Sweep& sweep, const SweepCase& one, const OperatorInfo& info)
      : sweep_(sweep), one_(one), info_(info) {
    const std::set<std::string> numbers = NamesOfNumbers();
    Values texts;
    for (const auto& [name, value] : one.values) {
      const auto add = [&](int64_t number) { return "{" + Add(number, Variable::Kind::kMode) + "}"; };
      if (!numbers.contains(name)) {
        texts[name] = value;
      } else if (const std::optional<int64_t> number = WholeNumber(value); number && NamesIn(name)[0] == name) {
        Add(*number, Variable::Kind::kMode, name);
      } else {
        texts[name] = WithEachNumber(value, add);
      }
    }
    // One that stays may share a formula with one that varies.
    for (const auto& [name, value] : one.values) {
      if (!numbers.contains(name) && WholeNumber(value)) Add(*WholeNumber(value), Variable::Kind::kUnused, name);
    }
    space.call = FilledIn(sweep.call, texts);
    space.call.seed = one.call.seed;
    TakeTensors(space.call.inputs, sweep.call.inputs, false);
    TakeTensors(space.call.outputs, sweep.call.outputs, true);
    SortVariables();
    const bool is_example = std::ranges::count(space.variables, Variable::Kind::kAxis, &Variable::kind) == 0;
    if (is_example && !HasFixedSizes()) GeneraliseExample();
    AddOpenAttributes();
  }

  CallSpace space;
  std::vector<int64_t> values;

 private:
  std::string Add(int64_t value, Variable::Kind kind, std::string name = "") {
    if (name.empty()) name = fmt::format("#{}", values.size());
    space.variables.push_back({name, kind, kind == Variable::Kind::kUnused ? value : 0});
    values.push_back(value);
    return name;
  }

  // The variables in shapes, in lists of values and in attributes of ints, unless a file or padding rests on them.
  std::set<std::string> NamesOfNumbers() const {
    std::set<std::string> numbers;
    std::string fixed = fmt::format("{} {}", fmt::join(sweep_.call.references, ""), fmt::join(sweep_.call.padding, ""));
    for (const auto& [patterns, texts] :
         {std::tie(sweep_.call.inputs, one_.call.inputs), std::tie(sweep_.call.outputs, one_.call.outputs)}) {
      for (size_t i = 0; i < texts.size(); ++i) {
        const TensorText tensor(texts[i]);
        const std::vector<std::string> fields = operators::SplitList(patterns[i], ':');
        if (tensor.has_file) fixed += patterns[i];
        for (size_t k = 0; k < fields.size() && (k < 2 || IsListOfValues(tensor.rest)); ++k)
          numbers.merge(NamesInText(fields[k], one_.values));
      }
    }
    for (const std::string& text : sweep_.call.attributes) {
      if (HoldsInts(text)) numbers.merge(NamesInText(text, one_.values));
    }
    for (const std::string& name : NamesInText(fixed, one_.values)) numbers.erase(name);
    return numbers;
  }

  bool HoldsInts(const std::string& attribute) const {
    const auto found =
        std::ranges::find(info_.attributes, attribute.substr(0, attribute.find('=')), &OperatorAttribute::name);
    return found != info_.attributes.end() && found->type.find("int") != std::string::npos;
  }

  void TakeTensors(std::vector<std::string>& texts, const std::vector<std::string>& patterns, bool are_outputs) {
    for (size_t i = 0; i < texts.size(); ++i) {
      TensorText& tensor = space.tensors.emplace_back(texts[i]);
      tensor.is_output = are_outputs;
      for (const std::string& name : NamesInText(patterns[i], one_.values)) {
        tensor.has_open_type |= IsFamily(name, "dtype") && !sweep_.variables.contains(name);
        space.has_open_rank |= IsFamily(name, "shape") || (tensor.axes.size() > 1 && IsWholeShape(name, tensor));
      }
    }
    texts.clear();
  }

  bool IsWholeShape(const std::string& name, const TensorText& tensor) const {
    return std::ranges::count(one_.values.at(name), 'x') + 1 == std::ssize(tensor.axes);
  }

  void SortVariables() {
    std::set<std::string> in_shapes;
    for (const TensorText& tensor : space.tensors)
      in_shapes.merge(NamesInText(fmt::to_string(fmt::join(tensor.axes, "")), {}));
    for (size_t i = 0; i < values.size(); ++i) {
      Variable& variable = space.variables[i];
      if (variable.kind == Variable::Kind::kUnused) continue;
      if (values[i] >= kLeastSize) variable.kind = Variable::Kind::kSize;
      if (in_shapes.contains(variable.name)) variable.kind = Variable::Kind::kAxis;
    }
  }

  bool HasFixedSizes() const {
    return !space.call.references.empty() || !space.call.padding.empty() ||
           std::ranges::any_of(space.tensors, &TensorText::has_file);
  }

  // The variable of an earlier tensor with this size, or a formula of such. Empty if there is none.
  std::string RelationTo(int64_t size, size_t first, size_t end, bool only_equal) const {
    for (size_t i = end; i-- > first;) {
      if (values[i] == size) return space.variables[i].name;
    }
    for (size_t i = end; !only_equal && i-- > first;) {
      const std::string& name = space.variables[i].name;
      for (size_t k = first; k < i; ++k) {
        if (values[i] > 1 && values[k] > 1 && size % values[i] == 0 && size / values[i] == values[k])
          return space.variables[k].name + "*" + name;
      }
      if (values[i] >= kLeastSize && size == 2 * values[i]) return "2*" + name;
    }
    return "";
  }

  void GeneraliseShapes(size_t first) {
    std::map<std::vector<std::string>, std::vector<std::string>> by_numbers;
    for (const TensorText& tensor : space.tensors) {
      if (!tensor.axes.empty()) by_numbers[tensor.axes];
    }
    // The one with the most axes leads. Among several shapes, a 1 is there to be broadcast.
    std::vector<TensorText*> order;
    order.reserve(space.tensors.size());
    for (TensorText& tensor : space.tensors) order.push_back(&tensor);
    std::ranges::stable_sort(order, std::greater(), [](const TensorText* x) { return x->axes.size(); });
    for (TensorText* tensor : order) {
      if (tensor->axes.empty()) continue;
      std::vector<std::string>& general = by_numbers[tensor->axes];
      const size_t end = values.size();
      for (size_t i = general.size(); i < tensor->axes.size(); ++i) {
        const int64_t size = WholeNumber(tensor->axes[i]).value_or(0);
        const bool has_others = by_numbers.size() > 1;
        if (size == 0 || (size == 1 && has_others)) {
          general.push_back(tensor->axes[i]);
          continue;
        }
        // Another shape would not tell which of two equal axes it follows.
        std::string formula = has_others ? RelationTo(size, end, values.size(), true) : "";
        if (formula.empty()) formula = RelationTo(size, first, end, false);
        if (formula.empty()) formula = AddOrHalve(size, first, end);
        general.push_back("{" + formula + "}");
        formulas_[size] = formula;
      }
      tensor->axes = general;
    }
  }

  std::string AddOrHalve(int64_t size, size_t first, size_t end) {
    const std::string twice = size >= kLeastSize ? RelationTo(2 * size, first, end, true) : "";
    if (twice.empty()) return Add(size, Variable::Kind::kAxis);
    halved_.insert(twice);
    return twice + "/2";
  }

  // `name` is that of the attribute or the input that holds the list.
  std::string TiedToSizes(const std::string& list, const std::string& name) const {
    const bool holds_sizes = name.find("size") != std::string::npos || name.find("shape") != std::string::npos;
    return WithEachNumber(list, [&](int64_t number) {
      const bool is_size = number >= (holds_sizes ? 2 : kLeastSize) && formulas_.contains(number);
      return is_size ? "{" + formulas_.at(number) + "}" : std::to_string(number);
    });
  }

  void GeneraliseExample() {
    GeneraliseShapes(values.size());
    for (std::string& text : space.call.attributes) {
      const size_t start = text.find('=') + 1;
      if (HoldsInts(text)) text = text.substr(0, start) + TiedToSizes(text.substr(start), text.substr(0, start));
    }
    // The largest index is one less than a size.
    const auto tie_index = [&](int64_t number) {
      const bool is_last = number > 0 && number < INT64_MAX && formulas_.contains(number + 1);
      return is_last ? "{" + formulas_.at(number + 1) + "-1}" : TiedToSizes(std::to_string(number), "");
    };
    for (TensorText& tensor : space.tensors) {
      // A rule of accuracy is written for one type.
      tensor.has_open_type |= !sweep_.variables.contains("dtype") && space.call.accuracy.empty();
      const size_t start = tensor.rest.find(':') + 1;
      if (IsListOfValues(tensor.rest)) {
        tensor.rest = tensor.rest.substr(0, start) + TiedToSizes(tensor.rest.substr(start), tensor.name);
      } else if (tensor.rest.starts_with("integers:")) {
        tensor.rest = tensor.rest.substr(0, start) + WithEachNumber(tensor.rest.substr(start), tie_index);
      }
    }
    for (const std::string& name : halved_) CountInPairs(name);
    space.has_open_rank = true;
  }

  // So that the half of the size is always whole.
  void CountInPairs(const std::string& name) {
    values[std::ranges::find(space.variables, name, &Variable::name) - space.variables.begin()] /= 2;
    const auto rewrite = [&](std::string& text) {
      Values doubled;
      for (const std::string& placeholder : PlaceholdersIn(text)) {
        if (std::ranges::count(NamesIn(placeholder), name) == 0) continue;
        doubled[placeholder] = "{" + (placeholder == name + "/2" ? name : "2*" + placeholder) + "}";
      }
      text = FilledIn(text, doubled);
    };
    std::ranges::for_each(space.call.attributes, rewrite);
    for (TensorText& tensor : space.tensors) {
      std::ranges::for_each(tensor.axes, rewrite);
      rewrite(tensor.rest);
    }
  }

  void AddOpenAttributes() {
    for (const OperatorAttribute& attribute : info_.attributes) {
      const std::optional<int64_t> usual = WholeNumber(attribute.default_value.value_or(""));
      const auto is_given = [&](const std::string& text) { return text.starts_with(attribute.name + "="); };
      // The types decide dst_type.
      if (attribute.type != "int" || !usual || attribute.name == "dst_type" ||
          std::ranges::any_of(space.call.attributes, is_given)) {
        continue;
      }
      space.variables.push_back({"@" + attribute.name, Variable::Kind::kAttribute, *usual});
      values.push_back(*usual);
    }
  }

  const Sweep& sweep_;
  const SweepCase& one_;
  const OperatorInfo& info_;
  std::map<int64_t, std::string> formulas_;  // Of an example's axes, by their size.
  std::set<std::string> halved_;
};

}  // namespace

Point Point::Of(const Sweep& sweep, const SweepCase& one, const OperatorInfo& info) {
  SpaceBuilder built(sweep, one, info);
  return {std::make_shared<CallSpace>(std::move(built.space)), std::move(built.values), {}};
}

}  // namespace ascsim::sweeps

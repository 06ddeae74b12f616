#include "suite/call_space.h"

#include <algorithm>
#include <cctype>

#include "base/fail.h"

namespace ascsim::sweeps {
namespace {

constexpr int64_t kLargestAxis = int64_t{1} << 40;

// The first axis of the tensor that has the most.
std::optional<std::string> LeadingAxisOf(const CallSpace& space) {
  const auto longest = std::ranges::max_element(space.tensors, {}, [](const TensorText& x) { return x.axes.size(); });
  if (longest == space.tensors.end() || longest->axes.empty()) return std::nullopt;
  return longest->axes[0];
}

bool Mentions(const std::string& text, const std::string& variable) {
  return std::ranges::any_of(PlaceholdersIn(text), [&](const std::string& placeholder) {
    return std::ranges::count(NamesIn(placeholder), variable) > 0;
  });
}

}  // namespace

TensorText::TensorText(const std::string& text) {
  const size_t equals = text.find('=');
  if (equals == std::string::npos) Fail("'{}' does not describe a tensor", text);
  name = text.substr(0, equals);
  rest = text.substr(equals + 1);
  // With numbers for the placeholders, the text is one that TensorSpec knows.
  Values ones;
  for (const std::string& placeholder : PlaceholdersIn(text)) ones[placeholder] = "1";
  const TensorSpec spec = TensorSpec::Parse(FilledIn(text, ones));
  has_file = !spec.file.empty();
  if (has_file) return;
  const auto take_field = [&] {
    std::string field = rest.substr(0, rest.find(':'));
    rest.erase(0, field.size() + 1);
    return field;
  };
  if (spec.dtype || rest.starts_with(':')) dtype = take_field();
  if (!spec.shape || spec.shape->empty()) return;
  axes.emplace_back();
  bool is_in_braces = false;
  for (const char c : take_field()) {
    is_in_braces = c == '{' || (is_in_braces && c != '}');
    if (is_in_braces || c == '}' || std::isdigit(static_cast<unsigned char>(c)) != 0) {
      axes.back() += c;
    } else if (!axes.back().empty()) {
      axes.emplace_back();
    }
  }
  if (axes.back().empty()) axes.pop_back();
}

std::string TensorText::Text() const {
  if (has_file) return name + "=" + rest;
  std::vector<std::string> fields;
  for (std::string field : {dtype, fmt::to_string(fmt::join(axes, "x")), rest}) {
    if (!field.empty()) fields.push_back(std::move(field));
  }
  return fmt::format("{}={}{}", name, dtype.empty() && axes.empty() ? ":" : "", fmt::join(fields, ":"));
}

std::string CallSpace::Name() const {
  std::string name = call.Flags();
  for (const TensorText& tensor : tensors) name += " " + tensor.Text();
  return name;
}

Point::Point(std::shared_ptr<const CallSpace> space, std::vector<int64_t> values, Values attributes)
    : space_(std::move(space)), values_(std::move(values)), attributes_(std::move(attributes)) {
  for (size_t i = 0; i < values_.size(); ++i) {
    const Variable& variable = space_->variables[i];
    is_valid_ &= values_[i] <= kLargestAxis && values_[i] >= (variable.is_size() ? 0 : -kLargestAxis);
    if (is_valid_ && variable.kind != Variable::Kind::kAxis) other_numbers_ += std::abs(values_[i] - variable.usual);
  }
  other_numbers_ += attributes_.size();
  const Values by_name = ValuesByName();
  try {
    for (const TensorText& tensor : space_->tensors) {
      if (tensor.axes.empty()) continue;
      Shape shape;
      for (const std::string& axis : tensor.axes) shape.push_back(WholeNumber(FilledIn(axis, by_name)).value_or(-1));
      const uint64_t count = std::min<uint64_t>(ElementCount(shape), kLargestAxis);
      elements_ += count;
      largest_tensor_ = std::max(largest_tensor_, count);
      axes_.insert(axes_.end(), shape.begin(), shape.end());
    }
  } catch (const Error&) {
    is_valid_ = false;
  }
}

Values Point::ValuesByName() const {
  Values by_name;
  for (size_t i = 0; i < values_.size(); ++i) by_name[space_->variables[i].name] = std::to_string(values_[i]);
  return by_name;
}

bool Point::GrowsWithItsVariables() const {
  return std::ranges::none_of(space_->tensors, [](const TensorText& tensor) {
    return fmt::to_string(fmt::join(tensor.axes, "")).find_first_of("-/") != std::string::npos;
  });
}

Point Point::With(size_t variable, int64_t value) const {
  std::vector<int64_t> values = values_;
  values[variable] = value;
  return With(std::move(values));
}

Point Point::With(std::vector<int64_t> values) const {
  Point point(space_, std::move(values), attributes_);
  // The framework runs no kernel for an empty tensor, so only the user may ask for one.
  for (size_t i = 0; i < values_.size(); ++i)
    point.is_valid_ &= !space_->variables[i].is_size() || point.values_[i] > 0 || values_[i] == 0;
  point.is_valid_ &= std::ranges::count(point.axes_, 0) <= std::ranges::count(axes_, 0);
  return point;
}

Point Point::WithAttributes(Values attributes) const { return {space_, values_, std::move(attributes)}; }

Point Point::WithLeadingAxis() const {
  const auto space = std::make_shared<CallSpace>(*space_);
  const std::optional<std::string> leading = LeadingAxisOf(*space);
  const std::string name = fmt::format("#{}", values_.size());
  for (TensorText& tensor : space->tensors) {
    if (!tensor.axes.empty() && tensor.axes[0] == leading) tensor.axes.insert(tensor.axes.begin(), "{" + name + "}");
  }
  space->variables.push_back({name});
  space->has_open_rank = true;
  std::vector<int64_t> values = values_;
  values.push_back(1);
  return {space, std::move(values), attributes_};
}

std::optional<Point> Point::WithoutLeadingAxis() const {
  const auto space = std::make_shared<CallSpace>(*space_);
  const std::optional<std::string> leading = LeadingAxisOf(*space);
  if (!leading || !is_valid_ || FilledIn(*leading, ValuesByName()) != "1") return std::nullopt;
  std::string all_axes;
  for (TensorText& tensor : space->tensors) {
    if (!tensor.axes.empty() && tensor.axes[0] == leading) {
      if (tensor.axes.size() == 1) return std::nullopt;
      tensor.axes.erase(tensor.axes.begin());
    }
    all_axes += fmt::to_string(fmt::join(tensor.axes, ""));
  }
  for (Variable& variable : space->variables) {
    if (variable.kind == Variable::Kind::kAxis && !Mentions(all_axes, variable.name))
      variable = {variable.name, Variable::Kind::kUnused, 1};
  }
  return Point(space, values_, attributes_);
}

std::optional<Point> Point::WithTypes(const Values& inputs, const Values& outputs,
                                      const std::vector<OperatorParameter>& named) const {
  const auto space = std::make_shared<CallSpace>(*space_);
  for (const OperatorParameter& output : named) {
    const auto is_it = [&](const TensorText& tensor) { return tensor.is_output && tensor.name == output.name; };
    if (output.presence != OperatorParameter::Presence::kRequired || std::ranges::any_of(space->tensors, is_it))
      continue;
    space->tensors.emplace_back(output.name + "=:").is_output = true;
  }
  for (TensorText& tensor : space->tensors) {
    const Values& types = tensor.is_output ? outputs : inputs;
    if (tensor.has_file || !types.contains(tensor.name)) continue;
    const std::string& type = types.at(tensor.name);
    if (!tensor.has_open_type && !tensor.dtype.empty() && ascsim::Name(ParseDType(tensor.dtype)) != type)
      return std::nullopt;
    tensor.dtype = type;
  }
  return Point(space, values_, attributes_);
}

CallText Point::Call() const {
  CallText call = space_->call;
  for (const TensorText& tensor : space_->tensors)
    (tensor.is_output ? call.outputs : call.inputs).push_back(tensor.Text());
  call = FilledIn(std::move(call), ValuesByName());
  for (size_t i = 0; i < values_.size(); ++i) {
    const Variable& variable = space_->variables[i];
    if (variable.kind == Variable::Kind::kAttribute && values_[i] != variable.usual)
      call.attributes.push_back(fmt::format("{}={}", variable.name.substr(1), values_[i]));
  }
  for (const auto& [name, value] : attributes_) call.attributes.push_back(fmt::format("{}={}", name, value));
  return call;
}

std::string Point::Name() const { return Call().Flags(); }

bool Point::IsSmallerThan(const Point& other) const {
  const size_t rank = axes_.size();
  const size_t other_rank = other.axes_.size();
  return std::tie(elements_, other_numbers_, rank, axes_) <
         std::tie(other.elements_, other.other_numbers_, other_rank, other.axes_);
}

}  // namespace ascsim::sweeps

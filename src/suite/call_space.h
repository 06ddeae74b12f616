// The calls around one case of a sweep: the same text, with other numbers for its variables.
#pragma once

#include "suite/placeholders.h"

namespace ascsim::sweeps {

struct Variable {
  enum class Kind : uint8_t {
    kAxis,       // Some shape has it.
    kSize,       // Only an attribute or a list of values has it, and it looks like a size.
    kMode,       // The same, but it is so small that it may be an axis or a choice.
    kAttribute,  // "@" and the name of an int attribute, which the call leaves at `usual`.
    kUnused,
  };

  bool is_size() const { return kind == Kind::kAxis || kind == Kind::kSize; }

  std::string name;
  Kind kind = Kind::kAxis;
  int64_t usual = 0;
};

// NAME=DTYPE:SHAPE:GENERATOR in its parts. Each axis is a number, or has placeholders.
struct TensorText {
  explicit TensorText(const std::string& text);
  std::string Text() const;

  std::string name;
  std::string dtype;
  std::vector<std::string> axes;  // Empty for a scalar, which is then in `rest`, and for no shape.
  std::string rest;
  bool has_file = false;  // Then `rest` is all that follows the name.
  bool is_output = false;
  bool has_open_type = false;  // Whether a search may choose another.
};

struct CallSpace {
  // Equal for spaces with the same calls.
  std::string Name() const;

  CallText call;  // Its inputs and outputs are in `tensors`.
  std::vector<TensorText> tensors;
  std::vector<Variable> variables;
  bool has_open_rank = false;  // False if the user wrote a placeholder for each axis that varies.
};

// One call.
class Point {
 public:
  // The case's own. The shapes' placeholders stay variables. If they have none, their numbers become variables, with
  // the relations that they seem to have. Throws Error for a text that is no call.
  static Point Of(const Sweep& sweep, const SweepCase& one, const OperatorInfo& info);

  const CallSpace& space() const { return *space_; }
  const std::vector<int64_t>& values() const { return values_; }
  const Values& attributes() const { return attributes_; }  // Those that the sweep does not give, apart from ints.

  // False if a variable or a formula gives no size.
  bool is_valid() const { return is_valid_; }
  uint64_t elements() const { return elements_; }  // Of the tensors whose shapes the call gives.
  uint64_t largest_tensor() const { return largest_tensor_; }

  // Whether a larger variable never gives fewer elements.
  bool GrowsWithItsVariables() const;

  Point With(size_t variable, int64_t value) const;
  Point With(std::vector<int64_t> values) const;
  Point WithAttributes(Values attributes) const;

  // Another leading axis of size 1, or one fewer, in each tensor that begins like the one with the most axes.
  Point WithLeadingAxis() const;
  std::optional<Point> WithoutLeadingAxis() const;

  // The types are by parameter. The call then names the required outputs among `named`. Nothing if the sweep fixes
  // another.
  std::optional<Point> WithTypes(const Values& inputs, const Values& outputs,
                                 const std::vector<OperatorParameter>& named) const;

  CallText Call() const;
  std::string Name() const;  // Equal for equal calls.

  // By the elements, then by the other numbers, and then so that the leading axes are the short ones.
  bool IsSmallerThan(const Point& other) const;

 private:
  Point(std::shared_ptr<const CallSpace> space, std::vector<int64_t> values, Values attributes);
  Values ValuesByName() const;

  std::shared_ptr<const CallSpace> space_;
  std::vector<int64_t> values_;
  Values attributes_;
  bool is_valid_ = true;
  uint64_t elements_ = 0;
  uint64_t largest_tensor_ = 0;
  uint64_t other_numbers_ = 0;
  std::vector<int64_t> axes_;  // Of all tensors.
};

}  // namespace ascsim::sweeps

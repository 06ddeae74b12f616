// An operator's definition for one chip, and the combinations of types that it accepts.
#pragma once

#include "ascsim/operator.h"
#include "register/op_def.h"

namespace ascsim::operators {

struct Parameter : op::ParameterDef {
  bool is_output = false;
  // The parameters whose type and format this one takes, if it follows any.
  std::optional<size_t> type_leader;
  std::optional<size_t> format_leader;
};

// A type and a format for each parameter.
struct Combination {
  std::vector<ge::DataType> types;
  std::vector<ge::Format> formats;
};

// What a call fixes, for each parameter.
struct Constraint {
  std::optional<ge::DataType> type;
  std::optional<ge::Format> format;
};

struct Signature {
  // Applies the chip's own inputs and outputs. Throws Error for lists of types that do not pair up.
  Signature(const ops::OpDef& definition, const ops::OpAICoreConfig& config);

  // The position in `parameters`, if there is such a one.
  std::optional<size_t> Find(std::string_view name, bool output) const;
  // Throws Error, naming those that exist.
  size_t Require(std::string_view name, bool output) const;

  // Those that meet the constraints, with the plain format ND first.
  std::vector<Combination> Matching(const std::vector<Constraint>& constraints) const;

  // Such as "x=float16 -> y=int8", for the parameters that are `shown`; each text once.
  std::vector<std::string> Describe(const std::vector<Combination>& some, const std::vector<bool>& shown) const;

  std::string type;
  std::vector<Parameter> parameters;  // The inputs, and then the outputs.
  size_t input_count = 0;
  std::vector<op::AttributeDef> attributes;
  std::vector<Combination> combinations;
};

}  // namespace ascsim::operators

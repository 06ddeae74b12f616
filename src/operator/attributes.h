// Attributes: from text to the bytes that host code reads.
#pragma once

#include <list>

#include "operator/signature.h"

namespace ascsim::operators {

OperatorAttribute DescribeAttribute(const op::AttributeDef& attribute);

// Splits at each separator, and trims blanks. Empty text has no parts.
std::vector<std::string> SplitList(std::string_view text, char separator);

class AttributeValues {
 public:
  // Throws Error for an unknown name, a bad value, or a required attribute that is missing.
  AttributeValues(const Signature& signature, const std::map<std::string, std::string>& given);

  // Points into this object.
  const gert::RuntimeAttrs& View() const { return view_; }

  // Every attribute's value, defaults included.
  const std::map<std::string, std::string>& texts() const { return texts_; }

 private:
  std::vector<std::shared_ptr<void>> storage_;
  gert::RuntimeAttrs view_;
  std::map<std::string, std::string> texts_;
};

// The attribute with its value replaced. An int may be the name of a type. Throws Error.
op::AttributeDef ParseAttribute(op::AttributeDef attribute, std::string_view text);

}  // namespace ascsim::operators

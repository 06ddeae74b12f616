#include "host/op/types.h"
#include "numerics/elements.h"
#include "register/op_reference.h"

namespace ascsim::op {

std::vector<double> ReferenceContext::Values(size_t input, size_t member) const {
  const gert::Tensor* tensor = GetDynamicInputTensor(input, member);
  if (tensor == nullptr) return {};
  const DType type = ModelledType(tensor->GetDataType());
  if (IsComplex(type)) FailWithout(type, "real values for a reference to read");
  std::vector<double> values(tensor->GetShapeSize());
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = num::ToDouble(type, num::LoadElement(type, tensor->GetAddr(), i));
  return values;
}

void* ReferenceContext::AddResult(size_t output, size_t member, ge::DataType type) {
  const gert::Tensor* tensor = Output(output, member);
  if (tensor == nullptr) return nullptr;
  if (type == ge::DT_UNDEFINED) type = tensor->GetDataType();
  const size_t index = tensor - node_->outputs.tensors.data();
  // One byte more, so that an empty result is not null.
  results.push_back({index, type, std::vector<uint8_t>(ge::GetSizeInBytes(tensor->GetShapeSize(), type) + 1)});
  return results.back().bytes.data();
}

}  // namespace ascsim::op

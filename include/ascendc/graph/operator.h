// A node of a graph. No graph is built here, so callbacks that take one are registered and never called.
// Its functions are not defined, so a call fails by name.
#pragma once

#include <functional>
#include <map>

#include "graph/tensor.h"

namespace ge {

class AttrValue;
class Graph;
class InferenceContext;
using InferenceContextPtr = std::shared_ptr<InferenceContext>;

class Operator {
 public:
  using OpInt = int64_t;
  using OpFloat = float;
  using OpBool = bool;
  using OpString = std::string;
  using OpAscendString = AscendString;
  using OpTensor = Tensor;
  using OpType = DataType;
  using OpBytes = std::vector<uint8_t>;
  using OpListInt = std::vector<int64_t>;
  using OpListFloat = std::vector<float>;
  using OpListBool = std::vector<bool>;
  using OpListString = std::vector<std::string>;
  using OpListTensor = std::vector<Tensor>;
  using OpListType = std::vector<DataType>;
  using OpListListInt = std::vector<std::vector<int64_t>>;

  Operator() = default;
  explicit Operator(const std::string& type);
  Operator(const std::string& name, const std::string& type);

  bool IsEmpty() const;
  std::string GetName() const;
  std::string GetOpType() const;
  graphStatus GetName(AscendString& name) const;
  graphStatus GetOpType(AscendString& type) const;

  size_t GetInputsSize() const;
  size_t GetOutputsSize() const;
  int32_t GetDynamicInputNum(const std::string& name) const;
  int32_t GetDynamicOutputNum(const std::string& name) const;
  TensorDesc GetInputDesc(uint32_t index) const;
  TensorDesc GetInputDesc(const std::string& name) const;
  TensorDesc GetInputDescByName(const char* name) const;
  TensorDesc GetDynamicInputDesc(const std::string& name, uint32_t member) const;
  TensorDesc GetOutputDesc(uint32_t index) const;
  TensorDesc GetOutputDesc(const std::string& name) const;
  TensorDesc GetOutputDescByName(const char* name) const;
  TensorDesc GetDynamicOutputDesc(const std::string& name, uint32_t member) const;
  graphStatus TryGetInputDesc(const std::string& name, TensorDesc& description) const;
  graphStatus GetInputConstData(const std::string& name, Tensor& data) const;

  graphStatus UpdateInputDesc(uint32_t index, const TensorDesc& description);
  graphStatus UpdateInputDesc(const std::string& name, const TensorDesc& description);
  graphStatus UpdateDynamicInputDesc(const std::string& name, uint32_t member, const TensorDesc& description);
  graphStatus UpdateOutputDesc(uint32_t index, const TensorDesc& description);
  graphStatus UpdateOutputDesc(const std::string& name, const TensorDesc& description);
  graphStatus UpdateDynamicOutputDesc(const std::string& name, uint32_t member, const TensorDesc& description);
  Operator& SetInput(const std::string& name, const Operator& source, uint32_t output = 0);
  Operator& SetInput(const std::string& name, const Operator& source, const std::string& output);
  Operator& AddControlInput(const Operator& source);

  template <typename T>
  graphStatus GetAttr(const std::string& name, T& value) const {
    return ReadAttribute(name, &value);
  }
  template <typename T = OpListInt>
  Operator& SetAttr(const std::string& name, const T& value) {
    return WriteAttribute(name, &value);
  }
  graphStatus GetAllAttrNamesAndTypes(std::map<AscendString, AscendString>& types) const;

  InferenceContextPtr GetInferenceContext() const;
  graphStatus InferShapeAndType();
  graphStatus VerifyAllAttr(bool skips_common = false);

 private:
  graphStatus ReadAttribute(const std::string& name, void* value) const;
  Operator& WriteAttribute(const std::string& name, const void* value);
};

}  // namespace ge

#include "register/op_def.h"

#include "base/fail.h"
#include "tiling/library/communication.h"

namespace {

using AttributeKind = ascsim::op::AttributeDef::Kind;

// Naming a parameter again returns the same one.
template <typename Def>
Def& FindOrAdd(std::list<Def>& defs, const char* name) {
  for (Def& entry : defs) {
    if (entry.def.name == name) return entry;
  }
  return defs.emplace_back(name);
}

template <typename Numbers>
ops::OpAttrDef& SetDefault(ops::OpAttrDef& attribute, AttributeKind kind, const Numbers& row) {
  attribute.def.kind = kind;
  attribute.def.rows = {std::vector<long double>(row.begin(), row.end())};
  return attribute;
}

}  // namespace

namespace ascsim::op {

ops::OpParamDef& ParameterLists::Input(const char* name) { return FindOrAdd(declared_inputs, name); }
ops::OpParamDef& ParameterLists::Output(const char* name) { return FindOrAdd(declared_outputs, name); }

void FailCommunication(const char* call) { Fail("communication between devices is not modelled ({})", call); }

}  // namespace ascsim::op

namespace ops {

OpParamDef& OpParamDef::ParamType(Option option) {
  def.option = option;
  return *this;
}

OpParamDef& OpParamDef::DataType(const std::vector<ge::DataType>& types) {
  def.types = types;
  return *this;
}

OpParamDef& OpParamDef::DataTypeList(const std::vector<ge::DataType>& types) {
  def.free_types = true;
  return DataType(types);
}

OpParamDef& OpParamDef::Format(const std::vector<ge::Format>& formats) {
  def.formats = formats;
  return *this;
}

OpParamDef& OpParamDef::FormatList(const std::vector<ge::Format>& formats) {
  def.free_formats = true;
  return Format(formats);
}

OpParamDef& OpParamDef::Follow(const char* input, FollowType type) {
  def.follows = input;
  def.follow_type = type;
  return *this;
}

OpParamDef& OpParamDef::ValueDepend(Option, DependScope) {
  def.read_by_host = true;
  return *this;
}

OpParamDef& OpParamDef::Scalar() {
  def.scalar = true;
  return *this;
}

OpParamDef& OpParamDef::ScalarList() {
  def.scalar_list = true;
  return *this;
}

OpParamDef& OpParamDef::OutputShapeDependOnCompute() {
  def.shape_from_kernel = true;
  return *this;
}

OpParamDef& OpParamDef::InitValue(uint64_t value) { return InitValue(ScalarVar(ScalarType::UINT64, value)); }
OpParamDef& OpParamDef::InitValue(const ScalarVar& value) { return InitValue(std::vector<ScalarVar>(1, value)); }

OpParamDef& OpParamDef::InitValue(const std::vector<ScalarVar>& values) {
  def.initial_values = values;
  return *this;
}

OpAttrDef& OpAttrDef::AttrType(Option option) {
  def.required = option == REQUIRED;
  return *this;
}

OpAttrDef& OpAttrDef::Int(int64_t value) { return SetDefault(*this, AttributeKind::kInt, std::array{value}); }
OpAttrDef& OpAttrDef::Float(float value) { return SetDefault(*this, AttributeKind::kFloat, std::array{value}); }
OpAttrDef& OpAttrDef::Bool(bool value) { return SetDefault(*this, AttributeKind::kBool, std::array{value}); }

OpAttrDef& OpAttrDef::String(const char* value) {
  def.kind = AttributeKind::kString;
  def.text = value;
  return *this;
}

OpAttrDef& OpAttrDef::ListInt(const std::vector<int64_t>& values) {
  return SetDefault(*this, AttributeKind::kListInt, values);
}

OpAttrDef& OpAttrDef::ListFloat(const std::vector<float>& values) {
  return SetDefault(*this, AttributeKind::kListFloat, values);
}

OpAttrDef& OpAttrDef::ListBool(const std::vector<bool>& values) {
  return SetDefault(*this, AttributeKind::kListBool, values);
}

OpAttrDef& OpAttrDef::ListListInt(const std::vector<std::vector<int64_t>>& values) {
  def.kind = AttributeKind::kListListInt;
  def.rows.clear();
  for (const std::vector<int64_t>& row : values) def.rows.emplace_back(row.begin(), row.end());
  return *this;
}

OpAICoreConfig& OpAICoreConfig::ExtendCfgInfo(const char* key, const char* value) {
  if (std::string_view(key) == "opFile.value") kernel_file = value;
  if (std::string_view(key) == "opInterface.value") kernel_entry = value;
  return *this;
}

OpAICoreDef& OpAICoreDef::SetTiling(ascsim::op::TilingFunction function) {
  tiling = function;
  return *this;
}

OpAICoreDef& OpAICoreDef::AddConfig(const char* chip, const OpAICoreConfig& config) {
  std::erase_if(configs, [&](const OpAICoreConfig& earlier) { return earlier.chip == chip; });
  configs.emplace_back(config).chip = chip;
  return *this;
}

OpDef::OpDef(const char* type) : operator_type(type) {}
OpDef::OpDef(const OpDef& other) = default;
OpDef::~OpDef() = default;

OpAttrDef& OpDef::Attr(const char* name) { return FindOrAdd(declared_attributes, name); }

OpMC2Def& OpDef::MC2() { ascsim::op::FailCommunication("OpDef::MC2"); }

OpParamDef& OpParamDef::AutoContiguous() {
  def.auto_contiguous = true;
  return *this;
}

OpParamDef& OpParamDef::Version(uint32_t version) {
  def.version = version;
  return *this;
}

OpAttrDef& OpAttrDef::Version(uint32_t version) {
  def.version = version;
  return *this;
}

OpDef& OpDef::SetInferShapeRange(ge::graphStatus (*function)(gert::InferShapeRangeContext*)) {
  ascsim::op::FunctionsOf(operator_type.c_str()).infer_range = function;
  return *this;
}

OpDef& OpDef::SetInferShape(ascsim::op::InferShapeFunction function) {
  ascsim::op::FunctionsOf(operator_type.c_str()).infer_shape = function;
  return *this;
}

OpDef& OpDef::SetInferDataType(ascsim::op::InferTypeFunction function) {
  ascsim::op::FunctionsOf(operator_type.c_str()).infer_type = function;
  return *this;
}

}  // namespace ops

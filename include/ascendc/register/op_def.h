// An operator's definition: its inputs, outputs, attributes and chips. The classes only collect plain data.
#pragma once

#include <list>

#include "graph/operator_reg.h"
#include "register/op_impl_registry.h"

#define FUNC_CHECK_SUPPORTED "check_supported"
#define FUNC_OP_SELECT_FORMAT "op_select_format"
#define FUNC_GET_OP_SUPPORT_INFO "get_op_support_info"
#define FUNC_GET_SPECIFIC_INFO "get_op_specific_info"

namespace optiling {

using OP_CHECK_FUNC = ge::graphStatus (*)(const ge::Operator&, ge::AscendString&);
using PARAM_GENERALIZE_FUNC = ge::graphStatus (*)(const ge::Operator&, const ge::AscendString&, ge::AscendString&);

// Registers a callback of the graph compiler, which is never called here.
struct OpCheckFuncHelper {
  OpCheckFuncHelper(const ge::AscendString& /*kind*/, const ge::AscendString& /*operator_type*/, OP_CHECK_FUNC) {}
  OpCheckFuncHelper(const ge::AscendString& /*operator_type*/, PARAM_GENERALIZE_FUNC) {}
};

}  // namespace optiling

namespace ops {

enum Option { IGNORE = 0, OPTIONAL = 1, REQUIRED = 2, DYNAMIC = 3, VIRTUAL = 4 };
enum class FollowType : uint32_t { ALL, DTYPE, FORMAT, SHAPE, INVALID_TYPE };
enum class DependScope : uint32_t { ALL, TILING, INVALID_SCOPE };
enum class FormatCheckOption : uint32_t { DEFAULT, STRICT, MAX };
enum class ScalarType : uint32_t {
  UINT64,
  INT64,
  UINT32,
  INT32,
  UINT16,
  INT16,
  UINT8,
  INT8,
  FLOAT32,
  FLOAT16,
  INVALID_DTYPE = ~0U
};
enum class CommentSection : uint32_t {
  CATEGORY,
  BRIEF,
  CONSTRAINTS,
  RESTRICTIONS,
  SEE,
  THIRDPARTYFWKCOMPAT,
  SECTION_MAX
};
enum class HcclServerType : uint32_t { AICPU, AICORE, CCU, MAX };

struct ScalarVar {
  ScalarVar() : ScalarVar(ScalarType::INVALID_DTYPE, 0) {}
  template <typename Number>
  ScalarVar(ScalarType type, Number number) : scalar_type(type), value(static_cast<long double>(number)) {}
  bool operator==(const ScalarVar& other) const { return scalar_type == other.scalar_type && value == other.value; }

  ScalarType scalar_type;
  long double value;  // Holds every 64-bit integer and every double.
};

}  // namespace ops

namespace ascsim::op {

struct ParameterDef {
  std::string name;
  ops::Option option = ops::REQUIRED;
  std::vector<ge::DataType> types;
  std::vector<ge::Format> formats;
  // A free list combines with every entry of the other parameters; otherwise entry i goes with their entry i.
  bool free_types = false;
  bool free_formats = false;
  std::string follows;
  ops::FollowType follow_type = ops::FollowType::ALL;
  bool read_by_host = false;
  bool scalar = false;
  bool scalar_list = false;
  bool shape_from_kernel = false;
  bool auto_contiguous = false;
  std::vector<ops::ScalarVar> initial_values;  // One for all types, or one per entry of `types`.
  uint32_t version = 0;                        // Of the first aclnn call that has it.
};

struct AttributeDef {
  enum class Kind : uint8_t { kInt, kFloat, kBool, kString, kListInt, kListFloat, kListBool, kListListInt };

  std::string name;
  bool required = true;
  Kind kind = Kind::kInt;
  // The default value: one row of numbers, or one row per inner list; or `text`.
  std::vector<std::vector<long double>> rows;
  std::string text;
  uint32_t version = 0;
};

}  // namespace ascsim::op

namespace ops {

class OpParamDef {
 public:
  explicit OpParamDef(const char* name) { def.name = name; }

  OpParamDef& ParamType(Option option);
  OpParamDef& DataType(const std::vector<ge::DataType>& types);
  OpParamDef& DataTypeList(const std::vector<ge::DataType>& types);
  OpParamDef& Format(const std::vector<ge::Format>& formats);
  OpParamDef& FormatList(const std::vector<ge::Format>& formats);
  OpParamDef& Follow(const char* input, FollowType type = FollowType::ALL);
  OpParamDef& ValueDepend(Option option, DependScope scope = DependScope::ALL);
  OpParamDef& Scalar();
  OpParamDef& ScalarList();
  OpParamDef& OutputShapeDependOnCompute();
  OpParamDef& AutoContiguous();
  OpParamDef& Version(uint32_t version);
  OpParamDef& InitValue(uint64_t value);
  OpParamDef& InitValue(const ScalarVar& value);
  OpParamDef& InitValue(const std::vector<ScalarVar>& values);

  // These concern the framework that calls the operator, or the packaging of its binaries.
  OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>&) { return *this; }
  OpParamDef& DataTypeForBinQuery(const std::vector<ge::DataType>&) { return *this; }
  OpParamDef& FormatForBinQuery(const std::vector<ge::Format>&) { return *this; }
  OpParamDef& IgnoreContiguous() { return *this; }
  OpParamDef& To(ge::DataType) { return *this; }
  OpParamDef& To(const char*) { return *this; }
  OpParamDef& Comment(const char*) { return *this; }

  ascsim::op::ParameterDef def;
};

class OpAttrDef {
 public:
  explicit OpAttrDef(const char* name) { def.name = name; }

  OpAttrDef& AttrType(Option option);
  OpAttrDef& Int(int64_t value = 0);
  OpAttrDef& Float(float value = 0);
  OpAttrDef& Bool(bool value = false);
  OpAttrDef& String(const char* value = "");
  OpAttrDef& ListInt(const std::vector<int64_t>& values = {});
  OpAttrDef& ListFloat(const std::vector<float>& values = {});
  OpAttrDef& ListBool(const std::vector<bool>& values = {});
  OpAttrDef& ListListInt(const std::vector<std::vector<int64_t>>& values = {});
  OpAttrDef& Version(uint32_t version);
  OpAttrDef& Comment(const char*) { return *this; }
  ge::AscendString GetName() const { return def.name.c_str(); }
  bool IsRequired() const { return def.required; }

  ascsim::op::AttributeDef def;
};

}  // namespace ops

namespace ascsim::op {

// Lists, because a definition may keep the references that Input() and Output() return.
class ParameterLists {
 public:
  ops::OpParamDef& Input(const char* name);
  ops::OpParamDef& Output(const char* name);

  std::list<ops::OpParamDef> declared_inputs;
  std::list<ops::OpParamDef> declared_outputs;
};

}  // namespace ascsim::op

namespace ops {

// What differs on one chip. Its inputs and outputs replace those of the same name.
class OpAICoreConfig : public ascsim::op::ParameterLists {
 public:
  OpAICoreConfig() = default;
  explicit OpAICoreConfig(const char* /*chip*/) {}

  OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value);

  // These steer the graph compiler.
  OpAICoreConfig& DynamicCompileStaticFlag(bool) { return *this; }
  OpAICoreConfig& DynamicFormatFlag(bool) { return *this; }
  OpAICoreConfig& DynamicRankSupportFlag(bool) { return *this; }
  OpAICoreConfig& DynamicShapeSupportFlag(bool) { return *this; }
  OpAICoreConfig& NeedCheckSupportFlag(bool) { return *this; }
  OpAICoreConfig& PrecisionReduceFlag(bool) { return *this; }

  std::string chip;
  std::string kernel_file;  // Without its extension.
  std::string kernel_entry;
};

class OpAICoreDef {
 public:
  using GraphCallback = optiling::OP_CHECK_FUNC;

  OpAICoreDef& SetTiling(ascsim::op::TilingFunction function);
  ascsim::op::TilingFunction& GetTiling() { return tiling; }
  OpAICoreDef& AddConfig(const char* chip, const OpAICoreConfig& config = {});

  // A case is always launched, and no graph is compiled.
  OpAICoreDef& LaunchWithZeroEleOutputTensors(bool) { return *this; }
  OpAICoreDef& SetCheckSupport(GraphCallback function) { return Keep(check_support_, function); }
  GraphCallback& GetCheckSupport() { return check_support_; }
  OpAICoreDef& SetOpSelectFormat(GraphCallback function) { return Keep(select_format_, function); }
  GraphCallback& GetOpSelectFormat() { return select_format_; }
  OpAICoreDef& SetOpSupportInfo(GraphCallback function) { return Keep(support_info_, function); }
  GraphCallback& GetOpSupportInfo() { return support_info_; }
  OpAICoreDef& SetOpSpecInfo(GraphCallback function) { return Keep(spec_info_, function); }
  GraphCallback& GetOpSpecInfo() { return spec_info_; }
  OpAICoreDef& SetParamGeneralize(optiling::PARAM_GENERALIZE_FUNC function) { return Keep(generalize_, function); }
  optiling::PARAM_GENERALIZE_FUNC& GetParamGeneralize() { return generalize_; }

  ascsim::op::TilingFunction tiling = nullptr;
  std::vector<OpAICoreConfig> configs;

 private:
  template <typename Function>
  OpAICoreDef& Keep(Function& place, Function function) {
    place = function;
    return *this;
  }

  GraphCallback check_support_ = nullptr;
  GraphCallback select_format_ = nullptr;
  GraphCallback support_info_ = nullptr;
  GraphCallback spec_info_ = nullptr;
  optiling::PARAM_GENERALIZE_FUNC generalize_ = nullptr;
};

// An implementation for a CPU, beside the one for the AI Core. Only the latter runs.
class OpAICPUDef {
 public:
  OpAICPUDef& Engine(const char*) { return *this; }
  OpAICPUDef& FlagPartial(bool) { return *this; }
  OpAICPUDef& FlagAsync(bool) { return *this; }
  OpAICPUDef& ComputeCost(const char*) { return *this; }
  OpAICPUDef& OpKernelLib(const char*) { return *this; }
  OpAICPUDef& KernelSo(const char*) { return *this; }
  OpAICPUDef& FunctionName(const char*) { return *this; }
  OpAICPUDef& UserDefined(bool) { return *this; }
  OpAICPUDef& ExtendCfgInfo(const char*, const char*) { return *this; }
};
using OpHostCPUDef = OpAICPUDef;

// OpDef::MC2 never returns one.
class OpMC2Def {
 public:
  OpMC2Def& HcclGroup(const char*) { return *this; }
  OpMC2Def& HcclGroup(std::initializer_list<const char*>) { return *this; }
  OpMC2Def& HcclGroup(const std::vector<const char*>&) { return *this; }
  void HcclServerType(enum HcclServerType, const char* /*chip*/ = nullptr) {}
};

class OpDef : public ascsim::op::ParameterLists {
 public:
  explicit OpDef(const char* type);
  OpDef(const OpDef& other);
  ~OpDef();

  OpAttrDef& Attr(const char* name);
  OpAICoreDef& AICore() { return ai_core; }
  OpAICPUDef& AICPU() { return cpu; }
  OpHostCPUDef& HostCPU() { return cpu; }
  // Throws ascsim::Error: communication between devices is not modelled.
  OpMC2Def& MC2();
  OpDef& SetInferShape(ascsim::op::InferShapeFunction function);
  OpDef& SetInferDataType(ascsim::op::InferTypeFunction function);

  OpDef& SetInferShapeRange(ge::graphStatus (*function)(gert::InferShapeRangeContext*));
  OpDef& FormatMatchMode(FormatCheckOption) { return *this; }
  OpDef& Comment(CommentSection, const char*) { return *this; }
  OpDef& EnableFallBack() { return *this; }

  std::string operator_type;
  std::list<OpAttrDef> declared_attributes;
  OpAICoreDef ai_core;
  OpAICPUDef cpu;
};

}  // namespace ops

namespace ascsim::op {

// The definition is built later, so that it can use constants of its own source file and a fault in it is caught.
bool RegisterDefinition(ops::OpDef (*define)());
bool RegisterChip(const char* operator_type, const char* chip, ops::OpAICoreConfig (*define)());

}  // namespace ascsim::op

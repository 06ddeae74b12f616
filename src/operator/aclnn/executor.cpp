#include "operator/aclnn/executor.h"

#include <algorithm>
#include <cstring>

#include "base/fail.h"
#include "case/case_rules.h"
#include "case/packed_arguments.h"
#include "case/tensor_review.h"
#include "host/falsifier.h"
#include "host/framework.h"
#include "host/launch_record.h"
#include "host/op/types.h"
#include "host/program.h"
#include "library/pointers/packed_arguments.h"
#include "numerics/elements.h"
#include "observers/check/outputs.h"
#include "observers/trace/environment.h"

namespace ascsim::aclnn {
namespace {

Tensor ConvertedValues(const Tensor& values, DType to) {
  const DType from = values.dtype();
  if (from == to) return values;
  if (IsComplex(from)) Fail("a scalar of {} is not converted to {}", Name(from), Name(to));
  Tensor converted(to, values.shape());
  for (uint64_t i = 0; i < values.size(); ++i) {
    const uint64_t bits = values.Bits(i);
    converted.SetBits(i, IsFloat(from) || IsFloat(PartOf(to))
                             ? num::FromDouble(to, num::ToDouble(from, bits))
                             : num::IntegerBits(to, num::IntegerValue(from, bits), true));
  }
  return converted;
}

// Scalars and arrays take the type that goes with the tensors, and their own if that does.
void ChooseValueTypes(const Operator& op, const std::map<std::string, Tensor>& values, OperatorCall& call) {
  for (const OperatorParameter& parameter : op.info().inputs) {
    const auto given = values.find(parameter.name);
    if (given == values.end()) continue;
    TensorSpec& spec = call.inputs.emplace_back(TensorSpec{parameter.name, given->second.dtype()});
    for (size_t i = 0; i < parameter.dtypes.size() && !op.AcceptsTypes(call); ++i) spec.dtype = parameter.dtypes[i];
    spec.tensor = ConvertedValues(given->second, spec.dtype.value_or(given->second.dtype()));
  }
}

// None for a null list or string, which leaves the default.
std::optional<std::string> AttributeValueText(const OperatorAttribute& attribute, const CallArgument& argument) {
  if (argument.is_left_out) return std::nullopt;
  if (attribute.type == "int" || attribute.type == "bool") return std::to_string(argument.whole);
  if (attribute.type == "float") return fmt::to_string(static_cast<float>(argument.real));
  if (argument.text != nullptr) return argument.text;
  if (argument.values == nullptr) return std::nullopt;
  const Tensor& values = ValuesOf(argument.values);
  std::vector<std::string> texts;
  texts.reserve(values.size());
  for (uint64_t i = 0; i < values.size(); ++i) {
    texts.push_back(IsFloat(values.dtype()) ? fmt::to_string(num::ToDouble(values.dtype(), values.Bits(i)))
                                            : std::to_string(static_cast<int64_t>(values.Bits(i))));
  }
  return fmt::to_string(fmt::join(texts, ","));
}

// An operator that is registered only for ND takes the other plain formats too.
void DropPlainFormats(OperatorCall& call) {
  constexpr std::string_view kPlain[] = {"NCHW", "NHWC", "HWCN", "NDHWC", "NCDHW", "NC", "NCL"};
  std::erase_if(call.formats, [&](const auto& format) { return std::ranges::count(kPlain, format.second) > 0; });
}

// The allocation that holds all of these bytes.
GlobalBuffer DeviceMemoryOf(std::string_view what, const uint8_t* address, uint64_t bytes) {
  const std::optional<GlobalBuffer> buffer = program::FindAllocation(address);
  if (!buffer) Fail("{} is not in device memory", what);
  const uint64_t room = buffer->data() + buffer->size() - address;
  if (bytes > room) Fail("{} takes {} bytes, and {} has {} from there", what, bytes, buffer->name(), room);
  return *buffer;
}

GlobalBuffer BufferOf(const std::string& name, const void* bytes, size_t size) {
  GlobalBuffer buffer(name, size, BufferRole::kTiling);
  if (size > 0) buffer.Write(0, bytes, size);
  return buffer;
}

// Between a view with gaps and its dense copy, a run at a time.
void CopyView(const aclTensor& view, uint8_t* dense, bool to_view) {
  const uint64_t element = ByteSize(view.dtype, 1);
  size_t outer = view.shape.size();
  int64_t run = 1;
  for (; outer > 0 && (view.strides[outer - 1] == run || view.shape[outer - 1] == 1); --outer)
    run *= view.shape[outer - 1];
  for (uint64_t done = 0; done < ElementCount(view.shape); done += run) {
    uint8_t* place = view.address;
    uint64_t rest = done / run;
    for (size_t axis = outer; axis-- > 0; rest /= view.shape[axis])
      place += rest % view.shape[axis] * view.strides[axis] * element;
    uint8_t* copy = dense + done * element;
    framework::Carry(to_view ? place : copy, to_view ? copy : place, run * element);
  }
}

// From its first element to the end of its last.
uint64_t ExtentOf(const aclTensor& view) {
  if (view.strides.empty() || ElementCount(view.shape) == 0) return golden::BytesOfShape(view.dtype, view.shape);
  uint64_t elements = 1;
  for (size_t axis = 0; axis < view.shape.size(); ++axis) elements += (view.shape[axis] - 1) * view.strides[axis];
  return ByteSize(view.dtype, elements);
}

Tensor CopyOf(const Tensor& tensor) {
  Tensor copy(tensor.dtype(), tensor.shape());
  std::copy_n(tensor.data(), tensor.byte_size(), copy.data());
  return copy;
}

}  // namespace
}  // namespace ascsim::aclnn

aclOpExecutor::aclOpExecutor(const ascsim::Operator& op, std::span<const ascsim::aclnn::CallArgument> arguments)
    : op_(op) {
  using namespace ascsim;
  const OperatorInfo& info = op.info();
  OperatorCall call{.infer_shapes = false, .own_reference = false};
  std::map<std::string, Tensor> values;
  size_t used = 0;
  const auto next = [&]() -> const aclnn::CallArgument& {
    if (used == arguments.size()) Fail("the operator's definition has changed; build the program again");
    return arguments[used++];
  };
  for (const OperatorParameter& input : info.inputs) {
    const aclnn::CallArgument& argument = next();
    if (argument.values != nullptr) values[input.name] = aclnn::ValuesOf(argument.values);
    if (argument.values == nullptr) AddTensors(input, argument, call.inputs, call);
  }
  for (const auto& tensor : tensors_) inputs_.insert(tensor.first);
  for (const OperatorAttribute& attribute : info.attributes) {
    if (const auto text = aclnn::AttributeValueText(attribute, next())) call.attributes[attribute.name] = *text;
  }
  for (const OperatorParameter& output : info.outputs) {
    if (output.shape_from_kernel) computed_.push_back(output.name);
    if (std::ranges::count(info.inputs, output.name, &OperatorParameter::name) > 0) continue;
    AddTensors(output, next(), call.outputs, call);
  }
  if (used != arguments.size()) Fail("the operator's definition has changed; build the program again");
  const auto is_empty = [](const TensorSpec& spec) { return ElementCount(spec.shape.value()) == 0; };
  if (!call.outputs.empty() && std::ranges::all_of(call.outputs, is_empty)) return;

  if (!op.AcceptsTypes(call)) aclnn::DropPlainFormats(call);
  aclnn::ChooseValueTypes(op, values, call);
  CaseOptions options = CaseOptions::FromEnvironment();
  // A framework calls often, and its process is not expected to see edits.
  static const auto* images = new std::shared_ptr(MakeLoadedImages());
  if (framework::IsAttached()) options.compile.loaded = *images;
  case_ = golden::BuildCase(op.MakeCase(call, options), options);
  call_ = std::move(call);
}

void aclOpExecutor::AddTensors(const ascsim::OperatorParameter& parameter, const ascsim::aclnn::CallArgument& argument,
                               std::vector<ascsim::TensorSpec>& specs, ascsim::OperatorCall& call) {
  using namespace ascsim;
  std::vector<const aclTensor*> members = argument.list != nullptr ? argument.list->members : decltype(members){};
  if (argument.tensor != nullptr) members = {argument.tensor};
  if (members.empty() && parameter.presence != OperatorParameter::Presence::kOptional) {
    Fail("{} is null or empty, and is not optional", parameter.name);
  }
  for (size_t i = 0; i < members.size(); ++i) {
    aclTensor view = *members[i];
    const std::string name = argument.list != nullptr ? fmt::format("{}_{}", parameter.name, i) : parameter.name;
    DeviceTensor& kept = tensors_[name] = {view, members[i]};
    if (!view.strides.empty() && ElementCount(view.shape) > 0) {
      if (!parameter.takes_views || BitWidth(view.dtype) < 8 || std::ranges::min(view.strides) < 0)
        Fail("{} is a view with gaps or another order, which is modelled only for an input with AutoContiguous", name);
      aclnn::DeviceMemoryOf(name, view.address, aclnn::ExtentOf(view));
      kept.with_gaps = view;
      view.strides.clear();
      view.address = program::Allocate(aclnn::ExtentOf(view), name).data();
      kept.copy = {view.address, program::Release};
      kept.view = view;
      aclnn::CopyView(*kept.with_gaps, view.address, false);
    }
    if (view.format != ACL_FORMAT_ND && view.format != ACL_FORMAT_UNDEFINED) {
      call.formats[parameter.name] = ge::TypeUtils::FormatToSerialString(static_cast<ge::Format>(view.format));
    }
    TensorSpec& spec = specs.emplace_back(TensorSpec{parameter.name, view.dtype, view.shape});
    if (&specs != &call.inputs) continue;
    if (view.address == nullptr) {
      spec.tensor = Tensor(view.dtype, view.shape);
      continue;
    }
    // The tiling may read the values, so it sees the device's bytes in place.
    const auto owner = std::make_shared<GlobalBuffer>(
        aclnn::DeviceMemoryOf(name, view.address, golden::BytesOfShape(view.dtype, view.shape)));
    spec.tensor = Tensor(view.dtype, view.shape, {owner, view.address});
  }
}

uint64_t aclOpExecutor::workspace_size() const {
  uint64_t size = 0;
  if (!case_) return size;
  for (const ascsim::Argument& argument : case_->golden.setup.arguments) size += argument.workspace_size;
  return size;
}

// A tensor of the case is the program's, or else one that only the executor has.
uint8_t* aclOpExecutor::Place(const std::string& name, std::map<std::string, ascsim::GlobalBuffer>& buffers) const {
  using namespace ascsim;
  const CaseInput* contents = case_.value().golden.setup.FindInput(name);
  const auto own = tensors_.find(name);
  if (own == tensors_.end()) {
    if (!buffers.contains(name))
      buffers.emplace(name, aclnn::BufferOf(name, contents->tensor.data(), contents->tensor.byte_size()));
    return buffers.at(name).data();
  }
  const aclTensor& view = own->second.view;
  const uint64_t bytes = golden::BytesOfShape(view.dtype, view.shape);
  if (bytes == 0) return view.address;
  GlobalBuffer memory = aclnn::DeviceMemoryOf(name, view.address, bytes);
  const bool has_initial_value = contents != nullptr && !inputs_.contains(name);
  if (has_initial_value) memory.Write(view.address - memory.data(), contents->tensor.data(), bytes);
  return view.address;
}

ascsim::LaunchResult aclOpExecutor::Launch(uint8_t* workspace, uint64_t size) const {
  using namespace ascsim;
  if (!case_) return {};
  if (size < workspace_size()) Fail("the workspace has {} bytes, and the call needs {}", size, workspace_size());
  aclnn::DeviceMemoryOf("the workspace", workspace, workspace_size());
  for (const auto& [name, tensor] : tensors_) {
    if (tensor.with_gaps) aclnn::CopyView(*tensor.with_gaps, tensor.view.address, false);
  }
  if (program::IsRecording()) Record();
  const Case& setup = case_->golden.setup;
  std::map<std::string, GlobalBuffer> own_tensors;
  std::vector<GlobalBuffer> others;
  std::vector<uint8_t*> addresses;
  for (const Argument& argument : setup.arguments) {
    uint8_t*& address = addresses.emplace_back();
    if (argument.kind == Argument::Kind::kTensor) {
      address = Place(argument.tensors.front(), own_tensors);
    } else if (argument.kind == Argument::Kind::kTensorList) {
      std::vector<uint64_t> words = golden::TensorListHeader(setup, argument.tensors);
      for (const std::string& name : argument.tensors)
        words.push_back(reinterpret_cast<uintptr_t>(Place(name, own_tensors)));
      address =
          others.emplace_back(aclnn::BufferOf("tensor list", words.data(), words.size() * sizeof(uint64_t))).data();
    } else if (argument.kind == Argument::Kind::kStruct) {
      address = others.emplace_back(aclnn::BufferOf("tiling", argument.bytes.data(), argument.bytes.size())).data();
    } else if (argument.kind == Argument::Kind::kWorkspace) {
      address = workspace + argument.workspace_offset;
    }
  }
  std::vector<void*> values;
  values.reserve(addresses.size());
  for (uint8_t*& address : addresses) values.push_back(&address);
  LaunchConfig config = case_->config;
  config.workspace = workspace;
  const std::vector<uint64_t> packed = golden::PackArguments(setup, addresses);
  program::Falsifier falsifier(config.run);
  LaunchResult result = trace::LaunchInProgram(config, [&] {
    pointers::ShowPackedArguments(packed);
    case_->kernel.entry().signature.call(values.data());
  });
  if (!result.completed()) return result;
  falsifier.Apply();
  for (const auto& [name, tensor] : tensors_) {
    if (tensor.with_gaps && IsWritten(name)) aclnn::CopyView(*tensor.with_gaps, tensor.view.address, true);
  }
  const uint8_t* shapes = computed_.empty() ? nullptr : Place(kReportedShapes, own_tensors);
  if (shapes != nullptr) ReportComputedShapes(shapes);
  // Bindings pass outputs that a flag turns off. A framework reports undefined bytes when it reads them.
  if (!framework::IsAttached())
    std::ranges::copy(ReviewOutputs(shapes, config.run), std::back_inserter(result.diagnostics));
  golden::ReviewTilingKey(case_->golden, false, config.run, result.diagnostics);
  return result;
}

bool aclOpExecutor::IsWritten(const std::string& name) const {
  return std::ranges::any_of(case_.value().golden.setup.outputs, [&](const ascsim::CaseOutput& output) {
    return output.name == name || output.in_place == name;
  });
}

std::vector<ascsim::program::MemoryUse> aclOpExecutor::Uses() const {
  using namespace ascsim;
  std::vector<program::MemoryUse> uses;
  for (const auto& [name, tensor] : tensors_) {
    const aclTensor& view = tensor.with_gaps.value_or(tensor.view);
    const auto begin = reinterpret_cast<uintptr_t>(view.address);
    if (!case_ || aclnn::ExtentOf(view) == 0) continue;
    uses.push_back({StridedSet(ByteRange{begin, begin + aclnn::ExtentOf(view)}),
                    IsWritten(name) ? isa::AccessKind::kWrite : isa::AccessKind::kRead});
  }
  return uses;
}

// The same call, on copies of the tensors as they are now. An output that has contents starts with them.
void aclOpExecutor::Record() const {
  using namespace ascsim;
  OperatorCall call = call_;
  for (TensorSpec& input : call.inputs) input.tensor = aclnn::CopyOf(input.tensor.value());
  std::map<std::string, size_t> members;
  for (TensorSpec& output : call.outputs) {
    const std::string member = fmt::format("{}_{}", output.name, members[output.name]++);
    const aclTensor& view = tensors_.at(tensors_.contains(output.name) ? output.name : member).view;
    const uint64_t bytes = aclnn::ExtentOf(view);
    if (bytes == 0) continue;
    const auto memory = std::make_shared<GlobalBuffer>(aclnn::DeviceMemoryOf(output.name, view.address, bytes));
    const uint64_t start = view.address - memory->data();
    if (check::UndefinedBytes(*memory, {start, start + bytes}).empty())
      output.tensor = aclnn::CopyOf(Tensor(view.dtype, view.shape, {memory, view.address}));
  }
  program::Keep({op_.info().type, [op = op_, call](const CaseOptions& options) { return op.Run(call, options); }});
}

// An output is a part of the program's allocation, of which the rest does not matter.
std::vector<ascsim::Diagnostic> aclOpExecutor::ReviewOutputs(const uint8_t* shapes,
                                                             const ascsim::RunOptions& options) const {
  using namespace ascsim;
  check::OutputReview review(options);
  for (const CaseOutput& output : case_.value().golden.setup.outputs) {
    const uint64_t bytes = golden::BytesOfShape(output.dtype, output.shape);
    if (!output.in_place.empty() || bytes == 0 || !tensors_.contains(output.name)) continue;
    const uint8_t* address = tensors_.at(output.name).view.address;
    const GlobalBuffer memory = aclnn::DeviceMemoryOf(output.name, address, bytes);
    const uint64_t start = address - memory.data();
    std::vector<ByteRange> padding = {{0, start}, {start + bytes, memory.size()}};
    for (const ByteRange tail : golden::PaddingOf(output, shapes))
      padding.push_back({start + tail.begin, start + tail.end});
    review.OfOutput(memory, padding);
  }
  return review.diagnostics();
}

// The kernel leaves a rank and eight sizes for each. The rank's high bits are flags.
void aclOpExecutor::ReportComputedShapes(const uint8_t* words) const {
  for (const std::string& name : computed_) {
    int64_t record[9];
    std::memcpy(record, words, sizeof(record));
    words += sizeof(record);
    const auto tensor = tensors_.find(name);
    if (tensor == tensors_.end()) continue;
    const int64_t rank = std::min<int64_t>(record[0] & 0xFF, std::size(record) - 1);
    const_cast<aclTensor*>(tensor->second.handle)->shape.assign(record + 1, record + 1 + rank);
  }
}

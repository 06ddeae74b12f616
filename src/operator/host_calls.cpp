// Handing a bound call to the operator's tiling and reference.
#include <algorithm>
#include <array>

#include "base/fail.h"
#include "host/op/host_call.h"
#include "host/op/types.h"
#include "operator/binding.h"
#include "register/op_reference.h"

namespace ascsim::operators {
namespace {

constexpr size_t kTilingCapacity = 1 << 18;
constexpr size_t kMostWorkspaces = 16;

gert::Tensor ToGertTensor(const TensorSpec& spec, ge::DataType type, ge::Format format) {
  gert::Tensor tensor;
  tensor.SetDataType(type);
  tensor.SetStorageFormat(format);
  for (const int64_t size : spec.shape.value_or(Shape())) {
    tensor.GetShape().MutableOriginShape().AppendDim(size);
    tensor.GetShape().MutableStorageShape().AppendDim(size);
  }
  if (spec.tensor) tensor.SetAddr(spec.tensor->data());
  return tensor;
}

}  // namespace

gert::ComputeNodeInfo Binding::MakeNode(bool all_outputs) const {
  gert::ComputeNodeInfo node{signature_.type, {}, {}, attributes_.View()};
  for (size_t i = 0; i < tensors_.size(); ++i) {
    op::TensorTable& table = i < signature_.input_count ? node.inputs : node.outputs;
    std::vector<BoundTensor> members = tensors_[i];
    if (members.empty() && all_outputs && i >= signature_.input_count) members.emplace_back();
    table.anchors.emplace_back(table.tensors.size(), members.size());
    for (const BoundTensor& member : members) {
      table.tensors.push_back(ToGertTensor(member.spec, combination_.types[i], combination_.formats[i]));
    }
  }
  return node;
}

Tiling Binding::RunTiling() const {
  const op::Functions& functions = loaded_.functions;
  gert::ComputeNodeInfo node = MakeNode(false);
  std::vector<uint8_t> bytes(kTilingCapacity);
  fe::PlatFormInfos platform(loaded_.folder.soc(), loaded_.kernel_type ? loaded_.kernel_type != KernelType::kVector
                                                                       : AlwaysHasCube(loaded_, combination_));
  std::unique_ptr<void, void (*)(void*)> compile_info(nullptr, functions.delete_compile_info);
  gert::TilingData data(bytes.data(), bytes.size());
  std::array<size_t, kMostWorkspaces> workspace_bytes{};
  gert::ContinuousVector workspaces(workspace_bytes.data(), workspace_bytes.size());
  workspaces.SetSize(0);
  op::TilingState state{&platform, nullptr, &data, &workspaces};
  if (functions.tiling_parse != nullptr) {
    gert::TilingParseContext context(node, state);
    loaded_.Call("the TilingParse", [&] {
      compile_info.reset(functions.new_compile_info());
      state.compile_info = compile_info.get();
      return functions.tiling_parse(&context);
    });
  }
  gert::TilingContext context(node, state);
  bool asked_closed_library = false;
  loaded_.Call("the tiling", [&] {
    const ge::graphStatus status = functions.tiling(&context);
    asked_closed_library = op::HostCall::Current()->asked_closed_library;
    if (status != ge::GRAPH_SUCCESS) return status;
    if (state.key == INVALID_TILING_KEY) Fail("its tiling key is invalid");
    if (state.blocks == 0) Fail("it set no blocks to run on (SetBlockDim)");
    if (data.GetDataSize() > bytes.size())
      Fail("its {} bytes are more than the limit, {}", data.GetDataSize(), bytes.size());
    return status;
  });
  const auto last_written = std::find_if(bytes.rbegin(), bytes.rend(), [](uint8_t byte) { return byte != 0; });
  if (const size_t written = bytes.rend() - last_written; written > data.largest_size()) {
    Fail(
        "the tiling of {} wrote {} bytes or more, but only {} reach the kernel; give SetDataSize the size of all its "
        "data",
        signature_.type, written, data.GetDataSize());
  }
  bytes.resize(data.GetDataSize());
  return {state.key,
          state.blocks,
          workspaces.GetSize() > 0 ? workspace_bytes[0] : 0,
          {bytes.begin(), bytes.end()},
          asked_closed_library};
}

std::map<std::string, Tensor> Binding::RunReference() const {
  gert::ComputeNodeInfo node = MakeNode(false);
  op::ReferenceContext context(node);
  loaded_.Call("the reference", [&] {
    loaded_.functions.reference(context);
    return ge::GRAPH_SUCCESS;
  });
  std::vector<const TensorSpec*> outputs;
  for (size_t i = signature_.input_count; i < tensors_.size(); ++i) {
    for (const BoundTensor& tensor : tensors_[i]) outputs.push_back(&tensor.spec);
  }
  std::map<std::string, Tensor> references;
  for (op::ReferenceContext::Result& result : context.results) {
    const TensorSpec& output = *outputs[result.index];
    const auto bytes = std::make_shared<std::vector<uint8_t>>(std::move(result.bytes));
    references[output.name] = Tensor(op::ModelledType(result.type), output.shape.value(), {bytes, bytes->data()});
  }
  return references;
}

}  // namespace ascsim::operators

// PyTorch's own operators on the device. The CPU's kernels run on the bytes of GM in place, so that results, views and
// the checks of overlap are exactly the CPU's.
#include <ATen/CPUGeneratorImpl.h>
#include <ATen/EmptyTensor.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <c10/util/ScopeExit.h>
#include <torch/library.h>

#include <algorithm>
#include <deque>
#include <set>

#include "ascsim/framework.h"
#include "backend.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace ascsim::npu {
namespace {

using Names = std::set<std::string_view>;

// They have one kernel for all devices, which works only on those that PyTorch knows.
const Names kAlsoOnHost = {"aten::_convolution", "aten::convolution", "aten::convolution_backward", "aten::copy_"};

// They may have tensors on the CPU beside those on the device.
const Names kMixesDevices = {"aten::_ctc_loss", "aten::_ctc_loss_backward", "aten::copy_", "aten::is_set_to"};

// Their results need not depend on every element.
const Names kSelects = {"aten::_embedding_bag", "aten::_embedding_bag_forward_only",
                        "aten::gather",         "aten::index",
                        "aten::index_select",   "aten::is_set_to",
                        "aten::masked_select",  "aten::take",
                        "aten::where"};

bool IsWritten(const c10::Argument& argument) {
  return argument.alias_info() != nullptr && argument.alias_info()->isWrite();
}

// Applies `change` to the value, or to each member if it is a list of tensors.
template <class Change>
c10::IValue Mapped(const c10::IValue& value, Change change) {
  if (!value.isTensorList() && !value.isOptionalTensorList()) return change(value);
  c10::impl::GenericList list(value.toList().elementType());
  for (const c10::IValue& member : value.toListRef()) list.push_back(change(member));
  return list;
}

class HostCall {
 public:
  explicit HostCall(const c10::OperatorHandle& op) : op_(op), name_(op.schema().name()) {
    const std::vector<c10::Argument>& results = op.schema().returns();
    const bool is_view = !results.empty() && results[0].alias_info() != nullptr && !IsWritten(results[0]);
    touches_elements_ = !is_view && !op.hasTag(at::Tag::inplace_view);
  }

  void Run(torch::jit::Stack& stack) {
    const std::vector<c10::Argument>& arguments = op_.schema().arguments();
    const size_t first = stack.size() - arguments.size();
    const bool is_copy = name_ == "aten::copy_";
    const bool may_block = is_copy && !stack.back().toBool();
    for (size_t i = 0; i < arguments.size(); ++i) {
      const bool is_index = stack[first + i].isOptionalTensorList();
      stack[first + i] = Mapped(
          stack[first + i], [&](const c10::IValue& value) { return ToHost(value, IsWritten(arguments[i]), is_index); });
    }
    CallOnHost(stack);
    for (Memory& memory : memories_) WriteBack(memory);
    for (const Operand& operand : operands_) Adopt(operand);
    for (size_t i = first; i < stack.size(); ++i)
      stack[i] = Mapped(
          stack[i], [&](const c10::IValue& value) { return value.isTensor() ? ToDevice(value.toTensor()) : value; });
    const bool gives_number = stack.size() > first && stack[first].isScalar();
    if (touches_elements_) Report(gives_number || (may_block && has_host_tensor_));
  }

 private:
  struct Memory {
    c10::Storage device;
    c10::Storage host;
    const void* host_bytes;  // Before the call, which may resize it.
    bool is_written = false;
  };

  struct Operand {
    at::Tensor device;
    at::Tensor host;
    bool is_written;
  };

  c10::Device device() const { return device_.value_or(DeviceAt(-1)); }

  void NoteDevice(c10::Device device) {
    if (kMixesDevices.count(name_) > 0 && (device_ || device.is_cpu())) return;
    TORCH_CHECK(device.is_privateuseone() && device_.value_or(device) == device,
                "Expected all tensors to be on the same device, but found at least two devices, ", this->device(),
                " and ", device, ", in ", name_);
    device_ = device;
  }

  Memory& MemoryOf(const c10::Storage& storage) {
    for (Memory& memory : memories_) {
      if (memory.device.is_alias_of(storage)) return memory;
    }
    const c10::Storage host = touches_elements_ && IsBlocked(storage) ? Unblock(storage) : HostAliasOf(storage);
    return memories_.emplace_back(Memory{storage, host, host.data()});
  }

  c10::IValue ToHost(const c10::IValue& value, bool is_written, bool is_index) {
    if (value.isGenerator()) {
      has_generator_ = true;
      return HostGeneratorOf(value.toGenerator());
    }
    if (value.isDevice() && value.toDevice().is_privateuseone()) {
      NoteDevice(DeviceAt(value.toDevice().index()));
      return c10::Device(c10::kCPU);
    }
    if (value.isStorage()) {
      NoteDevice(value.toStorage().device());
      return MemoryOf(value.toStorage()).host;
    }
    if (!value.isTensor() || !value.toTensor().defined()) return value;
    const at::Tensor& tensor = value.toTensor();
    if (!tensor.is_privateuseone()) {
      has_host_tensor_ = true;
      if (is_written) host_destination_ = tensor;
      if (is_written || (tensor.dim() > 0 && !is_index)) NoteDevice(tensor.device());
      return value;
    }
    NoteDevice(tensor.device());
    Memory& memory = MemoryOf(tensor.storage());
    memory.is_written |= is_written && touches_elements_;
    const auto same = std::find_if(operands_.begin(), operands_.end(),
                                   [&](const Operand& other) { return other.device.is_same(tensor); });
    const at::Tensor host = same != operands_.end() ? same->host : TensorOn(memory.host, tensor);
    operands_.push_back({tensor, host, is_written});
    return host;
  }

  void CallOnHost(torch::jit::Stack& stack) const {
    const auto call = [&] { op_.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::CPU), &stack); };
    if (has_generator_ || !op_.hasTag(at::Tag::nondeterministic_seeded)) return call();
    // Not all of them take a generator. The device's numbers must leave the CPU's own sequence alone.
    auto exchange = [own = HostGeneratorOf(DefaultGenerator(device().index())),
                     cpu = at::detail::getDefaultCPUGenerator()]() mutable {
      const at::Tensor state = cpu.get_state();
      cpu.set_state(own.get_state());
      own.set_state(state);
    };
    exchange();
    const auto back = c10::make_scope_exit(exchange);
    call();
  }

  void WriteBack(Memory& memory) const {
    const bool was_resized = memory.host.data() != memory.host_bytes;
    if (was_resized) ResizeStorage(memory.device, memory.host.nbytes());
    if (!memory.is_written) return;
    if (IsBlocked(memory.device)) {
      WriteBlocked(memory.device, memory.host);
    } else if (was_resized) {
      std::memcpy(memory.device.mutable_data(), memory.host.data(), memory.host.nbytes());
    }
  }

  const Memory* MemoryBehind(const at::Tensor& host) const {
    for (const Memory& memory : memories_) {
      if (host.has_storage() && memory.host.is_alias_of(host.storage())) return &memory;
    }
    return nullptr;
  }

  // The call may have given a tensor other sizes, or even another storage.
  void Adopt(const Operand& operand) const {
    if (!operand.is_written) return;
    const at::Tensor& host = operand.host;
    c10::TensorImpl& tensor = *operand.device.unsafeGetTensorImpl();
    const Memory* memory = MemoryBehind(host);
    if (memory == nullptr) {
      const c10::Storage storage = NewStorage(host.storage().nbytes(), device());
      framework::Carry(storage.mutable_data(), host.storage().data(), storage.nbytes());
      tensor.set_storage_keep_dtype(storage);
    } else if (!memory->device.is_alias_of(tensor.storage())) {
      tensor.set_storage_keep_dtype(memory->device);
    }
    if (host.sizes() != tensor.sizes() || host.strides() != tensor.strides() ||
        host.storage_offset() != tensor.storage_offset())
      tensor.set_sizes_and_strides(host.sizes(), host.strides(), host.storage_offset());
    if (host.is_conj() != tensor.is_conj()) tensor._set_conj(host.is_conj());
  }

  at::Tensor ToDevice(const at::Tensor& host) {
    if (!host.defined() || host.is_same(host_destination_)) return host;
    for (const Operand& operand : operands_) {
      if (operand.host.is_same(host)) return operand.device;
    }
    if (const Memory* memory = MemoryBehind(host)) return ViewOn(memory->device, host);
    TORCH_CHECK_NOT_IMPLEMENTED(host.layout() == c10::kStrided && !host.is_quantized() && !host.is_nested(), name_,
                                " gives a sparse, quantized or nested tensor, which is not modelled on the device npu");
    const at::Tensor result =
        NewTensor(host.is_non_overlapping_and_dense()
                      ? at::detail::empty_strided_meta(host.sizes(), host.strides(), host.scalar_type())
                      : at::detail::empty_meta(host.sizes(), host.scalar_type()),
                  device());
    const at::Tensor alias = TensorOn(HostAliasOf(result.storage()), result);
    alias.copy_(host);
    operands_.push_back({result, alias, true});
    return result;
  }

  // A view has the keys of its base, which say whether it belongs to inference mode.
  at::Tensor ViewOn(c10::Storage storage, const at::Tensor& host) const {
    at::Tensor view = at::detail::make_tensor<c10::TensorImpl>(c10::TensorImpl::VIEW, std::move(storage),
                                                               operands_.front().device.key_set(), host.dtype());
    view.unsafeGetTensorImpl()->set_sizes_and_strides(host.sizes(), host.strides(), host.storage_offset());
    view._set_conj(host.is_conj());
    view._set_neg(host.is_neg());
    return view;
  }

  void Report(bool waits) const {
    static constexpr int64_t kDense = 1;
    std::deque<int64_t> byte_counts;
    std::vector<framework::TensorUse> uses;
    const framework::Use read = kSelects.count(name_) > 0 ? framework::Use::kSelect : framework::Use::kRead;
    for (const Operand& operand : operands_) {
      const at::Tensor& tensor = operand.device;
      const auto* start = static_cast<const char*>(tensor.storage().data());
      if (tensor.numel() == 0) continue;
      if (IsBlocked(tensor.storage())) {
        const int64_t& bytes = byte_counts.emplace_back(tensor.storage().nbytes());
        uses.push_back(
            {{start, 1, 1, &bytes, &kDense}, operand.is_written ? framework::Use::kWrite : framework::Use::kSelect});
      } else {
        const auto element = static_cast<size_t>(tensor.itemsize());
        uses.push_back({{start + tensor.storage_offset() * element, element, tensor.sizes().size(),
                         tensor.sizes().data(), tensor.strides().data()},
                        operand.is_written ? framework::Use::kWrite : read});
      }
    }
    // A copy between two devices comes after the work of both, and before what follows on either.
    for (const Operand& operand : operands_) {
      if (operand.device.device() == device()) continue;
      c10_npu::getCurrentNPUStream(operand.device.device().index()).synchronize();
      waits = true;
    }
    const c10_npu::NPUStream stream = c10_npu::getCurrentNPUStream(device().index());
    framework::ReportOperator(name_.c_str(), stream, uses.data(), uses.size());
    waits ? stream.synchronize() : framework::Deliver();
  }

  const c10::OperatorHandle& op_;
  const std::string& name_;
  bool touches_elements_;
  bool has_generator_ = false;
  bool has_host_tensor_ = false;
  at::Tensor host_destination_;  // Of a copy from the device.
  std::optional<c10::Device> device_;
  std::deque<Memory> memories_;
  std::vector<Operand> operands_;
};

void RunOnHost(const c10::OperatorHandle& op, torch::jit::Stack* stack) { HostCall(op).Run(*stack); }

c10::Device DeviceFor(std::optional<c10::Device> device, std::optional<bool> pin_memory) {
  TORCH_CHECK(!pin_memory.value_or(false), "Only dense CPU tensors can be pinned");
  return DeviceAt(device ? device->index() : c10::DeviceIndex{-1});
}

at::Tensor Empty(c10::IntArrayRef sizes, std::optional<at::ScalarType> type, std::optional<c10::Layout> /*layout*/,
                 std::optional<c10::Device> device, std::optional<bool> pin_memory,
                 std::optional<c10::MemoryFormat> format) {
  return NewTensor(at::detail::empty_meta(sizes, c10::dtype_or_default(type), format), DeviceFor(device, pin_memory));
}

at::Tensor EmptyStrided(c10::IntArrayRef sizes, c10::IntArrayRef strides, std::optional<at::ScalarType> type,
                        std::optional<c10::Layout> /*layout*/, std::optional<c10::Device> device,
                        std::optional<bool> pin_memory) {
  return NewTensor(at::detail::empty_strided_meta(sizes, strides, c10::dtype_or_default(type)),
                   DeviceFor(device, pin_memory));
}

// A block is never given out again, so no stream needs to hold one.
void RecordStream(at::Tensor& /*tensor*/, c10::Stream /*stream*/) {}

}  // namespace

// Only for aten. An extension's operator that has no kernel for the device must not run its CPU reference in silence.
void StartOperators() {
  auto* library = new torch::Library(torch::Library::IMPL, "aten", c10::DispatchKey::PrivateUse1, __FILE__, __LINE__);
  library->impl("empty.memory_format", Empty);
  library->impl("empty_strided", EmptyStrided);
  library->impl("record_stream", RecordStream);
  c10::Dispatcher& dispatcher = c10::Dispatcher::singleton();
  for (const c10::OperatorName& name : dispatcher.getAllOpNames()) {
    const std::optional<c10::OperatorHandle> op =
        name.getNamespace() == "aten" ? dispatcher.findSchema(name) : std::nullopt;
    if (!op || op->hasKernelForDispatchKey(c10::DispatchKey::PrivateUse1)) continue;
    if (op->hasKernelForDispatchKey(c10::DispatchKey::CPU) || kAlsoOnHost.count(name.name) > 0)
      library->impl(c10::toString(name).c_str(), torch::CppFunction::makeFromBoxedFunction<RunOnHost>());
  }
}

}  // namespace ascsim::npu

// Devices, streams, events and generators, as PyTorch and torch_npu name them.
#include <ATen/CPUGeneratorImpl.h>
#include <ATen/core/GeneratorForPrivateuseone.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>
#include <torch/version.h>

#include <chrono>
#include <map>
#include <mutex>

#include "ascsim/framework.h"
#include "backend.h"
#include "torch_npu/csrc/framework/OpCommand.h"

namespace ascsim::npu {
namespace {

constexpr c10::StreamId kDefaultStreamId = 0;

struct Devices {
  c10::DeviceIndex count = 0;
  std::vector<at::Generator> generators;
  std::mutex mutex;  // Guards the rest.
  std::map<std::pair<c10::DeviceIndex, c10::StreamId>, aclrtStream> streams;
  c10::StreamId last_stream = kDefaultStreamId;
};

// Never destroyed: tensors may outlive the library's globals.
Devices& TheDevices() {
  static auto* devices = new Devices;
  return *devices;
}

thread_local c10::DeviceIndex current_index = 0;
thread_local std::array<c10::StreamId, INT8_MAX> current_streams = {};

c10_npu::NPUStream StreamAt(c10::Device device, c10::StreamId id) {
  return c10_npu::NPUStream(c10::Stream(c10::Stream::UNSAFE, device, id));
}

aclrtStream NewAclStream() {
  aclrtStream stream = nullptr;
  NPU_CHECK_ERROR(aclrtCreateStream(&stream));
  return stream;
}

void AfterWait(aclError status) {
  NPU_CHECK_ERROR(status);
  framework::Deliver();
}

struct TimedEvent {
  aclrtEvent handle = nullptr;
  std::chrono::steady_clock::time_point time;
};

class Guard final : public c10::impl::DeviceGuardImplInterface {
 public:
  c10::DeviceType type() const override { return kDeviceType; }
  c10::DeviceIndex deviceCount() const noexcept override { return c10_npu::device_count(); }
  c10::Device getDevice() const override { return DeviceAt(-1); }
  void setDevice(c10::Device device) const override { c10_npu::set_device(device.index()); }
  void uncheckedSetDevice(c10::Device device) const noexcept override { current_index = device.index(); }
  c10::Device exchangeDevice(c10::Device device) const override {
    return DeviceAt(static_cast<c10::DeviceIndex>(c10_npu::ExchangeDevice(device.index())));
  }
  void synchronizeDevice(c10::DeviceIndex /*index*/) const override { c10_npu::device_synchronize(); }

  c10::Stream getStream(c10::Device device) const noexcept override {
    const c10::DeviceIndex index = device.has_index() ? device.index() : current_index;
    return c10::Stream(c10::Stream::UNSAFE, {kDeviceType, index}, current_streams[index]);
  }
  c10::Stream exchangeStream(c10::Stream stream) const noexcept override {
    return c10::Stream(c10::Stream::UNSAFE, stream.device(),
                       std::exchange(current_streams[stream.device_index()], stream.id()));
  }
  c10::Stream getDefaultStream(c10::Device device) const override {
    return c10_npu::getDefaultNPUStream(device.index());
  }
  c10::Stream getNewStream(c10::Device device, int /*priority*/) const override {
    return c10_npu::getNPUStreamFromPool(device.index());
  }
  c10::Stream getStreamFromGlobalPool(c10::Device device, bool /*is_urgent*/) const override {
    return getNewStream(device, 0);
  }
  void synchronizeStream(const c10::Stream& stream) const override {
    AfterWait(aclrtSynchronizeStream(c10_npu::NPUStream(stream)));
  }

  // Work has always ended, and a program that learns so has waited for it.
  bool queryStream(const c10::Stream& stream) const override {
    synchronizeStream(stream);
    return true;
  }
  bool queryEvent(void* event) const override {
    synchronizeEvent(event);
    return true;
  }

  void record(void** place, const c10::Stream& stream, c10::DeviceIndex /*index*/,
              c10::EventFlag /*flag*/) const override {
    if (*place == nullptr) *place = new TimedEvent;
    TimedEvent& event = *static_cast<TimedEvent*>(*place);
    if (event.handle == nullptr) NPU_CHECK_ERROR(aclrtCreateEvent(&event.handle));
    event.time = std::chrono::steady_clock::now();
    NPU_CHECK_ERROR(aclrtRecordEvent(event.handle, c10_npu::NPUStream(stream)));
  }
  void block(void* event, const c10::Stream& stream) const override {
    if (event != nullptr)
      NPU_CHECK_ERROR(aclrtStreamWaitEvent(c10_npu::NPUStream(stream), static_cast<TimedEvent*>(event)->handle));
  }
  void synchronizeEvent(void* event) const override {
    if (event != nullptr) AfterWait(aclrtSynchronizeEvent(static_cast<TimedEvent*>(event)->handle));
  }
  void destroyEvent(void* event, c10::DeviceIndex /*index*/) const noexcept override {
    const std::unique_ptr<TimedEvent> owned(static_cast<TimedEvent*>(event));
    if (owned) aclrtDestroyEvent(owned->handle);
  }
  double elapsedTime(void* first, void* second, c10::DeviceIndex /*index*/) const override {
    TORCH_CHECK(first != nullptr && second != nullptr, "both events have to be recorded first");
    TORCH_WARN("elapsed_time is the time that the simulation took, and not that of a device");
    return std::chrono::duration<double, std::milli>(static_cast<TimedEvent*>(second)->time -
                                                     static_cast<TimedEvent*>(first)->time)
        .count();
  }
};

class Generator final : public c10::GeneratorImpl {
 public:
  explicit Generator(c10::Device device, at::Generator host = at::detail::createCPUGenerator())
      : GeneratorImpl(device, c10::DispatchKeySet(c10::DispatchKey::PrivateUse1)), host_(std::move(host)) {}

  const at::Generator& host() const { return host_; }

  void set_current_seed(uint64_t seed) override { host_.set_current_seed(seed); }
  uint64_t current_seed() const override { return host_.current_seed(); }
  uint64_t seed() override { return host_.seed(); }
  void set_offset(uint64_t offset) override { host_.set_offset(offset); }
  uint64_t get_offset() const override { return host_.get_offset(); }
  void set_state(const c10::TensorImpl& state) override { host_.unsafeGetGeneratorImpl()->set_state(state); }
  c10::intrusive_ptr<c10::TensorImpl> get_state() const override { return host_.unsafeGetGeneratorImpl()->get_state(); }

 private:
  Generator* clone_impl() const override { return new Generator(device(), host_.clone()); }

  at::Generator host_;
};

class Hooks final : public at::PrivateUse1HooksInterface {
 public:
  // NOLINTBEGIN(modernize-use-override): earlier releases of PyTorch lack these two.
  bool isBuilt() const { return true; }
  bool isAvailable() const { return true; }
  // NOLINTEND(modernize-use-override)
  bool hasPrimaryContext(c10::DeviceIndex /*index*/) const override { return true; }
  c10::Device getDeviceFromPtr(void* /*data*/) const override { return DeviceAt(-1); }
  const at::Generator& getDefaultGenerator(c10::DeviceIndex index) const override { return DefaultGenerator(index); }
  at::Generator getNewGenerator(c10::DeviceIndex index) const override {
    return at::make_generator<Generator>(DeviceAt(index));
  }
  bool isPinnedPtr(const void* data) const override { return IsPinned(data); }
  c10::Allocator* getPinnedMemoryAllocator() const override { return PinnedAllocator(); }
  void resizePrivateUse1Bytes(const c10::Storage& storage, size_t bytes) const override {
    ResizeStorage(storage, bytes);
  }
};

}  // namespace

void StartDevices(c10::DeviceIndex count) {
  Devices& devices = TheDevices();
  devices.count = count;
  for (c10::DeviceIndex index = 0; index < count; ++index) {
    devices.generators.push_back(at::make_generator<Generator>(DeviceAt(index)));
    framework::AddDefaultStream(devices.streams[{index, kDefaultStreamId}] = NewAclStream());
  }
  const c10::impl::DeviceGuardImplRegistrar registrar(kDeviceType, new Guard);
  at::RegisterPrivateUse1HooksInterface(new Hooks);
#if TORCH_VERSION_MAJOR == 2 && TORCH_VERSION_MINOR < 7
  const at::_GeneratorRegister generators([](c10::DeviceIndex index) { return Hooks().getNewGenerator(index); });
#endif
}

c10::Device DeviceAt(c10::DeviceIndex index) {
  TORCH_CHECK(index < TheDevices().count, "there is no device npu:", +index, ". ascsim has ", +TheDevices().count,
              ", and gives one for each entry of ASCEND_RT_VISIBLE_DEVICES");
  return {kDeviceType, index < 0 ? current_index : index};
}

const at::Generator& DefaultGenerator(c10::DeviceIndex index) {
  return TheDevices().generators[DeviceAt(index).index()];
}

at::Generator HostGeneratorOf(const at::Generator& generator) {
  const auto* own = dynamic_cast<const Generator*>(generator.unsafeGetGeneratorImpl());
  TORCH_CHECK(own != nullptr, "Expected a 'npu' device type for generator but found '", generator.device().type(), "'");
  return own->host();
}

}  // namespace ascsim::npu

namespace c10_npu {

namespace own = ascsim::npu;

c10::DeviceIndex device_count() noexcept { return own::TheDevices().count; }
c10::DeviceIndex current_device() { return own::current_index; }
void set_device(c10::DeviceIndex device) { own::current_index = own::DeviceAt(device).index(); }
void device_synchronize() { own::AfterWait(aclrtSynchronizeDevice()); }

aclError GetDevice(int32_t* device) {
  *device = +current_device();
  return ACL_SUCCESS;
}

aclError SetDevice(c10::DeviceIndex device) {
  if (device < 0 || device >= device_count()) return ACL_ERROR_RT_INVALID_DEVICEID;
  set_device(device);
  return ACL_SUCCESS;
}

int ExchangeDevice(int device) {
  return std::exchange(own::current_index, own::DeviceAt(static_cast<c10::DeviceIndex>(device)).index());
}

bool npuSynchronizeDevice(bool /*check_error*/) {
  device_synchronize();
  return true;
}

aclrtStream NPUStream::stream(bool /*need_empty*/) const {
  const std::lock_guard lock(own::TheDevices().mutex);
  const auto found = own::TheDevices().streams.find({device_index(), id()});
  TORCH_CHECK(found != own::TheDevices().streams.end(), "there is no ", stream_);
  return found->second;
}

NPUStream getCurrentNPUStream(c10::DeviceIndex device) {
  return own::StreamAt(own::DeviceAt(device), own::current_streams[own::DeviceAt(device).index()]);
}

NPUStream getDefaultNPUStream(c10::DeviceIndex device) {
  return own::StreamAt(own::DeviceAt(device), own::kDefaultStreamId);
}

// Always a new one: two users of one stream would hide a race between them.
NPUStream getNPUStreamFromPool(c10::DeviceIndex device) { return getStreamFromExternal(own::NewAclStream(), device); }

NPUStream getStreamFromExternal(aclrtStream stream, c10::DeviceIndex device) {
  own::Devices& devices = own::TheDevices();
  const std::lock_guard lock(devices.mutex);
  devices.streams[{own::DeviceAt(device).index(), ++devices.last_stream}] = stream;
  return own::StreamAt(own::DeviceAt(device), devices.last_stream);
}

void setCurrentNPUStream(NPUStream stream) {
  own::current_streams[own::DeviceAt(stream.device_index()).index()] = stream.id();
}

}  // namespace c10_npu

void at_npu::native::OpCommand::RunOpApi(const std::string& name, const PROC_FUNC& handler, bool sync) {
  TORCH_CHECK_NOT_IMPLEMENTED(handler, "OpCommand has no handler for ", name,
                              ", so it asks for an operator of the toolkit's own library, which is not modelled");
  const int status = handler();
  ascsim::framework::Deliver();
  TORCH_CHECK(status == 0, name, " returned ", status, ": ", c10_npu::acl::AclGetErrMsg());
  if (sync) c10_npu::getCurrentNPUStream().synchronize();
}

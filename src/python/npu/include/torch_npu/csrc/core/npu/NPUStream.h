// Devices, streams and events. Each stream is one of ACL's, so the checks see the order of the work on it.
#pragma once

#include <c10/core/DeviceGuard.h>
#include <c10/core/Event.h>
#include <c10/core/Stream.h>

#include "torch_npu/csrc/core/npu/NPUException.h"

namespace c10_npu {

c10::DeviceIndex device_count() noexcept;
c10::DeviceIndex current_device();
void set_device(c10::DeviceIndex device);
aclError GetDevice(int32_t* device);
aclError SetDevice(c10::DeviceIndex device);
int ExchangeDevice(int device);
void device_synchronize();
bool npuSynchronizeDevice(bool check_error = true);

class NPUStream {
 public:
  enum Unchecked { UNCHECKED };

  explicit NPUStream(c10::Stream stream) : stream_(stream) {
    TORCH_CHECK(stream.device().is_privateuseone(), "expected a stream of an NPU, and got ", stream);
  }
  NPUStream(Unchecked, c10::Stream stream) : stream_(stream) {}

  static NPUStream unpack3(c10::StreamId id, c10::DeviceIndex device, c10::DeviceType type) {
    return NPUStream(c10::Stream::unpack3(id, device, type));
  }
  c10::StreamData3 pack3() const { return stream_.pack3(); }

  bool operator==(const NPUStream& other) const noexcept { return stream_ == other.stream_; }
  bool operator!=(const NPUStream& other) const noexcept { return stream_ != other.stream_; }
  operator aclrtStream() const { return stream(); }
  operator c10::Stream() const { return stream_; }

  c10::Stream unwrap() const { return stream_; }
  c10::DeviceType device_type() const { return stream_.device_type(); }
  c10::DeviceIndex device_index() const { return stream_.device_index(); }
  c10::Device device() const { return stream_.device(); }
  c10::StreamId id() const { return stream_.id(); }

  bool query() const { return stream_.query(); }
  void synchronize() const { stream_.synchronize(); }

  // torch_npu can first empty its queue of calls. Here there is none.
  aclrtStream stream(bool need_empty = true) const;

 private:
  c10::Stream stream_;
};

inline std::ostream& operator<<(std::ostream& out, const NPUStream& stream) { return out << stream.unwrap(); }

// The device -1 is the current one.
NPUStream getCurrentNPUStream(c10::DeviceIndex device = -1);
NPUStream getDefaultNPUStream(c10::DeviceIndex device = -1);
NPUStream getNPUStreamFromPool(c10::DeviceIndex device = -1);
NPUStream getStreamFromExternal(aclrtStream stream, c10::DeviceIndex device);
void setCurrentNPUStream(NPUStream stream);

inline NPUStream getStreamFromPool(int /*priority*/, c10::DeviceIndex device = -1) {
  return getNPUStreamFromPool(device);
}
inline aclrtStream getCurrentNPUStreamNoWait(c10::DeviceIndex device = -1) { return getCurrentNPUStream(device); }

class NPUEvent {
 public:
  NPUEvent(unsigned int flags = ACL_EVENT_SYNC)
      : event_(c10::DeviceType::PrivateUse1, (flags & ACL_EVENT_TIME_LINE) != 0 ? c10::EventFlag::BACKEND_DEFAULT
                                                                                : c10::EventFlag::PYTORCH_DEFAULT) {}

  bool isCreated() const { return event_.was_marked_for_recording(); }
  c10::DeviceIndex device_index() const { return event_.device_index(); }
  void record(const NPUStream& stream = getCurrentNPUStream()) { event_.record(stream); }
  void recordOnce(const NPUStream& stream) { event_.recordOnce(stream); }
  void block(const NPUStream& stream) { event_.block(stream); }
  bool query() const { return event_.query(); }
  void synchronize() const { event_.synchronize(); }
  float elapsed_time(const NPUEvent& other) const { return static_cast<float>(event_.elapsedTime(other.event_)); }

 private:
  c10::Event event_;
};

}  // namespace c10_npu

template <>
struct std::hash<c10_npu::NPUStream> {
  size_t operator()(c10_npu::NPUStream stream) const noexcept { return std::hash<c10::Stream>()(stream.unwrap()); }
};

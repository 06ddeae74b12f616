// Running small kernels that are written in the test itself.
#pragma once

#include <gmock/gmock.h>

#include <cstring>
#include <ostream>
#include <vector>

#include "ascsim/launch.h"
#include "kernel_operator.h"

namespace ascsim {

inline void PrintTo(const Diagnostic& diagnostic, std::ostream* out) { *out << '\n' << Format(diagnostic); }

}  // namespace ascsim

namespace ascsim::test {

// The defaults, whatever the environment says.
inline LaunchConfig Blocks(uint32_t blocks, KernelType type = KernelType::kVector) {
  return {.kernel_type = type, .blocks = blocks, .run = {}};
}

inline LaunchConfig Unchecked(LaunchConfig config = Blocks(1)) {
  config.run.check = false;
  return config;
}

inline LaunchResult RunKernel(const std::function<void()>& kernel) { return Launch(Blocks(1), kernel); }

MATCHER_P(HasCode, code, "") { return arg.code == code; }
MATCHER_P2(IsFatal, code, text, "") {
  return arg.code == code && arg.severity == Severity::kFatal && arg.text.find(text) != std::string::npos;
}

// An array in GM.
template <typename T>
class Gm {
 public:
  // Unwritten.
  explicit Gm(size_t count, const char* name = "y") : buffer_(name, count * sizeof(T)) {}
  explicit Gm(const std::vector<T>& values, const char* name = "x") : Gm(values.size(), name) {
    buffer_.Write(0, values.data(), buffer_.size());
  }

  uint8_t* address() const { return buffer_.data(); }
  size_t size() const { return buffer_.size() / sizeof(T); }
  const GlobalBuffer& buffer() const { return buffer_; }

  AscendC::GlobalTensor<T> tensor() const {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<T*>(address()), size());
    return tensor;
  }

  std::vector<T> values() const {
    const auto* first = reinterpret_cast<const T*>(address());
    return {first, first + size()};
  }

 private:
  GlobalBuffer buffer_;
};

// The next three are for use inside a kernel. They bring their own barriers, so that a test of one call needs no
// events.

template <typename T>
AscendC::LocalTensor<T> Ub(size_t count, ASCSIM_SITE) {
  const uint32_t bytes = (count * sizeof(T) + kBlockBytes - 1) / kBlockBytes * kBlockBytes;
  return {MakeBuffer(Space::kUb, ReserveLocal(Space::kUb, bytes, site), bytes, site), AscendC::TPosition::VECCALC};
}

template <typename T>
AscendC::LocalTensor<T> Load(const Gm<T>& source, ASCSIM_SITE) {
  const AscendC::LocalTensor<T> local = Ub<T>(source.size(), site);
  const AscendC::DataCopyExtParams whole(1, source.buffer().size(), 0, 0, 0);
  AscendC::DataCopyPad(local, source.tensor(), whole, {}, site);
  AscendC::PipeBarrier<PIPE_ALL>(site);
  return local;
}

template <typename T>
void Store(const Gm<T>& destination, const AscendC::LocalTensor<T>& local, ASCSIM_SITE) {
  AscendC::PipeBarrier<PIPE_ALL>(site);
  const AscendC::DataCopyExtParams whole(1, destination.buffer().size(), 0, 0, 0);
  AscendC::DataCopyPad(destination.tensor(), local, whole, site);
  AscendC::PipeBarrier<PIPE_ALL>(site);
}

template <typename T>
std::vector<uint64_t> Bits(const std::vector<T>& values) {
  std::vector<uint64_t> bits;
  bits.reserve(values.size());
  for (const T& value : values) bits.push_back(BitsOf(value));
  return bits;
}

// first, first + 1, and so on.
template <typename T>
std::vector<T> Iota(size_t count, int first = 0) {
  std::vector<T> values(count);
  for (size_t i = 0; i < count; ++i, ++first) values[i] = static_cast<T>(first);
  return values;
}

}  // namespace ascsim::test

// What a framework's device, such as PyTorch's, needs of the runtime beside ACL. It is C++17, and passes no strings or
// containers, since the framework chooses the C++ library's ABI.
#pragma once

#include <cstdarg>
#include <cstddef>
#include <cstdint>

namespace ascsim::framework {

// Sizes and strides count elements.
struct View {
  const void* first;
  size_t element_bytes;
  size_t rank;
  const int64_t* sizes;
  const int64_t* strides;
};

// How one of the framework's own operators used a tensor in GM.
enum class Use : uint8_t {
  kRead,
  kSelect,  // It read some of the elements, so the others may be undefined.
  kWrite,
};

struct TensorUse {
  View view;
  Use use;
};

// Undefined GM of exactly this size, or null if the host has no room. Findings and golden cases describe it by `dtype`,
// which has any usual spelling or is null, and by the sizes.
void* Allocate(size_t bytes, const char* dtype, const int64_t* sizes, size_t rank);

// Work that is pending on the memory is no fault, as frameworks reuse a block in the order of its stream.
void Release(void* address);

// Copies within GM, and carries along which bytes are undefined.
void Carry(void* to, const void* from, size_t bytes);

// After an operator has run on the host. It checks the reads and the order of the streams, and defines what was
// written.
void ReportOperator(const char* name, void* stream, const TensorUse* uses, size_t count);

// A blocking call of ACL is taken to wait for this stream, as it is for the null stream.
void AddDefaultStream(void* stream);

// Hands over the findings that this thread has not been told of. It throws whatever the framework's listener throws.
void Deliver();

uint64_t DeviceMemoryBytes();

// For the two aclnn calls of an operator whose definition is compiled only when it is first called. `reals` are the
// eight floating-point registers that carry arguments; `first` and `rest` are all the others.
int PrepareCall(const char* name, const double* reals, void* first, va_list rest);
int ExecuteCall(void* workspace, uint64_t workspace_size, void* executor, void* stream);

}  // namespace ascsim::framework

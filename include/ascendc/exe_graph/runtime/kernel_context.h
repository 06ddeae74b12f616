// The graph engine's untyped view of a context. Its functions are not defined, so a call fails by name.
#pragma once

#include <cstddef>

using UINT32 = unsigned int;
using KernelStatus = UINT32;

struct AsyncAnyValue {
  union {
    void* pointer;
    unsigned char inplace[sizeof(void*)];
  } data;
  void (*deleter)(void*);
};

namespace gert {

struct RawContextSlots {
  AsyncAnyValue* operator[](size_t index) const;
};

// One slot of a context.
class Chain {
 public:
  using Deleter = void (*)(void*);

  template <typename T>
  T* GetPointer() const {
    return static_cast<T*>(Contents());
  }
  template <typename T>
  T& GetValue() const {
    return *GetPointer<T>();
  }
  void Set(void* data, Deleter deleter);
  bool HasDeleter() const;

 private:
  void* Contents() const;
};

class KernelContext {
 public:
  size_t GetInputNum() const;
  size_t GetOutputNum() const;
  const Chain* GetInput(size_t index) const;
  Chain* MutableInput(size_t index) const;
  Chain* GetOutput(size_t index) const;
  const char* GetInputStrPointer(size_t index) const;
  const void* GetComputeNodeExtend() const;
  const void* GetKernelExtend() const;

  template <typename T>
  T GetInputValue(size_t index) const {
    return GetInput(index)->GetValue<T>();
  }
  template <typename T>
  const T* GetInputPointer(size_t index) const {
    return GetInput(index)->GetPointer<T>();
  }
  template <typename T>
  T* MutableInputPointer(size_t index) const {
    return MutableInput(index)->GetPointer<T>();
  }
  template <typename T>
  T* GetOutputPointer(size_t index) const {
    return GetOutput(index)->GetPointer<T>();
  }
};

}  // namespace gert

// The vendor's layout of a context. Ours is another, so code that casts to it fails when it reaches for a slot.
struct KernelRunContext {
  static constexpr size_t input_size = ~size_t{0};
  gert::RawContextSlots values;
};

// Launches from a user's own host program. `ascsim cc` includes this before each source.
#pragma once

#include <typeinfo>

#include "ascsim/kernel/compiler_checks.h"
#include "ascsim/kernel/entry.h"
#include "ascsim/kernel/runtime.h"

namespace ascsim::program {

// A kernel as one pass compiled it.
struct KernelCode {
  void (*function)();          // Null if that pass has no such kernel.
  const Signature* signature;  // Null for a template, and for an overloaded name.
};

struct CompiledKernel {
  KernelDeclaration declaration;
  const char* symbol;
  const KernelCode* code[2];  // By CoreKind. Null for a pass that was not compiled.
};

// `ascsim cc` adds these calls to each source.
void Configure(const char* soc);
// `origin` is the source's path, and then -I, -D, -i (an included file) and -k (the kernel type) with their values.
void RegisterKernels(std::initializer_list<CompiledKernel> kernels, bool auto_sync,
                     std::initializer_list<const char*> origin = {});

// In the host's pass, the body of a kernel only calls what this returns. Instances and overloads are told apart by
// `local_type`, the mangled name of a type that is local to them.
void (*CodeOnThisCore(std::initializer_list<CompiledKernel> kernels, const char* name, const char* local_type))();
#ifdef ASCSIM_HOST_PASS
static inline std::initializer_list<CompiledKernel> KernelsOfThisSource();
#endif

// This is the body of the other device functions there.
[[noreturn]] void FailOnHost(Site site);

// State of the vendor's CPU test mode.
void* AllocateZeroed(size_t bytes, Site site);
void Free(void* address, Site site);
void SetTilingKey(uint64_t key);
void SetKernelType(KernelType type);

struct ErasedArgument {
  ParameterInfo type;
  const void* value;
};

template <class T>
ErasedArgument Erase(const T& argument) {
  static constexpr void* kNull = nullptr;
  if constexpr (std::is_null_pointer_v<T>) {
    return {entry::DescribeParameter<void*>(), &kNull};
  } else {
    return {entry::DescribeParameter<T>(), &argument};
  }
}

struct LaunchCall {
  const char* name;
  Site site;
  int64_t blocks;
  bool test_mode;  // Whether that state applies.
  const void* stream = nullptr;
  // The rest serves only to record the launch.
  const ErasedArgument* arguments = nullptr;
  size_t argument_count = 0;
  uint64_t ub_bytes = 0;
  const uint32_t* grid = nullptr;  // Three sizes in blocks, and three in threads.
};

// The stream among the arguments that follow the number of blocks. 0 and NULL are the default stream too.
template <class... Others>
const void* StreamAmong(const Others&...) {
  return nullptr;
}
template <class L2, class Stream, std::enable_if_t<std::is_convertible_v<const Stream&, void*>, int> = 0>
const void* StreamAmong(const L2&, const Stream& stream) {
  return static_cast<void*>(stream);
}

// Returns when the kernel has ended, having printed its diagnostics. The result is an ACL status.
int Launch(const LaunchCall& call, void (*body)(void*), void* closure);

template <class Body>
int Launch(const LaunchCall& call, Body body) {
  return Launch(
      call, [](void* closure) { (*static_cast<Body*>(closure))(); }, &body);
}

// Pure SIMT kernels have other forms of these, in simt/launches.h.
#ifndef ASCSIM_SIMT_KERNELS
template <class Function>
static Function* AsKernel(Function* kernel) {
  return kernel;
}

// The argument after the number of blocks is an unused pointer, or else the size of the dynamic UB.
template <class... Others>
uint64_t DynamicUbAmong(const Others&...) {
  return 0;
}
template <class Size, class Stream, std::enable_if_t<std::is_integral_v<Size>, int> = 0>
uint64_t DynamicUbAmong(const Size& bytes, const Stream&) {
  return bytes;
}

// ascendc_library generates a function for each launch, which takes every address as void*.
struct UntypedAddress {
  template <class T>
  operator T*() const {
    return static_cast<T*>(const_cast<void*>(address));
  }

  const void* address;
};

template <class T>
static decltype(auto) AsLaunched(T& argument) {
#ifdef ASCSIM_UNTYPED_LAUNCHES
  if constexpr (std::is_pointer_v<T>)
    return UntypedAddress{argument};
  else
#endif
    return argument;
}

// `kernel<<<blocks, l2, stream>>>(arguments)` becomes `Chevrons(name, site, call)(blocks, l2, stream)(arguments)`, so
// that the arguments are evaluated once, on the host.
template <class Call>
auto Chevrons(const char* name, Site site, Call call, bool test_mode = false) {
  return [=](int64_t blocks, const auto&... others) {
    const void* stream = StreamAmong(others...);
    const uint64_t ub_bytes = DynamicUbAmong(others...);
    return [=](auto... arguments) {
      const ErasedArgument erased[] = {Erase(arguments)..., {}};
      Launch({name, site, blocks, test_mode, stream, erased, sizeof...(arguments), ub_bytes}, [&] {
        if (ub_bytes > 0) DeclareDynamicUb(ub_bytes);
        [&](auto&&... passed) { call(passed...); }(AsLaunched(arguments)...);
      });
    };
  };
}
#endif

int LaunchByName(const LaunchCall& call, std::initializer_list<ErasedArgument> arguments);

// For ACLRT_LAUNCH_KERNEL, whose caller has no declaration of the kernel.
inline auto ByName(const char* name, Site site) {
  return [=](int64_t blocks, void* stream, auto... arguments) {
    return static_cast<uint32_t>(LaunchByName({name, site, blocks, false, stream}, {Erase(arguments)...}));
  };
}

}  // namespace ascsim::program

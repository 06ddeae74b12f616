// Printing and assertions.
#pragma once

#include <cassert>
#include <cstdio>

#include "basic/tensor.h"

namespace ascsim::facade {

// An argument of printf with its own type, so that no format can misread it.
struct Printable {
  DType type;  // kOpaque for a pointer.
  uint64_t bits;
  bool is_text = false;
};

template <typename T>
Printable PrintableOf(const T& value) {
  using Plain = std::decay_t<T>;
  if constexpr (std::is_pointer_v<Plain>) {
    using Target = std::remove_cv_t<std::remove_pointer_t<Plain>>;
    return {DType::kOpaque, reinterpret_cast<uintptr_t>(value),
            std::is_same_v<Target, char> || std::is_same_v<Target, unsigned char>};
  } else if constexpr (kDTypeOf<Plain> != DType::kOpaque) {
    return {kDTypeOf<Plain>, BitsOf(value)};
  } else if constexpr (std::is_floating_point_v<Plain>) {
    return PrintableOf(static_cast<double>(value));
  } else {
    return PrintableOf(static_cast<int64_t>(value));
  }
}

// These two also work outside a kernel, because host code in the same file sees them too.
int PrintFormatted(const char* format, const Printable* arguments, size_t count);
[[noreturn]] void FailFormatted(Site site, const char* condition, const char* format, const Printable* arguments,
                                size_t count);

template <typename... Arguments>
[[noreturn]] void FailAssertion(Site site, const char* condition, const char* format = "",
                                const Arguments&... arguments) {
  const Printable all[] = {PrintableOf(arguments)..., {}};
  FailFormatted(site, condition, format, all, sizeof...(arguments));
}

void WarnOfAssertion(Site site, const char* condition);

// `shape` may be null.
void DumpElements(const Operand& tensor, uint32_t label, uint32_t count, const AscendC::ShapeInfo* shape, Site site);

#if defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0
constexpr bool kDumps = false;
#else
constexpr bool kDumps = true;
#endif

}  // namespace ascsim::facade

namespace AscendC {

template <typename... Arguments>
int printf(const char* format, const Arguments&... arguments) {
  const ascsim::facade::Printable all[] = {ascsim::facade::PrintableOf(arguments)..., {}};
  return ascsim::facade::kDumps ? ascsim::facade::PrintFormatted(format, all, sizeof...(arguments)) : 0;
}

template <typename... Arguments>
void PRINTF(const char* format, const Arguments&... arguments) {
  AscendC::printf(format, arguments...);
}

[[noreturn]] inline void Trap(ASCSIM_SITE) { ascsim::facade::FailAssertion(site, nullptr); }

template <typename T, template <typename> class Tensor>
void DumpTensor(const Tensor<T>& tensor, uint32_t label, uint32_t count, ASCSIM_SITE) {
  if (ascsim::facade::kDumps) ascsim::facade::DumpElements(tensor.operand(), label, count, nullptr, site);
}

template <typename T, template <typename> class Tensor>
void DumpTensor(const Tensor<T>& tensor, uint32_t label, uint32_t count, const ShapeInfo& shape, ASCSIM_SITE) {
  if (ascsim::facade::kDumps) ascsim::facade::DumpElements(tensor.operand(), label, count, &shape, site);
}

template <typename T, template <typename> class Tensor>
void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t label, uint32_t offset, uint32_t count, ASCSIM_SITE) {
  DumpTensor(tensor[offset], label, count, site);
}

}  // namespace AscendC

#define ascendc_assert(condition, ...) \
  ((condition) ? void()                \
               : ::ascsim::facade::FailAssertion(::ascsim::Site(__FILE__, __LINE__), #condition, ##__VA_ARGS__))

// The device's assert takes a message too, and ends only the kernel.
#undef assert
#ifdef NDEBUG
#define assert(...) void()
#else
#define assert ascendc_assert
#endif

// A device does not test this one, so the kernel goes on.
#ifndef ASSERT
#define ASSERT(condition) \
  ((condition) ? void() : ::ascsim::facade::WarnOfAssertion(::ascsim::Site(__FILE__, __LINE__), #condition))
#endif
#undef ASCENDC_ASSERT  // Tiling code has its own.
#define ASCENDC_ASSERT(condition, ...) ASSERT(condition)

// Only the vendor's CPU mode prints these.
#define KERNEL_LOG(...) void()

// Dumping memory through pointers, whose address tells which memory it is, and dumping vector registers.
#pragma once

#include "kernel_operator.h"

#define ASCSIM_POINTER_DUMP(name, space)                                                                              \
  template <typename T>                                                                                               \
  void name(T* elements, uint32_t label, uint32_t count, ASCSIM_SITE) {                                               \
    if (!ascsim::facade::kDumps) return;                                                                              \
    const auto address = reinterpret_cast<uintptr_t>(elements);                                                       \
    ascsim::facade::DumpElements(ascsim::OperandAt(address, ascsim::kDTypeOf<T>, ascsim::Space::space), label, count, \
                                 nullptr, site);                                                                      \
  }
ASCSIM_POINTER_DUMP(asc_dump, kUb)
ASCSIM_POINTER_DUMP(asc_dump_gm, kGm)
ASCSIM_POINTER_DUMP(asc_dump_ubuf, kUb)
ASCSIM_POINTER_DUMP(asc_dump_l1buf, kL1)
ASCSIM_POINTER_DUMP(asc_dump_cbuf, kL0C)
#undef ASCSIM_POINTER_DUMP

#if defined(ASCSIM_ARCH) && ASCSIM_ARCH == 3510
template <typename T, typename Tensor, int = Tensor::REG_NUM>
void asc_dump_reg(Tensor& tensor, uint32_t label, uint32_t count, ASCSIM_SITE) {
  if (!ascsim::facade::kDumps) return;
  const ascsim::reg::Value value = ascsim::facade::ValueOf(tensor, ascsim::kDTypeOf<T>);
  ascsim::facade::DumpElements(ascsim::reg::ElementsOf(value, count, site), label, count, nullptr, site);
}

template <typename T, typename Tensor, int = Tensor::REG_NUM>
void asc_dump(Tensor& tensor, uint32_t label, uint32_t count, ASCSIM_SITE) {
  asc_dump_reg<T>(tensor, label, count, site);
}
#endif

// Dumping memory through pointers. The address tells which memory it is.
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

// The Ascend950's vector registers, and the scope in which a kernel uses them.
#pragma once

#include "ascsim/kernel/vector_registers.h"
#include "basic/language.h"

namespace ascsim::facade {

// One of the core's registers, for as long as this lives. A fault may skip the destructor, which then loses nothing.
class Register {
 public:
  Register() : slot_(reg::Allocate()) {}
  explicit Register(reg::Slot owned) : slot_(owned) {}
  Register(const Register& other) : Register() { *this = other; }
  Register(Register&& other) noexcept : Register() { *this = static_cast<Register&&>(other); }
  ~Register() { reg::Release(slot_); }

  Register& operator=(const Register& other) {  // NOLINT(bugprone-unhandled-self-assignment): the runtime handles it.
    reg::Assign(slot_, other.slot_);
    return *this;
  }

  Register& operator=(Register&& other) noexcept {
    const reg::Slot own = slot_;
    slot_ = other.slot_;
    other.slot_ = own;
    return *this;
  }

  reg::Slot slot() const { return slot_; }

 private:
  reg::Slot slot_;
};

class VectorFunction {
 public:
  VectorFunction() : runs_(reg::EnterFunction()) {}
  VectorFunction(const VectorFunction&) = delete;
  VectorFunction& operator=(const VectorFunction&) = delete;
  ~VectorFunction() {
    if (runs_) reg::LeaveFunction();
  }

  explicit operator bool() const { return runs_; }

 private:
  bool runs_;
};

}  // namespace ascsim::facade

#define __simd_vf__ __aicore__
#define __simd_callee__ __aicore__
#define __no_simd_vf_fusion__
#define __local_mem__ __ubuf__
#define __VEC_SCOPE__ if (const ::ascsim::facade::VectorFunction ascsim_vector_function{})

namespace AscendC {
namespace Reg {

struct DefaultType {};

struct RegTrait {
  int REG_NUM = 1;
};

inline constexpr RegTrait RegTraitNumOne = {1};
inline constexpr RegTrait RegTraitNumTwo = {2};

// Kernels cast it to a reference of another type, so all of them have one layout.
template <typename T, const RegTrait& regTrait = RegTraitNumOne>
struct RegTensor {
  using ActualT = T;
  using RegType = ascsim::facade::Register;
  static constexpr RegTrait trait = regTrait;
  static constexpr int REG_NUM = trait.REG_NUM;

  operator RegType&() { return reg[0]; }

  RegType reg[REG_NUM];
};

struct MaskReg : ascsim::facade::Register {
  using Register::Register;
};

struct UnalignReg : ascsim::facade::Register {};
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

struct AddrReg {
  uint32_t bytes = 0;
};

enum class MaskMergeMode { UNKNOWN, MERGING, ZEROING };
enum class HighLowPart { LOWEST, HIGHEST };

}  // namespace Reg

namespace MicroAPI = Reg;

}  // namespace AscendC

namespace ascsim::facade {

template <typename Tensor>
using ActualOf = typename Tensor::ActualT;

// As the elements that it holds.
template <typename Tensor>
__attribute__((always_inline)) inline reg::Value ValueOf(const Tensor& tensor,
                                                         DType type = kDTypeOf<ActualOf<Tensor>>) {
  return {tensor.reg[0].slot(), Tensor::REG_NUM == 2 ? tensor.reg[Tensor::REG_NUM - 1].slot() : reg::kNoSlot, type};
}

template <size_t kBytes>
inline constexpr DType kUnsignedOf = kBytes == 1   ? DType::kUint8
                                     : kBytes == 2 ? DType::kUint16
                                     : kBytes == 4 ? DType::kUint32
                                                   : DType::kUint64;

// For a call that only moves lanes. A bool, an 8-bit float and a pair of 4-bit elements are each a byte.
template <typename T>
inline constexpr DType kLaneType = BitWidth(kDTypeOf<T>) > 8 || kDTypeOf<T> == DType::kInt8 ? kDTypeOf<T>
                                                                                            : kUnsignedOf<sizeof(T)>;

template <typename Tensor>
__attribute__((always_inline)) inline reg::Value LanesOf(const Tensor& tensor) {
  return ValueOf(tensor, kLaneType<ActualOf<Tensor>>);
}

// A mask as a register of bytes, or of lanes of T.
template <typename T = uint8_t>
reg::Value LanesOfMask(const AscendC::Reg::MaskReg& mask) {
  return {mask.slot(), reg::kNoSlot, kUnsignedOf<sizeof(T)>};
}

}  // namespace ascsim::facade

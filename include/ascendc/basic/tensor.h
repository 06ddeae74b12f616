// LocalTensor and GlobalTensor. They own nothing: each is an address, a type and what it may stay within.
#pragma once

#include "ascsim/kernel/unchecked_ranges.h"
#include "basic/buffer_address.h"
#include "basic/language.h"
#include "basic/position.h"
#include "basic/shape_info.h"

namespace ascsim::facade {

// The element type of a tensor's template argument.
template <typename T, typename = void>
struct ElementOf {
  using Type = T;
};
template <typename T>
struct ElementOf<T, std::void_t<typename T::LiteType>> {
  using Type = typename T::LiteType;
};

// Bytes in `count` elements. Indices of int4 tensors count half bytes, and a negative one steps back.
template <typename T>
constexpr uint64_t BytesOf(uint64_t count) {
  return kIsPacked<T> ? static_cast<int64_t>(count) >> 1 : count * sizeof(T);
}

template <typename T>
constexpr uint64_t ElementsIn(uint64_t bytes) {
  return kIsPacked<T> ? bytes * 2 : bytes / sizeof(T);
}

// Where the bytes of an element are, once the access is issued.
template <Opcode kOpcode, typename T>
inline void* AccessElement(const Operand& tensor, uint64_t index, Site site) {
  const uintptr_t address = tensor.address + BytesOf<T>(index);
  if (CountsAsUnchecked<kOpcode, sizeof(T)>(address, tensor.owner, site)) return reinterpret_cast<void*>(address);
  return ScalarAccess(kOpcode, {address, tensor.owner, tensor.type, tensor.space}, sizeof(T), site);
}

template <typename T>
inline T ElementAt(const void* bytes, uint64_t index) {
  if constexpr (kIsPacked<T>) {
    return T::FromBits(*static_cast<const uint8_t*>(bytes) >> (index % 2 * 4));
  } else if constexpr (kDTypeOf<T> == DType::kBool) {
    return *static_cast<const uint8_t*>(bytes) != 0;
  } else {
    std::remove_cv_t<T> value;
    __builtin_memcpy(&value, bytes, sizeof(T));
    return value;
  }
}

template <typename T>
inline T LoadScalar(const Operand& tensor, uint64_t index, Site site) {
  return ElementAt<T>(AccessElement<Opcode::kScalarLoad, T>(tensor, index, site), index);
}

template <typename T>
inline void StoreScalar(const Operand& tensor, uint64_t index, T value, Site site) {
  const uintptr_t address = tensor.address + BytesOf<T>(index);
  if constexpr (kIsPacked<T>) {
    const uint8_t other = LoadScalar<T>(tensor, index ^ 1, site).bits();
    const uint8_t both = index % 2 == 0 ? other << 4 | value.bits() : value.bits() << 4 | other;
    ScalarStore(tensor + index / 2, &both, 1, site);
  } else if (CountsAsUnchecked<Opcode::kScalarStore, sizeof(T)>(address, tensor.owner, site)) {
    __builtin_memcpy(reinterpret_cast<void*>(address), &value, sizeof(T));
  } else {
    ScalarStore(tensor + BytesOf<T>(index), &value, sizeof(T), site);
  }
}

template <typename T>
T& ReferToScalar(const Operand& tensor, uint64_t index, Site site) {
  return *static_cast<T*>(AccessElement<Opcode::kScalarReference, T>(tensor, index, site));
}

// Warns that GetSize has no defined answer.
void ReportUnsizedTensor(Site site);
// For timing. `origin` is the address that the tensor was made from.
void HintL2(uintptr_t origin, bool of_reads, bool of_writes, bool bypasses);
void HintL2OfNextCopy(bool bypasses);

void PrintBlocks(const Operand& tensor, uint32_t count, Site site);
int32_t WriteToFile(const Operand& tensor, uint32_t count, const char* file, Site site);

}  // namespace ascsim::facade

namespace AscendC {

template <typename T>
using PrimT = typename ascsim::facade::ElementOf<T>::Type;

using TTagType = int32_t;

template <typename T>
class LocalTensor {
 public:
  using PrimType = PrimT<T>;

  LocalTensor() = default;
  LocalTensor(const ascsim::LocalView& view, TPosition position) : address_(TBuffAddr::Of(view, position)) {}

  // A tensor at a fixed offset, for kernels that lay out memory themselves.
  LocalTensor(TPosition position, uint32_t offset, uint32_t count, ASCSIM_SITE) {
    const ascsim::Space space = ascsim::facade::SpaceOf(position);
    if (space == ascsim::Space::kGm) ascsim::FailBadArgument("a LocalTensor cannot be in GM", site);
    address_ =
        TBuffAddr::Of(ascsim::MakeBuffer(space, ascsim::LocalAddress(space, offset), Bytes(count), site), position);
  }

  // For a TensorTrait with a position and a constant shape.
  template <typename Trait = T, typename = typename Trait::LiteLayoutType>
  LocalTensor(uint32_t offset, ASCSIM_SITE)
      : LocalTensor(Trait::tPos, offset, typename Trait::LiteLayoutType().GetSize(), site) {}

  // The same for a shape that is known only now.
  template <typename Layout, typename Trait = T, typename = decltype(std::declval<Layout>().GetSize()),
            typename = typename Trait::LiteLayoutType>
  LocalTensor(uint32_t offset, const Layout& layout, ASCSIM_SITE)
      : LocalTensor(Trait::tPos, offset, layout.GetSize(), site) {}

  // Computes `a + b` and the like into all of this tensor.
  template <typename Expression, typename = decltype(&Expression::WriteTo)>
  const LocalTensor& operator=(const Expression& expression) const {  // NOLINT(misc-unconventional-assign-operator)
    expression.WriteTo(operand(), GetSize());
    return *this;
  }

  PrimType GetValue(uint32_t index, ASCSIM_SITE) const {
    if (const void* bytes = Unchecked<ascsim::Opcode::kScalarLoad>(index, site))
      return ascsim::facade::ElementAt<PrimType>(bytes, index);
    return LoadInFull(index, site);
  }

  template <typename Value>
  void SetValue(uint32_t index, Value value, ASCSIM_SITE) const {
    const auto element = static_cast<PrimType>(value);
    void* bytes = ascsim::kIsPacked<PrimType> ? nullptr : Unchecked<ascsim::Opcode::kScalarStore>(index, site);
    if (bytes == nullptr) return StoreInFull(index, element, site);
    __builtin_memcpy(bytes, &element, sizeof(PrimType));
  }

  PrimType& operator()(uint32_t index, ASCSIM_SITE) const {
    void* bytes = Unchecked<ascsim::Opcode::kScalarReference>(index, site);
    return bytes != nullptr ? *static_cast<PrimType*>(bytes) : ReferInFull(index, site);
  }

  LocalTensor operator[](uint32_t offset) const {
    // The device's addresses have 32 bits, so a negative offset steps back.
    const auto bytes = static_cast<int32_t>(ascsim::facade::BytesOf<PrimType>(static_cast<int32_t>(offset)));
    LocalTensor rest = *this;
    rest.address_.address += bytes;
    rest.address_.bufferAddr += bytes;
    rest.address_.dataLen = static_cast<int64_t>(address_.dataLen) > bytes ? address_.dataLen - bytes : 0;
    return rest;
  }

  template <typename Other>
  LocalTensor<Other> ReinterpretCast() const {
    LocalTensor<Other> other;
    other.address_ = address_;
    return other;
  }

  template <typename Other>
  void SetAddrWithOffset(const LocalTensor<Other>& source, uint32_t offset) {
    *this = source[offset].template ReinterpretCast<T>();
  }

  void SetAddr(const TBuffAddr& address) { address_ = address; }
  TBufHandle GetBufferHandle() const { return address_.bufferHandle; }

  // `offset` counts bytes, in the memory that `address_.logicPos` names now or later.
  void InitBuffer(uint32_t offset, uint32_t count) { address_ = {Bytes(count), offset, nullptr, address_.logicPos}; }

#ifdef ASCENDC_CPU_DEBUG
  PrimType* GetPhyAddr(uint32_t offset = 0) const { return reinterpret_cast<PrimType*>(Exposed(offset)); }
#else
  uint64_t GetPhyAddr(uint32_t offset = 0) const { return Exposed(offset); }
#endif

  int32_t GetPosition() const { return address_.logicPos; }
  uint32_t GetSize() const { return ascsim::facade::ElementsIn<PrimType>(address_.dataLen); }
  void SetSize(uint32_t count) { SetBufferLen(Bytes(count)); }
  uint32_t GetLength() const { return address_.dataLen; }
  void SetBufferLen(uint32_t bytes) {
    ascsim::LocalView resized = view();
    resized.bytes = bytes;
    resized.owner = ascsim::WidenPart(resized);
    address_ = TBuffAddr::Of(resized, static_cast<TPosition>(address_.logicPos));
  }
  void SetUserTag(TTagType tag) { ascsim::UserTag(view().owner) = tag; }
  TTagType GetUserTag() const { return ascsim::UserTag(view().owner); }
  void SetShapeInfo(const ShapeInfo& info) { shape_ = info; }
  ShapeInfo GetShapeInfo() const { return shape_; }

  // Debugging aids of the vendor's CPU mode. ToFile returns 0 if it could write the file.
  void Print(uint32_t count = UINT32_MAX, ASCSIM_SITE) const {
    ascsim::facade::PrintBlocks(operand(), count < GetSize() ? count : GetSize(), site);
  }
  int32_t ToFile(const char* file, ASCSIM_SITE) const {
    return ascsim::facade::WriteToFile(operand(), GetSize(), file, site);
  }
  template <typename String, typename = typename String::value_type>
  int32_t ToFile(const String& file, ASCSIM_SITE) const {
    return ToFile(file.c_str(), site);
  }

  // For the facade itself.
  ascsim::Operand operand() const {
    address_.Settle();
    return {address_.address, address_.owner, ascsim::kDTypeOf<PrimType>, address_.space};
  }
  ascsim::LocalView view() const {
    const ascsim::Operand at = operand();
    return {at.address, at.owner, address_.dataLen, at.space};
  }

  // Public as the vendor's is. Kernels that lay out memory themselves write its fields.
  TBuffAddr address_;

 private:
  static uint32_t Bytes(uint32_t count) { return static_cast<uint32_t>(ascsim::facade::BytesOf<PrimType>(count)); }

  // The element, if its access lies in an unchecked range, and otherwise null.
  template <ascsim::Opcode kOpcode>
  __attribute__((always_inline)) void* Unchecked(uint32_t index, ascsim::Site site) const {
    const uintptr_t address = address_.address + ascsim::facade::BytesOf<PrimType>(index);
    const bool is_unchecked =
        address_.IsSettled() && ascsim::CountsAsUnchecked<kOpcode, sizeof(PrimType)>(address, address_.owner, site);
    if (__builtin_expect(!is_unchecked, 0)) return nullptr;
    if (address == 0) __builtin_unreachable();  // Spares the caller its test.
    return reinterpret_cast<void*>(address);
  }

  // These stay out of the kernel's loops, which then need fewer registers.
  __attribute__((noinline)) PrimType LoadInFull(uint32_t index, ascsim::Site site) const {
    return ascsim::facade::LoadScalar<PrimType>(operand(), index, site);
  }
  __attribute__((noinline)) void StoreInFull(uint32_t index, PrimType value, ascsim::Site site) const {
    ascsim::facade::StoreScalar(operand(), index, value, site);
  }
  __attribute__((noinline)) PrimType& ReferInFull(uint32_t index, ascsim::Site site) const {
    return ascsim::facade::ReferToScalar<PrimType>(operand(), index, site);
  }

  uint64_t Exposed(uint32_t offset) const {
    const ascsim::LocalView at = view();
    ascsim::ExposeBuffer(at.owner);
    return at.address + Bytes(offset);
  }

  ShapeInfo shape_;
};

enum class CacheMode : uint8_t {
  CACHE_MODE_DISABLE = 0,
  CACHE_MODE_NORMAL = 1,
  CACHE_MODE_LAST = 2,
  CACHE_MODE_PERSISTENT = 4,
};
enum class CacheRwMode : uint8_t { READ = 1, WRITE = 2, RW = 3 };

template <typename T>
class GlobalTensor {
 public:
  using PrimType = PrimT<T>;

  // As on the device, only a new count changes the size. A slice has the size of the whole.
  void SetGlobalBuffer(const PrimType* buffer) {
    address_ = const_cast<PrimType*>(buffer);
    origin_ = reinterpret_cast<uintptr_t>(buffer);
  }
  void SetGlobalBuffer(const PrimType* buffer, uint64_t count) {
    SetGlobalBuffer(buffer);
    count_ = count;
  }

  PrimType GetValue(uint64_t index, ASCSIM_SITE) const {
    return ascsim::facade::LoadScalar<PrimType>(operand(), index, site);
  }

  void SetValue(uint64_t index, PrimType value, ASCSIM_SITE) const {
    ascsim::facade::StoreScalar(operand(), index, value, site);
  }

  PrimType& operator()(uint64_t index, ASCSIM_SITE) const {
    return ascsim::facade::ReferToScalar<PrimType>(operand(), index, site);
  }

  GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor rest = *this;
    rest.SetAddr(offset);
    return rest;
  }

  // Steps on by `offset` elements.
  void SetAddr(uint64_t offset) { address_ = GetPhyAddr(offset); }

  template <typename Other>
  GlobalTensor<Other> ReinterpretCast() const {
    GlobalTensor<Other> other;
    other.origin_ = origin_;
    other.address_ = reinterpret_cast<PrimT<Other>*>(Address());
    if (count_ != kUnsized)
      other.count_ = ascsim::facade::ElementsIn<PrimT<Other>>(ascsim::facade::BytesOf<PrimType>(count_));
    return other;
  }

  __gm__ PrimType* GetPhyAddr(uint64_t offset = 0) const {
    return reinterpret_cast<PrimType*>(Address() + ascsim::facade::BytesOf<PrimType>(offset));
  }

  uint64_t GetSize(ASCSIM_SITE) const {
    if (count_ != kUnsized) return count_;
    ascsim::facade::ReportUnsizedTensor(site);
    return 0;
  }

  void SetShapeInfo(const ShapeInfo& info) { shape_ = info; }
  ShapeInfo GetShapeInfo() const { return shape_; }

  // A hint that changes timing only.
  template <CacheRwMode kAccess = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode mode) {
    ascsim::facade::HintL2(origin_, kAccess != CacheRwMode::WRITE, kAccess != CacheRwMode::READ,
                           mode == CacheMode::CACHE_MODE_DISABLE);
  }

  // For the facade itself.
  ascsim::Operand operand() const { return {Address(), origin_, ascsim::kDTypeOf<PrimType>, ascsim::Space::kGm}; }

  // Public as the vendor's is.
  __gm__ PrimType* address_ = nullptr;

 private:
  template <typename>
  friend class GlobalTensor;

  static constexpr uint64_t kUnsized = ~uint64_t{0};

  uintptr_t Address() const { return reinterpret_cast<uintptr_t>(address_); }

  uintptr_t origin_ = 0;
  uint64_t count_ = kUnsized;
  ShapeInfo shape_;
};

}  // namespace AscendC

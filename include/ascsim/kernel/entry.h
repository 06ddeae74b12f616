// How a compiled kernel describes its entry point to the runtime.
#pragma once

#include <initializer_list>
#include <new>
#include <utility>

#include "ascsim/kernel/numbers.h"
#include "ascsim/kernel/runtime.h"

namespace ascsim {

struct DeclaredType {
  KernelType cores = KernelType::kVector;
  SyncUnit sync_unit = SyncUnit::kOn;
};

struct KeyedKernelType {
  uint64_t tiling_key;
  DeclaredType type;
};

// What the source says of one __global__ function.
struct KernelDeclaration {
  const char* name;
  DeclaredType type;
  std::initializer_list<KeyedKernelType> keyed_types;
  std::initializer_list<const char*> parameter_names;

  DeclaredType TypeFor(uint64_t tiling_key) const {
    for (const KeyedKernelType& keyed : keyed_types) {
      if (keyed.tiling_key == tiling_key) return keyed.type;
    }
    return type;
  }
};

struct ParameterInfo {
  enum Kind : uint8_t { kPointer, kScalar, kStruct };

  Kind kind;
  DType dtype;  // Of the scalar, or of what the pointer points to.
  size_t size;
};

struct FieldInfo {
  size_t offset;
  DType dtype;
  size_t count;  // Elements, over all the dimensions of an array.
};

struct StructInfo {
  size_t size;
  void (*construct)(void* zeroed_bytes);
  std::initializer_list<FieldInfo> fields;
};

struct Signature {
  const ParameterInfo* parameters;
  size_t count;
  void (*call)(void* const* arguments);  // Each argument is the address of its value.
};

struct EntryInfo {
  KernelDeclaration declaration;
  Signature signature;
  std::initializer_list<StructInfo> structs;  // In the order of the queries.
};

namespace entry {

template <class T>
constexpr DType NumberType() {
  if constexpr (std::is_enum_v<T>) {
    return kDTypeOf<std::underlying_type_t<T>>;
  } else {
    return kDTypeOf<T>;
  }
}

template <class T>
constexpr ParameterInfo DescribeParameter() {
  if constexpr (std::is_pointer_v<T>) {
    return {ParameterInfo::kPointer, kDTypeOf<std::remove_pointer_t<T>>, sizeof(void*)};
  } else {
    return {NumberType<T>() == DType::kOpaque ? ParameterInfo::kStruct : ParameterInfo::kScalar, NumberType<T>(),
            sizeof(T)};
  }
}

template <size_t kIndex, class... Types>
struct Nth {
  using Type = void;
};
template <size_t kIndex, class First, class... Rest>
struct Nth<kIndex, First, Rest...> {
  using Type = std::conditional_t<kIndex == 0, First, typename Nth<kIndex - 1, Rest...>::Type>;
};

template <auto kFunction, class... Parameters>
struct Function {
  template <size_t kIndex>
  using Parameter = typename Nth<kIndex, Parameters...>::Type;

  template <size_t... kIndex>
  static void Unpack([[maybe_unused]] void* const* arguments, std::index_sequence<kIndex...>) {
    kFunction(*static_cast<Parameters*>(arguments[kIndex])...);
  }
  static void Call(void* const* arguments) { Unpack(arguments, std::index_sequence_for<Parameters...>()); }

  static constexpr ParameterInfo kParameters[] = {DescribeParameter<Parameters>()..., {}};
  static constexpr Signature kSignature = {kParameters, sizeof...(Parameters), Call};
};

template <auto kFunction, class Result, class... Parameters>
Function<kFunction, std::decay_t<Parameters>...> Deduce(Result (*)(Parameters...));

template <auto kFunction>
using FunctionAt = decltype(Deduce<kFunction>(kFunction));

// An entry may share its name with functions of the C library, such as abs and select. Those return values.
template <class... Parameters>
constexpr auto EntryAmong(void (*overloads)(Parameters...)) {
  return overloads;
}

// The struct that a parameter takes or points to. Behind a plain address, it is the kernel's tiling struct.
template <class Parameter, class Tiling, class Pointee = std::remove_cv_t<std::remove_pointer_t<Parameter>>>
using StructOf = std::conditional_t<std::is_class_v<Pointee>, Pointee, Tiling>;

// Calls the code of the pass that was compiled for this kind of core. Null stands for a pass that was not.
template <void (*kOnCube)(void* const*), void (*kOnVector)(void* const*)>
void CallOnThisCore(void* const* arguments) {
  void (*const call)(void* const*) = ThisCore().kind == CoreKind::kCube ? kOnCube : kOnVector;
  call != nullptr ? call(arguments) : FailUncompiledCore();
}

template <class T>
void Construct(void* zeroed_bytes) {
  new (zeroed_bytes) T();
}

template <class Member>
constexpr FieldInfo DescribeField(size_t offset) {
  using Whole = std::remove_reference_t<Member>;
  using Element = std::remove_cv_t<std::remove_all_extents_t<Whole>>;
  constexpr size_t kElementSize = sizeof(Element);
  return {offset, NumberType<Element>(), sizeof(Whole) / kElementSize};
}

}  // namespace entry
}  // namespace ascsim

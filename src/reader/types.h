// What the device's compiler would make of a type.
#pragma once

#include "reader/syntax.h"

namespace ascsim::reader {

enum class Number : uint8_t { kNone, kSigned, kUnsigned, kFloat, kDouble, kHalf, kBfloat16 };

Number NumberOf(const Type& type);

// NumPy's name, such as "float16". Empty for what is no such number.
std::string ElementName(const Type& type);

// As a user would write it, such as "half" or "uint32_t".
std::string NumberName(const Type& type);

// A name of the type that is valid at the end of the source.
std::string FullName(const Type& type);

// The qualifier of an object, such as "__gm__". It is empty if the type surely has none, and there is no answer if it
// may have lost one on its way through a template or `auto`: for us a qualifier is only a note on a type.
std::optional<std::string> AddressSpaceOf(const Type& object);

// The same for what a pointer points to. There is no answer for other types.
std::optional<std::string> AddressSpaceBehind(const Type& pointer);

// The bytes that an object takes on the device's stack, at least. ascsim's own classes count for nothing, as the
// vendor's have other sizes.
uint64_t StackBytes(const Type& type);

}  // namespace ascsim::reader

#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "ascsim/kernel/types.h"

namespace ascsim::isa {

class TypeSet {
 public:
  static constexpr size_t kCapacity = 64;

  constexpr TypeSet() = default;
  constexpr TypeSet(std::initializer_list<DType> types) {
    for (const DType type : types) bits_ |= uint64_t{1} << static_cast<unsigned>(type);
  }

  constexpr bool Has(DType type) const { return ((bits_ >> static_cast<unsigned>(type)) & 1) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr TypeSet operator|(TypeSet other) const {
    other.bits_ |= bits_;
    return other;
  }

  std::vector<DType> Members() const;
  std::string Names() const;  // Such as "half, float".

 private:
  uint64_t bits_ = 0;
};

}  // namespace ascsim::isa

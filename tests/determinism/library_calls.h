// A small kernel for each call of the high-level library, in each of its types.
#pragma once

#include "base/hash.h"
#include "library/high_level/testing.h"

namespace ascsim::test {

// The hash of what a kernel keeps. Padding is left out, as its bytes are undefined.
class Results {
 public:
  template <typename T>
  void Keep(const LocalTensor<T>& tensor, size_t count) {
    hasher_.Add(Out(tensor, count).data(), count * sizeof(T));
  }

  template <typename T>
  void Keep(const LocalTensor<T>& tensor, uint32_t rows, uint32_t columns, uint32_t pitch) {
    for (uint32_t row = 0; row < rows; ++row) Keep(tensor[row * pitch], columns);
  }

  std::string Hex() const { return hasher_.Hex(); }

 private:
  Hasher hasher_;
};

using LibraryKernel = std::function<void(Results&)>;

struct LibraryCall {
  std::string_view name;  // As in the catalogue.
  DType type;             // Of the main source.
  LibraryKernel kernel;
};

using LibraryCalls = std::vector<LibraryCall>;

template <typename T>
void AddCalls(LibraryCalls& calls, std::initializer_list<std::pair<std::string_view, LibraryKernel>> kernels) {
  for (const auto& [name, kernel] : kernels) calls.push_back({name, kDTypeOf<T>, kernel});
}

// The seed is explicit, because hosts evaluate a call's arguments in different orders.
template <typename T>
LocalTensor<T> Between(size_t count, double least, double most, uint32_t seed) {
  return In(Uniform<T>(count, least, most, seed));
}

void AddFunctions(LibraryCalls& calls);
void AddRowCalls(LibraryCalls& calls);
void AddMoves(LibraryCalls& calls);

}  // namespace ascsim::test

// Local memory through raw pointers. The tests of this folder check their results from inside the kernel.
#pragma once

#include "c_api/asc_simd.h"
#include "support/kernel.h"

namespace ascsim::test {

inline void OnCore(const std::function<void()>& kernel, KernelType type = KernelType::kVector) {
  EXPECT_THAT(Launch(Unchecked(Blocks(1, type)), kernel).diagnostics, testing::IsEmpty());
}

template <typename T>
T* Put(const std::vector<T>& values, Space space = Space::kUb) {
  auto* memory = reinterpret_cast<T*>(ReserveLocal(space, (values.size() * sizeof(T) + 1023) / 1024 * 1024, Site()));
  std::copy(values.begin(), values.end(), memory);
  return memory;
}

template <typename T>
std::vector<T> Table(int count, const std::function<double(int)>& value) {
  std::vector<T> values(count);
  for (int i = 0; i < count; ++i) values[i] = static_cast<T>(value(i));
  return values;
}

template <typename T>
T* PutTable(int count, const std::function<double(int)>& value, Space space = Space::kUb) {
  return Put(Table<T>(count, value), space);
}

template <typename T>
T* PutAll(int count, double value = 0, Space space = Space::kUb) {
  return Put(std::vector<T>(count, static_cast<T>(value)), space);
}

template <typename T>
testing::AssertionResult Holds(const T* memory, int count, const std::function<double(int)>& expected) {
  for (int i = 0; i < count; ++i) {
    if (static_cast<double>(memory[i]) != expected(i)) {
      return testing::AssertionFailure() << "element " << i << " is " << static_cast<double>(memory[i]) << ", not "
                                         << expected(i);
    }
  }
  return testing::AssertionSuccess();
}

inline double Index(int i) { return i; }

}  // namespace ascsim::test

// Putting matrices straight into the Cube's memories, and reading them back. Each test includes this first.
#pragma once

#define ENABLE_CV_COMM_VIA_SSBUF true

// clang-format off
#include "isa/a950/on_950.h"
// clang-format on

#include "c_api/asc_simd.h"
#include "observers/check/outputs.h"
#include "support/cube.h"

namespace ascsim::test {

using AscendC::TPosition;

// A matrix as strips of `width` columns, each with room for `strip_rows` rows.
template <typename T>
std::vector<T> InStrips(const std::vector<T>& matrix, size_t columns, size_t strip_rows,
                        size_t width = 32 / sizeof(T)) {
  std::vector<T> strips((columns + width - 1) / width * strip_rows * width);
  for (size_t i = 0; i < matrix.size(); ++i) {
    const size_t row = i / columns;
    const size_t column = i % columns;
    strips[(column / width * strip_rows + row) * width + column % width] = matrix[i];
  }
  return strips;
}

template <typename T>
std::vector<T> Part(const std::vector<T>& matrix, size_t pitch, size_t row, size_t rows, size_t column,
                    size_t columns) {
  std::vector<T> part(rows * columns);
  for (size_t i = 0; i < part.size(); ++i) part[i] = matrix[(row + i / columns) * pitch + column + i % columns];
  return part;
}

// Two values of 4 bits to a byte, the first in the low half.
inline std::vector<uint8_t> Paired(const std::vector<uint8_t>& nibbles) {
  std::vector<uint8_t> bytes(nibbles.size() / 2);
  for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = (nibbles[2 * i] & 15) | nibbles[2 * i + 1] << 4;
  return bytes;
}

template <typename T>
T* Raw(const AscendC::LocalTensor<T>& tensor) {
  return reinterpret_cast<T*>(tensor.operand().address);
}

template <typename T>
T* Raw(const Gm<T>& memory) {
  return reinterpret_cast<T*>(memory.address());
}

// The next two are for use inside a kernel. No instruction runs, so the checks must be off.

template <typename T>
AscendC::LocalTensor<T> Put(TPosition position, const std::vector<T>& values, uint32_t offset = 0) {
  const AscendC::LocalTensor<T> tensor(position, offset, values.size());
  std::memcpy(reinterpret_cast<void*>(tensor.operand().address), values.data(), values.size() * sizeof(T));
  return tensor;
}

template <typename T>
std::vector<T> Peek(const AscendC::LocalTensor<T>& tensor) {
  const auto* first = reinterpret_cast<const T*>(tensor.operand().address);
  return {first, first + tensor.GetSize()};
}

inline void OnBothPathsOfCube(const std::function<void()>& kernel) {
  for (const bool fast : {true, false}) {
    LaunchConfig config = Unchecked(On950(1, KernelType::kCube));
    config.run.fast_paths = fast;
    EXPECT_THAT(Launch(config, kernel).diagnostics, IsEmpty());
  }
}

// Expects `call` to turn zeros at `position` into `expected`.
template <typename T, typename Call>
void ExpectIn(TPosition position, const std::vector<T>& expected, const Call& call, ASCSIM_SITE) {
  std::vector<T> zeros(expected.size());
  OnBothPathsOfCube([&] {
    const auto dst = Put(position, zeros, position == TPosition::A1 ? 1 << 18 : 0);
    call(dst);
    EXPECT_TRUE(Bits(Peek(dst)) == Bits(expected)) << "from line " << site.line();
  });
}

inline std::vector<Diagnostic> FindingsOfCube(const std::function<void()>& kernel) {
  return Launch(On950(1, KernelType::kCube), kernel).diagnostics;
}

// With what a review of the output finds.
inline std::vector<Diagnostic> Reviewed(std::vector<Diagnostic> findings, const Gm<float>& output) {
  const RunOptions defaults = On950().run;
  check::OutputReview review(defaults);
  review.OfOutput(output.buffer());
  findings.insert(findings.end(), review.diagnostics().begin(), review.diagnostics().end());
  return findings;
}

}  // namespace ascsim::test

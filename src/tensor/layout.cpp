// The device's padded and blocked arrangements of a tensor.
#include <algorithm>
#include <cctype>
#include <cstring>

#include "base/fail.h"
#include "tensor/stored.h"

namespace ascsim {
namespace {

constexpr int64_t kFractalRows = 16;

int64_t BlocksOf(int64_t size, int64_t block) { return (size + block - 1) / block; }

int64_t ProductOf(const Shape& shape, size_t first, size_t last) {
  return static_cast<int64_t>(ElementCount(Shape(shape.data() + first, shape.data() + last)));
}

// Each layout is a walk over {outer, rows, columns}, with columns cut into blocks.
struct Walk {
  int64_t outer = 1;
  int64_t rows = 1;
  int64_t columns = 1;
  int64_t block = 1;        // Columns that lie side by side in the file.
  int64_t padded_rows = 1;  // Rows of one block in the file.
  bool transposed = false;  // The tensor is {outer, columns, rows}.
};

Walk WalkOf(DType dtype, const Shape& shape, const Layout& layout) {
  constexpr uint64_t kWidestBlock = uint64_t{1} << 40;
  if (std::max(layout.c0, layout.row_pitch) > kWidestBlock) Fail("the row pitch or C0 is too large");
  ElementCount(shape);
  const size_t rank = shape.size();
  if (layout.format == TensorFormat::kNd) {
    if (layout.c0 != 0) Fail("C0 applies to FRACTAL_NZ and NC1HWC0, not to ND");
    const int64_t columns = rank == 0 ? 1 : shape.back();
    const int64_t rows = rank == 0 ? 1 : ProductOf(shape, 0, rank - 1);
    const int64_t pitch =
        layout.row_pitch != 0 ? static_cast<int64_t>(layout.row_pitch) : std::max<int64_t>(columns, 1);
    if (pitch < columns) Fail("a row pitch of {} elements is shorter than a row of {}", pitch, columns);
    return {1, rows, columns, pitch, rows};
  }
  if (layout.row_pitch != 0) Fail("a row pitch applies to ND only");
  const int64_t c0 = layout.c0 != 0 ? static_cast<int64_t>(layout.c0) : 256 / BitWidth(dtype);
  if (layout.format == TensorFormat::kFractalNz) {
    if (rank < 2) Fail("FRACTAL_NZ needs a shape of at least two axes, not {}", FormatShape(shape));
    const int64_t rows = shape[rank - 2];
    return {ProductOf(shape, 0, rank - 2), rows, shape.back(), c0, BlocksOf(rows, kFractalRows) * kFractalRows};
  }
  if (rank != 4) Fail("NC1HWC0 needs a shape of the form NxCxHxW, not {}", FormatShape(shape));
  const int64_t pixels = ProductOf(shape, 2, rank);
  return {shape[0], pixels, shape[1], c0, pixels, true};
}

}  // namespace

TensorFormat ParseFormat(std::string_view name) {
  std::string upper(name);
  std::ranges::transform(upper, upper.begin(), [](unsigned char c) { return std::toupper(c); });
  if (upper == "ND") return TensorFormat::kNd;
  if (upper == "FRACTAL_NZ" || upper == "NZ") return TensorFormat::kFractalNz;
  if (upper == "NC1HWC0" || upper == "5HD") return TensorFormat::kNc1hwc0;
  Fail("unknown format '{}'; the formats are ND, FRACTAL_NZ and NC1HWC0", name);
}

uint64_t StoredCount(DType dtype, const Shape& shape, const Layout& layout) {
  const Walk walk = WalkOf(dtype, shape, layout);
  return ElementCount({walk.outer, BlocksOf(walk.columns, walk.block), walk.padded_rows, walk.block});
}

Tensor Unpad(const Tensor& storage, const Shape& shape, const Layout& layout) {
  const DType dtype = storage.dtype();
  const Walk walk = WalkOf(dtype, shape, layout);
  if (ElementCount(shape) == 0 || (layout.format == TensorFormat::kNd && walk.block == walk.columns)) {
    return ViewAs(storage, dtype, shape);
  }
  Tensor tensor(dtype, shape);
  const size_t width = BitWidth(dtype) / 8;
  const int64_t blocks = BlocksOf(walk.columns, walk.block);
  const int64_t step = walk.transposed ? walk.rows : 1;
  for (int64_t slab = 0; slab < walk.outer * blocks; ++slab) {
    const int64_t column = slab % blocks * walk.block;
    const int64_t run = std::min(walk.block, walk.columns - column);
    for (int64_t row = 0; row < walk.rows; ++row) {
      const int64_t from = (slab * walk.padded_rows + row) * walk.block;
      const int64_t to =
          slab / blocks * walk.rows * walk.columns + column * step + (walk.transposed ? row : row * walk.columns);
      if (step == 1 && width != 0) {
        std::memcpy(tensor.data() + to * width, storage.data() + from * width, run * width);
      } else {
        for (int64_t i = 0; i < run; ++i) tensor.SetBits(to + i * step, storage.Bits(from + i));
      }
    }
  }
  return tensor;
}

}  // namespace ascsim

#include "support/vendor_resize.h"

#include <cmath>

#include "base/align.h"
#include "base/fail.h"
#include "support/paths.h"
#include "tiling/matmul/matmul_tiling.h"
#include "vendor/kernels/resize/resize_tiling.h"

namespace ascsim::test {
namespace {

constexpr int64_t kCubeCores = 24;

int64_t Parts(int64_t size, int64_t part) { return static_cast<int64_t>(DivideUp(size, part)); }

struct Slides {
  Slides(int64_t outputs, int64_t slide, int64_t rows, int64_t least_rows)
      : all(Parts(outputs, slide)),
        each(all / kCubeCores),
        shared(all % kCubeCores),
        shared_rows(std::max(Parts(rows, kCubeCores / std::max<int64_t>(shared, 1)), least_rows)),
        group(Parts(rows, shared_rows)),
        cores(each > 0 ? kCubeCores : shared * group) {}

  int64_t all;
  int64_t each;
  int64_t shared;
  int64_t shared_rows;  // For each core of a group.
  int64_t group;
  int64_t cores;
};

#define STORE_SLIDES(tiling, slides, Axis)                       \
  (tiling).slideNum##Axis = (slides).all;                        \
  (tiling).eachCoreSlideNum##Axis = (slides).each;               \
  (tiling).tailStartSlideNum##Axis = (slides).each * kCubeCores; \
  (tiling).remainder##Axis = (slides).shared;                    \
  (tiling).groupCoreNum##Axis = (slides).group;                  \
  (tiling).tailAvergingRows##Axis = (slides).shared_rows

AscendC::tiling::TCubeTiling TileProduct(DType type, int64_t m, int64_t n, int64_t k) {
  using namespace matmul_tiling;
  const DataType element = type == DType::kFloat32 ? DataType::DT_FLOAT : DataType::DT_FLOAT16;
  MatmulApiTiling search;
  search.SetAType(TPosition::GM, CubeFormat::ND, element);
  search.SetBType(TPosition::GM, CubeFormat::ND, element);
  search.SetCType(TPosition::GM, CubeFormat::ND, element);
  search.SetShape(static_cast<int32_t>(m), static_cast<int32_t>(n), static_cast<int32_t>(k));
  AscendC::tiling::TCubeTiling tiling;
  if (search.GetTiling(tiling) != 0) Fail("no tiling for {} x {} x {}", m, n, k);
  return tiling;
}

template <typename Tiling>
Case ResizeCase(const Tensor& x, const Tiling& tiling, uint64_t key, int64_t blocks, uint64_t workspace) {
  const std::filesystem::path own = SourceDir() / "tests/vendor/kernels/resize";
  Case setup{.kernel = {{.files = {own / "entry.cpp"}, .include_dirs = {own, SharedDir() / "vendor_kernels"}}},
             .blocks = static_cast<uint32_t>(blocks),
             .tiling_key = key};
  const auto* bytes = reinterpret_cast<const uint8_t*>(&tiling);
  setup.inputs = {{"x", x}};
  setup.outputs = {{"y", x.dtype(), {std::begin(tiling.output_shapes), std::end(tiling.output_shapes)}}};
  setup.arguments = {Argument::OfTensor("x"), Argument::OfTensor("y"),
                     Argument::OfWorkspace(kSystemWorkspaceBytes + workspace),
                     Argument::OfBytes({bytes, bytes + sizeof(tiling)})};
  return setup;
}

struct Filter {
  Filter(int64_t inputs, int64_t outputs)
      : inputs(inputs),
        scale(static_cast<float>(inputs) / static_cast<float>(outputs)),
        support(std::max(scale, 1.0F)),
        taps(2 * static_cast<int64_t>(std::ceil(support)) + 1) {}

  int64_t InputsOfSlide(int64_t slide) const {
    return std::min(inputs, static_cast<int64_t>(std::ceil(static_cast<float>(slide) * scale)) + taps);
  }

  int64_t inputs;
  float scale;
  float support;
  int64_t taps;
};

#define STORE_FILTER(tiling, filter, axis)         \
  (tiling).scale_##axis = (filter).scale;          \
  (tiling).invscale_##axis = 1 / (filter).support; \
  (tiling).support_##axis = (filter).support;      \
  (tiling).max_interp_size_##axis = (filter).taps

}  // namespace

Case VendorUpsampleLinear1d(const Tensor& x, int64_t width, bool align_corners, int64_t slide) {
  const Shape& shape = x.shape();
  const int64_t rows = shape[0] * shape[1];
  const int64_t ends = align_corners ? 1 : 0;
  const float scale = width == ends ? 0 : static_cast<float>(shape[2] - ends) / static_cast<float>(width - ends);
  if (slide == 0) slide = scale <= 1 ? 128 : scale <= 5 ? 64 : scale <= 20 ? 32 : 16;
  const int64_t depth = static_cast<int64_t>(static_cast<float>(slide) * scale) + 3;
  const Slides slides(width, slide, rows, slide);

  UpsampleLinear1dTilingData tiling = {{shape[0], shape[1], shape[2]}, {shape[0], shape[1], width}, rows, slide};
  STORE_SLIDES(tiling, slides, W);
  tiling.need_core_num_w = slides.cores;
  tiling.radio_matrix_size_w = slide * depth;
  tiling.scale_w = scale;
  tiling.align_corners = align_corners;
  tiling.matmulTiling_w = TileProduct(DType::kFloat32, rows, slide, depth);
  return ResizeCase(x, tiling, 2, slides.cores, slides.cores * slide * depth * sizeof(float));
}

// As in the vendor's tiling, the fields of a pass that is left out stay zero.
Case VendorResizeAntialiased(const Tensor& x, int64_t height, int64_t width) {
  const Shape& shape = x.shape();
  const int64_t images = shape[0] * shape[1];
  const Filter down(shape[2], height);
  const Filter across(shape[3], width);
  const float steepest = std::max(down.scale, across.scale);
  const int64_t slide = steepest <= 5 ? 64 : steepest <= 8 ? 48 : steepest <= 20 ? 32 : 16;

  UpsampleBilinearAATilingData tiling = {{shape[0], shape[1], shape[2], shape[3]},
                                         {shape[0], shape[1], height, width},
                                         slide,
                                         x.dtype() == DType::kFloat16   ? 1
                                         : x.dtype() == DType::kFloat32 ? 2
                                                                        : 3,
                                         RoundUp(ByteSize(x.dtype(), images * shape[2] * width), 512)};
  STORE_FILTER(tiling, across, w);
  STORE_FILTER(tiling, down, h);
  if (width != shape[3]) {
    const Slides slides(width, slide, images * shape[2], slide);
    STORE_SLIDES(tiling, slides, W);
    tiling.need_core_num_w = slides.cores;
    tiling.radio_matrix_size_w = slide * across.InputsOfSlide(slide);
    tiling.matmulTiling_w = TileProduct(x.dtype(), images * shape[2], slide, across.InputsOfSlide(slide));
  }
  if (height != shape[2] || width == shape[3]) {
    const Slides slides(height, slide, images, 1);
    STORE_SLIDES(tiling, slides, H);
    tiling.need_core_num_h = slides.cores;
    tiling.radio_matrix_size_h = slide * down.InputsOfSlide(slide);
    tiling.matmulTiling_h = TileProduct(x.dtype(), slide, width, down.InputsOfSlide(slide));
  }
  const int64_t blocks = std::max(tiling.need_core_num_w, tiling.need_core_num_h);
  const uint64_t weights = RoundUp(std::max(tiling.radio_matrix_size_w, tiling.radio_matrix_size_h), 128);
  return ResizeCase(x, tiling, 1, blocks, tiling.intermediate_matrix_size + blocks * weights * sizeof(float));
}

}  // namespace ascsim::test

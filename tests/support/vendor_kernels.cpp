#include "support/vendor_kernels.h"

#include <algorithm>
#include <cstring>

#include "base/align.h"
#include "base/fail.h"
#include "support/cli.h"
#include "vendor/kernels/cast/cast_tiling_data.h"
#include "vendor/kernels/dynamic_quant/dynamic_quant_tiling.h"

namespace ascsim::test {
namespace {

using enum DType;

constexpr uint32_t kUsableUb = 192 * 1024 - 256;

// cast.h has one class for each set of scratch buffers.
struct CastClass {
  const char* name;
  uint32_t scratch_bytes;  // For each element.
  std::vector<CastPair> pairs;
};

// clang-format off
const std::vector<CastClass> kCastClasses = {
    {"KernelCast0TBuf", 0,
     {{kFloat16, kFloat32}, {kFloat16, kInt32}, {kFloat16, kInt16}, {kFloat16, kBool}, {kFloat32, kFloat16},
      {kFloat32, kBfloat16}, {kFloat32, kInt16}, {kFloat32, kInt32}, {kFloat32, kInt64}, {kInt32, kFloat32},
      {kInt32, kInt16}, {kInt32, kInt64}, {kInt8, kFloat16}, {kUint8, kFloat16}, {kBool, kFloat16}, {kInt64, kFloat32},
      {kInt64, kInt32}, {kBfloat16, kFloat32}, {kBfloat16, kInt32}, {kInt16, kFloat16}, {kInt16, kFloat32}}},
    {"KernelCast1TBuf4B", 4,
     {{kFloat16, kBfloat16}, {kInt32, kFloat16}, {kInt32, kBfloat16}, {kInt64, kFloat16}, {kInt64, kBfloat16},
      {kInt64, kInt16}, {kBfloat16, kFloat16}, {kInt16, kInt32}, {kInt16, kInt64}}},
    {"KernelCast2TBuf2B", 4,
     {{kFloat16, kInt8}, {kFloat16, kUint8}, {kFloat32, kBool}, {kInt32, kBool}, {kInt16, kInt8}, {kInt16, kUint8}}},
    {"KernelCast3TBuf2B", 6, {{kFloat32, kInt8}, {kFloat32, kUint8}, {kInt32, kInt8}, {kInt32, kUint8}}},
    {"KernelCast1TBuf2B", 2,
     {{kInt8, kFloat32}, {kUint8, kFloat32}, {kBool, kFloat32}, {kInt8, kInt32}, {kUint8, kInt32}, {kBool, kInt32},
      {kInt8, kInt16}, {kUint8, kInt16}, {kInt8, kBool}}},
    {"KernelCast1TBuf2B1TBuf4B", 6,
     {{kInt8, kInt64}, {kUint8, kInt64}, {kBool, kInt64}, {kInt8, kBfloat16}, {kUint8, kBfloat16}, {kBool, kBfloat16},
      {kInt64, kBool}, {kBfloat16, kBool}}},
    {"KernelCast3TBuf2B1TBuf4B", 10, {{kInt64, kInt8}, {kInt64, kUint8}, {kBfloat16, kInt8}, {kBfloat16, kUint8}}},
    {"KernelCastTQueBind", 0, {{kInt8, kUint8}, {kUint8, kInt8}, {kBool, kInt8}, {kBool, kUint8}}},
};
// clang-format on

std::string CastPrelude() {
  // Tensors hold bool as int8, and only the macros tell the two apart.
  const auto element = [](DType type) { return KernelName(type == kBool ? kInt8 : type); };
  std::string text;
  std::vector<std::string> kernels;
  for (const CastClass& kernel : kCastClasses) {
    for (const auto [from, to] : kernel.pairs) {
      const std::string space = fmt::format("Pair{}", kernels.size());
      text += fmt::format(
          "#define DTYPE_X {}\n#define DTYPE_Y {}\n#define NsCast {}\n#include \"cast.h\"\n"
          "#undef DTYPE_X\n#undef DTYPE_Y\n#undef NsCast\n#undef __CAST_H__\n",
          KernelName(from), KernelName(to), space);
      const bool is_template = &kernel != &kCastClasses.back();
      kernels.push_back(space + "::" + kernel.name +
                        (is_template ? fmt::format("<{}, {}>", element(from), element(to)) : ""));
    }
  }
  return text + fmt::format("#define CAST_KERNELS {}\n", fmt::join(kernels, ", "));
}

Sources VendorSources(const char* folder) {
  const std::filesystem::path own = SourceDir() / "tests/vendor/kernels" / folder;
  return {.files = {own / "entry.cpp"}, .include_dirs = {own, SharedDir() / "vendor_kernels"}};
}

template <typename Struct>
Argument BytesOf(const Struct& value) {
  const auto* first = reinterpret_cast<const uint8_t*>(&value);
  return Argument::OfBytes({first, first + sizeof(value)});
}

}  // namespace

CaseOptions TestCaseOptions() { return {.compile = {.cache_dir = TestCacheDir()}}; }

std::span<const CastPair> VendorCastPairs() {
  static const std::vector<CastPair> pairs = [] {
    std::vector<CastPair> all;
    for (const CastClass& kernel : kCastClasses) all.insert(all.end(), kernel.pairs.begin(), kernel.pairs.end());
    return all;
  }();
  return pairs;
}

Case VendorCast(const Tensor& x, DType to, uint32_t blocks, uint32_t tile) {
  const auto is_this = [&](CastPair pair) { return pair.from == x.dtype() && pair.to == to; };
  const auto kernel =
      std::ranges::find_if(kCastClasses, [&](const CastClass& k) { return std::ranges::any_of(k.pairs, is_this); });
  if (kernel == kCastClasses.end()) Fail("cast.h has no {} to {}", Name(x.dtype()), Name(to));
  const uint32_t x_bytes = ByteSize(x.dtype(), 1);
  const uint32_t y_bytes = ByteSize(to, 1);
  if (tile == 0) tile = kUsableUb / (2 * x_bytes + 2 * y_bytes + kernel->scratch_bytes) / 32 * 32;

  // As the vendor's tiling does, deal out 32-byte blocks of the narrower type.
  const uint32_t per_block = 32 / std::min(x_bytes, y_bytes);
  const uint32_t total = RoundUp(x.size(), per_block) / per_block;
  blocks = std::min(blocks, total);
  const auto share = [&](uint32_t count) {
    const uint32_t elements = count * per_block;
    return CastShare{elements, (elements - 1) / tile + 1, (elements - 1) % tile + 1};
  };
  const CastTilingData tiling = {share(total / blocks), share(total / blocks + 1), tile, total % blocks};

  Case setup{.kernel = {VendorSources("cast")}, .blocks = blocks};
  setup.kernel.sources.prelude = CastPrelude();
  setup.tiling_key = std::ranges::find_if(VendorCastPairs(), is_this) - VendorCastPairs().begin();
  setup.inputs = {{"x", x}};
  setup.outputs = {{"y", to, x.shape()}};
  setup.arguments = {Argument::OfTensor("x"), Argument::OfTensor("y"), BytesOf(tiling)};
  return setup;
}

Case VendorDynamicQuant(const Tensor& x, const QuantOptions& options) {
  const uint32_t rows = x.shape()[0];
  const uint32_t length = x.shape()[1];
  const uint32_t blocks = std::min(options.blocks, rows);
  const DynamicQuantTilingData tiling = {.rowLen = length,
                                         .headCoreNum = rows % blocks,
                                         .rowPerHeadCore = rows / blocks + 1,
                                         .rowPerTailCore = rows / blocks,
                                         .innerLoopEle = options.chunk,
                                         .innerLoopTimes = length / options.chunk,
                                         .innerLoopTail = length % options.chunk,
                                         .hasSmooth = options.smooth.has_value(),
                                         .ubSize = kUsableUb};

  Case setup{.kernel = {VendorSources("dynamic_quant")}, .blocks = blocks, .auto_sync = false};
  setup.kernel.sources.defines = {fmt::format("DTYPE_X={}", KernelName(x.dtype())),
                                  options.to == kInt4 ? "DTYPE_Y=AscendC::int4b_t" : "DTYPE_Y=int8_t"};
  setup.inputs = {{"x", x}};
  if (options.smooth) setup.inputs.push_back({"smooth", *options.smooth});
  setup.outputs = {{"y", options.to, x.shape()}, {"scale", kFloat32, {rows}}};
  if (options.asymmetric) setup.outputs.push_back({"offset", kFloat32, {rows}});
  setup.arguments = {Argument::OfTensor("x"),
                     options.smooth ? Argument::OfTensor("smooth") : Argument(),
                     Argument::OfTensor("y"),
                     Argument::OfTensor("scale"),
                     options.asymmetric ? Argument::OfTensor("offset") : Argument(),
                     BytesOf(tiling)};
  return setup;
}

}  // namespace ascsim::test

// From the settings of the pre-processing unit to one instruction.
#include "basic/image_load.h"

#include "ascsim/dtype.h"
#include "isa/cube/image.h"
#include "library/cube/refuse.h"

namespace ascsim::facade {
namespace {

using AscendC::AippInputFormat;

bool IsYuv(AippInputFormat format) {
  return format == AippInputFormat::YUV420SP_U8 || format == AippInputFormat::YUV400_U8;
}

void RequireImageParams(const ImageSource& source, const Operand& dst, const AscendC::LoadImageToLocalParams& params,
                        Site site) {
  const auto require = [&](bool holds, const char* text) {
    if (!holds) RefuseCall(Code::kBadArgument, site, "LoadImageToLocal: {}", text);
  };
  const auto is_size = [](uint16_t pixels) { return pixels >= 2 && pixels <= 4095; };
  const bool has_chroma = source.format == AippInputFormat::YUV420SP_U8;
  require(source.result != DType::kOpaque, "SetAippFunctions has to come first");
  require(source.result == dst.type, "the destination's type is not that of the AippParams");
  require(source.pixels.type == DType::kUint8, "the image's type is not uint8_t");
  require(IsYuv(source.format) || source.format == AippInputFormat::RGB888_U8 ||
              source.format == AippInputFormat::XRGB8888_U8,
          "the image's format is unknown");
  require(!has_chroma || source.chroma.address != 0, "YUV420SP needs a second tensor, for U and V");
  require(source.steps.paddingParams.paddingMode <= 3, "paddingMode is above 3");
  require(source.steps.cPaddingParams.cPaddingMode <= 1, "cPaddingMode is above 1");
  require(is_size(params.horizSize) && is_size(params.srcHorizSize) &&
              (is_size(params.vertSize) || source.steps.singleLineParams.isSingleLineCopy),
          "horizSize, vertSize or srcHorizSize is outside [2, 4095]");
  require(params.horizStartPos % 2 == 0, "horizStartPos is odd");
  require(!has_chroma || (params.vertStartPos % 2 == 0 && params.srcHorizSize % 2 == 0),
          "YUV420SP needs an even vertStartPos and srcHorizSize");
  require(source.steps.paddingParams.paddingMode != 0 || (params.topPadSize == 0 && params.botPadSize == 0),
          "constant padding exists only on the left and the right");
}

// The byte that each channel comes from.
std::array<uint32_t, 3> ChannelBytes(AippInputFormat format, const AscendC::AippSwapParams& swaps) {
  if (IsYuv(format)) return {0, swaps.isSwapUV ? 1U : 0U, swaps.isSwapUV ? 0U : 1U};
  const uint32_t first = format == AippInputFormat::XRGB8888_U8 && swaps.isSwapAX ? 1 : 0;
  return {first + (swaps.isSwapRB ? 2 : 0), first + 1, first + (swaps.isSwapRB ? 0 : 2)};
}

std::array<isa::ImageInstruction::Channel, 3> ImageChannels(const ImageSource& source) {
  const AscendC::AippColorSpaceConvParams& c = source.steps.cscParams;
  const AscendC::AippDataTypeConvParams& d = source.steps.dtcParams;
  const std::array<uint32_t, 3> bytes = ChannelBytes(source.format, source.steps.swapParams);
  // clang-format off
  std::array<isa::ImageInstruction::Channel, 3> channels = {{
      {bytes[0], c.cscBiasIn0, {c.cscMatrixR0C0, c.cscMatrixR0C1, c.cscMatrixR0C2}, c.cscBiasOut0, d.dtcMeanCh0,
       BitsOf(d.dtcMinCh0), BitsOf(d.dtcVarCh0)},
      {bytes[1], c.cscBiasIn1, {c.cscMatrixR1C0, c.cscMatrixR1C1, c.cscMatrixR1C2}, c.cscBiasOut1, d.dtcMeanCh1,
       BitsOf(d.dtcMinCh1), BitsOf(d.dtcVarCh1)},
      {bytes[2], c.cscBiasIn2, {c.cscMatrixR2C0, c.cscMatrixR2C1, c.cscMatrixR2C2}, c.cscBiasOut2, d.dtcMeanCh2,
       BitsOf(d.dtcMinCh2), BitsOf(d.dtcVarCh2)}}};
  // clang-format on
  // Only the YUV side of a conversion has a bias.
  for (auto& channel : channels) (IsYuv(source.format) ? channel.bias_out : channel.bias_in) = 0;
  return channels;
}

}  // namespace

void SetImageSource(const ImageSource& source) { Core::Current().State<ImageSource>() = source; }

void LoadImage(const Operand& dst, const AscendC::LoadImageToLocalParams& params, Site site) {
  if (ThisCore().kind != CoreKind::kCube && ThisCore().kernel_type != KernelType::kVector) return;
  const ImageSource& source = Core::Current().State<ImageSource>();
  RequireImageParams(source, dst, params, site);
  const AscendC::AippParams<uint64_t>& steps = source.steps;
  const AscendC::AippPaddingParams<uint64_t>& border = steps.paddingParams;
  Issue(isa::ImageInstruction{
      {Opcode::kLoadImage, site},
      dst,
      source.pixels,
      source.format == AippInputFormat::YUV420SP_U8 ? source.chroma : Operand(),
      IsYuv(source.format)                          ? 1U
      : source.format == AippInputFormat::RGB888_U8 ? 3U
                                                    : 4U,
      params.srcHorizSize,
      {params.vertStartPos, steps.singleLineParams.isSingleLineCopy ? 1 : params.vertSize, params.topPadSize,
       params.botPadSize},
      {params.horizStartPos, params.horizSize, params.leftPadSize, params.rightPadSize},
      static_cast<isa::ImageInstruction::Border>(border.paddingMode),
      {border.paddingValueCh0, border.paddingValueCh1, border.paddingValueCh2, border.paddingValueCh3},
      steps.cPaddingParams.cPaddingMode == 1 ? 4 : 8 * kBlockBytes / BitWidth(dst.type),
      steps.cPaddingParams.cPaddingValue,
      steps.cscParams.isEnableCsc,
      ImageChannels(source)});
}

}  // namespace ascsim::facade

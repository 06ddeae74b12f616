// LoadImageToLocal. Expectations are worked out by hand from small images.
#include "support/both_paths.h"

namespace ascsim::test {
namespace {

using AscendC::AippInputFormat;
using AscendC::AippParams;
using AscendC::LoadImageToLocalParams;
using testing::ElementsAre;

template <typename T>
struct LoadedImage {
  std::vector<Diagnostic> findings;
  std::vector<T> values;

  std::vector<T> Channel(size_t channel, size_t channels = 4) const {
    std::vector<T> plane;
    for (size_t i = channel; i < values.size(); i += channels) plane.push_back(values[i]);
    return plane;
  }
};

// The last `chroma_bytes` of the image are its second plane.
template <typename T>
LoadedImage<T> LoadTestImage(const std::vector<uint8_t>& image, AippInputFormat format, const AippParams<T>& steps,
                             const LoadImageToLocalParams& params, size_t count, size_t chroma_bytes = 0) {
  const Gm<uint8_t> source(image);
  LoadedImage<T> loaded;
  for (const bool fast : {false, true}) {
    LaunchConfig config = Blocks(1, KernelType::kCube);
    config.run.fast_paths = fast;
    const std::vector<T> by_definition = loaded.values;
    loaded.findings =
        Launch(config, [&] {
          const AscendC::LocalTensor<T> l1(AscendC::TPosition::A1, 0, 4096);
          AscendC::SetAippFunctions(source.tensor(), format, steps);
          if (chroma_bytes != 0) {
            AscendC::SetAippFunctions(source.tensor(), source.tensor()[image.size() - chroma_bytes], format, steps);
          }
          auto* first = reinterpret_cast<T*>(l1.GetPhyAddr());
          std::fill_n(first, count, T(-99));
          AscendC::LoadImageToLocal(l1, params);
          loaded.values.assign(first, first + count);
        }).diagnostics;
    EXPECT_TRUE(!fast || Bits(loaded.values) == Bits(by_definition));
  }
  return loaded;
}

template <typename T>
AippParams<T> InFourChannels() {
  AippParams<T> steps;
  steps.cPaddingParams = {1, T(9)};
  return steps;
}

TEST(LoadImage, CropsAndPadsInEachMode) {
  AippParams<int8_t> steps = InFourChannels<int8_t>();
  steps.singleLineParams.isSingleLineCopy = true;
  const std::vector<int8_t> rows[] = {{-1, -1, 8, 9, 10, 11, -1, -1},
                                      {8, 8, 8, 9, 10, 11, 11, 11},
                                      {8, 9, 8, 9, 10, 11, 10, 11},
                                      {9, 8, 8, 9, 10, 11, 11, 10}};
  for (uint32_t mode = 0; mode < 4; ++mode) {
    steps.paddingParams = {mode, -1, -2, -3, -4};
    const auto loaded =
        LoadTestImage(Iota<uint8_t>(12), AippInputFormat::YUV400_U8, steps, {4, 0, 2, 1, 6, 0, 0, 2, 2}, 32);
    EXPECT_THAT(loaded.findings, testing::IsEmpty());
    EXPECT_EQ(loaded.Channel(0), rows[mode]);
    EXPECT_EQ(loaded.values[3], mode == 0 ? -4 : 9);
    EXPECT_EQ(loaded.values[9], 9);
  }
  steps.singleLineParams.isSingleLineCopy = false;
  EXPECT_THAT(
      LoadTestImage(Iota<uint8_t>(4), AippInputFormat::YUV400_U8, steps, {2, 2, 0, 0, 2, 2, 1, 0, 0}, 40).Channel(0),
      ElementsAre(2, 3, 0, 1, 0, 1, 2, 3, 2, 3));
}

TEST(LoadImage, SwapsChannelsAndNormalises) {
  std::vector<uint8_t> xrgb = {77, 255, 20, 30};
  xrgb.resize(16);
  AippParams<int8_t> bytes = InFourChannels<int8_t>();
  bytes.swapParams = {true, false, true};
  bytes.dtcParams = {200, 2, 3};
  EXPECT_THAT(LoadTestImage(xrgb, AippInputFormat::XRGB8888_U8, bytes, {2, 2, 0, 0, 2, 0, 0, 0, 0}, 4).values,
              ElementsAre(-128, 18, 127, 9));

  AippParams<half> halves;
  halves.dtcParams = {7, 55, 0, 6, 0, 0.5, 0.25, 2, -1};
  const auto loaded = LoadTestImage(xrgb, AippInputFormat::RGB888_U8, halves, {2, 2, 0, 0, 2, 0, 0, 0, 0}, 32);
  EXPECT_THAT(loaded.Channel(0, 16), ElementsAre(16, 4.25));
  EXPECT_THAT(loaded.Channel(1, 16), ElementsAre(400, -110));
  EXPECT_THAT(loaded.Channel(2, 16), ElementsAre(-19.5, 0.5));
  EXPECT_THAT(loaded.Channel(15, 16), ElementsAre(0, 0));
}

TEST(LoadImage, ConvertsBetweenColourSpaces) {
  // BT.601 in both directions: black, white and red.
  AippParams<half> steps = InFourChannels<half>();
  steps.cscParams = {true, 298, 0, 409, 298, -100, -208, 298, 516, 0, 16, 128, 128, 99, 99, 99};
  const std::vector<uint8_t> yuv = {16, 235, 82, 82, 16, 235, 82, 82, 128, 128, 90, 240};
  const auto rgb = LoadTestImage(yuv, AippInputFormat::YUV420SP_U8, steps, {4, 2, 0, 0, 4, 0, 0, 0, 0}, 32, 4);
  EXPECT_THAT(rgb.findings, testing::IsEmpty());
  EXPECT_THAT(rgb.Channel(0), ElementsAre(0, 255, 255, 255, 0, 255, 255, 255));
  EXPECT_THAT(rgb.Channel(2), ElementsAre(0, 255, 0, 0, 0, 255, 0, 0));

  steps.cscParams = {true, 66, 129, 25, -38, -74, 112, 112, -94, -18, 99, 99, 99, 16, 128, 128};
  std::vector<uint8_t> red = {255, 0, 0};
  red.resize(12);
  EXPECT_THAT(LoadTestImage(red, AippInputFormat::RGB888_U8, steps, {2, 2, 0, 0, 2, 0, 0, 0, 0}, 8).values,
              ElementsAre(82, 90, 240, 9, 16, 128, 128, 9));
}

TEST(LoadImage, FollowsItsDefinitionOnRandomImages) {
  using enum AippInputFormat;
  Dice dice(1);
  const std::vector<uint8_t> image = dice.Bytes(512).bytes();
  for (int trial = 0; trial < 32; ++trial) {
    const AippInputFormat format = std::array{YUV420SP_U8, XRGB8888_U8, RGB888_U8, YUV400_U8}[trial % 4];
    AippParams<half> steps;
    if (dice.Below(2) == 0) steps = InFourChannels<half>();
    steps.paddingParams = {static_cast<uint32_t>(trial / 4 % 4), -1, -2, -3, -4};
    steps.dtcParams = {7, 55, 200, 0.3, -6, 0.5, 0.017, 2, -900};
    steps.cscParams = {trial >= 16, 298, 5, 409, 298, -100, -208, 298, 516, 3, 16, 128, 128, 9, 8, 7};
    const uint8_t rows = steps.paddingParams.paddingMode == 0 ? 0 : 2;
    const auto loaded =
        LoadTestImage(image, format, steps, {6, 4, 2, 2, 10, rows, rows, 3, 1}, 2048, trial % 4 == 0 ? 64 : 0);
    EXPECT_THAT(loaded.findings, testing::IsEmpty());
  }
}

TEST(LoadImage, NamesWhatIsIllegal) {
  const auto findings = [](AippInputFormat format, const LoadImageToLocalParams& params) {
    return LoadTestImage(Iota<uint8_t>(16), format, InFourChannels<int8_t>(), params, 0).findings;
  };
  const std::pair<LoadImageToLocalParams, const char*> refused[] = {{{1, 2, 0, 0, 4, 0, 0, 0, 0}, "outside [2, 4095]"},
                                                                    {{2, 2, 1, 0, 4, 0, 0, 0, 0}, "odd"},
                                                                    {{2, 2, 0, 0, 4, 1, 0, 0, 0}, "left and the right"},
                                                                    {{2, 2, 0, 0, 4, 0, 0, 33, 0}, "padding"}};
  for (const auto& [params, text] : refused) {
    EXPECT_THAT(findings(AippInputFormat::YUV400_U8, params), ElementsAre(IsFatal(Code::kBadArgument, text)));
  }
  EXPECT_THAT(findings(AippInputFormat::YUV420SP_U8, {2, 2, 0, 0, 4, 0, 0, 0, 0}),
              ElementsAre(IsFatal(Code::kBadArgument, "second tensor")));
  EXPECT_THAT(findings(AippInputFormat::RGB888_U8, {4, 4, 0, 0, 4, 0, 0, 0, 0}),
              ElementsAre(HasCode(Code::kOutOfBounds)));
}

}  // namespace
}  // namespace ascsim::test

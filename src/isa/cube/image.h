// The load of an image into L1.
#pragma once

#include <array>

#include "isa/definition.h"

namespace ascsim::isa {

// For kLoadImage. Each pixel of a cropped and bordered image becomes `dst_channels` elements.
struct ImageInstruction : Instruction {
  enum class Border : uint8_t { kConstant, kNearest, kBlock, kMirror };

  struct Side {
    int64_t start;
    int64_t size;
    int64_t before;
    int64_t after;

    int64_t Bordered() const { return before + size + after; }
  };

  struct Channel {
    uint32_t byte = 0;                 // Within a pixel, or within a pair of the chroma plane.
    int32_t bias_in = 0;               // Taken from this channel before the colour matrix.
    std::array<int32_t, 3> weights{};  // Its row of that matrix, in 256ths.
    int32_t bias_out = 0;
    int32_t mean = 0;
    uint64_t least = 0;  // These two are halves.
    uint64_t scale = 0;
  };

  Operand dst;
  Operand pixels;
  Operand chroma;  // Channels 1 and 2, at half the resolution. Its address is 0 if they are with the pixels.
  uint32_t pixel_bytes;
  int64_t src_width;
  Side rows;
  Side columns;
  Border border;
  std::array<uint64_t, 4> border_values;
  uint32_t dst_channels;
  uint64_t spare_channel_value;
  bool converts_colours;
  std::array<Channel, 3> channels{};

  uint32_t SourceChannels() const { return pixel_bytes == 1 && chroma.address == 0 ? 1 : 3; }
};

struct LoadImage {
  using Operands = ImageInstruction;
  static constexpr Heading kHeading = {
      Opcode::kLoadImage, "LoadImageToLocal",
      "Loads an image into L1, cropped, padded, converted between colour spaces and normalised"};
  static constexpr Shape kShape = {Section::kCube};

  static void Decode(Plan& plan);
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static uint64_t Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values);
  static bool RunFast(const Plan& plan);
};

}  // namespace ascsim::isa

#include "isa/cube/image.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <vector>

#include "isa/cube/fractal.h"
#include "isa/instruction_set.h"
#include "numerics/spans.h"

namespace ascsim::isa {
namespace {

using Border = ImageInstruction::Border;

// The row or column of the source that lands at `index`. A constant border has none.
std::optional<int64_t> SourceLine(const ImageInstruction::Side& side, Border border, int64_t index) {
  const int64_t line = index - side.before;
  if (line >= 0 && line < side.size) return side.start + line;
  switch (border) {
    case Border::kNearest: return side.start + std::clamp<int64_t>(line, 0, side.size - 1);
    case Border::kBlock: return side.start + (line < 0 ? line + side.before : line - side.after);
    case Border::kMirror: return side.start + (line < 0 ? 0 : 2 * side.size) - 1 - line;
    default: return std::nullopt;
  }
}

Elements SourceByte(const ImageInstruction& load, int64_t row, int64_t column, uint32_t channel) {
  const uint32_t byte = load.channels[channel].byte;
  if (channel > 0 && load.chroma.address != 0) {
    return Elements::At(load.chroma, 8 * (row / 2 * load.src_width + column / 2 * 2 + byte));
  }
  return Elements::At(load.pixels, 8 * ((row * load.src_width + column) * load.pixel_bytes + byte));
}

int32_t ConvertedColour(const ImageInstruction& load, const ImageInstruction::Channel& channel,
                        std::span<const uint64_t> bytes) {
  int32_t sum = 128;
  for (size_t i = 0; i < 3; ++i) {
    sum += channel.weights[i] * ((i < bytes.size() ? static_cast<int32_t>(bytes[i]) : 0) - load.channels[i].bias_in);
  }
  return std::clamp((sum >> 8) + channel.bias_out, 0, 255);
}

// What a channel gives for each of the 256 values, in the low bits.
using ChannelTable = std::array<uint16_t, 256>;

ChannelTable TableOf(const Plan& plan, const ImageInstruction::Channel& channel) {
  using enum DType;
  ChannelTable table{};
  std::array<float, 256> centred{};
  for (int32_t value = 0; value < 256; ++value) {
    centred[value] = static_cast<float>(value - channel.mean);
    table[value] = static_cast<uint8_t>(std::clamp(value - channel.mean, -128, 127));
  }
  if (plan.As<ImageInstruction>().dst.type == kInt8) return table;
  static const NumericModel kDefaultModel;
  uint16_t* const halves = table.data();
  num::ConvertSpan({kFloat32, kFloat16, Rounding::kNearestEven}, halves, centred.data(), 256, {&kDefaultModel});
  num::ApplyScalarSpan(num::BinaryOp::kSub, kFloat16, halves, halves, channel.least, 256, plan.rules());
  num::ApplyScalarSpan(num::BinaryOp::kMul, kFloat16, halves, halves, channel.scale, 256, plan.rules());
  return table;
}

// Fills a row with what has no source, and then looks up the channels that have one.
template <typename Element>
void LoadPixels(const Plan& plan) {
  const auto& load = plan.As<ImageInstruction>();
  const int64_t width = load.columns.Bordered();
  const uint32_t sources = load.SourceChannels();
  const uint32_t results = std::min(load.converts_colours ? 3 : sources, load.dst_channels);
  std::array<ChannelTable, 3> tables{};
  for (uint32_t channel = 0; channel < results; ++channel) tables[channel] = TableOf(plan, load.channels[channel]);

  // A byte's address is the sum of a part for its row and a part for its column.
  struct Pixel {
    int64_t element;
    std::array<int64_t, 3> offsets;
  };
  const auto address = [&](int64_t row, int64_t column, uint32_t channel) {
    return static_cast<int64_t>(SourceByte(load, row, column, channel).position / 8);
  };
  std::vector<Pixel> pixels;
  std::vector<Element> empty_row(width * load.dst_channels, static_cast<Element>(load.spare_channel_value));
  for (int64_t i = 0; i < width; ++i) {
    if (const std::optional<int64_t> column = SourceLine(load.columns, load.border, i)) {
      Pixel& pixel = pixels.emplace_back(Pixel{i * load.dst_channels, {}});
      for (uint32_t channel = 0; channel < sources; ++channel)
        pixel.offsets[channel] = address(0, *column, channel) - address(0, 0, channel);
      continue;
    }
    for (size_t channel = 0; channel < std::min<size_t>(load.dst_channels, load.border_values.size()); ++channel)
      empty_row[i * load.dst_channels + channel] = static_cast<Element>(load.border_values[channel]);
  }

  const size_t row_bytes = empty_row.size() * sizeof(Element);
  for (int64_t i = 0; i < load.rows.Bordered(); ++i) {
    uint8_t* const to = DataOf(load.dst) + i * row_bytes;
    std::memcpy(to, empty_row.data(), row_bytes);
    const std::optional<int64_t> row = SourceLine(load.rows, load.border, i);
    if (!row) continue;
    std::array<const uint8_t*, 3> starts{};
    for (uint32_t channel = 0; channel < sources; ++channel)
      starts[channel] = reinterpret_cast<const uint8_t*>(address(*row, 0, channel));
    for (const Pixel& pixel : pixels) {
      std::array<uint64_t, 3> bytes{};
      for (uint32_t channel = 0; channel < sources; ++channel) bytes[channel] = starts[channel][pixel.offsets[channel]];
      for (uint32_t channel = 0; channel < results; ++channel) {
        const size_t value =
            load.converts_colours ? ConvertedColour(load, load.channels[channel], bytes) : bytes[channel];
        const auto result = static_cast<Element>(tables[channel][value]);
        std::memcpy(to + (pixel.element + channel) * sizeof(Element), &result, sizeof(Element));
      }
    }
  }
}

}  // namespace

void LoadImage::Decode(Plan& plan) {
  const auto& load = plan.As<ImageInstruction>();
  RequireType(plan, load.dst.type);
  plan.RequireSpace(load.dst, Space::kL1);
  plan.pipe = Pipe::kMte2;
  for (const ImageInstruction::Side& side : {load.rows, load.columns}) {
    const int64_t widest = load.border >= Border::kBlock ? std::min<int64_t>(32, side.size) : 32;
    plan.RequireRange("horizStartPos or vertStartPos", side.start, 0, 4095);
    plan.RequireRange("the padding of a side", std::max(side.before, side.after), 0, widest);
  }
  const int64_t pitch = load.src_width * load.pixel_bytes;
  const auto rows = static_cast<uint64_t>(load.rows.size);
  plan.Add(AccessKind::kRead, load.pixels, load.rows.start * pitch + load.columns.start * load.pixel_bytes,
           load.columns.size * load.pixel_bytes, {{rows, pitch}});
  if (load.chroma.address != 0) {
    plan.Add(AccessKind::kRead, load.chroma, load.rows.start / 2 * pitch + load.columns.start,
             RoundUp(load.columns.size, 2), {{DivideUp(rows, 2), pitch}});
    plan.DemandAlignment(load.chroma, 2);
    plan.DemandAlignment(load.pixels, 2);
  }
  if (load.pixel_bytes == 4) plan.DemandAlignment(load.pixels, 4);
  plan.Add(AccessKind::kWrite, load.dst, 0,
           ByteSize(load.dst.type, load.rows.Bordered() * load.columns.Bordered() * load.dst_channels));
}

void LoadImage::VisitLanes(const Plan& plan, LaneVisitor& visitor) {
  const auto& load = plan.As<ImageInstruction>();
  const int64_t width = load.columns.Bordered();
  for (int64_t pixel = 0; pixel < load.rows.Bordered() * width; ++pixel) {
    const std::optional<int64_t> row = SourceLine(load.rows, load.border, pixel / width);
    const std::optional<int64_t> column = SourceLine(load.columns, load.border, pixel % width);
    std::array<Elements, 3> bytes{};
    const uint32_t count = row && column ? load.SourceChannels() : 0;
    for (uint32_t i = 0; i < count; ++i) bytes[i] = SourceByte(load, *row, *column, i);
    for (uint32_t channel = 0; channel < load.dst_channels; ++channel) {
      const std::span<const Elements> sources = load.converts_colours
                                                    ? std::span(bytes).first(channel < 3 ? count : 0)
                                                    : std::span(bytes).subspan(channel % 3, channel < count ? 1 : 0);
      const uint64_t index = pixel * load.dst_channels + channel;
      visitor.Visit(
          {Elements::At(load.dst, index * BitWidth(load.dst.type)), sources, index / load.dst_channels, index});
    }
  }
}

uint64_t LoadImage::Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values) {
  const auto& load = plan.As<ImageInstruction>();
  const uint64_t index = lane.index % load.dst_channels;
  if (values.empty()) {
    const bool in_border =
        !SourceLine(load.columns, load.border, static_cast<int64_t>(lane.group) % load.columns.Bordered());
    return in_border && index < load.border_values.size() ? load.border_values[index] : load.spare_channel_value;
  }
  const ImageInstruction::Channel& channel = load.channels[index];
  const int32_t centred =
      (load.converts_colours ? ConvertedColour(load, channel, values) : static_cast<int32_t>(values[0])) - channel.mean;
  if (load.dst.type == DType::kInt8) return static_cast<uint8_t>(std::clamp(centred, -128, 127));
  const uint64_t shifted = num::Apply(num::BinaryOp::kSub, DType::kFloat16, num::FromDouble(DType::kFloat16, centred),
                                      channel.least, plan.rules());
  return num::Apply(num::BinaryOp::kMul, DType::kFloat16, shifted, channel.scale, plan.rules());
}

bool LoadImage::RunFast(const Plan& plan) {
  const auto& load = plan.As<ImageInstruction>();
  // These may read outside the footprint.
  if (load.rows.size == 0 || load.columns.size == 0) return false;
  if (load.chroma.address != 0 && (load.rows.start | load.columns.start) % 2 != 0) return false;
  load.dst.type == DType::kInt8 ? LoadPixels<uint8_t>(plan) : LoadPixels<uint16_t>(plan);
  return true;
}

}  // namespace ascsim::isa

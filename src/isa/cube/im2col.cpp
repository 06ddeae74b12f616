// The three-dimensional LoadData: image to column.
#include "isa/cube/load.h"

#include <algorithm>
#include <bit>

#include "ascsim/dtype.h"
#include "isa/instruction_set.h"

namespace ascsim::isa {
namespace {

// Each repeat starts on a fractal.
uint32_t PaddedCount(const Im2colInstruction::Part& part, uint32_t unit) {
  return part.repeats * RoundUp(part.count, unit);
}

// The row or column of the whole matrix that lands at `index`, if any.
std::optional<int64_t> SourceIndex(const Im2colInstruction::Part& part, uint32_t unit, uint32_t index) {
  const uint32_t padded = RoundUp(part.count, unit);
  if (index / padded >= part.repeats || index % padded >= part.count) return std::nullopt;
  return part.start + int64_t{index / padded} * part.repeat_stride + index % padded;
}

// What a load fills, with rows and columns as in the source. Transposed 32-bit columns may leave half a fractal as it
// was.
struct LoadedMatrix {
  uint32_t rows;
  uint32_t columns;
  num::MatrixLayout layout;
  uint32_t row_unit;
};

LoadedMatrix MatrixOf(const Im2colInstruction& load) {
  const uint32_t width = FractalWidth(load.src.type);
  const uint32_t rows = PaddedCount(load.rows, kFractalRows);
  const uint32_t columns = PaddedCount(load.columns, width);
  const uint32_t lines = WholeFractalRows(columns);
  if (load.dst_strip_rows != 0) {
    const num::MatrixLayout strips = Strips(width, load.dst_strip_rows);
    if (load.dst.space == Space::kL0A && !load.transpose) return {rows, columns, strips, kFractalRows};
    return {PaddedCount(load.rows, width), columns, Transposed(strips), width};
  }
  if (load.dst.space == Space::kL0B) {
    return {PaddedCount(load.rows, width), columns, Transposed(Strips(width, lines)), width};
  }
  if (load.transpose) return {rows, columns, Transposed(FractalRowMajor(width, rows)), kFractalRows};
  return {rows, columns, FractalRowMajor(width, columns), kFractalRows};
}

// The channels lie in planes of one block a pixel. Those that are left over form a last, narrower plane.
struct Tap {
  int64_t plane_offset;
  int64_t pixel_elements;
  int64_t down;
  int64_t across;
  int64_t channel;
};

std::optional<Tap> TapOfColumn(const Im2colInstruction& load, int64_t column) {
  const int64_t width = FractalWidth(load.src.type);
  const int64_t taps = load.height.filter * load.width.filter;
  if (column >= taps * load.channels) return std::nullopt;
  const int64_t plane = column / (taps * width);
  const int64_t channels = std::min(width, load.channels - plane * width);
  const int64_t within = column - plane * taps * width;
  const int64_t tap = within / channels;
  return Tap{plane * load.height.size * load.width.size * width, channels,
             tap / load.width.filter * load.height.dilation - load.height.pad_before,
             tap % load.width.filter * load.width.dilation - load.width.pad_before, within % channels};
}

void RequireWindowTypes(Plan& plan, const Im2colInstruction& load) {
  RequireType(plan, load.src.type);
  const uint32_t width = FractalWidth(load.src.type);
  const bool transposes_bytes = load.dst_strip_rows != 0;
  if ((load.transpose || load.dst.space == Space::kL0B) && width > kFractalRows && !transposes_bytes) {
    Refuse(Code::kBadArgument, "LoadData cannot transpose {}, as a load to L0B or enTranspose asks",
           KernelName(load.src.type));
  }
  const uint32_t rest = load.channels % width;
  if (rest != 0 && (!std::has_single_bit(rest) || rest < (BitWidth(load.src.type) < 8 ? 8 : 4))) {
    Refuse(Code::kBadArgument,
           "LoadData: channelSize is {}; past a multiple of {}, only a power of two from 4 may follow", load.channels,
           width);
  }
  if (load.columns.start % width != 0) {
    Refuse(Code::kBadArgument, "LoadData: kStartPt is {}, not a multiple of {}", load.columns.start, width);
  }
}

}  // namespace

void LoadData3d::Decode(Plan& plan) {
  const auto& load = plan.As<Im2colInstruction>();
  plan.RequireSpace(load.src, Space::kL1);
  if (load.dst.space != Space::kL0B) plan.RequireSpace(load.dst, Space::kL0A);
  RequireWindowTypes(plan, load);
  plan.pipe = Pipe::kMte1;
  DemandBoundary(plan, load.dst, "the destination", kFractalBytes);
  for (const Im2colInstruction::Side& side : {load.height, load.width}) {
    if (side.size == 0 || side.filter == 0) return plan.AddIdle({&load.dst, &load.src});
    plan.RequireRange("l1H or l1W", side.size, 1, 32767);
    plan.RequireRange("strideH or strideW", side.stride, 0, 63);
    plan.RequireRange("the number of windows along a side", side.Windows(), 1, INT32_MAX);
  }
  const LoadedMatrix matrix = MatrixOf(load);
  if (load.channels == 0 || matrix.rows == 0 || matrix.columns == 0) return plan.AddIdle({&load.dst, &load.src});
  const DType type = load.src.type;
  AddMatrix(plan, AccessKind::kWrite, load.dst, BitWidth(type), matrix.layout, matrix.rows, matrix.columns);
  // The machine refuses a load that large.
  if (ByteSize(type, uint64_t{matrix.rows} * matrix.columns) > plan.soc->Capacity(load.dst.space)) return;

  std::vector<LoadedRun> runs;
  ListRuns(load, runs);
  std::vector<std::pair<int64_t, int64_t>> ranges;
  for (const LoadedRun& run : runs) {
    if (!run.src) continue;
    if (ranges.empty() || ranges.back().second != *run.src) ranges.emplace_back(*run.src, *run.src);
    ranges.back().second += run.count;
  }
  std::ranges::sort(ranges);
  for (size_t i = 0; i < ranges.size();) {
    auto [begin, end] = ranges[i];
    for (++i; i < ranges.size() && ranges[i].first <= end; ++i) end = std::max(end, ranges[i].second);
    plan.Add(AccessKind::kRead, load.src, begin * BitWidth(type) / 8, ByteSize(type, end - begin));
  }
}

void LoadData3d::VisitLanes(const Plan& plan, LaneVisitor& visitor) {
  const auto& load = plan.As<Im2colInstruction>();
  if (plan.accesses.empty()) return;
  std::vector<LoadedRun> runs;
  ListRuns(load, runs);
  VisitRuns(load.dst, load.src, runs, visitor);
}

uint64_t LoadData3d::Evaluate(const Plan& plan, const Lane& /*lane*/, std::span<const uint64_t> values) {
  return values.empty() ? plan.As<Im2colInstruction>().pad_value : values[0];
}

int64_t Im2colInstruction::Side::Windows() const {
  const int64_t room = size + pad_before + pad_after - (filter - 1) * dilation - 1;
  return room < 0 ? 0 : room / std::max<int64_t>(stride, 1) + 1;
}

void ListRuns(const Im2colInstruction& load, std::vector<LoadedRun>& runs) {
  const LoadedMatrix matrix = MatrixOf(load);
  const int64_t bits = BitWidth(load.src.type);
  const uint32_t width = FractalWidth(load.src.type);
  const int64_t across = load.width.Windows();
  const int64_t windows = load.height.Windows() * across;
  const int64_t boundary = int64_t{load.boundary} * 8 / bits;
  const int64_t src_start = int64_t{static_cast<uint32_t>(load.src.address)} * 8 / bits;

  // Where each row's window starts. A row past the last window lies outside the map, and so is padding.
  struct Corner {
    int64_t down;
    int64_t across;
    int64_t dst;
  };
  std::vector<Corner> corners(matrix.rows);
  for (uint32_t row = 0; row < matrix.rows; ++row) {
    const int64_t window = SourceIndex(load.rows, matrix.row_unit, row).value_or(windows);
    corners[row] = {window < windows ? window / across * load.height.stride : INT32_MAX,
                    window % across * load.width.stride, matrix.layout.line.Offset(row)};
  }

  runs.clear();
  for (uint32_t column = 0, count = 0; column < matrix.columns; column += count) {
    const std::optional<int64_t> source = SourceIndex(load.columns, width, column);
    const std::optional<Tap> tap = source ? TapOfColumn(load, *source) : std::nullopt;
    count = tap ? tap->pixel_elements - tap->channel : width - column % width;
    const int64_t dst = matrix.layout.depth.Offset(column);
    for (const Corner& corner : corners) {
      LoadedRun& run = runs.emplace_back(LoadedRun{std::nullopt, corner.dst + dst, matrix.layout.depth.step, count});
      if (!tap) continue;
      const int64_t y = corner.down + tap->down;
      const int64_t x = corner.across + tap->across;
      if (y < 0 || y >= load.height.size || x < 0 || x >= load.width.size) continue;
      const int64_t offset = tap->plane_offset + (y * load.width.size + x) * tap->pixel_elements + tap->channel;
      run.src = boundary == 0 ? offset : (src_start + offset) % boundary - src_start;
    }
  }
}

bool LoadData3d::RunFast(const Plan& plan) {
  const auto& load = plan.As<Im2colInstruction>();
  static thread_local std::vector<LoadedRun> runs;
  ListRuns(load, runs);
  MoveRuns(load.dst, load.src, runs, load.pad_value);
  return true;
}

}  // namespace ascsim::isa

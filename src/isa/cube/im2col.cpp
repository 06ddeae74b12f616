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

// Rows of the matrix whose windows lie side by side, and which are evenly spaced in the destination.
struct Stretch {
  int64_t down;  // Where the first window starts. A row past the last window lies outside the map, and so is padding.
  int64_t across;
  int64_t dst;
  int64_t rows;
};

std::vector<Stretch> StretchesOf(const Im2colInstruction& load, const LoadedMatrix& matrix) {
  const int64_t across = load.width.Windows();
  const int64_t windows = load.height.Windows() * across;
  const uint32_t padded = RoundUp(load.rows.count, matrix.row_unit);
  std::vector<Stretch> stretches;
  matrix.layout.line.ForEachRun(0, matrix.rows, [&](uint32_t row, uint32_t count) {
    for (const uint32_t end = row + count; row < end; row += stretches.back().rows) {
      const int64_t window = SourceIndex(load.rows, matrix.row_unit, row).value_or(windows);
      const bool exists = window < windows;
      int64_t rows = std::min(end - row, (exists ? load.rows.count : padded) - row % padded);
      if (exists) rows = load.boundary != 0 ? 1 : std::min(rows, across - window % across);
      stretches.push_back({exists ? window / across * load.height.stride : INT32_MAX,
                           window % across * load.width.stride, matrix.layout.line.Offset(row), rows});
    }
  });
  return stretches;
}

// How many of the stretch's windows have their tap, which is at `x` in the first, before `limit`.
int64_t WindowsBefore(int64_t limit, int64_t x, int64_t stride, int64_t rows) {
  if (x >= limit) return 0;
  return x + (rows - 1) * stride < limit ? rows : static_cast<int64_t>(DivideUp(limit - x, stride));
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
    const bool is_whole = run.src_jump == run.count;
    for (int64_t repeat = 0; run.src && repeat < (is_whole ? 1 : run.repeats); ++repeat) {
      const int64_t first = *run.src + repeat * run.src_jump;
      if (ranges.empty() || ranges.back().second != first) ranges.emplace_back(first, first);
      ranges.back().second += int64_t{run.count} * (is_whole ? run.repeats : 1);
    }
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
  const int64_t boundary = int64_t{load.boundary} * 8 / bits;
  const int64_t src_start = int64_t{static_cast<uint32_t>(load.src.address)} * 8 / bits;
  const std::vector<Stretch> stretches = StretchesOf(load, matrix);
  const int64_t dst_jump = matrix.layout.line.step;

  runs.clear();
  for (uint32_t column = 0, count = 0; column < matrix.columns; column += count) {
    const std::optional<int64_t> source = SourceIndex(load.columns, width, column);
    const Tap nowhere = {0, width, INT32_MAX, 0, column % width};
    const Tap tap = source ? TapOfColumn(load, *source).value_or(nowhere) : nowhere;
    count = tap.pixel_elements - tap.channel;
    const int64_t dst = matrix.layout.depth.Offset(column);
    for (const Stretch& stretch : stretches) {
      const auto add = [&](std::optional<int64_t> src, int64_t src_jump, int64_t first, int64_t end) {
        if (first == end) return;
        runs.push_back({src, stretch.dst + dst + first * dst_jump, matrix.layout.depth.step, count,
                        static_cast<uint32_t>(end - first), src_jump, dst_jump});
      };
      const int64_t y = stretch.down + tap.down;
      if (y < 0 || y >= load.height.size) {
        add(std::nullopt, 0, 0, stretch.rows);
        continue;
      }
      const int64_t stride = load.width.stride;
      const int64_t x = stretch.across + tap.across;
      const int64_t first = WindowsBefore(0, x, stride, stretch.rows);
      const int64_t end = WindowsBefore(load.width.size, x, stride, stretch.rows);
      const int64_t pixel = y * load.width.size + x + first * stride;
      const int64_t offset = tap.plane_offset + pixel * tap.pixel_elements + tap.channel;
      add(std::nullopt, 0, 0, first);
      add(boundary == 0 ? offset : (src_start + offset) % boundary - src_start, stride * tap.pixel_elements, first,
          end);
      add(std::nullopt, 0, end, stretch.rows);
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

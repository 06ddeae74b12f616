// Fixpipe: from the vendor's several sets of parameters to its instructions.
#include "ascsim/dtype.h"
#include "base/names.h"
#include "basic/cube.h"
#include "isa/cube/fixpipe.h"
#include "library/cube/accumulators.h"
#include "library/cube/refuse.h"
#include "library/cube/to_vector_core.h"
#include "library/cube/unit_flags.h"

namespace ascsim::facade {
namespace {

using AscendC::CO2Layout;

struct QuantMode {
  QuantMode_t mode;
  std::string_view name;
  DType from;        // kOpaque stands for any type that is copied as it is,
  DType to;          // and int8 for uint8 too.
  bool takes_words;  // The next mode is then the same with a word for each column.
  Rounding rounding = Rounding::kNearestEven;
};

// The first that fits two types is the usual one.
constexpr QuantMode kQuantModes[] = {
    {NoQuant, "NoQuant", DType::kOpaque, DType::kOpaque, false},
    {F322F16, "F322F16", DType::kFloat32, DType::kFloat16, false},
    {F322BF16, "F322BF16", DType::kFloat32, DType::kBfloat16, false},
    {DEQF16, "DEQF16", DType::kInt32, DType::kFloat16, true},
    {QF322B8_PRE, "QF322B8_PRE", DType::kFloat32, DType::kInt8, true},
    {REQ8, "REQ8", DType::kInt32, DType::kInt8, true},
    {QF322F16_PRE, "QF322F16_PRE", DType::kFloat32, DType::kFloat16, true},
    {QF322BF16_PRE, "QF322BF16_PRE", DType::kFloat32, DType::kBfloat16, true},
    {QF322F32_PRE, "QF322F32_PRE", DType::kFloat32, DType::kFloat32, true},
    {QF322FP8_PRE, "QF322FP8_PRE", DType::kFloat32, DType::kFloat8E4m3, true},
    {QF322HIF8_PRE, "QF322HIF8_PRE", DType::kFloat32, DType::kHifloat8, true, Rounding::kNearestAway},
    {QF322HIF8_PRE_HYBRID, "QF322HIF8_PRE_HYBRID", DType::kFloat32, DType::kHifloat8, true, Rounding::kHybrid},
    {QS322BF16_PRE, "QS322BF16_PRE", DType::kInt32, DType::kBfloat16, true}};

// Null for a mode that this chip lacks.
const QuantMode* FindQuantMode(QuantMode_t mode) {
  if (mode > VREQ8 && !CubeWorksInStrips()) return nullptr;
  const auto* found = std::ranges::find_if(kQuantModes, [&](const QuantMode& known) {
    return known.mode == mode || (known.takes_words && known.mode + 1 == mode);
  });
  return found != std::end(kQuantModes) ? found : nullptr;
}

bool TakesWordPerColumn(QuantMode_t mode) {
  const QuantMode* known = FindQuantMode(mode);
  return known != nullptr && known->mode != mode;
}

// The mode has to agree with the types. If no mode does, the instruction refuses those.
const QuantMode& RequireQuantMode(QuantMode_t mode, DType from, DType to, Site site) {
  const auto fits = [&](const QuantMode& known) {
    if (known.from == DType::kOpaque) return from == to;
    return FindQuantMode(known.mode) != nullptr && known.from == from &&
           known.to == (to == DType::kUint8 ? DType::kInt8 : to);
  };
  const QuantMode* given = FindQuantMode(mode);
  if (given != nullptr && fits(*given)) return *given;
  const auto* usual = std::ranges::find_if(kQuantModes, fits);
  if (usual == std::end(kQuantModes)) return kQuantModes[0];
  RefuseCall(Code::kBadArgument, site, "Fixpipe from {} to {} needs quantPre {}, not {}{}", KernelName(from),
             KernelName(to), usual->name, TakesWordPerColumn(mode) ? "V" : "",
             given != nullptr ? given->name : "a mode that this chip lacks");
}

void RequireFixpipeParams(const Operand& dst, const AccumulatorCopy& copy, Site site) {
  const auto require = [&](bool holds, const char* text) {
    if (!holds) RefuseCall(Code::kBadArgument, site, "Fixpipe: {}", text);
  };
  const bool is_newer = CubeWorksInStrips();
  if (dst.space != Space::kGm && dst.space != Space::kL1 && (dst.space != Space::kUb || !is_newer)) {
    RefuseCall(Code::kBadArgument, site, "Fixpipe has no path from L0C to {}", Name(dst.space));
  }
  require(is_newer || copy.layout != CO2Layout::COLUMN_MAJOR, "column-major output does not exist on this chip");
  require(is_newer || dst.space == Space::kGm || BitWidth(dst.type) < 32, "L1 takes no 32-bit results");
  require(copy.columns <= 4095, "nSize is above 4095");
  require(is_newer || copy.layout == CO2Layout::NZ || copy.rows <= 8192, "mSize is above 8192");
  require(copy.dst_stride != 0 || copy.rows == 0 || copy.columns == 0, "dstStride is 0");
  require(!copy.splits_channels || (copy.layout == CO2Layout::NZ && dst.type == DType::kFloat32),
          "isChannelSplit needs float results in the NZ layout");
  require(!copy.splits_channels || dst.space == Space::kGm, "isChannelSplit needs a destination in GM");
  require(copy.layout != CO2Layout::COLUMN_MAJOR || copy.src_row_step != 0, "srcNzC0Stride is 0");
  require(copy.src_row_step == 1 || copy.unit_flag == 0, "unitFlag needs a srcNzC0Stride of 1");
  if (dst.space != Space::kUb || copy.halves == AccumulatorCopy::kWhole) return;
  require(copy.halves <= AccumulatorCopy::kByColumns, "dualDstCtl is above 2");
  require(copy.layout != CO2Layout::COLUMN_MAJOR && copy.mode == NoQuant && !copy.relu,
          "dualDstCtl goes with neither quantPre, nor ReLU, nor column-major output");
  require(copy.halves != AccumulatorCopy::kByRows || copy.rows % 2 == 0, "a dualDstCtl of 1 needs an even mSize");
  require(copy.halves != AccumulatorCopy::kByColumns || copy.columns % 32 == 0,
          "a dualDstCtl of 2 needs an nSize that is a multiple of 32");
}

void IssueInLayout(isa::FixpipeInstruction fix, const AccumulatorCopy& copy, uint32_t vector_core) {
  const auto issue = [&] {
    fix.dst.space == Space::kUb ? IssueForVectorCore(fix, Pipe::kFixpipe, vector_core) : Issue(fix);
  };
  if (copy.layout != CO2Layout::NZ) return issue();

  // Strips of bytes merge in pairs. One that is left over stays narrow.
  const auto size = static_cast<int64_t>(ByteSize(fix.dst.type, 1));
  const auto stride = static_cast<int64_t>(copy.dst_stride);
  const uint32_t width = copy.splits_channels ? 8 : size == 1 ? 32 : num::kStripColumns;
  const uint32_t columns = RoundUp(fix.n, std::min(width, num::kStripColumns));
  fix.dst_layout = {{width}, {1, width, stride}};
  fix.n = columns / width * width;
  issue();
  if (fix.n == columns) return;
  fix.dst = fix.dst + fix.n / width * stride * size;
  fix.src = fix.src + int64_t{fix.n} * fix.src_strip_rows * 4;
  fix.words = fix.words + int64_t{fix.n} * 8;
  fix.n = num::kStripColumns;
  fix.dst_layout = isa::RowMajor(fix.n);
  issue();
}

// `words`, if the mode needs them, are in the Fixpipe buffer.
void IssueFixpipe(const Operand& dst, const Operand& src, const Operand& words, const AccumulatorCopy& copy,
                  Site site) {
  RequireFixpipeParams(dst, copy, site);
  const QuantMode& mode = RequireQuantMode(copy.mode, src.type, dst.type, site);
  const num::MatrixLayout rows = isa::RowMajor(static_cast<int64_t>(copy.dst_stride));
  isa::FixpipeInstruction fix = {{Opcode::kFixpipe, site},
                                 dst,
                                 src,
                                 copy.layout == CO2Layout::COLUMN_MAJOR ? isa::Transposed(rows) : rows,
                                 copy.src_strip_rows,
                                 copy.rows,
                                 copy.columns};
  fix.relu = copy.relu;
  fix.always_scales = mode.takes_words && !fix.narrowing().scaled();
  fix.rounding = mode.rounding;
  fix.per_column = TakesWordPerColumn(copy.mode);
  fix.word = copy.word;
  fix.words = words.As(DType::kUint64);
  fix.src_row_step = copy.src_row_step;
  if (fix.per_column && words.space != Space::kFixBuffer) {
    RefuseCall(Code::kBadArgument, site, "Fixpipe: quantPre asks for a word for each column, but none were given");
  }
  if (copy.layout != CO2Layout::NZ) {
    fix.matrices = copy.matrices;
    fix.src_matrix_bytes = int64_t{copy.src_matrix_rows} * isa::kAccumulatorRowBytes;
    fix.dst_matrix_bytes = static_cast<int64_t>(copy.dst_matrix_stride * ByteSize(dst.type, 1));
  }
  for (int64_t matrix = 0; matrix < fix.matrices; ++matrix) {
    AwaitUnitFlags(Pipe::kFixpipe, copy.unit_flag, src + matrix * fix.src_matrix_bytes, fix.m, fix.n,
                   fix.src_strip_rows, site);
  }
  if (dst.space != Space::kUb || copy.halves == AccumulatorCopy::kWhole)
    return IssueInLayout(fix, copy, copy.vector_core);
  const bool by_rows = copy.halves == AccumulatorCopy::kByRows;
  (by_rows ? fix.m : fix.n) /= 2;
  IssueInLayout(fix, copy, 0);
  fix.src = src + 4 * (by_rows ? fix.src_layout().Offset(fix.m, 0) : fix.src_layout().Offset(0, fix.n));
  IssueInLayout(fix, copy, 1);
}

uint64_t BlocksAsElements(uint64_t blocks, DType type) { return blocks * kBlockBytes / ByteSize(type, 1); }

// A newer Cube counts single rows of L0C between matrices, and an older one fractals.
uint32_t MatrixRows(uint32_t stride) { return CubeWorksInStrips() ? stride : stride * isa::kFractalRows; }

}  // namespace

void CopyAccumulators(const Operand& dst, const Operand& accumulators, const Operand* words,
                      const AccumulatorCopy& copy, Site site) {
  const Operand src = PlacedInL0C(accumulators, site);
  if (words == nullptr || !TakesWordPerColumn(copy.mode)) {
    if (CubeWorksInStrips() || dst.space == Space::kGm) IssueControl(Opcode::kPipeBarrier, site, 0, 0, Pipe::kFixpipe);
    return IssueFixpipe(dst, src, ThisCubesRegisters().words, copy, site);
  }
  // The words pass through the Fixpipe buffer.
  const LocalView spare = SpareLocal(Space::kFixBuffer, site);
  const Operand buffer = {spare.address, spare.owner, words->type, Space::kFixBuffer};
  const uint32_t at_once = std::max<uint32_t>(spare.bytes / 8 / 32 * 32, 32);
  const uint64_t size = ByteSize(dst.type, 1);
  const uint64_t width = copy.layout != CO2Layout::NZ ? 1 : size == 1 ? 32 : num::kStripColumns;
  for (uint32_t first = 0; first < copy.columns; first += at_once) {
    AccumulatorCopy part = copy;
    part.columns = std::min(at_once, copy.columns - first);
    IssueControl(Opcode::kPipeBarrier, site, 0, 0, Pipe::kFixpipe);
    CopyToTable(buffer, *words + int64_t{first} * 8, {1, static_cast<uint16_t>(DivideUp(part.columns, 16)), 0, 0},
                site);
    IssueControl(Opcode::kPipeBarrier, site, 0, 0, Pipe::kFixpipe);
    const uint64_t offset = copy.layout == CO2Layout::ROW_MAJOR ? first : first / width * copy.dst_stride;
    IssueFixpipe(dst + static_cast<int64_t>(offset * size), src + int64_t{first} * copy.src_strip_rows * 4, buffer,
                 part, site);
  }
}

// For a newer Cube, the vendor's code passes the strides on as they are, although their units have changed.
void CopyAccumulators(const Operand& dst, const Operand& src, const Operand* words,
                      const AscendC::FixpipeParamsV220& params, CO2Layout layout, Site site) {
  const bool counts_blocks = layout == CO2Layout::NZ && !CubeWorksInStrips();
  AccumulatorCopy copy = {params.nSize,
                          params.mSize,
                          params.srcStride,
                          counts_blocks ? BlocksAsElements(params.dstStride, dst.type) : params.dstStride,
                          layout,
                          params.quantPre,
                          params.reluEn,
                          params.unitFlag,
                          params.isChannelSplit};
  copy.word = params.deqScalar;
  copy.matrices = params.ndNum;
  copy.src_matrix_rows = MatrixRows(params.srcNdStride);
  copy.dst_matrix_stride = params.dstNdStride;
  CopyAccumulators(dst, src, words, copy, site);
}

void CopyAccumulatorsByRegisters(const Operand& dst, const Operand& src, AccumulatorCopy copy, Site site) {
  const CubeRegisters& registers = ThisCubesRegisters();
  if (copy.layout != CO2Layout::NZ && registers.matrices == 0 && ThisCore().kind == CoreKind::kCube) {
    RefuseCall(Code::kBadArgument, site, "DataCopy with nz2ndEn needs an earlier SetFixpipeNz2ndFlag");
  }
  copy.word = registers.word;
  copy.matrices = registers.matrices;
  copy.src_matrix_rows = MatrixRows(registers.src_matrix_stride);
  copy.dst_matrix_stride = registers.dst_matrix_stride;
  if (copy.layout == CO2Layout::COLUMN_MAJOR) copy.src_row_step = registers.src_row_step;
  IssueFixpipe(dst, PlacedInL0C(src, site), registers.words, copy, site);
}

void CopyAccumulators(const Operand& dst, const Operand& src, const AscendC::DataCopyCO12DstParams& params, Site site) {
  if (params.reluPre > 1 || params.clipReluPre != 0 || params.eltWiseOp != 0) {
    RefuseCall(Code::kBadArgument, site,
               "DataCopy from L0C has only the plain ReLU on this chip, and no element-wise step");
  }
  if (dst.space == Space::kUb) RefuseIfInStrips("DataCopy from L0C to UB", "use Fixpipe", site);
  CopyAccumulatorsByRegisters(dst, src,
                              {params.nSize, params.mSize, params.srcStride,
                               params.nz2ndEn ? params.dstStride : BlocksAsElements(params.dstStride, dst.type),
                               params.nz2ndEn ? CO2Layout::ROW_MAJOR : CO2Layout::NZ, params.quantPre,
                               params.reluPre != 0, params.unitFlag, params.channelSplit},
                              site);
}

void CopyAccumulators(const Operand& dst, const Operand& src, const Operand* words, const StripParams& params,
                      Site site) {
  RefuseIfInStrips("Fixpipe with FixpipeParams", "use the parameters that have nSize and mSize", site);
  const RowMajorParams& nd = params.nz2ndParams;
  if (nd.nz2ndEn && nd.originalNSize == 0) RefuseCall(Code::kBadArgument, site, "Fixpipe: nz2ndEn needs originalNSize");
  const uint32_t rows = params.burstLen * kBlockBytes / isa::kAccumulatorRowBytes;
  const uint32_t strip_blocks = nd.nz2ndEn ? 0 : params.burstLen * BitWidth(dst.type) / 32;
  const AscendC::FixpipeParamsV220 newer(nd.nz2ndEn ? nd.originalNSize : params.cburstNum * num::kStripColumns, rows,
                                         isa::WholeFractalRows(rows) + params.srcStride * isa::kFractalRows,
                                         params.dstStride + strip_blocks, params.reluEn, params.quantParams.quantPre,
                                         static_cast<int64_t>(params.quantParams.deqScalar), nd.ndNum, nd.srcNdStride,
                                         nd.dstNdStride, params.unitFlag);
  CopyAccumulators(dst, src, words, newer, nd.nz2ndEn ? CO2Layout::ROW_MAJOR : CO2Layout::NZ, site);
}

}  // namespace ascsim::facade

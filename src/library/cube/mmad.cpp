// Mmad and Fixpipe, with the ordering that the device gives them without events.
#include <bitset>
#include <optional>
#include <utility>

#include "ascsim/dtype.h"
#include "base/names.h"
#include "basic/cube.h"
#include "isa/cube/fixpipe.h"
#include "isa/cube/product.h"
#include "library/cube/refuse.h"
#include "library/cube/sparse.h"

namespace ascsim::facade {
namespace {

using AscendC::CO2Layout;

constexpr uint32_t kFractalsThatInterlock = 10;

// With unitFlag, each 512 bytes of L0C have a flag: Mmad waits for it to be clear, and Fixpipe for it to be set.
struct UnitFlags {
  static constexpr uint32_t kUnitBytes = 512;
  static constexpr int32_t kEventId = 7;  // Kernels are told to leave it alone.

  std::bitset<512> full;
  std::optional<Site> raised_at;
};

class UnitFlagsAtReturn final : public CoreObserver {
 public:
  void OnReturn() override {
    Core& core = Core::Current();
    const UnitFlags& flags = core.State<UnitFlags>();
    if (flags.full.none()) return;
    core.Report({Code::kLeftoverState, Severity::kWarning, flags.raised_at.value()}, [&](Diagnostic& found) {
      found.text =
          fmt::format("the kernel ends with the unit flags of {} bytes of L0C up, and the next kernel may hang",
                      flags.full.count() * UnitFlags::kUnitBytes);
      found.help = "give unitFlag 3 to a Fixpipe that reads all that such an Mmad wrote";
    });
  }
};

// The wait becomes an event. `rows` are those of each strip that the call covers.
void AwaitUnitFlags(Pipe pipe, uint8_t mode, const Operand& l0c, uint32_t rows, uint32_t columns, uint32_t strip_rows,
                    Site site) {
  const bool reads = pipe == Pipe::kFixpipe;
  const std::string_view name = reads ? "Fixpipe" : "Mmad";
  if (mode == 0 || rows == 0 || columns == 0 || ThisCore().kind != CoreKind::kCube) return;
  if (mode != 2 && mode != 3) RefuseCall(Code::kBadArgument, site, "{}: unitFlag is {}, not 0, 2 or 3", name, mode);
  Core& core = Core::Current();
  auto& [full, raised_at] = core.State<UnitFlags>();
  if (mode == 3 && !reads && !std::exchange(raised_at, site) && core.run_options().check) {
    core.Attach(std::make_unique<UnitFlagsAtReturn>());
  }
  const uint64_t first = static_cast<uint32_t>(l0c.address);
  for (uint64_t strip = 0; strip < DivideUp(columns, num::kStripColumns); ++strip) {
    const uint64_t begin = first + strip * strip_rows * isa::kAccumulatorRowBytes;
    const uint64_t end = begin + uint64_t{isa::WholeFractalRows(rows)} * isa::kAccumulatorRowBytes;
    for (uint64_t unit = begin / UnitFlags::kUnitBytes; unit < std::min(end / UnitFlags::kUnitBytes, full.size());
         ++unit) {
      if (full[unit] != reads) {
        core.Report({Code::kEventMisuse, Severity::kError, site}, [&](Diagnostic& found) {
          found.text =
              fmt::format("{} with unitFlag waits for byte {} of L0C, which no earlier {} with unitFlag 3 has {}", name,
                          unit * UnitFlags::kUnitBytes, reads ? "Mmad" : "Fixpipe", reads ? "filled" : "emptied");
          found.help = "give 3 to the last Mmad into a tile and to the Fixpipe out of it, and 2 to the other Mmads";
        });
      }
      if (mode == 3) full[unit] = !reads;
    }
  }
  const Event event = {reads ? Pipe::kMatrix : Pipe::kFixpipe, pipe};
  SetEvent(event, UnitFlags::kEventId, site);
  WaitEvent(event, UnitFlags::kEventId, site);
}

isa::ProductInstruction::Start StartOf(const Operand* bias, const AscendC::MmadParams& params, Site site) {
  using Start = isa::ProductInstruction::Start;
  if (bias == nullptr) {
    if (params.cmatrixInitVal && !params.isBias) return Start::kZero;
    return params.cmatrixSource ? Start::kBias : Start::kAccumulator;
  }
  if (!params.cmatrixInitVal) return bias->space == Space::kL0C ? Start::kAccumulator : Start::kBias;
  Core::Current().Report({Code::kBadArgument, Severity::kWarning, site}, [](Diagnostic& found) {
    found.text = "Mmad leaves out its bias, because cmatrixInitVal is true";
    found.help = "set cmatrixInitVal to false";
  });
  return Start::kZero;
}

bool TakesWordPerColumn(QuantMode_t mode) { return mode == VDEQF16 || mode == VQF322B8_PRE || mode == VREQ8; }

// The types decide what is computed, so the mode has to agree with them.
void RequireQuantMode(QuantMode_t mode, DType from, DType to, Site site) {
  constexpr std::string_view kNames[] = {"NoQuant",     "F322F16",      "F322BF16", "DEQF16", "VDEQF16",
                                         "QF322B8_PRE", "VQF322B8_PRE", "REQ8",     "VREQ8"};
  QuantMode_t fitting = NoQuant;
  if (BitWidth(to) == 8) fitting = IsFloat(from) ? QF322B8_PRE : REQ8;
  if (to == DType::kFloat16) fitting = IsFloat(from) ? F322F16 : DEQF16;
  if (to == DType::kBfloat16) fitting = F322BF16;
  if (mode - (TakesWordPerColumn(mode) ? 1 : 0) == fitting) return;
  RefuseCall(Code::kBadArgument, site, "Fixpipe from {} to {} needs quantPre {}, not {}", KernelName(from),
             KernelName(to), kNames[fitting], mode <= VREQ8 ? kNames[mode] : "a mode that this chip lacks");
}

void RequireFixpipeParams(const Operand& dst, const AscendC::FixpipeParamsV220& params, CO2Layout layout, Site site) {
  const auto require = [&](bool holds, const char* text) {
    if (!holds) RefuseCall(Code::kBadArgument, site, "Fixpipe: {}", text);
  };
  if (dst.space != Space::kGm && dst.space != Space::kL1) {
    RefuseCall(Code::kBadArgument, site, "Fixpipe has no path from L0C to {}", Name(dst.space));
  }
  require(layout != CO2Layout::COLUMN_MAJOR, "column-major output does not exist on this chip");
  require(dst.space == Space::kGm || BitWidth(dst.type) < 32, "L1 takes no 32-bit results");
  require(params.nSize <= 4095, "nSize is above 4095");
  require(layout == CO2Layout::NZ || params.mSize <= 8192, "mSize is above 8192");
  require(params.dstStride != 0 || params.mSize == 0 || params.nSize == 0, "dstStride is 0");
  require(!params.isChannelSplit || (layout == CO2Layout::NZ && dst.type == DType::kFloat32),
          "isChannelSplit needs float results in the NZ layout");
}

// `words`, if the mode needs them, are in the Fixpipe buffer.
void IssueFixpipe(const Operand& dst, const Operand& src, const Operand& words,
                  const AscendC::FixpipeParamsV220& params, CO2Layout layout, Site site) {
  RequireFixpipeParams(dst, params, layout, site);
  RequireQuantMode(params.quantPre, src.type, dst.type, site);
  isa::FixpipeInstruction fix = {{Opcode::kFixpipe, site}, dst,          src,         isa::RowMajor(params.dstStride),
                                 params.srcStride,         params.mSize, params.nSize};
  fix.relu = params.reluEn;
  fix.per_column = TakesWordPerColumn(params.quantPre);
  fix.word = params.deqScalar;
  fix.words = words.As(DType::kUint64);
  if (fix.per_column && words.space != Space::kFixBuffer) {
    RefuseCall(Code::kBadArgument, site, "Fixpipe: quantPre asks for a word for each column, but none were given");
  }
  const auto size = static_cast<int64_t>(ByteSize(dst.type, 1));
  if (layout == CO2Layout::ROW_MAJOR) {
    fix.matrices = params.ndNum;
    fix.src_matrix_bytes = int64_t{params.srcNdStride} * isa::kFractalRows * isa::kAccumulatorRowBytes;
    fix.dst_matrix_bytes = params.dstNdStride * size;
  }
  for (int64_t matrix = 0; matrix < fix.matrices; ++matrix) {
    AwaitUnitFlags(Pipe::kFixpipe, params.unitFlag, src + matrix * fix.src_matrix_bytes, fix.m, fix.n,
                   fix.src_strip_rows, site);
  }
  if (layout == CO2Layout::ROW_MAJOR) return Issue(fix);

  // Strips of bytes merge in pairs. One that is left over stays narrow.
  const uint32_t width = params.isChannelSplit ? 8 : size == 1 ? 32 : num::kStripColumns;
  const int64_t strip_bytes = int64_t{params.dstStride} * kBlockBytes;
  const uint32_t columns = RoundUp(fix.n, std::min(width, num::kStripColumns));
  fix.dst_layout = {{width}, {1, width, strip_bytes / size}};
  fix.n = columns / width * width;
  Issue(fix);
  if (fix.n == columns) return;
  fix.dst = dst + fix.n / width * strip_bytes;
  fix.src = src + int64_t{fix.n} * fix.src_strip_rows * 4;
  fix.words = fix.words + int64_t{fix.n} * 8;
  fix.n = num::kStripColumns;
  fix.dst_layout = isa::RowMajor(fix.n);
  Issue(fix);
}

}  // namespace

void MultiplyFractals(const Operand& c, const Operand& a, const Operand& b, const Operand* bias,
                      const AscendC::MmadParams& params, bool sparse, Site site) {
  isa::ProductInstruction product = {{Opcode::kMmad, site}, c, {a}, {b}, params.m, params.n, params.k};
  const uint32_t width = isa::FractalWidth(a.type);
  const uint32_t k_unit = sparse ? 2 * width : params.kDirectionAlign ? std::max(width, isa::kFractalRows) : width;
  // A single row is a plain vector.
  product.a.layout = params.m == 1 && !sparse
                         ? isa::RowMajor(0)
                         : isa::FractalRowMajor(width, static_cast<int64_t>(RoundUp(params.k, k_unit)));
  product.b.layout = isa::Strips(width, isa::WholeFractalRows(params.n));
  product.start = StartOf(bias, params, site);
  if (product.start == isa::ProductInstruction::Start::kBias) {
    product.bias = bias != nullptr ? *bias : Operand{LocalAddress(Space::kBiasTable, 0), 0, c.type, Space::kBiasTable};
  }
  product.sparse = sparse;
  if (sparse) product.indices = {IndicesOf(b), product.b.layout};
  const uint64_t ctrl = Core::Current().plan().registers.ctrl;
  if ((ctrl & isa::kCtrlHf32) != 0) {
    product.hf32 = (ctrl & isa::kCtrlHf32OtherRounding) != 0 ? num::Hf32::kOtherMode : num::Hf32::kNearestEven;
  }
  if (params.k != 0) {
    AwaitUnitFlags(Pipe::kMatrix, params.unitFlag, c, params.m, params.n, isa::WholeFractalRows(params.m), site);
  }
  Issue(product);
  // A large Mmad has written its first results before the next one reads them.
  if (DivideUp(params.m, isa::kFractalRows) * DivideUp(params.n, isa::kFractalRows) >= kFractalsThatInterlock) {
    IssueControl(Opcode::kPipeBarrier, site, 0, 0, Pipe::kMatrix);
  }
}

void CopyAccumulators(const Operand& dst, const Operand& src, const Operand* words,
                      const AscendC::FixpipeParamsV220& params, CO2Layout layout, Site site) {
  if (words == nullptr || !TakesWordPerColumn(params.quantPre)) return IssueFixpipe(dst, src, {}, params, layout, site);
  // The words pass through the Fixpipe buffer.
  const LocalView spare = SpareLocal(Space::kFixBuffer, site);
  const Operand buffer = {spare.address, spare.owner, words->type, Space::kFixBuffer};
  const uint32_t at_once = std::max<uint32_t>(spare.bytes / 8 / 32 * 32, 32);
  const auto size = static_cast<int64_t>(ByteSize(dst.type, 1));
  const int64_t width = size == 1 ? 32 : num::kStripColumns;
  for (uint32_t first = 0; first < params.nSize; first += at_once) {
    AscendC::FixpipeParamsV220 part = params;
    part.nSize = std::min(at_once, params.nSize - first);
    IssueControl(Opcode::kPipeBarrier, site, 0, 0, Pipe::kFixpipe);
    CopyToTable(buffer, *words + int64_t{first} * 8, {1, static_cast<uint16_t>(DivideUp(part.nSize, 16)), 0, 0}, site);
    IssueControl(Opcode::kPipeBarrier, site, 0, 0, Pipe::kFixpipe);
    const int64_t offset = layout == CO2Layout::NZ ? first / width * params.dstStride * kBlockBytes : first * size;
    IssueFixpipe(dst + offset, src + int64_t{first} * params.srcStride * 4, buffer, part, layout, site);
  }
}

void CopyAccumulators(const Operand& dst, const Operand& src, const AscendC::DataCopyCO12DstParams& params, Site site) {
  if (params.reluPre > 1 || params.clipReluPre != 0 || params.eltWiseOp != 0) {
    RefuseCall(Code::kBadArgument, site,
               "DataCopy from L0C has only the plain ReLU on this chip, and no element-wise step");
  }
  const CubeRegisters& registers = ThisCubesRegisters();
  if (params.nz2ndEn && registers.matrices == 0 && ThisCore().kind == CoreKind::kCube) {
    RefuseCall(Code::kBadArgument, site, "DataCopy with nz2ndEn needs an earlier SetFixpipeNz2ndFlag");
  }
  IssueFixpipe(dst, src, registers.words,
               {params.nSize, params.mSize, params.srcStride, params.dstStride, params.reluPre != 0, params.quantPre,
                static_cast<int64_t>(registers.word), registers.matrices, registers.src_matrix_stride,
                registers.dst_matrix_stride, params.unitFlag, params.channelSplit},
               params.nz2ndEn ? CO2Layout::ROW_MAJOR : CO2Layout::NZ, site);
}

void CopyAccumulators(const Operand& dst, const Operand& src, const Operand* words, const StripParams& params,
                      Site site) {
  const AscendC::Nz2NdParams& nd = params.nz2ndParams;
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

void ClearUnitFlags() { Core::Current().State<UnitFlags>().full.reset(); }

}  // namespace ascsim::facade

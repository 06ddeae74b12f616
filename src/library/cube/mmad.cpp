// Mmad: from the vendor's parameters to the layouts of its factors.
#include "ascsim/dtype.h"
#include "basic/cube.h"
#include "isa/cube/product.h"
#include "library/cube/accumulators.h"
#include "library/cube/refuse.h"
#include "library/cube/side_buffers.h"
#include "library/cube/unit_flags.h"

namespace ascsim::facade {
namespace {

constexpr uint32_t kFractalsThatInterlock = 10;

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

}  // namespace

void MultiplyFractals(const Operand& dst, const Operand& a, const Operand& b, const Operand* bias,
                      const AscendC::MmadParams& params, Product kind, Site site) {
  const Operand c = PlacedInL0C(dst, site);
  const bool sparse = kind == Product::kSparse;
  if (sparse) RefuseIfInStrips("MmadWithSparse", "multiply the dense matrix", site);
  if (a.type == DType::kInt4) RefuseIfInStrips("Mmad of int4b_t", "cast the factors to int8_t", site);
  isa::ProductInstruction product = {{Opcode::kMmad, site}, c, {a}, {b}, params.m, params.n, params.k};
  const uint32_t width = isa::FractalWidth(a.type);
  const uint32_t k_unit = sparse ? 2 * width : params.kDirectionAlign ? std::max(width, isa::kFractalRows) : width;
  const bool in_strips = CubeWorksInStrips();
  const bool is_plain_vector = params.m == 1 && !sparse && !(in_strips && params.disableGemv);
  product.a.layout = is_plain_vector ? isa::RowMajor(0)
                     : in_strips     ? isa::Strips(width, isa::WholeFractalRows(params.m))
                                     : isa::FractalRowMajor(width, static_cast<int64_t>(RoundUp(params.k, k_unit)));
  product.b.layout = isa::Strips(width, isa::WholeFractalRows(params.n));
  product.start = StartOf(bias, params, site);
  if (product.start == isa::ProductInstruction::Start::kBias) {
    product.bias = bias != nullptr ? *bias : Operand{LocalAddress(Space::kBiasTable, 0), 0, c.type, Space::kBiasTable};
  }
  product.sparse = sparse;
  if (sparse) product.indices = {IndicesOf(b), product.b.layout};
  product.has_scales = kind == Product::kScaled;
  if (product.has_scales && in_strips) {
    product.a_scales = {ScalesOf(a), is_plain_vector ? isa::RowMajor(0) : isa::ScaleFractals(params.k)};
    product.b_scales = {ScalesOf(b), isa::ScaleFractals(params.k)};
  }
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

}  // namespace ascsim::facade

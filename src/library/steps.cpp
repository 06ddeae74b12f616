#include "library/steps.h"

#include "machine/core.h"

namespace ascsim {

void VectorBarrier(Site site) { IssueControl(Opcode::kPipeBarrier, site, 0, 0, Pipe::kVector); }

void SetMaskRegister(const isa::MaskBits& mask, Site site) {
  if (Core::Current().plan().registers.mask != mask) IssueControl(Opcode::kSetMask, site, mask.Word(0), mask.Word(1));
}

void ClobberBytes(const Operand& tensor, uint64_t bytes, Site site) {
  if (bytes == 0) return;
  VectorBarrier(site);
  Issue(
      VectorInstruction{{Opcode::kClobber, site}, Lanes::Count(static_cast<int64_t>(bytes)), tensor.As(DType::kUint8)});
  VectorBarrier(site);
}

void ReportQuirk(Site site, const std::string& text, std::string_view help) {
  if (ThisCore().kind != CoreKind::kCube) ReportQuirkOnAnyCore(site, text, help);
}

void ReportQuirkOnAnyCore(Site site, const std::string& text, std::string_view help) {
  Core::Current().Report({Code::kBadArgument, Severity::kError, site}, [&](Diagnostic& found) {
    found.text = text;
    found.help = help;
  });
}

}  // namespace ascsim

#include "observers/check/operands.h"

#include "base/names.h"
#include "observers/check/wording.h"

namespace ascsim::check {
namespace {

// All that the instruction does with this operand, which a mask or padding can split into many accesses.
ByteRange ExtentOfOperand(const isa::Plan& plan, const isa::Access& access) {
  ByteRange extent = access.extent;
  for (const isa::Access& other : plan.accesses) {
    if (other.operand != access.operand) continue;
    extent = {std::min(extent.begin, other.extent.begin), std::max(extent.end, other.extent.end)};
  }
  return extent;
}

void ExamineAlignment(Core& core, const isa::Plan& plan, const isa::Access& access) {
  const uintptr_t address = access.operand->address;
  if (address % access.alignment == 0 || access.space == Space::kResults) return;
  const bool in_gm = access.space == Space::kGm;
  if (in_gm && access.allocation == nullptr) return;
  const uintptr_t origin = in_gm ? access.allocation->range().begin : plan.bases[static_cast<size_t>(access.space)];
  const FindingKind kind = {Code::kMisaligned, in_gm ? Severity::kWarning : Severity::kError, plan.instruction->site};
  core.Report(kind, [&](Diagnostic& found) {
    found.text =
        fmt::format("{} {} an operand at byte {} of {}, which is not a multiple of {}", plan.name(), Verb(access.kind),
                    static_cast<int64_t>(address - origin),
                    in_gm ? "'" + access.allocation->name() + "'" : std::string(Name(access.space)), access.alignment);
    NoteBuffer(core, *access.operand, found);
    found.help = fmt::format("round the offset up to {} bytes", access.alignment);
  });
}

void ExamineGmBounds(Core& core, const isa::Plan& plan, const isa::Access& access) {
  const Site site = plan.instruction->site;
  if (access.allocation == nullptr) {
    if (isa::Contains(access.reachable, access.extent)) return;
    return core.Report({Code::kOutOfBounds, Severity::kError, site}, [&](Diagnostic& found) {
      const bool is_null = access.operand->owner == 0 || access.operand->address < (1 << 20);
      found.text = fmt::format("{} {} GM {}", plan.name(), Verb(access.kind),
                               is_null ? "through a null address" : "outside every allocation");
      found.help = is_null ? "call SetGlobalBuffer first, and test optional arguments for null"
                           : "pass the kernel device memory that is still allocated, and check the offset";
    });
  }
  const ByteRange owned = access.allocation->range();
  if (isa::Contains(owned, access.extent)) return;
  const ByteRange extent = ExtentOfOperand(plan, access);
  const bool in_slack = isa::Contains(access.reachable, extent);
  core.Report({Code::kOutOfBounds, in_slack ? Severity::kWarning : Severity::kError, site}, [&](Diagnostic& found) {
    const bool before = extent.begin < owned.begin;
    found.text = fmt::format("{} {} {}, which has {} bytes: it {} {} bytes {} it", plan.name(), Verb(access.kind),
                             Describe(*access.allocation, extent), owned.size(), before ? "starts" : "ends",
                             before ? owned.begin - extent.begin : extent.end - owned.end, before ? "before" : "after");
    found.help = in_slack ? "copy the tail with DataCopyPad; an overrun this short is safe only in padded memory"
                          : "clip the offset and the length to the tensor";
  });
}

void ExamineBuffer(Core& core, const isa::Plan& plan, const isa::Access& access) {
  const Buffer* buffer = core.buffers().Find(access.operand->owner);
  if (buffer == nullptr) return;
  const Site site = plan.instruction->site;
  if (!isa::Contains(buffer->range, access.extent)) {
    core.Report({Code::kOutOfBounds, Severity::kError, site, buffer->sized_at}, [&](Diagnostic& found) {
      found.text = fmt::format("{} {} {} of a {}-byte buffer", plan.name(), Verb(access.kind),
                               BytesFrom(buffer->range.begin, ExtentOfOperand(plan, access)), buffer->range.size());
      NoteBuffer(core, *access.operand, found);
      found.help = access.extent.begin < buffer->range.begin ? "the index or offset is negative"
                                                             : "enlarge the buffer or lower the element count";
    });
  }
  if (Buffers::IsStale(access.operand->owner, *buffer)) {
    core.Report({Code::kQueueMisuse, Severity::kError, site, buffer->freed_at}, [&](Diagnostic& found) {
      found.text = fmt::format("{} {} a tensor after FreeTensor", plan.name(), Verb(access.kind));
      found.notes.push_back({LineOf(buffer->freed_at), "freed here"});
      found.help = "free a tensor after its last use: the queue may hand its buffer out again at once";
    });
  }
}

}  // namespace

void ReportInputWrite(Core& core, const isa::Access& write, Opcode opcode, Site site) {
  const GmAllocation& input = *write.allocation;
  if (!isa::Overlap(input.range(), write.extent)) return;
  core.Report({Code::kInputWrite, Severity::kError, site}, [&](Diagnostic& found) {
    found.text = fmt::format("{} {} {}, which is an input", NameOf(opcode), Verb(write.kind),
                             Describe(input, isa::Intersection(input.range(), write.extent)));
    found.help = fmt::format(
        "if the kernel is meant to change it, declare an output in place on it: `in_place` in a case file, or "
        "--in-place OUTPUT={}",
        input.name());
  });
}

void ExamineOperand(Core& core, const isa::Plan& plan, const isa::Access& access) {
  ExamineAlignment(core, plan, access);
  (access.space == Space::kGm ? ExamineGmBounds : ExamineBuffer)(core, plan, access);
}

}  // namespace ascsim::check

#include "observers/check/operands.h"

#include "base/names.h"
#include "isa/scalar.h"
#include "isa/vector/spans.h"
#include "observers/check/wording.h"

namespace ascsim::check {
namespace {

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

const char* OverrunHelp(const GmAllocation& allocation, bool is_before, bool is_in_slack) {
  if (allocation.role() == BufferRole::kWorkspace && !is_before)
    return "ask for more workspace: its size counts the system's 16 MiB (GetLibApiWorkSpaceSize) and the kernel's part";
  if (allocation.name() == "tiling" && !is_before)
    return "give the kernel all the data that it reads; an operator's tiling says how much with SetDataSize";
  return is_in_slack ? "copy the tail with DataCopyPad; an overrun this short is safe only in padded memory"
                     : "clip the offset and the length to the tensor";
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
  const ByteRange extent = isa::ExtentOf(plan, *access.operand);
  const bool in_slack = isa::Contains(access.reachable, extent);
  core.Report({Code::kOutOfBounds, in_slack ? Severity::kWarning : Severity::kError, site}, [&](Diagnostic& found) {
    const bool before = extent.begin < owned.begin;
    found.text = fmt::format("{} {} {}, which has {} bytes: it {} {} bytes {} it", plan.name(), Verb(access.kind),
                             Describe(*access.allocation, extent), owned.size(), before ? "starts" : "ends",
                             before ? owned.begin - extent.begin : extent.end - owned.end, before ? "before" : "after");
    found.help = OverrunHelp(*access.allocation, before, in_slack && !isa::IsIssuedLate(plan.instruction->opcode));
  });
}

// The bytes are still the TBuf's, so a read does no harm unless their values matter.
void ExaminePart(Core& core, const isa::Plan& plan, const isa::Access& access, const Buffer& buffer) {
  const ByteRange part = Buffers::BoundOf(access.operand->owner, buffer);
  const ByteRange extent = isa::ExtentOf(plan, *access.operand);
  if (isa::Contains(part, access.extent) || !isa::Contains(buffer.range, extent)) return;
  const Severity severity = access.kind == isa::AccessKind::kRead ? Severity::kWarning : Severity::kError;
  const FindingKind kind = {Code::kOutOfBounds, severity, plan.instruction->site, buffer.part_sized_at};
  core.Report(kind, [&](Diagnostic& found) {
    found.text = fmt::format("{} {} {} of a {}-byte tensor, and so reaches other bytes of its TBuf", plan.name(),
                             Verb(access.kind), BytesFrom(part.begin, extent), part.size());
    found.notes.push_back({LineOf(buffer.part_sized_at), "tensor sized here"});
    found.help = extent.begin < part.begin
                     ? "the index or offset is negative"
                     : "size the tensor for all that is touched, padding included, and place the next one after that";
  });
}

void ExamineBuffer(Core& core, const isa::Plan& plan, const isa::Access& access) {
  const Buffer* buffer = core.buffers().Find(access.operand->owner);
  if (buffer == nullptr && !isa::Contains(LocalBoundOf(core, plan, access), access.extent)) {
    core.Report({Code::kOutOfBounds, Severity::kError, plan.instruction->site}, [&](Diagnostic& found) {
      found.text =
          fmt::format("{} {} {} of UB, and the compiler keeps the bytes from {} on", plan.name(), Verb(access.kind),
                      BytesFrom(core.Base(Space::kUb), access.extent), chips::OfferedBytes(*plan.soc, Space::kUb));
      found.help = "lower the offset or the element count";
    });
  }
  if (buffer == nullptr) return;
  if (buffer->whole != 0) ExaminePart(core, plan, access, *buffer);
  const Site site = plan.instruction->site;
  if (!isa::Contains(buffer->range, access.extent)) {
    core.Report({Code::kOutOfBounds, Severity::kError, site, buffer->sized_at}, [&](Diagnostic& found) {
      found.text =
          fmt::format("{} {} {} of a {}-byte buffer", plan.name(), Verb(access.kind),
                      BytesFrom(buffer->range.begin, isa::ExtentOf(plan, *access.operand)), buffer->range.size());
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

void CheckIdleOperands(Core& core, const isa::Plan& plan) {
  const auto is_work = [](const isa::Access& access) { return access.space != Space::kResults; };
  if (plan.definition->traits.synthetic || std::ranges::any_of(plan.accesses, is_work)) return;
  for (const isa::IdleOperand& idle : plan.idle_operands) {
    const Operand* operand = idle.operand;
    // The device leaves the call out of the other kind of core's code.
    if ((operand->space == Space::kUb) != (core.identity().kind == CoreKind::kVector)) continue;
    const uintptr_t base = plan.bases[static_cast<size_t>(operand->space)];
    if (base == 0 || operand->address < (uint64_t{1} << 32)) continue;  // A tensor that was never given memory.
    const uint64_t offset = operand->address - base;
    const uint32_t capacity = plan.soc->Capacity(operand->space);
    const bool is_outside = offset > capacity;
    if (!is_outside && offset % idle.alignment == 0) continue;
    const std::string fault =
        is_outside ? fmt::format("has {} bytes", capacity) : fmt::format("is not a multiple of {}", idle.alignment);
    const FindingKind kind = {is_outside ? Code::kOutOfBounds : Code::kMisaligned, Severity::kError,
                              plan.instruction->site};
    core.Report(kind, [&](Diagnostic& found) {
      found.text = fmt::format("{} has nothing to do, but its operand is at byte {} of {}, which {}", plan.name(),
                               static_cast<int64_t>(offset), Name(operand->space), fault);
      NoteBuffer(core, *operand, found);
      found.help = "skip the call when its count is 0: a device checks the address all the same";
    });
  }
}

void ExamineOperand(Core& core, const isa::Plan& plan, const isa::Access& access) {
  ExamineAlignment(core, plan, access);
  (access.space == Space::kGm ? ExamineGmBounds : ExamineBuffer)(core, plan, access);
}

}  // namespace ascsim::check

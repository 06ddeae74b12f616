#include "observers/check/wording.h"

#include "base/names.h"
#include "chips/chips.h"
#include "machine/core.h"

namespace ascsim::check {

std::string_view NameOf(Opcode opcode) { return chips::DefinitionOf(opcode).name; }

std::string_view Verb(isa::AccessKind kind) {
  return kind == isa::AccessKind::kRead ? "reads" : kind == isa::AccessKind::kWrite ? "writes" : "updates";
}

std::string BytesFrom(uint64_t origin, ByteRange bytes) {
  return fmt::format("bytes [{}, {})", static_cast<int64_t>(bytes.begin - origin),
                     static_cast<int64_t>(bytes.end - origin));
}

std::string Describe(const GmAllocation& allocation, ByteRange bytes) {
  return fmt::format("{} of '{}'", BytesFrom(allocation.range().begin, bytes), allocation.name());
}

std::string Describe(const isa::Plan& plan, const isa::Access& access, ByteRange bytes) {
  if (access.allocation != nullptr) return Describe(*access.allocation, bytes);
  return fmt::format("{} of {}", BytesFrom(plan.bases[static_cast<size_t>(access.space)], bytes), Name(access.space));
}

void NoteBuffer(Core& core, const Operand& operand, Diagnostic& found) {
  const Buffer* buffer = operand.space == Space::kGm ? nullptr : core.buffers().Find(operand.owner);
  if (buffer != nullptr) found.notes.push_back({LineOf(buffer->sized_at), "buffer sized here"});
}

}  // namespace ascsim::check

// The functions through which a compiled kernel reaches its core.
#include <cstring>

#include "ascsim/kernel/instruction.h"
#include "ascsim/kernel/runtime.h"
#include "machine/core.h"
#include "machine/machine.h"

namespace ascsim {

void Issue(const Instruction& instruction) { Core::Current().Issue(instruction); }

void* ScalarAccess(Opcode opcode, const Operand& memory, uint32_t bytes, Site site) {
  return Core::Current().IssueScalar(opcode, memory, bytes, site, nullptr);
}

void ScalarStore(const Operand& memory, const void* value, uint32_t bytes, Site site, Opcode opcode) {
  Core::Current().IssueScalar(opcode, memory, bytes, site, value);
}

Operand OperandAt(uintptr_t pointer, DType type, Space assumed) {
  Core& core = Core::Current();
  if (pointer >> 32 == 0 && assumed != Space::kGm) return {core.Base(assumed) + pointer, 0, type, assumed};
  for (size_t space = 1; space < kSpaceCount; ++space) {
    const uintptr_t base = core.plan().bases[space];
    // Other mappings may share the rest of a memory's 4 GiB, so only addresses close to it are taken as its own.
    if (base != 0 && pointer - base < (32 << 20)) return {pointer, 0, type, static_cast<Space>(space)};
  }
  return {pointer, pointer, type, Space::kGm};
}

const CoreIdentity& ThisCore() { return Core::Current().identity(); }

uint8_t*& SystemWorkspace() { return Core::Current().workspace(); }

uint64_t ControlRegister() { return Core::Current().plan().registers.WholeCtrl(); }

uintptr_t LocalAddress(Space space, uint32_t offset) { return Core::Current().Base(space) + offset; }

void ExposeBuffer(uint64_t owner) {
  if (Core* core = Core::CurrentOrNull()) core->pointers().Expose(owner);
}

Site SiteOfCall(const void* return_address) {
  return Core::Current().pointers().SiteOf(reinterpret_cast<uintptr_t>(return_address));
}

void LoadTiling(void* destination, const void* gm, size_t bytes, Site site) {
  if (bytes == 0) return;
  const auto address = reinterpret_cast<uintptr_t>(gm);
  const Operand tiling = {address, address, DType::kUint8, Space::kGm};
  std::memcpy(destination, ScalarAccess(Opcode::kLoadTiling, tiling, bytes, site), bytes);
}

void CheckTilingSize(const void* gm, size_t struct_bytes, Site site) {
  Core& core = Core::Current();
  const GmAllocation* tiling = core.machine().gm().Near(reinterpret_cast<uintptr_t>(gm));
  if (tiling == nullptr || tiling->role() != BufferRole::kTiling || tiling->data() != gm) return;
  // The vendor's tiling classes pad their data to eight bytes.
  if (tiling->size() <= (struct_bytes + 7) / 8 * 8) return;
  core.Report({Code::kBadArgument, Severity::kWarning, site}, [&](Diagnostic& found) {
    found.text = fmt::format("the tiling data has {} bytes, but GET_TILING_DATA reads it as a struct of {}",
                             tiling->size(), struct_bytes);
    found.help = "define the struct once, in a header that the host code and the kernel share";
  });
}

void FailUnsupported(const char* what, Site site) {
  Core::Current().Fault(Code::kUnsupported, site,
                        [&](Diagnostic& found) { found.text = fmt::format("{} is not modelled", what); });
}

void FailUncompiledCore() {
  Core& core = Core::Current();
  core.Fault(Code::kBadArgument, Site(), [&](Diagnostic& found) {
    found.text = fmt::format("the kernel was not compiled for {} cores, because its source gives it none",
                             core.identity().kind == CoreKind::kCube ? "cube" : "vector");
    found.help = "declare the type that the launch asks for in the source, or compile with --kernel-type";
  });
}

void FailBadArgument(const char* text, Site site) {
  Core::Current().Fault(Code::kBadArgument, site, [&](Diagnostic& found) { found.text = text; });
}

}  // namespace ascsim

// The scalar unit's own accesses to memory. The core moves their bytes, as one end is the kernel's C++.
#include "isa/families.h"

namespace ascsim::isa {
namespace {

template <AccessKind kKind>
void DecodeScalar(Plan& plan) {
  const auto& scalar = plan.As<ScalarInstruction>();
  const Space space = scalar.memory.space;
  if (space != Space::kUb && space != Space::kGm && space != Space::kResults)
    plan.RequireSpace(scalar.memory, Space::kUb);
  plan.Add(kKind, scalar.memory, 0, scalar.bytes);
  if (scalar.bytes > 0) plan.accesses.back().alignment = ByteSize(scalar.memory.type, 1);
}

// The model has no stale lines to drop. The checks read the operand: `bytes` is 0 for the whole cache.
void DecodeFlush(Plan&) {}

constexpr Definition Scalar(Opcode opcode, std::string_view name, std::string_view summary, void (*decode)(Plan&)) {
  return {opcode, name, summary, sizeof(ScalarInstruction), {}, decode};
}

constexpr auto kDecodeRead = DecodeScalar<AccessKind::kRead>;
constexpr auto kDecodeWrite = DecodeScalar<AccessKind::kWrite>;

constexpr std::array kScalars = {
    Scalar(Opcode::kScalarLoad, "GetValue", "Reads one element", kDecodeRead),
    Scalar(Opcode::kScalarStore, "SetValue", "Writes one element", kDecodeWrite),
    Scalar(Opcode::kScalarReference, "operator()", "Refers to one element, to read or to write it", kDecodeRead),
    Scalar(Opcode::kLoadUncached, "ReadGmByPassDCache", "Reads GM past the scalar cache", kDecodeRead),
    Scalar(Opcode::kStoreUncached, "WriteGmByPassDCache", "Writes GM past the scalar cache", kDecodeWrite),
    Scalar(Opcode::kLoadTiling, "GET_TILING_DATA", "Reads the tiling data", kDecodeRead),
    Scalar(Opcode::kFlushCache, "DataCacheCleanAndInvalid", "Writes back and drops scalar cache lines", DecodeFlush),
};

}  // namespace

std::span<const Definition> ScalarFamily() { return kScalars; }

}  // namespace ascsim::isa

#include "isa/plan.h"

#include <algorithm>

#include "base/align.h"
#include "base/names.h"
#include "isa/definition.h"

namespace ascsim::isa {
namespace {

// Whether repeating the region with this stride only makes its outermost part longer.
bool Continues(const Region& region, int64_t stride) {
  if (region.rank == 0) return stride > 0 && static_cast<uint64_t>(stride) == region.bytes;
  const Axis& outer = region.axes[region.rank - 1];
  return static_cast<__int128>(outer.count) * outer.stride == stride;
}

void Repeat(Region& region, Axis axis, bool merge) {
  if (axis.count == 1) return;
  if (merge) {
    (region.rank == 0 ? region.bytes : region.axes[region.rank - 1].count) *= axis.count;
  } else {
    region.axes.at(region.rank++) = axis;
  }
}

void AddFilling(Plan& plan, Transfer::Kind kind, uint64_t pattern, const Operand& dst, int64_t offset, uint64_t bytes,
                std::initializer_list<Axis> axes) {
  const auto index = static_cast<uint32_t>(plan.accesses.size());
  plan.Add(AccessKind::kWrite, dst, offset, bytes, axes);
  if (plan.accesses.size() > index) plan.transfers.push_back({kind, index, index, pattern});
}

}  // namespace

std::string_view Plan::name() const { return definition->name; }

void Plan::Add(AccessKind kind, const Operand& operand, int64_t offset, uint64_t bytes,
               std::initializer_list<Axis> axes) {
  if (bytes == 0 || std::ranges::any_of(axes, [](Axis axis) { return axis.count == 0; })) return AddIdle({&operand});
  Access& access = AddRun(kind, operand, offset, bytes);
  for (const Axis axis : axes) Repeat(access.region, axis, Continues(access.region, axis.stride));
  access.extent = access.region.Extent();
}

void Plan::Move(const Operand& dst, int64_t dst_offset, const Operand& src, int64_t src_offset, uint64_t bytes,
                std::span<const Loop> loops) {
  if (bytes == 0 || std::ranges::any_of(loops, [](Loop loop) { return loop.count == 0; })) return AddIdle({&dst, &src});
  const auto index = static_cast<uint32_t>(accesses.size());
  AddRun(AccessKind::kRead, src, src_offset, bytes);
  Access& write = AddRun(AccessKind::kWrite, dst, dst_offset, bytes);
  Access& read = accesses[index];
  for (const Loop loop : loops) {
    const bool merge = Continues(write.region, loop.dst_stride) && Continues(read.region, loop.src_stride);
    Repeat(write.region, {loop.count, loop.dst_stride}, merge);
    Repeat(read.region, {loop.count, loop.src_stride}, merge);
  }
  read.extent = read.region.Extent();
  write.extent = write.region.Extent();
  transfers.push_back({Transfer::Kind::kMove, index + 1, index, 0});
}

void Plan::Fill(const Operand& dst, int64_t offset, uint64_t bytes, uint64_t element, uint32_t element_bytes,
                std::initializer_list<Axis> axes) {
  uint64_t pattern = element & LowBits(8 * element_bytes);
  for (uint32_t bits = 8 * element_bytes; bits < 64; bits *= 2) pattern |= pattern << bits;
  AddFilling(*this, Transfer::Kind::kFill, pattern, dst, offset, bytes, axes);
}

void Plan::Clobber(const Operand& dst, int64_t offset, uint64_t bytes, std::initializer_list<Axis> axes) {
  AddFilling(*this, Transfer::Kind::kGarbage, kPoisonByte * 0x0101010101010101U, dst, offset, bytes, axes);
}

void Plan::AddIdle(std::initializer_list<const Operand*> operands) {
  if (!accesses.empty()) return;
  for (const Operand* operand : operands) {
    if (operand->space == Space::kGm || operand->space == Space::kResults || IsPrivate(operand->space)) continue;
    idle_operands.push_back({operand, kBlockBytes});
  }
}

void Plan::DemandAlignment(const Operand& operand, uint8_t alignment) {
  for (Access& access : accesses) {
    if (access.operand == &operand) access.alignment = alignment;
  }
  for (IdleOperand& idle : idle_operands) {
    if (idle.operand == &operand) idle.alignment = alignment;
  }
}

const uint8_t* Plan::ReadNow(const Operand& operand, uint64_t bytes) {
  if (bytes == 0) {
    AddIdle({&operand});
    return nullptr;
  }
  if (operand.space == Space::kGm) RequireSpace(operand, Space::kUb);
  Add(AccessKind::kRead, operand, 0, bytes);
  accesses.back().steers = true;
  RequireInsideMemory(accesses.back());
  return reinterpret_cast<const uint8_t*>(operand.address);
}

void Plan::RefuseRange(std::string_view parameter, int64_t value, int64_t least, int64_t most) const {
  Refuse(Code::kBadArgument, "{}: {} is {}, outside [{}, {}]", name(), parameter, value, least, most);
}

void Plan::RequireSpace(const Operand& operand, Space space) const {
  if (operand.space != space && !(space == Space::kUb && IsPrivate(operand.space))) {
    Refuse(Code::kBadArgument, "{} needs an operand in {}, but this one is in {}", name(), Name(space),
           Name(operand.space));
  }
}

void Plan::RequireInsideMemory(const Access& access) const {
  const uintptr_t base = bases[static_cast<size_t>(access.space)];
  const uint32_t capacity = soc->Capacity(access.space);
  if (base != 0 && Contains({base, base + capacity}, access.extent)) return;
  const std::string_view verb = access.kind == AccessKind::kRead ? "reads" : "writes";
  if (base == 0 || access.operand->address < (uint64_t{1} << 32)) {
    Refuse(Code::kBadArgument, "{} {} a LocalTensor that was never given memory", name(), verb);
  }
  Refuse(Code::kOutOfBounds, "{} {} bytes [{}, {}) of {}, which has {} bytes", name(), verb,
         static_cast<int64_t>(access.extent.begin - base), static_cast<int64_t>(access.extent.end - base),
         Name(access.space), capacity);
}

}  // namespace ascsim::isa

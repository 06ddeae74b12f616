#include "observers/timing/vector_work.h"

#include <algorithm>
#include <numeric>

#include "ascsim/kernel/vector.h"
#include "isa/vector/grid.h"
#include "isa/vector/library_steps.h"

namespace ascsim::timing {
namespace {

constexpr uint32_t kMostGroups = 16;
// Strides are whole blocks, so the groups come round again after this many repeats.
constexpr uint64_t kRepeatsOfAPeriod = kMostGroups;

// The blocks that one operand takes in a repeat.
struct Walk {
  uint32_t first;  // All in blocks.
  uint32_t blocks;
  uint32_t block_stride;
  uint32_t repeat_stride;

  uint32_t At(uint64_t repeat, uint32_t block) const { return first + repeat * repeat_stride + block * block_stride; }
};

struct Walks {
  std::array<Walk, 4> reads;
  uint32_t sources = 0;
  Walk write{};
};

Walks WalksOf(const isa::Plan& plan, const VectorInstruction& call, const isa::Grid& grid) {
  uint32_t lanes = 0;
  grid.MaskOf(0).ForEachRun([&](uint32_t /*first*/, uint32_t end) { lanes = end; });
  const auto walk = [&](const Operand& operand) {
    const auto blocks = [&](uint32_t count) -> uint32_t {
      return DivideUp(ByteSize(operand.type, count), kBlockBytes);
    };
    return Walk{static_cast<uint32_t>(operand.address) / kBlockBytes, std::min(blocks(lanes), kBlocksPerRepeat),
                grid.dense ? 1U : operand.block_stride, grid.dense ? blocks(grid.width) : operand.repeat_stride};
  };
  const auto does = [&](const Operand& operand, isa::AccessKind kind) {
    return std::ranges::any_of(plan.accesses, [&](const isa::Access& access) {
      return access.operand == &operand && access.kind == kind && !access.steers && access.space != Space::kResults;
    });
  };
  Walks walks;
  for (const Operand* operand : {&call.src0, &call.src1, &call.dst}) {
    if (does(*operand, isa::AccessKind::kRead)) walks.reads[walks.sources++] = walk(*operand);
  }
  // Other results are packed, and are too few to be in the way.
  const isa::Shape& shape = plan.definition->shape;
  if (shape.form != isa::Form::kReduction && plan.definition->traits.decision != isa::Decision::kCompares)
    walks.write = walk(call.dst);
  return walks;
}

// The most blocks that one group has to serve. A block that is wanted twice is served once.
uint32_t Crowding(const chips::Banks& banks, std::span<const Walk> walks, uint64_t repeat) {
  std::array<uint32_t, 4 * kBlocksPerRepeat> seen;
  uint32_t* end = seen.data();
  std::array<uint8_t, kMostGroups> counts{};
  for (const Walk& walk : walks) {
    for (uint32_t block = 0; block < walk.blocks; ++block) {
      const uint32_t address = walk.At(repeat, block);
      if (std::find(seen.data(), end, address) != end) continue;
      *end++ = address;
      ++counts[address % banks.groups];
    }
  }
  return std::ranges::max(counts);
}

// The device writes a repeat's results while it reads the next one's sources.
bool ReadsBesideWrite(const chips::Banks& banks, const Walks& walks, uint64_t repeat) {
  const auto banks_of = [&](const Walk& walk, uint64_t at) {
    uint64_t bits = 0;
    for (uint32_t block = 0; block < walk.blocks; ++block) {
      const uint64_t address = walk.At(at, block);
      bits |= uint64_t{1} << ((address * kBlockBytes >> banks.bank_shift) * banks.groups + address % banks.groups) % 64;
    }
    return bits;
  };
  const uint64_t written = banks_of(walks.write, repeat - 1);
  return std::any_of(walks.reads.begin(), walks.reads.begin() + walks.sources,
                     [&](const Walk& read) { return (banks_of(read, repeat) & written) != 0; });
}

// Of one repeat: the least that it could take, and what it does take.
std::pair<float, float> CyclesOfRepeat(const chips::Banks& banks, const Walks& walks, uint64_t repeat, float cycles) {
  const std::span reads(walks.reads.data(), walks.sources);
  const uint32_t writes = Crowding(banks, {&walks.write, 1}, repeat);
  if (banks.ports == 1) {
    const float beside = repeat > 0 && ReadsBesideWrite(banks, walks, repeat) ? banks.read_beside_write : 1;
    const auto rounds = static_cast<float>(std::max(Crowding(banks, reads, repeat), 1U));
    return {cycles, std::max({cycles * rounds, static_cast<float>(writes), beside})};
  }
  uint32_t accesses = writes;
  for (const Walk& read : reads) accesses += Crowding(banks, {&read, 1}, repeat);
  const auto served = [&](uint32_t count) {
    return std::max(cycles, static_cast<float>(DivideUp(count, banks.ports)));
  };
  return {served(walks.sources + (writes > 0 ? 1 : 0)), std::max(served(accesses), static_cast<float>(writes))};
}

// By the footprint, for an instruction whose repeats have a form of their own.
uint64_t RepeatsOfFootprint(const isa::Plan& plan) {
  uint64_t written = 0;
  uint64_t read = 0;
  const bool indexes = plan.definition->traits.decision == isa::Decision::kIndexes;
  for (const isa::Access& access : plan.accesses) {
    if (access.kind != isa::AccessKind::kRead) {
      written += BytesOf(access.region);
    } else if (access.steers || !indexes) {
      read = std::max(read, BytesOf(access.region));
    }
  }
  return DivideUp(std::max(written, read), kRepeatBytes);
}

}  // namespace

uint64_t BytesOf(const isa::Region& region) {
  return std::accumulate(region.axes.begin(), region.axes.begin() + region.rank, region.bytes,
                         [](uint64_t bytes, isa::Axis axis) { return bytes * axis.count; });
}

const VectorInstruction* LanesOf(const isa::Plan& plan) {
  constexpr size_t kSize = sizeof(VectorInstruction);
  static_assert(sizeof(TransposeInstruction) != kSize && sizeof(PermuteInstruction) != kSize &&
                sizeof(MergeInstruction) != kSize && sizeof(CopyInstruction) != kSize &&
                sizeof(isa::RearrangeInstruction) != kSize);
  return plan.definition->size == kSize ? &plan.As<VectorInstruction>() : nullptr;
}

bool IsLeftOut(const isa::Plan& plan) {
  if (!plan.definition->traits.synthetic) return false;
  if (plan.instruction->opcode == Opcode::kClobber) return true;
  // Where our library copies whole blocks to or from its scratch, the device's works on the caller's tensor.
  const isa::Access& read = plan.accesses.front();
  const auto repeats = [](isa::Axis axis) { return axis.stride == 0; };
  return IsPrivate(read.space) != IsPrivate(plan.accesses.back().space) && read.region.bytes >= kBlockBytes &&
         std::none_of(read.region.axes.begin(), read.region.axes.begin() + read.region.rank, repeats);
}

RegisterUse RegisterUseOf(const isa::Plan& plan, const chips::Costs& costs) {
  const auto registers = static_cast<float>(RepeatsOfFootprint(plan));
  RegisterUse use;
  for (const isa::Access& access : plan.accesses) {
    if (IsPrivate(access.space)) continue;
    (access.kind == isa::AccessKind::kRead ? use.loads : use.stores) +=
        static_cast<float>(BytesOf(access.region)) / kRepeatBytes;
  }
  if (plan.definition->traits.synthetic) return use;
  const DType result = plan.accesses.back().operand->type;
  use.arithmetic =
      registers * costs.RateOf(plan.instruction->opcode, plan.accesses.front().operand->type, result).cycles;
  use.elements = registers * static_cast<float>(isa::LanesPerRepeat(BitWidth(result)));
  return use;
}

VectorWork WorkOf(const isa::Plan& plan, const chips::Costs& costs) {
  const VectorInstruction* call = LanesOf(plan);
  const DType result = plan.accesses.back().operand->type;
  const DType source = plan.accesses.front().operand->type;
  const chips::VectorRate& rate = costs.RateOf(plan.instruction->opcode, source, result);
  const float cycles = std::max(1.0F, rate.cycles / static_cast<float>(costs.vector_units));
  const isa::Form form = plan.definition->shape.form;
  const bool walks_lanes = form == isa::Form::kLanewise || form == isa::Form::kHalfBlocks ||
                           form == isa::Form::kReduction ||
                           (plan.instruction->opcode == Opcode::kCopy && !plan.registers.counter_mode);
  if (call == nullptr || !walks_lanes) {
    const bool has_repeats = call != nullptr && call->lanes.kind != Lanes::Kind::kCount && !plan.registers.counter_mode;
    const uint64_t repeats = std::max<uint64_t>(RepeatsOfFootprint(plan), has_repeats ? call->lanes.repeats : 0);
    return {rate.extra_head + cycles * static_cast<float>(repeats)};
  }

  uint32_t widest = BitWidth(call->dst.type);
  if (call->src0.address != 0) widest = std::max(form == isa::Form::kReduction ? 0 : widest, BitWidth(call->src0.type));
  const isa::Grid grid = isa::GridOf(plan, call->lanes, widest);
  const Walks walks = WalksOf(plan, *call, grid);
  const uint64_t repeats = grid.AllRepeats();
  // The first repeat follows no write, so it stands only for itself.
  const uint64_t samples = std::min(repeats, kRepeatsOfAPeriod + 1);
  float least = 0;
  float actual = 0;
  for (uint64_t repeat = 0; repeat < samples; ++repeat) {
    const float weight = repeat == 0 ? 1 : static_cast<float>(repeats - 1) / static_cast<float>(samples - 1);
    const auto [its_least, its_actual] = CyclesOfRepeat(costs.banks, walks, repeat, cycles);
    least += weight * its_least;
    actual += weight * its_actual;
  }
  // A library call's own buffers are not the user's to move.
  const bool is_private = std::ranges::any_of(plan.accesses, IsPrivate, &isa::Access::space);
  const bool computes = plan.definition->shape.section != isa::Section::kRearrange;
  const uint64_t elements = grid.repeats * grid.mask.Count() + grid.tail;
  return {rate.extra_head + (is_private ? actual : least), is_private ? 0 : actual - least,
          computes ? static_cast<float>(elements) : 0};
}

uint32_t CrowdingOf(const chips::Banks& banks, uint32_t stride) {
  const Walk walk = {0, kBlocksPerRepeat, stride, 0};
  return Crowding(banks, {&walk, 1}, 0);
}

}  // namespace ascsim::timing

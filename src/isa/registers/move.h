// Every load, store and rearrangement of a register moves lanes in a pattern, under a mask or by indices.
#pragma once

#include <functional>

#include "isa/definition.h"

namespace ascsim::isa {

// Where the lanes of one side lie, in bits: in runs of `run` lanes, a power of two, if that is not 0.
struct Walk {
  int64_t At(uint32_t lane) const {
    return run == 0 ? int64_t{lane} * step : int64_t{lane & (run - 1)} * step + int64_t{RunOf(lane)} * run_step;
  }
  uint32_t RunOf(uint32_t lane) const { return run == 0 ? lane : lane >> __builtin_ctz(run); }

  int32_t step = 0;
  uint32_t run = 0;
  int64_t run_step = 0;
};

// An operand at the address 0 is absent.
struct LaneMove : Instruction {
  // What becomes of a lane whose mask is off.
  enum class Off : uint8_t {
    kSkipped,
    kZero,
    kZeroByBlocks,  // Only if its whole block is off.
    kClosedUp,      // The later lanes move up.
  };

  bool loads() const { return src.space == Space::kUb && src.address != 0; }
  bool stores() const { return dst.space == Space::kUb && dst.address != 0; }
  bool is_steered() const { return mask.address != 0 || index.address != 0; }

  Operand dst;
  Operand src;  // Without it, each lane is 0.
  // With no lanes, the instruction only tells the checks of `used_bytes` that other calls have loaded or stored.
  uint32_t lanes = 0;
  uint8_t bits = 8;     // Of a lane.
  uint8_t padding = 0;  // Zero bits that follow each result.
  Walk to;
  Walk from;
  uint8_t alignment = 1;             // Of the operand in UB.
  uint32_t used_bytes = UINT32_MAX;  // A load reads on past these, but the kernel may have no use for the rest.

  Operand mask;
  uint8_t mask_step = 1;
  Off off = Off::kSkipped;

  // One for each run of the side that it is added to: that of a store's destination, and else of the source.
  Operand index;
  uint8_t index_bits = 0;  // What it counts.
  uint64_t index_mask = UINT64_MAX;
};

struct MovingLanes {
  using Operands = LaneMove;
  static constexpr Shape kShape = {Section::kRegister};
  static constexpr Traits kTraits = {.decision = Decision::kSteersLanes};

  static void Decode(Plan& plan);
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static constexpr auto Evaluate = EvaluateMove;
  static bool RunFast(const Plan& plan);
};

// The same bytes as the lanes give. The operands lie within their memories.
void RunLaneMove(const LaneMove& move);

// The bytes that each of its lanes reads.
void ForEachSourceOf(const LaneMove& move, const std::function<void(ByteRange)>& visit);

// From the first to the last byte of UB that a steered load or store reaches.
ByteRange ReachInUb(const LaneMove& move);

struct LoadAlign : MovingLanes {
  static constexpr Heading kHeading = {Opcode::kLoadAlign, "LoadAlign",
                                       "Loads a register or a mask, in any distribution"};
};

struct StoreAlign : MovingLanes {
  static constexpr Heading kHeading = {Opcode::kStoreAlign, "StoreAlign",
                                       "Stores a register or a mask, in any distribution"};
};

struct LoadUnAlign : MovingLanes {
  static constexpr Heading kHeading = {Opcode::kLoadUnAlign, "LoadUnAlign", "Loads a register from any address"};
};

struct StoreUnAlign : MovingLanes {
  static constexpr Heading kHeading = {Opcode::kStoreUnAlign, "StoreUnAlign", "Stores to any address, through a carry"};
};

struct GatherLanes : MovingLanes {
  static constexpr Heading kHeading = {Opcode::kGatherLanes, "Reg::Gather", "Loads each lane or block by its index"};
};

struct ScatterLanes : MovingLanes {
  static constexpr Heading kHeading = {Opcode::kScatterLanes, "Reg::Scatter", "Stores each lane by its index"};
};

struct MoveLanes : MovingLanes {
  static constexpr Heading kHeading = {Opcode::kMoveLanes, "Reg::Move",
                                       "Rearranges lanes between registers, or clears them"};
};

}  // namespace ascsim::isa

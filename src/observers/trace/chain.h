// Which values feed an element: a walk back through a recording. It finds where the values are, but not what they are.
#pragma once

#include <map>
#include <vector>

#include "ascsim/explain.h"
#include "observers/trace/recording.h"

namespace ascsim::trace {

inline constexpr uint32_t kNone = UINT32_MAX;

struct Chain {
  // Bits for the second run to read, just before or after an entry of the recording.
  struct Probe {
    uint32_t entry;
    uint32_t node;
    bool after;
    uint64_t bits = 0;
  };

  struct Edge {
    uint32_t node;
    uint32_t probe = kNone;  // What the consumer really found there.
    // A reinterpreted value has `width` bits at `to`, which are the operand's at `from`.
    uint8_t from = 0;
    uint8_t to = 0;
    uint8_t width = 0;
  };

  // What the definition's `evaluate` needs to compute one node again.
  struct Lane {
    isa::Elements result;
    uint32_t first_source;
    uint32_t sources;
    uint64_t group;
    uint64_t index;
  };

  struct Node {
    Position position;
    DType type;
    uint8_t width;
    ChainStep::Kind kind = ChainStep::Kind::kNotFollowed;
    uint32_t entry = kNone;  // What wrote it.
    uint32_t lane = kNone;   // A computed node with none is the arithmetic of an atomic write.
    uint64_t bits = 0;
    std::vector<Edge> operands;
  };

  std::vector<Node> nodes;      // The first is the element.
  std::vector<uint32_t> order;  // Each node before its operands.
  std::vector<Probe> probes;    // The latest first.
  std::vector<Lane> lanes;
  std::vector<isa::Elements> sources;
  std::map<uint32_t, std::vector<uint32_t>> reads;  // For each entry with a scalar: probes of the reads before it.
};

// Nodes that no instruction wrote come back as kInput in GM, and as kUndefined elsewhere.
Chain FindChain(Recording& recording, Position element, DType type, const ExplainOptions& options);

}  // namespace ascsim::trace

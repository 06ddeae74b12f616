// Computing the values of a chain, by the definitions of its instructions.
#pragma once

#include <mutex>
#include <span>

#include "numerics/listener.h"
#include "observers/trace/chain.h"

namespace ascsim::trace {

class Recipe final : private num::RoundingListener {
 public:
  // The bits of a node that is no leaf, given the bits of each node. `operations` then has the arithmetic inside it.
  uint64_t Compute(const Chain::Node& node, std::span<const uint64_t> bits);
  const std::vector<num::Operation>& operations() const { return operations_; }

  // Fills in what those operations lost.
  void AssessStep(const Chain::Node& node, ChainStep& step);

  Recording recording;
  Chain chain;
  std::vector<uint32_t> node_of_step;
  std::vector<uint64_t> bits;  // By node.
  std::mutex mutex;            // For the calls of a finished Explanation.

 private:
  void See(const num::Operation& operation) override { operations_.push_back(operation); }

  std::vector<uint64_t> values_;
  std::vector<num::Operation> operations_;
};

constexpr bool IsLeaf(ChainStep::Kind kind) { return kind >= ChainStep::Kind::kInput; }

}  // namespace ascsim::trace

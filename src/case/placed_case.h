// The steps of RunCase, for callers that launch a case more than once or time the launch alone.
#pragma once

#include "ascsim/golden_case.h"
#include "ascsim/kernel/entry.h"

namespace ascsim::golden {

// A case with its kernel compiled and its arguments encoded.
struct BuiltCase {
  GoldenCase golden;  // With no results yet.
  Kernel kernel;
  LaunchConfig config;
};

BuiltCase BuildCase(const Case& setup, const CaseOptions& options);

// How many instructions a launch with altered values may issue, before it is taken never to end.
constexpr uint64_t ReplayAllowance(uint64_t instructions) { return 4 * instructions + (1 << 18); }

// A case in the simulated GM.
class PlacedCase {
 public:
  PlacedCase(const Case& setup, const Kernel& kernel);

  // Each launch starts from the initial values of the kernel's variables.
  LaunchResult Launch(LaunchConfig config) const;

  // Calls the entry on this thread, for one that is a host function.
  void Call() const { kernel_.entry().signature.call(values_.data()); }

  const GlobalBuffer& Buffer(const std::string& tensor) const { return tensors_.at(tensor); }

  // With the shape that the kernel has reported, if it reports one.
  std::vector<ByteRange> PaddingOf(const CaseOutput& output) const;

  // Ends the case's time in GM.
  std::map<std::string, Tensor> TakeOutputs();

 private:
  std::vector<uint64_t> DescribeList(const std::vector<std::string>& members) const;
  uint8_t* Place(const Argument& argument);

  const Case& setup_;
  const Kernel& kernel_;
  std::map<std::string, GlobalBuffer> tensors_;
  std::vector<GlobalBuffer> others_;
  std::vector<uint8_t*> addresses_;
  std::vector<std::vector<uint8_t>> copies_;
  std::vector<void*> values_;
  uint8_t* workspace_ = nullptr;
};

}  // namespace ascsim::golden

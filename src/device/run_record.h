// What the runner of an exported project wrote about one case.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ascsim::golden {

struct RunRecord {
  struct Run {
    std::filesystem::path folder;
    std::string trouble;  // Such as "hung: no end within 60 s". Empty if it finished.
  };

  // None if the folder has no record. Throws Error for a damaged one.
  static std::optional<RunRecord> Read(const std::filesystem::path& folder);

  // Such as "Ascend910B3, toolkit 9.1.0".
  std::string DescribeDevice() const;

  std::string fingerprint;                    // Of what ran.
  std::string case_fingerprint;               // Of the stored case that it was a replay of.
  std::map<std::string, std::string> device;  // Those of chip, toolkit, driver and simulator that are known.
  std::vector<Run> runs;                      // At least one.
};

}  // namespace ascsim::golden

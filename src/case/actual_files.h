// Finding a case's outputs among the files that came back from a device.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ascsim/case_diff.h"

namespace ascsim {

struct ActualFile {
  std::filesystem::path file;
  std::string member;  // Of an archive.

  std::string Spelling() const { return file.string() + (member.empty() ? "" : ":" + member); }
};

class ActualFiles {
 public:
  // See DiffCaseWithFiles. Throws Error if `place` is one plain file and it is not clear whose.
  ActualFiles(const GoldenCase& golden, std::filesystem::path place, const CaseDiffOptions& options,
              const std::vector<std::string>& outputs);

  // Throws Error if several files could be meant.
  std::optional<ActualFile> Find(const std::string& output) const;

  // Why Find has nothing, with the files that are there.
  std::string ExplainAbsence(const std::string& output) const;

 private:
  std::vector<ActualFile> Candidates(const std::string& output) const;
  bool IsGoldensOwn(const ActualFile& candidate, const std::string& output) const;

  const GoldenCase& golden_;
  std::filesystem::path place_;
  const CaseDiffOptions& options_;
  std::vector<std::filesystem::path> files_;
  std::string sole_output_;  // The output that `place_` is, if it is one tensor.
};

// The files of all outputs that have exactly one.
std::map<std::string, ActualFile> FindOutputFiles(const GoldenCase& golden, const std::filesystem::path& place,
                                                  const CaseDiffOptions& options);

// Whether the folder is a golden case to which nothing was added that a device could have written.
bool IsCaseWithoutResults(const std::filesystem::path& folder);

}  // namespace ascsim

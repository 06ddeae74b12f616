// Finding a case's outputs among the files that came back from a device.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ascsim/tensor.h"

namespace ascsim {

struct ActualFile {
  std::filesystem::path file;
  std::string member;  // Of an archive.

  std::string Spelling() const { return file.string() + (member.empty() ? "" : ":" + member); }
};

class ActualFiles {
 public:
  // See DiffCaseWithFiles. Throws Error if `place` is one plain file and it is not clear whose.
  ActualFiles(std::filesystem::path place, std::map<std::string, std::filesystem::path> mapped,
              const std::vector<std::string>& outputs, bool has_one_output);

  // Throws Error if several files could be meant.
  std::optional<ActualFile> Find(const std::string& output) const;

  // Why Find has nothing, with the files that are there.
  std::string ExplainAbsence(const std::string& output) const;

 private:
  std::filesystem::path place_;
  std::map<std::string, std::filesystem::path> mapped_;
  bool has_one_output_;  // Counting those that were not chosen.
  std::vector<std::filesystem::path> files_;
  std::string sole_output_;  // The output that `place_` is, if it is one tensor.
};

}  // namespace ascsim

// The user's source lines, as reports quote them.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ascsim/diagnostic.h"
#include "ascsim/settings.h"

namespace ascsim {

// The setting, which is empty for UTF-8. Throws Error unless a source can have that encoding.
std::string SourceEncoding(const Settings& settings);

// In UTF-8. A byte that belongs to no character of the encoding becomes an escape such as \xff.
std::string DecodeSource(std::string_view text, const std::string& encoding);

// Reads each file once.
class SourceQuotes {
 public:
  explicit SourceQuotes(std::string encoding) : encoding_(std::move(encoding)) {}

  // Printable, and without the blanks around it. Empty if the file or the line is not there.
  std::string Of(const SourceLine& where);

 private:
  std::string encoding_;
  std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace ascsim

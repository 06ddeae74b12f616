// Reports in files that the user names. One replaces only another report.
#pragma once

#include <filesystem>
#include <string_view>

namespace ascsim {

// Whether standard output or standard error goes there, as with /dev/stdout. Such a file is only added to.
bool IsStandardStream(const std::filesystem::path& file);

// Whether the file holds a report that ascsim wrote, of any kind.
bool IsEarlierReport(const std::filesystem::path& file);

// Both throw Error if the file holds anything else.
void CheckReportFile(const std::filesystem::path& file);
void WriteReportFile(const std::filesystem::path& file, std::string_view report);

}  // namespace ascsim

#include "device/export_folder.h"

#include <set>
#include <sstream>

#include "base/fail.h"
#include "base/hash.h"
#include "base/text.h"
#include "case/stored_case.h"

namespace ascsim::golden {
namespace {

constexpr std::string_view kManifestTitle = "# Exported by ascsim\n";

std::string ManifestLine(const std::filesystem::path& root, const std::filesystem::path& file) {
  return fmt::format("{}  {}", Hash(MapFile(root / file).view()), Printable(file.string()));
}

void CheckUntouchedExport(const std::filesystem::path& folder) {
  const std::string manifest = is_regular_file(folder / kExportManifest) ? ReadFile(folder / kExportManifest) : "";
  std::set<std::string> lines;
  std::istringstream text(manifest);
  for (std::string line; std::getline(text, line);) lines.insert(line);
  CheckReplaceableFolder(folder, [&](const std::filesystem::path& file) {
    return manifest.starts_with(kManifestTitle) &&
           (file == kExportManifest || lines.contains(ManifestLine(folder, file)));
  });
}

}  // namespace

ExportFolder::ExportFolder(const std::filesystem::path& destination) : staging_(destination, CheckUntouchedExport) {
  CheckUntouchedExport(destination);
}

void ExportFolder::Commit() {
  std::set<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path())) {
    if (!entry.is_directory()) files.insert(entry.path().lexically_relative(path()));
  }
  std::string manifest(kManifestTitle);
  for (const std::filesystem::path& file : files) manifest += ManifestLine(path(), file) + '\n';
  WriteFile(path() / kExportManifest, manifest);
  staging_.Commit();
}

}  // namespace ascsim::golden

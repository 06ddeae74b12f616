// Whether a new case may take the place of what is in a folder.
#include "base/files.h"
#include "base/hash.h"
#include "case/stored_case.h"

namespace ascsim {
namespace golden {
namespace {

// A tensor's entry is an object, and that of any other file is its hash.
bool IsAsRecorded(const std::filesystem::path& file, const JsonNode& entry) {
  if (entry.json().is_string()) return Hash(MapFile(file).view()) == entry.Text();
  try {
    return HashTensor(LoadTensor(file, {entry["dtype"].AsDType(), entry["shape"].AsShape()})) == entry["hash"].Text();
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

std::map<std::filesystem::path, JsonNode> FilesOf(const JsonNode& index) {
  std::map<std::filesystem::path, JsonNode> files;
  for (const std::filesystem::path part : {kInputsFolder, kOutputsFolder, kReferencesFolder, kRangesFolder}) {
    for (const JsonNode& tensor : index.ItemsOf(part)) files.emplace(part / (tensor["name"].Text() + ".npy"), tensor);
  }
  if (const auto sources = index["kernel"].Find("files")) {
    for (const auto& [name, hash] : sources->Members()) {
      files.emplace((std::filesystem::path(kKernelFolder) / name).lexically_normal(), hash);
    }
  }
  if (const auto hash = index["launch"].Find("profile")) files.emplace(kProfileFile, *hash);
  return files;
}

void CheckReplaceable(const std::filesystem::path& folder, const Json* next) {
  if (!exists(folder) || (is_directory(folder) && is_empty(folder))) return;
  const auto refuse = [&](std::string_view reason) {
    Fail("will not replace {}: {}; remove it, or choose another folder", folder.string(), reason);
  };
  if (!IsGoldenCase(folder)) refuse("it exists and is not a golden case");
  Json json;
  const JsonNode index(json, folder / kIndexFile);
  try {
    json = ReadJsonFile(folder / kIndexFile);
    CheckIndex(index);
  } catch (const Error& error) {
    refuse(error.what());
  }
  if (index["origin"]["kind"].Text() == "device")
    refuse("a device wrote its outputs, and no run here gives them again");
  const std::string choices = HashChoices(json);
  if (next != nullptr && choices != index.TextOf("choices_hash") && choices != HashChoices(*next)) {
    refuse("its rule, accuracy or padding was edited, and the new case lacks that edit; `regress --update` keeps it");
  }
  const std::map<std::filesystem::path, JsonNode> files = FilesOf(index);
  CheckReplaceableFolder(folder, [&](const std::filesystem::path& file) {
    return file == kIndexFile || (files.contains(file) && IsAsRecorded(folder / file, files.at(file)));
  });
}

}  // namespace golden

void CheckCaseDestination(const std::filesystem::path& folder) { golden::CheckReplaceable(folder, nullptr); }

}  // namespace ascsim

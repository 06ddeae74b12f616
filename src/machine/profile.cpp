#include "ascsim/profile.h"

#include <cstdlib>

#include "base/fail.h"
#include "base/files.h"
#include "base/json_file.h"
#include "numerics/parameters.h"

namespace ascsim {
namespace {

constexpr char kProfileFormat[] = "ascsim device profile";

// Some tools write 16 as 16.0.
std::string PlainText(const Json& value) {
  if (value.is_number_float()) return fmt::to_string(value.get<double>());
  return value.is_string() ? value.get<std::string>() : value.dump();
}

// Calls `read(key, value)` for each member of the object `parent[name]`, and puts the place before its complaints.
template <class Read>
void ReadMembers(const Json& parent, std::string_view name, Read read) {
  const auto object = parent.find(name);
  if (object == parent.end()) return;
  if (!object->is_object()) Fail("{}: expected an object in braces", name);
  for (const auto& member : object->items()) {
    if (member.key() == "comment") continue;
    try {
      read(member.key(), member.value());
    } catch (const Error& error) {
      Fail("{}.{}: {}", name, member.key(), error.what());
    }
  }
}

uint32_t WholeNumberAt(const Json& json, const char* key) {
  const std::string text = PlainText(json.value(key, Json()));
  constexpr size_t kMostDigits = 9;
  if (text.empty() || text.size() > kMostDigits || text.find_first_not_of("0123456789") != std::string::npos) {
    Fail("{}: expected a whole number, found {:.40}", key, json.contains(key) ? text : "none");
  }
  return std::stoul(text);
}

template <class Named>
void CheckNames(const Json& object, const Named& known) {
  std::vector<std::string_view> names;
  names.reserve(std::size(known));
  for (const auto& entry : known) names.push_back(entry.name);
  if (object.is_object()) CheckKeys(object, names);
}

// A table is stored as its exceptions, so it is read after the parameters that its other entries depend on.
void ReadTables(const Json& tables, NumericModel& model) {
  if (!tables.is_object()) Fail("tables: expected an object in braces");
  CheckNames(tables, num::kTableParameters);
  for (const num::TableParameter& parameter : num::kTableParameters) {
    if (!tables.contains(parameter.name)) continue;
    const auto table = std::make_shared<HalfTable>(parameter.Default(model));
    const Json& lines = tables.at(parameter.name);
    if (!lines.is_array()) Fail("tables.{}: expected a list in brackets", parameter.name);
    for (const Json& line : lines) {
      const std::string text = PlainText(line);
      const size_t space = text.find(' ');
      try {
        if (space == std::string::npos) Fail("expected an operand, a space and a result, found {:.40}", text);
        (*table)[num::ParseHexBits(text.substr(0, space), DType::kFloat16)] =
            num::ParseHexBits(text.substr(space + 1), DType::kFloat16);
      } catch (const Error& error) {
        Fail("tables.{}: {}", parameter.name, error.what());
      }
    }
    model.*parameter.table = table;
  }
}

DeviceProfile ReadProfile(const Json& json) {
  if (!json.is_object() || json.value("format", Json()) != kProfileFormat) {
    Fail("this is not a device profile, which has \"format\": \"{}\"; `ascsim probe fit` writes one", kProfileFormat);
  }
  if (const uint32_t version = WholeNumberAt(json, "version"); version > kProfileFormatVersion) {
    Fail("the profile has format version {}, and this ascsim reads up to version {}; use a newer one", version,
         kProfileFormatVersion);
  }
  CheckKeys(json, {"format", "version", "architecture", "device", "parameters", "measured", "unexplained", "tables"});
  DeviceProfile profile{WholeNumberAt(json, "architecture")};
  for (const auto& [name, texts] : {std::pair{"device", &profile.device}, std::pair{"measured", &profile.measured},
                                    std::pair{"unexplained", &profile.unexplained}}) {
    ReadMembers(json, name,
                [texts = texts](const std::string& key, const Json& value) { (*texts)[key] = PlainText(value); });
  }
  CheckNames(json.value("parameters", Json()), num::Parameters());
  ReadMembers(json, "parameters", [&](const std::string& name, const Json& value) {
    num::FindParameter(name).set(profile.numerics, PlainText(value));
  });
  ReadTables(json.value("tables", Json::object()), profile.numerics);
  return profile;
}

}  // namespace

DeviceProfile LoadProfile(const std::filesystem::path& file) {
  const Json json = ReadJsonFile(file);
  try {
    return ReadProfile(json);
  } catch (const Error& error) {
    Fail("{}: {}", file.string(), error.what());
  }
}

std::string FormatProfile(const DeviceProfile& profile) {
  Json json = {{"format", kProfileFormat},
               {"version", kProfileFormatVersion},
               {"architecture", profile.architecture},
               {"device", profile.device}};
  for (const num::Parameter& parameter : num::Parameters()) {
    const std::string text = parameter.get(profile.numerics);
    json["parameters"][parameter.name] = Json::accept(text) ? Json::parse(text) : Json(text);
  }
  json["measured"] = profile.measured;
  json["unexplained"] = profile.unexplained;
  for (const num::TableParameter& parameter : num::kTableParameters) {
    const HalfTable* table = (profile.numerics.*parameter.table).get();
    if (table == nullptr) continue;
    const HalfTable usual = parameter.Default(profile.numerics);
    Json& lines = json["tables"][parameter.name] = Json::array();
    for (size_t x = 0; x < usual.size(); ++x) {
      if ((*table)[x] != usual[x]) lines.push_back(fmt::format("0x{:04X} 0x{:04X}", x, (*table)[x]));
    }
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

void SaveProfile(const DeviceProfile& profile, const std::filesystem::path& file) {
  // Another profile rests on a device's results, or on the user's edits, so it cannot be written again.
  const std::string text = FormatProfile(profile);
  CheckReplaceableFile(file, "this profile", [&](std::string_view old) { return old == text; });
  WriteFile(file, text);
}

std::shared_ptr<const DeviceProfile> ChosenProfile(const Settings& settings) {
  const std::string file = settings.Text("profile");
  return file.empty() ? nullptr : std::make_shared<DeviceProfile>(LoadProfile(file));
}

Soc WithProfile(Soc soc, const DeviceProfile& profile) {
  if (soc.architecture->number != profile.architecture) {
    Fail("the profile is for architecture {}, and {} has {}", profile.architecture, soc.name, soc.architecture->number);
  }
  const auto labels = std::make_shared<EvidenceRecord>();
  for (const auto& behaviour : profile.measured) (*labels)[behaviour.first] = Evidence::kMeasured;
  for (const auto& behaviour : profile.unexplained) (*labels)[behaviour.first] = Evidence::kAssumed;
  soc.numerics = profile.numerics;
  soc.numerics.labels = labels;
  return soc;
}

}  // namespace ascsim

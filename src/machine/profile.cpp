#include "ascsim/profile.h"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "base/fail.h"
#include "base/files.h"
#include "base/json_file.h"
#include "base/names.h"
#include "chips/chips.h"
#include "numerics/interpolation.h"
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

void ReadRow(const std::string& text, Interpolation& table) {
  std::istringstream words(text);
  size_t row = 0;
  num::Quadratic c = {};
  if (!(words >> row >> c[0] >> c[1] >> c[2]) || !words.eof() || row >= table.rows.size()) {
    Fail("rows: expected a row from 0 to {} and its three coefficients, found {:.40}", table.rows.size() - 1, text);
  }
  const uint32_t bits[] = {table.widths.c0, table.widths.c1, table.widths.c2};
  for (size_t i = 0; i < c.size(); ++i) {
    const int64_t most = int64_t{4} << bits[i];
    if (c[i] < -most || c[i] > most) Fail("rows: c{} of row {} is not from {} to {}", i, row, -most, most);
  }
  table.rows[row] = c;
}

// It is stored as its widths, and the rows that are not the usual ones for them.
std::shared_ptr<const Interpolation> ReadInterpolation(const Json& json, num::Curve curve) {
  if (json == num::kCorrectlyRounded) return nullptr;
  if (!json.is_object()) Fail("expected \"{}\" or an object in braces", num::kCorrectlyRounded);
  std::vector<std::string_view> keys = {"rounding", "covers_subnormals", "rows"};
  for (const num::WidthField& width : num::WidthsOf(curve)) keys.push_back(width.name);
  CheckKeys(json, keys);
  Interpolation table{curve};
  for (const auto& [name, field, least, most] : num::WidthsOf(curve)) {
    const uint32_t bits = table.widths.*field = WholeNumberAt(json, std::string(name).c_str());
    if (bits < least || bits > most)
      Fail("{}: expected a whole number from {} to {}, found {}", name, least, most, bits);
  }
  if (json.contains("rounding")) table.rounding = num::ParseRoundingName(PlainText(json.at("rounding")));
  const Json covers = json.value("covers_subnormals", Json(false));
  if (!covers.is_boolean()) Fail("covers_subnormals: expected true or false");
  table.covers_subnormals = covers.get<bool>();
  table.rows = num::UsualRows(curve, table.widths);
  const Json rows = json.value("rows", Json::array());
  if (!rows.is_array()) Fail("rows: expected a list in brackets");
  for (const Json& row : rows) ReadRow(PlainText(row), table);
  return num::Shared(std::move(table));
}

Json InterpolationJson(const Interpolation* table) {
  if (table == nullptr) return num::kCorrectlyRounded;
  Json json;
  for (const num::WidthField& width : num::WidthsOf(table->curve)) json[width.name] = table->widths.*width.field;
  json["rounding"] = Name(table->rounding);
  json["covers_subnormals"] = table->covers_subnormals;
  Json& rows = json["rows"] = Json::array();
  const std::vector<num::Quadratic> usual = num::UsualRows(table->curve, table->widths);
  for (size_t row = 0; row < usual.size(); ++row) {
    if (table->rows[row] != usual[row]) rows.push_back(fmt::format("{} {}", row, fmt::join(table->rows[row], " ")));
  }
  return json;
}

NumericModel CorrectlyRoundedModel() {
  NumericModel model;
  for (const num::InterpolationParameter& parameter : num::kInterpolations) model.*parameter.table = nullptr;
  return model;
}

// What a profile of that version means where it says nothing.
NumericModel DefaultsOfVersion(uint32_t version) {
  if (version >= 2) return {};
  NumericModel model = CorrectlyRoundedModel();
  model.hf32_mmad.block = 4;
  return model;
}

DeviceProfile ReadProfile(const Json& json) {
  if (!json.is_object() || json.value("format", Json()) != kProfileFormat) {
    Fail("this is not a device profile, which has \"format\": \"{}\"; `ascsim probe fit` writes one", kProfileFormat);
  }
  const uint32_t version = WholeNumberAt(json, "version");
  if (version > kProfileFormatVersion) {
    Fail("the profile has format version {}, and this ascsim reads up to version {}; use a newer one", version,
         kProfileFormatVersion);
  }
  CheckKeys(json, {"format", "version", "architecture", "device", "parameters", "measured", "unexplained", "tables",
                   "quadratics"});
  if (version < 2 && json.contains("quadratics")) Fail("quadratics: these need \"version\": 2");
  DeviceProfile profile{.architecture = WholeNumberAt(json, "architecture"), .numerics = DefaultsOfVersion(version)};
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
  CheckNames(json.value("quadratics", Json()), num::kInterpolations);
  ReadMembers(json, "quadratics", [&](const std::string& name, const Json& value) {
    const auto& parameter = *std::ranges::find(num::kInterpolations, name, &num::InterpolationParameter::name);
    profile.numerics.*parameter.table = ReadInterpolation(value, parameter.curve);
  });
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
  // A case's hash covers this text, so a profile of version 1 must give what it always gave.
  const bool has_quadratics = std::ranges::any_of(
      num::kInterpolations, [&](const auto& parameter) { return profile.numerics.*parameter.table != nullptr; });
  Json json = {{"format", kProfileFormat},
               {"version", has_quadratics ? 2 : 1},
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
  for (const num::InterpolationParameter& parameter : num::kInterpolations) {
    if (has_quadratics)
      json["quadratics"][parameter.name] = InterpolationJson((profile.numerics.*parameter.table).get());
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

void SaveProfile(const DeviceProfile& profile, const std::filesystem::path& file) {
  // Another profile rests on a device's results, or on the user's edits, so it cannot be written again.
  const std::string text = FormatProfile(profile);
  CheckReplaceableFile(file, "this profile", [&](std::string_view old) { return old == text; });
  WriteFile(file, text);
}

DeviceProfile IeeeProfile() { return {.device = {{"profile", "ieee"}}, .numerics = CorrectlyRoundedModel()}; }

std::shared_ptr<const DeviceProfile> ChosenProfile(const Settings& settings) {
  const std::string name = settings.Text("profile");
  if (name.empty()) return nullptr;
  return std::make_shared<DeviceProfile>(name == "ieee" ? IeeeProfile() : LoadProfile(name));
}

Soc WithProfile(Soc soc, const DeviceProfile& profile) {
  if (soc.architecture->number != profile.architecture) {
    Fail("the profile is for architecture {}, and {} has {}", profile.architecture, soc.name, soc.architecture->number);
  }
  const auto labels = std::make_shared<EvidenceRecord>();
  for (const num::InterpolationParameter& parameter : num::kInterpolations) {
    if (profile.numerics.*parameter.table == NumericModel().*parameter.table) continue;
    labels->emplace(chips::EvidenceOf(num::FunctionOf(parameter.curve), DType::kFloat32).name, Evidence::kAssumed);
  }
  for (const auto& behaviour : profile.measured) (*labels)[behaviour.first] = Evidence::kMeasured;
  for (const auto& behaviour : profile.unexplained) (*labels)[behaviour.first] = Evidence::kAssumed;
  soc.numerics = profile.numerics;
  soc.numerics.labels = labels;
  return soc;
}

}  // namespace ascsim

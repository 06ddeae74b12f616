// The user's own costs, and the settings of timing.
#include <algorithm>
#include <cmath>

#include "base/fail.h"
#include "base/files.h"
#include "base/json_file.h"
#include "base/text.h"
#include "observers/timing/timer.h"

namespace ascsim {
namespace {

constexpr int kCostsFormatVersion = 1;
constexpr const char* kCostsFormatKey = "ascsim_costs";

const chips::CostName* FindCost(std::string_view name) {
  const std::span names = chips::CostNames();
  const auto found = std::ranges::find(names, name, &chips::CostName::name);
  return found != names.end() ? &*found : nullptr;
}

DeviceCosts CostsFrom(const Json& file) {
  if (!file.is_object() || !file.contains(kCostsFormatKey))
    Fail("it has no key \"{}\", so it is no file of costs", kCostsFormatKey);
  if (file[kCostsFormatKey] != kCostsFormatVersion)
    Fail("its format is {}, and this release reads {}", Printable(file[kCostsFormatKey].dump()), kCostsFormatVersion);
  CheckKeys(file, {kCostsFormatKey, "architecture", "device", "costs"});
  if (!file.contains("architecture") || !file["architecture"].is_number_unsigned())
    Fail("\"architecture\" must be the chip's value of __NPU_ARCH__");
  if (!file.contains("costs") || !file["costs"].is_object()) Fail("\"costs\" must be an object");
  DeviceCosts costs = {file["architecture"].get<uint32_t>()};
  const Json device = file.value("device", Json::object());
  for (const auto& [key, value] : device.items())
    costs.device[key] = value.is_string() ? value.get<std::string>() : value.dump();
  std::vector<std::string_view> names;
  for (const chips::CostName& cost : chips::CostNames()) names.push_back(cost.name);
  CheckKeys(file["costs"], names);
  for (const auto& [name, value] : file["costs"].items()) {
    constexpr double kLargest = 1e6;
    const std::string_view unit = FindCost(name)->unit;
    const double least = unit.find('/') != unit.npos || unit == "MHz" ? 1 / kLargest : 0;
    if (!value.is_number() || value.get<double>() < least || value.get<double>() > kLargest)
      Fail("the cost {} must be a number from {} to {}, not {}", name, least, kLargest, Printable(value.dump()));
    costs.values[name] = value.get<double>();
  }
  return costs;
}

}  // namespace

DeviceCosts LoadCosts(const std::filesystem::path& file) {
  const Json content = ReadJsonFile(file);
  try {
    return CostsFrom(content);
  } catch (const Error& error) {
    Fail("{}: {}", Printable(file.string()), error.what());
  }
}

void SaveCosts(const DeviceCosts& costs, const std::filesystem::path& file) {
  CheckReplaceableFile(file, "a file of costs", [](std::string_view content) {
    return content.starts_with(fmt::format("{{\n  \"{}\": ", kCostsFormatKey));
  });
  const Json content = {{kCostsFormatKey, kCostsFormatVersion},
                        {"architecture", costs.architecture},
                        {"device", costs.device},
                        {"costs", costs.values}};
  WriteFile(file, content.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

TimingOptions TimingOptions::From(const Settings& settings) {
  TimingOptions options = {.warm_l2 = settings.Is("l2", "warm", "cold")};
  if (const std::string file = settings.Text("costs"); !file.empty())
    options.costs = std::make_shared<DeviceCosts>(LoadCosts(file));
  return options;
}

chips::CostValues timing::CostValuesOf(const Soc& soc, const TimingOptions& options) {
  chips::CostValues values = chips::CostValuesOf(soc);
  if (options.costs == nullptr) return values;
  if (options.costs->architecture != soc.architecture->number) {
    Fail("the costs are those of architecture {}, but {} has architecture {}", options.costs->architecture, soc.name,
         soc.architecture->number);
  }
  for (const auto& [name, value] : options.costs->values) {
    const chips::CostName* cost = FindCost(name);
    if (cost == nullptr) Fail("there is no cost '{}'", Printable(name));
    values[cost->cost] = value;
  }
  return values;
}

std::string FormatCosts(const Soc& soc, const TimingOptions& options) {
  const chips::CostValues values = timing::CostValuesOf(soc, options);
  std::string text = fmt::format("The costs of {}:\n", soc.name);
  for (const chips::CostName& cost : chips::CostNames()) {
    const bool is_users = options.costs != nullptr && options.costs->values.contains(std::string(cost.name));
    text += fmt::format("  {:<21}{:>7.4g} {:<12}{} ({})\n", cost.name, values[cost.cost], cost.unit, cost.meaning,
                        is_users ? "your file" : chips::SourceOf(soc, cost.cost));
  }
  return text;
}

}  // namespace ascsim

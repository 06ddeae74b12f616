#include "ascsim/sweep.h"
#include "case/json_reader.h"

namespace ascsim {
namespace {

using golden::JsonNode;

// A list of numbers becomes "30,41", and a list of lists "0,1;2,3".
std::string SuiteValue(const JsonNode& node) {
  if (!node.json().is_array()) return node.json().is_string() ? node.Text() : node.NumberText();
  std::vector<std::string> parts;
  for (const JsonNode& item : node.Items()) parts.push_back(SuiteValue(item));
  return fmt::to_string(fmt::join(parts, !parts.empty() && node.json()[0].is_array() ? ";" : ","));
}

std::vector<std::string> SuiteAssignments(const JsonNode& sweep, const std::string& key) {
  std::vector<std::string> texts;
  if (const auto object = sweep.Find(key)) {
    for (const auto& [name, value] : object->Members()) texts.push_back(fmt::format("{}={}", name, SuiteValue(value)));
  }
  return texts;
}

// A list stands for a tensor list.
std::vector<std::string> SuiteTensors(const JsonNode& sweep, const std::string& key) {
  std::vector<std::string> texts;
  if (const auto object = sweep.Find(key)) {
    for (const auto& [name, value] : object->Members()) {
      for (const JsonNode& member : value.Items()) texts.push_back(fmt::format("{}={}", name, member.Text()));
    }
  }
  return texts;
}

Sweep ReadSweep(const JsonNode& node, const std::filesystem::path& base) {
  node.AllowKeys({"operator",   "name",        "inputs",     "outputs",      "attributes", "formats",   "in_place",
                  "references", "vary",        "sample",     "seed",         "rule",       "inference", "own_reference",
                  "type",       "soc",         "assume_soc", "include_dirs", "defines",    "sources",   "kernel",
                  "auto_sync",  "kernel_type", "accuracy",   "padding",      "libraries"});
  Sweep sweep;
  OperatorSource& source = sweep.source;
  source = {node["operator"].Text(), node.TextOf("type"), node.TextOf("soc"), node.SwitchOf("assume_soc", false)};
  const std::vector<std::string> builtins = BuiltinOperators();
  if (std::ranges::find(builtins, source.name) == builtins.end()) source.name = base / source.name;
  for (const JsonNode& item : node.ItemsOf("include_dirs")) source.include_dirs.push_back(base / item.Text());
  for (const JsonNode& item : node.ItemsOf("defines")) source.defines.push_back(item.Text());
  for (const JsonNode& item : node.ItemsOf("sources")) source.host_sources.push_back(base / item.Text());
  for (const JsonNode& item : node.ItemsOf("libraries")) source.libraries.push_back(base / item.Text());
  if (const auto file = node.Find("kernel")) source.kernel_file = base / file->Text();
  if (const auto setting = node.Find("auto_sync")) source.auto_sync = setting->Switch();
  if (const auto type = node.Find("kernel_type"))
    source.kernel_type = type->Try([&] { return ParseKernelType(type->Text()); });

  sweep.call = {
      SuiteTensors(node, "inputs"),      SuiteTensors(node, "outputs"),        SuiteAssignments(node, "attributes"),
      SuiteAssignments(node, "formats"), SuiteAssignments(node, "in_place"),   SuiteTensors(node, "references"),
      node.SwitchOf("inference", true),  node.SwitchOf("own_reference", true), node.TextOf("rule")};
  sweep.call.base = base;
  sweep.call.accuracy = node.TextOf("accuracy");
  sweep.call.padding = SuiteAssignments(node, "padding");
  if (const auto seed = node.Find("seed")) sweep.call.seed = seed->Unsigned();
  if (const auto sample = node.Find("sample")) sweep.sample = sample->Unsigned();
  if (const auto variables = node.Find("vary")) {
    for (const auto& [name, values] : variables->Members()) {
      std::ranges::transform(values.Items(), std::back_inserter(sweep.variables[name]), SuiteValue);
    }
  }
  sweep.name = node.TextOf("name");
  return sweep;
}

}  // namespace

std::vector<Sweep> LoadSweepSuite(const std::filesystem::path& file) {
  const golden::Json json = golden::ReadJsonFile(file);
  const JsonNode root(json, file);
  root.AllowKeys({"sweeps"});
  std::vector<Sweep> sweeps;
  for (const JsonNode& node : root["sweeps"].Items()) sweeps.push_back(ReadSweep(node, absolute(file).parent_path()));
  if (sweeps.empty()) root.Refuse("the suite has no sweeps");
  return sweeps;
}

}  // namespace ascsim

#include "base/files.h"
#include "base/hash.h"
#include "case/case_rules.h"
#include "case/stored_case.h"
#include "compile/snapshot.h"

namespace ascsim {
namespace golden {
namespace {

// What is empty is left out. A key that a later release adds then leaves the hashes of older cases as they are.
template <class Value>
void PutUnlessEmpty(Json& object, const char* key, const Value& value) {
  if (!value.empty()) object[key] = value;
}

std::string DumpJson(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

// One line for each item of a list, which suits both a reader and a version control system.
std::string LayOut(const Json& json, size_t depth) {
  std::string line = DumpJson(json);
  if (!json.is_structured() || line.size() <= 100 || (json.is_array() && json[0].is_number())) return line;
  const std::string indent(2 * depth, ' ');
  std::vector<std::string> lines;
  for (const auto& item : json.items()) {
    const std::string key = json.is_object() ? DumpJson(item.key()) + ": " : "";
    const bool is_long_list = item.key() == "writers" || item.key() == "reached";
    const std::string value = is_long_list ? DumpJson(item.value()) : LayOut(item.value(), depth + 1);
    lines.push_back(fmt::format("{}  {}{}", indent, key, value));
  }
  return fmt::format("{}\n{}\n{}{}", line.front(), fmt::join(lines, ",\n"), indent, line.back());
}

Json RangesJson(const std::vector<ByteRange>& ranges) {
  Json json = Json::array();
  for (const ByteRange& range : ranges) json.push_back({range.begin, range.end});
  return json;
}

Json EvidenceJson(const EvidenceRecord& record) {
  Json json = Json::object();
  for (const auto& [behaviour, label] : record) json[behaviour] = Name(label);
  return json;
}

Json TensorJson(const std::string& name, const Tensor& tensor) {
  return {{"name", name}, {"dtype", Name(tensor.dtype())}, {"shape", tensor.shape()}, {"hash", HashTensor(tensor)}};
}

Json KernelJson(const KernelSpec& kernel) {
  const Sources& sources = kernel.sources;
  Json json = Json::object();
  PutUnlessEmpty(json, "builtin", sources.builtin);
  for (const std::filesystem::path& file : sources.files) json["sources"].push_back(file.string());
  PutUnlessEmpty(json, "entry", kernel.entry);
  for (const std::filesystem::path& folder : sources.include_dirs) json["include"].push_back(folder.string());
  PutUnlessEmpty(json, "defines", sources.defines);
  PutUnlessEmpty(json, "prelude", sources.prelude);
  PutUnlessEmpty(json, "epilogue", sources.epilogue);
  for (const auto& [name, content] : sources.tree) json["files"][name] = Hash(content);
  if (Json::parse(DumpJson(json)) != json) Fail("a case can hold only kernels whose paths and macros are UTF-8");
  return json;
}

Json ArgumentJson(const Argument& argument) {
  Json json = {{"kind", kArgumentKinds[static_cast<size_t>(argument.kind)]}};
  PutUnlessEmpty(json, "tensors", argument.tensors);
  PutUnlessEmpty(json, "value", argument.value);
  PutUnlessEmpty(json, "type", argument.struct_type);
  if (argument.fields) {
    json["fields"] = Json::object();
    for (const auto& [path, values] : *argument.fields)
      json["fields"][path] = values.size() == 1 ? Json(values[0]) : Json(values);
  }
  PutUnlessEmpty(json, "bytes", fmt::format("{:02x}", fmt::join(argument.bytes, "")));
  if (argument.kind == Argument::Kind::kWorkspace) {
    json["size"] = argument.workspace_size;
    json["offset"] = argument.workspace_offset;
  }
  return json;
}

Json CallJson(const RecordedCall& call) {
  Json json = Json::object();
  PutUnlessEmpty(json, "folder", call.folder);
  PutUnlessEmpty(json, "type", call.type);
  if (call.assume_soc) json["assume_soc"] = true;
  PutUnlessEmpty(json, "include", call.include_dirs);
  PutUnlessEmpty(json, "sources", call.host_sources);
  PutUnlessEmpty(json, "libraries", call.libraries);
  PutUnlessEmpty(json, "kernel", call.kernel_file);
  if (call.auto_sync) json["auto_sync"] = *call.auto_sync;
  if (call.kernel_type) json["kernel_type"] = Name(*call.kernel_type);
  for (const RecordedCall::Output& output : call.outputs) {
    Json& spec = json["outputs"].emplace_back(Json{{"name", output.parameter}});
    if (output.dtype) spec["dtype"] = Name(*output.dtype);
    if (output.shape) spec["shape"] = *output.shape;
    if (output.prefilled) spec["prefilled"] = true;
  }
  PutUnlessEmpty(json, "attributes", call.attributes);
  PutUnlessEmpty(json, "formats", call.formats);
  PutUnlessEmpty(json, "in_place", call.in_place);
  PutUnlessEmpty(json, "references", call.given_references);
  if (!call.infer_shapes) json["inference"] = false;
  if (!call.own_reference) json["own_reference"] = false;
  if (call.keeps_tiling) json["keeps_tiling"] = true;
  return json;
}

// Four numbers for each range: its bytes, and the places of its core and its line among the names.
Json WritersJson(const std::vector<WrittenRange>& writers) {
  std::vector<std::string> names;
  std::map<std::string, size_t> places;
  const auto place_of = [&](const std::string& name) {
    const auto [entry, is_new] = places.emplace(name, names.size());
    if (is_new) names.push_back(name);
    return entry->second;
  };
  std::vector<uint64_t> ranges;
  for (const WrittenRange& range : writers) {
    ranges.insert(ranges.end(), {range.bytes.begin, range.bytes.end, place_of(range.core), place_of(range.site)});
  }
  return {{"names", names}, {"ranges", ranges}};
}

Json OutputRangesJson(const std::string& name, const OutputRanges& ranges) {
  Json json = TensorJson(name, ranges.packed);
  for (const auto& [kind, site, instruction, behaviour] : ranges.causes) {
    Json& cause = json["causes"].emplace_back(Json{{"kind", kCauseKinds[static_cast<size_t>(kind)]}});
    PutUnlessEmpty(cause, "site", site);
    PutUnlessEmpty(cause, "instruction", instruction);
    PutUnlessEmpty(cause, "behaviour", behaviour);
  }
  for (const auto& [bytes, causes] : ranges.reached) json["reached"].push_back({bytes.begin, bytes.end, causes});
  return json;
}

Json FindingsJson(const GoldenCase& golden) {
  std::vector<Diagnostic> findings = golden.findings;
  RebaseFindings(findings, IncludeDir(), kOwnHeaders);
  RebaseFindings(findings, golden.source_dir, kKernelFolder);
  Json list = Json::array();
  for (const Diagnostic& finding : findings) {
    Json json = {{"code", Name(finding.code)},
                 {"severity", kSeverityNames[static_cast<size_t>(finding.severity)]},
                 {"file", finding.where.file},
                 {"line", finding.where.line},
                 {"text", finding.text},
                 {"context", finding.context},
                 {"help", finding.help},
                 {"core", finding.core},
                 {"instruction", finding.instruction},
                 {"count", finding.count}};
    for (const Note& note : finding.notes) {
      json["notes"].push_back({{"file", note.where.file}, {"line", note.where.line}, {"text", note.text}});
    }
    list.push_back(std::move(json));
  }
  return list;
}

const Tensor& OutputTensor(const GoldenCase& golden, const CaseOutput& output) {
  const auto found = golden.outputs.find(output.name);
  if (found == golden.outputs.end() || found->second.dtype() != output.dtype || found->second.shape() != output.shape) {
    Fail("the case lacks its output '{}', of {} {}", output.name, Name(output.dtype), FormatShape(output.shape));
  }
  return found->second;
}

Json IndexJson(const GoldenCase& golden) {
  const Case& setup = golden.setup;
  Json index = {{"format", kFormatName}, {"version", kCaseFormatVersion}, {"hash", ""}};
  index["origin"] = {{"kind", golden.origin.device ? "device" : "simulator"}, {"details", golden.origin.details}};
  if (setup.op) index["operator"] = {{"name", setup.op->name}, {"attributes", setup.op->attributes}};
  if (setup.op && setup.op->call) index["operator"]["call"] = CallJson(*setup.op->call);
  index["kernel"] = KernelJson(setup.kernel);
  index["launch"] = {{"soc", setup.soc},
                     {"blocks", setup.blocks},
                     {"kernel_type", Name(golden.kernel_type)},
                     {"auto_sync", setup.auto_sync},
                     {"tiling_key", setup.tiling_key}};
  if (setup.grid) {
    index["launch"].update({{"blocks", setup.grid->blocks},
                            {"threads_per_block", setup.grid->threads},
                            {"dyn_ubuf_size", setup.grid->dynamic_ub_bytes}});
  }
  if (setup.profile) index["launch"]["profile"] = Hash(FormatProfile(*setup.profile));
  if (setup.kernel_type) index["kernel_type_forced"] = true;
  if (golden.serial_schedule) index["reference_schedule"] = true;
  index["seed"] = setup.seed;
  for (const char* list : {"arguments", kInputsFolder, kOutputsFolder}) index[list] = Json::array();
  for (const Argument& argument : setup.arguments) index["arguments"].push_back(ArgumentJson(argument));
  for (const CaseInput& input : setup.inputs) {
    PutUnlessEmpty(index[kInputsFolder].emplace_back(TensorJson(input.name, input.tensor)), "generator",
                   input.generator);
  }
  for (const CaseOutput& output : setup.outputs) {
    Json& json = index[kOutputsFolder].emplace_back(TensorJson(output.name, OutputTensor(golden, output)));
    PutUnlessEmpty(json, "in_place", output.in_place);
    PutUnlessEmpty(json, "padding", RangesJson(output.padding));
    const auto undefined = golden.undefined.find(output.name);
    if (undefined != golden.undefined.end()) PutUnlessEmpty(json, "undefined", RangesJson(undefined->second));
    if (output.shape_row) json["shape_row"] = *output.shape_row;
    const auto writers = golden.writers.find(output.name);
    if (writers != golden.writers.end() && !writers->second.empty()) json["writers"] = WritersJson(writers->second);
  }
  for (const auto& [name, tensor] : setup.references) index[kReferencesFolder].push_back(TensorJson(name, tensor));
  for (const auto& [name, ranges] : golden.ranges) index[kRangesFolder].push_back(OutputRangesJson(name, ranges));
  index["rule"] = setup.rule;
  PutUnlessEmpty(index, "accuracy", setup.accuracy);
  PutUnlessEmpty(index, "choices_hash", HashChoices(index));
  index["evidence"] = EvidenceJson(golden.evidence);
  PutUnlessEmpty(index, "setup_evidence", EvidenceJson(setup.evidence));
  if (!golden.checked) index["checked"] = false;
  index["findings"] = FindingsJson(golden);
  for (const auto& [name, fingerprint, count] : setup.accepted) {
    index["accepted"].push_back({{"name", name}, {"fingerprint", fingerprint}, {"count", count}});
  }
  PutUnlessEmpty(index, "source_root", golden.source_root);
  if (golden.detached) index["detached"] = true;
  index["hash"] = HashIndex(index);
  return index;
}

// With the keys of every object in order, as an editor may have moved them.
Json Sorted(const Json& json) {
  if (!json.is_structured()) return json;
  Json sorted(json.type());
  std::map<std::string, Json> members;
  for (const auto& item : json.items()) {
    if (json.is_array()) {
      sorted.push_back(Sorted(item.value()));
    } else {
      members[item.key()] = Sorted(item.value());
    }
  }
  for (auto& [key, value] : members) sorted[key] = std::move(value);
  return sorted;
}

// Paths become relative, so that a checkout with its cases can move as a whole. One that shares no folder with the case
// or with the sources, such as a library in /opt, stays where it is.
GoldenCase SeenFrom(const std::filesystem::path& folder, GoldenCase golden) {
  const std::filesystem::path from = weakly_canonical(absolute(folder));
  std::vector<std::filesystem::path*> places = PlacesOf(golden);
  std::erase_if(places, [](const std::filesystem::path* place) { return place->empty(); });
  if (places.empty()) return golden;
  const std::filesystem::path sources = weakly_canonical(absolute(*places.front()));
  for (std::filesystem::path* place : places) {
    const std::filesystem::path to = weakly_canonical(absolute(*place));
    const auto shares_a_folder_with = [&](const std::filesystem::path& other) {
      return to == other || std::distance(to.begin(), std::ranges::mismatch(to, other).in1) > 1;
    };
    *place = shares_a_folder_with(from) || shares_a_folder_with(sources) ? to.lexically_relative(from) : to;
  }
  return golden;
}

}  // namespace

std::string HashChoices(const Json& index) {
  std::map<std::string, Json> choices;
  const Json unset = "";
  for (const char* key : {"rule", "accuracy"}) {
    if (index.value(key, unset) != unset) choices[key] = index[key];
  }
  for (const Json& output : index.at(kOutputsFolder)) {
    if (output.contains("padding")) choices["padding of " + output.value("name", "")] = output["padding"];
  }
  return choices.empty() ? "" : Hash(DumpJson(choices));
}

std::string HashTensor(const Tensor& tensor) { return Hash(tensor.data(), tensor.byte_size()); }

std::string HashIndex(const Json& index) {
  Json covered = Json::array({index.at("kernel"), index.at("launch"), index.at("arguments")});
  for (const char* list : {kInputsFolder, kOutputsFolder}) {
    for (const Json& tensor : index.at(list)) {
      covered.push_back({list, tensor.at("name"), tensor.at("dtype"), tensor.at("shape"), tensor.at("hash"),
                         tensor.value("in_place", "")});
    }
  }
  return Hash(DumpJson(Sorted(covered)));
}

}  // namespace golden

std::string CaseHash(const GoldenCase& golden) { return golden::IndexJson(golden)["hash"]; }

void SaveGoldenCase(const GoldenCase& golden, const std::filesystem::path& folder) {
  namespace stored = ascsim::golden;
  const Case& setup = golden.setup;
  stored::CheckConsistent(setup);
  const Sources& sources = setup.kernel.sources;
  if (sources.tree.empty() && sources.builtin.empty() && !sources.files.empty()) {
    Fail("a golden case keeps a copy of its sources, so it has to come from RunCase or have a tree");
  }
  if (!sources.flaw.empty()) Fail("the case cannot hold its sources, because {}", sources.flaw);
  const stored::Json index = stored::IndexJson(stored::SeenFrom(folder, golden));

  AtomicDirectory staging(folder,
                          [&](const std::filesystem::path& target) { stored::CheckReplaceable(target, &index); });
  const auto save = [&](const char* part, const std::string& name, const Tensor& tensor) {
    SaveTensor(staging.path() / part / (name + ".npy"), tensor);
  };
  for (const auto& [name, content] : sources.tree) {
    if (!compile::StaysInside(name)) Fail("the source '{}' must have a relative path, with no '..'", name);
    WriteFile(staging.path() / stored::kKernelFolder / name, content);
  }
  for (const CaseInput& input : setup.inputs) save(stored::kInputsFolder, input.name, input.tensor);
  for (const CaseOutput& output : setup.outputs)
    save(stored::kOutputsFolder, output.name, golden.outputs.at(output.name));
  for (const auto& [name, tensor] : setup.references) save(stored::kReferencesFolder, name, tensor);
  for (const auto& [name, ranges] : golden.ranges) save(stored::kRangesFolder, name, ranges.packed);
  if (setup.profile) WriteFile(staging.path() / stored::kProfileFile, FormatProfile(*setup.profile));
  WriteFile(staging.path() / stored::kIndexFile, stored::LayOut(index, 0) + "\n");
  staging.Commit();
}

}  // namespace ascsim

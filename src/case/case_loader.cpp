#include <algorithm>

#include "base/files.h"
#include "base/hash.h"
#include "case/case_rules.h"
#include "case/stored_case.h"
#include "case/thread_grid.h"
#include "compile/snapshot.h"
#include "tensor/input.h"
#include "tensor/packed_ranges.h"
#include "tensor/parts.h"

namespace ascsim {
namespace golden {
namespace {

template <class Enum, size_t kCount>
Enum ReadEnum(const JsonNode& node, const std::string_view (&names)[kCount]) {
  const auto* found = std::ranges::find(names, node.Text());
  if (found == std::end(names)) node.Refuse(fmt::format("expected one of {}", fmt::join(names, ", ")));
  return static_cast<Enum>(found - names);
}

std::map<std::string, std::string> ReadTexts(const JsonNode& node) {
  std::map<std::string, std::string> texts;
  for (const auto& [key, value] : node.Members()) texts[key] = value.Text();
  return texts;
}

EvidenceRecord ReadEvidence(const JsonNode& node) {
  constexpr std::string_view kLabels[] = {Name(Evidence{0}), Name(Evidence{1}), Name(Evidence{2})};
  EvidenceRecord record;
  for (const auto& [behaviour, label] : node.Members()) record[behaviour] = ReadEnum<Evidence>(label, kLabels);
  return record;
}

[[noreturn]] void RefuseChanged(const std::filesystem::path& file) {
  Fail("{} has changed since the case was written: its hash is not the recorded one", file.string());
}

std::string ReadStoredText(const std::filesystem::path& file, const JsonNode& recorded) {
  std::string text = ReadFile(file);
  if (Hash(text) == recorded.Text()) return text;
  std::erase(text, '\r');
  if (Hash(text) == recorded.Text()) {
    Fail(
        "{} has been given CRLF line ends; tell Git to leave cases alone, with `* -text` in a .gitattributes above "
        "them",
        file.string());
  }
  RefuseChanged(file);
}

Tensor ReadStoredTensor(const JsonNode& node, const std::filesystem::path& folder) {
  const std::string name = node["name"].Text();
  node.Try([&] { CheckTensorName(name); });
  const std::filesystem::path file = folder / (name + ".npy");
  Tensor tensor = LoadTensor(file, {node["dtype"].AsDType(), node["shape"].AsShape()});
  if (HashTensor(tensor) != node["hash"].Text()) RefuseChanged(file);
  return tensor;
}

KernelSpec ReadStoredKernel(const JsonNode& node, const std::filesystem::path& folder) {
  KernelSpec kernel{
      {.prelude = node.TextOf("prelude"), .epilogue = node.TextOf("epilogue"), .builtin = node.TextOf("builtin")},
      node.TextOf("entry")};
  Sources& sources = kernel.sources;
  for (const JsonNode& file : node.ItemsOf("sources")) sources.files.emplace_back(file.Text());
  for (const JsonNode& include : node.ItemsOf("include")) sources.include_dirs.emplace_back(include.Text());
  for (const JsonNode& define : node.ItemsOf("defines")) sources.defines.push_back(define.Text());
  if (!node.Find("files")) return kernel;
  sources.is_stored = true;
  for (const auto& [name, hash] : node["files"].Members()) {
    if (!compile::StaysInside(name)) hash.Refuse("this file is outside the case");
    sources.tree[name] = ReadStoredText(folder / name, hash);
  }
  return kernel;
}

Argument ReadStoredArgument(const JsonNode& node) {
  Argument argument{.kind = ReadEnum<Argument::Kind>(node["kind"], kArgumentKinds),
                    .value = node.TextOf("value"),
                    .struct_type = node.TextOf("type")};
  for (const JsonNode& name : node.ItemsOf("tensors")) argument.tensors.push_back(name.Text());
  if (const auto bytes = node.Find("bytes")) argument.bytes = bytes->HexBytes();
  if (const auto stored = node.Find("fields")) {
    std::vector<StructField>& fields = argument.fields.emplace();
    for (const auto& [path, values] : stored->Members()) {
      fields.push_back({path});
      for (const JsonNode& value : values.Items()) fields.back().values.push_back(value.Text());
    }
  }
  if (argument.kind == Argument::Kind::kWorkspace) {
    argument.workspace_size = node["size"].Unsigned();
    argument.workspace_offset = node["offset"].Unsigned();
  }
  return argument;
}

Diagnostic ReadFinding(const JsonNode& node) {
  const auto line_of = [](const JsonNode& at) {
    return SourceLine{at["file"].Text(), static_cast<uint32_t>(at["line"].Unsigned(DType::kUint32))};
  };
  Diagnostic finding{.code = node.Try([name = node["code"].Text()] { return ParseCode(name); }),
                     .severity = ReadEnum<Severity>(node["severity"], kSeverityNames),
                     .where = line_of(node),
                     .text = node["text"].Text(),
                     .context = node.TextOf("context"),
                     .help = node.TextOf("help"),
                     .core = static_cast<uint32_t>(node["core"].Unsigned(DType::kUint32)),
                     .instruction = node["instruction"].Unsigned(),
                     .count = node["count"].Unsigned()};
  for (const JsonNode& note : node.ItemsOf("notes")) finding.notes.push_back({line_of(note), note["text"].Text()});
  return finding;
}

RecordedCall ReadCall(const JsonNode& node) {
  RecordedCall call{.folder = node.TextOf("folder"),
                    .type = node.TextOf("type"),
                    .assume_soc = node.SwitchOf("assume_soc", false),
                    .kernel_file = node.TextOf("kernel"),
                    .infer_shapes = node.SwitchOf("inference", true),
                    .own_reference = node.SwitchOf("own_reference", true),
                    .keeps_tiling = node.SwitchOf("keeps_tiling", false)};
  for (const JsonNode& folder : node.ItemsOf("include")) call.include_dirs.emplace_back(folder.Text());
  for (const JsonNode& file : node.ItemsOf("sources")) call.host_sources.emplace_back(file.Text());
  for (const JsonNode& folder : node.ItemsOf("libraries")) call.libraries.emplace_back(folder.Text());
  if (const auto auto_sync = node.Find("auto_sync")) call.auto_sync = auto_sync->Switch();
  if (const auto type = node.Find("kernel_type"))
    call.kernel_type = type->Try([&] { return ParseKernelType(type->Text()); });
  for (const JsonNode& spec : node.ItemsOf("outputs")) {
    RecordedCall::Output& output = call.outputs.emplace_back(
        RecordedCall::Output{.parameter = spec["name"].Text(), .prefilled = spec.SwitchOf("prefilled", false)});
    if (const auto dtype = spec.Find("dtype")) output.dtype = dtype->AsDType();
    if (const auto shape = spec.Find("shape")) output.shape = shape->AsShape();
  }
  if (const auto texts = node.Find("attributes")) call.attributes = ReadTexts(*texts);
  if (const auto texts = node.Find("formats")) call.formats = ReadTexts(*texts);
  if (const auto texts = node.Find("in_place")) call.in_place = ReadTexts(*texts);
  for (const JsonNode& name : node.ItemsOf("references")) call.given_references.insert(name.Text());
  return call;
}

std::vector<WrittenRange> ReadWriters(const JsonNode& node) {
  const std::vector<JsonNode> names = node.ItemsOf("names");
  const std::vector<JsonNode> numbers = node.ItemsOf("ranges");
  const auto name_at = [&](const JsonNode& number) {
    if (number.Unsigned() >= names.size()) number.Refuse("there is no such name");
    return names[number.Unsigned()].Text();
  };
  std::vector<WrittenRange> writers;
  for (size_t i = 0; i + 3 < numbers.size(); i += 4) {
    writers.push_back(
        {{numbers[i].Unsigned(), numbers[i + 1].Unsigned()}, name_at(numbers[i + 2]), name_at(numbers[i + 3])});
  }
  return writers;
}

OutputRanges ReadOutputRanges(const JsonNode& node, const Tensor& output, const std::filesystem::path& folder) {
  OutputRanges ranges{ReadStoredTensor(node, folder)};
  node.Try([&] { CheckPackedRanges(ranges.packed, PartsOf(output).size()); });
  for (const JsonNode& cause : node.ItemsOf("causes")) {
    ranges.causes.push_back({ReadEnum<RangeCause::Kind>(cause["kind"], kCauseKinds), cause.TextOf("site"),
                             cause.TextOf("instruction"), cause.TextOf("behaviour")});
  }
  for (const JsonNode& item : node.ItemsOf("reached")) {
    const std::vector<JsonNode> parts = item.Items();
    if (parts.size() != 3) item.Refuse("expected a first byte, an end and a list of causes");
    ReachedBytes& reached = ranges.reached.emplace_back(ReachedBytes{{parts[0].Unsigned(), parts[1].Unsigned()}});
    for (const JsonNode& cause : parts[2].Items()) {
      if (cause.Unsigned() >= ranges.causes.size()) cause.Refuse("there is no such cause");
      reached.causes.push_back(cause.Unsigned());
    }
  }
  return ranges;
}

void ReadLaunch(const JsonNode& index, GoldenCase& golden) {
  const JsonNode launch = index["launch"];
  Case& setup = golden.setup;
  setup.soc = launch["soc"].Text();
  if (const std::optional<ThreadGrid> grid = ReadThreadGrid(launch)) {
    launch.Try([&] { setup.SetGrid(*grid); });
  } else {
    setup.blocks = launch["blocks"].Unsigned(DType::kUint32);
  }
  setup.auto_sync = launch["auto_sync"].Switch();
  setup.tiling_key = launch["tiling_key"].Unsigned();
  golden.kernel_type = launch.Try([name = launch["kernel_type"].Text()] { return ParseKernelType(name); });
  if (index.SwitchOf("kernel_type_forced", false)) setup.kernel_type = golden.kernel_type;
  golden.serial_schedule = index.SwitchOf("reference_schedule", false);
}

GoldenCase ReadGoldenCase(const JsonNode& index, const std::filesystem::path& folder) {
  CheckIndex(index);
  GoldenCase golden;
  Case& setup = golden.setup;
  golden.origin = {index["origin"]["kind"].Text() == "device", ReadTexts(index["origin"]["details"])};
  if (const auto op = index.Find("operator")) {
    OperatorRecord& record = setup.op.emplace(OperatorRecord{(*op)["name"].Text(), ReadTexts((*op)["attributes"])});
    if (const auto call = op->Find("call")) record.call = ReadCall(*call);
  }
  setup.kernel = ReadStoredKernel(index["kernel"], folder / kKernelFolder);
  ReadLaunch(index, golden);
  if (const auto hash = index["launch"].Find("profile")) {
    ReadStoredText(folder / kProfileFile, *hash);
    setup.profile = std::make_shared<DeviceProfile>(LoadProfile(folder / kProfileFile));
  }
  setup.seed = index["seed"].Unsigned();
  setup.rule = index.TextOf("rule");
  setup.accuracy = index.TextOf("accuracy");
  for (const JsonNode& node : index.ItemsOf("accepted")) {
    setup.accepted.push_back({node["name"].Text(), node["fingerprint"].Text(), node["count"].Unsigned()});
  }
  for (const JsonNode& argument : index.ItemsOf("arguments")) setup.arguments.push_back(ReadStoredArgument(argument));
  for (const JsonNode& node : index.ItemsOf(kInputsFolder)) {
    setup.inputs.push_back(
        {node["name"].Text(), ReadStoredTensor(node, folder / kInputsFolder), node.TextOf("generator")});
    DetachFromFile(setup.inputs.back().tensor);
  }
  for (const JsonNode& node : index.ItemsOf(kOutputsFolder)) {
    const std::string name = node["name"].Text();
    const Tensor& tensor = golden.outputs[name] = ReadStoredTensor(node, folder / kOutputsFolder);
    setup.outputs.push_back({name, tensor.dtype(), tensor.shape(), node.TextOf("in_place"), node.RangesOf("padding")});
    if (node.Find("undefined")) golden.undefined[name] = node.RangesOf("undefined");
    if (const auto row = node.Find("shape_row")) setup.outputs.back().shape_row = row->Unsigned(DType::kUint32);
    if (const auto writers = node.Find("writers")) golden.writers[name] = ReadWriters(*writers);
  }
  for (const JsonNode& node : index.ItemsOf(kReferencesFolder)) {
    setup.references[node["name"].Text()] = ReadStoredTensor(node, folder / kReferencesFolder);
  }
  for (const JsonNode& node : index.ItemsOf(kRangesFolder)) {
    const auto output = golden.outputs.find(node["name"].Text());
    if (output == golden.outputs.end()) node.Refuse("the case has no output of this name");
    golden.ranges[output->first] = ReadOutputRanges(node, output->second, folder / kRangesFolder);
  }
  golden.evidence = ReadEvidence(index["evidence"]);
  if (const auto evidence = index.Find("setup_evidence")) setup.evidence = ReadEvidence(*evidence);
  index.Try([&] { CheckConsistent(setup); });

  const std::filesystem::path place = std::filesystem::canonical(folder);
  const std::string& builtin = setup.kernel.sources.builtin;
  golden.source_dir = builtin.empty() ? place / kKernelFolder : BuiltinOperatorsDir() / builtin;
  golden.source_root = index.TextOf("source_root");
  for (std::filesystem::path* path : PlacesOf(golden)) {
    if (!path->empty()) *path = weakly_canonical(place / *path);
  }
  golden.detached = index.SwitchOf("detached", false);
  golden.checked = index.SwitchOf("checked", true);
  for (const JsonNode& finding : index.ItemsOf("findings")) golden.findings.push_back(ReadFinding(finding));
  RebaseFindings(golden.findings, kKernelFolder, golden.source_dir);
  RebaseFindings(golden.findings, kOwnHeaders, IncludeDir());
  return golden;
}

}  // namespace

void CheckIndex(const JsonNode& index) {
  if (index.TextOf("format") != kFormatName) index.Refuse("this is not the index of a golden case");
  if (const uint64_t version = index["version"].Unsigned(); version > kCaseFormatVersion) {
    index.Refuse(fmt::format("the case has format version {}, and this ascsim reads up to version {}; use a newer one",
                             version, kCaseFormatVersion));
  }
  std::string hash;
  try {
    hash = HashIndex(index.json());
  } catch (const Json::exception& error) {
    index.Refuse(fmt::format("the index is damaged: {}", error.what()));
  }
  if (hash != index["hash"].Text()) {
    index.Refuse(
        "the index has changed since the case was written; only 'rule', 'accuracy' and 'padding' may be edited");
  }
}

}  // namespace golden

GoldenCase LoadGoldenCase(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / golden::kIndexFile;
  if (is_symlink(folder) && !exists(folder)) {
    Fail("{} is a link to {}, which is not there", folder.string(), read_symlink(folder).string());
  }
  if (!exists(file)) Fail("{} is not a golden case: it has no {}", folder.string(), golden::kIndexFile);
  const golden::Json index = golden::ReadJsonFile(file);
  return golden::ReadGoldenCase(golden::JsonNode(index, file), folder);
}

}  // namespace ascsim

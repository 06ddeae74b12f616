// The hand-written case file. docs/reference/case-format.md describes it.
#include <algorithm>

#include "ascsim/generate.h"
#include "base/files.h"
#include "case/case_rules.h"
#include "case/json_reader.h"
#include "case/thread_grid.h"
#include "tensor/input.h"
#include "tensor/number_text.h"

namespace ascsim {
namespace golden {
namespace {

class CaseFileReader {
 public:
  CaseFileReader(const std::filesystem::path& file, const CaseOptions& options)
      : folder_(file.parent_path()), options_(options) {}

  Case Read(const JsonNode& top, std::optional<uint64_t> seed) {
    if (top.Find("format") && top.Find("hash")) top.Refuse("this is part of a golden case; give its folder");
    top.AllowKeys({"version", "kernel", "soc", "blocks", "threads_per_block", "dyn_ubuf_size", "auto_sync",
                   "tiling_key", "seed", "rule", "accuracy", "arguments"});
    if (const auto version = top.Find("version"); version && version->Unsigned() > kCaseFormatVersion) {
      version->Refuse(fmt::format("this ascsim reads case files up to version {}", kCaseFormatVersion));
    }
    ReadKernel(top["kernel"]);
    if (const auto soc = top.Find("soc")) setup_.soc = soc->Try([name = soc->Text()] { return FindSoc(name).name; });
    if (const std::optional<ThreadGrid> grid = ReadThreadGrid(top)) {
      top.Try([&] { setup_.SetGrid(*grid); });
      setup_.kernel.sources.defines.emplace_back(kSimtKernelsMacro);
    } else if (const auto blocks = top.Find("blocks")) {
      setup_.blocks = blocks->Unsigned(DType::kUint32);
    }
    if (const auto auto_sync = top.Find("auto_sync")) setup_.auto_sync = auto_sync->Switch();
    if (const auto key = top.Find("tiling_key")) setup_.tiling_key = key->Unsigned();
    if (const auto own_seed = top.Find("seed")) setup_.seed = own_seed->Unsigned();
    setup_.seed = seed.value_or(setup_.seed);
    setup_.rule = top.TextOf("rule");
    setup_.accuracy = top.TextOf("accuracy");
    for (const JsonNode& argument : top["arguments"].Items()) setup_.arguments.push_back(ReadArgument(argument));

    top.Try([&] { CheckSizeLimit("the case", bytes_, options_); });
    for (const size_t input : from_files_) DetachFromFile(setup_.inputs[input].tensor);
    for (const Pending& pending : pending_) {
      CaseInput& input = setup_.inputs[pending.input];
      input.tensor = pending.node.Try(
          [&] { return Generate(pending.generator, pending.dtype, pending.shape, setup_.seed, input.name); });
    }
    top.Try([&] { CheckConsistent(setup_); });
    return std::move(setup_);
  }

 private:
  // Nothing is generated or read in until the whole case is known to be within the limit.
  struct Pending {
    size_t input;
    JsonNode node;
    std::string generator;
    DType dtype;
    Shape shape;
  };

  std::filesystem::path PathOf(const JsonNode& node) const {
    std::string text = node.Text();
    std::ranges::replace(text, '\\', '/');
    return folder_ / text;
  }

  void ReadKernel(const JsonNode& node) {
    Sources& sources = setup_.kernel.sources;
    if (node.json().is_string()) return sources.files.push_back(PathOf(node));
    node.AllowKeys({"source", "entry", "include", "defines", "type"});
    for (const JsonNode& file : node["source"].Items()) sources.files.push_back(PathOf(file));
    for (const JsonNode& folder : node.ItemsOf("include")) sources.include_dirs.push_back(PathOf(folder));
    setup_.kernel.entry = node.TextOf("entry");
    if (const auto type = node.Find("type"))
      setup_.kernel_type = type->Try([name = type->Text()] { return ParseKernelType(name); });
    for (const JsonNode& define : node.ItemsOf("defines")) {
      if (!define.json().is_object()) {
        sources.defines.push_back(define.Text());
        continue;
      }
      for (const auto& [name, value] : define.Members()) sources.defines.push_back(name + "=" + value.NumberText());
    }
  }

  Argument ReadArgument(const JsonNode& node) {
    if (node.json().is_null()) return {};
    if (node.json().is_primitive()) return Argument::OfScalar(node.NumberText());
    if (node.Find("input")) return Argument::OfTensor(ReadInputArgument(node));
    if (node.Find("output")) return Argument::OfTensor(ReadOutput(node));
    if (const auto name = node.Find("same_as")) {
      node.AllowKeys({"same_as"});
      return Argument::OfTensor(name->Text());
    }
    if (const auto value = node.Find("scalar")) {
      node.AllowKeys({"scalar"});
      return Argument::OfScalar(value->NumberText());
    }
    if (node.Find("list")) return ReadList(node);
    if (node.Find("workspace")) return ReadWorkspace(node);
    for (const std::string stem : {"tiling", "struct"}) {
      if (node.Find(stem) || node.Find(stem + "_hex") || node.Find(stem + "_file")) return ReadStruct(node, stem);
    }
    constexpr std::string_view kKinds =
        "input, output, same_as, list, scalar, workspace, tiling, tiling_hex and tiling_file";
    std::vector<std::string> keys;
    for (const auto& member : node.Members()) keys.push_back(member.first);
    node.Refuse(fmt::format("an argument needs one of the keys {}; this has {{{}}}", kKinds, fmt::join(keys, ", ")));
  }

  Argument ReadList(const JsonNode& node) {
    node.AllowKeys({"list"});
    std::vector<std::string> names;
    for (const JsonNode& item : node.ItemsOf("list")) {
      const Argument member = ReadArgument(item);
      if (member.kind != Argument::Kind::kTensor) item.Refuse("a list holds only tensors");
      names.push_back(member.tensors[0]);
    }
    return Argument::OfList(std::move(names));
  }

  Argument ReadWorkspace(const JsonNode& node) {
    node.AllowKeys({"workspace", "offset"});
    const auto size_at = [](const JsonNode& size) {
      return size.Try([text = size.NumberText()] { return ParseByteCount(text); });
    };
    const auto offset = node.Find("offset");
    Argument argument = Argument::OfWorkspace(size_at(node["workspace"]), offset ? size_at(*offset) : 0);
    bytes_ = AddSizes(bytes_, argument.workspace_size);
    return argument;
  }

  static void FlattenNumbers(const JsonNode& node, std::vector<std::string>& values) {
    if (!node.json().is_array()) return values.push_back(node.NumberText());
    for (const JsonNode& item : node.Items()) FlattenNumbers(item, values);
  }

  static void FlattenFields(const JsonNode& node, const std::string& path, std::vector<StructField>& fields) {
    if (node.json().is_object() || path.empty()) {
      for (const auto& [name, member] : node.Members())
        FlattenFields(member, path.empty() ? name : fmt::format("{}.{}", path, name), fields);
    } else if (node.json().is_array() && !node.json().empty() && node.json()[0].is_structured()) {
      size_t index = 0;
      for (const JsonNode& item : node.Items()) FlattenFields(item, fmt::format("{}[{}]", path, index++), fields);
    } else {
      fields.push_back({path});
      FlattenNumbers(node, fields.back().values);
    }
  }

  Argument ReadStruct(const JsonNode& node, const std::string& stem) const {
    if (const auto digits = node.Find(stem + "_hex")) {
      node.AllowKeys({stem + "_hex"});
      return Argument::OfBytes(digits->HexBytes());
    }
    if (const auto file = node.Find(stem + "_file")) {
      node.AllowKeys({stem + "_file"});
      constexpr uint64_t kMaxStructBytes = 1 << 20;
      const SharedBytes bytes = file->Try([path = PathOf(*file)] { return MapFile(path); });
      if (bytes.size > kMaxStructBytes) file->Refuse("a struct may have up to 1 MiB; pass a larger file as an input");
      return Argument::OfBytes({bytes.data.get(), bytes.data.get() + bytes.size});
    }
    node.AllowKeys({stem, "type"});
    std::vector<StructField> fields;
    FlattenFields(node[stem], "", fields);
    return {.kind = Argument::Kind::kStruct, .fields = std::move(fields), .struct_type = node.TextOf("type")};
  }

  static TensorHint HintAt(const JsonNode& node) {
    TensorHint hint;
    if (const auto dtype = node.Find("dtype")) hint.dtype = dtype->AsDType();
    if (const auto shape = node.Find("shape")) hint.shape = shape->AsShape();
    return hint;
  }

  static int CountContentKeys(const JsonNode& node) {
    return node.json().count("file") + node.json().count("generate") + node.json().count("values");
  }

  void ReadInput(const JsonNode& node, const std::string& name) {
    if (CountContentKeys(node) > 1) node.Refuse("give only one of 'file', 'generate' and 'values'");
    TensorHint hint = HintAt(node);
    CaseInput& input = setup_.inputs.emplace_back(CaseInput{name});
    if (const auto file = node.Find("file")) {
      hint.member = node.TextOf("member");
      input.tensor = node.Try([&, path = PathOf(*file)] { return LoadTensor(path, hint); });
      from_files_.push_back(setup_.inputs.size() - 1);
      bytes_ = AddSizes(bytes_, input.tensor.byte_size());
      declared_[name] = {name, input.tensor.dtype(), input.tensor.shape()};
      return;
    }
    Pending pending{setup_.inputs.size() - 1, node, "", node["dtype"].AsDType()};
    if (const auto list = node.Find("values")) {
      std::vector<std::string> values;
      FlattenNumbers(*list, values);
      pending.shape = hint.shape.value_or(Shape{static_cast<int64_t>(values.size())});
      if (ElementCount(pending.shape) != values.size()) {
        list->Refuse(fmt::format("there are {} values for the shape {}", values.size(), FormatShape(pending.shape)));
      }
      pending.generator = values.empty() ? "zeros" : fmt::format("values:{}", fmt::join(values, ","));
    } else {
      pending.shape = node["shape"].AsShape();
      input.generator = node.Find("generate") ? node.TextOf("generate") : std::string(DefaultGenerator(pending.dtype));
      pending.generator = input.generator;
    }
    bytes_ = AddSizes(bytes_, BytesOfShape(pending.dtype, pending.shape));
    declared_[name] = {name, pending.dtype, pending.shape};
    pending_.push_back(std::move(pending));
  }

  std::string ReadInputArgument(const JsonNode& node) {
    node.AllowKeys({"input", "dtype", "shape", "file", "member", "generate", "values"});
    std::string name = node["input"].Text();
    ReadInput(node, name);
    return name;
  }

  std::string ReadOutput(const JsonNode& node) {
    node.AllowKeys(
        {"output", "dtype", "shape", "in_place", "file", "member", "generate", "values", "padding", "reference"});
    CaseOutput output{
        .name = node["output"].Text(), .in_place = node.TextOf("in_place"), .padding = node.RangesOf("padding")};
    if (CountContentKeys(node) > 0) {
      if (!output.in_place.empty()) node.Refuse("an output that is in place starts with its input's content");
      ReadInput(node, output.name);
      output.in_place = output.name;
    }
    const auto input = declared_.find(output.in_place);
    const bool inherits = input != declared_.end();
    if (!inherits && !output.in_place.empty() && !node.Find("shape"))
      node["in_place"].Refuse("no earlier input has this name");
    output.dtype = inherits && !node.Find("dtype") ? input->second.dtype : node["dtype"].AsDType();
    output.shape = inherits && !node.Find("shape") ? input->second.shape : node["shape"].AsShape();
    if (output.in_place.empty()) bytes_ = AddSizes(bytes_, BytesOfShape(output.dtype, output.shape));
    if (const auto reference = node.Find("reference")) {
      setup_.references[output.name] = reference->Try([path = PathOf(*reference)] { return LoadTensor(path); });
    }
    return setup_.outputs.emplace_back(std::move(output)).name;
  }

  std::filesystem::path folder_;
  const CaseOptions& options_;
  Case setup_;
  std::vector<Pending> pending_;
  std::vector<size_t> from_files_;              // Indices of inputs.
  std::map<std::string, CaseOutput> declared_;  // The type and shape of each input so far.
  uint64_t bytes_ = 0;
};

}  // namespace
}  // namespace golden

Case LoadCaseFile(const std::filesystem::path& file, const CaseOptions& options, std::optional<uint64_t> seed) {
  const golden::Json json = golden::ReadJsonFile(file);
  return golden::CaseFileReader(file, options).Read(golden::JsonNode(json, file), seed);
}

Case LoadCase(const std::filesystem::path& file_or_folder, const CaseOptions& options) {
  if (std::filesystem::is_directory(file_or_folder)) return LoadGoldenCase(file_or_folder).setup;
  return LoadCaseFile(file_or_folder, options);
}

}  // namespace ascsim

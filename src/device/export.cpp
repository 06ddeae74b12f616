#include <algorithm>

#include "ascsim/device.h"
#include "base/fail.h"
#include "base/files.h"
#include "case/case_rules.h"
#include "device/project.h"
#include "device/slots.h"

namespace ascsim {
namespace golden {
namespace {

void WriteGenData(const GoldenCase& golden, const std::filesystem::path& folder) {
  const Case& setup = golden.setup;
  for (const CaseInput& input : setup.inputs) {
    SaveTensor(folder / fmt::format("input/input_{}.bin", input.name), input.tensor);
  }
  size_t structs = 0;
  for (const Argument& argument : setup.arguments) {
    if (argument.kind != Argument::Kind::kStruct) continue;
    const std::string name = ++structs == 1 ? "tiling" : fmt::format("tiling{}", structs);
    if (setup.FindInput(name) != nullptr) Fail("its input '{}' and a struct would share a file", name);
    WriteFile(folder / fmt::format("input/input_{}.bin", name),
              std::string(argument.bytes.begin(), argument.bytes.end()));
  }
  for (const auto& [name, tensor] : golden.outputs) {
    SaveTensor(folder / "output" / (golden.outputs.size() == 1 ? "golden.bin" : "golden_" + name + ".bin"), tensor);
  }
}

void WriteTtkData(const GoldenCase& golden, const std::filesystem::path& folder) {
  const TensorSlots slots(golden.setup);
  for (size_t i = 0; i < slots.inputs.size(); ++i) {
    if (const CaseInput* input = golden.setup.FindInput(slots.inputs[i])) {
      SaveTensor(folder / fmt::format("input_{}_{}.bin", i, Name(input->tensor.dtype())), input->tensor);
    } else {
      WriteFile(folder / fmt::format("input_{}_none.bin", i), "");
    }
  }
  for (size_t i = 0; i < slots.outputs.size(); ++i) {
    if (slots.outputs[i].empty()) {
      WriteFile(folder / fmt::format("golden_{}_none.bin", i), "");
      continue;
    }
    const Tensor& tensor = golden.outputs.at(slots.outputs[i]);
    SaveTensor(folder / fmt::format("golden_{}_{}__shape_{}.bin", i, Name(tensor.dtype()), FormatShape(tensor.shape())),
               tensor);
  }
}

// TTK takes a test case's name for its folder only if it is this plain.
std::string TtkCaseName(std::string name) {
  constexpr size_t kLongest = 120;
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '.' && c != '-'; }, '_');
  if (name.size() > kLongest) Fail("TTK takes names of up to {} characters; give the case a shorter path", kLongest);
  return name;
}

// The files of a data layout, in one folder for each case.
class DataWriter {
 public:
  DataWriter(const std::filesystem::path& destination, ExportLayout layout) : layout_(layout), staging_(destination) {}

  void Add(const std::string& name, GoldenCase golden, const GoldenCase* stored) {
    if (stored != nullptr) golden.outputs = ExpectedOutputs(golden, stored);
    const bool is_ttk = layout_ == ExportLayout::kTtk;
    const std::filesystem::path folder = staging_.path() / (is_ttk ? TtkCaseName(name) : name);
    if (!create_directories(folder)) Fail("another case is also named {}", folder.filename().string());
    (is_ttk ? WriteTtkData : WriteGenData)(golden, folder);
  }

  void Commit() { staging_.Commit(); }

 private:
  ExportLayout layout_;
  ExportFolder staging_;
};

template <class Writer>
CaseDiff ExportOne(Writer& writer, const std::filesystem::path& source, const std::filesystem::path& path,
                   ReplayOptions options) {
  const CaseDiffOptions judging{.folder = path, .accept = options.run.accept};
  options.run.ranges = false;  // A project holds no outputs.
  if (is_regular_file(path)) {
    const GoldenCase golden = RunCase(LoadCaseFile(path, options.run), options.run);
    writer.Add(path.stem(), golden, nullptr);
    return Judge(golden, judging);
  }
  const GoldenCase stored = LoadGoldenCase(path);
  const GoldenCase today = Replay(stored, options);
  writer.Add(CaseName(source, path), today, &stored);
  // That the simulator differs from a device's case is a reason to export it.
  return stored.origin.device || options.run.profile ? Judge(today, judging) : JudgeReplay(stored, today, judging);
}

template <class Writer>
std::vector<CaseDiff> ExportWith(Writer writer, const std::filesystem::path& source, const ExportOptions& options) {
  std::vector<CaseDiff> verdicts;
  for (const auto& path : is_regular_file(source) ? std::vector{source} : FindCases(source, options.shard)) {
    try {
      verdicts.push_back(ExportOne(writer, source, path, options.replay));
    } catch (const KernelFault&) {
      throw;
    } catch (const Error& error) {
      Fail("cannot export {}: {}", path.string(), error.what());
    }
  }
  writer.Commit();
  return verdicts;
}

}  // namespace
}  // namespace golden

std::vector<CaseDiff> ExportCases(const std::filesystem::path& source, const std::filesystem::path& destination,
                                  const ExportOptions& options) {
  return options.layout == ExportLayout::kProject
             ? golden::ExportWith(golden::ProjectWriter(destination, options.replay.run.compile), source, options)
             : golden::ExportWith(golden::DataWriter(destination, options.layout), source, options);
}

}  // namespace ascsim

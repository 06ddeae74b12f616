// Cases: what to run, and what came out.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "ascsim/compile.h"
#include "ascsim/diff.h"
#include "ascsim/launch.h"
#include "ascsim/profile.h"
#include "ascsim/tensor.h"

namespace ascsim {

inline constexpr int kCaseFormatVersion = 1;

struct CaseInput {
  std::string name;
  Tensor tensor;
  std::string generator;  // The spelling that made it, if one did. A replay uses the tensor.
};

struct CaseOutput {
  std::string name;
  DType dtype = DType::kUint8;
  Shape shape;
  // The input whose memory this is, or empty for memory that starts unwritten. A pre-filled output is in place on an
  // input of its own name.
  std::string in_place;
  std::vector<ByteRange> padding;  // Bytes whose content does not matter.
  // The row of the output kReportedShapes in which the kernel gives this one's shape. What lies beyond is padding.
  std::optional<uint32_t> shape_row;
};

// Each row is a rank, and then up to eight sizes.
inline constexpr char kReportedShapes[] = "output_shapes";
inline constexpr int64_t kWordsPerReportedShape = 9;

// Numbers are held as text until the compiled kernel tells their type: "3", "-1.5e-3", "0x1F", "inf" or "bits:0x3C00".
struct StructField {
  std::string path;                 // Such as "rows", "cube.M" or "axes[1].size".
  std::vector<std::string> values;  // One, or the first elements of an array.
};

// What one parameter of the entry receives.
struct Argument {
  enum class Kind : uint8_t {
    kNull,
    kTensor,      // `tensors` has its name. Two arguments may name one tensor.
    kTensorList,  // `tensors` has the members, which the kernel reads through ListTensorDesc.
    kScalar,      // `value`
    kStruct,      // Tiling or another struct, by value or in GM, as the parameter requires.
    kWorkspace,
  };

  static Argument OfTensor(std::string name);
  static Argument OfList(std::vector<std::string> names);
  static Argument OfScalar(std::string value);
  static Argument OfBytes(std::vector<uint8_t> bytes);
  static Argument OfWorkspace(uint64_t size, uint64_t offset = 0);

  Kind kind = Kind::kNull;
  std::vector<std::string> tensors;
  std::string value;

  // A struct is `bytes`, unless it has `fields`. A run fills in `bytes` from them, and for a scalar from `value`.
  std::vector<uint8_t> bytes;
  std::optional<std::vector<StructField>> fields;
  std::string struct_type;  // See StructQuery::type.

  uint64_t workspace_size = 0;    // In all, with the system's part. GetSysWorkSpacePtr returns the start.
  uint64_t workspace_offset = 0;  // Where in it the parameter points.
};

// What the user said of an operator and its call, beyond the case's chip, macros and inputs. With those, it is all that
// is needed to run the host code again. The fields are those of OperatorSource and OperatorCall.
struct RecordedCall {
  struct Output {
    std::string parameter;
    std::optional<DType> dtype;
    std::optional<Shape> shape;
    bool prefilled = false;
  };

  std::filesystem::path folder;  // Empty for a built-in.
  std::string type;
  bool assume_soc = false;
  std::vector<std::filesystem::path> include_dirs;
  std::vector<std::filesystem::path> host_sources;
  std::vector<std::filesystem::path> libraries;
  std::filesystem::path kernel_file;
  std::optional<bool> auto_sync;
  std::optional<KernelType> kernel_type;

  std::vector<Output> outputs;
  std::map<std::string, std::string> attributes;
  std::map<std::string, std::string> formats;
  std::map<std::string, std::string> in_place;
  std::set<std::string> given_references;  // The outputs whose reference is the user's, and not the operator's.
  bool infer_shapes = true;
  bool own_reference = true;
  bool keeps_tiling = false;  // Whether the tiling bytes and the blocks are a device's, and not the host code's.
};

// The operator call that a case was derived from.
struct OperatorRecord {
  std::string name;
  std::map<std::string, std::string> attributes;  // As on the command line, with the defaults.
  std::optional<RecordedCall> call;               // Cases of release 0.1.0 have none.
};

// An error that the user has accepted.
struct Acceptance {
  bool operator==(const Acceptance&) const = default;

  std::string name;         // As it was then, such as "out-of-bounds@add.cpp:31".
  std::string fingerprint;  // Of the message and of the text of its lines, so that they may move.
  uint64_t count = 0;       // How often it may occur.
};

// The launch of a pure SIMT kernel, whose sources have kSimtKernelsMacro among their defines.
struct ThreadGrid {
  std::array<uint32_t, 3> blocks = {1, 1, 1};
  std::array<uint32_t, 3> threads = {1, 1, 1};
  uint32_t dynamic_ub_bytes = 0;
};

// One launch, with everything that decides its result.
struct Case {
  KernelSpec kernel;
  std::string soc = std::string(kDefaultSoc);
  std::optional<KernelType> kernel_type;  // Overrides what the source text declares.
  uint32_t blocks = 1;
  bool auto_sync = true;
  uint64_t tiling_key = 0;
  uint64_t seed = 0;
  std::vector<CaseInput> inputs;
  std::vector<CaseOutput> outputs;
  std::vector<Argument> arguments;
  std::string rule;                          // For outputs of a device. Empty lets the evidence decide.
  std::map<std::string, Tensor> references;  // Higher-precision results, by output.
  std::string accuracy;                      // The rule against them, or "off". Empty is the default.
  std::vector<Acceptance> accepted;
  EvidenceRecord evidence;  // What the set-up relies on, beyond the instructions that run.
  std::optional<OperatorRecord> op;
  std::shared_ptr<const DeviceProfile> profile;  // Null for the chip's own arithmetic.
  std::optional<ThreadGrid> grid;

  // Also sets `blocks`. Throws Error if they are too many.
  void SetGrid(const ThreadGrid& shape);

  // Null if there is none of that name.
  const CaseInput* FindInput(std::string_view name) const;
  const CaseOutput* FindOutput(std::string_view name) const;

  // The user's own reference, which then stays when the operator's is computed again.
  void GiveReference(const std::string& output, Tensor reference);
};

// Who wrote the outputs.
struct Origin {
  bool device = false;
  std::map<std::string, std::string> details;  // Such as the release of ascsim, or the chip and toolkit.
};

struct GoldenCase {
  Case setup;  // Its kernel is a snapshot, and its structs and scalars have their bytes.
  KernelType kernel_type = KernelType::kVector;  // As launched.
  std::map<std::string, Tensor> outputs;
  std::map<std::string, std::vector<ByteRange>> undefined;   // By output: bytes that a device need not reproduce.
  std::map<std::string, std::vector<WrittenRange>> writers;  // By output, unless they are too scattered to keep.
  std::map<std::string, OutputRanges>
      ranges;  // By output. Empty if nothing is assumed, or if they were not worked out.
  EvidenceRecord evidence;
  bool checked = true;               // False if the checks were off, so that no finding means nothing.
  std::vector<Diagnostic> findings;  // A saved case names files relative to its sources.
  bool serial_schedule = false;      // Whether the cores raced, so that only that schedule gives these outputs.
  uint64_t instructions = 0;         // That the launch issued. It is not stored.
  Origin origin;
  std::filesystem::path source_root;  // Where the user keeps the sources, if known. It may have gone since.
  bool detached = false;              // Whether that place was left out, for a case that is sent to others.
  std::filesystem::path source_dir;   // The folder below which the findings name files.
};

struct CaseOptions {
  // Throws Error for a bad value.
  static CaseOptions From(const Settings& settings);
  static CaseOptions FromEnvironment() { return From(Settings::FromEnvironment()); }

  CompileOptions compile;
  RunOptions run;
  uint64_t max_bytes = uint64_t{16} << 30;       // Of a case's tensors and workspace together: ASCSIM_MAX_BYTES.
  std::shared_ptr<const DeviceProfile> profile;  // Replaces a case's own: ASCSIM_PROFILE.
  std::vector<std::string> accept;               // Names of errors, beyond those that the case accepts.
  bool ranges = true;  // Whether to work them out, which takes further launches: ASCSIM_RANGES.
};

// Throws Error if `bytes` is past the limit. `what` begins the message.
void CheckSizeLimit(std::string_view what, uint64_t bytes, const CaseOptions& options);

// Compiles and launches. Findings that let the kernel finish are in the result; a fatal one throws KernelFault.
GoldenCase RunCase(const Case& setup, const CaseOptions& options = CaseOptions::FromEnvironment());

// Launches only the blocks that `options.run` chooses, which RunCase refuses to do. Returns the findings, fatal or not.
std::vector<Diagnostic> TryBlocks(const Case& setup, const CaseOptions& options);

// Reads a hand-written case file, with its inputs loaded or generated. `seed` overrides the file's.
Case LoadCaseFile(const std::filesystem::path& file, const CaseOptions& options = CaseOptions::FromEnvironment(),
                  std::optional<uint64_t> seed = std::nullopt);

// Reads a case file, or the set-up of a golden case with its stored sources.
Case LoadCase(const std::filesystem::path& file_or_folder, const CaseOptions& options = CaseOptions::FromEnvironment());

// Whether the folder has a golden case's index. It may be damaged.
bool IsGoldenCase(const std::filesystem::path& folder);

// Throws Error for a newer format, and for any file that differs from its recorded hash.
GoldenCase LoadGoldenCase(const std::filesystem::path& folder);

// Throws Error unless `folder` is absent, empty, or a case just as a simulator wrote it. Saving checks this too.
void CheckCaseDestination(const std::filesystem::path& folder);

// All or nothing: an earlier case stays whole until the new one takes its place.
void SaveGoldenCase(const GoldenCase& golden, const std::filesystem::path& folder);

// Covers the sources, the launch, the inputs and the outputs; not where the case lives, nor what wrote it.
std::string CaseHash(const GoldenCase& golden);

}  // namespace ascsim

#include "compile/dependencies.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "base/files.h"
#include "base/hash.h"
#include "compile/directives.h"

namespace ascsim::compile {
namespace {

// Equals no file's hash, so that a header which vanished under the compiler is never taken as current.
constexpr char kVanished[] = "vanished";

std::string HashOfPath(const std::string& path, std::string& text) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return "";
  if (!S_ISREG(status.st_mode) || access(path.c_str(), R_OK) != 0) return "no readable file";
  text = ReadFile(path);
  return Hash(text);
}

std::string HashOfPath(const std::string& path) {
  std::string text;
  return HashOfPath(path, text);
}

// Calls visit(run) for each longest run of letters, digits, underscores and characters of `more`.
template <class Visit>
void ForEachRun(std::string_view text, std::string_view more, Visit visit) {
  const auto belongs = [&](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || (c & 0x80) != 0 ||
           more.find(c) != std::string_view::npos;
  };
  for (const char* end = text.begin(); end != text.end();) {
    const char* begin = std::find_if(end, text.end(), belongs);
    end = std::find_if_not(begin, text.end(), belongs);
    if (begin != end) visit(std::string_view(begin, end));
  }
}

// The preprocessor does not report what __has_include looked for, so this reads it from the text.
class TestFinder {
 public:
  TestFinder(const TokenStream& tokens, Reading& reading) : reading_(reading) {
    constexpr std::string_view kDefine = "#define ";
    for (std::string_view directive : tokens.spent_directives()) {
      if (!directive.starts_with(kDefine)) continue;
      directive.remove_prefix(kDefine.size());
      const size_t end = std::min(directive.find_first_of(" ("), directive.size());
      macros_.emplace(directive.substr(0, end), directive.substr(end));
    }
    for (const auto& [name, body] : macros_) {
      if (body.find(kTest) != std::string_view::npos && !AddFixedTest(body)) has_test_in_macro_ = true;
    }
  }

  void AddTests(const std::string& file, std::string_view text) const {
    bool is_computed = has_test_in_macro_;
    if (!is_computed && text.find(kTest) == std::string_view::npos) return;
    for (const Mention& mention : FindMentions(text)) {
      if (!mention.is_test) continue;
      is_computed = is_computed || !mention.is_literal();
      if (!mention.is_literal()) continue;
      reading_.lookups.push_back(
          {std::string(mention.name()), file, mention.line, mention.operand[0] == '"', !mention.next.empty(), true});
    }
    if (!is_computed) return;
    reading_.is_exhaustive = false;
    for (const Condition& condition : FindConditions(text)) {
      std::set<std::string_view> expanded;
      AddLikelyNames(condition.text, {.from = file, .line = condition.line, .is_test = true}, expanded);
    }
  }

 private:
  static constexpr std::string_view kTest = "__has_include";

  // Takes a macro that is one test for a name in brackets, as libstdc++ has. It means the same wherever it is used.
  bool AddFixedTest(std::string_view body) const {
    constexpr std::string_view kStart = " __has_include(<";
    if (!body.starts_with(kStart) || body.find('>') + 2 != body.size()) return false;
    const std::string_view name = body.substr(kStart.size(), body.size() - kStart.size() - 2);
    bool is_fixed = true;
    ForEachRun(name, "", [&](std::string_view word) { is_fixed = is_fixed && !macros_.contains(word); });
    if (is_fixed) reading_.lookups.push_back({.name = std::string(name), .is_test = true});
    return is_fixed;
  }

  // What looks like a header's name in `text`, and in the macros that it uses.
  void AddLikelyNames(std::string_view text, Lookup test, std::set<std::string_view>& expanded) const {
    const auto add = [&](std::string_view name) {
      test.name = name;
      test.is_quoted = name.data() == text.data() || name.data()[-1] != '<';
      reading_.lookups.push_back(test);
    };
    for (size_t open = 0, close = 0; (open = text.find('"', close)) != std::string_view::npos; ++close) {
      close = std::min(text.find('"', open + 1), text.size());
      if (close > open + 1) add(text.substr(open + 1, close - open - 1));
    }
    ForEachRun(text, "./-+", [&](std::string_view run) {
      if (run.find('.') != std::string_view::npos || (run.data() != text.data() && run.data()[-1] == '<')) add(run);
    });
    ForEachRun(text, "", [&](std::string_view word) {
      if (!expanded.insert(word).second) return;
      const auto [first, last] = macros_.equal_range(word);
      for (auto macro = first; macro != last; ++macro) AddLikelyNames(macro->second, test, expanded);
    });
  }

  Reading& reading_;
  std::multimap<std::string_view, std::string_view> macros_;
  bool has_test_in_macro_ = false;
};

// One missing folder stands for all that could be below it.
void AddCandidate(std::filesystem::path path, Dependencies& dependencies) {
  while (!dependencies.contains(path)) {
    if (access(path.parent_path().c_str(), F_OK) == 0) {
      dependencies[path] = HashOfPath(path);
    } else {
      path = path.parent_path();
    }
  }
}

}  // namespace

void Reading::Append(const Reading& other) {
  for (const auto& [path, hash] : other.dependencies) {
    // Two translation units may have seen two versions.
    std::string& known = dependencies.try_emplace(path, hash).first->second;
    if (known != hash) known = kVanished;
  }
  lookups.insert(lookups.end(), other.lookups.begin(), other.lookups.end());
  for (const auto& [path, text] : other.texts) texts.try_emplace(path, text);
  is_exhaustive = is_exhaustive && other.is_exhaustive;
}

const FileMemo::File& FileMemo::At(const std::string& path) {
  if (const auto known = files_.find(path); known != files_.end()) return known->second;
  File file;
  file.hash = HashOfPath(path, file.text);
  return files_.emplace(path, std::move(file)).first->second;
}

bool FileMemo::Restore(Reading& reading) {
  const std::lock_guard lock(mutex_);
  for (const auto& [path, hash] : reading.dependencies) {
    if (At(path).hash != hash) return false;
  }
  for (auto& [path, text] : reading.texts) text = At(path).text;
  return true;
}

std::vector<std::filesystem::path> FoldersFor(const Lookup& lookup,
                                              const std::vector<std::filesystem::path>& search_dirs) {
  if (lookup.name.starts_with('/')) return {""};
  std::vector<std::filesystem::path> folders = search_dirs;
  if (lookup.is_quoted && !lookup.from.empty()) {
    folders.insert(folders.begin(), std::filesystem::path(lookup.from).parent_path());
  }
  return folders;
}

Reading Retrace(const TokenStream& tokens, const std::vector<std::filesystem::path>& search_dirs,
                const std::string& generated) {
  const auto is_generated = [&](const std::string& path) { return !generated.empty() && path.starts_with(generated); };
  const auto absolute = [](const std::string& path) -> std::string {
    return path.empty() || path.starts_with('<') ? "" : std::filesystem::absolute(path);
  };
  Reading reading{.lookups = tokens.includes()};
  for (Lookup& lookup : reading.lookups) {
    lookup.from = absolute(lookup.from);
    lookup.entered = absolute(lookup.entered);
  }
  const TestFinder tests(tokens, reading);
  for (const SourceFile& file : tokens.files()) {
    if (!file.entered) continue;
    const std::string path = absolute(file.path);
    reading.dependencies[path] = kVanished;
    if (!std::filesystem::is_regular_file(path)) continue;
    const std::string& text = reading.texts[path] = ReadFile(path);
    reading.dependencies[path] = Hash(text);
    tests.AddTests(path, text);
  }
  // Every folder, even after the one that has the header, so that it does not matter how the compiler orders them.
  std::set<std::string> searched;
  for (const Lookup& lookup : reading.lookups) {
    const bool is_repeated = !searched.insert(lookup.name).second;
    for (const std::filesystem::path& folder : FoldersFor(lookup, search_dirs)) {
      AddCandidate(std::filesystem::absolute(folder / lookup.name), reading.dependencies);
      if (is_repeated) break;
    }
  }
  std::erase_if(reading.dependencies, [&](const auto& dependency) { return is_generated(dependency.first); });
  std::erase_if(reading.texts, [&](const auto& text) { return is_generated(text.first); });
  return reading;
}

bool ChangedSince(const Dependencies& dependencies, timespec time) {
  const auto is_newer = [&](const struct stat& status) {
    return std::pair(status.st_ctim.tv_sec, status.st_ctim.tv_nsec) >= std::pair(time.tv_sec, time.tv_nsec);
  };
  const auto is_touched = [&](const std::string& path) {
    struct stat status {};
    if (lstat(path.empty() ? "/" : path.c_str(), &status) != 0) return false;
    return is_newer(status) || (S_ISLNK(status.st_mode) && stat(path.c_str(), &status) == 0 && is_newer(status));
  };
  const auto parent_of = [](const std::string& path) { return path.substr(0, path.rfind('/')); };
  std::set<std::string> folders;
  for (const auto& [file, hash] : dependencies) {
    if (is_touched(file)) return true;
    folders.insert(parent_of(file));
  }
  if (std::ranges::any_of(folders, is_touched)) return true;
  // A folder further up, such as /tmp, may be busy with other files. To replace it would touch its parent too.
  for (std::set<std::string> seen; std::string path : folders) {
    for (; !path.empty() && seen.insert(path).second; path = parent_of(path)) {
      std::error_code absent;
      if (is_touched(path) && (std::filesystem::is_symlink(path, absent) || is_touched(parent_of(path)))) return true;
    }
  }
  return false;
}

bool AreCurrent(const Dependencies& dependencies) {
  return std::ranges::all_of(dependencies,
                             [](const auto& dependency) { return HashOfPath(dependency.first) == dependency.second; });
}

}  // namespace ascsim::compile

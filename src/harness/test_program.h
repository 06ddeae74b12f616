// Building one test file into a program, as the vendor's CMake files would.
#pragma once

#include "compile/image_build.h"
#include "harness/operator_under_test.h"

namespace ascsim::harness {

class TestProgram {
 public:
  // Compiles. Throws CannotRun, or Error.
  TestProgram(OperatorUnderTest& op, const TestFile& test);

  // Where the vendor's build runs it, from the repository's root.
  std::filesystem::path RunFolder() const;

  // Also writes a library beside it. Throws CompileError.
  void Link(const std::filesystem::path& program) const;

  // Adds the host source, for whichever chip, that defines a function which a test has called. False if none does.
  bool Supply(const std::string& symbol);

  // Of the shared helpers that do not compile, and so were left out.
  const std::string& helper_errors() const { return helper_errors_; }

 private:
  using Path = std::filesystem::path;

  BuildRequest RequestFor(const Path& file) const;
  void AddKernelTest();
  void AddExample();
  void AddHelpers();
  void AddHostCode();
  std::string Compile(const BuildRequest& request, compile::Product product = compile::Product::kObject);
  bool HasRead(std::string_view ending) const;

  OperatorUnderTest& op_;
  const TestFile& test_;
  std::vector<Path> helper_folders_;  // Of the code that all the tests of the repository share.
  std::set<Path> read_;
  std::vector<std::string> objects_;
  std::string host_object_;
  std::vector<std::string> called_;
  std::set<std::string> asked_for_;
  std::string helper_errors_;
};

}  // namespace ascsim::harness

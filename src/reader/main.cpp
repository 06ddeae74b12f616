// ascsim-reader LIBCLANG INCLUDE_DIR SOURCE OUTPUT FLAG...
//
// Writes the outline of a preprocessed source. It is a program of its own, so that libclang's memory, signal handlers
// and crashes stay out of the process that runs kernels.
#include <malloc.h>

#include <cstdlib>
#include <fstream>
#include <iostream>

#include "compile/outline_json.h"
#include "reader/outliner.h"
#include "reader/statements.h"

int main(int argc, char** argv) {
  constexpr int kFirstFlag = 5;
  // libclang parses on a thread of its own, whose arena would grow by a system call for every few pages.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, 16 << 20);
  try {
    if (argc < kFirstFlag) throw std::runtime_error("ascsim runs this program itself");
    const auto& source = ascsim::reader::Source::Parse(argv[1], argv[2], argv[3], {argv + kFirstFlag, argv + argc});
    std::ofstream output;
    output.exceptions(std::ios::failbit | std::ios::badbit);
    output.open(argv[4], std::ios::binary);
    ascsim::compile::Outline outline = ascsim::reader::OutlineOf(source);
    if (argv[argc - 1] == "-D" + std::string(ascsim::compile::kCoverageMacro))
      outline.statements = ascsim::reader::FindStatements(source);
    output << ascsim::compile::Encode(outline);
    output.close();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
  std::_Exit(0);  // Freeing the tree would only take time.
}

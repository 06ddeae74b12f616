// Starting blocks of threads, and their barriers and fences.
#include "machine/simt/block.h"

namespace ascsim::simt {
namespace {

constexpr uint32_t kDefaultBound = 1024;
constexpr int64_t kRegistersOfBlock = 32768;  // Its threads share them.
constexpr int64_t kFewestRegisters = 16;
constexpr int64_t kMostRegisters = 128;

struct Grid {
  Extent blocks{};
  Extent threads{};
  Site site;
};

struct LaunchBound {
  bool is_declared = false;
};

uint32_t CountOf(const std::array<uint16_t, 3>& threads) { return threads[0] * threads[1] * threads[2]; }

void CheckBound(Block& block, int64_t bound, Site declared_at) {
  const uint32_t count = CountOf(block.schedule().threads());
  if (count <= bound) return;
  block.core().Report({Code::kLaunchBounds, Severity::kError, block.site(), declared_at}, [&](Diagnostic& found) {
    found.text = fmt::format("the block has {} threads, but its function allows {}", count, bound);
    found.context = "on " + block.core().machine().NameOf(block.core().index());
    if (declared_at.line() != 0) found.notes.push_back({LineOf(declared_at), "the bound is declared here"});
    found.help = fmt::format("start fewer threads, or declare the function with __launch_bounds__({})", count);
  });
}

void RunBlock(Core& core, Extent threads, void (*body)(void*), void* closure, bool declares_bound, Site site) {
  if (Block::CurrentOrNull() != nullptr) FailBadArgument("a SIMT thread cannot start threads", site);
  const double count = 1.0 * threads.x * threads.y * threads.z;
  if (count > kMostThreads) {
    core.Fault(Code::kLaunchBounds, site, [&](Diagnostic& found) {
      found.text = fmt::format("the block has {:.0f} threads, but at most {} fit on a core", count, kMostThreads);
      found.help = "start fewer threads, and let each of them loop";
    });
  }
  if (count == 0) {
    return core.Report({Code::kLaunchBounds, Severity::kWarning, site}, [](Diagnostic& found) {
      found.text = "the block has no threads, which the vendor does not say is allowed";
      found.help = "skip the call when there is no work";
    });
  }
  Block& block = core.State<Block>();
  core.State<LaunchBound>().is_declared = false;
  block.Run(threads, body, closure, site);
  if (declares_bound && !core.State<LaunchBound>().is_declared) CheckBound(block, kDefaultBound, Site());
}

}  // namespace

void RunThreads(Extent threads, void (*body)(void*), void* closure, bool declares_bound, Site site) {
  Core& core = Core::Current();
  const CoreIdentity& identity = core.identity();
  if (identity.kind == CoreKind::kCube) return;
  ascsim_place_of_block = {identity.block * identity.sub_blocks + identity.sub_block, 0, 0};
  ascsim_place_blocks = {identity.blocks * identity.sub_blocks, 1, 1};
  RunBlock(core, threads, body, closure, declares_bound, site);
}

void DeclareGrid(Extent blocks, Extent threads, Site site) {
  if (Core* core = Core::CurrentOrNull()) core->State<Grid>() = {blocks, threads, site};
}

void RunBlockOfGrid(void (*body)(void*), void* closure) {
  Core& core = Core::Current();
  const auto& [blocks, threads, site] = core.State<Grid>();
  if (blocks.x == 0) {
    FailBadArgument(
        "this kernel was compiled with --enable-simt, so launch it with <<<grid, block, bytes, stream>>> "
        "from a source that is compiled so too",
        site);
  }
  const uint32_t row = core.identity().block / blocks.x;
  ascsim_place_of_block = {core.identity().block % blocks.x, row % blocks.y, row / blocks.y};
  ascsim_place_blocks = blocks;
  RunBlock(core, threads, body, closure, true, site);
}

void DeclareBound(int64_t threads, Site site) {
  Block* block = Block::CurrentOrNull();
  if (block == nullptr || std::exchange(block->core().State<LaunchBound>().is_declared, true)) return;
  if (threads < 1 || threads > kMostThreads) FailBadArgument("__launch_bounds__ takes a number from 1 to 2048", site);
  CheckBound(*block, threads, site);
}

void DeclareRegisters(int64_t registers, Site site) {
  if (registers < 1 || registers > kMostRegisters) FailBadArgument("__maxnreg__ takes a number from 1 to 128", site);
  DeclareBound(kRegistersOfBlock / static_cast<int64_t>(std::bit_ceil<uint64_t>(std::max(registers, kFewestRegisters))),
               site);
}

uint32_t ThreadNumber() { return Block::Current("laneid", Core::Current().last().site).schedule().thread(); }

void Barrier(Site site) { Block::Current("asc_syncthreads", site).schedule().Barrier(site); }

void Fence(bool reaches_other_blocks, Site site) {
  Block::Current("asc_threadfence", site).Fence(reaches_other_blocks, site);
}

Frame::Frame() : caller(std::exchange(innermost_frame, this)) {}

Frame::~Frame() { innermost_frame = caller; }

Turn::~Turn() {
  frame_.position = end_;
  if (Block* block = Block::CurrentOrNull()) block->schedule().Meet(Rendezvous::kRejoin, 0, Site());
  frame_.position = begin_;
}

}  // namespace ascsim::simt

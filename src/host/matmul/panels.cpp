// What L1 holds of each factor: all of both, all of one while the other streams past, or panels of both.
// The vendor estimates the bytes differently at different steps, and each estimate shows in stepM, stepN and the
// depths.
#include <algorithm>

#include "host/matmul/divisors.h"
#include "host/matmul/plan.h"

namespace ascsim::matmul_planner {
namespace {

struct Layout {
  Panels panels;
  int64_t traffic;  // Strips of the factors that come from global memory.
};

class PanelSearch {
 public:
  PanelSearch(const Problem& p, const Extents& share, const Extents& block) : p_(p), share_(share), block_(block) {
    for (const Axis axis : {kM, kN, kK}) blocks_[axis] = PartsOf(share[axis], block[axis]);
  }

  int64_t WholeDepth() const { return blocks_[kK] * block_[kK]; }

  std::optional<Layout> HoldBoth() const {
    const Panels panels = {Whole(kM), Whole(kN)};
    if (!Fit(panels) && !(p_.factors[kM].in_l1 && p_.factors[kN].in_l1)) return std::nullopt;
    return Layout{panels, LoadedOnce(kM) + LoadedOnce(kN)};
  }

  std::optional<Layout> HoldOne(Axis held) const {
    const Axis side = Other(held);
    Panels panels;
    panels[held] = Whole(held);
    Panel& stream = panels[side] = {block_[kK], 1, 1};
    // The vendor's search wants some UB for this, although it uses none.
    if (p_.factors[side].in_l1 || p_.request.room.ubSize == 0 || !Fit(panels)) return std::nullopt;
    stream.buffers = 2;
    if (!Fit(panels)) stream.buffers = 1;

    const int64_t room = p_.l1_bytes - (p_.factors[held].in_l1 ? 0 : PlainBytes(held, panels[held]));
    const int64_t bias = BiasBytes(panels[kN]);
    const int64_t depth =
        Lowered((room - bias - ScaleBytes(panels[kN])) / LayerBytes(side, stream), p_.DepthUnit(side));
    stream.depth = EvenDepth(std::min(BlocksIn(depth), MostBlocksDeep(side)));
    if (stream.depth == 0) return std::nullopt;
    if (stream.depth != share_[kK]) return Layout{panels, LoadedOnce(held) + blocks_[held] * share_[side]};

    stream.blocks = DivisorUpTo(blocks_[side],
                                BlocksAcross(side, stream, side == kM ? room - bias : room, p_.bias_bytes > 0 ? 1 : 0));
    if (stream.blocks == 0) return std::nullopt;
    const int64_t spare = stream.blocks * block_[side] - share_[side];
    if (spare == 0 || (spare > 0 && side == kM)) stream.buffers = 1;
    return Layout{panels, LoadedOnce(held) + share_[side]};
  }

  std::optional<Layout> HoldNeither() const {
    if (p_.factors[kM].in_l1 || p_.factors[kN].in_l1) return std::nullopt;
    Panels panels = SmallestPanels();
    if (block_[kK] != share_[kK]) {
      // A factor that is stored along k gains most from depth. Of two such, the larger goes first, or else B.
      const bool a_along = !p_.factors[kM].across, b_along = !p_.factors[kN].across;
      if (a_along || b_along) {
        DeepenInTurn(a_along && (!b_along || block_[kM] > block_[kN]) ? kM : kN, panels);
      } else {
        DeepenTogether(panels);
      }
      if (panels[kM].depth == 0) return std::nullopt;
      Nest(panels);
    }
    return Widen(panels);
  }

 private:
  Panel Whole(Axis side) const { return {WholeDepth(), blocks_[side], 1}; }
  int64_t LoadedOnce(Axis side) const { return p_.factors[side].in_l1 ? 0 : share_[side]; }

  // The bytes for one fractal along k, and for the whole panel.
  int64_t LayerBytes(Axis side, const Panel& panel) const {
    return panel.blocks * block_[side] * panel.buffers * kFractalBytes;
  }
  int64_t PlainBytes(Axis side, const Panel& panel) const {
    return LayerBytes(side, panel) * Raised(panel.depth, p_.DepthUnit(side));
  }
  int64_t BiasBytes(const Panel& b) const { return b.blocks * block_[kN] * kSide * b.buffers * p_.bias_bytes; }
  int64_t ScaleBytes(const Panel& b) const { return b.blocks * block_[kN] * kSide * p_.scale_bytes; }
  int64_t RoomForFactors(const Panel& b) const { return p_.l1_bytes - BiasBytes(b) - ScaleBytes(b); }

  // The cautious estimate: floats, and bytes that are stored across, count twice. A sparse B with its index is 5/8.
  bool Fit(const Panels& panels) const {
    int64_t room = RoomForFactors(panels[kN]) + (p_.bias_in_l1 ? BiasBytes(panels[kN]) : 0);
    for (const Axis side : kFactors) {
      if (p_.factors[side].in_l1) continue;
      int64_t layer = LayerBytes(side, panels[side]);
      const bool across = p_.factors[side].across;
      const auto type = (side == kM ? p_.request.a : p_.request.b).type;
      if (p_.request.has_scales) {
        layer = layer * 8 / p_.bits * (across ? p_.FractalDepth() / kSide : 1);
      } else if (p_.IsFloat() || (type == matmul_tiling::DataType::DT_INT8 && across)) {
        layer *= 2;
      }
      if (side == kN && p_.request.sparse) layer = layer / 8 * 5;
      const int64_t depth = Raised(panels[side].depth, p_.DepthUnit(side));
      if (depth > room / layer) return false;
      room -= depth * layer;
    }
    return room >= 0;
  }

  int64_t BlocksIn(int64_t depth) const { return std::min(depth, share_[kK]) / block_[kK]; }
  int64_t EvenDepth(int64_t most_blocks) const { return DivisorUpTo(blocks_[kK], most_blocks) * block_[kK]; }

  // A streamed panel is deep enough once it has 32 fractals, or takes 32 loads into L0.
  int64_t MostBlocksDeep(Axis side) const {
    return std::max(32 / LoadCalls(block_), PartsOf(32, block_[side] * block_[kK]));
  }

  // Each block of B is charged `bias_layers` more fractals along k.
  int64_t BlocksAcross(Axis side, Panel panel, int64_t room, int64_t bias_layers) const {
    panel.blocks = 1;
    return room / (PlainBytes(side, panel) + (side == kN ? bias_layers * block_[kN] * kFractalBytes : 0));
  }

  // One block of each factor. B gives up its second buffer before A does.
  Panels SmallestPanels() const {
    const auto with_b_depth = [&](int64_t depth) {
      Panels panels = {Panel{block_[kK], 1, 2}, Panel{depth, 1, 2}};
      for (const Axis side : {kN, kM}) {
        if (!Fit(panels)) panels[side].buffers = 1;
      }
      return panels;
    };
    Panels panels = with_b_depth(2);
    panels[kN].depth = share_[kK];
    if (share_[kM] != block_[kM] && blocks_[kK] > 1 && !Fit(panels)) return with_b_depth(block_[kK]);
    panels[kN].depth = block_[kK];
    return panels;
  }

  // For most types other than halves, the second factor is charged a whole base block for each fractal along k.
  int64_t SecondLayerBytes(Axis side, const Panel& panel, bool reserving) const {
    const int64_t square = std::max(kSide, p_.FractalDepth());
    const int64_t row_bytes = p_.Bytes(Raised(block_[kK] * p_.FractalDepth(), square));
    const int64_t rows = block_[side] * panel.buffers;
    if (p_.factors[side].across) {
      if (p_.bits != 16 && (p_.bits != 4 || side == kN)) return rows * square * row_bytes;
    } else if (side == kN ? p_.IsFloat() : p_.bits == 8 || (p_.bits == 4 && !reserving)) {
      return rows * kSide * row_bytes;
    }
    return LayerBytes(side, panel);
  }

  void DeepenInTurn(Axis lead, Panels& panels) const {
    const Axis side = Other(lead);
    Panel &first = panels[lead], &second = panels[side];
    const int64_t room = RoomForFactors(panels[kN]);
    const int64_t reserved = block_[kK] * SecondLayerBytes(side, second, true);
    first.depth = EvenDepth(std::max<int64_t>(1, BlocksIn((room - reserved) / LayerBytes(lead, first))));
    const int64_t left = room - first.depth * LayerBytes(lead, first);
    second.depth =
        EvenDepth(std::clamp<int64_t>(BlocksIn(left / SecondLayerBytes(side, second, false)), 1, MostBlocksDeep(side)));
  }

  // B takes all of k if it can. Otherwise both get the same depth, which is 0 if no block fits.
  void DeepenTogether(Panels& panels) const {
    auto& [a, b] = panels;
    const int64_t room = RoomForFactors(b);
    b.depth = share_[kK];
    if (Fit(panels)) {
      const int64_t depth = Lowered((room - PlainBytes(kN, b)) / LayerBytes(kM, a), p_.DepthUnit(kM));
      a.depth = EvenDepth(std::clamp<int64_t>(BlocksIn(depth), 1, MostBlocksDeep(kM)));
      return;
    }
    const int64_t layer = LayerBytes(kM, a) + LayerBytes(kN, b);
    int64_t depth = std::min(Lowered(room / layer, block_[kK]), share_[kK]);
    if (Raised(depth, p_.DepthUnit(kM)) * layer > room) --depth;
    a.depth = b.depth = EvenDepth(std::min(BlocksIn(depth), std::max(MostBlocksDeep(kM), MostBlocksDeep(kN))));
  }

  // The deeper panel must be a whole number of the other.
  void Nest(Panels& panels) const {
    const int64_t unit = std::min(panels[kM].depth, panels[kN].depth);
    for (Panel& panel : panels) {
      if (panel.depth % unit == 0) continue;
      panel.depth = Lowered(panel.depth, unit);
      while (panel.depth > unit && share_[kK] % panel.depth != 0) panel.depth -= unit;
    }
  }

  // As many blocks of the leading factor as fit beside one of the other, and then as many of the other.
  Panels Widest(Axis lead, Panels panels) const {
    const int64_t bias_layers = PartsOf(p_.bias_bytes, 2);
    const int64_t scales = ScaleBytes(panels[kN]);
    for (const Axis side : {lead, Other(lead)}) {
      const int64_t bias = bias_layers * panels[kN].blocks * block_[kN] * kRowBytes * panels[kN].buffers;
      const int64_t room = p_.l1_bytes - PlainBytes(Other(side), panels[Other(side)]) - bias - scales;
      panels[side].blocks =
          DivisorUpTo(blocks_[side], std::max<int64_t>(1, BlocksAcross(side, panels[side], room, bias_layers)));
    }
    return panels;
  }

  // Only a panel that has all of k keeps more than one block across.
  Layout Widen(const Panels& panels) const {
    const auto passing = [&](Axis held, const Panels& wide) {
      return share_[Other(held)] * PartsOf(blocks_[held], wide[held].blocks);
    };
    std::optional<Layout> best;
    for (const Axis lead : {kN, kM}) {
      if (panels[lead].depth < share_[kK]) continue;
      Panels wide = Widest(lead, panels);
      if (panels[Other(lead)].depth < share_[kK]) wide[Other(lead)].blocks = 1;
      const int64_t traffic = share_[lead] + passing(lead, wide);
      if (!best || traffic < best->traffic) best = {wide, traffic};
    }
    if (best) return *best;
    const Panels wide = Widest(kM, panels);
    return {panels, passing(kM, wide) + passing(kN, wide)};
  }

  const Problem& p_;
  Extents share_;
  Extents block_;
  Extents blocks_;
};

}  // namespace

// The least traffic wins, then the most blocks across, then the layout that holds more.
std::optional<Panels> ChoosePanels(const Problem& p, const Grid& grid, const Extents& block) {
  const PanelSearch search(p, grid.share, block);
  std::optional<Layout> best = search.HoldNeither();
  const bool both_nd = p.request.a.format == matmul_tiling::CubeFormat::ND && p.request.b.format == p.request.a.format;
  if (!both_nd || search.WholeDepth() * grid.cores[kK] >= p.InFractals(p.shape)[kK]) {
    const auto cost = [](const Layout& x) { return std::pair(x.traffic, -x.panels[kM].blocks - x.panels[kN].blocks); };
    for (const std::optional<Layout>& layout : {search.HoldOne(kM), search.HoldOne(kN), search.HoldBoth()}) {
      if (layout && (!best || cost(*layout) <= cost(*best))) best = layout;
    }
  }
  return best ? std::optional(best->panels) : std::nullopt;
}

}  // namespace ascsim::matmul_planner

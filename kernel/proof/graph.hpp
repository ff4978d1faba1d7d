// The rows that some claims may rest on, with their needs, listed only as far as they are asked
// for.
#pragma once

#include <functional>
#include <ranges>

#include "proof/support.hpp"

namespace sprouts::proof {

using Index = std::uint32_t;
inline constexpr Index kNone = UINT32_MAX;

// A position, and whether to show only that its nimber is not 0.
using Claim = std::pair<std::string, bool>;
// A canonical land and its nimber.
using Fact = std::pair<std::string, int>;

struct Node {
  std::string land;
  RowId row;
  int nimber;
  int lives;
  float guess;
  bool expanded = false;
  bool supported = false;  // whether it is expanded, and each of its needs has a way
  Index first_need = 0;
  Index last_need = 0;
};

class Graph {
 public:
  static constexpr Index kClaim = 0;  // the node that has the needs of all the claims
  // Must add the rows that (land, nimber) lacks, or throw. If empty, such a row stays unsupported.
  using Mend = std::function<void(const std::string& land, int nimber)>;
  // Told the number of rows expanded, several times a second. It may throw to stop the work.
  using Tick = std::function<void(std::size_t expanded)>;

  // Expanding throws `MemoryLimitError` once the graph is larger than `memory` bytes.
  Graph(Rows& rows, std::string_view guide, int threads, std::size_t memory);

  // Leaves only the claims' node, with no needs. Settled rows stay settled.
  void clear();
  // The fact's node, or kNone if the rows do not hold it.
  Index add(const Fact& fact);
  // The row of a canonical land, or kNoRow.
  RowId row_of(const std::string& land) { return listers_[0]->find(land).first; }
  // Says that the nodes so far form a proof, whose ways must all be listed.
  void favour_all() { marks_.favoured = nodes_.size(); }
  // Returns whether the rows support the claims.
  bool expand_claims(std::span<const Claim> claims);
  void expand(std::span<const Index> nodes, const Mend& mend, const Tick& tick);
  // From now on the node's row counts as free, and no new way mentions it.
  void settle(Index node);

  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] std::size_t expanded() const { return expanded_; }
  [[nodiscard]] std::size_t need_count() const { return owners_.size(); }
  // The share of its memory that it and a cover of it use.
  [[nodiscard]] double fullness() const;
  [[nodiscard]] const Node& operator[](Index node) const { return nodes_[node]; }
  [[nodiscard]] auto needs(Index node) const {
    return std::views::iota(nodes_[node].first_need, nodes_[node].last_need);
  }
  [[nodiscard]] Index owner(Index need) const { return owners_[need]; }
  [[nodiscard]] auto ways(Index need) const {
    return std::views::iota(first_ways_[need], first_ways_[need + 1]);
  }
  [[nodiscard]] std::span<const Index> members(Index way) const {
    return {members_.data() + first_members_[way], members_.data() + first_members_[way + 1]};
  }
  // The members of all the need's ways, with repeats.
  [[nodiscard]] std::span<const Index> candidates(Index need) const {
    return {members_.data() + first_members_[first_ways_[need]],
            members_.data() + first_members_[first_ways_[need + 1]]};
  }

 private:
  void expand_batch(std::span<const Index> nodes, const Mend& mend);
  void attach(Index node, Support support);
  Index& node_of(RowId id);
  Index add_node(RowId id, Sketch sketch);

  Rows& rows_;
  Guide guide_;
  std::size_t memory_;
  Marks marks_;
  std::vector<std::unique_ptr<SupportLister>> listers_;
  std::size_t ever_expanded_ = 0;

  std::vector<Node> nodes_;
  std::size_t expanded_ = 0;
  std::vector<Index> owners_;
  std::vector<Index> first_ways_;
  std::vector<Index> first_members_;
  std::vector<Index> members_;
};

}  // namespace sprouts::proof

// The rows that a claim may rest on, with their needs, listed only as far as they are asked for.
#pragma once

#include <functional>
#include <ranges>

#include "proof/support.hpp"

namespace sprouts::proof {

using Index = std::uint32_t;

struct Node {
  std::string land;
  int nimber;
  int lives;
  int effort;
  bool expanded = false;
  Index first_need = 0;
  Index last_need = 0;
};

// A position, and whether to show only that its nimber is not 0.
using Claim = std::pair<std::string, bool>;

class Graph {
 public:
  static constexpr Index kClaim = 0;  // the node that has the needs of all the claims
  // Must add the rows that (land, nimber) lacks, or throw.
  using Mend = std::function<void(const std::string& land, int nimber)>;
  // Told the number of rows expanded, several times a second. It may throw to stop the work.
  using Tick = std::function<void(std::size_t expanded)>;

  Graph(const Rows& rows, std::span<const Claim> claims, int threads, Mend mend, Tick tick);

  void expand(std::span<const Index> nodes);
  void tick() const { tick_(expanded_); }

  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] std::size_t expanded() const { return expanded_; }
  [[nodiscard]] std::size_t need_count() const { return owners_.size(); }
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
  void expand_batch(std::span<const Index> nodes);
  void attach(Index node, Support support);

  const Rows& rows_;
  Mend mend_;
  Tick tick_;
  std::vector<Index> node_of_;  // by row
  std::vector<std::unique_ptr<SupportLister>> listers_;
  std::vector<Node> nodes_;
  std::size_t expanded_ = 0;
  std::vector<Index> owners_;
  std::vector<Index> first_ways_{0};
  std::vector<Index> first_members_{0};
  std::vector<Index> members_;
};

}  // namespace sprouts::proof

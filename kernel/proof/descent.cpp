#include "proof/descent.hpp"

#include <cmath>
#include <numeric>
#include <set>

namespace sprouts::proof {
namespace {

// A larger batch sees better which rows would serve many needs. A smaller one is faster, since the
// search for a reply ends at the first that an earlier batch chose.
constexpr std::size_t kBatch = 1024;
constexpr std::size_t kStep = 256;

}  // namespace

bool Descent::begin(const std::vector<Claim>& claims) {
  if (!graph_.expand_claims(claims)) return false;
  choose();
  return true;
}

bool Descent::resume(const std::vector<Fact>& open, const std::vector<Fact>& done) {
  const auto settle = [this](const Fact& fact) {
    graph_.clear();
    const Index node = graph_.add(fact);
    if (node != kNone) graph_.settle(node);
    return node;
  };
  for (const Fact& fact : open) {
    const Index node = settle(fact);
    if (node == kNone) return false;
    open_[graph_[node].lives].push_back(fact);
  }
  done_.assign(done.begin(), done.end());
  size_ = open.size() + done.size();
  return std::ranges::all_of(done, [&](const Fact& fact) { return settle(fact) != kNone; });
}

int Descent::lives() const {
  int lives = kMaxLives;
  while (lives > 0 && open_[lives].empty()) --lives;
  return lives;
}

std::vector<Fact> Descent::open() const {
  std::vector<Fact> all;
  for (const auto& level : open_) all.insert(all.end(), level.begin(), level.end());
  return all;
}

void Descent::advance(const Graph::Mend& mend) {
  std::vector<Fact>& level = open_[lives()];
  graph_.clear();
  std::size_t left = level.size();
  while (left > 0 && level.size() - left < kBatch && graph_.fullness() < 0.5) {
    std::vector<Index> nodes;
    while (left > 0 && nodes.size() < kStep) nodes.push_back(graph_.add(level[--left]));
    graph_.expand(nodes, mend, [](std::size_t) {});
  }
  choose();  // It adds only to lower levels.
  const auto first = level.begin() + static_cast<std::ptrdiff_t>(left);
  std::move(first, level.end(), std::back_inserter(done_));
  level.erase(first, level.end());
  if (level.empty()) level.shrink_to_fit();
}

void Descent::choose() {
  picked_.assign(graph_.need_count(), kNone);
  uses_.assign(graph_.size(), 0);
  cover_greedily();
  drop_spare_rows();
  note_uses();
  for (Index node = 0; node < graph_.size(); ++node) {
    if (uses_[node] == 0) continue;
    graph_.settle(node);
    open_[graph_[node].lives].emplace_back(graph_[node].land, graph_[node].nimber);
    ++size_;
  }
}

void Descent::note_uses() {
  std::set<Use> uses;
  for (Index need = 0; need < graph_.need_count(); ++need) {
    for (const Index member : graph_.members(picked_[need])) {
      uses.insert({graph_[member].row, graph_[graph_.owner(need)].row});
    }
  }
  first_uses_.insert(first_uses_.end(), uses.begin(), uses.end());
}

std::vector<float> Descent::burdens() {
  std::unordered_map<RowId, float> users, below;
  for (const Use& use : first_uses_) ++users[use.row];
  // A row's own needs are met in a later batch, so backwards its burden is whole when it is shared.
  for (const auto& [row, user] : first_uses_ | std::views::reverse) {
    below[user] += (1 + below[row]) / users[row];
  }
  std::vector<float> burdens;
  burdens.reserve(done_.size());
  for (const Fact& fact : done_) burdens.push_back(1 + below[graph_.row_of(fact.first)]);
  return burdens;
}

// Needs with the least choice go first, and each takes its cheapest way. A row counts as cheaper,
// the more open needs it could serve.
void Descent::cover_greedily() {
  std::vector<Index> needs(graph_.need_count());
  std::iota(needs.begin(), needs.end(), 0);
  std::ranges::stable_sort(needs, {}, [this](Index need) { return graph_.ways(need).size(); });
  std::vector<float> votes(graph_.size());
  for (const Index need : needs) {
    for (const Index member : graph_.candidates(need)) ++votes[member];
  }
  const auto price = [&](Index way) {
    float sum = 0;
    for (const Index member : graph_.members(way)) {
      if (uses_[member] == 0) sum += std::exp2(graph_[member].guess / 2) / votes[member];
    }
    return sum;
  };
  for (const Index need : needs) {
    pick(need, std::ranges::min(graph_.ways(need), {}, price));
    for (const Index member : graph_.candidates(need)) --votes[member];
  }
}

// A row that was chosen early may be left with only needs that later ones can meet.
void Descent::drop_spare_rows() {
  std::vector<std::vector<Index>> served(graph_.size());
  const auto note = [&](Index need) {
    for (const Index member : graph_.members(picked_[need])) served[member].push_back(need);
  };
  for (Index need = 0; need < graph_.need_count(); ++need) note(need);
  std::vector<Index> dearest(graph_.size());
  std::iota(dearest.begin(), dearest.end(), 0);
  std::ranges::stable_sort(dearest, {}, [this](Index node) { return -graph_[node].guess; });
  for (const Index node : dearest) {
    const auto can_move = [&](Index need) { return way_without(need, node) != kNone; };
    if (!std::ranges::all_of(served[node], can_move)) continue;
    for (const Index need : std::exchange(served[node], {})) {
      if (const Index way = way_without(need, node); way != kNone) pick(need, way);
      note(need);
    }
  }
}

// A way of chosen rows only, or kNone.
Index Descent::way_without(Index need, Index banned) const {
  const auto is_there = [&](Index member) { return member != banned && uses_[member] > 0; };
  for (const Index way : graph_.ways(need)) {
    if (std::ranges::all_of(graph_.members(way), is_there)) return way;
  }
  return kNone;
}

void Descent::pick(Index need, Index way) {
  if (picked_[need] != kNone) {
    for (const Index member : graph_.members(picked_[need])) --uses_[member];
  }
  picked_[need] = way;
  for (const Index member : graph_.members(way)) ++uses_[member];
}

}  // namespace sprouts::proof

// The searchers of one solver, one for each thread.
#pragma once

#include <memory>
#include <unordered_map>

#include "common/facts.hpp"
#include "common/slice.hpp"
#include "common/threads.hpp"
#include "common/visits.hpp"

namespace sprouts {

inline constexpr double kLongestSeconds = 1e9;

struct Counts {
  std::uint64_t expansions = 0;
  std::uint64_t children = 0;
  std::uint64_t proved = 0;
  std::uint64_t held = 0;
  std::uint64_t capacity = 0;
  std::uint64_t table_bytes = 0;
};

// What the searchers of both kinds of play keep for their team.
struct Progress {
  Slice slice;
  Facts facts;
  HintQueue hints;
  std::uint64_t expansions = 0;
  std::uint64_t proved = 0;
};

template <class Searcher>
class Team {
 public:
  void add(std::unique_ptr<Searcher> searcher) { searchers_.push_back(std::move(searcher)); }
  [[nodiscard]] auto begin() const { return searchers_.begin(); }
  [[nodiscard]] auto end() const { return searchers_.end(); }
  [[nodiscard]] std::size_t size() const { return searchers_.size(); }
  [[nodiscard]] Searcher& first() const { return *searchers_[0]; }
  void stop() { stopped_.store(true, std::memory_order_relaxed); }
  void take_turns(std::uint64_t lead) { lead_ = lead; }

  // Calls `search(searcher, budget)` on every thread; a proof on one ends them all. Returns that
  // proof, or else the first thread's estimate.
  //
  // Each call starts from the root, and in a huge position may run out of time before it reaches
  // anything new. The next call for the same `goal` then gets twice as long as that one took.
  template <class Search>
  Estimate search(const std::string& goal, double seconds, std::uint64_t children, Search search) {
    using Seconds = std::chrono::duration<double>;
    const Seconds asked(std::clamp(seconds, 0.0, kLongestSeconds));
    auto allowed = std::chrono::duration_cast<Clock::duration>(asked);
    if (const auto stall = stalled_.extract(goal)) allowed = std::max(allowed, 2 * stall.mapped());

    const Clock::time_point began = Clock::now();
    const std::uint64_t before = advances();
    std::atomic<bool> finished = false;
    Turns turns(searchers_.size(), lead_);
    std::vector<Estimate> found(searchers_.size(), kUnrated);
    run_together(searchers_.size(), [&](std::size_t thread) {
      const Turns::Seat seat(turns, thread);
      const Budget budget{began + allowed, children / found.size(), &stopped_, &finished, &seat};
      found[thread] = search(*searchers_[thread], budget);
      if (found[thread].proved()) finished = true;
    });
    if (finished) return *std::ranges::find_if(found, &Estimate::proved);

    if (const auto took = Clock::now() - began; took >= allowed && advances() == before) {
      if (stalled_.size() >= kMostStalled) stalled_.clear();
      stalled_[goal] = took;
    }
    return found[0];
  }

  Facts take_facts() {
    Facts all = std::exchange(first().progress().facts, {});
    for (const auto& searcher : std::span(searchers_).subspan(1)) {
      all.append(std::exchange(searcher->progress().facts, {}));
    }
    return all;
  }

  std::vector<Hint> take_hints(int least_effort) {
    std::vector<Hint> all;
    for (const auto& searcher : searchers_) {
      std::ranges::copy(searcher->progress().hints.take(least_effort), std::back_inserter(all));
    }
    return latest_hints(std::move(all));
  }

  // `table` is the one that holds the solver's facts.
  template <class Value>
  [[nodiscard]] Counts counts(const Table<Value>& table) const {
    Counts counts{
        .held = table.count(), .capacity = table.capacity(), .table_bytes = table.bytes()};
    for (const auto& searcher : searchers_) {
      counts.expansions += searcher->progress().expansions;
      counts.children += searcher->children();
      counts.proved += searcher->progress().proved;
    }
    return counts;
  }

 private:
  static constexpr std::size_t kMostStalled = 4096;

  [[nodiscard]] std::uint64_t advances() const {
    std::uint64_t total = 0;
    for (const auto& searcher : searchers_) total += searcher->progress().slice.advances();
    return total;
  }

  std::vector<std::unique_ptr<Searcher>> searchers_;
  std::unordered_map<std::string, Clock::duration>
      stalled_;  // by goal: how long its last call took
  std::atomic<bool> stopped_ = false;
  std::uint64_t lead_ = 0;  // see `Turns`
};

}  // namespace sprouts

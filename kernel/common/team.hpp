// The searchers of one solver, one for each thread.
#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>

#include "common/facts.hpp"
#include "common/slice.hpp"
#include "common/tally.hpp"
#include "common/threads.hpp"
#include "common/visits.hpp"

namespace sprouts {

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
  Tally expansions;
  Tally proved;
  std::mutex mutex;  // for what is taken during a pursuit: facts, hints and the searcher's place
  Facts facts;
  HintQueue hints;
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
  [[nodiscard]] std::uint64_t lead() const { return lead_; }

  // Calls `search(searcher, budget)` on every thread; a proof on one ends them all. Returns that
  // proof, or else the first thread's estimate.
  template <class Search>
  Estimate run(Clock::time_point deadline, std::uint64_t children, std::atomic<bool>& finished,
               Turns& turns, Search search) {
    std::vector<Estimate> found(size(), kUnrated);
    run_together(size(), [&](std::size_t thread) {
      const Turns::Seat seat(turns, thread);
      const Budget budget{deadline, children / size(), &stopped_, &finished, &seat};
      found[thread] = search(*searchers_[thread], budget);
      if (found[thread].proved()) finished = true;
    });
    const auto proof = std::ranges::find_if(found, &Estimate::proved);
    return proof != found.end() ? *proof : found[0];
  }

  // A `run` starts from the root, and in a huge position may run out of time before it reaches
  // anything new. Here the next one for the same `goal` then gets twice as long as that one took.
  template <class Search>
  Estimate search(const std::string& goal, double seconds, std::uint64_t children, Search search) {
    Clock::duration allowed = duration_of(seconds);
    if (const auto stall = stalled_.extract(goal)) allowed = std::max(allowed, 2 * stall.mapped());

    const Clock::time_point began = Clock::now();
    const std::uint64_t before = advances();
    std::atomic<bool> finished = false;
    Turns turns(size(), lead_);
    const Estimate found = run(began + allowed, children, finished, turns, search);
    if (found.proved()) return found;

    if (const auto took = Clock::now() - began; took >= allowed && advances() == before) {
      if (stalled_.size() >= kMostStalled) stalled_.clear();
      stalled_[goal] = took;
    }
    return found;
  }

  Facts take_facts() {
    std::vector<Facts> parts;
    {
      // All at once, so that no fact is taken before another thread's fact that it rests on.
      std::vector<std::unique_lock<std::mutex>> locks;
      for (const auto& searcher : searchers_) {
        locks.emplace_back(searcher->progress().mutex);
        parts.push_back(std::exchange(searcher->progress().facts, {}));
      }
    }
    Facts all = std::move(parts[0]);
    for (const Facts& part : std::span(parts).subspan(1)) all.append(part);
    return all;
  }

  std::vector<Hint> take_hints(int least_effort) {
    std::vector<Hint> all;
    for (const auto& searcher : searchers_) {
      const std::scoped_lock lock(searcher->progress().mutex);
      std::ranges::copy(searcher->progress().hints.take(least_effort), std::back_inserter(all));
    }
    return latest_hints(std::move(all));
  }

  // `table` is the one that holds the solver's facts.
  template <class Value>
  [[nodiscard]] Counts counts(const Table<Value>& table) const {
    Counts counts{.children = children(),
                  .held = table.count(),
                  .capacity = table.capacity(),
                  .table_bytes = table.bytes()};
    for (const auto& searcher : searchers_) {
      counts.expansions += searcher->progress().expansions;
      counts.proved += searcher->progress().proved;
    }
    return counts;
  }
  [[nodiscard]] std::uint64_t children() const {
    std::uint64_t total = 0;
    for (const auto& searcher : searchers_) total += searcher->children();
    return total;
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

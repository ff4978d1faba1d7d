// What a search remembers of the positions that it has expanded, and passes on to other solvers.
#pragma once

#include <cmath>
#include <tuple>

#include "common/estimate.hpp"
#include "common/rough.hpp"
#include "common/table.hpp"

namespace sprouts {

struct Visit {
  Estimate estimate;
  float work;  // children generated below the position, in all its expansions
};

// The base-2 logarithm of some work, rounded down. Tables evict low efforts first.
inline std::uint8_t effort_of(double work) {
  return std::bit_width(static_cast<std::uint64_t>(work) >> 1);
}

// A visit that is sent to another worker or saved. Stopped runs hold these very bytes.
struct Hint {
  Key key;
  Visit visit;
  std::uint32_t searcher : 16 = 0;  // unless 0, a busy mark: that worker is now inside the position
  std::uint32_t added_log : 8 = 0;  // `added()`, in eighths of a doubling
  std::uint32_t era : 8 = 0;        // counts the sender's fresh starts and its change of guide

  // The part of the work that the sender did itself, and has not told of before.
  [[nodiscard]] float added() const {
    return added_log == 0 ? 0 : rough_exp2(static_cast<float>(added_log) / 8);
  }
  void set_added(float work) {
    added_log = static_cast<std::uint32_t>(std::lround(confine(8 * rough_log2(work), 0, 255)));
  }
};
static_assert(sizeof(Hint) == 32);

// Workers in one open position add up their work, as threads do. The last estimate heard stands,
// unless one side has missed most of that work.
inline Visit joined(const Visit& own, const Hint& hint) {
  const float work = own.work + hint.added();
  if (hint.visit.work > 2 * work) return hint.visit;
  return {2 * hint.visit.work < own.work ? own.estimate : hint.visit.estimate, work};
}

// Makes a visit safe to take from anywhere. With no number zero or infinite, it proves nothing.
inline Visit as_guess(Visit visit) {
  constexpr auto kMost = static_cast<float>(kLargestEstimate);
  return {{confine(visit.estimate.to_lose, 1, kMost), confine(visit.estimate.to_win, 1, kMost)},
          confine(visit.work, 1, 1e18F)};
}

// The visits with the most work behind them. Lost positions are left out: they are saved as facts.
inline std::vector<Hint> best_hints(const Table<Visit>& visits, std::size_t most) {
  std::vector<Hint> best;
  float least_work = 0;
  const auto cut = [&] {
    if (best.size() <= most) return;
    const auto end = best.begin() + static_cast<std::ptrdiff_t>(most);
    std::ranges::nth_element(best, end, std::greater(), [](const Hint& h) { return h.visit.work; });
    least_work = end->visit.work;
    best.erase(end, best.end());
  };
  visits.for_each([&](Key key, Visit visit, std::uint8_t) {
    if (visit.work > least_work && !visit.estimate.lost()) best.push_back({key, visit});
    if (best.size() > 2 * most) cut();
  });
  cut();
  return best;
}

// One hint for each position: a proof, or else the one with the most work behind it. It gets
// what they all added.
inline std::vector<Hint> latest_hints(std::vector<Hint> hints) {
  std::ranges::sort(hints, {}, [](const Hint& hint) {
    return std::tuple(hint.key.low, hint.key.high, !hint.visit.estimate.proved(), -hint.visit.work);
  });
  std::vector<Hint> latest;
  float added = 0;
  for (const Hint& hint : hints) {
    if (latest.empty() || latest.back().key != hint.key) {
      latest.push_back(hint);
      added = 0;
    }
    added += hint.added();
    latest.back().set_added(added);
  }
  return latest;
}

// One thread's recent visits, waiting to be sent. It keeps none until the first `take`.
class HintQueue {
 public:
  // `added` is the work of this visit alone.
  void offer(Key key, Visit visit, float added = 0) {
    if (effort_of(visit.work) < least_effort_ || hints_.size() >= kMostHints) return;
    const bool told = effort_of(visit.work - added) >= least_effort_;
    hints_.emplace_back(Hint{key, visit}).set_added(told ? added : visit.work);
  }
  // Empties the queue. From now on it keeps visits of `least_effort` or more.
  std::vector<Hint> take(int least_effort) {
    least_effort_ = least_effort;
    return std::exchange(hints_, {});
  }

 private:
  static constexpr std::size_t kMostHints = 1 << 17;
  std::vector<Hint> hints_;
  int least_effort_ = 256;
};

}  // namespace sprouts

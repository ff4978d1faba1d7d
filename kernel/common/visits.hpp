// What a search remembers of the positions that it has expanded, and passes on to other solvers.
#pragma once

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
  std::uint32_t searcher : 24 = 0;  // unless 0, a busy mark: that worker is now inside the position
  std::uint32_t era : 8 = 0;        // counts the sender's fresh starts and its change of guide
};
static_assert(sizeof(Hint) == 32);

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

// One hint for each position: a proof, or else the one with the most work behind it.
inline std::vector<Hint> latest_hints(std::vector<Hint> hints) {
  std::ranges::sort(hints, {}, [](const Hint& hint) {
    return std::tuple(hint.key.low, hint.key.high, !hint.visit.estimate.proved(), -hint.visit.work);
  });
  hints.erase(std::ranges::unique(hints, {}, &Hint::key).begin(), hints.end());
  return hints;
}

// One thread's recent visits, waiting to be sent. It keeps none until the first `take`.
class HintQueue {
 public:
  void offer(Key key, Visit visit) {
    if (effort_of(visit.work) >= least_effort_ && hints_.size() < kMostHints) {
      hints_.push_back({key, visit});
    }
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

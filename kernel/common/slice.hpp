// One thread's part in one call of a solver's `search`. Workers call that in short slices of time.
#pragma once

#include <atomic>
#include <chrono>
#include <optional>

#include "common/turns.hpp"
#include "common/watch.hpp"

namespace sprouts {

using Clock = std::chrono::steady_clock;

inline constexpr double kLongestSeconds = 1e9;

inline Clock::duration duration_of(double seconds) {
  const std::chrono::duration<double> asked(std::clamp(seconds, 0.0, kLongestSeconds));
  return std::chrono::duration_cast<Clock::duration>(asked);
}

struct Budget {
  Clock::time_point deadline;
  std::uint64_t children;
  const std::atomic<bool>* stopped;   // by the caller
  const std::atomic<bool>* finished;  // by another thread
  const Turns::Seat* seat;

  [[nodiscard]] bool time_is_up() const {
    return stopped->load(std::memory_order_relaxed) || finished->load(std::memory_order_relaxed) ||
           Clock::now() >= deadline;
  }
};

class Slice {
 public:
  // `children` is the searcher's running count, here and in the next two.
  void begin(const Budget& budget, std::uint64_t children) {
    budget_ = budget;
    last_child_ = children + std::min(budget.children, UINT64_MAX / 2);
    over_ = budget.stopped->load(std::memory_order_relaxed);
    give_up_at_.reset();
  }
  // Called between expansions. Once the slice is `over`, the search saves its estimates and
  // returns.
  void check(std::uint64_t children) { over_ = children >= last_child_ || budget_.time_is_up(); }
  void pace(std::uint64_t children) {
    budget_.seat->pace(children - std::exchange(paced_, children));
  }
  [[nodiscard]] bool over() const { return over_; }
  [[nodiscard]] std::uint64_t last_child() const { return last_child_; }

  // An advance is a proof, or the first visit to a position: work that will not be done again.
  void note_advance() { ++advances_; }
  [[nodiscard]] std::uint64_t advances() const { return advances_; }

  // Calls `descend()`, a search from the root, until it returns true. An expansion that goes on
  // long after the slice's end is dropped. If memory runs out, `forget()` frees all it can and the
  // search starts again; if that leads to no advance, the position is refused.
  template <class Descend, class Forget>
  void run(std::size_t memory, Watch::Bytes held, Descend descend, Forget forget) {
    const Watch watch([this] { give_up_if_late(); }, memory, std::move(held));
    std::optional<std::uint64_t> forgot_at;
    while (true) {
      try {
        if (descend()) return;
      } catch (const TooLate&) {
        return;
      } catch (const MemoryLimitError&) {
        forget();
        if (forgot_at == advances_) throw;
        forgot_at = advances_;
      }
    }
  }

 private:
  struct TooLate : std::exception {};
  // Far longer than an ordinary search takes to reach its next `check` and return.
  static constexpr std::chrono::milliseconds kGrace{200};

  void give_up_if_late() {
    if (!budget_.time_is_up()) return;
    if (!give_up_at_) give_up_at_ = Clock::now() + kGrace;
    if (Clock::now() >= *give_up_at_) throw TooLate();
  }

  Budget budget_{};
  std::uint64_t paced_ = 0;
  std::uint64_t last_child_ = 0;
  std::uint64_t advances_ = 0;
  bool over_ = false;
  std::optional<Clock::time_point> give_up_at_;
};

}  // namespace sprouts

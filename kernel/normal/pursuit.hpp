// A search that goes on between the calls of its solver. A worker can then trade facts and marks
// with the others many times a second, while none of its threads waits or loses its place.
#pragma once

#include <future>

#include "normal/search.hpp"

namespace sprouts {

class Pursuit {
 public:
  explicit Pursuit(Team<Searcher>& team) : team_(team) {}
  Pursuit(const Pursuit&) = delete;
  Pursuit& operator=(const Pursuit&) = delete;
  ~Pursuit() { halt(); }

  // Sets the team on a couple unless it is there already, and waits up to `seconds` for its proof.
  std::optional<Estimate> follow(std::string_view position, int heap, double seconds);
  // Threads that take turns move only here.
  void advance(std::uint64_t children);
  [[nodiscard]] bool running() const { return outcome_.valid() && !ended_ && !ready({}); }
  // Waits until the threads have left. What they threw is kept for `finish`.
  void halt();
  // The same, and then throws that. Returns the proof if they found one.
  std::optional<Estimate> finish();

 private:
  void start(std::string_view position, int heap);
  Estimate run_laps(Searcher& searcher, const Budget& whole);
  [[nodiscard]] bool ready(Clock::duration patience) const {
    return outcome_.wait_for(patience) == std::future_status::ready;
  }

  Team<Searcher>& team_;
  std::string position_;
  std::vector<Regions> lands_;
  int heap_ = 0;
  std::unique_ptr<Turns> turns_;
  std::atomic<bool> ended_ = false;
  std::atomic<Clock::time_point> lapses_at_;
  std::future<Estimate> outcome_;
};

}  // namespace sprouts

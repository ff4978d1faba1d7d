// Counts the threads that are searching below each position, so that they can avoid each other.
// Those of other workers are known from their busy marks. Positions share counters, which only
// affects the order of the search.
#pragma once

#include <unordered_map>

#include "common/visits.hpp"

namespace sprouts {

class Crowd {
 public:
  explicit Crowd(int threads) : counts_(threads > 1 ? kCounters : 0) {}

  // Counts this thread as inside a position for as long as it lives.
  class Inside {
   public:
    Inside(Crowd& crowd, Key key)
        : count_(crowd.threaded() ? &crowd.counts_[key.high % kCounters] : nullptr) {
      if (count_ != nullptr) count_->fetch_add(1, std::memory_order_relaxed);
    }
    Inside(const Inside&) = delete;
    Inside& operator=(const Inside&) = delete;
    ~Inside() {
      if (count_ != nullptr) count_->fetch_sub(1, std::memory_order_relaxed);
    }

   private:
    std::atomic<std::uint32_t>* count_;
  };

  // Says that so many of a worker's threads are inside a position. A worker's list begins with a
  // mark of no threads, which lifts its older marks.
  static Hint mark(std::uint32_t worker, Key key, int threads) {
    return {key, {kUnrated, static_cast<float>(threads)}, name_of(worker)};
  }
  // Takes in a mark. A search on several threads may be running.
  void heed(const Hint& mark) {
    if (mark.searcher == worker()) return;
    if (counts_.empty()) counts_ = Counts(kCounters);
    Marks& marks = foreign_[mark.searcher];
    const auto threads = static_cast<std::uint16_t>(confine(mark.visit.work, 0, UINT16_MAX));
    if (threads == 0) return lift(marks);
    marks.raised.emplace_back(mark.key.high % kCounters, threads);
    counts_[marks.raised.back().first] += threads * kForeign;
  }
  // Call it after each of this worker's assignments, so that a dead worker's marks lapse.
  void age_marks(std::uint32_t worker, bool brief) {
    worker_ = name_of(worker);
    prompt_ = brief;
    for (auto& [searcher, marks] : foreign_) {
      marks.age += brief ? 1 : kBriefInSlice;
      if (marks.age >= kMarkLife) lift(marks);
    }
    std::erase_if(foreign_, [](const auto& entry) { return entry.second.raised.empty(); });
  }

  [[nodiscard]] std::uint32_t worker() const { return worker_.load(std::memory_order_relaxed); }
  // Whether marks come so often that they show where threads are, and not just where they were.
  [[nodiscard]] bool prompt() const { return prompt_.load(std::memory_order_relaxed); }
  // Whether another worker has marked the position.
  [[nodiscard]] bool marked(Key key) const { return threaded() && counter(key) >= kForeign; }
  [[nodiscard]] bool threaded() const { return !counts_.empty(); }
  // The next two are only for a crowd that is `threaded`.
  [[nodiscard]] int count(Key key) const {
    const std::uint32_t both = counter(key);
    return static_cast<int>(both % kForeign + both / kForeign);
  }
  // How many times as costly an option looks for the threads inside it, if nothing else is known.
  [[nodiscard]] int penalty(Key key) const { return 1 + 3 * count(key); }

 private:
  using Counts = std::vector<std::atomic<std::uint32_t>>;
  using Raised = std::pair<std::size_t, std::uint16_t>;  // a counter, and by how much
  struct Marks {
    std::vector<Raised> raised;
    int age = 0;
  };
  static constexpr std::size_t kCounters = 1 << 18;
  static constexpr int kBriefInSlice = 32;  // about so many brief assignments fill a slice
  static constexpr int kMarkLife = 3 * kBriefInSlice;
  static constexpr std::uint32_t kForeign =
      1 << 16;  // what another worker's thread adds to a counter

  // Never 0, and small enough for a hint.
  static std::uint32_t name_of(std::uint32_t worker) { return worker % UINT16_MAX + 1; }
  [[nodiscard]] std::uint32_t counter(Key key) const {
    return counts_[key.high % kCounters].load(std::memory_order_relaxed);
  }
  void lift(Marks& marks) {
    for (const auto& [index, threads] : marks.raised) counts_[index] -= threads * kForeign;
    marks = {};
  }

  Counts counts_;
  std::unordered_map<std::uint32_t, Marks> foreign_;  // by worker
  std::atomic<std::uint32_t> worker_ = 0;             // as its own marks name it
  std::atomic<bool> prompt_ = true;  // a lone worker never reports, and needs no news
};

}  // namespace sprouts

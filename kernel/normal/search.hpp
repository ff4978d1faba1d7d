// Depth-first proof-number search over couples, on one thread. A couple is lost when all its
// options are won, which proves the land's nimber; it is won when one option is lost.
#pragma once

#include <deque>

#include "common/team.hpp"
#include "normal/options.hpp"
#include "normal/spread.hpp"

namespace sprouts {

class Searcher {
 public:
  struct Frame {
    Land land;
    int heap = 0;
    bool bound = false;
    float surcharge = 0;
    Thresholds thresholds{};
    Spread spread;
    std::uint64_t began = 0;  // the thread's children when it came in

    [[nodiscard]] Key couple() const { return couple_key(land.key, heap, bound); }
  };

  // One couple on the way down, as a thread needs it to go back there.
  struct Step {
    Key couple;
    Thresholds thresholds;
    std::uint64_t work;  // children that the thread has generated since it came in
  };

  Searcher(bool loops, Knowledge& knowledge, const Guide& guide, std::size_t memory,
           std::uint64_t seed);

  Estimate search(const std::vector<Regions>& position, int heap, const Budget& budget);
  // Frees the shapes if they have outgrown their share of memory. No Land may be in use.
  void trim();
  // For when the guide has changed.
  void forget_guesses();
  // The next search will choose its way afresh.
  void forget_place() { set_place({}); }
  // For threads that take turns.
  void share_caches(std::shared_ptr<Caches> caches);

  Options& options() { return options_; }
  Progress& progress() { return progress_; }
  // Limits the memory of a call that lists moves outside a search.
  [[nodiscard]] Watch watch() const { return Watch({}, most_bytes_); }
  // The couples that the last search was inside when its budget ended, from the top down.
  [[nodiscard]] std::span<const Frame> path() const { return path_; }
  // The couples that it was last seen in. They outlast the shapes and searches that are settled at
  // once, and may be asked for during a search.
  [[nodiscard]] std::vector<Step> place();
  [[nodiscard]] std::uint64_t children() const { return options_.children(); }

 private:
  struct Choice {
    Estimate estimate;
    double exact_to_lose;
    std::size_t best;
    float runner_up;  // the `to_lose` at which the best option would tie with the next
  };

  bool search_from_root(const std::vector<Regions>& position, int heap, Estimate& root);
  void forget_shapes();
  Estimate visit(std::size_t depth);
  [[nodiscard]] int threads_in(Key couple) const;
  Estimate deepen(std::size_t depth, Options::Mark mark);
  Choice choose(const Frame& frame, Options::Mark mark, double surcharge, float work);
  void descend(std::size_t depth, std::size_t index, Thresholds thresholds);
  bool resume(std::size_t depth, Options::Mark mark);
  void enter(std::size_t depth, std::size_t index, Thresholds thresholds);
  void aim(Frame& frame, const Option& option, Thresholds thresholds, const Frame* above);
  void record(const Frame& frame, Estimate estimate, std::uint64_t work);
  [[nodiscard]] std::optional<Estimate> proof_of(const Frame& frame) const;
  void check_budget(std::size_t depth);
  void note_place(std::size_t depth);
  void set_place(std::vector<Step> place);

  Knowledge& knowledge_;
  Options options_;
  std::size_t shape_bytes_;  // past this, the shapes are freed between two expansions
  std::size_t most_bytes_;   // past this, shapes and lists are freed even in the middle of one
  std::deque<Frame> frames_;
  std::vector<Frame> path_;
  std::vector<Step> place_;
  std::vector<Step> trail_;  // the last place, until this search has followed it down
  Progress progress_;
  std::string spelling_;
  std::uint64_t next_check_ = 0;
  std::uint64_t next_trim_ = 0;
  std::size_t leave_from_ = 0;  // frames this deep or deeper return at once
};

}  // namespace sprouts

// Normal-play solving on position strings; src/sprouts/_kernel.pyi documents each call.
#pragma once

#include <memory>
#include <tuple>

#include "common/fresh_starts.hpp"
#include "normal/pursuit.hpp"

namespace sprouts {

class Solver {
 public:
  using Spellings = std::vector<std::string>;

  Solver(bool loops, std::size_t memory, int threads, std::uint64_t seed, std::string_view guide);

  void use_guide(std::string_view guide);
  void plan_guide(std::string_view guide, std::size_t facts);
  void forget_estimates();
  void use_bounds(float stubborn_work);
  void keep_pace(std::uint64_t children);
  Estimate search(std::string_view position, int heap, double seconds, std::uint64_t children);
  Estimate pursue(std::string_view position, int heap, double seconds);
  [[nodiscard]] bool pursuing() const { return pursuit_.running(); }
  void rest() { pursuit_.finish(); }
  void stop() { team_.stop(); }
  void take_turns(std::uint64_t lead, Solver* beside);
  void advance(std::uint64_t children) { pursuit_.advance(children); }

  Estimate estimate(std::string_view position, int heap);
  std::pair<Spellings, int> simplify(std::string_view position, int heap);
  // An option's lands, heap, estimate and handicap.
  using Listed = std::tuple<Spellings, int, Estimate, float>;
  std::vector<Listed> options(std::string_view land, int heap);
  float chance(std::string_view land, int heap);
  std::optional<int> nimber(std::string_view position);
  std::optional<std::string> winning_move(std::string_view position);
  std::vector<std::pair<std::string, int>> path();

  Facts take_facts() { return team_.take_facts(); }
  void attach(Indexes::Files files);
  std::optional<Key> key(std::string_view land);
  void add_key(Key land, Nimber nimber, std::uint8_t effort);
  void add_land(std::string_view land, Nimber nimber, std::uint8_t effort);
  std::vector<Hint> take_hints(int least_effort);
  std::vector<Hint> take_marks(std::uint32_t worker, double seconds = 0);
  void add_hint(const Hint& hint, bool trusted);
  void advise(std::string_view position, int heap, Visit visit);
  [[nodiscard]] std::size_t threads() const { return team_.size(); }
  [[nodiscard]] Counts counts() const { return team_.counts(knowledge_.nimbers.table()); }
  [[nodiscard]] Knowledge& knowledge() { return knowledge_; }

 private:
  void change_guide(Guide guide);
  void follow_plan();
  [[nodiscard]] std::uint8_t era() const { return 2 * fresh_starts_.count() + plan_followed_; }
  template <class Change>
  void change_searchers(Change change);
  [[nodiscard]] Searcher& clerk() const { return aside_ ? *aside_ : team_.first(); }
  Options& lister() { return clerk().options(); }
  std::vector<Land> adopt(std::string_view position);
  const Option& rate(std::span<const Land> lands, int heap);
  std::pair<Spellings, int> spell(const Option& option);
  std::optional<int> nimber(std::span<const Land> lands) const;

  bool loops_;
  Guide guide_;
  std::optional<Guide> planned_guide_;
  std::size_t planned_facts_ = 0;
  bool plan_followed_ = false;
  Knowledge knowledge_;
  Team<Searcher> team_;
  // With several threads, one more searcher answers the caller while a pursuit has the team.
  std::unique_ptr<Searcher> aside_;
  FreshStarts fresh_starts_;
  Pursuit pursuit_{team_};  // last, so that its threads end before what they use
};

}  // namespace sprouts

#include "normal/solver.hpp"

#include <set>
#include <unordered_map>

#include "position/children.hpp"
#include "position/notation.hpp"

namespace sprouts {
namespace {

constexpr std::size_t kLeastSearcherBytes = std::size_t{2} << 20;
constexpr std::size_t kSharedGuessBytes = std::size_t{160} << 20;
// A couple with less work behind it will be settled before a busy mark reaches anyone.
constexpr float kLeastMarkedWork = 500;
constexpr double kLongestBrief = 0.05;  // seconds of an assignment

void require_heap(int heap) {
  if (heap < 0 || heap > 255) throw std::invalid_argument("a heap must be from 0 to 255");
}

// Only the standard guide has seen enough lands to be trusted, and only until the search drags on.
const Temper& first_temper(bool loops, std::string_view guide) {
  return loops && !guide.empty() ? kBold : kWary;
}

}  // namespace

Solver::Solver(bool loops, std::size_t memory, int threads, std::uint64_t seed,
               std::string_view guide)
    : loops_(loops),
      guide_(guide, first_temper(loops, guide)),
      knowledge_(memory / 10 * 3, memory / 10 * 4, checked_threads(threads)) {
  const int searchers = threads > 1 ? threads + 1 : 1;
  const std::size_t share = std::max(memory / 10 * 3 / searchers, kLeastSearcherBytes);
  const auto make = [&] {
    return std::make_unique<Searcher>(loops, knowledge_, guide_, share, seed);
  };
  for (int index = 0; index < threads; ++index) team_.add(make());
  if (threads > 1) aside_ = make();
}

template <class Change>
void Solver::change_searchers(Change change) {
  pursuit_.halt();
  for (const auto& searcher : team_) change(*searcher);
  if (aside_) change(*aside_);
}

void Solver::use_guide(std::string_view guide) {
  change_guide(Guide(guide, fresh_starts_.count() > 0 ? kWary : first_temper(loops_, guide)));
}

void Solver::plan_guide(std::string_view guide, std::size_t facts) {
  planned_guide_ = Guide(guide);
  planned_facts_ = facts;
}

void Solver::take_turns(std::uint64_t lead, Solver* beside) {
  if (beside != nullptr && (beside->loops_ != loops_ || !beside->lister().shares_caches())) {
    throw std::invalid_argument("the other solver must take turns, under the same rules");
  }
  pursuit_.halt();
  team_.take_turns(std::max<std::uint64_t>(lead, 1));
  // A thousand simulated threads could not each keep their own.
  const auto caches = beside != nullptr ? beside->lister().caches()
                                        : std::make_shared<Caches>(loops_, kSharedGuessBytes);
  change_searchers([&](Searcher& searcher) { searcher.share_caches(caches); });
}

void Solver::change_guide(Guide guide) {
  change_searchers(std::mem_fn(&Searcher::forget_guesses));
  guide_ = std::move(guide);
  planned_guide_.reset();
}

void Solver::follow_plan() {
  if (!planned_guide_ || counts().held < planned_facts_) return;
  change_guide(std::move(*planned_guide_));
  plan_followed_ = true;
  forget_estimates();  // They rest on the first guide's guesses.
}

void Solver::keep_pace(std::uint64_t children) {
  follow_plan();
  if (!fresh_starts_.take(children)) return;
  if (&guide_.temper() != &kWary) {
    change_searchers(std::mem_fn(&Searcher::forget_guesses));
    guide_.turn_wary();
  }
  forget_estimates();
}

void Solver::use_bounds(float stubborn_work) {
  pursuit_.halt();
  knowledge_.stubborn_work = stubborn_work;
}

void Solver::forget_estimates() {
  change_searchers(std::mem_fn(&Searcher::forget_place));
  knowledge_.visits.keep_only([](const Visit& visit) { return visit.estimate.proved(); });
}

Estimate Solver::search(std::string_view position, int heap, double seconds,
                        std::uint64_t children) {
  require_heap(heap);
  const std::vector<Regions> lands = parse(position);
  rest();
  keep_pace(team_.children());
  const std::string goal = std::string(position) + ' ' + std::to_string(heap);
  return team_.search(goal, seconds, children, [&](Searcher& searcher, const Budget& budget) {
    return searcher.search(lands, heap, budget);
  });
}

Estimate Solver::pursue(std::string_view position, int heap, double seconds) {
  if (threads() == 1) return search(position, heap, seconds, UINT64_MAX);
  require_heap(heap);
  keep_pace(team_.children());
  const auto proof = pursuit_.follow(position, heap, seconds);
  return proof ? *proof : estimate(position, heap);
}

void Solver::attach(Indexes::Files files) {
  pursuit_.halt();
  knowledge_.nimbers.attach(std::move(files));
}

std::vector<Land> Solver::adopt(std::string_view position) {
  clerk().trim();
  return lister().mover().adopt(position);
}

const Option& Solver::rate(std::span<const Land> lands, int heap) {
  require_heap(heap);
  lister().rewind({});
  lister().add_position(lands, heap);
  return lister()[0];
}

std::pair<Solver::Spellings, int> Solver::spell(const Option& option) {
  Spellings spellings;
  Land land;
  for (const Term& term : lister().terms(option)) {
    land.assign(lister().land(term));
    lister().mover().append_canonical(land, spellings.emplace_back());
  }
  return {spellings, option.heap};
}

Estimate Solver::estimate(std::string_view position, int heap) {
  return rate(adopt(position), heap).estimate;
}

std::pair<Solver::Spellings, int> Solver::simplify(std::string_view position, int heap) {
  return spell(rate(adopt(position), heap));
}

std::vector<Solver::Listed> Solver::options(std::string_view land, int heap) {
  follow_plan();
  const std::vector<Land> lands = adopt(land);
  const Watch watch = clerk().watch();
  std::vector<Listed> found;
  std::vector<Option> rated;
  std::set<std::pair<Spellings, int>> seen;
  const auto add = [&](std::span<const Land> child, int child_heap) {
    const Option& option = rate(child, child_heap);
    if (const auto [couple, fresh] = seen.insert(spell(option)); fresh) {
      found.emplace_back(couple->first, couple->second, option.estimate, 0);
      rated.push_back(option);
      for (const std::string& spelling : couple->first) Watch::charge(spelling);
    }
    return false;
  };
  for (int smaller = 0; smaller < heap; ++smaller) add(lands, smaller);
  for_each_child(lister().mover(), lands, [&](auto child) { return add(child, heap); });
  lister().set_handicaps(rated);
  for (std::size_t at = 0; at < found.size(); ++at) std::get<float>(found[at]) = rated[at].handicap;
  return found;
}

float Solver::chance(std::string_view land, int heap) {
  const Option& option = rate(adopt(land), heap);
  return option.count == 1 ? lister().terms(option)[0].prior.chance(option.heap) : 0;
}

std::optional<int> Solver::nimber(std::span<const Land> lands) const {
  int sum = 0;
  for (const Land& land : lands) {
    const auto known = knowledge_.nimbers.find(land.key);
    if (!known) return std::nullopt;
    sum ^= *known;
  }
  return sum;
}

std::optional<int> Solver::nimber(std::string_view position) { return nimber(adopt(position)); }

std::optional<std::string> Solver::winning_move(std::string_view position) {
  const std::vector<Land> lands = adopt(position);
  const Watch watch = clerk().watch();
  std::optional<std::string> found;
  for_each_child(lister().mover(), lands, [&](std::span<const Land> child) {
    if (nimber(child) == 0) found = lister().mover().canonical(child);
    return found.has_value();
  });
  return found;
}

std::vector<std::pair<std::string, int>> Solver::path() {
  pursuit_.halt();
  Searcher& first = team_.first();
  std::vector<std::pair<std::string, int>> couples;
  for (const Searcher::Frame& frame : first.path()) {
    first.options().mover().append_canonical(frame.land,
                                             couples.emplace_back("", frame.heap).first);
  }
  return couples;
}

void Solver::add_key(Key land, Nimber nimber, std::uint8_t effort) {
  knowledge_.learn(land, nimber, effort);
}

std::optional<Key> Solver::key(std::string_view land) {
  const std::vector<Land> lands = adopt(land);
  // The nimber of a sum says nothing about its lands.
  return lands.size() == 1 ? std::optional(lands[0].key) : std::nullopt;
}

void Solver::add_land(std::string_view land, Nimber nimber, std::uint8_t effort) {
  if (const auto found = key(land)) add_key(*found, nimber, effort);
}

std::vector<Hint> Solver::take_hints(int least_effort) {
  std::vector<Hint> hints = team_.take_hints(least_effort);
  for (Hint& hint : hints) hint.era = era();
  return hints;
}

std::vector<Hint> Solver::take_marks(std::uint32_t worker, double seconds) {
  struct Inside {
    int threads = 0;
    float work = 0;  // The table hears of it only when a thread leaves.
  };
  std::unordered_map<Key, Inside, KeyHash> couples;
  for (const auto& searcher : team_) {
    for (const Searcher::Step& step : searcher->place()) {
      Inside& inside = couples[step.couple];
      ++inside.threads;
      inside.work = std::max(inside.work, static_cast<float>(step.work));
    }
  }
  std::vector<Hint> marks{Crowd::mark(worker, {}, 0)};
  for (const auto& [couple, inside] : couples) {
    const auto visit = knowledge_.visits.find(couple);
    if (std::max(inside.work, visit ? visit->work : 0) >= kLeastMarkedWork) {
      marks.push_back(Crowd::mark(worker, couple, inside.threads));
    }
  }
  knowledge_.crowd.age_marks(worker, pursuing() && seconds <= kLongestBrief);
  return marks;
}

void Solver::add_hint(const Hint& hint, bool trusted) {
  if (hint.searcher != 0) return knowledge_.crowd.heed(hint);
  // Otherwise workers would keep reminding each other of what each has just forgotten.
  if (trusted && hint.era != era() && !hint.visit.estimate.proved()) return;
  Visit visit = trusted ? hint.visit : as_guess(hint.visit);
  // Workers that hear late do much the same work, so there only the largest counts.
  if (trusted && knowledge_.crowd.prompt() && !visit.estimate.proved()) {
    if (const auto own = knowledge_.visits.find(hint.key)) visit = joined(*own, hint);
  }
  knowledge_.visits.store(hint.key, visit, effort_of(visit.work), [&](const Visit& old) {
    return !old.estimate.proved() && (visit.estimate.won() || visit.work > old.work);
  });
}

void Solver::advise(std::string_view position, int heap, Visit visit) {
  const Option& option = rate(adopt(position), heap);
  if (option.count != 1) return;  // A sum is priced from its lands.
  add_hint({couple_key(lister().terms(option)[0].key, option.heap), visit}, false);
}

}  // namespace sprouts

#include "misere/examples.hpp"

namespace sprouts::misere {
namespace {

constexpr std::size_t kTempting = 2;
// An option whose hope is this many times that of the best lost one tempts nobody.
constexpr float kHopeless = 300;

Visit visit_of(Solver& solver, Key key) {
  const Knowledge& knowledge = solver.knowledge();
  Visit visit = knowledge.visits.find(key).value_or(Visit{kUnrated, 0});
  if (!visit.estimate.proved())
    visit.work += knowledge.work(key, kBold) + knowledge.work(key, kBrisk);
  return visit;
}

Example example_of(Atlas& atlas, const Position& position, Visit visit) {
  return {atlas.spell(position).first, print_of(atlas.forest(), position),
          int{visit.estimate.lost()} - int{visit.estimate.won()}, effort_of(visit.work)};
}

}  // namespace

std::vector<Example> list_detours(Solver& solver, std::string_view position, int least_effort) {
  Atlas& atlas = solver.lister().atlas();
  std::vector<Example> examples;
  KeySet seen;
  std::vector<Position> waiting{atlas.read(position)};
  while (!waiting.empty()) {
    const Position parent = std::move(waiting.back());
    waiting.pop_back();
    for (const Turn& turn : atlas.turns(parent)) {
      const Visit visit = visit_of(solver, turn.key);
      if (effort_of(visit.work) < least_effort || !seen.insert(turn.key)) continue;
      atlas.play(parent, turn, waiting.emplace_back());
      if (!visit.estimate.lost()) examples.push_back(example_of(atlas, waiting.back(), visit));
    }
  }
  return examples;
}

std::vector<Example> list_rivals(Solver& solver, std::span<const std::string> won) {
  const auto lost = [&](Key key) {
    const auto visit = solver.knowledge().visits.find(key);
    return visit && visit->estimate.lost();
  };
  std::vector<Example> examples;
  std::vector<std::pair<float, Turn>> options;
  std::vector<Turn> replies;
  KeySet seen;
  Position child;
  for (const std::string& text : won) {
    Searcher& searcher = solver.lister();
    Atlas& atlas = searcher.atlas();
    const Position parent = atlas.read(text);
    float answer = kNever;
    options.clear();
    for (const Turn& turn : atlas.turns(parent)) {
      const float hope = searcher.guide().guess(parent, turn, kBold).hope;
      if (lost(turn.key)) {
        answer = std::min(answer, hope);
      } else {
        options.emplace_back(hope, turn);
      }
    }
    std::ranges::sort(options, {}, [](const auto& option) { return option.first; });
    options.resize(std::min(options.size(), kTempting));
    for (const auto& [hope, turn] : options) {
      if (hope > kHopeless * answer || !seen.insert(turn.key)) continue;
      atlas.play(parent, turn, child);
      const bool refuted = atlas.find_turn(child, replies, [](Key) {}, lost) != nullptr;
      examples.push_back(example_of(atlas, child, {refuted ? kWon : kUnrated, 0}));
    }
  }
  return examples;
}

}  // namespace sprouts::misere

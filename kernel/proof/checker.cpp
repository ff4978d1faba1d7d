#include "proof/checker.hpp"

#include <ranges>

#include "position/notation.hpp"

namespace sprouts::proof {

std::vector<Land> Checker::adopt(std::string_view position) {
  constexpr std::size_t kMostAnswered = std::size_t{1} << 20;
  const std::size_t wanted = std::min(std::bit_ceil(8 * finder_.rows().size()), kMostAnswered);
  if (answered_.size() < wanted) answered_.assign(wanted, {});
  trim(finder_.mover());
  return finder_.mover().adopt(position);
}

std::optional<int> Checker::value(std::span<const Land> lands, bool exact) {
  int sum = 0;
  for (const Land& land : lands) {
    const RowId id = finder_.find(land, exact);
    if (id == kNoRow) return std::nullopt;
    sum ^= finder_.rows()[id].nimber;
  }
  return sum;
}

bool Checker::reaches(const Land& land, int nimber, bool exact) {
  Couple& last = answered_[(land.key.low + nimber) & (answered_.size() - 1)];
  if (last.nimber == nimber && last.land == land.key) return true;
  if (!finder_.find_replies(land, nimber, exact, [](auto, auto) { return true; })) return false;
  last = {land.key, nimber};
  return true;
}

bool Checker::differs(std::span<const Land> lands, int nimber, bool exact, int depth) {
  const Land* unknown = nullptr;
  for (const Land& land : lands) {
    if (const RowId id = finder_.find(land, exact); id != kNoRow) {
      nimber ^= finder_.rows()[id].nimber;
    } else if (unknown != nullptr) {
      return false;  // A reply changes one land, so the other would still have no row.
    } else {
      unknown = &land;
    }
  }
  if (unknown == nullptr) return nimber != 0;
  return reaches(*unknown, nimber, exact) || bound(*unknown, nimber, depth);
}

bool Checker::differs_deeply(std::span<const Land> lands, int nimber, int depth) {
  return differs(lands, nimber, false) || differs(lands, nimber, true, depth);
}

std::optional<Bound> Checker::bound(const Land& land, int nimber, int depth) {
  if (depth == 0) return std::nullopt;
  Beside own{land, {}};
  for (int heap = 0; heap < nimber && heap <= kLargestBound; ++heap) own.heaps[heap] = {};
  if (auto found = bound_within(own, depth)) return found;

  std::map<std::string, Beside> reached;  // by spelling, since a land may have two keys
  for (std::vector<Land>& child : finder_.children(land)) {
    const auto has_row = [this](const Land& part) { return finder_.find(part, true) != kNoRow; };
    if (std::ranges::partition(child, has_row).size() != 1) continue;
    Beside& beside = reached[finder_.mover().canonical(std::span(child).last(1))];
    beside.land = child.back();
    child.pop_back();
    const int heap = nimber ^ value(child, true).value_or(0);
    if (heap <= kLargestBound) beside.heaps[heap] = child;
  }
  for (const auto& [spelling, beside] : reached) {
    if (auto found = bound_within(beside, depth)) return found;
  }
  return std::nullopt;
}

// Shows that the land's nimber is one of the heaps: no move reaches one of them that is not the
// least, and the land has no other nimber below that one.
std::optional<Bound> Checker::bound_within(const Beside& beside, int depth) {
  if (beside.heaps.size() < 2) return std::nullopt;
  const auto children = finder_.children(beside.land);
  for (const int top : beside.heaps | std::views::drop(1) | std::views::keys) {
    const auto lacks_top = [&](const auto& child) { return differs_deeply(child, top, depth - 1); };
    if (!std::ranges::all_of(children, lacks_top)) continue;
    Bound found;
    for (int heap = 0; heap <= top; ++heap) {
      if (const auto lands = beside.heaps.find(heap); lands != beside.heaps.end()) {
        found.beside.insert(found.beside.end(), lands->second.begin(), lands->second.end());
      } else if (differs_deeply({&beside.land, 1}, heap, depth - 1)) {
        found.premises.push_back({{beside.land}, heap});
      } else {
        return std::nullopt;
      }
    }
    for (const std::vector<Land>& child : children) found.premises.push_back({child, top});
    return found;
  }
  return std::nullopt;
}

std::vector<Fault> Checker::faults(std::string_view text, int nimber, std::size_t most) {
  const std::vector<Land> lands = adopt(text);
  if (lands.size() != 1) throw NotationError("this is not a single land", 0);
  nimber = std::clamp(nimber, 0, kBeyondNimbers);
  std::vector<Fault> found;
  std::vector<bool> reached(nimber);
  const auto note = [&](std::span<const Land> child, bool exact) {
    if (const auto sum = value(child, exact); sum && *sum < nimber) reached[*sum] = true;
  };

  finder_.for_each_move(lands[0], [&](std::span<const Land> child) {
    if (found.size() >= most) return;
    if (nimber > 0) note(child, false);
    if (!differs_deeply(child, nimber, depth_)) {
      found.push_back({finder_.mover().canonical(child), nimber});
    }
  });
  if (found.size() < most && std::find(reached.begin(), reached.end(), false) != reached.end()) {
    finder_.for_each_move(lands[0], [&](std::span<const Land> child) { note(child, true); });
  }
  for (int smaller = 0; smaller < nimber && found.size() < most; ++smaller) {
    if (!reached[smaller]) found.push_back({std::nullopt, smaller});
  }
  return found;
}

std::optional<int> Checker::value(std::string_view position) {
  return value(adopt(position), true);
}

bool Checker::differs(std::string_view position, int nimber) {
  return differs(adopt(position), std::clamp(nimber, 0, kBeyondNimbers), true, depth_);
}

}  // namespace sprouts::proof

#include "normal/pursuit.hpp"

#include "position/notation.hpp"

namespace sprouts {
namespace {

// After so many children a thread goes back to the root, and so hears what has changed above it.
constexpr std::uint64_t kLapChildren = 120'000;
// Threads that nobody has asked about for this long stop, so that an idle worker frees its cores.
constexpr std::chrono::seconds kLapse{1};
constexpr Clock::duration kBetweenPolls = std::chrono::milliseconds(10);

}  // namespace

std::optional<Estimate> Pursuit::follow(std::string_view position, int heap, double seconds) {
  const Clock::time_point deadline = Clock::now() + duration_of(seconds);
  const auto renew = [this] {
    lapses_at_ = team_.lead() == 0 ? Clock::now() + kLapse : Clock::time_point::max();
  };
  renew();
  if (position != position_ || heap != heap_ || !running()) start(position, heap);
  while (!ready(std::min(deadline - Clock::now(), kBetweenPolls))) {
    renew();
    if (Clock::now() >= deadline) return std::nullopt;
    Watch::poll();
  }
  return finish();
}

void Pursuit::start(std::string_view position, int heap) {
  finish();
  lands_ = parse(position);
  position_ = position;
  heap_ = heap;
  ended_ = false;
  turns_ = std::make_unique<Turns>(team_.size(), team_.lead(), 0);
  outcome_ = std::async(std::launch::async, [this] {
    return team_.run(
        Clock::time_point::max(), UINT64_MAX, ended_, *turns_,
        [this](Searcher& searcher, const Budget& whole) { return run_laps(searcher, whole); });
  });
}

Estimate Pursuit::run_laps(Searcher& searcher, const Budget& whole) {
  const Slice& slice = searcher.progress().slice;
  Budget lap = whole;
  lap.children = kLapChildren;
  while (true) {
    const std::uint64_t before = slice.advances();
    const Estimate found = searcher.search(lands_, heap_, lap);
    if (Clock::now() >= lapses_at_.load()) ended_ = true;
    if (found.proved() || whole.time_is_up()) return found;
    // In a huge position a whole lap may go on the way back down.
    lap.children = slice.advances() == before ? 2 * lap.children : kLapChildren;
  }
}

void Pursuit::advance(std::uint64_t children) {
  if (outcome_.valid()) turns_->allow(children);
}

void Pursuit::halt() {
  if (!outcome_.valid()) return;
  ended_ = true;
  turns_->allow(Turns::kUnlimited);
  outcome_.wait();
}

std::optional<Estimate> Pursuit::finish() {
  if (!outcome_.valid()) return std::nullopt;
  halt();
  const Estimate found = outcome_.get();
  return found.proved() ? std::optional(found) : std::nullopt;
}

}  // namespace sprouts

#include "normal/search.hpp"

#include <algorithm>
#include <ranges>

#include "normal/persistence.hpp"

namespace sprouts {
namespace {

constexpr std::size_t kStay = SIZE_MAX;
constexpr std::uint64_t kChildrenBetweenChecks = 2000;
// However little memory there is, this many expansions run before the shapes are freed again.
constexpr std::uint64_t kExpansionsBetweenTrims = 4000;
constexpr std::size_t kSharedShapeBytes = std::size_t{512} << 20;

}  // namespace

Searcher::Searcher(bool loops, Knowledge& knowledge, const Guide& guide, std::size_t memory,
                   std::uint64_t seed)
    : knowledge_(knowledge),
      options_(loops, knowledge, guide, memory / 6, seed),
      shape_bytes_(memory - memory / 3),
      most_bytes_(shape_bytes_ + std::max(shape_bytes_, Watch::kLeastMemory)),
      frames_(1) {}

void Searcher::trim() {
  // Shared shapes may have filled several times over since this thread last ran.
  while (options_.mover().book().bytes() > shape_bytes_) {
    forget_shapes();
    if (!options_.shares_caches()) break;
  }
}

void Searcher::forget_shapes() {
  options_.forget_shapes();
  path_.clear();
  next_trim_ = progress_.expansions + kExpansionsBetweenTrims;
}

void Searcher::forget_guesses() {
  path_.clear();
  forget_place();
  options_.forget_guesses();
}

void Searcher::share_caches(std::shared_ptr<Caches> caches) {
  path_.clear();
  options_.share_caches(std::move(caches));
  shape_bytes_ = kSharedShapeBytes;
  most_bytes_ = 2 * kSharedShapeBytes;
}

Estimate Searcher::search(const std::vector<Regions>& position, int heap, const Budget& budget) {
  Slice& slice = progress_.slice;
  slice.begin(budget, children());
  path_.clear();
  options_.rewind({});
  next_check_ = std::min(slice.last_child(), children() + kChildrenBetweenChecks);
  Estimate root = kUnrated;
  slice.run(
      most_bytes_, [this] { return options_.list_bytes(); },
      [&] { return search_from_root(position, heap, root); },
      [this] {
        forget_shapes();
        options_.forget_lists();
      });
  return root;
}

// Keeps `root` up to date. Returns false if it left the search only so that shapes can be freed.
bool Searcher::search_from_root(const std::vector<Regions>& position, int heap, Estimate& root) {
  trim();
  std::vector<Land> lands;
  lands.reserve(position.size());
  for (const Regions& land : position) lands.push_back(options_.mover().adopt(land));
  options_.rewind({});
  options_.add_position(lands, heap);
  root = options_[0].estimate;
  leave_from_ = kStay;
  while (!root.proved() && !progress_.slice.over() && leave_from_ == kStay) {
    frames_[0].land.assign(options_.land(options_.terms(options_[0])[0]));
    aim(frames_[0], options_[0], {kNever, kNever}, nullptr);
    const Key couple = frames_[0].couple();
    // Threads that all chose afresh would make for the same free options, and leave their work half
    // done.
    if (!knowledge_.crowd.threaded() || (!place_.empty() && place_[0].couple != couple)) {
      forget_place();
    }
    trail_ = place_;
    const Estimate found = visit(0);
    options_.update(options_[0], found);
    root = options_[0].estimate;
    if (found.proved()) forget_place();
  }
  if (root.proved()) path_.clear();
  return root.proved() || progress_.slice.over();
}

std::optional<Estimate> Searcher::proof_of(const Frame& frame) const {
  if (const auto nimber = knowledge_.nimbers.find(frame.land.key)) {
    return *nimber == frame.heap ? kLost : kWon;
  }
  const auto visit = knowledge_.visits.find(frame.couple());
  return visit && visit->estimate.proved() ? std::optional(visit->estimate) : std::nullopt;
}

void Searcher::check_budget(std::size_t depth) {
  Slice& slice = progress_.slice;
  next_check_ = std::min(slice.last_child(), children() + kChildrenBetweenChecks);
  slice.check(children());
  const bool full =
      options_.mover().book().bytes() > shape_bytes_ && progress_.expansions >= next_trim_;
  if (leave_from_ == 0) return;
  note_place(depth);
  if (slice.over() || full) {
    leave_from_ = 0;
    path_.assign(frames_.begin(), frames_.begin() + depth + 1);
  }
  if (!knowledge_.crowd.threaded()) return;
  // Another thread may have settled a couple on this one's path.
  for (std::size_t above = 0; above <= depth && above < leave_from_; ++above) {
    if (proof_of(frames_[above])) leave_from_ = above;
  }
}

void Searcher::note_place(std::size_t depth) {
  if (trail_.size() > depth) return;  // It is still on its way back to the last place.
  std::vector<Step> place;
  place.reserve(depth + 1);
  for (const Frame& frame : frames_ | std::views::take(depth + 1)) {
    place.push_back({frame.couple(), frame.thresholds, children() - frame.began});
  }
  set_place(std::move(place));
}

void Searcher::set_place(std::vector<Step> place) {
  const std::scoped_lock lock(progress_.mutex);
  place_.swap(place);
}

std::vector<Searcher::Step> Searcher::place() {
  const std::scoped_lock lock(progress_.mutex);
  return place_;
}

Estimate Searcher::visit(std::size_t depth) {
  Frame& frame = frames_[depth];
  frame.began = options_.children();
  const Options::Mark mark = options_.mark();
  ++progress_.expansions;
  Estimate estimate = kWon;
  if (!options_.expand(frame.land, frame.heap, frame.bound)) {
    const Crowd::Inside inside(knowledge_.crowd, frame.couple());
    estimate = deepen(depth, mark);
    if (!estimate.proved()) options_.shelve(frame.couple(), mark);
  }
  options_.rewind(mark);
  record(frame, estimate, options_.children() - frame.began);
  if (leave_from_ == depth && depth > 0) {
    leave_from_ = kStay;
    return proof_of(frame).value_or(estimate);
  }
  return estimate;
}

// The option of least rank is the one to search, so it gives the couple its `to_win`. `work` is all
// that the couple has had.
Searcher::Choice Searcher::choose(const Frame& frame, Options::Mark mark, double surcharge,
                                  float work) {
  const std::span<const Option> options = options_.from(mark);
  double to_lose = 0;
  float least = kNever;
  Choice choice{kLost, 0, 0, kNever};
  const Crowd& crowd = knowledge_.crowd;
  // By late marks, another worker may be in any couple of the target.
  const bool has_company = crowd.marked((crowd.prompt() ? frame : frames_[0]).couple());
  for (std::size_t index = 0; index < options.size(); ++index) {
    const Option& option = options[index];
    if (option.estimate.lost()) return {kWon, 0, 0, 0};
    if (option.estimate.won()) continue;
    to_lose += option.estimate.to_win;
    float rank = option.estimate.to_lose * option.handicap;
    if (crowd.threaded()) {
      const Key next = options_.next_couple(option);
      rank *= frame.spread.penalty(crowd.count(next), option.estimate.to_lose);
      if (has_company) rank *= frame.spread.dislike(next, crowd.worker(), work);
    }
    choice.runner_up = std::min(choice.runner_up, std::max(least, rank));
    if (rank < least || least == kNever) {
      least = rank;
      choice.best = mark.options + index;
    }
  }
  if (to_lose == 0) return choice;
  const float to_win = options_[choice.best].estimate.to_lose;
  if (least < kNever) choice.runner_up *= to_win / least;  // A penalty may overflow.
  choice.exact_to_lose = options_.temper().toll * to_lose + surcharge;
  choice.estimate = open_estimate(choice.exact_to_lose, to_win);
  return choice;
}

int Searcher::threads_in(Key couple) const {
  return knowledge_.crowd.threaded() ? std::max(knowledge_.crowd.count(couple), 1) : 1;
}

Estimate Searcher::deepen(std::size_t depth, Options::Mark mark) {
  const Frame& frame = frames_[depth];
  const Thresholds thresholds = frame.thresholds;
  const Key couple = frame.couple();
  const std::size_t count = options_.from(mark).size();
  std::uint64_t refreshed = options_.children();
  bool fresh = true;
  const float earlier = knowledge_.visits.find(couple).value_or(Visit{}).work;
  const Persistence persistence(threads_in(frames_[0].couple()), knowledge_.crowd.prompt());
  const float patience = options_.temper().patience * persistence.patience;
  const auto least_stay =
      static_cast<std::uint64_t>(persistence.least_stay * static_cast<float>(count));
  // The surcharge makes a couple look harder to prove lost, the more work it has already taken.
  const float surcharge = frame.surcharge * persistence.surcharge;
  const double owed = wild_work(frame.land.lives, frame.heap) + surcharge * earlier;
  const std::uint64_t began = options_.children();
  options_.use_bounds(options_.from(mark), earlier);
  while (true) {
    options_.mover().book().poll_after(count);
    progress_.slice.pace(options_.children());
    if (options_.children() >= next_check_) check_budget(depth);
    const std::uint64_t stay = options_.children() - began;
    // Every other thread in the couple is working as fast as this one.
    const std::uint64_t work = threads_in(couple) * stay;
    const Choice choice = choose(frame, mark, owed + surcharge * work, earlier + work);
    const Estimate now = choice.estimate;
    if (now.proved() || depth >= leave_from_) return now;
    if (thresholds.reached_by(now) && stay >= least_stay) return now;

    if (!trail_.empty() && resume(depth, mark)) {
      if (const auto proof = proof_of(frame)) return *proof;
      options_.refresh(options_.from(mark));
      continue;
    }
    Option& best = options_[choice.best];
    if (!fresh) {
      // Work below one option often settles its siblings.
      const Estimate before = best.estimate;
      options_.refresh(best);
      if (best.estimate.to_lose > before.to_lose || best.estimate.proved()) continue;
    }
    const Estimate own = best.estimate;
    const double spare = thresholds.to_lose - choice.exact_to_lose;
    descend(depth, choice.best,
            {std::max(std::min<double>(thresholds.to_win, choice.runner_up * patience),
                      own.to_lose * kProgress),
             std::max<double>(own.to_win + spare, own.to_win * kProgress)});

    if (options_[choice.best].move == nullptr) {
      if (const auto proof = proof_of(frame)) return *proof;
    }
    fresh = options_.children() - refreshed > 4 * count;
    if (fresh) {
      options_.refresh(options_.from(mark));
      refreshed = options_.children();
    }
  }
}

// Searches an option's next couple within the option's thresholds.
void Searcher::descend(std::size_t depth, std::size_t index, Thresholds thresholds) {
  const Option& option = options_[index];
  if (option.count > 1) {
    // The land's nimber is found either by proving this heap, or by refuting it and proving a
    // larger one. The threshold goes on whichever way looks cheaper.
    const double room = std::min(thresholds.to_lose - option.others.to_lose,
                                 thresholds.to_win - option.others.to_win);
    const double another = option.another;
    if (option.next.to_lose <= option.next.to_win + another) {
      thresholds = {std::max(room, option.next.to_lose * kProgress), kNever};
    } else {
      thresholds = {kNever, std::max(room - another, option.next.to_win * kProgress)};
    }
  }
  enter(depth, index, thresholds);
}

// Goes back into the option that the last search was in. Returns false if that is done with.
bool Searcher::resume(std::size_t depth, Options::Mark mark) {
  bool resumed = false;
  if (depth + 1 < trail_.size()) {
    const Step last = trail_[depth + 1];
    const std::span<const Option> options = options_.from(mark);
    const auto same = std::ranges::find_if(options, [&](const Option& option) {
      return !option.estimate.proved() && options_.next_couple(option) == last.couple;
    });
    resumed = same != options.end() && !last.thresholds.reached_by(same->next);
    if (resumed) enter(depth, mark.options + (same - options.begin()), last.thresholds);
  }
  trail_.clear();
  return resumed;
}

void Searcher::enter(std::size_t depth, std::size_t index, Thresholds thresholds) {
  if (frames_.size() == depth + 1) frames_.emplace_back();
  Frame& child = frames_[depth + 1];
  options_.extract(frames_[depth].land, options_[index], child.land);
  aim(child, options_[index], thresholds, &frames_[depth]);
  const Estimate found = visit(depth + 1);
  options_.update(options_[index], found);
}

// Sets all of a frame but its land, for the option's next couple.
void Searcher::aim(Frame& frame, const Option& option, Thresholds thresholds, const Frame* above) {
  frame.heap = option.next_heap;
  frame.bound = option.bound;
  frame.surcharge = options_.surcharge(option);
  frame.thresholds = thresholds;
  if (!knowledge_.crowd.threaded()) return;
  const float chance = options_.terms(option)[0].prior.chance(option.next_heap);
  // A side land of a sum may be lost or won, whatever the couple above is.
  const Spread* parent = above != nullptr && option.count == 1 ? &above->spread : nullptr;
  frame.spread = Spread(chance, parent, knowledge_.crowd.prompt());
}

void Searcher::record(const Frame& frame, Estimate estimate, std::uint64_t work) {
  const Key couple = frame.couple();
  const auto earlier = knowledge_.visits.find(couple);
  const float total = static_cast<float>(work) + (earlier ? earlier->work : 0);
  const std::uint8_t effort = effort_of(total);
  const auto keep = [&](Key key) {
    knowledge_.visits.store(key, {estimate, total}, effort,
                            [](const Visit& old) { return !old.estimate.proved(); });
    const std::scoped_lock lock(progress_.mutex);
    if (!estimate.lost()) progress_.hints.offer(key, {estimate, total}, static_cast<float>(work));
  };
  if (frame.bound || !estimate.lost()) {
    keep(couple);
    if (frame.bound && estimate.won()) keep(couple_key(frame.land.key, frame.heap));
  } else {
    // Spelling may be interrupted, so it comes first: a fact in the table is never reported again.
    spelling_.clear();
    options_.mover().append_canonical(frame.land, spelling_);
    const std::scoped_lock lock(progress_.mutex);
    if (knowledge_.learn(frame.land.key, frame.heap, effort)) {
      ++progress_.proved;
      progress_.facts.add(spelling_, frame.land.key, frame.land.lives, effort);
      progress_.facts.nimbers.push_back(frame.heap);
    }
  }
  if (!earlier || estimate.proved()) progress_.slice.note_advance();
}

}  // namespace sprouts

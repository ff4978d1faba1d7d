#include "normal/options.hpp"

#include <algorithm>

#include "common/bounds.hpp"

namespace sprouts {
namespace {

constexpr int kLargestNimber = 255;
constexpr std::size_t kWorkPerGuessedLife = 8;  // for a PollTimer
constexpr std::size_t kMostGuessBytes = std::size_t{64} << 20;
constexpr std::size_t kMostShelfBytes = std::size_t{128} << 20;

}  // namespace

Options::Options(bool loops, Knowledge& knowledge, const Guide& guide, std::size_t cache_bytes,
                 std::uint64_t seed)
    : knowledge_(knowledge),
      guide_(guide),
      seed_(seed),
      caches_(std::make_shared<Caches>(loops, std::min(cache_bytes, kMostGuessBytes))),
      shelf_(std::min(cache_bytes, kMostShelfBytes)) {}

void Options::share_caches(std::shared_ptr<Caches> caches) {
  shelf_.clear();
  caches_ = std::move(caches);
  shares_caches_ = true;
}

void Options::forget_shapes() {
  if (shares_caches_) return share_caches(caches_->successor());
  mover().book().clear();
  shelf_.clear();
}

void Options::forget_guesses() {
  forget_shapes();  // Each shape caches what the old guide made of it.
  if (!shares_caches_) caches_->guesses = Pages(caches_->guesses.bytes());
}

void Options::forget_lists() {
  const auto release = []<class List>(List& list) { list = List(); };
  release(options_);
  release(terms_);
  release(shapes_);
  release(letters_);
  release(by_hope_);
  release(seen_);
}

std::size_t Options::list_bytes() const {
  return std::span(options_).size_bytes() + std::span(terms_).size_bytes() +
         std::span(shapes_).size_bytes() + std::span(letters_).size_bytes() + seen_.bytes();
}

Option& Options::add_option(int heap) {
  Option& option = options_.emplace_back();
  option.first = terms_.size();
  option.heap = heap;
  option.handicap = 1;
  return option;
}

void Options::add_term(const LandView& land) {
  knowledge_.nimbers.prefetch(land.key);
  ++options_.back().count;
  Term& term = terms_.emplace_back();
  term.key = land.key;
  term.lives = land.lives;
  term.first_shape = shapes_.size();
  term.first_letter = letters_.size();
  term.shapes = land.shapes.size();
  term.letters = land.letters.size();
  shapes_.insert(shapes_.end(), land.shapes.begin(), land.shapes.end());
  letters_.insert(letters_.end(), land.letters.begin(), land.letters.end());
}

// Moves known nimbers into the heap. Returns whether that leaves a lost couple.
bool Options::fold_known(Option& option) {
  int kept = 0;
  for (const Term& term : terms(option)) {
    if (const auto nimber = knowledge_.nimbers.find(term.key)) {
      option.heap ^= *nimber;
    } else {
      terms_[option.first + kept++] = term;
    }
  }
  option.count = kept;
  return kept == 0 && option.heap == 0;
}

// Most couples are won by a move to known lands, so this stage only looks for one. It takes the
// regions in turn, and each shape keeps the moves that won lately at the front of its list.
bool Options::generate(const Land& land, int heap) {
  std::size_t most = 0;
  for (int region = 0; region < land.size(); ++region) {
    most = std::max(most, mover().moves(land, region).size());
  }
  // Each child is looked up only after the next is played, so that its prefetch has time to finish.
  const Move** waiting = nullptr;
  std::size_t waiting_rank = 0;
  const auto wins = [&](Option& option) {
    if (fold_known(option)) {
      const Move** front = waiting - waiting_rank;
      std::rotate(front + waiting_rank / 4, waiting, waiting + 1);
      return true;
    }
    if (option.count == 0) ruled_out_ |= std::uint64_t{1} << std::min(option.heap ^ heap, 63);
    return false;
  };
  ruled_out_ = 0;
  for (std::size_t rank = 0; rank < most; ++rank) {
    for (int region = 0; region < land.size(); ++region) {
      const Shape& shape = *land.shapes[region];
      if (rank >= shape.move_count) continue;
      ++children_;
      Option& option = add_option(heap);
      option.move = shape.moves[rank];
      option.region = region;
      for (const Part& part : mover().play(land, region, *shape.moves[rank]))
        add_term(mover().view(part));
      if (waiting != nullptr && wins(options_.end()[-2])) return true;
      waiting = shape.moves + rank;
      waiting_rank = rank;
    }
  }
  return waiting != nullptr && wins(options_.back());
}

// Brings a list from the shelf up to date. Returns whether one of its options is lost.
bool Options::recall(std::size_t first) {
  const std::span<Option> options = std::span(options_).subspan(first);
  children_ += options.size();
  refresh(options);
  set_handicaps(options);
  return std::ranges::any_of(options, [](const Option& option) { return option.estimate.lost(); });
}

void Options::extract(const Land& parent, const Option& option, Land& child) {
  if (option.move == nullptr) {
    child = parent;
    return;
  }
  const Term& term = terms_[option.first];
  if (term.shapes != 0) return child.assign(land(term));
  const std::span<const Part> parts = mover().play(parent, option.region, *option.move);
  const auto part = std::ranges::find(parts, term.key, &Part::key);
  if (part == parts.end()) throw std::logic_error("a move led to another land than before");
  mover().extract(*part, child);
}

// A lost bound leaves the land a nimber up to the option's heap. That wins the couple above if each
// smaller heap is either ruled out or another of its `options`, since one of those is then lost.
bool Options::gains_by_bound(const Option& option, std::span<const Option> options) const {
  const Key land = terms_[option.first].key;
  bool gains = false;
  for (int smaller = 0; smaller < option.heap; ++smaller) {
    const auto visit = knowledge_.visits.find(couple_key(land, smaller));
    if (visit && visit->estimate.won()) continue;
    const bool listed = std::ranges::any_of(options, [&](const Option& other) {
      return other.count == 1 && other.heap == smaller && terms_[other.first].key == land;
    });
    // A couple's own heap can shrink to any size, so a size that is not listed has been ruled out.
    if (!listed && option.move != nullptr) return false;
    gains |= listed && visit && visit->work >= knowledge_.stubborn_work;
  }
  return gains;
}

void Options::use_bounds(std::span<Option> options, float work) {
  const bool heap_only = work < knowledge_.stubborn_work / 10;
  for (Option& option : options) {
    if (heap_only && option.move != nullptr) continue;
    if (option.count != 1 || option.bound || option.estimate.proved()) continue;
    if (option.heap > kLargestBound || !gains_by_bound(option, options)) continue;
    option.bound = true;
    rate(option);
  }
}

bool Options::expand(const Land& land, int heap, bool bound) {
  if (heap > kLargestNimber) throw LimitError("a nimber of this position is past 255");
  const std::size_t first = options_.size();
  if (shelf_.take(couple_key(land.key, heap, bound), options_, terms_)) return recall(first);
  if (generate(land, heap)) return true;
  for (int smaller = 0; smaller < heap && !bound; ++smaller) {
    if (smaller < 63 && (ruled_out_ >> smaller & 1) != 0) continue;
    add_option(smaller);
    add_term(land.view());
  }

  seen_.clear();
  std::size_t kept = first;
  for (const Option& option : std::span(options_).subspan(first)) {
    if (option.count == 0) continue;
    Key sum = couple_key({}, option.heap);
    for (const Term& term : terms(option)) {
      sum = sum + term.key;
      __builtin_prefetch(&caches_->guess_slot(term.key));
    }
    if (!seen_.insert(sum)) continue;
    if (option.count == 1) knowledge_.visits.prefetch(sum);
    options_[kept++] = option;
  }
  options_.resize(kept);

  kept = first;
  for (Option& option : std::span(options_).subspan(first)) {
    std::optional<Visit> visit;
    if (option.count == 1) {
      visit = knowledge_.visits.find(couple_key(terms_[option.first].key, option.heap));
    }
    if (visit && visit->estimate.won()) continue;
    guess_terms(option);
    rate(option);
    options_[kept++] = option;
  }
  options_.resize(kept);
  set_handicaps(std::span(options_).subspan(first));
  return false;
}

void Options::add_position(std::span<const Land> lands, int heap) {
  add_option(heap);
  for (const Land& land : lands) add_term(land.view());
  Option& option = options_.back();
  fold_known(option);
  guess_terms(option);
  rate(option);
}

void Options::guess_terms(Option& option) {
  for (Term& term : terms(option)) {
    Caches::Guess& known = caches_->guess_slot(term.key);
    // An empty slot holds zeros, which would read as a proof, so it must never count as a hit.
    if (known.check != term.key.low || known.prior.to_lose == 0) {
      mover().book().poll_after(kWorkPerGuessedLife * term.lives);
      known = {term.key.low, guide_.guess(land(term), mover().book().arena())};
      if (seed_ != 0)
        known.prior.to_lose *= 0.9F + (mix(term.key.low + mix(seed_)) >> 56) / 1280.0F;
    }
    term.prior = known.prior;
  }
  if (option.count == 1) return;
  std::ranges::sort(terms(option), {},
                    [](const Term& term) { return std::pair(term.prior.to_lose, term.key.low); });
}

void Options::refresh(Option& option) {
  if (option.estimate.proved()) return;
  fold_known(option);
  rate(option);
}

void Options::refresh(std::span<Option> options) {
  // An option's table entries are prefetched while those before it are rated.
  constexpr std::size_t kAhead = 6;
  for (std::size_t index = 0; index < options.size() + kAhead; ++index) {
    if (index < options.size() && !options[index].estimate.proved()) {
      const Option& option = options[index];
      for (const Term& term : terms(option)) knowledge_.nimbers.prefetch(term.key);
      knowledge_.visits.prefetch(next_couple(option));
    }
    if (index >= kAhead) refresh(options[index - kAhead]);
  }
}

void Options::update(Option& option, Estimate found) {
  if (option.count == 1) {
    option.estimate = option.next = found;
    return;
  }
  if (found.lost()) {
    option.heap ^= option.next_heap;
    ++option.first;
    --option.count;
  }
  refresh(option);
}

}  // namespace sprouts

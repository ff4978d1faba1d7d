#include "misere/forest.hpp"

#include <algorithm>

namespace sprouts::misere {
namespace {

constexpr std::size_t kMapEntryBytes = 64;
constexpr std::string_view kStar = "22";  // *1 under both rule sets

void sort_distinct(std::vector<Sum>& sums) {
  std::ranges::sort(sums);
  sums.erase(std::unique(sums.begin(), sums.end()), sums.end());
}

}  // namespace

int size_of(const LandView& land) {
  // `22` spells *1, so it must be small whenever `1`, the other such land, is.
  if (land.lives == 2 && land.shapes.size() == 1) return 3;
  int size = 2 * land.lives;
  for (const Shape* shape : land.shapes) {
    size -= 2 * shape->zeros + static_cast<int>(std::ranges::count(shape->spelling(), kOne));
  }
  return size;
}

Forest::Forest(Mover& mover, int small, const Grove* grove)
    : mover_(mover),
      small_(small),
      grove_(grove != nullptr && grove->small() <= small ? grove : nullptr) {
  if (small < 0 || small > kLargestSmall) throw std::invalid_argument("small must be from 0 to 24");
  clear();
}

void Forest::clear() {
  entries_.clear();
  entries_.push_back(std::make_unique<Entry>());
  for (SumMap* map : {&sums_, &by_options_, &by_land_}) *map = {};
  sums_.put({}, 0);
  transplanted_.assign(grove_ != nullptr ? grove_->entries() : 0, 0);
  bytes_ = transplanted_.size() * sizeof(Sum);
}

Sum Forest::value(const Land& land) {
  if (const auto found = known(land.key)) return *found;
  std::vector<Sum> options;
  std::vector<Land> unknown;
  for (int region = 0; region < land.size(); ++region) {
    for (const Move* move : mover_.moves(land, region)) {
      Sum child = 0;
      unknown.clear();
      for (const Part& part : mover_.play(land, region, *move)) {
        if (const auto sum = known(part.key)) {
          child = add(child, *sum);
        } else {
          mover_.extract(part, unknown.emplace_back());
        }
      }
      for (const Land& part : unknown) child = add(child, value(part));
      options.push_back(child);
    }
  }
  const Sum sum = reduce(std::move(options));
  Entry& entry = at(sum);
  if (sum % 2 == 0 && entry.trees.size() == 1 && (entry.land.empty() || land.lives < entry.lives)) {
    std::string spelling;  // An interruption must leave the old one in place.
    mover_.append_canonical(land, spelling);
    entry.land = std::move(spelling);
    entry.lives = land.lives;
  }
  bytes_ += kMapEntryBytes;
  return by_land_.put(land.key, sum);
}

Sum Forest::copy_entry(Sum grown) {
  const Grove::Entry& entry = grove_->entry(grown);
  std::vector<Sum> parts;
  parts.reserve(entry.count);
  for (const Sum part : grove_->parts(entry)) parts.push_back(transplant(part));
  Sum sum = 0;
  if (entry.length == 0) {
    for (const Sum tree : parts) sum = add(sum, tree);
    return transplanted_[grown / 2] = sum;
  }
  const Key whole = key_of_options(parts);
  if (const auto found = by_options_.find(whole)) {
    sum = *found;
  } else {
    std::ranges::sort(parts);
    const int own = least_missing_nimber(parts);
    sum = by_options_.put(whole, plant(whole, std::move(parts), own));
  }
  if (Entry& tree = at(sum); tree.land.empty() || entry.lives < tree.lives) {
    tree.land = grove_->land(entry);
    tree.lives = entry.lives;
  }
  return transplanted_[grown / 2] = sum;
}

Grove::Contents Forest::contents() const {
  Grove::Contents contents;
  std::vector<Sum> written(entries_.size());
  by_land_.for_each([&](Key land, Sum sum) {
    contents.lands.emplace_back(land, write_entry(sum, written, contents));
  });
  return contents;
}

// Returns the sum in the grove's numbering.
Sum Forest::write_entry(Sum sum, std::vector<Sum>& written, Grove::Contents& contents) const {
  if (sum >= 2 && written[sum / 2] == 0) {
    const Entry& entry = at(sum);
    std::vector<Sum> parts = entry.trees.size() == 1 ? entry.options[0] : entry.trees;
    for (Sum& part : parts) part = write_entry(part, written, contents);
    // A length of 0 stands for a sum.
    if (entry.land.empty() == (entry.trees.size() == 1) || entry.land.size() > UINT8_MAX ||
        parts.size() > UINT16_MAX) {
      throw std::logic_error("a tree does not fit the file of trees");
    }
    written[sum / 2] = 2 * contents.entries.size();
    contents.entries.push_back({.first = static_cast<std::uint32_t>(contents.parts.size()),
                                .text = static_cast<std::uint32_t>(contents.text.size()),
                                .count = static_cast<std::uint16_t>(parts.size()),
                                .length = static_cast<std::uint8_t>(entry.land.size()),
                                .lives = static_cast<std::uint8_t>(entry.lives)});
    contents.parts.insert(contents.parts.end(), parts.begin(), parts.end());
    contents.text += entry.land;
  }
  return written[sum / 2] | (sum & 1);
}

// The sum must be new.
Sum Forest::intern(std::vector<Sum> trees) {
  Entry entry;
  for (const Sum tree : trees) {
    const Entry& part = at(tree);
    entry.key = entry.key + part.key;
    entry.height += part.height;
    entry.nimber ^= part.nimber;
    entry.moves += part.moves;
    entry.firm |= part.firm;
  }
  std::ranges::sort(trees);
  entry.trees = std::move(trees);
  bytes_ += sizeof(Entry) + 2 * kMapEntryBytes;
  const Sum sum = 2 * entries_.size();
  return sums_.put(entries_.emplace_back(std::make_unique<Entry>(std::move(entry)))->key, sum);
}

Sum Forest::add(Sum left, Sum right) {
  return left < 2 || right < 2 ? left ^ right : replace(left, 0, right);
}

Sum Forest::replace(Sum sum, Sum removed, Sum added) {
  const Sum star = (sum ^ removed ^ added) & 1;
  const auto found = sums_.find(at(sum).key - at(removed).key + at(added).key);
  if (found) return *found | star;
  std::vector<Sum> trees = at(added).trees;
  std::ranges::set_difference(at(sum).trees, at(removed).trees, std::back_inserter(trees));
  return intern(std::move(trees)) | star;
}

const std::vector<Sum>& Forest::options(Sum sum) {
  std::vector<Sum>& options = at(sum).options[sum & 1];
  if (!options.empty()) return options;
  std::vector<Sum> found;
  if (sum & 1) found.push_back(sum ^ 1);
  for (const Sum tree : at(sum).trees) {
    for (const Sum option : at(tree).options[0]) found.push_back(replace(sum, tree, option));
  }
  sort_distinct(found);
  bytes_ += found.capacity() * sizeof(Sum);
  return options = std::move(found);
}

bool Forest::lost(Sum sum) {
  std::optional<bool>& known = at(sum).lost[sum & 1];
  if (!known)
    known = sum != 0 && std::ranges::none_of(options(sum), [&](Sum o) { return lost(o); });
  return *known;
}

Key Forest::key_of_options(const std::vector<Sum>& options) const {
  std::vector<Key> keys;
  keys.reserve(options.size());
  for (const Sum option : options) keys.push_back(key(option));
  std::ranges::sort(keys);
  Key whole{options.size(), 0};
  for (const Key& each : keys) whole.absorb(each.low, each.high);
  return whole;
}

int Forest::least_missing_nimber(const std::vector<Sum>& options) const {
  std::uint64_t nimbers = 0;
  for (const Sum option : options) nimbers |= std::uint64_t{1} << std::min(nimber(option), 63);
  return std::countr_one(nimbers);
}

// The game with these options is the one sum that `equals` it, or else a new tree. No choice is
// made between two such sums, since it would depend on the order in which lands were met.
Sum Forest::reduce(std::vector<Sum> options) {
  if (options.empty()) return 0;
  sort_distinct(options);
  const Key whole = key_of_options(options);
  if (const auto found = by_options_.find(whole)) return *found;

  const int own = least_missing_nimber(options);
  std::vector<Sum> equal = candidates(options);
  std::erase_if(equal, [&](Sum sum) { return nimber(sum) != own || !equals(options, sum); });
  bytes_ += kMapEntryBytes;
  const Sum sum = equal.size() == 1 ? equal[0] : plant(whole, std::move(options), own);
  return by_options_.put(whole, sum);
}

// Every sum that may equal the game. If the game has options beyond the sum's, the tallest is one
// of them and leads to the sum. Otherwise undoing the move to it, in some tree, gives the sum.
std::vector<Sum> Forest::candidates(const std::vector<Sum>& options) {
  const Sum tallest = std::ranges::max(options, {}, [&](Sum sum) { return height(sum); });
  std::vector<Sum> found = this->options(tallest);
  found.push_back(tallest ^ 1);
  std::vector<Sum> trees;
  for (const Sum option : options) std::ranges::copy(at(option).trees, std::back_inserter(trees));
  sort_distinct(trees);
  for (const Sum tree : trees) {
    for (const Sum after : at(tree).options[0]) {
      if (std::ranges::includes(at(tallest).trees, at(after).trees)) {
        found.push_back(replace(tallest, after, tree));
      }
    }
  }
  sort_distinct(found);
  return found;
}

// Conway's rule: extra options that each lead back to a game do not change it, provided that a
// game which this makes empty is won, as the empty game is.
bool Forest::equals(const std::vector<Sum>& options, Sum simpler) {
  const std::vector<Sum>& fewer = this->options(simpler);
  const auto harmless = [&](Sum option) {
    return std::ranges::binary_search(fewer, option) ||
           std::ranges::binary_search(this->options(option), simpler);
  };
  return std::ranges::includes(options, fewer) && std::ranges::all_of(options, harmless) &&
         (simpler != 0 || std::ranges::any_of(options, [&](Sum option) { return lost(option); }));
}

Sum Forest::plant(Key key, std::vector<Sum> options, int nimber) {
  const Sum tree = 2 * entries_.size();
  Entry& entry = *entries_.emplace_back(std::make_unique<Entry>());
  entry.key = key;
  entry.trees = {tree};
  entry.nimber = nimber;
  entry.moves = static_cast<float>(options.size());
  for (const Sum option : options) entry.height = std::max(entry.height, height(option) + 1);
  bytes_ += sizeof(Entry) + 3 * kMapEntryBytes + options.capacity() * sizeof(Sum);
  entry.options[0] = std::move(options);
  sums_.put(key, tree);
  entry.firm = nimber > 1 || lost(tree | nimber);
  return tree;
}

int Forest::spell(Sum sum, std::vector<std::string_view>& lands) const {
  int lives = 0;
  for (const Sum tree : at(sum).trees) {
    lands.push_back(at(tree).land);
    lives += at(tree).lives;
  }
  if (sum % 2 == 0) return lives;
  lands.push_back(kStar);
  return lives + 2;
}

}  // namespace sprouts::misere

// The values of the commonest small lands, in a file that is made when the kernel is compiled. A
// forest copies from it the trees that it needs, and works out for itself any land that is missing.
//
//   header | a hash table of lands | entries | their parts | their spellings
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "misere/sum_map.hpp"

namespace sprouts::misere {

class Grove {
 public:
  // Here a Sum is twice the index of an entry, plus 1 for *1. The first entry is the empty sum.
  struct Entry {
    std::uint32_t first;  // of its parts: the options of a tree, or else the trees of a sum
    std::uint32_t text;   // where a tree's land is spelled
    std::uint16_t count;
    std::uint8_t length;  // 0 for a sum
    std::uint8_t lives;
  };
  struct Contents {
    std::vector<std::pair<Key, Sum>> lands;
    std::vector<Entry> entries{{}};
    std::vector<Sum> parts;
    std::string text;
  };

  // `file` must outlast the grove. Throws if it is damaged, or is for the other rules.
  Grove(std::string_view file, bool loops);
  static std::string write(const Contents& contents, bool loops, int small);

  [[nodiscard]] std::optional<Sum> find(Key key) const {
    for (std::size_t at = home(key, header_.homes); slots_[at].sum != kFree; ++at) {
      const Slot& slot = slots_[at];
      if (slot.low == key.low && slot.high == static_cast<std::uint32_t>(key.high)) return slot.sum;
    }
    return std::nullopt;
  }
  [[nodiscard]] const Entry& entry(Sum sum) const { return entries_[sum / 2]; }
  [[nodiscard]] std::span<const Sum> parts(const Entry& entry) const {
    return parts_.subspan(entry.first, entry.count);
  }
  [[nodiscard]] std::string_view land(const Entry& entry) const {
    return text_.substr(entry.text, entry.length);
  }
  [[nodiscard]] std::size_t entries() const { return entries_.size(); }
  // No land in it is larger.
  [[nodiscard]] int small() const { return header_.small; }

 private:
  static constexpr Sum kFree = UINT32_MAX;

  struct Header {
    Key checksum;  // of all that follows
    std::uint16_t loops;
    std::uint16_t small;
    std::uint32_t homes;  // the slots past these take the overflow, and the last is free
    std::uint64_t slots;
    std::uint64_t entries;
    std::uint64_t parts;
  };
  // With 96 bits compared, 10^12 look-ups go wrong with probability about 10^-16.
  struct Slot {
    std::uint64_t low = 0;
    std::uint32_t high = 0;
    Sum sum = kFree;
  };

  static std::size_t home(Key key, std::size_t homes) { return (key.high >> 32) * homes >> 32; }

  Header header_{};
  std::span<const Slot> slots_;
  std::span<const Entry> entries_;
  std::span<const Sum> parts_;
  std::string_view text_;
};

}  // namespace sprouts::misere

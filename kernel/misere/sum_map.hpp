// Sums of trees by key, in one array. The forest spends much of its time on these look-ups.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "common/key.hpp"

namespace sprouts::misere {

// A sum of trees, numbered by its forest. The lowest bit stands for *1, so 0 and 1 are *0 and *1.
using Sum = std::uint32_t;

class SumMap {
 public:
  [[nodiscard]] std::optional<Sum> find(Key key) const {
    const Slot& slot = slots_[place(key)];
    return slot.used ? std::optional(slot.sum) : std::nullopt;
  }

  // Returns `sum`.
  Sum put(Key key, Sum sum) {
    if (3 * ++count_ > 2 * slots_.size()) {
      for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
        if (slot.used) slots_[place(slot.key)] = slot;
      }
    }
    slots_[place(key)] = {key, sum, true};
    return sum;
  }

  template <class Use>
  void for_each(Use use) const {
    for (const Slot& slot : slots_) {
      if (slot.used) use(slot.key, slot.sum);
    }
  }

 private:
  struct Slot {
    Key key;
    Sum sum = 0;
    bool used = false;
  };

  // The slot that holds the key, or else the free one where it belongs.
  [[nodiscard]] std::size_t place(Key key) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = key.high & mask;
    while (slots_[at].used && slots_[at].key != key) at = (at + 1) & mask;
    return at;
  }

  std::vector<Slot> slots_ = std::vector<Slot>(64);
  std::size_t count_ = 0;
};

}  // namespace sprouts::misere

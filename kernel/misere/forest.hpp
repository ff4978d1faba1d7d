// Reduced trees of small lands (docs/misere.md). Two lands with one reduced tree may replace each
// other in any misère sum. A tree that is a sum of others is kept as that sum, so sums are never
// multiplied out, and *1 + *1 = 0 leaves only the parity of the *1's.
#pragma once

#include <memory>
#include <optional>

#include "misere/grove.hpp"
#include "position/mover.hpp"

namespace sprouts::misere {

// Lives plus live spots, but 3 for `22`. No move raises it, so a small land leaves only small ones.
int size_of(const LandView& land);

inline constexpr int kUsualSmall = 16;
inline constexpr int kLargestSmall = 24;

class Forest {
 public:
  // Lands of size up to `small` get trees. A grove of larger lands is not used, since it might
  // spell a tree by one of those.
  Forest(Mover& mover, int small, const Grove* grove = nullptr);

  [[nodiscard]] bool is_small(const LandView& land) const {
    // A spot has at most three lives, and each life at most one spot.
    return 4 * land.lives <= 3 * small_ && (2 * land.lives <= small_ || size_of(land) <= small_);
  }
  // `land` must be small. This plays moves, so the parts of the mover's last move become invalid.
  Sum value(const Land& land);
  // The value of a small land that was met before, or is in the grove.
  std::optional<Sum> known(Key land) {
    const auto grown = grove_ != nullptr ? grove_->find(land) : std::nullopt;
    return grown ? transplant(*grown) : by_land_.find(land);
  }

  Sum add(Sum left, Sum right);
  // The trees of `removed` must all be in `sum`.
  Sum replace(Sum sum, Sum removed, Sum added);
  // Sorted and distinct. The list stays in place until `clear`.
  const std::vector<Sum>& options(Sum sum);

  // Keys follow from the trees alone, so they are the same in every forest.
  [[nodiscard]] Key key(Sum sum) const { return key(sum, 0); }
  [[nodiscard]] Key key(Sum left, Sum right) const {
    return at(left).key + at(right).key + ((left ^ right) & 1 ? kStarKey : Key{});
  }
  // Appends real lands whose values add up to `sum`, and returns their lives.
  int spell(Sum sum, std::vector<std::string_view>& lands) const;

  // The nimber in normal play, and whether the sum is firm, meaning that its misère winner seems to
  // follow that nimber. Firmness is for guesses only.
  [[nodiscard]] int nimber(Sum sum) const { return at(sum).nimber ^ static_cast<int>(sum & 1); }
  [[nodiscard]] bool firm(Sum sum) const { return at(sum).firm; }
  [[nodiscard]] const std::vector<Sum>& trees(Sum sum) const { return at(sum).trees; }
  [[nodiscard]] float moves(Sum sum) const { return at(sum).moves; }
  [[nodiscard]] int height(Sum sum) const { return at(sum).height + static_cast<int>(sum & 1); }

  // Decides a sum by trying all its moves. That is quick enough only for the value of one land.
  bool lost(Sum sum);
  // *2, for guesses only: it may have no land yet to spell it.
  Sum heap_of_two() { return reduce({0, 1}); }

  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  void clear();
  // The lands that it has worked out itself, as a grove would hold them.
  [[nodiscard]] Grove::Contents contents() const;

 private:
  static constexpr Key kStarKey{0x452821e638d01377, 0xbe5466cf34e90c6d};

  // A sum without its *1.
  struct Entry {
    Key key;
    std::vector<Sum> trees;                   // sorted; a single tree lists itself
    std::array<std::vector<Sum>, 2> options;  // without and with *1; filled on first use
    std::array<std::optional<bool>, 2> lost;
    int height = 0;
    int nimber = 0;
    float moves = 0;
    bool firm = false;
    // Of a single tree: the land of fewest lives that was seen to have it.
    int lives = 0;
    std::string land;
  };

  [[nodiscard]] const Entry& at(Sum sum) const { return *entries_[sum / 2]; }
  Entry& at(Sum sum) { return *entries_[sum / 2]; }
  // From the grove's numbering to the forest's.
  Sum transplant(Sum grown) {
    const Sum sum = transplanted_[grown / 2];
    return (sum != 0 || grown < 2 ? sum : copy_entry(grown)) | (grown & 1);
  }
  Sum copy_entry(Sum grown);
  Sum write_entry(Sum sum, std::vector<Sum>& written, Grove::Contents& contents) const;
  [[nodiscard]] Key key_of_options(const std::vector<Sum>& options) const;
  [[nodiscard]] int least_missing_nimber(const std::vector<Sum>& options) const;
  Sum intern(std::vector<Sum> trees);
  Sum reduce(std::vector<Sum> options);
  std::vector<Sum> candidates(const std::vector<Sum>& options);
  bool equals(const std::vector<Sum>& options, Sum simpler);
  Sum plant(Key key, std::vector<Sum> options, int nimber);

  Mover& mover_;
  int small_;
  const Grove* grove_;
  std::vector<Sum> transplanted_;  // by the grove's entry; 0 until it is copied
  std::vector<std::unique_ptr<Entry>> entries_;
  SumMap sums_;
  SumMap by_options_;
  SumMap by_land_;
  std::size_t bytes_ = 0;
};

}  // namespace sprouts::misere

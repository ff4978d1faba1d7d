// How threads that are in one couple divide its options. A lost couple needs them all, so there the
// threads spread out. A won couple needs only one, so there they stay together and spread deeper
// down. This orders the search and decides nothing.
#pragma once

#include "common/key.hpp"
#include "common/rough.hpp"

namespace sprouts {

class Spread {
 public:
  Spread() = default;
  // `chance` is the guide's, that the couple is lost.
  explicit Spread(float chance) { set_odds(odds_of(chance)); }
  // For an option of the couple `above`, which is likelier to be lost if that is won.
  Spread(float chance, const Spread& above) {
    set_odds(odds_of(chance) * rough_power(kParity, 1 - 2 * above.lost_));
  }

  // How many times as costly an option looks for the `threads` inside it.
  [[nodiscard]] float penalty(int threads) const {
    return threads == 0
               ? 1
               : 1 + kLeastPenalty *
                         rough_exp2(doublings_ + rough_log2(static_cast<float>(threads)) / 2);
  }
  // Workers hear of each other a slice late. So that two in one couple begin with different
  // options, each prices them with a factor of its own.
  [[nodiscard]] float dislike(Key option, std::uint32_t worker) const {
    return rough_exp2(doublings_ * static_cast<float>(mix(option.low + worker) >> 56) / 256);
  }

 private:
  static float odds_of(float chance) {
    return (chance + kLeastChance) / (1 + kLeastChance - chance);
  }
  void set_odds(float odds) {
    lost_ = odds / (1 + odds);
    doublings_ = kMostDoublings * lost_;
  }

  static constexpr float kLeastChance = 0.02F;
  static constexpr float kParity = 10;  // a factor on the odds, under a couple that is surely won
  static constexpr float kLeastPenalty = 2;
  static constexpr float kMostDoublings = 16;  // of the penalty, in a couple that is surely lost

  float lost_ = 0;
  float doublings_ = 0;
};

}  // namespace sprouts

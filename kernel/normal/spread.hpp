// How threads that are in one couple divide its options. A lost couple needs them all, so there the
// threads spread out. A won couple needs only one, so there they stay together and spread deeper
// down. This orders the search and decides nothing.
#pragma once

#include "common/key.hpp"
#include "common/rough.hpp"

namespace sprouts {

// Threads that hear of each other promptly repeat little of each other's work. So they keep closer
// to the guide's choice than those that hear late.
class Spread {
 public:
  Spread() = default;
  // `chance` is the guide's, that the couple is lost. For an option of the couple `above`, that is
  // likelier if `above` is won.
  Spread(float chance, const Spread* above, bool prompt) : prompt_(prompt) {
    float odds = (chance + kLeastChance) / (1 + kLeastChance - chance);
    if (above != nullptr) {
      odds *= rough_power(prompt ? kPromptParity : kParity, 1 - 2 * above->lost_);
    }
    lost_ = odds / (1 + odds);
    doublings_ = kDoublings * lost_ * (prompt ? 2 * lost_ : 1);
  }

  // How many times as costly an option looks for the `threads` inside it. One with a large
  // `to_lose` has work for them all.
  [[nodiscard]] float penalty(int threads, float to_lose) const {
    if (threads == 0) return 1;
    const float cramped = kLargePenalty + (kSmallPenalty - kLargePenalty) * smallness(to_lose);
    return 1 + cramped * rough_exp2(doublings_ + rough_log2(static_cast<float>(threads)) / 2);
  }
  // Workers hear of each other a slice late. So that two in one couple begin with different
  // options, each prices them with a factor of its own. That overrules the guide, so it fades with
  // the couple's `work`: by then the busy marks have arrived.
  [[nodiscard]] float dislike(Key option, std::uint32_t worker, float work) const {
    const float draw = static_cast<float>(mix(option.low + worker) >> 56) / 256;
    return rough_exp2(doublings_ * smallness(work) * draw);
  }

 private:
  // Where news is late, no couple is large enough to outlast the wait for it.
  [[nodiscard]] float smallness(float work) const {
    return prompt_ ? 1 / (1 + work / kMiddlingWork) : 1;
  }

  static constexpr float kLeastChance = 0.02F;
  // Factors on the odds, under a couple that is surely won.
  static constexpr float kParity = 10;
  static constexpr float kPromptParity = 30;
  // For one thread in a small option and in a large one, of a couple that is surely won.
  static constexpr float kSmallPenalty = 2;
  static constexpr float kLargePenalty = 0.06F;
  static constexpr float kMiddlingWork = 30'000;
  // Of the penalty, in a couple that is surely lost. Prompt news makes it twice as many there, and
  // fewer in one that is likelier to be won.
  static constexpr float kDoublings = 16;

  float lost_ = 0;
  float doublings_ = 0;
  bool prompt_ = true;
};

}  // namespace sprouts

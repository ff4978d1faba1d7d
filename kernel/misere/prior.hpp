// The constants that turn guesses about a misère position into proof numbers. The search takes
// turns with a few sets of them, and docs/misere.md says why.
#pragma once

#include "common/key.hpp"
#include "common/rough.hpp"

namespace sprouts::misere {

struct Traits {
  float moves;       // of the large lands, in doublings
  float lives;       // of the large lands
  float beside;      // those of them that lie outside the largest land
  float tree_moves;  // in doublings
  float height;      // of the trees
  float effort;      // the guide's guess at the children for its proof, in doublings
  float unneeded;    // the guide's odds against a small proof using it, in doublings
};

// A cost is a power of two, whose exponent is linear in the traits.
struct CostModel {
  float base;
  Traits weights;

  [[nodiscard]] float cost(const Traits& own) const {
    const float exponent = base + weights.moves * own.moves + weights.lives * own.lives +
                           weights.beside * own.beside + weights.tree_moves * own.tree_moves +
                           weights.height * own.height + weights.effort * own.effort +
                           weights.unneeded * own.unneeded;
    return rough_exp2(std::min(exponent, 70.0F));
  }
};

struct Pricing {
  // Added to the key of an open position, so that each pricing keeps its own proof numbers.
  Key salt;
  CostModel to_lose;
  CostModel to_win;
  float most_unneeded;    // in doublings
  float odds_share;       // a factor on the guide's odds of a loss, in doublings
  float precedent_share;  // how much the precedents count beside the guide
  float chance_power;     // an unlikely loss looks dearer, by this power of its chance
  float least_chance;     // added to that chance, since the guide is often too sure
  // A factor on the sum that gives `to_lose`, so that a deep proof gives way to a shallow one.
  float toll;
  // Each child generated under an open position adds this, times its doubt, to its `to_lose`.
  float surcharge;
  // An option's `to_lose` is handicapped by this power of its doubt times its rank by hope.
  float handicap_power;
  // An option's hope is its `to_lose`, times this power of the odds against a proof using it.
  float rarity_power;
  // The search stays in an option until it looks this many times as dear as the runner-up.
  float patience;
};

// Follows the guide: an option that it has entered looks far cheaper than one that it has not.
inline constexpr Pricing kBold{.salt = {0x9216d5d98979fb1b, 0xd1310ba698dfb5ac},
                               .to_lose = {0.6F, {1.09F, 0.13F, 0.08F, 0.19F, 0.09F, 0.3F, 0.25F}},
                               .to_win = {-2, {0.7F, 0.06F, 0.13F, 0.14F, 0.07F, 0.1F, 0.02F}},
                               .most_unneeded = 6.5F,
                               .odds_share = 1,
                               .precedent_share = 0.65F,
                               .chance_power = -0.7F,
                               .least_chance = 0.12F,
                               .toll = 1.35F,
                               .surcharge = 1,
                               .handicap_power = 1.1F,
                               .rarity_power = 0.3F,
                               .patience = 1.25F};
// Takes the bold one's turns early in a search. It was fitted on middling positions that the guide
// had not seen.
inline constexpr Pricing kBrisk{.salt = {0x2ffd72dbd01adfb7, 0xb8e1afed6a267e96},
                                .to_lose = {1.5F, {1.06F, 0.085F, 0, 0.26F, 0.09F, 0.42F, 0.31F}},
                                .to_win = {-2, {0.84F, 0.03F, 0.125F, 0.14F, 0.07F, 0.02F, 0.02F}},
                                .most_unneeded = 6.5F,
                                .odds_share = 1.22F,
                                .precedent_share = 0.67F,
                                .chance_power = -0.93F,
                                .least_chance = 0.08F,
                                .toll = 1.47F,
                                .surcharge = 0.47F,
                                .handicap_power = 0.69F,
                                .rarity_power = 0.18F,
                                .patience = 1.37F};
// Tries many options, and so finds those that the known facts have nearly settled.
inline constexpr Pricing kWary{.salt = {},
                               .to_lose = {-2.4F, {0.92F, 0.04F, 0.15F, 0.3F, 0.1F, 0, 1}},
                               .to_win = {-3, {0.62F, 0.04F, 0.15F, 0.3F, 0.1F, 0, 0}},
                               .most_unneeded = 1.5F,
                               .odds_share = 1,
                               .precedent_share = 1,
                               .chance_power = -0.5F,
                               .least_chance = 0.014F,
                               .toll = 1,
                               .surcharge = 0,
                               .handicap_power = 0,
                               .rarity_power = 0.3F,
                               .patience = 1.25F};

// Below one root, the bold search gets this many children, and then this share of the wary one's.
inline constexpr double kBoldStart = 5e6;
inline constexpr double kBoldShare = 0.7;
inline constexpr std::uint64_t kChildrenInTurn = 1 << 20;
inline constexpr std::uint64_t kBriskChildren = 30'000'000;  // of one thread

// Without weights: the odds that a position is lost, in doublings.
inline constexpr float kUnguidedOdds = -3;
inline constexpr float kLeastChance = 0.014F;  // in a hope, and in `to_win`
inline constexpr float kWinChancePower = -0.43F;
inline constexpr int kRanked = 13;  // later options all have this rank

// How far to doubt that an option belongs in the proof, from the chances that a small proof uses it
// and that it is lost.
inline float doubt_of(float needed, float chance) {
  return std::min(2.25F - needed - chance, 1.0F);
}

// An option's `to_win` may always grow by this factor, so that each visit does some work.
inline constexpr double kSumSlack = 1.2;

}  // namespace sprouts::misere

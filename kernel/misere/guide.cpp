#include "misere/guide.hpp"

#include "common/rough.hpp"
#include "guide/network.hpp"

namespace sprouts::misere {
namespace {

constexpr std::size_t kMostKeptBytes = std::size_t{16} << 20;
constexpr std::size_t kWorkPerGuessedLife = 8;  // for a PollTimer

// The caps keep the costs of huge positions finite.
Traits size_traits(const LandView& view, const Scene::Outline& outline, const Forest& forest) {
  float moves = 1;
  for (const Shape* shape : view.shapes) moves += shape->rough_moves;
  return {.moves = std::min(rough_log2(moves), 30.0F),
          .lives = static_cast<float>(std::min(outline.lives, 200)),
          .beside = static_cast<float>(std::min(outline.lives - outline.largest, 40)),
          .tree_moves = rough_log2(1 + forest.moves(outline.trees)),
          .height = static_cast<float>(std::min(forest.height(outline.trees), 40)),
          .effort = 0,
          .unneeded = 0};
}

}  // namespace

Guide::Guide(Atlas& atlas, const Weights* weights, std::size_t memory, std::uint64_t seed)
    : atlas_(atlas),
      weights_(weights),
      scene_(atlas),
      precedents_(memory / 2),
      mask_(std::bit_floor(std::min(memory / 2, kMostKeptBytes) / sizeof(Opinion)) - 1),
      kept_((mask_ + 1) * sizeof(Opinion)),
      seed_(seed) {}

void Guide::restart(std::uint64_t seed, const Weights* weights) {
  weights_ = weights;
  precedents_.clear();
  kept_ = Pages(kept_.bytes());
  seed_ = seed;
}

Guide::Opinion Guide::judge(const LandView& view, const Pricing& pricing) {
  const Scene::Outline& outline = scene_.outline();
  const Precedents::Case met = Precedents::case_of(outline.lands, outline.trees, atlas_.forest());
  precedents_.prefetch(met);
  Traits traits = size_traits(view, outline, atlas_.forest());
  float odds = kUnguidedOdds;
  float against = rough_exp2(pricing.most_unneeded);
  if (weights_ != nullptr) {
    ShapeBook& book = atlas_.mover().book();
    book.poll_after(kWorkPerGuessedLife * view.lives);
    for (const Shape* shape : scene_.stand_ins()) {
      if (shape->embedding != nullptr) continue;
      embed_shape(*weights_, scene_.describe(*shape), *shape, book.arena());
    }
    const Outputs outputs = evaluate(*weights_, view, book.arena());
    odds = confine(kDoublingsPerLogit * outputs[kLostOutput], -20, 20);
    against = rough_exp2(
        confine(-kDoublingsPerLogit * outputs[kNeededOutput], -20, pricing.most_unneeded));
    traits.effort = confine(outputs[kEffortOutput] + kUsualEffort, 0, 32);
  }
  traits.unneeded = rough_log2(1 + against);
  const float noise = seed_ == 0 ? 1 : 0.9F + (mix(met + mix(seed_)) >> 56) / 1280.0F;
  const Estimate cost{pricing.to_lose.cost(traits) * noise, pricing.to_win.cost(traits)};
  return {
      met, 0, cost, odds, 1 / (1 + against), rough_exp2(pricing.rarity_power * traits.unneeded)};
}

Guess Guide::weigh(const Opinion& opinion, const Pricing& pricing) const {
  const float odds =
      pricing.odds_share * opinion.odds + pricing.precedent_share * precedents_.weight(opinion.met);
  const float chance = 1 / (1 + rough_exp2(-odds));
  const Estimate estimate{
      opinion.cost.to_lose * rough_power(chance + pricing.least_chance, pricing.chance_power),
      opinion.cost.to_win * rough_power(1 - chance + kLeastChance, kWinChancePower)};
  const float dear =
      opinion.cost.to_lose * rough_power(chance + kLeastChance, pricing.chance_power);
  return {estimate, opinion.rarity * dear, doubt_of(opinion.needed, chance)};
}

Guess Guide::guess(const Position& position, const Turn& turn, const Pricing& pricing) {
  const Key key = turn.key + pricing.salt;
  Opinion& kept = slot(key);
  const auto check = static_cast<std::uint32_t>(key.low);
  // An empty slot holds zeros, which would read as a proof, so it must never count as a hit.
  if (kept.check != check || kept.cost.lost()) {
    kept = judge(scene_.view(position, turn), pricing);
    kept.check = check;
  }
  return weigh(kept, pricing);
}

}  // namespace sprouts::misere

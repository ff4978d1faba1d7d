// Fits the guide to some lessons with Adam, a batch at a time. A seed gives the same weights again.
#pragma once

#include <random>

#include "training/gradient.hpp"

namespace sprouts::training {

class Trainer {
 public:
  // `start` is a guide to go on from, or empty to begin afresh.
  Trainer(const Lessons& lessons, std::string_view start, double epochs, std::uint64_t seed);

  // Takes up to that many steps, and returns the share of all steps that is done.
  double advance(int steps);
  // The score on lessons that training is never shown.
  Tally examine();
  [[nodiscard]] std::string weights() const;

 private:
  void begin_afresh();
  void begin_from(const Weights& weights);
  void step();

  const Lessons& lessons_;
  std::mt19937_64 random_;
  std::vector<std::uint32_t> exam_;
  std::vector<std::uint32_t> course_;  // each lesson as often as its weight
  std::size_t shown_ = 0;              // of the course, in this pass
  std::size_t steps_ = 0;
  std::size_t all_steps_;
  float top_rate_;
  Gradient gradient_;
  Parameters parameters_{};
  Parameters slopes_{};
  Parameters means_{};                               // of the recent slopes
  Parameters squares_{};                             // and of their squares
  std::array<std::size_t, kFeatureRows> updated_{};  // by row: the last step that changed it
};

}  // namespace sprouts::training

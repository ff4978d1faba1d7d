// How much longer a thread stays in a couple when many others are on the same target. They repeat
// each other's work, so that work says less about what the couple costs. They also keep changing
// each other's proof numbers, and a thread that followed every change would do little but list
// options again. This orders the search and decides nothing.
#pragma once

namespace sprouts {

struct Persistence {
  // Fewer search as a single thread does.
  static constexpr int kLeastThreads = 32;

  // `threads` counts those of every worker. With `prompt` news, the work of all of them is added
  // up.
  Persistence(int threads, bool prompt) {
    if (threads < kLeastThreads) return;
    least_stay = 4;
    surcharge = prompt ? 0.15F : 0.5F;
    patience = 1.3F;
  }

  // Children to generate below a couple, for each listed option, before its thresholds count. The
  // same holds one level down, so a thread goes on down until it has proved something.
  float least_stay = 0;
  // Factors on those of the `Temper`.
  float surcharge = 1;
  float patience = 1;
};

}  // namespace sprouts

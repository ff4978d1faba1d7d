// What a thread keeps to save time: shapes, with the order of their moves, and guesses.
#pragma once

#include <memory>

#include "normal/prior.hpp"
#include "position/mover.hpp"

namespace sprouts {

struct Caches {
  struct Guess {
    std::uint64_t check;
    Prior prior;
  };

  Caches(bool loops, std::size_t guess_bytes)
      : loops(loops),
        mover(loops),
        guess_mask(std::bit_floor(guess_bytes / sizeof(Guess)) - 1),
        guesses((guess_mask + 1) * sizeof(Guess)) {}

  Guess& guess_slot(Key key) { return guesses.as<Guess>()[key.high & guess_mask]; }

  // Simulated threads share their caches, so none may empty them. Each moves on to these instead.
  const std::shared_ptr<Caches>& successor() {
    if (!next) next = std::make_shared<Caches>(loops, guesses.bytes());
    return next;
  }

  bool loops;
  Mover mover;
  std::size_t guess_mask;
  Pages guesses;
  std::shared_ptr<Caches> next;
};

}  // namespace sprouts

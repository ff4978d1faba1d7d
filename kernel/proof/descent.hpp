// Chooses a first proof in one pass from the claims down, a batch of rows at a time. It holds only
// the rows chosen, their first users and the ways of one batch, so it reaches any size, and those
// rows are all that it takes to go on after a stop.
#pragma once

#include "proof/graph.hpp"

namespace sprouts::proof {

class Descent {
 public:
  Descent(Rows& rows, std::string_view guide, int threads, std::size_t memory)
      : graph_(rows, guide, threads, memory), open_(kMaxLives + 1) {}

  // Call one of these first. Each returns false, leaving the descent unfit for use, if the rows do
  // not hold or support what it is given.
  bool begin(const std::vector<Claim>& claims);
  bool resume(const std::vector<Fact>& open, const std::vector<Fact>& done);
  // Meets the needs of a batch of open rows. If it throws, nothing has changed.
  void advance(const Graph::Mend& mend);

  // The rows whose needs are not yet met, and the others, by falling lives.
  [[nodiscard]] std::vector<Fact> open() const;
  [[nodiscard]] const std::vector<Fact>& done() const { return done_; }
  // For each row of a complete proof, as in `done`: 1, plus its share of each row that was chosen
  // for it. Rows that it found chosen, and all that `resume` was given, add nothing.
  [[nodiscard]] std::vector<float> burdens();
  [[nodiscard]] std::size_t size() const { return size_; }
  // Of the largest open row, or 0 if the proof is complete.
  [[nodiscard]] int lives() const;

 private:
  struct Use {
    RowId row, user;
    auto operator<=>(const Use&) const = default;
  };

  void choose();
  void note_uses();
  void cover_greedily();
  void drop_spare_rows();
  [[nodiscard]] Index way_without(Index need, Index banned) const;
  void pick(Index need, Index way);

  Graph graph_;
  std::vector<std::vector<Fact>> open_;  // by lives
  std::vector<Fact> done_;
  std::size_t size_ = 0;
  std::vector<Use> first_uses_;  // by batch, and then by row

  std::vector<Index> picked_;  // by need of the batch
  std::vector<Index> uses_;    // by node: the picked ways that hold it
};

}  // namespace sprouts::proof

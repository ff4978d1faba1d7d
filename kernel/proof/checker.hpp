// The rule that a row must meet (docs/proofs.md). It looks a few moves ahead and never searches.
#pragma once

#include <map>
#include <optional>

#include "common/bounds.hpp"
#include "proof/rows.hpp"

namespace sprouts::proof {

struct Fault {
  std::optional<std::string> move;  // the position after a move that has no answer,
  int nimber;                       // or else a smaller nimber that no move reaches
};

// Shows that a land lacks a nimber, though no move to that nimber is known.
struct Bound {
  struct Premise {
    std::vector<Land> lands;
    int lacks;  // the nimber that their sum must not have
  };
  std::vector<Premise> premises;
  std::vector<Land> beside;  // the lands with rows that stand beside the bounded one
};

class Checker {
 public:
  Checker(const Rows& rows, bool bounds) : finder_(rows), depth_(bounds ? kBoundsDeep : 0) {}

  // What keeps (land, nimber) from holding, given the rows of smaller lands: at most `most` faults.
  std::vector<Fault> faults(std::string_view land, int nimber, std::size_t most);
  // The xor of the rows of the position's lands, if each has one.
  std::optional<int> value(std::string_view position);
  // Whether the rows show that the position does not have this nimber.
  bool differs(std::string_view position, int nimber);
  // For a land with no row. The premises hold, with at most `depth` - 1 bounds below each.
  std::optional<Bound> bound(const Land& land, int nimber, int depth);
  // For those who call `bound`, whose lands must come from this finder's mover.
  Finder& finder() { return finder_; }
  // For after the rows were cleared.
  void forget() { answered_.assign(1, {}); }

 private:
  struct Couple {
    Key land;
    int nimber = -1;
  };

  // A land with no row, and for each heap that a move can leave beside it, the lands that make it.
  struct Beside {
    Land land;
    std::map<int, std::vector<Land>> heaps;
  };

  std::vector<Land> adopt(std::string_view position);
  std::optional<Bound> bound_within(const Beside& beside, int depth);
  bool differs_deeply(std::span<const Land> lands, int nimber, int depth);
  std::optional<int> value(std::span<const Land> lands, bool exact);
  bool differs(std::span<const Land> lands, int nimber, bool exact, int depth = 0);
  bool reaches(const Land& land, int nimber, bool exact);

  Finder finder_;
  int depth_;
  // Replies found lately. Neighbouring rows share many children, and rows are never taken away.
  std::vector<Couple> answered_{1};
};

}  // namespace sprouts::proof

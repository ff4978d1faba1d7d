// Positions as misère play sees them: large lands beside a sum of trees.
#pragma once

#include "misere/forest.hpp"

namespace sprouts::misere {

// Valid until `Atlas::forget`.
struct Position {
  std::vector<Land> lands;  // the large ones, by rising key
  Sum trees = 0;
};

// A move in a position, with the key of the child that it reaches.
struct Turn {
  Key key;
  const Move* move;      // null for a move in the trees
  std::uint32_t target;  // the land's index, or the tree
  std::uint32_t detail;  // the region's index, or the sum that the tree becomes
};

class Atlas {
 public:
  Atlas(bool loops, int small, const Grove* grove = nullptr)
      : mover_(loops), forest_(mover_, small, grove) {}

  Position read(std::string_view position);
  // The canonical string of a real position of equal value, and its lives.
  std::pair<std::string, int> spell(const Position& position);

  [[nodiscard]] Key key(const Position& position) const {
    return key_of(position.lands) + forest_.key(position.trees);
  }

  // Lists turns until one `wins`, and returns that one; if none does, `listed` holds them all, and
  // children may repeat. Each key is shown to `expect` a little before it is asked about.
  //
  // Most positions are won, by the kind of move that won lately. So each shape keeps its winning
  // moves at the front of its list, and the regions take turns.
  template <class Expect, class Wins>
  const Turn* find_turn(const Position& position, std::vector<Turn>& listed, Expect expect,
                        Wins wins) {
    const Key lands = key_of(position.lands);
    list_tree_turns(position, listed);
    for (const Turn& turn : listed) expect(turn.key);
    std::size_t asked = 0;
    const auto any_wins = [&](std::size_t until) {
      while (asked < until && !wins(listed[asked].key)) ++asked;
      return asked < until;
    };
    for (std::uint32_t index = 0; index < position.lands.size(); ++index) {
      const Land& land = position.lands[index];
      if (index > 0 && land.key == position.lands[index - 1].key) continue;
      for (std::size_t rank = 0, most = most_moves(land); rank < most; ++rank) {
        for (std::uint32_t region = 0; region < land.shapes.size(); ++region) {
          if (rank >= land.shapes[region]->move_count) continue;
          Turn turn{lands - land.key, land.shapes[region]->moves[rank], index, region};
          turn.key = turn.key + key_left(position, turn);
          expect(listed.emplace_back(turn).key);
          if (any_wins(listed.size() - 1)) return promote(position, listed[asked]);
        }
      }
    }
    return any_wins(listed.size()) ? promote(position, listed[asked]) : nullptr;
  }
  // One turn for each child.
  std::vector<Turn> turns(const Position& position);
  void play(const Position& position, const Turn& turn, Position& child);
  // Shows `use` each large land of the child, without a copy, and returns the child's trees.
  template <class Use>
  Sum peek(const Position& position, const Turn& turn, Use use) {
    for (std::size_t index = 0; index < position.lands.size(); ++index) {
      if (turn.move == nullptr || index != turn.target) use(position.lands[index].view());
    }
    if (turn.move == nullptr) return forest_.replace(position.trees, turn.target, turn.detail);
    const Sum trees = split(position.lands[turn.target], turn.detail, *turn.move,
                            [&](const Part& part) { use(mover_.view(part)); });
    return forest_.add(position.trees, trees);
  }
  // Plays a move. Calls `use` for each large land that it leaves, and returns the sum of the small.
  template <class Use>
  Sum split(const Land& land, int region, const Move& move, Use use) {
    Sum trees = 0;
    unvalued_.clear();
    for (const Part& part : mover_.play(land, region, move)) {
      if (!forest_.is_small(mover_.view(part))) {
        use(part);
      } else if (const auto known = forest_.known(part.key)) {
        trees = forest_.add(trees, *known);
      } else {
        mover_.extract(part, unvalued_.emplace_back());
      }
    }
    for (const Land& small : unvalued_) trees = forest_.add(trees, forest_.value(small));
    return trees;
  }

  Forest& forest() { return forest_; }
  Mover& mover() { return mover_; }
  [[nodiscard]] std::size_t bytes() { return forest_.bytes() + mover_.book().bytes(); }
  // What it holds beside the shapes, with the list being made: the part that a Watch must be told.
  [[nodiscard]] std::size_t held() const {
    return forest_.bytes() + 2 * listed_.size() * sizeof(Turn) + seen_.bytes();
  }
  // Limits the memory of a call that lists moves outside a search.
  [[nodiscard]] Watch watch(std::size_t memory = Watch::memory_limit()) const {
    return Watch({}, memory, [this] { return held(); });
  }
  // Frees the shapes, and then the trees if they take over `keep` bytes.
  void forget(std::size_t keep);

 private:
  static constexpr std::size_t kWorkPerSum = 8;  // for a PollTimer

  void list_tree_turns(const Position& position, std::vector<Turn>& listed);
  std::size_t most_moves(const Land& land);
  Key key_left(const Position& position, const Turn& turn);
  static const Turn* promote(const Position& position, const Turn& turn);

  Mover mover_;
  Forest forest_;
  std::vector<Turn> listed_;
  std::vector<Land> unvalued_;
  KeySet seen_;
};

}  // namespace sprouts::misere

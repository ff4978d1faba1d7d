// Works every part of the kernel hard, for builds with a sanitizer. Prints what it finds.
#include <fstream>
#include <iostream>
#include <iterator>
#include <random>

#include "normal/solver.hpp"
#include "position/children.hpp"
#include "position/notation.hpp"

namespace {

using namespace sprouts;

// Plays random games, and feeds the parser each position with one sign changed.
int play_and_mangle(bool loops) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  const auto mover = std::make_unique<Mover>(loops);
  const std::string signs = "012*.|+!}]abAB(n)9";
  int refused = 0;
  for (int game = 0; game < 30; ++game) {
    std::vector<std::string> next{"0*" + std::to_string(2 + game % 9)};
    while (!next.empty()) {
      std::string position = next[random() % next.size()];
      next = children(*mover, position);
      position[random() % position.size()] = signs[random() % signs.size()];
      try {
        canonical(position);
      } catch (const NotationError&) {
        ++refused;
      }
    }
  }
  return refused;
}

// The longest boundary and the most regions that the limit allows fill every fixed array.
void reach_the_limits(const std::string& guide) {
  std::string ring;
  std::string chain = "2n(1)";
  for (int name = 1; name <= kMaxLives; ++name) {
    const std::string letter = "n(" + std::to_string(name) + ")";
    ring += letter;
    if (name > 1 && name <= kMaxLives - 2) chain += "|n(" + std::to_string(name - 1) + ")" + letter;
  }
  chain += "|2n(" + std::to_string(kMaxLives - 2) + ")";
  Solver solver(true, 0, 1, 0, guide);
  solver.estimate(ring + "|" + ring, 0);
  solver.search(chain, 0, 1e9, 1);
  solver.search("0*" + std::to_string(kMaxSpots), 0, 1e9, 1);
}

// Makes the calls that a worker makes while its threads search.
bool won_in_pursuit(Solver& solver, const std::string& position) {
  while (true) {
    if (const Estimate found = solver.pursue(position, 0, 0.002); found.proved())
      return found.won();
    for (const Hint& hint : solver.take_hints(4)) solver.add_hint(hint, true);
    for (const Hint& mark : solver.take_marks(0)) {
      solver.add_hint(Crowd::mark(1, mark.key, static_cast<int>(mark.visit.work)), true);
    }
    const Facts facts = solver.take_facts();
    for (std::size_t row = 0; row < facts.keys.size(); ++row) {
      solver.add_key(facts.keys[row], facts.nimbers[row], facts.efforts[row]);
    }
    best_hints(solver.knowledge().visits, 100);
    solver.options(position, 0);
    solver.search(position, 1, 1e9, 1);
  }
}

}  // namespace

// Arguments: the number of threads, and the file of a guide.
int main(int, char** arguments) try {
  const int threads = std::stoi(arguments[1]);
  std::ifstream file(arguments[2], std::ios::binary);
  const std::string guide(std::istreambuf_iterator<char>(file), {});
  if (threads == 1) {
    std::cerr << play_and_mangle(true) + play_and_mangle(false) << " strings refused\n";
    reach_the_limits(guide);
  }
  for (const bool loops : {true, false}) {
    Solver solver(loops, 0, threads, 0, guide);  // So small that its tables evict.
    for (int spots = 1; spots <= (loops ? 14 : 10); ++spots) {
      const std::string start = "0*" + std::to_string(spots);
      std::cout << (threads > 1 && spots % 2 == 0 ? won_in_pursuit(solver, start)
                                                  : solver.search(start, 0, 1e9, UINT64_MAX).won());
      for (const Hint& hint : solver.take_hints(4)) solver.add_hint(hint, true);
      solver.take_facts();
    }
    std::cout << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

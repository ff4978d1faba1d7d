// Writes the file of a grove (misere/grove.hpp) during the build: `sprouts-grow RULES FILE`.
#include <fstream>
#include <iostream>

#include "misere/atlas.hpp"

namespace {

using namespace sprouts::misere;

constexpr int kSize = 20;
// Random games meet the small lands that a search does. Twice as many would add few.
constexpr int kGames = 15'000;
constexpr std::string_view kStart = "0*12";

std::string grow(bool loops) {
  const auto atlas = std::make_unique<Atlas>(loops, kSize);
  std::uint64_t draws = 0;
  Position child;
  for (int game = 0; game < kGames; ++game) {
    for (Position now = atlas->read(kStart); !now.lands.empty(); std::swap(now, child)) {
      now.trees = 0;
      const std::vector<Turn> turns = atlas->turns(now);  // This values each small land left.
      atlas->play(now, turns[sprouts::mix(sprouts::mix(++draws)) % turns.size()], child);
    }
  }
  return Grove::write(atlas->forest().contents(), loops, kSize);
}

}  // namespace

int main(int count, char** arguments) try {
  if (count != 3) throw std::invalid_argument("usage: sprouts-grow standard|no-loop FILE");
  const std::string bytes = grow(std::string_view(arguments[1]) == "standard");
  std::ofstream file(arguments[2], std::ios::binary);
  if (!(file << bytes << std::flush)) throw std::runtime_error("cannot write the file of trees");
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

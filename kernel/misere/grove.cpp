#include "misere/grove.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>

namespace sprouts::misere {
namespace {

// Eight chains, so that the processor can overlap them.
Key checksum_of(std::string_view bytes) {
  std::array<std::uint64_t, 8> chains{};
  Key sum{bytes.size(), 0};
  for (; bytes.size() >= sizeof chains; bytes.remove_prefix(sizeof chains)) {
    for (std::size_t at = 0; at < chains.size(); ++at) {
      std::uint64_t word = 0;
      std::memcpy(&word, &bytes[at * sizeof word], sizeof word);
      chains[at] = mix(chains[at] + word);
    }
  }
  for (const std::uint64_t chain : chains) sum.absorb(chain, 0);
  for (const char byte : bytes) sum.absorb(static_cast<unsigned char>(byte), 0);
  return sum;
}

template <class T>
void append_items(std::string& file, std::span<const T> items) {
  file.append(reinterpret_cast<const char*>(items.data()), items.size_bytes());
}

template <class T>
std::span<const T> take_items(std::string_view& file, std::size_t count) {
  const std::span items(reinterpret_cast<const T*>(file.data()), count);
  file = file.substr(items.size_bytes());
  return items;
}

}  // namespace

Grove::Grove(std::string_view file, bool loops) {
  if (file.size() >= sizeof header_) {
    std::memcpy(static_cast<void*>(&header_), file.data(), sizeof header_);
  }
  if (header_.slots == 0 || header_.checksum != checksum_of(file.substr(sizeof(Key)))) {
    throw std::invalid_argument("the file of trees is damaged; install sprouts again");
  }
  if ((header_.loops != 0) != loops) throw std::invalid_argument("these trees are for other rules");
  file.remove_prefix(sizeof header_);
  slots_ = take_items<Slot>(file, header_.slots);
  entries_ = take_items<Entry>(file, header_.entries);
  parts_ = take_items<Sum>(file, header_.parts);
  text_ = file;
}

std::string Grove::write(const Contents& contents, bool loops, int small) {
  const std::size_t homes = contents.lands.size() * 5 / 4 + 1;
  std::vector<Slot> slots(homes + 1);
  for (const auto& [key, sum] : contents.lands) {
    std::size_t at = home(key, homes);
    while (slots[at].sum != kFree) ++at;
    slots[at] = {key.low, static_cast<std::uint32_t>(key.high), sum};
    if (at + 1 == slots.size()) slots.emplace_back();
  }
  const Header header{.checksum = {},
                      .loops = loops,
                      .small = static_cast<std::uint16_t>(small),
                      .homes = static_cast<std::uint32_t>(homes),
                      .slots = slots.size(),
                      .entries = contents.entries.size(),
                      .parts = contents.parts.size()};
  std::string file;
  append_items<Header>(file, {&header, 1});
  append_items<Slot>(file, slots);
  append_items<Entry>(file, contents.entries);
  append_items<Sum>(file, contents.parts);
  file += contents.text;
  const Key checksum = checksum_of(std::string_view(file).substr(sizeof(Key)));
  std::memcpy(file.data(), &checksum, sizeof checksum);
  return file;
}

}  // namespace sprouts::misere

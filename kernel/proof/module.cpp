// Python bindings; src/sprouts/_proof.pyi documents them.
#include <nanobind/nanobind.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "common/columns.hpp"
#include "common/python_watch.hpp"
#include "position/notation.hpp"
#include "proof/checker.hpp"
#include "proof/cover.hpp"
#include "proof/descent.hpp"

using namespace nanobind::literals;
using namespace sprouts;
using namespace sprouts::proof;

namespace {

std::optional<std::size_t> add(Rows& rows, const std::vector<std::string>& lands,
                               const std::vector<int>& nimbers, const nb::bytes& efforts,
                               bool canonical) {
  if (nimbers.size() != lands.size() || (efforts.size() != 0 && efforts.size() != lands.size())) {
    throw std::invalid_argument("the columns differ in length");
  }
  const auto* effort = static_cast<const std::uint8_t*>(efforts.data());
  for (std::size_t at = 0; at < lands.size(); ++at) {
    try {
      rows.add(lands[at], nimbers[at], efforts.size() == 0 ? 0 : effort[at], canonical);
    } catch (const NotationError&) {
      return at;
    }
  }
  return std::nullopt;
}

void add_keys(Rows& rows, const nb::bytes& keys, const nb::bytes& nimbers,
              const nb::bytes& efforts) {
  const Column<Key> lands(keys);
  const Column<std::uint8_t> values(nimbers, lands.size());
  const Column<std::uint8_t> costs(efforts, lands.size());
  for (std::size_t at = 0; at < lands.size(); ++at) rows.add(lands[at], values[at], costs[at]);
}

nb::tuple keys(const Rows& rows, int from_lives, int below_lives, std::size_t first,
               std::size_t count) {
  std::vector<Key> keys;
  std::string nimbers;
  std::string efforts;
  for (std::size_t id = first; id < rows.size() && id - first < count; ++id) {
    const Row& row = rows[id];
    const int lives = row.lives;
    if (lives < from_lives || lives >= below_lives || row.nimber > UINT8_MAX) continue;
    keys.push_back(row.key);
    nimbers.push_back(static_cast<char>(row.nimber));
    efforts.push_back(static_cast<char>(row.effort));
  }
  return nb::make_tuple(to_bytes(keys), to_bytes(nimbers), to_bytes(efforts));
}

auto faults(Checker& checker, std::string_view land, int nimber, std::size_t most) {
  std::vector<std::pair<std::optional<std::string>, int>> found;
  for (Fault& fault : checker.faults(land, nimber, most)) {
    found.emplace_back(std::move(fault.move), fault.nimber);
  }
  return found;
}

std::string_view text_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

nb::list chosen(Cover& cover) {
  nb::list rows;
  for (const auto& [node, burden, members] : cover.chosen()) {
    const Node& row = cover.graph()[node];
    rows.append(nb::make_tuple(row.land, row.nimber, burden, to_bytes(members)));
  }
  return rows;
}

void bind_choosing(nb::module_& module) {
  nb::class_<Descent>(module, "Descent")
      .def(
          "__init__",
          [](Descent* self, Rows& rows, const nb::bytes& guide, int threads, std::size_t memory) {
            new (self) Descent(rows, text_of(guide), threads, memory);
          },
          "rows"_a, "guide"_a, "threads"_a, "memory"_a, nb::keep_alive<1, 2>())
      .def("begin", &Descent::begin, "claims"_a, Polled())
      .def("resume", &Descent::resume, "open"_a, "done"_a, Polled())
      .def("advance", &Descent::advance, "mend"_a, Polled())
      .def("open", &Descent::open)
      .def("done", &Descent::done)
      .def("burdens", &Descent::burdens, Polled())
      .def("lives", &Descent::lives)
      .def("__len__", &Descent::size);
  nb::class_<Cover>(module, "Cover")
      .def(
          "__init__",
          [](Cover* self, Rows& rows, std::vector<Claim> claims, const nb::bytes& guide,
             int threads, std::size_t memory, std::uint64_t seed) {
            new (self) Cover(rows, std::move(claims), text_of(guide), threads, memory, seed);
          },
          "rows"_a, "claims"_a, "guide"_a, "threads"_a, "memory"_a, "seed"_a,
          nb::keep_alive<1, 2>())
      .def("adopt", &Cover::adopt, "proof"_a, "whole"_a, "tick"_a, Polled())
      .def("recover", &Cover::recover, "rounds"_a, "patience"_a, "mend"_a.none(), "tick"_a,
           Polled())
      .def("exchange", &Cover::exchange, "passes"_a, "tick"_a, Polled())
      .def("chosen", chosen)
      .def("spares", &Cover::spares);
}

}  // namespace

NB_MODULE(_proof, module) {
  join_kernel();
  module.attr("BEYOND_NIMBERS") = kBeyondNimbers;
  nb::class_<Rows>(module, "Rows")
      .def(nb::init<bool>(), "loops"_a)
      .def("__len__", &Rows::size)
      .def("add", add, "lands"_a, "nimbers"_a, "efforts"_a = nb::bytes(""), "canonical"_a = false,
           Polled())
      .def("add_keys", add_keys, "keys"_a, "nimbers"_a, "efforts"_a)
      .def("attach", &Rows::attach, "files"_a)
      .def("clear", &Rows::clear)
      .def("keys", keys, "from_lives"_a, "below_lives"_a, "first"_a = 0, "count"_a = SIZE_MAX);
  nb::class_<Checker>(module, "Checker")
      .def(nb::init<const Rows&, bool>(), "rows"_a, "bounds"_a = false, nb::keep_alive<1, 2>())
      .def("faults", faults, "land"_a, "nimber"_a, "most"_a = 1, Polled())
      .def("value", nb::overload_cast<std::string_view>(&Checker::value), "position"_a, Polled())
      .def("differs", nb::overload_cast<std::string_view, int>(&Checker::differs), "position"_a,
           "nimber"_a, Polled());
  bind_choosing(module);
}

// Python bindings; src/sprouts/_kernel.pyi documents them.
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "common/bind_solver.hpp"
#include "normal/solver.hpp"
#include "position/children.hpp"
#include "position/notation.hpp"

using namespace nanobind::literals;
using namespace sprouts;

namespace {

constexpr std::size_t kMostCachedBytes = std::size_t{64} << 20;

template <class Values>
auto column(Values Facts::* member) {
  return [member](const Facts& facts) { return to_bytes(facts.*member); };
}

std::vector<std::string> list_children(std::string_view position, bool loops) {
  // A mover is taken out while in use, because a poll runs Python code that may call this again.
  thread_local std::array<std::unique_ptr<Mover>, 2> spares;
  std::unique_ptr<Mover> mover = std::move(spares[loops]);
  if (!mover || mover->book().bytes() > Watch::cache_limit(kMostCachedBytes)) {
    mover = std::make_unique<Mover>(loops);
  }
  std::vector<std::string> found = children(*mover, position);
  if (mover->book().bytes() <= kMostCachedBytes) spares[loops] = std::move(mover);
  return found;
}

void add_keys(Solver& solver, const nb::bytes& key_bytes, const nb::bytes& nimber_bytes,
              const nb::bytes& effort_bytes) {
  const Column<Nimber> nimbers(nimber_bytes);
  const Column<Key> keys(key_bytes, nimbers.size());
  const Column<std::uint8_t> efforts(effort_bytes, nimbers.size());
  const nb::gil_scoped_release released;
  read_together(keys.size(), solver.threads(), [&](std::size_t row, std::size_t end) {
    for (; row < end; ++row) {
      if (row + kAhead < end) solver.knowledge().nimbers.prefetch(keys[row + kAhead]);
      solver.add_key(keys[row], nimbers[row], efforts[row]);
    }
  });
}

void add_lands(Solver& solver, const std::vector<std::string>& lands, const nb::bytes& nimber_bytes,
               const nb::bytes& effort_bytes) {
  const Column<Nimber> nimbers(nimber_bytes, lands.size());
  const Column<std::uint8_t> efforts(effort_bytes, lands.size());
  const WatchedUnlocked unlocked;
  for (std::size_t row = 0; row < lands.size(); ++row) {
    solver.add_land(lands[row], nimbers[row], efforts[row]);
  }
}

void bind_watch(nb::module_& module) {
  module.attr("_watch") = nb::module_::import_("contextvars").attr("ContextVar")("watch");
  join_kernel(module);
  nb::class_<PythonWatch>(module, "Watch")
      .def(
          "__init__",
          [](PythonWatch* self, nb::callable check, std::optional<std::size_t> memory,
             double interval) {
            new (self) PythonWatch{std::move(check), memory.value_or(SIZE_MAX), interval, {}};
          },
          "check"_a, "memory"_a = nb::none(), "interval"_a = PythonWatch::kUsualInterval)
      .def("__enter__",
           [](PythonWatch& self) {
             if (self.token.is_valid()) throw std::logic_error("this watch is already in use");
             self.token = nb::handle(PythonWatch::variable).attr("set")(nb::find(self));
           })
      .def("__exit__", [](PythonWatch& self, const nb::args&) {
        if (!self.token.is_valid()) throw std::logic_error("this watch is not in use");
        nb::handle(PythonWatch::variable).attr("reset")(std::exchange(self.token, {}));
      });
}

void bind_errors(nb::module_& module) {
  const nb::exception<LimitError> limit(module, "LimitError", PyExc_RuntimeError);
  const nb::exception<MemoryLimitError> memory(module, "MemoryLimitError", limit);
  PyObject* notation =
      PyErr_NewException("sprouts._kernel.NotationError", PyExc_ValueError, nullptr);
  module.attr("NotationError") = nb::handle(notation);
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* type) {
        try {
          std::rethrow_exception(thrown);
        } catch (const NotationError& error) {
          PyErr_SetObject(static_cast<PyObject*>(type),
                          nb::make_tuple(error.what(), error.index).ptr());
        }
      },
      notation);
}

void bind_results(nb::module_& module) {
  nb::class_<Estimate>(module, "Estimate")
      .def_ro("to_lose", &Estimate::to_lose)
      .def_ro("to_win", &Estimate::to_win);
  nb::class_<Facts>(module, "Facts")
      .def("__len__", [](const Facts& facts) { return facts.keys.size(); })
      .def_prop_ro("offsets", column(&Facts::offsets))
      .def_prop_ro("text", column(&Facts::text))
      .def_prop_ro("keys", column(&Facts::keys))
      .def_prop_ro("nimbers", column(&Facts::nimbers))
      .def_prop_ro("lives", column(&Facts::lives))
      .def_prop_ro("efforts", column(&Facts::efforts));
  nb::class_<Counts>(module, "Counts")
      .def_ro("expansions", &Counts::expansions)
      .def_ro("children", &Counts::children)
      .def_ro("proved", &Counts::proved)
      .def_ro("held", &Counts::held)
      .def_ro("capacity", &Counts::capacity)
      .def_ro("table_bytes", &Counts::table_bytes);
}

KeyFile::Layout layout_of(const nb::bytes& seal, std::uint64_t start, std::uint64_t buckets) {
  return {Column<Key>(seal, 1)[0], start, buckets};
}

void bind_key_file(nb::module_& module) {
  using std::uint64_t;
  nb::class_<KeyFile>(module, "KeyFile")
      .def(
          "__init__",
          [](KeyFile* self, int descriptor, const nb::bytes& seal, uint64_t start,
             uint64_t buckets) { new (self) KeyFile(descriptor, layout_of(seal, start, buckets)); },
          "descriptor"_a, "seal"_a, "start"_a, "buckets"_a)
      .def_prop_ro("damaged", &KeyFile::damaged)
      .def("map", &KeyFile::map)
      .def(
          "check",
          [](const KeyFile& file, uint64_t first, uint64_t end) { file.read(first, end, nullptr); },
          "first"_a, "end"_a)
      .def(
          "read",
          [](const KeyFile& file, uint64_t first, uint64_t end) {
            std::string records;
            return file.read(first, end, &records) ? to_bytes(records) : nb::bytes("");
          },
          "first"_a, "end"_a)
      .def_static(
          "encode",
          [](const nb::bytes& records, const nb::bytes& seal, uint64_t buckets, uint64_t first,
             uint64_t end, uint64_t offset) {
            const std::span all(static_cast<const KeyFile::Record*>(records.data()),
                                Column<KeyFile::Record>(records).size());
            const auto parts =
                KeyFile::encode(all, layout_of(seal, 0, buckets), first, end, offset);
            return std::pair(to_bytes(parts.first), to_bytes(parts.second));
          },
          "records"_a, "seal"_a, "buckets"_a, "first"_a, "end"_a, "offset"_a);
}

void bind_solver(nb::module_& module) {
  bind_solver_class<Solver>(module)
      .def(
          "__init__",
          [](Solver* self, bool loops, std::size_t memory, int threads, std::uint64_t seed,
             const nb::bytes& guide) {
            new (self) Solver(loops, memory, threads, seed, {guide.c_str(), guide.size()});
          },
          "loops"_a, "memory"_a, "threads"_a = 1, "seed"_a = 0, "guide"_a = nb::bytes(""))
      .def(
          "use_guide",
          [](Solver& solver, const nb::bytes& guide) {
            solver.use_guide({guide.c_str(), guide.size()});
          },
          "guide"_a)
      .def(
          "plan_guide",
          [](Solver& solver, const nb::bytes& guide, std::size_t facts) {
            solver.plan_guide({guide.c_str(), guide.size()}, facts);
          },
          "guide"_a, "facts"_a)
      .def("forget_estimates", &Solver::forget_estimates)
      .def("keep_pace", &Solver::keep_pace, "children"_a, PolledUnlocked())
      .def("search", &Solver::search, "position"_a, "heap"_a = 0, "seconds"_a = double{kNever},
           "children"_a = UINT64_MAX, PolledUnlocked())
      .def("pursue", &Solver::pursue, "position"_a, "heap"_a, "seconds"_a, PolledUnlocked())
      .def_prop_ro("pursuing", &Solver::pursuing)
      .def("rest", &Solver::rest, PolledUnlocked())
      .def("advance", &Solver::advance, "children"_a, PolledUnlocked())
      .def("estimate", &Solver::estimate, "position"_a, "heap"_a = 0, Polled())
      .def("simplify", &Solver::simplify, "position"_a, "heap"_a = 0, Polled())
      .def("options", &Solver::options, "land"_a, "heap"_a = 0, PolledUnlocked())
      .def("use_bounds", &Solver::use_bounds, "stubborn_work"_a)
      .def("chance", &Solver::chance, "land"_a, "heap"_a, Polled())
      .def(
          "take_marks",
          [](Solver& solver, std::uint32_t worker, double seconds) {
            return to_bytes(solver.take_marks(worker, seconds));
          },
          "worker"_a, "seconds"_a = 0.0)
      .def("take_turns", &Solver::take_turns, "lead"_a, "beside"_a.none() = nb::none())
      .def("nimber", nb::overload_cast<std::string_view>(&Solver::nimber), "position"_a, Polled())
      .def("winning_move", &Solver::winning_move, "position"_a, PolledUnlocked())
      .def("path", &Solver::path, Polled())
      .def("add_keys", add_keys, "keys"_a, "nimbers"_a, "efforts"_a)
      .def("add_lands", add_lands, "lands"_a, "nimbers"_a, "efforts"_a)
      .def(
          "advise",
          [](Solver& solver, std::string_view position, int heap, float to_lose, float to_win,
             float work) { solver.advise(position, heap, {{to_lose, to_win}, work}); },
          "position"_a, "heap"_a, "to_lose"_a, "to_win"_a, "work"_a, Polled());
}

}  // namespace

NB_MODULE(_kernel, module) {
  module.attr("MAX_SPOTS") = kMaxSpots;
  module.attr("MAX_LIVES") = kMaxLives;
  bind_errors(module);
  bind_watch(module);
  bind_results(module);
  bind_key_file(module);
  bind_solver(module);
  module.def("canonical", canonical, "position"_a, Polled());
  module.def("children", list_children, "position"_a, "loops"_a, Polled());
  module.def(
      "lives",
      [](std::string_view position) {
        int lives = 0;
        for (const Regions& land : parse(position)) lives += lives_of(land);
        return lives;
      },
      "position"_a);
}

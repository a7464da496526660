// Mapping lines to coverage points, checked against the points that real runs hit.
#include "runner/binary/line_map.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <functional>

#include "binary_support.hpp"
#include "coverage/breakpoints.hpp"

namespace {

using Points = std::set<std::uint64_t>;

const std::map<std::string, std::set<int>> inputs_that_run = {{"entry", {0, 1, 3, 5, 8, 15, 25}},
                                                              {"outer", {15, 25}},
                                                              {"inner", {25}},
                                                              {"inner else", {15}},
                                                              {"join", {15, 25}},
                                                              {"case", {1}},
                                                              {"inlined call", {3}},
                                                              {"inlined", {3}},
                                                              {"loop", {8, 15, 25}},
                                                              {"catch", {5}}};

std::string lines_source() { return fixture_path("lines.cpp"); }

LineMap map_mark(const std::string& module, const std::string& mark, PointKind kind = PointKind::compiler) {
  const int line = marked_line(lines_source(), mark);
  return map_changed_lines(module, {{lines_source(), {{line, line}}}}, kind);
}

bool share_a_point(const std::vector<std::uint64_t>& some, const Points& others) {
  return std::ranges::any_of(some, [&](std::uint64_t point) { return others.contains(point); });
}

void check_lines(const std::string& module, PointKind kind, const std::function<Points(int)>& points_hit_by) {
  std::map<int, Points> hit;
  for (const int input : inputs_that_run.at("entry")) hit[input] = points_hit_by(input);
  for (const auto& [mark, inputs] : inputs_that_run) {
    const LinePoints line = map_mark(module, mark, kind).lines.at(0);
    BOOST_TEST(line.has_code);
    for (const auto& [input, points] : hit) {
      BOOST_TEST(share_a_point(line.points, points) == inputs.contains(input), mark << " on " << input);
    }
  }
  const LinePoints comment = map_mark(module, "comment", kind).lines.at(0);
  BOOST_TEST((!comment.has_code && comment.points.empty()));

  const auto points_of = [&](const char* mark) {
    const std::vector<std::uint64_t> points = map_mark(module, mark, kind).lines.at(0).points;
    return Points(points.begin(), points.end());
  };
  const LineMap inner = map_mark(module, "inner", kind);
  BOOST_TEST(share_a_point(inner.same_function, points_of("inner else")));
  BOOST_TEST(share_a_point(inner.callers, points_of("caller")));
  BOOST_TEST(!share_a_point(inner.same_function, points_of("inner")));
  BOOST_TEST(!share_a_point(inner.same_function, points_of("caller")));
  BOOST_TEST(!share_a_point(inner.callers, points_of("unrelated")));
}

Points printed_points(const std::string& program, int input) {
  const std::string output = run_ok({program, std::to_string(input)});
  Points points;
  char* next = nullptr;
  for (const char* text = output.c_str(); const auto point = std::strtoull(text, &next, 10); text = next) {
    points.insert(point);
  }
  return points;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(line_map)

BOOST_AUTO_TEST_CASE(compiler_points_tell_exactly_which_lines_ran) {
  const ScratchDir dir;
  const std::string object = dir.path("lines.o");
  const std::string library = dir.path("liblines.so");
  const std::string program = dir.path("lines");
  const std::string driver = dir.path("driver.o");
  for (const std::string& compiler : installed_compilers()) {
    const std::string kind = compiler == "g++" ? "trace-pc" : "trace-pc-guard";
    run_ok({compiler, "-g", "-c", "-fPIC", fixture_path("lines_driver.cpp"), "-o", driver});
    for (const auto& [level, debug, calls] : {std::array{"-O0", "-gdwarf-4", "-fplt"},
                                              {"-O2", "-gdwarf-5", "-fplt"},
                                              {"-O2", "-gsplit-dwarf", "-fno-plt"}}) {
      BOOST_TEST_INFO_SCOPE(compiler << ' ' << level << ' ' << calls);
      run_ok({compiler, level, "-g", debug, calls, "-fPIC", "-fsanitize-coverage=" + kind, "-c",
              lines_source(), "-o", object});
      const auto points_hit_by = [&](int input) { return printed_points(program, input); };
      run_ok({compiler, "-pie", "-gz", driver, object, "-o", program});
      check_lines(program, PointKind::compiler, points_hit_by);
      if (calls != std::string_view("-fplt")) continue;
      run_ok({compiler, "-shared", object, "-o", library});
      run_ok({compiler, driver, library, "-o", program});
      check_lines(library, PointKind::compiler, points_hit_by);
    }
  }
}

BOOST_AUTO_TEST_CASE(breakpoints_tell_exactly_which_lines_ran) {
  const ScratchDir dir;
  for (const std::string& compiler : installed_compilers()) {
    for (const std::string level : {"-O0", "-O2"}) {
      BOOST_TEST_INFO_SCOPE(compiler << ' ' << level);
      const std::string library = dir.path(compiler + level + ".so");
      run_ok({compiler, level, "-g", "-fPIC", "-shared", lines_source(), "-o", library});
      const auto run_lines =
          reinterpret_cast<void (*)(int)>(dlsym(dlopen(library.c_str(), RTLD_NOW), "_Z9run_linesi"));
      Breakpoints source(std::vector{find_blocks(library)});
      check_lines(library, PointKind::breakpoint, [&](int input) {
        source.replant();
        Points points;
        for (const auto& [slot, count] : observe(source, [&] { run_lines(input); })) {
          points.insert(place_of_slot(slot).value_or(PointPlace()).addresses.begin);
        }
        return points;
      });

      const LinePoints uninstrumented = map_mark(library, "entry").lines.at(0);
      BOOST_TEST((uninstrumented.has_code && uninstrumented.points.empty()));
    }
  }
}

BOOST_AUTO_TEST_CASE(files_are_matched_by_their_real_paths) {
  const ScratchDir dir;
  const std::string header =
      dir.write("real/include/twice.hpp", "inline int twice(int x) {\n  return 2 * x;\n}\n");
  const std::string namesake = dir.write("other/twice.hpp", "\n\n");
  dir.write("real/src/main.cpp",
            "#include \"../include/twice.hpp\"\nint main(int n, char**) { return twice(n); }");
  BOOST_TEST_REQUIRE(symlink("real", dir.path("link").c_str()) == 0);
  for (const std::string& compiler : installed_compilers()) {
    run_ok({compiler, "-g", "link/src/main.cpp", "-o", "main"}, {.cwd = dir.path()});
    const LineMap map = map_changed_lines(dir.path("main"), {{header, {{2, 2}}}, {namesake, {{1, 2}}}},
                                          PointKind::breakpoint);
    BOOST_TEST_REQUIRE(map.lines.size() == 1U);
    BOOST_TEST((map.lines[0].file == header && map.lines[0].line == 2 && map.lines[0].points.size() == 1));
  }
}

BOOST_AUTO_TEST_CASE(a_module_without_debug_information_says_so) {
  const LineMap map = map_mark(subject_path, "entry");
  BOOST_TEST(contains(map.unavailable.value(), "no debug information"));
  BOOST_TEST(map.lines.empty());
}

BOOST_AUTO_TEST_SUITE_END()

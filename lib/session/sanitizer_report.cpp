#include "session/sanitizer_report.hpp"

#include <charconv>

#include "base/text.hpp"
#include "session/user_frames.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t absent = std::string_view::npos;

std::string_view rest_of_line(std::string_view text, std::size_t start) {
  return text.substr(start, text.find('\n', start) - start);
}

std::size_t start_of_line(std::string_view text, std::size_t within) { return text.rfind('\n', within) + 1; }

// Of a line such as "    #1 0x55d0c8  (/path/module+0x1234)".
std::optional<CodePoint> frame_in(std::string_view line) {
  const std::size_t open = line.find('(');
  const std::size_t plus = line.rfind("+0x");
  if (!line.starts_with("    #")) return std::nullopt;
  if (plus == absent || open > plus) return CodePoint{};
  CodePoint point{std::string(line.substr(open + 1, plus - open - 1))};
  std::from_chars(line.data() + plus + 3, line.data() + line.size(), point.address, 16);
  return point;
}

// A summary goes on with "(module+0x1234)", or with "file:line in function" if the sanitizer looks up names.
std::string_view without_place(std::string_view summary) {
  const std::size_t mark = summary.find_first_of("(/.:", summary.find(": ") + 1);
  return trimmed(mark == absent || summary[mark] == '(' ? summary.substr(0, mark)
                                                        : summary.substr(0, summary.rfind(' ', mark)));
}

std::string describe_access(std::string_view report) {
  for (const auto& [words, access] : {std::pair{"\nREAD of size ", "read"}, {"\nWRITE of size ", "write"}}) {
    const std::size_t at = report.find(words);
    if (at == absent) continue;
    const std::string_view number = report.substr(at + std::string_view(words).size());
    std::uint64_t size = 0;
    std::from_chars(number.data(), number.data() + number.size(), size);
    return concat(", on a ", access, " of ", plural(size, "byte"));
  }
  return {};
}

}  // namespace

std::optional<SanitizerReport> find_sanitizer_report(std::string_view output) {
  constexpr std::string_view undefined_mark = ": runtime error: ";
  constexpr std::string_view name_end = "Sanitizer: ";
  // One past each, so that an absent one is the earliest.
  const std::size_t undefined = output.rfind(undefined_mark) + 1;
  const std::size_t other =
      std::max({output.rfind("==ERROR: ") + 1, output.rfind("WARNING: ThreadSanitizer") + 1,
                output.rfind("WARNING: MemorySanitizer") + 1});
  if (undefined > other) {
    const std::string_view what = rest_of_line(output, undefined - 1 + undefined_mark.size());
    return SanitizerReport{start_of_line(output, undefined), concat("UndefinedBehaviorSanitizer: ", what),
                           std::string(trimmed(what.substr(0, what.find_first_of("0123456789-:'"))))};
  }
  const std::size_t summary_at = other == 0 ? absent : output.find("\nSUMMARY: ", other);
  if (summary_at == absent) return std::nullopt;
  const std::string_view line = rest_of_line(output, summary_at + 10);
  const std::string_view summary = without_place(line);
  if (summary.find(name_end) == absent) return std::nullopt;
  return SanitizerReport{start_of_line(output, other), concat(summary, describe_access(output.substr(other))),
                         std::string(summary.substr(summary.find(name_end) + name_end.size()))};
}

std::vector<Leak> leaks_in(std::string_view report) {
  const std::string_view opening = report.find("\nDirect leak of ") != absent ? "Direct " : "Indirect ";
  std::vector<Leak> leaks;
  bool in_leak = false;
  for (const std::string_view line : lines_of(report)) {
    if (std::optional<CodePoint> frame = frame_in(line)) {
      if (in_leak) leaks.back().allocated_at.push_back(std::move(*frame));
    } else if ((in_leak = line.starts_with(opening))) {
      leaks.push_back(
          {concat("LeakSanitizer: ", line.substr(opening.size(), line.find(" allocated") - opening.size())),
           {}});
    }
  }
  return leaks;
}

std::string readable_report(SessionContext& context, std::string_view report) {
  std::string text;
  std::vector<CodePoint> stack;
  const auto end_stack = [&] {
    const std::string frames = describe_stack(user_frames(context, std::exchange(stack, {})));
    if (!frames.empty()) text += concat(indent(trimmed(frames), "    "), '\n');
  };
  for (const std::string_view line : lines_of(report.substr(0, report.find("\nSUMMARY: ")))) {
    if (std::optional<CodePoint> frame = frame_in(line)) {
      if (!frame->module.empty()) stack.push_back(std::move(*frame));
      continue;
    }
    end_stack();
    text += concat(line, '\n');
  }
  end_stack();
  return text;
}

}  // namespace coppice::detail

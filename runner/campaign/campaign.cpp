#include "runner/campaign/campaign.hpp"

#include <poll.h>

#include <algorithm>
#include <list>

#include "base/error.hpp"
#include "base/text.hpp"
#include "runner/campaign/board.hpp"
#include "runner/campaign/schedule.hpp"
#include "runner/campaign/turn.hpp"
#include "runner/project/shard.hpp"
#include "runner/system/console.hpp"
#include "tree/random.hpp"

namespace coppice::detail {
namespace {

constexpr int poll_milliseconds = 100;
constexpr Seconds export_period{60};                // A guess: an export of a large database takes a second.
constexpr Seconds no_end{100.0 * 365 * 24 * 3600};  // Finite, so that it can be shared out.

struct RunningTurn {
  Grant grant;
  std::unique_ptr<Turn> turn;
  Clock::time_point started_at = Clock::now();
  SearchProgress progress{};
  TurnOutcome outcome{};
  std::set<std::string> said{};
  bool is_done = false;
};

std::string without_digits(std::string text) {
  std::erase_if(text, [](char letter) { return letter >= '0' && letter <= '9'; });
  return text;
}

class Campaign {
 public:
  Campaign(std::vector<Entrant>& entrants, const CampaignOptions& options)
      : entrants_(entrants),
        options_(options),
        schedule_(entrants.size(), options.cores, !options.one_turn_each),
        board_(entrants, options.budget) {}

  bool run() {
    for (start_turns(); !running_.empty(); start_turns()) {
      wait();
      if (interrupted() && !std::exchange(stopping_, true)) {
        for (const RunningTurn& running : running_) running.turn->interrupt();
      }
      running_.remove_if([&](RunningTurn& running) { return !attend(running); });
      if (!news_.empty() || elapsed() - exported_at_ > export_period) publish();
      board_.update(elapsed());
    }
    const bool exported = publish();
    board_.finish(elapsed());
    return exported;
  }

 private:
  Seconds elapsed() const { return Clock::now() - start_; }

  void start_turns() {
    while (!interrupted()) {
      const std::optional<Grant> grant = schedule_.next(options_.budget.value_or(no_end) - elapsed());
      if (!grant) return;
      Entrant& entrant = entrants_[grant->property];
      RunOptions options = entrant.options;
      options.seed = mix(options_.seed, entrant.turns++) >> 11;
      options.session.jobs = entrant.jobs = grant->jobs;
      options.budget.fixed = options_.budget == Seconds::zero() ? Seconds::zero() : grant->length;
      running_.push_back({*grant, std::make_unique<Turn>(*entrant.binary, entrant.property, options,
                                                         options_.database, options_.is_shard)});
    }
  }

  void wait() {
    std::vector<pollfd> sockets;
    for (const RunningTurn& running : running_)
      sockets.push_back({running.turn->channel().socket(), POLLIN, 0});
    poll(sockets.data(), sockets.size(), poll_milliseconds);
  }

  // Returns whether the turn goes on.
  bool attend(RunningTurn& running) {
    Entrant& entrant = entrants_[running.grant.property];
    TurnChannel& channel = running.turn->channel();
    while (const std::optional<TurnNews> news = channel.try_receive())
      std::visit([&](const auto& said) { take(said, running, entrant); }, *news);
    if (!channel.closed()) return true;

    const std::string ending = running.turn->reap();
    if (!running.is_done) {
      entrant.status = RunStatus::error;
      tell(Message::Level::error, entrant,
           concat("its runner ended with ", ending, "; what it saved is kept"));
    }
    entrant.jobs = 0;
    entrant.said.merge(running.said);
    running.outcome.duration = Clock::now() - running.started_at;
    running.outcome.searched = running.progress.elapsed;
    running.outcome.is_last = entrant.status == RunStatus::error || entrant.status == RunStatus::skipped;
    schedule_.finish(running.grant, running.outcome);
    return false;
  }

  static void take(const SearchProgress& now, RunningTurn& running, Entrant& entrant) {
    if (entrant.add_progress(std::exchange(running.progress, now), now))
      running.outcome.last_progress = now.elapsed;
  }

  void take(const Message& message, RunningTurn& running, Entrant& entrant) {
    running.said.insert(without_digits(message.text));
    if (!entrant.said.contains(without_digits(message.text))) tell(message.level, entrant, message.text);
  }

  void take(const TurnFound& found, RunningTurn&, Entrant& entrant) {
    news_.push_back(concat(entrant.name(), ": found a failure, and saved it as ", found.id, '.'));
  }

  void take(const TurnFailed& failed, RunningTurn&, Entrant& entrant) {
    if (entrant.add_failure(failed.id, failed.identity)) news_.push_back(concat('\n', failed.text, '\n'));
  }

  static void take(const TurnDone& done, RunningTurn& running, Entrant& entrant) {
    entrant.add_report(done.report, done.status);
    running.is_done = true;
  }

  void tell(Message::Level level, const Entrant& entrant, const std::string& text) {
    constexpr void (*printers[])(std::string_view) = {print_line, print_warning, print_error};
    board_.erase();
    printers[static_cast<std::size_t>(level)](concat(entrant.name(), ": ", text));
  }

  // Exports and then announces. Returns false if the export failed.
  bool publish() {
    board_.erase();
    bool exported = true;
    try {
      if (!options_.export_path.empty())
        export_shard(options_.database, *entrants_.front().binary, options_.export_path);
    } catch (const Error& error) {
      print_error(error.what());
      exported = false;
    }
    exported_at_ = elapsed();
    for (const std::string& text : std::exchange(news_, {})) print_line(text);
    return exported;
  }

  std::vector<Entrant>& entrants_;
  const CampaignOptions& options_;
  Schedule schedule_;
  Board board_;
  std::list<RunningTurn> running_;
  std::vector<std::string> news_;  // Of failures, not yet printed.
  Clock::time_point start_ = Clock::now();
  Seconds exported_at_{};
  bool stopping_ = false;
};

}  // namespace

bool run_campaign(std::vector<Entrant>& entrants, const CampaignOptions& options) {
  return Campaign(entrants, options).run();
}

}  // namespace coppice::detail

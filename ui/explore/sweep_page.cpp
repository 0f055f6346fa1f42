#include "ui/explore/sweep_page.h"

#include "base/error.h"
#include "jobs/sweep/sweep_report.h"
#include "jobs/sweep/sweep_tables.h"
#include "ui/explore/form.h"
#include "ui/explore/picture_grid.h"
#include "ui/explore/plan_controls.h"
#include "ui/explore/run_curves.h"
#include "ui/explore/subject_panel.h"
#include "ui/explore/sweep_plots.h"
#include "ui/support/convert.h"

namespace dcts::ui {
namespace {

/// Rough for a prior that is not loaded: it is scaled by the operation counts, where those are known.
double expectedSeconds(const Sweep& sweep, const Runner& runner) {
  const auto gflop = [](const Prior& prior) {
    const auto info = std::ranges::find(catalogue(), prior.name, &PriorInfo::name);
    return prior.catalogued ? info->gflop : 0;
  };
  double seconds = 0;
  for (size_t cell = 0; cell < sweep.cells(); ++cell) {
    const Recipe recipe = sweep.recipe(cell);
    const double own = gflop(recipe.prior), loaded = gflop(sweep.plan().prior);
    seconds +=
        runner.secondsFor(recipe.settings, recipe.op.task) * (own > 0 && loaded > 0 ? own / loaded : 1);
  }
  return seconds * double(sweep.rounds());
}

QString cellTip(const SweepResults& results, size_t cell) {
  QString tip = "<b>" + richFacts(results.sweep().label(cell)) + "</b>";
  for (const MeasureInfo& info : kMeasures)
    if (const std::optional<Statistic>& statistic = results.statistics(info.measure)[cell])
      tip += "<br>" + qt(info.label) + " " + formatStatistic(info.measure, *statistic);
  if (const SweepOutcome* outcome = results.outcome(cell))
    tip += "<br>" + (outcome->record ? "Click to take its settings. Double-click to enlarge."
                                     : qt(outcome->error).toHtmlEscaped());
  return tip;
}

}  // namespace

SweepPage::SweepPage(const Shared& shared, const SubjectPanel& subject, PlanControls* controls,
                     Viewport& viewport)
    : shared_(shared),
      subject_(subject),
      controls_(controls),
      held_(richNote("Held settings")),
      summary_(new PictureGrid("Mean and spread", viewport)),
      grid_(new PictureGrid("Results", viewport)),
      plots_(new SweepPlots),
      curves_(new RunCurvesView),
      sweeper_(shared.runner, shared.history) {
  held_->setToolTip("These come from Restore, and change when you click a cell.");
  grid_->setAccessibleDescription(
      "Arrow keys choose a cell, Enter takes its settings, and Space enlarges it.");
  columns_ = {group(column({controls, held_, kStretch})), group(column({{summary_, 4}, {grid_, 3}}, 0)),
              group(column({{plots_, 16}, rule(), {curves_, 9}}, 6))};
  columns_.stage->setFocusProxy(grid_);
  summary_->hide();

  replanning_.setSingleShot(true);
  connect(&replanning_, &QTimer::timeout, this, &SweepPage::replan);
  connect(&subject, &SubjectPanel::changed, this, &SweepPage::replanSoon);
  connect(controls, &PlanControls::changed, this, &SweepPage::replanSoon);
  connect(controls, &PlanControls::refused, this, &ExplorePage::failed);
  connect(&sweeper_, &Sweeper::failed, this, &ExplorePage::failed);
  connect(&sweeper_, &Sweeper::changed, this, &SweepPage::refresh);
  connect(&sweeper_, &Sweeper::liveChanged, this, &SweepPage::refreshLive);
  connect(&shared.history, &RunHistory::changed, this, [this, pins = std::vector<int>()]() mutable {
    if (std::exchange(pins, shared_.history.data().pinned) != shared_.history.data().pinned) refresh();
  });
  connect(grid_, &PictureGrid::chosenChanged, this, &SweepPage::refresh);
  connect(grid_, &PictureGrid::activated, this, &ExplorePage::activated);
  connect(plots_, &SweepPlots::changed, this, &SweepPage::refresh);
  connect(plots_, &SweepPlots::cellClicked, this, [this](int cell) {
    grid_->choose(cell);
    emit activated();
  });
  connect(plots_, &SweepPlots::narrowWanted, this, [this] {
    const SweepResults& results = *sweeper_.results();
    controls_->narrowAround(results.sweep(), results.best(plots_->measure()).value_or(0));
    run();
  });
}

void SweepPage::setShown(bool shown) {
  shown_ = shown;
  replan();
  refresh();
}

void SweepPage::replanSoon() {
  replanning_.start(0);
}

void SweepPage::replan() {
  replanning_.stop();
  if (!shown_) return;
  planned_.reset();
  problem_.clear();
  try {
    std::optional<SweepPlan> plan = subject_.plan();
    if (plan && controls_->complete(*plan)) planned_ = std::make_shared<const Sweep>(*std::move(plan));
  } catch (const Error& error) {
    problem_ = error.what();
    if (std::exchange(asked_, false)) emit failed(problem_);
  }
  plannedIsOnShow_ =
      planned_ && sweeper_.results() != nullptr && planned_->sameRuns(sweeper_.results()->sweep());
  if (planned_) {
    plannedSeconds_ = expectedSeconds(*planned_, shared_.runner);
    held_->setText("Held: " + richFacts(planned_->heldFacts()));
    const bool kept = precious_ && (sweeper_.running() || hasResults());
    if (std::exchange(asked_, false))
      adopt(true);
    else if (!plannedIsOnShow_ && !kept)
      adopt(plannedSeconds_ <= Runner::kLongSeconds && !planned_->varies("prior"));
  }
  emit changed();
}

void SweepPage::adopt(bool start) {
  if (!resumable()) {
    plannedIsOnShow_ = true;
    summarized_ = 0;
    summary_->setItems({{.label = "Mean"}, {.label = "Spread"}});
    plots_->prepare(*planned_);
    sweeper_.prepare(planned_);
    grid_->choose(-1);
  }
  precious_ = plannedSeconds_ > Runner::kLongSeconds;
  if (start) sweeper_.proceed();
}

bool SweepPage::resumable() const {
  return plannedIsOnShow_ && hasResults() && !sweeper_.results()->complete();
}

void SweepPage::run() {
  asked_ = true;
  replan();
}

void SweepPage::stop() {
  asked_ = false;
  sweeper_.stop();
  replanSoon();
}

QString SweepPage::status() const {
  if (!problem_.isEmpty()) return problem_;
  const SweepResults* results = sweeper_.results();
  if (shared_.runner.inLongRun() && (sweeper_.running() || !planned_))
    return "Waiting for Restore's run to end";
  if (!planned_ || results == nullptr) return "Preparing…";
  const auto runsOf = [](const Sweep& sweep) { return sweep.cells() * sweep.rounds(); };
  const size_t done = results->outcomes().size(), all = runsOf(results->sweep());
  const QString progress = QString("%1 of %2 runs").arg(done).arg(all);
  if (sweeper_.running())
    return done == 0 ? progress
                     : progress + ", about " +
                           duration(sweeper_.seconds() / double(done) * double(all - done)) + " left";
  QString cost = QString("%1 runs, about %2").arg(runsOf(*planned_)).arg(duration(plannedSeconds_));
  if (!plannedIsOnShow_) return "Changed: " + cost;
  if (done == 0) return cost;
  return done < all ? "Stopped after " + progress
                    : QString("%1 runs, done in %2").arg(all).arg(duration(sweeper_.seconds()));
}

void SweepPage::refresh() {
  const SweepResults* results = sweeper_.results();
  if (!shown_ || results == nullptr) return;
  // With a cell chosen, the curves and the buttons have something to show.
  if (grid_->chosen() < 0 && results->complete())
    return grid_->choose(int(results->best(plots_->measure()).value_or(0)));
  refreshGrid();
  refreshSummary();
  plots_->display(*results, grid_->chosen());
  if (const RecordPointer run = chosen())
    curves_->display({RunCurvesView::Run::of(*run)});
  else if (!hasResults())
    curves_->display({});
  refreshLive();
  emit changed();
}

void SweepPage::refreshGrid() {
  const SweepResults& results = *sweeper_.results();
  const Sweep& sweep = results.sweep();
  const Measure measure = plots_->measure();
  const std::optional<size_t> best = results.outcomes().size() > 1 ? results.best(measure) : std::nullopt;
  std::vector<PictureGrid::Item> items;
  QStringList columnHeads, rowHeads;
  for (size_t cell = 0; cell < sweep.cells(); ++cell) {
    PictureGrid::Item& item =
        items.emplace_back(PictureGrid::Item{sweeper_.picture(cell), richFacts(sweep.label(cell))});
    item.tip = cellTip(results, cell);
    item.starred = best == cell;
    if (cell == 0 && !hasResults() && !sweeper_.running()) item.message = "Press Run";
    if (const std::optional<Statistic>& score = results.statistics(measure)[cell])
      item.score = formatStatistic(measure, *score);
    if (const SweepOutcome* outcome = results.outcome(cell)) {
      item.message = "Failed";
      if (outcome->record) item.badge = qt(shared_.history.data().pinLetter(*outcome->record));
    }
    if (sweep.plan().axes.size() < 2) continue;
    const std::vector<Fact> place = sweep.place(cell);
    if (sweep.indexOn(1, cell) == 0) columnHeads << richFacts({&place[0], 1});
    if (sweep.indexOn(0, cell) == 0) rowHeads << richFacts({&place[1], 1});
  }
  grid_->setItems(std::move(items), columnHeads, rowHeads);
}

void SweepPage::refreshSummary() {
  const SweepResults& results = *sweeper_.results();
  const Sweep& sweep = results.sweep();
  summary_->setVisible(sweep.samplesOnly());
  const size_t count = std::min(results.outcomes().size(), sweep.cells());
  if (std::exchange(summarized_, count) == count) return;
  const std::optional<MeanAndSpread> samples = meanAndSpread(results);
  if (!samples) return;
  const std::optional<Image>& truth = sweep.input(0).measurement->truth;
  summary_->setItems(
      {{forScreen(toPicture(samples->mean)), QString("Mean of %1").arg(count),
        truth ? formatMeasure(Measure::Psnr, psnr(samples->mean, *truth)) : "",
        "Averaging removes what the prior guessed. That raises PSNR, and blurs."},
       {samples->spread.picture(), "Spread", describeMap(samples->spread),
        "The samples' standard deviation at each pixel. Where it is light, the prior is guessing."}});
}

// The curves follow the run in flight until the person chooses a finished one.
void SweepPage::refreshLive() {
  const std::optional<Sweeper::Live>& live = sweeper_.live();
  if (!shown_ || !live) return;
  PictureGrid::Item item = grid_->items().at(live->cell);
  item.picture = forScreen(live->frame.estimate);
  item.progress = double(live->frame.step) / live->frame.steps;
  grid_->setItem(int(live->cell), std::move(item));
  const Sweep& sweep = sweeper_.results()->sweep();
  if (!chosen())
    curves_->display({{{}, qt(sweep.input(0).name), sweep.recipe(live->cell), live->curves, sweep.scored()}});
}

RecordPointer SweepPage::chosen() const {
  const SweepResults* results = sweeper_.results();
  const auto cell = size_t(grid_->chosen());
  return results != nullptr && cell < results->sweep().cells() ? results->record(cell) : nullptr;
}

std::shared_ptr<const Measurement> SweepPage::measurement() const {
  return sweeper_.results() != nullptr ? sweeper_.results()->sweep().input(0).measurement : nullptr;
}

void SweepPage::setCover(const QImage& cover, const QString& /*caption*/) {
  for (PictureGrid* grid : {summary_, grid_}) grid->setCover(cover);
}

bool SweepPage::hasResults() const {
  return sweeper_.results() != nullptr && !sweeper_.results()->outcomes().empty();
}

std::function<Sheet()> SweepPage::sheet() const {
  return [results = *sweeper_.results()] { return sweepSheet(results); };
}

std::function<std::string()> SweepPage::table() const {
  return [results = *sweeper_.results()] { return cellTable(results, false); };
}

QString SweepPage::exportName() const {
  if (sweeper_.results() == nullptr) return "sweep";
  const Sweep& sweep = sweeper_.results()->sweep();
  std::string name = text(fileStem(sweep.input(0).name), '-', keyOf(sweep.input(0).measurement->op.task));
  for (const SweepAxis& axis : sweep.plan().axes) name += text('-', axis.variable->key);
  return qt(name);
}

}  // namespace dcts::ui

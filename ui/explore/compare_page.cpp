#include "ui/explore/compare_page.h"

#include <QButtonGroup>

#include "io/qt_types.h"
#include "jobs/display.h"
#include "jobs/picture_notes.h"
#include "jobs/sweep/sweep_report.h"
#include "jobs/sweep/sweep_tables.h"
#include "ui/explore/form.h"
#include "ui/explore/history_list.h"
#include "ui/explore/run_curves.h"
#include "ui/support/convert.h"
#include "ui/widgets/wipe_view.h"

namespace dcts::ui {
namespace {

QString factRow(const QString& name, const QStringList& values) {
  QString line = "<tr><td width=\"34%\">" + name + "</td>";
  for (const QString& value : values) line += "<td>" + value + "</td>";
  return line + "</tr>";
}

/// What tells two runs apart, or all that made one, and then their scores.
QString factTable(const std::vector<RecordPointer>& runs) {
  constexpr int kLongest = 18;
  const auto literal = [](const std::string& value) {
    const QString words = qt(value);
    return (words.size() > kLongest ? words.left(kLongest - 1) + "…" : words).toHtmlEscaped();
  };
  QString rows;
  if (runs.size() == 2) {
    rows = factRow("<b>Differs in</b>", {"<b>A</b>", "<b>B</b>"});
    for (const Difference& each : differences(*runs[0], *runs[1]))
      rows += factRow(richWording(each.symbol), {literal(each.first), literal(each.second)});
  } else {
    rows = "<tr><td colspan=\"2\">" + richFacts(factsOf(runs[0]->recipe)) + "</td></tr>";
  }
  rows += "<tr><td style=\"font-size: 4px\">&nbsp;</td></tr>" + factRow("<b>Scores</b>", {});
  std::vector<Measured> measured;
  measured.reserve(runs.size());
  for (const RecordPointer& run : runs) measured.push_back(measureRun(run->result, *run->measurement));
  for (const MeasureInfo& info : kMeasures) {
    QStringList values;
    for (const Measured& each : measured) {
      const std::optional<double> value = each.at(size_t(info.measure));
      values << (value ? formatMeasure(info.measure, *value) : "–");
    }
    if (values.count("–") < values.size()) rows += factRow(qt(info.label), values);
  }
  return "<table width=\"100%\" cellspacing=\"0\" cellpadding=\"2\">" + rows + "</table>";
}

Sheet comparisonSheet(const std::vector<RecordPointer>& runs) {
  const RunRecord& last = *runs.back();
  Sheet sheet{qt(describeTask(last.recipe.op) + ": " + last.input).toHtmlEscaped(), {}, {}, {}, 1};
  sheet.references.push_back({toQImage(pictureOf(*last.measurement)), "Input y"});
  if (const std::optional<Image>& truth = last.measurement->truth)
    sheet.references.push_back({toQImage(*truth), "Original"});
  for (const RecordPointer& run : runs) {
    const QString name = runs.size() == 1 ? "Result" : run == runs[0] ? "A" : "B";
    const Result& result = run->result;
    sheet.panels.push_back(
        {toQImage(result.image), name,
         (result.psnr ? formatMeasure(Measure::Psnr, *result.psnr) + ", residual " : "residual ") +
             formatMeasure(Measure::Residual, result.residual)});
    sheet.notes << name + ": " + richFacts(factsOf(run->recipe)) + ". " +
                       qt(describeDepartures({&run->recipe.settings, 1}));
  }
  if (runs.size() == 2) {
    QStringList changes;
    for (const Difference& each : differences(*runs[0], *runs[1]))
      changes << richWording(each.symbol) + qt(" " + each.first + " → " + each.second).toHtmlEscaped();
    sheet.notes << "From A to B: " + changes.join(", ") + ".";
    const PixelMap map = differenceOf(runs[0]->result.image, runs[1]->result.image);
    sheet.panels.push_back({map.picture(), "Difference", describeMap(map)});
  }
  sheet.notes << kSoftware;
  sheet.columns = int(sheet.panels.size());
  return sheet;
}

}  // namespace

ComparePage::ComparePage(RunHistory& history, Viewport& viewport)
    : history_(history),
      list_(new HistoryList(history)),
      view_(new WipeView(viewport)),
      ways_(new QButtonGroup(this)),
      advice_(label({}, Type::Note)),
      facts_(richNote("Comparison")),
      curves_(new RunCurvesView) {
  view_->setAccessibleName("Two runs");
  facts_->setFont(fontOf(Type::Body));
  facts_->setForegroundRole(QPalette::WindowText);
  QBoxLayout* ways = row({}, space::kHair);
  for (const auto& [way, name] :
       {std::pair(Way::Wipe, "Wipe"), {Way::Flicker, "Flicker"}, {Way::Difference, "Difference"}}) {
    ways_->addButton(choiceButton(name), int(way));
    ways->addWidget(ways_->button(int(way)));
  }
  ways_->button(int(Way::Wipe))->setChecked(true);
  curves_->setMinimumHeight(240);
  columns_ = {group(column({advice_, {list_, 1}})), group(row({view_})),
              scrolling(group(column({ways, facts_, rule(), {curves_, 1}})))};
  columns_.stage->setFocusProxy(list_);

  flicker_.setInterval(500);  // well under the three flashes a second that can harm
  connect(&flicker_, &QTimer::timeout, this, [this] {
    flipped_ = !flipped_;
    refreshView();
  });
  connect(ways_, &QButtonGroup::idClicked, this, &ComparePage::refreshView);
  connect(&history, &RunHistory::changed, this, &ComparePage::refresh);
  connect(list_, &QListWidget::currentRowChanged, this, &ComparePage::refresh, Qt::QueuedConnection);
  connect(list_, &QListWidget::itemActivated, this, &ExplorePage::activated);
}

void ComparePage::setShown(bool shown) {
  shown_ = shown;
  refresh();
  if (const std::vector<int>& pins = history_.data().pinned; shown && pins.size() == History::kMaxPins)
    list_->choose(pins.back());
  refreshView();
}

void ComparePage::refresh() {
  if (!shown_) return;
  list_->refresh();
  const History& history = history_.data();
  const std::vector<int>& pins = history.pinned;
  const RecordPointer first = pins.empty() ? nullptr : history.find(pins[0]);
  const RecordPointer second = pins.size() > 1 ? history.find(pins[1]) : list_->chosen();
  compare(first == second ? nullptr : first, second);
  advice_->setText(history.runs.empty() ? "Every finished run of Restore and Explore is kept here."
                   : pins.empty()       ? "Pin a run, and choose another to compare it with."
                   : pins.size() == 1   ? "The pinned run is compared with the one that you choose."
                                        : "The two pinned runs are compared. A new pin replaces B.");
  emit changed();
}

void ComparePage::compare(const RecordPointer& a, const RecordPointer& b) {
  if (a == a_.run && b == b_.run) return;
  const auto sideOf = [](const RecordPointer& run, const QString& name) {
    return Side{run, forScreen(toPicture(run->result.image)), name + QString::number(run->number)};
  };
  a_ = b_ = difference_ = {};
  if (a && b) {
    a_ = sideOf(a, "A: run ");
    b_ = sideOf(b, "B: run ");
    const PixelMap map = differenceOf(a->result.image, b->result.image);
    difference_ = {{}, map.picture(), "Difference", describeMap(map)};
    facts_->setText(factTable({a, b}));
    curves_->display({RunCurvesView::Run::of(*a, "A"), RunCurvesView::Run::of(*b, "B")});
  } else if (b) {
    a_ = {{}, forScreen(pictureOf(*b->measurement)), "Input y"};
    b_ = sideOf(b, "Run ");
    facts_->setText(factTable({b}));
    curves_->display({RunCurvesView::Run::of(*b)});
  } else {
    facts_->clear();
    curves_->display({});
  }
  ways_->button(int(Way::Difference))->setEnabled(a && b);
  refreshView();
}

void ComparePage::refreshView() {
  const Way way = Way(ways_->checkedId());
  if (const bool flickers = shown_ && way == Way::Flicker; flickers != flicker_.isActive())
    flickers ? flicker_.start() : flicker_.stop();
  view_->setBefore(a_.picture, a_.caption);
  view_->setAfter(b_.picture, b_.caption);
  const Side cover = !cover_.picture.isNull() || way == Way::Wipe ? cover_
                     : way == Way::Difference                     ? difference_
                     : flipped_                                   ? a_
                                                                  : b_;
  view_->setCover(cover.picture, cover.caption);
  view_->setHint(cover.hint);
}

RecordPointer ComparePage::chosen() const {
  return list_->chosen();
}

std::shared_ptr<const Measurement> ComparePage::measurement() const {
  return b_.run ? b_.run->measurement : nullptr;
}

void ComparePage::setCover(const QImage& cover, const QString& caption) {
  cover_ = {{}, cover, caption};
  refreshView();
}

std::function<Sheet()> ComparePage::sheet() const {
  return
      [runs = a_.run ? std::vector{a_.run, b_.run} : std::vector{b_.run}] { return comparisonSheet(runs); };
}

std::function<std::string()> ComparePage::table() const {
  return [history = history_.data()] { return runTable(history); };
}

}  // namespace dcts::ui

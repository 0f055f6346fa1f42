#include "ui/restore/result_scores.h"

#include "ui/restore/session.h"
#include "ui/support/convert.h"
#include "ui/widgets/controls.h"

namespace dcts::ui {

ResultScores::ResultScores(Session& session) : session_(session), scorer_(std::make_shared<Scorer>()) {
  QBoxLayout* strip = row({});
  setLayout(strip);
  strip->setContentsMargins(0, 0, 0, space::kHair);
  for (const MetricInfo& metric : kMetrics) {
    if (metric.key == "psnr") continue;
    QLabel* figure = label({}, Type::Strong);
    figure->setObjectName(qt(metric.label));
    QWidget* part = group(column({label(qt(metric.label), Type::Note), figure}, 0));
    part->setToolTip(typeset(qt(metric.help)));
    strip->addWidget(part, 1);
    cells_.push_back({metric, part, figure});
  }
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  resting_.setSingleShot(true);
  resting_.setInterval(500);
  connect(&resting_, &QTimer::timeout, this, [this] { compute(scorer_); });
  connect(&session, &Session::changed, this, &ResultScores::refresh);
  display({});
}

void ResultScores::refresh() {
  const auto& measurement = session_.scene().measurement;
  const bool scorable = !measurement || measurement->truth;
  setVisible(scorable);
  const Session::Finished* finished = session_.finishedOnShow();
  const int serial = finished != nullptr && scorable ? finished->serial : 0;
  if (std::exchange(serial_, serial) == serial) return;
  stop_.request_stop();
  stop_ = {};
  resting_.stop();
  if (serial != 0) {
    if (const auto files = Scorer::Files::installed(); files != scorer_->files())
      scorer_ = std::make_shared<Scorer>(files);
    compute(std::make_shared<Scorer>(Scorer::Files()));
    if (scorer_->files() != Scorer::Files()) resting_.start();
  }
  display({});
}

void ResultScores::compute(const std::shared_ptr<Scorer>& scorer) {
  const Session::Finished* finished = session_.finishedOnShow();
  const auto& truth = session_.scene().measurement->truth;
  if (finished == nullptr || !truth) return;
  const std::stop_token stop = stop_.get_token();
  const auto work = [scorer, stop, image = finished->result.image, truth = *truth] {
    return stop.stop_requested() ? MetricValues() : scorer->score(image, truth, stop);
  };
  const auto done = [this, stop](const MetricValues& values) {
    if (!stop.stop_requested()) display(values);
  };
  background_.run(work, done, [this, stop](const QString& message) {
    if (!stop.stop_requested()) emit session_.failed(message);
  });
}

void ResultScores::display(const MetricValues& values) {
  const std::vector<MetricInfo> present = scorer_->metrics();
  for (const auto& [metric, part, figure] : cells_) {
    const auto value = values.find(metric.key);
    figure->setText(value == values.end() ? "–" : QString::number(value->second, 'f', metric.decimals));
    part->setVisible(std::ranges::count(present, metric.key, &MetricInfo::key) > 0);
  }
}

}  // namespace dcts::ui

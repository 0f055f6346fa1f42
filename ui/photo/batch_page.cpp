#include "ui/photo/batch_page.h"

#include <QDesktopServices>
#include <QProgressBar>
#include <QUrl>
#include <ranges>

#include "io/qt_types.h"
#include "ui/photo/photo_actions.h"
#include "ui/photo/photo_form.h"
#include "ui/support/convert.h"

namespace dcts::ui {

BatchPage::BatchPage(BatchSession& batch, const PhotoActions& actions)
    : batch_(batch),
      headline_(label({}, Type::Figure)),
      subline_(label({}, Type::Note)),
      skipped_(label({}, Type::Note)),
      grid_(new ReviewGrid(batch)),
      bar_(new QProgressBar),
      status_(label()),
      start_(actionButton(actions.restore, "Restore", Look::Primary)),
      stop_(actionButton(actions.stop, "Stop", Look::Plain)) {
  headline_->setObjectName("Batch summary");
  headline_->setForegroundRole(QPalette::WindowText);  // the ground's role would choose another
  skipped_->setObjectName("Skipped files");
  skipped_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  status_->setObjectName("Batch status");
  status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  bar_->setAccessibleName("Progress");
  bar_->setRange(0, 1000);
  bar_->setTextVisible(false);
  QPushButton* show = button("Show the results", "open");
  show->setToolTip("Open the results' folder in your file manager");
  connect(show, &QPushButton::clicked, this,
          [this] { QDesktopServices::openUrl(QUrl::fromLocalFile(toQString(batch_.target()))); });
  connect(&batch, &BatchSession::reportsChanged, show,
          [this, show] { show->setVisible(!batch_.reports().empty()); });

  QWidget* ground = group(column({headline_, subline_, skipped_, space::kTight, {grid_, 1}}, space::kHair),
                          {24, space::kWide, space::kHair, 0});
  ground->setBackgroundRole(QPalette::Shadow);
  ground->setAutoFillBackground(true);
  setLayout(
      column({{ground, 1},
              rule(),
              group(row({{status_, 1}, {bar_, 1}, space::kTight, show, start_, stop_}), kPhotoPanelMargins)},
             0));
  connect(&batch, &BatchSession::changed, this, &BatchPage::refresh);
  connect(&batch, &BatchSession::reportsChanged, this, &BatchPage::sumUp);
  connect(&batch, &BatchSession::reportsChanged, this, &BatchPage::listSkippedPaths);
}

void BatchPage::refresh() {
  const size_t count = batch_.photoCount();
  const size_t done = batch_.reports().size();
  bar_->setVisible(batch_.running());
  bar_->setValue(int(1000 * batch_.shareDone()));
  status_->setText(batch_.status());
  stop_->setVisible(batch_.running());
  start_->setVisible(!batch_.running() && !batch_.complete() && count > 0);
  start_->setText(done > 0 && done < count ? "Go on"
                  : count == 1             ? "Restore the photo"
                                           : QString("Restore %1 photos").arg(count));
}

void BatchPage::listSkippedPaths() {
  constexpr size_t kMaxNameCount = 3, kMaxReasonCount = 40;
  const std::vector<SkippedPath>& skipped = batch_.getSkippedPaths();
  QStringList names, reasons;
  for (const auto& [path, reason] : skipped | std::views::take(kMaxReasonCount)) {
    names << toQString(path.filename());
    reasons << toQString(path) + ": " + qt(reason) + ".";
  }
  skipped_->setVisible(!skipped.empty());
  skipped_->setText(
      "Skipped: " + names.mid(0, kMaxNameCount).join(", ") +
      (skipped.size() > kMaxNameCount ? QString(" and %1 more").arg(skipped.size() - kMaxNameCount) : ""));
  skipped_->setToolTip(literalTip(reasons.join('\n')));
}

void BatchPage::sumUp() {
  const std::vector<PhotoReport>& reports = batch_.reports();
  const auto doubtful = std::ranges::count(reviewOrder(reports), true, &ReviewItem::doubtful);
  headline_->setText(!reports.empty()   ? qt(batchSummary(reports))
                     : batch_.running() ? "Restoring…"
                                        : "Ready to restore");
  subline_->setText(reports.empty() ? "Each face will show here, before and after, for you to check."
                    : doubtful == 0 ? "Before is at the left of each pair, and after at the right."
                    : doubtful == 1
                        ? "The first face is worth a look. Before is at the left of each pair."
                        : QString("The first %1 faces are worth a look. Before is at the left of each pair.")
                              .arg(doubtful));
}

}  // namespace dcts::ui

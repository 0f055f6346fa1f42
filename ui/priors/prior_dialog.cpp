#include "ui/priors/prior_dialog.h"

#include <QFileInfo>
#include <QSettings>

#include "base/error.h"
#include "io/qt_types.h"
#include "ui/priors/prior_card.h"
#include "ui/support/convert.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/file_dialogs.h"

namespace dcts::ui {
namespace {

/// The box's first entry leaves the matter to the files; the others follow the enumeration.
template <class Choice>
std::optional<Choice> statedIn(const QComboBox* box) {
  return box->currentIndex() > 0 ? std::optional(Choice(box->currentIndex() - 1)) : std::nullopt;
}

}  // namespace

PriorDialog::PriorDialog(Runner& runner, QWidget* parent)
    : Dialog(parent),
      runner_(runner),
      banner_(new Banner),
      basis_(label({}, Type::Note)),
      fileName_(label()),
      prediction_(comboBox("Prediction type", {"Unstated", "Noise", "Velocity", "Clean picture"})),
      schedule_(comboBox("Schedule", {"Unstated", "Linear", "Scaled linear", "Cosine"})),
      useFile_(button("Use")) {
  setWindowTitle("Choose a prior");
  QBoxLayout* list = column({}, space::kNormal);
  for (const PriorInfo& info : catalogue()) {
    auto* card = cards_.emplace_back(new PriorCard(info, runner));
    connect(card, &PriorCard::chosen, this, [this, &info] { use(qt(info.name)); });
    connect(&card->download(), &PriorDownload::changed, this, &PriorDialog::summaryChanged);
    connect(&card->download(), &PriorDownload::failed, this, &PriorDialog::report);
    connect(&card->download(), &PriorDownload::noticed, banner_, &Banner::showNotice);
    list->addWidget(card);
    list->addWidget(rule());
  }
  QPushButton* close = button("Close");
  connect(close, &QPushButton::clicked, this, &QDialog::hide);
  list->addWidget(filePart());
  list->addStretch();
  list->addWidget(rule());
  list->addLayout(row({{basis_, 1}, close}));
  setLayout(column({banner_, {group(list, QMargins() + space::kWide), 1}}, 0));
  setMinimumWidth(620);

  connect(&runner, &Runner::priorLoaded, this, &PriorDialog::adoptLoaded);
  connect(&runner, &Runner::priorRefused, this, &PriorDialog::refuse);
  connect(&runner, &Runner::changed, this, &PriorDialog::refresh);
  refresh();
}

QWidget* PriorDialog::filePart() {
  QPushButton* choose = button("Choose…");
  choose->setAccessibleName("Choose a prior's file");
  useFile_->setAccessibleName("Use the file");
  for (QPushButton* each : {choose, useFile_}) each->setFixedWidth(104);
  connect(useFile_, &QPushButton::clicked, this, [this] { use(file_); });
  connect(choose, &QPushButton::clicked, this, [this] {
    askToOpen(this, "Open a prior", "Checkpoints (*.safetensors *.pt *.pth *.bin);;All files (*)",
              [this](const QString& path) {
                file_ = path;
                prediction_->setCurrentIndex(0);
                schedule_->setCurrentIndex(0);
                refresh();
                if (!runner_.inLongRun()) use(path);
              });
  });
  fileName_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  fileName_->setForegroundRole(QPalette::PlaceholderText);
  fileDetails_ = group(
      row({label("Predicts"), prediction_, space::kHair, label("Schedule"), schedule_, kStretch, useFile_}));
  QLayout* words = column({row({label("Your own", Type::Figure), {fileName_, 1}}, space::kNormal),
                           label("An ADM or diffusers U-Net for 256×256 faces, or one from dcts train. It is "
                                 "tried on a sample face first.",
                                 Type::Note)},
                          space::kHair);
  return group(column({row({{words, 1}, column({choose, kStretch})}, space::kWide), fileDetails_}));
}

void PriorDialog::useRemembered() {
  const QSettings settings;
  const QString name = settings.value("prior/name", qt(kBundledPrior)).toString();
  if (QFileInfo(name).isAbsolute()) file_ = name;
  prediction_->setCurrentIndex(settings.value("prior/prediction").toInt());
  schedule_->setCurrentIndex(settings.value("prior/schedule").toInt());
  use(name);
}

void PriorDialog::useSaved(const Prior& prior) {
  if (prior == runner_.latestPrior()) return;
  wanted_ = prior.catalogued ? qt(prior.name) : toQString(prior.source.file);
  if (!prior.catalogued) {
    const auto entryOf = [](const auto& stated) { return stated ? int(*stated) + 1 : 0; };
    file_ = wanted_;
    prediction_->setCurrentIndex(entryOf(prior.source.prediction));
    schedule_->setCurrentIndex(entryOf(prior.source.schedule));
  }
  runner_.usePrior(prior);
}

void PriorDialog::use(const QString& nameOrFile) {
  banner_->clearError();
  wanted_ = nameOrFile;
  try {
    Prior prior = findPrior(toPath(nameOrFile).string());
    if (!prior.catalogued) {
      prior.source.prediction = statedIn<Prediction>(prediction_);
      prior.source.schedule = statedIn<Schedule>(schedule_);
    }
    runner_.usePrior(prior);
  } catch (const Error& error) {
    refuse(error.what());
  }
}

void PriorDialog::adoptLoaded() {
  const double seconds = runner_.engine().secondsPerCall;
  const auto info = std::ranges::find(catalogue(), wanted_.toStdString(), &PriorInfo::name);
  if (info != catalogue().end()) {
    secondsPerCall_[std::string(info->name)] = seconds;
    secondsPerGflop_ = seconds / info->gflop;
  }
  QSettings settings;
  if (settings.value("prior/name", qt(kBundledPrior)) != wanted_) settings.setValue("prior/name", wanted_);
  if (wanted_ == file_) {
    settings.setValue("prior/prediction", prediction_->currentIndex());
    settings.setValue("prior/schedule", schedule_->currentIndex());
  }
}

void PriorDialog::refuse(const QString& message) {
  const bool fallsBack = !runner_.prior() && wanted_ != qt(kBundledPrior);
  if (fallsBack) use(qt(kBundledPrior));
  report(fallsBack ? message + " The bundled prior is used instead." : message);
}

void PriorDialog::report(const QString& message) {
  if (isVisible())
    banner_->showError(message);
  else
    emit failed(message);
}

void PriorDialog::setCallsPerFace(int calls) {
  if (std::exchange(calls_, calls) != calls) refresh();
}

QString PriorDialog::summary() const {
  for (const PriorCard* card : cards_)
    if (card->download().active())
      return QString("Downloading %1: %2%").arg(qt(card->info().name)).arg(card->download().percent());
  const std::optional<Prior>& prior = runner_.latestPrior();
  return "Prior: " + (prior ? qt(prior->name) : "none");
}

void PriorDialog::refresh() {
  for (PriorCard* card : cards_) {
    std::optional<double> seconds;
    if (const auto timed = secondsPerCall_.find(card->info().name); timed != secondsPerCall_.end())
      seconds = timed->second * calls_;
    else if (secondsPerGflop_)
      seconds = *secondsPerGflop_ * card->info().gflop * calls_;
    card->setSecondsPerFace(seconds);
  }
  basis_->setText(
      QString("Times are for this computer and the current settings (%1 calls). Until a prior has run, "
              "its time is scaled from another's.")
          .arg(calls_));
  const auto isFile = [this](const std::optional<Prior>& prior) {
    return prior && prior->source.file == toPath(file_);
  };
  const QString state =
      isFile(runner_.loadingPrior()) ? " · loading…"
      : isFile(runner_.prior())
          ? " · in use, about " + duration(runner_.engine().secondsPerCall * calls_) + " a face"
          : "";
  fileName_->setText(QFileInfo(file_).fileName() + state);
  fileDetails_->setVisible(!file_.isEmpty());
  useFile_->setEnabled(!runner_.inLongRun());
  emit summaryChanged();
}

}  // namespace dcts::ui

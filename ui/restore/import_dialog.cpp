#include "ui/restore/import_dialog.h"

#include <QCheckBox>
#include <QFileInfo>
#include <QFormLayout>

#include "base/error.h"
#include "io/qt_types.h"
#include "jobs/display.h"
#include "jobs/face.h"
#include "jobs/pattern.h"
#include "ui/support/convert.h"
#include "ui/support/file_filters.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/number_box.h"
#include "ui/widgets/tile.h"

namespace dcts::ui {
namespace {

template <class Choice>
int indexOf(const std::optional<Choice>& choice) {
  return choice ? int(*choice) : -1;
}

/// What a button that picks a file says.
QString fileEntry(const QWidget* button, const QString& path, bool stated) {
  if (path.isEmpty()) return stated ? "From the file" : "Choose…";
  return literalEntry(button->fontMetrics().elidedText(QFileInfo(path).fileName(), Qt::ElideMiddle, 170));
}

}  // namespace

ImportReview ImportReview::of(Import import) {
  ImportChoices& given = import.given;
  for (const std::string_view key : import.patternPaths.keys())
    given.values[std::string(key)] =
        loadPattern(parameterNamed(key), toPath(import.patternPaths.value(key)), import.kernelUse);
  if (!import.truthPath.isEmpty() && !given.truth) given.truth = loadFace(toPath(import.truthPath)).image;

  const MeasurementFile& file = *import.file;
  ImportReview review{import, given};
  try {
    review.settled = settle(file, given);
    review.picture = forScreen(pictureOf(file, review.settled));
    review.questions = openQuestions(file, review.settled);
    if (!review.questions.empty()) return review;
    review.input = std::make_shared<const Input>(
        Input{.name = QFileInfo(import.path).fileName(),
              .note = qt(file.values.shape()) + " values",
              .thumbnail = review.picture,
              .imported = std::make_shared<const Measurement>(importMeasurement(file, review.settled)),
              .origin = import});
  } catch (const Error& error) {
    review.misfit = error.what();
  }
  return review;
}

ImportDialog::ImportDialog(const ImportReview& first, QWidget* parent)
    : Dialog(parent),
      working_(std::make_shared<Import>(first.import)),
      banner_(new Banner),
      picture_(new Tile("What was read")),
      form_(new QFormLayout),
      task_(choiceBox("Task", {}, &ImportChoices::task)),
      range_(choiceBox("Value range", {"−1 to 1", "0 to 1", "0 to 255"}, &ImportChoices::range)),
      centring_(choiceBox("Zero frequency", {"In the centre", "In the corner"}, &ImportChoices::centring)),
      scale_(choiceBox("Transform", {"Orthonormal", "Unscaled, as fft2 gives it"}, &ImportChoices::fftScale)),
      noise_(new NumberBox("Noise σ_y", 0, kMaxNoise, false)),
      truth_(button("Choose the original")),
      dropTruth_(iconButton("Remove the original", "close")),
      accept_(button("Import", {}, Look::Primary)) {
  setWindowTitle("Import a measurement");
  setAttribute(Qt::WA_DeleteOnClose);
  for (const TaskInfo& info : tasks()) task_->addItem(qt(info.label));
  connect(noise_, &NumberBox::valueChanged, this,
          [this](double value) { review([value](Import& next) { next.given.noise = value; }); });
  connect(noise_, &NumberBox::refused, banner_, &Banner::showError);

  form_->setHorizontalSpacing(space::kWide);
  using Topic = Question::Topic;
  reasons_.emplace(Topic::Task, addRow("Task", task_));
  for (const TaskInfo& info : tasks())
    for (const Parameter& parameter : info.parameters) {
      QWidget* field = parameterField(parameter);
      if (field == nullptr) continue;
      QLabel* reason = addRow(qt(parameter.label), field);
      if (parameter.isPattern()) reasons_.emplace(Topic::Pattern, reason);
      followers_.emplace_back([this, field, task = info.task](const ImportReview& review) {
        showRow(field, review.settled.task == task);
      });
    }
  reasons_.emplace(Topic::Centring, addRow("Zero frequency", centring_));
  reasons_.emplace(Topic::FftScale, addRow("Transform", scale_));
  reasons_.emplace(Topic::Range, addRow("Value range", range_));
  addRow("Noise σ_y", group(row({noise_, {label("on a scale of −1 to 1", Type::Note), 1}}), {0, 3, 0, 3}));
  addRow("Original", truthField());

  QPushButton* cancel = button("Cancel");
  connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
  accept_->setDefault(true);
  connect(accept_, &QPushButton::clicked, this, [this] { review([](Import&) {}, true); });

  picture_->setSide(kFaceSide + 6);
  picture_->setFocusPolicy(Qt::NoFocus);
  QLabel* name = label(QFileInfo(first.import.path).fileName(), Type::Strong);
  name->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  QLayout* read = column({picture_, space::kHair, name,
                          label(qt(first.import.file->values.shape()) + " values", Type::Note), kStretch},
                         2);
  QLayout* body = row({read, {column({form_, kStretch, row({kStretch, cancel, accept_})}), 1}}, space::kWide);
  setLayout(column({banner_, {group(body, QMargins() + space::kWide), 1}}, 0));
  setMinimumWidth(700);
  display(first);
}

template <class Choice>
QComboBox* ImportDialog::choiceBox(const QString& name, const QStringList& entries,
                                   std::optional<Choice> ImportChoices::* field) {
  QComboBox* box = comboBox(name, entries);
  box->setPlaceholderText("Choose…");
  connect(box, &QComboBox::activated, this,
          [this, field](int index) { review([=](Import& next) { next.given.*field = Choice(index); }); });
  return box;
}

QLabel* ImportDialog::addRow(const QString& name, QWidget* field) {
  QLabel* reason = label({}, Type::Note);
  reason->setForegroundRole(QPalette::Link);
  reason->hide();
  QLabel* title = label();
  title->setTextFormat(Qt::RichText);
  title->setText(typeset(name));
  title->setFixedSize(100, kControlHeight);
  form_->addRow(title, group(column({field, reason}, space::kHair)));
  return reason;
}

void ImportDialog::showRow(QWidget* field, bool shown) {
  form_->setRowVisible(field->parentWidget(), shown);
}

QWidget* ImportDialog::parameterField(const Parameter& parameter) {
  if (parameter.isPattern()) return patternField(parameter);
  if (parameter.infer != nullptr && std::holds_alternative<double>(parameter.standard)) return nullptr;
  const auto choose = [this, key = std::string(parameter.key)](const ParameterValue& value) {
    review([key, value](Import& next) { next.given.values[key] = value; });
  };
  if (parameter.kind == Parameter::Kind::Number) {
    auto* box = new NumberBox(qt(parameter.label), parameter.min, parameter.max, false);
    connect(box, &NumberBox::valueChanged, this, [choose](double value) { choose(value); });
    connect(box, &NumberBox::refused, banner_, &Banner::showError);
    followers_.emplace_back([box, &parameter](const ImportReview& review) {
      box->display(std::get<double>(parameter.in(review.settled.values)));
    });
    return box;
  }
  QComboBox* box = comboBox(qt(parameter.label), {});
  box->setToolTip(qt(parameter.help));
  for (const Parameter::Choice& choice : parameter.choices) box->addItem(qt(choice.label));
  connect(box, &QComboBox::activated, this,
          [choose, &parameter](int index) { choose(parameter.choices.at(index).value); });
  followers_.emplace_back([box, &parameter](const ImportReview& review) {
    box->setCurrentIndex(parameter.choiceIn(review.settled.values));
  });
  return box;
}

QWidget* ImportDialog::patternField(const Parameter& parameter) {
  QPushButton* file = button(qt(parameter.label));
  file->setToolTip(qt(parameter.help));
  connect(file, &QPushButton::clicked, this, [this, key = parameter.key] {
    askToOpen(this, "Open a " + qt(key), patternFilter(), [this, key](const QString& path) {
      review([key, path](Import& next) { next.patternPaths[key] = path; });
    });
  });
  followers_.emplace_back([file, &parameter](const ImportReview& review) {
    file->setText(fileEntry(file, review.import.patternPaths.value(parameter.key),
                            parameter.patternIn(review.settled.values) != nullptr));
  });
  if (parameter.kind != Parameter::Kind::Kernel) return file;

  auto* correlate = new QCheckBox("Made for DPS or DAPS");
  correlate->setAccessibleName(correlate->text());
  correlate->setToolTip("Those programs correlate with their kernel. Any other kernel is convolved.");
  connect(correlate, &QCheckBox::clicked, this, [this](bool on) {
    review([on](Import& next) { next.kernelUse = on ? KernelUse::Correlate : KernelUse::Convolve; });
  });
  followers_.emplace_back([correlate](const ImportReview& review) {
    correlate->setChecked(review.import.kernelUse == KernelUse::Correlate);
  });
  return group(column({file, correlate}, space::kHair));
}

QWidget* ImportDialog::truthField() {
  const auto setTruth = [this](const QString& path) {
    review([path](Import& next) {
      next.truthPath = path;
      next.given.truth.reset();
    });
  };
  connect(truth_, &QPushButton::clicked, this,
          [this, setTruth] { askToOpen(this, "Open the original", pictureFilter(), setTruth); });
  connect(dropTruth_, &QPushButton::clicked, this, [setTruth] { setTruth({}); });
  return group(
      column({row({{truth_, 1}, dropTruth_}), label("Optional: it only scores the result.", Type::Note)},
             space::kHair));
}

// Changes are applied in order on the background thread, to the one copy that lives there.
void ImportDialog::review(const std::function<void(Import&)>& change, bool finish) {
  const auto work = [current = working_, change] {
    Import next = *current;
    change(next);
    ImportReview result = ImportReview::of(std::move(next));
    *current = result.import;
    return result;
  };
  const auto done = [this, finish](const ImportReview& outcome) {
    display(outcome);
    if (!finish || !outcome.input || !isVisible()) return;
    emit imported(outcome.input);
    accept();
  };
  background_.run(work, done, [this](const QString& message) { banner_->showError(message); });
}

void ImportDialog::display(const ImportReview& review) {
  const ImportChoices& settled = review.settled;
  if (!review.picture.isNull()) picture_->setImage(review.picture);
  task_->setCurrentIndex(indexOf(settled.task));
  range_->setCurrentIndex(indexOf(settled.range));
  centring_->setCurrentIndex(indexOf(settled.centring));
  scale_->setCurrentIndex(indexOf(settled.fftScale));
  noise_->display(settled.noise.value_or(Problem().noise));
  truth_->setText(fileEntry(truth_, review.import.truthPath, settled.truth.has_value()));
  dropTruth_->setVisible(!review.import.truthPath.isEmpty());

  for (const auto& show : followers_) show(review);
  showRow(centring_, holdsMagnitudes(settled));
  showRow(scale_, holdsMagnitudes(settled));
  showRow(range_, !review.import.file->picture);
  for (const auto& [topic, reason] : reasons_) {
    const auto asked = std::ranges::find(review.questions, topic, &Question::topic);
    reason->setText(asked == review.questions.end() ? QString() : qt(asked->why));
    reason->setVisible(asked != review.questions.end());
  }
  accept_->setEnabled(review.input != nullptr);
  banner_->clearError();
  if (!review.misfit.isEmpty()) banner_->showError(review.misfit);
}

}  // namespace dcts::ui

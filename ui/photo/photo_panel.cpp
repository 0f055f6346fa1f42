#include "ui/photo/photo_panel.h"

#include <QColorDialog>
#include <QPainter>

#include "ui/photo/face_list.h"
#include "ui/photo/photo_form.h"
#include "ui/support/convert.h"
#include "ui/support/gestures.h"
#include "ui/theme/icons.h"
#include "ui/widgets/brush_controls.h"

namespace dcts::ui {
namespace {

constexpr const char* kSwatchColour = "colour";
constexpr std::array<std::pair<const char*, QRgb>, 7> kSwatches{{{"Brown hair", 0x5a3a26},
                                                                 {"Red hair", 0xa5522d},
                                                                 {"Blond hair", 0xc9a560},
                                                                 {"Gray or black hair", 0x8c8c8c},
                                                                 {"Red lips", 0xb5484f},
                                                                 {"Blue eyes", 0x5b82ad},
                                                                 {"Green eyes", 0x668558}}};

/// A round button of one colour, or a plus while it has none.
class Swatch : public QAbstractButton {
 public:
  Swatch(const QString& name, const QColor& colour) {
    setAccessibleName(name);
    setToolTip(name);
    setProperty(kSwatchColour, colour);
    setCheckable(true);
    setFixedSize(26, 26);
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    const auto colour = property(kSwatchColour).value<QColor>();
    const bool focused = showsFocus(*this);
    if (isChecked() || focused)
      paintBox(painter, rect(), Qt::transparent, focused ? theme().text : theme().accent, width());
    paintBox(painter, rect().marginsRemoved(QMargins() + 3), colour.isValid() ? colour : theme().button, {},
             width());
    if (!colour.isValid()) paintIcon(painter, "plus", rect().marginsRemoved(QMargins() + 7), theme().text);
  }
};

}  // namespace

PhotoPanel::PhotoPanel(PhotoSession& session)
    : session_(session),
      add_(button("Add", "plus", Look::Quiet)),
      summary_(label({}, Type::Note)),
      detail_(new SettingSlider(kDetailQuantity)),
      brush_(new BrushControls(qt(kScratchCoverage))),
      size_(sizeChoice()),
      tone_(comboBox("Colour", {"In colour", "Black and white", "Sepia", "Faded colour"})),
      fading_(photoTick("Correct the faded colour")),
      colorize_(photoTick("Colorize the faces")),
      colourNote_(label({}, Type::Note)) {
  hints_ = hintsPart();
  summary_->setObjectName("Photo summary");
  colourNote_->setObjectName("Colour note");
  add_->setAccessibleName("Add a face");
  add_->setToolTip("Add a face that was missed, by clicking its eyes and mouth");
  add_->setCheckable(true);
  tone_->setToolTip("What this photo is. It was estimated, and you can overrule that.");
  connect(add_, &QPushButton::clicked, this, [this] { session_.toggleTool({Tool::Kind::AddFace}); });
  connect(detail_, &SettingSlider::refused, &session, &PhotoSession::failed);
  connect(detail_, &SettingSlider::edited, this, [this](double percent) {
    session_.edit("detail", [percent](PhotoPlan& plan) { plan.options.detail = percent / 100; });
  });
  connect(brush_, &BrushControls::refused, &session, &PhotoSession::failed);
  connect(brush_, &BrushControls::widthChosen, this, [this](double width) {
    const Tool tool = width > 0 ? Tool{Tool::Kind::Brush, {}, width} : Tool{};
    if (tool != session_.tool()) session_.toggleTool(tool);
  });
  connect(brush_, &BrushControls::cleared, this, [this] {
    session_.edit("clearing", [](PhotoPlan& plan) {
      for (FacePlan& face : plan.faces) face.scratches.clear();
    });
  });
  connect(size_, &QComboBox::activated, this, [this](int index) {
    session_.edit("size", [&](PhotoPlan& plan) {
      plan.options.enlargement = kEnlargements.at(index);
      requireImageSize(session_.photo()->size() * plan.options.enlargement);
    });
  });
  connect(tone_, &QComboBox::activated, this, [this](int index) {
    session_.edit("kind of colour", [index](PhotoPlan& plan) {
      plan.options.colour.tone = Tone(index);
      plan.options.colorize &= plan.options.colour.monochrome();
      plan.options.correctFading &= Tone(index) == Tone::Faded;
    });
  });
  connect(fading_, &QCheckBox::clicked, this, [this](bool on) {
    session_.edit("colour correction", [on](PhotoPlan& plan) { plan.options.correctFading = on; });
  });
  connect(colorize_, &QCheckBox::clicked, this, [this](bool on) {
    session_.edit("colorizing", [on](PhotoPlan& plan) { plan.options.colorize = on; });
  });

  const QMargins sides(space::kWide, 0, space::kWide, 0);
  QWidget* faces = scrolling(group(row({new FaceList(session)}), {space::kNormal, 0, space::kNormal, 0}));
  faces->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Maximum);
  QLayout* whole =
      column({detail_, brush_, rule(), column({photoHeading("Whole photo"), namedChoice(size_)}, 0),
              namedChoice(tone_), fading_, colorize_, colourNote_, hints_});
  setLayout(column({group(column({photoHeading("Faces", add_), summary_}, 0), sides), faces,
                    group(whole, kPhotoPanelMargins), kStretch},
                   space::kHair));
  connect(&session, &PhotoSession::changed, this, &PhotoPanel::refresh);
  refresh();
}

QWidget* PhotoPanel::hintsPart() {
  QBoxLayout* line = row({}, 1);
  const auto take = [this](const QColor& colour) { session_.toggleTool({Tool::Kind::Hint, colour}); };
  for (const auto& [name, rgb] : kSwatches)
    connect(swatches_.emplace_back(new Swatch(name, rgb)), &Swatch::clicked, this,
            [take, colour = QColor(rgb)] { take(colour); });
  QAbstractButton* own = swatches_.emplace_back(new Swatch("Another colour", {}));
  connect(own, &Swatch::clicked, this, [this, own, take] {
    refresh();
    auto* dialog = new QColorDialog(own->property(kSwatchColour).value<QColor>(), this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QColorDialog::colorSelected, this, [own, take](const QColor& colour) {
      own->setProperty(kSwatchColour, colour);
      take(colour);
    });
    dialog->open();
  });
  for (QAbstractButton* swatch : swatches_) line->addWidget(swatch);
  return group(column({label("Know a colour? Dab it on:"), line}, space::kHair));
}

void PhotoPanel::refresh() {
  const PhotoOptions& options = session_.plan().options;
  const Tool& tool = session_.tool();
  const bool faded = options.colour.tone == Tone::Faded;
  setEnabled(session_.ready());
  add_->setChecked(tool.kind == Tool::Kind::AddFace);
  detail_->setVisible(
      !session_.plan().faces.empty() &&
      usesLearnedMoment(session_.plan().sampling, session_.runner().prior().value_or(findPrior())));
  detail_->display(std::round(100 * options.detail), 100 * kDefaultDetail);
  brush_->setVisible(!session_.plan().faces.empty());
  brush_->display(tool.kind == Tool::Kind::Brush,
                  std::ranges::any_of(session_.plan().faces,
                                      [](const FacePlan& face) { return !face.scratches.empty(); }));
  summary_->setText(session_.settled() ? qt(reportOf(session_.plan(), session_.results()).summary())
                    : session_.ready() ? "Not finished yet"
                                       : "Looking…");
  size_->setCurrentIndex(sizeIndexOf(options));
  tone_->setCurrentIndex(int(options.colour.tone));
  fading_->setVisible(faded);
  fading_->setChecked(options.correctFading);
  colorize_->setVisible(options.colour.monochrome());
  colorize_->setChecked(options.colorize);
  colourNote_->setVisible(faded || options.colour.monochrome());
  colourNote_->setText(faded ? "This changes the whole photo, not just its faces." : qt(kColourCoverage));
  hints_->setVisible(options.colorize);
  for (QAbstractButton* swatch : swatches_)
    swatch->setChecked(tool == Tool{Tool::Kind::Hint, swatch->property(kSwatchColour).value<QColor>()});
}

}  // namespace dcts::ui

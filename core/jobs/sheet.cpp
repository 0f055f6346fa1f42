#include "jobs/sheet.h"

#include <QAbstractTextDocumentLayout>
#include <QPainter>
#include <QTextDocument>

#include "base/image.h"

namespace dcts {
namespace {

constexpr int kSheetMargin = 20;
constexpr int kSheetGap = 8;
constexpr int kSheetDivide = 20;  ///< added between the references and the others
constexpr QRgb kSheetInk = 0x17191d;
constexpr QRgb kSheetMuted = 0x5a606b;

/// Wrapped text in one style.
class SheetText {
 public:
  SheetText(const QString& html, int width, int pixels, bool strong) : strong_(strong) {
    QFont font("Inter");
    font.setStyleHint(QFont::SansSerif);
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
    font.setPixelSize(pixels);
    font.setWeight(strong ? QFont::DemiBold : QFont::Normal);
    document_.setDefaultFont(font);
    document_.setDocumentMargin(0);
    document_.setHtml(html);
    document_.setTextWidth(width);
  }

  int height() const { return document_.isEmpty() ? 0 : int(document_.size().height()); }

  void draw(QPainter& painter, QPoint corner) const {
    QAbstractTextDocumentLayout::PaintContext context;
    context.palette.setColor(QPalette::Text, strong_ ? kSheetInk : kSheetMuted);
    painter.save();
    painter.translate(corner);
    document_.documentLayout()->draw(&painter, context);
    painter.restore();
  }

 private:
  QTextDocument document_;
  bool strong_;
};

SheetText headingOf(const Sheet::Panel& panel) {
  return {panel.heading, kFaceSide, 16, true};
}

SheetText captionOf(const Sheet::Panel& panel) {
  return {panel.caption, kFaceSide, 14, false};
}

void drawPanel(QPainter& painter, const Sheet::Panel& panel, QPoint corner) {
  const QRect box(corner, QSize(kFaceSide, kFaceSide));
  if (panel.picture.isNull())
    painter.fillRect(box, QColor(0xeeeeee));
  else  // coarse pixels stay blocks
    painter.drawImage(
        corner, panel.picture.scaled(
                    box.size(), Qt::IgnoreAspectRatio,
                    panel.picture.width() > kFaceSide ? Qt::SmoothTransformation : Qt::FastTransformation));
  const SheetText heading = headingOf(panel);
  corner.ry() += kFaceSide + kSheetGap / 2;
  heading.draw(painter, corner);
  captionOf(panel).draw(painter, corner + QPoint(0, heading.height()));
}

}  // namespace

QImage drawSheet(const Sheet& sheet) {
  const auto partsOf = [](size_t count, int size) { return (int(count) + size - 1) / size; };
  const int rows = std::max(partsOf(sheet.panels.size(), sheet.columns), 1);
  const int referenceColumns = partsOf(sheet.references.size(), rows);
  int textHeight = 0;
  for (const auto* panels : {&sheet.references, &sheet.panels})
    for (const Sheet::Panel& panel : *panels)
      textHeight = std::max(textHeight, headingOf(panel).height() + captionOf(panel).height());
  const QSize pitch(kFaceSide + kSheetGap, kFaceSide + textHeight + 2 * kSheetGap);
  const int indent = referenceColumns * pitch.width() + (referenceColumns > 0 ? kSheetDivide : 0);
  const int width = indent + sheet.columns * pitch.width() - kSheetGap;

  const SheetText title(sheet.title, width, 20, true);
  const SheetText notes(sheet.notes.join("<br>"), width, 14, false);
  const QPoint origin(kSheetMargin, kSheetMargin + title.height() + notes.height() + 2 * kSheetGap);
  QImage image(width + 2 * kSheetMargin, origin.y() + rows * pitch.height() + kSheetGap,
               QImage::Format_RGB32);
  image.fill(Qt::white);
  QPainter painter(&image);
  title.draw(painter, {kSheetMargin, kSheetMargin});
  notes.draw(painter, {kSheetMargin, kSheetMargin + title.height() + kSheetGap / 2});
  for (int i = 0; i < int(sheet.references.size()); ++i)
    drawPanel(painter, sheet.references[i],
              origin + QPoint(i / rows * pitch.width(), i % rows * pitch.height()));
  for (int i = 0; i < int(sheet.panels.size()); ++i)
    drawPanel(
        painter, sheet.panels[i],
        origin + QPoint(indent + i % sheet.columns * pitch.width(), i / sheet.columns * pitch.height()));
  painter.end();
  return image;
}

}  // namespace dcts

#pragma once

#include <QImage>
#include <QWidget>

namespace dcts::ui {

class Viewport;

/// Square pictures, as large as they fit, that share a zoom. One of them is chosen, and can be enlarged.
class PictureGrid : public QWidget {
  Q_OBJECT

 public:
  /// Text is HTML.
  struct Item {
    QImage picture = {};
    QString label = {};
    QString score = {};
    QString tip = {};
    QString badge = {};    ///< plain: a pin's letter
    QString message = {};  ///< plain: in place of a picture
    bool starred = false;
    std::optional<double> progress = {};

    bool operator==(const Item& other) const;
  };

  PictureGrid(const QString& name, Viewport& viewport);

  /// With heads, items fill that table row by row. Without, they wrap, and each has a caption.
  void setItems(std::vector<Item> items, const QStringList& columnHeads = {},
                const QStringList& rowHeads = {});
  void setItem(int index, Item item);
  const std::vector<Item>& items() const { return items_; }
  /// While not null, it stands in for every picture.
  void setCover(const QImage& cover);
  /// -1 for none.
  int chosen() const { return chosen_; }
  void choose(int index);
  bool enlarged() const { return enlarged_; }
  /// Empty for an item that is not on show.
  QRect pictureBox(int index) const;

 signals:
  void chosenChanged();
  /// The chosen one was clicked, or Enter was pressed on it.
  void activated();

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  struct Arrangement {
    int columns = 1;
    int side = 0;
    QSize pitch = {};
    QPoint origin = {};
  };

  bool tabular() const { return !rowHeads_.isEmpty() && !enlarged_; }
  void arrange();
  bool scoreFits(const Item& item) const;
  void setEnlarged(bool enlarged);
  int itemAt(QPoint point) const;
  QRect extentOf(int index) const;
  void paintItem(QPainter& painter, int index) const;

  Viewport& viewport_;
  std::vector<Item> items_;
  QStringList columnHeads_;
  QStringList rowHeads_;
  QImage cover_;
  Arrangement arrangement_;
  int chosen_ = -1;
  bool enlarged_ = false;
  bool scoresFit_ = true;          ///< beside all the labels
  std::optional<QPoint> pressed_;  ///< while a press may still become a click
  QPoint lastPoint_;
};

/// One line of HTML, cut off at the edges of `box`.
void paintRichText(QPainter& painter, const QRect& box, Qt::Alignment alignment, const QString& html);
/// A pin's letter in a disc.
void paintPinBadge(QPainter& painter, const QRect& box, const QString& letter);

}  // namespace dcts::ui

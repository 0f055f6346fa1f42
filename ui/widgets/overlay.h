#pragma once

// What lies on a picture: white on smoke, whatever the theme.

#include <QCursor>
#include <QPainter>
#include <QStaticText>

namespace dcts::ui {

inline constexpr int kGripRadius = 14;

QStaticText plainTag(const QString& words);
void paintTag(QPainter& painter, QStaticText text, const QRect& within, Qt::Alignment place);
/// The line between before and after, with its grip.
void paintDivider(QPainter& painter, const QRect& box, int x);
/// What a brush has covered and is yet to be filled.
void paintBrushTrail(QPainter& painter, const QPolygonF& path, double width);
/// A ring as wide as the brush.
QCursor brushCursor(double width);

}  // namespace dcts::ui

#pragma once

#include <QImage>
#include <QPainter>
#include <algorithm>
#include <random>

namespace dcts {

/// Where the two faces of familyPhoto() lie.
inline constexpr QRect kLeftFace(40, 60, 256, 256);
inline constexpr QRect kRightFace(380, 70, 256, 256);
/// Far from both.
inline constexpr QRect kBackground(700, 0, 100, 400);

/// The two sample faces in one 800×400 photo.
inline QImage familyPhoto() {
  QImage photo(800, 400, QImage::Format_RGB32);
  photo.fill(qRgb(150, 140, 130));
  QPainter painter(&photo);
  painter.drawImage(kLeftFace, QImage(DCTS_RESOURCES "/samples/eileen-collins.png"));
  painter.drawImage(kRightFace, QImage(DCTS_RESOURCES "/samples/grace-hopper.png"));
  painter.end();
  return photo;
}

/// Soft and grainy.
inline QImage worn(const QImage& photo, bool gray = false) {
  QImage soft = photo.scaled(photo.size() / 3, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                    .scaled(photo.size(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
  std::mt19937 random(1);
  std::normal_distribution<double> grain(0, 10);
  const auto noisy = [&](int level) { return std::clamp(int(std::lround(level + grain(random))), 0, 255); };
  for (int y = 0; y < soft.height(); ++y)
    for (int x = 0; x < soft.width(); ++x) {
      const QRgb pixel = soft.pixel(x, y);
      const int level = noisy(qGray(pixel));
      soft.setPixel(x, y,
                    gray ? qRgb(level, level, level)
                         : qRgb(noisy(qRed(pixel)), noisy(qGreen(pixel)), noisy(qBlue(pixel))));
    }
  return soft;
}

}  // namespace dcts

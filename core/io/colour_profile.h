#pragma once

// ICC profiles, by Little CMS. An empty profile stands for sRGB. Pictures are in a format of
// PhotoFile::pixels, and keep their depth and alpha.

#include <QImage>
#include <array>
#include <span>

namespace dcts {

/// Whether it converts RGB or gray values to sRGB.
bool isUsableProfile(const QByteArray& profile);
bool isGrayProfile(const QByteArray& profile);
/// For a gray profile, an RGB one under which equal channels look the same. Any other is returned as it is.
QByteArray asRgbProfile(const QByteArray& profile);

/// Gray stays gray.
QImage toSrgb(QImage image, const QByteArray& profile);
/// `inks` is RGBA8888 or RGBA64, and holds amounts of cyan, magenta, yellow and black. Without a CMYK
/// profile, the inks are taken to be perfect.
QImage inksToSrgb(QImage inks, const QByteArray& profile);
/// Converts L*, a*, b* and alpha in place: to sRGB, or to ProPhoto RGB if sRGB would clip colors. Returns the
/// profile of the result.
QByteArray convertLabToRgb(std::span<std::array<float, 4>> pixels);

}  // namespace dcts

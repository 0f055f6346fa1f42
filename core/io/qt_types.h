#pragma once

// Between Qt's types and the ones that the layers below use.

#include <QFile>
#include <QImage>
#include <QUrl>
#include <filesystem>

#include "base/image.h"

namespace dcts {

/// These round-trip any file name: a byte that is not valid UTF-8 becomes U+DC00 plus its value, as in
/// Python. Qt's own file classes cannot open such a name.
std::filesystem::path toPath(const QString& name);
QString toQString(const std::filesystem::path& path);
/// QUrl::fromLocalFile() and QUrl::toLocalFile(), with the escapes of toQString().
QUrl toFileUrl(const QString& name);
QString getLocalFile(const QUrl& url);
QString decodeUtf8OrLatin1(const QByteArray& bytes);

/// A copy that owns its pixels.
QImage toQImage(const Picture& picture);
/// Clipped, with 8 bits a channel: gray for one channel, else RGB.
QImage toQImage(const Image& image);
/// Alpha is dropped.
Picture toPicture(const QImage& image);
/// Three channels, at the picture's full depth. Alpha is dropped.
Image toImage(const QImage& image);

}  // namespace dcts

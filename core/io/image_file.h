#pragma once

#include <QImage>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "base/error.h"
#include "base/image.h"

namespace dcts {

inline constexpr int kMaxMegapixels = 250;

/// Text that a picture's file carries. QImage::text() reads it back.
using Notes = std::map<std::string, std::string>;

/// Whether the file starts as a picture does, whatever its name says. Throws Error if it cannot be opened.
bool isImageFile(const std::filesystem::path& file);
/// Perhaps not upright. Where the header tells it, nothing is decoded. Throws Error.
QSize imageSize(const std::filesystem::path& file);
/// Upright, in sRGB, and with `backdrop` behind what is transparent. Throws Error, also for a file that is
/// cut short.
QImage readImage(const std::filesystem::path& file, Qt::GlobalColor backdrop = Qt::white);
/// Returns the unscaled RGB samples of a floating-point TIFF, or nothing for any other file. Throws Error.
std::optional<Image> readFloatTiff(const std::filesystem::path& file);
/// The endings that readImage() knows, such as "png", for file dialogs.
QStringList imageSuffixes();
/// Throws Error past kMaxMegapixels.
void requireImageSize(QSize size);

/// Whether the ending of `file` names a format that writeImage() has.
bool hasImageSuffix(const std::filesystem::path& file);
/// Writes atomically, in the format that the ending names. PNG and JPEG keep the `notes`. Throws Error.
void writeImage(const std::filesystem::path& file, const QImage& image, const Notes& notes = {});

}  // namespace dcts

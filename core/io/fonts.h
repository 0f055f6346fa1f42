#pragma once

namespace dcts {

/// Adds the fonts that the tarball carries; other installations have the system's. Needs a QGuiApplication.
void addBundledFonts();

}  // namespace dcts

#include "theme.h"

#include "colors.h"

namespace Layerscope::Theme {
namespace {

QPalette paletteOf(const QColor &window, const QColor &base, const QColor &text,
                   const QColor &highlight)
{
    QPalette palette(mixed(window, text, 0.03), window);
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, mixed(window, text, 0.42));
    }
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::Disabled, QPalette::Base, window);
    palette.setColor(QPalette::ToolTipBase, base);
    palette.setColor(QPalette::AlternateBase, mixed(base, text, 0.04));
    palette.setColor(QPalette::PlaceholderText, mixed(base, text, 0.62));
    palette.setColor(QPalette::Highlight, highlight);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    return palette;
}

} // namespace

QColor ink(const QPalette &palette, double strength)
{
    return mixed(palette.color(QPalette::Base), palette.color(QPalette::Text), strength);
}

QFont unshaped(QFont font)
{
    font.setStyleStrategy(QFont::StyleStrategy(font.styleStrategy() | QFont::PreferNoShaping));
    font.setKerning(false);
    return font;
}

QPalette lightPalette()
{
    return paletteOf(0xF1F2F4, Qt::white, 0x16181B, 0x1F6FB2);
}

QPalette darkPalette()
{
    return paletteOf(0x34373C, 0x1F2124, 0xE8EAED, 0x2F78BD);
}

QPalette paperPalette()
{
    QPalette palette;
    palette.setColor(QPalette::Base, Qt::white);
    palette.setColor(QPalette::Text, Qt::black);
    return palette;
}

} // namespace Layerscope::Theme

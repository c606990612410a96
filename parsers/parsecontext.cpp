#include "parsecontext.h"

#include <QFileInfo>

namespace Layerscope {

ParseContext::ParseContext(const QString &path, LoadOptions options)
    : m_options(std::move(options))
    , m_input(path, m_options.progress, m_options.chunkBytes)
{}

QString ParseContext::fileName() const
{
    return QFileInfo(m_input.path()).fileName();
}

QString ParseContext::setting(const QString &key, const QString &meaning)
{
    QString value = m_options.settings.value(key);
    if (std::ranges::find(m_offeredSettings, key, &Setting::key) == m_offeredSettings.end())
        m_offeredSettings += Setting{key, meaning, value};
    return value;
}

} // namespace Layerscope

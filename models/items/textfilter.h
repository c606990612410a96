#pragma once

#include <QStringList>

#include <algorithm>

namespace Layerscope {

// What the user typed into a filter box. Each word must occur in one of a row's texts.
class TextFilter
{
public:
    TextFilter() = default;
    explicit TextFilter(const QString &text)
        : m_text(text.simplified())
    {
        for (const QString &word : m_text.split(u' ', Qt::SkipEmptyParts)) {
            // Shapes are shown with "×", which few keyboards have.
            m_words += Word{word, QString(word).replace(u'x', u'×')};
        }
    }

    bool isEmpty() const { return m_words.isEmpty(); }
    const QString &text() const { return m_text; }

    bool accepts(std::initializer_list<QStringView> texts) const
    {
        return std::ranges::all_of(m_words, [&](const Word &word) {
            return std::ranges::any_of(texts, [&](QStringView text) {
                return text.contains(word.typed, Qt::CaseInsensitive)
                       || (word.asShape != word.typed && text.contains(word.asShape));
            });
        });
    }

private:
    struct Word
    {
        QString typed;
        QString asShape;
    };

    QString m_text;
    QList<Word> m_words;
};

} // namespace Layerscope

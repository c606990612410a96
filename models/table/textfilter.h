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
            const QString typed = word.toCaseFolded();
            m_words +=
                Word{typed, typed.contains(u'x') ? QString(typed).replace(u'x', u'×') : QString()};
        }
    }

    bool isEmpty() const { return m_words.isEmpty(); }
    const QString &text() const { return m_text; }

    bool accepts(std::initializer_list<QStringView> texts) const
    {
        return std::ranges::all_of(m_words, [&](const Word &word) {
            return std::ranges::any_of(texts, [&](QStringView text) {
                return text.contains(word.typed, Qt::CaseInsensitive)
                       || (!word.asShape.isEmpty()
                           && text.contains(word.asShape, Qt::CaseInsensitive));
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

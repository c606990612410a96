#pragma once

#include "parseerror.h"

namespace Layerscope {

// Far above any real file, so that a runaway one stops early. docs/formats.md states them.
struct Limits
{
    qint64 recordBytes = 256'000'000;
    qint64 documentBytes = 2'000'000'000; // Of a format that is read whole.
    qint64 unpackedBytes = 100'000'000'000;
    // A file may unpack to more than this only if it is packed less tightly than any real one.
    qint64 tightlyPackedBytes = 4'000'000'000;
    qint64 tightestPacking = 1000;
    qint64 layers = 5'000'000;
    qint64 runs = 2000;
    qint64 moduleDepth = 200;
};

// One file being read: its decoded bytes, and the problems found in them.
class Input
{
public:
    Input() = default;
    virtual ~Input() = default;
    Q_DISABLE_COPY_MOVE(Input)

    virtual const QString &path() const = 0;
    virtual const Limits &limits() const = 0;
    // Whether a trace's events are wanted, or only what is worked out from them.
    virtual bool keepsEvents() const = 0;
    // The first bytes, which reading does not use up.
    virtual QByteArrayView head() const = 0;

    // Appends the next chunk, and returns false at the end. A read that fails is reported as a
    // loss and ends the input, so parsers keep what came before it.
    virtual bool appendChunk(QByteArray &buffer) = 0;
    QByteArray readAll();
    // For long work after the last read. Throws Cancelled.
    virtual void checkCancelled() const = 0;
    // Whether path() leads to just these bytes, so that a library may read them by itself.
    virtual bool isStoredAsIs() const = 0;
    // For a parser that then knows better how far it is. Throws Cancelled.
    virtual void reportProgress(double fraction) const = 0;
    // For what a parser holds back from the builder. They throw ParseError over the limit.
    void checkRecordSize(qsizetype bytes, Place place) const;
    void checkLayerCount(qsizetype layers) const;

    // Problems with equal causes are counted, and located at the first.
    void warn(const QString &cause, Place place = {});
    void reportLoss(const QString &cause, Place place = {});
    const QList<Diagnostic> &diagnostics() const { return m_diagnostics; }
    // See Profile::isOpenEnded.
    void markOpenEnded() { m_isOpenEnded = true; }
    bool isOpenEnded() const { return m_isOpenEnded; }

private:
    void report(Diagnostic::Severity severity, const QString &cause, Place place);

    QList<Diagnostic> m_diagnostics;
    bool m_isOpenEnded = false;
};

} // namespace Layerscope

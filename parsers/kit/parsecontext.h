#pragma once

#include "input.h"

namespace Layerscope {

class ProfileBuilder;
class TraceBuilder;
struct TraceOptions;

// What a parser is given: the file, the files around it, and what the user said about it.
class ParseContext
{
public:
    virtual ~ParseContext() = default;

    virtual Input &input() = 0;
    QString fileName();

    // What the user gave with "--set key=...", or nothing. Asking offers the setting in the window.
    // Throws ParseError if there are choices, and the value is none of them.
    QString setting(const QString &key, const QString &meaning, const QStringList &choices = {});
    // The setting "iterations", for a file that does not say how many it covers. 0 if not given.
    int iterations();
    // Works out the trace's steps, layers and timeline as the user's settings say, and adds the
    // run.
    Run &addTrace(TraceBuilder trace, ProfileBuilder &builder);
    // The window shows it beside the settings.
    virtual void setPreview(const TablePreview &preview) = 0;

    // Offers files to `take` until it returns true, or none is left: those opened with this one and
    // those beside it whose names match a wildcard pattern, the most similar name first. `take`
    // must confirm a file by its content; it may throw ParseError to decline.
    virtual bool findCompanion(const QStringList &namePatterns,
                               const std::function<bool(Input &)> &take) = 0;

    // For a parser of a general format, whose file may show only beyond its head that it is of a
    // special one. If another parser rates this sample of the whole higher, that one starts over,
    // and this call throws.
    virtual void reconsiderFormat(QByteArrayView sample) = 0;

protected:
    // Returns the user's value.
    virtual QString offer(Setting setting) = 0;
    // Adds the files that may give a trace's graphs their layers.
    virtual void offerCaptures(TraceOptions &options) = 0;
};

} // namespace Layerscope

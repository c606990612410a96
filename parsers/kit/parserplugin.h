#pragma once

#include "parsecontext.h"
#include "profilebuilder.h"
#include "tr.h"

#include <QObject>
#include <QtPlugin>

namespace Layerscope {

struct Format
{
    QString id; // For --format and JSON output.
    QString description;
};

enum class Match {
    No,
    LastResort, // It could be read if the user explained it.
    Possible, // Reads it if no parser fits better.
    Likely,
    Certain,
};

// Reads one file format. A plugin keeps no state, since it serves several threads at once.
class ParserPlugin
{
public:
    virtual ~ParserPlugin() = default;

    virtual Format format() const = 0;
    // Rates the start of a file. Text arrives as UTF-8, and may stop anywhere.
    virtual Match probe(QByteArrayView head) const = 0;
    // Reports what it skips through the context's input, and throws ParseError if it cannot go on.
    // What is in the builder by then is kept.
    virtual void parse(ParseContext &context, ProfileBuilder &builder) const = 0;
};

} // namespace Layerscope

#define LAYERSCOPE_PARSER_IID "org.layerscope.ParserPlugin/3"
Q_DECLARE_INTERFACE(Layerscope::ParserPlugin, LAYERSCOPE_PARSER_IID)

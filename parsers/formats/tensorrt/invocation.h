#pragma once

#include "profile.h"

namespace Layerscope::TensorRt {

// What the log of one call of trtexec says beside its table of layers.
class Invocation
{
public:
    // Takes a line without its prefix. Returns false if a time in it is damaged.
    bool read(const QString &text, Place place);

    bool hasLatency() const { return m_latencyS.has_value(); }
    // Whether this line can only belong to the next call.
    bool endsBefore(const QString &text) const;
    // Gives the run its conditions, its step time and the percentiles of that.
    void describe(Run &run) const;
    // A run without layers. There must be a latency.
    Run wholeNetwork() const;

private:
    void readCommand(const QString &text);
    void readOption(const QString &name, const QString &value);
    bool readStatistics(const QString &text, Place place);
    std::optional<qint64> batch() const;
    QString precision() const;

    QString m_device;
    QString m_modelPath;
    QString m_enginePath; // Of one that was built earlier, with other flags.
    bool m_isLoaded = false;
    QString m_allowedPrecisions;
    std::optional<qint64> m_statedBatch;
    QStringList m_inputShape;
    int m_streams = 1;
    bool m_usesDla = false;

    QString m_heading; // TensorRT 7 gives each statistic a line, under one.
    std::optional<double> m_latencyS;
    int m_averagedLines = 0; // Before TensorRT 7, these are all there is.
    QMap<double, double> m_percentilesS;
    std::optional<double> m_hostLatencyS;
    std::optional<double> m_queriesPerS;
    double m_variation = 0; // trtexec gives it only in a warning, as it does the next.
    bool m_isBoundByEnqueue = false;
    QList<Detail> m_details;
    Place m_place;
    QString m_sourceText;
};

} // namespace Layerscope::TensorRt

#pragma once

#include "tuningmodel.h"

#include <QWidget>

class QComboBox;
class QSpinBox;

namespace Layerscope {

// Picks two trials of a workload, on one device or two, and fills the model with their knobs.
class KnobsPanel : public QWidget
{
    Q_OBJECT

public:
    explicit KnobsPanel(KnobsModel *model, QWidget *parent = nullptr);

    // Starts with the best trial against another device's best, or else against the first trial.
    void setWorkload(const RunView &run, int layer, const RunViews &others);
    void showTrialAsSecond(qint64 number);

private:
    struct Candidate
    {
        RunView run;
        int layer = 0;
    };
    struct Side
    {
        QComboBox *run = nullptr;
        QSpinBox *trial = nullptr; // 0 for the best.
    };

    void refresh();

    KnobsModel *m_model;
    QList<Candidate> m_candidates;
    std::array<Side, 2> m_sides;
    int m_request = 0; // Answers to earlier ones are dropped.
};

} // namespace Layerscope

#pragma once

#include "findings.h"
#include "selection.h"

#include <QListWidget>

namespace Layerscope {

// Lists findings. Picking one selects its layers.
class FindingsPanel : public QListWidget
{
    Q_OBJECT

public:
    explicit FindingsPanel(Selection *selection, QWidget *parent = nullptr);
    void setFindings(const Findings &findings);
    QSize sizeHint() const override;

private:
    Findings m_findings;
};

} // namespace Layerscope

#pragma once

#include "chartlayout.h"

#include <QWidget>

namespace Layerscope {

// What stands above a view's tables: a chart, or a canvas such as the timeline.
class ChartView : public QWidget
{
    Q_OBJECT

public:
    using QWidget::QWidget;

    virtual const ChartSpec &spec() const = 0;
    virtual void setSpec(const ChartSpec &spec) = 0;
    // Nothing while it shows what an export would show by itself.
    virtual std::optional<Viewport> zoom() const = 0;
    virtual void setZoom(const std::optional<Viewport> &zoom) = 0;
    // Marks these rows of the view's table, or these layers, and brings them into view.
    virtual void setSelection(const QList<int> &rows, const LayerSet &layers) = 0;

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

signals:
    void picked(const Layerscope::LayerSet &layers);
    void activated(); // What was just picked was double-clicked.
};

} // namespace Layerscope

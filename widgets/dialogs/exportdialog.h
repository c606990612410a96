#pragma once

#include "chartexport.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace Layerscope {

// Previews a chart as it will be written, and saves it as PNG, SVG or PDF, or copies it.
class ExportDialog : public QDialog
{
    Q_OBJECT

public:
    ExportDialog(ChartSpec spec, ChartPage page, QString baseName, QStringList inputs,
                 QWidget *parent = nullptr);

    const ChartPage &page() const { return m_page; }

private:
    QFormLayout *createFields();
    void showPage();
    void takeFields();
    void updatePreview();
    void save();

    ChartSpec m_spec;
    ChartPage m_page;
    QString m_baseName;
    QStringList m_inputs;
    bool m_isShowingPage = false;

    QComboBox *m_preset;
    QComboBox *m_unit;
    QDoubleSpinBox *m_width;
    QDoubleSpinBox *m_height;
    QDoubleSpinBox *m_fontSize;
    QDoubleSpinBox *m_scale;
    QSpinBox *m_rows;
    QLineEdit *m_title;
    QCheckBox *m_legend;
    QCheckBox *m_labels;
    QCheckBox *m_notices;
    QCheckBox *m_presented;
    QLabel *m_preview;
    QLabel *m_outcome;
};

} // namespace Layerscope

#include "exportdialog.h"

#include "fieldkeys.h"
#include "pagelayout.h"
#include "saveas.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QSpinBox>

namespace Layerscope {

ExportDialog::ExportDialog(ChartSpec spec, ChartPage page, QString baseName, QStringList inputs,
                           QWidget *parent)
    : QDialog(parent)
    , m_spec(std::move(spec))
    , m_page(std::move(page))
    , m_baseName(std::move(baseName))
    , m_inputs(std::move(inputs))
    , m_preset(new QComboBox)
    , m_unit(new QComboBox)
    , m_width(new QDoubleSpinBox)
    , m_height(new QDoubleSpinBox)
    , m_fontSize(new QDoubleSpinBox)
    , m_scale(new QDoubleSpinBox)
    , m_rows(new QSpinBox)
    , m_title(new QLineEdit)
    , m_legend(new QCheckBox(tr("&Legend")))
    , m_labels(new QCheckBox(tr("&Value labels")))
    , m_notices(new QCheckBox(tr("&Notices and sources")))
    , m_presented(new QCheckBox(tr("&Conclusion as the title")))
    , m_preview(new QLabel)
    , m_outcome(new QLabel)
{
    setWindowTitle(tr("Export Chart"));
    m_preview->setObjectName("preview");
    m_preview->setFixedSize(800, 500);
    m_preview->setAlignment(Qt::AlignCenter);
    m_outcome->setObjectName("outcome");

    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Close);
    connect(buttons, &QDialogButtonBox::accepted, this, &ExportDialog::save);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons->addButton(tr("C&opy"), QDialogButtonBox::ActionRole), &QPushButton::clicked,
            this, [this] {
                QApplication::clipboard()->setImage(chartImage(m_spec, m_page));
                confirm(this, tr("Copied the chart"));
                accept();
            });

    auto *titleRow = new QFormLayout;
    titleRow->addRow(tr("&Title"), m_title);
    auto *layout = new QGridLayout(this);
    layout->addLayout(titleRow, 0, 0);
    layout->addWidget(m_preview, 1, 0);
    layout->addLayout(createFields(), 0, 1, 2, 1);
    layout->addWidget(m_outcome, 2, 0);
    layout->addWidget(buttons, 2, 1);
    showPage();
    m_preset->setFocus();
}

QFormLayout *ExportDialog::createFields()
{
    for (const ChartPage::Preset &preset : ChartPage::presets())
        m_preset->addItem(preset.title);
    m_preset->addItem(tr("Custom"));
    m_unit->addItem(tr("Pixels"), "px");
    m_unit->addItem(tr("Millimetres"), "mm");
    m_unit->addItem(tr("Inches"), "in");
    m_height->setSpecialValueText(tr("As needed"));
    m_fontSize->setRange(ChartPage::fontRange.lower, ChartPage::fontRange.upper);
    m_fontSize->setSuffix(tr(" pt"));
    m_scale->setRange(1, ChartPage::largestScale);
    m_scale->setSuffix("×");
    m_rows->setRange(0, mostCategories);
    m_rows->setSpecialValueText(tr("Automatic"));
    m_rows->setEnabled(!m_spec.y.categories.isEmpty());
    m_labels->setEnabled(std::ranges::any_of(m_spec.series, [](const ChartSeries &series) {
        return !std::ranges::all_of(series.points, &QString::isEmpty, &ChartPoint::label);
    }));

    auto *form = new QFormLayout;
    const auto add = [=](const char *name, const QString &title, QWidget *field) {
        field->setObjectName(name);
        adaptKeys(field);
        form->addRow(title, field);
    };
    add("preset", tr("&Preset"), m_preset);
    add("unit", tr("&Unit"), m_unit);
    add("width", tr("&Width"), m_width);
    add("height", tr("&Height"), m_height);
    add("fontSize", tr("&Font size"), m_fontSize);
    add("scale", tr("PN&G scale"), m_scale);
    add("rows", tr("&Rows"), m_rows);
    add("legend", {}, m_legend);
    add("labels", {}, m_labels);
    add("notices", {}, m_notices);
    add("presented", {}, m_presented);
    m_presented->setToolTip(
        tr("Also shortens figures to three digits, and leaves out rows that are too small to see"));
    m_title->setObjectName("title");

    connect(m_preset, &QComboBox::activated, this, [this](int index) {
        if (index < ChartPage::presets().size())
            m_page.apply(ChartPage::presets().at(index));
        showPage();
    });
    connect(m_unit, &QComboBox::activated, this, [this] {
        m_page.unit = m_unit->currentData().toString();
        showPage();
    });
    for (const QDoubleSpinBox *box : {m_width, m_height, m_fontSize, m_scale})
        connect(box, &QDoubleSpinBox::valueChanged, this, &ExportDialog::takeFields);
    for (const QCheckBox *box : {m_legend, m_labels, m_notices})
        connect(box, &QCheckBox::toggled, this, &ExportDialog::takeFields);
    connect(m_presented, &QCheckBox::clicked, this, [this](bool isChecked) {
        m_page.isPresented = isChecked;
        showPage();
    });
    connect(m_rows, &QSpinBox::valueChanged, this, &ExportDialog::takeFields);
    connect(m_title, &QLineEdit::textEdited, this, [this](const QString &title) {
        m_page.title = title;
        m_page.replacedTitle = m_spec.caption.title;
        updatePreview();
    });
    return form;
}

void ExportDialog::showPage()
{
    const QScopedValueRollback showing(m_isShowingPage, true);
    const double pixels = *ChartPage::pixelsPer(m_page.unit);
    m_unit->setCurrentIndex(m_unit->findData(m_page.unit));
    for (QDoubleSpinBox *box : {m_width, m_height}) {
        box->setDecimals(m_unit->currentIndex());
        box->setSuffix(' ' + m_page.unit);
        box->setSingleStep(m_page.unit == u"in" ? 0.25 : m_page.unit == u"mm" ? 5 : 20);
    }
    m_width->setRange(ChartPage::smallest.width() / pixels, ChartPage::largest.width() / pixels);
    m_height->setRange(0, ChartPage::largest.height() / pixels);
    m_width->setValue(m_page.size.width() / pixels);
    m_height->setValue(m_page.size.height() / pixels);
    m_fontSize->setValue(m_page.fontPt);
    m_scale->setValue(m_page.scale);
    m_rows->setValue(m_page.rows);
    m_title->setText(PageLayout(m_spec, m_page).spec.caption.title);
    m_presented->setChecked(m_page.isPresented);
    m_title->setCursorPosition(0);
    m_legend->setChecked(m_page.showsLegend);
    m_labels->setChecked(m_page.showsLabels);
    m_notices->setChecked(m_page.showsNotices);
    updatePreview();
}

void ExportDialog::takeFields()
{
    if (m_isShowingPage)
        return;
    const double pixels = *ChartPage::pixelsPer(m_page.unit);
    const int height = qRound(m_height->value() * pixels);
    m_page.size = {qRound(m_width->value() * pixels),
                   height == 0 ? 0 : std::max(height, ChartPage::smallest.height())};
    m_page.fontPt = m_fontSize->value();
    m_page.scale = m_scale->value();
    m_page.rows = m_rows->value();
    m_page.showsLegend = m_legend->isChecked();
    m_page.showsLabels = m_labels->isChecked();
    m_page.showsNotices = m_notices->isChecked();
    updatePreview();
}

void ExportDialog::updatePreview()
{
    const QList<ChartPage::Preset> presets = ChartPage::presets();
    m_preset->setCurrentIndex(int(
        std::ranges::find_if(presets, [this](const auto &preset) { return m_page.matches(preset); })
        - presets.begin()));

    const PageLayout layout(m_spec, m_page);
    const QSize pixels = layout.size * m_page.scale;
    const QSizeF inches = QSizeF(layout.size) / ChartPage::pixelsPerInch;
    QString outcome = tr("%1 × %2 in; as a PNG, %3 × %4 pixels.")
                          .arg(inches.width(), 0, 'f', 2)
                          .arg(inches.height(), 0, 'f', 2)
                          .arg(pixels.width())
                          .arg(pixels.height());
    if (layout.fontPt < m_page.fontPt)
        outcome += ' ' + tr("The text is reduced to %1 pt to fit.").arg(layout.fontPt, 0, 'f', 1);
    m_outcome->setText(outcome);

    // Drawn large and then reduced, since Qt cannot paint at a ratio below one.
    const QSize fitted =
        layout.size.scaled(m_preview->size() * devicePixelRatio(), Qt::KeepAspectRatio);
    ChartPage preview = m_page;
    preview.scale = std::max(1.0, double(fitted.width()) / layout.size.width());
    QImage image =
        chartImage(m_spec, preview).scaled(fitted, Qt::KeepAspectRatio, Qt::SmoothTransformation);
    image.setDevicePixelRatio(devicePixelRatio());
    m_preview->setPixmap(QPixmap::fromImage(std::move(image)));
}

void ExportDialog::save()
{
    const QList<FileType> types = {
        {tr("PNG image"), "png"}, {tr("SVG drawing"), "svg"}, {tr("PDF document"), "pdf"}};
    const auto content = [this](const QString &suffix) {
        return chartFile(m_spec, m_page, *chartFormatOf('.' + suffix));
    };
    if (saveAs(this, m_baseName, types, content, m_inputs))
        accept();
}

} // namespace Layerscope

from privacy_circuits.disclosure.settings import ARM_NAMES
from privacy_circuits.report.drawing import panels, shared_legend


def test_a_legend_stays_within_a_narrow_figure():
    figure, (axes,) = panels(["flows"], 3, width=3.4)
    for name in ARM_NAMES.values():
        axes.plot(0, 0, label=name)
    shared_legend(figure)
    (legend,) = figure.legends
    assert [text.get_text() for text in legend.texts] == [*ARM_NAMES.values()]
    assert legend.get_window_extent().width <= figure.bbox.width

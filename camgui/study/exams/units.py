"""Numbers as clinicians write them."""

from camgui.study.measure import Measurements


def length(value: float, unit: str = "mm") -> str:
    return f"{value:.1f} {unit}" if unit == "mm" else f"{value:.0f} {unit}"


def size(*sides: float, unit: str = "mm") -> str:
    """Such as "19 × 11 mm", with tenths for what is under a centimetre."""
    places = 1 if unit == "mm" and max(sides) < 9.95 else 0
    return " × ".join(f"{side:.{places if side >= 0.95 else 1}f}" for side in sides) + f" {unit}"


def diameters(measured: Measurements) -> str:
    return size(measured.longest_diameter, measured.perpendicular_diameter, unit=measured.unit)


def area(value: float, unit: str = "mm") -> str:
    if unit != "mm":
        return f"{value:,.0f} px²"
    return f"{_figures(value)} mm²" if value < 99.5 else f"{_figures(value / 100)} cm²"


def volume(millilitres: float) -> str:
    if millilitres < 0.01:
        return f"{_figures(millilitres * 1000)} mm³"
    return f"{_figures(millilitres)} mL"


def weeks(days: float) -> str:
    """Completed weeks and days, such as "27 w 0 d"."""
    return f"{int(days) // 7} w {int(days) % 7} d"


def _figures(value: float) -> str:
    """Two significant figures, or all of the whole ones."""
    return f"{value:,.0f}" if value >= 9.95 else f"{value:#.2g}"

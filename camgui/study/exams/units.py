"""Numbers as clinicians write them."""

from camgui.study.measure import Measurements


def written(value: float, unit: str) -> str:
    """A value with its unit, to the precision that suits the unit."""
    if unit in ("mm", "px"):
        return length(value, unit)
    if unit in ("mm²", "px²"):
        return area(value, unit[:-1])
    if unit == "mL":
        return volume(value)
    if unit == "%":
        return f"{value:.0f}%"
    whole = unit in ("g", "days") or value == int(value)
    return f"{f'{value:.0f}' if whole else _figures(value)} {unit}".strip()


def precise(value: float, unit: str) -> str:
    """For the table of an outline's measures: to a tenth, in the unit that it was measured in."""
    size = abs(value)
    number = f"{value:.0f}" if size >= 1000 else f"{value:.1f}" if size >= 1 else f"{value:.2g}"
    return f"{number} {unit}".strip()


def change(value: float, unit: str) -> str:
    """A difference, with its sign: "+1.5 mm"."""
    text = written(abs(value), unit)
    if not any(digit in text for digit in "123456789"):
        return written(0, unit)
    return "+−"[value < 0] + text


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
    if 0 < millilitres < 0.01:
        return f"{_figures(millilitres * 1000)} mm³"
    return f"{_figures(millilitres)} mL"


def weeks(days: float) -> str:
    """Completed weeks and days, such as "27 w 0 d"."""
    return f"{int(days) // 7} w {int(days) % 7} d"


def centile(value: float) -> str:
    """Such as "42nd". The charts say little about their far tails."""
    if not 1 <= value <= 99:
        return "under 1st" if value < 1 else "over 99th"
    whole = round(value)
    endings = {} if 10 < whole < 14 else {1: "st", 2: "nd", 3: "rd"}
    return f"{whole}{endings.get(whole % 10, 'th')}"


def _figures(value: float) -> str:
    """Two significant figures, or all of the whole ones."""
    return f"{value:,.0f}" if value >= 9.95 else f"{value:#.2g}"

"""How a finding has changed since an earlier visit."""

import math

from camgui.study.exams import units
from camgui.study.exams.results import Earlier, Finding, Quantity, Result

INTERVAL = Quantity("interval_days", "Interval", "days", phrase="in {}")
GROWTH = Quantity("volume_change_percent", "Change in volume, relative", "%", phrase="volume {}")
DOUBLING = Quantity("doubling_time_days", "Doubling time", "days", phrase="doubling time {}")


def doubling_time(days: float, before: float, now: float) -> float:
    """The days in which a volume would double, at this rate of growth (Schwartz 1961)."""
    return days * math.log(2) / math.log(now / before)


def as_earlier(finding: Finding, days: int | None, source: str) -> Earlier:
    followed = (result for result in finding.results if result.quantity.followed)
    return Earlier(finding.name, days, {it.key: [it.value, it.method] for it in followed}, source)


def changes(finding: Finding) -> tuple[list[Result], list[str]]:
    """The change in each result that both visits have, and notes on those that cannot be given."""
    if (earlier := finding.earlier) is None:
        return [], []
    results, rates, notes = [], [], []
    for now in finding.results:
        if not now.quantity.followed or now.key not in earlier.values:
            continue
        before, method = earlier.values[now.key]
        if now.unit == "mL" and method != now.method:
            notes.append(f"{finding.title}: its two volumes were found in different ways.")
            continue
        results.append(_difference(now, before))
        if now.unit == "mL" and before > 0:
            percent = 100 * (now.value / before - 1)
            text, method = units.change(percent, "%"), "of the earlier volume"
            results.append(Result(GROWTH, percent, now.views, method, text=text, main=True))
            if earlier.days and round(percent) > 0:
                days = doubling_time(earlier.days, before, now.value)
                rates.append(Result(DOUBLING, days, now.views, "exponential growth, Schwartz 1961"))
    if not results:
        return [], [*notes, f"{finding.title} has no size in common with its earlier self."]
    if earlier.days is None:
        notes.append(f"{finding.title}: the interval is unknown, as a visit has no date.")
    else:
        results.append(Result(INTERVAL, earlier.days, finding.views, "between the visits' dates"))
    return results + rates, notes


def _difference(now: Result, before: float) -> Result:
    stem = now.key.removesuffix(f"_{now.unit.lower()}")
    phrase = f"{now.label.lower()} {{}}" if now.unit == "mm" else ""
    label = f"Change in {now.label.lower()}"
    quantity = Quantity(f"{stem}_change_{now.unit.lower()}", label, now.unit, phrase=phrase)
    detail, difference = f"it was {units.written(before, now.unit)}", now.value - before
    text = units.change(difference, now.unit)
    return Result(quantity, difference, now.views, "today less the earlier visit", detail, text)

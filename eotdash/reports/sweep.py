"""A sweep's finding, in words."""

from eotdash.analysis.sweep import SYMBOLS, Knob, Sweep

_WHY_NOT: dict[Knob, str] = {
    "temperature": "T only caps how good a source can be, and the votes on each item decide it either way.",
    "psi": "ψ forgives small costs, and the fit makes up for that by moving the costs apart.",
    "lam": "λ acts only on items that lie between classes, and these votes show few of those.",
}
_WORTH_A_WARNING = 0.005
"""A smaller fall in accuracy would not show in whole percents."""


def sweep_headline(sweep: Sweep) -> str:
    symbol, table = SYMBOLS[sweep.knob], sweep.table
    now, best = table[table["in_use"]].iloc[0], table[table["best"]].iloc[0]
    most = table["changed"].max()
    if not sweep.matters:
        return (
            f"{symbol} makes next to no difference here: at most {most:,} of {sweep.items:,} labels change. "
            + _WHY_NOT[sweep.knob]
        )
    if table["predicted"].isna().all():
        return f"Too few votes can be held out to choose {symbol} by. Up to {most:,} labels change with it."
    if best["in_use"]:
        return (
            f"Keep {symbol} at {now['value']:.3g}: no other value clearly predicts held-out votes better. "
            f"Up to {most:,} of {sweep.items:,} labels change with it."
        )
    said = (
        f"{symbol} = {best['value']:.3g} predicts held-out votes best, and changes {best['changed']:,} of "
        f"{sweep.items:,} labels."
    )
    if best["on_known"] < now["on_known"] - _WORTH_A_WARNING:
        return f"{said} But it does worse on the known labels, which count for more."
    if table["on_known"].isna().all():
        return f"{said} Predicting the votes better is no proof that the labels are truer."
    return said

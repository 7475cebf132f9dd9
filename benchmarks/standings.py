"""The scoreboard's results as JSON, as Markdown and as a plot."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any

from likewise_cli.evaluation.figures import Marks, differences, figures
from likewise_cli.evaluation.measures import Extract
from likewise_cli.evaluation.report import as_json, cell

SEED = 0

Board = dict[str, Any]
Result = Mapping[str, Any]


@dataclass
class Outcome:
    """Of one method on one set."""

    marks: list[Marks] = field(default_factory=list)
    extracts: list[Extract] = field(default_factory=list)
    summary_ms: list[float] = field(default_factory=list)
    intent_ms: list[float] = field(default_factory=list)
    failure: str | None = None


@dataclass
class Entry:
    name: str
    outcomes: dict[str, Outcome]  # by set, for those that the method applies to
    peak_mb: float
    is_peer: bool = False


def board(entries: Sequence[Entry], sizes: Mapping[str, Mapping[str, int]]) -> Board:
    """The first entry is `auto`."""
    methods = {
        entry.name: {
            "peer": entry.is_peer,
            "peak_mb": round(entry.peak_mb),
            "sets": {name: _result(outcome, entries[0].outcomes[name]) for name, outcome in entry.outcomes.items()},
        }
        for entry in entries
    }
    return {"sets": sizes, "methods": methods}


def _result(outcome: Outcome, auto: Outcome) -> Result:
    if outcome.failure:
        return {"failure": outcome.failure}
    result = {"measures": as_json(figures(outcome.marks, SEED)), "median_ms": round(median(outcome.summary_ms), 1)}
    if outcome.intent_ms:
        result["median_intent_ms"] = round(median(outcome.intent_ms), 1)
    if outcome is not auto and not auto.failure:
        result["auto_minus_this"] = as_json(differences(auto.marks, outcome.marks, SEED))
    return result


def markdown(board: Board) -> str:
    sets, methods = board["sets"], board["methods"]

    def cells(method: Result, show: Callable[[str, Result], str]) -> list[str]:
        results = ((name, method["sets"].get(name)) for name in sets)
        return ["n/a" if not r else "failed" if "failure" in r else show(name, r) for name, r in results]

    def quality(set_: str, result: Result) -> str:
        one, two, longest = (f"{result['measures'][name]['mean']:.1f}" for name in ("rouge1", "rouge2", "rougeL"))
        is_best = _rouge2(result) == max(map(_rouge2, _results(board, set_).values()))
        return f"{one} / {f'**{two}**' if is_best else two} / {longest}"

    rows = [[_label(name, method), *cells(method, quality)] for name, method in methods.items()]
    rows.append(["ROUGE-2, `auto` minus the best peer", *(_lead_over_peers(board, name) for name in sets)])
    rows.append(["Summaries scored", *(f"{size['scored']} of {size['of']}" for size in sets.values())])
    costs = [
        [_label(name, method), *cells(method, lambda _, r: f"{r['median_ms']:,.0f}"), f"{method['peak_mb']:,}"]
        for name, method in methods.items()
    ]
    if any("median_intent_ms" in result for result in methods["auto"]["sets"].values()):
        learning = cells(
            methods["auto"], lambda _, r: f"{r['median_intent_ms']:,.0f}" if "median_intent_ms" in r else ""
        )
        costs.append(["Learning from examples, once an intent", *learning, ""])
    failures = [
        f"- {_label(name, method)} failed on {set_}: {result['failure']}"
        for name, method in methods.items()
        for set_, result in method["sets"].items()
        if "failure" in result
    ]
    parts = [_table(["ROUGE-1 / 2 / L", *sets], rows), _table(["Median ms a summary", *sets, "Peak MB"], costs)]
    return "\n\n".join(filter(None, [*parts, "\n".join(failures)]))


def plot(board: Board, path: Path) -> None:
    """A panel for each set, since their scores are far apart."""
    from matplotlib import colormaps, rc_context
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D
    from matplotlib.ticker import NullLocator

    styles = {}
    for place, (name, method) in enumerate(board["methods"].items()):
        marker = "*" if name == "auto" else "x" if method["peer"] else "osD^v"[place % 5]
        color = "black" if name == "auto" else colormaps["tab10"]((place - 1) % 10)
        styles[name] = {"marker": marker, "color": color, "markersize": 12 if name == "auto" else 6, "linestyle": ""}
    columns = min(3, len(board["sets"]) + 1)
    rows = len(board["sets"]) // columns + 1
    # Text stays text, and ids are fixed, so that the file is small and the same figures give the same file.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "likewise", "font.size": 9}):
        figure = Figure(figsize=(3 * columns, 2.8 * rows), layout="constrained")
        panels = list(figure.subplots(rows, columns, sharex=True, squeeze=False).flat)
        for panel, set_ in zip(panels, board["sets"], strict=False):
            for name, result in _results(board, set_).items():
                panel.plot(result["median_ms"], _rouge2(result), **styles[name])
            panel.set(title=set_, xscale="log", xlabel="Median ms a summary", ylabel="ROUGE-2")
            panel.set_ylim(0, 1.05 * panel.get_ylim()[1])
            panel.xaxis.set_major_formatter("{x:,.0f}")
            panel.xaxis.set_minor_locator(NullLocator())
            panel.tick_params(labelbottom=True)
            panel.spines[["top", "right"]].set_visible(False)
        for panel in panels[len(board["sets"]) :]:
            panel.axis("off")
        handles = [Line2D([], [], label=name, **style) for name, style in styles.items()]
        panels[-1].legend(handles=handles, loc="center", frameon=False, labelspacing=0.25)
        figure.savefig(path, dpi=110, metadata={"Date": None})


def _results(board: Board, set_: str) -> dict[str, Result]:
    """By method, of those that have figures."""
    found = {name: method["sets"].get(set_, {}) for name, method in board["methods"].items()}
    return {name: result for name, result in found.items() if "measures" in result}


def _rouge2(result: Result) -> float:
    return result["measures"]["rouge2"]["mean"]


def _lead_over_peers(board: Board, set_: str) -> str:
    rivals = [result for name, result in _results(board, set_).items() if board["methods"][name]["peer"]]
    if not rivals or not (gaps := max(rivals, key=_rouge2).get("auto_minus_this")):
        return "n/a"
    return cell(gaps["rouge2"], "+")


def _label(name: str, method: Result) -> str:
    return name if method["peer"] else f"`{name}`"


def _table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---", *["---:"] * (len(head) - 1)], *rows])

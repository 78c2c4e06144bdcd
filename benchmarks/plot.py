"""One picture of the speed parts' last results."""

import json

from matplotlib.figure import Figure

# For each table of results: what names a row, and the columns to draw.
PANELS = {
    "Table search, median ms": ("{Keys} keys, {Engine}", ["tablext", "DuckDB", "Bare engine"]),
    "A whole extension, median ms": ("{Keys}, {Engine}", ["tablext", "DuckDB's search"]),
    "Linking speed on a sample": ("{Tool}", ["Rows a second"]),
    "Loading": ("{Work}, {Engine}", ["Seconds", "Bare engine"]),
}
COLOURS = ("#0d8a72", "#94a3b8", "#e9a23b")


def main(bench):
    figure = Figure(figsize=(12, 7), layout="constrained")
    for axes, (title, (label, columns)) in zip(figure.subplots(2, 2).flat, PANELS.items(), strict=True):
        rows = json.loads(path.read_text()) if (path := bench.work / f"{title}.json").exists() else []
        height = 0.8 / len(columns)
        for number, column in enumerate(columns if rows else ()):
            places = [place + (number + 0.5) * height - 0.4 for place in range(len(rows))]
            axes.barh(places, [row[column] for row in rows], height, label=column, color=COLOURS[number])
            axes.legend(frameon=False, loc="upper center", bbox_to_anchor=(0.5, -0.08), ncols=3)
        axes.set_yticks(range(len(rows)), [label.format(**row) for row in rows])
        axes.invert_yaxis()
        axes.set_title(title, loc="left")
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path := bench.work / "speed.png", dpi=90)
    print(f"\nThe plot is in {path}.")

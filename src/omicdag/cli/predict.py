"""`omicdag predict`."""

from pathlib import Path

from omicdag.analysis.predict import COLUMNS
from omicdag.api.network import load
from omicdag.cli.request import Output, Reading, call_of
from omicdag.cli.terminal import reporting, say
from omicdag.errors import counted
from omicdag.output.store.table_file import TableFile

_MEANINGS = {
    "survival": "the log hazard relative to the study's average sample: higher, shorter survival",
    "continuous": "the expected value",
}


def predict(
    folder: Path,
    data: list[str],
    /,
    *,
    output: Output,
    rescale: bool = False,
    reading: Reading = Reading(),
) -> None:
    """Predict the outcome of new samples, each from its own values.

    Args:
        folder: The folder that learn wrote.
        data: The new samples' measurements, on the study's scale and under its tables' names.
        output: A file for the predictions.
        rescale: For a whole cohort on another scale: score each sample against the others.
    """
    network, table = load(folder), TableFile(output, COLUMNS)
    with reporting():
        predictions = network.predict(call_of(data, reading)[0], rescale=rescale)
    table.write(predictions)
    outcome, count = network.run["outcome"], int(predictions["prediction"].count())
    say(f"\nPredicted {outcome['name']} for {counted(count, 'sample')}, in {output}.")
    say(f"The prediction is {_MEANINGS.get(outcome['kind'], 'the likeliest class')}.")
    if found := outcome["performance"]:
        say(f"Its cross-validated {found['metric']} was {found['model']['value']:.2f}.")

"""Results in earlier formats, brought up to the present one."""

from dataclasses import replace

from omicdag.model.result import Result


def migrated(result: Result, version: int) -> Result:
    return _from_format_1(result) if version == 1 else result


def _from_format_1(result: Result) -> Result:
    """It kept no record of the steps taken, so its notes and settings stand in for one."""
    run, settings = result.run, result.run["settings"]
    method, score = settings["method"]["name"], settings["score"]
    sentences = [
        *(note.removesuffix(".") for note in run["shareable_notes"]),
        f"The method was {method}" + (f", with the {score['name']} score" if score else ""),
    ]
    tested = method in ("tlbsla", "chow-liu", "sparse-candidate") and not settings["keep_all"]
    methods = [{"text": sentence, "references": list[str]()} for sentence in sentences]
    return replace(result, run=run | {"methods": methods, "edge_test": tested})

"""The output files of `companion check --annotate`."""

from collections.abc import Sequence
from pathlib import Path

from companion.errors import InvalidInputError
from companion.rules.verdict import Verdict
lazy from companion.vision.annotation import annotate_photo
lazy from companion.vision.photo import Photo

_JPEG_QUALITY = 88


def choose_annotation_paths(
    photo_sources: Sequence[str], all_sources: Sequence[str], output_path: Path
) -> dict[str, Path]:
    """Map each of the distinct `photo_sources` to a file that is none of `all_sources`.

    `output_path` is a file if it has a suffix and is not an existing directory.
    """
    if not photo_sources:
        raise InvalidInputError("--annotate draws on a photo, and no input is one.")
    if output_path.suffix and not output_path.is_dir():
        if len(photo_sources) > 1:
            raise InvalidInputError(
                f"--annotate takes a folder for several photos, not {output_path}."
            )
        paths = [output_path]
    else:
        stems = [Path(source).stem for source in photo_sources]
        if len({stem.lower() for stem in stems}) < len(stems):
            stems = [f"{stem}-{number}" for number, stem in enumerate(stems, 1)]
        paths = [output_path / f"{stem}.annotated.jpg" for stem in stems]
    input_paths = {Path(source).resolve() for source in all_sources}
    for path in paths:
        if path.resolve() in input_paths:
            raise InvalidInputError(f"--annotate would overwrite {path}, which is an input.")
    return dict(zip(photo_sources, paths, strict=True))


def save_annotation(photo: Photo, verdict: Verdict, path: Path) -> None:
    """Draw `verdict` on `photo`, and save it in the format that the suffix of `path` names."""
    image = annotate_photo(photo, verdict)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        image.save(path, quality=_JPEG_QUALITY)
    except (OSError, ValueError, KeyError) as error:
        cause = error.strerror if isinstance(error, OSError) else None
        raise InvalidInputError(
            f"Cannot write {path}: {cause or 'end its name in .jpg or .png'}."
        ) from error

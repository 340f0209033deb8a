"""The real grid photos in ../shared/photos. Their enlarged copies exist only under build/."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

from calibration.benchmark.inputs.cache import REPOSITORY_ROOT, get_cached_directory
from calibration.benchmark.inputs.encoding import write_phone_photo
from calibration.benchmark.inputs.photos import IMAGE_SIZES
from companion.rules.grid import Grid
from companion.vision.photo import Photo

PHOTO_DIRECTORY = REPOSITORY_ROOT.parent / "shared" / "photos"
MISSING_MESSAGE = "Not measured: the photos are missing"


@dataclass(frozen=True)
class RealPhoto:
    path: Path
    rows: list[str]
    """Of the largest grid."""
    tile_count: int
    """Of all face-up tiles, or of the largest grid if the label has only that."""

    def get_enlarged_path(self) -> Path:
        """Return the path of a 12 MP copy with sensor noise, generating it on first use."""

        def write_copy(output_directory: Path) -> None:
            photo = Photo.open(self.path.read_bytes())
            scale = math.sqrt(math.prod(IMAGE_SIZES["12 MP"]) / math.prod(photo.size))
            width, height = (round(side * scale) for side in photo.size)
            write_phone_photo(output_directory / self.path.name, photo.decode(), (width, height))

        return get_cached_directory(f"real-{self.path.stem}-12MP", write_copy) / self.path.name


def list_real_photos() -> list[RealPhoto]:
    """Return the grid photos by name, or none if PHOTO_DIRECTORY is missing."""
    if not (paths := sorted(PHOTO_DIRECTORY.glob("grids/*.jpg"))):
        return []
    labels = json.loads((PHOTO_DIRECTORY / "labels.json").read_text("utf-8"))
    photos = []
    for path in paths:
        label = labels[f"grids/{path.name}"]
        grid = Grid.from_rows(label["grid"])
        photos.append(RealPhoto(path, grid.to_rows(), len(label.get("letters") or grid.letters)))
    return photos

"""The page's choice of voice, run in Node.js on voice lists like those of each system."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.web.browser.page_driver import require_programs

MODULE_PATH = Path(__file__).parents[2] / "companion/web/static/js/camera/voice-selection.js"
MACOS_NAMES = ["Albert", "Bad News", "Bahh", "Eddy (English (UK))", "Fred", "Samantha", "Zoe"]


def make_voices(names, default_names=(), lang="en-US", *, is_local=True):
    return [
        {"name": name, "lang": lang, "localService": is_local, "default": name in default_names}
        for name in names
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("voices", "expected_name"),
    [
        pytest.param(make_voices(MACOS_NAMES), "Samantha", id="macOS"),
        pytest.param(make_voices(MACOS_NAMES, ["Zoe"]), "Zoe", id="user's default"),
        pytest.param(make_voices(MACOS_NAMES, MACOS_NAMES), "Samantha", id="all are defaults"),
        pytest.param(make_voices(["Bulles", "Daniel"]), "Daniel", id="translated names"),
        pytest.param(
            make_voices(["Microsoft Hedda"], ["Microsoft Hedda"], "de-DE")
            + make_voices(["Google US English"], is_local=False)
            + make_voices(["Microsoft Zira"]),
            "Microsoft Zira",
            id="Windows",
        ),
        pytest.param([], None, id="no voices"),
    ],
)
def test_selected_voice_is_local_english_and_no_novelty(voices, expected_name):
    require_programs("node")
    script = (
        f"import {{ selectVoice }} from {json.dumps(MODULE_PATH.as_uri())};"
        f"console.log(JSON.stringify(selectVoice({json.dumps(voices)})?.name ?? null));"
    )
    output = subprocess.check_output(["node", "--input-type=module", "--eval", script])
    assert json.loads(output) == expected_name

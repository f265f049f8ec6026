"""Write the fixtures that the Go tests compare against, so that they need no Python.

    pip install -r hack/reference/requirements.txt
    python hack/reference/generate.py

Everything is seeded and nothing is downloaded.
"""

from pathlib import Path

import encoder_fixtures
import weight_fixtures
import wordpiece_fixtures

TRAINER = Path(__file__).resolve().parents[2] / "trainer"

if __name__ == "__main__":
    wordpiece_fixtures.write(TRAINER / "wordpiece" / "testdata")
    weight_fixtures.write(TRAINER / "weights" / "testdata")
    encoder_fixtures.write(TRAINER / "encoder" / "testdata")

"""The part that each source file plays, and where the fetch stage puts it."""

from pathlib import Path

from ..corpus.shards import whole_of_all

# Each role, and the folder of the fetch stage's outputs that holds it.
ROLES = {
    "train": "corpus",
    "dev": "corpus",
    "test": "corpus",
    "test_biased": "corpus",
    "profiles": "corpus",
    "conceptnet": "conceptnet",
    "judge_train": "judge",
    "judge_test": "judge",
    "judge_turns_train": "judge",
    "judge_turns_test": "judge",
}
# In place of the database, since DVC warns of an empty output.
NO_CONCEPTNET = b"sources.files names no conceptnet.\n"


def fetched(folder: Path) -> dict[str, Path]:
    """The files in one of the fetch stage's folders, by role."""
    files = {role: list((folder / role).iterdir()) for role in ROLES if (folder / role).is_dir()}
    return {role: whole_of_all(own) for role, own in files.items()}

"""The measure of the suggestions, and the fitting of the weights that choose them. See docs/quality.md."""

import os

from ingest.clients import FOLDER_VARIABLES

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "skilldash.settings")
for name in set(FOLDER_VARIABLES) - {"CLAUDE_CONFIG_DIR"}:  # That one is set for each history.
    os.environ.pop(name, None)

"""The measure of the suggestions, and the fitting of the weights that choose them. See docs/quality.md."""

import os

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "skilldash.settings")

"""One module for each home of a lesson: its form, its plan and its part of the page."""

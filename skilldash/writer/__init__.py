"""The one writer of the user's files: atomic, journalled and undoable."""

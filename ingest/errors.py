class UserError(Exception):
    """A failure that the user can act on. Its message is one plain sentence, shown as it is."""

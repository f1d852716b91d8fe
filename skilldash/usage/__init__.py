"""How Claude Code was used: the figures that the report and the Usage page share."""

"""The written rules that the agent goes on breaking, each with the turns that show it."""

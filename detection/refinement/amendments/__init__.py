"""The edit that like corrections ask for.

Each module offers every edit of its kind as a candidate, with cues that say how well it would explain what the user
said and what the agent did about it. `choosing` weighs them against each other, and against making no edit.
"""

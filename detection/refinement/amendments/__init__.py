"""The edit that like corrections ask for.

Each module offers every edit of its kind as a candidate, with cues that say how well it would explain what the user
said and what the agent did about it. `choosing` weighs them against each other, and against making no edit.

Fixed checks first drop those that would lose a step that is still wanted, write a command that never ran or is
dangerous, add a line beside one that says the opposite, or change a line that already sides with the user. Quotations
and commands that run as the skill loads are never edited. The weights ship with skilldash, and are not fitted to the
user's history.
"""

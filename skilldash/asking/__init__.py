"""Ask Claude: the one place where a model is called, and only ever because a person has just asked for it."""

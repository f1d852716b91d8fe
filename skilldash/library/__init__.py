"""The installed skills, commands and agents: listing, changing and refining them."""

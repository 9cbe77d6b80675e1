"""The Observer: Tier 0 to Tier 1, through a model of the user's choice."""

"""The learning platforms: their downloads, their rosters and their exports."""

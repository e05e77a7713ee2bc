"""Model folders and their cards, sharing them, and solving puzzles with them."""

"""The experiments of Kadikis (2023) and of Alabi and Bawden (2024), at any size and on any model."""
